//! Brings down what overhangs by more than its kind can span.
//!
//! Each standing part has the box, seen from above, through which its load goes straight down to the ground.

use glam::{Vec2, Vec3Swizzles};

use super::supports::{ANY_SIDE, Supports};
use crate::model::Kind;
use crate::parts::{Class, Part};

/// The values of `missing` at which it is judged: the first, and the step. They include those of ages 0.8 and 1.
const JUDGED: [f32; 2] = [0.155, 0.055];
/// A part may overhang this many meters more than it does in the whole building.
const SLACK: f32 = 0.15;

/// How far a part's nearer half may be from where it is borne, in meters.
fn span(part: &Part) -> f32 {
    match (part.class, part.kind) {
        (Class::Wall, Kind::Concrete) => 0.7,
        (Class::Wall, kind) if kind.is_mineral() => 0.3,
        (_, Kind::Metal) | (Class::Roof | Class::Rafter, _) => 1.3,
        _ => 0.8,
    }
}

pub struct Spans<'a> {
    parts: &'a [Part],
    supports: &'a Supports,
    allowed: Vec<f32>,
}

impl<'a> Spans<'a> {
    pub fn new(parts: &'a [Part], supports: &'a Supports) -> Spans<'a> {
        let mut spans = Spans { parts, supports, allowed: vec![0.0; parts.len()] };
        let mut borne = vec![[Vec2::ZERO; 2]; parts.len()];
        for part in supports.sequence.iter().map(|&part| part as usize) {
            let own = spans.overhang(part, &mut borne, |_| true);
            spans.allowed[part] = span(&parts[part]).max(own + SLACK);
        }
        spans
    }

    /// What the user's `biases` protect stays, with all that holds it.
    pub fn enforce(&self, values: &mut [f32], biases: &[f32]) {
        let mut is_needed = Vec::from_iter(biases.iter().map(|&bias| bias < 0.0));
        for part in self.supports.sequence.iter().rev().map(|&part| part as usize) {
            for support in self.supports.of[part].iter().map(|support| support.part as usize) {
                is_needed[support] |= is_needed[part] && values[support] >= values[part];
            }
        }
        let mut borne = vec![[Vec2::ZERO; 2]; values.len()];
        for time in
            (0..).map(|step| JUDGED[0] + JUDGED[1] * step as f32).take_while(|&own| own < 1.0)
        {
            for part in self.supports.sequence.iter().map(|&part| part as usize) {
                if values[part] < time {
                    continue;
                }
                let overhang = self.overhang(part, &mut borne, |other| values[other] >= time);
                if overhang > self.allowed[part] && !is_needed[part] {
                    // With the last support that it lost, if that was since it was last judged.
                    let lost = self.supports.of[part].iter().map(|own| values[own.part as usize]);
                    values[part] = lost.filter(|&own| own < time).fold(time - JUDGED[1], f32::max);
                }
                values[part] = values[part].min(self.supports.hold(part, values));
            }
        }
    }

    /// Notes the part's own box too.
    fn overhang(
        &self,
        part: usize,
        borne: &mut [[Vec2; 2]],
        stands: impl Fn(usize) -> bool,
    ) -> f32 {
        let (own, all) = (self.parts[part].bounds, &self.supports.of[part]);
        let under = all.iter().filter(|own| own.sides & ANY_SIDE > 0 && stands(own.part as usize));
        let boxes = under.map(|support| borne[support.part as usize]);
        let [low, high] = boxes
            .reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])])
            .unwrap_or([own.min.xz(), own.max.xz()]);
        borne[part] = [own.min.xz(), own.max.xz()].map(|corner| corner.max(low).min(high));
        let (center, quarter) = (own.center().xz(), own.size().xz() / 4.0);
        ((low - center).max(center - high) - quarter).max(Vec2::ZERO).length()
    }
}
