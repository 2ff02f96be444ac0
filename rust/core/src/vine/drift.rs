//! Smooth noise, by which stems wander and masses swell.

use glam::Vec3;
use noise::{NoiseFn, Perlin};

/// The size in meters of a lush patch, and of a swelling in a mass of leaves.
const PATCH: f32 = 1.7;
const SWELLING: f32 = 0.62;
/// The length in meters of one bend in a stem.
const BEND: f32 = 0.55;

pub struct Drift(Perlin);

impl Drift {
    pub fn new(key: u64) -> Drift {
        Drift(Perlin::new(key as u32))
    }

    /// About −1 where little grows, to 1 where much does.
    pub fn lushness(&self, point: Vec3) -> f32 {
        self.at(point / PATCH)
    }

    /// About −1 where leaves lie flat, to 1 where they stand out.
    pub fn swelling(&self, point: Vec3) -> f32 {
        self.at(point / SWELLING + 31.7)
    }

    /// About −1 to 1, that far along a stem.
    pub fn wander(&self, stem: usize, length: f32) -> f32 {
        1.4 * self.0.get([f64::from(length / BEND) + 0.37, stem as f64 * 1.618 + 0.5]) as f32
    }

    fn at(&self, point: Vec3) -> f32 {
        1.4 * self.0.get((point + 0.37).as_dvec3().to_array()) as f32
    }
}
