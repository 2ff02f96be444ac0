//! Cuts large shells into closed pieces, as small as the budget of triangles allows.

mod cells;
mod closing;
mod exposure;
mod inside;
mod patches;
mod solids;

pub use cells::COURSE;
pub use closing::{ClosingFace, add_quad};
use glam::Vec3;
use solids::Trial;

use super::sorting::{Assignment, Sorting, Uncut};
use super::zones::Zone;
use super::{Building, Facet, Part};
use crate::math::Bounds;
use crate::mesh::Triangle;
use crate::model::Kind;
use crate::surface::Courses;

/// The length of a house's smallest blocks in meters, and the size under which a model gets smaller ones.
const MIN_BLOCK: f32 = 0.8;
const SMALL_MODEL: f32 = 4.0;
/// The most blocks along a model, and in all.
const MAX_ALONG: f32 = 600.0;
const MAX_BLOCKS: usize = 30_000;
/// A first guess, which the count then corrects.
const TRIANGLES_PER_BLOCK: f32 = 30.0;
const TRIES: usize = 7;
/// The share of the budget that a further try aims at, and the least that isn't worth one.
const AIM: f32 = 0.96;
const ENOUGH: f32 = 0.88;

pub struct Cut {
    pub parts: Vec<Part>,
    pub facets: Vec<Facet>,
    /// A block's length in meters.
    pub block: f32,
}

/// It adds at most `budget` triangles.
pub fn cut(building: Building, sorting: &mut Sorting, budget: usize) -> Cut {
    let soup = &building.shape.soup;
    let large = to_cut(building, sorting);
    let extents = large.iter().map(|entry| Bounds::of(entry.0.points).size());
    // A hidden piece may be far away, or far larger.
    let reach = extents.fold(soup.bounds.size(), glam::Vec3::max).max_element();
    let least = MIN_BLOCK * libm::cbrtf((reach / SMALL_MODEL).min(1.0));
    let size = |triangle: &Triangle| cells::growth(triangle.center().y - soup.bounds.min.y);
    let area: f32 = large.iter().map(|(own, _)| own.area / (size(own) * size(own))).sum();
    let blocks = (budget as f32 / TRIANGLES_PER_BLOCK).clamp(1.0, MAX_BLOCKS as f32);
    let mut block = (area / blocks / COURSE).sqrt().max(least).max(reach / MAX_ALONG);
    let most = (reach / 2.0).max(least);
    block = block.min(most);
    let usual = block.min(4.0 * least).max(reach / MAX_ALONG);
    // The largest block that was over the budget, and the best cut within it, each with its share of it.
    let mut over: Option<(f32, f32)> = None;
    let mut best: Option<(Cut, f32)> = None;
    // The block between one that was over and one that left much unused.
    let between = |over: (f32, f32), (block, share): (f32, f32)| {
        over.0 + (block - over.0) * (over.1 - AIM) / (over.1 - share)
    };
    for number in 0..if budget > 0 { TRIES } else { 0 } {
        let (trial, is_second) = (Trial::new(building, sorting, block, budget), best.is_some());
        let estimate = trial.estimate().map(|added| added / budget as f32);
        if let Some((over, share)) = over.zip(estimate).filter(|own| number == 1 && own.1 < ENOUGH)
        {
            block = between(over, (block, share));
            continue;
        } else if let Some(share) = estimate.filter(|&share| share > 1.0) {
            over = Some((block, share));
        } else {
            let cut = trial.finish();
            let added = cut.facets.len().saturating_sub(soup.triangles.len());
            let blocks = cut.parts.len() - sorting.whole.len();
            let share = (added as f32 / budget as f32).max(blocks as f32 / MAX_BLOCKS as f32);
            if share > 1.0 {
                over = Some((block, share));
            } else {
                best = Some((cut, share));
            }
        }
        block = match (over, &best) {
            (Some((block, share)), None) if block < most => {
                (block * libm::powf(share / AIM, 0.85)).min(most)
            }
            (Some(over), Some((cut, share))) if *share < ENOUGH && !is_second => {
                between(over, (cut.block, *share))
            }
            _ => break,
        };
    }
    if let Some((cut, _)) = best {
        return cut;
    }
    sorting.leave_whole(building, |_| true, (budget > 0).then_some(Uncut::TooTangled));
    Trial::new(building, sorting, usual, budget).finish()
}

fn to_cut<'a>(building: Building<'a>, sorting: &Sorting) -> Vec<cells::Sorted<'a>> {
    let all = building.shape.soup.triangles.iter().zip(&sorting.assignments).enumerate();
    all.filter_map(|(index, (triangle, assignment))| match assignment {
        Assignment::Cut(zone) => Some((triangle, pattern(building, index, *zone))),
        Assignment::Whole(_) => None,
    })
    .collect()
}

/// The zone in whose pattern it is cut, and whether it is siding. Sheet metal tears as a roof does.
fn pattern(building: Building, triangle: usize, zone: Zone) -> (Zone, bool) {
    match (zone, building.kinds[triangle]) {
        (Zone::Wall, Kind::Metal) => (Zone::Roof, false),
        (zone, kind) => (zone, zone == Zone::Wall && kind == Kind::Wood),
    }
}

/// The level courses that the most wall has, with a point on that wall.
fn joints(building: Building) -> Option<(Courses, Vec3)> {
    let upright =
        building.shape.soup.visible().filter(|(_, triangle)| triangle.normal.y.abs() < 0.1);
    let coursed = upright.filter_map(|(index, triangle)| {
        let courses = building.labels.of(index).courses.filter(|own| !own.is_upright)?;
        Some((triangle.area * building.shape.openness[index], (courses, triangle.center())))
    });
    coursed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|largest| largest.1)
}
