//! Runners along eaves and bands, and the strands that hang from them.

use glam::Vec3;

use super::Settings;
use super::crawl::LIFT;
use super::drift::Drift;
use super::host::{Host, Lip, Lips};
use super::plant::{Habit, Node, Stem, swing};
use super::schedule::{FIRST_GROWN, FULLY_GROWN, ROWS, strand_birth};
use crate::math::ramp;
use crate::nearby::Nearby;
use crate::random::Dice;
use crate::ranking::Ranking;

/// A stem this near a lip, in meters, may send a runner along it, if it is lusher there than this.
const TOUCH: f32 = 0.16;
const MIN_LUSHNESS: f32 = -0.1;
/// A runner's length each way, in meters.
const RUN: [f32; 2] = [0.5, 1.4];
/// Runners also root in gutters: this far apart in meters, and between these births.
const GUTTER_SPACING: f32 = 2.3;
const GUTTER_BIRTH: [f32; 2] = [1.05, 1.7];
/// Eaves come before bands by up to this much growth, and by this much of the score.
const BAND_DELAY: f32 = 1.2;
const EAVE_BONUS: f32 = 4.0;
/// The chance of a long strand at a runner's node, on a band and on an eave.
const LONG_SHARE: [f32; 2] = [0.25, 0.6];
/// Long and short strands as shares of the longest. Past 1 is 1, and the shortest are none.
const LONG: [f32; 2] = [0.5, 1.4];
const SHORT: [f32; 2] = [0.0, 0.36];
/// A strand's nodes down to each row of the table.
const STEPS_PER_ROW: usize = 4;
/// How far a strand drifts aside, and a wind of strength 1 carries it, for each meter of its length.
const DRIFT: f32 = 0.13;
const SWAY: f32 = 0.14;
/// Strands stay this far above the ground and round what is kept clear, in meters.
const MIN_HEIGHT: f32 = 0.15;
const BERTH: f32 = 0.05;

struct Start {
    lip: usize,
    birth: f32,
    parent: Option<(usize, usize)>,
}

pub struct Curtains<'a> {
    lips: &'a Lips,
    is_taken: Vec<bool>,
    waiting: Vec<Start>,
    reach: f32,
}

impl<'a> Curtains<'a> {
    pub fn new(
        host: &Host,
        lips: &'a Lips,
        settings: &Settings,
        drift: &Drift,
        dice: &mut Dice,
    ) -> Curtains<'a> {
        let mut scored: Vec<(f32, usize)> = (lips.all.iter().enumerate())
            .filter(|_| settings.finds_roots)
            .map(|(at, lip)| {
                (
                    drift.lushness(lip.point)
                        + host.wetness(lip.point, Vec3::Y)
                        + EAVE_BONUS * eave(lip),
                    at,
                )
            })
            .collect();
        scored.sort_falling(|own| own.0);
        let spacing = GUTTER_SPACING / settings.density.sqrt();
        let mut taken = Nearby::default();
        let waiting = (scored.into_iter())
            .filter(|&(_, lip)| {
                let point = lips.all[lip].point;
                !taken.has_any_within(point, spacing)
                    && lips.is_in_level_run(lip)
                    && taken.add_if_alone(point, spacing)
            })
            .map(|(_, lip)| Start {
                lip,
                birth: dice.between(GUTTER_BIRTH)
                    + BAND_DELAY * (1.0 - eave(&lips.all[lip])) * dice.roll().sqrt(),
                parent: None,
            })
            .collect();
        Curtains { is_taken: vec![false; lips.all.len()], lips, waiting, reach: settings.reach }
    }

    /// Notes a stem's node, which may have come to a lip.
    pub fn touch(&mut self, node: Node, parent: (usize, usize)) {
        if let Some(lip) = self.lips.nearest(node.point, TOUCH, |lip| !self.is_taken[lip]) {
            self.waiting.push(Start { lip, birth: node.birth, parent: Some(parent) });
        }
    }

    /// Adds the whole of each curtain that starts by `until`, while `spare` nodes last.
    pub fn hang(
        &mut self,
        host: &Host,
        drift: &Drift,
        dice: &mut Dice,
        stems: &mut Vec<Stem>,
        until: f32,
        mut spare: usize,
    ) {
        let due: Vec<Start> = self.waiting.extract_if(.., |start| start.birth <= until).collect();
        for start in due {
            let lushness = drift.lushness(self.lips.all[start.lip].point);
            if self.is_taken[start.lip]
                || spare == 0
                || start.parent.is_some() && lushness < MIN_LUSHNESS
            {
                continue;
            }
            let known = stems.len();
            for way in [1.0, -1.0] {
                let length = dice.between(RUN)
                    * self.reach.min(1.0)
                    * (0.75 + 0.75 * eave(&self.lips.all[start.lip]));
                self.run(host, &start, way, length, stems, dice);
            }
            spare = spare.saturating_sub(stems[known..].iter().map(|stem| stem.nodes.len()).sum());
        }
    }

    fn run(
        &mut self,
        host: &Host,
        start: &Start,
        way: f32,
        length: f32,
        stems: &mut Vec<Stem>,
        dice: &mut Dice,
    ) {
        let first = self.lips.all[start.lip];
        let from = start.parent.map_or(first.point, |(stem, node)| stems[stem].nodes[node].point);
        let mut nodes = vec![Node::new(from, facing(first), start.birth)];
        let (mut lips, mut run) = (Vec::new(), 0.0);
        let mut next = if start.parent.is_some() && way > 0.0 {
            Some(start.lip)
        } else {
            self.lips.next(start.lip, way)
        };
        while let Some(index) = next.filter(|&index| !self.is_taken[index] && run < length) {
            let (lip, last) = (self.lips.all[index], nodes[nodes.len() - 1]);
            let step = lip.point.distance(last.point);
            let birth = last.birth + step / self.reach.min(1.0);
            if birth > FULLY_GROWN
                || !host.rays.connects(last.point, lip.point)
                || !host.is_allowed(&[last.point, lip.point])
            {
                break;
            }
            nodes.push(Node::new(lip.point, facing(lip), birth));
            lips.push(lip);
            self.is_taken[index] = true;
            run += step;
            next = self.lips.next(index, way);
        }
        if lips.is_empty() {
            return;
        }
        self.is_taken[start.lip] = true;
        let runner = stems.len();
        stems.push(Stem { habit: Habit::Runner, nodes, parent: start.parent });
        let mut follows_long = false;
        for (at, &lip) in lips.iter().enumerate() {
            // Two long strands side by side would read as one lump.
            let is_long = !follows_long && dice.chance(LONG_SHARE[usize::from(eave(&lip) > 0.5)]);
            follows_long = is_long;
            let share = match is_long {
                true => dice.between(LONG).min(1.0),
                false => dice.between(SHORT),
            };
            let nodes = self.strand(host, lip, stems[runner].nodes[at + 1].birth, share, dice);
            if nodes.len() > 1 {
                stems.push(Stem { habit: Habit::Strand, nodes, parent: Some((runner, at + 1)) });
            }
        }
    }

    /// A strand that is `share` of the longest one's length at every number.
    fn strand(
        &self,
        host: &Host,
        lip: Lip,
        earliest: f32,
        share: f32,
        dice: &mut Dice,
    ) -> Vec<Node> {
        let mut nodes = vec![Node::new(lip.point, lip.outward, earliest.max(FIRST_GROWN))];
        let along = Vec3::Y.cross(lip.outward);
        let longest = ROWS[2].2 * self.reach * share;
        let (mut hung, mut bend) = (0.0, dice.within(DRIFT));
        let marks = ROWS.windows(2).flat_map(|rows| {
            let step = (rows[1].2 - rows[0].2) / STEPS_PER_ROW as f32;
            (1..=STEPS_PER_ROW).map(move |count| rows[0].2 + step * count as f32)
        });
        for length in
            marks.map(|mark| mark * self.reach).take_while(|&length| length <= longest + 1e-4)
        {
            let last = nodes[nodes.len() - 1];
            bend = dice.within(DRIFT) - 0.4 * bend;
            let point = last.point + (along * bend - Vec3::Y).normalize() * (length - hung);
            let birth = strand_birth(length / share / self.reach)
                .max(last.birth + (length - hung) / self.reach);
            let gap = host.rays.first_hit(point, -lip.outward, 1.0).map_or(1.0, |hit| hit.distance);
            // What hangs close to a wall has no room to swing.
            let sway = SWAY * length * (0.15 + 0.85 * ramp(0.05, 0.35, gap));
            let stacking = swing(sway) + BERTH;
            let is_free = birth <= FULLY_GROWN + 1e-4
                && host.clearance(point) > MIN_HEIGHT
                && host.rays.connects(last.point, point - Vec3::Y * LIFT)
                && host.rays.connects(last.point, point)
                && host.is_allowed(&[last.point, point - stacking, point + stacking])
                && host.front.is_none_or(|_| host.has_footing(point, lip.outward));
            if !is_free {
                break;
            }
            nodes.push(Node { sway, ..Node::new(point, lip.outward, birth) });
            hung = length;
        }
        nodes
    }
}

/// 0 on a band or a gable's verge, and 1 on an eave.
fn eave(lip: &Lip) -> f32 {
    ramp(0.12, 0.35, lip.overhang) * ramp(0.6, 0.3, lip.slope)
}

/// The way that a runner's leaves face: out over the edge, and up.
fn facing(lip: Lip) -> Vec3 {
    (lip.outward + Vec3::Y * 0.35).normalize()
}
