//! Ray and nearest-point queries against a set of triangles, from either side.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3A};

use super::Triangle;
use super::box_tree::BoxTree;

/// Triangles are widened by this share, or rays would slip between two that share an edge.
const OVERLAP: f32 = 1e-5;
const FEW: usize = 8;
const GOLDEN_TURN: f32 = 0.618_034;

pub struct Rays {
    tree: BoxTree,
    /// In the order of the tree's leaves.
    targets: Vec<Target>,
}

struct Target {
    corner: Vec3A,
    sides: [Vec3A; 2],
    triangle: u32,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f32,
    /// The number that the triangle was given in [`Rays::new`].
    pub triangle: usize,
}

impl Rays {
    pub fn new<'a>(triangles: impl Iterator<Item = (usize, &'a Triangle)>) -> Rays {
        Rays::of_points(triangles.map(|(number, triangle)| (number, triangle.points)))
    }

    pub fn of_points(triangles: impl Iterator<Item = (usize, [Vec3; 3])>) -> Rays {
        let (numbers, shapes): (Vec<_>, Vec<_>) =
            triangles.map(|(number, points)| (number as u32, points)).unzip();
        let (tree, order) = BoxTree::new(&shapes);
        Rays { tree, targets: order.map(|at| Target::new(shapes[at], numbers[at])).collect() }
    }

    pub fn first_hit(&self, from: Vec3, direction: Vec3, range: f32) -> Option<Hit> {
        self.first_hit_where(from, direction, range, |_| true)
    }

    /// The ray passes through the triangles that don't count.
    #[inline]
    pub fn first_hit_where(
        &self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        counts: impl Fn(usize) -> bool,
    ) -> Option<Hit> {
        let (mut hit, ray) = (None, [from, direction].map(Vec3A::from));
        self.tree.along::<true>((from, direction), range, |leaf, range| {
            let Target { triangle, .. } = self.targets[leaf];
            let distance = self.targets[leaf].crossing(ray[0], ray[1]);
            if distance < *range && counts(triangle as usize) {
                (*range, hit) = (distance, Some(Hit { distance, triangle: triangle as usize }));
            }
        });
        hit
    }

    pub fn is_clear(&self, from: Vec3, direction: Vec3, range: f32) -> bool {
        let (mut is_clear, ray) = (true, [from, direction].map(Vec3A::from));
        self.tree.along::<false>((from, direction), range, |leaf, range| {
            if is_clear && self.targets[leaf].crossing(ray[0], ray[1]) < *range {
                (*range, is_clear) = (-1.0, false);
            }
        });
        is_clear
    }

    /// Whether nothing lies between two points.
    pub fn connects(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        length == 0.0 || self.is_clear(from, direction, length)
    }

    /// From a point to one triangle, if that is within `range`.
    pub fn distance_to(triangle: [Vec3; 3], point: Vec3, range: f32) -> Option<f32> {
        Target::new(triangle, 0).nearest(point.into(), range).map(|own| own.distance(point.into()))
    }

    /// The nearest point of any triangle within `range`, and that triangle.
    pub fn nearest(&self, to: Vec3, range: f32) -> Option<(Vec3, usize)> {
        self.nearest_where(to, range, |_| true)
    }

    /// The nearest of the triangles that count.
    pub fn search(&self, to: Vec3, range: f32, counts: impl Fn(usize) -> bool) -> Option<usize> {
        self.nearest_where(to, range, counts).map(|(_, triangle)| triangle)
    }

    #[inline]
    fn nearest_where(
        &self,
        to: Vec3,
        range: f32,
        counts: impl Fn(usize) -> bool,
    ) -> Option<(Vec3, usize)> {
        let (mut least, mut best) = (range, None);
        self.tree.around::<true>(to, range * range, |leaf, square| {
            let target = &self.targets[leaf];
            if let Some(point) =
                target.nearest(to.into(), least).filter(|_| counts(target.triangle as usize))
            {
                least = point.distance(to.into());
                (*square, best) = (least * least, Some((point.into(), target.triangle as usize)));
            }
        });
        best
    }

    /// Calls `visit` with the nearest point of each triangle within `range`, and that triangle.
    pub fn each_near(&self, to: Vec3, range: f32, mut visit: impl FnMut(Vec3, usize)) {
        self.tree.around::<false>(to, range * range, |leaf, _| {
            let target = &self.targets[leaf];
            if let Some(point) = target.nearest(to.into(), range) {
                visit(point.into(), target.triangle as usize);
            }
        });
    }
}

/// [`Rays`] for many short rays round one point.
pub struct Vicinity<'a> {
    rays: &'a Rays,
    /// The triangles there, if they are so few that testing each is faster than the tree.
    few: Option<([u32; FEW], usize)>,
}

impl<'a> Vicinity<'a> {
    /// For rays that stay within `range` of `center`.
    pub fn new(rays: &'a Rays, center: Vec3, range: f32) -> Vicinity<'a> {
        let (mut few, mut count) = ([0; FEW], 0);
        rays.tree.around::<false>(center, range * range, |leaf, square| {
            if rays.targets[leaf].nearest(center.into(), range).is_some() {
                match few.get_mut(count) {
                    Some(slot) => *slot = leaf as u32,
                    None => *square = -1.0,
                }
                count += 1;
            }
        });
        Vicinity { rays, few: (count <= FEW).then_some((few, count)) }
    }

    pub fn connects(&self, from: Vec3, to: Vec3) -> bool {
        let Some((few, count)) = &self.few else { return self.rays.connects(from, to) };
        let (from, way) = (Vec3A::from(from), Vec3A::from(to - from));
        few[..*count].iter().all(|&leaf| self.rays.targets[leaf as usize].crossing(from, way) > 1.0)
    }
}

impl Target {
    fn new(points: [Vec3; 3], triangle: u32) -> Target {
        let [corner, b, c] = points.map(Vec3A::from);
        Target { corner, sides: [b - corner, c - corner], triangle }
    }

    /// Möller and Trumbore's test, in lengths of `way`; infinite on a miss.
    #[inline]
    fn crossing(&self, from: Vec3A, way: Vec3A) -> f32 {
        let across = way.cross(self.sides[1]);
        let scale = 1.0 / self.sides[0].dot(across);
        let offset = from - self.corner;
        let lean = offset.cross(self.sides[0]);
        let (u, v) = (offset.dot(across) * scale, way.dot(lean) * scale);
        let distance = self.sides[1].dot(lean) * scale;
        let inside = u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP;
        if inside && distance >= 0.0 { distance } else { f32::INFINITY }
    }

    /// Its point nearest to `to`, if that is within `range`.
    #[inline]
    fn nearest(&self, to: Vec3A, range: f32) -> Option<Vec3A> {
        let ([first, second], offset) = (self.sides, to - self.corner);
        let normal = first.cross(second);
        let (height, square) = (offset.dot(normal), normal.length_squared());
        if height * height >= range * range * square {
            return None;
        }
        let (u, v) = (offset.cross(second).dot(normal), first.cross(offset).dot(normal));
        if u >= 0.0 && v >= 0.0 && u + v <= square {
            return Some(to - normal * (height / square));
        }
        let on_side = |start: Vec3A, side: Vec3A| {
            start + side * ((offset - start).dot(side) / side.length_squared()).clamp(0.0, 1.0)
        };
        let closer = |a: Vec3A, b: Vec3A| {
            if a.distance_squared(offset) <= b.distance_squared(offset) { a } else { b }
        };
        let point = closer(on_side(Vec3A::ZERO, first), on_side(Vec3A::ZERO, second));
        let point = closer(point, on_side(first, second - first));
        (point.distance_squared(offset) < range * range).then_some(self.corner + point)
    }
}

/// Direction `index` of `count` spread round `normal` by the cosine law. `turn`, 0 to 1, spins the set.
pub fn cosine_direction(normal: Vec3, index: usize, count: usize, turn: f32) -> Vec3 {
    let (right, up) = normal.any_orthonormal_pair();
    let spread = (index as f32 + 0.5) / count as f32;
    let (sin, cos) = libm::sincosf((index as f32 * GOLDEN_TURN + turn).fract() * TAU);
    (right * cos + up * sin) * spread.sqrt() + normal * (1.0 - spread).sqrt()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::mesh::Soup;
    use crate::testing::{cuboid, model, seeded};

    /// On a coarse lattice, so that triangles are doubled or flat, and rays run along their boxes.
    fn point() -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(-4..5i8).prop_map(|own| Vec3::from(own.map(f32::from)))
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn the_tree_finds_what_trying_all_does(
            all in prop::collection::vec(prop::array::uniform3(point()), 0..120),
            (from, direction, range) in (point(), point(), 0.0f32..9.0),
        ) {
            let rays = Rays::of_points(all.iter().copied().enumerate());
            let hits = rays.targets.iter().map(|own| own.crossing(from.into(), direction.into()));
            let first = hits.filter(|&own| own < range).reduce(f32::min);
            prop_assert_eq!(rays.first_hit(from, direction, range).map(|hit| hit.distance), first);
            prop_assert_eq!(rays.is_clear(from, direction, range), first.is_none());

            let near = Vec::from_iter(all.iter().filter_map(|&own| Rays::distance_to(own, from, range)));
            let mut count = 0;
            rays.each_near(from, range, |_, _| count += 1);
            prop_assert_eq!(count, near.len());
            let found = rays.nearest(from, range).map_or(range, |own| own.0.distance(from));
            prop_assert!((found - near.into_iter().fold(range, f32::min)).abs() < 1e-4);
        }
    }

    #[test]
    fn rays_along_the_axes_hit_even_on_a_diagonal() {
        let model = model([cuboid(Vec3::NEG_ONE, Vec3::ONE)]);
        let rays = Rays::new(Soup::new(&model).visible());
        for direction in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            assert_eq!(
                rays.first_hit(Vec3::ZERO, direction, 2.0).map(|hit| hit.distance),
                Some(1.0)
            );
            assert!(rays.is_clear(Vec3::ZERO, direction, 0.9));
        }
    }

    #[test]
    fn the_nearest_point_is_on_a_face_an_edge_or_a_corner() {
        let model = model([cuboid(Vec3::NEG_ONE, Vec3::ONE)]);
        let rays = Rays::new(Soup::new(&model).visible());
        for point in [[0.3, 1.2, -0.4], [1.1, 0.2, 1.3], [-1.2, -1.1, 1.2]].map(Vec3::from) {
            let (nearest, _) = rays.nearest(point, 0.5).unwrap();
            assert!(nearest.abs_diff_eq(point.clamp(Vec3::NEG_ONE, Vec3::ONE), 1e-6), "{point}");
            assert!(rays.nearest(point, 0.15).is_none());
        }
    }
}
