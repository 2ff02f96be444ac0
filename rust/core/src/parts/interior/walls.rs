//! Partitions on the ground floor, and the studs that stay when siding has gone.

use glam::{IVec2, Vec2, Vec3};

use super::floors::Ceilings;
use super::storeys::Storey;
use super::{InteriorBuilder, Member};
use crate::math::Bounds;
use crate::model::Kind;
use crate::parts::entrance::WIDTH;
use crate::parts::{Class, Stuff};
use crate::random::Dice;

/// In meters: how far apart partitions are, their thickness, and their height under no floor.
const ROOM: f32 = 4.6;
const THICKNESS: f32 = 0.2;
const HEIGHT: f32 = 2.6;
const MOST_PARTITIONS: usize = 4;
/// A break rises at most this many meters from a column's middle to its side.
const SLANT: f32 = 0.22;
/// The heights at which a partition may break, as shares of it.
const BEDS: [f32; 4] = [0.0, 0.3, 0.65, 1.0];
/// How much of `missing` each of its courses lasts in the rain, from the lowest.
const LASTS: [[f32; 2]; 3] = [[0.25, 1.1], [0.06, 0.55], [0.02, 0.3]];
/// In meters: a stud's side, how far behind the siding's face it is, and its least and greatest length.
const STUD: f32 = 0.07;
const STUD_DEPTH: f32 = 0.1;
const STUD_LENGTHS: [f32; 2] = [0.9, 3.3];
const STUD_STEP: f32 = 0.3;
/// How much of `missing` a stud outlasts the siding at its top.
const STUDS_LAST: [f32; 2] = [-0.05, 0.3];

pub fn add_partitions(builder: &mut InteriorBuilder, storeys: &[Storey], ceilings: &Ceilings) {
    let (lattice, storey) = (builder.plan.lattice, &storeys[0]);
    let places = || storey.nodes.iter().map(|&node| lattice.place(node));
    let bounds = Bounds::of(places().map(|place| place.as_vec2().extend(0.0)));
    let long = usize::from(bounds.size().y > bounds.size().x);
    let rooms = ((bounds.size()[long] * lattice.cell / ROOM) as usize).min(MOST_PARTITIONS + 1);
    let (along, top) = (IVec2::AXES[1 - long], storeys.get(1).map(|next| next.height - 0.05));
    for number in 1..rooms {
        let line = (bounds.min[long] + bounds.size()[long] * number as f32 / rooms as f32) as i32;
        let columns = Vec::from_iter(places().filter(|place| place[long] == line));
        for (at, pair) in columns.chunks(2).enumerate() {
            let is_doorway = at == columns.len() / 6;
            let is_pair = pair.len() == 2 && pair[1] == pair[0] + along;
            let last = pair[usize::from(is_pair)];
            let foot = lattice.point((pair[0] + last).as_vec2() / 2.0, storey.height);
            let reach = [pair[0] - along, last + along].map(|next| {
                let cells = 0.5 * f32::from(1 + u8::from(is_pair))
                    + f32::from(!storey.has(lattice.node(next)));
                (along.as_vec2() * cells * lattice.cell).max(Vec2::splat(THICKNESS / 2.0))
            });
            let is_clear = builder
                .entrances
                .iter()
                .all(|own| own.distance(foot) > WIDTH / 2.0 + reach[0].max(reach[1]).max_element());
            let height = top.map_or(HEIGHT, |top| (top - storey.height).min(1.6 * HEIGHT));
            if is_clear && !is_doorway {
                add_column(builder, (foot, height), reach, ceilings);
            }
        }
    }
}

fn add_column(
    builder: &mut InteriorBuilder,
    (foot, height): (Vec3, f32),
    reach: [Vec2; 2],
    ceilings: &Ceilings,
) -> Option<()> {
    let (lattice, mut below) = (builder.plan.lattice, None);
    let height = builder
        .to_shell(foot + Vec3::Y, Vec3::Y, height)
        .map_or(height, |hit| height.min(hit.0 + 0.7));
    let rain = ceilings
        .get(&lattice.nearest(foot))
        .copied()
        .unwrap_or_else(|| builder.rain_at(foot + Vec3::Y));
    let mut dice = Dice::new(builder.ruin.parts.len() as u64);
    let mut beds =
        BEDS.map(|bed| height * (bed + if bed % 1.0 > 0.0 { dice.within(0.1) } else { 0.0 }));
    // A door or a window may be set back in the wall.
    let mut fits = Vec::from_iter(
        [0.15, 0.5, 0.75, 1.0].map(|share| builder.fitted(foot + Vec3::Y * height * share, reach)),
    );
    fits.sort_by_key(|fit| fit.map(|own| own.1.element_product().to_bits()));
    let (center, half) = fits[0]?;
    // It breaks on a slant, and sinks from one end, so that no column is left alone.
    let slant = Vec3::Y * dice.within(SLANT);
    beds[3] += 2.0 * slant.y.abs();
    let slants = if half.x > half.y { [slant, Vec3::ZERO] } else { [Vec3::ZERO, slant] };
    let luck = |order: usize| 0.5 + 0.5 * libm::sinf((foot.x + foot.z) * 0.9 + order as f32 * 2.4);
    for (bed, lasts) in beds.windows(2).zip(LASTS) {
        below = Some(builder.push(Member {
            center: center.with_y(foot.y + bed[0].midpoint(bed[1]) - slant.y.abs()),
            sides: [
                lattice.axes[0] * half.x + slants[0],
                Vec3::Y * (bed[1] - bed[0]) / 2.0,
                lattice.axes[1] * half.y + slants[1],
            ],
            class: Class::Wall,
            stuff: Stuff::InnerWall,
            top: foot.y + height,
            supports: Vec::from_iter(below),
            values: std::array::from_fn(|order| {
                rain[order].min(0.6)
                    + lasts[0]
                    + (lasts[1] - lasts[0]) * luck(order)
                    + dice.within(0.02)
            }),
        })?);
    }
    Some(())
}

pub fn add_studs(builder: &mut InteriorBuilder, storey: &Storey) {
    for (point, out, face) in builder.wall_faces(storey) {
        let siding = builder.building.shape.soup.triangles[face].normal;
        let place = point - out * STUD_DEPTH;
        let is_siding = |rise: &f32| {
            let (from, range) = (place + Vec3::Y * *rise, 1.5 * STUD_DEPTH);
            let ways = [-0.5, 0.5].map(|side| from + Vec3::Y.cross(out) * side * STUD);
            ways.into_iter().all(|from| {
                let hit = builder.to_shell(from, out, range).filter(|hit| hit.0 > 0.6 * STUD);
                hit.is_some_and(|hit| builder.building.kinds[hit.1] == Kind::Wood)
            })
        };
        let rises =
            (0..).map(|step| step as f32 * STUD_STEP).take_while(|&own| own < STUD_LENGTHS[1]);
        let Some(rise) = rises.take_while(is_siding).last().filter(|&own| own > STUD_LENGTHS[0])
        else {
            continue;
        };
        let is_clear = builder.entrances.iter().all(|own| own.distance(place) > WIDTH / 2.0 + STUD);
        let ends = [0.0, rise].map(|rise| builder.wall_at(place + Vec3::Y * rise));
        let ([Some(foot), Some(top)], true) = (ends, is_clear && siding.dot(out) > 0.9) else {
            continue;
        };
        let mut dice = Dice::new(builder.ruin.parts.len() as u64);
        // Some have snapped.
        let rise = rise * (0.5 + dice.roll()).min(1.0);
        builder.push(Member {
            center: place + Vec3::Y * rise / 2.0,
            sides: [out * STUD / 2.0, Vec3::Y * rise / 2.0, Vec3::Y.cross(out) * STUD / 2.0],
            class: Class::Rafter,
            stuff: Stuff::Own,
            top: f32::MAX,
            supports: vec![foot],
            values: builder.ruin.values[top as usize].map(|value| value + dice.between(STUDS_LAST)),
        });
    }
}
