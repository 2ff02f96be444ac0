//! Tiling noise images: Godot's own, byte for byte, and the patterns that the shader reads.

mod patterns;
mod seamless;
mod settings;

pub use fastnoise_lite::{
    CellularDistanceFunction, CellularReturnType, DomainWarpType, FractalType, NoiseType,
};
pub use patterns::{PATTERN_SIZE, patterns};
pub use seamless::{MAX_IMAGE_SIZE, SizeError, seamless_image};
pub use settings::{Fractal, NoiseSettings, Warp};
