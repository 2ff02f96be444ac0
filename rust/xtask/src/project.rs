//! Godot projects with the addon in them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::godot::{Godot, Mode};
use crate::{addon, files};

/// The Mobile renderer deadlocks if every worker thread holds a pipeline while the main thread waits
/// for a shader (godotengine/godot#123060), so there are more threads than a scene has pipelines.
const SETTINGS: &str = "config_version=5\n\n[application]\n\nconfig/name=\"Timeworn scratch\"\n\n\
                        [display]\n\nwindow/size/viewport_width=64\nwindow/size/viewport_height=64\n\n\
                        [threading]\n\nworker_pool/max_threads=192\n";

pub struct Project {
    pub folder: PathBuf,
}

impl Project {
    /// A project under `target/`. It is kept between runs, so that models are imported once.
    pub fn scratch(name: &str, more_settings: &str) -> Result<Project> {
        let folder = files::target().join("projects").join(name);
        files::write(
            &folder.join("project.godot"),
            format!("{SETTINGS}\n{more_settings}").as_bytes(),
        )?;
        Ok(Project { folder })
    }

    pub fn add(&self, from: &Path, to: &str) -> Result<()> {
        files::mirror(from, &self.folder.join(to))
    }

    /// A copy beside it, with its imports.
    pub fn copy_as(&self, name: &str) -> Result<Project> {
        let copy = Project { folder: self.folder.with_file_name(name) };
        files::remove(&copy.folder)?;
        for part in ["", ".godot"] {
            copy.add(&self.folder.join(part), part)?;
        }
        Ok(copy)
    }

    /// Copies in the folder that `TIMEWORN_MODELS` names. Without it, tests of real models are skipped.
    pub fn add_models(&self) -> Result<()> {
        let Some(models) = std::env::var_os("TIMEWORN_MODELS").map(PathBuf::from) else {
            return files::remove(&self.folder.join("models"));
        };
        ensure!(
            models.is_dir(),
            "TIMEWORN_MODELS is {}, which is no folder. Correct or unset it",
            models.display()
        );
        // Not mirrored: importing a model puts its embedded textures beside it.
        files::copy_all(&models, &self.folder.join("models"))
    }

    pub fn import(&self, godot: &Godot) -> Result<()> {
        // Godot aborts at the end of the import in which it first finds an extension.
        let list = format!("res://{}/timeworn.gdextension\n", addon::FOLDER);
        files::write(&self.folder.join(".godot/extension_list.cfg"), list.as_bytes())?;
        godot.run(self, Mode::Headless, &["--import"])?.require_clean()
    }
}
