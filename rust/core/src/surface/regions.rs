//! Joins labelled triangles into regions of one material, and lets the user's rules overrule them.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::names::is_snow;
use super::{Kind, Labels, Reason, Verdict};
use crate::mesh::{Regions, Shape};
use crate::model::{MAX_REACH, Rule};

/// A connected stretch of one material.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// After the user's rules.
    pub verdict: Verdict,
    /// Regions that look alike have the same one: a swatch, and its kind before the rules.
    pub look: (u32, Kind),
}

/// What one look of a material was taken for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub material: String,
    /// Its mean color in sRGB.
    pub color: Vec3,
    pub verdict: Verdict,
    /// In m².
    pub area: f32,
}

pub(crate) struct Kinds {
    /// These four are for each triangle.
    pub of_triangle: Vec<Kind>,
    pub swatches: Vec<u32>,
    pub is_palette: Vec<bool>,
    pub regions: Regions,
    pub all_regions: Vec<Region>,
    /// For each swatch.
    pub is_snow: Vec<bool>,
    pub labels: Labels,
    pub findings: Vec<Finding>,
}

impl Kinds {
    pub fn new(shape: &Shape, labels: Labels) -> Kinds {
        let (soup, count) = (&shape.soup, shape.soup.triangles.len());
        let look = |triangle: usize| (labels.of(triangle).swatch, labels.of(triangle).verdict.kind);
        let is_one = |&(a, b): &(usize, usize)| {
            let are_panes = labels.of(a).pane.or(labels.of(b).pane).is_some();
            labels.of_triangle[a] == labels.of_triangle[b] || !are_panes && look(a) == look(b)
        };
        let regions = Regions::new(count, shape.topology.pairs(|_, _| true).filter(is_one));
        // Each region's largest triangle speaks for it.
        let mut leaders: Vec<Option<usize>> = vec![None; regions.count];
        for (index, triangle) in soup.triangles.iter().enumerate() {
            let leader = &mut leaders[regions.of(index)];
            *leader =
                leader.filter(|&known| soup.triangles[known].area >= triangle.area).or(Some(index));
        }
        let rules_of = |triangle: usize| &soup.material(&soup.triangles[triangle]).rules;
        let mut chosen: Vec<(Rule, Option<usize>)> = Vec::new();
        let mut matches = |rule: &Rule, triangle: usize| {
            let (label, swatch) =
                (labels.of(triangle), &labels.swatches[look(triangle).0 as usize]);
            // Any shade of a gradient picks the whole of it.
            let mut shades = swatch.shades.iter().chain([&swatch.color, &label.color]);
            let has_color = rule
                .color
                .is_none_or(|color| shades.any(|shade| shade.abs_diff_eq(color, rule.tolerance)));
            has_color
                && rule.region.is_none_or(|choice| {
                    if !chosen.iter().any(|known| known.0 == *rule) {
                        let range = (2.0 * MAX_REACH + choice.point.length()).min(choice.reach);
                        chosen.push((
                            *rule,
                            shape.rays.search(choice.point, range, |triangle| {
                                rules_of(triangle).contains(rule)
                            }),
                        ));
                    }
                    let nearest =
                        chosen.iter().find(|known| known.0 == *rule).and_then(|known| known.1);
                    nearest.is_some_and(|nearest| match choice.with_similar {
                        true => look(nearest) == look(triangle),
                        false => regions.of(nearest) == regions.of(triangle),
                    })
                })
        };
        let region = |triangle: usize| {
            let rule = rules_of(triangle).iter().find(|rule| matches(rule, triangle));
            let verdict = rule
                .map_or(labels.of(triangle).verdict, |rule| Verdict::by(rule.kind, Reason::Rule));
            Region { verdict, look: look(triangle) }
        };
        let all_regions: Vec<Region> = leaders.into_iter().flatten().map(region).collect();
        let swatches: Vec<u32> = (0..count).map(|triangle| look(triangle).0).collect();
        Kinds {
            of_triangle: (0..count)
                .map(|triangle| all_regions[regions.of(triangle)].verdict.kind)
                .collect(),
            is_palette: swatches
                .iter()
                .map(|&swatch| labels.swatches[swatch as usize].is_flat)
                .collect(),
            findings: findings(shape, &labels, |triangle| {
                all_regions[regions.of(triangle)].verdict
            }),
            is_snow: labels.swatches.iter().map(|swatch| is_snow(&swatch.material)).collect(),
            swatches,
            regions,
            all_regions,
            labels,
        }
    }
}

/// One for each kind in each swatch.
fn findings(shape: &Shape, labels: &Labels, verdict_of: impl Fn(usize) -> Verdict) -> Vec<Finding> {
    let mut sums: BTreeMap<(u32, Kind, Reason), (f32, f32)> = BTreeMap::new();
    for (index, triangle) in shape.soup.triangles.iter().enumerate() {
        let Verdict { kind, reason, confidence } = verdict_of(index);
        let sum = sums.entry((labels.of(index).swatch, kind, reason)).or_default();
        *sum = (sum.0 + triangle.area, sum.1 + triangle.area * confidence);
    }
    let finding = |((swatch, kind, reason), (area, sure)): ((u32, Kind, Reason), (f32, f32))| {
        let swatch = &labels.swatches[swatch as usize];
        let verdict = Verdict { kind, reason, confidence: sure / area };
        Finding { material: swatch.material.clone(), color: swatch.color, verdict, area }
    };
    sums.into_iter().map(finding).collect()
}
