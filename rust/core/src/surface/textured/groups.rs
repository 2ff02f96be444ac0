//! Gathers segments that look alike, all over the building, so that a strip of wall between two
//! windows is judged with the rest of the wall.

use glam::Vec3;

use super::segments::Segment;

/// Segments of one material are alike within this distance, of their colors and their spreads.
const ALIKE: f32 = 0.075;
const MAX_PER_MATERIAL: usize = 64;
/// A face whose normal rises or falls less than this is a wall.
const WALL_SLOPE: f32 = 0.3;

pub struct Groups {
    pub of_segment: Vec<u32>,
    /// Each group's segment that shows most.
    pub leaders: Vec<usize>,
    /// For each group, the first one of its material.
    pub main_of: Vec<usize>,
    pub slopes: Vec<Slope>,
}

/// One texture is often a wall here and a roof there, so these are never in one group.
#[derive(Clone, Copy, PartialEq)]
pub enum Slope {
    Underside,
    Wall,
    Top,
}

impl Slope {
    pub fn of(normal: Vec3) -> Slope {
        match normal.y {
            WALL_SLOPE.. => Slope::Top,
            rise if rise > -WALL_SLOPE => Slope::Wall,
            _ => Slope::Underside,
        }
    }
}

impl Groups {
    /// `order` has the segments that show most first.
    pub fn new(
        segments: &[Segment],
        order: &[usize],
        material_and_slope: impl Fn(usize) -> (usize, Slope),
    ) -> Groups {
        let mut groups = Groups {
            of_segment: vec![0; segments.len()],
            leaders: Vec::new(),
            main_of: Vec::new(),
            slopes: Vec::new(),
        };
        let mut of_material: Vec<Vec<usize>> = Vec::new();
        for &number in order {
            let (material, slope) = material_and_slope(number);
            of_material.resize(of_material.len().max(material + 1), Vec::new());
            let known = &mut of_material[material];
            let distances =
                known.iter().filter(|&&group| groups.slopes[group] == slope).map(|&group| {
                    (distance(&segments[number], &segments[groups.leaders[group]]), group)
                });
            let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0));
            let group =
                match nearest.filter(|found| found.0 < ALIKE || known.len() >= MAX_PER_MATERIAL) {
                    Some((_, group)) => group,
                    None => {
                        known.push(groups.leaders.len());
                        groups.leaders.push(number);
                        groups.slopes.push(slope);
                        groups.main_of.push(known[0]);
                        groups.leaders.len() - 1
                    }
                };
            groups.of_segment[number] = group as u32;
        }
        groups
    }

    /// How unlike two groups look.
    pub fn distance(&self, segments: &[Segment], one: usize, other: usize) -> f32 {
        distance(&segments[self.leaders[one]], &segments[self.leaders[other]])
    }
}

fn distance(one: &Segment, other: &Segment) -> f32 {
    let (ours, theirs) = (one.sheen, other.sheen);
    let maps = (ours.metallic - theirs.metallic).abs()
        + (ours.gloss - theirs.gloss).abs()
        + (ours.glow - theirs.glow).abs();
    one.color.distance(other.color) + 0.8 * one.spread.distance(other.spread) + 0.2 * maps
}
