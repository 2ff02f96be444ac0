use godot::classes::Material;
use godot::prelude::*;
use timeworn_core::look::clamp_or;
use timeworn_core::model::Rule;
use timeworn_core::surface::Kind;

use crate::engine::to_rgb;

const DEFAULT_TOLERANCE: f64 = 0.06;

/// Tells an `AgedBuilding` what a material, or one color of a palette texture, is made of.
///
/// With neither `material` nor `material_name` set, the rule is for every material.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct SurfaceRule {
    /// What the matching faces are. Unaged leaves them as they are.
    #[export(enum = (Plaster, Masonry, Wood, Metal, Roof, Glass, Unaged))]
    #[var(set)]
    kind: i64,
    /// The name of the material, as in `AgedBuilding.found_surfaces`. Letter case doesn't matter, and
    /// `*` stands for any text.
    #[export]
    material_name: GString,
    /// The material itself, for one that has no name.
    #[export]
    material: Option<Gd<Material>>,
    /// Limits the rule to the faces that have `color`.
    #[export]
    match_color: bool,
    /// The color as the model shows it unlit, or as `AgedBuilding.found_surfaces` lists it.
    #[export(color_no_alpha)]
    #[init(val = Color::WHITE)]
    color: Color,
    /// The most that red, green or blue may differ from `color`.
    #[export(range = (0.0, 1.0, 0.005))]
    #[var(set)]
    #[init(val = DEFAULT_TOLERANCE)]
    tolerance: f64,
    base: Base<Resource>,
}

#[godot_api]
impl SurfaceRule {
    #[constant]
    const KIND_PLASTER: i64 = Kind::Plaster as i64;
    #[constant]
    const KIND_MASONRY: i64 = Kind::Masonry as i64;
    #[constant]
    const KIND_WOOD: i64 = Kind::Wood as i64;
    #[constant]
    const KIND_METAL: i64 = Kind::Metal as i64;
    #[constant]
    const KIND_ROOF: i64 = Kind::Roof as i64;
    #[constant]
    const KIND_GLASS: i64 = Kind::Glass as i64;
    #[constant]
    const KIND_UNAGED: i64 = Kind::Unaged as i64;

    #[func]
    fn set_kind(&mut self, kind: i64) {
        self.kind = kind.clamp(0, Self::KIND_UNAGED);
    }

    #[func]
    fn set_tolerance(&mut self, tolerance: f64) {
        self.tolerance = clamp_or(tolerance, 0.0, 1.0, DEFAULT_TOLERANCE);
    }
}

impl SurfaceRule {
    /// The rule for the bake, if it is about this material.
    pub fn for_material(&self, material: Option<&Gd<Material>>, name: &str) -> Option<Rule> {
        let by_name =
            self.material_name.is_empty() || GString::from(name).matchn_glob(&self.material_name);
        let by_identity = self.material.is_none() || self.material.as_ref() == material;
        (by_name && by_identity).then(|| Rule {
            kind: Kind::ALL[self.kind as usize],
            color: self.match_color.then(|| to_rgb(self.color)),
            tolerance: self.tolerance as f32,
        })
    }
}
