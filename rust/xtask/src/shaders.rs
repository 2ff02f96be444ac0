//! Gives the local names in the shaders' includes a prefix, as they are copied into the addon.
//!
//! Godot compiles a local variable as the uniform of the same name, even one that is declared later. So a
//! user's `uniform vec4 albedo` would silently take the place of any `albedo` in an included function.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::{Captures, Regex};

const PREFIX: &str = "tw_";

/// From a line that starts with a type and a name, through the next brace in the first column.
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ms)^\w+ \w+\(.*?^\}"));
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:bool|u?int|float|[biu]?vec\d|mat\d|Timeworn\w+) (\w+) ?[=;,)\[]")
});
/// A comment, or a word with the dot that makes it a member.
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"//.*|\.?\w+"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are sound")
}

/// The bytes of a file in `shaders/`, as the addon has them.
pub fn as_shipped(file: &Path) -> Result<Vec<u8>> {
    let bytes = std::fs::read(file)?;
    // Only building.gdshader includes the standard material, whose defines name its locals.
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match name.ends_with(".gdshaderinc") && !name.starts_with("standard_") {
        true => Ok(with_prefixes(&String::from_utf8(bytes)?).into()),
        false => Ok(bytes),
    }
}

fn with_prefixes(code: &str) -> String {
    let prefixed = FUNCTION.replace_all(code, |function: &Captures| {
        let declared = DECLARATION.captures_iter(&function[0]);
        let locals: BTreeSet<String> = declared.map(|found| found[1].into()).collect();
        let rename = |word: &Captures| match locals.contains(&word[0]) {
            true => format!("{PREFIX}{}", &word[0]),
            false => word[0].into(),
        };
        WORD.replace_all(&function[0], rename).into_owned()
    });
    prefixed.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locals_get_it_but_members_globals_and_comments_dont() {
        let code = "uniform float size;\nfloat f(inout TimewornSpot spot, vec3 albedo) {\n\t// An albedo.\n\
                    \tfloat edge = spot.edge * size;\n\treturn edge + spot.albedo.r + albedo.r;\n}\n";
        let wanted = "uniform float size;\nfloat f(inout TimewornSpot tw_spot, vec3 tw_albedo) {\n\t// An albedo.\n\
                      \tfloat tw_edge = tw_spot.edge * size;\n\treturn tw_edge + tw_spot.albedo.r + tw_albedo.r;\n}\n";
        assert_eq!(with_prefixes(code), wanted);
    }
}
