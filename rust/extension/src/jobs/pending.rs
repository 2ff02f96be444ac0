//! The one way to wait for work: a node asks, keeps showing what it has, and takes the result later.

/// Whether a refresh waits for its work.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Background,
    Block,
}

/// Anything that ends on another thread.
pub trait Work {
    fn is_done(&self) -> bool;
    fn wait(&self);
}

/// The work that was last asked for, until its result is taken.
pub struct Pending<T>(Option<T>);

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Pending(None)
    }
}

impl<T: Work> Pending<T> {
    /// Whether to ask for new work now. Edits made while work runs are folded into the next.
    pub fn is_free(&self, pace: Pace) -> bool {
        pace == Pace::Block || self.0.is_none()
    }

    /// Drops the work that it had, which cancels that unless it is shared.
    pub fn set(&mut self, work: impl Into<Option<T>>) {
        self.0 = work.into();
    }

    pub fn get(&self) -> Option<&T> {
        self.0.as_ref()
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_mut()
    }

    /// `None` if it has no work, and false once that has ended.
    pub fn is_running(&self) -> Option<bool> {
        self.0.as_ref().map(|work| !work.is_done())
    }

    pub fn take_finished(&mut self, pace: Pace) -> Option<T> {
        self.0.iter().filter(|_| pace == Pace::Block).for_each(Work::wait);
        self.0.take_if(|work| work.is_done())
    }
}

/// Work with what it is for.
impl<T, W: Work> Work for (T, W) {
    fn is_done(&self) -> bool {
        self.1.is_done()
    }

    fn wait(&self) {
        self.1.wait();
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    struct Gate(Cell<bool>);

    impl Work for Gate {
        fn is_done(&self) -> bool {
            self.0.get()
        }

        fn wait(&self) {
            self.0.set(true);
        }
    }

    #[test]
    fn running_work_is_kept_until_a_refresh_blocks() {
        let mut pending = Pending::default();
        assert!(pending.is_free(Pace::Background) && pending.is_running().is_none());
        pending.set(Gate(Cell::new(false)));
        assert!(!pending.is_free(Pace::Background) && pending.is_free(Pace::Block));
        assert!(pending.take_finished(Pace::Background).is_none());
        assert_eq!(pending.is_running(), Some(true));
        assert!(pending.take_finished(Pace::Block).is_some_and(|work| work.is_done()));
        assert!(pending.is_running().is_none());
    }
}
