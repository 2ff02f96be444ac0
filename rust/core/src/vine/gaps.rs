//! Holds back the plants on some stretches of wall, so that a young growth is no even hedge. They catch
//! up by the second row of the schedule.

use glam::Vec3;

use super::drift::Drift;
use super::plant::{Leaf, Stem};
use super::roots::Root;
use super::schedule::ROWS;
use crate::math::ramp;

/// In meters of growth.
const LONGEST_DELAY: f32 = 1.9;
const CAUGHT_UP: f32 = ROWS[1].1;
/// A gap is about this many times as wide as a lush patch.
const GAP_SIZE: f32 = 1.5;
/// No delay above the first lushness, and all of it below the second.
const LUSHNESS: [f32; 2] = [0.12, -0.15];
/// So many of the best roots are never late, nor is the first young one or a marker's, nor what is within a
/// meter of those.
const PUNCTUAL_ROOTS: usize = 2;

pub struct Gaps<'a> {
    drift: &'a Drift,
    punctual: Vec<Vec3>,
}

impl<'a> Gaps<'a> {
    pub fn new(drift: &'a Drift, roots: &[Root]) -> Gaps<'a> {
        let best = roots.iter().filter(|root| root.is_found).take(PUNCTUAL_ROOTS);
        let young = roots.iter().find(|root| root.is_at_foot && root.old_length.is_none());
        let marked = roots.iter().filter(|root| !root.is_found).chain(young);
        Gaps { drift, punctual: best.chain(marked).map(|root| root.crawler.point).collect() }
    }

    /// Of what roots at `point`.
    pub fn delay(&self, point: Vec3) -> f32 {
        let lushness = self.drift.lushness(point.with_y(0.0) / GAP_SIZE);
        let distances = self.punctual.iter().map(|root| root.distance(point));
        let nearest = distances.fold(f32::MAX, f32::min);
        LONGEST_DELAY * ramp(LUSHNESS[0], LUSHNESS[1], lushness) * ramp(1.0, 1.8, nearest)
    }

    /// `leaves` are in the order of their stems, and `counts` says how many each stem has.
    pub fn postpone(&self, stems: &mut [Stem], leaves: &mut [Leaf], counts: &[usize]) {
        let mut delays: Vec<f32> = Vec::with_capacity(stems.len());
        let mut leaves = leaves.iter_mut();
        for (stem, &count) in stems.iter_mut().zip(counts) {
            let delay = match stem.parent {
                Some((parent, _)) => delays[parent],
                None => self.delay(stem.nodes[0].point),
            };
            delays.push(delay);
            let own_leaves = leaves.by_ref().take(count).map(|leaf| &mut leaf.birth);
            for birth in stem.nodes.iter_mut().map(|node| &mut node.birth).chain(own_leaves) {
                *birth = postponed(*birth, delay);
            }
        }
    }
}

/// Later by `delay` at the start, and by less and less after it.
pub fn postponed(birth: f32, delay: f32) -> f32 {
    birth + delay * (1.0 - birth / CAUGHT_UP).max(0.0)
}
