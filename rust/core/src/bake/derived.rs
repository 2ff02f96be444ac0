//! The mesh that is drawn in a user's place: their vertices, split where the added data differs.

use glam::Vec3;
use half::f16;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::mesh::Shape;
use crate::parts::Parts;
use crate::random::mix;
use crate::surface::{Kind, Windows};
use crate::weather::{EDGE_SLOTS, Edge, EdgeSlots};

/// Added to the kind on a face wide enough for bricks or slates: no bevel, and no trim.
pub const BROAD_FLAG: u8 = 8;
/// In meters.
const BROAD_WIDTH: f32 = 0.24;
/// Distances are cut to this many reaches, which a half float holds.
const FAR: f32 = 30_000.0;

/// One surface. The arrays other than `indices` have an entry for each vertex.
#[derive(Default, PartialEq)]
pub struct DerivedSurface {
    /// The user's vertex that each one copies.
    pub sources: Vec<u32>,
    pub indices: Vec<u32>,
    /// Flat normals in the mesh's space, if the user's surface has none.
    pub normals: Vec<Vec3>,
    pub marks: Vec<Marks>,
}

/// What the bake adds to a vertex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Marks {
    /// As half floats: for four edges, how far the vertex is from the edge's line, before its start
    /// and past its end, in reaches. All three are linear over a triangle, so the distance is exact in
    /// every pixel. Glass has its place in the window in the first two of "before".
    pub edges: [[u16; EDGE_SLOTS]; 3],
    pub part: u32,
    pub kind: Kind,
    pub is_broad: bool,
    /// Wood's grain step.
    pub grain: u8,
    /// The shell's or the window's own number.
    pub own: u8,
}

impl Marks {
    /// `CUSTOM0` and `CUSTOM1`. Compatibility reads only whole floats there, so halves go in pairs.
    pub fn to_floats(self) -> [[f32; 4]; 2] {
        let pair = |channel: usize, first: usize| {
            let [low, high] = [first, first + 1].map(|slot| u32::from(self.edges[channel][slot]));
            f32::from_bits(high << 16 | low)
        };
        let flags = self.kind as u8 + BROAD_FLAG * (u8::from(self.is_broad) + 2 * self.grain);
        let flags = f32::from(u16::from_le_bytes([flags, self.own]));
        [
            [pair(0, 0), pair(0, 2), pair(1, 0), pair(1, 2)],
            [pair(2, 0), pair(2, 2), self.part as f32, flags],
        ]
    }
}

impl DerivedSurface {
    /// The kinds that it has, as a bit for each.
    pub fn kinds(&self) -> u8 {
        self.marks.iter().fold(0, |kinds, marks| kinds | 1 << marks.kind as u8)
    }
}

pub(super) struct Analysis<'a> {
    pub shape: &'a Shape<'a>,
    pub edges: &'a [Edge],
    pub slots: &'a [EdgeSlots],
    pub kinds: &'a [Kind],
    pub grain: &'a [u8],
    pub windows: &'a Windows,
    pub parts: &'a Parts,
}

impl Analysis<'_> {
    pub fn surfaces(&self) -> Vec<Vec<DerivedSurface>> {
        let soup = &self.shape.soup;
        (soup.model.pieces.par_iter().enumerate())
            .map(|(piece, given)| {
                let first = |surface: usize| {
                    let key = (piece as u32, surface as u32);
                    soup.triangles.partition_point(|t| (t.piece, t.surface) < key)
                };
                let surfaces = 0..given.placed.mesh.surfaces().len();
                surfaces.map(|surface| self.surface(first(surface)..first(surface + 1))).collect()
            })
            .collect()
    }

    fn surface(&self, triangles: std::ops::Range<usize>) -> DerivedSurface {
        let mut derived = DerivedSurface::default();
        let mut known = FxHashMap::default();
        for index in triangles {
            let triangle = &self.shape.soup.triangles[index];
            let arrays = self.shape.soup.arrays(triangle);
            let corners = arrays.triangles[triangle.index as usize];
            let [a, b, c] = corners.map(|vertex| arrays.positions[vertex as usize]);
            let flat =
                arrays.normals.is_empty().then(|| (c - a).cross(b - a).normalize_or(Vec3::Y));
            for source in corners {
                let place = triangle.vertices.iter().position(|&vertex| vertex == source);
                let marks = self.marks(index, triangle.points[place.unwrap_or(0)]);
                let key = (source, marks, flat.map(|normal| (normal * 1e3).as_ivec3()));
                let vertex = *known.entry(key).or_insert_with(|| {
                    derived.sources.push(source);
                    derived.normals.extend(flat);
                    derived.marks.push(marks);
                    derived.sources.len() as u32 - 1
                });
                derived.indices.push(vertex);
            }
        }
        derived
    }

    fn marks(&self, triangle: usize, point: Vec3) -> Marks {
        let (part, kind) = (self.parts.of_triangle[triangle], self.kinds[triangle]);
        let patches = &self.shape.patches;
        let own = match self.windows.of(triangle) {
            Some(window) => window as u8,
            None if self.parts.is_loose(triangle) => mix(part.into()) as u8,
            // A large shell is often one of several that make a wall, and must match the others.
            None => 128,
        };
        Marks {
            edges: self.distances(triangle, point),
            part,
            kind,
            is_broad: patches.width_at(triangle) >= BROAD_WIDTH,
            grain: if kind == Kind::Wood { self.grain[triangle] } else { 0 },
            own,
        }
    }

    fn distances(&self, triangle: usize, point: Vec3) -> [[u16; EDGE_SLOTS]; 3] {
        let mut distances = [[FAR; EDGE_SLOTS], [0.0; EDGE_SLOTS], [0.0; EDGE_SLOTS]];
        if let Some(window) = self.windows.of(triangle) {
            distances[1][..2].copy_from_slice(self.windows.place(window, point).as_ref());
        } else {
            for (slot, edge) in self.slots[triangle].iter().enumerate() {
                let Some(edge) = edge.map(|edge| &self.edges[edge as usize]) else { continue };
                let offset = point - edge.start;
                let along = offset.dot(edge.direction);
                let meters = [offset.dot(edge.inward), -along, along - edge.length];
                for (channel, meters) in distances.iter_mut().zip(meters) {
                    channel[slot] = meters / edge.reach;
                }
            }
        }
        // A half of 0 would make its float a denormal, which GPUs may flush.
        let half =
            |d: f32| f16::from_f32(d.abs().clamp(f16::MIN_POSITIVE.to_f32(), FAR).copysign(d));
        distances.map(|channel| channel.map(|distance| half(distance).to_bits()))
    }
}
