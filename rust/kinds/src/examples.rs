//! Turns labelled points into what a forest is fitted to.

use std::collections::BTreeMap;

use timeworn_core::glam::Vec3;
use timeworn_core::model::Model;
use timeworn_core::surface::{Evidence, Forest, Kind, Odds, WALL_KINDS, samples};

use crate::forest::Row;

/// A large segment weighs more, by this power of its points or of its area.
const SIZE_POWER: f32 = 0.75;
const WALL_WEIGHT: f32 = 12.0;
/// A group's other segments get the kind that this share of its points has.
const AGREED: f32 = 0.8;

#[derive(Clone)]
pub struct Example {
    evidence: Evidence,
    kind: Kind,
    weight: f32,
}

impl Example {
    /// One for each kind on each segment that has points.
    pub fn all_at(model: &Model, points: &[(Kind, Vec3)]) -> Vec<Example> {
        let (samples, found) =
            samples(model, &points.iter().map(|point| point.1).collect::<Vec<_>>());
        let examples =
            count(points, &found, |sample| sample).into_iter().flat_map(|(sample, counts)| {
                let (evidence, scale) =
                    (&samples[sample].evidence, counts.iter().sum::<f32>().powf(SIZE_POWER - 1.0));
                let kinds = Kind::ALL.into_iter().filter(move |&kind| counts[kind as usize] > 0.0);
                kinds.map(move |kind| Example {
                    evidence: evidence.clone(),
                    kind,
                    weight: counts[kind as usize] * scale,
                })
            });
        examples.collect()
    }

    /// The heaviest one that has the look of the building's main wall, weighed as a large board.
    pub fn of_main_wall(model: &Model, points: &[(Kind, Vec3)]) -> Option<Example> {
        let is_wall = |example: &Example| {
            example.evidence.look == example.evidence.wall_look
                && WALL_KINDS.contains(&example.kind)
        };
        let walls = Example::all_at(model, points).into_iter().filter(is_wall);
        walls
            .max_by(|a, b| a.weight.total_cmp(&b.weight))
            .map(|wall| Example { weight: WALL_WEIGHT, ..wall })
    }

    /// A real model has few points, so each also labels the segments that look like its own.
    pub fn spread_from(model: &Model, points: &[(Kind, Vec3)]) -> Vec<Example> {
        let (samples, found) =
            samples(model, &points.iter().map(|point| point.1).collect::<Vec<_>>());
        let mut examples = Vec::new();
        for (group, counts) in count(points, &found, |sample| samples[sample].group) {
            let total: f32 = counts.iter().sum();
            let Some(kind) =
                Kind::ALL.into_iter().find(|&kind| counts[kind as usize] >= AGREED * total)
            else {
                continue;
            };
            let members = || samples.iter().filter(|sample| sample.group == group);
            let scale = total.powf(SIZE_POWER)
                / members().map(|sample| sample.area.powf(SIZE_POWER)).sum::<f32>();
            let weighed = members().map(|sample| (sample, scale * sample.area.powf(SIZE_POWER)));
            examples.extend(weighed.map(|(sample, weight)| Example {
                evidence: sample.evidence.clone(),
                kind,
                weight,
            }));
        }
        [examples, Example::all_at(model, points)].concat()
    }

    /// For the first forest.
    pub fn look(&self) -> Row {
        Row { numbers: self.evidence.look.to_vec(), kind: self.kind, weight: self.weight }
    }

    /// For the second.
    pub fn whole(&self, looks: &Forest) -> Row {
        Row { numbers: looks.completed(&self.evidence), kind: self.kind, weight: self.weight }
    }
}

/// The points of each kind, by a key of the sample that they lie on.
fn count(
    points: &[(Kind, Vec3)],
    found: &[Option<usize>],
    key: impl Fn(usize) -> usize,
) -> BTreeMap<usize, Odds> {
    let mut counts: BTreeMap<usize, Odds> = BTreeMap::new();
    for (&(kind, _), sample) in points.iter().zip(found) {
        sample
            .iter()
            .for_each(|&sample| counts.entry(key(sample)).or_default()[kind as usize] += 1.0);
    }
    counts
}
