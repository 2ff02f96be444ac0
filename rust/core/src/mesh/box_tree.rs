//! A bounding volume hierarchy with four boxes to a node, built by the binned surface area heuristic.
//!
//! The boxes are whole floats, side by side, so that one SSE or NEON instruction serves all four. The
//! compressed tree of `obvhs` casts these rays more slowly, and takes more memory to build.

use std::ops::Range;

use glam::{Vec3, Vec3A, Vec4};

const MOST_IN_LEAF: usize = 2;
const BINS: usize = 8;
/// From this depth on items are halved by their count, which bounds the recursion.
const DEEPEST_CHOICE: usize = 20;
/// Boxes grow by these shares of their size and of their distance from the origin, against rounding.
const PADDING: [f32; 2] = [2e-5, 1e-6];
/// Stands in for a direction's 0, whose inverse would give NaNs.
const LEAST_STEP: f32 = 1e-20;

#[derive(Default)]
pub struct BoxTree {
    /// The root is the first.
    nodes: Vec<Node>,
}

struct Node {
    /// The lowest x, y and z of each box, and then the highest.
    planes: [Vec4; 6],
    /// A node, or else the first item of a leaf.
    children: [u32; 4],
    /// The items of each leaf, and 0 for a node.
    counts: [u8; 4],
}

#[derive(Clone, Copy)]
struct Extent {
    min: Vec3A,
    max: Vec3A,
}

struct Item {
    extent: Extent,
    number: u32,
}

impl BoxTree {
    /// Also gives the triangles' numbers in the order of its items.
    pub fn new(triangles: &[[Vec3; 3]]) -> (BoxTree, impl Iterator<Item = usize> + use<>) {
        let item = |(number, points): (u32, &[Vec3; 3])| {
            let [a, b, c] = points.map(Vec3A::from);
            Item { extent: Extent { min: a.min(b).min(c), max: a.max(b).max(c) }, number }
        };
        let (mut items, mut tree) =
            (Vec::from_iter((0..).zip(triangles).map(item)), BoxTree::default());
        if !items.is_empty() {
            tree.add(&mut items, 0..triangles.len(), 0);
        }
        (tree, items.into_iter().map(|item| item.number as usize))
    }

    /// Visits the items whose boxes a ray meets within `range`, which `visit` may shorten. A negative one ends it.
    #[inline]
    pub fn along<const NEAREST_FIRST: bool>(
        &self,
        (from, direction): (Vec3, Vec3),
        mut range: f32,
        mut visit: impl FnMut(usize, &mut f32),
    ) {
        let scales = direction
            .to_array()
            .map(|own| 1.0 / if own.abs() < LEAST_STEP { LEAST_STEP } else { own });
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
            Vec4::select(near.cmple(far * (1.0 + PADDING[1])), near, Vec4::INFINITY)
        };
        range = range.min(f32::MAX);
        self.walk::<NEAREST_FIRST>(0, &entry, &mut range, &mut visit);
    }

    /// The same for the boxes round a point, with the square of the range.
    #[inline]
    pub fn around<const NEAREST_FIRST: bool>(
        &self,
        point: Vec3,
        mut square: f32,
        mut visit: impl FnMut(usize, &mut f32),
    ) {
        let point = point.to_array().map(Vec4::splat);
        let squares = |node: &Node| {
            let gap = |axis: usize| {
                let gap = (node.planes[axis] - point[axis])
                    .max(point[axis] - node.planes[axis + 3])
                    .max(Vec4::ZERO);
                gap * gap
            };
            gap(0) + gap(1) + gap(2)
        };
        square = square.min(f32::MAX);
        self.walk::<NEAREST_FIRST>(0, &squares, &mut square, &mut visit);
    }

    fn walk<const NEAREST_FIRST: bool>(
        &self,
        node: u32,
        measure: &impl Fn(&Node) -> Vec4,
        limit: &mut f32,
        visit: &mut impl FnMut(usize, &mut f32),
    ) {
        let Some(node) = self.nodes.get(node as usize) else { return };
        let measures = measure(node);
        let (mut left, measures) =
            (measures.cmple(Vec4::splat(*limit)).bitmask(), measures.to_array());
        while left != 0 {
            let mut slot = left.trailing_zeros() as usize & 3;
            let mut others = if NEAREST_FIRST { left & (left - 1) } else { 0 };
            while others != 0 {
                let other = others.trailing_zeros() as usize & 3;
                slot = if measures[other] < measures[slot] { other } else { slot };
                others &= others - 1;
            }
            if measures[slot] > *limit {
                return;
            }
            left &= !(1 << slot);
            match (node.children[slot], node.counts[slot]) {
                (child, 0) => self.walk::<NEAREST_FIRST>(child, measure, limit, visit),
                (first, count) => {
                    (first..first + u32::from(count)).for_each(|item| visit(item as usize, limit))
                }
            }
        }
    }

    /// Gives the new node's number.
    fn add(&mut self, items: &mut [Item], all: Range<usize>, depth: usize) -> u32 {
        let mut groups = Vec::with_capacity(4);
        groups.push((Extent::of(&items[all.clone()]), all));
        while groups.len() < 4 {
            let weight = |at: &usize| {
                if depth < DEEPEST_CHOICE {
                    groups[*at].0.area()
                } else {
                    groups[*at].1.len() as f32
                }
            };
            let large = (0..groups.len()).filter(|&at| groups[at].1.len() > MOST_IN_LEAF);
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
        self.nodes.push(Node { planes, children: [u32::MAX; 4], counts: [0; 4] });
        for (slot, (Extent { min, max }, group)) in groups.into_iter().enumerate() {
            let padding =
                PADDING[0] * (max - min).max_element() + PADDING[1] * (-min).max(max).max_element();
            let (child, count) = match group.len() {
                count @ ..=MOST_IN_LEAF => (group.start as u32, count as u8),
                _ => (self.add(items, group, depth + 1), 0),
            };
            let node = &mut self.nodes[number];
            (node.children[slot], node.counts[slot]) = (child, count);
            for axis in 0..3 {
                (node.planes[axis][slot], node.planes[axis + 3][slot]) =
                    (min[axis] - padding, max[axis] + padding);
            }
        }
        number as u32
    }
}

/// Sorts the items into the two groups that rays will test least, and gives the size of the first.
fn split(items: &mut [Item]) -> Option<usize> {
    let middle = |item: &Item| item.extent.min + item.extent.max;
    let span = items
        .iter()
        .map(middle)
        .fold(Extent::EMPTY, |all, own| all.with(Extent { min: own, max: own }));
    let scale = (BINS as f32 - 0.01) / (span.max - span.min).max(Vec3A::splat(LEAST_STEP));
    let bins_of = |item: &Item| {
        ((middle(item) - span.min) * scale).to_array().map(|own| own as u8 as usize % BINS)
    };
    let mut bins = [[(Extent::EMPTY, 0u32); BINS]; 3];
    for item in items.iter() {
        for (row, bin) in bins.iter_mut().zip(bins_of(item)) {
            row[bin] = (row[bin].0.with(item.extent), row[bin].1 + 1);
        }
    }
    let (mut least, mut best) = (f32::INFINITY, None);
    for (axis, row) in bins.iter().enumerate() {
        let (mut above, mut below) = (*row, row[0]);
        for bin in (1..BINS - 1).rev() {
            above[bin] = (above[bin].0.with(above[bin + 1].0), above[bin].1 + above[bin + 1].1);
        }
        for bin in (1..BINS).filter(|&bin| row[bin].1 > 0) {
            let cost = below.0.area() * below.1 as f32 + above[bin].0.area() * above[bin].1 as f32;
            if below.1 > 0 && cost < least {
                (least, best) = (cost, Some((axis, bin)));
            }
            below = (below.0.with(row[bin].0), below.1 + row[bin].1);
        }
    }
    let ((axis, bin), mut count) = (best?, 0);
    for at in 0..items.len() {
        if bins_of(&items[at])[axis] < bin {
            items.swap(count, at);
            count += 1;
        }
    }
    Some(count)
}

impl Extent {
    const EMPTY: Extent = Extent { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn of(items: &[Item]) -> Extent {
        items.iter().fold(Extent::EMPTY, |all, item| all.with(item.extent))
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
