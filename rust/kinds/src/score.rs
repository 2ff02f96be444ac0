//! Compares a bake's kinds, doors and scale with a model's labels.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use timeworn_core::bake::bake_by;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::surface::{Classifier, Kind, likely_meters_per_unit};
use timeworn_core::vine::{Door, find_doors};

use crate::labels::Labelled;

/// The least mean share of points that is right, the most that is wrong, and the least of window points found.
const TARGETS: [f32; 3] = [0.8, 0.1, 0.7];
/// A labelled door's point is within this many meters of a found door's opening.
const DOOR_REACH: [f32; 2] = [0.15, 0.7];

pub struct Score {
    name: String,
    /// Shares of the random points. An unknown answer is neither, unless the label says so too.
    right: f32,
    wrong: f32,
    /// Found, and labelled.
    windows: [usize; 2],
    doors: [usize; 2],
    /// Suggested, and labelled.
    meters_per_unit: [f32; 2],
    /// How often each label got each other answer.
    mistakes: BTreeMap<(Kind, Kind), usize>,
}

impl Score {
    pub const HEADING: &str =
        "Model                Right Wrong Windows Doors  Scale (labelled)  Commonest mistakes";

    pub fn of(labelled: &Labelled, classifier: &Classifier) -> Result<Score> {
        let site = bake_by(&labelled.model, classifier)?.site;
        let kind_at = |point: Vec3| {
            site.region_at(point, 1.0).map_or(Kind::Unknown, |region| region.verdict.kind)
        };
        let mut mistakes = BTreeMap::new();
        for (label, answer) in labelled.random.iter().map(|&(label, point)| (label, kind_at(point)))
        {
            *mistakes.entry((label, answer)).or_default() += 1;
        }
        let share = |wanted: fn(Kind, Kind) -> bool| {
            let counts = mistakes.iter().filter(|((label, answer), _)| wanted(*label, *answer));
            counts.map(|(_, count)| count).sum::<usize>() as f32 / labelled.random.len() as f32
        };
        let (right, wrong) = (
            share(|label, answer| label == answer),
            share(|label, answer| label != answer && answer != Kind::Unknown),
        );
        mistakes.retain(|(label, answer), _| label != answer);
        let doors = find_doors(&labelled.model, &site);
        let unscaled = labelled
            .model
            .clone()
            .moved(Affine3A::from_scale(Vec3::splat(1.0 / labelled.meters_per_unit)));
        let found = |points: &[Vec3], is_found: &dyn Fn(Vec3) -> bool| {
            [points.iter().filter(|&&point| is_found(point)).count(), points.len()]
        };
        Ok(Score {
            name: labelled.name.clone(),
            right,
            wrong,
            windows: found(&labelled.windows, &|point| kind_at(point) == Kind::Glass),
            doors: found(&labelled.doors, &|point| doors.iter().any(|door| holds(door, point))),
            meters_per_unit: [likely_meters_per_unit(&unscaled), labelled.meters_per_unit],
            mistakes,
        })
    }
}

fn holds(door: &Door, point: Vec3) -> bool {
    let offset = point - door.sill;
    offset.dot(door.across()).abs() < door.width / 2.0 + DOOR_REACH[0]
        && offset.dot(door.normal).abs() < DOOR_REACH[1]
        && (0.0..door.height).contains(&offset.y)
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [windows, doors] =
            [self.windows, self.doors].map(|[found, all]| format!("{found}/{all}"));
        let scale = format!("{} ({})", self.meters_per_unit[0], self.meters_per_unit[1]);
        let [right, wrong] = [self.right, self.wrong].map(|share| 100.0 * share);
        write!(
            out,
            "{:20} {right:4.0}% {wrong:4.0}% {windows:>7} {doors:>5}  {scale:17}",
            self.name
        )?;
        let mut mistakes: Vec<_> = self.mistakes.iter().collect();
        mistakes.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        mistakes.iter().take(4).try_for_each(|((label, answer), count)| {
            write!(out, " {} as {} {count};", label.name(), answer.name())
        })
    }
}

/// Prints the means over the models, and whether each meets its target.
pub fn conclude(scores: &[Score]) {
    let mean = |of: fn(&Score) -> Option<f32>| {
        scores.iter().filter_map(of).sum::<f32>() / scores.iter().filter_map(of).count() as f32
    };
    fn share([found, all]: [usize; 2]) -> Option<f32> {
        (all > 0).then(|| found as f32 / all as f32)
    }
    let [right, wrong, windows, doors] = [
        mean(|score| Some(score.right)),
        mean(|score| Some(score.wrong)),
        mean(|score| share(score.windows)),
        mean(|score| share(score.doors)),
    ];
    let percent = |share: f32| format!("{:.1}%", 100.0 * share);
    println!(
        "Mean: {} right, {} wrong, {} of window points and {} of doors found",
        percent(right),
        percent(wrong),
        percent(windows),
        percent(doors)
    );
    let are_met = [right >= TARGETS[0], wrong <= TARGETS[1], windows >= TARGETS[2]];
    let titles = ["Right, at least", "Wrong, at most", "Window points, at least"];
    for ((title, target), is_met) in titles.iter().zip(TARGETS).zip(are_met) {
        println!("{title} {}: {}", percent(target), if is_met { "met" } else { "MISSED" });
    }
}
