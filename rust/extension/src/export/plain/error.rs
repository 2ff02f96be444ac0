//! Why a plain scene can't be saved.

use godot::global::Error;
use timeworn_core::shading::MissingInclude;

#[derive(Debug, thiserror::Error)]
pub enum PlainError {
    #[error(
        "it works only in the scene tree, on the main thread. Add the building, and use call_deferred()"
    )]
    NotInTree,
    #[error("nothing is aged. Put a model below the building, and see get_last_error()")]
    NothingAged,
    #[error("\"{0}\" is no scene. End the name with .scn or .tscn")]
    BadEnding(String),
    #[error("the building itself comes from {0}. Choose another name")]
    IsSource(String),
    #[error("{0} exists. Choose another name, or pass true for overwrite")]
    Exists(String),
    #[error("a shader is missing. Unzip the addon again")]
    NoShader,
    #[error(transparent)]
    Include(#[from] MissingInclude),
    #[error("{0} can't be written ({1:?}). Choose a folder that exists and has room")]
    Unwritten(String, Error),
}

impl PlainError {
    /// What a script is given.
    pub fn code(&self) -> Error {
        match self {
            PlainError::NotInTree => Error::ERR_UNCONFIGURED,
            PlainError::NothingAged => Error::ERR_INVALID_DATA,
            PlainError::BadEnding(_) => Error::ERR_FILE_BAD_PATH,
            PlainError::IsSource(_) => Error::ERR_FILE_ALREADY_IN_USE,
            PlainError::Exists(_) => Error::ERR_ALREADY_EXISTS,
            PlainError::NoShader | PlainError::Include(_) => Error::ERR_FILE_MISSING_DEPENDENCIES,
            PlainError::Unwritten(_, code) => *code,
        }
    }
}
