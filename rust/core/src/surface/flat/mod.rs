//! Tells flat colors apart, where there is no picture to go by: by name, material, shape and color.

mod guess;
mod panes;
mod swatches;

pub use guess::{RoofFaces, is_floor};

use super::materials::Materials;
use super::{Kind, Label, Labels, Reason, Swatch, Verdict};
use crate::mesh::Shape;
use crate::weather::GroundHeights;

/// Adds the swatches of the materials that the classifier doesn't decide, and labels their triangles.
pub fn label(
    shape: &Shape,
    ground: &GroundHeights,
    materials: &Materials,
    roofs: &RoofFaces,
    labels: &mut Labels,
) {
    let flat = materials.all.iter().filter(|used| !used.is_classified);
    for color in flat.flat_map(|used| swatches::split(&shape.soup, used)) {
        let verdict = guess::verdict(shape, ground, materials, roofs, &color);
        let swatch = labels.swatches.len() as u32;
        let [own, roof] = [verdict, Verdict::by(Kind::Roof, Reason::Shape)]
            .map(|verdict| labels.add(Label::plain(swatch, verdict, color.mean)));
        for &triangle in &color.triangles {
            // A house in one material still has a roof.
            let is_roof = verdict.kind.is_mineral() && roofs.is_whole_slope(triangle);
            labels.of_triangle[triangle] = if is_roof { roof } else { own };
        }
        labels.swatches.push(Swatch {
            material: color.material.name.clone(),
            color: color.mean,
            shades: color.shades,
            is_flat: true,
        });
    }
}
