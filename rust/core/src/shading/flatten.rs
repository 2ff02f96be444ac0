//! Turns a shader that draws a mesh into one that draws it flat, for `shaders/flatten.gdshaderinc`.

use super::MaterialFault;
use super::splice::Splicer;

/// The render modes that change what a shader works out. It gets its own for all else.
const KEPT_MODES: [&str; 3] =
    ["world_vertex_coords", "skip_vertex_transform", "ensure_correct_normals"];
const MODES: &str = "render_mode unshaded, cull_disabled, fog_disabled;";
/// The projection says which way up this renderer draws.
const PLACE: &str = "POSITION = vec4((2.0 * CUSTOM3.xy - 1.0) * vec2(1.0, -sign(PROJECTION_MATRIX[1][1])), 0.5, 1.0);";

/// `code` has its includes written in. The copy has three more, by their bare names.
pub fn flatten(code: &str) -> Result<String, MaterialFault> {
    let mut splicer = Splicer::new(code);
    let discards =
        if splicer.is_certain("timeworn_discards") { "#define TIMEWORN_DISCARDS\n" } else { "" };
    splicer.insert(splicer.header()?, format!("\n{MODES}\n{discards}{}", include("flatten")));
    for modes in splicer.tokens.clone().split_inclusive(|token| token.text == ";") {
        let Some(first) = modes.iter().position(|token| token.text == "render_mode") else {
            continue;
        };
        let kept =
            modes[first..].iter().map(|token| token.text).filter(|mode| KEPT_MODES.contains(mode));
        let kept: String = kept.map(|mode| format!("render_mode {mode};")).collect();
        splicer.replace(modes[first].at..modes[modes.len() - 1].end(), kept);
    }
    let defaults = splicer.wrap("vertex", "FLATTENS", |_| (String::new(), PLACE.into()))?
        + &splicer
            .wrap("fragment", "FLATTENS", |_| (include("flatten_start"), include("flatten_end")))?;
    Ok(splicer.edited(code) + &defaults)
}

fn include(name: &str) -> String {
    format!("#include \"{name}.gdshaderinc\"\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_modes_that_change_its_sums_are_kept() {
        let flat = flatten("shader_type spatial;\nrender_mode blend_add, world_vertex_coords;\nvoid fragment() { ALPHA = 0.5; }").unwrap();
        assert!(flat.contains("render_mode world_vertex_coords;") && !flat.contains("blend_add"));
        let places = ["flatten_start", "ALPHA = 0.5", "flatten_end", "CUSTOM3"]
            .map(|text| flat.find(text).unwrap());
        assert!(places.is_sorted(), "{flat}");
    }
}
