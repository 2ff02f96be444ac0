//! How near each part is to breaking, after the hits and repairs so far. It doesn't depend on the age.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};

use super::record::{Command, Scar, Scars};
use crate::math::{Bounds, mean_scale};
use crate::model::Kind;
use crate::parts::{Class, Collapse, Part, Ruin};
use crate::ranking::Ranking;

pub const BROKEN: u16 = u16::MAX;
/// A pane has shattered by this, and its shards have gone at [`BROKEN`].
pub const SHATTERED: u16 = BROKEN / 2;
/// The strength that shatters a pane.
const GLASS: f32 = 0.05;
/// A hit is at its full strength but for this outer share of its radius.
const RIM: f32 = 0.35;
/// A scar of another cut takes in the middles within this many meters of its box.
const SCAR_MARGIN: f32 = 0.04;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Harm {
    pub part: u16,
    pub amount: u16,
    /// The numbers of the last commands that hit it, plus one, the latest first; or 0.
    pub hits: [u8; 3],
}

/// In the order of the parts.
#[derive(Clone, Default, PartialEq)]
pub struct Harms(pub Vec<Harm>);

/// The strength that breaks it.
fn toughness(part: &Part) -> f32 {
    match part.kind {
        // The model's own surface shelters them, so they last as long as any of that.
        _ if is_inner(part) => 1.0,
        Kind::Cloth | Kind::Plant => 0.1,
        Kind::Glass => 0.2,
        Kind::Wood => 0.35,
        Kind::Roof => 0.4,
        Kind::Plaster | Kind::Unknown | Kind::Unaged => 0.6,
        Kind::Brick => 0.7,
        Kind::Metal => 0.75,
        Kind::Masonry => 0.85,
        Kind::Concrete | Kind::Paving => 1.0,
    }
}

fn is_inner(part: &Part) -> bool {
    part.is_interior || part.class == Class::Rafter && part.area == 0.0
}

/// The side of a square that is as large as its face.
fn width(part: &Part) -> f32 {
    let size = part.bounds.size();
    let face = (size.with_y(0.0).length() * size.y).max(size.x * size.z).sqrt();
    if is_inner(part) { face.min(0.6) } else { face.min((2.0 * part.area).sqrt()) }
}

/// The parts in a command's ball, and how deep in it each reaches.
fn reached(ruin: &Ruin, command: Command) -> impl Iterator<Item = (usize, f32)> {
    (0..ruin.parts.len()).filter_map(move |part| {
        let distance = ruin.distance_to(part, command.center, command.radius)?;
        (!ruin.parts[part].is_hidden).then_some((part, command.radius - distance))
    })
}

impl Harm {
    pub fn is_broken(&self) -> bool {
        self.amount == BROKEN
    }
}

impl Harms {
    /// `command` is in the bake's space, and has this number in its record. Says whether it changed anything.
    pub fn apply(&mut self, ruin: &Ruin, command: Command, number: usize) -> bool {
        match command.strength {
            Some(strength) => self.hit(ruin, command, strength, number),
            None => self.repair(ruin, command),
        }
    }

    fn hit(&mut self, ruin: &Ruin, command: Command, strength: f32, number: usize) -> bool {
        let (known, mut has_changed) = (self.0.len(), false);
        for (part, depth) in reached(ruin, command) {
            let own = &ruin.parts[part];
            let force = |width: f32| {
                let share = (depth / width.max(RIM * command.radius)).min(1.0);
                strength * share * share
            };
            let at = self.0[..known]
                .binary_search_by_key(&part, |own| own.part.into())
                .unwrap_or_else(|_| {
                    self.0.push(Harm { part: part as u16, ..Harm::default() });
                    self.0.len() - 1
                });
            let harm = &mut self.0[at];
            let steps = |share: f32, of: u16| (share * f32::from(of)).ceil() as u16;
            let share = force(width(own) / 2.0) / toughness(own);
            let amount = match own.shattering {
                Some(_) => {
                    let cracked = harm.amount.saturating_add(steps(force(0.0) / GLASS, SHATTERED));
                    cracked
                        .min(SHATTERED)
                        .max(harm.amount)
                        .saturating_add(steps(share, SHATTERED + 1))
                }
                None => harm.amount.saturating_add(steps(share, BROKEN)),
            };
            // A scar has no room for the last bit.
            let amount = amount | u16::from(amount > 0);
            if std::mem::replace(&mut harm.amount, amount) != amount {
                harm.hits = [u8::try_from(number + 1).unwrap_or(0), harm.hits[0], harm.hits[1]];
                has_changed = true;
            }
        }
        self.0.retain(|own| own.amount > 0);
        self.0.sort_by_key(|own| own.part);
        self.0.shrink_to_fit();
        has_changed
    }

    /// Mends what is in the ball, and what that needs to stand.
    fn repair(&mut self, ruin: &Ruin, command: Command) -> bool {
        let count = self.0.len();
        let mut mended =
            BTreeSet::from_iter(reached(ruin, command).map(|own| own.0).take_while(|_| count > 0));
        self.0.retain(|own| !mended.contains(&own.part.into()));
        if !mended.is_empty() && self.broken().next().is_some() {
            let mut collapse = Collapse::new(ruin, 0, 0.0);
            collapse.knock_out(self.broken(), &[]);
            let mut waiting =
                Vec::from_iter(mended.iter().copied().filter(|&own| !collapse.stands(own)));
            while let Some(part) = waiting.pop() {
                waiting.extend(
                    ruin.supports_of(part)
                        .filter(|&own| !collapse.stands(own) && mended.insert(own)),
                );
            }
            self.0.retain(|own| !mended.contains(&own.part.into()));
        }
        self.0.len() != count
    }

    pub fn broken(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter(|own| own.is_broken()).map(|own| own.part.into())
    }

    /// `to_own` leads from the bake to the record's space.
    pub fn scars(&self, ruin: &Ruin, to_own: Affine3A) -> impl Iterator<Item = Scar> {
        self.0.iter().map(move |harm| {
            let part = &ruin.parts[usize::from(harm.part)];
            let bounds = part.bounds.moved(to_own);
            Scar {
                center: bounds.center(),
                size: bounds.size(),
                harm: harm.amount,
                is_inner: is_inner(part),
            }
        })
    }

    /// For each of a building's pieces. A scar goes to the part that it was made of, or else to all in its box.
    pub fn of_scars(scars: &Scars, pieces: &[(&Ruin, Affine3A)]) -> Vec<Harms> {
        let placed = pieces.iter().enumerate().flat_map(|(piece, &(ruin, to_own))| {
            let shown = ruin.parts.iter().enumerate().filter(|own| !own.1.is_hidden);
            shown.map(move |(part, own)| (own.bounds.moved(to_own), is_inner(own), piece, part))
        });
        let mut parts = Vec::from_iter(placed);
        parts.sort_rising(|own| own.0.center().x);
        let margin = pieces.first().map_or(0.0, |own| SCAR_MARGIN * mean_scale(own.1));
        let mut amounts = Vec::from_iter(pieces.iter().map(|own| vec![0u16; own.0.parts.len()]));
        for scar in scars.iter() {
            let within = |reach: Vec3| {
                let round = Bounds { min: scar.center - reach, max: scar.center + reach };
                let from = &parts[parts.partition_point(|own| own.0.center().x < round.min.x)..];
                let near = from.iter().take_while(move |own| own.0.center().x <= round.max.x);
                near.filter(move |own| own.1 == scar.is_inner && round.contains(own.0.center()))
            };
            let misfit = |own: &Bounds| {
                (own.size() - scar.size).length() + own.center().distance(scar.center)
            };
            let same = within(Vec3::splat(scars.slack()))
                .min_by(|a, b| misfit(&a.0).total_cmp(&misfit(&b.0)));
            let mut mark = |&(_, _, piece, part): &(Bounds, bool, usize, usize)| {
                amounts[piece][part] = amounts[piece][part].max(scar.harm);
            };
            match same {
                Some(same) => mark(same),
                None => within(scar.size / 2.0 + margin).for_each(mark),
            }
        }
        let harms = |amounts: Vec<u16>| {
            let harmed = (0..=u16::MAX).zip(amounts).filter(|own| own.1 > 0);
            Harms(harmed.map(|(part, amount)| Harm { part, amount, hits: [0; 3] }).collect())
        };
        amounts.into_iter().map(harms).collect()
    }
}
