//! A bounding volume hierarchy with four boxes to a node, built by the binned surface area heuristic.
//!
//! The boxes are whole floats, side by side, so that one SSE or NEON instruction serves all four. Each
//! leaf is one packet of triangles. The compressed tree of `obvhs` casts these rays more slowly,
//! and takes more memory to build.

use std::ops::Range;

use glam::{Vec3, Vec3A, Vec4};

use super::packet::LANES;

const BINS: usize = 16;
/// A split is chosen by at most twice this many of the items.
const SAMPLE: usize = 256;
/// From this depth on items are halved by their count, which bounds the depth.
const DEEPEST_CHOICE: usize = 18;
/// A power of two. Each level leaves at most three boxes waiting.
const MOST_WAITING: usize = 128;
/// Boxes grow by these shares of their size and of their distance from the origin, against rounding.
const PADDING: [f32; 2] = [2e-5, 1e-6];
/// Stands in for a direction's 0, whose inverse would give NaNs.
const LEAST_STEP: f32 = 1e-20;
/// Marks a child that is a leaf.
const LEAF: u32 = 1 << 31;
/// With this bit a number is no denormal float, on which arithmetic is slow.
const ORDINARY: u32 = 1 << 29;

pub struct BoxTree {
    /// The root is the first.
    nodes: Vec<Node>,
}

struct Node {
    /// The lowest x, y and z of each box, and then the highest.
    planes: [Vec4; 6],
    children: [u32; 4],
}

#[derive(Clone, Copy)]
struct Extent {
    min: Vec3A,
    max: Vec3A,
}

/// The last lane of its least corner has the bits of its number.
#[derive(Clone, Copy)]
struct Item([Vec4; 2]);

/// The numbers of at most [`LANES`] items, and their count.
pub type Leaf = ([u32; LANES], usize);

impl BoxTree {
    /// Also gives its leaves, which number the triangles in the order that they were given.
    pub fn new(triangles: &mut dyn Iterator<Item = [Vec3; 3]>) -> (BoxTree, Vec<Leaf>) {
        let item = |(number, points): (u32, [Vec3; 3])| {
            let [a, b, c] = points.map(Vec3A::from);
            Item([
                a.min(b).min(c).extend(f32::from_bits(number | ORDINARY)),
                a.max(b).max(c).extend(0.0),
            ])
        };
        let mut items = Vec::from_iter((0..).zip(triangles).map(item));
        let (mut tree, mut leaves) = (BoxTree { nodes: Vec::new() }, Vec::new());
        let all = (Extent::of(&items), 0..items.len());
        tree.add(&mut items, all, 0, &mut leaves);
        (tree, leaves)
    }

    /// Visits the leaves whose boxes a ray meets within `range`, which `visit` may shorten. A negative one ends it.
    #[inline(always)]
    pub fn along<const NEAREST_FIRST: bool>(
        &self,
        (from, direction): (Vec3, Vec3),
        range: f32,
        visit: impl FnMut(usize, &mut f32),
    ) {
        let (steps, least) = (Vec3A::from(direction), Vec3A::splat(LEAST_STEP));
        let scales = Vec3A::select(steps.abs().cmplt(least), least, steps).recip().to_array();
        let is_backward = scales.map(|own| own < 0.0);
        let (from, scales) = (from.to_array().map(Vec4::splat), scales.map(Vec4::splat));
        let entry = |node: &Node| {
            let at = |axis: usize, is_high: bool| {
                (node.planes[axis + 3 * usize::from(is_high)] - from[axis]) * scales[axis]
            };
            let near = at(0, is_backward[0])
                .max(at(1, is_backward[1]))
                .max(at(2, is_backward[2]).max(Vec4::ZERO));
            let far =
                at(0, !is_backward[0]).min(at(1, !is_backward[1])).min(at(2, !is_backward[2]));
            (near, near.cmple(far * (1.0 + PADDING[1])).bitmask())
        };
        self.walk::<NEAREST_FIRST>(entry, range, visit);
    }

    /// The same for the boxes round a point, with the square of the range.
    #[inline(always)]
    pub fn around<const NEAREST_FIRST: bool>(
        &self,
        point: Vec3,
        square: f32,
        visit: impl FnMut(usize, &mut f32),
    ) {
        let point = point.to_array().map(Vec4::splat);
        let squares = |node: &Node| {
            let gap = |axis: usize| {
                let gap = (node.planes[axis] - point[axis])
                    .max(point[axis] - node.planes[axis + 3])
                    .max(Vec4::ZERO);
                gap * gap
            };
            (gap(0) + gap(1) + gap(2), u32::MAX)
        };
        self.walk::<NEAREST_FIRST>(squares, square, visit);
    }

    /// Which boxes are met can't be foreseen, so they are sorted and stacked without a branch.
    #[inline(always)]
    fn walk<const NEAREST_FIRST: bool>(
        &self,
        measure: impl Fn(&Node) -> (Vec4, u32),
        limit: f32,
        mut visit: impl FnMut(usize, &mut f32),
    ) {
        let (mut waiting, mut count) = ([0u32; MOST_WAITING], 0);
        let (mut next, mut limit) = (0, limit.min(f32::MAX));
        loop {
            if let Some(node) = self.nodes.get(next as usize) {
                let (measures, met) = measure(node);
                let met = met & measures.cmple(Vec4::splat(limit)).bitmask();
                for slot in if NEAREST_FIRST { farthest_first(measures) } else { [3, 2, 1, 0] } {
                    waiting[count % MOST_WAITING] = node.children[slot % 4];
                    count += (met >> slot & 1) as usize;
                }
            } else if next != u32::MAX {
                visit((next & !LEAF) as usize, &mut limit);
                if limit < 0.0 {
                    return;
                }
            }
            if count == 0 {
                return;
            }
            count -= 1;
            next = waiting[count % MOST_WAITING];
        }
    }

    /// Gives the new node's number.
    fn add(
        &mut self,
        items: &mut [Item],
        all: (Extent, Range<usize>),
        depth: usize,
        leaves: &mut Vec<Leaf>,
    ) -> u32 {
        let mut groups = Vec::with_capacity(4);
        groups.extend((!items.is_empty()).then_some(all));
        while groups.len() < 4 {
            let weight = |at: &usize| {
                if depth < DEEPEST_CHOICE {
                    groups[*at].0.area()
                } else {
                    groups[*at].1.len() as f32
                }
            };
            let large = (0..groups.len()).filter(|&at| groups[at].1.len() > LANES);
            let Some(largest) = large.max_by(|a, b| weight(a).total_cmp(&weight(b))) else { break };
            let Range { start, end } = groups.swap_remove(largest).1;
            let chosen = (depth < DEEPEST_CHOICE).then(|| split(&mut items[start..end])).flatten();
            let middle = start + chosen.unwrap_or((end - start) / 2);
            groups.extend(
                [start..middle, middle..end].map(|own| (Extent::of(&items[own.clone()]), own)),
            );
        }
        let (number, planes) = (self.nodes.len(), [Vec4::INFINITY, Vec4::NEG_INFINITY]);
        let planes = std::array::from_fn(|plane| planes[plane / 3]);
        self.nodes.push(Node { planes, children: [u32::MAX; 4] });
        for (slot, (extent @ Extent { min, max }, group)) in groups.into_iter().enumerate() {
            let padding =
                PADDING[0] * (max - min).max_element() + PADDING[1] * (-min).max(max).max_element();
            let child = if group.len() > LANES {
                self.add(items, (extent, group), depth + 1, leaves)
            } else {
                let own = &items[group];
                let numbers = std::array::from_fn(|at| own.get(at).map_or(0, Item::number));
                leaves.push((numbers, own.len()));
                LEAF | (leaves.len() as u32 - 1)
            };
            let node = &mut self.nodes[number];
            node.children[slot] = child;
            for axis in 0..3 {
                (node.planes[axis][slot], node.planes[axis + 3][slot]) =
                    (min[axis] - padding, max[axis] + padding);
            }
        }
        number as u32
    }
}

/// The slots of four measures that aren't negative. Those sort as their bits do.
#[inline(always)]
fn farthest_first(measures: Vec4) -> [usize; 4] {
    let bits: [u32; 4] = bytemuck::cast(measures);
    let mut keys = [0, 1, 2, 3].map(|slot| bits[slot] & !3 | slot as u32);
    for [a, b] in [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]] {
        (keys[a], keys[b]) = (keys[a].max(keys[b]), keys[a].min(keys[b]));
    }
    keys.map(|key| key as usize & 3)
}

impl Item {
    fn extent(&self) -> Extent {
        Extent { min: Vec3A::from_vec4(self.0[0]), max: Vec3A::from_vec4(self.0[1]) }
    }

    fn number(&self) -> u32 {
        self.0[0].w.to_bits() & !ORDINARY
    }
}

/// Sorts the items into the two groups that rays will test least, and gives the size of the first.
fn split(items: &mut [Item]) -> Option<usize> {
    let middle = |item: &Item| item.extent().min + item.extent().max;
    let sample = || items.iter().step_by((items.len() / SAMPLE).max(1) | 1);
    let span = sample()
        .map(middle)
        .fold(Extent::EMPTY, |all, own| all.with(Extent { min: own, max: own }));
    let scale = (BINS as f32 - 0.01) / (span.max - span.min).max(Vec3A::splat(LEAST_STEP));
    let places = |item: &Item| (middle(item) - span.min) * scale;
    let mut bins = [[(Extent::EMPTY, 0u32); BINS]; 3];
    for item in sample() {
        for (row, place) in bins.iter_mut().zip(places(item).to_array()) {
            let bin = place as u8 as usize % BINS;
            row[bin] = (row[bin].0.with(item.extent()), row[bin].1 + 1);
        }
    }
    let (mut least, mut best) = (f32::INFINITY, None);
    for (axis, row) in bins.iter().enumerate() {
        let (mut above, mut below) = (*row, row[0]);
        for bin in (1..BINS - 1).rev() {
            above[bin] = (above[bin].0.with(above[bin + 1].0), above[bin].1 + above[bin + 1].1);
        }
        for bin in (1..BINS).filter(|&bin| row[bin].1 > 0) {
            let cost = |(extent, count): (Extent, u32)| {
                extent.area() * count.div_ceil(LANES as u32) as f32
            };
            let cost = cost(below) + cost(above[bin]);
            if below.1 > 0 && cost < least {
                (least, best) = (cost, Some((axis, bin)));
            }
            below = (below.0.with(row[bin].0), below.1 + row[bin].1);
        }
    }
    let ((axis, bin), mut count) = (best?, 0);
    for at in 0..items.len() {
        let is_below = places(&items[at]).to_array()[axis] < bin as f32;
        items.swap(count, at);
        count += usize::from(is_below);
    }
    Some(count)
}

impl Extent {
    const EMPTY: Extent = Extent { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn of(items: &[Item]) -> Extent {
        items.iter().fold(Extent::EMPTY, |all, item| all.with(item.extent()))
    }

    fn with(self, other: Extent) -> Extent {
        Extent { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Half of it.
    fn area(self) -> f32 {
        let [x, y, z] = (self.max - self.min).to_array();
        x * y + y * z + z * x
    }
}
