//! Controls in the editor's own style.

use godot::classes::control::SizeFlags;
use godot::classes::{Button, Control, EditorInterface, HBoxContainer, Texture2D};
use godot::prelude::*;

use crate::draw::addon_folder;
use crate::engine;

pub fn button(text: &str, tooltip: &str, on_press: impl Fn() + 'static) -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_text(text);
    button.set_tooltip_text(tooltip);
    engine::connect(
        &button,
        "pressed",
        &Callable::from_fn("timeworn_pressed", move |_| on_press()),
    );
    button
}

/// The controls side by side, each as wide as the others.
pub fn row<T: Inherits<Control>>(controls: impl IntoIterator<Item = Gd<T>>) -> Gd<HBoxContainer> {
    let mut row = HBoxContainer::new_alloc();
    for control in controls {
        let mut control = control.upcast::<Control>();
        control.set_h_size_flags(SizeFlags::EXPAND_FILL);
        row.add_child(&control);
    }
    row
}

pub fn editor_icon(name: &str) -> Option<Gd<Texture2D>> {
    EditorInterface::singleton().get_editor_theme()?.get_icon(name, "EditorIcons")
}

/// `None` until the editor has imported it.
pub fn own_icon(name: &str) -> Option<Gd<Texture2D>> {
    let path = format!("{}/icons/{name}.svg", addon_folder());
    godot::classes::ResourceLoader::singleton()
        .exists(&path)
        .then(|| try_load(&path).ok())
        .flatten()
}
