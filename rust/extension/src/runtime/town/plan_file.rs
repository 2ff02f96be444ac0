//! Reads a plan's file, and loads the models that it names.

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ResourceLoader};
use godot::prelude::*;
use timeworn_core::json::{check_length, decode};
use timeworn_core::look::Look;
use timeworn_core::town::plan::{self, MAX_BYTES, Plan, entry_name};

use super::forms::Forms;
use super::layout::{Content, Layout};
use super::source::model_in;

pub struct PlanFile {
    plan: Plan,
    /// One for each of the plan's.
    pub models: Vec<Gd<Resource>>,
}

impl PlanFile {
    pub fn read(path: &GString) -> Result<PlanFile, String> {
        let file = FileAccess::open(path, ModeFlags::READ);
        let mut file =
            file.ok_or("it can't be opened. Check the path, and add the file to the export")?;
        let length = file.get_length();
        check_length(length, MAX_BYTES).map_err(|error| error.to_string())?;
        let bytes = file.get_buffer(length as i64);
        let plan = Plan::from_json(&decode(bytes.as_slice()));
        let plan = plan.map_err(|error| error.to_string())?;
        let folder = file.get_path().get_base_dir();
        let models = (plan.models.iter())
            .map(|(model, place)| load(&folder, model).map_err(|why| format!("{place}: {why}")))
            .collect::<Result<_, _>>()?;
        Ok(PlanFile { plan, models })
    }

    /// Each is checked.
    pub fn layouts(&self, forms: &mut Forms) -> Result<Vec<(Layout, Option<Look>)>, String> {
        let sources = self.models.iter().zip(&self.plan.models).map(|(model, (_, place))| {
            forms.source(model.clone(), None).map_err(|why| format!("{place}: {why}"))
        });
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let layout = |(number, building): (usize, &plan::Planned)| {
            let content = match &building.content {
                plan::Content::Model(model) => Content::Whole(sources[*model].clone()),
                plan::Content::Pieces(pieces) => {
                    Content::Pieces(pieces.iter().map(|it| (sources[it.0].clone(), it.1)).collect())
                }
            };
            let layout = Layout { content, origin: building.place };
            layout.check().map_err(|why| format!("{}: {why}", entry_name(number)))?;
            Ok((layout, building.look))
        };
        self.plan.buildings.iter().enumerate().map(layout).collect()
    }
}

/// A relative path starts at the plan's folder.
fn load(folder: &GString, model: &str) -> Result<Gd<Resource>, String> {
    let given = GString::from(model);
    let path =
        if given.is_absolute_path() { given } else { folder.path_join(&given).simplify_path() };
    let mut loader = ResourceLoader::singleton();
    if !loader.exists(&path) {
        return Err(format!(
            "the model {model:?} is missing. Put it at {path}, or correct the path"
        ));
    }
    // Before it is loaded, so that a plan can't have a script run.
    let is_model = |class: &str| loader.exists_ex(&path).type_hint(class).done();
    let loaded = ["PackedScene", "Mesh"].into_iter().any(is_model).then(|| loader.load(&path));
    let loaded = loaded
        .flatten()
        .ok_or(format!("{model:?} is no scene or mesh file that loads. Name one"))?;
    model_in(&loaded.to_variant())
}
