//! Closes a patch of surface into a solid.
//!
//! Each loop of its outline gets a rim, which leads to a simpler loop inside the wall, and a lining
//! that spans that. A closed surface shows a front face from every side, however tangled it is.

use std::collections::BTreeMap;

use glam::Vec3;

use super::exposure::exposed_area;
use super::inside::Inside;
use super::patches::CutPatches;
use crate::math::Bounds;
use crate::mesh::polygon::{area_vector, sides, simplify, triangulate};
use crate::parts::Finish;
use crate::random::Dice;
use crate::ranking::Ranking;

/// Outlines are straightened by this share of a block, and inner loops by this share of their depth.
const OUTER_TOLERANCE: f32 = 0.007;
const INNER_TOLERANCE: f32 = 0.35;
/// A closure is good if it hides less of the outside than this share of a square block, and up to
/// the second it is better than a thin wall.
const MAX_EXPOSED: [f32; 2] = [0.001, 0.01];
const THIN_SHARE: f32 = 0.15;
/// Spanning a loop takes the cube of its points in time.
const MAX_POINTS: usize = 96;
/// In block lengths: the shortest stretch of rim that gets a stone, and how far that stands out.
const STONE_RUN: f32 = 0.2;
const STONE_HEIGHT: [f32; 2] = [0.1, 0.3];
const TOOTH_HEIGHT: [f32; 2] = [0.06, 0.2];

/// The bars in concrete, in meters.
const BAR_SPACING: f32 = 0.45;
const BAR_LENGTH: [f32; 2] = [0.3, 0.8];
const BAR_RADIUS: f32 = 0.025;

pub type ClosingFace = ([Vec3; 3], Finish);

pub struct Closer<'a> {
    pub patches: &'a CutPatches,
    pub inside: &'a Inside<'a>,
    pub block: f32,
}

/// A loop of an outline, with the point behind each of its own.
struct Loop {
    outer: Vec<Vec3>,
    inner: Vec<Vec3>,
    /// As a share of its depth.
    tolerance: f32,
}

/// A corner's number and its place.
type LoopCorner = (u32, Vec3);

/// How far in the lining lies.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    None,
    Even,
    /// Flat, and behind a recess of this depth.
    PastRecesses(f32),
    Thin,
}

/// What a patch is to become.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Body {
    /// A whole shell, whose open ends are only covered.
    Shell,
    Slab,
    /// Stones stand out of its breaks.
    Masonry,
    /// Bars stand out of them, as faces of timber.
    Concrete,
}

impl Closer<'_> {
    /// `main` is the user's triangle that has the most of it. No face that it gives hides the outside.
    pub fn close(
        &self,
        members: &[usize],
        main: usize,
        body: Body,
        dice: &mut Dice,
    ) -> Vec<ClosingFace> {
        let straightened = |outline: Vec<LoopCorner>| {
            let points: Vec<Vec3> = outline.iter().map(|corner| corner.1).collect();
            let kept = simplify(&points, OUTER_TOLERANCE * self.block);
            (kept.len() >= 3).then(|| kept.iter().map(|&at| outline[at]).collect())
        };
        let outlines: Vec<Vec<LoopCorner>> =
            self.outlines(members).into_iter().filter_map(straightened).collect();
        let tries = match body {
            Body::Shell => &[(body, Depth::None)][..],
            _ => &[
                (body, Depth::Even),
                (Body::Slab, Depth::Even),
                (body, Depth::PastRecesses(self.deepest(members, main))),
                (Body::Slab, Depth::Thin),
            ][..],
        };
        let mut best = (f32::MAX, Vec::new());
        for &(body, depth) in tries {
            let allowed = MAX_EXPOSED[usize::from(depth == Depth::Thin)] * self.block * self.block;
            if best.0 < allowed {
                break;
            }
            let (mut faces, mut exposed) = (self.faces(&outlines, main, body, depth, dice), 0.0);
            faces.retain(|face| {
                let own = exposed_area(self.inside.shape, face.0);
                exposed += own;
                own == 0.0
            });
            if exposed < best.0 {
                best = (exposed, faces);
            }
        }
        best.1
    }

    /// How far under the plane of `main` the patch's recesses go.
    fn deepest(&self, members: &[usize], main: usize) -> f32 {
        let triangles = &self.inside.shape.soup.triangles;
        let (origin, normal) = (triangles[main].points[0], triangles[main].normal);
        let points = members.iter().flat_map(|&index| self.patches.points(index));
        points
            .map(|point| (origin - point).dot(normal))
            .fold(0.0, f32::max)
            .min(3.0 * self.inside.thickness(main))
    }

    fn faces(
        &self,
        outlines: &[Vec<LoopCorner>],
        main: usize,
        body: Body,
        depth: Depth,
        dice: &mut Dice,
    ) -> Vec<ClosingFace> {
        let thickness = self.inside.thickness(main);
        let behind = |&(corner, point): &LoopCorner| {
            let inward = self.patches.inward[corner as usize];
            match depth {
                Depth::None => point,
                Depth::Even => self.inside.behind(point, inward, main),
                Depth::PastRecesses(deepest) => self.inside.straight_behind(
                    point,
                    inward,
                    thickness.max(deepest + 0.3 * thickness),
                    main,
                ),
                Depth::Thin => self.inside.thinned(THIN_SHARE).behind(point, inward, main),
            }
        };
        let (mut faces, mut backs) = (Vec::new(), Vec::new());
        for outline in outlines {
            let (outer, inner) = outline.iter().map(|corner| (corner.1, behind(corner))).unzip();
            let tolerance = INNER_TOLERANCE * if depth == Depth::Even { 1.0 } else { 0.3 };
            backs.push(self.add_rim(
                &Loop { outer, inner, tolerance },
                main,
                body,
                dice,
                &mut faces,
            ));
        }
        for back in bridge_holes(backs) {
            let fan = || (2..back.len()).map(|at| [0, at - 1, at]).collect();
            let triangles = if back.len() > MAX_POINTS { fan() } else { triangulate(&back) };
            faces.extend(
                triangles.iter().map(|&[a, b, c]| ([back[a], back[c], back[b]], Finish::Lining)),
            );
        }
        faces.retain(|([a, b, c], _)| (b - a).cross(c - a).length_squared() > 1e-13);
        faces
    }

    /// The sides that no other fragment of the patch undoes, as loops. As many of those leave each
    /// corner as arrive, so every loop closes.
    fn outlines(&self, members: &[usize]) -> Vec<Vec<LoopCorner>> {
        let mut all = Vec::new();
        for &fragment in members {
            let (corners, points) = (self.patches.corners(fragment), self.patches.points(fragment));
            let own = sides(corners).zip(points).filter(|((from, to), _)| from != to);
            all.extend(own.map(|((from, to), &point)| ((from.min(to), from.max(to)), from, point)));
        }
        all.sort_by_key(|side| side.0);
        let mut open: BTreeMap<(u32, u32), Vec<Vec3>> = BTreeMap::new();
        for twins in all.chunk_by(|a, b| a.0 == b.0) {
            let (low, high) = twins[0].0;
            for (from, to) in [(low, high), (high, low)] {
                let own = twins.iter().filter(|side| side.1 == from).map(|side| side.2);
                let left = (2 * own.clone().count()).saturating_sub(twins.len());
                open.extend((left > 0).then(|| ((from, to), own.take(left).collect())));
            }
        }
        let mut outlines = Vec::new();
        while let Some(&(start, _)) = open.keys().next() {
            let (mut outline, mut at) = (Vec::new(), start);
            while let Some((&side, points)) = open.range_mut((at, 0)..=(at, u32::MAX)).next() {
                outline.extend(points.pop().map(|point| (at, point)));
                if points.is_empty() {
                    open.remove(&side);
                }
                at = side.1;
                if at == start {
                    break;
                }
            }
            outlines.push(outline);
        }
        outlines
    }

    /// Returns the inner loop that the rim ends at.
    fn add_rim(
        &self,
        Loop { outer, inner, tolerance }: &Loop,
        main: usize,
        body: Body,
        dice: &mut Dice,
        faces: &mut Vec<ClosingFace>,
    ) -> Vec<Vec3> {
        if body == Body::Shell {
            return inner.clone();
        }
        let count = outer.len();
        let depth =
            outer.iter().zip(inner).map(|(a, b)| a.distance(*b)).sum::<f32>() / count as f32;
        let kept = simplify(inner, (depth * tolerance).max(OUTER_TOLERANCE * self.block));
        for (from, to) in sides(&kept) {
            let end = if to > from { to } else { to + count };
            let length = |at: &usize| outer[at % count].distance_squared(outer[(at + 1) % count]);
            let longest =
                (from..end).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(from);
            for at in from..end {
                let (a, b) = (outer[at % count], outer[(at + 1) % count]);
                if at == longest {
                    let quad = [b, a, inner[from], inner[to]];
                    if body == Body::Concrete {
                        self.add_bars(quad, main, dice, faces);
                    }
                    if body != Body::Masonry || !self.add_stone(quad, main, dice, faces) {
                        add_quad(quad, Finish::Core, faces);
                    }
                } else {
                    faces.push(([b, a, inner[if at < longest { from } else { to }]], Finish::Core));
                }
            }
        }
        kept.iter().map(|&at| inner[at]).collect()
    }

    /// Bars reach on into the next block, which hides them.
    fn add_bars(
        &self,
        quad: [Vec3; 4],
        main: usize,
        dice: &mut Dice,
        faces: &mut Vec<ClosingFace>,
    ) {
        let (normal, (along, run)) =
            (area_vector(&quad).normalize_or_zero(), (quad[1] - quad[0]).normalize_and_length());
        let depth = quad[0].distance(quad[3]).max(quad[1].distance(quad[2]));
        for number in 0..if normal.y > -0.7 { ((run / BAR_SPACING) as usize).min(3) } else { 0 } {
            let share =
                (number as f32 + dice.between([0.3, 0.7])) / (run / BAR_SPACING).floor().min(3.0);
            let foot = quad[0].lerp(quad[1], share).midpoint(quad[3].lerp(quad[2], share));
            let tip = foot + (normal + along * dice.within(0.5)) * dice.between(BAR_LENGTH);
            if depth > 4.0 * BAR_RADIUS && self.inside.is_covered(foot, tip, depth * 1.1, main) {
                let across = normal.cross(along);
                let ring = [along, across * 0.87 - along * 0.5, across * -0.87 - along * 0.5]
                    .map(|way| foot + way * BAR_RADIUS);
                faces.extend(sides(&ring).map(|(a, b)| ([a, b, tip], Finish::Timber)));
            }
        }
    }

    /// Raises a stone on a bed, or a tooth on a joint, where the next block will hide it. The quad's
    /// first two corners are on the surface.
    fn add_stone(
        &self,
        quad: [Vec3; 4],
        main: usize,
        dice: &mut Dice,
        faces: &mut Vec<ClosingFace>,
    ) -> bool {
        let normal = area_vector(&quad).normalize_or_zero();
        let (run, depth) =
            (quad[0].distance(quad[1]), quad[0].distance(quad[3]).max(quad[1].distance(quad[2])));
        let depths = 0.06 * self.block..1.8 * self.inside.thickness(main);
        if run < STONE_RUN * self.block || !depths.contains(&depth) || normal.y < -0.7 {
            return false;
        }
        let at = |along: f32, inward: f32| {
            quad[0].lerp(quad[1], along).lerp(quad[3].lerp(quad[2], along), inward)
        };
        let is_hidden =
            |point: &Vec3| self.inside.is_covered(at(0.5, 0.5), *point, depth * 1.1, main);
        if normal.y < 0.7 {
            let rise = normal * dice.between(TOOTH_HEIGHT) * self.block;
            let tip = at(dice.between([0.15, 0.85]), dice.between([0.25, 0.6])) + rise;
            let fits = is_hidden(&tip);
            faces.extend(sides(&quad).filter(|_| fits).map(|(a, b)| ([a, b, tip], Finish::Core)));
            return fits;
        }
        let (start, height) =
            (dice.between([0.02, 0.5]), dice.between(STONE_HEIGHT) * self.block.min(2.5 * run));
        let end = (start + dice.between([0.25, 0.6])).min(0.98);
        let top = [(start, 0.1), (end, 0.1), (end, 0.7), (start, 0.7)].map(|(along, inward)| {
            at(along, inward + dice.roll() * 0.12) + Vec3::Y * height * dice.between([0.7, 1.0])
        });
        if !top.iter().all(is_hidden) {
            return false;
        }
        for side in 0..4 {
            let next = (side + 1) % 4;
            add_quad([quad[side], quad[next], top[next], top[side]], Finish::Core, faces);
        }
        add_quad(top, Finish::Core, faces);
        true
    }
}

pub fn add_quad([a, b, c, d]: [Vec3; 4], finish: Finish, faces: &mut Vec<ClosingFace>) {
    faces.extend([([a, b, c], finish), ([a, c, d], finish)]);
}

/// Joins each loop that is a hole in a larger one to that, so that the lining leaves the hole open.
fn bridge_holes(mut loops: Vec<Vec<Vec3>>) -> Vec<Vec<Vec3>> {
    loops.retain(|points| points.len() >= 3);
    loops.sort_falling(|own| area_vector(own).length());
    let mut joined: Vec<Vec<Vec3>> = Vec::new();
    for hole in loops {
        let surrounds = |points: &&mut Vec<Vec3>| {
            let bounds = Bounds::of(points.iter().copied());
            let bounds = bounds.grown(0.1 * bounds.size().max_element());
            points.len() + hole.len() + 2 <= MAX_POINTS
                && area_vector(points).dot(area_vector(&hole)) < 0.0
                && hole.iter().all(|&point| bounds.contains(point))
        };
        let Some(points) = joined.iter_mut().take(MAX_POINTS).find(surrounds) else {
            joined.push(hole);
            continue;
        };
        let pairs = (0..points.len()).flat_map(|at| (0..hole.len()).map(move |other| (at, other)));
        let gap = |&(at, other): &(usize, usize)| points[at].distance_squared(hole[other]);
        let (at, other) = pairs.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
        let round = (other..=other + hole.len()).map(|step| hole[step % hole.len()]);
        let detour: Vec<Vec3> = [points[at]].into_iter().chain(round).collect();
        points.splice(at..at, detour);
    }
    joined
}
