//! What a building's aged materials depend on, besides the user's own and the look.

use std::hash::{Hash, Hasher};

use godot::prelude::*;
use rustc_hash::FxHasher;
use timeworn_core::surface::Kind;

use super::material_set::Uniforms;
use crate::assets::{BakedModel, shaders};

/// The debug views that show the kinds, and glass and doors.
pub const SURFACES_VIEW: i64 = 1;
pub const DOORS_VIEW: i64 = 9;

#[derive(Clone)]
pub struct MaterialSettings {
    pub meters_per_unit: f32,
    pub local_projection: bool,
    pub slates: bool,
    pub authored_wear: bool,
    pub debug_view: i64,
    /// Whether the user's own meshes are aged, as well as can be without a bake.
    pub is_rough: bool,
    pub features: Features,
    pub style: Uniforms,
}

/// What is compiled in, or drawn, only while it is needed.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct Features {
    /// Whether its shaders may read the time.
    pub flicker: bool,
    pub assembling: bool,
    /// Whether any part has gone.
    pub is_open: bool,
    /// Whether a batch draws it.
    pub batched: bool,
}

impl MaterialSettings {
    /// What every material of a building has, and a key of that.
    pub(super) fn uniforms(&self, baked: Option<&BakedModel>) -> (Uniforms, u64) {
        let mut all = vec![
            ("timeworn_meters_per_unit", self.meters_per_unit.to_variant()),
            ("timeworn_local_projection", self.local_projection.to_variant()),
            ("timeworn_has_slates", self.slates.to_variant()),
            ("timeworn_debug_view", self.debug_view.to_variant()),
        ];
        all.extend(
            self.style.iter().chain(baked.iter().flat_map(|baked| &baked.uniforms)).cloned(),
        );
        all.extend(self.is_rough.then(|| ("timeworn_kind", (Kind::Unknown as u8).to_variant())));
        let doors = baked.filter(|_| self.debug_view == DOORS_VIEW).map(BakedModel::doors);
        all.extend(doors.map(|doors| ("timeworn_doors", doors.to_variant())));
        if self.debug_view == SURFACES_VIEW {
            let colors = Kind::ALL.map(|kind| Vector3::from_array(kind.color()));
            all.push(("timeworn_kind_colors", PackedVector3Array::from(colors).to_variant()));
        }
        let mut hasher = FxHasher::default();
        baked.map(|baked| baked.volume.instance_id()).hash(&mut hasher);
        all.iter().for_each(|(_, value)| value.hash_u32().hash(&mut hasher));
        (all, hasher.finish())
    }

    /// The defines that any shader with the aging needs, the user's own too.
    pub(super) fn drawing_defines(&self) -> String {
        let Features { assembling, batched, .. } = self.features;
        chosen([(assembling, shaders::ASSEMBLING), (batched, shaders::BATCHED)])
    }

    /// Those that `building.gdshader` gets besides, on a surface with a bit for each of these kinds.
    pub(super) fn surface_defines(&self, kinds: u16, has_uv2: bool) -> String {
        let (has, is_debug) = (|kind: Kind| kinds >> kind as u8 & 1 == 1, self.debug_view != 0);
        let only_kind = format!("#define TIMEWORN_ONLY_KIND {}\n", kinds.trailing_zeros());
        chosen([
            (kinds.is_power_of_two() && !is_debug, &only_kind),
            (!self.slates || !has(Kind::Roof), "#define TIMEWORN_NO_SLATES\n"),
            (
                self.features.flicker
                    && Kind::ALL.into_iter().any(|kind| has(kind) && reads_time(kind)),
                shaders::FLICKER,
            ),
            (self.authored_wear && has_uv2, "#define TIMEWORN_AUTHORED_WEAR\n"),
            (is_debug, "#define TIMEWORN_DEBUG_VIEW\n"),
        ])
    }
}

/// Lamps flicker and water runs. Fences and leaves are often cut out, and their shadows would be drawn in every frame.
fn reads_time(kind: Kind) -> bool {
    !matches!(kind, Kind::Metal | Kind::Plant | Kind::Cloth | Kind::Unaged)
}

fn chosen<const N: usize>(lines: [(bool, &str); N]) -> String {
    lines.into_iter().filter_map(|(is_chosen, line)| is_chosen.then_some(line)).collect()
}
