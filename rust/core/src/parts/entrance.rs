//! Picks each house's way in: a passage from the street to the middle of its ground floor.
//!
//! What is in the passage becomes a fitting, as a door is, so the wall over it holds without it.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::plan::{Plan, STEPS};
use super::{Building, Class, Facet, Finish, Part, Stuff};
use crate::math::{Bounds, against_segment};
use crate::surface::doorways;

/// In meters: a passage's width, and from how high over its floor to how high it is cleared.
pub const WIDTH: f32 = 1.7;
const HEIGHTS: [f32; 2] = [0.08, 2.4];
const HIGHEST_STEP: f32 = 0.7;
/// A floor of the model's stays in it, unless it rises more than this many meters over the passage's.
const HIGHEST_SILL: f32 = 0.25;
/// In m².
const LEAST_BREAK: f32 = 0.15;
/// A house of less than this many m², or lower than this many meters, would be all passage.
const LEAST_HOUSE: [f32; 2] = [7.0, 2.5];
/// How far in front of the wall it starts, in meters, and how much further it is kept clear.
const APPROACH: f32 = 1.2;
const LANE: f32 = 2.6;
/// What a passage costs, in m² of wall: a door saves the first, and each meter of its length costs the second.
const DOOR_GAIN: f32 = 9.0;
const METER_COST: f32 = 0.3;
/// One that leaves less than this many meters of wall to a corner costs the second more.
const PIER: f32 = 0.8;
const CORNER_COST: f32 = 14.0;
/// This many places are tried on each side of a house.
const TRIES: i32 = 40;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entrance {
    /// On the house's floor: in front of the wall, where it turns, and in the middle.
    pub path: [Vec3; 3],
    /// The parts that must go.
    pub parts: Vec<u32>,
}

impl Entrance {
    /// Level, from its middle line.
    pub fn distance(&self, point: Vec3) -> f32 {
        let point = point.with_y(self.path[0].y);
        let [start, turn, middle] = self.path;
        let street = start + (start - turn).normalize_or_zero() * LANE;
        against_segment(point, street, turn).1.min(against_segment(point, turn, middle).1)
    }
}

/// One for each house that is tall enough, and that isn't protected all round.
pub fn choose(
    building: Building,
    plan: &Plan,
    parts: &mut [Part],
    facets: &[Facet],
) -> Vec<Entrance> {
    let (model, lattice) = (building.shape.soup.model, &plan.lattice);
    let is_whole_house = model.stacking.is_none() && model.ruin_detail > 0.0;
    let houses = if is_whole_house { plan.houses() } else { Vec::new() };
    // In cells along the lattice, and in meters up.
    let boxed = |points: [Vec3; 3]| Bounds::of(points.map(|at| lattice.locate(at).extend(at.y)));
    let mut low: BTreeMap<u32, (Bounds, Vec<Bounds>)> = BTreeMap::new();
    // Not the stones and bars that stand out of a break.
    let counts =
        |facet: &&Facet| facet.finish != Finish::Core || facet.vector().length() > LEAST_BREAK;
    for facet in facets.iter().filter(counts) {
        let (own, floor) = (boxed(facet.points), plan.floors[lattice.nearest(facet.center())]);
        if own.min.z < floor + 2.0 * HEIGHTS[1] && !parts[facet.part as usize].is_hidden {
            let (all, each) = low.entry(facet.part).or_insert((Bounds::EMPTY, Vec::new()));
            all.extend([own.min, own.max]);
            each.push(own);
        }
    }
    let doors = doors(building, plan);
    let mut entrances = Vec::new();
    for house in houses {
        let middle = middle_of(plan, &house);
        let (floor, at) = (plan.floors[middle], lattice.place(middle));
        if (house.len() as f32) * lattice.cell * lattice.cell < LEAST_HOUSE[0]
            || building.shape.soup.bounds.max.y < floor + LEAST_HOUSE[1]
        {
            continue;
        }
        let around =
            Bounds::of(house.iter().map(|&node| lattice.place(node).as_vec2().extend(floor)));
        let around = around.grown((APPROACH + LANE + WIDTH) / lattice.cell + HEIGHTS[1]);
        let near = Vec::from_iter(low.iter().filter(|(_, own)| own.0.touches(&around)));
        let judge = |(step, turn): (IVec2, IVec2)| {
            let mut line = (0..).map_while(|far| lattice.node(turn + step * far));
            let wall = line.position(|node| !plan.is_indoors[node]).filter(|&far| far > 0)?;
            let inner = turn + step * (wall as i32 - 1);
            let pier = ((WIDTH / 2.0 + PIER) / lattice.cell).ceil() as i32;
            let beside = (-pier..=pier).map(|aside| lattice.node(inner + step.perp() * aside));
            let is_at_corner =
                !beside.into_iter().all(|node| node.is_some_and(|node| plan.is_indoors[node]));
            let wall = turn.as_vec2() + step.as_vec2() * (wall as f32 - 0.5);
            let path =
                [wall + step.as_vec2() * APPROACH / lattice.cell, turn.as_vec2(), at.as_vec2()];
            // A doorstep or a pavement may be higher than the room.
            let passed = (0..=(path[0].distance(path[1])) as i32)
                .filter_map(|far| lattice.node(turn + step * far));
            let floor = passed
                .map(|node| plan.floors[node])
                .fold(floor, f32::max)
                .min(floor + HIGHEST_STEP);
            let half = Vec2::splat(WIDTH / 2.0 / lattice.cell);
            let street = path[0] + step.as_vec2() * LANE / lattice.cell;
            let ground = plan.floors[lattice.nearest(lattice.point(street, floor))].min(floor);
            let legs = [
                (street, path[0], ground.midpoint(floor)),
                (path[0], path[1], floor),
                (path[1], path[2], floor),
            ]
            .map(|(from, to, low)| Bounds {
                min: (from.min(to) - half).extend(low + HEIGHTS[0]),
                max: (from.max(to) + half).extend(floor + HEIGHTS[1]),
            });
            let is_in = |own: &Bounds| legs.iter().any(|leg| leg.touches(own));
            let blocking =
                near.iter().filter(|(_, (all, each))| is_in(all) && each.iter().any(is_in));
            let blocking = Vec::from_iter(blocking.map(|(part, _)| **part).filter(|&part| {
                let own = &parts[part as usize];
                !own.is_floor || own.bounds.max.y > floor + HIGHEST_SILL
            }));
            let cost = |&part: &u32| match &parts[part as usize] {
                own if own.is_floor => 2.0 * own.area,
                own if own.bias(model) <= -0.5 => f32::INFINITY,
                own if own.is_chimney => CORNER_COST,
                own => own.area * (1.0 - own.bias(model)),
            };
            let off_door = doors.iter().map(|door| door.distance(wall) * lattice.cell);
            let gain = DOOR_GAIN * (1.0 - off_door.fold(1.0, f32::min));
            let length = (path[0].distance(path[1]) + path[1].distance(path[2])) * lattice.cell;
            let cost = blocking.iter().map(cost).sum::<f32>() + METER_COST * length - gain
                + CORNER_COST * f32::from(is_at_corner);
            let path = path.map(|place| lattice.point(place, floor));
            cost.is_finite().then_some((cost, Entrance { path, parts: blocking }))
        };
        let turns = STEPS.into_iter().flat_map(|step| {
            (-TRIES / 2..=TRIES / 2).map(move |aside| (step, at + step.perp() * aside))
        });
        let is_reached = |&(_, turn): &(IVec2, IVec2)| {
            let mut line =
                (0..=(turn - at).abs().max_element()).map(|far| at + (turn - at).signum() * far);
            line.all(|place| lattice.node(place).is_some_and(|node| plan.is_indoors[node]))
        };
        let best = turns.filter(is_reached).filter_map(judge).min_by(|a, b| a.0.total_cmp(&b.0));
        entrances.extend(best.map(|(_, entrance)| entrance));
    }
    let cleared = BTreeSet::from_iter(entrances.iter().flat_map(|own| &own.parts));
    for &number in cleared {
        let part = &mut parts[number as usize];
        (part.is_in_passage, part.is_floor) = (true, false);
        part.class = if part.class == Class::Wall { Class::Trim } else { part.class };
    }
    entrances
}

/// Takes out the bars that reach into a passage from the concrete beside it, and counts their faces.
pub fn remove_bars(entrances: &[Entrance], facets: &mut Vec<Facet>) -> usize {
    let is_in = |tip: Vec3| {
        entrances
            .iter()
            .any(|own| own.distance(tip) < WIDTH / 2.0 && tip.y < own.path[0].y + HEIGHTS[1])
    };
    facets.extract_if(.., |facet| facet.stuff == Stuff::Rebar && is_in(facet.points[2])).count()
}

/// The node that is nearest to the house's middle, among those with room round them.
fn middle_of(plan: &Plan, house: &[usize]) -> usize {
    let lattice = &plan.lattice;
    let place = |node: usize| lattice.place(node).as_vec2();
    let mean = house.iter().map(|&node| place(node)).sum::<Vec2>() / house.len() as f32;
    let reach = (WIDTH / lattice.cell).ceil() as i32;
    let score = |node: usize| {
        let round = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| IVec2::new(x, y)));
        let is_out =
            |step: &IVec2| lattice.beside(node, *step).is_none_or(|own| !plan.is_indoors[own]);
        place(node).distance(mean) + round.filter(is_out).count() as f32
    };
    let scored = house.iter().map(|&node| (score(node), node));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
}

/// On the lattice, the middles of the regions that have a door's size and reach down to the floor.
fn doors(building: Building, plan: &Plan) -> Vec<Vec2> {
    let all = doorways(&building.shape.soup, building.kinds, building.regions).into_iter();
    let low = all.filter(|door| {
        door.head.y - door.height < plan.floors[plan.lattice.nearest(door.head)] + 0.5
    });
    low.map(|door| plan.lattice.locate(door.head)).collect()
}
