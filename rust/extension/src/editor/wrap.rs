//! "Age This Building": puts the selected models below new `AgedBuilding`s.

use godot::classes::{EditorInterface, GeometryInstance3D};
use godot::prelude::*;
use timeworn_core::look::Look;

use super::links::Links;
use super::looks;
use crate::engine::UndoStep;
use crate::engine::{self, addon};
use crate::nodes::{AgedBuilding, BuildingLook, VineGrower};
use crate::scene::mesh_of;

pub const TITLE: &str = "Age This Building";
/// Old enough for wear, vines and a few lost parts to show at once.
const FIRST_AGE: f64 = 0.6;

#[derive(Debug, thiserror::Error)]
enum WrapError {
    #[error(
        "The scene's root is the mesh itself. Put this scene into another one, and age it there."
    )]
    RootIsMesh,
    #[error(
        "\"{0}\" belongs to another scene, so it can't be moved. Age the node that holds that whole scene, in a scene that you put it into."
    )]
    InOtherScene(String),
}

/// Siblings that become one building.
struct Siblings {
    parent: Gd<Node>,
    models: Vec<Gd<Node3D>>,
}

/// Whether the action is offered for a node.
pub fn is_model(node: &Gd<Node>) -> bool {
    node.is_class("Node3D")
        && !addon::is_own_node(&node.get_class().to_string())
        && engine::above::<AgedBuilding>(node).is_none()
        && engine::below::<AgedBuilding>(node).is_empty()
        && global_bounds(node).is_some()
}

/// The box round the meshes at and below a node.
pub fn global_bounds(node: &Gd<Node>) -> Option<Aabb> {
    let drawn = engine::at_and_below::<GeometryInstance3D>(node).into_iter();
    let boxes = drawn.filter_map(|drawn| {
        Some(drawn.get_global_transform() * mesh_of(&drawn, false)?.get_aabb())
    });
    boxes.reduce(Aabb::merge)
}

pub fn age_selected() {
    let editor = EditorInterface::singleton();
    let Some((root, mut selection)) = editor.get_edited_scene_root().zip(editor.get_selection())
    else {
        return;
    };
    let groups = match groups(&root, &super::selected()) {
        Ok(groups) if !groups.is_empty() => groups,
        Ok(_) => return,
        Err(why) => return super::tell(&why.to_string()),
    };
    let links = Links::gather(&root);
    let mut step = UndoStep::new(TITLE, &root);
    for node in super::selected() {
        step.on_undo(&selection, "add_node", vslice![node]);
    }
    let buildings: Vec<_> =
        groups.iter().map(|group| wrap(&mut step, group, &root, &links)).collect();
    links.mend(&mut step);
    step.call(&selection, "clear", &[]);
    buildings.iter().for_each(|building| step.call(&selection, "add_node", vslice![*building]));
    drop(step);
    buildings.iter().for_each(|building| selection.add_node(building));
}

pub fn add_vines(step: &mut UndoStep, building: &Gd<Node>, root: &Gd<Node>) {
    step.add(building, &VineGrower::new_alloc().upcast(), root);
}

/// The selected siblings that touch are one building, as the pieces of a kit are.
fn groups(root: &Gd<Node>, selected: &[Gd<Node>]) -> Result<Vec<Siblings>, WrapError> {
    if selected.contains(root) && is_model(root) {
        return below_root(root).map(|group| vec![group]);
    }
    let is_top = |node: &&Gd<Node>| {
        is_model(node)
            && !selected.iter().any(|other| other.is_ancestor_of(*node) && is_model(other))
    };
    let mut groups: Vec<(Siblings, Vec<Aabb>)> = Vec::new();
    for node in selected.iter().filter(is_top) {
        require_movable(root, node)?;
        let Some((parent, bounds)) = node.get_parent().zip(global_bounds(node)) else { continue };
        let near = bounds.grow(0.01 * bounds.size.length());
        let (mut models, mut boxes) = (vec![node.clone().cast()], vec![bounds]);
        let touches = |entry: &mut (Siblings, Vec<Aabb>)| {
            entry.0.parent == parent && entry.1.iter().any(|other| other.intersects(near))
        };
        for (group, theirs) in groups.extract_if(.., touches) {
            models.extend(group.models);
            boxes.extend(theirs);
        }
        models.sort_by_key(|model: &Gd<Node3D>| model.get_index());
        groups.push((Siblings { parent, models }, boxes));
    }
    Ok(groups.into_iter().map(|entry| entry.0).collect())
}

/// The root keeps its place, its type and its script.
fn below_root(root: &Gd<Node>) -> Result<Siblings, WrapError> {
    if root.is_class("GeometryInstance3D") {
        return Err(WrapError::RootIsMesh);
    }
    let models: Vec<_> = root.get_children().iter_shared().filter(is_model).collect();
    models.iter().try_for_each(|model| require_movable(root, model))?;
    Ok(Siblings { parent: root.clone(), models: models.into_iter().map(Gd::cast).collect() })
}

fn require_movable(root: &Gd<Node>, node: &Gd<Node>) -> Result<(), WrapError> {
    let path = root.get_scene_file_path();
    let state =
        (!path.is_empty()).then(|| try_load::<PackedScene>(&path).ok()?.get_state()).flatten();
    let base = state.and_then(|state| state.get_node_instance(0)?.instantiate());
    let is_inherited = base.is_some_and(|base| {
        let has_it = base.has_node(&root.get_path_to(node));
        base.free();
        has_it
    });
    if is_inherited || node.get_owner().as_ref() != Some(root) {
        return Err(WrapError::InOtherScene(node.get_name().to_string()));
    }
    Ok(())
}

fn wrap(step: &mut UndoStep, group: &Siblings, root: &Gd<Node>, links: &Links) -> Gd<Node> {
    let Siblings { parent, models } = group;
    let moves = |model: &Gd<Node3D>| {
        links.animates(&model.clone().upcast())
            || ["RigidBody3D", "CharacterBody3D", "AnimatableBody3D"]
                .iter()
                .any(|class| model.is_class(*class))
    };
    // A script, an animation or the physics would put such a model back where it was.
    let is_free = models
        .iter()
        .all(|model| !moves(model) && model.get_script().is_none() && !model.is_set_as_top_level());
    let origin = if is_free { models[0].get_position() } else { Vector3::ZERO };
    let mut numbers = Look { seed: looks::new_seed(0), ..Look::default() };
    numbers.set_age(FIRST_AGE);
    let mut building = AgedBuilding::new_alloc().upcast::<Node3D>();
    let name = if models.len() == 1 { models[0].get_name().to_string() } else { "Building".into() };
    building.set_name(&format!("Aged{}", GString::from(&name).to_pascal_case()));
    building.set_position(origin);
    building.set("look", &BuildingLook::with(numbers).to_variant());
    building.set("local_projection", &models.iter().any(moves).to_variant());
    let building = building.upcast::<Node>();

    for model in models.iter().rev() {
        step.on_undo(parent, "move_child", vslice![*model, model.get_index()]);
    }
    step.add(parent, &building, root);
    step.call(parent, "move_child", vslice![building, models[0].get_index()]);
    for model in models {
        step.on_undo(model, "reparent", vslice![*parent, false]);
        step.call(model, "reparent", vslice![building, false]);
        step.set(model, "position", model.get_position() - origin);
    }
    add_vines(step, &building, root);
    building
}
