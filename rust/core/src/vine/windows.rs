//! Ivy that has come in through broken windows, and hangs down inside.

use glam::Vec3;

use super::Footing;
use super::life::{LIFE_STEPS, Life};
use super::plant::{Foliage, Habit, Leaf, Node, Plants, Stem, Tint};
use super::schedule::FULLY_GROWN;
use crate::nearby::Nearby;
use crate::parts::{Class, Part};
use crate::random::Dice;

/// It comes at this `missing`, which is about age 0.75, in the orders in which its pane has broken by then.
const STAGE: f32 = 0.36;
const MAX_WINDOWS: usize = 12;
/// In meters: how near a stem must come, how far apart two such places are, and a pane's least height.
const REACH: f32 = 0.45;
const SPACING: f32 = 1.2;
const LEAST_PANE: f32 = 0.25;
/// In meters: how deep the wall is taken to be, how far a strand hangs behind that, and the length of its steps.
const WALL: f32 = 0.4;
const HANGS: [f32; 2] = [0.5, 1.4];
const STEP: f32 = 0.14;
const STRANDS: usize = 2;
const RADIUS: f32 = 0.006;
const LEAF_SIZE: [f32; 2] = [0.14, 0.22];
/// In meters of growth, from its start to its tip.
const GROWS_FOR: f32 = 0.5;

pub fn enter(footing: Footing, leaf_size: f32, dice: &mut Dice, vines: &mut Plants) {
    let (ruin, mut taken, mut found) = (footing.ruin, Nearby::default(), Vec::new());
    let is_window = |part: &Part| {
        part.class == Class::Pane && part.bounds.size().y > LEAST_PANE && part.normal.y.abs() < 0.3
    };
    if !ruin.parts.iter().any(is_window) {
        return;
    }
    for (number, stem) in vines.stems.iter().enumerate() {
        let old = stem
            .nodes
            .iter()
            .enumerate()
            .step_by(3)
            .filter(|own| own.1.birth < FULLY_GROWN - 2.0 * GROWS_FOR);
        for (index, node) in old.take(usize::from(found.len() < MAX_WINDOWS) * stem.nodes.len()) {
            let (point, mut pane) = (footing.to_ruin.transform_point3(node.point), None);
            ruin.each_near(point, REACH, |part| {
                pane = pane.or(is_window(&ruin.parts[part]).then_some(part))
            });
            let Some(pane) = pane else { continue };
            let steps = std::array::from_fn(|slot| {
                if ruin.stands(pane, footing.order_in(slot), STAGE) {
                    0
                } else {
                    node.life.steps[slot]
                }
            });
            let first = (STAGE * f32::from(LIFE_STEPS)) as u8;
            if steps.iter().any(|&step| step > first) && taken.add_if_alone(point, SPACING) {
                found.push(((number, index), Life { steps, first, ..node.life }, pane));
            }
        }
    }
    for (parent, life, pane) in found.into_iter().take(MAX_WINDOWS) {
        let (from, pane) = (vines.stems[parent.0].nodes[parent.1], &ruin.parts[pane]);
        let (bounds, from_ruin) = (pane.bounds, footing.to_ruin.inverse());
        let edge = footing.to_ruin.transform_point3(from.point).max(bounds.min).min(bounds.max);
        let out = from_ruin.transform_vector3(pane.front).normalize_or(from.normal);
        for _ in 0..STRANDS {
            let gap = from_ruin.transform_point3(edge.lerp(pane.center, dice.between([0.3, 0.9])));
            let behind = gap - out * WALL + Vec3::Y.cross(out) * dice.within(0.2) - Vec3::Y * 0.1;
            let path =
                [from.point, gap + out * 0.06, behind, behind - Vec3::Y * dice.between(HANGS)];
            strand(path, (Node { life, ..from }, parent), (out, leaf_size), dice, vines);
        }
    }
}

fn strand(
    path: [Vec3; 4],
    (from, parent): (Node, (usize, usize)),
    (out, leaf_size): (Vec3, f32),
    dice: &mut Dice,
    vines: &mut Plants,
) {
    let mut nodes = vec![Node { radius: RADIUS, ..from }];
    for (leg, ends) in (0u8..).zip(path.windows(2)) {
        let (count, facing) =
            ((ends[0].distance(ends[1]) / STEP).ceil(), if leg == 2 { -out } else { out });
        for share in (1..=count as u32).map(|step| step as f32 / count) {
            let point = ends[0].lerp(ends[1], share) + Vec3::Y.cross(out) * dice.within(0.025);
            let birth = from.birth + GROWS_FOR * (f32::from(leg) + share) / 3.0;
            nodes.push(Node { point, normal: facing, birth, ..nodes[0] });
            for side in [-1.0, 1.0] {
                let tip = (Vec3::Y.cross(out) * side * dice.between([0.4, 1.2]) - Vec3::Y * 0.7
                    + facing * 0.3)
                    .normalize();
                let size = dice.between(LEAF_SIZE) * leaf_size;
                vines.leaves.push(Leaf {
                    birth,
                    life: from.life,
                    shape: ((dice.roll() * 2.0) as u8, side < 0.0),
                    tint: Tint {
                        youth: dice.between([0.0, 0.5]),
                        shade: 0.0,
                        sun: dice.between([0.3, 0.8]),
                    },
                    ..Leaf::at(point, tip, facing + Vec3::Y * 0.5, size, Foliage::Ivy)
                });
            }
        }
    }
    vines.stems.push(Stem { habit: Habit::Strand, nodes, parent: Some(parent) });
}
