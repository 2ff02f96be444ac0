//! Grows all stems together, step by step, so that each knows only what was there before it.

mod buds;
mod old;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use buds::Bud;

use super::Settings;
use super::crawl::Crawler;
use super::curtains::Curtains;
use super::drift::Drift;
use super::girth::thicken;
use super::host::{Host, WALL_SLOPE};
use super::plant::{Habit, Node, Stem};
use super::room::Room;
use super::roots::Root;
use super::schedule::{FULLY_GROWN, ROWS};
use super::tip::Tip;
use crate::math::turned;
use crate::nearby::Nearby;
use crate::random::Dice;

/// In meters.
pub const STEP: f32 = 0.12;
/// The angles from the steepest line, in radians, of the stems that leave a root at the wall's foot.
const FAN: [f32; 3] = [0.12, 0.8, -0.75];
/// The share of that where they go from storey to storey in a kit.
const STOREY_FAN: f32 = 0.45;
/// The pace of all but a root's first stem.
const LESSER_PACE: [f32; 2] = [0.6, 0.92];
/// A bud waits at least this long, in meters of growth.
const BUD_REST: f32 = 0.15;
/// A runner counts as this many meters from a main stem.
const RUNNER_SPREAD: f32 = 0.55;
/// Under this lushness a root's first stem slows, down to the pace of its others.
const VIGOR: f32 = -0.3;
/// How far a stem goes on under an overhang, in meters: most do, and the daring ones.
const UNDER_RUN: [f32; 2] = [0.35, 1.5];
const DARING_SHARE: f32 = 0.45;
/// A stem ends after this many steps in a row among others.
const SHOOT_PATIENCE: u8 = 2;
const MAIN_PATIENCE: u8 = 9;

pub struct GrownStems {
    pub stems: Vec<Stem>,
    pub room: Room,
    /// The stem length at which the budget of nodes ran out.
    pub cut_off: Option<f32>,
}

struct Growing<'a> {
    host: &'a Host<'a>,
    drift: &'a Drift,
    dice: &'a mut Dice,
    reach: f32,
    budget: usize,
    room: Room,
    curtains: Curtains<'a>,
    stems: Vec<Stem>,
    /// For each stem: meters of shoots between it and a main stem.
    spreads: Vec<f32>,
    nodes: usize,
    tips: Vec<Tip>,
    /// Nodes that are too young to bud, the oldest first.
    resting: BinaryHeap<Reverse<(i32, u32, u32)>>,
    /// Under the roots at the foot of a whole building. Elsewhere that stays bare.
    feet: Option<Nearby>,
    /// Boughs that start in this round.
    forks: Vec<Tip>,
    /// For each sector.
    buds: Vec<BinaryHeap<Reverse<Bud>>>,
}

pub fn grow(
    host: &Host,
    room: Room,
    curtains: Curtains,
    roots: &[Root],
    settings: &Settings,
    drift: &Drift,
    dice: &mut Dice,
) -> GrownStems {
    let (stems, spreads, tips, resting, buds) = Default::default();
    let (reach, budget) = (settings.reach, settings.node_budget());
    let mut growing = Growing {
        host,
        drift,
        dice,
        reach,
        budget,
        room,
        curtains,
        stems,
        spreads,
        nodes: 0,
        tips,
        resting,
        buds,
        feet: roots.iter().any(|root| root.old_length.is_some()).then(Nearby::default),
        forks: Vec::new(),
    };
    roots.iter().take(budget / FAN.len()).for_each(|root| growing.sprout(root));
    let rounds = (FULLY_GROWN / STEP).round() as usize;
    let cut_off = (1..=rounds).map(|round| round as f32 * STEP).find(|&until| {
        growing.break_buds(until - STEP);
        let mut tips = std::mem::take(&mut growing.tips);
        tips.retain_mut(|tip| growing.lengthen(tip, until));
        tips.append(&mut growing.forks);
        growing.tips = tips;
        growing.hang_curtains(until);
        growing.nodes >= budget
    });
    let Growing { mut stems, room, .. } = growing;
    thicken(&mut stems);
    GrownStems { stems, room, cut_off }
}

impl Growing<'_> {
    fn sprout(&mut self, root: &Root) {
        self.feet.iter_mut().for_each(|feet| feet.add(root.crawler.point.with_y(0.0)));
        if let Some(length) = root.old_length {
            return self.sprout_old(root, length);
        }
        let hand = self.dice.side();
        let lushness = self.drift.lushness(root.crawler.point);
        let crosses = self.host.at_crossing(root.crawler.point) > 0.0;
        let is_weak = root.is_found
            && !crosses
            && lushness < VIGOR
            && self
                .stems
                .iter()
                .filter(|stem| stem.habit == Habit::Main)
                .nth(2 * FAN.len())
                .is_some();
        let count = if root.is_at_foot { 2 + usize::from(self.dice.chance(0.5)) } else { 2 };
        for (number, lean) in FAN[..count].iter().enumerate() {
            let lean = lean * (hand + self.dice.within(0.45));
            let lean = if crosses || self.host.is_raised() { lean * STOREY_FAN } else { lean };
            let pace = self.reach
                * if number == 0 && !is_weak { 1.0 } else { self.dice.between(LESSER_PACE) };
            let mut crawler = root.crawler;
            crawler.heading = turned(crawler.heading, crawler.normal, lean);
            let tip = self.start(Habit::Main, crawler, root.birth, None);
            self.tips.push(Tip { lean, pace, seeks_corners: true, ..tip });
        }
    }

    fn start(
        &mut self,
        habit: Habit,
        crawler: Crawler,
        birth: f32,
        parent: Option<(usize, usize)>,
    ) -> Tip {
        let nodes = vec![Node::new(crawler.point, crawler.normal, birth)];
        self.stems.push(Stem { habit, nodes, parent });
        self.spreads.push(parent.map_or(0.0, |(stem, node)| self.spread(stem, node)));
        self.nodes += 1;
        Tip {
            stem: self.stems.len() - 1,
            crawler,
            length: 0.0,
            limit: f32::MAX,
            pace: self.reach.min(1.0),
            birth,
            lean: 0.0,
            hand: self.dice.side(),
            daring: UNDER_RUN[usize::from(self.dice.chance(DARING_SHARE))],
            seeks_corners: false,
            off_wall: 0.0,
            crowded: 0,
            idle: 0,
            bough: None,
        }
    }

    fn spread(&self, stem: usize, node: usize) -> f32 {
        self.spreads[stem]
            + if self.stems[stem].habit == Habit::Shoot { node as f32 * STEP } else { 0.0 }
    }

    /// Says whether the tip lives on.
    fn lengthen(&mut self, tip: &mut Tip, until: f32) -> bool {
        let is_main = self.stems[tip.stem].habit.is_woody();
        let is_last_round = until + STEP / 2.0 > FULLY_GROWN;
        while tip.birth < until - STEP / 2.0 || is_last_round {
            self.tend_bough(tip);
            let next_row = ROWS.iter().map(|row| row.1).find(|&row| row > tip.birth + 0.01);
            // A root's first stem has a node right at each row of the table.
            let length = match next_row {
                Some(row) if is_main && tip.pace == self.reach => {
                    STEP.min((row - tip.birth) * tip.pace)
                }
                _ => STEP,
            };
            let lives = tip.length < tip.limit
                && tip.birth + length / tip.pace <= FULLY_GROWN + 1e-4
                && self.nodes < self.budget
                && tip.advance(self.host, &self.room, self.drift, length)
                && (tip.bough.is_some()
                    || tip.crowded <= if is_main { MAIN_PATIENCE } else { SHOOT_PATIENCE });
            let nodes = &mut self.stems[tip.stem].nodes;
            if !lives {
                // A shoot's last steps among others would fill nothing.
                let idle = if is_main { 0 } else { tip.idle };
                nodes.truncate(nodes.len() - idle);
                self.nodes -= idle;
                self.go_round(tip);
                return false;
            }
            nodes.push(Node::new(tip.crawler.point, tip.crawler.normal, tip.birth));
            let index = nodes.len() - 1;
            self.nodes += 1;
            tip.idle = if tip.crowded > 0 { tip.idle + 1 } else { 0 };
            if is_main || tip.idle == 0 {
                self.note(tip.stem, index);
            }
        }
        true
    }

    /// Gives a new node its place and its buds.
    fn note(&mut self, stem: usize, index: usize) {
        let (node, habit) = (self.stems[stem].nodes[index], self.stems[stem].habit);
        self.room.claim(self.host, node, stem);
        if habit != Habit::Strand && node.normal.y > -WALL_SLOPE {
            self.resting.push(Reverse((
                millimeters(node.birth + BUD_REST),
                stem as u32,
                index as u32,
            )));
        }
        if habit.is_woody() || habit == Habit::Shoot {
            self.curtains.touch(node, (stem, index));
        }
    }

    fn hang_curtains(&mut self, until: f32) {
        let known = self.stems.len();
        let spare = self.budget.saturating_sub(self.nodes);
        self.curtains.hang(self.host, self.drift, self.dice, &mut self.stems, until, spare);
        self.spreads.resize(self.stems.len(), RUNNER_SPREAD);
        for stem in known..self.stems.len() {
            self.nodes += self.stems[stem].nodes.len();
            (1..self.stems[stem].nodes.len()).for_each(|index| self.note(stem, index));
        }
    }
}

fn millimeters(meters: f32) -> i32 {
    (meters * 1000.0) as i32
}
