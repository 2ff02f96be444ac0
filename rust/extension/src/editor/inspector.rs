//! The buttons at the top of the inspector: presets, lands, a new seed, a scale, vines, exports,
//! and the tool that corrects surfaces.

use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, EditorInspectorPlugin, EditorInterface, EditorSpinSlider, HBoxContainer,
    IEditorInspectorPlugin, Label, VBoxContainer,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use timeworn_core::surface::ScaleOffer;

use super::surface_tool::TimewornSurfaceTool;
use super::widgets::{button, choice, editor_icon, keep_up, legend, own_icon, row};
use super::{damage_brush, looks, save_dialogs, surface_tool, wrap};
use crate::engine::UndoStep;
use crate::engine::{self, addon};
use crate::nodes::{AgedBuilding, VineGrower, as_written};
use crate::render::SURFACES_VIEW;

const AGES: [(&str, f64, &str); 3] = [
    ("Peak", 0.0, "New and cared for."),
    ("Declining", 0.5, "Worn and streaked, with the first parts gone."),
    ("Decayed", 1.0, "A ruin."),
];
/// In the order of `BuildingLook.land`.
const LANDS: [(&str, &str); 4] = [
    ("Temperate", "Vines and moss come with neglect."),
    ("Wet", "The most vines and moss."),
    ("Dry", "Nothing grows unless the look's vine says so."),
    ("Cold", "Little grows."),
];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct TimewornInspector {
    pub surface_tool: Option<Gd<TimewornSurfaceTool>>,
    base: Base<EditorInspectorPlugin>,
}

/// What a button edits. They are ids, since a node may be freed while the inspector shows it.
#[derive(Clone)]
struct Targets(Vec<InstanceId>);

#[godot_api]
impl IEditorInspectorPlugin for TimewornInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| {
            !Targets::of(&object).0.is_empty() || object.is_class(addon::BATCH)
        })
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        let Some(object) = object else { return };
        if object.is_class(addon::BATCH) {
            return self
                .base_mut()
                .add_custom_control(&damage_brush::controls(object.instance_id()));
        }
        let (targets, mut panel) = (Targets::of(&object), VBoxContainer::new_alloc());
        let mut actions = vec![new_seed(&targets)];
        if targets
            .alive()
            .all(|target| target.is_class("AgedBuilding") || target.is_class("BuildingLook"))
        {
            panel.add_child(&row(AGES.map(|age| preset(&targets, age))));
            panel.add_child(&lands(&targets));
        }
        let building = object.try_cast::<AgedBuilding>().ok();
        if let Some(building) = &building {
            scale_offer(building, &targets).inspect(|offer| panel.add_child(offer));
            actions.extend(add_vines(building, &targets));
        }
        panel.add_child(&row(actions));
        building.iter().for_each(|own| panel.add_child(&row(saving_buttons(own.instance_id()))));
        if let Some((building, tool)) = building.zip(self.surface_tool.as_ref()) {
            panel.add_child(&surface_controls(building.instance_id(), tool.instance_id()));
            panel.add_child(&damage_brush::controls(building.instance_id()));
        }
        self.base_mut().add_custom_control(&panel);
    }

    /// With several nodes selected, the engine's own slider would undo `age` alone.
    fn parse_property(
        &mut self,
        object: Option<Gd<Object>>,
        _: VariantType,
        name: GString,
        _: PropertyHint,
        _: GString,
        _: PropertyUsageFlags,
        _: bool,
    ) -> bool {
        let Some(many) = object.filter(|edited| name == "age" && edited.is_class("MultiNodeEdit"))
        else {
            return false;
        };
        let (targets, mut slider) = (Targets::of(&many), EditorSpinSlider::new_alloc());
        slider.set_label("Age");
        slider.set_max(1.0);
        slider.set_step(0.001);
        slider.set_value(many.get("age").try_to().unwrap_or(0.0));
        let slide = move |arguments: &[&Variant]| {
            let (age, first) = (arguments[0].try_to().unwrap_or(0.0), targets.alive().next());
            if let Some(mut step) = first.map(|first| UndoStep::merging("Set Age", &first)) {
                targets.alive().for_each(|target| looks::set_age(&mut step, &target, age));
            }
        };
        engine::connect(&slider, "value_changed", &Callable::from_fn("timeworn_slide", slide));
        self.base_mut().add_custom_control(&slider);
        true
    }
}

impl Targets {
    /// Empty for an object that gets no buttons.
    fn of(object: &Gd<Object>) -> Targets {
        let has_seed = |object: &Gd<Object>| {
            ["AgedBuilding", "GrassGrower", "IslandPlacer"]
                .iter()
                .any(|class| object.is_class(*class))
        };
        let edited = EditorInterface::singleton()
            .get_inspector()
            .and_then(|inspector| inspector.get_edited_object());
        // Unfolded below its building, a look has the building's buttons above it.
        let is_lone_look = object.is_class("BuildingLook")
            && !edited.is_some_and(|edited| edited.is_class("AgedBuilding"));
        let objects: Vec<Gd<Object>> = match object.is_class("MultiNodeEdit") {
            true => super::selected().into_iter().map(Gd::upcast).collect(),
            false => vec![object.clone()],
        };
        let is_handled = is_lone_look || objects.iter().all(has_seed);
        Targets(objects.iter().filter(|_| is_handled).map(Gd::instance_id).collect())
    }

    fn alive(&self) -> impl Iterator<Item = Gd<Object>> {
        self.0.iter().filter_map(|&id| Gd::try_from_instance_id(id).ok())
    }

    /// One that edits all of them as one undo step.
    fn button(
        &self,
        text: &str,
        tooltip: &str,
        edit: impl Fn(&mut UndoStep, &Gd<Object>) + 'static,
    ) -> Gd<Button> {
        let (targets, name) = (self.clone(), text.to_owned());
        let mut button = button(text, tooltip, move || {
            if let Some(mut step) = targets.alive().next().map(|first| UndoStep::new(&name, &first))
            {
                targets.alive().for_each(|target| edit(&mut step, &target));
            }
        });
        button.set_clip_text(true);
        button
    }
}

fn preset(targets: &Targets, (name, age, tooltip): (&str, f64, &str)) -> Gd<Button> {
    targets.button(name, tooltip, move |step, object| looks::set_age(step, object, age))
}

fn lands(targets: &Targets) -> Gd<HBoxContainer> {
    let buttons = (0..).zip(LANDS).map(|(land, (name, tooltip)): (i64, _)| {
        targets.button(name, tooltip, move |step, object| {
            let look = looks::holder(step, object);
            step.set(&look, "land", land);
        })
    });
    let targets = targets.clone();
    choice(buttons.collect(), move |land| {
        targets.alive().all(|target| looks::land(&target) == Some(land))
    })
}

fn new_seed(targets: &Targets) -> Gd<Button> {
    let mut button =
        targets.button("New Seed", "The same settings, with another outcome.", looks::reseed);
    button.set_button_icon(editor_icon("RandomNumberGenerator").as_ref());
    button
}

fn add_vines(building: &Gd<AgedBuilding>, targets: &Targets) -> Option<Gd<Button>> {
    engine::below::<VineGrower>(&building.clone().upcast()).is_empty().then(|| {
        let mut button = targets.button("Add Vines", "Adds a VineGrower.", |step, building| {
            if let Some(root) = EditorInterface::singleton().get_edited_scene_root() {
                wrap::add_vines(step, &building.clone().cast(), &root);
                refresh(step, building);
            }
        });
        button.set_button_icon(own_icon("vine_grower").as_ref());
        button
    })
}

fn saving_buttons(building: InstanceId) -> [Gd<Button>; 2] {
    let saving = |title: &str, icon: &str, tooltip: &str, ask: fn(InstanceId)| {
        let mut button = button(title, tooltip, move || ask(building));
        button.set_button_icon(editor_icon(icon).as_ref());
        button.set_clip_text(true);
        button
    };
    let plain =
        "Save as plain scene: ordinary meshes, textures and shaders that run without Timeworn.";
    let gltf =
        "Export as glTF: ordinary meshes with baked textures, for Blender, the Web or any engine.";
    [
        saving("Save Plain...", "Save", plain, save_dialogs::plain_scene),
        saving("Export glTF...", "ExternalLink", gltf, save_dialogs::gltf),
    ]
}

/// The tool's switch, and the legend while the surfaces view shows.
fn surface_controls(building: InstanceId, tool: InstanceId) -> Gd<VBoxContainer> {
    let tool = move || Gd::<TimewornSurfaceTool>::try_from_instance_id(tool).ok();
    let is_on = move || tool().is_some_and(|tool| tool.bind().is_on_for(building));
    let tooltip = "Point at the model to see what a region was taken for, and click to set its kind. Esc ends it.";
    let mut switch = button(surface_tool::TITLE, tooltip, move || {
        let wanted = (!is_on()).then_some(building);
        damage_brush::use_on(None);
        tool().iter_mut().for_each(|tool| tool.bind_mut().use_on(wanted));
    });
    switch.set_toggle_mode(true);
    switch.set_button_icon(editor_icon("ColorPick").as_ref());
    let (mut controls, legend) = (VBoxContainer::new_alloc(), legend());
    controls.add_child(&switch);
    controls.add_child(&legend);
    keep_up(&mut controls.clone().upcast(), move || {
        let view =
            Gd::<Object>::try_from_instance_id(building).map(|object| object.get("debug_view"));
        legend.clone().set_visible(view.is_ok_and(|view| view == SURFACES_VIEW.to_variant()));
        switch.clone().set_pressed_no_signal(is_on());
    });
    controls
}

fn scale_offer(building: &Gd<AgedBuilding>, targets: &Targets) -> Option<Gd<VBoxContainer>> {
    let ScaleOffer { meters_per_unit, heights, is_urgent } =
        building.is_inside_tree().then(|| building.clone().bind_mut().scale_offer())??;
    let (meters, [now, then]) = (as_written(meters_per_unit), heights);
    let mut label = Label::new_alloc();
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    let verb = if is_urgent { "are" } else { "may be" };
    label.set_text(&format!(
        "This model is {now} tall, so bricks and leaves {verb} out of scale. Is it a building of about {then}?"
    ));
    let theme = EditorInterface::singleton().get_editor_theme();
    theme.inspect(|theme| {
        label.add_theme_color_override("font_color", theme.get_color("warning_color", "Editor"))
    });
    let tooltip = "Sets meters_per_unit. The model keeps its size in the scene.";
    let mut offer = VBoxContainer::new_alloc();
    offer.add_child(&label);
    offer.add_child(&targets.button(
        &format!("Use {meters} m per Unit"),
        tooltip,
        move |step, building| {
            step.set(building, "meters_per_unit", meters);
            refresh(step, building);
        },
    ));
    Some(offer)
}

/// Has the inspector lay the panel out again, once the pressed button has done its work.
fn refresh(step: &mut UndoStep, object: &Gd<Object>) {
    step.call(object, "call_deferred", vslice!["notify_property_list_changed"]);
    step.on_undo(object, "call_deferred", vslice!["notify_property_list_changed"]);
}
