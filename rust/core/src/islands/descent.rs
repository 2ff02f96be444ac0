//! Takes one disc from a start to a place that keeps every rule, if there is one downhill.
//!
//! Each term of the penalty is squared, so that descent can slide along a rule's edge. The soft term may
//! then hold the disc a little outside a rule, so a second descent goes on without it.

use glam::DVec2;

use super::Rules;
use super::placed::{Disc, PlacedDiscs};

const STEPS: usize = 60;
/// A line search halves its step at most this often, until the penalty falls by this share of what the
/// slope promises.
const HALVINGS: usize = 12;
const ENOUGH: f64 = 0.3;
/// Evening out ends when a step gains less than this share of the penalty.
const STALL: f64 = 0.002;
/// It aims this share of the way into the range of gaps, so that it gets inside and doesn't only near it.
const AIM: f64 = 0.02;
/// A descent looks only at this many neighbors. The final check looks at all.
const NEIGHBORS: usize = 4;

struct Penalty {
    room: [DVec2; 2],
    gaps: [f64; 2],
    evenness: f64,
    radius: f64,
    neighbors: Vec<Disc>,
}

pub fn settle(rules: &Rules, placed: &PlacedDiscs, mut disc: Disc) -> Option<Disc> {
    let ([min, max], [least, most]) = (rules.room(disc.radius), rules.gaps());
    let span = (most - least).min(disc.radius + least.abs() + rules.rounding() / AIM);
    let aim = (AIM * span).max(rules.rounding()).min((most - least) / 2.0);
    let inset = ((max - min) / 2.0).min(DVec2::splat(aim));
    let mut penalty = Penalty {
        room: [min + inset, max - inset],
        gaps: [least + aim, most - aim],
        evenness: 0.0,
        radius: disc.radius,
        neighbors: Vec::new(),
    };
    // First to the others, from wherever it starts, and only there do its neighbors count.
    penalty.neighbors.extend(placed.closest(disc));
    disc.center = penalty.descend(disc.center);
    penalty.neighbors = placed.nearest(disc).take(NEIGHBORS).collect();
    for evenness in [rules.evenness.into(), 0.0] {
        penalty.evenness = evenness;
        disc.center = penalty.descend(disc.center);
    }
    disc.center = disc.center.as_vec2().as_dvec2();
    let closest = placed.closest(disc);
    let is_near = closest.is_none_or(|other| disc.gap_to(other) <= most);
    (is_near && rules.is_clear(disc, closest)).then_some(disc)
}

impl Penalty {
    fn descend(&self, mut center: DVec2) -> DVec2 {
        let (mut value, mut slope) = self.at(center);
        for _ in 0..STEPS {
            // A step of a half ends a lone square term at once.
            let steps = std::iter::successors(Some(0.5), |step| Some(step / 2.0)).take(HALVINGS);
            let mut tried = steps.map(|step| (step, self.at(center - slope * step)));
            let falls = |(step, (lower, _)): &(f64, (f64, DVec2))| {
                *lower < value - ENOUGH * step * slope.length_squared()
            };
            let Some((step, next)) = (value > 0.0).then(|| tried.find(falls)).flatten() else {
                break;
            };
            let has_stalled = next.0 > value * (1.0 - STALL);
            (center, (value, slope)) = (center - slope * step, next);
            if has_stalled {
                break;
            }
        }
        center
    }

    /// Its value and its gradient. Terms for neighbors that don't exist are left out.
    fn at(&self, center: DVec2) -> (f64, DVec2) {
        let outside = center - center.clamp(self.room[0].min(self.room[1]), self.room[1]);
        let (mut value, mut slope) = (outside.length_squared(), 2.0 * outside);
        let mut add = |weight: f64, by: f64, rises: DVec2| {
            value += weight * by * by;
            slope += 2.0 * weight * by * rises;
        };
        let mut nearest = [(f64::INFINITY, DVec2::ZERO); 2];
        for other in &self.neighbors {
            let (away, distance) = (center - other.center).normalize_and_length();
            let own = (distance - self.radius - other.radius, away);
            if own.0 < nearest[1].0 {
                nearest = if own.0 < nearest[0].0 { [own, nearest[0]] } else { [nearest[0], own] };
            }
        }
        let [(first, from_first), (second, from_second)] = nearest;
        if first.is_finite() {
            add(1.0, first - first.clamp(self.gaps[0].min(self.gaps[1]), self.gaps[1]), from_first);
        }
        if second.is_finite() {
            // Between two that are both too near, the nearest alone would push it to and fro.
            add(1.0, (second - self.gaps[0]).min(0.0), from_second);
            add(self.evenness, second - first, from_second - from_first);
        }
        (value, slope)
    }
}
