//! Buildings as they are asked for: checked as a whole, and only then turned into a town's pieces.

use std::rc::Rc;

use glam::{Affine3A, Mat3};

use super::{Placement, TownError, check_place};
use crate::kit::{Laid, Profile, buildings, seats};
use crate::math::Bounds;
use crate::model::{Stacking, shape_of};

/// Scales are told apart at this many steps a meter.
const KEY_STEPS: f32 = 200.0;
/// A model is baked for at most this many sizes. Further ones stretch the nearest.
const MAX_SIZES: usize = 12;
/// Rounding alone makes shapes differ by this much.
const NOISE: f32 = 1e-3;

/// What a layout needs to know of a model.
pub trait TownModel {
    /// In its own units.
    fn bounds(&self) -> Bounds;

    /// In the space of its bake, if it has this basis.
    fn profile(&self, basis: Mat3, meters_per_unit: f32) -> Profile;
}

pub enum Content<M> {
    Whole(Rc<M>),
    /// Each with its place in the building, whose ground is at y = 0.
    Pieces(Vec<(Rc<M>, Affine3A)>),
}

pub struct BuildingLayout<M> {
    pub content: Content<M>,
    /// In the town's space.
    pub origin: Affine3A,
}

/// What decides a piece's form, besides its place.
#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    /// The town's own, in global space.
    pub basis: Mat3,
    pub meters_per_unit: f32,
    pub tolerance: f32,
}

/// The sizes that one model is baked at: the inverse of each one's shape, and its group.
#[derive(Default)]
pub struct Sizes(Vec<(Mat3, u32)>);

impl<M: TownModel> BuildingLayout<M> {
    /// Pieces that touch are one building, whose ground is at its lowest point. `place` takes theirs to the town.
    pub fn of_touching(pieces: &[(Rc<M>, Affine3A)], place: Affine3A, scale: Scale) -> Vec<Self> {
        let layout = |members: Vec<usize>| {
            let members = || members.iter().map(|&member| &pieces[member]);
            let corners = members().flat_map(|(model, own)| model.bounds().moved(*own).corners());
            let bounds = Bounds::of(corners);
            let to_own = Affine3A::from_translation(-bounds.center().with_y(bounds.min.y));
            let pieces = members().map(|(model, own)| (model.clone(), to_own * *own));
            BuildingLayout {
                content: Content::Pieces(pieces.collect()),
                origin: place * to_own.inverse(),
            }
        };
        buildings(&scale.laid(place, pieces)).into_iter().map(layout).collect()
    }

    /// Empty for a whole building.
    pub fn pieces(&self) -> &[(Rc<M>, Affine3A)] {
        if let Content::Pieces(pieces) = &self.content { pieces } else { &[] }
    }

    pub fn check(&self) -> Result<(), TownError> {
        let mut places =
            self.pieces().iter().map(|piece| self.origin * piece.1).chain([self.origin]);
        places.try_for_each(|place| check_place(place).map(drop))
    }

    /// Replaces `placements` with its own. `group_of` picks the group of a model at a place.
    pub fn place(
        &self,
        scale: Scale,
        placements: &mut Vec<Placement>,
        mut group_of: impl FnMut((&Rc<M>, Option<Stacking>), Affine3A) -> u32,
    ) {
        placements.clear();
        if let Content::Whole(model) = &self.content {
            return placements.push(Placement::new(
                group_of((model, None), self.origin),
                self.origin,
                0.0,
                0,
            ));
        }
        let seats = seats(&scale.laid(self.origin, self.pieces()));
        for ((model, place), seat) in self.pieces().iter().zip(seats) {
            let place = self.origin * *place;
            let group = group_of((model, Some(seat.stacking)), place);
            placements.push(Placement::new(group, place, seat.rise, seat.salt));
        }
    }
}

impl Scale {
    /// Changes with all of it but the town's heading, and not with rounding.
    pub fn key(self) -> ([i32; 9], u32) {
        let shape = (shape_of(self.basis) * self.meters_per_unit).to_cols_array();
        (shape.map(|number| (number * KEY_STEPS).round() as i32), self.tolerance.to_bits())
    }

    /// The pieces of a building at `origin`, in its meters.
    fn laid(self, origin: Affine3A, pieces: &[(Rc<impl TownModel>, Affine3A)]) -> Vec<Laid> {
        let basis = self.basis * Mat3::from(origin.matrix3);
        let to_meters = Affine3A::from_mat3(shape_of(basis) * self.meters_per_unit);
        let laid = pieces.iter().map(|(model, place)| {
            let profile = model.profile(basis * Mat3::from(place.matrix3), self.meters_per_unit);
            Laid {
                bounds: model.bounds().moved(to_meters * *place),
                is_wall: profile.wall().is_some(),
            }
        });
        laid.collect()
    }
}

impl Sizes {
    /// The group that serves a piece with this basis. If it needs a new one, the error is the nearest.
    pub fn find(&self, basis: Mat3, tolerance: f32) -> Result<u32, Option<u32>> {
        let shape = shape_of(basis);
        let stretches = self.0.iter().map(|&(inverse, group)| (shape * inverse, group));
        let mut gaps =
            stretches.filter(|(stretch, _)| stretch.determinant() > 0.0).map(|(stretch, group)| {
                let off = (stretch - Mat3::IDENTITY).abs().to_cols_array();
                (off.into_iter().fold(0.0, f32::max), group)
            });
        let nearest = gaps.clone().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, group)| group);
        // The earliest, so that a wider tolerance merges groups.
        let near_enough = gaps.find(|(gap, _)| *gap <= tolerance + NOISE).map(|(_, group)| group);
        near_enough.or(nearest.filter(|_| self.0.len() >= MAX_SIZES)).ok_or(nearest)
    }

    pub fn add(&mut self, basis: Mat3, group: u32) {
        self.0.push((shape_of(basis).inverse(), group));
    }

    /// Says whether any is left.
    pub fn retain(&mut self, is_kept: impl Fn(u32) -> bool) -> bool {
        self.0.retain(|&(_, group)| is_kept(group));
        !self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn near_sizes_share_a_group_until_there_are_too_many_but_mirrored_ones_never() {
        let (mut sizes, scaled) =
            (Sizes::default(), |scale: f32| Mat3::from_diagonal(Vec3::splat(scale)));
        assert_eq!(sizes.find(scaled(1.0), 0.1), Err(None));
        sizes.add(scaled(1.0), 1);
        assert_eq!(sizes.find(scaled(1.09) * Mat3::from_rotation_y(1.0), 0.1), Ok(1));
        assert_eq!(sizes.find(scaled(1.2), 0.1), Err(Some(1)));
        (2..=12).for_each(|group| sizes.add(scaled(group as f32), group));
        assert_eq!(
            (sizes.find(scaled(40.0), 0.1), sizes.find(scaled(-1.0), 0.1)),
            (Ok(12), Err(None))
        );
    }
}
