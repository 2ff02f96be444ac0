//! When each pane shatters. Its shards, and the dark room behind them, stay until its frame goes.

use super::{Building, Class, ORDERS, Part};
use crate::math::Bounds;
use crate::model::Model;
use crate::random::Dice;

/// Panes share this many sets of times, and the openings behind stuck-on windows have one more.
pub const SHATTERINGS: usize = 61;
const OPENING: usize = SHATTERINGS - 1;
/// The share of the panes that have shattered by each value of `missing`: those of ages 0.5 and 1.
const SHATTERED: [(f32, f32); 4] = [(0.0, 0.02), (0.3, 0.1), (0.9, 0.65), (1.0, 0.98)];
/// In meters: how far from its pane a poster may be, and its shortest side.
const POSTER_GAP: f32 = 0.08;
const POSTER_SIDE: f32 = 0.15;
/// What covers more of a pane than this is its frame or its blind.
const POSTER_SHARE: f32 = 0.7;
const GOLDEN_STEP: f32 = 0.618_034;

/// Gives each pane that isn't protected its set of times.
pub fn choose_shatterings(building: Building, parts: &mut [Part]) {
    let model = building.shape.soup.model;
    let mut next = 0;
    for part in parts.iter_mut().filter(|part| part.class == Class::Pane && part.bias(model) > -0.5)
    {
        let pane = building.windows.pane_of(part.donor as usize);
        part.shattering = Some(if pane.is_some_and(|pane| building.windows.is_opening(pane)) {
            OPENING as u8
        } else {
            next += 1;
            (next % OPENING) as u8
        });
    }
}

/// A sheet that is stuck on a pane goes when that shatters. Glazing bars are narrower, and stay.
pub fn drop_posters(model: &Model, parts: &[Part], values: &mut [[f32; ORDERS]]) {
    let panes: Vec<(Bounds, u8)> = parts
        .iter()
        .filter_map(|part| Some((part.bounds.grown(POSTER_GAP), part.shattering?)))
        .collect();
    for (part, values) in parts
        .iter()
        .zip(values)
        .filter(|(part, _)| part.class == Class::Trim && part.bias(model) > -0.5)
    {
        let size = part.bounds.size();
        let width = size.with_y(0.0).length();
        let is_sheet = width.min(size.y) > POSTER_SIDE && part.area > 0.5 * width * size.y;
        let holds = |pane: &&(Bounds, u8)| {
            pane.0.contains(part.bounds.min)
                && pane.0.contains(part.bounds.max)
                && width * size.y < POSTER_SHARE * face_of(pane.0.grown(-POSTER_GAP))
        };
        if let Some(&(_, number)) = is_sheet.then(|| panes.iter().find(holds)).flatten() {
            values
                .iter_mut()
                .zip(shattering(number.into()))
                .for_each(|(own, pane)| *own = own.min(pane));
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
        _ => (Dice::new(order as u64).roll() + number as f32 * GOLDEN_STEP).fract(),
    };
    let after = SHATTERED.iter().position(|step| step.0 > share).unwrap_or(SHATTERED.len() - 1);
    let ((from, early), (to, late)) = (SHATTERED[after - 1], SHATTERED[after]);
    early + (late - early) * (share - from) / (to - from)
}
