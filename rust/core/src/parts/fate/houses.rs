//! Parts the model into houses that don't hold each other up, so that each falls by itself.

use super::supports::{Support, Supports};
use super::wings::wings;
use crate::math::Bounds;
use crate::mesh::Regions;
use crate::parts::{Lifetime, Part};

/// Sets of parts that are nearer than this, in meters, are one house.
const GAP: f32 = 1.0;
/// A set with less surface than this, in m², or less height than this, in meters, joins the nearest house.
const LEAST: [f32; 2] = [40.0, 2.0];

/// Some of the parts, numbered anew.
pub struct House {
    pub numbers: Vec<usize>,
    pub parts: Vec<Part>,
    pub supports: Supports,
    pub bounds: Bounds,
}

/// Each part is in one. A wing counts as a house, though it may lean on another.
pub fn houses(parts: &[Part], supports: &Supports, whole: Bounds) -> Vec<House> {
    let is_own =
        |part: usize| parts[part].lifetime != Lifetime::Protected || !supports.of[part].is_empty();
    let bonds = supports
        .of
        .iter()
        .enumerate()
        .flat_map(|(part, all)| all.iter().map(move |own| (part, own.part as usize)));
    let mut sets =
        Regions::new(parts.len(), bonds.filter(|&(_, support)| is_own(support))).members();
    let bounds_of = |set: &[usize]| Part::bounds_of(parts, set);
    let is_large = |set: &mut Vec<usize>| {
        set.iter().map(|&at| parts[at].area).sum::<f32>() > LEAST[0]
            && bounds_of(set).size().y > LEAST[1]
    };
    let large = Vec::from_iter(sets.extract_if(.., is_large));
    let boxes = Vec::from_iter(large.iter().map(|set| bounds_of(set)));
    let pairs = (0..boxes.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let joined =
        Regions::new(boxes.len(), pairs.filter(|&(a, b)| boxes[a].gap_to(&boxes[b]) < GAP));
    let mut members = vec![Vec::new(); joined.count.max(1)];
    large.into_iter().enumerate().for_each(|(at, set)| members[joined.of(at)].extend(set));
    let bounds = Vec::from_iter(
        members.iter().map(|set| if members.len() > 1 { bounds_of(set) } else { whole }),
    );
    for set in sets {
        let own = bounds_of(&set);
        let nearest = (0..bounds.len())
            .min_by(|a, b| bounds[*a].gap_to(&own).total_cmp(&bounds[*b].gap_to(&own)));
        members[nearest.unwrap_or(0)].extend(set);
    }
    let split = |(numbers, bounds): (Vec<usize>, Bounds)| {
        let all = house(parts, supports, numbers, bounds);
        let wing = |(own, bounds): (Vec<usize>, Bounds)| {
            house(parts, supports, own.iter().map(|&at| all.numbers[at]).collect(), bounds)
        };
        match wings(&all.parts, &all.supports, bounds) {
            wings if wings.len() > 1 => wings.into_iter().map(wing).collect(),
            _ => vec![all],
        }
    };
    members.into_iter().zip(bounds).flat_map(split).collect()
}

/// A support in another house is taken for ground, and is left out.
fn house(parts: &[Part], supports: &Supports, mut numbers: Vec<usize>, bounds: Bounds) -> House {
    numbers.sort_unstable();
    let own = |part: u32| numbers.binary_search(&(part as usize)).ok().map(|at| at as u32);
    let held = |&part: &usize| {
        let all = supports.of[part].iter();
        all.filter_map(|support| Some(Support { part: own(support.part)?, ..*support })).collect()
    };
    let supports = Supports {
        sequence: supports.sequence.iter().filter_map(|&part| own(part)).collect(),
        of: numbers.iter().map(held).collect(),
        is_spanning: numbers.iter().map(|&part| supports.is_spanning[part]).collect(),
        neighbors: numbers
            .iter()
            .map(|&part| supports.neighbors[part].iter().copied().filter_map(own).collect())
            .collect(),
    };
    House {
        parts: numbers.iter().map(|&part| parts[part].clone()).collect(),
        numbers,
        supports,
        bounds,
    }
}
