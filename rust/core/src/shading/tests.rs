use glam::Vec4;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Its switches that are on, and its textures. A texture with a negative id changes as the game runs.
struct Given(&'static [&'static str], Vec<(&'static str, i64)>);

impl Properties for Given {
    fn value(&self, name: &'static str) -> Vec4 {
        Vec4::X * f32::from(self.0.contains(&name))
    }

    fn map(&self, name: &'static str) -> Option<MapId> {
        self.1.iter().find(|map| map.0 == name).map(|&(_, id)| MapId { id, is_fixed: id > 0 })
    }

    fn is_orm(&self) -> bool {
        false
    }
}

const SWITCHES: &[&str] = &["normal_enabled", "ao_enabled", "emission_enabled", "rim_enabled"];
const MAPS: [&str; 7] = [
    "albedo_texture",
    "normal_texture",
    "roughness_texture",
    "metallic_texture",
    "emission_texture",
    "ao_texture",
    "rim_texture",
];

fn shader(ids: [i64; 7], is_compatibility: bool) -> Result<StandardShader, MaterialFault> {
    let material = Given(SWITCHES, MAPS.into_iter().zip(ids).collect());
    StandardShader::of(&material, Renderer { is_compatibility, has_physical_light: false })
}

fn samplers(shader: &StandardShader) -> usize {
    shader.defines.matches("uniform sampler").count()
}

#[test]
fn slots_share_a_texture_and_compatibility_packs_what_doesnt_fit() {
    let shared = shader([1, 2, 3, 3, 4, 3, 5], true).unwrap();
    assert_eq!((samplers(&shared), shared.packed.len()), (5, 0));
    assert_eq!(samplers(&shader([1, 2, 3, 4, 5, 6, 7], false).unwrap()), 7);
    let packed = shader([1, 2, 3, 4, 5, 6, -7], true).unwrap();
    assert_eq!(samplers(&packed), 5);
    assert_eq!(packed.packed, ["ao_texture", "emission_texture", "metallic_texture"]);
    assert!(packed.copied.contains(&"rim_texture") && !packed.copied.contains(&"ao_texture"));
    let refused = shader([-1, -2, -3, -4, -5, 6, 7], true);
    assert_eq!(refused.unwrap_err(), MaterialFault::TooManyMaps(5));
}

#[test]
fn a_color_and_a_number_dont_share_a_sampler() {
    assert_eq!(samplers(&shader([1; 7], false).unwrap()), 2);
}

fn spliced(rest: &str) -> Result<String, MaterialFault> {
    splice(&format!("shader_type spatial;\n{rest}"))
}

#[test]
fn comments_and_strings_are_no_code() {
    let rest = "// void vertex() {\n/* CUSTOM0 } */ uniform int a : hint_enum(\"POSITION }\");\n\
                void fragment() { // }\n ALBEDO = vec3(1.0); } // end";
    let code = spliced(rest).unwrap();
    assert!(!code.contains("TIMEWORN_HAS_VERTEX\nTIMEWORN") && !code.contains("POSITION ="));
    assert!(code.contains("ALBEDO = vec3(1.0); \n}\nTIMEWORN_FRAGMENT\n} // end\n"), "{code}");
}

#[test]
fn reserved_names_are_changed_and_a_discard_waits() {
    let code =
        spliced("uniform float painted_uv; void fragment() { if (painted_uv > 0.0) discard; }");
    let code = code.unwrap();
    assert!(code.contains("if (own_painted_uv > 0.0) timeworn_discards = true;"), "{code}");
    let endless = spliced("void fragment() { while (true) { discard; } }").unwrap();
    assert!(!endless.contains("timeworn_discards"));
}

#[test]
fn alpha_counts_only_where_it_is_sure_to_be_written() {
    let blends = |rest| spliced(rest).unwrap().contains("#define TIMEWORN_ALPHA");
    assert!(blends("#ifndef A\n#define A\nvoid fragment() { ALPHA = 0.5; }\n#endif"));
    assert!(!blends("void fragment() {\n#ifdef A\nALPHA = 0.5;\n#endif\n}"));
    assert!(!blends("void fragment() { ALPHA = 0.5; ALPHA_SCISSOR_THRESHOLD = 0.5; }"));
}

#[test]
fn what_cant_be_spliced_says_why() {
    use MaterialFault::*;
    assert_eq!(splice("shader_type canvas_item;"), Err(NotSpatial));
    for (rest, fault) in [
        ("void vertex() { UV = CUSTOM1.xy; }", ReadsCustom("CUSTOM1".into())),
        ("#define MAIN void fragment() {}\nMAIN", Preprocessed("vertex() or fragment()")),
        ("#if A\nrender_mode world_vertex_coords;\n#endif", Preprocessed("world_vertex_coords")),
        (
            "void vertex() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}}",
            Preprocessed("a lone brace"),
        ),
    ] {
        assert_eq!(spliced(rest), Err(fault));
    }
}

#[test]
fn the_albedo_is_found_by_its_name_or_its_hint() {
    let found = |code| albedo_uniforms(code).map(Option::unwrap_or_default);
    let ramp = "uniform sampler2D ramp : source_color; uniform highp vec4 albedo = vec4(1.0);";
    let both = format!("{ramp} uniform sampler2D MainTex : source_color; UV");
    assert_eq!(found(&both), ["albedo", "MainTex"]);
    assert_eq!(found(ramp), ["albedo", ""]);
    assert_eq!(found("uniform sampler2D noise; uniform sampler2D a : source_color; UV"), ["", "a"]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_makes_the_splice_panic(
        rest in r#"(void |vertex|fragment|discard|tw_|uniform |vec3 |[{}()#"\\/*;é\n]|if|endif){0,40}"#
    ) {
        albedo_uniforms(&rest);
        prop_assert!(spliced(&rest).ok().is_none_or(|code| code.matches(AGING_MARK).count() == 1));
    }
}
