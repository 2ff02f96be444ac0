//! When each pane shatters. Its shards, and the dark room behind them, stay until its frame goes.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Building, Class, ORDERS, Part};
use crate::math::Bounds;
use crate::model::Model;
use crate::random::Dice;

/// Panes share this many sets of times. The last two are for the building's largest pane, and for
/// the openings behind stuck-on windows.
pub const SHATTERINGS: usize = 61;
const LARGEST: usize = SHATTERINGS - 2;
const OPENING: usize = SHATTERINGS - 1;
/// A largest pane of this many m², such as a shop's, is among the first to go.
const LARGE_PANE: f32 = 2.0;
/// This share of a window's panes shatter at one time, so that some windows are wrecked and some whole.
const TOGETHER: f32 = 0.3;
/// The share of the panes that have shattered by each value of `missing`: those of ages 0.5 and 1.
const SHATTERED: [(f32, f32); 4] = [(0.0, 0.02), (0.3, 0.1), (0.9, 0.65), (1.0, 0.98)];
/// In meters: how far from its pane a poster may be, and its shortest side.
const POSTER_GAP: f32 = 0.15;
const POSTER_SIDE: f32 = 0.08;
/// What is more than this many times as long as it is wide is a bar.
const POSTER_ASPECT: f32 = 4.0;
/// What covers more of a pane than this is its frame or its blind.
const POSTER_SHARE: f32 = 0.7;
const GOLDEN_STEP: f32 = 0.618_034;

/// Gives each pane that isn't protected its set of times.
pub fn choose_shatterings(building: Building, parts: &mut [Part]) {
    let model = building.shape.soup.model;
    let windows = building.windows;
    let is_opening = |part: &Part| {
        windows.pane_of(part.donor as usize).is_some_and(|pane| windows.is_opening(pane))
    };
    let breaks = |part: &&mut Part| part.class == Class::Pane && part.bias(model) > -0.5;
    let (openings, mut panes): (Vec<_>, Vec<_>) =
        parts.iter_mut().filter(breaks).partition(|part| is_opening(part));
    openings.into_iter().for_each(|opening| opening.shattering = Some(OPENING as u8));
    // A kit's piece stands many times in one building.
    let largest = (0..panes.len())
        .filter(|&at| face_of(panes[at].bounds) > LARGE_PANE && model.stacking.is_none())
        .max_by(|&a, &b| face_of(panes[a].bounds).total_cmp(&face_of(panes[b].bounds)));
    panes[..largest.map_or(0, |at| at + 1)].reverse();
    let (mut next, mut of_window) = (0, BTreeMap::<_, Vec<(Bounds, u8)>>::new());
    for (number, pane) in (0..).zip(panes) {
        let others = of_window.entry(windows.of(pane.donor as usize)).or_default();
        let normal = building.shape.soup.triangles[pane.donor as usize].normal;
        let layer = others.iter().find(|other| are_layers(pane.bounds, other.0, normal));
        let shared = layer.or(others.first().filter(|_| Dice::new(number).roll() < TOGETHER));
        let own = match shared {
            Some(other) => other.1,
            None if number == 0 && largest.is_some() => LARGEST as u8,
            None => {
                next += 1;
                (next % LARGEST) as u8
            }
        };
        others.push((pane.bounds, own));
        pane.shattering = Some(own);
    }
}

/// Whether one pane is behind the other, where it would hide that the other has broken.
fn are_layers(one: Bounds, other: Bounds, normal: Vec3) -> bool {
    let apart = (one.center() - other.center()).reject_from_normalized(normal);
    apart.length() < 0.15 * face_of(one).max(face_of(other)).sqrt()
}

/// A sheet that is stuck on a pane goes when that shatters. Glazing bars are narrower, and stay.
pub fn drop_posters(model: &Model, parts: &[Part], values: &mut [[f32; ORDERS]]) {
    let gone = |(part, values): (&Part, &[f32; ORDERS])| {
        let shatters = shattering(part.shattering?.into());
        Some((
            part.bounds.grown(POSTER_GAP),
            std::array::from_fn(|order| values[order].min(shatters[order])),
        ))
    };
    let panes: Vec<(Bounds, [f32; ORDERS])> = parts.iter().zip(&*values).filter_map(gone).collect();
    for (part, values) in parts
        .iter()
        .zip(values)
        .filter(|(part, _)| part.class == Class::Trim && part.bias(model) > -0.5)
    {
        let (size, face) = (part.bounds.size(), face_of(part.bounds));
        let side = size.with_y(0.0).length().min(size.y);
        let is_sheet =
            side > POSTER_SIDE && face < POSTER_ASPECT * side * side && part.area > 0.5 * face;
        let holds = |pane: &&(Bounds, [f32; ORDERS])| {
            pane.0.contains(part.bounds.min)
                && pane.0.contains(part.bounds.max)
                && face < POSTER_SHARE * face_of(pane.0.grown(-POSTER_GAP))
        };
        if let Some(&(_, gone)) = is_sheet.then(|| panes.iter().find(holds)).flatten() {
            values.iter_mut().zip(gone).for_each(|(own, pane)| *own = own.min(pane));
        }
    }
}

/// The area of an upright sheet in these bounds.
fn face_of(bounds: Bounds) -> f32 {
    bounds.size().with_y(0.0).length() * bounds.size().y
}

/// For each order, the value of `missing` past which a pane has shattered.
pub fn shattering(number: usize) -> [f32; ORDERS] {
    std::array::from_fn(|order| shatters_at(number, order))
}

/// Steps of the golden ratio keep the shares right, however few panes there are.
pub fn shatters_at(number: usize, order: usize) -> f32 {
    let share = match number {
        OPENING => 0.0,
        LARGEST => Dice::new(order as u64).between([0.1, SHATTERED[1].0]),
        _ => (Dice::new(order as u64).roll() + number as f32 * GOLDEN_STEP).fract(),
    };
    let after = SHATTERED.iter().position(|step| step.0 > share).unwrap_or(SHATTERED.len() - 1);
    let ((from, early), (to, late)) = (SHATTERED[after - 1], SHATTERED[after]);
    early + (late - early) * (share - from) / (to - from)
}
