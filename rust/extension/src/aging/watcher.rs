//! Decides which buildings are brought up to date in each frame.
//!
//! Godot sends no signal for most edits to a node or a material, so buildings are also checked in
//! turn, within one time budget for all of them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use godot::prelude::*;

use super::Pace;
use crate::classes::AgedBuilding;
use crate::engine::{self, Connection};

/// The mean time spent on checks in a frame, in seconds.
const GAME_BUDGET: f32 = 0.0002;
const EDITOR_BUDGET: f32 = 0.002;
/// A check that the system held up is forgiven past this many frames' budget.
const MAX_DEBT_FRAMES: f32 = 30.0;

#[derive(Default)]
struct Watcher {
    buildings: BTreeSet<InstanceId>,
    baking: BTreeSet<InstanceId>,
    last_checked: Option<InstanceId>,
    /// Seconds that may still be spent; negative after a long check.
    credit: f32,
    each_frame: Option<Connection>,
}

thread_local! {
    static WATCHER: RefCell<Watcher> = RefCell::default();
}
static WOKEN: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

pub fn add(building: InstanceId) {
    WATCHER.with_borrow_mut(|watcher| {
        watcher.buildings.insert(building);
        if watcher.each_frame.is_none() {
            watcher.each_frame = engine::scene_tree()
                .map(|tree| Connection::new(&tree, "process_frame", each_frame));
        }
    });
    wake(building);
}

pub fn remove(building: InstanceId) {
    WATCHER.with_borrow_mut(|watcher| {
        watcher.buildings.remove(&building);
        watcher.baking.remove(&building);
    });
}

/// Has a building brought up to date before this frame is drawn. Any thread may ask.
pub fn wake(building: InstanceId) {
    let mut woken = WOKEN.lock().unwrap_or_else(PoisonError::into_inner);
    if woken.is_empty() {
        engine::defer(refresh_woken);
    }
    woken.insert(building);
}

/// Shows a building's changed look. Any thread may ask.
pub fn restyle(building: InstanceId) {
    if !engine::is_main_thread() {
        wake(building);
    } else if let Ok(mut building) = Gd::<AgedBuilding>::try_from_instance_id(building) {
        building.bind_mut().show_look();
    }
}

pub fn restyle_all() {
    if engine::is_main_thread() {
        WATCHER.with_borrow(|watcher| watcher.buildings.clone()).into_iter().for_each(restyle);
    } else {
        engine::defer(restyle_all);
    }
}

pub fn shut_down() {
    WATCHER.take();
}

/// A building that is still in the tree. Any handler of `rebuilt` may have freed it.
fn watched(id: InstanceId) -> Option<Gd<AgedBuilding>> {
    let is_watched = WATCHER.with_borrow(|watcher| watcher.buildings.contains(&id));
    Gd::try_from_instance_id(id).ok().filter(|_| is_watched)
}

fn refresh(id: InstanceId) {
    if let Some(building) = watched(id) {
        AgedBuilding::refresh(building, Pace::Background);
    }
    let is_baking = watched(id).is_some_and(|building| building.bind().aging().is_baking());
    WATCHER.with_borrow_mut(|watcher| match is_baking {
        true => watcher.baking.insert(id),
        false => watcher.baking.remove(&id),
    });
}

fn refresh_woken() {
    let woken = std::mem::take(&mut *WOKEN.lock().unwrap_or_else(PoisonError::into_inner));
    woken.into_iter().for_each(refresh);
}

fn each_frame() {
    for id in WATCHER.with_borrow(|watcher| watcher.baking.clone()) {
        let is_waiting = watched(id).is_some_and(|building| {
            let building = building.bind();
            building.aging().is_baking() && !building.aging().has_finished_bake()
        });
        if !is_waiting {
            refresh(id);
        }
    }
    check_in_turn();
}

fn check_in_turn() {
    let budget = if engine::is_editor() { EDITOR_BUDGET } else { GAME_BUDGET };
    let (count, credit) = WATCHER
        .with_borrow(|watcher| (watcher.buildings.len(), (watcher.credit + budget).min(budget)));
    let start = Instant::now();
    for _ in (0..count).take_while(|_| start.elapsed().as_secs_f32() < credit) {
        let next = WATCHER.with_borrow_mut(|watcher| {
            let after = watcher.last_checked.map_or(Unbounded, Excluded);
            let mut rest = watcher.buildings.range((after, Unbounded));
            watcher.last_checked = rest.next().or(watcher.buildings.first()).copied();
            watcher.last_checked
        });
        if let Some(id) = next.filter(|&id| watched(id).is_some_and(|b| b.bind().watches_edits())) {
            refresh(id);
        }
    }
    let left = credit - start.elapsed().as_secs_f32();
    WATCHER.with_borrow_mut(|watcher| watcher.credit = left.max(-MAX_DEBT_FRAMES * budget));
}
