//! A bay of a pitched roof whose ridge sags, and later falls.
//!
//! On each slope two triangles fold down about the lines from the middle of the eave to the ends of the bay.

use glam::Vec3;

use super::piece::{Fold, Piece};
use crate::parts::{Class, Lifetime, Part, Ruin};
use crate::random::Dice;
use crate::ranking::Ranking;

/// The ridge starts to sag at this `missing`, just before age 0.7. Most of its bay would have gone between the others.
const STARTS: f32 = 0.26;
const ENDS: [f32; 2] = [0.38, 0.95];
/// How far the normal of a pitched roof rises.
const PITCH: std::ops::Range<f32> = 0.35..0.97;
/// In meters: the shortest slope, half of the widest and of the narrowest bay, and a roof's depth with its rafters.
const LEAST_SLOPE: f32 = 1.8;
const HALF_BAY: [f32; 2] = [3.2, 1.5];
const DEPTH: f32 = 0.42;
/// The ridge sinks by this share of its slope's length, up to the second in meters.
const SAG: [f32; 2] = [0.16, 0.7];
const TRIES: usize = 16;

/// One side of the bay.
struct Slope {
    top: Vec3,
    normal: Vec3,
    /// From the top to the eave, and along the ridge to one end of the bay.
    down: Vec3,
    along: Vec3,
}

impl Slope {
    /// The one that `part` is in, under the ridge straight above that.
    fn of(parts: &[&Part], part: &Part, half: f32) -> Option<Slope> {
        let (normal, along) = (part.normal, Vec3::Y.cross(part.normal).try_normalize()?);
        let down = along.cross(normal);
        let in_line = parts.iter().filter(|own| {
            let offset = own.center - part.center;
            own.normal.dot(normal) > 0.9
                && offset.dot(normal).abs() < 0.25
                && offset.dot(along).abs() < 0.8
        });
        let [high, low] = in_line.fold([0.0f32; 2], |[high, low], own| {
            let (far, half) =
                ((own.center - part.center).dot(down), 0.5 * own.area.sqrt().min(0.8));
            [high.min(far - half), low.max(far + half)]
        });
        let (top, down, along) = (part.center + down * high, down * (low - high), along * half);
        (low - high > LEAST_SLOPE).then_some(Slope { top, normal, down, along })
    }

    /// From 1 at the top to 0 on the folds, and less beyond them or off the slope.
    fn share(&self, point: Vec3) -> f32 {
        let offset = point - self.top;
        let [down, along] =
            [self.down, self.along].map(|way| offset.dot(way) / way.length_squared());
        if offset.dot(self.normal).abs() < DEPTH && down > -0.12 {
            1.0 - down.max(0.0) - along.abs()
        } else {
            -1.0
        }
    }

    /// What takes the top down by the sag, about a line through `pivot` along `axis`.
    fn fold(&self, (pivot, axis): (Vec3, Vec3), top: Vec3, drops: f32) -> Fold {
        let sag = (SAG[0] * self.down.length()).min(SAG[1]) * self.share(top).max(0.0);
        let rise = axis.cross(top - pivot).dot(self.normal);
        Fold { pivot, turn: (-axis * sag / rise).clamp_length_max(0.4), drops }
    }
}

/// Its pieces. Their parts are brought forward to when it starts.
pub fn sag(ruin: &Ruin, values: &mut [f32], seed: u64) -> Vec<Piece> {
    let mut dice = Dice::new(seed + 7);
    let is_pitched = |own: &Part| {
        own.class == Class::Roof
            && !own.is_interior
            && !own.is_hidden
            && PITCH.contains(&own.normal.y)
    };
    let roof = Vec::from_iter(ruin.parts.iter().filter(|own| is_pitched(own)));
    let lasting = ruin
        .parts
        .iter()
        .zip(&*values)
        .filter(|(own, value)| is_pitched(own) && (ENDS[0]..ENDS[1]).contains(value));
    let seeds = Vec::from_iter(lasting.map(|own| own.0));
    let bay = |attempt: usize| {
        let half = HALF_BAY[0] + (HALF_BAY[1] - HALF_BAY[0]) * attempt as f32 / TRIES as f32;
        let near = Slope::of(&roof, seeds.get((dice.roll() * seeds.len() as f32) as usize)?, half)?;
        let mirrored = near.normal * Vec3::new(-1.0, 1.0, -1.0);
        let gap = |own: &Part| own.center.distance(near.top);
        let twins = roof.iter().filter(|own| own.normal.dot(mirrored) > 0.9 && gap(own) < 1.2);
        let far = Slope::of(&roof, twins.min_by(|a, b| gap(a).total_cmp(&gap(b)))?, half)?;
        let top = far.top + (near.top - far.top).project_onto(far.along);
        pieces(ruin, values, [near, Slope { top, ..far }])
    };
    let found = (0..TRIES).find_map(bay).unwrap_or_default();
    found.iter().flat_map(|piece| &piece.parts).for_each(|&part| values[part] = STARTS);
    found
}

/// `None` if something holds the ridge up there, or too little of it is left.
fn pieces(ruin: &Ruin, values: &[f32], slopes: [Slope; 2]) -> Option<Vec<Piece>> {
    let mut members = Vec::new();
    for (number, part) in
        ruin.parts.iter().enumerate().filter(|own| !own.1.is_interior && !own.1.is_hidden)
    {
        let side = usize::from((part.center - slopes[0].top).dot(slopes[0].down.with_y(0.0)) < 0.0);
        if slopes[side].share(part.center) > 0.0 {
            if part.class == Class::Wall && values[number] > STARTS
                || part.lifetime != Lifetime::Usual
            {
                return None;
            }
            members.push((number, side));
        }
    }
    let mut ends = Vec::from_iter(
        members
            .iter()
            .filter(|own| ruin.parts[own.0].class == Class::Roof)
            .map(|own| values[own.0]),
    );
    ends.sort_by(f32::total_cmp);
    let drops = *ends.get(ends.len() / 2).filter(|own| (ENDS[0]..ENDS[1]).contains(own))?;
    // What would have stayed holds up the roof round it.
    ends.get(ends.len() * 4 / 5).filter(|&&own| own < 1.0)?;
    members.retain(|own| values[own.0] > STARTS);

    let mut found = Vec::new();
    for (side, slope) in slopes.iter().enumerate() {
        let mut panels = [Vec::new(), Vec::new()];
        for &(number, _) in members.iter().filter(|own| own.1 == side) {
            let mut points = Vec::from(ruin.faces_of(number).as_flattened());
            points.sort_rising(|own| own.y);
            let (foot, top) = (*points.first()?, *points.last()?);
            if ruin.parts[number].class == Class::Rafter
                && slope.share(foot) < -0.1
                && top.y > foot.y + 0.5
            {
                // A long rafter turns about its own foot.
                let fold = slope.fold((foot, slope.along.normalize()), top, drops);
                found.push(Piece { parts: vec![number], fold: Some(fold) });
            } else {
                panels[usize::from((ruin.parts[number].center - slope.top).dot(slope.along) < 0.0)]
                    .push(number);
            }
        }
        for (mut parts, end) in panels.into_iter().zip([slope.along, -slope.along]) {
            parts.sort_by_key(|&part| ruin.parts[part].class != Class::Roof);
            let fold =
                slope.fold((slope.top + end, (slope.down - end).normalize()), slope.top, drops);
            found.push(Piece { parts, fold: Some(fold) });
        }
    }
    Some(found)
}
