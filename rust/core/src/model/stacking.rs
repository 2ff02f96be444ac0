//! Where a kit's piece is in its building, as far as that changes its bake.

/// A piece whose foot is this many steps up is on an upper storey, and is baked as if at the second.
const RAISED: i8 = 12;
const UPPER_STOREY: i8 = 30;
/// In meters.
const LIFT_STEP: f32 = 0.1;

/// How high it stands, and what it carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stacking {
    pub load: Load,
    steps: i8,
}

/// Supports are known only within a model, so pieces take turns to fall, from the top down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Load {
    /// It carries nothing, and what carries it stays.
    Free,
    /// A wall stands on it, so it loses only what is loose.
    Bearing,
    /// A wall that stands until the roof is gone.
    Roofed,
    /// It rests on such a wall, and goes wholly before that.
    Roof,
    /// It rests on a roof, and goes wholly before that.
    Perched,
}

impl Stacking {
    /// `lift` is the height of the piece's foot above the ground, in meters.
    pub fn new(lift: f32, load: Load) -> Stacking {
        let steps = (lift / LIFT_STEP).round() as i8;
        Stacking { load, steps: if steps >= RAISED { UPPER_STOREY } else { steps } }
    }

    /// The height of its foot in its bake, in meters.
    pub fn lift(self) -> f32 {
        f32::from(self.steps) * LIFT_STEP
    }

    pub fn is_raised(self) -> bool {
        self.steps >= RAISED
    }
}
