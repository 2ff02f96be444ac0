//! Judges which unit a model is in, by its height, its doors, its storeys and the usual units.
//!
//! Doors and storeys are found by their proportions alone, on a copy of a fixed size.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::materials::Materials;
use super::textured::Layout;
use crate::mesh::{Shape, Soup};
use crate::model::Model;
use crate::ranking::Ranking;

/// Meters per unit, and how much less likely each is than meters, as a natural logarithm.
const UNITS: [(f32, f32); 6] =
    [(1.0, 0.0), (0.01, 2.0), (0.0254, 2.6), (0.001, 3.0), (0.1, 3.6), (0.3048, 4.0)];
/// The same for a miniature, or a model in no unit at all.
const ANY_UNIT: f32 = 5.5;
/// A usual value in meters, and its deviation as a natural logarithm.
const HEIGHT: [f32; 2] = [8.5, 0.62];
const DOOR: [f32; 2] = [2.15, 0.25];
const STOREY: [f32; 2] = [3.1, 0.22];
/// What one door or storey that fits no scale costs, since it may be none.
const MISTAKEN: f32 = 2.6;
/// In meters. A model of a height between these needs no other scale, and nothing outside the others is a building.
const BELIEVABLE: [f32; 2] = [2.2, 45.0];
const POSSIBLE: [f32; 2] = [0.3, 900.0];
/// What is this many times as long as it is high, or as it is thick, is a wall, a fence or a floor.
const SLENDER: f32 = 4.0;
/// A door or a window differs from the main wall by this much in color.
const UNLIKE_WALL: f32 = 0.1;
/// The copy's area in m².
const COPY_AREA: f32 = 900.0;
/// A denser model is judged by its height alone.
const MAX_TRIANGLES: usize = 120_000;

/// Whether no building is of this size in meters.
pub fn is_absurd_size(size: Vec3) -> bool {
    size.y > POSSIBLE[1] || size.max_element() < POSSIBLE[0] && is_bulky(size)
}

fn is_bulky(size: Vec3) -> bool {
    size.x.max(size.z) < SLENDER * size.min_element()
}

/// Whether it needs no scale. Only its meshes are read for that.
pub fn is_believable(model: &Model) -> bool {
    needs_no_scale(Soup::new(model).bounds.size())
}

fn needs_no_scale(size: Vec3) -> bool {
    let is_too_small = size.y < BELIEVABLE[0] && is_bulky(size);
    !size.is_finite() || size.y < BELIEVABLE[1] && !is_too_small
}

/// The meters per unit that make a model a believable building; 1 if it is one as it is.
pub fn likely_meters_per_unit(model: &Model) -> f32 {
    let soup = Soup::new(model);
    let size = soup.bounds.size();
    if needs_no_scale(size) {
        return 1.0;
    }
    let [door, storey] = match soup.triangles.len() <= MAX_TRIANGLES {
        true => measure(&soup),
        false => [None; 2],
    };
    let misfit = |value: f32, [usual, deviation]: [f32; 2]| {
        0.5 * (libm::logf(value / usual) / deviation).powi(2)
    };
    let cost = |&(meters, rarity): &(f32, f32)| {
        // Towers are rare, but far less so than huts that no one could stand in.
        let height = misfit(size.y * meters, HEIGHT);
        let height =
            if size.y * meters > HEIGHT[0] { 2.0 * libm::log1pf(height / 2.0) } else { height };
        let found = [(door, DOOR), (storey, STOREY)].into_iter();
        let found = found.filter_map(|(found, usual)| {
            found.map(|(units, trust)| misfit(units * meters, usual).min(trust))
        });
        let is_impossible = size.y * meters < BELIEVABLE[0] || size.y * meters > POSSIBLE[1];
        rarity + height + found.sum::<f32>() + if is_impossible { 100.0 } else { 0.0 }
    };
    let fitted = [(Some((size.y, 0.0)), HEIGHT), (door, DOOR), (storey, STOREY)].into_iter();
    let fitted = fitted.filter_map(|(found, usual)| Some((rounded(usual[0] / found?.0), ANY_UNIT)));
    UNITS
        .into_iter()
        .chain(fitted)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
        .map_or(1.0, |best| best.0)
}

/// To two digits, or to a whole number from 4 up.
fn rounded(value: f32) -> f32 {
    let step =
        libm::exp10f(libm::log10f(value / 4.0).floor().max(libm::log10f(value).floor() - 1.0));
    (value / step).round() * step
}

/// The heights of a door and of a storey in the model's units, each with what it costs to doubt it.
fn measure(soup: &Soup) -> [Option<(f32, f32)>; 2] {
    let area: f32 =
        soup.visible().filter(|entry| !soup.is_stray(entry.1)).map(|entry| entry.1.area).sum();
    let scale = (COPY_AREA / area).sqrt();
    if !scale.is_normal() {
        return [None; 2];
    }
    let resize =
        Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(-soup.bounds.min);
    let copy = soup.model.clone().moved(resize);
    let shape = Shape::new(Soup::new(&copy));
    let mut materials = Materials::new(&shape);
    materials.all.iter_mut().for_each(|used| used.is_classified = true);
    let layout = Layout::new(&shape, &materials);
    let height = shape.soup.bounds.size().y;

    let upright = |number: &usize| {
        layout.chart(*number).normal.y.abs() < 0.2 && layout.chart(*number).openness > 0.0
    };
    let Some(wall) = layout.order.iter().copied().find(upright) else { return [None; 2] };
    let (mut doors, mut columns) = (Vec::new(), BTreeMap::<_, Vec<(f32, f32, f32)>>::new());
    for number in (0..layout.segments.len()).filter(upright) {
        let (chart, segment) = (layout.chart(number), &layout.segments[number]);
        // A modeled door or window is a whole chart, however its picture is split.
        let is_first = number == layout.segments_of(segment.chart).start;
        let whole = (is_first && layout.segments_of(segment.chart).len() > 1)
            .then_some((chart.rect, chart.area));
        for (rect, area) in [(segment.rect, segment.area)].into_iter().chain(whole) {
            let size = rect.size();
            let is_like_wall = segment.color.distance(layout.segments[wall].color) < UNLIKE_WALL;
            if is_like_wall
                || area < 0.7 * rect.area()
                || area > 0.02 * COPY_AREA
                || size.min_element() < 0.2
            {
                continue;
            }
            let bottom = layout.anchor(&shape, number).1.y - (rect.max.y - segment.anchor.y);
            if (1.3..3.2).contains(&(size.y / size.x))
                && bottom < 0.3 * size.y
                && size.y < 0.75 * height
            {
                doors.push((size.y, area));
            }
            let facing = (chart.normal * 4.0).round().as_ivec3().to_array();
            let span = [rect.min.x, rect.max.x, size.y].map(|at| (at / 0.25).round() as i32);
            columns
                .entry((layout.group(number), facing, span))
                .or_default()
                .push((bottom, size.y, area));
        }
    }
    // Windows of one size above each other, with wall between them.
    let mut storeys = Vec::new();
    for column in columns.values_mut() {
        column.sort_rising(|own| own.0);
        let rises = column.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[0]));
        storeys.extend(
            rises
                .filter(|(rise, own)| (1.25..4.0).contains(&(rise / own.1)))
                .map(|(rise, own)| (rise, own.2)),
        );
    }
    // What repeats within a door's height is blocks or boards.
    let door = weighted_median(doors.clone()).unwrap_or(0.0);
    storeys.retain(|&(rise, _)| rise > 0.9 * door);
    let storeys = if storeys.len() >= 3 { storeys } else { Vec::new() };
    [doors, storeys].map(|found| {
        let trust = MISTAKEN + 0.5 * libm::logf(found.len() as f32);
        weighted_median(found).map(|meters| (meters / scale, trust))
    })
}

fn weighted_median(mut values: Vec<(f32, f32)>) -> Option<f32> {
    values.sort_rising(|own| own.0);
    let mut rest = values.iter().map(|value| value.1).sum::<f32>() / 2.0;
    let middle = values.iter().find(|value| {
        rest -= value.1;
        rest <= 0.0
    });
    middle.map(|value| value.0)
}
