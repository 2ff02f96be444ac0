//! What grows once the sky comes in: on heaps, on floors and on the tops of broken walls.
//!
//! Heaps differ with the order of the fall, so a plant shows only in the orders that it fits. Each comes at one stage of the
//! ruin, and what falls later buries it.

use std::f32::consts::TAU;

use glam::Vec3;

use super::host::Host;
use super::life::{LIFE_STEPS, Life, SLOTS};
use super::weeds::{self, Bed};
use super::{Footing, Plants, tree};
use crate::math::turned;
use crate::parts::{Class, Grounds};
use crate::random::Dice;
use crate::ranking::Ranking;

/// A value of `missing`, and how many plants come at it in a house.
const STAGES: [(f32, f32); 4] = [(0.26, 5.0), (0.4, 56.0), (0.62, 44.0), (0.9, 6.0)];
/// A house's floor in m², and the least and the most that a building has of its plants.
const HOUSE: (f32, [f32; 2]) = (70.0, [0.3, 1.5]);
/// Places that are tried for each plant, and the share of those that are on walls and upper floors.
const TRIES: usize = 14;
const HIGH_SHARE: f32 = 0.6;
/// Of the size of a weed at a wall's foot.
const SCALE: [f32; 2] = [1.2, 2.0];
const HIGH_SCALE: [f32; 2] = [0.9, 1.6];
/// Another order shares a plant if its heap is no more than this many meters higher there.
const BURIED: f32 = 0.25;
/// A tree comes at this `missing`, and needs open sky this many meters round its trunk.
const TREE_STAGE: f32 = 0.6;
const TREE_ROOM: f32 = 0.3;
const MAX_TREES: usize = 3;
/// In meters: how far it stands over the building's top, and its least and greatest height.
const TREE_HEIGHT: (f32, [f32; 2]) = (1.0, [5.0, 9.5]);

struct Site<'a> {
    footing: Footing<'a>,
    grounds: &'a Grounds,
}

pub fn grow(host: &Host, footing: Footing, dice: &mut Dice, plants: &mut Plants) {
    let Some(grounds) = footing.ruin.grounds.as_ref() else { return };
    let (site, plan, from_ruin) =
        (Site { footing, grounds }, &grounds.plan, footing.to_ruin.inverse());
    let indoors = Vec::from_iter((0..plan.lattice.count()).filter(|&node| plan.is_indoors[node]));
    let area = indoors.len() as f32 * plan.lattice.cell * plan.lattice.cell;
    let share = (area / HOUSE.0).clamp(HOUSE.1[0], HOUSE.1[1]);
    let mut add = |point: Vec3, life: Life, grow: &mut dyn FnMut(Vec3, &mut Plants)| {
        let (point, first) =
            (from_ruin.transform_point3(point), (plants.stems.len(), plants.leaves.len()));
        if host.is_allowed(&[point]) {
            grow(point, plants);
        }
        plants.stems[first.0..]
            .iter_mut()
            .flat_map(|stem| &mut stem.nodes)
            .for_each(|node| node.life = life);
        plants.leaves[first.1..].iter_mut().for_each(|leaf| leaf.life = life);
    };
    for (stage, count) in STAGES {
        let (wanted, mut counts) = ((count * share) as usize, [0; SLOTS]);
        for slot in (0..wanted * TRIES).flat_map(|_| 0..SLOTS) {
            let (is_high, roll) = (dice.chance(HIGH_SHARE), dice.roll());
            let find = |slot: usize| match is_high {
                true => site.top(slot, stage, roll),
                false => {
                    site.floor(slot, stage, (roll * (plan.lattice.count() - 1) as f32) as usize)
                }
            };
            let Some((point, life)) = (counts[slot] < wanted).then(|| find(slot)).flatten() else {
                continue;
            };
            let steps = std::array::from_fn(|other| {
                let fits =
                    find(other).is_some_and(|own| (0.0..BURIED).contains(&(own.0.y - point.y)));
                counts[other] += usize::from(fits);
                if fits { life.steps[other] } else { 0 }
            });
            add(point, Life { steps, first: step_of(stage), ..life }, &mut |point, plants| {
                let (outward, birth) =
                    (turned(Vec3::X, Vec3::Y, dice.roll() * TAU), dice.between([0.3, 2.4]));
                let (scale, first) =
                    (dice.between(if is_high { HIGH_SCALE } else { SCALE }), plants.leaves.len());
                weeds::plant(&Bed { point, outward, birth, scale }, dice, plants);
                // They stand in full sun.
                plants.leaves[first..].iter_mut().for_each(|leaf| leaf.tint.sun += 0.1);
            });
        }
    }
    let mut places = Vec::from_iter(indoors.iter().step_by(1 + indoors.len() / 100).map(|&node| {
        (plan.point(node), std::array::from_fn::<_, SLOTS, _>(|slot| site.has_room(slot, node)))
    }));
    let middle = places.iter().map(|place| place.0).sum::<Vec3>() / places.len().max(1) as f32;
    places.sort_falling(|own| own.0.distance(middle));
    // Each order gets one tree, and as many as can share one.
    let mut lacks = [true; SLOTS];
    for _ in 0..MAX_TREES {
        let gains =
            |fits: &[bool; SLOTS]| (0..SLOTS).filter(|&slot| fits[slot] && lacks[slot]).count();
        let best =
            places.iter().max_by_key(|place| gains(&place.1)).filter(|place| gains(&place.1) > 0);
        let Some(&(point, fits)) = best else { break };
        let steps =
            std::array::from_fn(|slot| if fits[slot] && lacks[slot] { LIFE_STEPS + 1 } else { 0 });
        lacks = std::array::from_fn(|slot| lacks[slot] && !fits[slot]);
        add(point, Life { steps, part: 0, first: step_of(TREE_STAGE) }, &mut |point, plants| {
            let height = host.bounds().max.y - point.y + TREE_HEIGHT.0;
            tree::grow(point, height.clamp(TREE_HEIGHT.1[0], TREE_HEIGHT.1[1]), dice, plants);
        });
    }
}

fn step_of(missing: f32) -> u8 {
    (missing * f32::from(LIFE_STEPS)) as u8
}

impl Site<'_> {
    fn sees_sky(&self, slot: usize, stage: f32, point: Vec3) -> bool {
        let (ruin, from) = (self.footing.ruin, point + Vec3::Y * 0.1);
        let covers = |part: usize| {
            ruin.stands(part, self.footing.order_in(slot), stage)
                && ruin.parts[part].class != Class::Rafter
        };
        let mut floors = self.grounds.floors_over(self.grounds.plan.lattice.nearest(point));
        !floors.any(|part| covers(part) && ruin.parts[part].bounds.min.y > from.y)
            && ruin.first_hit(from, Vec3::Y, f32::MAX, covers).is_none()
    }

    /// On a heap, or on a floor that has lost its roof.
    fn floor(&self, slot: usize, stage: f32, node: usize) -> Option<(Vec3, Life)> {
        let aftermath = self.footing.ruin.aftermaths.get(self.footing.order_in(slot))?;
        let heap = aftermath.heap_at(self.grounds, node, stage + 0.02).max(0.0);
        let point = self.grounds.plan.point(node) + Vec3::Y * (heap - 0.03);
        let has_soil = self.grounds.plan.is_indoors[node] || heap > 0.02;
        (has_soil && self.sees_sky(slot, stage, point)).then_some((point, Life::ENDLESS))
    }

    /// On an upper floor, or on a block of wall that has lost the one above it. `roll` picks the part.
    fn top(&self, slot: usize, stage: f32, roll: f32) -> Option<(Vec3, Life)> {
        let (ruin, order) = (self.footing.ruin, self.footing.order_in(slot));
        let part = (roll * ruin.parts.len().checked_sub(1)? as f32) as usize;
        let own = &ruin.parts[part];
        if own.class != (if own.is_interior { Class::Roof } else { Class::Wall })
            || !ruin.stands(part, order, stage + 0.05)
        {
            return None;
        }
        let level = ruin
            .faces_of(part)
            .iter()
            .filter(|[a, b, c]| (*b - *a).cross(*c - *a).normalize_or_zero().y > 0.7);
        let top = level.map(|[a, b, c]| (*a + *b + *c) / 3.0).max_by(|a, b| a.y.total_cmp(&b.y))?;
        let above = ruin.nearest(top + Vec3::Y * 0.35, 0.3).map(|face| face.part as usize);
        ((own.is_interior || above.is_some_and(|above| !ruin.stands(above, order, stage)))
            && self.sees_sky(slot, stage, top))
        .then(|| (top - Vec3::Y * 0.02, self.footing.of_part(part)))
    }

    fn has_room(&self, slot: usize, node: usize) -> bool {
        let foot = self.grounds.plan.point(node) + Vec3::Y;
        let ways = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        ways.into_iter().all(|way| self.sees_sky(slot, TREE_STAGE, foot + way * TREE_ROOM))
    }
}
