//! Evens the classifier's odds out over the building: segments that look alike are likely one stuff.
//!
//! Each segment's odds are mixed with its group's, and those with other groups' by a Gaussian kernel
//! on color and busyness.

use super::classifier::Odds;
use super::layout::Layout;
use crate::surface::Kind;

/// How much of a segment's odds are those of its group; less for glass, which its place decides.
const POOLED: f32 = 0.65;
const POOLED_GLASS: f32 = 0.25;
/// How much of a group's odds are those of all that look like it.
const SHARED: f32 = 0.7;
/// The kernel's width, as a distance between looks, and the weight of a group with another slope.
const WIDTH: f32 = 0.15;
const OTHER_SLOPE: f32 = 0.3;
/// Only this many groups, those that show most, count for others.
const MAX_SOURCES: usize = 256;

/// A weighted mean in the making.
#[derive(Clone, Copy, Default)]
struct PooledOdds {
    sums: Odds,
    weight: f32,
}

impl PooledOdds {
    fn add(&mut self, odds: Odds, weight: f32) {
        self.sums.iter_mut().zip(odds).for_each(|(sum, own)| *sum += own * weight);
        self.weight += weight;
    }

    fn mean(&self) -> Odds {
        self.sums.map(|sum| sum / self.weight)
    }
}

/// `own` has each segment's odds, if it was judged. Every group has one that was.
pub fn pooled(layout: &Layout, own: &[Option<Odds>]) -> Vec<Odds> {
    let groups = &layout.groups;
    let mut pools = vec![PooledOdds::default(); groups.leaders.len()];
    for (number, odds) in own.iter().enumerate() {
        let Some(odds) = odds else { continue };
        // By the root, so that many small segments can outvote one large one.
        pools[layout.group(number)].add(*odds, layout.shown(number).sqrt() + 1e-6);
    }
    let with_similar = |(group, pool): (usize, &PooledOdds)| {
        let mut similar = PooledOdds::default();
        for other in
            (0..pools.len().min(MAX_SOURCES)).chain((group >= MAX_SOURCES).then_some(group))
        {
            let nearness =
                libm::expf(-(groups.distance(&layout.segments, group, other) / WIDTH).powi(2));
            let slope =
                if groups.slopes[group] == groups.slopes[other] { 1.0 } else { OTHER_SLOPE };
            similar.add(pools[other].mean(), pools[other].weight * nearness * slope);
        }
        mixed(pool.mean(), similar.mean(), |_| SHARED)
    };
    let of_groups: Vec<Odds> = pools.iter().enumerate().map(with_similar).collect();
    let of_segment = |(number, own): (usize, &Option<Odds>)| {
        let group = of_groups[layout.group(number)];
        let share = |kind: Kind| if kind == Kind::Glass { POOLED_GLASS } else { POOLED };
        own.map_or(group, |own| mixed(own, group, share))
    };
    own.iter().enumerate().map(of_segment).collect()
}

fn mixed(own: Odds, others: Odds, share: impl Fn(Kind) -> f32) -> Odds {
    Kind::ALL
        .map(|kind| own[kind as usize] + (others[kind as usize] - own[kind as usize]) * share(kind))
}
