//! Finds where a texture's own courses, boards or seams lie, so that wear can follow them.
//!
//! The pattern gives a rough period. A Fourier search along the whole segment makes it exact enough to
//! stay in step over a wall, and folding by it finds the joint.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::charts::Chart;
use super::pattern::Pattern;
use super::segments::Segment;

/// The narrowest and the widest course, in meters.
pub const PERIODS: [f32; 2] = [0.03, 1.5];
const MIN_REGULARITY: f32 = 0.3;
/// Samples along a course's width and along its length, and the most courses that are followed.
const BINS: usize = 8;
const LANES: usize = 5;
const MAX_COURSES: f32 = 96.0;
/// The rough period is within this share of the true one.
const DOUBT: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Courses {
    /// Across the joints, with the length of one over the period.
    rate: Vec3,
    offset: f32,
    pub is_upright: bool,
    pub has_light_joints: bool,
}

impl Courses {
    /// A whole number on each joint. It rises downward, or to the right.
    pub fn at(&self, point: Vec3) -> f32 {
        point.dot(self.rate) - self.offset
    }

    pub fn period(&self) -> f32 {
        self.rate.length_recip()
    }

    pub(super) fn find(
        chart: &Chart,
        segment: &Segment,
        (patterns, widest): (&[Pattern; 2], f32),
        lightness: impl Fn(Vec2, f32) -> Option<f32>,
    ) -> Option<Courses> {
        let all = patterns.iter().zip([1.0, 0.6]).flat_map(|(pattern, weight)| {
            let ways = pattern.ways.iter().enumerate();
            ways.map(move |(axis, way)| (weight * way.regularity * way.share.sqrt(), axis, way))
        });
        let (_, axis, way) = (all.filter(|(_, _, way)| way.regularity > MIN_REGULARITY))
            .filter(|(_, _, way)| (PERIODS[0]..widest).contains(&way.period))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let rect = segment.rect;
        let (length, step) =
            (rect.size()[axis].min(MAX_COURSES * way.period), way.period / BINS as f32);
        let start = rect.center()[axis] - length / 2.0;
        let line = |at: usize| {
            let lanes = (0..LANES).filter_map(|lane| {
                let mut place = rect.min + rect.size() * (lane as f32 + 0.37) / LANES as f32;
                place[axis] = start + at as f32 * step;
                lightness(place, step)
            });
            let (sum, count) = lanes.fold((0.0, 0.0), |(sum, count), own| (sum + own, count + 1.0));
            if count > 0.0 { sum / count - segment.color.x } else { 0.0 }
        };
        let profile: Vec<f32> = (0..(length / step) as usize).map(line).collect();
        let turns = strongest_frequency(&profile);
        let mut folded = [(0.0, 1e-6); BINS];
        for (at, own) in profile.iter().enumerate() {
            let bin = &mut folded[((at as f32 * turns).fract() * BINS as f32) as usize % BINS];
            *bin = (bin.0 + own, bin.1 + 1.0);
        }
        let folded = folded.map(|(sum, count)| sum / count);
        let mean = folded.iter().sum::<f32>() / BINS as f32;
        let off = |bin: &usize| (folded[*bin] - mean).abs();
        let joint = (0..BINS).max_by(|a, b| off(a).total_cmp(&off(b)))?;
        Some(Courses {
            rate: chart.axes[axis] * turns / step,
            offset: start * turns / step + (joint as f32 + 0.5) / BINS as f32,
            is_upright: axis == 0,
            has_light_joints: folded[joint] > mean,
        })
    }
}

/// In turns a sample, near one in [`BINS`].
fn strongest_frequency(profile: &[f32]) -> f32 {
    let power = |turns: f32| {
        let (sin, cos) = libm::sincosf(turns * TAU);
        let turned = profile
            .iter()
            .fold(Vec2::ZERO, |sum, &own| Vec2::new(cos, sin).rotate(sum) + Vec2::X * own);
        turned.length_squared()
    };
    let best_near = |middle: f32, spacing: f32, reach: i32| {
        let tried = (-reach..=reach)
            .map(|at| middle + at as f32 * spacing)
            .map(|turns| (power(turns), turns));
        tried.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(middle, |best| best.1)
    };
    let (usual, spacing) = (1.0 / BINS as f32, 0.4 / profile.len().max(BINS * 8) as f32);
    best_near(best_near(usual, spacing, (DOUBT * usual / spacing) as i32), spacing / 5.0, 4)
}
