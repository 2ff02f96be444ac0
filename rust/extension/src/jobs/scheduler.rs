//! Decides which buildings and growers are brought up to date in each frame.
//!
//! Godot sends no signal for most edits to a node or a material, so they are also checked in turn,
//! within one time budget for all of them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Mutex;
use std::time::Instant;

use godot::obj::bounds::DeclUser;
use godot::obj::{Bounds, WithBaseField};
use godot::prelude::*;

use super::pending::Pace;
use crate::engine::{self, Connection, lock, signals};

/// The mean time spent on checks in a frame, in seconds.
const GAME_BUDGET: f32 = 0.0002;
const EDITOR_BUDGET: f32 = 0.002;
/// A check that the system held up is forgiven past this many frames' budget.
const MAX_DEBT_FRAMES: f32 = 30.0;

/// A node that generates something.
pub trait Scheduled: WithBaseField + Bounds<Declarer = DeclUser> {
    /// Brings what shows up to date.
    fn refresh(this: Gd<Self>, pace: Pace);
    /// Waits for its work on another node's behalf.
    fn catch_up(this: Gd<Self>) {
        Self::refresh(this, Pace::Block);
    }
    /// Hands the look and the weather to the materials.
    fn show_look(&mut self);
    fn status(&self) -> Status;
}

#[derive(Clone, Copy)]
pub struct Status {
    /// It has work on the threads, and that has not ended.
    pub is_busy: bool,
    pub is_waiting: bool,
    pub watches_edits: bool,
}

/// [`Scheduled`], for a node that is known only by its id. Any handler of `rebuilt` may have freed it.
#[derive(Clone, Copy)]
struct Calls {
    refresh: fn(InstanceId) -> Option<()>,
    catch_up: fn(InstanceId) -> Option<()>,
    show_look: fn(InstanceId) -> Option<()>,
    status: fn(InstanceId) -> Option<Status>,
}

#[derive(Default)]
struct Scheduler {
    nodes: BTreeMap<InstanceId, Calls>,
    busy: BTreeSet<InstanceId>,
    last_checked: Option<InstanceId>,
    /// Seconds that may still be spent; negative after a long check.
    credit: f32,
    each_frame: Option<Connection>,
}

thread_local! {
    static SCHEDULER: RefCell<Scheduler> = RefCell::default();
}
static WOKEN: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

pub fn add<T: Scheduled>(node: InstanceId) {
    let calls = Calls {
        refresh: |id| {
            Gd::try_from_instance_id(id).ok().map(|node| T::refresh(node, Pace::Background))
        },
        catch_up: |id| Gd::try_from_instance_id(id).ok().map(T::catch_up),
        show_look: |id| {
            Gd::<T>::try_from_instance_id(id).ok().map(|mut node| node.bind_mut().show_look())
        },
        status: |id| Gd::<T>::try_from_instance_id(id).ok().map(|node| node.bind().status()),
    };
    SCHEDULER.with_borrow_mut(|scheduler| {
        scheduler.nodes.insert(node, calls);
        if scheduler.each_frame.is_none() {
            scheduler.each_frame = engine::scene_tree()
                .map(|tree| Connection::new(&tree, "process_frame", each_frame));
        }
    });
    wake(node);
}

pub fn remove(node: InstanceId) {
    SCHEDULER.with_borrow_mut(|scheduler| {
        scheduler.nodes.remove(&node);
        scheduler.busy.remove(&node);
    });
}

/// Has a node brought up to date before this frame is drawn. Any thread may ask.
pub fn wake(node: InstanceId) {
    let mut woken = lock(&WOKEN);
    if woken.is_empty() {
        // Twice, to come after what this frame defers later: a CSG shape that is added or edited after
        // this call defers a new mesh, which would replace the aged one.
        engine::defer(|| engine::defer(refresh_woken));
    }
    woken.insert(node);
}

/// Shows a node's changed look, and emits what follows from that. Any thread may ask.
pub fn restyle(node: InstanceId) {
    show_look(node);
    signals::flush();
}

/// The same, for a caller that may be bound: the signals wait.
pub fn show_look(node: InstanceId) {
    if !engine::is_main_thread() {
        wake(node);
    } else if let Some(calls) = calls(node) {
        (calls.show_look)(node);
    }
}

pub fn show_all_looks() {
    if engine::is_main_thread() {
        let nodes: Vec<_> =
            SCHEDULER.with_borrow(|scheduler| scheduler.nodes.keys().copied().collect());
        nodes.into_iter().for_each(show_look);
    } else {
        engine::defer(show_all_looks);
    }
}

/// Does nothing for a node that is not in the tree, or has been freed.
pub fn catch_up(node: InstanceId) {
    calls(node).and_then(|calls| (calls.catch_up)(node));
}

/// The body of every `rebuild_now()`.
pub fn rebuild_now<T: Scheduled>(node: Gd<T>) {
    if engine::is_main_thread() {
        // A CSG shape that was edited in this frame replaces its mesh once more as the frame ends.
        // The wake is deferred too, or `refresh_woken_but` could use it up before then.
        let id = node.instance_id();
        engine::defer(move || wake(id));
        T::refresh(node, Pace::Block);
    } else {
        godot_error!(
            "{}.rebuild_now: called on another thread. Use call_deferred().",
            T::class_id()
        );
    }
}

pub fn shut_down() {
    SCHEDULER.take();
}

/// `None` for a node that is not in the tree.
fn calls(id: InstanceId) -> Option<Calls> {
    SCHEDULER.with_borrow(|scheduler| scheduler.nodes.get(&id).copied())
}

fn status(id: InstanceId) -> Option<Status> {
    (calls(id)?.status)(id)
}

fn refresh(id: InstanceId) {
    calls(id).and_then(|calls| (calls.refresh)(id));
    let is_busy = status(id).is_some_and(|status| status.is_busy);
    SCHEDULER.with_borrow_mut(|scheduler| match is_busy {
        true => scheduler.busy.insert(id),
        false => scheduler.busy.remove(&id),
    });
}

/// Does now what would be done before this frame is drawn, for a node that depends on the others.
pub fn refresh_woken_but(node: InstanceId) {
    let woken: Vec<_> = lock(&WOKEN).extract_if(.., |other| *other != node).collect();
    woken.into_iter().for_each(refresh);
}

fn refresh_woken() {
    let woken = std::mem::take(&mut *lock(&WOKEN));
    woken.into_iter().for_each(refresh);
}

fn each_frame() {
    for id in SCHEDULER.with_borrow(|scheduler| scheduler.busy.clone()) {
        if status(id).is_none_or(|status| !status.is_waiting) {
            refresh(id);
        }
    }
    check_in_turn();
}

fn check_in_turn() {
    let budget = if engine::is_editor() { EDITOR_BUDGET } else { GAME_BUDGET };
    let (count, credit) = SCHEDULER
        .with_borrow(|scheduler| (scheduler.nodes.len(), (scheduler.credit + budget).min(budget)));
    let start = Instant::now();
    for _ in (0..count).take_while(|_| start.elapsed().as_secs_f32() < credit) {
        let next = SCHEDULER.with_borrow_mut(|scheduler| {
            let after = scheduler.last_checked.map_or(Unbounded, Excluded);
            let mut rest = scheduler.nodes.range((after, Unbounded));
            scheduler.last_checked =
                rest.next().or(scheduler.nodes.first_key_value()).map(|(&id, _)| id);
            scheduler.last_checked
        });
        let is_checked = |status: Status| status.watches_edits || engine::is_editor();
        if let Some(id) = next.filter(|&id| status(id).is_some_and(is_checked)) {
            refresh(id);
        }
    }
    let left = credit - start.elapsed().as_secs_f32();
    SCHEDULER.with_borrow_mut(|scheduler| scheduler.credit = left.max(-MAX_DEBT_FRAMES * budget));
}
