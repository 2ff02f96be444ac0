//! Decides each segment's kind from the classifier's odds, those of all that look like it, and its names.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::classifier::{Classifier, Odds};
use super::evidence::{Context, Evidence};
use super::groups::Slope;
use super::layout::Layout;
use super::pattern::Pattern;
use super::pooling::pooled;
use crate::mesh::Shape;
use crate::surface::flat::{RoofFaces, is_floor};
use crate::surface::materials::{Materials, UsedMaterial};
use crate::surface::{Kind, Reason, Verdict};
use crate::weather::GroundHeights;

/// Below this probability a segment is unknown: a wrong kind is far worse than none.
const SURE: f32 = 0.39;
/// Glass shares its odds with frames and curtains, and painted glass on a named wall needs the second.
const GLASS: [f32; 2] = [0.33, 0.55];
/// Segments of one look and size are judged by this many of them.
const JUDGED_COPIES: usize = 3;
/// The most that are judged by themselves. The others get their group's odds.
const MAX_JUDGED: usize = 900;
/// Sizes are told apart in this many steps for each doubling.
const SIZE_STEPS: f32 = 6.0;
/// An upright face of a roof's material is a wall from this width, in meters.
const WALL_WIDTH: f32 = 0.4;
/// A color this far from its material's main one may be a window in it; one as far as the second is another stuff.
const UNLIKE: [f32; 2] = [0.1, 0.25];
/// A texture with less alpha than this is seen through.
const SEE_THROUGH: f32 = 0.75;

/// The segments that the classifier is asked about.
pub struct Cases {
    pub judged: Vec<Case>,
    /// For each segment, the places in `judged` of itself or of its copies.
    pub of_segment: Vec<Vec<usize>>,
}

pub struct Case {
    pub segment: usize,
    pub patterns: [Pattern; 2],
    pub evidence: Evidence,
}

impl Cases {
    pub fn new(layout: &Layout, context: &Context) -> Cases {
        let key = |number: usize| {
            let steps = layout.segments[number]
                .rect
                .size()
                .map(|side| libm::log2f(side + 0.02) * SIZE_STEPS);
            (layout.group(number), steps.round().as_ivec2().to_array())
        };
        let mut copies: BTreeMap<_, (usize, Vec<usize>)> = BTreeMap::new();
        let mut is_judged = vec![false; layout.groups.leaders.len()];
        let mut chosen = Vec::new();
        for &number in &layout.order {
            let (count, cases) = copies.entry(key(number)).or_default();
            *count += 1;
            let is_first = !std::mem::replace(&mut is_judged[layout.group(number)], true);
            if is_first || cases.len() < JUDGED_COPIES && chosen.len() < MAX_JUDGED {
                cases.push(chosen.len());
                chosen.push(number);
            }
        }
        let judge = |&segment: &usize| {
            let patterns = layout.patterns(segment);
            Case {
                segment,
                patterns,
                evidence: context.evidence(segment, &patterns[0], copies[&key(segment)].0),
            }
        };
        let mut of_segment: Vec<Vec<usize>> =
            (0..layout.segments.len()).map(|number| copies[&key(number)].1.clone()).collect();
        chosen.iter().enumerate().for_each(|(case, &segment)| of_segment[segment] = vec![case]);
        Cases { judged: chosen.par_iter().map(judge).collect(), of_segment }
    }

    /// For each segment.
    fn odds(&self, layout: &Layout, classifier: &Classifier) -> Vec<Odds> {
        let judged: Vec<Odds> =
            self.judged.par_iter().map(|case| classifier.odds(&case.evidence)).collect();
        let own = |cases: &Vec<usize>| {
            let mean = |kind: usize| {
                cases.iter().map(|&case| judged[case][kind]).sum::<f32>() / cases.len() as f32
            };
            (!cases.is_empty()).then(|| std::array::from_fn(mean))
        };
        pooled(layout, &self.of_segment.iter().map(own).collect::<Vec<_>>())
    }
}

/// For each segment.
pub fn verdicts(
    (shape, ground): (&Shape, &GroundHeights),
    (layout, materials, roofs): (&Layout, &Materials, &RoofFaces),
    cases: &Cases,
    classifier: &Classifier,
) -> Vec<Verdict> {
    let atlases = atlases(layout, materials);
    let is_roofing = |(used, &is_atlas): (&UsedMaterial, &bool)| {
        !is_atlas && roofs.is_roofing(shape, &used.triangles)
    };
    let roofings: Vec<bool> = materials.all.iter().zip(&atlases).map(is_roofing).collect();
    let decals: Vec<bool> = (0..layout.charts.len()).map(|chart| is_decal(layout, chart)).collect();
    let decide = |(number, mut odds): (usize, Odds)| {
        if layout.chart(number).normal.y > 0.9
            && is_floor(shape, ground, layout.anchor(shape, number).0)
        {
            // It may share its texture with a flat roof or a wall.
            for kind in [Kind::Roof, Kind::Plaster, Kind::Brick] {
                odds[Kind::Paving as usize] += std::mem::take(&mut odds[kind as usize]);
            }
        }
        let (segment, triangle) =
            (&layout.segments[number], layout.chart(number).faces[0].triangle);
        if segment.is_frame() || decals[segment.chart] {
            // Both lie where windows do.
            odds[Kind::Glass as usize] = 0.0;
        }
        let (used, piece) = (
            materials.of(triangle),
            &shape.soup.model.pieces[shape.soup.triangles[triangle].piece as usize],
        );
        let is_atlas = atlases[materials.of_triangle[triangle] as usize];
        // A node's name speaks for all of the node, so only where that is of one stuff.
        let by_node = piece.named_kind.filter(|_| !is_atlas && piece.materials.len() == 1);
        let named = used.material.named_kind.filter(|_| !(is_atlas && used.is_flat)).or(by_node);
        let weighed =
            |kind: Kind| Verdict { kind, reason: Reason::Texture, confidence: odds[kind as usize] };
        let likeliest =
            Kind::ALL.into_iter().max_by(|&a, &b| odds[a as usize].total_cmp(&odds[b as usize]));
        let (likeliest, glass) =
            (weighed(likeliest.unwrap_or(Kind::Unknown)), weighed(Kind::Glass));
        // Glass takes odds from every frame and reveal, which says nothing against their kind.
        let is_sure = likeliest.confidence >= SURE * (1.0 - glass.confidence);
        let is_only_on_tops =
            layout.chart(layout.groups.leaders[main_group(layout, number)]).normal.y > 0.9;
        let is_wall = layout.groups.slopes[layout.group(number)] == Slope::Wall
            && segment.width() > WALL_WIDTH;
        match named {
            Some(kind) if kind.is_mineral() && roofs.is_whole_slope(triangle) => {
                Verdict::by(Kind::Roof, Reason::Shape)
            }
            // Gravel on a flat roof, or flagstones.
            Some(kind)
                if kind.is_mineral()
                    && is_only_on_tops
                    && matches!(likeliest.kind, Kind::Roof | Kind::Paving) =>
            {
                likeliest
            }
            // A wall's or a door's texture may have windows painted in.
            Some(_)
                if !used.is_flat
                    && glass.confidence > GLASS[1]
                    && from_main_color(layout, number) > UNLIKE[0] =>
            {
                glass
            }
            Some(kind) => Verdict::by(kind, Reason::Name),
            None if used.material.see_through
                || segment.alpha < SEE_THROUGH && segment.fill() > 0.8 && segment.area > 0.1 =>
            {
                Verdict::by(Kind::Glass, Reason::Material)
            }
            // The edges and undersides of modeled tiles, unless the material is the walls' too.
            None if roofings[materials.of_triangle[triangle] as usize] && !is_wall => {
                Verdict::by(Kind::Roof, Reason::Shape)
            }
            None if glass.confidence > GLASS[0]
                && glass.confidence > 0.8 * likeliest.confidence =>
            {
                glass
            }
            None if materials.is_metal_picture(segment.sheen) => {
                Verdict::by(Kind::Metal, Reason::Material)
            }
            None if is_sure => likeliest,
            None => {
                Verdict { kind: Kind::Unknown, confidence: 1.0 - likeliest.confidence, ..likeliest }
            }
        }
    };
    cases.odds(layout, classifier).into_iter().enumerate().map(decide).collect()
}

/// Whether a chart is much cut away by its alpha, as graffiti is.
fn is_decal(layout: &Layout, number: usize) -> bool {
    const SOLID_SHARE: f32 = 0.8;
    let (chart, all) = (&layout.charts[number], &layout.segments[layout.segments_of(number)]);
    chart.faces[0].paint.material.uses_alpha
        && all.iter().map(|own| own.area).sum::<f32>() < SOLID_SHARE * chart.area
}

/// The group that shows most of a segment's material.
fn main_group(layout: &Layout, segment: usize) -> usize {
    layout.groups.main_of[layout.group(segment)]
}

/// How far a segment's color is from that of most of its material.
fn from_main_color(layout: &Layout, segment: usize) -> f32 {
    let main = layout.groups.leaders[main_group(layout, segment)];
    layout.segments[segment].color.distance(layout.segments[main].color)
}

/// For each material, whether it holds several things that are clearly not one stuff.
fn atlases(layout: &Layout, materials: &Materials) -> Vec<bool> {
    const OTHER_SHARE: f32 = 0.2;
    let mut areas = vec![[0.0; 2]; materials.all.len()];
    for number in 0..layout.segments.len() {
        let material = materials.of_triangle[layout.chart(number).faces[0].triangle];
        areas[material as usize][usize::from(from_main_color(layout, number) > UNLIKE[1])] +=
            layout.shown(number);
    }
    areas.iter().map(|[like, unlike]| *unlike > OTHER_SHARE * (like + unlike)).collect()
}
