//! The columns between a concrete building's floors. Their stumps stand on the highest floor that is left.

use glam::{IVec2, Vec3};

use super::floors::{Floor, SLAB};
use super::storeys::Storey;
use super::{InteriorBuilder, Member};
use crate::parts::entrance::WIDTH;
use crate::parts::plan::STEPS;
use crate::parts::{Class, Stuff};
use crate::random::Dice;

/// In meters: how far apart they are, how far from the walls at least, and their side.
const SPACING: f32 = 5.4;
const FROM_WALL: f32 = 1.8;
const SIDE: f32 = 0.5;
/// How much of `missing` one outlasts the floor that it carried.
const LASTS: [f32; 2] = [0.0, 0.25];

/// `floors` has one for each storey. The ground's is empty.
pub fn add_all(builder: &mut InteriorBuilder, storeys: &[Storey], floors: &[Floor]) {
    let lattice = builder.plan.lattice;
    let [apart, margin] = [SPACING, FROM_WALL].map(|own| (own / lattice.cell).ceil() as i32);
    let places = storeys[0].nodes.iter().map(|&node| lattice.place(node));
    let middle = places.sum::<IVec2>() / storeys[0].nodes.len() as i32;
    for (level, (pair, floors)) in storeys.windows(2).zip(floors.windows(2)).enumerate() {
        for (&node, &above) in &floors[1] {
            let (place, foot) =
                (lattice.place(node), builder.plan.point(node).with_y(pair[0].height));
            let is_inside = |step: &IVec2| pair[0].has(lattice.node(place + *step * margin));
            if (place - middle) % apart != IVec2::ZERO || !STEPS.iter().all(is_inside) {
                continue;
            }
            let below = floors[0].get(&node).copied();
            let is_clear = |entrance: &super::Entrance| entrance.distance(foot) > WIDTH + SIDE;
            if below.is_none() && (level > 0 || !builder.entrances.iter().all(is_clear)) {
                continue;
            }
            let rise = Vec3::Y * (pair[1].height - SLAB - foot.y) / 2.0;
            let mut dice = Dice::new(builder.ruin.parts.len() as u64);
            builder.push(Member {
                center: foot + rise,
                sides: [lattice.axes[0] * SIDE / 2.0, rise, lattice.axes[1] * SIDE / 2.0],
                class: Class::Wall,
                stuff: Stuff::Slab,
                top: f32::MAX,
                supports: Vec::from_iter(below),
                values: builder.ruin.values[above as usize].map(|own| own + dice.between(LASTS)),
            });
        }
    }
}
