//! Splits a chart into segments of one look, by statistical region merging (Nock and Nielsen): pixels
//! join in order of likeness while their regions' means agree. Joints and specks are then absorbed.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::charts::{Chart, NONE, Raster};
use super::rect::Rect;
use crate::surface::paint::{Sheen, to_opponent};

/// Regions join if their means are within the first, plus the second over the root of the smaller's pixels.
const ALIKE: [f32; 2] = [0.04, 0.2];
/// They also join if their means are within this many deviations of the larger, up to the second.
const WITHIN_PATTERN: [f32; 2] = [0.9, 0.13];
/// Or if the border between them is as soft as this, which is only shading.
const SOFT_BORDER: f32 = 0.022;
/// A region is a joint if it is on average fewer pixels wide than this, and a speck under these m² or pixels.
const JOINT_WIDTH: f32 = 1.45;
const SPECK: (f32, f32) = (0.008, 7.0);
const ROUNDS: usize = 3;
const BUCKETS: usize = 64;
/// How busy a pattern is, is measured over blocks of this many pixels a side, from steps of at most this.
const BLOCK: usize = 7;
const MAX_STEP: f32 = 0.05;
/// Its weight beside the color, and the most that it adds.
const BUSYNESS: [f32; 2] = [11.0, 0.17];
/// Less alpha than this is a hole.
const HOLE: f32 = 0.1;
/// A window's frame or stone surround is narrower than this, in meters.
const FRAME_WIDTH: f32 = 0.45;

/// A stretch of one look on a chart.
#[derive(Clone)]
pub struct Segment {
    pub chart: usize,
    pub rect: Rect,
    /// In m².
    pub area: f32,
    /// The mean, as [`to_opponent`] gives it.
    pub color: Vec3,
    /// The deviations of lightness and of hue.
    pub spread: Vec2,
    /// The mean step in lightness from pixel to pixel, across and down.
    pub steps: Vec2,
    /// The length of its border in meters, the share of that on the chart's rim, and the contrast along the rest.
    pub outline: f32,
    pub rim_share: f32,
    pub contrast: f32,
    /// A point inside it, near its middle.
    pub anchor: Vec2,
    pub alpha: f32,
    pub sheen: Sheen,
}

pub struct Segmented {
    pub segments: Vec<Segment>,
    /// For each pixel of the chart's raster, its place in `segments`, or [`NONE`].
    pub of_pixel: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Sums {
    parent: u32,
    count: f32,
    sum: Vec4,
    squares: f32,
}

struct Merger(Vec<Sums>);

/// Two regions, how many pixel sides they share, and the sum of the contrast over those.
type Border = ([u32; 2], f32, f32);

pub fn segment(chart: &Chart, number: usize) -> Segmented {
    let whole = || Segmented { segments: vec![whole_chart(chart, number)], of_pixel: Vec::new() };
    let Some(raster) = &chart.raster else { return whole() };
    let pixels = read(chart, raster);
    let mut merger = Merger::new(&pixels);
    let mut borders = merger.join_pixels(&pixels, raster.size.x as usize);
    let speck = (SPECK.0 / raster.pixel.element_product()).max(SPECK.1);
    for _ in 0..ROUNDS {
        borders = merger.gather(borders);
        merger.join_regions(&borders, speck);
    }
    Some(describe(chart, raster, number, &pixels, &mut merger))
        .filter(|found| !found.segments.is_empty())
        .unwrap_or_else(whole)
}

/// The color, and one number for all the other maps and for how busy the pattern is.
fn read(chart: &Chart, raster: &Raster) -> Vec<Option<Vec4>> {
    let material = chart.faces[0].paint.material;
    let has_maps = [&material.metallic, &material.roughness, &material.emission]
        .iter()
        .any(|amount| amount.map.is_some());
    let size = raster.pixel.max_element();
    let pixel = |(index, &face): (usize, &u32)| {
        let face = chart.faces.get(face as usize)?;
        let weights =
            face.weights(chart.rect.min + (raster.place(index).as_vec2() + 0.5) * raster.pixel);
        let (color, alpha) = face.paint.color(weights, size);
        let sheen = if has_maps { face.paint.sheen(weights, size) } else { Sheen::default() };
        let rest = 0.3 * (sheen.metallic + sheen.gloss + sheen.glow + 1.0 - alpha);
        (alpha >= HOLE).then(|| to_opponent(color).extend(rest))
    };
    let mut pixels: Vec<Option<Vec4>> = raster.faces.iter().enumerate().map(pixel).collect();
    add_busyness(&mut pixels, raster.size.x as usize);
    pixels
}

/// Tells shingles from plaster of the same color. Each pixel takes the calmest of the four blocks that
/// have it at a corner, so that the border of a plain area adds nothing.
fn add_busyness(pixels: &mut [Option<Vec4>], width: usize) {
    let height = pixels.len() / width;
    if width.min(height) < 4 * BLOCK {
        return;
    }
    let step = |at: usize| {
        let to = |other: usize| Some((pixels[at]?.x - (*pixels.get(other)?)?.x).abs());
        // A line has a step one way only, and is no pattern.
        to(at + 1).zip(to(at + width)).map_or(0.0, |(across, down)| across.min(down).min(MAX_STEP))
    };
    let mut sums = vec![0.0f32; (width + 1) * (height + 1)];
    for y in 0..height {
        let mut row = 0.0;
        for x in 0..width {
            row += step(y * width + x);
            sums[(y + 1) * (width + 1) + x + 1] = sums[y * (width + 1) + x + 1] + row;
        }
    }
    let block = |x: usize, y: usize| {
        let first = y.min(height - BLOCK) * (width + 1) + x.min(width - BLOCK);
        let last = first + BLOCK * (width + 1);
        sums[last + BLOCK] - sums[last] - sums[first + BLOCK] + sums[first]
    };
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let (left, top) = (x.saturating_sub(BLOCK - 1), y.saturating_sub(BLOCK - 1));
            let calmest = block(left, top).min(block(x, top)).min(block(left, y).min(block(x, y)));
            pixel.iter_mut().for_each(|own| {
                own.w += (BUSYNESS[0] * calmest / (BLOCK * BLOCK) as f32).min(BUSYNESS[1])
            });
        }
    }
}

impl Merger {
    fn new(pixels: &[Option<Vec4>]) -> Merger {
        let own = |(parent, pixel): (u32, &Option<Vec4>)| {
            let sum = pixel.unwrap_or_default();
            Sums { parent, count: 1.0, sum, squares: sum.length_squared() }
        };
        Merger((0..).zip(pixels).map(own).collect())
    }

    #[inline]
    fn root(&mut self, mut at: u32) -> u32 {
        while self.0[at as usize].parent != at {
            let above = self.0[self.0[at as usize].parent as usize].parent;
            (self.0[at as usize].parent, at) = (above, above);
        }
        at
    }

    /// Two roots, the larger first, and the distance between their means.
    #[inline]
    fn compare(&self, [a, b]: [u32; 2]) -> ([u32; 2], f32) {
        let (one, other) = (self.0[a as usize], self.0[b as usize]);
        let distance = (one.sum / one.count).distance(other.sum / other.count);
        (if one.count >= other.count { [a, b] } else { [b, a] }, distance)
    }

    #[inline]
    fn join(&mut self, [larger, smaller]: [u32; 2]) {
        let given = self.0[smaller as usize];
        self.0[smaller as usize].parent = larger;
        let own = &mut self.0[larger as usize];
        (own.count, own.sum) = (own.count + given.count, own.sum + given.sum);
        own.squares += given.squares;
    }

    /// Returns the sides of pixels that stay borders.
    fn join_pixels(&mut self, pixels: &[Option<Vec4>], width: usize) -> Vec<Border> {
        let mut buckets: [Vec<([u32; 2], f32)>; BUCKETS] = std::array::from_fn(|_| Vec::new());
        for (row, line) in pixels.chunks(width).enumerate() {
            for (column, own) in line.iter().enumerate() {
                let (Some(own), at) = (own, row * width + column) else { continue };
                let beside = [(line.get(column + 1), at + 1), (pixels.get(at + width), at + width)];
                for (theirs, other) in beside {
                    let Some(Some(theirs)) = theirs else { continue };
                    let step = own.distance(*theirs);
                    let bucket = ((step.sqrt() * BUCKETS as f32) as usize).min(BUCKETS - 1);
                    buckets[bucket].push(([at as u32, other as u32], step));
                }
            }
        }
        let mut borders = Vec::new();
        for &(pair, step) in buckets.iter().flatten() {
            let roots = pair.map(|at| self.root(at));
            if roots[0] != roots[1] {
                let (roots, distance) = self.compare(roots);
                if distance < ALIKE[0] + ALIKE[1] / self.0[roots[1] as usize].count.sqrt() {
                    self.join(roots);
                } else {
                    borders.push((roots, 1.0, step));
                }
            }
        }
        borders
    }

    /// One border for each two regions that meet, the most alike first.
    fn gather(&mut self, mut borders: Vec<Border>) -> Vec<Border> {
        borders.retain_mut(|(pair, ..)| {
            let [a, b] = pair.map(|at| self.root(at));
            *pair = [a.min(b), a.max(b)];
            a != b
        });
        borders.sort_by_key(|border| border.0);
        borders.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                (kept.1, kept.2) = (kept.1 + next.1, kept.2 + next.2);
            }
            is_same
        });
        borders.sort_by_cached_key(|border| self.compare(border.0).1.to_bits());
        borders
    }

    fn join_regions(&mut self, borders: &[Border], speck: f32) {
        let mut outlines = rustc_hash::FxHashMap::<u32, f32>::default();
        for (pair, length, _) in borders {
            pair.iter().for_each(|&root| *outlines.entry(root).or_default() += length);
        }
        for &(pair, length, contrast) in borders {
            let roots = pair.map(|at| self.root(at));
            if roots[0] == roots[1] {
                continue;
            }
            let (roots, distance) = self.compare(roots);
            let is_scrap = |root: &u32| {
                let count = self.0[*root as usize].count;
                outlines
                    .get(root)
                    .is_some_and(|outline| count < speck || 2.0 * count < JOINT_WIDTH * outline)
            };
            let larger = self.0[roots[0] as usize];
            let variance =
                larger.squares / larger.count - (larger.sum / larger.count).length_squared();
            let tolerance =
                (ALIKE[0] + WITHIN_PATTERN[0] * variance.max(0.0).sqrt()).min(WITHIN_PATTERN[1]);
            if roots.iter().any(is_scrap) || distance < tolerance || contrast < SOFT_BORDER * length
            {
                self.join(roots);
                // It is judged anew in the next round.
                roots.iter().for_each(|root| _ = outlines.remove(root));
            }
        }
    }
}

fn describe(
    chart: &Chart,
    raster: &Raster,
    number: usize,
    pixels: &[Option<Vec4>],
    merger: &mut Merger,
) -> Segmented {
    #[derive(Clone, Default)]
    struct Totals {
        count: f32,
        places: Vec2,
        squares: Vec2,
        steps: Vec2,
        rim: f32,
        border: f32,
        contrast: f32,
    }
    let (width, mut numbers) = (raster.size.x as usize, vec![NONE; pixels.len()]);
    let mut segments = Vec::new();
    let of_pixel: Vec<u32> = (0..pixels.len())
        .map(|at| {
            let root = merger.root(at as u32) as usize;
            if pixels[at].is_some() && numbers[root] == NONE {
                numbers[root] = segments.len() as u32;
                let Sums { sum, count, .. } = merger.0[root];
                segments.push(Segment::blank(number, sum.xyz() / count));
            }
            numbers[root]
        })
        .collect();
    let center = |at: usize| chart.rect.min + (raster.place(at).as_vec2() + 0.5) * raster.pixel;
    let inside = || pixels.iter().enumerate().filter_map(|(at, pixel)| Some((at, (*pixel)?)));
    let mut totals = vec![Totals::default(); segments.len()];
    for (at, pixel) in inside() {
        let (segment, own) =
            (&mut segments[of_pixel[at] as usize], &mut totals[of_pixel[at] as usize]);
        let (off, place, column) = (pixel.xyz() - segment.color, center(at), at % width);
        segment.rect = segment.rect.with(place);
        own.count += 1.0;
        own.places += place - chart.rect.min;
        own.squares += Vec2::new(off.x * off.x, off.y * off.y + off.z * off.z);
        let beside = [
            (column > 0).then(|| at - 1),
            (column + 1 < width).then_some(at + 1),
            at.checked_sub(width),
            Some(at + width),
        ];
        for (side, other) in beside.into_iter().enumerate() {
            match other.and_then(|other| Some((other, (*pixels.get(other)?)?))) {
                None => own.rim += 1.0,
                Some((other, theirs)) if of_pixel[other] == of_pixel[at] => {
                    own.steps[side / 2] += 0.5 * (theirs.x - pixel.x).abs();
                }
                Some((_, theirs)) => {
                    own.border += 1.0;
                    own.contrast += theirs.distance(pixel);
                }
            }
        }
    }
    // The anchor is like its segment, too, so that it is on no joint.
    let mut least = vec![f32::MAX; segments.len()];
    for (at, pixel) in inside() {
        let own = of_pixel[at] as usize;
        let middle = chart.rect.min + totals[own].places / totals[own].count;
        let cost = center(at).distance(middle) + pixel.xyz().distance(segments[own].color);
        if cost < least[own] {
            (least[own], segments[own].anchor) = (cost, center(at));
        }
    }
    for (segment, own) in segments.iter_mut().zip(totals) {
        segment.rect = segment.rect.grown(raster.pixel / 2.0);
        segment.area = own.count * raster.pixel.element_product();
        segment.spread = (own.squares / own.count).map(f32::sqrt);
        segment.steps = own.steps / own.count;
        segment.outline = (own.rim + own.border) * raster.pixel.element_sum() / 2.0;
        segment.rim_share = own.rim / (own.rim + own.border);
        segment.contrast = own.contrast / own.border.max(1.0);
        segment.read_maps(chart);
    }
    Segmented { segments, of_pixel }
}

fn whole_chart(chart: &Chart, number: usize) -> Segment {
    let spots = [[0.6, 0.2, 0.2], [0.2, 0.6, 0.2], [0.2, 0.2, 0.6]].map(Vec3::from);
    let size = chart.rect.size().min_element() / 2.0;
    let faces = chart.faces.iter().take(4);
    let colors = faces.flat_map(|face| spots.map(|at| to_opponent(face.paint.color(at, size).0)));
    let count = colors.clone().count() as f32;
    let color = colors.clone().sum::<Vec3>() / count;
    let squares = colors.map(|own| (own - color) * (own - color)).sum::<Vec3>() / count;
    let mut segment = Segment {
        rect: chart.rect,
        area: chart.area,
        spread: Vec2::new(squares.x, squares.y + squares.z).map(f32::sqrt),
        outline: 2.0 * chart.rect.size().element_sum(),
        anchor: chart.faces[0].center(),
        ..Segment::blank(number, color)
    };
    segment.read_maps(chart);
    segment
}

impl Segment {
    fn blank(chart: usize, color: Vec3) -> Segment {
        Segment {
            chart,
            rect: Rect::EMPTY,
            area: 0.0,
            color,
            spread: Vec2::ZERO,
            steps: Vec2::ZERO,
            outline: 0.0,
            rim_share: 1.0,
            contrast: 0.0,
            anchor: Vec2::ZERO,
            alpha: 1.0,
            sheen: Sheen::default(),
        }
    }

    fn read_maps(&mut self, chart: &Chart) {
        let face = chart.face_at(self.anchor).unwrap_or(&chart.faces[0]);
        let (weights, size) = (face.weights(self.anchor), self.width() / 2.0);
        (self.alpha, self.sheen) =
            (face.paint.color(weights, size).1, face.paint.sheen(weights, size));
    }

    /// That of a long strip, or half the side of a square, in meters.
    pub fn width(&self) -> f32 {
        2.0 * self.area / self.outline.max(1e-6)
    }

    /// Whether it is a narrow band round its rectangle, with no bars across.
    pub fn is_frame(&self) -> bool {
        let perimeter = 2.0 * self.rect.size().element_sum();
        self.width() < FRAME_WIDTH
            && self.fill() < 0.5
            && (1.35..2.0).contains(&(self.outline / perimeter))
    }

    /// The share of its rectangle that it fills.
    pub fn fill(&self) -> f32 {
        (self.area / self.rect.area().max(1e-12)).min(1.0)
    }
}
