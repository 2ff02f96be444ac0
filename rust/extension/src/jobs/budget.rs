//! How much of a frame the main thread may spend on what has newly arrived.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// No step starts after this. A step takes a few milliseconds more.
const FRAME_BUDGET: Duration = Duration::from_micros(2500);

/// How far a refresh goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    /// The main thread's steps are spread over frames.
    Spread,
    /// It takes all of those at once, but doesn't wait for the workers.
    Now,
    /// It waits for everything.
    Block,
}

thread_local! {
    static SPENT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    /// When the outermost `measure` began.
    static SINCE: Cell<Option<Instant>> = const { Cell::new(None) };
    static HAS_STEPPED: Cell<bool> = const { Cell::new(false) };
}

impl Pace {
    /// Asked before each costly step. One is allowed in every frame, so that all work ends.
    pub fn may_step(self) -> bool {
        self != Pace::Spread || !HAS_STEPPED.replace(true) || has_time()
    }

    pub fn without_waiting(self) -> Pace {
        if self == Pace::Block { Pace::Now } else { self }
    }

    pub fn at_once(self) -> Pace {
        if self == Pace::Spread { Pace::Now } else { self }
    }
}

/// Counts the task's time against this frame.
pub fn measure<T>(task: impl FnOnce() -> T) -> T {
    if SINCE.get().is_some() {
        return task();
    }
    SINCE.set(Some(Instant::now()));
    let result = task();
    SPENT.set(SPENT.get() + SINCE.take().map_or(Duration::ZERO, |since| since.elapsed()));
    result
}

pub(super) fn has_time() -> bool {
    SPENT.get() + SINCE.get().map_or(Duration::ZERO, |since| since.elapsed()) < FRAME_BUDGET
}

pub(super) fn start_frame() {
    SPENT.take();
    SINCE.take();
    HAS_STEPPED.take();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spent_frame_allows_one_step_and_the_next_frame_more() {
        measure(|| measure(|| std::thread::sleep(FRAME_BUDGET)));
        assert!(!has_time() && Pace::Spread.may_step() && !Pace::Spread.may_step());
        assert!(Pace::Now.may_step() && Pace::Block.may_step());
        start_frame();
        assert!(Pace::Spread.may_step() && Pace::Spread.may_step());
    }
}
