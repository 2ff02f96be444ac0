//! Decides which buildings and growers are brought up to date in each frame.
//!
//! Godot sends no signal for most edits to a node or a material, so they are also checked in turn,
//! within one time budget for all of them. What comes with a scene is finished from the cache before
//! its first frame, and later arrivals are spread over frames.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::obj::bounds::DeclUser;
use godot::obj::{Bounds, WithBaseField};
use godot::prelude::*;

use super::budget::{self, Pace};
use super::pool::Pool;
use crate::engine::{self, Connection, lock, signals};

/// The mean time spent on checks in a frame, in seconds.
const GAME_BUDGET: f32 = 0.0002;
const EDITOR_BUDGET: f32 = 0.002;
/// A check that the system held up is forgiven past this many frames' budget.
const MAX_DEBT_FRAMES: f32 = 30.0;
/// Each round of loading takes every node a stage further: a bake, its meshes, its vines.
const LOADING_ROUNDS: usize = 16;
/// A scene of an exported game waits this long for the bakes that the export lacks.
const LOADING_PATIENCE: Duration = Duration::from_secs(10);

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
    /// Gives it collision until its own is made, and says whether it need not be asked again.
    /// `has_time` is whether the frame can afford that where nothing would run into it yet.
    fn make_solid(&mut self, _has_time: bool) -> bool {
        true
    }

    fn status(&self) -> Status;
}

#[derive(Clone, Copy)]
pub struct Status {
    /// `None` if it has no work, and true while that can only be waited for.
    pub is_waiting: Option<bool>,
    pub watches_edits: bool,
    /// Whether its first refresh can't be left to a later frame.
    pub is_urgent: bool,
}

impl Status {
    /// `work` says for each piece of work whether it is running.
    pub fn of(work: impl IntoIterator<Item = bool>, watches_edits: bool) -> Status {
        let is_waiting = work.into_iter().reduce(|all, is_running| all && is_running);
        Status { is_waiting, watches_edits, is_urgent: false }
    }
}

/// [`Scheduled`], for a node that is known only by its id. Any handler of `rebuilt` may have freed it.
#[derive(Clone, Copy)]
struct Calls {
    refresh: fn(InstanceId, Pace) -> Option<()>,
    catch_up: fn(InstanceId) -> Option<()>,
    show_look: fn(InstanceId) -> Option<()>,
    make_solid: fn(InstanceId, bool) -> Option<bool>,
    status: fn(InstanceId) -> Option<Status>,
}

#[derive(Default)]
struct Scheduler {
    nodes: BTreeMap<InstanceId, Calls>,
    /// Those that have work, or whose first refresh was put off.
    busy: BTreeSet<InstanceId>,
    /// Those that have not been refreshed since they entered the tree.
    arriving: BTreeSet<InstanceId>,
    /// Those that may lack collision.
    unsolid: BTreeSet<InstanceId>,
    /// The current scene as this frame began, and when nodes first came with another since.
    scene: Option<Option<InstanceId>>,
    loads_since: Option<Instant>,
    last_checked: Option<InstanceId>,
    /// Seconds that may still be spent; negative after a long check.
    credit: f32,
    each_frame: Option<[Connection; 2]>,
}

thread_local! {
    static SCHEDULER: RefCell<Scheduler> = RefCell::default();
}
static WOKEN: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

pub fn add<T: Scheduled>(node: InstanceId) {
    let calls = Calls {
        refresh: |id, pace| Gd::try_from_instance_id(id).ok().map(|node| T::refresh(node, pace)),
        catch_up: |id| Gd::try_from_instance_id(id).ok().map(T::catch_up),
        show_look: |id| {
            Gd::<T>::try_from_instance_id(id).ok().map(|mut node| node.bind_mut().show_look())
        },
        make_solid: |id, has_time| {
            Gd::<T>::try_from_instance_id(id)
                .ok()
                .map(|mut node| node.bind_mut().make_solid(has_time))
        },
        status: |id| Gd::<T>::try_from_instance_id(id).ok().map(|node| node.bind().status()),
    };
    SCHEDULER.with_borrow_mut(|scheduler| {
        scheduler.nodes.insert(node, calls);
        scheduler.arriving.insert(node);
        let scene = current_scene();
        let is_loading = Engine::singleton().get_process_frames() == 0
            || scene.as_ref().is_some_and(|scene| !scene.is_node_ready())
            || scheduler.scene.is_some_and(|last| last != scene.map(|scene| scene.instance_id()));
        scheduler.loads_since = scheduler.loads_since.or(is_loading.then(Instant::now));
        if scheduler.each_frame.is_none() {
            scheduler.each_frame = engine::scene_tree().map(|tree| {
                [
                    Connection::new(&tree, "process_frame", each_frame),
                    Connection::new(&tree, "physics_frame", before_physics),
                ]
            });
        }
    });
    wake(node);
}

pub fn remove(node: InstanceId) {
    SCHEDULER.with_borrow_mut(|scheduler| {
        scheduler.nodes.remove(&node);
        scheduler.busy.remove(&node);
        scheduler.arriving.remove(&node);
    });
}

/// For a node that has been given work outside a refresh.
pub fn keep_busy(node: InstanceId) {
    SCHEDULER.with_borrow_mut(|scheduler| scheduler.busy.insert(node));
}

/// Has `make_solid` called before the next physics frames.
pub fn ask_for_body(node: InstanceId) {
    if engine::is_main_thread() {
        SCHEDULER.with_borrow_mut(|scheduler| scheduler.unsolid.insert(node));
    }
}

/// Whether a node's first refresh has been left to a later frame.
pub fn is_put_off(node: InstanceId) -> bool {
    SCHEDULER.with_borrow(|own| own.arriving.contains(&node) && own.busy.contains(&node))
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
        SCHEDULER.with_borrow_mut(|scheduler| scheduler.arriving.remove(&id));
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

fn current_scene() -> Option<Gd<Node>> {
    engine::scene_tree()?.get_current_scene()
}

/// The editor has no frame rate to keep.
fn usual_pace() -> Pace {
    if engine::is_editor() { Pace::Now } else { Pace::Spread }
}

fn refresh(id: InstanceId, pace: Pace) {
    SCHEDULER.with_borrow_mut(|scheduler| scheduler.arriving.remove(&id));
    budget::measure(|| calls(id).and_then(|calls| (calls.refresh)(id, pace)));
    let is_busy = status(id).is_some_and(|status| status.is_waiting.is_some());
    SCHEDULER.with_borrow_mut(|scheduler| match is_busy {
        true => scheduler.busy.insert(id),
        false => scheduler.busy.remove(&id),
    });
}

/// Does now what would be done in the next frames, for a node that depends on the others.
pub fn refresh_woken_but(node: InstanceId) {
    let mut due = SCHEDULER.with_borrow(|scheduler| scheduler.arriving.clone());
    due.extend(lock(&WOKEN).extract_if(.., |other| *other != node));
    due.into_iter().filter(|&other| other != node).for_each(|other| refresh(other, Pace::Now));
}

fn refresh_woken() {
    let since = SCHEDULER.with_borrow_mut(|scheduler| scheduler.loads_since.take());
    since.filter(|_| !engine::is_editor()).into_iter().for_each(finish_loading);
    let (woken, pace) = (std::mem::take(&mut *lock(&WOKEN)), usual_pace());
    for id in woken {
        let is_put_off = pace == Pace::Spread
            && !budget::has_time()
            && SCHEDULER.with_borrow(|scheduler| scheduler.arriving.contains(&id))
            && status(id).is_some_and(|status| !status.is_urgent);
        match is_put_off {
            true => keep_busy(id),
            false => refresh(id, pace),
        }
    }
}

/// A game's first physics frame comes before any deferred call.
fn before_physics() {
    let (since, unsolid) = SCHEDULER.with_borrow_mut(|scheduler| {
        (scheduler.loads_since, std::mem::take(&mut scheduler.unsolid))
    });
    if engine::is_editor() {
        return;
    }
    if let Some(since) = since {
        let woken = lock(&WOKEN).clone();
        engine::build_new_csg();
        finish_loading(since);
        // The shapes replace their meshes once more.
        woken.into_iter().for_each(wake);
    }
    for id in unsolid {
        let make = |calls: Calls| (calls.make_solid)(id, since.is_some() || budget::has_time());
        if budget::measure(|| calls(id).and_then(make)) == Some(false) {
            ask_for_body(id);
        }
    }
}

/// Waits for all that comes from the cache. Only an exported game waits for bakes and growths too.
fn finish_loading(start: Instant) {
    let awaits_bakes = || engine::is_exported() && start.elapsed() < LOADING_PATIENCE;
    for _ in 0..LOADING_ROUNDS {
        let mut due = std::mem::take(&mut *lock(&WOKEN));
        due.extend(ready());
        if due.is_empty() {
            return;
        }
        due.into_iter().for_each(|id| refresh(id, Pace::Now));
        while Pool::Quick.is_busy() || Pool::Long.is_busy() && awaits_bakes() {
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

/// The busy nodes that the main thread can take further.
fn ready() -> impl Iterator<Item = InstanceId> {
    let busy = SCHEDULER.with_borrow(|scheduler| scheduler.busy.clone());
    busy.into_iter().filter(|&id| status(id).is_none_or(|status| status.is_waiting != Some(true)))
}

fn each_frame() {
    budget::start_frame();
    let (scene, pace) = (current_scene().map(|scene| scene.instance_id()), usual_pace());
    SCHEDULER.with_borrow_mut(|scheduler| scheduler.scene = Some(scene));
    for id in ready().take_while(|_| pace != Pace::Spread || budget::has_time()) {
        refresh(id, pace);
    }
    if pace != Pace::Spread || budget::has_time() {
        check_in_turn();
    }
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
            refresh(id, usual_pace());
        }
    }
    let left = credit - start.elapsed().as_secs_f32();
    SCHEDULER.with_borrow_mut(|scheduler| scheduler.credit = left.max(-MAX_DEBT_FRAMES * budget));
}
