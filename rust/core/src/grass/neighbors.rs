//! What stands on the ground: buildings, other obstacles, and volumes that keep grass out.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use rustc_hash::FxBuildHasher;

use super::Footprint;
use super::footprint::{FootprintPlace, Verge};
use crate::math::{Bounds, UNIT_CUBE, axis_lengths, ramp};
use crate::model::hash_floats;

/// A half float holds every number below this.
pub const MAX_SLOTS: usize = 2048;

#[derive(Clone)]
pub struct GrassNeighbor {
    footprint: Arc<Footprint>,
    from_field: Affine3A,
    bounds: Bounds,
    /// Where the shader finds its neglect, or 0.
    slot: u16,
    /// Whether it may be unbuilt, so that the shader needs the blades under it.
    may_lift: bool,
    key: u64,
}

#[derive(Clone)]
pub struct KeepOut {
    from_field: Affine3A,
    /// In meters.
    size: Vec3,
    is_round: bool,
    fade: f32,
    bounds: Bounds,
}

#[derive(Clone, Default, Hash)]
pub struct Neighbors {
    pub standing: Vec<GrassNeighbor>,
    pub keep_outs: Vec<KeepOut>,
}

/// What they make of one blade.
#[derive(Clone, Copy)]
pub struct Clearance {
    /// The share of blades that is left.
    pub vigor: f32,
    /// The building that it is in or nearest to.
    pub slot: u16,
    pub is_inside: bool,
    /// In the field's space.
    pub verge: Verge,
}

impl GrassNeighbor {
    /// `key` is the footprint's, and `place` takes that to the field. `None` if it has no size.
    pub fn new(
        (footprint, key): (Arc<Footprint>, u64),
        place: Affine3A,
        slot: u16,
        may_lift: bool,
    ) -> Option<GrassNeighbor> {
        let (from_field, bounds) = (place.inverse(), footprint.bounds().moved(place));
        let may_lift = may_lift && slot > 0;
        (from_field.is_finite() && bounds.size().is_finite()).then_some(GrassNeighbor {
            footprint,
            from_field,
            bounds,
            slot,
            may_lift,
            key,
        })
    }
}

impl KeepOut {
    /// `place` takes a cube of side 1 round the origin to its box. `None` if it has no size.
    pub fn new(place: Affine3A, is_round: bool, fade: f32) -> Option<KeepOut> {
        let (from_field, size) = (place.inverse(), axis_lengths(place.matrix3));
        let bounds = UNIT_CUBE.moved(place).grown(fade);
        from_field.is_finite().then_some(KeepOut { from_field, size, is_round, fade, bounds })
    }

    pub fn touches(&self, bounds: &Bounds) -> bool {
        self.bounds.touches(bounds)
    }

    fn vigor(&self, point: Vec3) -> f32 {
        let local = self.from_field.transform_point3(point);
        let mut beyond = (local.abs() - 0.5).max(Vec3::ZERO) * self.size;
        if self.is_round {
            let share = (1.0 - 0.5 / local.xz().length()).max(0.0);
            beyond = (local * self.size * share).with_y(beyond.y);
        }
        ramp(0.0, self.fade.max(1e-6), beyond.length())
    }
}

impl Neighbors {
    pub(super) fn key(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }

    pub(super) fn near(&self, bounds: Bounds) -> Neighbors {
        let standing = self.standing.iter().filter(|neighbor| neighbor.bounds.touches(&bounds));
        let keep_outs = self.keep_outs.iter().filter(|volume| volume.touches(&bounds));
        Neighbors { standing: standing.cloned().collect(), keep_outs: keep_outs.cloned().collect() }
    }

    /// `None` where no blade can ever stand.
    #[inline]
    pub(super) fn judge(&self, point: Vec3) -> Option<Clearance> {
        let mut verdict = Clearance { vigor: 1.0, slot: 0, is_inside: false, verge: Verge::CLEAR };
        for keep_out in self.keep_outs.iter().filter(|volume| volume.bounds.contains(point)) {
            verdict.vigor = verdict.vigor.min(keep_out.vigor(point));
        }
        for neighbor in self.standing.iter().filter(|other| other.bounds.contains(point)) {
            let slot = neighbor.slot;
            match neighbor.footprint.place_of(neighbor.from_field.transform_point3(point)) {
                FootprintPlace::Inside if !neighbor.may_lift || verdict.is_inside => return None,
                FootprintPlace::Inside => verdict = Clearance { slot, is_inside: true, ..verdict },
                FootprintPlace::Outside(own) => {
                    let (back, verge) =
                        (neighbor.from_field.matrix3.transpose(), &mut verdict.verge);
                    verge.openness = verge.openness.min(own.openness);
                    verge.headroom = verge.headroom.min(own.headroom / back.y_axis.length());
                    if slot > 0 && !verdict.is_inside && own.nearness > verge.nearness {
                        let outward = (back * own.outward.extend(0.0).xzy()).xz();
                        (verge.nearness, verge.outward) =
                            (own.nearness, outward.normalize_or_zero());
                        verdict.slot = slot;
                    }
                }
            }
        }
        Some(verdict)
    }
}

impl Hash for GrassNeighbor {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.key, self.slot, self.may_lift).hash(hasher);
        hash_floats(self.from_field.to_cols_array(), hasher);
    }
}

impl Hash for KeepOut {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.is_round, self.fade.to_bits()).hash(hasher);
        hash_floats(self.from_field.to_cols_array(), hasher);
    }
}
