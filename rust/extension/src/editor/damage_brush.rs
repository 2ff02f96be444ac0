//! The damage brush: dragging over a building knocks its parts out, and with Shift restores them.

use std::cell::RefCell;

use godot::classes::{
    Camera3D, EditorInterface, InputEvent, InputEventKey, InputEventMouse, InputEventMouseButton,
    MeshInstance3D, SphereMesh, SpinBox, VBoxContainer,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;

use super::widgets::{button, editor_icon, highlight_material, keep_up, row};
use crate::engine::{self, UndoStep, to_vec3, to_vector3};
use crate::runtime::damage::DamageNode;

const TITLE: &str = "Damage Brush";
/// A drag hits again once it has moved this share of the radius.
const SPACING: f32 = 0.5;

struct Brush {
    /// `None` while it is off.
    target: Option<InstanceId>,
    /// In meters.
    radius: f32,
    cursor: Option<InstanceId>,
    /// The record before the stroke, and where that last hit.
    stroke: Option<(Variant, Option<Vector3>)>,
}

thread_local! {
    static BRUSH: RefCell<Brush> = const { RefCell::new(Brush { target: None, radius: 1.0, cursor: None, stroke: None }) };
}

/// For the inspector of an `AgedBuilding` or a `BuildingBatch`.
pub fn controls(target: InstanceId) -> Gd<VBoxContainer> {
    let is_on = move || BRUSH.with_borrow(|brush| brush.target == Some(target));
    let tooltip =
        "Drag over the model to knock parts out, and with Shift to restore them. Esc ends it.";
    let mut switch = button(TITLE, tooltip, move || use_on((!is_on()).then_some(target)));
    switch.set_toggle_mode(true);
    switch.set_button_icon(editor_icon("Eraser").as_ref());
    let mut radius = SpinBox::new_alloc();
    radius.set_step(0.05);
    radius.set_min(0.05);
    radius.set_suffix("m");
    radius.set_tooltip_text("The brush's radius.");
    radius.set_value(BRUSH.with_borrow(|brush| brush.radius.into()));
    let resize = |given: &[&Variant]| {
        BRUSH.with_borrow_mut(|brush| brush.radius = given[0].try_to().unwrap_or(1.0))
    };
    engine::connect(&radius, "value_changed", &Callable::from_fn("timeworn_radius", resize));
    let repair = button("Repair All", "Undoes all of its damage.", move || {
        if let Ok(mut node) = Gd::<Object>::try_from_instance_id(target) {
            let before = node.call("get_damage_json", &[]);
            node.call("repair_all", &[]);
            record("Repair All", node, before);
        }
    });
    let mut controls = VBoxContainer::new_alloc();
    controls.add_child(&switch);
    controls.add_child(&row([radius.upcast::<godot::classes::Control>(), repair.upcast()]));
    keep_up(&mut controls.clone().upcast(), move || switch.clone().set_pressed_no_signal(is_on()));
    controls
}

/// `None` turns it off.
pub fn use_on(target: Option<InstanceId>) {
    end_stroke();
    show_cursor(None);
    BRUSH.with_borrow_mut(|brush| brush.target = target);
}

/// Whether it took the event.
pub fn handle(camera: &Gd<Camera3D>, event: Gd<InputEvent>) -> bool {
    let (target, radius) = BRUSH.with_borrow(|brush| (brush.target, brush.radius));
    let Some(node) = target.and_then(engine::node_with::<dyn DamageNode>) else { return false };
    if event.clone().try_cast::<InputEventKey>().is_ok_and(|key| key.get_keycode() == Key::ESCAPE) {
        use_on(None);
        return true;
    }
    let Ok(mouse) = event.try_cast::<InputEventMouse>() else { return false };
    let (at, restores, mut object) =
        (mouse.get_position(), mouse.is_shift_pressed(), node.clone().into_gd());
    let (from, way) =
        (to_vec3(camera.project_ray_origin(at)), to_vec3(camera.project_ray_normal(at)));
    // With Alt held, the left button turns the view.
    let click = mouse.try_cast::<InputEventMouseButton>().ok();
    let click =
        click.filter(|own| own.get_button_index() == MouseButton::LEFT && !own.is_alt_pressed());
    // A stroke stays on the wall, and doesn't dig on through the hole that it has made.
    let is_dragged = BRUSH.with_borrow(|brush| brush.stroke.is_some());
    let point = node.dyn_bind().pick(from, way, restores || is_dragged).map(to_vector3);
    let units = radius / object.get("meters_per_unit").try_to::<f32>().unwrap_or(1.0);
    show_cursor(point.map(|point| (point, units)));
    match &click {
        Some(click) if click.is_pressed() => {
            let before = object.call("get_damage_json", &[]);
            BRUSH.with_borrow_mut(|brush| brush.stroke = Some((before, None)));
        }
        Some(_) => end_stroke(),
        None => {}
    }
    let due = BRUSH.with_borrow_mut(|brush| {
        let ((_, last), point) = brush.stroke.as_mut().zip(point)?;
        last.is_none_or(|last| last.distance_to(point) > SPACING * units)
            .then(|| *last.insert(point))
    });
    due.map(|point| {
        object.call(if restores { "repair" } else { "damage" }, vslice![point, radius])
    });
    click.is_some() || is_dragged
}

fn end_stroke() {
    let (target, stroke) = BRUSH.with_borrow_mut(|brush| (brush.target, brush.stroke.take()));
    let node = target.and_then(|id| Gd::try_from_instance_id(id).ok());
    node.zip(stroke).into_iter().for_each(|(node, (before, _))| record(TITLE, node, before));
}

/// Makes an undo step of what has happened to its damage since `before`.
fn record(name: &str, mut node: Gd<Object>, before: Variant) {
    let after = node.call("get_damage_json", &[]);
    if after != before {
        let mut step = UndoStep::new(name, &node);
        step.on_undo(&node, "set_damage_json", &[before]);
        step.on_redo(&node, "set_damage_json", &[after]);
    }
}

fn show_cursor(ball: Option<(Vector3, f32)>) {
    let known = BRUSH.with_borrow_mut(|brush| brush.cursor.take());
    let known = known.and_then(|id| Gd::<MeshInstance3D>::try_from_instance_id(id).ok());
    let Some((point, radius)) = ball else {
        return known.into_iter().for_each(|mut own| own.queue_free());
    };
    let mut cursor = known.unwrap_or_else(|| {
        let mut node = MeshInstance3D::new_alloc();
        node.set_mesh(&SphereMesh::new_gd());
        node.set_material_override(&highlight_material(0.2));
        // The editor's own tree shares the edited scene's world, and is never saved.
        EditorInterface::singleton()
            .get_base_control()
            .iter_mut()
            .for_each(|editor| editor.add_child(&node));
        node
    });
    cursor.set_transform(Transform3D::new(Basis::from_scale(Vector3::splat(2.0 * radius)), point));
    BRUSH.with_borrow_mut(|brush| brush.cursor = Some(cursor.instance_id()));
}
