//! The one way to wait for work: a node asks, keeps showing what it has, and takes the result later.

use super::budget::Pace;

/// Anything that workers do, and that the main thread may then have to upload.
pub trait Work {
    /// Whether the main thread can only wait.
    fn is_running(&self) -> bool;
    /// Takes as many of the main thread's steps as `pace` allows, and says whether all is done.
    fn finish(&self, pace: Pace) -> bool;
}

/// The work that was last asked for, with what it is for, until its result is taken.
pub struct Pending<T, W>(Option<(T, W)>);

impl<T, W> Default for Pending<T, W> {
    fn default() -> Self {
        Pending(None)
    }
}

impl<T, W: Work> Pending<T, W> {
    /// Whether to ask for new work now. Edits made while work runs are folded into the next.
    pub fn is_free(&self, pace: Pace) -> bool {
        pace == Pace::Block || self.0.is_none()
    }

    /// Drops the work that it had, which cancels that unless it is shared.
    pub fn set(&mut self, work: impl Into<Option<(T, W)>>) {
        self.0 = work.into();
    }

    pub fn get(&self) -> Option<&(T, W)> {
        self.0.as_ref()
    }

    pub fn purpose_mut(&mut self) -> Option<&mut T> {
        self.0.as_mut().map(|(purpose, _)| purpose)
    }

    /// `None` if it has no work.
    pub fn is_running(&self) -> Option<bool> {
        self.0.as_ref().map(|(_, work)| work.is_running())
    }

    pub fn take_finished(&mut self, pace: Pace) -> Option<(T, W)> {
        self.0.take_if(|(_, work)| work.finish(pace))
    }
}

impl<W: Work> Work for std::rc::Rc<W> {
    fn is_running(&self) -> bool {
        W::is_running(self)
    }

    fn finish(&self, pace: Pace) -> bool {
        W::finish(self, pace)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;
    use crate::jobs::{Job, Pool, WorkError};

    #[test]
    fn running_work_is_kept_until_a_refresh_blocks() {
        let (mut pending, (open, gate)) = (Pending::default(), channel());
        assert!(pending.is_free(Pace::Spread) && pending.is_running().is_none());
        pending.set(("seven", Job::start(Pool::Long, move || Ok(gate.recv().unwrap()))));
        assert!(!pending.is_free(Pace::Now) && pending.is_free(Pace::Block));
        assert!(pending.take_finished(Pace::Now).is_none() && pending.is_running() == Some(true));
        open.send(7).unwrap();
        let (purpose, job) = pending.take_finished(Pace::Block).unwrap();
        assert_eq!((purpose, job.get(), pending.is_running()), ("seven", Some(Ok(&7)), None));
    }

    #[test]
    fn a_panic_is_an_error() {
        let job: Job<u8> = Job::start(Pool::Quick, || panic!("on purpose"));
        assert!(job.finish(Pace::Block) && job.get() == Some(Err(WorkError::Panicked)));
    }
}
