//! A look as JSON: written strictly, read as people type it.

use serde::Serialize;

use super::{Land, Look};
use crate::json::{self, Json, JsonError};

const VERSION: i64 = 1;
/// A look is some 200 bytes; anything far longer is another file.
const MAX_JSON_BYTES: usize = 64 * 1024;
const KEYS: [&str; 13] = [
    "version", "wear", "grime", "missing", "glow", "stain", "vine", "hue", "value", "burn", "seed",
    "land", "age",
];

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
    burn: f64,
    seed: i64,
    land: &'static str,
}

impl Look {
    pub fn to_json(&self) -> String {
        let Look { wear, grime, missing, glow, stain, vine, hue, value, seed, land, burn } =
            self.clamped();
        let (version, land) = (VERSION, land.name());
        let written = Written {
            version,
            wear,
            grime,
            missing,
            glow,
            stain,
            vine,
            hue,
            value,
            burn,
            seed,
            land,
        };
        serde_json::to_string_pretty(&written).expect("finite numbers and plain strings serialize")
    }

    /// Keys that are left out keep their defaults, and numbers out of range are clamped.
    pub fn from_json(text: &str) -> Result<Look, JsonError> {
        Look::read(Json::parse(&json::cleaned(text, MAX_JSON_BYTES)?)?)
    }

    pub(crate) fn read(object: Json) -> Result<Look, JsonError> {
        let [_, given @ .., seed, land, age] = object.fields("look", KEYS, VERSION)?;
        let mut look = Look::default();
        // First, so that it doesn't overwrite the numbers that it stands for.
        if let Some(age) = age {
            look.set_age(age.number("age")?);
        }
        let Look { wear, grime, missing, glow, stain, vine, hue, value, burn, .. } = &mut look;
        let numbers = [wear, grime, missing, glow, stain, vine, hue, value, burn];
        for ((number, given), key) in numbers.into_iter().zip(given).zip(&KEYS[1..]) {
            *number = given.map_or(Ok(*number), |given| given.number(key))?;
        }
        look.seed = seed.map_or(Ok(0), |seed| seed.integer("seed"))?;
        if let Some(land) = land {
            look.land =
                read_land(land).ok_or_else(|| land.bad("land", "temperate, wet, dry or cold"))?;
        }
        Ok(look.clamped())
    }
}

fn read_land(value: Json) -> Option<Land> {
    let name = value.text().unwrap_or_default().trim().to_lowercase();
    let named = Land::ALL.into_iter().find(|land| land.name() == name.trim_start_matches("land_"));
    named.or_else(|| Land::ALL.get(usize::try_from(value.integer("land").ok()?).ok()?).copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_comes_back_whole() {
        let look = Look {
            wear: 0.1 + 0.2,
            hue: -0.25,
            burn: 0.75,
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
            ("{\n\n\"waer\": 1}", "line 3: unknown key \"waer\""),
            (r#"{"wear": 1, "Wear": 0}"#, "twice"),
            (r#"{"wear": "NaN"}"#, "a number"),
            (r#"{"seed": 1.5}"#, "whole number"),
            (r#"{"land": "moon"}"#, "temperate"),
            (r#"{"aaa": 0, "version": 2}"#, "version 2"),
            (&deep, "16 deep"),
            (&" ".repeat(MAX_JSON_BYTES + 1), "the limit is 65536"),
        ] {
            let message = Look::from_json(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
