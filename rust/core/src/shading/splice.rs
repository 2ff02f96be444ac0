//! Puts the aging into a copy of the user's own shader, whose includes have been written in.
//!
//! The aging's declarations come first, so that none of the user's names can clash with one inside its
//! functions. Its vertex step comes before the user's, who may leave the model's space, and its fragment
//! step after theirs. The engine allows no `return` in either function.

use std::borrow::Cow;
use std::ops::Range;

use super::MaterialFault;
use super::tokens::{Token, tokens};

/// The line that stands for the text of `aging.gdshaderinc`.
pub const AGING_MARK: &str = "\n#pragma timeworn_aging\n";
/// How the names start that the aging declares for all of a shader.
const RESERVED: [&str; 6] = ["timeworn_", "Timeworn", "TIMEWORN_", "painted_", "PAINTED_", "tw_"];
const CUSTOM_CHANNELS: [&str; 3] = ["CUSTOM0", "CUSTOM1", "CUSTOM2"];

const TO_MODEL: &str = "VERTEX = (inverse(MODEL_MATRIX) * vec4(VERTEX, 1.0)).xyz; \
    NORMAL = normalize(inverse(MODEL_NORMAL_MATRIX) * NORMAL);";
const TO_WORLD: &str = "VERTEX = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz; \
    NORMAL = MODEL_NORMAL_MATRIX * NORMAL;";

pub(super) struct Splicer<'a> {
    pub tokens: Vec<Token<'a>>,
    /// What replaces each stretch of the code.
    edits: Vec<(Range<usize>, String)>,
}

/// What a name of the user's is in the copy.
pub fn spliced_name(name: &str) -> Cow<'_, str> {
    match RESERVED.iter().any(|start| name.starts_with(start)) {
        true => format!("own_{name}").into(),
        false => name.into(),
    }
}

/// The copy has [`AGING_MARK`] in it.
pub fn splice(code: &str) -> Result<String, MaterialFault> {
    let mut splicer = Splicer::new(code);
    splicer.declare()?;
    let defaults = splicer.vertex()? + &splicer.fragment()?;
    for token in &splicer.tokens {
        if let Cow::Owned(name) = spliced_name(token.text) {
            splicer.edits.push((token.at..token.end(), name));
        }
    }
    Ok(splicer.edited(code) + &defaults)
}

impl<'a> Splicer<'a> {
    pub fn new(code: &'a str) -> Splicer<'a> {
        Splicer { tokens: tokens(code), edits: Vec::new() }
    }

    pub fn edited(mut self, code: &str) -> String {
        self.edits.sort_by_key(|(stretch, _)| (stretch.start, stretch.end));
        let (mut edited, mut from) = (String::new(), 0);
        for (stretch, text) in &self.edits {
            edited.extend([&code[from..stretch.start], text]);
            from = stretch.end;
        }
        edited + &code[from..]
    }

    pub fn insert(&mut self, at: usize, text: String) {
        self.replace(at..at, text);
    }

    pub fn replace(&mut self, stretch: Range<usize>, text: String) {
        self.edits.push((stretch, text));
    }

    /// Where the line that names its type ends.
    pub fn header(&self) -> Result<usize, MaterialFault> {
        let is_header = |three: &&[Token]| {
            three.iter().map(|token| token.text).eq(["shader_type", "spatial", ";"])
        };
        Ok(self.tokens.windows(3).find(is_header).ok_or(MaterialFault::NotSpatial)?[2].end())
    }

    pub fn is_certain(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| token.text == word && !token.is_uncertain)
    }

    fn has(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| token.text == word)
    }

    /// For a word that the splice must know of for sure.
    fn uses(&self, word: &'static str) -> Result<bool, MaterialFault> {
        let is_known = self.has(word) == self.is_certain(word);
        is_known.then(|| self.has(word)).ok_or(MaterialFault::Preprocessed(word))
    }

    fn declare(&mut self) -> Result<(), MaterialFault> {
        if let Some(channel) = CUSTOM_CHANNELS.into_iter().find(|channel| self.has(channel)) {
            return Err(MaterialFault::ReadsCustom(channel.into()));
        }
        let header = self.header()?;
        let is_cut = self.has("ALPHA_SCISSOR_THRESHOLD") || self.has("ALPHA_HASH_SCALE");
        let defines = [
            (self.has("cull_disabled") || self.has("cull_front"), "DOUBLE_SIDED"),
            (self.is_certain("ALPHA") && !is_cut, "ALPHA"),
            (self.is_certain("ALPHA") && is_cut, "CUT_OUT"),
            (self.is_certain("NORMAL_MAP"), "NORMAL_MAP"),
        ];
        let defines = defines.into_iter().filter(|(is_due, _)| *is_due);
        let defines: String =
            defines.map(|(_, name)| format!("\n#define TIMEWORN_{name}")).collect();
        self.insert(header, defines + AGING_MARK);
        Ok(())
    }

    /// Returns the function for a shader that turns out to have none.
    fn vertex(&mut self) -> Result<String, MaterialFault> {
        let start = match self.uses("world_vertex_coords")? {
            true => format!("{TO_MODEL}\nTIMEWORN_VERTEX\n{TO_WORLD}"),
            false => "TIMEWORN_VERTEX".into(),
        };
        let hides = if self.uses("POSITION")? {
            "else { POSITION = vec4(0.0, 0.0, 0.0, 1.0); }"
        } else {
            ""
        };
        self.wrap("vertex", "HAS", |_| {
            (format!("{start}\nif (timeworn_is_shown) {{"), format!("}} {hides}"))
        })
    }

    /// The aging takes derivatives, which are undefined after a `discard`, so that is put off.
    fn fragment(&mut self) -> Result<String, MaterialFault> {
        let mut put_off = Vec::new();
        let default = self.wrap("fragment", "HAS", |body| {
            // A loop may have no other end.
            let may_wait = body.iter().all(|token| token.text != "while");
            let discards =
                body.iter().filter(|token| token.text == "discard" && !token.is_directive);
            let before = put_off.len();
            put_off.extend(discards.filter(|_| may_wait).map(|token| token.at..token.end()));
            match put_off.len() > before {
                true => (
                    "bool timeworn_discards = false; {".into(),
                    "}\nTIMEWORN_FRAGMENT\nif (timeworn_discards) { discard; }".into(),
                ),
                false => ("{".into(), "}\nTIMEWORN_FRAGMENT".into()),
            }
        })?;
        self.edits
            .extend(put_off.into_iter().map(|word| (word, "timeworn_discards = true".into())));
        Ok(default)
    }

    /// Puts text before and after the body of each definition of a function. Behind an `#if` there may be
    /// several or none, so it returns one more for the case of none. `mark` goes into the name of the define that tells.
    pub fn wrap(
        &mut self,
        function: &str,
        mark: &str,
        mut around: impl FnMut(&[Token]) -> (String, String),
    ) -> Result<String, MaterialFault> {
        let (all, found) =
            (self.tokens.clone(), format!("TIMEWORN_{mark}_{}", function.to_uppercase()));
        let is_start = |&at: &usize| all[at - 1].text == "void" && all[at].text == function;
        for start in (1..all.len()).filter(is_start) {
            if all[start].is_directive {
                return Err(MaterialFault::Preprocessed("vertex() or fragment()"));
            }
            let body =
                body_after(&all[start..]).ok_or(MaterialFault::Preprocessed("a lone brace"))?;
            let (before, after) = around(body);
            self.insert(body[0].end(), format!("\n#define {found}\n{before}\n"));
            self.insert(body[body.len() - 1].at, format!("\n{after}\n"));
        }
        let (before, after) = around(&[]);
        Ok(format!("\n#ifndef {found}\nvoid {function}() {{\n{before}\n{after}\n}}\n#endif\n"))
    }
}

/// From the first brace through its match. `None` if another function starts before that.
fn body_after<'a>(tokens: &'a [Token<'a>]) -> Option<&'a [Token<'a>]> {
    let first = tokens.iter().position(|token| token.text == "{" && !token.is_directive)?;
    let mut depth = 0;
    for (number, token) in
        tokens.iter().enumerate().skip(first).filter(|(_, own)| !own.is_directive)
    {
        match token.text {
            "{" => depth += 1,
            "}" if depth == 1 => return Some(&tokens[first..=number]),
            "}" => depth -= 1,
            "void" => return None,
            _ => {}
        }
    }
    None
}
