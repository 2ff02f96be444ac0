//! Finds uniforms in the text of the user's own shader.

use super::tokens::tokens;

const COLOR_NAMES: [&str; 4] = ["albedo", "albedo_color", "base_color", "color"];
const TEXTURE_WORDS: [&str; 4] = ["albedo", "diffuse", "base", "main"];

struct Uniform<'a> {
    kind: &'a str,
    name: &'a str,
    is_color: bool,
}

/// The names of its samplers. The engine lists none that has a default texture.
pub fn sampler_uniforms(code: &str) -> Vec<String> {
    let samplers = uniforms(code).into_iter().filter(|own| own.kind.contains("sampler"));
    samplers.map(|own| own.name.into()).collect()
}

/// Those that are likely to be its albedo: a color, and a texture that it reads by UV.
pub fn albedo_uniforms(code: &str) -> [Option<String>; 2] {
    let all = uniforms(code);
    let color =
        all.iter().find(|own| own.kind.starts_with("vec") && COLOR_NAMES.contains(&own.name));
    let is_named = |name: &str| TEXTURE_WORDS.iter().any(|word| name.to_lowercase().contains(word));
    let textures = all
        .iter()
        .filter(|own| own.kind == "sampler2D" && (own.is_color || own.name.contains("albedo")));
    let reads_uv = tokens(code).iter().any(|token| token.text == "UV");
    let texture = textures.min_by_key(|own| !is_named(own.name)).filter(|_| reads_uv);
    [color, texture].map(|found| found.map(|own| own.name.into()))
}

fn uniforms(code: &str) -> Vec<Uniform<'_>> {
    let words = tokens(code).into_iter().map(|token| token.text);
    let words = Vec::from_iter(words.filter(|word| !["lowp", "mediump", "highp"].contains(word)));
    let statements = words.split(|&word| word == ";").filter_map(|words| {
        let start = words.iter().rposition(|&word| word == "uniform")?;
        let (kind, name) = (*words.get(start + 1)?, *words.get(start + 2)?);
        Some(Uniform { kind, name, is_color: words[start..].contains(&"source_color") })
    });
    statements.collect()
}
