//! What a surface can be made of.

use serde::{Deserialize, Serialize};

/// Each kind ages in its own way. `shaders/baked.gdshaderinc` has the same numbers.
///
/// Saved rules and the classifier store the numbers, so a new kind goes last. A vertex has room for 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// Plaster or paint, which flakes.
    Plaster,
    /// Bare stone.
    Masonry,
    Wood,
    Metal,
    Roof,
    Glass,
    /// Left as it is.
    Unaged,
    Brick,
    Concrete,
    Cloth,
    Plant,
    Paving,
    /// Signs, and whatever the evidence doesn't decide. It only fades and stains.
    Unknown,
}

impl Kind {
    pub const ALL: [Kind; 13] = [
        Kind::Plaster,
        Kind::Masonry,
        Kind::Wood,
        Kind::Metal,
        Kind::Roof,
        Kind::Glass,
        Kind::Unaged,
        Kind::Brick,
        Kind::Concrete,
        Kind::Cloth,
        Kind::Plant,
        Kind::Paving,
        Kind::Unknown,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Kind::Plaster => "plaster",
            Kind::Masonry => "masonry",
            Kind::Wood => "wood",
            Kind::Metal => "metal",
            Kind::Roof => "roof",
            Kind::Glass => "glass",
            Kind::Unaged => "unaged",
            Kind::Brick => "brick",
            Kind::Concrete => "concrete",
            Kind::Cloth => "cloth",
            Kind::Plant => "plant",
            Kind::Paving => "paving",
            Kind::Unknown => "unknown",
        }
    }

    /// Its linear color in the surfaces view.
    pub fn color(self) -> [f32; 3] {
        match self {
            Kind::Plaster => [1.0, 1.0, 1.0],
            Kind::Masonry => [0.2, 0.2, 0.2],
            Kind::Wood => [1.0, 0.5, 0.0],
            Kind::Metal => [1.0, 0.0, 1.0],
            Kind::Roof => [1.0, 0.0, 0.0],
            Kind::Glass => [0.0, 1.0, 1.0],
            Kind::Unaged => [0.0, 0.0, 0.0],
            Kind::Brick => [0.25, 0.06, 0.015],
            Kind::Concrete => [0.25, 0.4, 0.8],
            Kind::Cloth => [1.0, 0.4, 0.5],
            Kind::Plant => [0.0, 0.55, 0.0],
            Kind::Paving => [0.02, 0.02, 0.45],
            Kind::Unknown => [0.65, 1.0, 0.25],
        }
    }

    /// How many m³ one m² of it leaves when it falls.
    pub fn thickness(self) -> f32 {
        match self {
            Kind::Plaster | Kind::Masonry | Kind::Brick | Kind::Concrete | Kind::Unknown => 0.3,
            Kind::Wood | Kind::Paving => 0.12,
            Kind::Roof => 0.1,
            Kind::Metal => 0.02,
            Kind::Cloth | Kind::Plant => 0.005,
            Kind::Glass | Kind::Unaged => 0.0,
        }
    }

    /// Whether a wall of it is solid, and breaks into blocks with a rough core.
    pub fn is_mineral(self) -> bool {
        matches!(self, Kind::Plaster | Kind::Masonry | Kind::Brick | Kind::Concrete | Kind::Unknown)
    }
}
