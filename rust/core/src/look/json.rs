//! A look as JSON: written strictly, read as people type it.

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Land, Look};

const VERSION: i64 = 1;
/// A look is some 200 bytes; anything far longer is another file.
pub const MAX_JSON_BYTES: usize = 64 * 1024;
const KEYS: &str = "version, wear, grime, missing, glow, stain, vine, hue, value, seed, land, age";

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum JsonError {
    #[error("the text is {0} bytes long, and a look is at most {MAX_JSON_BYTES}. Pass one look")]
    TooLong(usize),
    #[error("{0}. Write one JSON object, such as {{\"wear\": 0.5}}")]
    Syntax(String),
    #[error("unknown key {0:?}. The keys are {KEYS}")]
    UnknownKey(String),
    #[error("the key {0:?} is there twice. Remove one")]
    RepeatedKey(String),
    #[error("{key:?} is {found}. Write {wanted}")]
    BadValue { key: String, found: String, wanted: &'static str },
    #[error("version {0} is not known; this Timeworn reads version {VERSION}. Update the addon")]
    Version(i64),
}

#[derive(Serialize)]
struct Written {
    version: i64,
    wear: f64,
    grime: f64,
    missing: f64,
    glow: f64,
    stain: f64,
    vine: f64,
    hue: f64,
    value: f64,
    seed: i64,
    land: &'static str,
}

/// An object's entries with their repeats, which a map would drop in silence.
struct Entries(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Entries;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Entries, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, Value>()? {
            self.0.push((key.trim().to_lowercase(), value));
        }
        Ok(self)
    }
}

impl Look {
    pub fn to_json(&self) -> String {
        let Look { wear, grime, missing, glow, stain, vine, hue, value, seed, land } =
            self.clamped();
        let (version, land) = (VERSION, land.name());
        let written =
            Written { version, wear, grime, missing, glow, stain, vine, hue, value, seed, land };
        serde_json::to_string_pretty(&written).expect("finite numbers and plain strings serialize")
    }

    /// Keys that are left out keep their defaults, and numbers out of range are clamped.
    pub fn from_json(text: &str) -> Result<Look, JsonError> {
        if text.len() > MAX_JSON_BYTES {
            return Err(JsonError::TooLong(text.len()));
        }
        let Entries(mut entries) = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| JsonError::Syntax(error.to_string()))?;
        // A newer version explains unknown keys, and `age` must not overwrite the numbers it stands for.
        entries.sort_by_key(|(key, _)| (key != "version", key != "age", key.clone()));
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(JsonError::RepeatedKey(pair[0].0.clone()));
        }
        let mut look = Look::default();
        for (key, value) in &entries {
            look.read_entry(key, value)?;
        }
        Ok(look.clamped())
    }

    fn read_entry(&mut self, key: &str, value: &Value) -> Result<(), JsonError> {
        let bad =
            |wanted| JsonError::BadValue { key: key.into(), found: value.to_string(), wanted };
        let number = || number(value).ok_or_else(|| bad("a number, such as 0.5"));
        let integer = || integer(value).ok_or_else(|| bad("a whole number"));
        match key {
            "version" if integer()? == VERSION => {}
            "version" => return Err(JsonError::Version(integer()?)),
            "age" => self.set_age(number()?),
            "wear" => self.wear = number()?,
            "grime" => self.grime = number()?,
            "missing" => self.missing = number()?,
            "glow" => self.glow = number()?,
            "stain" => self.stain = number()?,
            "vine" => self.vine = number()?,
            "hue" => self.hue = number()?,
            "value" => self.value = number()?,
            "seed" => self.seed = integer()?,
            "land" => self.land = land(value).ok_or_else(|| bad("temperate, wet, dry or cold"))?,
            _ => return Err(JsonError::UnknownKey(key.into())),
        }
        Ok(())
    }
}

fn number(value: &Value) -> Option<f64> {
    let quoted = || value.as_str()?.trim().parse().ok();
    value.as_f64().or_else(quoted).filter(|number: &f64| number.is_finite())
}

fn integer(value: &Value) -> Option<i64> {
    let quoted = || value.as_str()?.trim().parse().ok();
    // Godot's own JSON class writes 7 as 7.0.
    let whole = || number(value).filter(|n| n.fract() == 0.0 && n.abs() < i64::MAX as f64);
    value.as_i64().or_else(quoted).or_else(|| whole().map(|number| number as i64))
}

fn land(value: &Value) -> Option<Land> {
    if let Some(index) = integer(value) {
        return Land::ALL.get(usize::try_from(index).ok()?).copied();
    }
    let name = value.as_str()?.trim().to_lowercase();
    Land::ALL.into_iter().find(|land| land.name() == name.trim_start_matches("land_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_comes_back_whole() {
        let look = Look {
            wear: 0.1 + 0.2,
            hue: -0.25,
            seed: i64::MIN + 1,
            land: Land::Cold,
            ..Look::default()
        };
        assert_eq!(Look::from_json(&look.to_json()), Ok(look));
    }

    #[test]
    fn typed_json_reads_the_same() {
        let typed =
            "\u{feff}{\r\n\"WEAR\": \"0.5\", \"Land\": \" Wet\", \"seed\": 7.0, \"glow\": 3}\r\n";
        let look = Look { wear: 0.5, land: Land::Wet, seed: 7, glow: 1.0, ..Look::default() };
        assert_eq!(Look::from_json(typed), Ok(look));
    }

    #[test]
    fn named_numbers_win_over_age() {
        let look = Look::from_json(r#"{"missing": 0, "age": 1}"#).unwrap();
        assert_eq!((look.age(), look.missing), (1.0, 0.0));
    }

    #[test]
    fn errors_name_their_cause() {
        let deep = format!("{{\"wear\": {}", "[".repeat(5000));
        for (text, cause) in [
            ("", "line 1"),
            ("[1]", "an object"),
            ("{\n\"wear\": 0.5,,}", "line 2"),
            (r#"{"waer": 1}"#, "\"waer\""),
            (r#"{"wear": 1, "Wear": 0}"#, "twice"),
            (r#"{"wear": "NaN"}"#, "a number"),
            (r#"{"seed": 1.5}"#, "whole number"),
            (r#"{"land": "moon"}"#, "temperate"),
            (r#"{"aaa": 0, "version": 2}"#, "version 2"),
            (&deep, "recursion limit"),
            (&" ".repeat(MAX_JSON_BYTES + 1), "at most"),
        ] {
            let message = Look::from_json(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
