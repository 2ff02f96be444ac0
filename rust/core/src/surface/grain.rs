//! Which way the grain runs on a plank or a beam: along its longest sides, or a log's axis.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};

use super::Kind;
use crate::mesh::{Corner, Regions, Shape};

/// Directions are told apart in this many steps of a half turn.
pub const GRAIN_STEPS: u8 = 16;
/// `PAINTED_SNAP` of `shaders/painted_projection.gdshaderinc`.
pub const PROJECTION_SNAP: f32 = 1.3;
/// A face that is about square gets upright grain, like boards or a door.
const UPRIGHT_BIAS: f32 = 0.15;

/// The outline of a beam, or of a frame of beams, is more than this many times its width; a square's is 8 times.
const FRAME_OUTLINE: f32 = 14.0;
/// In a frame, a triangle with a side this many times the frame's width is along one beam.
const BEAM_LENGTH: f32 = 1.5;
/// A board is round if its mean normal is shorter than this.
const ROUND: f32 = 0.85;

/// For each triangle, the step from level toward down, in the plane that the shader projects it on.
pub fn grain_steps(shape: &Shape, kinds: &[Kind]) -> Vec<u8> {
    let Shape { soup, topology, patches, .. } = shape;
    // A post is often flush with the plaster beside it.
    let is_one = |&(a, b): &(usize, usize)| {
        patches.regions.of(a) == patches.regions.of(b) && kinds[a] == kinds[b]
    };
    let boards = Regions::new(kinds.len(), topology.pairs(|_, _| true).filter(is_one));
    let widths = topology.widths(&soup.triangles, &boards);
    let mut of_board = vec![(Vec2::ZERO, 0.0); boards.count];
    let mut of_triangle = vec![Vec2::ZERO; soup.triangles.len()];
    for corner in topology.corners() {
        let board = boards.of(corner.triangle());
        if topology.neighbor(corner).is_none_or(|n| boards.of(n.corner.triangle()) != board) {
            let [from, to] = corner.ends(&soup.triangles);
            let side = projected(to - from, soup.triangles[corner.triangle()].normal);
            let doubled = doubled(side);
            of_triangle[corner.triangle()] += doubled;
            of_board[board].0 += doubled;
            of_board[board].1 += side.length();
        }
    }
    let axes = round_axes(shape, &boards);
    let step = |(triangle, own): (usize, &Vec2)| {
        let (sum, outline) = of_board[boards.of(triangle)];
        let (face, width) = (&soup.triangles[triangle], widths[boards.of(triangle)]);
        if let Some(axis) = axes[boards.of(triangle)] {
            return to_step(doubled(projected(axis, face.normal)));
        }
        let sides =
            (0..3).map(|at| projected(face.points[(at + 1) % 3] - face.points[at], face.normal));
        let longest = sides.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let is_beam =
            |side: &Vec2| outline > FRAME_OUTLINE * width && side.length() > BEAM_LENGTH * width;
        let of_beam = [*own, doubled(longest)].into_iter().find(is_beam);
        to_step(of_beam.unwrap_or(sum - Vec2::X * outline * UPRIGHT_BIAS))
    };
    of_triangle.iter().enumerate().map(step).collect()
}

/// For each board that is round, as a log is, the way that its creases run.
fn round_axes(shape: &Shape, boards: &Regions) -> Vec<Option<Vec3>> {
    let triangles = &shape.soup.triangles;
    let mut sums = vec![(Vec3::ZERO, 0.0, Mat3::ZERO); boards.count];
    for (index, triangle) in triangles.iter().enumerate() {
        let (facing, area, creases) = &mut sums[boards.of(index)];
        (*facing, *area) = (*facing + triangle.normal * triangle.area, *area + triangle.area);
        for corner in Corner::of(index) {
            let other = shape.topology.neighbor(corner).map(|across| across.corner.triangle());
            let Some(other) = other.filter(|&other| boards.of(other) == boards.of(index)) else {
                continue;
            };
            let ([from, to], bend) =
                (corner.ends(triangles), triangle.normal.cross(triangles[other].normal));
            let way = bend.normalize_or_zero();
            *creases += Mat3::from_cols(way * way.x, way * way.y, way * way.z)
                * bend.length()
                * from.distance(to);
        }
    }
    let axis = |(facing, area, creases): (Vec3, f32, Mat3)| {
        // The largest eigenvector, by power iteration.
        let start = creases.col(creases.diagonal().max_position());
        let axis = (0..4).fold(start, |way, _| (creases * way).normalize_or_zero());
        (facing.length() < ROUND * area && axis != Vec3::ZERO).then_some(axis)
    };
    sums.into_iter().map(axis).collect()
}

/// The same for half of a timber's face, whose side of middle length runs along it.
pub fn grain_step([a, b, c]: [Vec3; 3]) -> u8 {
    let mut sides = [b - a, c - b, a - c];
    sides.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    to_step(doubled(projected(sides[1], (b - a).cross(c - a))))
}

fn to_step(doubled: Vec2) -> u8 {
    let turns = libm::atan2f(doubled.y, doubled.x).rem_euclid(TAU) / TAU;
    (turns * f32::from(GRAIN_STEPS)).round() as u8 % GRAIN_STEPS
}

/// At twice the angle, so that opposite sides add up.
fn doubled(side: Vec2) -> Vec2 {
    side.rotate(side.normalize_or_zero())
}

/// The shader's `painted_uv`.
fn projected(vector: Vec3, face: Vec3) -> Vec2 {
    let axis = (face * PROJECTION_SNAP / face.abs().max_element() + 0.5).floor();
    let across = Vec3::new(axis.z, 0.0, -axis.x).normalize_or(Vec3::X);
    Vec2::new(vector.dot(across), vector.dot(across.cross(axis).normalize_or_zero()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Soup;
    use crate::model::Surface;
    use crate::testing::{add_face, model};

    #[test]
    fn a_logs_grain_runs_along_it_however_short_its_faces_are() {
        let on_log = |along: u16, round: u16| {
            (Vec2::from_angle(f32::from(round) * TAU / 16.0) * 0.3).extend(f32::from(along) * 0.1)
        };
        let mut log = Surface::default();
        for (along, round) in (0..30).flat_map(|along| (0..16).map(move |round| (along, round))) {
            let corners = [(0, 0), (0, 1), (1, 1), (1, 0)];
            add_face(&mut log, &corners.map(|(a, b)| on_log(along + a, (round + b) % 16)));
        }
        let model = model([log]);
        let shape = Shape::new(Soup::new(&model));
        let steps = grain_steps(&shape, &vec![Kind::Wood; shape.soup.triangles.len()]);
        let sides =
            shape.soup.triangles.iter().zip(steps).filter(|(face, _)| face.normal.x.abs() > 0.7);
        assert_eq!(sides.map(|(_, step)| step).max(), Some(0));
    }
}
