//! Doors, and the space that is kept clear at them.

mod scan;
mod walls;

use glam::{Affine3A, Vec3};
pub use scan::find;
use serde::{Deserialize, Serialize};

use super::{ClearZone, Host};
use crate::math::Bounds;

/// Kept clear, in meters: up from the threshold, out in front, and in behind.
const HEADROOM: f32 = 2.4;
const APPROACH: f32 = 1.6;
const DEPTH: f32 = 0.6;
/// Leaves may reach in from the sides by this much, which leaves room for the wind within 0.12 m.
const REACH_IN: f32 = 0.03;
/// A leaf that hangs over a door stays this far above the headroom, in the wind too.
const HEADROOM_MARGIN: f32 = 0.04;

/// Steps lead up to a ground-floor door of at most this height above the ground.
const MAX_PLINTH: f32 = 1.5;
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Door {
    /// The middle of its threshold, in the wall's outer face.
    pub sill: Vec3,
    /// Level, toward outdoors.
    pub normal: Vec3,
    pub width: f32,
    pub height: f32,
    pub is_on_ground_floor: bool,
}

impl Door {
    pub(super) fn marked(host: &Host, place: Affine3A) -> Door {
        let [across, up, out] = [0, 1, 2].map(|axis| Vec3::from(place.matrix3.col(axis)));
        let sill = Vec3::from(place.translation) - Vec3::Y * up.length() / 2.0;
        Door {
            sill,
            normal: out.with_y(0.0).normalize_or(Vec3::Z),
            width: across.length(),
            height: up.length(),
            is_on_ground_floor: host.clearance(sill) < MAX_PLINTH,
        }
    }

    pub fn across(&self) -> Vec3 {
        Vec3::Y.cross(self.normal)
    }

    pub(super) fn zone(&self) -> ClearZone {
        let half = (self.width / 2.0 - REACH_IN).max(REACH_IN);
        let below = if self.is_on_ground_floor { MAX_PLINTH } else { scan::RUNG };
        let extent = Bounds {
            min: Vec3::new(-half, -below, -DEPTH),
            max: Vec3::new(half, self.height.max(HEADROOM + HEADROOM_MARGIN), APPROACH),
        };
        ClearZone::spanning(self.sill, [self.across(), Vec3::Y, self.normal], extent)
    }

    fn overlaps(&self, other: &Door) -> bool {
        let apart = other.sill - self.sill;
        self.normal.dot(other.normal) > 0.8
            && apart.dot(self.across()).abs() < self.width.max(other.width) / 2.0
            && apart.dot(self.normal).abs() < 1.0
            && apart.y.abs() < scan::HEIGHTS[0]
    }
}

/// Keeps the first of those that are one door.
pub fn without_doubles(doors: impl Iterator<Item = Door>) -> Vec<Door> {
    doors.fold(Vec::new(), |mut kept, door| {
        if !kept.iter().any(|known: &Door| known.overlaps(&door)) {
            kept.push(door);
        }
        kept
    })
}
