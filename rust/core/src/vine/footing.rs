//! How long each stem and leaf lasts as the building under it falls.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::life::{LIFE_STEPS, Life};
use super::{Plants, Stem, VARIANTS};
use crate::parts::{Class, NEVER, Ruin};

/// A plant holds on to what is within this many meters.
const GRIP: f32 = 0.25;

/// The ruin that a growth stands on.
#[derive(Clone, Copy)]
pub struct Footing<'a> {
    pub ruin: &'a Ruin,
    /// From the growth's space.
    pub to_ruin: Affine3A,
    /// The building's order, or any other that is a multiple of [`VARIANTS`] from it.
    pub order: usize,
}

impl Footing<'_> {
    /// The order that a slot of a life stands for.
    pub(super) fn order_in(&self, slot: usize) -> usize {
        slot * usize::from(VARIANTS) + self.order % usize::from(VARIANTS)
    }

    /// A stem goes when any part between it and its root goes.
    pub(super) fn settle_stems(&self, stems: &mut [Stem]) {
        stems.par_iter_mut().for_each(|stem| {
            stem.nodes.iter_mut().for_each(|node| node.life = self.under(node.point));
        });
        for number in 0..stems.len() {
            let mut life = stems[number]
                .parent
                .map_or(Life::ENDLESS, |(stem, node)| stems[stem].nodes[node].life);
            for node in &mut stems[number].nodes {
                life = node.life.merged(life, u8::min);
                node.life = life;
            }
        }
    }

    /// Whether the wall at `point` is still there at this `missing`, in most orders.
    pub(super) fn lasts(&self, point: Vec3, missing: f32) -> bool {
        let steps = self.under(point).steps;
        steps.iter().filter(|&&step| f32::from(step) > missing * f32::from(LIFE_STEPS)).count() * 4
            >= steps.len() * 3
    }

    /// A weed goes with what it roots in. `first` is the places of its first stem and its first leaf.
    pub(super) fn settle_weed(&self, root: Vec3, plants: &mut Plants, first: (usize, usize)) {
        let face = self.ruin.nearest(self.to_ruin.transform_point3(root), GRIP);
        let life = face.map_or(Life::ENDLESS, |face| self.of_part(face.part as usize));
        plants.stems[first.0..]
            .iter_mut()
            .flat_map(|stem| &mut stem.nodes)
            .for_each(|node| node.life = life);
        plants.leaves[first.1..].iter_mut().for_each(|leaf| leaf.life = life);
    }

    /// A stem that crosses a shutter or a loose tile still holds on beside it.
    fn under(&self, point: Vec3) -> Life {
        let point = self.to_ruin.transform_point3(point);
        let Some(nearest) = self.ruin.nearest(point, GRIP).map(|face| face.part as usize) else {
            return Life::ENDLESS;
        };
        let mut life = self.of_part(nearest);
        if self.ruin.parts[nearest].class != Class::Wall && !self.ruin.parts[nearest].is_in_passage
        {
            let mut last = nearest;
            self.ruin.each_near(point, GRIP, |part| {
                if std::mem::replace(&mut last, part) != part {
                    life = life.merged(self.of_part(part), u8::max);
                }
            });
        }
        life
    }

    pub(super) fn of_part(&self, part: usize) -> Life {
        let steps = std::array::from_fn(|slot| match self.ruin.values[part][self.order_in(slot)] {
            NEVER => LIFE_STEPS + 1,
            value => (value * f32::from(LIFE_STEPS)) as u8,
        });
        Life { steps, part: part as u16 + 1, first: 0 }
    }
}
