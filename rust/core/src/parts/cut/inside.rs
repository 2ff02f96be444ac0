//! Finds the point inside a wall that lies behind a point of its surface.
//!
//! A ball is pushed away from the backs of the triangles round it, until it is free or wedged. It never
//! passes through one, so it ends at a hollow wall's thickness, or in the middle of a solid one.

use glam::Vec3;

use super::cells::COURSE;
use crate::mesh::{Shape, Triangle};
use crate::model::Kind;
use crate::parts::Building;
use crate::parts::sorting::{Assignment, Sorting};
use crate::parts::zones::Zone;

/// The thickness of a hollow model's walls: a share of a course, within these bounds in meters.
const WALL_PER_COURSE: f32 = 0.6;
const WALL: [f32; 2] = [0.3, 0.55];
/// Of its roof and its floor, as shares of that.
const ROOF_SHARE: f32 = 0.3;
const FLOOR_SHARE: f32 = 0.08;
/// The same for a wall of timber. One of sheet metal is as thin as a roof.
const TIMBER_SHARE: f32 = 0.55;
/// Two faces closer than this many thicknesses have solid wall between them.
const SOLID: f32 = 3.2;
/// A face of another shell holds the ball back if it is this wide, in meters.
const WIDE: f32 = 0.3;
/// The ball starts this far under the surface, in meters.
const START: f32 = 0.002;
/// How far the normal of a pitched roof rises.
const ROOF_SLOPE: std::ops::Range<f32> = 0.3..0.995;
const MAX_PUSHES: usize = 7;

#[derive(Clone, Copy)]
pub struct Inside<'a> {
    pub shape: &'a Shape<'a>,
    sorting: &'a Sorting,
    kinds: &'a [Kind],
    wall: f32,
}

impl<'a> Inside<'a> {
    pub fn new(building: Building<'a>, sorting: &'a Sorting, block: f32) -> Inside<'a> {
        let wall = (block * COURSE * WALL_PER_COURSE).clamp(WALL[0].min(block * 0.35), WALL[1]);
        Inside { shape: building.shape, sorting, kinds: building.kinds, wall }
    }

    pub fn thinned(&self, share: f32) -> Inside<'a> {
        Inside { wall: self.wall * share, ..*self }
    }

    pub fn thickness(&self, triangle: usize) -> f32 {
        let wall = match self.kinds[triangle] {
            Kind::Wood => TIMBER_SHARE,
            Kind::Metal => ROOF_SHARE,
            _ => 1.0,
        };
        self.wall * [wall, ROOF_SHARE, FLOOR_SHARE][self.sorting.zones[triangle] as usize]
    }

    /// `inward` leads into the surface at `point`, and `main` is the largest triangle of its patch.
    pub fn behind(&self, point: Vec3, inward: Vec3, main: usize) -> Vec3 {
        let ball = self.settled_ball(point, inward, main);
        if self.is_above_roof(ball, main) { point + inward * START } else { ball }
    }

    /// An eave ends in a thin wedge, which a ball from its soffit or its fascia can slip out of.
    fn is_above_roof(&self, ball: Vec3, main: usize) -> bool {
        let (rays, triangles) = (&self.shape.rays, &self.shape.soup.triangles);
        let is_over_slope = || {
            let below = rays.first_hit(ball, Vec3::NEG_Y, self.wall);
            below.is_some_and(|hit| ROOF_SLOPE.contains(&triangles[hit.triangle].normal.y))
        };
        let rise = triangles[main].normal.y;
        rise < ROOF_SLOPE.start
            && rays.is_clear(ball, Vec3::Y, f32::MAX)
            && (rise < -ROOF_SLOPE.start || is_over_slope())
    }

    fn settled_ball(&self, point: Vec3, inward: Vec3, main: usize) -> Vec3 {
        let Triangle { points, normal, .. } = self.shape.soup.triangles[main];
        let (start, thickness) = (point + inward * START, self.thickness(main));
        // Sills and bands leave no groove in the wall's back, if the way there is free.
        let proud = (point - points[0]).dot(normal);
        let across = self.free_way(start, -normal, thickness * SOLID + proud.max(0.0), main);
        let depth = across.map_or(thickness, |across| ((across + START - proud) / 2.0).max(START));
        let straight = point - normal * (proud + depth);
        let is_direct = inward.dot(normal) < 0.5 && proud > -0.5 * depth && proud < 2.0 * thickness;
        if is_direct
            && across.is_none_or(|across| across > proud + depth)
            && self.tightest(straight, 0.8 * depth.min(thickness), main).is_none()
        {
            return straight;
        }
        let (mut ball, mut radius) = (start, thickness.max(depth));
        for _ in 0..MAX_PUSHES {
            let Some((gap, short, away)) = self.tightest(ball, radius, main) else { break };
            let room = self.free_way(ball, away, gap + 2.0 * short, main);
            let step = room.map_or(short, |room| ((room - gap) / 2.0).clamp(0.0, short));
            radius = if room.is_some() { radius.min(gap + step) } else { radius };
            ball += away * step;
        }
        ball
    }

    /// The point straight behind `point` that is `depth` under the plane of `main`, or as near as it gets.
    pub fn straight_behind(&self, point: Vec3, inward: Vec3, depth: f32, main: usize) -> Vec3 {
        let Triangle { points, normal, .. } = self.shape.soup.triangles[main];
        let (start, way) =
            (point + inward * START, ((point - points[0]).dot(normal) + depth).max(0.0));
        start
            - normal
                * self.free_way(start, -normal, 2.0 * way, main).map_or(way, |across| across / 2.0)
    }

    /// Whether `point`, reached from `from`, is hidden behind a face like `main`.
    pub fn is_covered(&self, from: Vec3, point: Vec3, depth: f32, main: usize) -> bool {
        let (way, length) = (point - from).normalize_and_length();
        let normal = self.shape.soup.triangles[main].normal;
        self.free_way(from, way, length, main).is_none()
            && self.free_way(point, normal, depth, main).is_some()
    }

    fn holds_back(&self, triangle: usize, main: usize) -> bool {
        matches!(self.sorting.assignments[triangle], Assignment::Cut(_))
            && (self.sorting.shells.of(triangle) == self.sorting.shells.of(main)
                || self.shape.patches.width_at(triangle) > WIDE)
    }

    /// The distance to the back of a face.
    fn free_way(&self, from: Vec3, way: Vec3, range: f32, main: usize) -> Option<f32> {
        let is_back = |triangle: usize| {
            self.shape.soup.triangles[triangle].normal.dot(way) > 0.0
                && self.holds_back(triangle, main)
        };
        self.shape.rays.first_hit_where(from, way, range, is_back).map(|hit| hit.distance)
    }

    /// The face that most crowds a ball: its distance, how much more it needs, and the way from it.
    fn tightest(&self, ball: Vec3, radius: f32, main: usize) -> Option<(f32, f32, Vec3)> {
        let mut worst: Option<(f32, f32, Vec3)> = None;
        self.shape.rays.each_near(ball, radius * 0.97, |nearest, triangle| {
            let normal = self.shape.soup.triangles[triangle].normal;
            let (away, gap) = (ball - nearest).normalize_and_length();
            let is_thinner = self.sorting.zones[main] == Zone::Wall
                && self.sorting.zones[triangle] != Zone::Wall;
            let needed = if is_thinner { radius.min(self.thickness(triangle)) } else { radius };
            let is_behind = (ball - nearest).dot(normal) <= 1e-5;
            let least = worst.map_or(0.03 * needed, |worst| worst.1);
            if is_behind && needed - gap > least && self.holds_back(triangle, main) {
                worst = Some((gap, needed - gap, if gap > 1e-5 { away } else { -normal }));
            }
        });
        worst
    }
}
