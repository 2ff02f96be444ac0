//! Where a piece goes. It may first turn about what still holds it, and it then lies on the heap.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};

use super::piece::{Fold, Piece};
use super::{Aftermath, Grounds};
use crate::math::{Bounds, against_segment, along_plane, turned};
use crate::mesh::polygon::sides;
use crate::model::Kind;
use crate::parts::entrance::WIDTH;
use crate::parts::remains::{HINGE_SPAN, Pose, about};
use crate::parts::{Class, NEVER, Ruin};
use crate::random::Dice;
use crate::ranking::Ranking;

/// In radians: how far a fitting swings in its wall, a sheet peels off it, a wall leans, and a roof sags at least.
const SWING: [f32; 2] = [0.25, 0.7];
const PEEL: [f32; 2] = [0.5, 2.5];
const LEAN: [f32; 2] = [0.13, 0.22];
const LEAST_SAG: f32 = 0.4;
/// A piece that meets nothing turns until it is this steep, as a sine.
const STEEPEST: f32 = 0.93;
/// A hinge is at most this many meters from what holds it.
const HINGE_GAP: f32 = 0.12;
/// And at most this many from that part's outer faces, so not at the tip of a bar.
const WALL_DEPTH: f32 = 0.2;
/// The lower edge of a sheet that peels is within this many meters of what stands.
const HELD_EDGE: f32 = 0.35;
/// A piece only hangs on a block of at least this many m².
const LEAST_HOLDER: f32 = 0.1;
/// A slab of wall only leans if it is this many meters high.
const LEAST_LEANING: f32 = 1.0;
/// Half of the depth of the thickest metal that bends, in meters.
const THICKEST_SHEET: f32 = 0.35;
const TURN_STEP: f32 = 0.08;
/// How much of `missing` a piece hangs for, if its hinge lasts that long.
const HANGS_FOR: [f32; 2] = [0.2, 0.7];
/// The heap that a piece is laid on is that of this value, or of its own if that is later.
const LAID_AT: f32 = 0.65;
const TRIES: usize = 7;

/// The box round a piece. Z is its normal, and X is level or, on a beam, along it.
struct Slab {
    center: Vec3,
    axes: Mat3,
    half: Vec3,
    /// Points round its middle plane that belong to it, by turns.
    outline: [Vec3; 8],
}

struct Layer<'a> {
    ruin: &'a Ruin,
    grounds: &'a Grounds,
    values: &'a [f32],
    aftermath: &'a Aftermath,
    /// The middle and the radius of each that lies so far.
    lying: Vec<(Vec3, f32)>,
    dice: Dice,
}

pub fn lay(
    ruin: &Ruin,
    grounds: &Grounds,
    (values, seed): (&[f32], u64),
    pieces: &[Piece],
    aftermath: &mut Aftermath,
) {
    let mut layer =
        Layer { ruin, grounds, values, aftermath, lying: Vec::new(), dice: Dice::new(seed + 99) };
    let poses = Vec::from_iter(pieces.iter().filter_map(|piece| Some((piece, layer.pose(piece)?))));
    for (piece, pose) in poses {
        aftermath.poses.push(pose);
        piece
            .parts
            .iter()
            .for_each(|&part| aftermath.pose_numbers[part] = aftermath.poses.len() as u8);
    }
}

/// Where one part lies on the last stage of the heaps, whatever else does.
pub fn lay_alone(
    ruin: &Ruin,
    grounds: &Grounds,
    (values, aftermath): (&[f32], &Aftermath),
    part: usize,
) -> Option<(Quat, Vec3)> {
    let mut layer =
        Layer { ruin, grounds, values, aftermath, lying: Vec::new(), dice: Dice::new(part as u64) };
    let (rotation, shift, node) = layer.rest(&[part], &Slab::round(ruin, &[part])?, 1.0)?;
    Some((rotation, shift + Vec3::Y * aftermath.heap_at(grounds, node.into(), 1.0).max(0.0)))
}

impl Slab {
    fn round(ruin: &Ruin, piece: &[usize]) -> Option<Slab> {
        let points = Vec::from_iter(
            piece.iter().flat_map(|&part| ruin.faces_of(part).as_flattened()).copied(),
        );
        let weighted =
            piece.iter().map(|&part| ruin.parts[part].normal * (ruin.parts[part].area + 1e-3));
        let mut normal = weighted.sum::<Vec3>().normalize_or(Vec3::Y);
        let mut along = along_plane(Vec3::Y.cross(normal), normal);
        let first = &ruin.parts[piece[0]];
        if first.class == Class::Rafter {
            let sides = ruin.faces_of(piece[0]).iter().flat_map(|&[a, b, c]| [b - a, c - b, a - c]);
            let mut sides = Vec::from_iter(
                sides.filter(|side| side.length() > first.bounds.size().length() / 2.0),
            );
            sides.sort_rising(|own| own.length());
            along = sides.first()?.normalize();
            normal = along_plane(Vec3::Y, along);
        }
        let axes = Mat3::from_cols(along, normal.cross(along), normal);
        let own = Bounds::of(points.iter().map(|&point| axes.transpose() * point));
        let (center, size) = (axes * own.center(), own.size().max(Vec3::splat(1e-3)));
        let ways = [[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0]]
            .map(|way| axes * (Vec2::from(way).extend(0.0) / size));
        let mut farthest = [(f32::MIN, center); 8];
        for &point in &points {
            for (at, way) in ways.iter().enumerate() {
                for (at, reach) in [(at, point.dot(*way)), (at + 4, -point.dot(*way))] {
                    if reach > farthest[at].0 {
                        farthest[at] = (reach, point);
                    }
                }
            }
        }
        let outline =
            farthest.map(|(_, point)| center + (point - center).reject_from_normalized(normal));
        Some(Slab { center, axes, half: own.size() / 2.0, outline })
    }
}

impl Layer<'_> {
    fn pose(&mut self, Piece { parts: piece, fold }: &Piece) -> Option<Pose> {
        let (slab, starts) = (Slab::round(self.ruin, piece)?, self.values[piece[0]]);
        let hinge = match *fold {
            Some(Fold { pivot, turn, drops }) => self
                .holder(piece)
                .map(|(_, holder)| (pivot, turn, drops.min(self.values[holder]), holder as u32))
                .filter(|own| own.2 > starts && turn.is_finite()),
            None => self.hinge(piece, &slab),
        };
        let (pivot, turn, drops, holder) =
            hinge.unwrap_or((slab.center, Vec3::ZERO, starts, u32::MAX));
        let rest = (drops < 1.0).then(|| self.rest(piece, &slab, drops)).flatten();
        let (rotation, shift, node) =
            rest.map_or((Quat::IDENTITY, Vec3::ZERO, None), |own| (own.0, own.1, Some(own.2)));
        (hinge.is_some() || node.is_some()).then_some(Pose {
            starts,
            drops,
            holder,
            pivot,
            turn,
            bends: fold.is_none()
                && self.ruin.parts[piece[0]].kind == Kind::Metal
                && slab.half.z < THICKEST_SHEET,
            rotation,
            shift,
            node,
        })
    }

    /// The top of the heap, or else of the floor.
    fn surface(&self, point: Vec3, missing: f32) -> f32 {
        let node = self.grounds.plan.lattice.nearest(point);
        self.grounds.plan.floors[node]
            + self.aftermath.heap_at(self.grounds, node, missing).max(0.0)
    }

    /// Whether it passes through nothing that still stands, and leaves the passages free.
    fn fits(&self, slab: &Slab, motion: Affine3A, missing: f32, is_hinged: bool) -> bool {
        let center = motion.transform_point3(slab.center);
        let share = if is_hinged { 0.8 } else { 1.0 };
        let reach = slab.half.length();
        let near = Vec::from_iter(self.grounds.entrances.iter().filter(|own| {
            center.y < own.path[0].y + 2.6 + reach && own.distance(center) < WIDTH + reach
        }));
        slab.outline.iter().all(|&point| {
            let point = center.lerp(motion.transform_point3(point), share);
            let is_in_passage = near.iter().any(|own| {
                let steps = (point.distance(center) / WIDTH * 2.0).ceil().max(1.0);
                let mut along =
                    (0..=steps as u32).map(|step| center.lerp(point, step as f32 / steps));
                along.any(|at| own.distance(at) < WIDTH * 0.7 && at.y < own.path[0].y + 2.6)
            });
            let blocks = |part: usize| {
                self.values[part] > missing
                    && (!is_hinged || self.ruin.parts[part].class != Class::Rafter)
            };
            !is_in_passage && self.ruin.connects(center, point, blocks)
        })
    }

    fn touches(&self, part: usize, point: Vec3) -> bool {
        let mut sides = self.ruin.faces_of(part).iter().flat_map(|face| sides(face));
        let mut is_near = sides.any(|(from, to)| against_segment(point, from, to).1 < HINGE_GAP);
        self.ruin.each_near(point, HINGE_GAP, |other| is_near |= other == part);
        is_near
    }

    /// The one of its parts that is held longest, and what holds that.
    fn holder(&self, piece: &[usize]) -> Option<(usize, usize)> {
        let holds =
            piece.iter().flat_map(|&own| self.ruin.supports_of(own).map(move |other| (own, other)));
        holds
            .filter(|&(_, other)| self.ruin.parts[other].class != Class::Pane)
            .max_by(|a, b| self.values[a.1].total_cmp(&self.values[b.1]))
    }

    /// Its pivot, its turn, when it drops, and what holds it.
    fn hinge(&mut self, piece: &[usize], slab: &Slab) -> Option<(Vec3, Vec3, f32, u32)> {
        let (part, starts) = (&self.ruin.parts[piece[0]], self.values[piece[0]]);
        let (held, holder) = self.holder(piece)?;
        let mut drops = self.values[holder].min(starts + self.dice.between(HANGS_FOR));
        let is_stone = part.class == Class::Trim && part.kind.is_mineral();
        if drops < starts + HINGE_SPAN || part.is_in_passage || is_stone {
            return None;
        }
        let anchor = self.ruin.parts[holder].bounds;
        let gap = |point: &Vec3| anchor.gap_to(&Bounds::of([*point]));
        let corners = self.ruin.faces_of(held).as_flattened().iter().copied();
        let is_upright = part.class != Class::Rafter && slab.axes.z_axis.y.abs() < 0.5;
        let rank = |point: &Vec3| match part.class {
            Class::Wall => gap(point) + point.y - 0.5 * point.dot(part.front),
            Class::Trim => 4.0 * gap(point) - 0.3 * point.y - 0.2 * point.distance(slab.center),
            _ => 4.0 * gap(point) - 0.3 * point.distance(slab.center),
        };
        let pivot = corners
            .min_by(|a, b| rank(a).total_cmp(&rank(b)))
            .filter(|own| gap(own) < WALL_DEPTH && self.touches(holder, *own))?;
        let arm = slab.center - pivot;
        let (axis, most) = match part.class {
            _ if part.is_sheet() && is_upright => {
                // Its weight folds it outward over its lower edge, so much of that edge must be held.
                let stands = |other: usize| self.values[other] >= drops;
                let is_held = |side: f32| {
                    let along = slab.axes.x_axis * side * slab.half.x.min(0.3);
                    let mut is_near = false;
                    let point = slab.center - slab.axes.y_axis * slab.half.y + along;
                    self.ruin.each_near(point, HELD_EDGE, |other| is_near |= stands(other));
                    is_near
                };
                if arm.y < 0.0 || !is_held(-1.0) || !is_held(1.0) {
                    return None;
                }
                (slab.axes.x_axis, self.dice.between(PEEL))
            }
            Class::Wall if !is_upright || slab.half.y < LEAST_LEANING / 2.0 => return None,
            Class::Wall => (Vec3::Y.cross(part.front), self.dice.between(LEAN)),
            Class::Trim if is_upright => {
                let normal = slab.axes.z_axis;
                (normal * arm.cross(Vec3::NEG_Y).dot(normal).signum(), self.dice.between(SWING))
            }
            _ => (arm.cross(Vec3::NEG_Y).try_normalize()?, std::f32::consts::FRAC_PI_2),
        };
        let (mut angle, mut has_landed) = (0.0, false);
        while angle < most && !has_landed {
            let motion = about(pivot, axis * (angle + TURN_STEP));
            let is_down = |&point: &Vec3| {
                let moved = motion.transform_point3(point);
                moved.y < point.y && moved.y < self.surface(moved, starts)
            };
            has_landed = slab.outline.iter().any(is_down)
                || !is_upright && !self.fits(slab, motion, starts, true);
            if motion.transform_vector3(arm).normalize_or_zero().y < -STEEPEST {
                break;
            }
            angle += TURN_STEP;
        }
        if has_landed && !is_upright {
            // It drops when what it has landed on goes.
            let further = about(pivot, axis * angle);
            let is_on_heap = slab
                .outline
                .iter()
                .map(|&at| further.transform_point3(at))
                .any(|at| at.y < self.surface(at, starts));
            let times =
                (0..).map(|step| starts + 0.03 * step as f32).take_while(|&time| time < drops);
            let mut free = times.filter(|&time| self.fits(slab, further, time + 0.03, true));
            let is_blocked = !self.fits(slab, further, NEVER, true);
            drops = if is_on_heap {
                drops
            } else if is_blocked {
                starts
            } else {
                free.next().unwrap_or(drops)
            };
            angle -= TURN_STEP;
        }
        let is_on_heap = |point: &Vec3| {
            let moved = about(pivot, axis * (angle + TURN_STEP)).transform_point3(*point);
            moved.y < self.surface(moved, starts)
        };
        // Anything else would seem to hang in the air.
        let hangs = is_upright || angle > LEAST_SAG && (part.kind == Kind::Metal || has_landed);
        let hangs = hangs && pivot.y < anchor.max.y + 0.05;
        let rests = slab.outline.iter().any(is_on_heap)
            || hangs
                && self.ruin.parts[holder].class == Class::Wall
                && self.ruin.parts[holder].area > LEAST_HOLDER;
        let fits = !is_upright
            || self
                .grounds
                .entrances
                .iter()
                .all(|own| own.distance(slab.center) > WIDTH + slab.half.x);
        (angle > 1.5 * TURN_STEP && fits && rests && drops > starts).then_some((
            pivot,
            axis * angle,
            drops,
            holder as u32,
        ))
    }

    /// Its rotation and its shift on a heap of no height, and the node whose heap it lies on.
    fn rest(&mut self, piece: &[usize], slab: &Slab, drops: f32) -> Option<(Quat, Vec3, u16)> {
        let (part, plan, laid_at) =
            (&self.ruin.parts[piece[0]], &self.grounds.plan, drops.max(LAID_AT));
        let is_upright = part.class != Class::Rafter && slab.axes.z_axis.y.abs() < 0.5;
        let radius = slab.half.truncate().length();
        (0..TRIES).find_map(|attempt| {
            let spread = (0.2 + 0.45 * attempt as f32) * self.ruin.stone_scale.min(1.0);
            let out = if is_upright { slab.half.y + 0.5 * spread + 0.3 } else { 0.0 };
            let aside = Vec3::new(self.dice.within(spread), 0.0, self.dice.within(spread));
            let mut center = slab.center + slab.axes.z_axis.with_y(0.0) * out + aside;
            let along = slab.axes.x_axis.with_y(0.0).normalize_or(part.front);
            let along = turned(along, Vec3::Y, self.dice.within(0.35 + 0.15 * attempt as f32));
            let across = Vec3::Y.cross(along);
            let height = |place: Vec2| {
                self.surface(
                    center + along * place.x * slab.half.x + across * place.y * slab.half.y,
                    laid_at,
                )
            };
            let [east, west, north, south, middle] =
                [Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y, Vec2::ZERO].map(height);
            let node = plan.lattice.nearest(center);
            let heap = self.aftermath.heap_at(self.grounds, node, laid_at).max(0.0);
            // One edge has dug into the heap.
            let dug = Vec2::new(self.dice.within(0.5), self.dice.within(0.7)) * heap.min(0.6);
            let rises = (Vec2::new(east - west, north - south) + dug)
                / (2.0 * slab.half.truncate()).max(Vec2::splat(plan.lattice.cell));
            let along = (along + Vec3::Y * rises.x.clamp(-0.7, 0.7)).normalize();
            let normal = along.cross(across + Vec3::Y * rises.y.clamp(-0.7, 0.7)).normalize();
            let level =
                middle.max((east + west) / 2.0).max((north + south) / 2.0).min(middle + 0.25);
            center.y = level + slab.half.z.min(0.12) * 0.7;
            let rotation = Quat::from_mat3(
                &(Mat3::from_cols(along, normal.cross(along), normal) * slab.axes.transpose()),
            );
            let motion =
                Affine3A::from_rotation_translation(rotation, center - rotation * slab.center);
            let is_alone = self.lying.iter().all(|&(other, reach)| {
                part.class == Class::Rafter || other.distance(center) > 0.55 * (radius + reach)
            });
            let is_on_plan =
                plan.lattice.node(plan.lattice.locate(center).round().as_ivec2()).is_some();
            let is_free = is_alone
                && is_on_plan
                && slab.half.z < 0.45 * radius.max(0.8)
                && self.fits(slab, motion, drops, false);
            is_free.then(|| {
                self.lying.extend((part.class != Class::Rafter).then_some((center, radius)));
                (rotation, Vec3::from(motion.translation) - Vec3::Y * heap, node as u16)
            })
        })
    }
}
