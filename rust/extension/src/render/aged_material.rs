//! Makes the aged copy of a material from its spec, with only the features that it needs.

use std::hash::{Hash, Hasher};

use godot::classes::ShaderMaterial;
use godot::classes::mesh::ArrayType;
use godot::prelude::*;
use rustc_hash::FxHasher;
use timeworn_core::look::Look;
use timeworn_core::surface::Kind;

use super::assembly::Assembly;
use crate::assets::{BakedModel, shaders, shared_textures};
use crate::engine;
use crate::scene::{MaterialSpec, ShaderSource, SourceSurface};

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
    pub features: Features,
    pub style: Vec<(&'static str, Variant)>,
}

/// What is compiled in, or drawn, only while it is needed.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Features {
    pub flicker: bool,
    pub assembling: bool,
    /// Whether any part has gone.
    pub is_open: bool,
    /// Whether a batch draws it.
    pub batched: bool,
}

/// What a surface adds to its material's defines.
#[derive(Clone, Copy, Hash)]
pub struct Extras {
    kinds: u16,
    slates: bool,
    flicker: bool,
    assembling: bool,
    batched: bool,
    authored_wear: bool,
    debug_view: bool,
}

impl Features {
    pub fn of(look: Look, assembly: Assembly, is_open: bool, batched: bool) -> Features {
        // A shader that reads the time makes the editor redraw without rest, so there it waits for a lamp.
        Features {
            flicker: look.glow > 0.0 || !engine::is_editor(),
            assembling: assembly.is_moving(),
            is_open,
            batched,
        }
    }
}

impl MaterialSettings {
    /// What every material of a building has, and a key of that.
    pub(super) fn uniforms(
        &self,
        baked: Option<&BakedModel>,
    ) -> (Vec<(&'static str, Variant)>, u64) {
        let own = [
            ("timeworn_meters_per_unit", self.meters_per_unit.to_variant()),
            ("timeworn_local_projection", self.local_projection.to_variant()),
            ("timeworn_has_slates", self.slates.to_variant()),
            ("timeworn_debug_view", self.debug_view.to_variant()),
            ("timeworn_noise", shared_textures::noise().to_variant()),
        ];
        let mut all: Vec<_> = own.into_iter().chain(self.style.iter().cloned()).collect();
        all.extend(baked.iter().flat_map(|baked| baked.uniforms()));
        let doors = baked.filter(|_| self.debug_view == DOORS_VIEW).map(BakedModel::doors);
        all.extend(doors.map(|doors| ("timeworn_doors", doors.to_variant())));
        if self.debug_view == SURFACES_VIEW {
            let colors = Kind::ALL.map(|kind| Vector3::from_array(kind.color()));
            all.push(("timeworn_kind_colors", PackedVector3Array::from(colors).to_variant()));
        }
        let mut hasher = FxHasher::default();
        baked.map(|baked| baked.fields.instance_id()).hash(&mut hasher);
        all.iter().for_each(|(_, value)| value.hash_u32().hash(&mut hasher));
        (all, hasher.finish())
    }

    /// `kinds` has a bit for each kind that the surface has.
    pub(super) fn extras(&self, surface: &SourceSurface, kinds: u16) -> Extras {
        let has = |kind: Kind| kinds >> kind as u8 & 1 == 1;
        Extras {
            kinds,
            slates: self.slates && has(Kind::Roof),
            flicker: self.features.flicker && has(Kind::Glass),
            assembling: self.features.assembling,
            batched: self.features.batched,
            authored_wear: self.authored_wear && surface.has(ArrayType::TEX_UV2),
            debug_view: self.debug_view != 0,
        }
    }
}

pub fn aged_material(
    spec: &MaterialSpec,
    extras: Extras,
    shared: &[(&str, Variant)],
) -> Option<Gd<ShaderMaterial>> {
    let shader = match &spec.shader {
        ShaderSource::Own(shader) if extras.assembling => shaders::own(shader, shaders::ASSEMBLING),
        ShaderSource::Own(shader) if extras.batched => shaders::own(shader, shaders::BATCHED),
        ShaderSource::Own(shader) => shader.clone(),
        ShaderSource::Variant(defines) => {
            let only_kind =
                format!("#define TIMEWORN_ONLY_KIND {}\n", extras.kinds.trailing_zeros());
            let added = [
                (extras.kinds.is_power_of_two() && !extras.debug_view, only_kind.as_str()),
                (!extras.slates, "#define TIMEWORN_NO_SLATES\n"),
                (extras.flicker, "#define TIMEWORN_FLICKER\n"),
                (extras.assembling, shaders::ASSEMBLING),
                (extras.batched, shaders::BATCHED),
                (extras.authored_wear, "#define TIMEWORN_AUTHORED_WEAR\n"),
                (extras.debug_view, "#define TIMEWORN_DEBUG_VIEW\n"),
            ];
            let added: String = added.iter().filter(|row| row.0).map(|row| row.1).collect();
            shaders::variant("building", &format!("{defines}{added}")).ok()?
        }
    };
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material.set_render_priority(spec.render_priority);
    material.set_next_pass(spec.next_pass.as_ref());
    let own = spec.uniforms.iter().map(|(name, value)| (name.as_ref(), value));
    for (name, value) in own.chain(shared.iter().map(|(name, value)| (*name, value))) {
        material.set_shader_parameter(name, value);
    }
    // `painted_surface.gdshader` has a switch of its own.
    if spec.uniforms.iter().any(|(name, value)| name == "local_projection" && value.booleanize()) {
        material.set_shader_parameter("timeworn_local_projection", &true.to_variant());
    }
    Some(material)
}
