//! Finds regions of one material in a model's textures, and what each is made of.
//!
//! | Module | Job |
//! |---|---|
//! | `charts`, `segments`, `groups`, `layout` | Lays the surface out in meters, and splits it by its look |
//! | `pattern`, `evidence` | Measures each segment |
//! | `classifier`, `pooling`, `verdicts` | Weighs that into a kind |
//! | `areas`, `bars`, `courses`, `labelling` | Straightens the borders, and finds panes and joints |
//! | `cut` | Cuts the triangles along the borders |

mod areas;
mod bars;
mod charts;
mod classifier;
mod courses;
mod cut;
mod evidence;
mod groups;
mod labelling;
mod layout;
mod pattern;
mod pooling;
mod rect;
mod segments;
mod verdicts;

pub(super) use charts::axes_of;
pub use classifier::{Classifier, Forest, Odds, TreeNode, WALL_KINDS};
pub use courses::{Courses, PERIODS};
pub use evidence::Evidence;
use glam::Vec3;
pub(super) use layout::Layout;
use rayon::prelude::*;
pub(super) use rect::Rect;

use self::evidence::Context;
use self::verdicts::Cases;
use super::Labels;
use super::flat::RoofFaces;
use super::materials::Materials;
use crate::mesh::polygon::triangulate;
use crate::mesh::{Cutting, Shape, Soup, Split, without_t_junctions};
use crate::model::Model;
use crate::weather::{Grid, GroundHeights};

/// A labelled point is this near the surface, in meters.
const LABEL_REACH: f32 = 0.1;

/// Labels the triangles that the classifier decides. `labels.of_triangle` is then for the soup as the result splits it.
pub(super) fn label(
    shape: &Shape,
    ground: &GroundHeights,
    (materials, roofs): (&Materials, &RoofFaces),
    classifier: &Classifier,
    labels: &mut Labels,
) -> Vec<Split> {
    if !materials.all.iter().any(|used| used.is_classified) {
        return Vec::new();
    }
    let layout = Layout::new(shape, materials);
    let cases = Cases::new(&layout, &Context::new(shape, ground, &layout, materials));
    let verdicts =
        verdicts::verdicts((shape, ground), (&layout, materials, roofs), &cases, classifier);
    let charts = labelling::label_charts(shape, &layout, &cases, &verdicts, labels);

    let triangles = &shape.soup.triangles;
    let polygons: Vec<Cutting<u32>> = (triangles.par_iter().enumerate())
        .map(|(index, triangle)| match layout.chart_of(index) {
            Some(chart) => {
                let labelling::ChartLabels { background, rects } = &charts[chart];
                let cut = cut::cut(&layout.charts[chart], triangle.points, *background, rects);
                Cutting::of(cut, *background)
            }
            None => Cutting::Whole(labels.of_triangle[index]),
        })
        .collect();
    let pieces = |index: usize| -> Vec<(u32, [Vec3; 3])> {
        let polygons = without_t_junctions(shape, &polygons, index).into_iter();
        let halves = |(label, points): (u32, Vec<Vec3>)| {
            triangulate(&points)
                .into_iter()
                .map(move |corners| (label, corners.map(|at| points[at])))
        };
        polygons.flat_map(halves).collect()
    };
    let pieces: Vec<_> = (0..triangles.len()).into_par_iter().map(pieces).collect();
    labels.of_triangle = pieces.iter().flatten().map(|piece| piece.0).collect();
    let split = (0..).zip(pieces).filter(|(_, pieces)| pieces.len() > 1);
    split
        .map(|(triangle, pieces)| Split {
            triangle,
            pieces: pieces.iter().map(|piece| piece.1).collect(),
        })
        .collect()
}

/// A segment that the classifier would be asked about.
pub struct Sample {
    pub evidence: Evidence,
    /// The same for segments that look alike.
    pub group: usize,
    /// In m², with that of its copies, and less as it is hidden.
    pub area: f32,
}

/// For fitting the classifier: a model's samples, and which of them each point lies on. That is `None`
/// off the surface, and where flat colors decide.
pub fn samples(model: &Model, points: &[Vec3]) -> (Vec<Sample>, Vec<Option<usize>>) {
    let shape = Shape::new(Soup::new(model));
    let ground = GroundHeights::new(&shape.soup, Grid::around(&shape.soup));
    let materials = Materials::new(&shape);
    let layout = Layout::new(&shape, &materials);
    let cases = Cases::new(&layout, &Context::new(&shape, &ground, &layout, &materials));
    let at = |&point: &Vec3| {
        let (_, triangle) = shape.rays.nearest(point, LABEL_REACH)?;
        cases.of_segment[layout.segment_at(triangle, point)?].first().copied()
    };
    let mut samples: Vec<Sample> = (cases.judged.iter())
        .map(|case| Sample {
            evidence: case.evidence.clone(),
            group: layout.group(case.segment),
            area: 0.0,
        })
        .collect();
    for (segment, own) in cases.of_segment.iter().enumerate() {
        own.iter().for_each(|&case| samples[case].area += layout.shown(segment) / own.len() as f32);
    }
    (samples, points.iter().map(at).collect())
}
