//! Puts layouts into a batch's town, each piece in the form that suits it.

use timeworn_core::glam::Affine3A;
use timeworn_core::look::{Look, NUMBERS};
use timeworn_core::town::{Content, Scale, Slot, luck_at};

use super::{Batch, EditError, Layout};

impl Batch {
    /// The layout has been checked, and so has the room.
    pub fn add(&mut self, layout: &Layout, look: &[f32; NUMBERS], scale: Scale) -> i64 {
        self.place(layout, scale);
        let id = self.town.add(layout.origin, &self.placements, look, Some(luck_at(layout.origin)));
        if let (Content::Pieces(pieces), Ok(slot)) = (&layout.content, self.town.slot(id)) {
            self.kits.insert(slot, pieces.iter().map(|piece| piece.1.to_cols_array()).collect());
        }
        id
    }

    /// The same, with a whole look.
    pub fn add_look(&mut self, layout: &Layout, look: &Look, scale: Scale) -> i64 {
        let id = self.add(layout, &look.to_numbers(), scale);
        self.town.slot(id).into_iter().for_each(|slot| self.town.looks.set_burn(slot, look.burn));
        id
    }

    /// Gives each its new origin, or none if any is bad.
    pub fn move_all(
        &mut self,
        moves: impl Iterator<Item = (Slot, Affine3A)>,
        scale: Scale,
    ) -> Result<(), EditError> {
        let layouts =
            Vec::from_iter(moves.filter_map(|(slot, to)| Some((slot, self.layout_at(slot, to)?))));
        layouts.iter().try_for_each(|(_, layout)| layout.check())?;
        for (slot, layout) in layouts {
            self.place(&layout, scale);
            self.town.lay(slot, layout.origin, &self.placements);
        }
        Ok(())
    }

    /// Finds every piece's form again, after the scale has changed.
    pub fn lay_all(&mut self, scale: Scale) {
        let slots = self.ids().filter_map(|id| self.slot(id).ok());
        let origins = Vec::from_iter(slots.map(|slot| (slot, self.town.origin(slot))));
        _ = self.move_all(origins.into_iter(), scale);
    }

    fn layout_at(&self, slot: Slot, origin: Affine3A) -> Option<Layout> {
        let models =
            self.town.pieces(slot).map(|piece| self.forms.all[&piece.group].model.as_ref());
        let mut sources = models.flatten().map(|model| model.source.clone());
        let content = match self.kits.get(&slot) {
            Some(places) => {
                Content::Pieces(sources.zip(places.iter().map(Affine3A::from_cols_array)).collect())
            }
            None => Content::Whole(sources.next()?),
        };
        Some(Layout { content, origin })
    }

    fn place(&mut self, layout: &Layout, scale: Scale) {
        let Batch { town, forms, placements, .. } = self;
        layout.place(scale, placements, |model, at| {
            forms.choose(town, model, at.matrix3.into(), scale.tolerance)
        });
    }
}
