use godot::prelude::*;
use timeworn_core::look::clamp_or;
use timeworn_macros::{class_api, with_setters};

const DEFAULT_GLOW_ENERGY: f64 = 1.6;

/// The colors and the pattern size of the aging. Share one among a game's buildings to match its art.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct AgingStyle {
    /// Moss and the green film ahead of it.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(0.33, 0.36, 0.21))]
    #[setter(check = clamped, then = changed)]
    moss_color: Color,
    /// The film in crevices, streaks and at the foot.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(0.27, 0.24, 0.19))]
    #[setter(check = clamped, then = changed)]
    grime_color: Color,
    /// Fresh rust; old rust is darker.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(0.52, 0.27, 0.13))]
    #[setter(check = clamped, then = changed)]
    rust_color: Color,
    /// What shows where plaster or paint has flaked, and the mortar between the bricks.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(0.66, 0.62, 0.55))]
    #[setter(check = clamped, then = changed)]
    under_plaster_color: Color,
    /// The bricks that show where plaster has fallen off.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(0.51, 0.37, 0.3))]
    #[setter(check = clamped, then = changed)]
    brick_color: Color,
    /// The inner faces of the walls, which a ruin adds to a hollow model.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(0.74, 0.7, 0.62))]
    #[setter(check = clamped, then = changed)]
    interior_color: Color,
    /// The stain that `BuildingLook.stain` spreads.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(0.78, 0.47, 0.5))]
    #[setter(check = clamped, then = changed)]
    stain_color: Color,
    /// Lit windows. Each is a little warmer or cooler than this.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(1.0, 0.72, 0.38))]
    #[setter(check = clamped, then = changed)]
    glow_color: Color,
    /// The brightness of a window at `glow` 1.
    #[export(range = (0.0, 16.0, 0.01))]
    #[init(val = DEFAULT_GLOW_ENERGY)]
    #[setter(clamp = 0.0..=16.0, then = changed)]
    glow_energy: f64,
    /// Scales flakes, streaks, bricks and slates. Chunky, stylized models suit 1.5 to 2.
    #[export(range = (0.1, 10.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.1..=10.0, then = changed)]
    pattern_size: f64,
    base: Base<Resource>,
}

#[class_api]
impl AgingStyle {
    fn changed(&mut self) {
        self.base_mut().emit_changed();
    }
}

impl AgingStyle {
    /// The uniforms of `shaders/style.gdshaderinc`.
    pub fn uniforms(&self) -> Vec<(&'static str, Variant)> {
        vec![
            ("timeworn_moss_color", self.moss_color.to_variant()),
            ("timeworn_grime_color", self.grime_color.to_variant()),
            ("timeworn_rust_color", self.rust_color.to_variant()),
            ("timeworn_under_plaster_color", self.under_plaster_color.to_variant()),
            ("timeworn_brick_color", self.brick_color.to_variant()),
            ("timeworn_interior_color", self.interior_color.to_variant()),
            ("timeworn_stain_color", self.stain_color.to_variant()),
            ("timeworn_glow_color", self.glow_color.to_variant()),
            ("timeworn_glow_energy", self.glow_energy.to_variant()),
            ("timeworn_pattern_size", self.pattern_size.to_variant()),
        ]
    }
}

fn clamped(color: Color, _default: Color) -> Color {
    let [r, g, b] = [color.r, color.g, color.b].map(|c| clamp_or(c.into(), 0.0, 1.0, 0.0) as f32);
    Color::from_rgb(r, g, b)
}
