//! Decides what one flat color is.

use std::ops::Range;

use glam::Vec3;

use super::panes::pane_shares;
use super::swatches::FlatColor;
use crate::mesh::Shape;
use crate::surface::materials::Materials;
use crate::surface::{Kind, Reason, Verdict};
use crate::weather::GroundHeights;

/// How far up a roof's normal points.
const ROOF_SLOPE: Range<f32> = 0.26..0.97;
/// A roof is above this share of the building's height.
const ROOF_LEVEL: f32 = 0.25;
/// A swatch is a roof if this share of what shows of it is sloped under the open sky.
const ROOF_SHARE: f32 = 0.42;
/// A slope this wide, in meters, is a roof whatever it is made of; a bevel or a coping is not.
const WHOLE_SLOPE_WIDTH: f32 = 0.6;
/// A swatch is glass if it has a color that glass is given, and this share of it is panes.
const PANE_SHARE: f32 = 0.6;
/// A yard is level, under the open sky, at most this many meters up and at least this many wide.
const YARD: [f32; 2] = [0.6, 1.0];
const YARD_SHARE: f32 = 0.6;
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

    /// Whether so much of these triangles is sloped under the open sky that all of them are a roof.
    pub fn is_roofing(&self, shape: &Shape, triangles: &[usize]) -> bool {
        shown_share(shape, triangles, &|triangle| self.sloped[triangle]) > ROOF_SHARE
    }

    pub fn is_whole_slope(&self, triangle: usize) -> bool {
        self.whole_slope[triangle]
    }
}

pub fn verdict(
    shape: &Shape,
    ground: &GroundHeights,
    materials: &Materials,
    roofs: &RoofFaces,
    swatch: &FlatColor,
) -> Verdict {
    let (hue, saturation, value) = hsv(swatch.mean);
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
    // A metallic map says which pixels are metal, and the shader reads that.
    let metallic = &swatch.material.metallic;
    let is_metal = metallic.map.is_none() && materials.is_metal(metallic.factor);
    let (kind, reason) = if swatch.material.see_through && swatch.named_kind.is_none() {
        (Kind::Glass, Reason::Material)
    } else if let Some(kind) = swatch.named_kind {
        (kind, Reason::Name)
    } else if (is_glassy || is_dull) && is_glass() {
        (Kind::Glass, Reason::Shape)
    } else if is_metal {
        (Kind::Metal, Reason::Material)
    } else if !is_gray && roofs.is_roofing(shape, &swatch.triangles)
        || share(&|t| roofs.sloped[t]) > ROOF_SHARE * 1.4
    {
        (Kind::Roof, Reason::Shape)
    } else if share(&|t| is_yard(shape, ground, t)) > YARD_SHARE {
        (
            if (70.0..170.0).contains(&hue) && !is_gray { Kind::Plant } else { Kind::Paving },
            Reason::Shape,
        )
    } else if (10.0..48.0).contains(&hue) && saturation > 0.33 && value < 0.8 {
        (Kind::Wood, Reason::Color)
    } else if is_gray && value < 0.4 && share(&|t| shape.patches.width_at(t) < IRONWORK_WIDTH) > 0.7
    {
        (Kind::Metal, Reason::Shape)
    } else if is_gray && value < 0.72 && !is_cream {
        (Kind::Masonry, Reason::Color)
    } else {
        (Kind::Plaster, Reason::Color)
    };
    Verdict::by(kind, reason)
}

/// Whether it is level, and at the foot of a whole building.
pub fn is_floor(shape: &Shape, ground: &GroundHeights, index: usize) -> bool {
    let triangle = &shape.soup.triangles[index];
    triangle.normal.y > ROOF_SLOPE.end
        && shape.soup.model.stacking.is_none()
        && ground.clearance(triangle.center())
            < YARD[0].min(ROOF_LEVEL * shape.soup.bounds.size().y)
}

fn is_yard(shape: &Shape, ground: &GroundHeights, index: usize) -> bool {
    let above = shape.soup.triangles[index].center() + Vec3::Y * 0.004;
    is_floor(shape, ground, index)
        && shape.patches.width_at(index) > YARD[1]
        && shape.rays.is_clear(above, Vec3::Y, f32::MAX)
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
