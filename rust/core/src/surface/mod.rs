//! What each triangle is made of, told from names, materials and shape.

mod grain;
mod guess;
mod names;
mod panes;
mod swatches;
mod windows;

use glam::Vec3;
pub use grain::{GRAIN_STEPS, PROJECTION_SNAP};
pub(crate) use grain::{grain_step, grain_steps};
pub use names::kind_in_name;
use serde::{Deserialize, Serialize};
pub(crate) use windows::Windows;

use crate::mesh::Shape;
use crate::weather::GroundHeights;

/// Each kind ages in its own way. `shaders/baked.gdshaderinc` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// Plaster or paint, which flakes.
    Plaster,
    /// Bare stone, brick or concrete.
    Masonry,
    Wood,
    Metal,
    Roof,
    Glass,
    /// Left as it is.
    Unaged,
}

impl Kind {
    pub const ALL: [Kind; 7] = [
        Kind::Plaster,
        Kind::Masonry,
        Kind::Wood,
        Kind::Metal,
        Kind::Roof,
        Kind::Glass,
        Kind::Unaged,
    ];

    pub fn name(self) -> &'static str {
        ["plaster", "masonry", "wood", "metal", "roof", "glass", "unaged"][self as usize]
    }
}

/// What a material, or one color of a palette, was taken for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub material: String,
    /// Its mean color in sRGB.
    pub color: Vec3,
    pub kind: Kind,
    /// What decided: "rule", "name", "material", "shape" or "color".
    pub reason: String,
    /// In m².
    pub area: f32,
}

pub(crate) struct Kinds {
    pub of_triangle: Vec<Kind>,
    /// Each triangle's place in `findings`.
    pub swatches: Vec<u32>,
    /// For each triangle: its texture is a palette, in which a step aside is another color.
    pub is_palette: Vec<bool>,
    pub findings: Vec<Finding>,
}

impl Kinds {
    pub fn new(shape: &Shape, ground: &GroundHeights) -> Kinds {
        let mut of_triangle = vec![Kind::Plaster; shape.soup.triangles.len()];
        let roofs = guess::RoofFaces::new(shape, ground);
        let mut swatches = vec![0; of_triangle.len()];
        let mut is_palette = vec![false; of_triangle.len()];
        let findings = (swatches::find(&shape.soup).iter().zip(0..))
            .map(|(swatch, number)| {
                let (kind, reason) = guess::kind_of(shape, ground, &roofs, swatch);
                // A house in one material still has a roof.
                let may_be_roof = reason != "rule" && matches!(kind, Kind::Plaster | Kind::Masonry);
                for &triangle in &swatch.triangles {
                    let is_roof = may_be_roof && roofs.is_whole_slope(triangle);
                    of_triangle[triangle] = if is_roof { Kind::Roof } else { kind };
                    (swatches[triangle], is_palette[triangle]) = (number, swatch.is_palette);
                }
                let material = swatch.material.name.clone();
                Finding {
                    material,
                    color: swatch.color,
                    kind,
                    reason: reason.into(),
                    area: swatch.area,
                }
            })
            .collect();
        Kinds { of_triangle, swatches, is_palette, findings }
    }
}
