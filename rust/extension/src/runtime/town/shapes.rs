//! What grass and collision ask of a batch: which buildings are somewhere, and what they are made of.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use timeworn_core::damage::{NO_DAMAGE, UNDAMAGED};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::grass::VERGE;
use timeworn_core::look::Look;
use timeworn_core::math::{Bounds, UNIT_CUBE};
use timeworn_core::model::Placed;
use timeworn_core::placed_ruin::PlacedRuin;
use timeworn_core::town::{Placement, Slot};

use super::Batch;
use crate::assets::bakes::SharedBake;

/// A bake, and what takes it to the batch's space.
type PlacedBake = (Rc<SharedBake>, Affine3A);

impl Batch {
    pub fn shown_look(&self, id: i64) -> Option<Look> {
        self.town.slot(id).ok().map(|slot| self.town.looks.shown(slot))
    }

    /// Changes with all that `buildings_near` depends on.
    pub fn shapes_key(&self) -> u64 {
        let bakes = self.forms.models().filter_map(|model| model.tracker.latest()?.bake.as_ref());
        bakes.fold(self.town.moves(), |key, bake| FxBuildHasher.hash_one((key, bake.key)))
    }

    /// The ids and pieces of those that may reach into a region of its space. Members answer for themselves.
    pub fn buildings_near(&self, region: &[Bounds]) -> Vec<(i64, Vec<PlacedBake>)> {
        let shapes: FxHashMap<_, _> = self.shapes().collect();
        let pieces = |slot: Slot| {
            let all = self.town.pieces(slot).filter_map(|piece| {
                let (bake, to_model) = shapes.get(&piece.group)?;
                Some((bake.clone(), piece.place() * *to_model))
            });
            (slot.id(), all.collect())
        };
        self.slots_near(region).into_iter().map(pieces).collect()
    }

    pub fn ids_near(&self, region: &[Bounds]) -> BTreeSet<i64> {
        self.slots_near(region).into_iter().map(Slot::id).collect()
    }

    /// Of a building's parts and pergola posts, as `PlacedRuin::faces` gives them.
    pub fn solid_faces(&self, id: i64, to_global: Affine3A) -> Vec<Vec3> {
        let Ok(slot) = self.slot(id) else { return Vec::new() };
        let parts =
            self.town.pieces(slot).filter_map(|piece| Some(self.placed(piece, to_global)?.1));
        let vines = self.vines_on(slot, to_global);
        let posts = vines.iter().flatten().flat_map(|shown| shown.posts());
        parts
            .flat_map(PlacedRuin::solid_faces)
            .chain(posts.flat_map(|post| UNIT_CUBE.faces(post)))
            .collect()
    }

    /// With their bakes' keys.
    pub fn pieces_of(&self, id: i64, to_global: Affine3A) -> Vec<(u128, PlacedRuin<'_>)> {
        let pieces = self.slot(id).into_iter().flat_map(|slot| self.town.pieces(slot));
        pieces.filter_map(|piece| self.placed(piece, to_global)).collect()
    }

    /// With their bakes' keys: the pieces of the buildings that may reach into a global box.
    pub fn pieces_near(
        &self,
        bounds: Bounds,
        to_global: Affine3A,
    ) -> impl Iterator<Item = (u128, PlacedRuin<'_>)> {
        let slots = self.slots_near(&[bounds.moved(to_global.inverse())]).into_iter();
        slots
            .flat_map(|slot| self.town.pieces(slot))
            .filter_map(move |piece| self.placed(piece, to_global))
    }

    /// With its bake's key. `None` until it is baked.
    pub(super) fn placed(
        &self,
        piece: &Placement,
        to_global: Affine3A,
    ) -> Option<(u128, PlacedRuin<'_>)> {
        let model = self.forms.all[&piece.group].model.as_ref()?;
        let (baked, place) = (model.tracker.bake()?.baked()?, piece.place() * model.to_model()?);
        let damage = self.damages.of(piece.slot).unwrap_or(&NO_DAMAGE);
        Some((
            baked.key,
            baked.placed(
                self.town.condition(piece),
                damage,
                piece.number as usize,
                to_global * place,
            ),
        ))
    }

    /// Of all buildings that have an id and a bake.
    pub fn part_count(&self) -> usize {
        let parts = |bake: &SharedBake| bake.baked().map_or(0, |baked| baked.site.ruin.parts.len());
        self.shapes().map(|(group, (bake, _))| self.town.pieces_in(group) * parts(&bake)).sum()
    }

    /// Whether `slots_near` knows of all of its buildings.
    pub fn knows_shapes(&self) -> bool {
        self.forms.models().all(|model| model.tracker.latest().is_some())
    }

    /// As `DamageNode::pick`, in its own space.
    pub fn pick(&self, from: Vec3, way: Vec3, as_whole: bool) -> Option<Vec3> {
        let slots = self.slots_where(|bounds| bounds.is_on_ray(from, way));
        let hits = slots.into_iter().flat_map(|slot| self.town.pieces(slot)).filter_map(|piece| {
            let placed = self.placed(piece, Affine3A::IDENTITY)?.1;
            let damage = if as_whole { &UNDAMAGED } else { placed.damage };
            Some(PlacedRuin { damage, ..placed }.first_hit(from, way)?.1)
        });
        hits.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    }

    pub(super) fn slots_near(&self, region: &[Bounds]) -> BTreeSet<Slot> {
        self.slots_where(|bounds| region.iter().any(|own| own.touches(&bounds)))
    }

    fn slots_where(&self, is_near: impl Fn(Bounds) -> bool + Copy) -> BTreeSet<Slot> {
        let pieces = self.shapes().flat_map(|(group, (bake, to_model))| {
            let own = Placed::bounds_of(bake.model.pieces.iter().map(|piece| &piece.placed));
            self.town.pieces_near(group, own.grown(VERGE).moved(to_model), is_near)
        });
        pieces.map(|piece| piece.slot).collect()
    }

    /// Each form's bake, ended or not, with what takes it to the model's own space.
    fn shapes(&self) -> impl Iterator<Item = (u32, PlacedBake)> {
        self.forms.all.iter().filter_map(|(&group, form)| {
            let model = form.model.as_ref()?;
            let node_bake = model.tracker.latest()?;
            let to_model = model.source.root_place() * node_bake.from_local.inverse();
            Some((group, (node_bake.bake.clone()?, to_model)))
        })
    }
}
