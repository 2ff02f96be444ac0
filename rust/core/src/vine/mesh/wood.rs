//! Stems and timbers.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use super::{Buffers, Vertex};
use crate::math::{along_plane, turned};
use crate::vine::stems::MAX_RADIUS;
use crate::vine::{Habit, Node, Stem};

/// Thicker than this, in meters, a stem on a wall is a ridge; thinner, it is a ribbon.
const RIDGE_RADIUS: f32 = 0.014;
/// A ribbon runs straight past at most this many nodes, if that moves it less than the second aside and
/// the third into the wall, in meters.
const MAX_SPAN: usize = 4;
const STRAIGHT: f32 = 0.022;
const SUNK: f32 = 0.012;

/// A stem's cross-section, as angles from the surface's normal, and whether it is closed.
fn section(stem: &Stem, radius: f32, pergola: u16) -> &'static [f32] {
    match stem.habit {
        _ if pergola > 0 && stem.habit == Habit::Main => {
            &[-TAU / 2.0, -TAU / 4.0, 0.0, TAU / 4.0, TAU / 2.0]
        }
        Habit::Sapling => &[-TAU / 2.0, -TAU / 6.0, TAU / 6.0, TAU / 2.0],
        _ if radius > RIDGE_RADIUS => &[-TAU * 0.31, 0.0, TAU * 0.31],
        _ => &[-TAU / 4.0, TAU / 4.0],
    }
}

/// The nodes that it bends at.
fn corners(stem: &Stem) -> Vec<Node> {
    let mut kept = vec![stem.nodes[0]];
    let mut last = 0;
    for index in 1..stem.nodes.len() {
        let can_skip = stem.nodes.get(index + 1).is_some_and(|next| {
            let (from, way) =
                (stem.nodes[last], (next.point - stem.nodes[last].point).normalize_or_zero());
            let is_in_line = |node: &Node| {
                let off = (node.point - from.point).reject_from_normalized(way);
                off.length() < STRAIGHT && off.dot(node.normal) < SUNK
            };
            index - last < MAX_SPAN && stem.nodes[last + 1..=index].iter().all(is_in_line)
        });
        if !can_skip || stem.nodes[index].radius > RIDGE_RADIUS {
            kept.push(stem.nodes[index]);
            last = index;
        }
    }
    kept
}

pub fn add_stem(buffers: &mut Buffers, stem: &Stem, pergola: u16) {
    let nodes = &corners(stem);
    let (mut length, mut ring) = (0.0, None);
    for (index, node) in nodes.iter().enumerate().filter(|_| nodes.len() > 1) {
        let before = nodes[index.saturating_sub(1)];
        let after = nodes[(index + 1).min(nodes.len() - 1)];
        let along = (after.point - before.point).normalize_or(Vec3::Y);
        let out = along_plane(node.normal, along);
        length += node.point.distance(before.point);
        let mut add_ring = |angles: &[f32]| {
            let first = buffers.positions.len();
            for &angle in angles {
                let offset = turned(out, along, angle);
                let vertex = Vertex {
                    position: node.point + offset * node.radius,
                    // A ribbon is lit as if it were round.
                    normal: (offset + out * if angles.len() == 2 { 0.8 } else { 0.2 }).normalize(),
                    uv: Vec2::new(angle * node.radius + node.normal.x + nodes[0].point.x, length),
                    sway: node.sway,
                    color: [node.radius / MAX_RADIUS, 0.0, 0.0, 0.0],
                    fold: (offset * node.radius).extend(node.birth).into(),
                    link: (before.point - node.point).extend(before.birth).into(),
                };
                buffers.push(vertex, pergola);
            }
            first
        };
        let (arriving, leaving) =
            (section(stem, before.radius, pergola), section(stem, node.radius, pergola));
        let own = add_ring(arriving);
        let next = if leaving == arriving { own } else { add_ring(leaving) };
        if let Some(last) = ring.replace(next) {
            for side in 0..arriving.len() - 1 {
                buffers.quad([last + side, last + side + 1, own + side + 1, own + side]);
            }
        }
    }
}

/// `place` takes a cube of side 1 round the origin to the timber, whose grain runs along Y.
pub fn add_timber(buffers: &mut Buffers, place: Affine3A, pergola: u16) {
    let size = Vec3::from([0, 1, 2].map(|axis| place.matrix3.col(axis).length()));
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [out, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        let first = buffers.positions.len();
        for (x, y) in [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)] {
            let corner = out * side * 0.5 + right * x * side + up * y;
            let (position, meters) = (place.transform_point3(corner), corner * size);
            let vertex = Vertex {
                position,
                normal: place.transform_vector3(out * side).normalize(),
                uv: Vec2::new(
                    meters.x + meters.z + place.translation.x + place.translation.z,
                    meters.y,
                ),
                sway: 0.0,
                color: [1.0, f32::from(axis == 1), 0.0, 1.0],
                fold: [0.0; 4],
                link: [0.0; 4],
            };
            buffers.push(vertex, pergola);
        }
        buffers.quad([first, first + 1, first + 2, first + 3]);
    }
}
