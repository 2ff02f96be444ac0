//! A young ash: a slender trunk, boughs that rise round it, and feathered leaves.

use std::f32::consts::TAU;

use glam::Vec3;

use super::plant::{Foliage, Habit, Leaf, Node, Plants, Stem, Tint};
use super::weeds::FEATHERED;
use crate::math::turned;
use crate::random::Dice;

/// It comes at this much growth, which only wet land reaches by itself, and the trunk takes the second.
const BIRTH: [f32; 2] = [3.05, 0.5];
/// The trunk's nodes, and the first that has boughs.
const NODES: usize = 16;
const CROWN: usize = 7;
const BOUGHS_PER_NODE: usize = 3;
const BOUGH_NODES: usize = 4;
/// The longest bough, as a share of the height.
const BOUGH_LENGTH: f32 = 0.42;
const LEAVES_PER_NODE: usize = 11;
/// As shares of the height's square root, in meters.
const LEAF_SIZE: [f32; 2] = [0.12, 0.19];
/// How far a wind of strength 1 carries it, for each meter over its foot.
const SWAY: f32 = 0.012;

pub fn grow(foot: Vec3, height: f32, dice: &mut Dice, plants: &mut Plants) {
    let crooked =
        |dice: &mut Dice, by: f32| Vec3::new(dice.within(by), dice.within(by), dice.within(by));
    let after = |from: Node, way: Vec3, length: f32| {
        let point = from.point + way.normalize() * length;
        let birth = from.birth + BIRTH[1] * length / height;
        Node { sway: SWAY * (point.y - foot.y), ..Node::new(point, Vec3::Z, birth) }
    };
    let mut trunk = vec![Node::new(foot, Vec3::Z, BIRTH[0])];
    for step in 1..NODES {
        trunk.push(after(
            trunk[step - 1],
            Vec3::Y + crooked(dice, 0.13),
            0.85 * height / NODES as f32,
        ));
    }
    let (parent, middle) = (plants.stems.len(), foot + Vec3::Y * 0.62 * height);
    plants.stems.push(Stem { habit: Habit::Sapling, nodes: trunk.clone(), parent: None });
    for number in CROWN * BOUGHS_PER_NODE..NODES * BOUGHS_PER_NODE {
        let fork = number / BOUGHS_PER_NODE;
        let high = (fork - CROWN) as f32 / (NODES - CROWN) as f32;
        let out = turned(Vec3::X, Vec3::Y, number as f32 * 0.382 * TAU + dice.within(0.4));
        let length = BOUGH_LENGTH * height * (1.0 - 0.55 * high) * dice.between([0.55, 1.0]);
        let mut nodes = vec![trunk[fork]];
        for step in 0..BOUGH_NODES {
            let way = out
                + Vec3::Y * (0.35 + 1.1 * high * high + 0.12 * step as f32)
                + crooked(dice, 0.25);
            let node = after(nodes[step], way, length / BOUGH_NODES as f32);
            nodes.push(node);
            for count in 0..if step == 0 { 0 } else { LEAVES_PER_NODE } {
                let stalk = nodes[step].point.lerp(node.point, dice.roll());
                let tip = (0.4 * out + crooked(dice, 1.0) - 0.15 * Vec3::Y).normalize_or(out);
                let size = dice.between(LEAF_SIZE) * height.sqrt();
                let outward = (stalk + tip * size - middle).normalize_or(Vec3::Y);
                let shade = 1.0 - (step + 1) as f32 / BOUGH_NODES as f32;
                plants.leaves.push(Leaf {
                    birth: node.birth,
                    shading: (outward + 0.6 * Vec3::Y).normalize_or(Vec3::Y),
                    shape: (FEATHERED, dice.chance(0.5)),
                    tint: Tint {
                        youth: dice.between([0.0, 0.5]),
                        shade,
                        sun: dice.between([0.3, 0.9]),
                    },
                    sway: node.sway,
                    far_scale: if count < 2 { 1.7 } else { 0.0 },
                    ..Leaf::at(stalk, tip, outward + Vec3::Y * 0.5, size, Foliage::Weed)
                });
            }
        }
        plants.stems.push(Stem { habit: Habit::Sapling, nodes, parent: Some((parent, fork)) });
    }
}
