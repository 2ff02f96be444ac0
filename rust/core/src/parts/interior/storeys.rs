//! Finds the heights of a hollow house's floors: under each row of windows, and across none.

use std::collections::BTreeMap;

use super::InteriorBuilder;
use crate::math::{Bounds, ramp};
use crate::parts::Class;
use crate::parts::plan::LEAST_ROOM;

/// A storey's least, usual and greatest height, in meters.
const STOREY: [f32; 3] = [2.45, 3.1, 5.6];
/// A sill is usually this many meters over its floor.
const SILL: f32 = 0.85;
/// A storey is where the model is hollow this many meters over its floor.
pub const PROBE: f32 = 0.35;
const HEADROOM: f32 = 1.5;
const SEARCH_STEP: f32 = 0.1;
const MAX_STOREYS: usize = 60;

pub struct Storey {
    pub height: f32,
    /// In rising order.
    pub nodes: Vec<usize>,
}

impl Storey {
    pub fn has(&self, node: Option<usize>) -> bool {
        node.is_some_and(|node| self.nodes.binary_search(&node).is_ok())
    }
}

/// From the ground floor up. There are none if the house has rooms of its own.
pub fn find(builder: &InteriorBuilder, house: &[usize], ground: f32) -> Vec<Storey> {
    let cell = builder.plan.lattice.cell;
    let hollow_at = |height: f32, nodes: &[usize]| {
        Vec::from_iter(nodes.iter().copied().filter(|&node| builder.is_hollow(node, height)))
    };
    let (windows, mut storeys, mut height) = (windows(builder, house), Vec::new(), ground);
    while storeys.len() < MAX_STOREYS {
        let nodes = hollow_at(height + if storeys.is_empty() { 1.0 } else { PROBE }, house);
        let standing = hollow_at(height + HEADROOM, &nodes).len();
        let is_most = !storeys.is_empty() || 2 * nodes.len() > house.len();
        if !is_most || (standing as f32) * cell * cell < LEAST_ROOM {
            break;
        }
        storeys.push(Storey { height, nodes });
        height = next_floor(height, &windows);
    }
    storeys
}

fn next_floor(last: f32, windows: &[Bounds]) -> f32 {
    let score = |height: f32| {
        let vote = |window: &Bounds| {
            let width = window.size().with_y(0.0).length();
            match (window.min.y + 0.05..window.max.y + 0.25).contains(&height) {
                true => -2.0 * width,
                false => width * ramp(0.9, 0.0, (window.min.y - height - SILL).abs()),
            }
        };
        // Of two rows of windows, the nearer counts.
        let votes = windows.iter().map(vote).sum::<f32>();
        votes / (1.0 + votes.abs() / 2.0) - 0.4 * (height - last - STOREY[1]).abs()
    };
    let tried = (0..).map(|step| last + STOREY[0] + SEARCH_STEP * step as f32);
    let scored = tried.take_while(|&own| own < last + STOREY[2]).map(|own| (score(own), own));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(last + STOREY[1], |best| best.1)
}

fn windows(builder: &InteriorBuilder, house: &[usize]) -> Vec<Bounds> {
    let around = Bounds::of(house.iter().map(|&node| builder.plan.point(node).with_y(0.0)));
    let around = around.grown(1.0 + builder.plan.lattice.cell);
    let mut windows = BTreeMap::new();
    for pane in builder.ruin.parts.iter().filter(|part| part.class == Class::Pane) {
        if pane.normal.y.abs() < 0.5 && around.contains(pane.center.with_y(0.0)) {
            let window = builder.building.windows.of(pane.donor as usize);
            windows
                .entry(window)
                .or_insert(Bounds::EMPTY)
                .extend([pane.bounds.min, pane.bounds.max]);
        }
    }
    windows.into_values().collect()
}
