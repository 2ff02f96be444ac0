//! Results that are shared by content.

use std::collections::VecDeque;
use std::hash::Hash;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

/// A value lives while anyone holds it. The last `KEPT` outlive that, for games that spawn one model
/// again and again.
pub struct Cache<K, V, const KEPT: usize> {
    in_use: FxHashMap<K, Weak<V>>,
    recent: VecDeque<Rc<V>>,
}

impl<K, V, const KEPT: usize> Default for Cache<K, V, KEPT> {
    fn default() -> Self {
        Cache { in_use: FxHashMap::default(), recent: VecDeque::new() }
    }
}

impl<K: Hash + Eq, V, const KEPT: usize> Cache<K, V, KEPT> {
    pub fn get(&self, key: &K) -> Option<Rc<V>> {
        self.in_use.get(key)?.upgrade()
    }

    pub fn values(&self) -> impl Iterator<Item = Rc<V>> {
        self.in_use.values().filter_map(Weak::upgrade)
    }

    /// Lets these values go as soon as no one holds them.
    pub fn release(&mut self, is_released: impl Fn(&V) -> bool) {
        self.recent.retain(|value| !is_released(value));
    }

    pub fn add(&mut self, key: K, value: V) -> Rc<V> {
        let value = Rc::new(value);
        self.recent.push_front(value.clone());
        self.recent.truncate(KEPT);
        if self.in_use.len() == self.in_use.capacity() {
            self.in_use.retain(|_, value| value.strong_count() > 0);
        }
        self.in_use.insert(key, Rc::downgrade(&value));
        value
    }
}
