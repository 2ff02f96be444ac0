use godot::classes::Material;
use godot::prelude::*;
use timeworn_core::surface::Kind;
use timeworn_macros::{class_api, with_setters};

use crate::engine::{self, to_rgb, to_vec3};
use crate::scene::RuleSettings;

const DEFAULT_TOLERANCE: f64 = 0.06;

/// Tells an `AgedBuilding` what a material, one of its colors, or one region of the model is made of.
///
/// All that a rule names must hold. **Correct Surfaces** in a building's inspector makes rules with a click.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct SurfaceRule {
    /// What the matching faces are. Masonry is stone. Unknown only fades and stains, and Unaged leaves them as they are.
    #[export(enum = (Plaster, Masonry, Wood, Metal, Roof, Glass, Unaged, Brick, Concrete, Cloth, Plant, Paving, Unknown))]
    #[var(set)]
    kind: i64,
    /// The name of the material, as in `AgedBuilding.found_surfaces`. Letter case doesn't matter, and
    /// `*` stands for any text.
    #[export]
    material_name: GString,
    /// The material itself, for one that has no name.
    #[export]
    material: Option<Gd<Material>>,
    /// Limits the rule to the regions that have `color`.
    #[export]
    match_color: bool,
    /// A region's mean color as the model shows it unlit, or as `AgedBuilding.found_surfaces` lists it.
    #[export(color_no_alpha)]
    #[init(val = Color::WHITE)]
    color: Color,
    /// The most that red, green or blue may differ from `color`.
    #[export(range = (0.0, 1.0, 0.005))]
    #[init(val = DEFAULT_TOLERANCE)]
    #[setter(clamp = 0.0..=1.0)]
    tolerance: f64,
    /// Limits the rule to the region that is nearest to `region_point`.
    #[export]
    match_region: bool,
    /// A point on that region, in the building's own space. In a batch that is each model's.
    #[export]
    region_point: Vector3,
    /// With `match_region`, also matches every region that looks like that one.
    #[export]
    match_similar: bool,
    /// Whether the rule is for the whole building while it names no material, color or region. A rule
    /// that is added in the inspector starts with this off.
    #[export]
    #[var(set)]
    #[init(val = true)]
    match_all: bool,
    /// Whether neither `kind` nor `match_all` has been set.
    #[init(val = true)]
    is_untouched: bool,
    base: Base<Resource>,
}

#[class_api]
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
    #[constant]
    const KIND_BRICK: i64 = Kind::Brick as i64;
    #[constant]
    const KIND_CONCRETE: i64 = Kind::Concrete as i64;
    #[constant]
    const KIND_CLOTH: i64 = Kind::Cloth as i64;
    #[constant]
    const KIND_PLANT: i64 = Kind::Plant as i64;
    #[constant]
    const KIND_PAVING: i64 = Kind::Paving as i64;
    #[constant]
    const KIND_UNKNOWN: i64 = Kind::Unknown as i64;

    #[func]
    fn set_kind(&mut self, kind: i64) {
        self.kind = kind.clamp(0, Kind::ALL.len() as i64 - 1);
        // A script may hand a rule over first, and fill it in then.
        self.match_all |= self.is_untouched && !engine::is_editor();
        self.is_untouched = false;
    }

    #[func]
    fn set_match_all(&mut self, enabled: bool) {
        (self.match_all, self.is_untouched) = (enabled, false);
    }
}

impl SurfaceRule {
    pub fn for_region(kind: Kind, point: Vector3, with_similar: bool) -> Gd<SurfaceRule> {
        let mut made = SurfaceRule::new_gd();
        made.set_name(&format!(
            "{} {}",
            kind.name(),
            if with_similar { "regions" } else { "region" }
        ));
        let mut rule = made.bind_mut();
        (rule.kind, rule.match_region, rule.region_point) = (kind as i64, true, point);
        (rule.match_similar, rule.match_all, rule.is_untouched) = (with_similar, false, false);
        drop(rule);
        made
    }

    /// Its point and `match_similar`, if a region is all that it names.
    pub fn chosen_region(&self) -> Option<(Vector3, bool)> {
        (self.match_region && !self.match_color && !self.names_material())
            .then_some((self.region_point, self.match_similar))
    }

    /// Turns `match_all` off in those that are new and empty, so that they are saved as doing nothing.
    /// One that was loaded with every property at its default is for the whole building.
    pub fn note_added(rules: &Array<Option<Gd<SurfaceRule>>>) {
        for mut rule in rules.iter_shared().flatten().filter(|rule| rule.bind().is_new()) {
            rule.bind_mut().match_all = false;
        }
    }

    /// Without the rules that do nothing yet.
    pub fn settings_of(rules: &Array<Option<Gd<SurfaceRule>>>) -> Vec<RuleSettings> {
        rules.iter_shared().flatten().filter_map(|rule| rule.bind().settings()).collect()
    }

    fn settings(&self) -> Option<RuleSettings> {
        let names_any = self.names_material() || self.match_color || self.match_region;
        (names_any || self.match_all && !self.is_new()).then(|| RuleSettings {
            material_name: self.material_name.clone(),
            material: self.material.clone(),
            kind: Kind::ALL[self.kind as usize],
            color: self.match_color.then(|| to_rgb(self.color)),
            tolerance: self.tolerance as f32,
            region_point: self.match_region.then(|| to_vec3(self.region_point)),
            with_similar: self.match_similar,
        })
    }

    fn names_material(&self) -> bool {
        !self.material_name.is_empty() || self.material.is_some()
    }

    fn is_new(&self) -> bool {
        self.is_untouched && self.base().get_path().is_empty()
    }
}
