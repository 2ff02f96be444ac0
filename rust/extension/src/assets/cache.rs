//! The one cache of what is shared by content: bakes, growths and collision shapes, finished or not.
//!
//! An asset lives while anyone holds it. The last few of each type outlive that, for games that spawn
//! one model again and again.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

/// The model's key, and one for whatever else the asset depends on.
pub type Key = (u128, u64);

pub trait Asset: Any {
    /// How many of this type are kept while no one holds them.
    fn kept() -> usize
    where
        Self: Sized;

    /// Whether it is too large to be one of those.
    fn is_large(&self) -> bool {
        false
    }
}

#[derive(Default)]
struct Cache {
    in_use: FxHashMap<(TypeId, Key), Weak<dyn Any>>,
    recent: FxHashMap<TypeId, VecDeque<Rc<dyn Asset>>>,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

pub fn get<T: Asset>(key: Key) -> Option<Rc<T>> {
    CACHE.with_borrow(|cache| {
        cache.in_use.get(&(TypeId::of::<T>(), key))?.upgrade()?.downcast().ok()
    })
}

pub fn all<T: Asset>() -> Vec<Rc<T>> {
    CACHE.with_borrow(|cache| {
        cache.in_use.values().filter_map(|asset| asset.upgrade()?.downcast().ok()).collect()
    })
}

pub fn add<T: Asset>(key: Key, asset: T) -> Rc<T> {
    let asset = Rc::new(asset);
    CACHE.with_borrow_mut(|Cache { in_use, recent }| {
        let recent = recent.entry(TypeId::of::<T>()).or_default();
        recent.retain(|asset| !asset.is_large());
        recent.push_front(asset.clone());
        recent.truncate(T::kept());
        if in_use.len() == in_use.capacity() {
            in_use.retain(|_, asset| asset.strong_count() > 0);
        }
        in_use.insert((TypeId::of::<T>(), key), Rc::<T>::downgrade(&asset));
    });
    asset
}

/// Lets each asset go as soon as no one holds it.
pub fn release_unused() {
    CACHE.with_borrow_mut(|cache| cache.recent.clear());
}

/// Those who hold an asset keep it, but it is no longer shared.
pub fn forget_all() {
    CACHE.take();
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Blob<const KEPT: usize>(u32);

    impl<const KEPT: usize> Asset for Blob<KEPT> {
        fn kept() -> usize {
            KEPT
        }

        fn is_large(&self) -> bool {
            self.0 > 100
        }
    }

    fn sizes<const KEPT: usize>() -> Vec<u32> {
        let mut sizes: Vec<u32> = all::<Blob<KEPT>>().iter().map(|asset| asset.0).collect();
        sizes.sort_unstable();
        sizes
    }

    #[test]
    fn what_is_held_or_recent_stays_and_types_keep_apart() {
        let held = add((0, 0), Blob::<2>(0));
        for size in [1, 2, 500, 3] {
            add((size.into(), 0), Blob::<2>(size));
        }
        add((0, 0), Blob::<1>(7));
        assert_eq!((sizes::<2>(), sizes::<1>()), (vec![0, 2, 3], vec![7]));
        release_unused();
        assert!(Rc::ptr_eq(&get((0, 0)).unwrap(), &held));
        assert_eq!((sizes::<2>(), sizes::<1>()), (vec![0], vec![]));
    }
}
