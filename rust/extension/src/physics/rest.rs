//! Keeps a shape that follows an animated age from being made again in every frame.

use std::time::Instant;

use crate::jobs::Pace;

/// After making a shape it rests this many times as long, so that an animated age costs a tenth of the time.
const REST: u32 = 9;

#[derive(Default, Clone, Copy)]
pub struct Rest(Option<Instant>);

impl Rest {
    pub fn allows(self, pace: Pace) -> bool {
        pace == Pace::Block || self.0.is_none_or(|end| Instant::now() >= end) && pace.may_step()
    }

    pub fn after(start: Instant) -> Rest {
        Rest(Some(Instant::now() + start.elapsed() * REST))
    }
}
