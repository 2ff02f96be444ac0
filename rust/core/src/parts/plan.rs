//! The building seen from above: a square lattice along its walls, with what is indoors and what rubble lies on.

use std::cell::Cell;

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Building;
use crate::math::Bounds;
use crate::mesh::wall::main_heading;
use crate::mesh::{Regions, Shape};

/// In meters: the lattice's side on a house and on a larger building, and the model's size under which it shrinks.
const CELL: [f32; 2] = [0.45, 0.9];
const SMALL_MODEL: f32 = 4.0;
/// The nodes that a house's lattice aims at, and the most of any.
const NODES: [f32; 2] = [2400.0, 24_000.0];
/// Rubble may spread this share of the model's height round it, plus the second in meters, up to the third.
const MARGIN: [f32; 3] = [0.3, 2.2, 12.0];
/// A porch or a plinth is at most this high and at least this wide, in meters.
const PLINTH: [f32; 2] = [1.1, 0.8];
/// Rooms are looked for this many meters over the floor.
pub const WAIST: f32 = 1.1;
/// A smaller space than this, in m², is no room.
pub const LEAST_ROOM: f32 = 3.0;
pub const STEPS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lattice {
    origin: Vec3,
    /// Level, and of unit length.
    pub axes: [Vec3; 2],
    pub cell: f32,
    pub size: IVec2,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub lattice: Lattice,
    /// These are for each node. The floor is the ground, or a porch or a plinth on it.
    pub floors: Vec<f32>,
    pub is_indoors: Vec<bool>,
}

/// What is round a point.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Space {
    Open,
    /// The model has walls that face it.
    Room,
    /// It is behind the model's outer faces, and sees only their backs.
    Hollow,
}

impl Lattice {
    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn place(&self, node: usize) -> IVec2 {
        IVec2::new(node as i32 % self.size.x, node as i32 / self.size.x)
    }

    pub fn node(&self, place: IVec2) -> Option<usize> {
        (place.cmpge(IVec2::ZERO).all() && place.cmplt(self.size).all())
            .then_some((place.y * self.size.x + place.x) as usize)
    }

    pub fn beside(&self, node: usize, step: IVec2) -> Option<usize> {
        self.node(self.place(node) + step)
    }

    /// `place` is in cells.
    pub fn point(&self, place: Vec2, height: f32) -> Vec3 {
        (self.origin + self.way(place) * self.cell).with_y(height)
    }

    pub fn way(&self, step: Vec2) -> Vec3 {
        self.axes[0] * step.x + self.axes[1] * step.y
    }

    pub fn locate(&self, point: Vec3) -> Vec2 {
        Vec2::from(self.axes.map(|axis| axis.dot(point - self.origin))) / self.cell
    }

    pub fn nearest(&self, point: Vec3) -> usize {
        let place = (self.locate(point) + 0.5).as_ivec2().clamp(IVec2::ZERO, self.size - 1);
        self.node(place).unwrap_or(0)
    }
}

impl Plan {
    /// With the user's triangles that are the floor at any node.
    pub(super) fn new(building: Building) -> (Plan, Vec<usize>) {
        let (shape, lattice) = (building.shape, lattice_round(building.shape));
        let points = Vec::from_iter(
            (0..lattice.count()).map(|node| lattice.point(lattice.place(node).as_vec2(), 0.0)),
        );
        let grounds = building.ground.under(&shape.soup, &points);
        let has_plinth =
            shape.soup.model.stacking.is_none() && shape.soup.bounds.size().y > 2.5 * PLINTH[0];
        let column = |(point, &ground): (&Vec3, &f32)| {
            let is_floor = |face: usize| {
                shape.soup.triangles[face].normal.y > 0.9
                    && shape.patches.width_at(face) > PLINTH[1]
            };
            let top = point.with_y(ground + PLINTH[0]);
            let hit = shape.rays.first_hit_where(top, Vec3::NEG_Y, PLINTH[0], is_floor);
            let hit = hit.filter(|_| has_plinth);
            let floor = hit.map_or(ground, |hit| top.y - hit.distance);
            let space = space_at(shape, &lattice, point.with_y(floor + shape.length(WAIST)));
            // A ray may slip out between two logs.
            let higher =
                || space_at(shape, &lattice, point.with_y(floor + shape.length(1.13 * WAIST)));
            ((floor, space > Space::Open || higher() > Space::Open), hit.map(|hit| hit.triangle))
        };
        let ((floors, is_indoors), faces): ((Vec<_>, Vec<_>), Vec<_>) =
            points.par_iter().zip(&grounds).map(column).unzip();
        (Plan { lattice, floors, is_indoors }, faces.into_iter().flatten().collect())
    }

    /// On its floor.
    pub fn point(&self, node: usize) -> Vec3 {
        self.lattice.point(self.lattice.place(node).as_vec2(), self.floors[node])
    }

    /// The nodes of each stretch of ground floor.
    pub fn houses(&self) -> Vec<Vec<usize>> {
        let count = self.lattice.count();
        let joins = (0..count).filter(|&node| self.is_indoors[node]).flat_map(|node| {
            let others = [IVec2::X, IVec2::Y].map(|step| self.lattice.beside(node, step));
            let others = others.into_iter().flatten().filter(|&other| self.is_indoors[other]);
            others.map(move |other| (node, other))
        });
        let mut houses = Regions::new(count, joins).members();
        let least = LEAST_ROOM / (self.lattice.cell * self.lattice.cell);
        houses.retain(|nodes| self.is_indoors[nodes[0]] && nodes.len() as f32 >= least);
        houses
    }
}

/// By rays up and along the lattice. One that leaves through more backs than fronts started in a hollow.
pub fn space_at(shape: &Shape, lattice: &Lattice, point: Vec3) -> Space {
    let cast = |way: Vec3| {
        let (backs, is_hit) = (Cell::new(0), Cell::new(false));
        shape.rays.first_hit_where(point, way, f32::MAX, |face| {
            backs.set(backs.get() + shape.soup.triangles[face].normal.dot(way).signum() as i32);
            is_hit.set(true);
            false
        });
        (is_hit.get(), backs.get() > 0)
    };
    if shape.rays.is_clear(point, Vec3::Y, f32::MAX) {
        return Space::Open;
    }
    let sides = STEPS.map(|step| cast(lattice.way(step.as_vec2())));
    let [walls, backs] = [0, 1].map(|at| sides.iter().filter(|own| [own.0, own.1][at]).count());
    let nearest = |step: &&IVec2| {
        let way = lattice.way(step.as_vec2());
        let hit = shape.rays.first_hit(point, way, f32::MAX);
        hit.is_some_and(|hit| shape.soup.triangles[hit.triangle].normal.dot(way) > 0.0)
    };
    // A window's frame or a sign may be a sheet of its own, so one side may miscount.
    if backs >= 3 || walls == 4 && STEPS.iter().filter(nearest).count() >= 3 {
        Space::Hollow
    } else if walls == 4 {
        Space::Room
    } else {
        Space::Open
    }
}

fn lattice_round(shape: &Shape) -> Lattice {
    let front = main_heading(&shape.soup).unwrap_or(Vec3::Z);
    let axes = [Vec3::Y.cross(front), front];
    let near = shape.soup.visible().filter(|(_, own)| !shape.soup.is_stray(own));
    let turned = |point: Vec3| Vec3::new(axes[0].dot(point), 0.0, axes[1].dot(point));
    let corners = near.flat_map(|(_, own)| own.points).chain([shape.soup.bounds.center()]);
    let size = shape.soup.bounds.size();
    let scale = (size.max_element() / SMALL_MODEL).clamp(0.01, 1.0);
    let bounds = Bounds::of(corners.map(turned))
        .grown((MARGIN[0] * size.y + MARGIN[1] * scale).min(MARGIN[2]));
    let (area, longest) = (bounds.size().x * bounds.size().z, bounds.size().max_element());
    let cell = (area / NODES[0]).sqrt().clamp(CELL[0] * scale, CELL[1]);
    let cell = cell.max((area / NODES[1]).sqrt()).max(2.0 * longest / NODES[1]);
    // Off any round place, where models have their walls and their triangles' sides.
    let corner = bounds.min + Vec3::new(0.137, 0.0, 0.211) * cell;
    let size = (Vec2::new(bounds.size().x, bounds.size().z) / cell).as_ivec2() + 2;
    Lattice { origin: axes[0] * corner.x + axes[1] * corner.z, axes, cell, size }
}
