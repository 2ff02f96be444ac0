//! Two triangles for each leaf.

use glam::Vec2;

use super::{Buffers, COLUMN_STEP, Vertex};
use crate::vine::Leaf;

/// How far the normals at a card's corners spread, which domes it.
const DOME: f32 = 0.55;

pub fn add(buffers: &mut Buffers, leaves: &[Leaf], pergola: u16, is_far: bool) {
    let drawn = || leaves.iter().filter(|leaf| !is_far || leaf.far_scale > 0.0);
    buffers.reserve(drawn().count() * 4);
    for leaf in drawn() {
        let (first, center) = (buffers.positions.len(), leaf.center());
        let (row, is_mirrored) = leaf.shape;
        // The middle of a step, so that it survives being cut to a byte.
        let column = (f32::from(leaf.foliage as u8 * COLUMN_STEP + row) + 0.25) / 255.0;
        let uvs = [(false, 1.0), (true, 1.0), (true, 0.0), (false, 0.0)];
        for (position, (is_right, v)) in leaf.corners().into_iter().zip(uvs) {
            let from_center = position - center;
            let vertex = Vertex {
                position,
                normal: (leaf.shading + from_center * (DOME / leaf.size)).normalize(),
                uv: Vec2::new(f32::from(is_right != is_mirrored), v),
                sway: leaf.sway,
                color: [leaf.tint.youth, leaf.tint.shade, leaf.tint.sun, column],
                fold: (position - leaf.stalk).extend(leaf.birth).into(),
                link: from_center.extend(leaf.far_scale).into(),
            };
            buffers.push(vertex, pergola);
        }
        buffers.quad([first, first + 1, first + 2, first + 3]);
    }
}
