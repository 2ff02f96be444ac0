//! Buildings as they are asked for: checked as a whole, and only then put into the town.

use std::rc::Rc;

use timeworn_core::glam::{Affine3A, Mat3};
use timeworn_core::kit::{Laid, seats};
use timeworn_core::look::NUMBERS;
use timeworn_core::model::shape_of;
use timeworn_core::town::{Placement, Slot, Town, check_place, luck_at};

use super::Batch;
use super::error::EditError;
use super::source::Source;

/// Scales are told apart at this many steps a meter.
const KEY_STEPS: f32 = 200.0;

pub enum Content {
    Whole(Rc<Source>),
    /// Each with its place in the building, whose ground is at y = 0.
    Pieces(Vec<(Rc<Source>, Affine3A)>),
}

pub struct BuildingLayout {
    pub content: Content,
    /// In the batch's space.
    pub origin: Affine3A,
}

/// What decides a piece's form, besides its place.
#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    /// The batch's own, in global space.
    pub basis: Mat3,
    pub meters_per_unit: f32,
    pub tolerance: f32,
}

impl BuildingLayout {
    pub fn check(&self) -> Result<(), EditError> {
        let pieces = if let Content::Pieces(pieces) = &self.content { &pieces[..] } else { &[] };
        let mut places = pieces.iter().map(|piece| self.origin * piece.1).chain([self.origin]);
        Ok(places.try_for_each(|place| check_place(place).map(drop))?)
    }
}

impl Scale {
    /// Changes with all of it but the batch's heading, and not with rounding.
    pub fn key(self) -> ([i32; 9], u32) {
        let shape = (shape_of(self.basis) * self.meters_per_unit).to_cols_array();
        (shape.map(|number| (number * KEY_STEPS).round() as i32), self.tolerance.to_bits())
    }

    /// A piece at `place` in a building, in that building's meters.
    pub fn laid(self, origin: Affine3A, source: &Source, place: Affine3A) -> Laid {
        let basis = self.basis * Mat3::from(origin.matrix3);
        let to_meters = Affine3A::from_mat3(shape_of(basis) * self.meters_per_unit);
        let profile = source.profile(basis * Mat3::from(place.matrix3), self.meters_per_unit);
        Laid { bounds: source.bounds.moved(to_meters * place), is_wall: profile.wall().is_some() }
    }
}

impl Batch {
    /// The layout has been checked, and so has the room.
    pub fn add(&mut self, layout: &BuildingLayout, look: &[f32; NUMBERS], scale: Scale) -> i64 {
        let luck = Some(luck_at(layout.origin));
        let id =
            self.place(layout, scale, |town, pieces| town.add(layout.origin, pieces, look, luck));
        if let (Content::Pieces(pieces), Ok(slot)) = (&layout.content, self.town.slot(id)) {
            self.kits.insert(slot, pieces.iter().map(|piece| piece.1.to_cols_array()).collect());
        }
        id
    }

    /// The building in `slot` as it would be at another origin.
    pub fn layout_at(&self, slot: Slot, origin: Affine3A) -> Option<BuildingLayout> {
        let models =
            self.town.pieces(slot).map(|piece| self.forms.all[&piece.group].model.as_ref());
        let mut sources = models.flatten().map(|model| model.source.clone());
        let content = match self.kits.get(&slot) {
            Some(places) => {
                Content::Pieces(sources.zip(places.iter().map(Affine3A::from_cols_array)).collect())
            }
            None => Content::Whole(sources.next()?),
        };
        Some(BuildingLayout { content, origin })
    }

    /// The layout has been checked.
    pub fn lay(&mut self, slot: Slot, layout: &BuildingLayout, scale: Scale) {
        self.place(layout, scale, |town, pieces| town.lay(slot, layout.origin, pieces));
    }

    /// Finds every piece's form again, after the scale has changed.
    pub fn lay_all(&mut self, scale: Scale) {
        for slot in self.ids().filter_map(|id| self.slot(id).ok()).collect::<Vec<_>>() {
            let layout = self.layout_at(slot, self.town.origin(slot));
            layout.iter().for_each(|layout| self.lay(slot, layout, scale));
        }
    }

    fn place<T>(
        &mut self,
        BuildingLayout { content, origin }: &BuildingLayout,
        scale: Scale,
        then: impl FnOnce(&mut Town, &[Placement]) -> T,
    ) -> T {
        let Batch { town, forms, .. } = self;
        let mut form = |model, place: Affine3A| {
            forms.choose(town, model, place.matrix3.into(), scale.tolerance)
        };
        match content {
            Content::Whole(source) => {
                let piece = Placement::new(form((source, None), *origin), *origin, 0.0, 0);
                then(town, &[piece])
            }
            Content::Pieces(pieces) => {
                let laid: Vec<Laid> =
                    pieces.iter().map(|piece| scale.laid(*origin, &piece.0, piece.1)).collect();
                let placed = pieces.iter().zip(seats(&laid)).map(|((source, place), seat)| {
                    let place = *origin * *place;
                    Placement::new(
                        form((source, Some(seat.stacking)), place),
                        place,
                        seat.rise,
                        seat.salt,
                    )
                });
                let placed: Vec<Placement> = placed.collect();
                then(town, &placed)
            }
        }
    }
}
