//! Tufts, weeds and saplings: at the roots, on ledges, in gutters and in paving.

use std::f32::consts::TAU;

use glam::Vec3;

use super::Footing;
use super::drift::Drift;
use super::gaps::{Gaps, postponed};

use super::host::{Host, Lips, Spots, WALL_SLOPE};
use super::paving::crack_near;
use super::plant::{Foliage, Habit, Leaf, Node, Plants, Stem, Tint};
use super::roots::Root;
use super::schedule::FULLY_GROWN;
use crate::math::turned;
use crate::nearby::Nearby;
use crate::random::Dice;

/// A growth has at most this many.
const MAX_WEEDS: usize = 6_000;
/// Between weeds, in meters: at the wall's foot, on ledges and in gutters.
const FOOT_SPACING: f32 = 0.22;
const LEDGE_SPACING: f32 = 1.1;
const GUTTER_SPACING: f32 = 1.6;
/// A ledge's normal rises at least this much, and it is at least this wet.
const LEDGE: (f32, f32) = (0.85, 0.26);
/// How far from the wall a weed at its foot stands, in meters.
const STAND_OFF: [f32; 2] = [0.16, 0.46];
/// The rows of the picture's column of weeds.
const FERN: u8 = 0;
const OVAL: u8 = 1;
pub const FEATHERED: u8 = 2;
/// Heights and lengths in meters, at the wall's foot. Higher up they are a share of that.
const TUFT_SIZE: [f32; 2] = [0.34, 0.72];
const FROND_SIZE: [f32; 2] = [0.3, 0.52];
const SAPLING_HEIGHT: [f32; 2] = [0.8, 1.5];
const SAPLING_LEAF: [f32; 2] = [0.12, 0.17];
const STUNTED: f32 = 0.62;
/// The same on paving.
const TRODDEN: [f32; 2] = [0.3, 0.6];
const SAPLING_SHARE: f32 = 0.1;
const ROSETTE_SHARE: f32 = 0.36;
/// How far a wind of strength 1 carries a sapling's top, for each meter of its height.
const SWAY: f32 = 0.05;

/// A place for one plant.
pub struct Bed {
    pub point: Vec3,
    /// Level, away from the wall.
    pub outward: Vec3,
    pub birth: f32,
    pub scale: f32,
}

pub fn grow(host: &Host, beds: &[Bed], footing: Option<Footing>, dice: &mut Dice) -> Plants {
    let mut plants = Plants::default();
    for bed in beds.iter().take(MAX_WEEDS) {
        let (stems, leaves) = (plants.stems.len(), plants.leaves.len());
        plant(bed, dice, &mut plants);
        let is_free =
            |from: Vec3, to: Vec3| host.rays.connects(from, to) && host.is_within_edges(to);
        let mut steps = plants.stems[stems..].iter().flat_map(|stem| stem.nodes.windows(2));
        let stands = steps.all(|pair| {
            is_free(pair[0].point, pair[1].point)
                && host.is_allowed(&[pair[0].point, pair[1].point])
        });
        let own = plants.leaves.split_off(leaves);
        if !stands {
            plants.stems.truncate(stems);
            continue;
        }
        plants.leaves.extend(own.into_iter().filter(|leaf| {
            let corners = leaf.corners();
            let above_soil = corners.map(|corner| corner.with_y(corner.y.max(bed.point.y + 0.03)));
            host.is_allowed(&corners)
                && above_soil.into_iter().all(|corner| is_free(leaf.stalk + Vec3::Y * 0.03, corner))
        }));
        footing
            .iter()
            .for_each(|footing| footing.settle_weed(bed.point, &mut plants, (stems, leaves)));
    }
    plants
}

/// Of a kind that chance picks.
pub fn plant(bed: &Bed, dice: &mut Dice, plants: &mut Plants) {
    match dice.roll() {
        roll if roll < SAPLING_SHARE * bed.scale.min(1.0 / bed.scale).powi(2) => {
            sapling(bed, dice, plants)
        }
        roll if roll > 1.0 - ROSETTE_SHARE => rosette(bed, dice, plants),
        _ => tuft(bed, dice, plants),
    }
}

pub fn beds(
    host: &Host,
    spots: &Spots,
    lips: &Lips,
    roots: &[Root],
    everywhere: bool,
    drift: &Drift,
    dice: &mut Dice,
) -> Vec<Bed> {
    let (mut beds, mut taken) = (Vec::new(), Nearby::default());
    let mut add = |point: Option<Vec3>, outward: Vec3, birth: f32, scale: f32, spacing: f32| {
        if let Some(point) =
            point.filter(|&point| birth < FULLY_GROWN - 0.5 && taken.add_if_alone(point, spacing))
        {
            beds.push(Bed {
                point,
                outward: outward.with_y(0.0).normalize_or(Vec3::Z),
                birth,
                scale,
            });
        }
    };
    for root in roots {
        let (point, normal) = (root.crawler.point, root.crawler.normal);
        let (reach, scale) =
            if root.is_at_foot { (dice.between(STAND_OFF), 1.0) } else { (0.03, STUNTED) };
        add(
            soil(host, point, point + normal * reach),
            normal,
            root.birth + 0.3,
            scale,
            FOOT_SPACING,
        );
    }
    if !everywhere {
        return beds;
    }
    for spot in spots.all.iter().filter(|spot| spot.is_allowed) {
        let mut birth = || 2.0 - 2.6 * drift.swelling(spot.point * 0.5) + dice.within(0.9);
        let height = host.clearance(spot.point);
        if spot.is_paving {
            let birth = birth().max(0.3);
            let is_off = |way: Vec3| {
                host.rays.is_clear(
                    spot.point + way * 1.2 * spots.spacing + Vec3::Y * 0.02,
                    Vec3::NEG_Y,
                    0.09,
                )
            };
            let is_at_edge = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().any(is_off);
            let crack = crack_near(spot.point, 0.6 * spots.spacing)
                .filter(|_| drift.lushness(spot.point * 0.45) > -0.1);
            let aside = Vec3::new(dice.within(0.06), 0.0, dice.within(0.06));
            if let Some(point) = crack.or(is_at_edge.then_some(spot.point + aside)) {
                let outward = turned(Vec3::X, Vec3::Y, dice.roll() * TAU);
                add(
                    soil(host, spot.point, point),
                    outward,
                    birth,
                    dice.between(TRODDEN),
                    FOOT_SPACING,
                );
            }
        } else if spot.normal.y.abs() < WALL_SLOPE && height < spots.spacing {
            if host.front.is_none() && drift.lushness(spot.point * 0.7) < -0.05 {
                continue;
            }
            let birth = birth().max(0.3);
            let point = spot.point + spot.normal * dice.between(STAND_OFF);
            add(soil(host, spot.point, point), spot.normal, birth, 1.0, FOOT_SPACING);
        } else if spot.normal.y > LEDGE.0 && spot.wetness > LEDGE.1 {
            let open = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
                .into_iter()
                .find(|&way| !host.rays.is_clear(spot.point, -way, 0.4));
            add(
                soil(host, spot.point, spot.point),
                open.unwrap_or(Vec3::Z),
                birth().max(0.6) + 0.4,
                STUNTED,
                LEDGE_SPACING,
            );
        }
    }
    for lip in lips.all.iter().filter(|lip| drift.lushness(lip.point) > 0.0) {
        let point = lip.point - lip.outward * 0.08 + Vec3::Y * 0.15;
        let birth = dice.between([1.5, FULLY_GROWN - 0.6]);
        add(
            soil(host, lip.point.with_y(point.y), point),
            lip.outward,
            birth,
            STUNTED,
            GUTTER_SPACING,
        );
    }
    beds
}

pub fn postpone(beds: &mut [Bed], gaps: &Gaps) {
    for bed in beds {
        bed.birth = postponed(bed.birth, gaps.delay(bed.point));
    }
}

/// The ledge or the ground just under `point`, if nothing parts that from `outdoors`.
fn soil(host: &Host, outdoors: Vec3, point: Vec3) -> Option<Vec3> {
    let (from, height) = (point + Vec3::Y * 0.02, host.clearance(point) + 0.02);
    let drop =
        host.rays.first_hit(from, Vec3::NEG_Y, height.max(0.0)).map_or(height, |hit| hit.distance);
    (drop < 0.45 && host.rays.connects(outdoors, point) && host.rays.is_clear(from, Vec3::Y, 0.3))
        .then(|| from - Vec3::Y * drop)
}

fn card(
    bed: &Bed,
    stalk: Vec3,
    tip: Vec3,
    facing: Vec3,
    size: f32,
    foliage: Foliage,
    dice: &mut Dice,
) -> Leaf {
    let leaf = Leaf::at(stalk, tip.normalize(), facing, size, foliage);
    Leaf {
        birth: bed.birth + dice.between([0.0, 0.25]),
        shading: (leaf.normal * 0.4 + Vec3::Y + bed.outward * 0.5).normalize(),
        shape: (0, dice.chance(0.5)),
        tint: Tint { youth: dice.between([0.0, 0.3]), shade: 0.0, sun: dice.between([0.0, 0.55]) },
        ..leaf
    }
}

/// Cards of grass that lean out from one point.
fn tuft(bed: &Bed, dice: &mut Dice, plants: &mut Plants) {
    let size = dice.between(TUFT_SIZE) * bed.scale;
    for (number, angle) in [0.0, 0.6, -0.6, 0.1].into_iter().enumerate() {
        let facing = turned(bed.outward, Vec3::Y, angle + dice.within(0.25));
        let tip = Vec3::Y + facing * if number == 3 { 0.7 } else { dice.between([0.05, 0.35]) };
        let leaf = card(
            bed,
            bed.point - Vec3::Y * 0.01,
            tip,
            facing,
            size * dice.between([0.75, 1.0]),
            Foliage::Grass,
            dice,
        );
        let far_scale = f32::from(number == 0);
        plants.leaves.push(Leaf {
            shape: ((dice.roll() * 3.0) as u8, leaf.shape.1),
            far_scale,
            ..leaf
        });
    }
}

/// Fronds round one point: low and long outside, upright and short inside.
fn rosette(bed: &Bed, dice: &mut Dice, plants: &mut Plants) {
    let shape = if dice.chance(0.6) { FERN } else { FEATHERED };
    let size = dice.between(FROND_SIZE) * bed.scale * if shape == FERN { 1.25 } else { 0.85 };
    let count = 11;
    for number in 0..count {
        let inward = number as f32 / count as f32;
        let way = turned(bed.outward, Vec3::Y, number as f32 * 0.382 * TAU + dice.within(0.3));
        let tip = way + Vec3::Y * (0.45 + 2.2 * inward * inward);
        let leaf = card(
            bed,
            bed.point,
            tip,
            Vec3::Y - way + bed.outward * 0.3,
            size * dice.between([0.75, 1.05]),
            Foliage::Weed,
            dice,
        );
        let far_scale = f32::from(number % 4 == 0);
        plants.leaves.push(Leaf { shape: (shape, leaf.shape.1), far_scale, ..leaf });
    }
}

/// A thin trunk that leans toward the light, with leafy twigs.
fn sapling(bed: &Bed, dice: &mut Dice, plants: &mut Plants) {
    let height = dice.between(SAPLING_HEIGHT) * bed.scale;
    let (steps, trunk) = (7, plants.stems.len());
    let pace = (FULLY_GROWN - 0.6 - bed.birth).clamp(0.2, 1.6) / height;
    let grown_from = |from: Node, way: Vec3, length: f32| {
        let point = from.point + way.normalize() * length;
        let sway = SWAY * (point.y - bed.point.y).max(0.0);
        Node { sway, ..Node::new(point, bed.outward, from.birth + length * pace) }
    };
    let mut nodes = vec![Node::new(bed.point + Vec3::Y * 0.005, bed.outward, bed.birth)];
    for step in 0..steps {
        let crook = Vec3::new(dice.within(0.14), 0.0, dice.within(0.14));
        let way = Vec3::Y + bed.outward * 0.35 / (1.0 + step as f32 * 0.5) + crook;
        nodes.push(grown_from(nodes[step], way, height / steps as f32));
    }
    plants.stems.push(Stem { habit: Habit::Sapling, nodes, parent: None });
    for step in 2..=steps {
        let out = turned(
            bed.outward,
            Vec3::Y,
            (1.0 - 2.0 * (step % 2) as f32) * dice.between([0.3, 1.7]),
        );
        let length = height * dice.between([0.1, 0.15]) * (1.25 - 0.09 * step as f32);
        let from = plants.stems[trunk].nodes[step];
        let elbow = grown_from(from, out + Vec3::Y * 0.5, length);
        let end = grown_from(elbow, out + Vec3::Y * if step == steps { 3.0 } else { 0.9 }, length);
        plants.stems.push(Stem {
            habit: Habit::Sapling,
            nodes: vec![from, elbow, end],
            parent: Some((trunk, step)),
        });
        for (number, angle) in [1.1, -1.1, 0.9, -0.9, 0.0].into_iter().enumerate() {
            let stalk = if number < 2 {
                elbow.point
            } else {
                elbow.point.lerp(end.point, 0.7 + 0.3 * f32::from(number == 4))
            };
            let tip = turned(out, Vec3::Y, angle + dice.within(0.3))
                + Vec3::Y * dice.between([-0.6, 0.3]);
            let size = dice.between(SAPLING_LEAF) * bed.scale.sqrt();
            let leaf =
                card(bed, stalk, tip, Vec3::Y + bed.outward * 0.9, size, Foliage::Weed, dice);
            let far_scale = if number == 4 { 1.6 } else { 0.0 };
            plants.leaves.push(Leaf {
                birth: end.birth,
                shape: (OVAL, leaf.shape.1),
                sway: end.sway,
                far_scale,
                ..leaf
            });
        }
    }
}
