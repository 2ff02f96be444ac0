//! Records as JSON: one building's, and a town's, which has each building's by its place.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use glam::Vec3;
use serde::Serialize;

use super::record::{Command, MAX_COMMANDS, Record, Scars};
use crate::json::{self, Json, JsonError};
use crate::math::Bounds;
use crate::ranking::Ranking;

const VERSION: i64 = 1;
/// In bytes, for a building and for a town.
const LIMITS: [usize; 2] = [4 << 20, 256 << 20];
const SOURCE: &str = "what get_damage_json() gave";

#[derive(Serialize, Default)]
struct Written {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#box: Option<Vec<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scars: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hits: Option<Vec<Vec<f32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    buildings: Option<Vec<Written>>,
}

impl Written {
    fn of(record: &Record) -> Written {
        let numbers = |own: &Command| {
            own.center.extend(own.radius).to_array().into_iter().chain(own.strength).collect()
        };
        let scars = record.scars.as_ref();
        Written {
            r#box: scars.map(|own| [own.bounds.min.to_array(), own.bounds.max.to_array()].concat()),
            scars: scars.map(|own| BASE64.encode(&own.bytes)),
            hits: Some(record.commands.iter().map(numbers).collect()),
            ..Written::default()
        }
    }

    fn text(self) -> String {
        serde_json::to_string(&Written { version: Some(VERSION), ..self })
            .expect("finite numbers and plain strings serialize")
    }
}

impl Record {
    pub fn to_json(&self) -> String {
        Written::of(self).text()
    }

    pub fn from_json(text: &str) -> Result<Record, JsonError> {
        let text = json::cleaned(text, LIMITS[0])?;
        let whole = Json::parse(&text)?;
        let [version, rest @ ..] =
            whole.fields("damage", ["version", "box", "scars", "hits"], VERSION)?;
        needed(whole, version, "version")?;
        read(whole, rest)
    }

    /// The same text for any order.
    pub fn town_to_json(mut buildings: Vec<(Vec3, &Record)>) -> String {
        buildings.sort_by(|a, b| {
            a.0.to_array().partial_cmp(&b.0.to_array()).unwrap_or(std::cmp::Ordering::Equal)
        });
        let placed =
            |(at, record): (Vec3, &Record)| Written { at: Some(at), ..Written::of(record) };
        Written {
            buildings: Some(buildings.into_iter().map(placed).collect()),
            ..Written::default()
        }
        .text()
    }

    /// In the order of their places' x.
    pub fn town_from_json(text: &str) -> Result<Vec<(Vec3, Record)>, JsonError> {
        let text = json::cleaned(text, LIMITS[1])?;
        let whole = Json::parse(&text)?;
        let [version, buildings] = whole.fields("damage", ["version", "buildings"], VERSION)?;
        needed(whole, version, "version")?;
        let buildings = needed(whole, buildings, "buildings")?;
        let one = |own: Json| {
            let [at, rest @ ..] =
                own.fields("building", ["at", "box", "scars", "hits"], VERSION)?;
            let at = numbers(needed(own, at, "at")?, "at", 3..=3, "[x, y, z]")?;
            Ok((Vec3::from_slice(&at), read(own, rest)?))
        };
        let all = buildings.items().ok_or_else(|| buildings.bad("buildings", "a list"))?;
        let named = |(number, own)| {
            one(own).map_err(|why: JsonError| why.within(&format!("building {number}")))
        };
        let mut all: Vec<(Vec3, Record)> = (0..).zip(all).map(named).collect::<Result<_, _>>()?;
        all.sort_rising(|own| own.0.x);
        Ok(all)
    }
}

fn needed<'a>(object: Json, field: Option<Json<'a>>, key: &str) -> Result<Json<'a>, JsonError> {
    field.ok_or_else(|| object.error(format!("it has no {key:?}. Pass {SOURCE}")))
}

fn numbers(
    list: Json,
    key: &str,
    counts: std::ops::RangeInclusive<usize>,
    wanted: &str,
) -> Result<Vec<f32>, JsonError> {
    let items = list.items().filter(|all| counts.contains(&all.len()));
    let number = |own: Json| Some(own.number(key).ok()? as f32).filter(|own| own.abs() < 1e30);
    items.and_then(|all| all.into_iter().map(number).collect()).ok_or_else(|| list.bad(key, wanted))
}

fn read(object: Json, [bounds, scars, hits]: [Option<Json>; 3]) -> Result<Record, JsonError> {
    let hits = needed(object, hits, "hits")?;
    let all = hits.items().filter(|all| all.len() <= MAX_COMMANDS);
    let all = all.ok_or_else(|| hits.bad("hits", &format!("a list of at most {MAX_COMMANDS}")))?;
    let command = |own: Json| {
        let wanted = "[x, y, z, radius, strength], with no strength for a repair";
        let numbers = numbers(own, "hit", 4..=5, wanted)?;
        let command = Command {
            center: Vec3::from_slice(&numbers),
            radius: numbers[3],
            strength: numbers.get(4).copied(),
        };
        command.checked().map_err(|why| own.error(why.to_string()))
    };
    let scars = scars.map(|scars| {
        let corners = numbers(needed(object, bounds, "box")?, "box", 6..=6, "six numbers")?;
        let bytes = scars.text().and_then(|text| BASE64.decode(text).ok());
        let bytes = bytes
            .filter(|own| own.len() % Scars::BYTES == 0)
            .ok_or_else(|| scars.bad("scars", SOURCE))?;
        Ok(Box::new(Scars { bounds: Bounds::of(corners.chunks(3).map(Vec3::from_slice)), bytes }))
    });
    Ok(Record {
        scars: scars.transpose()?,
        commands: all.into_iter().map(command).collect::<Result<_, _>>()?,
    })
}
