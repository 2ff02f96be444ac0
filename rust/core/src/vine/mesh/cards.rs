//! Two triangles for each leaf.

use super::{COLUMN_STEP, Chunk, VineAttributes};
use crate::math::to_byte;
use crate::vine::Leaf;

/// How far the normals at a card's corners spread, which domes it.
const DOME: f32 = 0.55;

pub fn of(leaves: &[Leaf], pergola: f32, is_far: bool) -> Chunk {
    let drawn = || leaves.iter().filter(|leaf| !is_far || leaf.far_scale > 0.0);
    let mut chunk = Chunk::with_capacity(drawn().count() * 4);
    for leaf in drawn() {
        let (first, center, dome) = (chunk.next_index(), leaf.center(), DOME / leaf.size);
        let (row, is_mirrored) = leaf.shape;
        let tints = [leaf.tint.youth, leaf.tint.shade, leaf.tint.sun].map(to_byte);
        let (owner, life) = (leaf.life.owner(pergola), leaf.life.to_words());
        let uvs = [(false, 1.0), (true, 1.0), (true, 0.0), (false, 0.0)];
        for (position, (is_right, v)) in leaf.corners().into_iter().zip(uvs) {
            let attributes = VineAttributes {
                tints,
                code: leaf.foliage as u8 * COLUMN_STEP + row,
                uv: [f32::from(is_right != is_mirrored), v],
                sway: leaf.sway,
                owner,
                fold: (position - leaf.stalk).extend(leaf.birth).into(),
                link: (position - center).extend(leaf.far_scale).into(),
                life,
            };
            chunk.push(position, leaf.shading + (position - center) * dome, attributes);
        }
        chunk.quads.push([first, first + 1, first + 2, first + 3]);
    }
    chunk
}
