//! Controls in the editor's own style.

use godot::builtin::Side;
use godot::classes::control::SizeFlags;
use godot::classes::{Button, Control, EditorInterface, HBoxContainer, Texture2D, Timer};
use godot::prelude::*;

use crate::draw::addon_folder;
use crate::engine;

/// Seconds between two looks at which button of a choice is the current one.
const CHOICE_INTERVAL: f64 = 0.2;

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

/// A row in which the current button shows as pressed. Each is as wide as its text needs.
pub fn choice(
    mut buttons: Vec<Gd<Button>>,
    is_current: impl Fn(i64) -> bool + 'static,
) -> Gd<HBoxContainer> {
    let theme = EditorInterface::singleton().get_editor_theme();
    for button in &mut buttons {
        button.set_toggle_mode(true);
        button.set_clip_text(false);
        if let Some(accent) = theme.as_ref().map(|it| it.get_color("accent_color", "Editor")) {
            button.add_theme_color_override("font_pressed_color", accent);
            button.add_theme_color_override("font_hover_pressed_color", accent);
        }
        // With the usual margins, four don't fit the inspector as it first opens.
        for state in ["normal", "hover", "pressed", "hover_pressed", "disabled"] {
            let Some(usual) = theme.as_ref().and_then(|it| it.get_stylebox(state, "Button")) else {
                continue;
            };
            let mut narrow = usual.duplicate_resource();
            for side in [Side::LEFT, Side::RIGHT] {
                narrow.set_content_margin(side, usual.get_margin(side) / 3.0);
            }
            button.add_theme_stylebox_override(state, &narrow);
        }
    }
    let mut row = row(buttons.clone());
    let follow = move |_: &[&Variant]| {
        (0..).zip(&buttons).for_each(|(at, it)| it.clone().set_pressed_no_signal(is_current(at)));
    };
    follow(&[]);
    let mut timer = Timer::new_alloc();
    timer.set_wait_time(CHOICE_INTERVAL);
    timer.set_autostart(true);
    engine::connect(&timer, "timeout", &Callable::from_fn("timeworn_follow", follow));
    row.add_child(&timer);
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
