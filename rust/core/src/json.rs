//! Reads JSON as people and generators write it: any letter case, numbers in quotes, comments and trailing commas.

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// Lists and objects may nest this deep.
pub const MAX_DEPTH: usize = 16;
/// An error quotes at most this many characters of the text.
const MAX_QUOTE: usize = 60;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum JsonError {
    #[error(
        "the text is {found} bytes long, and the limit is {limit}. Check the file, or split it"
    )]
    TooLong { found: u64, limit: usize },
    #[error("line {0}: it nests more than {MAX_DEPTH} deep. Check the brackets")]
    TooDeep(usize),
    #[error("{0}. Write one JSON object, in braces")]
    Syntax(String),
    #[error("a lone slash stands outside quotes. Start a comment with //")]
    BadComment,
    #[error(
        "line {0}: a path has a single backslash, which JSON takes for an escape. Write / in its place"
    )]
    Backslash(usize),
    #[error("{place}: {problem}")]
    At { place: String, problem: String },
}

/// A value, with the text that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    text: &'a str,
    raw: &'a RawValue,
}

/// An object's entries with their repeats, which a map would drop in silence.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Entries<'de>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Entries<'de>, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl JsonError {
    /// Names the entry that the error is in, after its line.
    pub(crate) fn within(self, entry: &str) -> JsonError {
        match self {
            JsonError::At { place, problem } => {
                JsonError::At { place: format!("{place}, {entry}"), problem }
            }
            other => other,
        }
    }
}

pub fn check_length(found: u64, limit: usize) -> Result<(), JsonError> {
    if found > limit as u64 { Err(JsonError::TooLong { found, limit }) } else { Ok(()) }
}

/// A file's text: UTF-8, or UTF-16 with a byte-order mark, which PowerShell writes.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The text with spaces in the place of its comments and trailing commas. `limit` is in bytes.
pub(crate) fn cleaned(text: &str, limit: usize) -> Result<String, JsonError> {
    check_length(text.len() as u64, limit)?;
    let given = text.trim_start_matches('\u{feff}');
    let mut stripped = given.to_owned();
    json_strip_comments::strip(&mut stripped).or(Err(JsonError::BadComment))?;
    // Errors name their line, so a comment keeps its breaks.
    for (at, _) in given.match_indices('\n') {
        stripped.replace_range(at..=at, "\n");
    }
    Ok(stripped)
}

impl<'a> Json<'a> {
    /// The text has been [`cleaned`].
    pub fn parse(text: &'a str) -> Result<Json<'a>, JsonError> {
        if let Some(offset) = too_deep_at(text) {
            return Err(JsonError::TooDeep(line_at(text, offset)));
        }
        let raw = serde_json::from_str(text).map_err(|error| match error.to_string() {
            message if message.starts_with("invalid escape") => JsonError::Backslash(error.line()),
            message => JsonError::Syntax(message),
        })?;
        Ok(Json { text, raw })
    }

    /// It counts through the text, so it is for errors.
    pub fn line(self) -> usize {
        line_at(self.text, self.raw.get().as_ptr() as usize - self.text.as_ptr() as usize)
    }

    pub fn error(self, problem: String) -> JsonError {
        JsonError::At { place: format!("line {}", self.line()), problem }
    }

    pub fn bad(self, key: &str, wanted: &str) -> JsonError {
        self.error(format!("{key:?} is {}. Write {wanted}", quoted(self.raw.get())))
    }

    /// An object's values, in the order of `keys`. If `version` is the first of those, it must be
    /// at most `newest`; that is checked first, since a newer version explains unknown keys.
    pub fn fields<const N: usize>(
        self,
        title: &str,
        keys: [&str; N],
        newest: i64,
    ) -> Result<[Option<Json<'a>>; N], JsonError> {
        let Entries(entries) =
            serde_json::from_str(self.raw.get()).map_err(|_| self.bad(title, "an object"))?;
        let (mut fields, mut stray) = ([None; N], None);
        for (key, raw) in entries {
            let value = Json { raw, ..self };
            match keys.iter().position(|known| known.eq_ignore_ascii_case(key.trim())) {
                Some(at) if fields[at].replace(value).is_some() => {
                    return Err(value.error(format!("the key {key:?} is there twice. Remove one")));
                }
                Some(_) => {}
                None => stray = stray.or(Some((quoted(&key), value))),
            }
        }
        if let Some(given) = fields[0].filter(|_| keys[0] == "version") {
            let version = given.integer("version")?;
            if !(1..=newest).contains(&version) {
                return Err(given.error(format!(
                    "version {version} is not known; this Timeworn reads version {newest}. Update the addon"
                )));
            }
        }
        match stray {
            Some((key, value)) => {
                Err(value.error(format!("unknown key {key:?}. The keys are {}", keys.join(", "))))
            }
            None => Ok(fields),
        }
    }

    pub fn is_object(self) -> bool {
        self.raw.get().starts_with('{')
    }

    /// `None` if it is no list.
    pub fn items(self) -> Option<Vec<Json<'a>>> {
        let text = Some(self.raw.get()).filter(|text| text.starts_with('['))?;
        let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
        Some(items.into_iter().map(|raw| Json { raw, ..self }).collect())
    }

    /// `None` if it is no string.
    pub fn text(self) -> Option<String> {
        serde_json::from_str(self.raw.get()).ok()
    }

    pub fn number(self, key: &str) -> Result<f64, JsonError> {
        self.as_number().ok_or_else(|| self.bad(key, "a number, such as 0.5"))
    }

    pub fn integer(self, key: &str) -> Result<i64, JsonError> {
        let exact = || self.text().as_deref().unwrap_or(self.raw.get()).trim().parse().ok();
        // Godot's own JSON class writes 7 as 7.0.
        let whole = || self.as_number().filter(|n| n.fract() == 0.0 && n.abs() < i64::MAX as f64);
        let integer = exact().or_else(|| whole().map(|number| number as i64));
        integer.ok_or_else(|| self.bad(key, "a whole number"))
    }

    fn as_number(self) -> Option<f64> {
        let number = match serde_json::from_str(self.raw.get()).ok()? {
            Value::String(text) => text.trim().parse().ok(),
            other => other.as_f64(),
        };
        number.filter(|number| number.is_finite())
    }
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

fn too_deep_at(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut is_escaped) = (0usize, false, false);
    text.bytes().position(|byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_DEPTH
    })
}
