//! Floors: joists from wall to wall across the shorter span, and stretches of boards on those.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3};

use super::storeys::Storey;
use super::{InteriorBuilder, Member, Values};
use crate::math::Bounds;
use crate::parts::{Class, NEVER, ORDERS, Stuff};
use crate::random::Dice;

/// In meters: a floor's thickness as boards and as concrete, and a joist's width and height.
const BOARDS: f32 = 0.045;
pub const SLAB: f32 = 0.2;
const JOIST: Vec2 = Vec2::new(0.11, 0.22);
/// A beam of concrete is this many times as wide, and as high.
const CONCRETE_BEAM: Vec2 = Vec2::new(2.6, 1.4);
/// A stretch of boards is this many times as long as it is wide, and joists are the second as far apart.
const LENGTH: i32 = 4;
const BAY: i32 = 2;
/// Floors take at most this share of the parts.
const SHARE: f32 = 0.78;
/// The most and the least of `missing` that boards last in the rain, and the same for joists.
const BOARDS_LAST: [f32; 2] = [-0.02, 0.75];
const JOISTS_LAST: [f32; 2] = [0.1, 0.9];
/// Holes in a floor are about this many meters apart.
const HOLE_SPACING: f32 = 3.2;

/// For each node, when the nearest floor above it goes.
pub type Ceilings = BTreeMap<usize, Values>;

/// For each node, the part of one storey's floor that is there.
pub type Floor = BTreeMap<usize, u32>;

/// The lattice as one storey uses it: boards run along X, and joists along Y.
#[derive(Clone, Copy)]
struct Layout {
    is_swapped: bool,
    /// Each row of boards is this many cells wide.
    stride: i32,
}

impl Layout {
    fn turned(self, place: IVec2) -> IVec2 {
        if self.is_swapped { IVec2::new(place.y, place.x) } else { place }
    }

    fn turned_size(self, size: Vec2) -> Vec2 {
        if self.is_swapped { Vec2::new(size.y, size.x) } else { size }
    }
}

/// Gives each storey's floor too, with an empty one for the ground's.
pub fn add_all(
    builder: &mut InteriorBuilder,
    storeys: &[Storey],
    stuff: Stuff,
) -> (Ceilings, Vec<Floor>) {
    let lattice = builder.plan.lattice;
    let nodes: usize = storeys.iter().map(|storey| storey.nodes.len()).sum();
    let parts = 1.5 * nodes as f32 / LENGTH as f32;
    let stride = (parts / (SHARE * builder.room as f32).max(1.0)).sqrt().ceil().min(64.0) as i32;
    let places = storeys[0].nodes.iter().map(|&node| lattice.place(node).as_vec2().extend(0.0));
    let size = Bounds::of(places).size();
    let layout = Layout { is_swapped: size.y > size.x, stride };
    let mut ceilings = Ceilings::new();
    add_ground_floor(builder, &storeys[0], layout, stuff);
    let mut floors = vec![Floor::new(); storeys.len()];
    for (storey, floor) in storeys.iter().zip(&mut floors).skip(1).rev() {
        let joists = add_joists(builder, storey, layout, (stuff, &ceilings));
        *floor = add_boards(builder, storey, layout, (stuff, &joists), &ceilings);
        ceilings
            .extend(floor.iter().map(|(&node, &part)| (node, builder.ruin.values[part as usize])));
    }
    (ceilings, floors)
}

/// Runs of a storey's nodes along the layout's X, or its Y, at most `most` long: the first, and how many.
fn runs(
    builder: &InteriorBuilder,
    storey: &Storey,
    layout: Layout,
    (along, spacing, most): (IVec2, i32, i32),
) -> Vec<(IVec2, i32)> {
    let (lattice, along) = (&builder.plan.lattice, layout.turned(along));
    let across = IVec2::ONE - along;
    let is_joint = |place: IVec2| {
        let stagger = Dice::new(place.dot(across) as u64).roll() * most as f32;
        (place.dot(along) + stagger as i32) % most == 0
    };
    let starts = storey.nodes.iter().map(|&node| lattice.place(node)).filter(|&place| {
        place.dot(across) % spacing == 0
            && (is_joint(place) || !storey.has(lattice.node(place - along)))
    });
    let length = |start: IVec2| {
        let rest = (1..).map(|far| start + along * far);
        1 + rest.take_while(|&place| !is_joint(place) && storey.has(lattice.node(place))).count()
            as i32
    };
    starts.map(|start| (start, length(start))).collect()
}

/// The rectangle of boards on a run. It reaches on to the wall where no other run would.
fn stretch(
    builder: &InteriorBuilder,
    storey: &Storey,
    layout: Layout,
    (start, count): (IVec2, i32),
    height: f32,
) -> Option<(Vec3, Vec2)> {
    let (lattice, along) = (&builder.plan.lattice, layout.turned(IVec2::X));
    let (across, middle) = (layout.turned(IVec2::Y) * layout.stride, start + along * (count / 2));
    let reach = [(-1, start - along), (1, start + along * count)].map(|(sign, next)| {
        let ends = [next, middle + across * sign];
        let [long, wide] = ends.map(|place| f32::from(!storey.has(lattice.node(place))));
        let own = Vec2::new(count as f32 / 2.0 + long, layout.stride as f32 * (0.5 + wide));
        layout.turned_size(own) * lattice.cell
    });
    let center = start.as_vec2() + along.as_vec2() * (count - 1) as f32 / 2.0;
    builder.fitted(lattice.point(center, height), reach)
}

fn sides(builder: &InteriorBuilder, half: Vec2, thickness: f32) -> [Vec3; 3] {
    let [x, z] = builder.plan.lattice.axes;
    [x * half.x, Vec3::Y * thickness / 2.0, z * half.y]
}

/// It never goes. Where the model has a floor of its own, it covers that.
fn add_ground_floor(builder: &mut InteriorBuilder, storey: &Storey, layout: Layout, stuff: Stuff) {
    for run in runs(builder, storey, layout, (IVec2::X, layout.stride, 3 * LENGTH * layout.stride))
    {
        let (plan, along) = (builder.plan, layout.turned(IVec2::X));
        let nodes = (0..run.1).filter_map(|far| plan.lattice.node(run.0 + along * far));
        let floor = nodes.map(|node| plan.floors[node]).fold(f32::MAX, f32::min);
        if let Some((center, half)) = stretch(builder, storey, layout, run, floor + 0.5) {
            builder.push(Member {
                center: center.with_y(floor + 0.016),
                sides: sides(builder, half, 0.02),
                class: Class::Roof,
                top: f32::MAX,
                stuff,
                supports: Vec::new(),
                values: [NEVER; ORDERS],
            });
        }
    }
}

/// When nothing is left over a node.
fn rain(builder: &InteriorBuilder, ceilings: &Ceilings, point: Vec3) -> Values {
    let above = ceilings.get(&builder.plan.lattice.nearest(point));
    above.map_or_else(|| builder.rain_at(point), |above| above.map(|value| value.min(1.1)))
}

/// For each node that a joist runs under, that joist.
fn add_joists(
    builder: &mut InteriorBuilder,
    storey: &Storey,
    layout: Layout,
    (stuff, ceilings): (Stuff, &Ceilings),
) -> BTreeMap<usize, u32> {
    let (lattice, along, mut joists) =
        (builder.plan.lattice, layout.turned(IVec2::Y), BTreeMap::new());
    let (floor, size) =
        if stuff == Stuff::Slab { (SLAB, JOIST * CONCRETE_BEAM) } else { (BOARDS, JOIST) };
    let height = storey.height - floor - size.y / 2.0;
    for (start, count) in runs(builder, storey, layout, (IVec2::Y, BAY * layout.stride, 1 << 20)) {
        let middle =
            lattice.point(start.as_vec2() + along.as_vec2() * (count - 1) as f32 / 2.0, height);
        let way = lattice.way(along.as_vec2());
        let end = |sign: f32| {
            let (far, _) =
                builder.to_shell(middle, way * sign, (count as f32 / 2.0 + 4.0) * lattice.cell)?;
            Some(middle + way * sign * (far - 1.4 * super::INSET))
        };
        let Some((from, to)) = end(-1.0).zip(end(1.0)).filter(|_| count > 1) else { continue };
        let (rain, mut dice) =
            (rain(builder, ceilings, middle), Dice::new(builder.ruin.parts.len() as u64));
        let member = Member {
            center: from.midpoint(to),
            sides: [(to - from) / 2.0, Vec3::Y * size.y / 2.0, Vec3::Y.cross(way) * size.x / 2.0],
            class: Class::Rafter,
            top: f32::MAX,
            stuff: if stuff == Stuff::Slab { stuff } else { Stuff::Own },
            supports: [from, to].into_iter().filter_map(|end| builder.wall_at(end)).collect(),
            values: rain.map(|value| value + dice.between(JOISTS_LAST)),
        };
        if let Some(joist) = (member.supports.len() == 2).then(|| builder.push(member)).flatten() {
            joists.extend(
                (0..count).filter_map(|far| Some((lattice.node(start + along * far)?, joist))),
            );
        }
    }
    joists
}

fn add_boards(
    builder: &mut InteriorBuilder,
    storey: &Storey,
    layout: Layout,
    (stuff, joists): (Stuff, &BTreeMap<usize, u32>),
    ceilings: &Ceilings,
) -> Floor {
    let (lattice, along) = (builder.plan.lattice, layout.turned(IVec2::X));
    let (thickness, mut laid) = (if stuff == Stuff::Slab { SLAB } else { BOARDS }, Floor::new());
    for run in runs(builder, storey, layout, (IVec2::X, layout.stride, LENGTH * layout.stride)) {
        let under = |fars: std::ops::Range<i32>| {
            Vec::from_iter(
                fars.filter_map(|far| joists.get(&lattice.node(run.0 + along * far)?).copied()),
            )
        };
        let mut supports = under(0..run.1);
        if supports.is_empty() {
            supports = under(-1..run.1 + 1);
        }
        let fitted = stretch(builder, storey, layout, run, storey.height + 0.02);
        let Some((center, half)) = fitted else { continue };
        let reach = lattice.way(layout.turned(IVec2::X).as_vec2());
        let off =
            |joist: u32| (builder.ruin.parts[joist as usize].center - center).dot(reach).abs();
        supports.retain(|&joist| off(joist) < layout.turned_size(half).x + JOIST.x);
        if supports.is_empty() {
            continue;
        }
        let (rain, mut dice) =
            (rain(builder, ceilings, center), Dice::new(builder.ruin.parts.len() as u64));
        let lasts = |order: usize| {
            let phases = Vec2::new(order as f32 * 2.4, order as f32 * 1.1 + storey.height);
            let waves =
                (Vec2::new(center.x, center.z) * 3.0 / HOLE_SPACING + phases).map(libm::sinf);
            let share = 0.5 + 0.22 * waves.element_sum() + dice.within(0.2);
            rain[order] + BOARDS_LAST[0] + (BOARDS_LAST[1] - BOARDS_LAST[0]) * share.max(0.0)
        };
        let member = Member {
            center: center.with_y(storey.height - thickness / 2.0),
            sides: sides(builder, half, thickness),
            class: Class::Roof,
            top: f32::MAX,
            stuff,
            supports,
            values: std::array::from_fn(lasts),
        };
        let Some(part) = builder.push(member) else { break };
        let rows =
            (0..layout.stride).map(|row| layout.turned(IVec2::Y) * (row - layout.stride / 2));
        let places = rows.flat_map(|aside| (0..run.1).map(move |far| run.0 + along * far + aside));
        laid.extend(places.filter_map(|place| Some((lattice.node(place)?, part))));
    }
    laid
}
