//! Controls in the editor's own style.

use godot::builtin::Side;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::control::SizeFlags;
use godot::classes::image::Format;
use godot::classes::texture_rect::StretchMode;
use godot::classes::{
    Button, Control, EditorInterface, HBoxContainer, HFlowContainer, Image, ImageTexture, Label,
    StandardMaterial3D, Texture2D, TextureRect, Timer,
};
use godot::prelude::*;
use timeworn_core::surface::Kind;

use crate::engine::{self, addon};

/// Seconds between two looks at what a control shows.
const FOLLOW_INTERVAL: f64 = 0.2;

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

/// For what marks a place in the 3D view.
pub fn highlight_material(opacity: f32) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_cull_mode(CullMode::DISABLED);
    material.set_flag(Flags::DISABLE_FOG, true);
    material.set_albedo(Color::from_rgba(1.0, 0.85, 0.1, opacity));
    material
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
        if let Some(accent) = theme.as_ref().map(|theme| theme.get_color("accent_color", "Editor"))
        {
            button.add_theme_color_override("font_pressed_color", accent);
            button.add_theme_color_override("font_hover_pressed_color", accent);
        }
        // With the usual margins, four don't fit the inspector as it first opens.
        for state in ["normal", "hover", "pressed", "hover_pressed", "disabled"] {
            let Some(usual) = theme.as_ref().and_then(|theme| theme.get_stylebox(state, "Button"))
            else {
                continue;
            };
            let mut narrow = usual.duplicate_resource();
            for side in [Side::LEFT, Side::RIGHT] {
                narrow.set_content_margin(side, usual.get_margin(side) / 3.0);
            }
            button.add_theme_stylebox_override(state, &narrow);
        }
    }
    let row = row(buttons.clone());
    keep_up(&mut row.clone().upcast(), move || {
        (0..)
            .zip(&buttons)
            .for_each(|(at, button)| button.clone().set_pressed_no_signal(is_current(at)));
    });
    row
}

/// Calls `follow` now, and again and again for as long as `owner` lives.
pub fn keep_up(owner: &mut Gd<Node>, follow: impl Fn() + 'static) {
    follow();
    let mut timer = Timer::new_alloc();
    timer.set_wait_time(FOLLOW_INTERVAL);
    timer.set_autostart(true);
    engine::connect(&timer, "timeout", &Callable::from_fn("timeworn_follow", move |_| follow()));
    owner.add_child(&timer);
}

pub fn kind_title(kind: Kind) -> String {
    let title = GString::from(kind.name()).capitalize().to_string();
    if kind == Kind::Masonry { format!("{title} (Stone)") } else { title }
}

/// A square of its color in the surfaces view.
pub fn kind_icon(kind: Kind) -> Option<Gd<ImageTexture>> {
    let ([red, green, blue], side) =
        (kind.color(), (14.0 * EditorInterface::singleton().get_editor_scale()) as i32);
    let mut image = Image::create_empty(side, side, false, Format::RGB8)?;
    image.fill(Color::from_rgb(red, green, blue).linear_to_srgb());
    ImageTexture::create_from_image(&image)
}

/// Each kind's color and name.
pub fn legend() -> Gd<HFlowContainer> {
    let mut legend = HFlowContainer::new_alloc();
    for kind in Kind::ALL {
        let (mut icon, mut name, mut entry) =
            (TextureRect::new_alloc(), Label::new_alloc(), HBoxContainer::new_alloc());
        kind_icon(kind).inspect(|texture| icon.set_texture(texture));
        icon.set_stretch_mode(StretchMode::KEEP_CENTERED);
        name.set_text(&kind_title(kind));
        entry.add_child(&icon);
        entry.add_child(&name);
        legend.add_child(&entry);
    }
    legend
}

pub fn editor_icon(name: &str) -> Option<Gd<Texture2D>> {
    EditorInterface::singleton().get_editor_theme()?.get_icon(name, "EditorIcons")
}

/// `None` until the editor has imported it.
pub fn own_icon(name: &str) -> Option<Gd<Texture2D>> {
    let path = format!("{}/icons/{name}.svg", addon::folder());
    godot::classes::ResourceLoader::singleton()
        .exists(&path)
        .then(|| try_load(&path).ok())
        .flatten()
}
