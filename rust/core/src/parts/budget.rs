//! How many triangles a bake may add to a model.

use crate::math::Bounds;
use crate::mesh::{Regions, Soup};

/// At a detail of 1, a bake adds at most this many triangles to a house.
pub const TRIANGLE_BUDGET: usize = 54_000;
/// A larger model gets as many as it has, or this many for each m² of its surface, up to the second.
const BUDGET_PER_AREA: f32 = 26.0;
const MAX_BUDGET: f32 = 500_000.0;
/// A kit's piece gets this share of a house's.
const PIECE_SHARE: f32 = 0.35;
/// A model that is over this many meters across is a level, in which each house gets a house's budget.
const LEVEL_SIZE: f32 = 60.0;
/// A house's shells are at least this many meters wide, high and deep, and within the second of each other.
const HOUSE_SHELL: [f32; 2] = [2.0, 1.0];

pub fn budget(soup: &Soup, shells: &Regions) -> f32 {
    let area: f32 = soup.visible().map(|(_, triangle)| triangle.area).sum();
    // What is hidden or ornate needs no more blocks than the box round it.
    let size = soup.bounds.size();
    let area = area.min(size.x * size.z + 2.0 * size.y * (size.x + size.z));
    let houses = match soup.model.stacking {
        Some(_) => PIECE_SHARE,
        None if size.x.max(size.z) > LEVEL_SIZE => house_count(soup, shells).max(1) as f32,
        None => 1.0,
    };
    let wanted = (area * BUDGET_PER_AREA).max(soup.triangles.len() as f32);
    wanted.max(TRIANGLE_BUDGET as f32 * houses).min(MAX_BUDGET) * soup.model.ruin_detail
}

fn house_count(soup: &Soup, shells: &Regions) -> usize {
    let mut boxes = vec![Bounds::EMPTY; shells.count];
    soup.visible().for_each(|(index, triangle)| boxes[shells.of(index)].extend(triangle.points));
    boxes.retain(|own| own.size().min_element() > HOUSE_SHELL[0]);
    let pairs = (0..boxes.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let near = pairs.filter(|&(one, other)| boxes[one].gap_to(&boxes[other]) < HOUSE_SHELL[1]);
    Regions::new(boxes.len(), near).count
}
