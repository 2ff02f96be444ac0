//! Asks where a plain scene goes. The dialog itself asks before it picks a file that exists.

use godot::classes::resource_loader::CacheMode;
use godot::classes::{ClassDb, ResourceLoader};
use godot::classes::{EditorInterface, Window};
use godot::prelude::*;

use crate::engine;
use crate::export::plain;
use crate::nodes::AgedBuilding;

pub fn open(id: InstanceId) {
    let Ok(building) = Gd::<AgedBuilding>::try_from_instance_id(id) else { return };
    // By name, since the class has another base from Godot 4.6 on.
    let Ok(mut dialog) =
        ClassDb::singleton().instantiate("EditorFileDialog").try_to::<Gd<Window>>()
    else {
        return;
    };
    let filters =
        PackedStringArray::from(["*.scn ; Binary Scene".into(), "*.tscn ; Text Scene".into()]);
    dialog.set("filters", &filters.to_variant());
    dialog.set(
        "current_file",
        &format!("{}_plain.scn", building.get_name().to_snake_case()).to_variant(),
    );
    dialog.set_title("Save as Plain Scene");
    let chosen = move |arguments: &[&Variant]| save(id, &arguments[0].stringify());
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
