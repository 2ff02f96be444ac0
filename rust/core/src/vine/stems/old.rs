//! Old plants: trunks that fork into a fan, and go round what bars their way to the roof.

use glam::Vec3;

use super::Growing;
use crate::math::{along_plane, turned};
use crate::vine::crawl::Crawler;
use crate::vine::plant::{Habit, Node};
use crate::vine::roots::Root;
use crate::vine::schedule::{FIRST_GROWN, FULLY_GROWN};
use crate::vine::tip::{Bough, Tip};

/// The angles of the trunks that leave a root, and of a bough, from the steepest line in radians.
const TRUNK_LEANS: [f32; 2] = [-0.22, 0.3];
const BOUGH_LEAN: [f32; 2] = [0.55, 1.15];
/// An old stem keeps to the schedule's first row, and has its whole length at this much growth.
const GROWN_UP: f32 = 2.9;
/// Meters between forks, and a bough's share of the length that its stem has left.
const FORK_GAP: [f32; 2] = [0.8, 1.6];
const BOUGH_LENGTH: [f32; 2] = [0.5, 1.0];
/// A bough's boughs fork no more.
const GENERATIONS: u8 = 2;
/// How often a barred trunk starts again, and from how many nodes back at most.
const TRIES: u8 = 4;
const BACK: f32 = 12.0;
/// How far it goes on under eaves, in meters.
const DARING: f32 = 2.2;

impl Growing<'_> {
    pub(super) fn sprout_old(&mut self, root: &Root, length: f32) {
        let pace = self.reach * ((length - FIRST_GROWN) / (GROWN_UP - FIRST_GROWN)).max(1.0);
        for lean in TRUNK_LEANS {
            let lean = lean * self.dice.between([0.6, 1.4]);
            let heading = turned(root.crawler.heading, root.crawler.normal, lean);
            let mut crawler = root.crawler;
            crawler.heading = heading;
            let (forks_at, side) = (self.dice.between(FORK_GAP), lean.signum());
            let bough = Some(Bough { pace, forks_at, side, generation: 0, tries: TRIES });
            let tip = self.start(Habit::Old, crawler, root.birth, None);
            let (pace, limit) = (self.reach, self.reach * length);
            self.tips.push(Tip { lean, pace, limit, daring: DARING, bough, ..tip });
        }
    }

    /// Before each step.
    pub(super) fn tend_bough(&mut self, tip: &mut Tip) {
        let Some(bough) = &mut tip.bough else { return };
        tip.pace = if tip.birth < FIRST_GROWN - 1e-3 { self.reach } else { bough.pace };
        if tip.length < bough.forks_at || bough.generation >= GENERATIONS {
            return;
        }
        bough.forks_at += self.dice.between(FORK_GAP) * f32::from(1 + bough.generation) * 1.2;
        let forks_at = self.dice.between(FORK_GAP);
        let own = Bough { forks_at, generation: bough.generation + 1, tries: 1, ..*bough };
        bough.side *= if self.dice.chance(0.7) { -1.0 } else { 1.0 };
        let limit = (tip.limit - tip.length) * self.dice.between(BOUGH_LENGTH);
        if tip.crowded == 0 && tip.crawler.normal.y > -0.4 {
            self.fork(tip, 0, own, limit);
        }
    }

    /// When a tip has ended.
    pub(super) fn go_round(&mut self, tip: &Tip) {
        let left = tip.limit - tip.length;
        if let Some(bough) = tip.bough.filter(|bough| bough.tries > 0 && left > 1.0) {
            let on_wall = |node: &Node| node.normal.y > -0.4;
            let under = self.stems[tip.stem].nodes.iter().rev().position(on_wall).unwrap_or(0);
            let back = under + self.dice.between([2.0, BACK]) as usize;
            let forks_at = self.dice.between(FORK_GAP);
            let own = Bough { forks_at, side: -bough.side, tries: bough.tries - 1, ..bough };
            self.fork(tip, back, own, left + back as f32 * super::STEP);
        }
    }

    fn fork(&mut self, tip: &Tip, back: usize, bough: Bough, limit: f32) {
        let index = self.stems[tip.stem].nodes.len().saturating_sub(1 + back);
        let Node { point, normal, .. } = self.stems[tip.stem].nodes[index];
        let lean = bough.side * self.dice.between(BOUGH_LEAN);
        let heading = turned(along_plane(Vec3::Y, normal), normal, lean);
        if let Some(crawler) = Crawler::branch(self.host, point, normal, heading)
            && tip.birth < FULLY_GROWN - 0.3
            && self.nodes < self.budget
        {
            let own = self.start(Habit::Old, crawler, tip.birth, Some((tip.stem, index)));
            self.forks.push(Tip { lean, limit, daring: DARING, bough: Some(bough), ..own });
        }
    }
}
