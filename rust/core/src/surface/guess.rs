//! Decides what one swatch is.

use std::ops::Range;

use glam::Vec3;

use super::Kind;
use super::panes::pane_shares;
use super::swatches::Swatch;
use crate::mesh::Shape;
use crate::weather::GroundHeights;

/// How far up a roof's normal points.
const ROOF_SLOPE: Range<f32> = 0.26..0.97;
/// A roof is above this share of the building's height.
const ROOF_LEVEL: f32 = 0.25;
/// A swatch is a roof if this share of what shows of it is sloped under the open sky.
const ROOF_SHARE: f32 = 0.42;
/// A slope this wide, in meters, is a roof whatever it is made of; a bevel or a coping is not.
const WHOLE_SLOPE_WIDTH: f32 = 0.6;
const METALLIC: f32 = 0.7;
/// A swatch is glass if it has a color that glass is given, and this share of it is panes.
const PANE_SHARE: f32 = 0.6;
/// Dark gray strips narrower than this, in meters, are ironwork.
const IRONWORK_WIDTH: f32 = 0.07;

pub struct RoofFaces {
    /// For each triangle: sloped, high up and under the open sky.
    sloped: Vec<bool>,
    whole_slope: Vec<bool>,
}

impl RoofFaces {
    pub fn new(shape: &Shape, ground: &GroundHeights) -> RoofFaces {
        let Shape { soup, patches, .. } = shape;
        let level = ROOF_LEVEL * ground.clearance(soup.bounds.center().with_y(soup.bounds.max.y));
        let sloped: Vec<bool> = (soup.triangles.iter())
            .map(|triangle| {
                let above = triangle.center() + triangle.normal * 0.004;
                ROOF_SLOPE.contains(&triangle.normal.y)
                    && ground.clearance(above) > level
                    && shape.rays.is_clear(above, Vec3::Y, f32::MAX)
            })
            .collect();
        let mut balance = vec![0.0; patches.regions.count];
        for (index, triangle) in soup.triangles.iter().enumerate() {
            // A steep one is as likely a battered wall or a buttress.
            let counts = sloped[index] && triangle.normal.y > 0.42;
            balance[patches.regions.of(index)] += triangle.area * if counts { 1.0 } else { -1.5 };
        }
        let whole_slope = (0..sloped.len())
            .map(|t| {
                balance[patches.regions.of(t)] > 0.0 && patches.width_at(t) > WHOLE_SLOPE_WIDTH
            })
            .collect();
        RoofFaces { sloped, whole_slope }
    }

    pub fn is_whole_slope(&self, triangle: usize) -> bool {
        self.whole_slope[triangle]
    }
}

/// The kind, and what decided it.
pub fn kind_of(
    shape: &Shape,
    ground: &GroundHeights,
    roofs: &RoofFaces,
    swatch: &Swatch,
) -> (Kind, &'static str) {
    let (hue, saturation, value) = hsv(swatch.color);
    let is_gray = saturation < 0.25;
    let is_cream = (30.0..70.0).contains(&hue) && saturation > 0.08 && value > 0.58;
    let is_glassy = value < 0.42 && saturation < 0.35 || (170.0..260.0).contains(&hue) && !is_gray;
    // White panels between timbers are framed too.
    let is_dull = is_gray && value < 0.66;
    let is_glass = || {
        let panes = pane_shares(shape, ground, &swatch.triangles);
        (if is_glassy { panes.possible } else { panes.framed }) > PANE_SHARE
    };
    let share = |wanted: &dyn Fn(usize) -> bool| shown_share(shape, &swatch.triangles, wanted);
    if let Some(kind) = swatch.ruled_kind {
        (kind, "rule")
    } else if swatch.material.see_through && swatch.named_kind.is_none() {
        (Kind::Glass, "material")
    } else if let Some(kind) = swatch.named_kind {
        (kind, "name")
    } else if (is_glassy || is_dull) && is_glass() {
        (Kind::Glass, "shape")
    } else if swatch.material.metallic >= METALLIC {
        (Kind::Metal, "material")
    } else if !is_gray && share(&|t| roofs.sloped[t]) > ROOF_SHARE
        || share(&|t| roofs.sloped[t]) > ROOF_SHARE * 1.4
    {
        (Kind::Roof, "shape")
    } else if (10.0..48.0).contains(&hue) && saturation > 0.33 && value < 0.8 {
        (Kind::Wood, "color")
    } else if is_gray && value < 0.4 && share(&|t| shape.patches.width_at(t) < IRONWORK_WIDTH) > 0.7
    {
        (Kind::Metal, "shape")
    } else if is_gray && value < 0.72 && !is_cream {
        (Kind::Masonry, "color")
    } else {
        (Kind::Plaster, "color")
    }
}

/// The share of the area that shows from outside for which `wanted` holds.
fn shown_share(shape: &Shape, triangles: &[usize], wanted: &dyn Fn(usize) -> bool) -> f32 {
    let shown = |&t: &usize| shape.soup.triangles[t].area * shape.openness[t];
    let total: f32 = triangles.iter().map(shown).sum();
    triangles.iter().filter(|&&t| wanted(t)).map(shown).sum::<f32>() / total.max(f32::MIN_POSITIVE)
}

/// Hue in degrees, saturation and value.
fn hsv(color: Vec3) -> (f32, f32, f32) {
    let (value, chroma) = (color.max_element(), color.max_element() - color.min_element());
    let strongest = color.max_position();
    let lean = (color[(strongest + 1) % 3] - color[(strongest + 2) % 3]) / chroma.max(1e-6);
    ((strongest as f32 * 120.0 + lean * 60.0).rem_euclid(360.0), chroma / value.max(1e-6), value)
}
