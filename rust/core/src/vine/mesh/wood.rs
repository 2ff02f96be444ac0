//! Stems and timbers.

use glam::{Affine3A, Vec3};

use super::{Chunk, STEM_CODE, TIMBER_CODE, VineAttributes};
use crate::math::{along_plane, axis_lengths, to_byte};
use crate::random::Dice;
use crate::vine::girth::MAX_RADIUS;
use crate::vine::{Habit, Life, Node, Stem};

/// Thicker than this, in meters, a stem on a wall is a ridge; thinner, it is a ribbon.
const RIDGE_RADIUS: f32 = 0.018;
/// A ribbon runs straight past at most this many nodes, if that moves it less than the second aside and
/// the third into the wall, in meters.
const MAX_SPAN: usize = 4;
const STRAIGHT: f32 = 0.022;
const SUNK: f32 = 0.012;

/// Cross-sections: for each corner, how far it is out from the wall and aside, in radii.
type Section = &'static [[f32; 2]];
const RIBBON: Section = &[[0.0, -1.0], [0.0, 1.0]];
const RIDGE: Section = &[[-0.37, -0.93], [1.0, 0.0], [-0.37, 0.93]];
const TRIANGLE: Section = &[[-1.0, 0.0], [0.5, -0.87], [0.5, 0.87], [-1.0, 0.0]];
const SQUARE: Section = &[[-1.0, 0.0], [0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]];

pub fn of_stems(stems: &[Stem], pergola: f32) -> Chunk {
    let mut chunk = Chunk::with_capacity(stems.iter().map(|stem| 2 * stem.nodes.len()).sum());
    let mut bends = Vec::new();
    for stem in stems.iter().filter(|stem| stem.nodes.len() > 1) {
        find_bends(&stem.nodes, &mut bends);
        bends.iter_mut().skip(1).filter(|node| node.radius > RIDGE_RADIUS).for_each(gnarl);
        let section = |radius: f32| match stem.habit {
            Habit::Main if pergola > 0.0 => SQUARE,
            Habit::Sapling => TRIANGLE,
            _ if radius > RIDGE_RADIUS => RIDGE,
            _ => RIBBON,
        };
        add_tube(&mut chunk, &bends, section, pergola);
    }
    chunk
}

/// Old wood is knotted: it swells, and kinks along the wall by less than its own radius.
fn gnarl(node: &mut Node) {
    let mut dice = Dice::new(u64::from((node.point.x + node.point.y + node.point.z).to_bits()));
    node.point += Vec3::Y.cross(node.normal) * dice.within(0.8) * node.radius;
    node.radius = (node.radius * dice.between([0.8, 1.2])).max(RIDGE_RADIUS * 1.01);
}

fn find_bends(nodes: &[Node], bends: &mut Vec<Node>) {
    bends.clear();
    bends.push(nodes[0]);
    let mut last = 0;
    for (index, node) in nodes.iter().enumerate().skip(1) {
        let can_skip = nodes.get(index + 1).is_some_and(|next| {
            let (from, way) =
                (nodes[last].point, (next.point - nodes[last].point).normalize_or_zero());
            let is_in_line = |node: &Node| {
                let off = (node.point - from).reject_from_normalized(way);
                off.length() < STRAIGHT && off.dot(node.normal) < SUNK
            };
            index - last < MAX_SPAN && nodes[last + 1..=index].iter().all(is_in_line)
        });
        if !can_skip || node.radius > RIDGE_RADIUS {
            bends.push(*node);
            last = index;
        }
    }
}

fn add_tube(chunk: &mut Chunk, nodes: &[Node], section: impl Fn(f32) -> Section, pergola: f32) {
    let (mut length, mut ring) = (0.0, None);
    for (index, node) in nodes.iter().enumerate() {
        let (before, after) =
            (nodes[index.saturating_sub(1)], nodes[(index + 1).min(nodes.len() - 1)]);
        let along = (after.point - before.point).normalize_or(Vec3::Y);
        let out = along_plane(node.normal, along);
        length += node.point.distance(before.point);
        let mut add_ring = |section: Section| {
            let first = chunk.next_index();
            for (&[rise, aside], corner) in section.iter().zip(0u8..) {
                let offset = out * rise + along.cross(out) * aside;
                let attributes = VineAttributes {
                    tints: [to_byte(node.radius / MAX_RADIUS), 0, 0],
                    code: STEM_CODE,
                    uv: [f32::from(corner) * 2.0 * node.radius + nodes[0].point.x, length],
                    sway: node.sway,
                    owner: node.life.owner(pergola),
                    fold: (offset * node.radius).extend(node.birth).into(),
                    link: (before.point - node.point).extend(before.birth).into(),
                    life: node.life.to_words(),
                };
                // A ribbon is lit as if it were round.
                let normal = offset + out * if section == RIBBON { 0.8 } else { 0.2 };
                chunk.push(node.point + offset * node.radius, normal, attributes);
            }
            first
        };
        let (arriving, leaving) = (section(before.radius), section(node.radius));
        let own = add_ring(arriving);
        let next = if leaving == arriving { own } else { add_ring(leaving) };
        if let Some(last) = ring.replace(next) {
            let sides = 0..arriving.len() as u32 - 1;
            chunk.quads.extend(
                sides.map(|side| [last + side, last + side + 1, own + side + 1, own + side]),
            );
        }
    }
}

/// `place` takes a cube of side 1 round the origin to the timber, whose grain runs along Y.
pub fn add_timber(chunk: &mut Chunk, place: Affine3A, pergola: f32) {
    let size = axis_lengths(place.matrix3);
    let own = place.translation.x + place.translation.z;
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [out, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        let first = chunk.next_index();
        for (x, y) in [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)] {
            let corner = out * side * 0.5 + right * x * side + up * y;
            let meters = corner * size;
            let attributes = VineAttributes {
                tints: [to_byte(f32::from(axis == 1)), 0, 0],
                code: TIMBER_CODE,
                uv: [meters.x + meters.z + own, meters.y + own],
                sway: 0.0,
                owner: pergola,
                fold: [0.0; 4],
                link: [0.0; 4],
                life: Life::ENDLESS.to_words(),
            };
            chunk.push(
                place.transform_point3(corner),
                place.transform_vector3(out * side),
                attributes,
            );
        }
        chunk.quads.push([first, first + 1, first + 2, first + 3]);
    }
}
