//! Lets a result that came late show gradually, where a player has already seen the building without it.

use std::time::Instant;

use super::Pace;
use crate::engine;

const SECONDS: f32 = 0.6;
/// However slow the frames are, none takes it further than this share.
const LARGEST_STEP: f32 = 0.125;

#[derive(Default)]
pub enum FadeIn {
    /// With the number of frames that had been drawn when its node came into the tree.
    Awaited(u64),
    /// With its share, and the frame and the time of its last step.
    Fading(f32, u64, Instant),
    #[default]
    Whole,
}

impl FadeIn {
    pub fn awaited() -> FadeIn {
        FadeIn::Awaited(engine::game_frame())
    }

    /// For each refresh. `shows` is whether the result is there.
    pub fn advance(&mut self, shows: bool, pace: Pace) {
        let (frame, now) = (engine::game_frame(), Instant::now());
        *self = match *self {
            FadeIn::Awaited(_) if !shows => return,
            _ if pace == Pace::Block => FadeIn::Whole,
            FadeIn::Awaited(since) if since < frame => FadeIn::Fading(0.0, frame, now),
            FadeIn::Fading(share, last, then) => {
                let step = ((now - then).as_secs_f32() / SECONDS).min(LARGEST_STEP);
                // A minimized window draws no frames.
                match share + step {
                    _ if last == frame && step < LARGEST_STEP => return,
                    1.0.. => FadeIn::Whole,
                    share => FadeIn::Fading(share, frame, now),
                }
            }
            _ => FadeIn::Whole,
        };
    }

    pub fn share(&self) -> f32 {
        if let FadeIn::Fading(share, ..) = *self { share } else { 1.0 }
    }

    /// As `Pending::is_running`.
    pub fn work(&self) -> Option<bool> {
        (self.share() < 1.0).then_some(false)
    }
}
