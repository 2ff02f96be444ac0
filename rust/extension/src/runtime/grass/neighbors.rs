//! Finds what stands on a meadow, and keeps each building's slot in the shader's table.

use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use timeworn_core::glam::Affine3A;
use timeworn_core::grass::{Footprint, GrassNeighbor, MAX_SLOTS, Neighbors};
use timeworn_core::math::{Bounds, ramp, to_byte};
use timeworn_core::model::{Placed, snapped};

use super::GrassRequest;
use super::registry::{BATCHES, BUILDINGS, KEEP_OUTS};
use crate::assets::bakes::SharedBake;
use crate::runtime::building::BuildingNode;
use crate::runtime::town::BatchNode;
use crate::scene::{Frame, SceneSettings, Survey, global_transform, place_below};

/// The grass under a building has gone when it is assembled this far.
const CLEARING: f32 = 0.04;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Building(InstanceId),
    Batched(InstanceId, i64),
}

#[derive(Clone)]
struct FoundNeighbor {
    owner: Option<Owner>,
    footprint: (Arc<Footprint>, u64),
    place: Affine3A,
    may_lift: bool,
}

#[derive(Default)]
pub struct Neighborhood {
    footprints: FxHashMap<u64, Arc<Footprint>>,
    /// What was found in each batch, and the key of all that decided that.
    batches: FxHashMap<InstanceId, (u64, Vec<FoundNeighbor>)>,
    /// Keeps the obstacles' meshes in the cache.
    obstacles: Vec<Survey>,
    slots: FxHashMap<Owner, u16>,
}

impl Neighborhood {
    /// For a query elsewhere, which must not move this one's slots.
    pub fn fork(&self) -> Neighborhood {
        Neighborhood { footprints: self.footprints.clone(), ..Neighborhood::default() }
    }

    /// `region` is in the field's space.
    pub fn gather(
        &mut self,
        node: &Gd<Node3D>,
        request: &GrassRequest,
        frame: &Frame,
        region: &[Bounds],
        problems: &mut Vec<String>,
    ) -> Neighbors {
        let anchor = request.ground.anchor(node).ok();
        // What the ground carries keeps its bits while the ground moves.
        let to_field = |node: Gd<Node3D>| match anchor
            .as_ref()
            .filter(|anchor| anchor.is_ancestor_of(&node))
        {
            Some(anchor) => frame.from_local * place_below(anchor, &node),
            None => frame.from_global * global_transform(&node),
        };
        let mut found = self.obstacles(node, request, &to_field, problems);
        for building in BUILDINGS.beside(node) {
            let (own, place) = (building.dyn_bind(), to_field(building.clone().into_gd()));
            let Some(node_bake) = own.state().tracker.latest() else { continue };
            let pieces = node_bake.bake.clone().map(|bake| (bake, node_bake.from_local.inverse()));
            let owner = Owner::Building(building.instance_id());
            let one = self.building(owner, place, pieces.as_slice());
            found.extend(one.map(|one| FoundNeighbor { may_lift: own.has_assembler(), ..one }));
        }
        let mut last = std::mem::take(&mut self.batches);
        for batch in BATCHES.beside(node) {
            let place = to_field(batch.clone().into_gd());
            found.extend(self.batch(&batch, place, region, last.remove(&batch.instance_id())));
        }
        self.footprints =
            found.iter().map(|one| (one.footprint.1, one.footprint.0.clone())).collect();
        found.retain(|one| {
            let bounds = one.footprint.0.bounds().moved(one.place);
            region.iter().any(|region| region.touches(&bounds))
        });
        self.give_slots(&found);
        let standing = found.into_iter().filter_map(|one| {
            let slot = one.owner.and_then(|owner| self.slots.get(&owner).copied()).unwrap_or(0);
            GrassNeighbor::new(one.footprint, snapped(one.place), slot, one.may_lift)
        });
        let keep_outs = KEEP_OUTS.beside(node).into_iter().filter_map(|volume| {
            volume.dyn_bind().volume(snapped(to_field(volume.clone().into_gd())))
        });
        let keep_outs =
            keep_outs.filter(|volume| region.iter().any(|region| volume.touches(region)));
        Neighbors { standing: standing.collect(), keep_outs: keep_outs.collect() }
    }

    /// For each slot: how neglected its building is, and how far that has cleared the ground.
    pub fn states(&self) -> Vec<[u8; 2]> {
        let mut states = vec![[0, u8::MAX]; MAX_SLOTS];
        for (&owner, &slot) in &self.slots {
            let state = match owner {
                Owner::Building(id) => node_with::<dyn BuildingNode>(id).map(|building| {
                    (building.dyn_bind().aged_numbers(), building.dyn_bind().condition().progress)
                }),
                Owner::Batched(batch, id) => node_with::<dyn BatchNode>(batch)
                    .and_then(|batch| Some((batch.dyn_bind().batch().shown_look(id)?, 1.0))),
            };
            if let Some((look, progress)) = state {
                let neglect = look.neglect() as f32 * progress;
                states[usize::from(slot)] = [neglect, ramp(0.0, CLEARING, progress)].map(to_byte);
            }
        }
        states
    }

    fn obstacles(
        &mut self,
        node: &Gd<Node3D>,
        request: &GrassRequest,
        to_field: &dyn Fn(Gd<Node3D>) -> Affine3A,
        problems: &mut Vec<String>,
    ) -> Vec<FoundNeighbor> {
        let (_kept, mut found) = (std::mem::take(&mut self.obstacles), Vec::new());
        let settings =
            SceneSettings { meters_per_unit: request.meters_per_unit, ..SceneSettings::BARE };
        for path in request.obstacles.iter().filter(|path| !path.is_empty()) {
            let Some(obstacle) =
                node.get_node_or_null(path).and_then(|found| found.try_cast().ok())
            else {
                problems
                    .push(format!("\"{path}\" in obstacles is no 3D node. Correct or remove it."));
                continue;
            };
            let survey = Survey::take(&obstacle, &settings, None, false);
            let shown = survey
                .pieces
                .iter()
                .filter(|piece| piece.is_drawn && obstacle.is_visible_in_tree());
            let pieces: Vec<Placed> = shown.map(|piece| piece.placed.clone()).collect();
            let mut key = FxHasher::default();
            pieces.hash(&mut key);
            let footprint = self.footprint(key.finish(), || pieces);
            let place = to_field(obstacle) * survey.from_local.inverse();
            found.push(FoundNeighbor { owner: None, footprint, place, may_lift: false });
            self.obstacles.push(survey);
        }
        found
    }

    fn batch(
        &mut self,
        node: &DynGd<Node3D, dyn BatchNode>,
        place: Affine3A,
        region: &[Bounds],
        last: Option<(u64, Vec<FoundNeighbor>)>,
    ) -> Vec<FoundNeighbor> {
        let (own, mut key) = (node.dyn_bind(), FxHasher::default());
        key.write_u64(own.batch().shapes_key());
        let corners = region
            .iter()
            .flat_map(|bounds| [bounds.min, bounds.max])
            .flat_map(|corner| corner.to_array());
        corners
            .chain(snapped(place).to_cols_array())
            .for_each(|number| key.write_u32(number.to_bits()));
        let known = last.filter(|last| last.0 == key.finish()).map(|last| last.1);
        let found = known.unwrap_or_else(|| {
            let region: Vec<_> =
                region.iter().map(|bounds| bounds.moved(place.inverse())).collect();
            let each = own.batch().buildings_near(&region).into_iter();
            let owner = |id| Owner::Batched(node.instance_id(), id);
            each.filter_map(|(id, pieces)| self.building(owner(id), place, &pieces)).collect()
        });
        self.batches.insert(node.instance_id(), (key.finish(), found.clone()));
        found
    }

    /// Each piece has what takes its bake to the space that `place` takes to the field.
    fn building(
        &mut self,
        owner: Owner,
        place: Affine3A,
        pieces: &[(Rc<SharedBake>, Affine3A)],
    ) -> Option<FoundNeighbor> {
        let (first, mut key) = (pieces.first()?.1, FxHasher::default());
        let each = || pieces.iter().map(|(bake, at)| (bake, snapped(first.inverse() * *at)));
        each().for_each(|(bake, at)| {
            (bake.key, at.to_cols_array().map(|number| (number + 0.0).to_bits())).hash(&mut key);
        });
        let meshes = || {
            let all = each().flat_map(|(bake, at)| {
                let shown = bake.model.pieces.iter().filter(|piece| piece.visible);
                shown.map(move |piece| Placed {
                    transform: at * piece.placed.transform,
                    ..piece.placed.clone()
                })
            });
            all.collect()
        };
        let footprint = self.footprint(key.finish(), meshes);
        Some(FoundNeighbor { owner: Some(owner), footprint, place: place * first, may_lift: false })
    }

    fn footprint(
        &mut self,
        key: u64,
        pieces: impl FnOnce() -> Vec<Placed>,
    ) -> (Arc<Footprint>, u64) {
        let known =
            self.footprints.entry(key).or_insert_with(|| Arc::new(Footprint::new(pieces())));
        (known.clone(), key)
    }

    /// A building keeps its slot while it is near, since its blades name that.
    fn give_slots(&mut self, found: &[FoundNeighbor]) {
        let owners = || found.iter().filter_map(|one| one.owner);
        self.slots = owners().filter_map(|owner| Some((owner, *self.slots.get(&owner)?))).collect();
        let taken: FxHashSet<u16> = self.slots.values().copied().collect();
        let free = (1..MAX_SLOTS as u16).filter(|slot| !taken.contains(slot));
        let new: Vec<_> =
            owners().filter(|owner| !self.slots.contains_key(owner)).zip(free).collect();
        self.slots.extend(new);
    }
}

fn node_with<D: ?Sized + 'static>(id: InstanceId) -> Option<DynGd<Node3D, D>> {
    Gd::<Node3D>::try_from_instance_id(id).ok()?.try_dynify().ok()
}
