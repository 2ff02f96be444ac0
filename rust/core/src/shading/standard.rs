//! Turns a `BaseMaterial3D`'s switches into the defines that `shaders/standard_*.gdshaderinc` test.

use std::fmt::Write;

use super::maps::Maps;
use super::{MaterialFault, Properties, Renderer};

const FLOAT: &str = "float";
const COLOR: &str = "vec4";
const VECTOR: &str = "vec3";

/// Each choice's render modes, in the engine's order. A switch has two.
const MODES: [(&str, &[&str]); 14] = [
    ("blend_mode", &["", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"]),
    ("cull_mode", &["cull_back", "cull_front", "cull_disabled"]),
    (
        "diffuse_mode",
        &["diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"],
    ),
    ("specular_mode", &["specular_schlick_ggx", "specular_toon", "specular_disabled"]),
    ("shading_mode", &["unshaded", "", "vertex_lighting"]),
    ("transparency", &["", "", "", "", "depth_prepass_alpha"]),
    ("no_depth_test", &["", "depth_test_disabled"]),
    ("disable_receive_shadows", &["", "shadows_disabled"]),
    ("disable_ambient_light", &["", "ambient_light_disabled"]),
    ("disable_specular_occlusion", &["", "specular_occlusion_disabled"]),
    ("disable_fog", &["", "fog_disabled"]),
    ("shadow_to_opacity", &["", "shadow_to_opacity"]),
    ("use_particle_trails", &["", "particle_trails"]),
    ("subsurf_scatter_skin_mode", &["", "sss_mode_skin"]),
];
const DEPTH_DRAWS: [&str; 3] = ["", "depth_draw_always", "depth_draw_never"];
const EDGE_MODES: [&str; 3] = ["", "alpha_to_coverage", "alpha_to_coverage_and_one"];
const STENCIL_FLAGS: [&str; 3] = ["read", "write", "write_depth_fail"];
const STENCIL_TESTS: [&str; 7] =
    ["always", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal"];
/// What turns to the camera, or is lettering.
const NOT_RIGID: [&str; 3] = ["billboard_mode", "fixed_size", "albedo_texture_msdf"];

/// A switch, its define, and the numbers that the shader then reads.
const FEATURES: [(&str, &str, &[&str]); 15] = [
    ("vertex_color_use_as_albedo", "VERTEX_COLOR", &[]),
    ("albedo_texture_force_srgb", "FORCED_SRGB", &[]),
    ("emission_enabled", "EMISSION", &["emission_energy_multiplier"]),
    ("rim_enabled", "RIM", &["rim", "rim_tint"]),
    ("clearcoat_enabled", "CLEARCOAT", &["clearcoat", "clearcoat_roughness"]),
    ("anisotropy_enabled", "ANISOTROPY", &["anisotropy"]),
    ("ao_enabled", "AO", &["ao_light_affect"]),
    ("subsurf_scatter_enabled", "SCATTERING", &["subsurf_scatter_strength"]),
    (
        "subsurf_scatter_transmittance_enabled",
        "TRANSMITTANCE",
        &["subsurf_scatter_transmittance_depth", "subsurf_scatter_transmittance_boost"],
    ),
    ("backlight_enabled", "BACKLIGHT", &[]),
    ("refraction_enabled", "REFRACTION", &["refraction_scale"]),
    ("grow", "GROW", &["grow_amount"]),
    ("use_z_clip_scale", "Z_CLIP", &["z_clip_scale"]),
    ("use_fov_override", "FOV", &["fov_override"]),
    ("proximity_fade_enabled", "PROXIMITY_FADE", &["proximity_fade_distance"]),
];
/// A switch, and the color that the shader then reads.
const COLORS: [(&str, &str); 3] = [
    ("emission_enabled", "emission"),
    ("backlight_enabled", "backlight"),
    ("subsurf_scatter_transmittance_enabled", "subsurf_scatter_transmittance_color"),
];
/// Those that every variant declares.
const ALWAYS: [&str; 3] = ["albedo_color", "uv1_scale", "uv1_offset"];
const FACTORS: [&str; 3] = ["roughness", "metallic", "metallic_specular"];
const DETAIL_BLENDS: [&str; 4] = ["", "ALBEDO +", "ALBEDO -", "ALBEDO *"];

#[derive(Debug, Default)]
pub struct StandardShader {
    /// `#define` lines. No text of the user's is in them.
    pub defines: String,
    /// The properties that are copied to the uniforms of the same names.
    pub copied: Vec<&'static str>,
    /// The textures that are the layers of `PACKED_MAPS`.
    pub packed: Vec<&'static str>,
}

struct Writer<'a> {
    material: &'a dyn Properties,
    shader: StandardShader,
    declarations: String,
}

impl StandardShader {
    /// For a surface with no material.
    pub const BARE: &str = "#define STANDARD_MODES render_mode cull_back;\n";

    pub fn of(material: &dyn Properties, renderer: Renderer) -> Result<Self, MaterialFault> {
        if let Some(property) = NOT_RIGID.into_iter().find(|name| material.is_on(name)) {
            return Err(MaterialFault::NotRigid(property));
        }
        let maps = Maps::of(material, renderer)?;
        let mut writer = Writer { material, shader: Self::default(), declarations: String::new() };
        writer.modes();
        writer.features(renderer);
        writer.transparency();
        writer.coordinates(&maps);
        let Writer { mut shader, declarations, .. } = writer;
        let declarations = declarations + &maps.declarations();
        let _ =
            write!(shader.defines, "#define STANDARD_UNIFORMS {declarations}\n{}", maps.defines());
        shader.copied.extend(ALWAYS.into_iter().chain(maps.samplers()));
        shader.copied.extend(FACTORS.into_iter().filter(|_| !material.is_orm()));
        Ok(StandardShader { packed: maps.packed().collect(), ..shader })
    }
}

impl Writer<'_> {
    fn define(&mut self, text: &str) {
        let _ = writeln!(self.shader.defines, "#define {text}");
    }

    /// Returns `is_on`.
    fn define_if(&mut self, is_on: bool, name: &str, numbers: &[&'static str]) -> bool {
        if is_on {
            self.define(&format!("STANDARD_{name}"));
            self.declare(FLOAT, numbers);
        }
        is_on
    }

    fn declare(&mut self, kind: &str, names: &[&'static str]) {
        for name in names {
            let hint = if kind == COLOR { " : source_color" } else { "" };
            let _ = write!(self.declarations, "uniform {kind} {name}{hint}; ");
            self.shader.copied.push(name);
        }
    }

    fn word(&self, choice: &'static str, words: &[&'static str]) -> &'static str {
        words.get(self.material.choice(choice)).unwrap_or(&words[0])
    }

    /// Whether alpha cuts it, by a threshold or a hash.
    fn is_cut(&self) -> bool {
        [2, 3].contains(&self.material.choice("transparency"))
    }

    fn modes(&mut self) {
        let material = self.material;
        let mut modes = Vec::from_iter(MODES.map(|(choice, words)| self.word(choice, words)));
        modes.push(match material.is_on("refraction_enabled") {
            true => DEPTH_DRAWS[1],
            false => self.word("depth_draw_mode", &DEPTH_DRAWS),
        });
        if material.is_on("depth_test") && !material.is_on("no_depth_test") {
            modes.push("depth_test_inverted");
        }
        if self.is_cut() {
            modes.push(self.word("alpha_antialiasing_mode", &EDGE_MODES));
        }
        modes.retain(|mode| !mode.is_empty());
        let mut text = format!("STANDARD_MODES render_mode {};", modes.join(", "));
        let flags = material.choice("stencil_flags");
        if material.is_on("stencil_mode") && flags != 0 {
            let flags = (0..).zip(STENCIL_FLAGS).filter(|(bit, _)| flags >> bit & 1 == 1);
            let flags: String = flags.map(|(_, flag)| format!("{flag}, ")).collect();
            let test = self.word("stencil_compare", &STENCIL_TESTS);
            let reference = material.choice("stencil_reference");
            let _ = write!(text, " stencil_mode {flags}compare_{test}, {reference};");
        }
        self.define(&text);
        if material.is_on("cull_mode") {
            self.define("TIMEWORN_DOUBLE_SIDED");
        }
    }

    fn features(&mut self, renderer: Renderer) {
        let material = self.material;
        for (switch, name, numbers) in FEATURES {
            self.define_if(material.is_on(switch), name, numbers);
        }
        for (_, color) in COLORS.into_iter().filter(|(switch, _)| material.is_on(switch)) {
            self.declare(COLOR, &[color]);
        }
        let is_srgb = material.is_on("vertex_color_is_srgb");
        self.define_if(is_srgb && material.is_on("vertex_color_use_as_albedo"), "SRGB_COLOR", &[]);
        self.define_if(material.choice("shading_mode") == 2, "VERTEX_LIGHTING", &[]);
        self.define_if(material.is_orm(), "ORM", &[]);
        if material.is_on("emission_enabled") {
            self.define_if(material.is_on("emission_operator"), "EMISSION_MULTIPLIES", &[]);
            self.define_if(
                renderer.has_physical_light,
                "EMISSION_IN_NITS",
                &["emission_intensity"],
            );
        }
        if material.is_on("detail_enabled") {
            let blend = self.word("detail_blend_mode", &DETAIL_BLENDS);
            self.define(&format!("STANDARD_DETAIL(color) ({blend} color)"));
        }
    }

    fn transparency(&mut self) {
        let material = self.material;
        let (mode, fade) = (material.choice("transparency"), material.choice("distance_fade_mode"));
        let distances = ["distance_fade_min_distance", "distance_fade_max_distance"];
        self.define_if(mode == 2, "SCISSOR", &["alpha_scissor_threshold"]);
        self.define_if(mode == 3, "HASH", &["alpha_hash_scale"]);
        let is_smoothed = self.is_cut() && material.is_on("alpha_antialiasing_mode");
        self.define_if(is_smoothed, "SMOOTH_EDGES", &["alpha_antialiasing_edge"]);
        self.define_if(fade == 1, "DISTANCE_FADE", &distances);
        self.define_if(fade > 1, "DITHER", &distances);
        self.define_if(fade == 3, "DITHER_BY_ORIGIN", &[]);
        let fades =
            ["shadow_to_opacity", "proximity_fade_enabled"].map(|name| material.is_on(name));
        let refracts = material.is_on("refraction_enabled");
        self.define_if(
            !refracts && (mode != 0 || fade == 1 || fades.contains(&true)),
            "ALPHA",
            &[],
        );
        if !refracts && mode != 0 {
            self.define(if self.is_cut() { "TIMEWORN_CUT_OUT" } else { "TIMEWORN_ALPHA" });
        }
    }

    fn coordinates(&mut self, maps: &Maps) {
        let material = self.material;
        let space = |is_world| if is_world { "standard_world" } else { "standard_own" };
        let is_cast = [material.is_on("uv1_triplanar"), material.is_on("uv2_triplanar")];
        let is_world = material.is_on("uv1_world_triplanar");
        self.define_if(
            is_cast[0] || is_cast[1],
            &format!("TANGENT_SPACE {}", space(is_world)),
            &[],
        );
        self.define_if(
            is_cast[0],
            &format!("CAST_1 {}", space(is_world)),
            &["uv1_triplanar_sharpness"],
        );
        if maps.reads_second_uv() {
            let cast = format!("CAST_2 {}", space(material.is_on("uv2_world_triplanar")));
            // The engine scales a flat UV2 only if that is the detail's layer.
            let is_scaled = self.define_if(is_cast[1], &cast, &["uv2_triplanar_sharpness"])
                || self.define_if(material.is_on("detail_uv_layer"), "SCALED_UV2", &[]);
            self.define_if(!is_cast[1], "UV2", &[]);
            self.declare(VECTOR, if is_scaled { &["uv2_scale", "uv2_offset"] } else { &[] });
        }
        if self.is_cut() && material.is_on("alpha_antialiasing_mode") {
            let has_size = maps.samplers().any(|name| name == "albedo_texture");
            let size = if has_size { "textureSize(albedo_texture, 0)" } else { "0.0" };
            self.define(&format!("STANDARD_ALBEDO_SIZE vec2({size})"));
        }
        let has_normals = maps.has("normal_texture") || material.is_on("detail_enabled");
        self.define_if(has_normals, "NORMALS", &[]);
        self.define_if(maps.has("normal_texture"), "NORMAL_SCALE", &["normal_scale"]);
        if maps.has("metallic_texture") || maps.has("orm_texture") {
            self.define("TIMEWORN_METAL_BY_MAP");
        }
        if material.is_on("heightmap_enabled") && !is_cast[0] {
            let [x, y, is_depth] =
                ["heightmap_flip_tangent", "heightmap_flip_binormal", "heightmap_flip_texture"]
                    .map(|name| if material.is_on(name) { "-1.0" } else { "1.0" });
            self.define_if(
                true,
                &format!("HEIGHT vec3({x}, {y}, {is_depth})"),
                &["heightmap_scale"],
            );
            let layers = ["heightmap_min_layers", "heightmap_max_layers"];
            self.define_if(material.is_on("heightmap_deep_parallax"), "DEEP_HEIGHT", &layers);
            let moves_detail =
                material.is_on("detail_enabled") && material.is_on("detail_uv_layer");
            self.define_if(moves_detail && !is_cast[1], "HEIGHT_MOVES_UV2", &[]);
        }
    }
}
