//! Where stems start: at the user's markers, and at the wettest spots.

use glam::Vec3;

use super::crawl::Crawler;
use super::drift::Drift;
use super::host::{Host, Spot, Spots, WALL_SLOPE};
use super::{MarkerRole, Settings};
use crate::nearby::Nearby;
use crate::random::Dice;
use crate::ranking::Ranking;

/// Nothing roots under this wetness score.
const MIN_WETNESS: f32 = 0.2;
/// What chance and a corner add to a spot's score, and what a window above takes away. They choose only
/// among about equally wet spots.
const BARRED_COST: f32 = 0.16;
const LUCK: f32 = 0.1;
const CORNER_BONUS: f32 = 0.09;
const CORNER_REACH: f32 = 0.5;
/// Between roots at density 1, in meters: at the wall's foot, and above it.
const FOOT_SPACING: f32 = 1.15;
const UPPER_SPACING: f32 = 1.7;
/// A root this near the ground, in meters, comes out of it. Others keep the second distance from it.
const FOOT: f32 = 0.4;
const MIN_UPPER_HEIGHT: f32 = 2.0;
/// A root above the ground has at least this much wall over it, in meters.
const HEADWAY: f32 = 0.7;
/// When a root above the ground starts: early if it is on a ledge and within this many meters of being
/// over one at the foot, so that the two soon join, and else late.
/// Lone plants would dot a young wall.
const IN_LINE: f32 = 0.55;
const UPPER_BIRTHS: [[f32; 2]; 2] = [[0.9, 1.5], [2.3, 2.8]];
/// A marker finds a surface within this many meters.
pub const MARKER_RANGE: f32 = 2.0;

pub struct Root {
    pub crawler: Crawler,
    pub birth: f32,
    pub is_at_foot: bool,
    /// False for a marker's.
    pub is_found: bool,
    /// For an old plant, how long its stems get, in meters at reach 1.
    pub old_length: Option<f32>,
}

/// The roots, best first, and the numbers of the markers that found no place.
pub fn find(
    host: &Host,
    spots: &Spots,
    settings: &Settings,
    drift: &Drift,
    dice: &mut Dice,
) -> (Vec<Root>, Vec<usize>) {
    let (mut roots, mut lost) = (Vec::new(), Vec::new());
    let mut taken = Nearby::default();
    for (number, place) in settings.marked(MarkerRole::Root) {
        match marked(host, spots, place.translation.into()) {
            Some(root) => {
                taken.add(root.crawler.point);
                roots.push(root);
            }
            None => lost.push(number),
        }
    }
    if !settings.finds_roots {
        return (roots, lost);
    }

    let foot = FOOT.max(spots.spacing);
    let mut scored: Vec<(f32, &Spot)> = (spots.all.iter())
        .filter(|spot| spot.is_allowed && spot.normal.y.abs() < WALL_SLOPE)
        .filter(|spot| !(foot..MIN_UPPER_HEIGHT).contains(&host.clearance(spot.point)))
        .filter(|spot| spot.wetness >= MIN_WETNESS || host.clearance(spot.point) < foot)
        .map(|spot| {
            let corner = host.toward_corner(spot.point, spot.normal, CORNER_REACH).is_some();
            let luck = LUCK * (drift.lushness(spot.point) + dice.roll());
            let is_barred = [1.0, 2.0, 3.0].into_iter().any(|count| {
                let above = spot.point + Vec3::Y * HEADWAY * count;
                !host.is_allowed(&[above - 0.15, above + 0.15])
            });
            (
                spot.wetness + luck + CORNER_BONUS * f32::from(corner)
                    - BARRED_COST * f32::from(is_barred)
                    + host.at_crossing(spot.point) * f32::from(host.clearance(spot.point) < foot),
                spot,
            )
        })
        .collect();
    scored.sort_falling(|own| own.0);
    let mut feet = Nearby::default();
    let thinning = 1.0 / settings.density.sqrt();
    for (_, spot) in scored {
        let is_at_foot = host.clearance(spot.point) < foot;
        let spacing = if is_at_foot { FOOT_SPACING } else { UPPER_SPACING };
        // On a kit's upper storey, a root anywhere else would start in the middle of a bare wall.
        let is_stray = host.is_raised()
            && host.front.is_some()
            && !roots.is_empty()
            && !(is_at_foot
                && host.at_crossing(spot.point) > 0.0
                && host.below_seam(spot.point).is_finite());
        let spacing = spacing * if host.at_crossing(spot.point) > 0.0 { 1.0 } else { thinning };
        if is_stray
            || taken.has_any_within(spot.point, spacing)
            || !is_at_foot && !has_headway(host, spot)
        {
            continue;
        }
        if let Some(crawler) = land(host, spot, is_at_foot) {
            taken.add(spot.point);
            let below = spot.point.with_y(0.0);
            let is_on_ledge = !host.rays.is_clear(spot.point, Vec3::NEG_Y, FOOT);
            let births =
                UPPER_BIRTHS[usize::from(!(is_on_ledge && feet.has_any_within(below, IN_LINE)))];
            if is_at_foot {
                feet.add(below);
            }
            let birth = if is_at_foot { 0.0 } else { dice.between(births) };
            roots.push(Root { crawler, birth, is_at_foot, is_found: true, old_length: None });
        }
    }
    (roots, lost)
}

fn marked(host: &Host, spots: &Spots, point: Vec3) -> Option<Root> {
    let distance = |spot: &&Spot| spot.point.distance(point);
    let mut near: Vec<&Spot> = (spots.all.iter())
        .filter(|spot| spot.is_allowed && distance(spot) <= MARKER_RANGE + spots.spacing / 2.0)
        .collect();
    near.sort_rising(|own| distance(own));
    near.into_iter().find_map(|spot| {
        // Straight behind the marker, if the surface goes on to there.
        let behind = spot.point + (point - spot.point).reject_from_normalized(spot.normal);
        let is_at_foot = host.clearance(point) < FOOT && spot.normal.y.abs() < WALL_SLOPE;
        let crawler = land(host, &Spot { point: behind, ..*spot }, is_at_foot)
            .or_else(|| land(host, spot, is_at_foot))?;
        Some(Root { crawler, birth: 0.0, is_at_foot, is_found: false, old_length: None })
    })
}

fn has_headway(host: &Host, spot: &Spot) -> bool {
    let above = spot.point + spot.normal * 0.2 + Vec3::Y * HEADWAY;
    host.rays.connects(spot.point + spot.normal * 0.2, above) && host.is_backed(above, spot.normal)
}

fn land(host: &Host, spot: &Spot, is_at_foot: bool) -> Option<Crawler> {
    let on_ground = spot.point - Vec3::Y * (host.clearance(spot.point) - 0.01);
    let points = is_at_foot.then_some(on_ground).into_iter().chain([spot.point]);
    points.filter_map(|point| Crawler::land(host, point, spot.normal, Vec3::Y)).find(|crawler| {
        host.has_footing(crawler.point, crawler.normal) && host.is_allowed(&[crawler.point])
    })
}
