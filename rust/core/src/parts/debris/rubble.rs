//! The rubble of every part that may fall. Each stone shows once its part has gone.

use glam::Vec3;

use super::heaps::{HEAP_FACES, Heap, Landing};
use super::stones::{CHIP_FACES, STONE_FACES, chip, stone};
use crate::mesh::Rays;
use crate::parts::{Building, Class, Facet, Finish, ORDERS, Ruin};
use crate::random::Dice;
use crate::surface::Kind;

const STONES_PER_AREA: f32 = 5.0;
/// Each stone of a wall has this many chips.
const CHIPS: usize = 2;
/// How far from the wall they may land, in meters.
const STONE_THROW: f32 = 1.5;
const CHIP_THROW: f32 = 2.1;
/// The share of the triangles that heaps may take, and the most of them.
const HEAP_SHARE: f32 = 0.25;
const MAX_HEAPS: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
pub struct Rubble {
    /// It shows once its part has gone. A heap's part number follows those of the real parts.
    pub facet: Facet,
    /// The heap that it rises with, as a part number, and how far each corner does.
    pub heap: u32,
    pub lifts: [f32; 3],
}

/// At most `room` triangles, and each heap's piece and starting values.
pub fn rubble(
    building: Building,
    ruin: &Ruin,
    room: usize,
) -> (Vec<Rubble>, Vec<(u32, [f32; ORDERS])>) {
    let landing = Landing { building, ruin, scale: ruin.stone_scale };
    let heaps = landing.heaps(((room as f32 * HEAP_SHARE) as usize / HEAP_FACES).min(MAX_HEAPS));
    let heap_part = |number: usize| (ruin.parts.len() + number) as u32;
    let anchor =
        |at: Vec3, source: u32| [at, building.shape.soup.triangles[source as usize].center()];
    let mut rubble = Vec::new();
    for (number, Heap { donor, triangles, center, .. }) in heaps.iter().enumerate() {
        let (source, heap) = (ruin.parts[*donor].donor, heap_part(number));
        rubble.extend(triangles.iter().map(|corners| Rubble {
            facet: Facet::added(
                corners.map(|corner| corner.0),
                source,
                heap,
                Finish::Core,
                anchor(*center, source),
            ),
            heap,
            lifts: corners.map(|corner| corner.1),
        }));
    }

    let tops = Rays::of_points(rubble.iter().map(|stone| stone.facet.points).enumerate());
    let weight = |number: usize| {
        let part = &ruin.parts[number];
        let area = match (part.class, part.kind) {
            (Class::Pane, _) => 0.0,
            (Class::Rafter, _) => 0.15 * part.bounds.size().length(),
            (_, Kind::Roof | Kind::Wood | Kind::Metal) => 0.3 * part.area,
            _ => part.area,
        };
        if landing.is_shown(part) { area * landing.chance(number) } else { 0.0 }
    };
    let chips = |number: usize| match ruin.parts[number].kind {
        kind if kind.is_mineral() => CHIPS,
        _ => 0,
    };
    let cost = |number: usize| STONE_FACES + chips(number) * CHIP_FACES;
    let total: f32 = (0..ruin.parts.len()).map(|number| weight(number) * cost(number) as f32).sum();
    let density = (STONES_PER_AREA / (landing.scale * landing.scale))
        .min((room - rubble.len()) as f32 / total);
    let mut owed = 0.0;
    for (number, part) in ruin.parts.iter().enumerate() {
        let mut dice = Dice::new(number as u64 + (1 << 32));
        owed += weight(number) * density;
        while owed >= 1.0 && rubble.len() + cost(number) <= room {
            owed -= 1.0;
            for is_chip in (0..=chips(number)).map(|count| count > 0) {
                let floor =
                    landing.place(part, if is_chip { CHIP_THROW } else { STONE_THROW }, &mut dice);
                let above = 2.0 * landing.scale;
                let hit = tops.first_hit(floor + Vec3::Y * above, Vec3::NEG_Y, above);
                let (heap, lift, normal) = hit.map_or((number as u32, 0.0, Vec3::Y), |hit| {
                    let under = &rubble[hit.triangle];
                    let slope = under.facet.vector().normalize_or_zero() + Vec3::Y * 0.6;
                    (under.heap, above - hit.distance, slope.normalize_or(Vec3::Y))
                });
                let point = floor + Vec3::Y * lift;
                let faces = match is_chip {
                    true => chip(point, normal, landing.scale, &mut dice),
                    false => stone(part, point, normal, landing.scale, &mut dice),
                };
                rubble.extend(faces.into_iter().map(|(points, finish)| Rubble {
                    facet: Facet::added(
                        points,
                        part.donor,
                        number as u32,
                        finish,
                        anchor(point, part.donor),
                    ),
                    heap,
                    lifts: [lift; 3],
                }));
            }
        }
    }
    (rubble, heaps.iter().map(|heap| (ruin.parts[heap.donor].piece, heap.starts)).collect())
}
