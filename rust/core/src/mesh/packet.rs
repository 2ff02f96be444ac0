//! Four triangles side by side, so that one SSE or NEON instruction serves all of them.

use std::ops::{Add, Mul, Sub};

use glam::{BVec4A, Vec3, Vec4};

pub const LANES: usize = 4;
/// Triangles are widened by this share, or rays would slip between two that share an edge.
const OVERLAP: f32 = 1e-5;

/// Four vectors, as their x, y and z.
#[derive(Clone, Copy, Default)]
pub struct Lanes([Vec4; 3]);

/// A lane that was never set has no area, and nothing finds it.
#[derive(Clone, Copy, Default)]
pub struct Packet {
    corners: Lanes,
    sides: [Lanes; 2],
    pub numbers: [u32; LANES],
}

impl Packet {
    pub fn set(&mut self, lane: usize, number: u32, [corner, b, c]: [Vec3; 3]) {
        self.corners.set(lane, corner);
        self.sides[0].set(lane, b - corner);
        self.sides[1].set(lane, c - corner);
        self.numbers[lane] = number;
    }

    pub fn copy(&mut self, lane: usize, (other, theirs): (&Packet, usize)) {
        self.corners.set(lane, other.corners.get(theirs));
        (0..2).for_each(|side| self.sides[side].set(lane, other.sides[side].get(theirs)));
        self.numbers[lane] = other.numbers[theirs];
    }

    /// Möller and Trumbore's test: the distances in lengths of `way`, and a bit for each hit within `range`.
    #[inline(always)]
    pub fn crossings(&self, from: Lanes, way: Lanes, range: f32) -> (Vec4, u32) {
        let across = way.cross(self.sides[1]);
        let scale = self.sides[0].dot(across).recip();
        let offset = from - self.corners;
        let lean = offset.cross(self.sides[0]);
        let (u, v) = (offset.dot(across) * scale, way.dot(lean) * scale);
        let (distances, least) = (self.sides[1].dot(lean) * scale, Vec4::splat(-OVERLAP));
        let inside = u.cmpge(least) & v.cmpge(least) & (u + v).cmple(Vec4::splat(1.0 + OVERLAP));
        let ahead = distances.cmpge(Vec4::ZERO) & distances.cmplt(Vec4::splat(range));
        (distances, (inside & ahead).bitmask())
    }

    /// The points nearest to `to`, and a bit for each that is within `range`.
    #[inline(always)]
    pub fn nearest(&self, to: Lanes, range: f32) -> (Lanes, u32) {
        let ([first, second], offset) = (self.sides, to - self.corners);
        let (normal, most) = (first.cross(second), Vec4::splat(range * range));
        let (height, square) = (offset.dot(normal), normal.dot(normal));
        let by_plane = (height * height).cmplt(most * square);
        if !by_plane.any() {
            return (to, 0);
        }
        let (u, v) = (offset.cross(second).dot(normal), first.cross(offset).dot(normal));
        let is_over = u.cmpge(Vec4::ZERO) & v.cmpge(Vec4::ZERO) & (u + v).cmple(square);
        let on_side = |start: Lanes, side: Lanes| {
            let along = (offset - start).dot(side) / side.dot(side);
            let point = start + side * along.max(Vec4::ZERO).min(Vec4::ONE);
            (point, (point - offset).dot(point - offset))
        };
        let closer = |a: (Lanes, Vec4), b: (Lanes, Vec4)| {
            (Lanes::select(a.1.cmple(b.1), a.0, b.0), a.1.min(b.1))
        };
        let by_corner = closer(on_side(Lanes::default(), first), on_side(Lanes::default(), second));
        let (point, squares) = closer(by_corner, on_side(first, second - first));
        let points = Lanes::select(is_over, to - normal * (height / square), self.corners + point);
        (points, (by_plane & (is_over | squares.cmplt(most))).bitmask())
    }
}

/// The places of the bits that are set.
#[inline(always)]
pub fn lanes_of(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

impl Lanes {
    #[inline(always)]
    pub fn splat(vector: Vec3) -> Lanes {
        Lanes([Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::from(self.0.map(|axis| axis.to_array()[lane]))
    }

    fn set(&mut self, lane: usize, vector: Vec3) {
        (0..3).for_each(|axis| self.0[axis].as_mut()[lane] = vector[axis]);
    }

    #[inline(always)]
    fn dot(self, Lanes([x, y, z]): Lanes) -> Vec4 {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    #[inline(always)]
    fn cross(self, Lanes([x, y, z]): Lanes) -> Lanes {
        let [a, b, c] = self.0;
        Lanes([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    #[inline(always)]
    fn select(mask: BVec4A, chosen: Lanes, other: Lanes) -> Lanes {
        chosen.with(other, |a, b| Vec4::select(mask, a, b))
    }

    #[inline(always)]
    fn with(self, Lanes([x, y, z]): Lanes, mix: impl Fn(Vec4, Vec4) -> Vec4) -> Lanes {
        Lanes([mix(self.0[0], x), mix(self.0[1], y), mix(self.0[2], z)])
    }
}

impl Add for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn add(self, other: Lanes) -> Lanes {
        self.with(other, Vec4::add)
    }
}

impl Sub for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn sub(self, other: Lanes) -> Lanes {
        self.with(other, Vec4::sub)
    }
}

impl Mul<Vec4> for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn mul(self, factors: Vec4) -> Lanes {
        self.with(Lanes([factors; 3]), Vec4::mul)
    }
}
