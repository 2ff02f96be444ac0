//! Which of a building's parts are in their places: a pure function of its bake and a few numbers.
//!
//! Drawing, collision and queries all ask this, so that they agree. The shaders do the same sums.

use crate::math::ramp;
use crate::parts::Ruin;

/// On a building that assembles, vines grow in from this progress.
const VINES_FROM: f32 = 0.92;

/// How a building's parts fly into their places, in the units of `shaders/assembly.gdshaderinc`.
#[derive(Clone, Copy, PartialEq)]
pub struct Assembly {
    pub progress: f32,
    pub flying_share: f32,
    pub drop: f32,
    pub swing: f32,
    pub push: f32,
    pub turn: f32,
    pub warp: f32,
    pub dissolve: f32,
}

impl Assembly {
    /// At rest, with the motion that an assembler starts with.
    pub const USUAL: Assembly = Assembly {
        progress: 1.0,
        flying_share: 0.16,
        drop: 1.0,
        swing: 1.2,
        push: 1.2,
        turn: 150f32.to_radians(),
        warp: 0.12,
        dissolve: 1.0,
    };

    pub fn is_moving(&self) -> bool {
        self.progress < 1.0
    }

    /// The farthest that any part of a ruin drops in flight, and reaches from its pivot.
    pub fn extents(ruin: &Ruin) -> [f32; 2] {
        ruin.flights.iter().fold([0.0; 2], |[fall, radius], flight| {
            [fall.max(flight.pivot.y - flight.ground + flight.radius), radius.max(flight.radius)]
        })
    }

    /// How far a part in flight may then be from its place, in meters.
    pub fn reach(&self, [fall, radius]: [f32; 2]) -> f32 {
        fall * self.drop + 2.0 * radius + self.swing + self.push
    }
}

/// Everything that decides which parts are in their places.
#[derive(Clone, Copy, PartialEq)]
pub struct Condition {
    /// Which of the bake's orders of falling the seed has picked.
    pub order: usize,
    pub missing: f32,
    /// Of its assembly, and the share of the parts that are in the air at once.
    pub progress: f32,
    pub flying_share: f32,
    /// Whether what has fallen is kept.
    pub has_rubble: bool,
    /// How much higher a kit's piece stands than it was baked, in meters. What falls from it lies on the ground.
    pub rise: f32,
    /// The stamp of its damage, which says the rest.
    pub damage: u64,
}

impl Default for Condition {
    fn default() -> Condition {
        Condition {
            order: 0,
            missing: 0.0,
            progress: 1.0,
            flying_share: 1.0,
            has_rubble: true,
            rise: 0.0,
            damage: 0,
        }
    }
}

impl Condition {
    /// Whether a part is in its place, but for hits: neither gone, nor still to land.
    pub fn stands(&self, ruin: &Ruin, part: usize) -> bool {
        let lands_at = self.flying_share + ruin.flights[part].order * (1.0 - self.flying_share);
        ruin.stands(part, self.order, self.missing) && self.progress >= lands_at.min(1.0)
    }

    /// The share of their length that vines have.
    pub fn vine_share(&self) -> f32 {
        ramp(VINES_FROM, 1.0, self.progress)
    }

    /// Whether any part has gone, so that the interior is there.
    pub fn is_open(&self, ruin: &Ruin) -> bool {
        self.damage != 0 || self.missing > ruin.openings[self.order]
    }
}
