//! Which nodes send out side shoots, and when.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::PI;

use glam::Vec3;

use super::{Growing, STEP, millimeters};
use crate::math::{along_plane, ramp, turned};
use crate::nearby::Nearby;
use crate::vine::crawl::Crawler;
use crate::vine::plant::{Habit, Node};
use crate::vine::tip::Tip;

/// A side shoot's length in meters, and its angle from its stem in radians.
const SHOOT_LENGTH: [f32; 2] = [0.45, 1.3];
const SHOOT_ANGLE: [f32; 2] = [0.7, 1.5];
/// The share of a runner's nodes that send a shoot over the edge, and its length in meters.
const CREST_SHARE: f32 = 0.45;
const CREST_LENGTH: [f32; 2] = [0.3, 0.9];
/// Buds break in the order of a score, in meters: their birth, their distance from a main stem,
/// lushness and luck, each times its weight. Near a root they wait, so that a plant widens upward.
const BUD_BIRTH: f32 = 0.1;
const BUD_SPREAD: f32 = 1.9;
const BUD_LUSHNESS: f32 = 0.9;
const BUD_LUCK: f32 = 0.25;
const BUD_FOOT: f32 = 0.9;
/// Under another piece they come sooner, so that a storey doesn't thin out below the next.
const BUD_SEAM: f32 = 0.5;
/// How far shoots spread from a main stem, in meters, where it is least and most lush.
const SPREAD: [f32; 2] = [0.4, 2.0];

/// Under this height on a whole building, buds break only within the second plus their height of a root, in meters.
const FOOT: (f32, f32) = (1.6, 0.1);

/// A place where a side shoot may start.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Bud {
    /// In millimeters of growth.
    turn: i32,
    stem: u32,
    node: u32,
    is_left: bool,
}

impl Growing<'_> {
    pub fn break_buds(&mut self, now: f32) {
        while let Some(&Reverse((due, stem, index))) = self.resting.peek()
            && due <= millimeters(now)
        {
            self.resting.pop();
            let node = self.stems[stem as usize].nodes[index as usize];
            if self.stems[stem as usize].habit == Habit::Runner && self.dice.chance(CREST_SHARE) {
                let tip = self.crest((stem as usize, index as usize), now);
                self.tips.extend(tip);
            }
            let (lushness, spread) =
                (self.drift.lushness(node.point), self.spread(stem as usize, index as usize));
            if spread > SPREAD[0] + (SPREAD[1] - SPREAD[0]) * ramp(-0.7, 0.7, lushness) {
                continue;
            }
            let height = self.host.clearance(node.point);
            let is_astray =
                |feet: &Nearby| !feet.has_any_within(node.point.with_y(0.0), FOOT.1 + height);
            if height < FOOT.0 && self.feet.as_ref().is_some_and(is_astray) {
                continue;
            }
            let sector = self.room.sector(node.point, node.normal);
            self.buds.resize_with(self.buds.len().max(sector + 1), BinaryHeap::new);
            let turn = BUD_BIRTH * node.birth + BUD_SPREAD * spread - BUD_LUSHNESS * lushness
                + BUD_FOOT * ramp(1.0, 0.2, self.host.clearance(node.point))
                - BUD_SEAM * ramp(1.6, 0.3, self.host.below_seam(node.point));
            for is_left in [true, false] {
                let turn = millimeters(turn + self.dice.within(BUD_LUCK));
                self.buds[sector].push(Reverse(Bud { turn, stem, node: index, is_left }));
            }
        }
        for sector in 0..self.buds.len() {
            let mut spare = self.room.spare(sector, now + 2.0 * STEP);
            while spare > 0.0
                && self.nodes < self.budget
                && let Some(Reverse(bud)) = self.buds[sector].pop()
            {
                let Some(mut tip) = self.shoot(&bud, now) else { continue };
                // Its first steps come at once, so that the next bud finds the place taken.
                let lives = self.lengthen(&mut tip, now + 2.0 * STEP);
                if !lives && self.stems[tip.stem].nodes.len() == 1 {
                    self.stems.pop();
                    self.spreads.pop();
                    self.nodes -= 1;
                } else {
                    spare -= if lives { tip.limit } else { tip.length } / self.room.cell;
                    self.tips.extend(lives.then_some(tip));
                }
            }
        }
    }

    /// A shoot that goes up from a runner and over the edge, whatever room the roof has.
    fn crest(&mut self, parent: (usize, usize), now: f32) -> Option<Tip> {
        let Node { point, normal, .. } = self.stems[parent.0].nodes[parent.1];
        let crawler = Crawler::branch(self.host, point, normal, Vec3::Y)?;
        let (lean, limit) =
            (self.dice.within(0.7), self.dice.between(CREST_LENGTH) * self.reach.min(1.0));
        Some(Tip { lean, limit, ..self.start(Habit::Shoot, crawler, now, Some(parent)) })
    }

    fn shoot(&mut self, bud: &Bud, now: f32) -> Option<Tip> {
        let parent = (bud.stem as usize, bud.node as usize);
        let nodes = &self.stems[parent.0].nodes;
        let Node { point, normal, .. } = nodes[parent.1];
        let along = along_plane(point - nodes[parent.1 - 1].point, normal);
        let angle = self.dice.between(SHOOT_ANGLE) * if bud.is_left { 1.0 } else { -1.0 };
        let heading = turned(along, normal, angle);
        if self.room.is_taken(point + heading * self.room.cell * 1.3, usize::MAX) {
            return None;
        }
        let crawler = Crawler::branch(self.host, point, normal, heading)?;
        let uphill = along_plane(Vec3::Y, crawler.normal);
        let lean = libm::atan2f(uphill.cross(heading).dot(crawler.normal), uphill.dot(heading));
        // What starts out downward trails, and the rest bends up.
        let lean = if lean.abs() > 0.7 * PI { lean } else { lean.clamp(-1.3, 1.3) };
        let limit = self.dice.between(SHOOT_LENGTH) * self.reach.min(1.0);
        let birth = now + self.dice.between([0.0, STEP / 2.0]);
        Some(Tip { lean, limit, ..self.start(Habit::Shoot, crawler, birth, Some(parent)) })
    }
}
