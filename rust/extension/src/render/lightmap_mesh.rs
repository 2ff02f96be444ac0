//! Shows a ruin to Godot's lightmapper, which reads each node's own `mesh` and asks no one else.

use godot::classes::base_material_3d::Transparency;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, Mesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;
use timeworn_core::placed_ruin::PlacedRuin;

use crate::assets::BakedModel;

/// While it exists, a node's mesh is clear where parts have gone. Those faces stay in it, so that they are
/// lit at a lower age.
pub struct LightmapMesh {
    node: InstanceId,
    mesh: Gd<Mesh>,
    /// Each property that would hide the new mesh's materials, with its value.
    overrides: Vec<(String, Variant)>,
}

impl LightmapMesh {
    pub fn put(
        mut node: Gd<MeshInstance3D>,
        (baked, piece): (&BakedModel, usize),
        placed: PlacedRuin,
    ) -> Option<LightmapMesh> {
        let (mesh, cut) = (node.get_mesh()?, baked.meshes().get(piece)?);
        let (mut ruin, mut clear) = (ArrayMesh::new_gd(), StandardMaterial3D::new_gd());
        clear.set_transparency(Transparency::ALPHA);
        clear.set_albedo(Color::TRANSPARENT_BLACK);
        ruin.set_lightmap_size_hint(mesh.get_lightmap_size_hint());
        for (number, &(surface, kinds)) in (0..).zip(&cut.surfaces) {
            let (mut arrays, own) =
                (cut.mesh.surface_get_arrays(number), node.get_active_material(surface as i32));
            let first = ArrayType::CUSTOM0.ord() as usize;
            (first..first + 4).for_each(|custom| arrays.set(custom, &Variant::nil()));
            if kinds == 0 {
                add(&mut ruin, cut.mesh.surface_get_primitive_type(number), &arrays, own);
                continue;
            }
            for (stands, material) in [(true, own), (false, Some(clear.clone().upcast()))] {
                let indices = baked.bake.surfaces[piece][surface]
                    .skin_of(|part| placed.stands(part) == stands);
                let indices = PackedInt32Array::from_iter(indices.map(|index| index as i32));
                if !indices.is_empty() {
                    arrays.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
                    add(&mut ruin, PrimitiveType::TRIANGLES, &arrays, material);
                }
            }
        }
        let names =
            (0..mesh.get_surface_count()).map(|at| format!("surface_material_override/{at}"));
        let names = names.chain(["material_override".into()]);
        let overrides = Vec::from_iter(names.map(|name| (name.clone(), node.get(&name))));
        overrides.iter().for_each(|(name, _)| node.set(name, &Variant::nil()));
        node.set_mesh(&ruin);
        Some(LightmapMesh { node: node.instance_id(), mesh, overrides })
    }
}

impl Drop for LightmapMesh {
    fn drop(&mut self) {
        if let Ok(mut node) = Gd::<MeshInstance3D>::try_from_instance_id(self.node) {
            node.set_mesh(&self.mesh);
            self.overrides.iter().for_each(|(name, value)| node.set(name, value));
        }
    }
}

fn add(
    mesh: &mut Gd<ArrayMesh>,
    primitive: PrimitiveType,
    arrays: &VarArray,
    material: Option<Gd<Material>>,
) {
    let surface = mesh.get_surface_count();
    mesh.add_surface_from_arrays(primitive, arrays);
    mesh.surface_set_material(surface, material.as_ref());
}
