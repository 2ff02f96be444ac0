//! Writes a MultiMesh's looks again after it was loaded or copied.
//!
//! Its own buffer can't keep them: a text scene rounds the floats, and on Compatibility they are
//! addresses in this run's table. A resource isn't told who holds it, so the tree is searched.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;
use timeworn_core::look::TABLE_ADDRESS;

use super::look_delivery;
use crate::engine::{self, Connection};

const META: &str = "_timeworn_looks";
/// A node that is given a MultiMesh sends no signal, so this many are looked at in each frame.
const CHECKS_PER_FRAME: usize = 32;
/// The MultiMesh's, and the one that is being looked at.
const OWN_REFERENCES: i32 = 2;

/// The looks of a `MultiMesh`, kept in its metadata so that they outlast saving.
///
/// `BuildingLook.apply_to_instance()` makes it. A script has no need of it.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TimewornSavedLooks {
    /// The bits of four floats for each instance, or zeros for one that has no look.
    #[var(get, set, usage_flags = [STORAGE])]
    bits: PhantomVar<PackedInt32Array>,
    looks: Vec<[f32; 4]>,
    /// The MultiMesh whose custom data has been written from `looks` in this run.
    owner: Option<InstanceId>,
    base: Base<Resource>,
}

#[godot_api]
impl TimewornSavedLooks {
    #[func]
    fn get_bits(&self) -> PackedInt32Array {
        bytemuck::cast_slice::<f32, i32>(self.looks.as_flattened()).into()
    }

    #[func]
    fn set_bits(&mut self, bits: PackedInt32Array) {
        self.looks = bytemuck::cast_slice::<i32, f32>(bits.as_slice()).as_chunks().0.to_vec();
        self.owner = None;
        search_later();
    }
}

struct Search {
    nodes: BTreeSet<InstanceId>,
    last_checked: Option<InstanceId>,
    _connections: [Connection; 2],
}

thread_local! {
    static SEARCH: RefCell<Option<Search>> = const { RefCell::new(None) };
}
static IS_DUE: AtomicBool = AtomicBool::new(false);

pub fn keep(multimesh: &mut Gd<MultiMesh>, index: usize, packed: [f32; 4]) {
    let mut saved = claim(multimesh).unwrap_or_else(|| attach(multimesh, Vec::new()));
    if saved.get_reference_count() > OWN_REFERENCES {
        // A duplicate shares them, and must keep them as they are.
        saved.bind_mut().owner = None;
        let looks = saved.bind().looks.clone();
        saved = attach(multimesh, looks);
    }
    let looks = &mut saved.bind_mut().looks;
    looks.resize(multimesh.get_instance_count() as usize, [0.0; 4]);
    looks[index] = packed;
}

/// Any thread may ask.
fn search_later() {
    if !IS_DUE.swap(true, Ordering::Relaxed) {
        engine::defer(search);
    }
}

pub fn shut_down() {
    SEARCH.take();
}

/// The looks that a MultiMesh came with, which are from now on its own, and in its custom data.
fn claim(multimesh: &mut Gd<MultiMesh>) -> Option<Gd<TimewornSavedLooks>> {
    let meta = multimesh.has_meta(META).then(|| multimesh.get_meta(META))?;
    let mut saved = meta.try_to::<Gd<TimewornSavedLooks>>().ok()?;
    let (owner, id) = (saved.bind().owner, multimesh.instance_id());
    if owner == Some(id) {
        return Some(saved);
    }
    let looks = saved.bind().looks.clone();
    restore(multimesh, &looks);
    if owner.is_some() {
        return Some(attach(multimesh, looks));
    }
    saved.bind_mut().owner = Some(id);
    Some(saved)
}

fn attach(multimesh: &mut Gd<MultiMesh>, looks: Vec<[f32; 4]>) -> Gd<TimewornSavedLooks> {
    let mut saved = TimewornSavedLooks::new_gd();
    saved.bind_mut().looks = looks;
    saved.bind_mut().owner = Some(multimesh.instance_id());
    multimesh.set_meta(META, &saved.to_variant());
    search_later();
    saved
}

/// Spares the instances whose custom data has since been set to something else.
fn restore(multimesh: &mut Gd<MultiMesh>, looks: &[[f32; 4]]) {
    if !multimesh.is_using_custom_data() || engine::is_headless() {
        return;
    }
    for (index, &packed) in (0..multimesh.get_instance_count()).zip(looks) {
        let first = multimesh.get_instance_custom_data(index).r;
        let is_rounded = (first - packed[0]).abs() < 0.01 * packed[0].abs();
        if packed != [0.0; 4]
            && (first == TABLE_ADDRESS || is_rounded)
            && let Err(why) = look_delivery::write(multimesh, index, packed)
        {
            return godot_error!("BuildingLook: a saved MultiMesh can't be restored: {why}.");
        }
    }
}

fn search() {
    IS_DUE.store(false, Ordering::Relaxed);
    let Some(tree) = engine::scene_tree() else { return };
    if SEARCH.with_borrow(Option::is_none) {
        let added = Connection::with_arguments(&tree, "node_added", |arguments| {
            arguments.iter().filter_map(|it| it.try_to().ok()).for_each(note);
        });
        let _connections = [added, Connection::new(&tree, "process_frame", check_in_turn)];
        SEARCH.set(Some(Search { nodes: BTreeSet::new(), last_checked: None, _connections }));
        engine::nodes_of_class().into_iter().for_each(note);
    } else {
        let known = SEARCH.with_borrow(|search| search.as_ref().map(|it| it.nodes.clone()));
        known.into_iter().flatten().for_each(check);
    }
}

fn note(node: Gd<MultiMeshInstance3D>) {
    SEARCH.with_borrow_mut(|search| search.as_mut().map(|it| it.nodes.insert(node.instance_id())));
    check(node.instance_id());
}

fn check(id: InstanceId) {
    match Gd::<MultiMeshInstance3D>::try_from_instance_id(id) {
        Ok(node) => drop(node.get_multimesh().and_then(|mut multimesh| claim(&mut multimesh))),
        Err(_) => SEARCH
            .with_borrow_mut(|search| search.iter_mut().for_each(|it| _ = it.nodes.remove(&id))),
    }
}

fn check_in_turn() {
    let due = SEARCH.with_borrow_mut(|search| {
        let search = search.as_mut()?;
        let rest = search.nodes.range((search.last_checked.map_or(Unbounded, Excluded), Unbounded));
        let due: Vec<_> = rest.take(CHECKS_PER_FRAME).copied().collect();
        search.last_checked = due.get(CHECKS_PER_FRAME - 1).copied();
        Some(due)
    });
    due.into_iter().flatten().for_each(check);
}
