//! A whole model as one mesh, with a surface for each material and with its far levels.

use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, RenderingServer, ShaderMaterial};
use godot::meta::PackedElement;
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use timeworn_core::bake::Joined;
use timeworn_core::glam::{Mat3, Vec3, Vec4};
use timeworn_core::math::Bounds;

use super::aged_material::aged_material;
use super::join_plan::{JoinPlan, Member, Shading};
use crate::assets::{
    AGED_CHANNELS, aged_arrays, custom_format_bits, float_channels, packed, turned_tangent,
};
use crate::engine::{to_vec3, to_vector3};

#[derive(Clone)]
pub struct JoinedMesh {
    mesh: Gd<ArrayMesh>,
    /// In the bake's space.
    pub bounds: Bounds,
    /// For each surface, its group in the plan and a bit for each kind that it has.
    surfaces: Vec<(usize, u16)>,
    aged: Vec<Gd<ShaderMaterial>>,
    /// The whole mesh's, and then each far level's.
    pub triangles: Vec<usize>,
}

/// The arrays of a group's members, one after the other.
#[derive(Default)]
struct Joining {
    arrays: Vec<Variant>,
    vertex_count: u32,
    levels: Vec<Vec<i32>>,
    kinds: u16,
}

impl JoinedMesh {
    pub fn upload(plan: &JoinPlan, joined: &Joined) -> Result<JoinedMesh, String> {
        if plan.groups.len() > RenderingServer::MAX_MESH_SURFACES as usize {
            return Err(format!(
                "it has {} materials, and a batch takes {}. Share some, or split the model",
                plan.groups.len(),
                RenderingServer::MAX_MESH_SURFACES
            ));
        }
        let (mut mesh, mut bounds, mut surfaces) = (ArrayMesh::new_gd(), joined.bounds, Vec::new());
        let mut triangles = vec![0; joined.errors.len() + 1];
        for (number, group) in plan.groups.iter().enumerate() {
            let mut joining = Joining::default();
            group.iter().for_each(|member| joining.add(member, joined, &mut bounds));
            if joining.levels.first().is_none_or(Vec::is_empty) {
                continue;
            }
            for (level, count) in triangles.iter_mut().enumerate() {
                *count += joining.levels.get(level).unwrap_or(&joining.levels[0]).len() / 3;
            }
            let flags = match group[0].shading {
                Shading::Aged { .. } => float_channels(AGED_CHANNELS),
                Shading::Plain(_) => group[0].source().format & custom_format_bits([7; 4]),
            };
            let kinds = joining.kinds;
            joining.add_to(&mut mesh, flags, &joined.errors);
            if mesh.get_surface_count() as usize > surfaces.len() {
                surfaces.push((number, kinds));
            }
        }
        Ok(JoinedMesh { mesh, bounds, surfaces, aged: Vec::new(), triangles })
    }

    pub fn rid(&self) -> Rid {
        self.mesh.get_rid()
    }

    pub fn surface_count(&self) -> usize {
        self.surfaces.len()
    }

    /// Gives it new materials. The plan has the `mesh_key` of the one that it was made from.
    pub fn set_materials(&mut self, plan: &JoinPlan) {
        let (shared, _) = plan.settings.uniforms(plan.baked());
        let last = std::mem::take(&mut self.aged);
        for (surface, &(group, kinds)) in (0..).zip(&self.surfaces) {
            let member = &plan.groups[group][0];
            let material = match &member.shading {
                Shading::Plain(material) => material.clone(),
                Shading::Aged { material, .. } => {
                    let extras = plan.settings.extras(member.source(), kinds);
                    let aged = (material.spec.as_ref().ok())
                        .and_then(|spec| aged_material(spec, extras, &shared));
                    self.aged.extend(aged.clone());
                    aged.map(Gd::upcast::<Material>)
                }
            };
            self.mesh.surface_set_material(surface, material.as_ref());
        }
        // Only now has the server let go of them.
        drop(last);
    }

    pub fn set_uniform(&mut self, name: &str, value: impl ToGodot) {
        let (name, value) = (StringName::from(name), value.to_variant());
        self.aged.iter_mut().for_each(|material| material.set_shader_parameter(&name, &value));
    }
}

impl Joining {
    fn add(&mut self, member: &Member, joined: &Joined, bounds: &mut Bounds) {
        let basis = Mat3::from(member.place.matrix3);
        match member.shading {
            Shading::Aged { piece, blends_linear, .. } => {
                let surface = &joined.surfaces[piece][member.surface];
                let vertices = &surface.vertices;
                self.kinds |= vertices.iter().fold(0, |kinds, it| kinds | 1 << it.marks.kind as u8);
                let arrays = aged_arrays(member.source(), vertices, &[], blends_linear, basis);
                self.append(&arrays, vertices.len(), &surface.levels);
            }
            Shading::Plain(_) => {
                let plain = member.source().to_plain();
                let points: Vec<Vec3> =
                    plain.positions.iter().map(|&it| member.place.transform_point3(it)).collect();
                let is_sound = points.iter().all(|point| point.is_finite())
                    && plain
                        .triangles
                        .as_flattened()
                        .iter()
                        .all(|&at| (at as usize) < points.len());
                let turned = |&[a, b, c]: &[u32; 3]| match basis.determinant() < 0.0 {
                    true => [a, c, b],
                    false => [a, b, c],
                };
                if is_sound {
                    bounds.extend(points.iter().copied());
                    let indices = plain.triangles.iter().flat_map(turned).collect();
                    self.append(&plain_arrays(member, &points), points.len(), &[indices]);
                }
            }
        }
    }

    fn append(&mut self, arrays: &VarArray, vertex_count: usize, levels: &[Vec<u32>]) {
        self.arrays.resize(arrays.len(), Variant::nil());
        for (all, more) in self.arrays.iter_mut().zip(arrays.iter_shared()) {
            *all = match more.get_type() {
                VariantType::PACKED_VECTOR3_ARRAY => extended::<Vector3>(all, &more),
                VariantType::PACKED_VECTOR2_ARRAY => extended::<Vector2>(all, &more),
                VariantType::PACKED_COLOR_ARRAY => extended::<Color>(all, &more),
                VariantType::PACKED_FLOAT32_ARRAY => extended::<f32>(all, &more),
                VariantType::PACKED_BYTE_ARRAY => extended::<u8>(all, &more),
                _ => continue,
            };
        }
        self.levels.resize(levels.len(), Vec::new());
        for (all, more) in self.levels.iter_mut().zip(levels) {
            all.extend(more.iter().map(|index| (index + self.vertex_count) as i32));
        }
        self.vertex_count += vertex_count as u32;
    }

    fn add_to(mut self, mesh: &mut Gd<ArrayMesh>, flags: u64, errors: &[f32]) {
        // The engine takes a level only if it has some triangles, and fewer than the whole surface.
        let mut lods = VarDictionary::new();
        let mut whole = self.levels.remove(0);
        for (mut level, &error) in self.levels.into_iter().zip(errors) {
            level.resize(level.len().max(3), 0);
            whole.resize(whole.len().max(level.len() + 3), 0);
            lods.set(error, &packed(level.into_iter()));
        }
        self.arrays[ArrayType::INDEX.ord() as usize] = packed(whole.into_iter());
        mesh.add_surface_from_arrays_ex(
            PrimitiveType::TRIANGLES,
            &self.arrays.into_iter().collect::<VarArray>(),
        )
        .lods(&lods)
        .flags(ArrayFormat::from_ord(flags))
        .done();
    }
}

fn extended<T: PackedElement>(all: &mut Variant, more: &Variant) -> Variant {
    // Taken out of the variant, so that it grows in place.
    let mut all: PackedArray<T> = std::mem::take(all).try_to().unwrap_or_default();
    all.extend_array(&more.try_to().unwrap_or_default());
    all.to_variant()
}

/// A surface that doesn't age, in the bake's space and in its rest pose.
fn plain_arrays(member: &Member, points: &[Vec3]) -> VarArray {
    let (source, basis) = (member.source(), Mat3::from(member.place.matrix3));
    let mut arrays = source.arrays.duplicate_shallow();
    let mut put = |array: ArrayType, values: Variant| {
        if source.has(array) {
            arrays.set(array.ord() as usize, &values);
        }
    };
    put(ArrayType::VERTEX, packed(points.iter().copied().map(to_vector3)));
    let normals = source.array::<Vector3>(ArrayType::NORMAL);
    let turned = |&it: &Vector3| (basis.inverse().transpose() * to_vec3(it)).normalize_or(Vec3::Y);
    put(ArrayType::NORMAL, packed(normals.as_slice().iter().map(turned).map(to_vector3)));
    let tangents = source.array::<f32>(ArrayType::TANGENT);
    let turned = |&it: &[f32; 4]| {
        let tangent = turned_tangent(Vec4::from(it), basis);
        tangent.truncate().normalize_or(Vec3::X).extend(tangent.w).to_array()
    };
    put(ArrayType::TANGENT, packed(tangents.as_slice().as_chunks().0.iter().flat_map(turned)));
    put(ArrayType::BONES, Variant::nil());
    put(ArrayType::WEIGHTS, Variant::nil());
    arrays
}
