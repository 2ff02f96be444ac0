//! The mesh that is drawn in a user's place: their triangles as they were cut, and the added ones.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::marks::{FAR, Marks, Picture, WEAR_STEPS, to_halves};
use super::steps;
use super::vertex::{MeshSpace, Vertex};
use crate::math::Bounds;
use crate::math::{along_plane, to_byte};
use crate::mesh::{Shape, weld};
use crate::parts::{Class, Facet, Finish, Parts};
use crate::parts::{Rubble, Stuff};
use crate::random::{Dice, mix};
use crate::surface::{GRAIN_STEPS, Kind, Kinds, Windows, grain_step};
use crate::weather::{EDGE_SLOTS, Edge, EdgeSlots};

/// In meters.
const BROAD_WIDTH: f32 = 0.24;
/// Rust drips from metal that stands this far out from a wall, and runs this far, in meters.
const RUST_RUN: [f32; 2] = [0.04, 3.0];
/// Parts get their vertices this many at a time, so that those are never in memory twice.
const BATCH: usize = 256;

/// Across, before and past each of the edges that a face doesn't have.
const NO_EDGES: [[f32; EDGE_SLOTS]; 3] = [[FAR; EDGE_SLOTS], [0.0; EDGE_SLOTS], [0.0; EDGE_SLOTS]];
static NO_HALVES: LazyLock<[[u16; EDGE_SLOTS]; 3]> = LazyLock::new(|| to_halves(NO_EDGES));

/// One surface, in its mesh's space.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct DerivedSurface {
    #[serde(with = "crate::columns")]
    pub vertices: Vec<Vertex>,
    /// The user's surface comes first.
    #[serde(with = "steps")]
    pub indices: Vec<u32>,
    /// Round all that the shader lifts onto a heap or lays elsewhere.
    pub reach: Option<Bounds>,
}

impl DerivedSurface {
    /// The indices of the model's own faces in the chosen parts.
    pub fn skin_of(&self, is_chosen: impl Fn(usize) -> bool) -> impl Iterator<Item = u32> {
        self.indices.iter().copied().filter(move |&index| {
            let marks = self.vertices[index as usize].marks;
            marks.finish == Finish::Skin && is_chosen(marks.part.into())
        })
    }

    /// The kinds that it has, as a bit for each.
    pub fn kinds(&self) -> u16 {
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
    pub has_metal: bool,
}

type Drawn<'a> = (&'a Facet, Option<&'a Rubble>);

impl Analysis<'_> {
    fn has_picture(&self, triangle: usize) -> bool {
        let soup = &self.shape.soup;
        !self.kinds.is_palette[triangle]
            && soup.material(&soup.triangles[triangle]).texture.is_some()
    }

    pub fn surfaces(&self) -> Vec<Vec<DerivedSurface>> {
        let soup = &self.shape.soup;
        let mut drawn: Vec<Vec<Vec<Drawn>>> =
            soup.model.pieces.iter().map(|piece| vec![Vec::new(); piece.materials.len()]).collect();
        let rubble = self.parts.rubble.iter().map(|stone| (&stone.facet, Some(stone)));
        for item in self.parts.facets.iter().map(|facet| (facet, None)).chain(rubble) {
            let source = &soup.triangles[item.0.source as usize];
            drawn[source.piece as usize][source.surface as usize].push(item);
        }
        let (frailest, posed) = rayon::join(|| self.frailest_blocks(), || self.posed_bounds());
        let piece = |surfaces: &mut Vec<Vec<Drawn>>| {
            surfaces.par_iter_mut().map(|drawn| self.surface(drawn, &frailest, &posed)).collect()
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
        posed: &[Bounds],
    ) -> DerivedSurface {
        // Blended triangles are drawn in the order that the user gave.
        drawn.sort_by_key(
            |(facet, _)| if facet.finish == Finish::Skin { facet.source } else { u32::MAX },
        );
        let soup = &self.shape.soup;
        let mut derived = DerivedSurface::default();
        let Some(first) = drawn.first().map(|entry| &soup.triangles[entry.0.source as usize])
        else {
            return derived;
        };
        let arrays = soup.arrays(first);
        let mesh = MeshSpace::new(arrays, soup.model.pieces[first.piece as usize].placed.transform);
        let drawn = &*drawn;
        // No two parts share a vertex.
        let mut by_part = Vec::from_iter((0..).zip(drawn).map(|(at, own)| (own.0.part, at)));
        by_part.sort_unstable();
        let (parts, mut reach) =
            (Vec::from_iter(by_part.chunk_by(|a, b| a.0 == b.0)), Bounds::EMPTY);
        let mut triangles = vec![[0; 3]; drawn.len()];
        for batch in parts.chunks(BATCH) {
            let of_part = |own: &&[(u32, u32)]| {
                self.part(own.iter().map(|own| drawn[own.1 as usize]), &mesh, frailest)
            };
            let made: Vec<_> = batch.par_iter().map(of_part).collect();
            for (places, own) in batch.iter().zip(made) {
                let first = derived.vertices.len() as u32;
                for (place, corners) in places.iter().zip(own.indices.as_chunks::<3>().0) {
                    triangles[place.1 as usize] = corners.map(|index| first + index);
                }
                let boxes = [posed[places[0].0 as usize]].into_iter().chain(own.reach);
                reach.extend(boxes.flat_map(|own| [own.min, own.max]).filter(|at| at.is_finite()));
                derived.vertices.extend(own.vertices);
            }
        }
        derived.vertices.shrink_to_fit();
        derived.indices = triangles.into_flattened();
        let from_building = soup.model.pieces[first.piece as usize].placed.transform.inverse();
        derived.reach =
            Some(reach.moved(from_building)).filter(|own| (own.min + own.max).is_finite());
        derived
    }

    /// Its reach is in the building's space.
    fn part<'a>(
        &self,
        drawn: impl ExactSizeIterator<Item = Drawn<'a>>,
        mesh: &MeshSpace,
        frailest: &FxHashMap<IVec3, (f32, u32)>,
    ) -> DerivedSurface {
        let (soup, mut reach) = (&self.shape.soup, Bounds::EMPTY);
        let mut known = FxHashMap::with_capacity_and_hasher(2 * drawn.len(), FxBuildHasher);
        let mut derived = DerivedSurface::default();
        for (facet, rubble) in drawn {
            let source = &soup.triangles[facet.source as usize];
            let whole = soup.whole(source);
            for corner in if mesh.is_clockwise(source, facet) { [0, 1, 2] } else { [0, 2, 1] } {
                let point = facet.points[corner];
                let mut marks =
                    self.marks(facet, point, rubble.is_some() && facet.finish == Finish::Lining);
                marks.is_rubble = rubble.is_some();
                if let Some((node, colors)) = rubble.and_then(|own| own.heap) {
                    (marks.is_heap, marks.other, marks.own) = (true, node, 128);
                    marks.picture = Picture::plain(colors[corner], Stuff::Heap);
                } else if facet.finish != Finish::Skin {
                    marks.other = self.parts.opening() as u16;
                } else if let Some(number) = self.parts.ruin.parts[facet.part as usize].shattering {
                    marks.other = (self.parts.opening() + 1 + usize::from(number)) as u16;
                } else if self.parts.ruin.parts[facet.part as usize].class == Class::Wall {
                    marks.other =
                        frailest.get(&weld(point)).map_or(marks.part, |block| block.1 as u16);
                }
                let mut vertex = match facet.finish {
                    Finish::Skin => mesh.on_skin(whole, point, marks),
                    _ => mesh.added(whole, facet, point, self.is_one_color(facet), marks),
                };
                if rubble.is_some() {
                    vertex.position = mesh.rounded(vertex.position);
                }
                if facet.finish != Finish::Skin {
                    vertex.node =
                        rubble.map_or_else(|| self.node_at(point), |own| own.nodes[corner].into());
                }
                reach.extend(
                    rubble.map(|own| point + Vec3::Y * self.highest_heap(own.nodes[corner])),
                );
                // Across a seam the user's other attributes differ.
                let mut origin = vertex.sources.map(|(at, weight)| (weight > 1e-4).then_some(at));
                origin.sort_unstable();
                let normal =
                    (!marks.is_shaded_flat()).then(|| (vertex.normal * 1e3).round().as_ivec3());
                // As a hash, since whole keys would take more memory than the vertices.
                let (uv, node) = ((vertex.uv * 1e5).round().as_ivec2(), vertex.node.to_bits());
                let rest = FxBuildHasher.hash_one((origin, normal, node, uv, marks));
                let key = (point.to_array().map(f32::to_bits), rest);
                let index = *known.entry(key).or_insert_with(|| {
                    vertex.marks.picture.rust += to_byte(self.rust_run(facet, point));
                    derived.vertices.push(Vertex {
                        normal: normal.map_or(Vec3::ZERO, |_| vertex.normal),
                        ..vertex
                    });
                    derived.vertices.len() as u32 - 1
                });
                if marks.is_shaded_flat() {
                    derived.vertices[index as usize].normal += vertex.normal;
                }
                derived.indices.push(index);
            }
        }
        derived.vertices.iter_mut().for_each(Vertex::finish);
        DerivedSurface { reach: Some(reach), ..derived }
    }

    fn node_at(&self, point: Vec3) -> f32 {
        self.parts.ruin.grounds.as_ref().map_or(0.0, |grounds| {
            let node = grounds.plan.lattice.nearest(point);
            node as f32 + 0.5 * f32::from(grounds.is_top_floor(&self.parts.ruin, node, point.y))
        })
    }

    fn highest_heap(&self, node: u16) -> f32 {
        let ruin = &self.parts.ruin;
        let steps = ruin.aftermaths.iter().map(|own| own.heights[usize::from(node)][3]).max();
        ruin.grounds
            .as_ref()
            .zip(steps)
            .map_or(0.0, |(own, steps)| own.height_step * f32::from(steps))
    }

    /// For each part, a box round all of its poses.
    fn posed_bounds(&self) -> Vec<Bounds> {
        let ruin = &self.parts.ruin;
        let of_part = |part: usize| {
            let motions = ruin.grounds.iter().flat_map(|grounds| {
                let posed =
                    ruin.aftermaths.iter().filter_map(move |own| Some((own, own.pose_of(part)?)));
                posed.flat_map(move |(own, pose)| {
                    [pose.drops, pose.drops.next_up(), 1.0]
                        .into_iter()
                        .filter_map(move |at| own.motion(grounds, part, at))
                })
            });
            Bounds::of(motions.flat_map(|motion| ruin.parts[part].bounds.moved(motion).corners()))
        };
        (0..ruin.parts.len()).map(of_part).collect()
    }

    /// Beside a palette's color is another, and beside wood's grain is often the next strip of a trim sheet.
    fn is_one_color(&self, facet: &Facet) -> bool {
        let source = facet.source as usize;
        self.kinds.is_palette[source]
            || facet.stuff != Stuff::Own
            || facet.finish > Finish::Lining && self.kinds.of_triangle[source] == Kind::Wood
    }

    fn marks(&self, facet: &Facet, point: Vec3, is_stone: bool) -> Marks {
        let (source, is_skin) = (facet.source as usize, facet.finish == Finish::Skin);
        let kind = self.kinds.of_triangle[source];
        let own = match (self.windows.of(source), self.parts.small_shells[source]) {
            (Some(window), _) => window as u8,
            _ if facet.finish > Finish::Lining || facet.stuff == Stuff::Boards => {
                mix(facet.part.into()) as u8
            }
            (None, Some(shell)) => mix(shell.into()) as u8,
            // A large shell is often one of several that make a wall, and must match the others.
            (None, None) => 128,
        };
        let volumes = self.shape.soup.model.volumes.iter();
        let wear =
            volumes.map(|volume| volume.wear * volume.weight(point)).sum::<f32>().clamp(-1.0, 1.0);
        // Snow is always fresh, whatever it lies on.
        let wear =
            if self.kinds.is_snow[self.kinds.swatches[source] as usize] { -1.0 } else { wear };
        // Only a fallen stone may show the outside's picture.
        let is_bare =
            !is_skin && facet.stuff == Stuff::Own && !is_stone && self.has_picture(source);
        let stuff = if is_bare { Stuff::Bare } else { facet.stuff };
        Marks {
            edges: match is_skin && self.has_distances(source) {
                true => to_halves(self.distances(source, point)),
                false => *NO_HALVES,
            },
            part: facet.part as u16,
            other: facet.part as u16,
            finish: facet.finish,
            is_rubble: false,
            is_heap: false,
            kind,
            is_broad: !is_skin || self.shape.patches.width_at(source) >= BROAD_WIDTH,
            grain: match facet.finish {
                Finish::Timber => grain_step(facet.points),
                _ if stuff == Stuff::Boards
                    && self.parts.ruin.parts[facet.part as usize].is_interior =>
                {
                    grain_step(facet.points)
                }
                _ if kind != Kind::Wood => 0,
                Finish::Skin => match self.kinds.labels.of(source).courses {
                    Some(boards) => u8::from(boards.is_upright) * GRAIN_STEPS / 2,
                    None => self.grain[source],
                },
                _ => grain_step(facet.points),
            },
            own,
            wear: ((wear + 1.0) * f32::from(WEAR_STEPS)).round() as u8,
            picture: match self.kinds.labels.of(source) {
                label if stuff != Stuff::Own => Picture::plain(label.color.extend(0.0), stuff),
                _ if !self.has_picture(source) || facet.finish > Finish::Lining => {
                    Picture::default()
                }
                label => Picture::new(label.color, label.courses.filter(|_| is_skin), point),
            },
        }
    }

    /// 1 on a wall just under metal that stands out from it, falling to 0 with the way that rust has run.
    fn rust_run(&self, facet: &Facet, point: Vec3) -> f32 {
        let (source, kinds) = (facet.source as usize, &self.kinds.of_triangle);
        let normal = self.shape.soup.triangles[source].normal;
        let takes_rust = self.has_metal
            && facet.finish == Finish::Skin
            && normal.y.abs() < 0.5
            && self.shape.openness[source] > 0.0
            && !matches!(kinds[source], Kind::Metal | Kind::Glass);
        let (from, length) =
            (point + normal * self.shape.length(RUST_RUN[0]), self.shape.length(RUST_RUN[1]));
        let above = takes_rust
            .then(|| self.shape.rays.first_hit(from, along_plane(Vec3::Y, normal), length));
        above
            .flatten()
            .filter(|hit| kinds[hit.triangle] == Kind::Metal)
            .map_or(0.0, |hit| 1.0 - hit.distance / length)
    }

    fn has_distances(&self, triangle: usize) -> bool {
        self.windows.pane_of(triangle).is_some() || self.slots[triangle] != [None; EDGE_SLOTS]
    }

    fn distances(&self, triangle: usize, point: Vec3) -> [[f32; EDGE_SLOTS]; 3] {
        if let Some(pane) = self.windows.pane_of(triangle) {
            let [on_pane, on_window] =
                self.windows.places(pane, point).map(|[at, half]| [at.x, at.y, half.x, half.y]);
            return [on_pane, on_window, [Dice::new(pane.into()).roll(), 0.0, 0.0, 0.0]];
        }
        let mut distances = NO_EDGES;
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
