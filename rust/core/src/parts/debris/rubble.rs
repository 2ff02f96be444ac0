//! The heaps' surface, and the stones that dress it. Each stone shows once its part has gone.

use glam::Vec3;

use super::stones::{CHIP_FACES, STONE_FACES, chip, stone};
use crate::math::turned;
use crate::model::Kind;
use crate::parts::aftermath::{TOWER, leveled};
use crate::parts::plan::STEPS;
use crate::parts::{Building, Class, Facet, Finish, NEVER, ORDERS, Part, Ruin, STAGES, Stuff};
use crate::random::Dice;

const STONES_PER_AREA: f32 = 6.0;
/// Each stone of a wall has this many chips.
const CHIPS: usize = 1;
/// How far from the wall they may land, in meters.
const STONE_THROW: f32 = 1.9;
const CHIP_THROW: f32 = 2.8;
const OUTSIDE_SHARE: f32 = 0.6;
/// This share of those roll to the heap's foot, and lie within these meters of it.
const ROLLING_SHARE: f32 = 0.5;
const PAST_FOOT: [f32; 2] = [-0.9, 0.5];
/// This share of what falls from a tower lies in the street, and is up to the second times as large.
const TOWER_BLOCKS: [f32; 2] = [0.5, 7.0];
/// The share of the triangles that heaps may take.
const HEAP_SHARE: f32 = 0.9;
/// Of what age leaves of that, the share for where only hits make heaps.
const LEVELED_SHARE: f32 = 0.2;
/// How often the colors of neighboring nodes are mixed.
const BLURS: usize = 5;
/// The sRGB colors of old timber and of scrap metal.
const TIMBER: Vec3 = Vec3::new(0.36, 0.31, 0.26);
const RUST: Vec3 = Vec3::new(0.27, 0.16, 0.1);

#[derive(Clone, Copy, PartialEq)]
pub struct Rubble {
    pub facet: Facet,
    /// The node whose heap each corner rises with.
    pub nodes: [u16; 3],
    /// For a face of the heaps: the node that says whether it shows, and for each corner its sRGB color and
    /// its share of timber.
    pub heap: Option<(u16, [glam::Vec4; 3])>,
}

/// At most `room` triangles. The cells that can have no heap are taken out of the ruin's grounds.
pub fn rubble(building: Building, ruin: &mut Ruin, room: usize) -> Vec<Rubble> {
    let mut rubble = heap_faces(building, ruin, (room as f32 * HEAP_SHARE) as usize);
    let (ruin, soup) = (&*ruin, &building.shape.soup);
    let Some(plan) = ruin.grounds.as_ref().map(|grounds| &grounds.plan) else { return rubble };
    let weight = |number: usize| {
        let part = &ruin.parts[number];
        let area = match (part.class, part.kind) {
            (Class::Pane, _) => 0.0,
            (Class::Rafter, _) => 0.2 * part.bounds.size().length(),
            _ if part.is_interior => 5.0 * part.volume,
            (_, Kind::Roof | Kind::Metal | Kind::Unknown) => 0.35 * part.area,
            (_, Kind::Wood) => 0.45 * part.area,
            _ => part.area,
        };
        if is_shown(building, part) { area * chance(ruin, number) } else { 0.0 }
    };
    let chips = |number: usize| if ruin.parts[number].kind.is_mineral() { CHIPS } else { 0 };
    let cost = |number: usize| STONE_FACES + chips(number) * CHIP_FACES;
    let total: f32 = (0..ruin.parts.len()).map(|number| weight(number) * cost(number) as f32).sum();
    let scale = ruin.stone_scale;
    let density = (STONES_PER_AREA / (scale * scale)).min((room - rubble.len()) as f32 / total);
    let mut owed = 0.0;
    for (number, part) in ruin.parts.iter().enumerate() {
        let mut dice = Dice::new(number as u64 + (1 << 32));
        owed += weight(number) * density;
        while owed >= 1.0 && rubble.len() + cost(number) <= room {
            owed -= 1.0;
            for is_chip in (0..=chips(number)).map(|count| count > 0) {
                let size = part.bounds.size();
                let below =
                    part.center + Vec3::new(dice.within(size.x), 0.0, dice.within(size.z)) * 0.5;
                let throw = if is_chip { CHIP_THROW } else { STONE_THROW } * scale;
                let throw = throw * (0.2 + 0.8 * dice.roll() * dice.roll().sqrt());
                let side = if dice.chance(OUTSIDE_SHARE) { 1.0 } else { -1.0 };
                let mut landing = below + part.front * side * throw;
                if side > 0.0 && dice.chance(ROLLING_SHARE) {
                    let way = turned(part.front, Vec3::Y, dice.within(0.9));
                    landing = foot_of_heap(ruin, number, below, way)
                        + way * dice.between(PAST_FOOT) * scale;
                }
                let is_high = below.y - plan.floors[plan.lattice.nearest(below)] > TOWER[0];
                let is_block = is_high && part.kind.is_mineral() && dice.chance(TOWER_BLOCKS[0]);
                let in_street = is_block.then(|| heap_in_street(ruin, number, &mut dice)).flatten();
                let scale = match in_street {
                    Some(_) => {
                        scale * (1.0 + TOWER_BLOCKS[1] * (dice.roll() * dice.roll()).powi(2))
                    }
                    None => scale,
                };
                let node = in_street.unwrap_or_else(|| plan.lattice.nearest(landing));
                let aside =
                    Vec3::new(dice.within(0.5), 0.0, dice.within(0.5)) * plan.lattice.cell.min(0.9);
                let point = plan.point(node) + aside;
                let faces = match is_chip {
                    true => chip(point, Vec3::Y, scale, &mut dice),
                    false => stone(part, point, Vec3::Y, scale, &mut dice),
                };
                // A plank lies along the heap, and a stone stays whole.
                let is_long = faces
                    .iter()
                    .flat_map(|face| face.0)
                    .any(|at| at.distance(point) > plan.lattice.cell);
                let node_of = |at: Vec3| {
                    let along = (at - point).with_y(0.0);
                    let end =
                        plan.lattice.nearest(point + along.normalize_or_zero() * plan.lattice.cell);
                    (if is_long && plan.is_indoors[end] == plan.is_indoors[node] {
                        end
                    } else {
                        node
                    }) as u16
                };
                let anchor = [point, soup.triangles[part.donor as usize].center()];
                rubble.extend(faces.into_iter().map(|(points, finish)| {
                    let facet = Facet::added(points, part.donor, number as u32, finish, anchor);
                    let (finish, stuff) = match part.kind {
                        _ if part.is_snow => (Finish::Timber, Stuff::Own),
                        Kind::Wood if part.is_interior || number % 3 == 0 => {
                            (Finish::Timber, Stuff::Own)
                        }
                        _ if part.is_interior => (Finish::Core, Stuff::Slab),
                        _ => (finish, Stuff::Own),
                    };
                    Rubble {
                        facet: Facet { finish, stuff, ..facet },
                        nodes: points.map(node_of),
                        heap: None,
                    }
                }));
            }
        }
    }
    rubble
}

/// One in which the part has fallen by age 1.
fn order_without(ruin: &Ruin, part: usize) -> Option<usize> {
    let mut orders = (0..ORDERS).map(|order| (order + part) % ORDERS);
    orders.find(|&order| ruin.values[part][order] < STAGES[3])
}

/// A node outdoors that has a heap once the part has fallen.
fn heap_in_street(ruin: &Ruin, part: usize, dice: &mut Dice) -> Option<usize> {
    let (grounds, aftermath) =
        (ruin.grounds.as_ref()?, &ruin.aftermaths[order_without(ruin, part)?]);
    let count = grounds.plan.lattice.count();
    (0..24).map(|_| (dice.roll() * count as f32) as usize % count).find(|&node| {
        !grounds.plan.is_indoors[node]
            && aftermath.heap_at(grounds, node, STAGES[3]) > 0.1
            && grounds.limits[node][0] > 2.0
    })
}

/// Where the heap ends along `way`, at age 1 in an order in which the part has fallen by then.
fn foot_of_heap(ruin: &Ruin, part: usize, from: Vec3, way: Vec3) -> Vec3 {
    let (Some(grounds), Some(order)) = (&ruin.grounds, order_without(ruin, part)) else {
        return from;
    };
    let lattice = &grounds.plan.lattice;
    let mut places = (1..40).map(|step| from + way * lattice.cell * step as f32);
    let is_bare =
        |at: &Vec3| ruin.aftermaths[order].heap_at(grounds, lattice.nearest(*at), STAGES[3]) < 0.04;
    places.find(is_bare).unwrap_or(from)
}

/// The share of the orders in which a part falls.
fn chance(ruin: &Ruin, part: usize) -> f32 {
    ruin.values[part].iter().filter(|&&value| value < NEVER).count() as f32 / ORDERS as f32
}

fn is_shown(building: Building, part: &Part) -> bool {
    let piece = &building.shape.soup.model.pieces[part.piece as usize];
    piece.visible && !piece.placed.is_flattened()
}

fn heap_faces(building: Building, ruin: &mut Ruin, mut room: usize) -> Vec<Rubble> {
    let mass = |number: usize| {
        let (part, soup) = (&ruin.parts[number], &building.shape.soup);
        let is_opaque = !soup.material(&soup.triangles[part.donor as usize]).see_through;
        part.volume
            * (0.01 + chance(ruin, number))
            * f32::from(!part.is_floor)
            * f32::from(is_shown(building, part) && is_opaque)
    };
    let masses = Vec::from_iter((0..ruin.parts.len()).map(mass));
    let donor = (0..masses.len())
        .max_by(|a, b| masses[*a].total_cmp(&masses[*b]))
        .filter(|&at| masses[at] > 0.0);
    let leveled = ruin.grounds.as_ref().map(|grounds| leveled(ruin, grounds)).unwrap_or_default();
    let (Some(grounds), Some(donor)) = (&mut ruin.grounds, donor) else {
        ruin.grounds.iter_mut().for_each(|grounds| grounds.cells.clear());
        return Vec::new();
    };
    let use_of = |node: u16| -> u32 {
        ruin.aftermaths.iter().flat_map(|own| own.heights[usize::from(node)]).map(u32::from).sum()
    };
    let rank = |node: u16| (use_of(node), leveled[usize::from(node)][3]);
    grounds.cells.retain(|cell| rank(cell.node) > (0, 0));
    grounds.cells.sort_by_cached_key(|cell| std::cmp::Reverse(rank(cell.node)));
    let aged =
        grounds.cells.iter().filter(|cell| use_of(cell.node) > 0).map(|cell| cell.faces.len());
    let aged = aged.sum::<usize>().min(room);
    room = aged + ((room - aged) as f32 * LEVELED_SHARE) as usize;
    grounds
        .cells
        .retain(|cell| room.checked_sub(cell.faces.len()).map(|left| room = left).is_some());

    let lattice = &grounds.plan.lattice;
    let (mut sums, mut weights) =
        (vec![glam::Vec4::ZERO; lattice.count()], vec![0.0f32; lattice.count()]);
    for (part, mass) in ruin.parts.iter().zip(masses) {
        let own = building.labels.of(part.donor as usize).color;
        let color = match part.kind {
            _ if part.is_snow => TIMBER.extend(1.0),
            Kind::Wood if part.area == 0.0 => TIMBER.extend(1.0),
            Kind::Wood => own.lerp(TIMBER, 0.6).extend(1.0),
            _ if part.is_interior => Vec3::splat(0.55).extend(0.0),
            Kind::Roof => own.lerp(TIMBER, 0.75).extend(0.6),
            Kind::Metal => own.lerp(RUST, 0.8).extend(1.0),
            Kind::Unknown | Kind::Cloth | Kind::Glass => own.lerp(TIMBER, 0.75).extend(0.3),
            _ => own.extend(0.0),
        };
        let node = lattice.nearest(part.center);
        (sums[node], weights[node]) = (sums[node] + color * mass, weights[node] + mass);
    }
    let mean = sums.iter().sum::<glam::Vec4>() / weights.iter().sum::<f32>();
    for _ in 0..BLURS {
        let round = |node: usize| {
            STEPS.into_iter().filter_map(move |step| lattice.beside(node, step)).chain([node])
        };
        let blurred = |node: usize| {
            (
                round(node).map(|at| sums[at]).sum::<glam::Vec4>(),
                round(node).map(|at| weights[at]).sum::<f32>(),
            )
        };
        (sums, weights) = (0..lattice.count()).map(blurred).unzip();
    }
    let color =
        |node: u16| (sums[usize::from(node)] + mean * 1e-3) / (weights[usize::from(node)] + 1e-3);
    let source = ruin.parts[donor].donor;
    let anchor = [building.shape.soup.triangles[source as usize].center(); 2];
    let faces =
        grounds.cells.iter().flat_map(|cell| cell.faces.iter().map(|face| (cell.node, face)));
    let face = |(node, corners): (u16, &[(Vec3, u16); 3])| {
        let facet =
            Facet::added(corners.map(|own| own.0), source, donor as u32, Finish::Core, anchor);
        let nodes = corners.map(|own| own.1);
        Rubble {
            facet: Facet { stuff: Stuff::Heap, ..facet },
            nodes,
            heap: Some((node, nodes.map(color))),
        }
    };
    faces.map(face).collect()
}
