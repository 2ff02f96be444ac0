//! Why no grass grows.

use timeworn_core::grass::GrassError;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GroundError {
    #[error(transparent)]
    Grass(#[from] GrassError),
    #[error("there is no ground. Put this node below a ground mesh, or set target or height_image")]
    NoGround,
    #[error("the ground's scale is 0 or NaN. Give it a size")]
    NoSize,
    #[error("a height image can't lean. Set this node upright")]
    Leans,
    #[error("height_image is a {0}. Give it an Image or a Texture2D")]
    NotAnImage(String),
    #[error("height_image is over {0} pixels a side. Split it among several growers")]
    TooLarge(i32),
    #[error("height_image has no pixels. Fill it, or clear it")]
    NoPixels,
    #[error("height_image holds no number. Fill it with heights")]
    NoNumbers,
    #[error("it was called on another thread. Use call_deferred()")]
    OtherThread,
    #[error("the box is NaN or infinite. Give it a size")]
    BadBox,
}
