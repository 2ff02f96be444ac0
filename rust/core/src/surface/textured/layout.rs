//! The textured surface as charts and segments, within a budget of pixels.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::charts::{self, Chart, NONE};
use super::groups::{Groups, Slope};
use super::pattern::Pattern;
use super::segments::{Segment, segment};
use crate::mesh::Shape;
use crate::ranking::Ranking;
use crate::surface::materials::Materials;
use crate::surface::paint::to_opponent;

/// A pixel of a large chart is at least this many meters, and larger if there would be more than the second.
const PIXEL: f32 = 0.05;
const MAX_PIXELS: f32 = 600_000.0;
/// A small chart, which is often a window, gets this many along its side, down to this share of a pixel.
const SMALL_CHART: (f32, f32) = (56.0, 0.5);
/// A chart that sees no sky gets pixels this many times as large.
const INDOORS: f32 = 2.5;
/// A pattern is measured across the segments whose colors are this near.
const SAME_PATTERN: f32 = 0.16;
/// On a wide segment it keeps this many meters from any other.
const FRAME: f32 = 0.12;

pub struct Layout<'a> {
    pub charts: Vec<Chart<'a>>,
    pub segments: Vec<Segment>,
    /// For each chart, its first segment, and each pixel's segment counted from that.
    firsts: Vec<usize>,
    pixels: Vec<Vec<u32>>,
    chart_of_triangle: Vec<u32>,
    /// For each chart, whether its material is a flat color or a palette.
    is_flat: Vec<bool>,
    /// The segments, those that show most first.
    pub order: Vec<usize>,
    pub groups: Groups,
}

impl<'a> Layout<'a> {
    pub fn new(shape: &Shape<'a>, materials: &Materials) -> Layout<'a> {
        let mut charts = charts::find(shape, materials);
        charts.par_iter_mut().for_each(|chart| chart.look_out(shape));
        let is_picture = |chart: &Chart| !materials.of(chart.faces[0].triangle).is_flat;
        let pixel_of = |chart: &Chart, usual: f32| {
            let own = (chart.area.sqrt() / SMALL_CHART.0).clamp(usual * SMALL_CHART.1, usual);
            // A blurred texture has no finer borders to find.
            let own = own.max((0.6 * chart.faces[0].paint.texel_size()).min(2.0 * usual));
            if chart.openness > 0.0 { own } else { own.max(usual * INDOORS) }
        };
        let count = |usual: f32| -> f32 {
            let pictures = charts.iter().filter(|chart| is_picture(chart));
            pictures.map(|chart| chart.rect.area() / pixel_of(chart, usual).powi(2)).sum()
        };
        let mut usual = shape.length(PIXEL);
        while count(usual) > MAX_PIXELS {
            usual *= (count(usual) / MAX_PIXELS).sqrt().max(1.1);
        }
        let found: Vec<_> = (charts.par_iter_mut().with_max_len(1).enumerate())
            .map(|(number, chart)| {
                if is_picture(chart) {
                    // A long sliver has few pixels by its area, and yet too many along its side.
                    chart.rasterize(
                        pixel_of(chart, usual).max(chart.rect.size().max_element() / 4096.0),
                    );
                }
                segment(chart, number)
            })
            .collect();
        let (mut segments, mut firsts, mut pixels) = (Vec::new(), Vec::new(), Vec::new());
        let mut chart_of_triangle = vec![NONE; shape.soup.triangles.len()];
        for ((number, chart), own) in (0..).zip(&mut charts).zip(found) {
            chart.faces.iter().for_each(|face| chart_of_triangle[face.triangle] = number);
            chart.raster.take_if(|_| own.of_pixel.is_empty());
            firsts.push(segments.len());
            segments.extend(own.segments);
            pixels.push(own.of_pixel);
        }
        firsts.push(segments.len());
        let shown = |number: usize| shown_area(&charts[segments[number].chart], &segments[number]);
        let mut order: Vec<usize> = (0..segments.len()).collect();
        order.sort_falling(|&at| shown(at));
        let groups = Groups::new(&segments, &order, |number| {
            let chart = &charts[segments[number].chart];
            (materials.of_triangle[chart.faces[0].triangle] as usize, Slope::of(chart.normal))
        });
        let is_flat = charts.iter().map(|chart| !is_picture(chart)).collect();
        Layout { is_flat, charts, segments, firsts, pixels, chart_of_triangle, order, groups }
    }

    /// Its area in m², less as it is hidden.
    pub fn shown(&self, number: usize) -> f32 {
        shown_area(self.chart(number), &self.segments[number])
    }

    /// That of a segment.
    pub fn chart(&self, segment: usize) -> &Chart<'a> {
        &self.charts[self.segments[segment].chart]
    }

    pub fn is_flat(&self, segment: usize) -> bool {
        self.is_flat[self.segments[segment].chart]
    }

    pub fn group(&self, segment: usize) -> usize {
        self.groups.of_segment[segment] as usize
    }

    pub fn segments_of(&self, chart: usize) -> std::ops::Range<usize> {
        self.firsts[chart]..self.firsts[chart + 1]
    }

    pub fn chart_of(&self, triangle: usize) -> Option<usize> {
        Some(self.chart_of_triangle[triangle])
            .filter(|&chart| chart != NONE)
            .map(|chart| chart as usize)
    }

    #[inline]
    pub fn segment_of_pixel(&self, chart: usize, pixel: usize) -> Option<usize> {
        let own = self.pixels[chart][pixel];
        (own != NONE).then(|| self.firsts[chart] + own as usize)
    }

    /// The segment at a point of a triangle; the chart's first where that point is on no pixel.
    pub fn segment_at(&self, triangle: usize, point: Vec3) -> Option<usize> {
        let number = self.chart_of(triangle)?;
        let pixel = self.charts[number].pixel_at(self.charts[number].flatten(point));
        Some(
            pixel
                .and_then(|pixel| self.segment_of_pixel(number, pixel))
                .unwrap_or(self.firsts[number]),
        )
    }

    /// The triangle and the point at a segment's anchor.
    pub fn anchor(&self, shape: &Shape, number: usize) -> (usize, Vec3) {
        let (chart, at) = (self.chart(number), self.segments[number].anchor);
        let face = chart.face_at(at).unwrap_or(&chart.faces[0]);
        (face.triangle, face.point(shape, at))
    }

    /// The lightness with the normal map's relief, on a segment and on those of about its color.
    #[inline]
    pub fn lightness(&self, number: usize, at: Vec2, size: f32) -> Option<f32> {
        let (segment, chart) = (&self.segments[number], self.chart(number));
        let face = match chart.pixel_at(at).zip(chart.raster.as_ref()) {
            Some((pixel, raster)) => {
                let is_unlike = |pixel: usize| {
                    let other = self
                        .segment_of_pixel(segment.chart, pixel)
                        .filter(|&other| other != number);
                    other.is_some_and(|other| {
                        self.segments[other].color.distance_squared(segment.color)
                            > SAME_PATTERN.powi(2)
                    })
                };
                // A window's frame would pass for an upright joint, and boards for blocks.
                let (width, reach) =
                    (raster.size.x as usize, (FRAME / raster.pixel).ceil().as_usizevec2());
                let (column, last) = (pixel % width, raster.faces.len() - width + pixel % width);
                let beside = [
                    pixel - reach.x.min(column),
                    pixel + reach.x.min(width - 1 - column),
                    pixel.checked_sub(reach.y * width).unwrap_or(column),
                    (pixel + reach.y * width).min(last),
                ];
                let is_framed = segment.width() > 5.0 * FRAME && beside.into_iter().any(is_unlike);
                chart
                    .faces
                    .get(raster.faces[pixel] as usize)
                    .filter(|_| !is_unlike(pixel) && !is_framed)?
            }
            None => chart.face_at(at)?,
        };
        let weights = face.weights(at);
        Some(to_opponent(face.paint.color(weights, size).0).x + face.paint.relief(weights, size))
    }

    pub fn patterns(&self, number: usize) -> [Pattern; 2] {
        let (segment, chart) = (&self.segments[number], self.chart(number));
        if self.is_flat(number) {
            return Default::default();
        }
        // One board is measured with the boards beside it.
        let reach = if segment.rect.size().max_element() > 1.0 { 0.4 } else { 0.0 };
        let within = segment.rect.grown(Vec2::splat(reach)).within(chart.rect);
        Pattern::measure(segment.anchor, within, |at, size| self.lightness(number, at, size))
    }
}

fn shown_area(chart: &Chart, segment: &Segment) -> f32 {
    segment.area * (0.03 + chart.openness)
}
