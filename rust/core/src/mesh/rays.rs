//! Ray and nearest-point queries against a set of triangles, from either side.

use std::f32::consts::TAU;

use glam::Vec3;

use super::Triangle;
use super::box_tree::{BoxTree, Leaf};
use super::packet::{LANES, Lanes, Packet, lanes_of};

/// In packets.
const FEW: usize = 3;
const GOLDEN_TURN: f32 = 0.618_034;

pub struct Rays {
    tree: BoxTree,
    /// One for each of the tree's leaves.
    packets: Vec<Packet>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f32,
    /// The number that the triangle was given in [`Rays::new`].
    pub triangle: usize,
}

impl Rays {
    pub fn new<'a>(triangles: impl Iterator<Item = (usize, &'a Triangle)>) -> Rays {
        let all = Vec::from_iter(triangles);
        Rays::of_each(all.len(), |at| (all[at].0, all[at].1.points))
    }

    /// `triangle` gives the number and the corners of each of so many.
    pub fn of_each(count: usize, triangle: impl Fn(usize) -> (usize, [Vec3; 3])) -> Rays {
        let (tree, leaves) = BoxTree::new(&mut (0..count).map(|at| triangle(at).1));
        let packet = |(items, count): &Leaf| {
            let mut packet = Packet::default();
            for (lane, &item) in items[..*count].iter().enumerate() {
                let (number, points) = triangle(item as usize);
                packet.set(lane, number as u32, points);
            }
            packet
        };
        Rays { tree, packets: leaves.iter().map(packet).collect() }
    }

    pub fn of_points(triangles: impl Iterator<Item = (usize, [Vec3; 3])>) -> Rays {
        let all = Vec::from_iter(triangles);
        Rays::of_each(all.len(), |at| all[at])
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
        let (mut hit, ray) = (None, [from, direction].map(Lanes::splat));
        self.tree.along::<true>((from, direction), range, |leaf, range| {
            let packet = &self.packets[leaf];
            let (distances, met) = packet.crossings(ray[0], ray[1], *range);
            for lane in lanes_of(met) {
                let (distance, triangle) =
                    (distances.to_array()[lane], packet.numbers[lane] as usize);
                if distance < *range && counts(triangle) {
                    (*range, hit) = (distance, Some(Hit { distance, triangle }));
                }
            }
        });
        hit
    }

    pub fn is_clear(&self, from: Vec3, direction: Vec3, range: f32) -> bool {
        let (mut is_clear, ray) = (true, [from, direction].map(Lanes::splat));
        self.tree.along::<false>((from, direction), range, |leaf, range| {
            if self.packets[leaf].crossings(ray[0], ray[1], *range).1 != 0 {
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

    /// From a point to the nearest of a few triangles, if that is within `range`.
    pub fn distance_to(triangles: &[[Vec3; 3]], point: Vec3, range: f32) -> Option<f32> {
        let distances = triangles.chunks(LANES).flat_map(|some| {
            let mut packet = Packet::default();
            some.iter().enumerate().for_each(|(lane, &points)| packet.set(lane, 0, points));
            let (points, near) = packet.nearest(Lanes::splat(point), range);
            lanes_of(near).map(move |lane| points.get(lane).distance(point))
        });
        distances.reduce(f32::min)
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
            let packet = &self.packets[leaf];
            let (points, near) = packet.nearest(Lanes::splat(to), least);
            for lane in lanes_of(near) {
                let (point, triangle) = (points.get(lane), packet.numbers[lane] as usize);
                if point.distance(to) < least && counts(triangle) {
                    least = point.distance(to);
                    (*square, best) = (least * least, Some((point, triangle)));
                }
            }
        });
        best
    }

    /// Calls `visit` with the nearest point of each triangle within `range`, and that triangle.
    pub fn each_near(&self, to: Vec3, range: f32, mut visit: impl FnMut(Vec3, usize)) {
        self.tree.around::<false>(to, range * range, |leaf, _| {
            let packet = &self.packets[leaf];
            let (points, near) = packet.nearest(Lanes::splat(to), range);
            lanes_of(near).for_each(|lane| visit(points.get(lane), packet.numbers[lane] as usize));
        });
    }
}

/// [`Rays`] for many short rays round one point.
pub struct Vicinity<'a> {
    rays: &'a Rays,
    /// The triangles there, if they are so few that testing each is faster than the tree.
    few: [Packet; FEW],
    count: usize,
}

impl<'a> Vicinity<'a> {
    /// For rays that stay within `range` of `center`.
    pub fn new(rays: &'a Rays, center: Vec3, range: f32) -> Vicinity<'a> {
        let (mut few, mut count) = ([Packet::default(); FEW], 0);
        rays.tree.around::<false>(center, range * range, |leaf, square| {
            let packet = &rays.packets[leaf];
            for lane in lanes_of(packet.nearest(Lanes::splat(center), range).1) {
                match few.get_mut(count / LANES) {
                    Some(own) => own.copy(count % LANES, (packet, lane)),
                    None => *square = -1.0,
                }
                count += 1;
            }
        });
        Vicinity { rays, few, count }
    }

    #[inline]
    pub fn connects(&self, from: Vec3, to: Vec3) -> bool {
        let Some(few) = self.few.get(..self.count.div_ceil(LANES)) else {
            return self.rays.connects(from, to);
        };
        let (from, way) = (Lanes::splat(from), Lanes::splat(to - from));
        few.iter().all(|packet| packet.crossings(from, way, 1.0).1 == 0)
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
            let hits = all.iter().filter_map(|&own| {
                let mut packet = Packet::default();
                packet.set(2, 0, own);
                let (distances, met) = packet.crossings(Lanes::splat(from), Lanes::splat(direction), range);
                (met != 0).then_some(distances.z)
            });
            let first = hits.reduce(f32::min);
            prop_assert_eq!(rays.first_hit(from, direction, range).map(|hit| hit.distance), first);
            prop_assert_eq!(rays.is_clear(from, direction, range), first.is_none());

            let near = Vec::from_iter(all.iter().filter_map(|&own| Rays::distance_to(&[own], from, range)));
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
