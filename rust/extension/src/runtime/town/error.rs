//! Why a batch refuses an edit, a model or a plan.

use std::fmt::Display;

use timeworn_core::damage::DamageError;
use timeworn_core::json::JsonError;
use timeworn_core::look::TableFull;
use timeworn_core::town::TownError;

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Town(#[from] TownError),
    #[error(transparent)]
    Table(#[from] TableFull),
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(transparent)]
    Damage(#[from] DamageError),
    #[error("called on another thread. Use call_deferred()")]
    OtherThread,
    #[error("the {0} is null. Pass a {1}")]
    Null(&'static str, &'static str),
    #[error("the model is {0}. Pass a PackedScene or a Mesh")]
    NotAModel(String),
    #[error("the model \"{name}\" has no mesh that can age. {fix}")]
    NoMesh { name: String, fix: String },
    #[error("there are {0} models and {1} places. Pass as many of each, and at least one")]
    PieceCounts(usize, usize),
    #[error("its place is no Transform3D. Pass one")]
    NotAPlace,
    #[error("{name} has {found} floats. Pass {needed} for {each}")]
    FloatCount { name: &'static str, found: usize, needed: usize, each: String },
    #[error("the progress is NaN. Pass a number from 0 to 1")]
    BadProgress,
    #[error("the box is NaN or infinite. Give it a size")]
    BadBox,
    #[error("use_collision is off. Turn it on")]
    NoCollision,
    #[error("the GridMap has no mesh library. Give it one")]
    NoLibrary,
    #[error("it has item {0}, which its library lacks. Erase the cell")]
    UnknownItem(i32),
    #[error("it can't be opened. Check the path, and add the file to the export")]
    Unreadable,
    #[error("the model {model:?} is missing. Put it at {path}, or correct the path")]
    MissingModel { model: String, path: String },
    #[error("{0:?} is no scene or mesh file that loads. Name one")]
    NotAModelFile(String),
    #[error("it has no kit pieces. Add some with add_pieces(), a plan or a GridMap")]
    NoKitPieces,
    #[error("pass an array of scenes and meshes, or a MeshLibrary")]
    NotAList,
    #[error("two models are named \"{0}\". Give each a file name or a resource_name of its own")]
    SameName(String),
    /// Where in the input the fault is.
    #[error("{0}: {1}")]
    At(String, Box<EditError>),
}

impl EditError {
    pub fn at(self, place: impl Display) -> EditError {
        EditError::At(place.to_string(), self.into())
    }
}
