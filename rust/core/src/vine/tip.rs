//! A growing tip, and how it chooses its next step.

use std::f32::consts::PI;

use glam::Vec3;

use super::crawl::Crawler;
use super::drift::Drift;
use super::host::{Host, WALL_SLOPE};
use super::room::Room;
use crate::math::{along_plane, turned};

/// How hard a step is drawn toward the steepest line, against 1 for going straight on.
const CLIMB: f32 = 0.9;
/// The most that it wanders from that line, in radians.
const WANDER: f32 = 0.6;
/// What is left of its lean after a meter, by which a fan of stems bends upward.
const LEAN_KEPT: f32 = 0.78;
/// A corner draws stems from within the first distance, in meters, and lets go within the second.
const CORNER_RANGE: [f32; 2] = [0.95, 0.25];
const CORNER_PULL: f32 = 0.45;
const CROWD_PUSH: f32 = 0.7;
/// The turns that it tries, in radians, when its way is barred.
const DEFLECTIONS: [f32; 5] = [0.5, 1.0, 1.55, -0.8, -1.55];
/// Stems keep this far from glass and doors, in meters, so that there is room for leaves.
const BERTH: f32 = 0.04;
/// A stem ends this near the next storey's piece, in meters, and within the second if it climbs by
/// less than the third, as a sine.
const SEAM: [f32; 3] = [0.05, 0.35, 0.5];
/// A surface whose normal rises more than this has no steepest line.
const FLAT_TOP: f32 = 0.93;
/// How far a stem goes on over a flat top, in meters.
const TOP_RUN: f32 = 1.3;

pub struct Tip {
    pub stem: usize,
    pub crawler: Crawler,
    /// Meters so far, and in all.
    pub length: f32,
    pub limit: f32,
    /// Meters of it for each meter of the longest stem.
    pub pace: f32,
    pub birth: f32,
    /// Its angle from the steepest line, in radians. Past a right angle it trails downward.
    pub lean: f32,
    /// 1 or −1: the way that it turns first when barred.
    pub hand: f32,
    /// How far it goes on under an overhang, in meters.
    pub daring: f32,
    pub seeks_corners: bool,
    /// Meters since it last was on a wall, and steps in a row among other stems.
    pub off_wall: f32,
    pub crowded: u8,
    /// How many of its stem's last nodes are such steps.
    pub idle: usize,
    /// On an old plant.
    pub bough: Option<Bough>,
}

/// What the tip of an old plant has besides.
#[derive(Clone, Copy)]
pub struct Bough {
    /// Its pace from the first row on.
    pub pace: f32,
    /// Its length at its next fork, and the side of that.
    pub forks_at: f32,
    pub side: f32,
    pub generation: u8,
    pub tries: u8,
}

impl Tip {
    /// Takes a step of at most `length` meters, and says whether it could.
    pub fn advance(&mut self, host: &Host, room: &Room, drift: &Drift, length: f32) -> bool {
        let below_seam = host.below_seam(self.crawler.point);
        if below_seam < SEAM[0] || below_seam < SEAM[1] && self.crawler.heading.y.abs() < SEAM[2] {
            return false;
        }
        let (from, heading) = (self.crawler, self.steer(host, room, drift));
        let turns = std::iter::once(0.0).chain(DEFLECTIONS.map(|angle| angle * self.hand));
        let next = turns.into_iter().find_map(|angle| {
            let heading = if angle == 0.0 { heading } else { turned(heading, from.normal, angle) };
            let next = from.step(host, heading, length)?;
            let is_fit = host.is_allowed(&[from.point, next.point - BERTH, next.point + BERTH])
                && host.has_footing(next.point, next.normal);
            is_fit.then_some((next, angle))
        });
        let Some((next, angle)) = next else { return false };
        if angle * self.hand < 0.0 {
            self.hand = -self.hand;
        }
        let moved = next.point.distance(from.point);
        let (is_under, is_on_top) = (next.normal.y < -WALL_SLOPE, next.normal.y > FLAT_TOP);
        // Having crossed a top, it spills down the far side.
        if self.off_wall > 0.0
            && !is_under
            && !is_on_top
            && next.heading.y < -0.6
            && from.normal.y > 0.0
        {
            self.lean = PI;
        } else if self.lean.abs() < PI / 2.0 {
            self.lean *= 1.0 - (1.0 - LEAN_KEPT) * moved;
        }
        self.off_wall = if is_under || is_on_top { self.off_wall + moved } else { 0.0 };
        self.crowded =
            if room.is_taken(next.point, self.stem) { self.crowded.saturating_add(1) } else { 0 };
        self.length += moved;
        self.birth += moved / self.pace;
        self.crawler = next;
        self.off_wall <= if is_under { self.daring } else { TOP_RUN }
    }

    fn steer(&self, host: &Host, room: &Room, drift: &Drift) -> Vec3 {
        let Crawler { point, normal, heading, .. } = self.crawler;
        let wander = WANDER * drift.wander(self.stem, self.length);
        if normal.y < -WALL_SLOPE || normal.y > FLAT_TOP {
            return turned(heading, normal, wander * 0.4);
        }
        let uphill = along_plane(Vec3::Y, normal);
        let mut wish = heading + turned(uphill, normal, self.lean + wander) * CLIMB;
        if self.seeks_corners
            && self.lean.abs() < PI / 2.0
            && normal.y < WALL_SLOPE
            && let Some(toward) = host.toward_corner(point, normal, CORNER_RANGE[0])
        {
            let is_there = host.toward_corner(point, normal, CORNER_RANGE[1]).is_some();
            wish = match is_there {
                true => heading + turned(uphill, normal, wander / 2.0) * CLIMB,
                false => wish + toward * CORNER_PULL,
            };
        }
        let aside = normal.cross(heading);
        for way in [aside, -aside] {
            if room.is_taken(point + (heading + way * 0.6) * room.cell, self.stem) {
                wish -= way * CROWD_PUSH * 0.5;
            }
        }
        along_plane(wish, normal)
    }
}
