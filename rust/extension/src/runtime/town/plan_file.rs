//! Reads a plan's file, and loads the models that it names.

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;
use timeworn_core::json::{check_length, decode};
use timeworn_core::look::Look;
use timeworn_core::town::Content;
use timeworn_core::town::plan::{self, MAX_BYTES, Plan, entry_name};

use super::Layout;
use super::error::EditError;
use super::forms::Forms;
use super::source::model_in;
use crate::engine;

pub struct PlanFile {
    plan: Plan,
    /// One for each of the plan's.
    pub models: Vec<Gd<Resource>>,
}

impl PlanFile {
    pub fn read(path: &GString) -> Result<PlanFile, EditError> {
        let mut file = FileAccess::open(&engine::file_path(path), ModeFlags::READ)
            .ok_or(EditError::Unreadable)?;
        let length = file.get_length();
        check_length(length, MAX_BYTES)?;
        let bytes = file.get_buffer(length as i64);
        let plan = Plan::from_json(&decode(bytes.as_slice()))?;
        let folder = file.get_path().get_base_dir();
        let models = (plan.models.iter())
            .map(|(model, place)| load(&folder, model).map_err(|why| why.at(place)))
            .collect::<Result<_, _>>()?;
        Ok(PlanFile { plan, models })
    }

    /// Each is checked.
    pub fn layouts(&self, forms: &mut Forms) -> Result<Vec<(Layout, Option<Look>)>, EditError> {
        let sources = self.models.iter().zip(&self.plan.models).map(|(model, (_, place))| {
            forms.source(model.clone(), None).map_err(|why| why.at(place))
        });
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let layout = |(number, building): (usize, &plan::Planned)| {
            let content = match &building.content {
                plan::PlannedContent::Model(model) => Content::Whole(sources[*model].clone()),
                plan::PlannedContent::Pieces(pieces) => Content::Pieces(
                    pieces.iter().map(|piece| (sources[piece.0].clone(), piece.1)).collect(),
                ),
            };
            let layout = Layout { content, origin: building.place };
            layout.check().map_err(|why| EditError::from(why).at(entry_name(number)))?;
            Ok((layout, building.look))
        };
        self.plan.buildings.iter().enumerate().map(layout).collect()
    }
}

/// A relative path starts at the plan's folder.
fn load(folder: &GString, model: &str) -> Result<Gd<Resource>, EditError> {
    let given = engine::file_path(&model.into());
    let path =
        if given.is_absolute_path() { given } else { folder.path_join(&given).simplify_path() };
    let mut loader = ResourceLoader::singleton();
    if !loader.exists(&path) {
        return Err(EditError::MissingModel { model: model.into(), path: path.to_string() });
    }
    // Before it is loaded, so that a plan can't have a script run.
    let is_model = |class: &str| loader.exists_ex(&path).type_hint(class).done();
    let loaded = ["PackedScene", "Mesh"].into_iter().any(is_model).then(|| loader.load(&path));
    let loaded = loaded.flatten().ok_or(EditError::NotAModelFile(model.into()))?;
    model_in(&loaded.to_variant())
}
