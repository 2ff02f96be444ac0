//! Copies a building's nodes, with what Timeworn draws in the place of Timeworn's own.

use godot::classes::node::DuplicateFlags;
use godot::classes::{
    ConcavePolygonShape3D, GeometryInstance3D, MeshInstance3D, ShaderMaterial, StaticBody3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::materials::{Copies, flat_fields};
use crate::classes::{AgedBuilding, VineGrower, is_own_node};
use crate::draw::{Features, Garment, MaterialSettings, Materials, Tailor, veil};
use crate::engine::{self, add_named, to_transform};
use crate::ruin::Standing;
use crate::scene::{global_transform, mesh_of};

#[derive(Default)]
struct Copier {
    materials: Copies,
    garments: FxHashMap<InstanceId, Garment>,
}

/// The copy owns all its nodes, stands at the origin, and is the caller's to free.
pub fn copy(root: &Gd<Node3D>) -> Result<Gd<Node>, String> {
    let (mut copier, original) = (Copier::default(), root.clone().upcast::<Node>());
    for building in engine::at_and_below::<AgedBuilding>(&original) {
        copier.note_garments(&building.bind())?;
    }
    let flags = DuplicateFlags::SIGNALS | DuplicateFlags::GROUPS | DuplicateFlags::SCRIPTS;
    let mut copy = root.duplicate_node_ex().flags(flags).done();
    copy.set_transform(Transform3D::new(to_transform(global_transform(root)).basis, Vector3::ZERO));
    // The root is replaced too, and an error may come at any depth.
    let mut holder = Node::new_alloc();
    holder.add_child(&copy);
    let copy = copier.convert(&original, copy.upcast()).inspect(|copy| {
        holder.remove_child(copy);
        engine::below::<Node>(copy).iter_mut().for_each(|node| node.set_owner(copy));
    });
    holder.free();
    copy
}

impl Copier {
    fn note_garments(&mut self, building: &AgedBuilding) -> Result<(), String> {
        let Some(baked) = building.aging().baked() else { return Ok(()) };
        let shown = building.settings().materials;
        let flicker = building.numbers().glow > 0.0;
        let features = Features { flicker, assembling: false, batched: false, ..shown.features };
        let settings = MaterialSettings { features, debug_view: 0, ..shown };
        let mut uniforms = flat_fields(baked);
        uniforms.extend(building.shown_numbers().uniforms());
        let none = Materials::default();
        let mut tailor = Tailor::new(Some(baked), &settings, &none);
        for (piece, index) in building.aging().tracker.fits() {
            let Some(mut garment) = tailor.garment(piece, index) else { continue };
            for material in garment.materials.iter_mut().flatten() {
                if let Ok(shaded) = material.clone().try_cast::<ShaderMaterial>()
                    && (tailor.used.values().any(|it| *it == shaded)
                        || veil().as_ref() == Some(material))
                {
                    *material = self.materials.of(&shaded, &uniforms)?;
                }
            }
            self.garments.insert(piece.node, garment);
        }
        Ok(())
    }

    /// Returns what stands in the copy's place.
    fn convert(&mut self, original: &Gd<Node>, mut copy: Gd<Node>) -> Result<Gd<Node>, String> {
        copy.set_scene_file_path("");
        let (originals, copies) = (original.get_children(), copy.get_children());
        for (original, copy) in originals.iter_shared().zip(copies.iter_shared()) {
            let copy = self.convert(&original, copy)?;
            if is_own_node(&original.get_class().to_string()) && copy.get_child_count() == 0 {
                copy.free();
            }
        }
        if let Some(garment) = self.garments.remove(&original.instance_id()) {
            return Ok(dress(&original.clone().cast(), copy, garment));
        }
        if !is_own_node(&original.get_class().to_string()) {
            return Ok(copy);
        }
        let copy = replace(copy, Node3D::new_alloc().upcast());
        if let Ok(building) = original.clone().try_cast::<AgedBuilding>() {
            body(&building).inspect(|body| add_named(&copy, &body.clone().upcast()));
        } else if let Ok(grower) = original.clone().try_cast::<VineGrower>() {
            self.add_vines(&grower, &copy)?;
        }
        Ok(copy)
    }

    fn add_vines(&mut self, grower: &Gd<VineGrower>, copy: &Gd<Node>) -> Result<(), String> {
        let to_local = to_transform(global_transform(&grower.clone().upcast()).inverse());
        let nodes = grower.bind().to_nodes();
        nodes.iter().for_each(|node| add_named(copy, &node.clone().upcast()));
        for mut node in nodes {
            let place = to_local * node.get_transform();
            node.set_transform(place);
            if let Ok(mut mesh) = node.try_cast::<MeshInstance3D>()
                && let Some(Ok(material)) = mesh.get_material_override().map(Gd::try_cast)
            {
                mesh.set_material_override(&self.materials.of(&material, &Vec::new())?);
            }
        }
        Ok(())
    }
}

fn dress(original: &Gd<GeometryInstance3D>, copy: Gd<Node>, garment: Garment) -> Gd<Node> {
    let mut node =
        copy.try_cast::<MeshInstance3D>().unwrap_or_else(|shape| from_csg(original, shape));
    node.set_mesh(garment.mesh.map(Gd::upcast).or_else(|| mesh_of(original, false)).as_ref());
    node.set_material_override(Gd::null_arg());
    garment.lod_bias.inspect(|&bias| node.set_lod_bias(bias));
    for (surface, material) in (0..).zip(&garment.materials) {
        node.set_surface_override_material(surface, material.as_ref());
    }
    node.upcast()
}

fn from_csg(original: &Gd<GeometryInstance3D>, shape: Gd<Node>) -> Gd<MeshInstance3D> {
    shape.get_children().iter_shared().filter(|it| it.is_class("CSGShape3D")).for_each(Gd::free);
    let mut node = MeshInstance3D::new_alloc();
    node.set_layer_mask(original.get_layer_mask());
    node.set_cast_shadows_setting(original.get_cast_shadows_setting());
    let mesh = mesh_of(original, false).filter(|_| original.get("use_collision").booleanize());
    if let Some(faces) = mesh.and_then(|mesh| mesh.create_trimesh_shape()) {
        let layer = original.get("collision_layer").try_to().unwrap_or(1);
        node.add_child(&engine::static_body(
            "Body",
            layer,
            [(faces.upcast(), Transform3D::IDENTITY)],
        ));
    }
    replace(shape, node.clone().upcast());
    node
}

fn replace(mut old: Gd<Node>, mut new: Gd<Node>) -> Gd<Node> {
    for property in ["name", "transform", "visible", "top_level", "unique_name_in_owner"] {
        let value = old.get(property);
        if !value.is_nil() {
            new.set(property, &value);
        }
    }
    old.replace_by_ex(&new).keep_groups(true).done();
    old.free();
    new
}

/// One shape of all the parts that stand.
fn body(building: &Gd<AgedBuilding>) -> Option<Gd<StaticBody3D>> {
    let to_local = global_transform(&building.clone().upcast()).inverse();
    let building = building.bind();
    let (layer, parts) = building.body_layer().zip(building.shown_parts())?;
    let (standing, ruin) = (Standing { progress: 1.0, ..parts.standing }, parts.ruin());
    let mut faces = PackedVector3Array::new();
    for part in (0..parts.count()).filter(|&it| standing.has(ruin, it) && !ruin.parts[it].is_hidden)
    {
        faces.extend_array(&parts.faces(part, to_local * parts.to_global));
    }
    let mut shape = ConcavePolygonShape3D::new_gd();
    shape.set_faces(&faces);
    shape.set_backface_collision_enabled(true);
    Some(engine::static_body("Body", layer, [(shape.upcast(), Transform3D::IDENTITY)]))
}
