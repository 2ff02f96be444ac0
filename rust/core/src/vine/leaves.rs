//! Sets leaves on the stems, in layers that come as the growth round them thickens.

use glam::Vec3;
use rayon::prelude::*;

use super::crawl::LIFT;
use super::drift::Drift;
use super::host::{BACKING, Host, WALL_SLOPE};
use super::plant::{Foliage, Habit, Leaf, Node, Stem, Tint, swing};
use super::room::{Room, Thicket};
use super::schedule::FULLY_GROWN;
use super::stems::STEP;
use crate::math::{along_plane, ramp, turned};
use crate::mesh::Vicinity;
use crate::nearby::Nearby;
use crate::random::Dice;

/// How far a leaf's normal leans from the surface's toward up.
pub const LEAN: f32 = 0.45;
/// The rows of the picture.
pub const SHAPES: u8 = 3;
/// One leaf in this many stands in for the others from afar, at the first of these scales that fits.
const FAR_ONE_IN: f32 = 4.2;
const FAR_SCALES: [f32; 2] = [2.05, 1.55];
/// A card is checked at this share of its size, which leaves room for it to flutter.
const CHECKED_SIZE: f32 = 1.04;
/// A leaf that doesn't fit is tried on the other side, and then smaller.
const TRIES: [(f32, f32); 4] = [(1.0, 1.0), (-1.0, 1.0), (-1.0, 0.7), (1.0, 0.5)];
/// How much the rim of a mass and chance bend the normal that a leaf is lit by.
const RIM_BEND: f32 = 0.7;
const CHANCE_BEND: f32 = 0.3;

/// The most that a card is turned aside, as a tangent, so that a wall seen along its length has leaves too.
const YAW: f32 = 0.45;
/// Wood is bare from this radius, where the mass swells less than the second or is this near the root.
/// Leaves keep the last distance from it. In meters.
const OLD_WOOD: f32 = 0.023;
const BARE_SWELLING: f32 = -0.12;
const BARE_FOOT: f32 = 0.8;
const CLEARING: f32 = 0.115;
/// The share of its leaves that a stem keeps where another was first.
const SECOND_SHARE: f32 = 0.16;
/// Stems that share one stream of dice and one task.
const CHUNK: usize = 32;

struct LeafLayer {
    /// It comes when this many cells round the node have stems, and this long after that.
    cells: usize,
    delay: [f32; 2],
    /// The side of the stem that it is on: 1, −1, or 0 for a layer that lies over the stem.
    side: f32,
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
    /// The share of its leaves that are new.
    young: f32,
}

const FIRST: LeafLayer = LeafLayer {
    cells: 1,
    delay: [0.0, 0.05],
    side: 1.0,
    size: [0.15, 0.235],
    lift: [0.0, 0.03],
    spread: 0.0,
    turn: [0.45, 1.5],
    swelling: f32::MIN,
    shade: 1.0,
    sun: 0.4,
    young: 0.0,
};
const MIDDLE: LeafLayer = LeafLayer {
    cells: 4,
    delay: [0.03, 0.3],
    side: 0.0,
    size: [0.14, 0.25],
    lift: [0.05, 0.1],
    spread: 0.07,
    turn: [0.0, 0.85],
    swelling: -0.8,
    shade: 0.3,
    sun: 0.5,
    young: 0.0,
};
const OUTER: LeafLayer = LeafLayer {
    cells: 6,
    delay: [0.25, 0.8],
    side: 0.0,
    size: [0.12, 0.21],
    lift: [0.1, 0.16],
    spread: 0.08,
    turn: [0.0, 1.0],
    swelling: 0.15,
    shade: 0.0,
    sun: 0.72,
    young: 0.18,
};
const LAYERS: [LeafLayer; 4] = [FIRST, LeafLayer { side: -1.0, ..FIRST }, MIDDLE, OUTER];
/// How much smaller the leaves at a tip are, and how far chance moves a leaf from its layer's sun.
const TIP_SHRINK: f32 = 0.45;
const SUN_SPREAD: f32 = 0.38;
/// Leaves this near a corner, in meters, may lie across it.
const CORNER: f32 = 0.19;
/// No corner of a card is farther than this from the end of its stretch, in meters at leaf size 1.
const LEAF_REACH: f32 = 0.9;
/// The farthest that a swelling lifts the outer layers further, in meters.
const SWELL: f32 = 0.09;

pub struct Setter<'a> {
    pub host: &'a Host<'a>,
    pub room: &'a Room,
    pub drift: &'a Drift,
    /// From [`bare_wood`].
    pub bare_wood: Nearby,
    pub leaf_size: f32,
    pub key: u64,
}

/// The piece of a stem between two nodes, and what its leaves have in common.
struct Stretch<'a> {
    habit: Habit,
    ends: [Node; 2],
    surface: Vec3,
    /// To just past a corner of the building, if one is near.
    corner: Option<Vec3>,
    /// Those of its points that a leaf from here may come near.
    bare_wood: Vec<Vec3>,
    thicket: Thicket,
    swelling: f32,
    /// 1 at a tip that stands out from the mass.
    lone_tip: f32,
    vicinity: Vicinity<'a>,
}

/// The stretches of trunk that show through the leaves.
pub fn bare_wood(stems: &[Stem], drift: &Drift) -> Nearby {
    let of_stem = |stem: &Stem| {
        let old = stem.nodes.iter().take_while(|node| node.radius > OLD_WOOD);
        let is_bare = |point: &Vec3| {
            point.distance(stem.nodes[0].point) < BARE_FOOT
                || drift.swelling(*point) < BARE_SWELLING
        };
        Vec::from_iter(old.map(|node| node.point).filter(is_bare))
    };
    Nearby::of(stems.iter().filter(|stem| stem.habit.is_woody()).flat_map(of_stem))
}

impl Setter<'_> {
    /// Also gives each stem's count of leaves, and its last node that has one, or 0.
    pub fn leaves(&self, stems: &[Stem]) -> (Vec<Leaf>, Vec<(usize, usize)>) {
        let of_chunk = |(chunk, stems): (usize, &[Stem])| {
            let nodes: usize = stems.iter().map(|stem| stem.nodes.len()).sum();
            let (mut leaves, mut dice) =
                (Vec::with_capacity(3 * nodes), Dice::new(self.key ^ chunk as u64));
            let mut ends = vec![(0, 0); stems.len()];
            for (number, stem) in stems.iter().enumerate() {
                for index in 1..stem.nodes.len() {
                    let (node, known) = (stem.nodes[index], leaves.len());
                    let is_second = stem.habit != Habit::Strand
                        && self.room.is_overgrown(node, chunk * CHUNK + number);
                    if (!is_second || dice.chance(SECOND_SHARE))
                        && let Some(stretch) = self.stretch(stem, index)
                    {
                        self.set(&stretch, &mut dice, &mut leaves);
                    }
                    if leaves.len() > known {
                        ends[number] = (ends[number].0 + leaves.len() - known, index);
                    }
                }
            }
            (leaves, ends)
        };
        let (leaves, ends): (Vec<_>, Vec<_>) =
            stems.par_chunks(CHUNK).enumerate().map(of_chunk).unzip();
        (leaves.concat(), ends.concat())
    }

    fn stretch(&self, stem: &Stem, index: usize) -> Option<Stretch<'_>> {
        let (surface, point) = (surface_normal(stem, index)?, stem.nodes[index].point);
        let (thicket, to_tip) =
            (self.room.thicket(point, surface), (stem.nodes.len() - 1 - index) as f32);
        let vicinity =
            Vicinity::new(&self.host.rays, point, BACKING + LEAF_REACH * self.leaf_size.max(1.0));
        let side = Vec3::Y.cross(surface) * CORNER * self.leaf_size;
        let wraps = self.host.front.is_none()
            && surface.y < WALL_SLOPE
            && !matches!(stem.habit, Habit::Strand | Habit::Runner);
        let ends = |way: &Vec3| {
            vicinity.connects(point + *way + surface * 0.1, point + *way - surface * BACKING)
        };
        let corner = [side, -side].into_iter().filter(|_| wraps).find(ends);
        Some(Stretch {
            corner,
            bare_wood: self
                .bare_wood
                .points_within(point, (2.0 + self.leaf_size) * CLEARING)
                .collect(),
            habit: stem.habit,
            ends: [stem.nodes[index - 1], stem.nodes[index]],
            surface,
            swelling: self.drift.swelling(point),
            lone_tip: match stem.habit {
                Habit::Strand => 1.2 * ramp(4.5, 0.0, to_tip),
                _ => ramp(3.0, 0.0, to_tip) * (1.0 - thicket.thickness()),
            },
            thicket,
            vicinity,
        })
    }

    fn set(&self, stretch: &Stretch, dice: &mut Dice, leaves: &mut Vec<Leaf>) {
        let [before, node] = stretch.ends;
        // Larger leaves need fewer, and so does a step that an edge cut short.
        let rounds =
            (node.point.distance(before.point) / STEP / self.leaf_size + dice.roll()) as usize;
        let layers = match stretch.habit {
            Habit::Strand => &LAYERS[..2],
            Habit::Runner => &LAYERS[..3],
            _ => &LAYERS[..],
        };
        for layer in layers.iter().cycle().take(layers.len() * rounds) {
            let thick =
                if stretch.hangs() { Some(node.birth) } else { stretch.thicket.birth(layer.cells) };
            let birth = thick.map(|thick| thick.max(node.birth) + dice.between(layer.delay));
            if let Some(birth) =
                birth.filter(|&birth| birth < FULLY_GROWN && stretch.swelling > layer.swelling)
            {
                let mut grow = |surface, shift| {
                    let leaf = self.sprout(stretch, surface, layer, dice);
                    self.place(
                        Leaf { birth, life: node.life, base: leaf.stalk + shift, ..leaf },
                        stretch,
                        surface,
                        layer,
                        dice,
                    )
                };
                // A leaf that would jut past a corner can still lie across it.
                leaves.extend(grow(stretch.surface, Vec3::ZERO).or_else(|| {
                    let corner = stretch.corner?;
                    let across = (stretch.surface + corner.normalize()).normalize();
                    grow(across, corner * 0.45 + across * 0.03)
                }));
            }
        }
    }

    /// A leaf that hangs straight down from its stalk.
    fn sprout(&self, stretch: &Stretch, surface: Vec3, layer: &LeafLayer, dice: &mut Dice) -> Leaf {
        let Stretch { ends: [before, node], swelling, lone_tip, .. } = *stretch;
        let leaned = (surface + Vec3::Y * LEAN).normalize();
        // Where there is no down, leaves point away from their stem's root.
        let down = along_plane(
            if leaned.y > 0.95 { node.point - before.point } else { Vec3::NEG_Y },
            leaned,
        );
        let yaw = dice.within(if layer.side == 0.0 || stretch.hangs() { YAW } else { YAW / 2.0 });
        let share = if layer.side == 0.0 {
            dice.roll()
        } else {
            0.5 + 0.25 * layer.side + dice.within(0.2)
        };
        let size = self.leaf_size * dice.between(layer.size) * (1.0 - TIP_SHRINK * lone_tip);
        let bend = stretch.thicket.rim.reject_from_normalized(surface) * RIM_BEND
            + Vec3::new(dice.within(1.0), dice.within(1.0), dice.within(1.0)) * CHANCE_BEND;
        Leaf {
            shading: (leaned + bend).normalize(),
            shape: ((dice.roll() * f32::from(SHAPES)) as u8, dice.chance(0.5)),
            tint: Tint {
                youth: dice.between([0.5, 1.0]) * lone_tip.max(f32::from(dice.chance(layer.young))),
                shade: if stretch.hangs() {
                    0.0
                } else {
                    layer.shade * stretch.thicket.thickness()
                },
                sun: (layer.sun + 0.2 * swelling + dice.within(SUN_SPREAD)).clamp(0.0, 1.0),
            },
            sway: before.sway + (node.sway - before.sway) * share,
            ..Leaf::at(
                before.point.lerp(node.point, share),
                down,
                leaned + leaned.cross(down) * yaw,
                size,
                Foliage::Ivy,
            )
        }
    }

    /// Turns it and moves it off its stem, or drops it if it fits nowhere.
    fn place(
        &self,
        leaf: Leaf,
        stretch: &Stretch,
        surface: Vec3,
        layer: &LeafLayer,
        dice: &mut Dice,
    ) -> Option<Leaf> {
        let side = if layer.side == 0.0 { dice.side() } else { layer.side };
        let lift = dice.between(layer.lift)
            + if layer.side == 0.0 { SWELL * stretch.swelling.max(0.0) } else { 0.0 };
        let spread = surface.cross(leaf.tip) * dice.within(1.0) - leaf.tip * 1.5 * dice.roll();
        let base = leaf.base + spread * layer.spread * self.leaf_size;
        let leaf = TRIES.into_iter().find_map(|(hand, scale)| {
            let angle =
                dice.between(layer.turn) * side * hand * if stretch.hangs() { 0.6 } else { 1.0 };
            let turned = Leaf {
                tip: turned(leaf.tip, leaf.normal, angle),
                size: leaf.size * scale,
                base,
                ..leaf
            };
            Some(lifted(turned, surface, lift * self.leaf_size))
                .filter(|leaf| self.fits(leaf, stretch, surface))
        })?;
        let fits_afar =
            |&scale: &f32| self.stays_on_host(&scaled(&leaf, scale), 0.1, stretch, surface);
        let far_scale = match dice.chance(1.0 / FAR_ONE_IN) {
            true => FAR_SCALES.into_iter().find(fits_afar).unwrap_or(1.0),
            false => 0.0,
        };
        Some(Leaf { far_scale, ..leaf })
    }

    fn fits(&self, leaf: &Leaf, stretch: &Stretch, surface: Vec3) -> bool {
        let corners = scaled(leaf, CHECKED_SIZE);
        let lowest = corners.into_iter().min_by(|a, b| a.y.total_cmp(&b.y));
        let on_wall = leaf.center() - surface * (leaf.center() - leaf.stalk).dot(surface);
        stretch.bare_wood.iter().all(|own| own.distance_squared(on_wall) > CLEARING * CLEARING)
            && self.stays_on_host(&corners, 0.0, stretch, surface)
            && lowest.is_some_and(|corner| self.host.clearance(corner) >= 0.0)
            && corners.into_iter().all(|corner| stretch.vicinity.connects(leaf.stalk, corner))
    }

    /// Whether a card covers no glass or door, and juts past no edge. It may dip `dip` meters into the wall.
    fn stays_on_host(
        &self,
        corners: &[Vec3; 4],
        dip: f32,
        stretch: &Stretch,
        surface: Vec3,
    ) -> bool {
        let is_backed = |corner: Vec3| {
            !stretch.vicinity.connects(corner + surface * dip, corner - surface * BACKING)
        };
        let swing = swing(stretch.ends[1].sway);
        let swung = || [-swing, swing].map(|by| corners.map(|corner| corner + by));
        self.host.is_allowed(corners)
            && (swing == Vec3::ZERO || self.host.is_allowed(swung().as_flattened()))
            && corners.iter().all(|&corner| {
                (stretch.hangs() || is_backed(corner)) && self.host.is_within_edges(corner)
            })
    }
}

impl Stretch<'_> {
    fn hangs(&self) -> bool {
        matches!(self.habit, Habit::Strand | Habit::Runner)
    }
}

fn scaled(leaf: &Leaf, scale: f32) -> [Vec3; 4] {
    let center = leaf.center();
    leaf.corners().map(|corner| center + (corner - center) * scale)
}

/// Evened out over the node's neighbors; `None` on a soffit, where no leaf gets light.
fn surface_normal(stem: &Stem, index: usize) -> Option<Vec3> {
    let normal = |node: &Node| node.normal;
    let own = normal(&stem.nodes[index]);
    let after = stem.nodes.get(index + 1).map_or(own, normal);
    let sum = normal(&stem.nodes[index - 1]) + own + after * 0.35;
    let level = sum.with_y(sum.y.max(0.0));
    (sum.normalize_or_zero().y > -2.0 * WALL_SLOPE).then(|| level.try_normalize())?
}

/// The leaf moved out from the surface by `lift`, and by as much again as its card leans into it.
fn lifted(leaf: Leaf, surface: Vec3, lift: f32) -> Leaf {
    let heights = leaf.corners().map(|corner| (corner - leaf.stalk).dot(surface));
    let dip = heights.into_iter().fold(0.0, f32::min) + LIFT * 0.4;
    Leaf { base: leaf.base + surface * (lift - dip.min(0.0)), ..leaf }
}
