//! A town as JSON, as outside generators write it. `docs/towns.md` has the format.

use glam::{Affine3A, EulerRot, Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{MAX_BUILDINGS, check_place, place_from_rows};
use crate::json::{self, Json, JsonError};
use crate::look::Look;

const VERSION: i64 = 1;
pub const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, Default, PartialEq)]
pub struct Plan {
    /// Each path once, with the line and the entry that first name it.
    pub models: Vec<(String, String)>,
    pub buildings: Vec<Planned>,
}

#[derive(Debug, PartialEq)]
pub struct Planned {
    pub place: Affine3A,
    pub look: Option<Look>,
    pub content: PlannedContent,
}

/// With the numbers of the plan's models.
#[derive(Debug, PartialEq)]
pub enum PlannedContent {
    Model(usize),
    Pieces(Vec<(usize, Affine3A)>),
}

#[derive(Default)]
struct Reader<'a> {
    numbers: FxHashMap<String, usize>,
    /// Each model's path, where it first is, and the building there.
    models: Vec<(String, Json<'a>, usize)>,
    building: usize,
}

impl Plan {
    pub fn from_json(text: &str) -> Result<Plan, JsonError> {
        let text = json::cleaned(text, MAX_BYTES)?;
        let root = Json::parse(&text)?;
        let [_, list] = root.fields("plan", ["version", "buildings"], VERSION)?;
        let list =
            list.ok_or_else(|| root.error("it has no \"buildings\". Add that list".into()))?;
        let entries = list.items().ok_or_else(|| list.bad("buildings", "a list"))?;
        if entries.len() > MAX_BUILDINGS {
            let problem = format!("it has over {MAX_BUILDINGS} buildings. Split it among batches");
            return Err(list.error(problem));
        }
        let mut reader = Reader::default();
        let buildings = (entries.into_iter().enumerate())
            .map(|(number, entry)| {
                reader.building = number;
                reader.building(entry).map_err(|error| error.within(&entry_name(number)))
            })
            .collect::<Result<_, _>>()?;
        // A plan that names a new model on every line would count through the text for each.
        let models = reader.models.into_iter().enumerate().map(|(number, (path, at, building))| {
            let line = if number < 256 { format!("line {}, ", at.line()) } else { String::new() };
            (path, line + &entry_name(building))
        });
        Ok(Plan { models: models.collect(), buildings })
    }
}

pub fn entry_name(building: usize) -> String {
    format!("buildings[{building}]")
}

impl<'a> Reader<'a> {
    fn building(&mut self, entry: Json<'a>) -> Result<Planned, JsonError> {
        let keys = ["model", "pieces", "look", "transform", "position", "rotation", "scale"];
        let [model, pieces, look, placing @ ..] = entry.fields("building", keys, VERSION)?;
        let content = match (model, pieces) {
            (Some(model), None) => PlannedContent::Model(self.model(model)?),
            (None, Some(pieces)) => {
                let all = pieces.items().filter(|all| !all.is_empty());
                let all = all.ok_or_else(|| pieces.bad("pieces", "a list of at least one"))?;
                PlannedContent::Pieces(
                    all.into_iter().map(|item| self.piece(item)).collect::<Result<_, _>>()?,
                )
            }
            _ => return Err(entry.error("give it either a \"model\" or \"pieces\"".into())),
        };
        Ok(Planned {
            place: place(entry, placing)?,
            look: look.map(Look::read).transpose()?,
            content,
        })
    }

    fn piece(&mut self, entry: Json<'a>) -> Result<(usize, Affine3A), JsonError> {
        let keys = ["model", "transform", "position", "rotation", "scale"];
        let [model, placing @ ..] = entry.fields("piece", keys, VERSION)?;
        let model = model.ok_or_else(|| entry.error("a piece has no \"model\". Add one".into()))?;
        Ok((self.model(model)?, place(entry, placing)?))
    }

    fn model(&mut self, value: Json<'a>) -> Result<usize, JsonError> {
        let path =
            value.text().map(|path| path.trim().replace('\\', "/")).filter(|path| !path.is_empty());
        let path = path.ok_or_else(|| value.bad("model", "the path of a scene or a mesh"))?;
        // `kit\roof.glb` is sound JSON, with a carriage return in it.
        if path.contains(char::is_control) {
            return Err(JsonError::Backslash(value.line()));
        }
        Ok(*self.numbers.entry(path).or_insert_with_key(|path| {
            self.models.push((path.clone(), value, self.building));
            self.models.len() - 1
        }))
    }
}

fn place(entry: Json, placing: [Option<Json>; 4]) -> Result<Affine3A, JsonError> {
    let place = match placing {
        [Some(transform), None, None, None] => {
            let floats = numbers(transform, "transform")?;
            match (floats.as_slice().try_into(), floats.as_slice()) {
                (Ok(rows), _) => place_from_rows(rows),
                (_, [_, _, _, 0.0, _, _, _, 0.0, _, _, _, 0.0, _, _, _, 1.0]) => {
                    Affine3A::from_mat4(Mat4::from_cols_slice(&floats))
                }
                _ => {
                    let wanted = "three rows of four numbers, or glTF's 16, column by column";
                    return Err(transform.bad("transform", wanted));
                }
            }
        }
        [Some(both), ..] => {
            let problem = "it has \"transform\" and a position, rotation or scale. Remove one";
            return Err(both.error(problem.into()));
        }
        [None, position, rotation, scale] => {
            let turns = vector(rotation, "rotation", Some(Vec3::Y))?.unwrap_or_default();
            let Vec3 { x, y, z } = turns.map(f32::to_radians);
            Affine3A::from_scale_rotation_translation(
                vector(scale, "scale", Some(Vec3::ONE))?.unwrap_or(Vec3::ONE),
                Quat::from_euler(EulerRot::YXZ, y, x, z),
                vector(position, "position", None)?.unwrap_or_default(),
            )
        }
    };
    check_place(place).map_err(|error| entry.error(error.to_string()))
}

/// A single number counts as that many times `single`.
fn vector(value: Option<Json>, key: &str, single: Option<Vec3>) -> Result<Option<Vec3>, JsonError> {
    let Some(value) = value else { return Ok(None) };
    match (numbers(value, key)?.as_slice(), single) {
        (&[x, y, z], _) => Ok(Some(Vec3::new(x, y, z))),
        (&[number], Some(single)) => Ok(Some(single * number)),
        _ => Err(value.bad(key, "[x, y, z]")),
    }
}

/// A number, a list of numbers, a list of rows, or an object of x, y and z.
fn numbers(value: Json, key: &str) -> Result<Vec<f32>, JsonError> {
    let items = match value.items() {
        Some(items) => {
            items.into_iter().flat_map(|item| item.items().unwrap_or(vec![item])).collect()
        }
        None if value.is_object() => {
            value.fields(key, ["x", "y", "z"], VERSION)?.into_iter().flatten().collect()
        }
        None => vec![value],
    };
    if value.is_object() && items.len() < 3 {
        return Err(value.bad(key, "all of x, y and z"));
    }
    items.into_iter().map(|item| Ok(item.number(key)? as f32)).collect()
}
