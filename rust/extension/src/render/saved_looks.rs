//! Writes a MultiMesh's looks again after it was loaded or copied.
//!
//! Its own buffer can't keep them: a text scene rounds the floats, and on Compatibility they are
//! addresses in this run's table. A resource isn't told who holds it, so the tree is searched.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;
use timeworn_core::look::TABLE_ADDRESS;

use super::own_meshes::{self, ApplyError};
use crate::engine::{self, Connection, NodeWatch};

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
    nodes: NodeWatch,
    last_checked: Option<InstanceId>,
    _each_frame: Connection,
}

thread_local! {
    static SEARCH: RefCell<Option<Search>> = const { RefCell::new(None) };
}
static IS_DUE: AtomicBool = AtomicBool::new(false);

pub fn apply_to_multimesh(
    multimesh: Option<Gd<MultiMesh>>,
    index: i64,
    packed: [f32; 4],
) -> Result<(), ApplyError> {
    let mut multimesh = multimesh.ok_or(ApplyError::NoMultiMesh)?;
    let count = multimesh.get_instance_count();
    if !multimesh.is_using_custom_data() {
        return Err(ApplyError::NoCustomData);
    }
    if !(0..i64::from(count)).contains(&index) {
        return Err(ApplyError::BadIndex(index, count));
    }
    keep(&mut multimesh, index as usize, packed);
    Ok(own_meshes::write(&mut multimesh, index as i32, packed)?)
}

fn keep(multimesh: &mut Gd<MultiMesh>, index: usize, packed: [f32; 4]) {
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
            && let Err(why) = own_meshes::write(multimesh, index, packed)
        {
            return godot_error!("BuildingLook: a saved MultiMesh can't be restored: {why}.");
        }
    }
}

fn search() {
    IS_DUE.store(false, Ordering::Relaxed);
    let Some(tree) = engine::scene_tree() else { return };
    let known = SEARCH.with_borrow(|search| Some(search.as_ref()?.nodes.after(None, usize::MAX)));
    if known.map(|nodes| nodes.into_iter().for_each(|node| _ = check(node))).is_none() {
        let (nodes, _each_frame) =
            (NodeWatch::new(check), Connection::new(&tree, "process_frame", check_in_turn));
        SEARCH.set(Some(Search { nodes, last_checked: None, _each_frame }));
    }
}

/// Every such node is followed.
fn check(node: Gd<MultiMeshInstance3D>) -> bool {
    node.get_multimesh().and_then(|mut multimesh| claim(&mut multimesh));
    true
}

fn check_in_turn() {
    let due = SEARCH.with_borrow_mut(|search| {
        let search = search.as_mut()?;
        let due = search.nodes.after(search.last_checked, CHECKS_PER_FRAME);
        search.last_checked = due.last().map(Gd::instance_id);
        Some(due)
    });
    due.into_iter().flatten().for_each(|node| _ = check(node));
}
