//! Whether a part would tip over: a beam whose middle is outside all that still touches it, or a stack on one block.

use glam::{Vec2, Vec3Swizzles};

use super::contacts::Contacts;
use super::houses::House;
use super::sequence::is_batten;
use crate::parts::{Class, Part};

/// A beam's middle may be this many meters outside what holds it, or the second more than in the whole building.
const LEEWAY: [f32; 2] = [0.3, 0.15];
/// Two rafters lean on each other if their tops are within this many meters.
const RIDGE_GAP: f32 = 0.8;
/// A block goes once less than this share of its base stands.
const LEAST_BASE: f32 = 0.52;

/// Another part, and the least and the greatest corner, seen from above, of where it holds this one.
type Prop = (u32, [Vec2; 2]);

pub struct Balance {
    /// For each beam, fitting and patch of roof: its middle, its props, and how far outside those it may be.
    beams: Vec<(Vec2, Vec<Prop>, f32)>,
    /// For each block in the midst of a wall, the blocks beside it. Alone, it carries no others.
    beside: Vec<Vec<u32>>,
    /// For each block, those within two steps of it that are no higher.
    bases: Vec<Vec<u32>>,
}

impl Balance {
    /// `contacts` are by the whole model's numbers.
    pub fn new(house: &House, contacts: &Contacts) -> Balance {
        let House { parts, numbers, supports, .. } = house;
        let tops =
            Vec::from_iter((0..).zip(parts).filter_map(|(at, own)| Some((at, top_of(own)?))));
        let beam = |(number, part): (usize, &Part)| {
            let prop = |&(other, place): &(u32, crate::math::Bounds)| {
                let other = numbers.binary_search(&(other as usize)).ok()?;
                let own = &parts[other];
                let is_carried = supports.of[other].iter().any(|own| own.part as usize == number);
                // One that lies along it is no help.
                let is_timber = own.class == Class::Rafter
                    && !is_batten(own)
                    && (!is_carried || place.size().length() < RIDGE_GAP);
                let is_alike = own.class == Class::Roof && part.class == Class::Roof;
                let is_support = supports.of[number].iter().any(|own| own.part as usize == other);
                let holds = own.class == Class::Wall || is_timber || is_alike;
                let bears = is_support && (!is_batten(own) || part.class != Class::Rafter);
                (holds && (!is_carried || own.class <= part.class) || bears)
                    .then_some((other as u32, [place.min.xz(), place.max.xz()]))
            };
            let hangs = part.class != Class::Wall && !supports.of[number].is_empty();
            let touching = contacts[numbers[number]].iter().filter(|_| hangs);
            let mut props = Vec::from_iter(touching.filter_map(prop));
            if let Some(top) = top_of(part).filter(|_| hangs) {
                let twins = tops.iter().filter(|(other, there)| {
                    parts[*other as usize].front.dot(part.front) < 0.5
                        && there.distance(top) < RIDGE_GAP
                });
                props.extend(twins.map(|twin| (twin.0, [top; 2])));
            }
            let whole = outside(part.center.xz(), props.iter());
            (part.center.xz(), props, LEEWAY[0].max(whole + LEEWAY[1]))
        };
        let beside = |(number, part): (usize, &Part)| {
            let is_beside = |other: &&u32| {
                let own = &parts[**other as usize];
                own.class == Class::Wall
                    && (own.center.y - part.center.y).abs() < 0.4 * part.bounds.size().y
            };
            let all = Vec::from_iter(supports.neighbors[number].iter().filter(is_beside).copied());
            let is_amid = part.class == Class::Wall && part.kind.is_mineral() && all.len() > 1;
            if is_amid && !part.is_chimney { all } else { Vec::new() }
        };
        let base = |(number, part): (usize, &Part)| {
            let walls = |at: usize| {
                supports.neighbors[at]
                    .iter()
                    .copied()
                    .filter(|&own| parts[own as usize].class == Class::Wall)
            };
            let near = walls(number).filter(|_| part.class == Class::Wall && !part.is_chimney);
            let mut all = Vec::from_iter(near.flat_map(|own| walls(own as usize).chain([own])));
            all.retain(|&own| {
                own as usize != number && parts[own as usize].center.y < part.bounds.max.y
            });
            all.sort_unstable();
            all.dedup();
            all
        };
        Balance {
            bases: parts.iter().enumerate().map(base).collect(),
            beams: parts.iter().enumerate().map(beam).collect(),
            beside: parts.iter().enumerate().map(beside).collect(),
        }
    }

    pub fn tips(&self, part: usize, stands: impl Fn(usize) -> bool) -> bool {
        let (middle, props, leeway) = &self.beams[part];
        !props.is_empty()
            && outside(*middle, props.iter().filter(|prop| stands(prop.0 as usize))) > *leeway
    }

    /// Whether it is a block on a thin remnant of wall.
    pub fn is_perched(&self, part: usize, stands: impl Fn(usize) -> bool) -> bool {
        let base = &self.bases[part];
        (base.iter().filter(|&&other| stands(other as usize)).count() as f32)
            < LEAST_BASE * base.len() as f32
    }

    /// Whether it is a block that has lost all those beside it.
    pub fn is_neck(&self, part: usize, stands: impl Fn(usize) -> bool) -> bool {
        let beside = &self.beside[part];
        !beside.is_empty() && !beside.iter().any(|&other| stands(other as usize))
    }
}

fn outside<'a>(point: Vec2, props: impl Iterator<Item = &'a Prop>) -> f32 {
    let round = props.map(|prop| prop.1).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    round.map_or(f32::INFINITY, |[low, high]| point.distance(point.max(low).min(high)))
}

/// The upper end of a rafter that slopes, seen from above.
fn top_of(part: &Part) -> Option<Vec2> {
    let size = part.bounds.size();
    let run = size.dot(part.front.abs());
    (part.class == Class::Rafter && !is_batten(part) && size.y > 0.3)
        .then(|| (part.center - part.front * run / 2.0).xz())
}
