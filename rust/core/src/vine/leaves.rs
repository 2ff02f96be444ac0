//! Sets leaves on the stems, in layers that come as the growth round them thickens.

use glam::Vec3;
use rayon::prelude::*;

use super::crawl::LIFT;
use super::drift::Drift;
use super::host::{Host, WALL_SLOPE};
use super::nearby::Nearby;
use super::plant::{Foliage, Habit, Leaf, Node, Stem, Tint};
use super::room::Room;
use super::schedule::FULLY_GROWN;
use crate::math::{along_plane, ramp, turned};
use crate::random::Dice;

/// How far a leaf's normal leans from the surface's toward up.
pub const LEAN: f32 = 0.45;
/// The rows of the picture.
pub const SHAPES: u8 = 3;
/// One leaf in this many stands in for the others from afar, this much larger.
const FAR_ONE_IN: f32 = 3.5;
const FAR_SCALE: f32 = 1.62;
/// A card is checked at this share of its size, which leaves room for it to flutter.
const CHECKED_SIZE: f32 = 1.04;
/// A leaf that doesn't fit is tried at this many turns in all.
const TRIES: usize = 3;
/// How much the rim of a mass and chance bend the normal that a leaf is lit by.
const RIM_BEND: f32 = 0.7;
const CHANCE_BEND: f32 = 0.3;

/// The most that a card is turned aside, in radians, so that a wall seen along its length has leaves too.
const YAW: f32 = 0.42;
/// Old wood is bare within this many meters.
pub const TRUNK_CLEARING: f32 = 0.27;
/// The share of its leaves that a stem keeps there, and where another stem was first.
const SECOND_SHARE: f32 = 0.2;
/// Stems that share one stream of dice and one task.
const CHUNK: usize = 32;

struct Layer {
    /// It comes when this many cells round the node have stems, and this long after that.
    cells: usize,
    delay: [f32; 2],
    /// The card's side, and its distance from the stem out of the wall and along it, in meters.
    size: [f32; 2],
    lift: [f32; 2],
    spread: f32,
    /// Its angle from straight down, in radians.
    turn: [f32; 2],
    /// Only where the mass swells more than this.
    swelling: f32,
    shade: f32,
    sun: f32,
}

const FIRST: Layer = Layer {
    cells: 1,
    delay: [0.0, 0.05],
    size: [0.15, 0.235],
    lift: [0.0, 0.03],
    spread: 0.0,
    turn: [0.45, 1.5],
    swelling: -2.0,
    shade: 1.0,
    sun: 0.4,
};
const LAYERS: [Layer; 4] = [
    FIRST,
    FIRST,
    Layer {
        cells: 4,
        delay: [0.03, 0.3],
        size: [0.14, 0.25],
        lift: [0.05, 0.1],
        spread: 0.07,
        turn: [0.0, 0.85],
        swelling: -0.8,
        shade: 0.3,
        sun: 0.5,
    },
    Layer {
        cells: 6,
        delay: [0.25, 0.8],
        size: [0.12, 0.21],
        lift: [0.1, 0.16],
        spread: 0.08,
        turn: [0.0, 1.0],
        swelling: 0.15,
        shade: 0.0,
        sun: 0.72,
    },
];
/// The farthest that a swelling lifts the outer layers further, in meters.
const SWELL: f32 = 0.09;

pub struct Setter<'a> {
    pub host: &'a Host<'a>,
    pub room: &'a Room,
    pub drift: &'a Drift,
    /// Just above each root at the wall's foot, where the trunks show.
    pub trunks: &'a Nearby,
    pub leaf_size: f32,
    pub key: u64,
}

impl Setter<'_> {
    pub fn leaves(&self, stems: &[Stem]) -> Vec<Leaf> {
        let of_chunk = |(chunk, stems): (usize, &[Stem])| {
            let (mut leaves, mut dice) = (Vec::new(), Dice::new(self.key ^ chunk as u64));
            for (stem, number) in stems.iter().zip(chunk * CHUNK..) {
                for node in 1..stem.nodes.len() {
                    let is_second = stem.habit != Habit::Strand
                        && self.room.is_taken(stem.nodes[node].point, number);
                    let is_at_trunk =
                        self.trunks.within(stem.nodes[node].point, TRUNK_CLEARING).next().is_some();
                    if !is_second && !is_at_trunk || dice.chance(SECOND_SHARE) {
                        self.set(stem, node, &mut dice, &mut leaves);
                    }
                }
            }
            leaves
        };
        stems.par_chunks(CHUNK).enumerate().map(of_chunk).collect::<Vec<_>>().concat()
    }

    /// The leaves on the stretch of stem that ends at this node.
    fn set(&self, stem: &Stem, index: usize, dice: &mut Dice, leaves: &mut Vec<Leaf>) {
        let (before, node) = (stem.nodes[index - 1], stem.nodes[index]);
        let Some(surface) = surface_normal(stem, index) else { return };
        let normal = (surface + Vec3::Y * LEAN).normalize();
        let along = node.point - before.point;
        // Where there is no down, leaves point away from their stem's root.
        let down = if normal.y > 0.95 {
            along_plane(along, normal)
        } else {
            along_plane(Vec3::NEG_Y, normal)
        };
        let thicket = self.room.thicket(node.point);
        let (swelling, is_strand) = (self.drift.swelling(node.point), stem.habit == Habit::Strand);
        let to_tip = (stem.nodes.len() - 1 - index) as f32;
        let is_lone_tip = ramp(if is_strand { 2.0 } else { 3.0 }, 0.0, to_tip)
            * if is_strand { 1.0 } else { ramp(7.0, 4.0, thicket.count as f32) };
        let shading = normal + thicket.rim.reject_from_normalized(surface) * RIM_BEND;
        // Larger leaves need fewer, and so does a step that an edge cut short.
        let plenty = along.length() / super::stems::STEP / self.leaf_size;
        let rounds = (plenty + dice.roll()) as usize;

        for (number, layer) in LAYERS.iter().enumerate().cycle().take(LAYERS.len() * rounds) {
            let is_outer = layer.cells > 1;
            let thick = if stem.habit == Habit::Runner || is_strand {
                Some(node.birth)
            } else {
                thicket.birth(layer.cells)
            };
            let Some(thick) =
                thick.filter(|_| swelling > layer.swelling && !(number == 3 && is_strand))
            else {
                continue;
            };
            let birth = thick.max(node.birth) + dice.between(layer.delay);
            if birth >= FULLY_GROWN {
                continue;
            }
            let share =
                if is_outer { dice.roll() } else { 0.25 + 0.5 * number as f32 + dice.within(0.2) };
            let stalk = before.point.lerp(node.point, share);
            let size = self.leaf_size
                * dice.between(layer.size)
                * (1.0 - 0.45 * is_lone_tip)
                * if is_strand { 0.92 } else { 1.0 };
            let lift = self.leaf_size
                * (dice.between(layer.lift)
                    + if is_outer { SWELL * swelling.max(0.0) } else { 0.0 });
            let side = if is_outer { dice.side() } else { 1.0 - 2.0 * number as f32 };
            let spread = surface.cross(down) * dice.within(layer.spread)
                - down * dice.between([0.0, 1.5 * layer.spread]);
            let jitter = Vec3::new(dice.within(1.0), dice.within(1.0), dice.within(1.0));
            let aside = normal.cross(down)
                * libm::tanf(dice.within(if is_outer || is_strand { YAW } else { YAW / 2.0 }));
            let normal = (normal + aside).normalize();
            let leaf = Leaf {
                birth,
                shading: (shading + jitter * CHANCE_BEND).normalize(),
                shape: ((dice.roll() * f32::from(SHAPES)) as u8, dice.chance(0.5)),
                tint: Tint {
                    youth: if number == 3 && dice.chance(0.18) {
                        0.7
                    } else {
                        is_lone_tip * dice.between([0.5, 1.0])
                    },
                    shade: layer.shade
                        * ramp(4.0, 7.0, thicket.count as f32)
                        * f32::from(!is_strand),
                    sun: (layer.sun + 0.2 * swelling + dice.within(0.38)).clamp(0.0, 1.0),
                },
                sway: before.sway + (node.sway - before.sway) * share,
                ..Leaf::at(stalk, down, normal, size, Foliage::Ivy)
            };
            let placed = (0..TRIES).find_map(|again| {
                let angle = dice.between(layer.turn) * if again == 0 { side } else { -side };
                let tip = turned(down, normal, angle * if is_strand { 0.6 } else { 1.0 });
                // The last try is a smaller leaf, for the edge of a window.
                let size = if again + 1 == TRIES { size * 0.7 } else { size };
                let leaf = lifted(
                    Leaf { tip, size, base: stalk + spread * self.leaf_size, ..leaf },
                    surface,
                    lift,
                );
                self.fits(&leaf, CHECKED_SIZE, surface, stem.habit).then_some(leaf)
            });
            leaves.extend(placed.map(|leaf| {
                let stands_in = dice.chance(1.0 / FAR_ONE_IN);
                let far_scale = match stands_in && self.fits(&leaf, FAR_SCALE, surface, stem.habit)
                {
                    true => FAR_SCALE,
                    false => f32::from(stands_in),
                };
                Leaf { far_scale, ..leaf }
            }));
        }
    }

    /// Whether the card, scaled about its middle, covers no glass or door and keeps to the host.
    fn fits(&self, leaf: &Leaf, scale: f32, surface: Vec3, habit: Habit) -> bool {
        let center = leaf.center();
        let corners = leaf.corners().map(|corner| center + (corner - center) * scale);
        let hangs = matches!(habit, Habit::Strand | Habit::Runner);
        // From afar a card may dip into the wall, but it must not show beside it.
        let is_far = scale > CHECKED_SIZE;
        let keeps_to_host = |&corner: &Vec3| {
            let is_backed = match hangs {
                true => self.host.is_within_edges(corner),
                false => {
                    self.host.is_backed(corner + surface * if is_far { 0.1 } else { 0.0 }, surface)
                }
            };
            is_backed
                && (is_far
                    || self.host.clearance(corner) >= 0.0
                        && self.host.rays.connects(leaf.stalk, corner))
        };
        self.host.is_allowed(&corners) && corners.iter().all(keeps_to_host)
    }
}

/// Evened out over the node's neighbors; `None` on a soffit, where no leaf gets light.
fn surface_normal(stem: &Stem, index: usize) -> Option<Vec3> {
    let normal = |node: &Node| node.normal;
    let own = normal(&stem.nodes[index]);
    let after = stem.nodes.get(index + 1).map_or(own, normal);
    let sum = (normal(&stem.nodes[index - 1]) + own) * 1.0 + after * 0.35;
    let level = sum.with_y(sum.y.max(0.0));
    (sum.normalize_or_zero().y > -2.0 * WALL_SLOPE).then(|| level.try_normalize())?
}

/// The leaf moved out from the surface by `lift`, and by as much again as its card leans into it.
fn lifted(leaf: Leaf, surface: Vec3, lift: f32) -> Leaf {
    let heights = leaf.corners().map(|corner| (corner - leaf.stalk).dot(surface));
    let dip = heights.into_iter().fold(0.0, f32::min) + LIFT * 0.4;
    Leaf { base: leaf.base + surface * (lift - dip.min(0.0)), ..leaf }
}
