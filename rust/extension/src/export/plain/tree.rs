//! Copies a building's nodes, with what Timeworn draws in the place of Timeworn's own.

use godot::classes::Script;
use godot::classes::node::DuplicateFlags;
use godot::classes::{
    CollisionShape3D, ConcavePolygonShape3D, GeometryInstance3D, MeshInstance3D, Shape3D,
    StaticBody3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::condition::{Assembly, Condition};
use timeworn_core::placed_ruin::PlacedRuin;

use super::materials::{Copies, damage_table, flat_volume};
use crate::engine::{self, add_named, addon, to_transform};
use crate::export::ExportError;
use crate::jobs::Pace;
use crate::render::{DrawnPiece, Features, MaterialBuilder, MaterialSet, MaterialSettings};
use crate::runtime::building::BuildingNode;
use crate::runtime::vines::VineGrowerNode;
use crate::scene::{global_transform, mesh_of};

#[derive(Default)]
struct Copier {
    materials: Copies,
    /// Each with how far its parts may lie from their places.
    drawn_pieces: FxHashMap<InstanceId, (DrawnPiece, f32)>,
    /// For each node whose collision has lost a part, what is left of that.
    shapes: FxHashMap<InstanceId, Gd<Shape3D>>,
}

/// The copy owns all its nodes, stands at the origin, and is the caller's to free.
pub fn copy(root: &Gd<Node3D>) -> Result<Gd<Node>, ExportError> {
    let (mut copier, original) = (Copier::default(), root.clone().upcast::<Node>());
    for building in buildings(root) {
        copier.note_drawn_pieces(&*building.dyn_bind())?;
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

/// `root`, and those below it.
fn buildings(root: &Gd<Node3D>) -> Vec<DynGd<Node3D, dyn BuildingNode>> {
    let below = engine::below_named(&root.clone().upcast(), addon::BUILDING);
    engine::with_trait(root).into_iter().chain(below).collect()
}

impl Copier {
    fn note_drawn_pieces(&mut self, building: &dyn BuildingNode) -> Result<(), ExportError> {
        let Some(baked) = building.state().baked() else { return Ok(()) };
        if let Some((mut parts, survey)) =
            building.shown_parts().zip(building.state().tracker.survey())
        {
            parts.placed.condition.progress = 1.0;
            let broken = parts.broken_shapes(&survey.bodies).into_iter();
            self.shapes
                .extend(broken.map(|one| (one.shape.node, concave(&one.faces(parts.placed)))));
        }
        let shown = building.settings().materials;
        let flicker = building.numbers().glow > 0.0;
        let features = Features { flicker, assembling: false, batched: false, ..shown.features };
        let settings = MaterialSettings { features, debug_view: 0, ..shown };
        let (mut uniforms, numbers) = (flat_volume(baked), building.shown_numbers());
        uniforms.push(("timeworn_night", numbers.weather.night.to_variant()));
        uniforms.push(numbers.weather.plain_uniform());
        uniforms.push(("timeworn_anchor", to_transform(numbers.anchor).to_variant()));
        uniforms.push(("timeworn_has_rubble", numbers.rubble.to_variant()));
        uniforms.extend(damage_table(building));
        let is_damaged = numbers.damage > 0;
        let margin =
            building.shown_parts().map_or(0.0, |parts| parts.margin(Assembly::USUAL, is_damaged));
        let none = MaterialSet::default();
        let mut builder = MaterialBuilder::new(Some(baked), &settings, &none, Pace::Block);
        for (piece, index) in building.state().tracker.fits() {
            let Some(mut drawn) = builder.drawn(piece, index) else { continue };
            for material in drawn.materials.iter_mut().chain([&mut drawn.overlay]).flatten() {
                *material = self.materials.of_any(material.clone(), numbers.look, &uniforms)?;
            }
            self.drawn_pieces.insert(piece.node, (drawn, margin));
        }
        Ok(())
    }

    /// Returns what stands in the copy's place.
    fn convert(
        &mut self,
        original: &Gd<Node>,
        mut copy: Gd<Node>,
    ) -> Result<Gd<Node>, ExportError> {
        if makes_meshes(original) {
            copy = without_scripts(original, copy);
        }
        copy.set_scene_file_path("");
        let (originals, copies) = (original.get_children(), copy.get_children());
        for (original, copy) in originals.iter_shared().zip(copies.iter_shared()) {
            let copy = self.convert(&original, copy)?;
            if addon::is_own_node(&original.get_class().to_string()) && copy.get_child_count() == 0
            {
                copy.free();
            }
        }
        let shape = self.shapes.remove(&original.instance_id());
        if let Some(drawn) = self.drawn_pieces.remove(&original.instance_id()) {
            return Ok(with_aged_mesh(&original.clone().cast(), copy, drawn, shape));
        }
        if let (Ok(mut node), Some(shape)) = (copy.clone().try_cast::<CollisionShape3D>(), shape) {
            node.set_shape(&shape);
        }
        if !addon::is_own_node(&original.get_class().to_string()) {
            return Ok(copy);
        }
        let copy = replace(copy, Node3D::new_alloc().upcast());
        if let Some(building) = engine::with_trait(original) {
            body(&building).inspect(|body| add_named(&copy, &body.clone().upcast()));
        } else if let Some(grower) = engine::with_trait(original) {
            self.add_vines(&grower, &copy)?;
        }
        Ok(copy)
    }

    fn add_vines(
        &mut self,
        grower: &DynGd<Node3D, dyn VineGrowerNode>,
        copy: &Gd<Node>,
    ) -> Result<(), ExportError> {
        let to_local = to_transform(global_transform(grower).inverse());
        let (nodes, look) =
            (grower.dyn_bind().to_nodes(), grower.dyn_bind().numbers().pack_alone());
        let host = grower.dyn_bind().host_node();
        let mut uniforms = host.map(|host| damage_table(&*host.dyn_bind())).unwrap_or_default();
        uniforms
            .push(crate::runtime::weather::weather_at(&grower.clone().into_gd()).plain_uniform());
        nodes.iter().for_each(|node| add_named(copy, &node.clone().upcast()));
        for mut node in nodes {
            let place = to_local * node.get_transform();
            node.set_transform(place);
            if let Ok(mut mesh) = node.try_cast::<MeshInstance3D>()
                && let Some(material) = mesh.get_material_override()
            {
                mesh.set_material_override(&self.materials.of_any(material, look, &uniforms)?);
            }
        }
        Ok(())
    }
}

/// Whether its script has added meshes below it, and would add them again beside their aged copies.
fn makes_meshes(node: &Gd<Node>) -> bool {
    let Some(script) = node.get_script() else { return false };
    // An export may have no source.
    let adds = |script: Gd<Script>| {
        !script.has_source_code() || script.get_source_code().contains("add_child")
    };
    let has_mesh = |made: &Gd<Node>| !engine::at_and_below::<GeometryInstance3D>(made).is_empty();
    std::iter::successors(Some(script), |script| script.get_base_script()).any(adds)
        && engine::below::<Node>(node)
            .iter()
            .any(|inner| inner.get_owner().is_none() && has_mesh(inner))
}

/// Puts another copy in this one's place, since making it has run its script already.
fn without_scripts(original: &Gd<Node>, copy: Gd<Node>) -> Gd<Node> {
    let mut bare = original.duplicate_node_ex().flags(DuplicateFlags::GROUPS).done();
    bare.set("transform", &copy.get("transform"));
    let (parent, index) = (copy.get_parent(), copy.get_index());
    copy.free();
    if let Some(mut parent) = parent {
        parent.add_child(&bare);
        parent.move_child(&bare, index);
    }
    bare
}

fn with_aged_mesh(
    original: &Gd<GeometryInstance3D>,
    copy: Gd<Node>,
    (drawn, margin): (DrawnPiece, f32),
    broken: Option<Gd<Shape3D>>,
) -> Gd<Node> {
    let mut node =
        copy.try_cast::<MeshInstance3D>().unwrap_or_else(|shape| from_csg(original, shape, broken));
    node.set_mesh(drawn.mesh.map(Gd::upcast).or_else(|| mesh_of(original, false)).as_ref());
    node.set_material_override(Gd::null_arg());
    node.set_material_overlay(drawn.overlay.or(original.get_material_overlay()).as_ref());
    node.set_extra_cull_margin(original.get_extra_cull_margin() + margin);
    node.set_lod_bias(original.get_lod_bias() * drawn.lod_factor);
    for (surface, material) in (0..).zip(&drawn.materials) {
        node.set_surface_override_material(surface, material.as_ref());
    }
    node.upcast()
}

fn from_csg(
    original: &Gd<GeometryInstance3D>,
    shape: Gd<Node>,
    broken: Option<Gd<Shape3D>>,
) -> Gd<MeshInstance3D> {
    shape
        .get_children()
        .iter_shared()
        .filter(|child| child.is_class("CSGShape3D"))
        .for_each(Gd::free);
    let mut node = MeshInstance3D::new_alloc();
    node.set_layer_mask(original.get_layer_mask());
    node.set_cast_shadows_setting(original.get_cast_shadows_setting());
    let mesh = mesh_of(original, false).filter(|_| original.get("use_collision").booleanize());
    if let Some(faces) = broken.or_else(|| Some(mesh?.create_trimesh_shape()?.upcast())) {
        let layer = original.get("collision_layer").try_to().unwrap_or(1);
        node.add_child(&engine::static_body("Body", layer, [(faces, Transform3D::IDENTITY)]));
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
fn body(building: &DynGd<Node3D, dyn BuildingNode>) -> Option<Gd<StaticBody3D>> {
    let to_local = global_transform(building).inverse();
    let building = building.dyn_bind();
    let (layer, parts) = building.body_layer().zip(building.shown_parts())?;
    let condition = Condition { progress: 1.0, ..parts.placed.condition };
    let to_global = to_local * parts.placed.to_global;
    let faces =
        engine::to_points(PlacedRuin { condition, to_global, ..parts.placed }.solid_faces());
    Some(engine::static_body("Body", layer, [(concave(&faces), Transform3D::IDENTITY)]))
}

fn concave(faces: &PackedVector3Array) -> Gd<Shape3D> {
    let mut shape = ConcavePolygonShape3D::new_gd();
    shape.set_faces(faces);
    shape.set_backface_collision_enabled(true);
    shape.upcast()
}
