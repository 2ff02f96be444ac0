//! The few numbers that say how old one building is.

mod json;
mod pack;
mod table;

pub use pack::{SEED_COUNT, TABLE_ADDRESS, packed_seed};
pub use table::{ADDRESS_STEP, LookTable, PAGE, TableFull, split_address};

/// The climate that a building stands in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Land {
    #[default]
    Temperate,
    Wet,
    Dry,
    Cold,
}

impl Land {
    /// In the order of the public constants and of the packed bits.
    pub const ALL: [Land; 4] = [Land::Temperate, Land::Wet, Land::Dry, Land::Cold];

    /// The land with this index, clamped to the list.
    pub fn from_index(index: i64) -> Land {
        Land::ALL[index.clamp(0, 3) as usize]
    }

    pub fn name(self) -> &'static str {
        ["temperate", "wet", "dry", "cold"][self as usize]
    }

    /// How well plants grow here, 0 to 1.
    pub fn wetness(self) -> f64 {
        [0.7, 1.0, 0.2, 0.45][self as usize]
    }
}

/// One building's state. [`Look::clamped`] brings every number into its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub wear: f64,
    pub grime: f64,
    pub missing: f64,
    pub glow: f64,
    pub stain: f64,
    pub vine: f64,
    /// In turns, −0.5 to 0.5.
    pub hue: f64,
    /// A brightness factor, 0 to 2.
    pub value: f64,
    pub seed: i64,
    pub land: Land,
    /// Fire damage. It is in neither the packed floats nor the numbers of a bulk call.
    pub burn: f64,
}

/// How many floats a look is in a bulk call.
pub const NUMBERS: usize = 10;

/// Wear, grime and missing at ages 0 (peak), 0.5 (declining) and 1 (decayed).
const AGE_STOPS: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [0.6, 0.5, 0.1], [0.9, 0.85, 0.65]];
const NEGLECT_PER_WEAR: f64 = 1.1;
const NEGLECT_PER_MISSING: f64 = 0.5;

/// Up to this burn a fire only scorches. At 1 it has taken the glass and the roofs, as this `missing` does.
const GUTTING_STARTS: f64 = 0.3;
const GUTTED: f64 = 0.45;
/// The hours between which lamps are lit.
const DUSK_HOUR: f64 = 19.0;
const DAWN_HOUR: f64 = 5.0;

impl Default for Look {
    fn default() -> Self {
        Look {
            wear: 0.0,
            grime: 0.0,
            missing: 0.0,
            glow: 0.0,
            stain: 0.0,
            vine: 0.0,
            hue: 0.0,
            value: 1.0,
            seed: 0,
            land: Land::Temperate,
            burn: 0.0,
        }
    }
}

impl Look {
    /// The same look with every number in range. A NaN becomes the number's default.
    #[must_use]
    pub fn clamped(self) -> Look {
        let unit = |number| clamp_or(number, 0.0, 1.0, 0.0);
        Look {
            wear: unit(self.wear),
            grime: unit(self.grime),
            missing: unit(self.missing),
            glow: unit(self.glow),
            stain: unit(self.stain),
            vine: unit(self.vine),
            burn: unit(self.burn),
            hue: clamp_or(self.hue, -0.5, 0.5, 0.0),
            value: clamp_or(self.value, 0.0, 2.0, 1.0),
            ..self
        }
    }

    /// Wear, grime, missing, glow, stain, vine, hue, value, seed and land, as bulk calls take them.
    pub fn to_numbers(&self) -> [f32; NUMBERS] {
        let Look { wear, grime, missing, glow, stain, vine, hue, value, seed, land, .. } = *self;
        let (seed, land) = (packed_seed(seed).into(), (land as u8).into());
        [wear, grime, missing, glow, stain, vine, hue, value, seed, land]
            .map(|number| number as f32)
    }

    /// How overgrown the building is: `vine`, or what the land and the neglect grow, if that is more.
    pub fn vine_number(&self) -> f64 {
        self.vine.max(self.land.wetness() * self.neglect())
    }

    /// How long no one has cared for it, 0 to 1.
    pub fn neglect(&self) -> f64 {
        let decayed = (self.missing - self.gutting()).max(0.0);
        (self.wear * NEGLECT_PER_WEAR + decayed * NEGLECT_PER_MISSING).clamp(0.0, 1.0)
    }

    /// The `missing` that its fire has left, at least.
    fn gutting(&self) -> f64 {
        GUTTED * ((self.burn - GUTTING_STARTS) / (1.0 - GUTTING_STARTS)).max(0.0)
    }

    /// Sets wear, grime and missing along the way from peak (0) to decayed (1).
    pub fn set_age(&mut self, age: f64) {
        let position = clamp_or(age, 0.0, 1.0, 0.0) * 2.0;
        let leg = usize::from(position > 1.0);
        let along = position - leg as f64;
        [self.wear, self.grime, self.missing] = std::array::from_fn(|number| {
            AGE_STOPS[leg][number] * (1.0 - along) + AGE_STOPS[leg + 1][number] * along
        });
    }

    /// The same building, this share of its way to decayed further on. What sets it apart from that
    /// way, such as extra grime, stays.
    #[must_use]
    pub fn aged_by(self, share: f64) -> Look {
        if share <= 0.0 {
            return self;
        }
        let (age, mut now, mut then) = (self.age(), self, self);
        now.set_age(age);
        then.set_age(age + (1.0 - age) * share);
        let further = |number: fn(&Look) -> f64| number(&self) + number(&then) - number(&now);
        let wear = further(|look| look.wear);
        Look {
            wear,
            grime: further(|look| look.grime),
            missing: further(|look| look.missing),
            ..self
        }
        .clamped()
    }

    /// This share of the way from a new building.
    #[must_use]
    pub fn faded(self, share: f64) -> Look {
        let [wear, grime, missing, vine, stain, glow, hue] =
            [self.wear, self.grime, self.missing, self.vine, self.stain, self.glow, self.hue];
        Look {
            wear: wear * share,
            grime: grime * share,
            missing: missing * share,
            vine: vine * share,
            stain: stain * share,
            glow: glow * share,
            hue: hue * share,
            burn: self.burn * share,
            value: 1.0 + (self.value - 1.0) * share,
            ..self
        }
    }

    /// With what its fire has taken as missing. It is as overgrown as before, however little of it may go.
    #[must_use]
    pub fn capped(self, max_missing: f64) -> Look {
        let missing = self.missing.max(self.gutting()).min(max_missing);
        Look { missing, vine: self.vine_number(), ..self }
    }

    /// The age that has the present wear.
    pub fn age(&self) -> f64 {
        let leg = usize::from(self.wear > AGE_STOPS[1][0]);
        let (from, to) = (AGE_STOPS[leg][0], AGE_STOPS[leg + 1][0]);
        ((leg as f64 + (self.wear - from) / (to - from)) / 2.0).clamp(0.0, 1.0)
    }
}

/// Clamps `number`, and gives `default` for a NaN.
pub fn clamp_or(number: f64, low: f64, high: f64, default: f64) -> f64 {
    // Adding zero turns −0 into 0: the packed sign bits carry the land.
    if number.is_nan() { default } else { number.clamp(low, high) + 0.0 }
}

/// Whether `glow` lights the windows at this hour of the day.
pub fn is_night(hour: f64) -> bool {
    !(DAWN_HOUR..DUSK_HOUR).contains(&hour)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn age_reads_back_and_only_ever_adds_decay() {
        let mut last = Look::default();
        for step in 0..=100 {
            let mut look = Look::default();
            look.set_age(f64::from(step) / 100.0);
            assert!((look.age() - f64::from(step) / 100.0).abs() < 1e-9);
            assert!(look.wear >= last.wear && look.grime >= last.grime);
            assert!(look.missing >= last.missing);
            last = look;
        }
        assert_eq!(Look { wear: 1.0, ..last }.age(), 1.0);
    }

    #[test]
    fn vine_number_follows_land_and_neglect() {
        let look = Look { wear: 0.5, missing: 0.2, ..Look::default() };
        for (land, wetness) in Land::ALL.into_iter().zip([0.7, 1.0, 0.2, 0.45]) {
            assert!((Look { land, ..look }.vine_number() - wetness * 0.65).abs() < 1e-12);
        }
        assert_eq!(Look { vine: 0.9, ..look }.vine_number(), 0.9);
        assert_eq!(Look { wear: 1.0, missing: 1.0, ..look }.vine_number(), 0.7);
    }

    #[test]
    fn a_fire_scorches_before_it_guts_and_grows_nothing() {
        let shown = |burn, most| Look { wear: 0.4, burn, ..Look::default() }.capped(most);
        let missing =
            [(0.25, 1.0), (1.0, 1.0), (1.0, 0.1)].map(|(burn, most)| shown(burn, most).missing);
        assert_eq!(missing, [0.0, GUTTED, 0.1]);
        assert_eq!(shown(1.0, 1.0).vine_number(), shown(0.0, 1.0).vine_number());
    }

    #[test]
    fn bad_numbers_are_clamped() {
        let look = Look { wear: 7.0, hue: -9.0, value: f64::NAN, ..Look::default() }.clamped();
        assert_eq!((look.wear, look.hue, look.value), (1.0, -0.5, 1.0));
    }

    #[test]
    fn night_runs_from_seven_to_five() {
        let night = [0.0, 4.99, 5.0, 12.0, 18.99, 19.0, 24.0].map(is_night);
        assert_eq!(night, [true, true, false, false, false, true, true]);
    }
}
