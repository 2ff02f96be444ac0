//! The edges that curtains can hang from: eaves, bands and wall tops.

use glam::Vec3;
use rayon::prelude::*;

use super::Host;
use crate::math::Bounds;
use crate::nearby::Nearby;
use crate::ranking::Ranking;
use crate::surface::Kind;

/// In meters: between lips, out from the edge, the least free fall under one, the least
/// onto a roof, and the least height above the ground.
const SPACING: f32 = 0.115;
const STAND_OUT: f32 = 0.025;
const FALL: f32 = 0.25;
const ROOF_FALL: f32 = 0.8;
const MIN_HEIGHT: f32 = 1.2;
/// Of two edges this near above each other, such as a board's, the upper one counts.
const STACKED: f32 = 0.35;
/// An edge is a band, not a brick, if it has this many other lips within this many meters.
const BAND: (usize, f32) = (6, 0.8);
/// The next lip along a band is at most this far off, in meters.
const HOP: f32 = 0.32;
/// Hollows in an edge up to this deep, such as those between tiles, are bridged.
const SCALLOP: f32 = 0.09;
/// A level run has this many lips each way, and rises less than this many meters over them.
const LEVEL_RUN: (usize, f32) = (4, 0.15);
/// Edges are sampled more thinly on a model that would have more lips than this.
const MAX_LIPS: f32 = 400_000.0;

#[derive(Clone, Copy)]
pub struct Lip {
    pub point: Vec3,
    /// Level, away from the building.
    pub outward: Vec3,
    /// How far it stands out from the wall under it, in meters.
    pub overhang: f32,
    /// How steeply its band climbs, as a sine.
    pub slope: f32,
}

pub struct Lips {
    pub all: Vec<Lip>,
    nearby: Nearby,
}

impl Lips {
    pub fn new(host: &Host) -> Lips {
        let edges = &host.site.level_edges;
        let length: f32 = edges.iter().map(|[from, to]| from.distance(*to)).sum();
        let spacing = (SPACING * 1.04).max(length / MAX_LIPS);
        let mut found: Vec<Lip> = (edges.par_iter())
            .flat_map_iter(|&[from, to]| {
                let count = (from.distance(to) / spacing + 0.3).floor().max(1.0);
                let side = (to - from).cross(Vec3::Y).normalize_or(Vec3::X);
                (0..count as usize).filter_map(move |at| {
                    let point = from.lerp(to, (at as f32 + 0.5) / count);
                    [side, -side].into_iter().find_map(|outward| lip(host, point, outward))
                })
            })
            .collect();
        found.sort_falling(|own| own.point.y);

        let mut thinned = Lips { all: Vec::new(), nearby: Nearby::default() };
        for lip in found {
            let crowds = |other: usize| {
                let apart = thinned.all[other].point - lip.point;
                apart.with_y(0.0).length() < SPACING * 0.8
            };
            if !thinned.nearby.within(lip.point, STACKED).any(crowds) {
                thinned.add(lip);
            }
        }
        let mut bands = Lips { all: Vec::new(), nearby: Nearby::default() };
        let in_band = |lip: &&Lip| {
            let beside = thinned.nearby.within(lip.point, BAND.1).filter(|&other| {
                let apart = thinned.all[other].point - lip.point;
                apart.dot(lip.outward).abs() < 0.2
                    && apart.y.abs() <= 1.6 * apart.with_y(0.0).length()
            });
            beside.count() > BAND.0
        };
        let evened = |lip: &Lip| {
            let (mut ahead, mut span) = (0.0f32, Bounds::EMPTY);
            for other in thinned.nearby.within(lip.point, HOP).map(|other| thinned.all[other].point)
            {
                let by = (other - lip.point).dot(lip.outward);
                ahead = if by < SCALLOP { ahead.max(by) } else { ahead };
                span.extend([other]);
            }
            let point = lip.point + lip.outward * ahead;
            let point = if host.rays.connects(lip.point, point) { point } else { lip.point };
            Lip { point, slope: span.size().normalize_or_zero().y, ..*lip }
        };
        let kept: Vec<Lip> = thinned.all.par_iter().filter(in_band).map(evened).collect();
        kept.into_iter().for_each(|lip| bands.add(lip));
        bands
    }

    /// The nearest lip within `range` that passes.
    pub fn nearest(&self, to: Vec3, range: f32, passes: impl Fn(usize) -> bool) -> Option<usize> {
        let distance = |lip: &usize| self.all[*lip].point.distance_squared(to);
        let near = self.nearby.within(to, range).filter(|&lip| passes(lip));
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The lip that follows along the band, to the right of `lip` if `way` is 1.
    pub fn next(&self, lip: usize, way: f32) -> Option<usize> {
        let Lip { point, outward, .. } = self.all[lip];
        let along = Vec3::Y.cross(outward) * way;
        self.nearest(point, HOP, |other| {
            let other = self.all[other];
            (other.point - point).dot(along) > SPACING / 3.0 && other.outward.dot(outward) > -0.1
        })
    }

    /// Whether its band is level for a stretch each way, as a gutter is and a gable's peak is not.
    pub fn is_in_level_run(&self, lip: usize) -> bool {
        [1.0, -1.0].into_iter().all(|way| {
            let mut run = std::iter::successors(Some(lip), |&lip| self.next(lip, way));
            run.nth(LEVEL_RUN.0).is_some_and(|end| {
                (self.all[end].point.y - self.all[lip].point.y).abs() < LEVEL_RUN.1
            })
        })
    }

    fn add(&mut self, lip: Lip) {
        self.nearby.add(lip.point);
        self.all.push(lip);
    }
}

fn lip(host: &Host, on_edge: Vec3, outward: Vec3) -> Option<Lip> {
    let point = on_edge + outward * STAND_OUT;
    let is_lip = host.clearance(point) > MIN_HEIGHT
        && host.below_seam(point) > STACKED
        && host.rays.is_clear(point, Vec3::NEG_Y, FALL)
        && host.rays.is_clear(point, Vec3::Y, FALL)
        && host.rays.is_clear(point, outward, 1.5)
        && host.rays.is_clear(point - Vec3::Y * FALL, outward, 1.5)
        && host.has_footing(point, outward)
        && host.is_allowed(&[point]);
    let wall =
        is_lip.then(|| host.rays.first_hit(point - Vec3::Y * FALL * 1.6, -outward, 3.0))??;
    // Nothing hangs from a ridge tile down a roof.
    let is_over_roof = host
        .rays
        .first_hit(point, Vec3::NEG_Y, ROOF_FALL)
        .is_some_and(|hit| host.face(hit).kind == Kind::Roof);
    (!is_over_roof).then_some(Lip { point, outward, overhang: wall.distance, slope: 0.0 })
}
