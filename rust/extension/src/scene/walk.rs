//! Walks the nodes below a building, and sorts them into pieces, ground and problems.

use std::fmt::Display;
use std::hash::BuildHasher;
use std::rc::Rc;

use godot::classes::{GeometryInstance3D, Material, Mesh, MeshInstance3D};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::math::axis_lengths;
use timeworn_core::model::{Ground, Orders, Placed, Rule, Volume};
use timeworn_core::surface::{Kind, kind_in_name};

use super::colliders::UserShape;
use super::directives::{PartMarkerNode, RuinVolumeNode};
use super::frame::Frame;
use super::material_facts;
use super::material_spec::{MaterialSpec, Pass};
use super::piece::{SurveyedMaterial, SurveyedPiece};
use super::settings::{GroundSetting, SceneSettings};
use super::source_mesh::SourceMesh;
use super::textures::edits_to;
use crate::engine::{self, addon, to_affine};

/// Nodes in this group, and all below them, don't age.
pub const IGNORE_GROUP: &str = "timeworn_ignore";

#[derive(Default)]
pub struct Found {
    pub pieces: Vec<SurveyedPiece>,
    pub ground: Ground,
    pub volumes: Vec<Volume>,
    /// The nodes that may have collision for the pieces.
    pub bodies: Vec<InstanceId>,
    /// Meshes that were read but are no pieces.
    pub others: Vec<Rc<SourceMesh>>,
    pub problems: Vec<String>,
    pub from_local: Affine3A,
}

impl Found {
    pub fn below(root: &Gd<Node3D>, settings: &SceneSettings, flush: bool) -> Found {
        let frame = Frame::of(root, settings.meters_per_unit);
        if !frame.is_usable() {
            let problem = "Nothing is aged: the node's scale is 0 or NaN. Give it a size.";
            return Found { problems: vec![problem.into()], ..Found::default() };
        }
        let mut walk = Walk {
            root,
            settings,
            frame: &frame,
            flush,
            ignore_group: IGNORE_GROUP.into(),
            unaged_classes: [addon::BUILDING, addon::ATTACHMENT].map(GString::from),
            skipped: Vec::new(),
            materials: FxHashMap::default(),
            found: Found { from_local: frame.from_local, ..Found::default() },
        };
        walk.found.ground = walk.ground();
        walk.skip_excluded();
        walk.found
            .bodies
            .extend(root.get_parent().filter(UserShape::is_owner).map(|body| body.instance_id()));
        let top = Inherited {
            place: frame.from_local,
            joints: joint(0, frame.from_local),
            visible: true,
        };
        if let Some(own) = root.clone().try_cast().ok().filter(|_| settings.includes_root) {
            walk.piece(&own, top);
        }
        walk.children(&root.clone().upcast(), top, 0);
        walk.found
    }
}

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Inherited {
    place: Affine3A,
    joints: u64,
    visible: bool,
}

/// Adds a local transform, without its turn.
fn joint(joints: u64, local: Affine3A) -> u64 {
    let scale = axis_lengths(local.matrix3).map(|side| (side.log2() * 512.0).round());
    let numbers =
        [scale, local.translation.into()].map(|own| (own + 0.0).to_array().map(f32::to_bits));
    FxBuildHasher.hash_one((joints, numbers))
}

struct Walk<'a> {
    root: &'a Gd<Node3D>,
    settings: &'a SceneSettings,
    frame: &'a Frame,
    flush: bool,
    ignore_group: StringName,
    /// Those whose meshes are no part of this building.
    unaged_classes: [GString; 2],
    skipped: Vec<InstanceId>,
    materials: FxHashMap<Option<InstanceId>, Rc<SurveyedMaterial>>,
    found: Found,
}

impl Walk<'_> {
    fn skip_excluded(&mut self) {
        for path in self.settings.excluded.iter().filter(|path| !path.is_empty()) {
            match self.root.get_node_or_null(path) {
                Some(node) => self.skipped.push(node.instance_id()),
                None => self
                    .found
                    .problems
                    .push(format!("\"{path}\" in excluded is no node. Correct or remove it.")),
            }
        }
    }

    fn ground(&mut self) -> Ground {
        let node = match &self.settings.ground {
            None => return Ground::Foot,
            Some(GroundSetting::Height(height)) => {
                return Ground::Height(self.frame.from_local.transform_point3(Vec3::Y * *height).y);
            }
            Some(GroundSetting::Node(node)) => node,
        };
        self.skipped.push(node.instance_id());
        let mut meshes = Vec::new();
        let mut nodes = vec![node.clone().upcast::<Node>()];
        while let Some(node) = nodes.pop() {
            // Buildings are often children of the terrain that they stand on.
            if node.is_class(addon::BUILDING) {
                continue;
            }
            nodes.extend(node.get_children().iter_shared());
            let Ok(node) = node.try_cast::<GeometryInstance3D>() else { continue };
            let Some(source) = mesh_of(&node, self.flush).as_ref().map(SourceMesh::of) else {
                continue;
            };
            let transform = self.frame.place_of(&node.upcast());
            let mesh = source.checked.clone().ok().filter(|_| transform.is_finite());
            meshes.extend(mesh.map(|mesh| Placed { mesh, transform }));
            self.found.others.push(source);
        }
        match self.frame.place_of(node).translation.y {
            _ if !meshes.is_empty() => Ground::Meshes(meshes),
            height if height.is_finite() => Ground::Height(height),
            _ => Ground::Foot,
        }
    }

    /// `first` is the place in the list of the parent's own piece, or of the first below it.
    fn children(&mut self, parent: &Gd<Node>, above: Inherited, first: usize) {
        let mut markers = Vec::new();
        for child in parent.get_children().iter_shared() {
            let next = self.found.pieces.len();
            if self.skipped.contains(&child.instance_id())
                || child.is_in_group(&self.ignore_group)
                || self.unaged_classes.iter().any(|class| child.is_class(class))
            {
                if child.is_class("CSGShape3D") && parent.is_class("CSGShape3D") {
                    let path = self.root.get_path_to(&child);
                    self.found.problems.push(format!(
                        "\"{path}\" ages all the same: its CSG root draws it. Give its material a SurfaceRule of kind Unaged."
                    ));
                }
                continue;
            }
            let Ok(spatial) = child.clone().try_cast::<Node3D>() else {
                markers.extend(child.clone().try_dynify::<dyn PartMarkerNode>());
                // A viewport's meshes are in a picture of their own.
                if !child.is_class("Viewport") {
                    self.children(&child, above, next);
                }
                continue;
            };
            // Chaining local transforms gives every copy of a model the same bits, wherever it stands.
            let follows_parent = parent.is_class("Node3D") && !spatial.is_set_as_top_level();
            let (place, joints) = if follows_parent {
                let local = to_affine(spatial.get_transform());
                (above.place * local, joint(above.joints, local))
            } else {
                let place = self.frame.place_of(&spatial);
                (place, joint(0, place))
            };
            let visible = above.visible && spatial.is_visible();
            let own = Inherited { place, joints, visible };
            self.found.bodies.extend(UserShape::is_owner(&child).then(|| child.instance_id()));
            if child.is_class("MultiMeshInstance3D") || child.is_class("GridMap") {
                self.leave(
                    &child,
                    "only MeshInstance3D and CSG nodes age here. Use a BuildingBatch, or exclude the node",
                );
            } else if let Ok(geometry) = spatial.try_cast::<GeometryInstance3D>() {
                self.piece(&geometry, own);
            } else if let Ok(volume) = child.clone().try_dynify::<dyn RuinVolumeNode>() {
                self.found.volumes.extend(volume.dyn_bind().volume(place).filter(|_| visible));
            }
            self.children(&child, own, next);
        }
        for marker in markers {
            self.found.pieces[first..]
                .iter_mut()
                .for_each(|piece| marker.dyn_bind().mark(&mut piece.orders));
        }
    }

    fn piece(&mut self, node: &Gd<GeometryInstance3D>, inherited: Inherited) {
        let Inherited { place: transform, joints, visible } = inherited;
        let (plain_node, instance) =
            (node.clone().upcast::<Node>(), node.clone().try_cast::<MeshInstance3D>());
        let Some(mesh) = mesh_of(node, self.flush) else {
            if instance.is_ok() {
                self.leave(&plain_node, "it has no mesh. Give it one, or remove the node");
            }
            return;
        };
        let source = SourceMesh::of(&mesh);
        let usable = match &source.checked {
            _ if node.is_class("SoftBody3D") => {
                Err(&"it is a soft body, and only rigid meshes age. Exclude the node"
                    as &dyn Display)
            }
            _ if !transform.is_finite() => Err(&"its transform is NaN or infinite. Reset it" as _),
            checked => checked.as_ref().map_err(|fault| fault as _),
        };
        let placed = match usable {
            Ok(mesh) => Placed { mesh: mesh.clone(), transform },
            Err(why) => {
                self.leave(&plain_node, why);
                self.found.others.push(source);
                return;
            }
        };
        let materials = (0..source.surfaces.len())
            .map(|surface| {
                let material = self.material(material_of(node, &mesh, surface));
                let problem = match &material.spec {
                    _ if !source.surfaces[surface].has_faces() => {
                        Some("is left as it was: it is lines or points. Give it faces".into())
                    }
                    Ok(spec) => spec
                        .next_pass
                        .as_ref()
                        .and_then(|pass| pass.fault())
                        .map(|why| format!("keeps its next pass whole in a ruin: {why}")),
                    Err(why) => Some(format!("is left as it was: {why}")),
                };
                let is_meant =
                    material.rules.first().is_some_and(|r| r.kind == Kind::Unaged && r.is_whole());
                if let Some(problem) = problem.filter(|_| !is_meant) {
                    let path = self.root.get_path_to(&plain_node);
                    self.found.problems.push(format!("Surface {surface} of \"{path}\" {problem}."));
                }
                material
            })
            .collect();
        let overlay = node.get_material_overlay().map(Pass::of);
        if let Some(why) = overlay.as_ref().and_then(Pass::fault) {
            let path = self.root.get_path_to(&plain_node);
            self.found
                .problems
                .push(format!("\"{path}\" keeps its overlay whole in a ruin: {why}."));
        }
        let named_kind = kind_in_name(&node.get_name().to_string());
        self.found.pieces.push(SurveyedPiece {
            node: node.instance_id(),
            source,
            placed,
            joints,
            materials,
            overlay,
            named_kind,
            visible,
            is_drawn: visible,
            orders: Orders::default(),
        });
    }

    fn material(&mut self, material: Option<Gd<Material>>) -> Rc<SurveyedMaterial> {
        let entry = self.materials.entry(material.as_ref().map(Gd::instance_id));
        let surveyed = entry.or_insert_with(|| {
            let name = material_facts::name_of(material.as_ref());
            let (rules, space) =
                (self.settings.rules.iter(), self.settings.rule_space(self.frame.from_local));
            let rules: Vec<Rule> = rules
                .filter_map(|rule| rule.for_material(material.as_ref(), &name, space))
                .collect();
            let spec = MaterialSpec::of(material.as_ref());
            if material_facts::is_stripped(material.as_ref()) {
                self.found.problems.push(format!(
                    "The material \"{name}\" or its texture was stripped from this server, so its \
                     ruin may differ from the players'. In the export preset's Resources tab, set its file to Keep."
                ));
            }
            // A game may update a texture in every frame, so there only rebuild_now() reads it again.
            let edits = if engine::is_editor() {
                let maps = material_facts::maps(material.as_ref());
                maps.iter().map(|(_, map, side)| edits_to(map, *side)).sum()
            } else {
                0
            };
            let key =
                FxBuildHasher.hash_one((name, &rules, edits, spec.as_ref().map(|spec| spec.key)));
            Rc::new(SurveyedMaterial { material, spec, rules, key })
        });
        surveyed.clone()
    }

    fn leave(&mut self, node: &Gd<Node>, why: impl Display) {
        self.found
            .problems
            .push(format!("\"{}\" is left as it was: {why}.", self.root.get_path_to(node)));
    }
}

/// The material that a node draws a surface of its mesh with.
pub fn material_of(
    node: &Gd<GeometryInstance3D>,
    mesh: &Gd<Mesh>,
    surface: usize,
) -> Option<Gd<Material>> {
    match node.clone().try_cast::<MeshInstance3D>() {
        Ok(instance) => instance.get_active_material(surface as i32),
        Err(_) => {
            node.get_material_override().or_else(|| mesh.surface_get_material(surface as i32))
        }
    }
}

/// The mesh that a node draws. Of a tree of CSG shapes, the root draws all.
pub fn mesh_of(node: &Gd<GeometryInstance3D>, flush: bool) -> Option<Gd<Mesh>> {
    let mut node = match node.clone().try_cast::<MeshInstance3D>() {
        Ok(instance) => return instance.get_mesh(),
        Err(node) => node,
    };
    // By name, since a build of the engine may leave the CSG module out.
    if !node.is_class("CSGShape3D") || !node.call("is_root_shape", &[]).booleanize() {
        return None;
    }
    // A shape builds its mesh at the end of the frame, too late for rebuild_now().
    if flush && node.has_method("_update_shape") {
        node.call("_update_shape", &[]);
    }
    node.call("get_meshes", &[]).try_to::<VarArray>().ok()?.get(1)?.try_to().ok()
}
