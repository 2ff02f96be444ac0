//! What grass asks of a batch: which buildings are somewhere, and what they are made of.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use timeworn_core::glam::Affine3A;
use timeworn_core::grass::VERGE;
use timeworn_core::look::Look;
use timeworn_core::math::{Bounds, axis_lengths};
use timeworn_core::model::Placed;

use super::Batch;
use crate::assets::bakes::SharedBake;

/// A bake, and what takes it to the batch's space.
type Piece = (Rc<SharedBake>, Affine3A);

impl Batch {
    pub fn shown_look(&self, id: i64) -> Option<Look> {
        self.town.slot(id).ok().map(|slot| self.town.looks.shown(slot))
    }

    /// Changes with all that `buildings_near` depends on.
    pub fn shapes_key(&self) -> u64 {
        let bakes = self.forms.models().filter_map(|it| it.tracker.latest()?.bake.as_ref());
        bakes.fold(self.town.moves(), |key, bake| FxBuildHasher.hash_one((key, bake.key)))
    }

    /// The ids and pieces of those that may reach into a region of its space. Members answer for themselves.
    pub fn buildings_near(&self, region: &[Bounds]) -> Vec<(i64, Vec<Piece>)> {
        let (shapes, mut slots) = (self.shapes().collect::<FxHashMap<_, _>>(), BTreeSet::new());
        for (&group, (bake, to_model)) in &shapes {
            let own = Placed::bounds_of(bake.model.pieces.iter().map(|piece| &piece.placed));
            let own = own.grown(VERGE).moved(*to_model);
            let reach = own.min.abs().max(own.max.abs()).length();
            let is_near = |bounds: Bounds| region.iter().any(|it| it.touches(&bounds));
            for (_, cell) in self.town.cells(group).iter() {
                // A form's pieces have about one scale, unless a model has run out of sizes.
                let first = self.town.members(cell).next().map(|it| it.place().matrix3);
                let scale = first.map_or(1.0, |basis| axis_lengths(basis).max_element());
                if is_near(cell.origins.grown(2.0 * reach * scale)) {
                    let near = self.town.members(cell).filter(|it| is_near(own.moved(it.place())));
                    slots.extend(near.map(|piece| piece.slot));
                }
            }
        }
        let pieces = |slot: u32| {
            let all = self.town.pieces(slot).filter_map(|piece| {
                let (bake, to_model) = shapes.get(&piece.group)?;
                Some((bake.clone(), piece.place() * *to_model))
            });
            (self.town.id(slot), all.collect())
        };
        slots.into_iter().map(pieces).collect()
    }

    /// Each form's bake, ended or not, with what takes it to the model's own space.
    fn shapes(&self) -> impl Iterator<Item = (u32, Piece)> {
        self.forms.all.iter().filter_map(|(&group, form)| {
            let model = form.model.as_ref()?;
            let node_bake = model.tracker.latest()?;
            let to_model = model.source.root_place() * node_bake.from_local.inverse();
            Some((group, (node_bake.bake.clone()?, to_model)))
        })
    }
}
