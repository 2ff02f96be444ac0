//! Ray and nearest-point queries against a set of triangles, from either side.

use std::f32::consts::TAU;
use std::time::Duration;

use glam::{UVec2, Vec3, Vec3A};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh_from_tris};
use obvhs::ray::{Ray, RayHit};

use super::Triangle;

/// Triangles are widened by this share, or rays would slip between two that share an edge.
const OVERLAP: f32 = 1e-5;
/// A search for the nearest triangle starts with this range in meters, and widens it fourfold.
const FIRST_RANGE: f32 = 0.0625;
const FEW: usize = 8;
const GOLDEN_TURN: f32 = 0.618_034;

pub struct Rays {
    bvh: Option<CwBvh>,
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
        let (numbers, shapes): (Vec<_>, Vec<_>) = triangles
            .map(|(number, points)| {
                let [v0, v1, v2] = points.map(Vec3A::from);
                (number as u32, obvhs::triangle::Triangle { v0, v1, v2 })
            })
            .unzip();
        let bvh = (!shapes.is_empty()).then(|| {
            build_cwbvh_from_tris(&shapes, BvhBuildParams::fast_build(), &mut Duration::default())
        });
        let leaves = bvh.iter().flat_map(|bvh| &bvh.primitive_indices);
        let targets = leaves
            .map(|&leaf| {
                let shape = &shapes[leaf as usize];
                let sides = [shape.v1 - shape.v0, shape.v2 - shape.v0];
                Target { corner: shape.v0, sides, triangle: numbers[leaf as usize] }
            })
            .collect();
        Rays { bvh, targets }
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
        let mut hit = RayHit::none();
        self.bvh.as_ref()?.ray_traverse(ray(from, direction, range), &mut hit, |ray, leaf| {
            let target = &self.targets[leaf];
            match target.distance(ray) {
                distance if distance < ray.tmax && counts(target.triangle as usize) => distance,
                _ => f32::INFINITY,
            }
        });
        let target = self.targets.get(hit.primitive_id as usize)?;
        Some(Hit { distance: hit.t, triangle: target.triangle as usize })
    }

    pub fn is_clear(&self, from: Vec3, direction: Vec3, range: f32) -> bool {
        let ray = ray(from, direction, range);
        let distance = |ray: &Ray, leaf: usize| self.targets[leaf].distance(ray);
        self.bvh.as_ref().is_none_or(|bvh| bvh.ray_traverse_miss(ray, distance))
    }

    /// Whether nothing lies between two points.
    pub fn connects(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        length == 0.0 || self.is_clear(from, direction, length)
    }

    /// From a point to one triangle, if that is within `range`.
    pub fn distance_to(triangle: [Vec3; 3], point: Vec3, range: f32) -> Option<f32> {
        let [corner, b, c] = triangle.map(Vec3A::from);
        let target = Target { corner, sides: [b - corner, c - corner], triangle: 0 };
        target.nearest(point.into(), range).map(|own| own.distance(point.into()))
    }

    /// The nearest point of any triangle within `range`, and that triangle.
    pub fn nearest(&self, to: Vec3, range: f32) -> Option<(Vec3, usize)> {
        self.nearest_where(to, range, |_| true)
    }

    /// The nearest of the triangles that count, for a point that may be far from all of them.
    pub fn search(&self, to: Vec3, range: f32, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let ranges =
            std::iter::successors(Some(FIRST_RANGE), |&last| (last < range).then_some(last * 4.0));
        let found =
            ranges.take(14).find_map(|tried| self.nearest_where(to, tried.min(range), &counts));
        found.map(|(_, triangle)| triangle)
    }

    #[inline]
    fn nearest_where(
        &self,
        to: Vec3,
        range: f32,
        counts: impl Fn(usize) -> bool,
    ) -> Option<(Vec3, usize)> {
        let (bvh, to) = (self.bvh.as_ref()?, Vec3A::from(to));
        let (mut around, mut least, mut best) = (Aabb::new(to - range, to + range), range, None);
        let mut state = bvh.new_traversal(Vec3A::ONE);
        let mut node;
        obvhs::traverse!(bvh, node, state, node.intersect_aabb(&around, state.oct_inv4), {
            let target = &self.targets[state.primitive_id as usize];
            if let Some(point) =
                target.nearest(to, least).filter(|_| counts(target.triangle as usize))
            {
                least = point.distance(to);
                around = Aabb::new(to - least, to + least);
                best = Some((point.into(), target.triangle as usize));
            }
        });
        best
    }

    /// Calls `visit` with the nearest point of each triangle within `range`, and that triangle.
    pub fn each_near(&self, to: Vec3, range: f32, mut visit: impl FnMut(Vec3, usize)) {
        let (Some(bvh), to) = (&self.bvh, Vec3A::from(to)) else { return };
        let around = Aabb::new(to - range, to + range);
        let mut state = bvh.new_traversal(Vec3A::ONE);
        let mut node;
        obvhs::traverse!(bvh, node, state, node.intersect_aabb(&around, state.oct_inv4), {
            let target = &self.targets[state.primitive_id as usize];
            if let Some(point) = target.nearest(to, range) {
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
        if let Some(bvh) = &rays.bvh {
            let center = Vec3A::from(center);
            let around = Aabb::new(center - range, center + range);
            let mut state = bvh.new_traversal(Vec3A::ONE);
            let mut node;
            obvhs::traverse!(bvh, node, state, node.intersect_aabb(&around, state.oct_inv4), {
                if rays.targets[state.primitive_id as usize].nearest(center, range).is_some() {
                    let Some(slot) = few.get_mut(count) else {
                        return Vicinity { rays, few: None };
                    };
                    (*slot, count) = (state.primitive_id, count + 1);
                }
            });
        }
        Vicinity { rays, few: Some((few, count)) }
    }

    pub fn connects(&self, from: Vec3, to: Vec3) -> bool {
        let Some((few, count)) = &self.few else { return self.rays.connects(from, to) };
        let (from, way) = (Vec3A::from(from), Vec3A::from(to - from));
        few[..*count].iter().all(|&leaf| self.rays.targets[leaf as usize].crossing(from, way) > 1.0)
    }
}

fn ray(from: Vec3, direction: Vec3, range: f32) -> Ray {
    // Adding zero turns −0 into 0. The tree misses everything with a −0 in the direction.
    Ray::new(from.into(), (direction + 0.0).into(), 0.0, range)
}

impl Target {
    #[inline]
    fn distance(&self, ray: &Ray) -> f32 {
        self.crossing(ray.origin, ray.direction)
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
    use super::*;
    use crate::mesh::Soup;
    use crate::testing::{cuboid, model};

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
