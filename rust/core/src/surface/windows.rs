//! Sorts glass into panes, each of which breaks by itself, and those into windows with one lamp each.

use disjoint::DisjointSet;
use glam::{Vec2, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::textured::{Rect, axes_of};
use super::{Kind, Kinds, Pane};
use crate::math::Bounds;
use crate::mesh::{Regions, Shape};

/// Sheets of glass closer than this, in meters, are two faces of one pane.
const PANE_GAP: f32 = 0.02;
/// Panes closer than this are parted only by a glazing bar.
const BAR_WIDTH: f32 = 0.18;
/// A band of glass round a tower has a lamp at least this often, in meters.
const LONGEST_WINDOW: f32 = 4.5;
/// The least cosine between a pane's axes and its window's.
const IN_PLANE: f32 = 0.95;
const MAX_NEIGHBORS: usize = 32;

pub struct Windows {
    pane_of_triangle: Vec<Option<u32>>,
    panes: Vec<WindowOutline>,
    /// For each pane, whether it is only the opening in the wall behind another.
    is_opening: Vec<bool>,
    window_of_pane: Regions,
    windows: Vec<WindowOutline>,
}

/// A rectangle round some glass, in the plane of its largest triangle.
#[derive(Clone, Copy)]
struct WindowOutline {
    axes: [Vec3; 2],
    rect: Rect,
}

/// An upright window or door. Lengths are meters.
pub struct Opening {
    /// The middle of its upper edge.
    pub head: Vec3,
    /// Level, and of unit length.
    pub along: Vec3,
    pub width: f32,
    pub height: f32,
}

/// Where a point is on a pane or a window, in meters across and up from its middle, and half of its size.
pub type Place = [Vec2; 2];

impl Windows {
    pub fn new(shape: &Shape, kinds: &Kinds) -> Windows {
        let triangles = &shape.soup.triangles;
        let mut sheets = kinds.regions.members();
        sheets.retain(|members| kinds.of_triangle[members[0]] == Kind::Glass);
        let bounds_of =
            |members: &Vec<usize>| Bounds::of(members.iter().flat_map(|&at| triangles[at].points));
        let pane_of = |members: &[usize]| kinds.labels.of(members[0]).pane;
        let touching = near_pairs(&sheets.iter().map(bounds_of).collect::<Vec<_>>(), PANE_GAP);
        let are_modeled =
            |&(a, b): &(usize, usize)| pane_of(&sheets[a]).or(pane_of(&sheets[b])).is_none();
        let panes = gathered(
            &Regions::new(sheets.len(), touching.into_iter().filter(are_modeled)),
            &sheets,
        );

        let mut bounds: Vec<Bounds> = panes.iter().map(bounds_of).collect();
        let (mut sets, mut joins) =
            (DisjointSet::with_len(panes.len()), near_pairs(&bounds, BAR_WIDTH));
        joins.retain(|&(a, b)| {
            let both = Bounds::of(
                [a, b]
                    .map(|pane| bounds[sets.root_of(pane)])
                    .iter()
                    .flat_map(|bounds| [bounds.min, bounds.max]),
            );
            let is_joined = both.size().max_element() < LONGEST_WINDOW && sets.join(a, b);
            if is_joined {
                bounds[sets.root_of(a)] = both;
            }
            is_joined
        });
        let window_of_pane = Regions::new(panes.len(), joins);
        let mut pane_of_triangle = vec![None; triangles.len()];
        for (pane, members) in (0..).zip(&panes) {
            members.iter().for_each(|&triangle| pane_of_triangle[triangle] = Some(pane));
        }
        let within_bars = |members: &Vec<usize>| {
            let outline = WindowOutline::new(shape, members);
            let Some(Pane::Painted { margin }) = pane_of(members) else { return outline };
            WindowOutline { rect: outline.rect.grown(Vec2::splat(-margin)), ..outline }
        };
        Windows {
            pane_of_triangle,
            panes: panes.iter().map(within_bars).collect(),
            is_opening: panes
                .iter()
                .map(|members| pane_of(members) == Some(Pane::Opening))
                .collect(),
            windows: (gathered(&window_of_pane, &panes).iter())
                .map(|members| WindowOutline::new(shape, members))
                .collect(),
            window_of_pane,
        }
    }

    pub fn count(&self) -> usize {
        self.windows.len()
    }

    pub fn of(&self, triangle: usize) -> Option<u32> {
        self.pane_of(triangle).map(|pane| self.window_of_pane.of(pane as usize) as u32)
    }

    pub fn pane_of(&self, triangle: usize) -> Option<u32> {
        self.pane_of_triangle[triangle]
    }

    pub fn is_opening(&self, pane: u32) -> bool {
        self.is_opening[pane as usize]
    }

    /// On the pane, and on its window.
    pub fn places(&self, pane: u32, point: Vec3) -> [Place; 2] {
        let (own, window) =
            (self.panes[pane as usize], self.windows[self.window_of_pane.of(pane as usize)]);
        // A window may go round a corner, and its outline is then no measure of the panes there.
        let is_in_plane = (0..2).all(|axis| own.axes[axis].dot(window.axes[axis]).abs() > IN_PLANE);
        [own, if is_in_plane { window } else { own }].map(|WindowOutline { axes, rect }| {
            let at = Vec2::from(axes.map(|axis| axis.dot(point))) - rect.center();
            [at * Vec2::new(1.0, -1.0), (rect.size() / 2.0).max(Vec2::splat(1e-3))]
        })
    }

    pub fn openings(&self, shape: &Shape) -> Vec<Opening> {
        let mut insides = vec![Vec3::ZERO; self.windows.len()];
        for (index, triangle) in shape.soup.triangles.iter().enumerate() {
            self.of(index).inspect(|&window| insides[window as usize] = triangle.center());
        }
        let upright = self.windows.iter().zip(insides).filter(|(own, _)| own.axes[1].y < -0.9);
        let opening = |(&WindowOutline { axes: [along, down], rect }, inside): (_, Vec3)| {
            let normal = down.cross(along);
            let head = along * rect.center().x + down * rect.min.y + normal * inside.dot(normal);
            Opening { head, along, width: rect.size().x, height: rect.size().y }
        };
        upright.map(opening).collect()
    }

    /// The ends of the lower edge of each upright window that is a picture, and the way that it faces.
    pub fn painted_sills(&self, shape: &Shape, kinds: &Kinds) -> Vec<([Vec3; 2], Vec3)> {
        let mut depths = vec![None; self.windows.len()];
        for (index, triangle) in shape.soup.triangles.iter().enumerate() {
            let is_painted = shape.openness[index] > 0.0 && !kinds.is_palette[index];
            if let Some(window) = self.of(index).filter(|_| is_painted) {
                depths[window as usize] = Some(triangle.center());
            }
        }
        let sill = |(WindowOutline { axes: [right, down], rect }, inside): (
            &WindowOutline,
            Option<Vec3>,
        )| {
            let normal = down.cross(*right);
            let middle =
                *down * rect.max.y + normal * inside.filter(|_| down.y < -0.9)?.dot(normal);
            Some(([rect.min.x, rect.max.x].map(|along| middle + *right * along), normal))
        };
        self.windows.iter().zip(depths).filter_map(sill).collect()
    }
}

impl WindowOutline {
    fn new(shape: &Shape, members: &[usize]) -> WindowOutline {
        let triangles = &shape.soup.triangles;
        let shown = |at: &&usize| triangles[**at].area * (0.1 + shape.openness[**at]);
        let main = members.iter().max_by(|a, b| shown(a).total_cmp(&shown(b)));
        let axes = axes_of(main.map_or(Vec3::Z, |&main| triangles[main].normal), Vec3::X);
        let points = members.iter().flat_map(|&at| triangles[at].points);
        WindowOutline {
            axes,
            rect: Rect::of(points.map(|point| axes.map(|axis| axis.dot(point)).into())),
        }
    }
}

/// The triangles of each group of `sets`.
fn gathered(groups: &Regions, sets: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let all =
        |members: &Vec<usize>| members.iter().flat_map(|&set| sets[set].iter().copied()).collect();
    groups.members().iter().map(all).collect()
}

/// Boxes within `gap` of each other, in order.
fn near_pairs(boxes: &[Bounds], gap: f32) -> Vec<(usize, usize)> {
    let item = |(number, bounds): (usize, &Bounds)| {
        GeomWithData::new(
            Rectangle::from_corners(bounds.min.to_array(), bounds.max.to_array()),
            number,
        )
    };
    let tree = RTree::bulk_load(boxes.iter().enumerate().map(item).collect());
    let mut pairs = Vec::new();
    for (number, bounds) in boxes.iter().map(|bounds| bounds.grown(gap)).enumerate() {
        let near = tree.locate_in_envelope_intersecting(AABB::from_corners(
            bounds.min.to_array(),
            bounds.max.to_array(),
        ));
        pairs.extend(
            near.take(MAX_NEIGHBORS)
                .filter(|other| other.data != number)
                .map(|other| (number, other.data)),
        );
    }
    pairs.sort_unstable();
    pairs
}
