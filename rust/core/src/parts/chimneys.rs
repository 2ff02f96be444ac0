//! Finds the chimneys that only stand on a hollow model's roof, and gives each a stack down to the floor.

use glam::{Mat3, Vec2, Vec3};

use super::debris::box_faces;
use super::plan::{Plan, STEPS, Space, WAIST, space_at};
use super::zones::Zone;
use super::{Building, Class, Facet, Finish, Lifetime, Part, Stuff};
use crate::math::Bounds;
use crate::mesh::Regions;
use crate::model::Kind;
use crate::nearby::Nearby;

/// A chimney's least and greatest width, in meters, and its least height over that width.
const WIDTHS: [f32; 2] = [0.35, 2.4];
const LEAST_SLENDERNESS: f32 = 0.6;
/// The roof is looked for this many meters beside a part, and up to the second below it.
const ROOF_SEARCH: [f32; 2] = [0.25, 3.5];
/// In meters: how far inside the chimney's faces the stack ends, and the height of each of its blocks.
const INSET: f32 = 0.03;
const BLOCK: f32 = 0.9;
/// A chimney may go on this many meters under the roof.
const SUNK: f32 = 1.5;
const FACES: usize = 12;

/// It adds at most `room` triangles.
pub fn add_stacks(
    building: Building,
    (plan, zones): (&Plan, &[Zone]),
    room: usize,
    parts: &mut Vec<Part>,
    facets: &mut Vec<Facet>,
) {
    let most = facets.len() + room;
    for members in clusters(building, plan, zones, parts) {
        let Some((top, half)) = flue(building, plan, parts, &members) else { continue };
        let floor = plan.floors[plan.lattice.nearest(top)];
        let count = ((top.y - floor) / BLOCK).ceil() as usize;
        if facets.len() + count * FACES > most {
            continue;
        }
        let mut around = bounds_of(parts, &members).grown(0.1);
        around.min.y -= SUNK;
        for part in parts.iter_mut().filter(|part| matches!(part.class, Class::Wall | Class::Trim))
        {
            part.is_chimney |= around.contains(part.bounds.min) && around.contains(part.bounds.max);
        }
        let like =
            members.iter().map(|&part| &parts[part]).max_by(|a, b| a.area.total_cmp(&b.area));
        let Some(&Part { piece, donor, .. }) = like else { continue };
        let ([x, z], height) = (plan.lattice.axes, (top.y - floor) / count as f32);
        let basis = Mat3::from_cols(x * half.x, Vec3::Y * height / 2.0, z * half.y);
        for number in 0..count {
            let center = top.with_y(floor + height * (number as f32 + 0.5));
            let faces = Vec::from_iter(box_faces(
                |corner| center + basis * corner,
                basis.determinant() < 0.0,
            ));
            let anchor = [center, building.shape.soup.triangles[donor as usize].center()];
            facets.extend(faces.iter().map(|&points| Facet {
                stuff: Stuff::InnerWall,
                ..Facet::added(points, donor, parts.len() as u32, Finish::Lining, anchor)
            }));
            parts.push(Part {
                is_interior: true,
                is_chimney: true,
                kind: Kind::Brick,
                bounds: Bounds::of(faces.into_iter().flatten()),
                volume: 8.0 * basis.determinant().abs(),
                normal: z,
                center,
                donor,
                ..Part::new(piece, Class::Wall, Lifetime::Usual)
            });
        }
    }
}

/// The sets of touching parts that have a roof right beside and below them.
fn clusters(building: Building, plan: &Plan, zones: &[Zone], parts: &[Part]) -> Vec<Vec<usize>> {
    let Building { shape, .. } = building;
    let is_on_roof = |part: &Part| {
        let is_roof_toward = |step: &glam::IVec2| {
            let way = plan.lattice.way(step.as_vec2());
            let beside = part.bounds.center()
                + way * (part.bounds.size().dot(way.abs()) / 2.0 + ROOF_SEARCH[0]);
            let from = beside.with_y(part.bounds.max.y);
            let hit = shape.rays.first_hit(from, Vec3::NEG_Y, ROOF_SEARCH[1]);
            hit.is_some_and(|hit| {
                zones[hit.triangle] == Zone::Roof
                    && shape.soup.triangles[hit.triangle].normal.y > 0.0
            })
        };
        matches!(part.class, Class::Wall | Class::Trim)
            && part.lifetime == Lifetime::Usual
            && !part.is_hidden
            && (part.kind.is_mineral() || part.kind == Kind::Unknown)
            && STEPS.iter().any(is_roof_toward)
    };
    let found = Vec::from_iter((0..parts.len()).filter(|&part| is_on_roof(&parts[part])));
    let mut nearby = Nearby::default();
    found.iter().for_each(|&part| nearby.add(parts[part].center));
    let own = |at: usize| &parts[found[at]];
    let pairs = (0..found.len())
        .flat_map(|one| nearby.within(own(one).center, WIDTHS[1]).map(move |other| (one, other)));
    let touching = pairs.filter(|&(one, other)| own(one).bounds.gap_to(&own(other).bounds) < 0.05);
    let sets = Regions::new(found.len(), touching).members();
    sets.into_iter().map(|set| set.into_iter().map(|at| found[at]).collect()).collect()
}

/// If they are a chimney over a hollow: a point inside it, and half of its width along the plan's axes.
fn flue(
    building: Building,
    plan: &Plan,
    parts: &[Part],
    members: &[usize],
) -> Option<(Vec3, Vec2)> {
    let (shape, lattice) = (building.shape, &plan.lattice);
    let bounds = bounds_of(parts, members);
    let (size, middle) = (bounds.size(), bounds.center());
    let to_face = |way: Vec3| {
        let is_side = |face: usize| shape.soup.triangles[face].normal.dot(way) > 0.9;
        Some(shape.rays.first_hit_where(middle, way, WIDTHS[1] / 2.0, is_side)?.distance - INSET)
    };
    let [x, z] = lattice.axes;
    let (on, back) = (Vec2::new(to_face(x)?, to_face(z)?), Vec2::new(to_face(-x)?, to_face(-z)?));
    let (top, half) = (middle + lattice.way(on - back) / 2.0, (on + back) / 2.0);
    let floor = plan.floors[lattice.nearest(top)];
    let is_hollow_under = |corner: Vec2| {
        let foot = (top + lattice.way(corner * half)).with_y(floor + WAIST);
        let is_wall = |face: usize| shape.soup.triangles[face].normal.y < 0.1;
        space_at(shape, lattice, foot) == Space::Hollow
            && shape
                .rays
                .first_hit_where(foot, Vec3::Y, bounds.min.y - foot.y - 0.5, is_wall)
                .is_none()
    };
    let is_chimney = 2.0 * half.min_element() > WIDTHS[0]
        && size.x.max(size.z) < WIDTHS[1]
        && size.y > LEAST_SLENDERNESS * 2.0 * half.max_element()
        && bounds.min.y > floor + 2.0 * WAIST
        && [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(Vec2::from)
            .into_iter()
            .all(is_hollow_under);
    is_chimney.then_some((top, half))
}

fn bounds_of(parts: &[Part], members: &[usize]) -> Bounds {
    Bounds::of(members.iter().flat_map(|&at| [parts[at].bounds.min, parts[at].bounds.max]))
}
