//! The editor's side. It comes with the library, so there is no plugin to turn on.

mod copies;
mod damage_brush;
mod export;
mod gizmos;
mod inspector;
mod links;
mod looks;
mod save_dialogs;
mod surface_tool;
mod toolbar;
mod widgets;
mod wrap;

use godot::classes::editor_context_menu_plugin::ContextMenuSlot;
use godot::classes::editor_plugin::{AfterGuiInput, CustomControlContainer};
use godot::classes::editor_toaster::Severity;
use godot::classes::{
    Camera3D, EditorContextMenuPlugin, EditorInterface, EditorPlugin, IEditorContextMenuPlugin,
    IEditorPlugin, InputEvent,
};
use godot::obj::EngineEnum;
use godot::prelude::*;

use self::export::TimewornExport;
use self::gizmos::TimewornGizmos;
use self::inspector::TimewornInspector;
use self::surface_tool::TimewornSurfaceTool;
use self::toolbar::TimewornToolbar;

use crate::engine::{self, Connection};

const ABOVE_3D_VIEW: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TimewornPlugin {
    parts: Option<PluginParts>,
    base: Base<EditorPlugin>,
}

struct PluginParts {
    toolbar: Gd<TimewornToolbar>,
    surface_tool: Gd<TimewornSurfaceTool>,
    menu: Gd<TimewornMenu>,
    inspector: Gd<TimewornInspector>,
    gizmos: Gd<TimewornGizmos>,
    export: Gd<TimewornExport>,
    undo_hook: Callable,
    _connections: Vec<Connection>,
}

#[godot_api]
impl IEditorPlugin for TimewornPlugin {
    fn get_plugin_name(&self) -> GString {
        "Timeworn".into()
    }

    fn enter_tree(&mut self) {
        let (toolbar, surface_tool) =
            (TimewornToolbar::new_alloc(), TimewornSurfaceTool::new_alloc());
        let mut inspector = TimewornInspector::new_gd();
        inspector.bind_mut().surface_tool = Some(surface_tool.clone());
        let parts = PluginParts {
            _connections: connections(toolbar.instance_id(), surface_tool.instance_id()),
            toolbar,
            surface_tool,
            menu: TimewornMenu::new_gd(),
            inspector,
            gizmos: TimewornGizmos::with_materials(),
            export: TimewornExport::new_gd(),
            undo_hook: Callable::from_fn("timeworn_undo", |arguments| {
                _ = looks::complete_inspector_step(arguments)
            }),
        };
        let mut plugin = self.base_mut();
        plugin.add_control_to_container(ABOVE_3D_VIEW, &parts.toolbar);
        plugin.add_child(&parts.surface_tool);
        plugin.set_input_event_forwarding_always_enabled();
        plugin.add_context_menu_plugin(ContextMenuSlot::SCENE_TREE, &parts.menu);
        plugin.add_inspector_plugin(&parts.inspector);
        plugin.add_node_3d_gizmo_plugin(&parts.gizmos);
        plugin.add_export_plugin(&parts.export);
        plugin.add_undo_redo_inspector_hook_callback(&parts.undo_hook);
        drop(plugin);
        self.parts = Some(parts);
    }

    fn exit_tree(&mut self) {
        let Some(parts) = self.parts.take() else { return };
        damage_brush::use_on(None);
        let mut plugin = self.base_mut();
        plugin.remove_undo_redo_inspector_hook_callback(&parts.undo_hook);
        plugin.remove_export_plugin(&parts.export);
        plugin.remove_node_3d_gizmo_plugin(&parts.gizmos);
        plugin.remove_inspector_plugin(&parts.inspector);
        plugin.remove_context_menu_plugin(&parts.menu);
        plugin.remove_control_from_container(ABOVE_3D_VIEW, &parts.toolbar);
        parts.toolbar.free();
        parts.surface_tool.free();
    }

    fn forward_3d_gui_input(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        event: Option<Gd<InputEvent>>,
    ) -> i32 {
        let given = self.parts.as_mut().zip(camera.zip(event));
        let is_taken = given.is_some_and(|(parts, (camera, event))| {
            damage_brush::handle(&camera, event.clone())
                || parts.surface_tool.bind_mut().handle(&camera, event)
        });
        if is_taken { AfterGuiInput::STOP } else { AfterGuiInput::PASS }.ord()
    }

    fn process(&mut self, _: f64) {
        self.parts.iter_mut().for_each(|parts| parts.toolbar.bind_mut().follow_bakes());
    }
}

fn connections(toolbar: InstanceId, surface_tool: InstanceId) -> Vec<Connection> {
    let selection = EditorInterface::singleton().get_selection().map(|selection| {
        Connection::new(&selection, "selection_changed", move || {
            let toolbar = Gd::<TimewornToolbar>::try_from_instance_id(toolbar);
            toolbar.into_iter().for_each(|mut toolbar| toolbar.bind_mut().follow_selection());
            let tool = Gd::<TimewornSurfaceTool>::try_from_instance_id(surface_tool);
            tool.into_iter().for_each(|mut tool| tool.bind_mut().use_on(None));
            damage_brush::use_on(None);
        })
    });
    let added = engine::scene_tree().map(|tree| {
        Connection::with_arguments(&tree, "node_added", |arguments| {
            arguments
                .iter()
                .filter_map(|argument| argument.try_to().ok())
                .for_each(|node| copies::note_added(&node));
        })
    });
    selection.into_iter().chain(added).collect()
}

/// The scene tree's context menu.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorContextMenuPlugin)]
struct TimewornMenu {
    base: Base<EditorContextMenuPlugin>,
}

#[godot_api]
impl IEditorContextMenuPlugin for TimewornMenu {
    fn popup_menu(&mut self, _: PackedStringArray) {
        if selected().iter().any(wrap::is_model) {
            let (age, icon) = (
                Callable::from_fn("timeworn_age", |_| wrap::age_selected()),
                widgets::own_icon("aged_building"),
            );
            self.base_mut().add_context_menu_item_ex(wrap::TITLE, &age).icon(icon.as_ref()).done();
        }
    }
}

fn selected() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    selection
        .map(|selection| selection.get_selected_nodes().iter_shared().collect())
        .unwrap_or_default()
}

/// Says why an action did nothing.
fn tell(why: &str) {
    if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
        toaster.push_toast_ex(why).severity(Severity::WARNING).done();
    }
}
