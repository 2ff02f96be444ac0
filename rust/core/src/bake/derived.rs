//! The mesh that is drawn in a user's place: their triangles as they were cut, and the added ones.

use glam::{Affine3A, IVec3, Mat3, Quat, Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::marks::{FAR, Marks, WEAR_STEPS, to_halves};
use crate::mesh::{Shape, Triangle, weld};
use crate::model::Surface;
use crate::parts::{Class, Facet, Finish, Parts};
use crate::random::mix;
use crate::surface::{Kind, Kinds, Windows, grain_step};
use crate::weather::{EDGE_SLOTS, Edge, EdgeSlots};

/// In meters.
const BROAD_WIDTH: f32 = 0.24;

/// One surface, in its mesh's space.
#[derive(Default, PartialEq)]
pub struct DerivedSurface {
    pub vertices: Vec<Vertex>,
    /// The user's surface comes first.
    pub indices: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// The user's vertices that its other attributes are mixed from, with their weights.
    pub sources: [(u32, f32); 3],
    /// Whether it faces the other way from those.
    pub is_reversed: bool,
    /// How far rubble has risen with its heap, in meters.
    pub lift: f32,
    pub marks: Marks,
}

impl Vertex {
    /// `CUSTOM0` and `CUSTOM1`.
    pub fn custom(&self) -> [[f32; 4]; 2] {
        self.marks.to_floats(self.position, self.lift)
    }
}

impl DerivedSurface {
    /// The kinds that it has, as a bit for each.
    pub fn kinds(&self) -> u8 {
        self.vertices.iter().fold(0, |kinds, vertex| kinds | 1 << vertex.marks.kind as u8)
    }
}

pub(super) struct Analysis<'a> {
    pub shape: &'a Shape<'a>,
    pub edges: &'a [Edge],
    pub slots: &'a [EdgeSlots],
    pub kinds: &'a Kinds,
    pub grain: &'a [u8],
    pub windows: &'a Windows,
    pub parts: &'a Parts,
}

/// A facet, and for rubble its heap and its corners' lifts.
type Drawn<'a> = (&'a Facet, Option<(u32, [f32; 3])>);

impl Analysis<'_> {
    pub fn surfaces(&self) -> Vec<Vec<DerivedSurface>> {
        let soup = &self.shape.soup;
        let mut drawn: Vec<Vec<Vec<Drawn>>> =
            soup.model.pieces.iter().map(|piece| vec![Vec::new(); piece.materials.len()]).collect();
        let rubble = self.parts.rubble.iter().map(|it| (&it.facet, Some((it.heap, it.lifts))));
        for item in self.parts.facets.iter().map(|facet| (facet, None)).chain(rubble) {
            let source = &soup.triangles[item.0.source as usize];
            drawn[source.piece as usize][source.surface as usize].push(item);
        }
        let frailest = self.frailest_blocks();
        let piece = |surfaces: &mut Vec<Vec<Drawn>>| {
            surfaces.par_iter_mut().map(|drawn| self.surface(drawn, &frailest)).collect()
        };
        drawn.par_iter_mut().map(piece).collect()
    }

    /// For each corner of a wall's blocks, the one there that tends to go first.
    fn frailest_blocks(&self) -> FxHashMap<IVec3, (f32, u32)> {
        let ruin = &self.parts.ruin;
        let lives: Vec<f32> = ruin.values.iter().map(|values| values.iter().sum()).collect();
        let mut frailest = FxHashMap::default();
        for facet in self
            .parts
            .facets
            .iter()
            .filter(|facet| ruin.parts[facet.part as usize].class == Class::Wall)
        {
            let own = (lives[facet.part as usize], facet.part);
            for point in facet.points.into_iter().filter(|_| facet.finish == Finish::Skin) {
                let known: &mut (f32, u32) = frailest.entry(weld(point)).or_insert(own);
                *known = if own.0 < known.0 { own } else { *known };
            }
        }
        frailest
    }

    fn surface(
        &self,
        drawn: &mut [Drawn],
        frailest: &FxHashMap<IVec3, (f32, u32)>,
    ) -> DerivedSurface {
        // Blended triangles are drawn in the order that the user gave.
        drawn.sort_by_key(
            |(facet, _)| if facet.finish == Finish::Skin { facet.source } else { u32::MAX },
        );
        let soup = &self.shape.soup;
        let (mut derived, mut known) = (DerivedSurface::default(), FxHashMap::default());
        let Some(first) = drawn.first().map(|it| &soup.triangles[it.0.source as usize]) else {
            return derived;
        };
        let (arrays, to_building) =
            (soup.arrays(first), soup.model.pieces[first.piece as usize].placed.transform);
        let mesh = MeshSpace { arrays, to_building, from_building: to_building.inverse() };
        for &(facet, rubble) in &*drawn {
            let source = &soup.triangles[facet.source as usize];
            let is_clockwise = match facet.finish {
                Finish::Skin => source.vertices[1] == arrays.triangles[source.index as usize][1],
                _ => to_building.matrix3.determinant() < 0.0,
            };
            for corner in if is_clockwise { [0, 1, 2] } else { [0, 2, 1] } {
                let point = facet.points[corner];
                let mut marks = self.marks(facet, point);
                if let Some((heap, _)) = rubble {
                    (marks.is_rubble, marks.other) = (true, heap as u16);
                    marks.is_heap = facet.part as usize >= self.parts.ruin.parts.len();
                } else if self.parts.ruin.parts[facet.part as usize].class == Class::Wall {
                    marks.other = frailest.get(&weld(point)).map_or(marks.part, |it| it.1 as u16);
                }
                let mut vertex = match facet.finish {
                    Finish::Skin => mesh.on_skin(source, point, marks),
                    _ => mesh.added(source, facet, point, self.is_one_color(facet), marks),
                };
                vertex.lift = rubble.map_or(0.0, |(_, lifts)| lifts[corner]);
                let own = vertex
                    .sources
                    .iter()
                    .find(|it| it.1 == 1.0)
                    .filter(|_| facet.finish == Finish::Skin);
                let rounded = (
                    (vertex.normal * 1e3).round().as_ivec3(),
                    (vertex.uv * 1e5).round().as_ivec2(),
                );
                let key = (
                    own.map(|it| it.0),
                    point.to_array().map(f32::to_bits),
                    rounded,
                    marks,
                    mesh.is_painted().then_some(own.map_or(facet.source, |_| 0)),
                );
                derived.indices.push(*known.entry(key).or_insert_with(|| {
                    derived.vertices.push(vertex);
                    derived.vertices.len() as u32 - 1
                }));
            }
        }
        derived
    }

    /// Beside a palette's color is another, and beside wood's grain is often the next strip of a trim sheet.
    fn is_one_color(&self, facet: &Facet) -> bool {
        let source = facet.source as usize;
        self.kinds.is_palette[source]
            || facet.finish > Finish::Lining && self.kinds.of_triangle[source] == Kind::Wood
    }

    fn marks(&self, facet: &Facet, point: Vec3) -> Marks {
        let (source, is_skin) = (facet.source as usize, facet.finish == Finish::Skin);
        let kind = self.kinds.of_triangle[source];
        let own = match (self.windows.of(source), self.parts.small_shells[source]) {
            (Some(window), _) => window as u8,
            _ if facet.finish > Finish::Lining => mix(facet.part.into()) as u8,
            (None, Some(shell)) => mix(shell.into()) as u8,
            // A large shell is often one of several that make a wall, and must match the others.
            (None, None) => 128,
        };
        let volumes = self.shape.soup.model.volumes.iter();
        let wear =
            volumes.map(|volume| volume.wear * volume.weight(point)).sum::<f32>().clamp(-1.0, 1.0);
        let no_edges = [[FAR; EDGE_SLOTS], [0.0; EDGE_SLOTS], [0.0; EDGE_SLOTS]];
        Marks {
            edges: to_halves(if is_skin {
                self.distances(source, point, no_edges)
            } else {
                no_edges
            }),
            part: facet.part as u16,
            other: facet.part as u16,
            finish: facet.finish,
            is_rubble: false,
            is_heap: false,
            kind,
            is_broad: !is_skin || self.shape.patches.width_at(source) >= BROAD_WIDTH,
            grain: match facet.finish {
                Finish::Timber => grain_step(facet.points),
                _ if kind != Kind::Wood => 0,
                Finish::Skin => self.grain[source],
                _ => grain_step(facet.points),
            },
            own,
            wear: ((wear + 1.0) * f32::from(WEAR_STEPS)).round() as u8,
        }
    }

    fn distances(
        &self,
        triangle: usize,
        point: Vec3,
        mut distances: [[f32; EDGE_SLOTS]; 3],
    ) -> [[f32; EDGE_SLOTS]; 3] {
        if let Some(window) = self.windows.of(triangle) {
            distances[1][..2].copy_from_slice(self.windows.place(window, point).as_ref());
            return distances;
        }
        for (slot, edge) in self.slots[triangle].iter().enumerate() {
            let Some(edge) = edge.map(|edge| &self.edges[edge as usize]) else { continue };
            let offset = point - edge.start;
            let along = offset.dot(edge.direction);
            let meters = [offset.dot(edge.inward), -along, along - edge.length];
            for (channel, meters) in distances.iter_mut().zip(meters) {
                channel[slot] = meters / edge.reach;
            }
        }
        distances
    }
}

/// Makes vertices for one of the user's surfaces.
struct MeshSpace<'a> {
    arrays: &'a Surface,
    to_building: Affine3A,
    from_building: Affine3A,
}

impl MeshSpace<'_> {
    fn is_painted(&self) -> bool {
        !self.arrays.colors.is_empty()
    }

    fn on_skin(&self, source: &Triangle, point: Vec3, marks: Marks) -> Vertex {
        let corner = source.points.iter().position(|&corner| corner == point);
        let weights =
            corner.map_or_else(|| inside(source.weights(point)), |corner| Vec3::AXES[corner]);
        let sources = [0, 1, 2].map(|at| (source.vertices[at], weights[at]));
        let [a, b, c] = self.arrays.triangles[source.index as usize]
            .map(|at| self.arrays.positions[at as usize]);
        let flat = (c - a).cross(b - a).normalize_or(Vec3::Y);
        let mixed = |values: &[Vec3]| {
            sources
                .iter()
                .filter_map(|&(at, weight)| Some(values.get(at as usize)? * weight))
                .sum::<Vec3>()
        };
        // Through the matrix, a point has the same bits in both triangles that share it.
        let position = Some(self.from_building.transform_point3(point))
            .filter(|it| corner.is_none() && it.is_finite());
        Vertex {
            position: position.unwrap_or_else(|| mixed(&self.arrays.positions)),
            normal: mixed(&self.arrays.normals).normalize_or(flat),
            uv: self.uv(source, weights),
            sources,
            is_reversed: false,
            lift: 0.0,
            marks,
        }
    }

    /// The source's picture is turned onto the face.
    fn added(
        &self,
        source: &Triangle,
        facet: &Facet,
        point: Vec3,
        is_one_color: bool,
        marks: Marks,
    ) -> Vertex {
        let normal = facet.vector().normalize_or(source.normal);
        let is_reversed = normal.dot(source.normal) < 0.0;
        let turn =
            Quat::from_rotation_arc(if is_reversed { -normal } else { normal }, source.normal);
        let [here, there] = facet.anchor;
        let weights = inside(source.weights(there));
        let spread = source.weights(there + turn * (point - here));
        let uv =
            self.uv(source, if is_one_color || !spread.is_finite() { weights } else { spread });
        Vertex {
            position: Some(self.from_building.transform_point3(point))
                .filter(|it| it.is_finite())
                .unwrap_or_default(),
            normal: (Mat3::from(self.to_building.matrix3).transpose() * normal)
                .normalize_or(Vec3::Y),
            uv,
            sources: [0, 1, 2].map(|at| (source.vertices[at], weights[at])),
            is_reversed,
            lift: 0.0,
            marks,
        }
    }

    fn uv(&self, source: &Triangle, weights: Vec3) -> Vec2 {
        (0..3)
            .filter_map(|at| Some(self.arrays.uvs.get(source.vertices[at] as usize)? * weights[at]))
            .sum()
    }
}

fn inside(weights: Vec3) -> Vec3 {
    let weights = weights.max(Vec3::ZERO);
    Some(weights / weights.element_sum()).filter(|it| it.is_finite()).unwrap_or(Vec3::X)
}
