//! What each part of the surface is made of, told from textures, names, materials and shape.
//!
//! | Module | Job |
//! |---|---|
//! | `materials`, `paint`, `names` | Reads the materials |
//! | `flat` | Labels flat colors and palettes, by rules |
//! | `textured` | Labels textures with a classifier, and cuts triangles where a border crosses them |
//! | `regions` | Joins labelled triangles into regions, and applies the user's rules |
//! | `windows`, `grain` | Panes and lamps, and which way wood runs |
//! | `scale` | Which unit the model is in |
//!
//! # Method
//!
//! | Step | Method | Why |
//! |---|---|---|
//! | Charts | Joined, nearly flat triangles are drawn into a raster in meters, at 5 cm or within a budget of pixels | The UVs may tile, mirror or overlap, and one texel may be a wall here and a floor there |
//! | Segments | Each raster is split where its color or its busyness changes. Segments that look alike form a group | A strip between two windows is judged with the rest of the wall |
//! | Evidence | Pattern by autocorrelation at two scales; size, place, and what rays see beside it | Windows and roofs are told by where they are, more than by how they look |
//! | Kinds | One forest of randomized trees names the look, and a second weighs that with the rest | It only compares and adds, so every platform agrees, and it takes microseconds |
//! | Pooling | Each segment's odds are mixed with its group's, and those with all groups' of a like color | A building has few materials, so what looks alike votes together |
//! | Borders | Segments become rectangles, along which the triangles are cut | A kind is then a vertex's, which costs no sampler, and a pane can be a part |
//! | Panes | Lines across painted glass find the ridges of lightness that most of them share | Each pane between the bars breaks by itself, and the bars stay |
//! | Courses | A Fourier search makes the period exact over the whole wall | Wear stays in step with the painted joints |

mod doorways;
mod flat;
mod grain;
mod materials;
mod names;
mod paint;
mod regions;
mod scale;
mod scale_offer;
mod summary;
#[cfg(test)]
mod tests;
mod textured;
mod verdict;
mod windows;

pub use crate::model::Kind;
pub use doorways::doorways;
use glam::Vec3;
pub use grain::{GRAIN_STEPS, PROJECTION_SNAP};
pub(crate) use grain::{grain_step, grain_steps};
pub use names::kind_in_name;
pub(crate) use regions::Kinds;
pub use regions::{Finding, Region};
pub use scale::{is_absurd_size, is_believable, likely_meters_per_unit};
pub use scale_offer::{ScaleJudge, ScaleOffer, ScaledModel};
pub use summary::summary;
pub use textured::{
    Classifier, Courses, Evidence, Forest, Odds, PERIODS, Sample, TreeNode, WALL_KINDS, samples,
};
pub use verdict::{Reason, Verdict};
pub(crate) use windows::Opening;
pub(crate) use windows::Windows;

use crate::mesh::{Shape, Split};
use crate::weather::GroundHeights;

/// One look: a flat color, or the stretches of one material's texture that are alike.
pub(crate) struct Swatch {
    pub material: String,
    /// Its mean in sRGB.
    pub color: Vec3,
    /// Those of a palette's gradient.
    pub shades: Vec<Vec3>,
    /// Its texture is a palette, in which a step aside is another color, or it has none.
    pub is_flat: bool,
}

/// What some triangles were taken for.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    pub swatch: u32,
    pub verdict: Verdict,
    /// Their mean in sRGB.
    pub color: Vec3,
    pub courses: Option<Courses>,
    /// If they are one pane that was cut out of a larger face.
    pub pane: Option<Pane>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pane {
    /// `margin` meters along each of its sides are a glazing bar.
    Painted { margin: f32 },
    /// The wall that a window is stuck on, where that hides it.
    Opening,
}

pub(crate) struct Labels {
    pub swatches: Vec<Swatch>,
    pub all: Vec<Label>,
    pub of_triangle: Vec<u32>,
}

impl Label {
    fn plain(swatch: u32, verdict: Verdict, color: Vec3) -> Label {
        Label { swatch, verdict, color, courses: None, pane: None }
    }
}

impl Labels {
    fn add(&mut self, label: Label) -> u32 {
        self.all.push(label);
        self.all.len() as u32 - 1
    }

    pub fn of(&self, triangle: usize) -> &Label {
        &self.all[self.of_triangle[triangle] as usize]
    }
}

/// Gives the shape with its triangles split along the regions' borders, those splits, and the kinds.
pub(crate) fn recognize<'a>(
    shape: Shape<'a>,
    ground: &GroundHeights,
    classifier: &Classifier,
) -> (Shape<'a>, Vec<Split>, Kinds) {
    let (materials, roofs) =
        (materials::Materials::new(&shape), flat::RoofFaces::new(&shape, ground));
    let of_triangle = vec![0; shape.soup.triangles.len()];
    let mut labels = Labels { swatches: Vec::new(), all: Vec::new(), of_triangle };
    flat::label(&shape, ground, &materials, &roofs, &mut labels);
    let splits = textured::label(&shape, ground, (&materials, &roofs), classifier, &mut labels);
    let shape = if splits.is_empty() { shape } else { Shape::new(shape.soup.split(&splits)) };
    let kinds = Kinds::new(&shape, labels);
    (shape, splits, kinds)
}
