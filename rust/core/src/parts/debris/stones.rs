//! The shapes of timbers and of fallen things.

use glam::{Quat, Vec3};

use crate::math::turned;
use crate::parts::cut::{ClosingFace, add_quad};
use crate::parts::{Class, Finish, Part};
use crate::random::Dice;
use crate::surface::Kind;

/// The most triangles in one stone, and those in a chip.
pub const STONE_FACES: usize = 12;
pub const CHIP_FACES: usize = 6;
/// A chip's radius on a house, in meters.
const CHIP: [f32; 2] = [0.05, 0.14];
/// Length, height and width on a house, in meters.
const BLOCK: [[f32; 2]; 3] = [[0.2, 0.46], [0.11, 0.22], [0.16, 0.28]];
const TILE: [[f32; 2]; 3] = [[0.2, 0.4], [0.025, 0.04], [0.16, 0.26]];
const PLANK: [[f32; 2]; 3] = [[0.4, 1.7], [0.02, 0.05], [0.06, 0.15]];

/// The triangles of a cube from −1 to 1 whose corners are moved by `place`: the top's first, and the
/// bottom's last.
pub fn box_faces(
    place: impl FnMut(Vec3) -> Vec3,
    is_mirrored: bool,
) -> impl Iterator<Item = [Vec3; 3]> {
    let cube = crate::math::Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE };
    let (corners, mut faces) = (cube.corners().map(place), Vec::new());
    for quad in [[2, 6, 7, 3], [4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [0, 1, 5, 4]]
    {
        add_quad(quad.map(|corner| corners[corner]), Finish::Core, &mut faces);
    }
    faces.into_iter().map(move |([a, b, c], _)| if is_mirrored { [a, c, b] } else { [a, b, c] })
}

/// A broken bit of `part`, lying at `point` on a surface with this normal.
pub fn stone(
    part: &Part,
    point: Vec3,
    normal: Vec3,
    scale: f32,
    dice: &mut Dice,
) -> Vec<ClosingFace> {
    let sizes = match part.kind {
        Kind::Roof => TILE,
        Kind::Wood | Kind::Metal => PLANK,
        _ => BLOCK,
    };
    let is_block = sizes == BLOCK;
    // Many small ones, and a few large.
    let grade =
        if is_block { 0.55 + 1.9 * dice.roll() * dice.roll() * dice.roll().sqrt() } else { 1.0 };
    let half = Vec3::from(sizes.map(|range| dice.between(range))) * scale * grade / 2.0;
    let half = half.min(Vec3::splat(part.bounds.size().max_element() * 0.6));
    let tilt = if sizes == PLANK { 0.1 } else { 0.45 };
    let up = (normal + Vec3::new(dice.within(tilt), 0.0, dice.within(tilt))).normalize();
    let heading = turned(Vec3::X, Vec3::Y, dice.within(std::f32::consts::PI));
    let turn = Quat::from_rotation_arc(Vec3::Y, up);
    let axes = [heading, Vec3::Y, heading.cross(Vec3::Y)].map(|axis| turn * axis);
    let center = point + normal * (half.y * 0.55 + if sizes == TILE { 0.025 * scale } else { 0.0 });
    let chipped = if is_block {
        Vec3::splat(0.42)
    } else {
        Vec3::new(0.45, 0.0, if sizes == TILE { 0.5 } else { 0.1 })
    };
    let chips: [Vec3; 8] =
        std::array::from_fn(|_| 1.0 - chipped * Vec3::new(dice.roll(), dice.roll(), dice.roll()));
    let place = |corner: Vec3| {
        // A tile breaks straight through.
        let bits = corner.cmpgt(Vec3::ZERO).bitmask() & if is_block { 7 } else { 5 };
        let offset = corner * half * chips[bits as usize];
        center + axes[0] * offset.x + axes[1] * offset.y + axes[2] * offset.z
    };
    let faced = (dice.roll() * 3.0) as usize;
    let finish = |face: usize| match part.kind {
        _ if part.class == Class::Rafter => Finish::Timber,
        Kind::Wood => Finish::Core,
        Kind::Plaster if face / 2 != faced => Finish::Core,
        _ => Finish::Lining,
    };
    let faces = box_faces(place, false).enumerate().take(if is_block {
        STONE_FACES - 2
    } else {
        STONE_FACES
    });
    faces.map(|(face, points)| (points, finish(face))).collect()
}

/// A small block that is sunk in what it lies on, so that only one of its edges stands out.
pub fn chip(point: Vec3, normal: Vec3, scale: f32, dice: &mut Dice) -> Vec<ClosingFace> {
    let radius = scale * (CHIP[0] + (CHIP[1] - CHIP[0]) * dice.roll() * dice.roll().sqrt());
    let along = turned(normal.any_orthonormal_vector(), normal, dice.within(std::f32::consts::PI));
    let (across, height) = (normal.cross(along), dice.between([0.45, 0.8]));
    let mut at = |x: f32, y: f32, up: f32| {
        let [x, y, up] = [x, y, up].map(|length| length * radius * dice.between([0.7, 1.15]));
        point + along * x + across * y + normal * up
    };
    let [a, b, c, d] =
        [(-1.2, -0.8), (1.2, -0.8), (1.2, 0.8), (-1.2, 0.8)].map(|(x, y)| at(x, y, -0.1));
    let [left, right] = [-0.95, 0.95].map(|x| at(x, 0.5, height));
    let finish = if dice.chance(0.5) { Finish::Lining } else { Finish::Core };
    let mut faces = vec![([b, c, right], finish), ([d, a, left], finish)];
    add_quad([a, b, right, left], finish, &mut faces);
    add_quad([c, d, left, right], finish, &mut faces);
    faces
}
