//! Reads a `BaseMaterial3D` into the defines and uniforms of `shaders/standard_material.gdshaderinc`.

use std::fmt::Write;

use godot::classes::base_material_3d::{
    BillboardMode, CullMode, DistanceFadeMode, EmissionOperator, Feature, Flags, TextureChannel,
    TextureParam, Transparency,
};
use godot::classes::{BaseMaterial3D, Texture2D};
use godot::obj::EngineEnum;
use godot::prelude::*;

use super::material_spec::{MaterialFault, MaterialSpec, ShaderSource};
use crate::engine;

const DATA_MAPS: [&str; 3] = ["data_map_0", "data_map_1", "data_map_2"];
/// In the order of the engine's `TextureFilter`.
const FILTERS: [&str; 6] = [
    "filter_nearest",
    "filter_linear",
    "filter_nearest_mipmap",
    "filter_linear_mipmap",
    "filter_nearest_mipmap_anisotropic",
    "filter_linear_mipmap_anisotropic",
];
const FLAG_MODES: [(Flags, &str); 6] = [
    (Flags::DISABLE_DEPTH_TEST, "depth_test_disabled"),
    (Flags::DONT_RECEIVE_SHADOWS, "shadows_disabled"),
    (Flags::DISABLE_AMBIENT_LIGHT, "ambient_light_disabled"),
    (Flags::USE_SHADOW_TO_OPACITY, "shadow_to_opacity"),
    (Flags::DISABLE_FOG, "fog_disabled"),
    (Flags::PARTICLE_TRAILS_MODE, "particle_trails"),
];
/// Features that the aged copy goes without.
const DROPPED: [(Feature, &str); 5] = [
    (Feature::HEIGHT_MAPPING, "height"),
    (Feature::DETAIL, "detail"),
    (Feature::REFRACTION, "refraction"),
    (Feature::ANISOTROPY, "anisotropy"),
    (Feature::SUBSURFACE_SCATTERING, "subsurface scattering"),
];

struct MaterialReader<'a> {
    material: &'a Gd<BaseMaterial3D>,
    defines: String,
    uniforms: Vec<(std::borrow::Cow<'static, str>, Variant)>,
    data_maps: [Option<Gd<Texture2D>>; 3],
}

/// What the engine draws where a surface has no material.
pub fn engine_default() -> MaterialSpec {
    const GRAY: f32 = 0.6;
    // Each renderer puts the same number in ALBEDO, which Compatibility takes for sRGB.
    let gray = Color::from_rgb(GRAY, GRAY, GRAY);
    let color = if engine::is_compatibility() { gray } else { gray.linear_to_srgb() };
    let uniforms = [
        ("albedo_color", color.to_variant()),
        ("roughness", 0.8.to_variant()),
        ("metallic", 0.2.to_variant()),
    ];
    let shader = ShaderSource::Variant("#define TIMEWORN_RENDER_MODE cull_back\n".into());
    MaterialSpec {
        uniforms: uniforms.map(|(name, value)| (name.into(), value)).into(),
        ..MaterialSpec::new(shader)
    }
}

pub fn spec(material: &Gd<BaseMaterial3D>) -> Result<MaterialSpec, MaterialFault> {
    let moves_or_fades = material.get_billboard_mode() != BillboardMode::DISABLED
        || material.is_grow_enabled()
        || material.get_flag(Flags::FIXED_SIZE)
        || material.is_proximity_fade_enabled()
        || material.get_distance_fade() != DistanceFadeMode::DISABLED;
    if moves_or_fades {
        return Err(MaterialFault::MovesOrFades);
    }
    let mut reader = MaterialReader {
        material,
        defines: String::new(),
        uniforms: Vec::new(),
        data_maps: Default::default(),
    };
    reader.render_mode();
    reader.albedo();
    reader.shading_maps();
    reader.emission();
    reader.extra_lobes();
    let dropped: Vec<&str> = DROPPED
        .iter()
        .filter(|(feature, _)| material.get_feature(*feature))
        .map(|row| row.1)
        .collect();
    let shortfall = (!dropped.is_empty()).then(|| {
        format!(
            "ages without its material's {}. Turn that off, or exclude the node",
            dropped.join(" and ")
        )
    });
    Ok(MaterialSpec {
        uniforms: reader.uniforms,
        shortfall,
        ..MaterialSpec::new(ShaderSource::Variant(reader.defines))
    })
}

/// The word for an engine enum, from a list in the engine's order.
fn word(choice: impl EngineEnum, words: &[&'static str]) -> &'static str {
    words.get(choice.ord() as usize).unwrap_or(&words[0])
}

impl MaterialReader<'_> {
    fn define(&mut self, text: &str) {
        let _ = writeln!(self.defines, "#define TIMEWORN_{text}");
    }

    fn set(&mut self, name: &'static str, value: impl ToGodot) {
        self.uniforms.push((name.into(), value.to_variant()));
    }

    fn render_mode(&mut self) {
        let material = self.material;
        let mut modes = vec![
            word(
                material.get_blend_mode(),
                &["blend_mix", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"],
            ),
            word(
                material.get_depth_draw_mode(),
                &["depth_draw_opaque", "depth_draw_always", "depth_draw_never"],
            ),
            word(material.get_cull_mode(), &["cull_back", "cull_front", "cull_disabled"]),
            word(
                material.get_diffuse_mode(),
                &["diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"],
            ),
            word(
                material.get_specular_mode(),
                &["specular_schlick_ggx", "specular_toon", "specular_disabled"],
            ),
            word(material.get_shading_mode(), &["unshaded", "", "vertex_lighting"]),
            word(material.get_transparency(), &["", "", "", "", "depth_prepass_alpha"]),
        ];
        modes.extend(
            FLAG_MODES.iter().filter(|(flag, _)| material.get_flag(*flag)).map(|row| row.1),
        );
        modes.retain(|mode| !mode.is_empty());
        self.define(&format!("RENDER_MODE {}", modes.join(", ")));
        let repeat =
            if material.get_flag(Flags::USE_TEXTURE_REPEAT) { "enable" } else { "disable" };
        self.define(&format!(
            "FILTER {}, repeat_{repeat}",
            word(material.get_texture_filter(), &FILTERS)
        ));
        if material.get_cull_mode() != CullMode::BACK {
            self.define("DOUBLE_SIDED");
        }
        match material.get_transparency() {
            Transparency::DISABLED => {}
            Transparency::ALPHA_SCISSOR => {
                self.define("ALPHA_SCISSOR");
                self.set("alpha_scissor_threshold", material.get_alpha_scissor_threshold());
            }
            Transparency::ALPHA_HASH => {
                self.define("ALPHA_HASH");
                self.set("alpha_hash_scale", material.get_alpha_hash_scale());
            }
            _ => self.define("ALPHA"),
        }
    }

    fn albedo(&mut self) {
        let material = self.material;
        self.set("albedo_color", material.get_albedo());
        self.set("uv1_scale", material.get_uv1_scale());
        self.set("uv1_offset", material.get_uv1_offset());
        self.set("uv2_scale", material.get_uv2_scale());
        self.set("uv2_offset", material.get_uv2_offset());
        if let Some(texture) = material.get_texture(TextureParam::ALBEDO) {
            self.define("ALBEDO_MAP");
            self.set("albedo_texture", texture);
        }
        if material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR) {
            self.define("VERTEX_COLOR");
            if material.get_flag(Flags::SRGB_VERTEX_COLOR) {
                self.define("SRGB_VERTEX_COLOR");
            }
        }
        if material.get_flag(Flags::UV1_USE_TRIPLANAR) {
            self.define("TRIPLANAR");
            self.set("uv1_triplanar_sharpness", material.get_uv1_triplanar_blend_sharpness());
            if material.get_flag(Flags::UV1_USE_WORLD_TRIPLANAR) {
                self.define("WORLD_TRIPLANAR");
            }
        }
    }

    fn shading_maps(&mut self) {
        let material = self.material;
        // An ORM material takes all three from its one texture, without factors.
        let is_orm = material.is_class("ORMMaterial3D");
        let source = |map, channel, in_orm| match is_orm {
            true => material.get_texture(TextureParam::ORM).map(|texture| (texture, in_orm)),
            false => material.get_texture(map).map(|texture| (texture, channel)),
        };
        self.set("roughness", if is_orm { 1.0 } else { material.get_roughness() });
        self.set("metallic", if is_orm { 1.0 } else { material.get_metallic() });
        self.set("metallic_specular", if is_orm { 0.5 } else { material.get_specular() });
        if let Some(map) = source(
            TextureParam::ROUGHNESS,
            material.get_roughness_texture_channel(),
            TextureChannel::GREEN,
        ) {
            self.data_map("ROUGHNESS", "roughness_channel", map, 0..2);
        }
        if let Some(map) = source(
            TextureParam::METALLIC,
            material.get_metallic_texture_channel(),
            TextureChannel::BLUE,
        ) {
            self.data_map("METALLIC", "metallic_channel", map, 0..2);
            self.define("METAL_BY_MAP");
        }
        let occlusion = source(
            TextureParam::AMBIENT_OCCLUSION,
            material.get_ao_texture_channel(),
            TextureChannel::RED,
        );
        if let Some(map) = occlusion.filter(|_| material.get_feature(Feature::AMBIENT_OCCLUSION)) {
            let on_uv2 = material.get_flag(Flags::AO_ON_UV2) && !is_orm;
            if on_uv2 {
                self.define("AO_ON_UV2");
            }
            // Only the last slot can be read by UV2.
            self.data_map("AO", "ao_channel", map, if on_uv2 { 2..3 } else { 0..3 });
            self.set("ao_light_affect", material.get_ao_light_affect());
        }
        let normal_map = material.get_texture(TextureParam::NORMAL);
        if let Some(texture) = normal_map.filter(|_| material.get_feature(Feature::NORMAL_MAPPING))
        {
            self.define("NORMAL_MAP");
            self.set("normal_texture", texture);
            self.set("normal_scale", material.get_normal_scale());
        }
    }

    /// Reads a number from the first of `slots` that is free or holds the same texture.
    fn data_map(
        &mut self,
        what: &str,
        mask: &'static str,
        (texture, channel): (Gd<Texture2D>, TextureChannel),
        mut slots: std::ops::Range<usize>,
    ) {
        let fits =
            |&slot: &usize| self.data_maps[slot].as_ref().is_none_or(|held| *held == texture);
        let Some(slot) = slots.find(fits) else { return };
        if self.data_maps[slot].replace(texture.clone()).is_none() {
            self.define(&format!("DATA_MAP_{slot}"));
            self.set(DATA_MAPS[slot], texture);
        }
        self.define(&format!("{what}_FROM data_{slot}"));
        let [x, y, z, w] = match channel {
            TextureChannel::GRAYSCALE => [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0],
            _ => std::array::from_fn(|at| f32::from(at == channel.ord() as usize)),
        };
        self.set(mask, Vector4::new(x, y, z, w));
    }

    fn emission(&mut self) {
        let material = self.material;
        if !material.get_feature(Feature::EMISSION) {
            return;
        }
        self.define("EMISSION");
        let multiplies = material.get_emission_operator() == EmissionOperator::MULTIPLY;
        let texture = material.get_texture(TextureParam::EMISSION);
        // A missing emission texture is black.
        self.set(
            "emission",
            if multiplies && texture.is_none() { Color::BLACK } else { material.get_emission() },
        );
        self.set("emission_energy_multiplier", material.get_emission_energy_multiplier());
        if let Some(texture) = texture {
            self.define(if multiplies { "EMISSION_OPERATOR *" } else { "EMISSION_OPERATOR +" });
            self.set("emission_texture", texture);
            if material.get_flag(Flags::EMISSION_ON_UV2) {
                self.define("EMISSION_ON_UV2");
            }
        }
    }

    fn extra_lobes(&mut self) {
        let material = self.material;
        if material.get_feature(Feature::RIM) {
            self.define("RIM");
            self.set("rim", material.get_rim());
            self.set("rim_tint", material.get_rim_tint());
        }
        if material.get_feature(Feature::CLEARCOAT) {
            self.define("CLEARCOAT");
            self.set("clearcoat", material.get_clearcoat());
            self.set("clearcoat_roughness", material.get_clearcoat_roughness());
        }
        if material.get_feature(Feature::BACKLIGHT) {
            self.define("BACKLIGHT");
            self.set("backlight", material.get_backlight());
        }
    }
}
