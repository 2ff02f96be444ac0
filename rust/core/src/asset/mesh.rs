//! Builds a mesh from a bake and the user's own arrays, with its far levels as LODs.
//!
//! A building has one such mesh for each of its nodes, and a batch joins all of a model into one.

use std::borrow::Cow;
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::{Affine3A, Mat3, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::buffers::{Attributes, SurfaceBuffers, VertexFormat, VertexWriter, index_bytes};
use super::vertices::Vertices;
use super::{Arrays, far, outlines};
use crate::bake::{Bake, Vertex};
use crate::math::{Bounds, along_plane, to_linear, to_srgb};
use crate::parts::Finish;

/// A node's mesh has each LOD twice, the second time without the faces that a ruin adds. The errors of
/// the second run are so large that the engine picks them only if the node's LOD bias is multiplied by this.
pub const SKIN_ONLY_BIAS: f32 = 1e-18;
/// That of the first LOD of that run, which is the user's whole surface.
const SKIN_ERROR: f32 = 1e9;
/// A node's far levels may have this share of its triangles, together. Each needs vertices of its own.
const NODE_FAR_SHARE: f32 = 0.09;

/// The first LOD leaves out stones, and the added faces under this many m². The second is its error in meters.
const SMALL_FACES: [f32; 2] = [0.08, 0.045];

pub struct MeshPlan {
    /// Each becomes one surface. Its members have one format, and are all aged or all not.
    pub groups: Vec<Vec<MeshMember>>,
    pub usage: MeshUse,
}

#[derive(Clone, Copy)]
pub enum MeshUse {
    /// In the place of a user's mesh, whose units are this many meters along each axis.
    Node(Vec3),
    /// In the bake's space.
    Batch,
}

pub struct MeshMember {
    pub arrays: Arc<Arrays>,
    /// From its own mesh's space to the new one's.
    pub place: Affine3A,
    /// `None` for one that is drawn as it is.
    pub aged: Option<AgedSurface>,
}

/// Where the bake has a surface.
#[derive(Clone, Copy)]
pub struct AgedSurface {
    pub piece: usize,
    pub surface: usize,
    /// Whether a cut must mix its sRGB vertex colors as linear ones.
    pub blends_linear: bool,
}

pub struct MeshBuffers {
    /// For each group that has anything to draw: its number, a bit for each kind in it, and its buffers.
    pub surfaces: Vec<(usize, u16, SurfaceBuffers)>,
    /// The whole mesh's, and then each far level's.
    pub triangles: Vec<usize>,
}

/// A member in the new mesh's space. One that doesn't age has no vertices here, and one level.
struct Geometry<'a> {
    vertices: Vertices<'a>,
    /// The indices of the whole surface, and then those of each far level.
    levels: Vec<Vec<u32>>,
    /// Round where the shader may move it.
    reach: Option<Bounds>,
}

impl MeshPlan {
    pub fn build(&self, bake: &Bake) -> MeshBuffers {
        let place = |group: &Vec<MeshMember>| group.iter().map(|one| one.geometry(bake)).collect();
        let mut groups: Vec<Vec<Geometry>> = self.groups.par_iter().map(place).collect();
        let mut aged: Vec<&mut Geometry> = groups
            .iter_mut()
            .flatten()
            .filter(|member| !member.vertices.baked().is_empty())
            .collect();
        let errors = self.add_far_levels(&mut aged);
        let count = |level: usize| -> usize {
            groups.iter().flatten().map(|member| member.level(level).len() / 3).sum()
        };
        let surfaces = (self.groups.par_iter().zip(&groups).enumerate())
            .filter_map(|(number, (members, geometry))| {
                let vertices = geometry.iter().flat_map(|member| member.vertices.baked());
                let kinds = vertices.fold(0, |kinds, vertex| kinds | 1 << vertex.marks.kind as u8);
                Some((number, kinds, self.write(members, geometry, &errors)?))
            })
            .collect();
        MeshBuffers { surfaces, triangles: (0..=errors.len()).map(count).collect() }
    }

    /// Gives each level's error, in the mesh's units.
    fn add_far_levels(&self, members: &mut [&mut Geometry]) -> Vec<f32> {
        let triangles: usize = members.iter().map(|member| member.levels[0].len() / 3).sum();
        let (scale, most) = match self.usage {
            MeshUse::Node(scale) => (scale, (triangles as f32 * NODE_FAR_SHARE) as usize),
            MeshUse::Batch => (Vec3::ONE, usize::MAX),
        };
        let surfaces: Vec<_> =
            members.iter().map(|member| (member.vertices.baked(), &member.levels[0][..])).collect();
        let levels = far::levels(&surfaces, scale, most);
        for member in members.iter_mut() {
            member.add_level_without_small_faces(scale);
            let outlines = outlines::level(&mut member.vertices, &member.levels[0], scale);
            member.levels.push(outlines);
        }
        for level in &levels {
            members.iter_mut().for_each(|member| member.levels.push(Vec::new()));
            let mut known = FxHashMap::default();
            for triangle in &level.triangles {
                let member = &mut *members[triangle.surface];
                for (like, point) in triangle.like.into_iter().zip(triangle.points) {
                    let key = (triangle.surface, like, point.to_array().map(f32::to_bits));
                    let index =
                        *known.entry(key).or_insert_with(|| member.add_like(like, point / scale));
                    member.levels.last_mut().into_iter().for_each(|level| level.push(index));
                }
            }
        }
        let errors = [SMALL_FACES[1], outlines::ERROR]
            .into_iter()
            .chain(levels.iter().map(|level| level.error));
        errors.map(|error| error / scale.max_element()).collect()
    }

    fn write(
        &self,
        members: &[MeshMember],
        geometry: &[Geometry],
        errors: &[f32],
    ) -> Option<SurfaceBuffers> {
        let first = members.first()?;
        let errors = if first.aged.is_some() { errors } else { &[] };
        let (mut writer, mut bounds) =
            (VertexWriter::new(first.format(), first.arrays.primitive), Bounds::EMPTY);
        let mut written = Vec::new();
        for (member, geometry) in members.iter().zip(geometry) {
            if geometry.levels[0].is_empty() {
                continue;
            }
            written.push((writer.count(), geometry));
            match member.aged {
                Some(aged) => member.write_aged(&geometry.vertices, aged, &mut writer),
                None => member.write_plain(&mut writer, &mut bounds),
            }
            bounds.extend(geometry.vertices.all().map(|own| own.0.position));
            bounds.extend(geometry.reach.iter().flat_map(|own| [own.min, own.max]));
        }
        let count = writer.count() as usize;
        let level = |number: usize, is_skin_only: bool| {
            let mut indices = Vec::new();
            for &(start, geometry) in &written {
                let own = geometry.level(number).as_chunks::<3>().0.iter();
                let own = own.filter(|corners| !is_skin_only || geometry.is_skin(corners[0]));
                indices.extend(own.flatten().map(|index| start + index));
            }
            indices
        };
        // The engine takes no empty LOD, so that is one triangle with no area.
        let lod = |error: f32, own: Vec<u32>| {
            (error, index_bytes(if own.is_empty() { &[0; 3] } else { &own }, count))
        };
        let mut lods =
            Vec::from_iter((1..).zip(errors).map(|(at, &error)| lod(error, level(at, false))));
        if matches!(self.usage, MeshUse::Node(_)) && first.aged.is_some() {
            // The first two LODs have all of the user's surface.
            let far = errors.iter().skip(2).map(|error| error / SKIN_ONLY_BIAS);
            let errors = (2..).zip([SKIN_ERROR].into_iter().chain(far));
            lods.extend(errors.map(|(at, error)| lod(error, level(at, true))));
        }
        (!written.is_empty()).then(|| writer.finish(&level(0, false), lods, bounds))
    }
}

impl Geometry<'_> {
    fn level(&self, level: usize) -> &[u32] {
        self.levels.get(level).unwrap_or(&self.levels[0])
    }

    fn is_skin(&self, index: u32) -> bool {
        !self.vertices.baked().is_empty()
            && self.vertices[index as usize].marks.finish == Finish::Skin
    }

    /// It needs no vertices of its own, and changes nothing of the user's surface.
    fn add_level_without_small_faces(&mut self, scale: Vec3) {
        let is_kept = |corners: &&[u32; 3]| {
            let [a, b, c] = corners.map(|at| self.vertices[at as usize].position * scale);
            let marks = self.vertices[corners[0] as usize].marks;
            marks.finish == Finish::Skin
                || marks.is_heap
                || !marks.is_rubble && (b - a).cross(c - a).length() > 2.0 * SMALL_FACES[0]
        };
        let kept = self.levels[0].as_chunks().0.iter().filter(is_kept).flatten().copied().collect();
        self.levels.push(kept);
    }

    /// Adds a far vertex that shows what a true one does, and gives its index.
    fn add_like(&mut self, like: u32, position: Vec3) -> u32 {
        let stands_for = self.is_skin(like).then_some(self.vertices[like as usize].position);
        self.vertices.add(Vertex { position, ..self.vertices[like as usize] }, stands_for)
    }
}

impl MeshMember {
    pub fn format(&self) -> VertexFormat {
        let own = self.arrays.format();
        let aged = VertexFormat { normals: true, customs: VertexFormat::OWN_CUSTOMS, ..own };
        if self.aged.is_some() { aged } else { own }
    }

    fn geometry<'a>(&self, bake: &'a Bake) -> Geometry<'a> {
        let Arrays { positions, indices, .. } = &*self.arrays;
        let (vertices, mut indices) = match self.aged {
            Some(aged) => {
                let derived = &bake.surfaces[aged.piece][aged.surface];
                let to_normal = self.to_normal();
                let placed = derived.vertices.iter().map(|vertex| Vertex {
                    position: self.place.transform_point3(vertex.position),
                    normal: (to_normal * vertex.normal).normalize_or(Vec3::Y),
                    ..*vertex
                });
                let vertices = match self.place == Affine3A::IDENTITY {
                    true => Cow::from(&derived.vertices),
                    false => placed.collect(),
                };
                (Vertices::new(vertices), derived.indices.clone())
            }
            None => {
                let is_sound =
                    positions.iter().all(|&at| self.place.transform_point3(at).is_finite())
                        && indices.iter().all(|&index| (index as usize) < positions.len());
                (Vertices::default(), if is_sound { indices.clone() } else { Vec::new() })
            }
        };
        if self.arrays.has_faces() && self.place.matrix3.determinant() < 0.0 {
            indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let reach = self.aged.and_then(|own| bake.surfaces[own.piece][own.surface].reach);
        Geometry { vertices, levels: vec![indices], reach: reach.map(|own| own.moved(self.place)) }
    }

    fn write_aged(&self, vertices: &Vertices, aged: AgedSurface, writer: &mut VertexWriter) {
        let convert = |color: Vec4, way: fn(f32) -> f32| match aged.blends_linear {
            true => color.truncate().map(way).extend(color.w),
            false => color,
        };
        let colors: Vec<Vec4> =
            self.arrays.colors.iter().map(|&own| convert(own, to_linear)).collect();
        for (vertex, stands_for) in vertices.all() {
            let is_skin = vertex.marks.finish == Finish::Skin;
            let normal = vertex.normal.normalize_or(Vec3::Y);
            let tangent = self.turned(mixed(&self.arrays.tangents, vertex));
            let along = match is_skin {
                true => tangent.truncate().normalize_or(normal.any_orthonormal_vector()),
                false => along_plane(tangent.truncate(), normal),
            };
            let attributes = Attributes {
                // Only our shader unfolds the added faces, so an overlay or a next pass doesn't draw them.
                position: if is_skin { vertex.position } else { vertices[0].position },
                normal,
                tangent: along.extend(if (tangent.w < 0.0) == vertex.is_reversed {
                    1.0
                } else {
                    -1.0
                }),
                color: convert(mixed(&colors, vertex), to_srgb),
                uv: vertex.uv,
                uv2: mixed(&self.arrays.uv2s, vertex),
            };
            let (custom, picture) = (vertex.custom(stands_for), vertex.marks.picture.to_floats());
            writer.push(attributes, [cast_slice(&custom), cast_slice(&picture)]);
        }
    }

    /// In its rest pose.
    fn write_plain(&self, writer: &mut VertexWriter, bounds: &mut Bounds) {
        let (arrays, to_normal) = (&*self.arrays, self.to_normal());
        for (at, &position) in arrays.positions.iter().enumerate() {
            let attributes = Attributes {
                position: self.place.transform_point3(position),
                normal: to_normal * value_at(&arrays.normals, at),
                tangent: self.turned(value_at(&arrays.tangents, at)),
                color: value_at(&arrays.colors, at),
                uv: value_at(&arrays.uvs, at),
                uv2: value_at(&arrays.uv2s, at),
            };
            bounds.extend([attributes.position]);
            let customs = arrays.customs.iter().flatten().map(|custom| {
                let stride = custom.bytes.len() / arrays.positions.len();
                &custom.bytes[at * stride..][..stride]
            });
            writer.push(attributes, customs);
        }
    }

    fn to_normal(&self) -> Mat3 {
        Mat3::from(self.place.matrix3).inverse().transpose()
    }

    /// A tangent with its sign, of any length.
    fn turned(&self, tangent: Vec4) -> Vec4 {
        let sign = tangent.w * self.place.matrix3.determinant().signum();
        self.place.transform_vector3(tangent.truncate()).extend(sign)
    }
}

fn value_at<T: Copy + Default>(values: &[T], at: usize) -> T {
    values.get(at).copied().unwrap_or_default()
}

/// A vertex's share of one of the user's arrays.
fn mixed<T>(values: &[T], vertex: &Vertex) -> T
where
    T: Copy + Default + std::ops::Mul<f32, Output = T> + std::iter::Sum,
{
    vertex.sources.iter().map(|&(at, weight)| value_at(values, at as usize) * weight).sum()
}
