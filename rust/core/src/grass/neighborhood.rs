//! Turns what stands on a meadow into its neighbors, and keeps each building's slot in the shader's table.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::{Footprint, GrassNeighbor, MAX_SLOTS};
use crate::condition::Condition;
use crate::look::Look;
use crate::math::{Bounds, ramp, to_byte};
use crate::model::{Mesh, Model, Placed, Surface, snapped};
use crate::placed_ruin::PlacedRuin;

/// The grass under a building has gone when it is assembled this far.
const CLEARING: f32 = 0.04;

/// Grass follows a ruin in this many steps of `missing`.
const STAGES: f32 = 16.0;

/// It changes when the grass round a building must grow again.
pub fn grass_stage(condition: Condition) -> (usize, u32, bool, u64) {
    let Condition { order, missing, has_rubble, damage, .. } = condition;
    (order, (missing * STAGES).ceil() as u32, has_rubble, damage)
}

/// `O` is what tells one building from another. An obstacle has none.
#[derive(Clone)]
pub struct FoundNeighbor<O> {
    owner: Option<O>,
    footprint: (Arc<Footprint>, u64),
    place: Affine3A,
    may_lift: bool,
}

impl<O> FoundNeighbor<O> {
    pub fn owner(&self) -> Option<O>
    where
        O: Copy,
    {
        self.owner
    }

    /// In the field.
    pub fn bounds(&self) -> Bounds {
        self.footprint.0.bounds().moved(self.place)
    }

    /// Says whether it may be unbuilt.
    pub fn lifting(self, may_lift: bool) -> Self {
        FoundNeighbor { may_lift, ..self }
    }
}

pub struct Neighborhood<O> {
    footprints: FxHashMap<u64, Arc<Footprint>>,
    slots: FxHashMap<O, u16>,
}

impl<O> Default for Neighborhood<O> {
    fn default() -> Self {
        Neighborhood { footprints: FxHashMap::default(), slots: FxHashMap::default() }
    }
}

impl<O: Copy + Eq + Hash> Neighborhood<O> {
    /// For a query elsewhere, which must not move this one's slots.
    pub fn fork(&self) -> Self {
        Neighborhood { footprints: self.footprints.clone(), ..Neighborhood::default() }
    }

    /// `place` takes the pieces to the field.
    pub fn obstacle(&mut self, place: Affine3A, pieces: Vec<Placed>) -> FoundNeighbor<O> {
        let mut key = FxHasher::default();
        pieces.hash(&mut key);
        FoundNeighbor {
            owner: None,
            footprint: self.footprint(key.finish(), || pieces),
            place,
            may_lift: false,
        }
    }

    /// Each piece has its model's key, and what takes that to the space that `place` takes to the field.
    pub fn building<'a>(
        &mut self,
        owner: O,
        place: Affine3A,
        pieces: impl Iterator<Item = (u128, &'a Model, Affine3A)> + Clone,
    ) -> Option<FoundNeighbor<O>> {
        let (first, mut hasher) = (pieces.clone().next()?.2, FxHasher::default());
        let pieces = pieces.map(|(key, model, at)| (key, model, snapped(first.inverse() * at)));
        for (key, _, at) in pieces.clone() {
            (key, at.to_cols_array().map(|number| (number + 0.0).to_bits())).hash(&mut hasher);
        }
        let meshes = pieces.flat_map(|(_, model, at)| {
            let shown =
                model.pieces.iter().filter(|piece| piece.visible).map(|piece| &piece.placed);
            shown.map(move |own| Placed { transform: at * own.transform, ..own.clone() })
        });
        let footprint = self.footprint(hasher.finish(), || meshes.collect());
        Some(FoundNeighbor { owner: Some(owner), footprint, place: place * first, may_lift: false })
    }

    /// A building that has lost parts. Each piece has its bake's key, and its `to_global` leads to the field.
    pub fn ruin(&mut self, owner: O, pieces: &[(u128, PlacedRuin)]) -> Option<FoundNeighbor<O>> {
        let (place, mut hasher) = (pieces.first()?.1.to_global, FxHasher::default());
        let pieces = pieces.iter().map(|&(key, own)| {
            (key, PlacedRuin { to_global: snapped(place.inverse() * own.to_global), ..own })
        });
        for (key, own) in pieces.clone() {
            (
                key,
                grass_stage(own.condition),
                own.to_global.to_cols_array().map(|number| (number + 0.0).to_bits()),
            )
                .hash(&mut hasher);
        }
        let meshes = || {
            let faces = pieces.flat_map(|(_, own)| {
                own.lifted_skin(0.0, |_| true).into_iter().chain(own.added_faces())
            });
            let positions = Vec::from_iter(faces);
            let triangles = (0..positions.len() as u32 / 3)
                .map(|at| [0, 1, 2].map(|corner| 3 * at + corner))
                .collect();
            let mesh = Mesh::new(vec![Surface { positions, triangles, ..Surface::default() }]);
            Vec::from_iter(
                mesh.map(|mesh| Placed { mesh: mesh.into(), transform: Affine3A::IDENTITY }),
            )
        };
        let footprint = self.footprint(hasher.finish(), meshes);
        Some(FoundNeighbor { owner: Some(owner), footprint, place, may_lift: false })
    }

    /// Those of all that were found which reach into `region`. A building keeps its slot while it is near,
    /// since its blades name that.
    pub fn settle(
        &mut self,
        mut found: Vec<FoundNeighbor<O>>,
        region: &[Bounds],
    ) -> Vec<GrassNeighbor> {
        self.footprints =
            found.iter().map(|one| (one.footprint.1, one.footprint.0.clone())).collect();
        found.retain(|one| region.iter().any(|region| region.touches(&one.bounds())));
        let owners = || found.iter().filter_map(|one| one.owner);
        self.slots = owners().filter_map(|owner| Some((owner, *self.slots.get(&owner)?))).collect();
        let taken: FxHashSet<u16> = self.slots.values().copied().collect();
        let free = (1..MAX_SLOTS as u16).filter(|slot| !taken.contains(slot));
        let new: Vec<_> =
            owners().filter(|owner| !self.slots.contains_key(owner)).zip(free).collect();
        self.slots.extend(new);
        let standing = found.into_iter().filter_map(|one| {
            let slot = one.owner.and_then(|owner| self.slots.get(&owner).copied()).unwrap_or(0);
            GrassNeighbor::new(one.footprint, snapped(one.place), slot, one.may_lift)
        });
        standing.collect()
    }

    /// For each slot: how neglected its building is, and how far that has cleared the ground. `state_of`
    /// gives a building's look and its progress.
    pub fn states(&self, state_of: impl Fn(O) -> Option<(Look, f32)>) -> Vec<[u8; 2]> {
        let mut states = vec![[0, u8::MAX]; MAX_SLOTS];
        for (&owner, &slot) in &self.slots {
            if let Some((look, progress)) = state_of(owner) {
                let neglect = look.neglect() as f32 * progress;
                states[usize::from(slot)] = [neglect, ramp(0.0, CLEARING, progress)].map(to_byte);
            }
        }
        states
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
}
