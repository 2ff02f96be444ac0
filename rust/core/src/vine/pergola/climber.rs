//! The flowering climber on a pergola.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};

use super::{DEPTH, OVERHANG, POST, PergolaFrame, SIDE_GAP};
use crate::math::{along_plane, ramp, turned};
use crate::random::Dice;
use crate::vine::drift::Drift;
use crate::vine::girth::thicken;
use crate::vine::host::Host;
use crate::vine::leaves::{LEAN, SHAPES};
use crate::vine::plant::{Foliage, Habit, Leaf, Node, Plants, Stem, Tint};
use crate::vine::stems::STEP;
use crate::vine::weeds::FEATHERED;

/// The rise of one turn round a post, in meters.
const TWINE: [f32; 2] = [0.6, 0.95];
/// Its trunks are this much thicker than ivy's.
const STOUTNESS: f32 = 1.25;
/// Each trunk's runs over the top, and their steps for each meter of the pergola's width.
const RUNS: usize = 5;
const RUN_STEPS: [f32; 2] = [4.0, 8.5];
/// The share of a run's steps along the rim from which a spray hangs, its steps, and its sway.
const SPRAY_SHARE: f32 = 0.6;
const SPRAY_STEPS: [f32; 2] = [2.0, 7.0];
const SWAY_PER_STEP: f32 = 0.012;
/// How far anything hangs below the beams over the path, in meters.
const HANG: f32 = 0.14;
/// Cards' sides in meters.
const LEAF_SIZE: [f32; 2] = [0.22, 0.36];
const BLOSSOM_SIZE: [f32; 2] = [0.2, 0.46];

pub(super) struct Climber<'a> {
    pub frame: &'a PergolaFrame,
    pub drift: &'a Drift,
    pub leaf_size: f32,
    pub dice: &'a mut Dice,
    pub plants: Plants,
}

impl Climber<'_> {
    pub fn grow(mut self, host: &Host, posts: &[Affine3A; 4]) -> Plants {
        // Both outer posts, and one by the wall.
        for post in [0, 1, 2 + usize::from(self.dice.chance(0.5))] {
            let (x, z) = self.frame.corners()[post];
            let foot =
                posts[post].transform_point3(Vec3::Y * -0.5).y - self.frame.place.translation.y;
            let trunk = self.twine(x, z, foot);
            (0..RUNS).for_each(|run| self.run(trunk, Vec3::new(x, 0.0, z), run));
        }
        thicken(&mut self.plants.stems);
        for trunk in self.plants.stems.iter_mut().filter(|stem| stem.habit == Habit::Main) {
            trunk.nodes.iter_mut().for_each(|node| node.radius *= STOUTNESS);
        }
        for stem in self.plants.stems.clone() {
            stem.nodes.windows(2).for_each(|pair| self.dress(pair, stem.habit));
        }
        let (frame, to_frame) = (self.frame, self.frame.place.inverse());
        self.plants.leaves.retain(|leaf| {
            let corners = leaf.corners();
            let is_free = |&corner: &Vec3| {
                !frame.is_over_path(to_frame.transform_point3(corner))
                    && host.rays.connects(leaf.stalk, corner)
            };
            host.is_allowed(&corners) && corners.iter().all(is_free)
        });
        self.plants
    }

    /// Gives the trunk's number and its last node.
    fn twine(&mut self, x: f32, z: f32, foot: f32) -> (usize, usize) {
        let (mut angle, hand, turn) =
            (self.dice.roll() * TAU, self.dice.side(), self.dice.between(TWINE));
        let height = self.frame.top() + 0.02 - foot;
        let count = (height / turn * 8.0) as usize;
        let nodes = (0..=count).map(|step| {
            angle += hand * TAU / 8.0 * self.dice.between([0.5, 1.3]);
            let out = turned(Vec3::X, Vec3::Y, angle);
            let off = out * POST * (0.3 / out.abs().max_element() + 0.4);
            self.node(Vec3::new(x, foot + height * step as f32 / count as f32, z) + off, out)
        });
        let nodes = nodes.collect::<Vec<_>>();
        (self.add(Habit::Main, nodes, None), count)
    }

    /// A shoot from the top of a post. The first two keep to the rim, and the rest cross the rafters.
    fn run(&mut self, trunk: (usize, usize), mut at: Vec3, number: usize) {
        let room = Vec3::new(self.frame.half_width + OVERHANG, 1.0, DEPTH / 2.0 + OVERHANG * 0.8);
        let outward = at.signum();
        let wish = match number {
            0 => Vec3::new(-outward.x, 0.0, 0.7 * outward.z),
            1 => Vec3::new(0.9 * outward.x, 0.0, -outward.z),
            _ => turned(-at.normalize(), Vec3::Y, self.dice.within(0.9)),
        };
        let (mut nodes, mut rims) = (vec![self.plants.stems[trunk.0].nodes[trunk.1]], Vec::new());
        let mut aside = 0.0;
        for _ in 0..(self.dice.between(RUN_STEPS) * 2.0 * self.frame.half_width) as usize {
            aside = 0.7 * aside + self.dice.within(0.5);
            let next = (at + turned(wish.normalize(), Vec3::Y, aside) * STEP).clamp(-room, room);
            if next.distance(std::mem::replace(&mut at, next)) < STEP / 3.0 {
                break;
            }
            // At the rim, leaves look out at the street.
            let rim = at / room * (at / room) * (at / room);
            if (at / room).abs().max_element() > 0.95 {
                rims.push((nodes.len(), at, rim.normalize()));
            }
            let top = at.with_y(self.frame.top() + self.dice.between([0.01, 0.05]));
            nodes.push(self.node(top, Vec3::Y * 0.6 + rim * 1.6));
        }
        let run = self.add(Habit::Shoot, nodes, Some(trunk));
        for (node, at, outward) in rims {
            if self.dice.chance(SPRAY_SHARE) {
                self.spray((run, node), at, outward);
            }
        }
    }

    fn spray(&mut self, parent: (usize, usize), at: Vec3, outward: Vec3) {
        let mut nodes = vec![self.plants.stems[parent.0].nodes[parent.1]];
        for step in 1..=self.dice.between(SPRAY_STEPS) as u8 {
            let (step, drift) = (f32::from(step), outward.cross(Vec3::Y) * self.dice.within(0.025));
            let point = at.with_y(self.frame.top() - step * STEP * 0.9) + outward * 0.06 + drift;
            if self.frame.is_over_path(point) {
                break;
            }
            nodes.push(Node { sway: SWAY_PER_STEP * step, ..self.node(point, outward) });
        }
        self.add(Habit::Strand, nodes, Some(parent));
    }

    fn dress(&mut self, pair: &[Node], habit: Habit) {
        let node = pair[1];
        let height = (node.point.y - self.frame.place.translation.y) / self.frame.top();
        let swelling = ramp(-0.5, 0.5, self.drift.swelling(node.point));
        let (count, depth) = match habit {
            // In bunches, with bare trunk between them, and more toward the top.
            Habit::Main => (0.4 + 9.0 * ramp(0.45, 1.6, swelling * 0.6 + height), 0.2),
            Habit::Shoot => (3.0 + 3.5 * swelling, 0.12 + 0.3 * swelling),
            _ => (2.6, 0.07),
        };
        for _ in 0..(self.dice.roll() + count / (self.leaf_size * self.leaf_size)) as usize {
            let (share, lift) = (self.dice.roll(), self.dice.roll());
            let jitter = Vec3::new(self.dice.within(0.7), 0.0, self.dice.within(0.7));
            let normal = (node.normal + jitter + Vec3::Y * LEAN).normalize();
            let tip = turned(along_plane(Vec3::NEG_Y, normal), normal, self.dice.within(1.0));
            let size = self.dice.between(LEAF_SIZE)
                * self.leaf_size
                * if habit == Habit::Strand { 0.8 } else { 1.0 };
            let stalk = pair[0].point.lerp(node.point, share);
            self.plants.leaves.push(Leaf {
                base: stalk + normal * (0.02 + lift * depth),
                shape: (FEATHERED, self.dice.chance(0.5)),
                tint: Tint {
                    youth: self.dice.between([0.2, 0.9]),
                    shade: 0.6 * (1.0 - lift),
                    sun: 0.45 + 0.55 * lift,
                },
                sway: pair[0].sway + (node.sway - pair[0].sway) * share,
                far_scale: if self.dice.chance(0.25) { 1.7 } else { 0.0 },
                ..Leaf::at(stalk, tip, normal, size, Foliage::Weed)
            });
        }
        let blooms =
            if habit == Habit::Main { height - 0.8 } else { 0.04 + 0.34 * swelling * swelling };
        for _ in (0..3).filter(|_| blooms > 0.0) {
            if self.dice.chance(blooms) {
                self.blossom(node);
            }
        }
    }

    /// Two crossed cards, so that it hangs round from every side.
    fn blossom(&mut self, node: Node) {
        let out = along_plane(
            node.normal + Vec3::new(self.dice.within(0.9), 0.0, self.dice.within(0.9)),
            Vec3::Y,
        );
        let (size, sun) = (self.dice.between(BLOSSOM_SIZE), self.dice.between([0.25, 0.75]));
        let shape = ((self.dice.roll() * f32::from(SHAPES)) as u8, self.dice.chance(0.5));
        let (base, tip) =
            (node.point + out * self.dice.between([0.05, 0.2]), (out * 0.08 - Vec3::Y).normalize());
        self.plants.leaves.extend([0.7, -0.7].map(|angle| Leaf {
            base,
            shading: (out + Vec3::Y * 0.6).normalize(),
            shape,
            tint: Tint { sun, ..Tint::default() },
            sway: node.sway,
            far_scale: f32::from(angle > 0.0),
            ..Leaf::at(node.point, tip, turned(out, Vec3::Y, angle), size, Foliage::Blossom)
        }));
    }

    /// From the frame's space.
    fn node(&self, point: Vec3, normal: Vec3) -> Node {
        let place = self.frame.place;
        Node::new(place.transform_point3(point), place.transform_vector3(normal.normalize()), 0.0)
    }

    fn add(&mut self, habit: Habit, nodes: Vec<Node>, parent: Option<(usize, usize)>) -> usize {
        self.plants.stems.push(Stem { habit, nodes, parent });
        self.plants.stems.len() - 1
    }
}

impl PergolaFrame {
    fn is_over_path(&self, point: Vec3) -> bool {
        point.x.abs() < self.half_width - SIDE_GAP && point.y < self.height - HANG
    }
}
