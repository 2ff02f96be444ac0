//! Adding, moving, restyling and removing. Each call is checked as a whole before it changes anything.

use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::look::{Look, NUMBERS};
use timeworn_core::town::{Content, Slot, place_from_rows};

use super::BuildingBatch;
use crate::engine::{self, to_affine};
use crate::nodes::BuildingLook;
use crate::runtime::town::source::{Source, model_in};
use crate::runtime::town::{EditError, Layout};
use crate::scene::global_transform;

#[godot_api(secondary)]
impl BuildingBatch {
    /// Adds a building at a global transform, and returns its id, or −1 if it can't. The model is a
    /// `PackedScene` or a `Mesh`. The look's numbers are copied; `null` stands for `default_look`.
    #[func]
    fn add(
        &mut self,
        model: Variant,
        transform: Transform3D,
        look: Option<Gd<BuildingLook>>,
    ) -> i64 {
        self.load_models([model.clone()]);
        self.add_one("add", transform, look, |this| {
            Ok(Content::Whole(this.batch.forms.source(model_in(&model)?, None)?))
        })
    }

    /// Adds one building of a kit's pieces, and returns its id, or −1 if it can't. `places` has each
    /// model's transform in the building, whose ground is at y = 0. The pieces share the look.
    #[func]
    fn add_pieces(
        &mut self,
        models: AnyArray,
        places: AnyArray,
        transform: Transform3D,
        look: Option<Gd<BuildingLook>>,
    ) -> i64 {
        self.load_models(models.iter_shared());
        self.add_one("add_pieces", transform, look, |this| {
            if models.is_empty() || models.len() != places.len() {
                return Err(EditError::PieceCounts(models.len(), places.len()));
            }
            let piece = |(number, (model, place)): (usize, (Variant, Variant))| {
                let source =
                    model_in(&model).and_then(|model| this.batch.forms.source(model, None));
                let place = place.try_to().map_err(|_| EditError::NotAPlace);
                source
                    .and_then(|source| Ok((source, to_affine(place?))))
                    .map_err(|why| why.at(format!("piece {number}")))
            };
            let pieces = models.iter_shared().zip(places.iter_shared()).enumerate();
            Ok(Content::Pieces(pieces.map(piece).collect::<Result<_, _>>()?))
        })
    }

    /// Adds many buildings of one model, and returns their ids; none if it can't add all. `transforms`
    /// has 12 floats for each, as a `MultiMesh.buffer` does. `looks` has the 10 of
    /// `BuildingLook.to_numbers()` for each, or 10 for all, or none for `default_look`.
    #[func]
    fn add_many(
        &mut self,
        model: Variant,
        transforms: PackedFloat32Array,
        looks: PackedFloat32Array,
    ) -> PackedInt64Array {
        self.load_models([model.clone()]);
        let added = self.edit("add_many", true, |this| {
            let source = this.batch.forms.source(model_in(&model)?, None)?;
            let (rows, to_local) =
                (rows_of::<12>(&transforms, "transforms", None)?, this.to_local());
            let burn = if looks.is_empty() { this.usual_look().burn } else { 0.0 };
            let looks =
                if looks.is_empty() { this.usual_look().to_numbers().into() } else { looks };
            let looks = looks_of(&looks, rows.len())?;
            let layout = |rows| Layout {
                content: Content::Whole(source.clone()),
                origin: to_local * place_from_rows(rows),
            };
            for (number, rows) in rows.iter().enumerate() {
                layout(rows)
                    .check()
                    .map_err(|why| EditError::from(why).at(format!("transform {number}")))?;
            }
            this.batch.make_room(rows.len())?;
            let scale = this.scale();
            let add = |(rows, look)| this.batch.add(&layout(rows), look, scale);
            let ids = Vec::from_iter(rows.iter().zip(looks).map(add));
            if burn > 0.0 {
                this.slots(&ids)?
                    .into_iter()
                    .for_each(|slot| this.batch.town.looks.set_burn(slot, burn));
            }
            Ok(ids)
        });
        added.unwrap_or_default().into()
    }

    /// Gives a building another look, whose numbers are copied. Returns whether it could.
    #[func]
    fn set_look(&mut self, id: i64, look: Option<Gd<BuildingLook>>) -> bool {
        let restyled = self.edit("set_look", false, |this| {
            let look = look.ok_or(EditError::Null("look", "BuildingLook"))?;
            let slot = this.batch.slot(id)?;
            this.batch.town.looks.set_look(slot, &look.bind().numbers());
            Ok(())
        });
        restyled.is_some()
    }

    /// Restyles many buildings, or none if it can't restyle all. `looks` is as for `add_many()`. Their
    /// burn stays.
    #[func]
    fn set_looks(&mut self, ids: PackedInt64Array, looks: PackedFloat32Array) -> bool {
        let restyled = self.edit("set_looks", false, |this| {
            let (slots, looks) = (this.slots(ids.as_slice())?, looks_of(&looks, ids.len())?);
            slots
                .into_iter()
                .zip(looks)
                .for_each(|(slot, look)| this.batch.town.looks.set(slot, look));
            Ok(())
        });
        restyled.is_some()
    }

    /// Sets the `burn` of many buildings, or of none if it can't set all. `burns` has one for each, or one for all.
    #[func]
    fn set_burns(&mut self, ids: PackedInt64Array, burns: PackedFloat32Array) -> bool {
        let burnt = self.edit("set_burns", false, |this| {
            let burns = rows_of::<1>(&burns, "burns", (burns.len() != 1).then_some(ids.len()))?;
            for (slot, &[burn]) in this.slots(ids.as_slice())?.into_iter().zip(burns.iter().cycle())
            {
                this.batch.town.looks.set_burn(slot, burn.into());
            }
            Ok(())
        });
        burnt.is_some()
    }

    /// Gives a building another global transform. Returns whether it could.
    #[func(rename = move)]
    fn move_one(&mut self, id: i64, transform: Transform3D) -> bool {
        self.edit("move", true, |this| this.move_to(&[id], |_| to_affine(transform))).is_some()
    }

    /// Moves many buildings, or none if it can't move all. `transforms` is as for `add_many()`.
    #[func]
    fn move_many(&mut self, ids: PackedInt64Array, transforms: PackedFloat32Array) -> bool {
        let moved = self.edit("move_many", true, |this| {
            let rows = rows_of(&transforms, "transforms", Some(ids.len()))?;
            this.move_to(ids.as_slice(), |at| place_from_rows(&rows[at]))
        });
        moved.is_some()
    }

    /// Removes a building, whose id is stale from then on. Returns whether it could.
    #[func]
    fn remove(&mut self, id: i64) -> bool {
        self.edit("remove", true, |this| this.remove_all(&[id])).is_some()
    }

    /// Removes many buildings, or none if any id is stale.
    #[func]
    fn remove_many(&mut self, ids: PackedInt64Array) -> bool {
        self.edit("remove_many", true, |this| this.remove_all(ids.as_slice())).is_some()
    }

    /// Removes every building that has an id.
    #[func]
    fn clear(&mut self) {
        self.edit("clear", true, |this| this.remove_all(&this.batch.ids().collect::<Vec<_>>()));
    }
}

impl BuildingBatch {
    /// Runs an edit, and reports it if it is refused. `lays` says whether `rebuilt` follows it.
    pub(super) fn edit<T>(
        &mut self,
        method: &str,
        lays: bool,
        edit: impl FnOnce(&mut Self) -> Result<T, EditError>,
    ) -> Option<T> {
        if !engine::is_main_thread() {
            godot_error!("BuildingBatch.{method}: {}.", EditError::OtherThread);
            return None;
        }
        self.laid_at = self.laid_at.or_else(|| Some(self.scale().key()));
        let outcome = edit(self);
        self.refusal = outcome.as_ref().err().map(|why| format!("BuildingBatch.{method}: {why}."));
        self.refusal.iter().for_each(|refusal| godot_error!("{refusal}"));
        self.due.signal |= lays && outcome.is_ok();
        self.redraw();
        outcome.ok()
    }

    pub(super) fn usual_look(&self) -> Look {
        self.default_look.as_ref().map(|look| look.bind().numbers()).unwrap_or_default()
    }

    pub(super) fn to_local(&self) -> Affine3A {
        global_transform(&self.base()).inverse()
    }

    fn add_one(
        &mut self,
        method: &str,
        transform: Transform3D,
        look: Option<Gd<BuildingLook>>,
        content: impl FnOnce(&mut Self) -> Result<Content<Source>, EditError>,
    ) -> i64 {
        let added = self.edit(method, true, |this| {
            let layout =
                Layout { content: content(this)?, origin: this.to_local() * to_affine(transform) };
            layout.check()?;
            this.batch.make_room(1)?;
            let look = look.map_or_else(|| this.usual_look(), |look| look.bind().numbers());
            Ok(this.batch.add_look(&layout, &look, this.scale()))
        });
        added.unwrap_or(-1)
    }

    fn slots(&self, ids: &[i64]) -> Result<Vec<Slot>, EditError> {
        let mut slots = Vec::with_capacity(ids.len());
        for &id in ids {
            slots.push(self.batch.slot(id)?);
        }
        Ok(slots)
    }

    fn move_to(&mut self, ids: &[i64], place: impl Fn(usize) -> Affine3A) -> Result<(), EditError> {
        let (slots, to_local, scale) = (self.slots(ids)?, self.to_local(), self.scale());
        self.batch.move_all((0..).zip(slots).map(|(at, slot)| (slot, to_local * place(at))), scale)
    }

    fn remove_all(&mut self, ids: &[i64]) -> Result<(), EditError> {
        self.slots(ids)?;
        self.batch.remove(ids);
        Ok(())
    }
}

/// `count` is how many rows there must be, if that is known.
fn rows_of<'a, const N: usize>(
    floats: &'a PackedFloat32Array,
    name: &'static str,
    count: Option<usize>,
) -> Result<&'a [[f32; N]], EditError> {
    match floats.as_slice().as_chunks() {
        (rows, []) if count.is_none_or(|count| count == rows.len()) => Ok(rows),
        _ => {
            let each = count
                .map_or("each building".into(), |count| format!("each of the {count} buildings"));
            Err(EditError::FloatCount { name, found: floats.len(), needed: N, each })
        }
    }
}

/// One look is repeated for all.
fn looks_of(
    floats: &PackedFloat32Array,
    count: usize,
) -> Result<impl Iterator<Item = &[f32; NUMBERS]>, EditError> {
    Ok(rows_of(floats, "looks", (floats.len() != NUMBERS).then_some(count))?.iter().cycle())
}
