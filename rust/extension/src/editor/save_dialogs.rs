//! Asks where a plain scene or a glTF file goes. The dialog itself asks before it picks a file that exists.

use std::cell::RefCell;

use godot::classes::resource_loader::CacheMode;
use godot::classes::{AcceptDialog, ClassDb, ProgressBar, ResourceLoader};
use godot::classes::{EditorInterface, Window};
use godot::prelude::*;

use super::widgets::keep_up;
use crate::engine;
use crate::export::plain;
use crate::nodes::AgedBuilding;

pub fn plain_scene(id: InstanceId) {
    let filters = ["*.scn ; Binary Scene", "*.tscn ; Text Scene"];
    ask(id, "Save as Plain Scene", ("_plain.scn", filters), save);
}

pub fn gltf(id: InstanceId) {
    let filters = ["*.glb ; Binary glTF", "*.gltf ; Text glTF"];
    ask(id, "Export as glTF", ("_aged.glb", filters), export);
}

fn ask(
    id: InstanceId,
    title: &str,
    (suffix, filters): (&str, [&str; 2]),
    write: fn(InstanceId, &GString),
) {
    let Ok(building) = Gd::<AgedBuilding>::try_from_instance_id(id) else { return };
    // By name, since the class has another base from Godot 4.6 on.
    let Ok(mut dialog) =
        ClassDb::singleton().instantiate("EditorFileDialog").try_to::<Gd<Window>>()
    else {
        return;
    };
    let filters = PackedStringArray::from(filters.map(GString::from));
    dialog.set("filters", &filters.to_variant());
    dialog.set(
        "current_file",
        &format!("{}{suffix}", building.get_name().to_snake_case()).to_variant(),
    );
    dialog.set_title(title);
    let chosen = move |arguments: &[&Variant]| write(id, &arguments[0].stringify());
    engine::connect(&dialog, "file_selected", &Callable::from_fn("timeworn_chosen", chosen));
    engine::connect(&dialog, "file_selected", &dialog.callable("queue_free").unbind(1));
    engine::connect(&dialog, "canceled", &dialog.callable("queue_free"));
    EditorInterface::singleton()
        .get_base_control()
        .iter_mut()
        .for_each(|editor| editor.add_child(&dialog));
    dialog.call("popup_file_dialog", &[]);
}

fn save(id: InstanceId, path: &GString) {
    let Ok(building) = Gd::try_from_instance_id(id) else { return };
    if let Err(why) = plain::save(&building, path, true) {
        return super::tell(&format!("Nothing was saved: {why}."));
    }
    if ResourceLoader::singleton().has_cached(path) {
        ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::REPLACE).done();
    }
    EditorInterface::singleton()
        .get_resource_filesystem()
        .iter_mut()
        .for_each(|files| files.update_file(path));
}

/// It goes on while its window is open.
fn export(id: InstanceId, path: &GString) {
    let Ok(building) = Gd::try_from_instance_id(id) else { return };
    let export = match AgedBuilding::start_export(building, path, true) {
        Ok(export) => RefCell::new(Some(export)),
        Err(why) => return super::tell(&format!("Nothing was exported: {why}.")),
    };
    let (mut window, mut bar, editor) =
        (AcceptDialog::new_alloc(), ProgressBar::new_alloc(), EditorInterface::singleton());
    window.set_title("Exporting glTF");
    window.set_ok_button_text("Cancel");
    bar.set_custom_minimum_size(Vector2::new(320.0 * editor.get_editor_scale(), 0.0));
    window.add_child(&bar);
    for signal in ["confirmed", "canceled"] {
        engine::connect(&window, signal, &window.callable("queue_free"));
    }
    editor.get_base_control().iter_mut().for_each(|editor| editor.add_child(&window));
    // The file dialog is still open.
    window.call_deferred("popup_centered", &[]);
    keep_up(&mut window.clone().upcast(), move || {
        let mut running = export.borrow_mut();
        let Some(own) = running.as_mut() else { return };
        let Some(result) = own.step() else {
            return bar.clone().set_as_ratio(own.baking.progress().into());
        };
        *running = None;
        window.clone().queue_free();
        match result {
            Ok(()) => editor.get_resource_filesystem().iter_mut().for_each(|files| files.scan()),
            Err(why) => super::tell(&format!("Nothing was exported: {why}.")),
        }
    });
}
