//! Gets a look to a node or a MultiMesh whose material the user manages, and warns where none reads it.

use std::collections::BTreeSet;
use std::sync::Mutex;

use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    GeometryInstance3D, Material, Mesh, MeshInstance3D, MultiMesh, MultiMeshInstance3D, Shader,
    ShaderMaterial,
};
use godot::prelude::*;

use timeworn_core::look::{TABLE_ADDRESS, TableFull, split_address};

use crate::assets::{looks, shaders, shared_texture};
use crate::engine::{self, addon};
use crate::scene::uniform_names;

/// A shader with this uniform includes the aging.
const AGING_UNIFORM: &str = "timeworn_look_address";
const FIX: &str = "Give it a ShaderMaterial with building.gdshader, or with a shader that includes aging.gdshaderinc";

/// Nodes and MultiMeshes written to in this frame. Their materials are often assigned a line later.
static UNCHECKED: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());
/// Those that need no second search of the tree, or no second warning.
static SETTLED: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

#[derive(Debug, thiserror::Error)]
pub enum ApplyError {
    #[error("the node is null. Pass a GeometryInstance3D")]
    NoNode,
    #[error("the MultiMesh is null. Pass one")]
    NoMultiMesh,
    #[error(
        "the MultiMesh has no custom data. Turn use_custom_data on before you set instance_count"
    )]
    NoCustomData,
    #[error("index {0} is not one of the MultiMesh's {1} instances. Raise instance_count")]
    BadIndex(i64, i32),
    #[error(transparent)]
    Table(#[from] TableFull),
}

pub fn apply_to_node(
    node: Option<Gd<GeometryInstance3D>>,
    packed: [f32; 4],
) -> Result<(), ApplyError> {
    let mut node = node.ok_or(ApplyError::NoNode)?;
    // As a Color it would be converted from sRGB.
    node.set_instance_shader_parameter("timeworn_look", &Vector4::from_array(packed).to_variant());
    check_later(node.instance_id());
    Ok(())
}

pub(super) fn write(
    multimesh: &mut Gd<MultiMesh>,
    index: i32,
    packed: [f32; 4],
) -> Result<(), TableFull> {
    let id = multimesh.instance_id();
    if engine::is_headless() {
        write_to_buffer(multimesh, index as usize, packed);
    } else {
        let is_alive =
            |owner| InstanceId::try_from_i64(owner).is_some_and(InstanceId::lookup_validity);
        let [r, g, b, a] = match engine::is_compatibility() {
            true => looks::edit_table(|table| {
                let address = table.address_of((id.to_i64(), index as u32), is_alive)?;
                table.write(address, packed);
                let [low, high] = split_address(address);
                Ok([TABLE_ADDRESS, low, high, 0.0])
            })?,
            false => packed,
        };
        multimesh.set_instance_custom_data(index, Color { r, g, b, a });
    }
    check_later(id);
    Ok(())
}

/// Headless Godot drops `set_instance_custom_data`, but keeps the whole buffer.
fn write_to_buffer(multimesh: &mut Gd<MultiMesh>, index: usize, packed: [f32; 4]) {
    let transform =
        if multimesh.get_transform_format() == TransformFormat::TRANSFORM_3D { 12 } else { 8 };
    let stride = transform + if multimesh.is_using_colors() { 8 } else { 4 };
    let mut buffer = multimesh.get_buffer();
    buffer.resize(stride * multimesh.get_instance_count() as usize);
    buffer.as_mut_slice()[(index + 1) * stride - 4..][..4].copy_from_slice(&packed);
    multimesh.set_buffer(&buffer);
}

fn check_later(id: InstanceId) {
    let mut unchecked = engine::lock(&UNCHECKED);
    if unchecked.is_empty() {
        engine::defer(check_materials);
    }
    unchecked.insert(id);
}

/// Hands the shared texture to the shaders that will read the looks, and warns where there is none.
fn check_materials() {
    let unchecked = std::mem::take(&mut *engine::lock(&UNCHECKED));
    let mut settled = engine::lock(&SETTLED);
    settled.retain(|id| id.lookup_validity());
    if let Ok(mut shader) = try_load(&addon::shader_path(shaders::BUILDING)) {
        shared_texture::bind_to(&mut shader);
    }
    let in_tree = std::cell::LazyCell::new(engine::nodes_of_class::<MultiMeshInstance3D>);
    for id in unchecked {
        let (nodes, mesh) = if let Ok(node) = Gd::<GeometryInstance3D>::try_from_instance_id(id) {
            (vec![node], None)
        } else if let (Ok(multimesh), false) =
            (Gd::<MultiMesh>::try_from_instance_id(id), settled.contains(&id))
        {
            let users =
                in_tree.iter().filter(|node| node.get_multimesh().as_ref() == Some(&multimesh));
            (users.map(|node| node.clone().upcast()).collect(), multimesh.get_mesh())
        } else {
            continue;
        };
        let materials = nodes.iter().flat_map(materials_of).chain(surface_materials(mesh));
        let readers = materials.filter(bind_if_reader).count();
        if let Some(node) = nodes.first()
            && settled.insert(id)
            && readers == 0
        {
            godot_warn!(
                "BuildingLook: no material of \"{}\" reads the look. {FIX}.",
                node.get_name()
            );
        }
    }
}

fn materials_of(node: &Gd<GeometryInstance3D>) -> Vec<Gd<Material>> {
    let mut materials: Vec<_> =
        node.get_material_override().into_iter().chain(node.get_material_overlay()).collect();
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
        let surfaces = 0..instance.get_surface_override_material_count();
        materials.extend(surfaces.filter_map(|surface| instance.get_active_material(surface)));
    } else if let Ok(instance) = node.clone().try_cast::<MultiMeshInstance3D>() {
        materials.extend(surface_materials(
            instance.get_multimesh().and_then(|multimesh| multimesh.get_mesh()),
        ));
    } else {
        // CSG shapes.
        materials.extend(node.get("material").try_to().ok());
    }
    materials
}

fn surface_materials(mesh: Option<Gd<Mesh>>) -> Vec<Gd<Material>> {
    let Some(mesh) = mesh else { return Vec::new() };
    (0..mesh.get_surface_count()).filter_map(|surface| mesh.surface_get_material(surface)).collect()
}

fn bind_if_reader(material: &Gd<Material>) -> bool {
    let shader = material
        .clone()
        .try_cast::<ShaderMaterial>()
        .ok()
        .and_then(|material| material.get_shader());
    let reads = |shader: &Gd<Shader>| {
        let is_bound = shader.get_default_texture_parameter(shared_texture::UNIFORM).is_some();
        is_bound || uniform_names(shader).iter().any(|name| name == AGING_UNIFORM)
    };
    shader.filter(reads).map(|mut shader| shared_texture::bind_to(&mut shader)).is_some()
}
