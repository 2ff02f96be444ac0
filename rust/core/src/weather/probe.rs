//! Measures the weather at one point of a surface, by casting rays from it.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use super::GroundHeights;
use crate::math::{ramp, smoothstep};
use crate::mesh::{Shape, cosine_direction};

/// Rays start this far off the surface, in meters.
const LIFT: f32 = 0.004;
const RAYS_PER_ROUND: usize = 7;
const RAIN_RAYS: usize = 5;
/// The most that wind leans the rain, as a sine.
const RAIN_LEAN: f32 = 0.6;
/// Anything nearer than this, in meters, makes a crevice.
const CREVICE_RANGE: f32 = 0.55;
/// The share of open air between indoors and outdoors. A floor just inside a door sees about 0.1.
const OUTDOORS: [f32; 2] = [0.12, 0.3];
const PLAINLY_OUTDOORS: f32 = 0.5;
/// The exposure of a spot that is outdoors but that rain never reaches.
pub const SHELTERED: f32 = 0.25;
/// How high damp rises from the ground, in meters.
const RISING_DAMP: f32 = 1.5;
const INDOOR_DAMP: f32 = 0.7;

pub struct Probe<'a> {
    pub shape: &'a Shape<'a>,
    pub ground: &'a GroundHeights,
    /// Rays go out in rounds; a point that sees only open air, or none, needs no more.
    pub rounds: usize,
}

pub struct Reading {
    /// Crevice, exposure, drip and damp, each 0 to 1.
    pub fields: Vec4,
    /// How much it counts where readings share a voxel. What is seen from outside counts most.
    pub weight: f32,
}

impl Probe<'_> {
    /// `turn`, 0 to 1, spins the rays, so that neighbors' errors average out.
    pub fn read(&self, point: Vec3, normal: Vec3, turn: f32) -> Reading {
        let from = point + normal * LIFT;
        let height = self.ground.clearance(point);
        let (mut cast, mut open, mut backs, mut closeness) = (0.0, 0.0, 0.0, 0.0);
        let (range, mut short) = (self.shape.length(CREVICE_RANGE), 0.0);
        for round in 0..self.rounds {
            // Once it is plainly outdoors, only what is near still matters.
            let is_outdoors = open > PLAINLY_OUTDOORS * cast;
            for ray in 0..RAYS_PER_ROUND {
                let direction = cosine_direction(
                    normal,
                    ray * self.rounds + round,
                    self.rounds * RAYS_PER_ROUND,
                    turn,
                );
                if is_outdoors {
                    let reach = range.min(to_ground(direction, height));
                    let hit = self.shape.rays.first_hit(from, direction, reach);
                    closeness += ramp(range, 0.0, hit.map_or(reach, |hit| hit.distance));
                    short += 1.0;
                    continue;
                }
                let (distance, is_open, is_back) = self.follow(from, direction, height);
                closeness += ramp(range, 0.0, distance);
                open += f32::from(is_open);
                backs += f32::from(is_back);
                cast += 1.0;
            }
            let is_in_the_open = open > PLAINLY_OUTDOORS * cast && closeness == 0.0;
            if is_in_the_open || open == 0.0 && (backs * 2.0 > cast || round > 0) {
                break;
            }
        }
        let buried = open == 0.0 && backs * 2.0 > cast;
        // Only a floor may get rain through a gap that none of those rays found.
        let is_enclosed = open == 0.0 && normal.y < 0.5;
        let rain = if buried || is_enclosed { 0.0 } else { self.rain(from, normal, turn) };
        let outdoors = smoothstep(OUTDOORS[0], OUTDOORS[1], open / cast + rain * 0.5);
        let crevice = (closeness / (cast + short) * 1.8).min(1.0);
        let exposure = SHELTERED + (1.0 - SHELTERED) * rain * (0.55 + 0.45 * normal.y.max(0.0));

        let mut damp = ramp(self.shape.length(RISING_DAMP), 0.0, height);
        let mut dripping = 0.0;
        if outdoors > 0.0 {
            dripping = self.drip(point, normal);
            let pooling = ramp(0.2, 0.95, normal.y) * (0.3 * rain + 0.6 * crevice);
            let splashed = 0.45 * self.splash(point, normal) * (0.4 + 0.6 * rain);
            let wet = pooling.max(splashed) + 0.25 * dripping * dripping;
            damp = damp.max(wet * outdoors);
        }
        damp *= INDOOR_DAMP + (1.0 - INDOOR_DAMP) * outdoors;
        Reading {
            fields: Vec4::new(crevice, exposure * outdoors, dripping * outdoors, damp.min(1.0)),
            weight: if buried { 0.0005 } else { 0.02 + open / cast },
        }
    }

    /// Whether a few rays from here find open air.
    pub fn sees_out(&self, point: Vec3, normal: Vec3, turn: f32) -> bool {
        (0..4).any(|ray| {
            let direction = cosine_direction(normal, ray, 4, turn);
            let upward = direction.with_y(direction.y.abs());
            let direction = if upward.dot(normal) > 0.0 { upward } else { direction };
            self.shape.rays.is_clear(point + normal * LIFT, direction, f32::MAX)
        })
    }

    /// How far the ray gets, whether it finds open air, and whether it ends on the back of a face.
    fn follow(&self, from: Vec3, direction: Vec3, height: f32) -> (f32, bool, bool) {
        let rays = &self.shape.rays;
        let to_ground = to_ground(direction, height);
        match rays.first_hit(from, direction, to_ground) {
            Some(hit) => {
                let is_back = self.shape.soup.triangles[hit.triangle].normal.dot(direction) > 0.0;
                (hit.distance, false, is_back)
            }
            // Bouncing off the ground tells the underside of an eave from a ceiling.
            None if to_ground < f32::MAX => {
                let landing = from + direction * to_ground + Vec3::Y * LIFT;
                (to_ground, rays.is_clear(landing, direction.with_y(-direction.y), f32::MAX), false)
            }
            None => (f32::MAX, true, false),
        }
    }

    /// The share of wind-blown rain that gets here.
    fn rain(&self, from: Vec3, normal: Vec3, turn: f32) -> f32 {
        let reaching = (0..RAIN_RAYS).filter(|&ray| {
            let lean = RAIN_LEAN * ((ray as f32 + turn) / RAIN_RAYS as f32).sqrt();
            let (sin, cos) = libm::sincosf((ray as f32 * 0.4 + turn * 7.0).fract() * TAU);
            let wind = Vec3::new(cos, 0.0, sin) * lean;
            let wind = if wind.dot(normal) < 0.0 { -wind } else { wind };
            let direction = wind.with_y((1.0 - lean * lean).sqrt());
            direction.dot(normal) > 0.0 && self.shape.rays.is_clear(from, direction, f32::MAX)
        });
        reaching.count() as f32 / RAIN_RAYS as f32
    }
}

/// How far a ray goes from `height` before it meets the ground; `f32::MAX` if it never does.
fn to_ground(direction: Vec3, height: f32) -> f32 {
    if direction.y < -0.01 && height > 0.0 { height / -direction.y } else { f32::MAX }
}
