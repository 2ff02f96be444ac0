//! Why a building can't be written.

use godot::global::Error;
use timeworn_core::shading::{MaterialFault, MissingInclude};

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(
        "it works only in the scene tree, on the main thread. Add the building, and use call_deferred()"
    )]
    NotInTree,
    #[error("nothing is aged. Put a model below the building, and see get_last_error()")]
    NothingAged,
    #[error("\"{0}\" has the wrong ending. End the name with .{first} or .{second}", first = .1[0], second = .1[1])]
    BadEnding(String, [&'static str; 2]),
    #[error("a headless Godot can't draw the textures. Run it with a display, or under xvfb-run")]
    Headless,
    #[error("the renderer drew nothing. Let a frame pass and try again, outside frame_pre_draw")]
    Undrawn,
    #[error(
        "a shader doesn't compile when it is drawn flat. See the error in the log, or exclude its nodes"
    )]
    Uncompiled,
    #[error("a shader can't be drawn flat: {0}")]
    Unflattened(#[from] MaterialFault),
    #[error("it was canceled")]
    Canceled,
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

impl ExportError {
    /// What a script is given.
    pub fn code(&self) -> Error {
        match self {
            ExportError::NotInTree => Error::ERR_UNCONFIGURED,
            ExportError::NothingAged => Error::ERR_INVALID_DATA,
            ExportError::Headless => Error::ERR_UNAVAILABLE,
            ExportError::Undrawn => Error::ERR_CANT_CREATE,
            ExportError::Uncompiled | ExportError::Unflattened(_) => Error::ERR_COMPILATION_FAILED,
            ExportError::Canceled => Error::ERR_SKIP,
            ExportError::BadEnding(..) => Error::ERR_FILE_BAD_PATH,
            ExportError::IsSource(_) => Error::ERR_FILE_ALREADY_IN_USE,
            ExportError::Exists(_) => Error::ERR_ALREADY_EXISTS,
            ExportError::NoShader | ExportError::Include(_) => Error::ERR_FILE_MISSING_DEPENDENCIES,
            ExportError::Unwritten(_, code) => *code,
        }
    }
}
