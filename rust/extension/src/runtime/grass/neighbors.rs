//! Finds what stands on a meadow.

use std::hash::Hasher;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};
use timeworn_core::glam::Affine3A;
use timeworn_core::grass::{FoundNeighbor, Neighborhood, Neighbors};
use timeworn_core::math::Bounds;
use timeworn_core::model::snapped;
use timeworn_core::placed_ruin::PlacedRuin;

use super::GrassRequest;
use super::registry::{BATCHES, BUILDINGS, KEEP_OUTS};
use crate::assets::bakes::SharedBake;
use crate::engine::node_with;
use crate::runtime::building::BuildingNode;
use crate::runtime::town::BatchNode;
use crate::scene::{Frame, SceneSettings, Survey, global_transform, place_below};

/// Grass follows the ruins of this many of a batch's buildings, the nearest. It keeps out of the others.
const FOLLOWED_RUINS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Building(InstanceId),
    Batched(InstanceId, i64),
}

type Found = FoundNeighbor<Owner>;

#[derive(Default)]
pub struct NeighborSearch {
    near: Neighborhood<Owner>,
    /// What was found in each batch, and the key of all that decided that.
    batches: FxHashMap<InstanceId, (u64, Vec<Found>)>,
    /// Keeps the obstacles' meshes in the cache.
    obstacles: Vec<Survey>,
}

impl NeighborSearch {
    /// For a query elsewhere, which must not move this one's slots.
    pub fn fork(&self) -> NeighborSearch {
        NeighborSearch { near: self.near.fork(), ..NeighborSearch::default() }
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
            let to_field = place * node_bake.from_local.inverse();
            let ruin = own.shown_parts().filter(|parts| {
                let (placed, bounds) = (parts.placed, parts.placed.bounds.moved(to_field));
                !own.has_assembler()
                    && region.iter().any(|region| region.touches(&bounds))
                    && !placed.is_whole()
            });
            let one = match ruin {
                Some(parts) => self.near.ruin(
                    owner,
                    &[(parts.baked.key, PlacedRuin { to_global: to_field, ..parts.placed })],
                ),
                None => self.building(owner, place, pieces.as_slice()),
            };
            found.extend(one.map(|one| one.lifting(own.has_assembler())));
        }
        let mut last = std::mem::take(&mut self.batches);
        for batch in BATCHES.beside(node) {
            let place = to_field(batch.clone().into_gd());
            found.extend(self.batch(&batch, place, region, last.remove(&batch.instance_id())));
        }
        let keep_outs = KEEP_OUTS.beside(node).into_iter().filter_map(|volume| {
            volume.dyn_bind().volume(snapped(to_field(volume.clone().into_gd())))
        });
        let keep_outs =
            keep_outs.filter(|volume| region.iter().any(|region| volume.touches(region)));
        Neighbors { standing: self.near.settle(found, region), keep_outs: keep_outs.collect() }
    }

    /// For the shader's table.
    pub fn states(&self) -> Vec<[u8; 2]> {
        self.near.states(|owner| match owner {
            Owner::Building(id) => node_with::<dyn BuildingNode>(id).map(|building| {
                (building.dyn_bind().aged_numbers(), building.dyn_bind().condition().progress)
            }),
            Owner::Batched(batch, id) => node_with::<dyn BatchNode>(batch)
                .and_then(|batch| Some((batch.dyn_bind().batch().shown_look(id)?, 1.0))),
        })
    }

    fn obstacles(
        &mut self,
        node: &Gd<Node3D>,
        request: &GrassRequest,
        to_field: &dyn Fn(Gd<Node3D>) -> Affine3A,
        problems: &mut Vec<String>,
    ) -> Vec<Found> {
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
            let pieces = shown.map(|piece| piece.placed.clone()).collect();
            found
                .push(self.near.obstacle(to_field(obstacle) * survey.from_local.inverse(), pieces));
            self.obstacles.push(survey);
        }
        found
    }

    fn batch(
        &mut self,
        node: &DynGd<Node3D, dyn BatchNode>,
        place: Affine3A,
        region: &[Bounds],
        last: Option<(u64, Vec<Found>)>,
    ) -> Vec<Found> {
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
        let mut found = known.unwrap_or_else(|| {
            let region: Vec<_> =
                region.iter().map(|bounds| bounds.moved(place.inverse())).collect();
            let each = own.batch().buildings_near(&region).into_iter();
            let owner = |id| Owner::Batched(node.instance_id(), id);
            each.filter_map(|(id, pieces)| self.building(owner(id), place, &pieces)).collect()
        });
        self.batches.insert(node.instance_id(), (key.finish(), found.clone()));
        let gap = |one: &Found| {
            region
                .iter()
                .map(|own| own.center().distance(one.bounds().center()))
                .fold(f32::MAX, f32::min)
        };
        let mut nearest =
            Vec::from_iter(found.iter().map(gap).map(f32::to_bits).zip(0..found.len()));
        nearest.sort_unstable();
        for &(_, at) in nearest.iter().take(FOLLOWED_RUINS) {
            let Some(owner @ Owner::Batched(_, id)) = found[at].owner() else { continue };
            let pieces = own.batch().pieces_of(id, place);
            let is_ruin = pieces.iter().all(|own| own.1.condition.progress >= 1.0)
                && pieces.iter().any(|own| !own.1.is_whole());
            if let Some(ruin) = is_ruin.then(|| self.near.ruin(owner, &pieces)).flatten() {
                found[at] = ruin;
            }
        }
        found
    }

    /// Each piece has what takes its bake to the space that `place` takes to the field.
    fn building(
        &mut self,
        owner: Owner,
        place: Affine3A,
        pieces: &[(Rc<SharedBake>, Affine3A)],
    ) -> Option<Found> {
        let pieces = pieces.iter().map(|(bake, at)| (bake.key.0, &*bake.model, *at));
        self.near.building(owner, place, pieces)
    }
}
