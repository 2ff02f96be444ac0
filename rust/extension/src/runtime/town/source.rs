//! A scene or a mesh that the user gave as a model. It is instantiated once, outside the tree.

use std::cell::{Cell, RefCell};

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{GeometryInstance3D, Mesh, MeshInstance3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::glam::{Affine3A, Mat3};
use timeworn_core::kit::{PieceShape, Profile};
use timeworn_core::math::Bounds;
use timeworn_core::model::{Model, unmirrored_shape};
use timeworn_core::town::TownModel;

use super::error::EditError;
use crate::engine::{self, Edits, addon, to_transform};
use crate::runtime::building::BuildingNode;
use crate::runtime::vines::VineGrowerNode;
use crate::scene::{Detail, SceneSettings, Survey, place_below};

/// Shapes that differ by less than one of this many steps of their size share a profile.
const PROFILE_STEPS: f32 = 8.0;

pub struct Source {
    pub resource: Gd<Resource>,
    /// What a host map knows it by.
    pub name: String,
    holder: Gd<Node3D>,
    /// In its own units.
    bounds: Bounds,
    pub triangles: usize,
    profiles: RefCell<FxHashMap<([i32; 9], i32), Profile>>,
    edits: Edits,
    /// The count of edits when it was last read.
    read_at: Cell<Option<u32>>,
}

/// A model's name in a host map: its file's, or else its own.
pub fn name_of(resource: &Gd<Resource>) -> String {
    let (path, own) = (resource.get_path().to_string(), resource.get_name().to_string());
    let file = path.rsplit('/').next().filter(|file| !file.is_empty() && !path.contains("::"));
    let root = || resource.clone().try_cast::<PackedScene>().ok()?.get_state();
    let root = || {
        root()
            .filter(|state| state.get_node_count() > 0)
            .map(|state| state.get_node_name(0).to_string())
    };
    let file = file.and_then(|file| file.split('.').next()).map(String::from);
    let known = file.or((!own.is_empty()).then_some(own)).or_else(root);
    known.filter(|name| !name.is_empty()).unwrap_or(format!("unnamed {}", resource.get_class()))
}

/// The resource in a variant that should hold a model.
pub fn model_in(model: &Variant) -> Result<Gd<Resource>, EditError> {
    let found = model.try_to::<Gd<Object>>().ok();
    let what = match &found {
        None if model.is_nil() || model.get_type() == VariantType::OBJECT => "null".into(),
        None => format!("a {}", model.get_type().godot_type_name()),
        Some(object) => format!("a {}", object.get_class()),
    };
    let found = found.filter(|object| object.is_class("PackedScene") || object.is_class("Mesh"));
    found.and_then(|object| object.try_cast().ok()).ok_or(EditError::NotAModel(what))
}

impl Source {
    /// This and dropping it run a scene's scripts, so nothing may be bound.
    pub fn new(resource: Gd<Resource>, name: String) -> Result<Source, EditError> {
        let edits = Edits::of(&resource);
        let (holder, bounds, profiles) = (Node3D::new_alloc(), Bounds::EMPTY, RefCell::default());
        let mut source = Source {
            resource,
            name,
            holder,
            bounds,
            triangles: 0,
            profiles,
            edits,
            read_at: Cell::new(None),
        };
        source.update();
        let survey = source.survey(Mat3::IDENTITY, 1.0);
        if survey.pieces.is_empty() {
            let why = survey
                .problems
                .first()
                .map_or("Add a MeshInstance3D to it", |problem| problem.trim_end_matches('.'));
            return Err(EditError::NoMesh { name: source.name.clone(), fix: why.into() });
        }
        let to_own = source.root_place() * survey.from_local.inverse();
        for piece in &survey.pieces {
            let place = to_own * piece.placed.transform;
            let points = piece.placed.mesh.surfaces().iter().flat_map(|surface| &surface.positions);
            source.bounds.extend(points.map(|&point| place.transform_point3(point)));
            source.triangles += piece.placed.mesh.triangle_count();
        }
        Ok(source)
    }

    /// The scene's root, if that is an `AgedBuilding`, whose settings then count.
    pub fn building(&self) -> Option<DynGd<Node3D, dyn BuildingNode>> {
        engine::with_trait(&self.holder.get_children().front()?)
    }

    pub fn grower(&self) -> Option<DynGd<Node3D, dyn VineGrowerNode>> {
        engine::below_named(&self.holder.clone().upcast(), addon::VINE_GROWER).into_iter().next()
    }

    /// Instantiates the model again if it has changed. That runs its scripts, so nothing may be bound.
    pub fn update(&self) {
        let edits = self.edits.count();
        if self.read_at.replace(Some(edits)) != Some(edits) {
            self.instantiate();
        }
    }

    /// Gives it a basis in global space, and returns the node to survey.
    pub fn posed(&self, basis: Mat3) -> Gd<Node3D> {
        self.holder.clone().set_transform(to_transform(Affine3A::from_mat3(basis)));
        self.root()
    }

    /// From the surveyed node's space to the model's own.
    pub fn root_place(&self) -> Affine3A {
        place_below(&self.holder, &self.root())
    }

    /// The visible meshes that are no pieces of the survey, with their places below its root.
    pub fn others(&self, survey: &Survey) -> Vec<(Gd<MeshInstance3D>, Affine3A)> {
        let root = self.root();
        let all = engine::below::<MeshInstance3D>(&root.clone().upcast());
        let pieces: rustc_hash::FxHashSet<_> =
            survey.pieces.iter().map(|piece| piece.node).collect();
        let is_shown = |node: &Gd<MeshInstance3D>| {
            let line = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| {
                node.get_parent()
            });
            line.filter_map(|node| node.try_cast::<Node3D>().ok()).all(|node| node.is_visible())
        };
        (all.into_iter().filter(|node| !pieces.contains(&node.instance_id()) && is_shown(node)))
            .map(|node| (node.clone(), place_below(&root, &node.upcast())))
            .collect()
    }

    /// As plain triangles in meters, with the transform that takes its own space there.
    pub fn model(&self, basis: Mat3, meters_per_unit: f32) -> (Model, Affine3A) {
        let survey = self.survey(basis, meters_per_unit);
        (survey.to_model(Detail::Keys), survey.from_local * self.root_place().inverse())
    }

    fn root(&self) -> Gd<Node3D> {
        self.building().map_or(self.holder.clone(), DynGd::into_gd)
    }

    fn survey(&self, basis: Mat3, meters_per_unit: f32) -> Survey {
        let settings = SceneSettings { meters_per_unit, ..SceneSettings::BARE };
        Survey::take(&self.posed(basis), &settings, None, true)
    }

    fn instantiate(&self) {
        self.profiles.take();
        self.holder.get_children().iter_shared().for_each(Gd::free);
        let content = match self.resource.clone().try_cast::<PackedScene>() {
            Ok(scene) => scene.can_instantiate().then(|| scene.instantiate()).flatten(),
            Err(other) => other.try_cast::<Mesh>().ok().map(|mesh| {
                let mut node = MeshInstance3D::new_alloc();
                node.set_name("mesh");
                node.set_mesh(&mesh);
                node.upcast()
            }),
        };
        content.iter().for_each(|content| self.holder.clone().add_child(content));
        // A batch has far levels and shadows of its own, and can't draw a node at some distances only.
        for mut node in engine::below::<GeometryInstance3D>(&self.holder.clone().upcast()) {
            if node.get_visibility_range_begin() > 0.0
                || node.get_cast_shadows_setting() == ShadowCastingSetting::SHADOWS_ONLY
            {
                node.hide();
            }
        }
    }
}

impl TownModel for Source {
    fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn profile(&self, basis: Mat3, meters_per_unit: f32) -> Profile {
        // A mirrored wall keeps its front, which its shape alone wouldn't tell.
        let shape = unmirrored_shape(basis) * meters_per_unit;
        let size = shape.abs().to_cols_array().into_iter().fold(0.0, f32::max);
        let steps = |share: f32| (share * PROFILE_STEPS).round() as i32;
        let key = (shape.to_cols_array().map(|number| steps(number / size)), steps(size.ln()));
        let found = self.profiles.borrow().get(&key).copied();
        let mut profile = found.unwrap_or_else(|| Profile::of(&self.model(shape, 1.0).0));
        self.profiles.borrow_mut().insert(key, profile);
        if let PieceShape::Wall(wall) = &mut profile.body {
            wall.front.x *= basis.determinant().signum();
        }
        profile
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        self.holder.clone().free();
    }
}
