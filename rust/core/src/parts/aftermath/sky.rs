//! When the sky reaches each place indoors: once all that was over it, and round it, has gone.

use glam::Vec3;
use rayon::prelude::*;

use super::Grounds;
use crate::math::to_byte;
use crate::parts::plan::{Plan, STEPS, WAIST};
use crate::parts::{Class, Ruin};

/// Light spreads this many meters from under a hole, and comes this much of `missing` later for each.
const SPREAD: f32 = 3.0;
const DELAY_PER_METER: f32 = 0.16;
/// A byte's 255 stands for this value of `missing`, which is never reached.
pub const LATEST: f32 = 1.5;

pub fn covers(ruin: &Ruin, plan: &Plan) -> Vec<[Vec<u32>; 2]> {
    let lattice = &plan.lattice;
    let model = |node: usize| {
        let above = ruin.parts_on_ray(plan.point(node) + Vec3::Y * WAIST, Vec3::Y).into_iter();
        [above.map(|part| part as u32).collect(), Vec::new()]
    };
    let mut covers: Vec<[Vec<u32>; 2]> = (0..lattice.count()).into_par_iter().map(model).collect();
    for (number, part) in
        (0..).zip(&ruin.parts).filter(|own| own.1.is_interior && own.1.class == Class::Roof)
    {
        let corners = ruin.faces_of(number as usize).as_flattened().iter();
        let own = crate::math::Bounds::of(corners.map(|&point| lattice.locate(point).extend(0.0)));
        for y in own.min.y.ceil() as i32..=own.max.y as i32 {
            let nodes = (own.min.x.ceil() as i32..=own.max.x as i32)
                .filter_map(|x| lattice.node([x, y].into()));
            nodes
                .filter(|&node| part.center.y > plan.floors[node] + WAIST)
                .for_each(|node| covers[node][1].push(number));
        }
    }
    covers
}

/// As [`super::Aftermath::skies`].
pub fn openings(grounds: &Grounds, values: &[f32]) -> Vec<[u8; 2]> {
    let Plan { lattice, is_indoors, .. } = &grounds.plan;
    let last =
        |parts: &Vec<u32>| parts.iter().map(|&part| values[part as usize]).fold(0.0, f32::max);
    let own = |[model, floors]: &[Vec<u32>; 2]| [last(model), last(model).max(last(floors))];
    let mut times: Vec<[f32; 2]> = grounds.covers.iter().map(own).collect();
    let indoors = Vec::from_iter((0..times.len()).filter(|&node| is_indoors[node]));
    let neighbors =
        |node: usize| STEPS.into_iter().filter_map(move |step| lattice.beside(node, step));
    for pass in 0..(SPREAD / lattice.cell / 2.0).ceil() as usize {
        for at in 0..indoors.len() {
            let node = indoors[if pass % 2 == 0 { at } else { indoors.len() - 1 - at }];
            for other in neighbors(node).filter(|&other| is_indoors[other]) {
                times[node] = [0, 1].map(|at| {
                    times[node][at].min(times[other][at] + DELAY_PER_METER * lattice.cell)
                });
            }
        }
    }
    // The inner face of a wall may be nearest to a node outside.
    let shown = |node: usize| {
        let inner = neighbors(node).find(|&other| is_indoors[other] && !is_indoors[node]);
        times[inner.unwrap_or(node)].map(|time| to_byte(time / LATEST))
    };
    (0..times.len()).map(shown).collect()
}

impl Grounds {
    /// The added floors that are over a node.
    pub fn floors_over(&self, node: usize) -> impl Iterator<Item = usize> {
        self.covers[node][1].iter().map(|&part| part as usize)
    }

    /// Whether no floor is over this height.
    pub fn is_top_floor(&self, ruin: &Ruin, node: usize, height: f32) -> bool {
        let inner =
            STEPS.iter().filter_map(|&step| self.plan.lattice.beside(node, step)).chain([node]);
        let mut floors = inner.flat_map(|own| &self.covers[own][1]);
        floors.all(|&part| ruin.parts[part as usize].center.y < height)
    }
}
