//! How much of a growth shows at a vine number.
//!
//! Everything in a growth has a birth: the stem length, in meters, at which it comes. So one number,
//! "grown", reveals it, and what shows at one length shows at every greater one.

use crate::look::Look;
use crate::math::ramp;

/// Vine number, stem length and longest curtain strand, in meters.
pub const ROWS: [(f64, f32, f32); 3] = [(0.3, 1.4, 0.0), (0.6, 2.6, 0.45), (1.0, 4.2, 0.95)];
pub const FIRST_GROWN: f32 = ROWS[0].1;
pub const FULLY_GROWN: f32 = ROWS[2].1;
/// A number that went through a 32-bit float still reaches its row.
const NUMBER_SLACK: f64 = 1e-6;
/// Births are sums of steps, and may pass a row by their rounding.
const BIRTH_SLACK: f32 = 1e-3;

/// In meters of growth: a storey's stems start this long before the first ones below can be there, at
/// the latest by the second, and are done after the third.
const STOREY_HEAD_START: f32 = 0.35;
const LAST_STOREY_START: f32 = 3.75;
const STOREY_SPAN: f32 = 1.15;
/// The top of a ground floor, in meters.
const GROUND_FLOOR: f32 = 3.2;

/// An animated number changes in every frame, by less than this, and rests at most this many seconds.
const ANIMATED_CHANGE: f64 = 0.08;
const ANIMATED_REST: f64 = 0.5;
/// How fast stems catch up with a row that an animated number has passed, in meters a second.
const CATCH_UP: f32 = 1.4;

/// The stem length at a vine number: 0 under the first row.
pub fn grown_at(number: f64, stepped: bool) -> f32 {
    let Some(row) = ROWS.iter().rposition(|row| number + NUMBER_SLACK >= row.0) else { return 0.0 };
    let (from, length, _) = ROWS[row];
    match ROWS.get(row + 1).filter(|_| !stepped) {
        Some(&(to, next, _)) => length + (next - length) * ((number - from) / (to - from)) as f32,
        None => length,
    }
}

/// How much of its own growth shows on a kit's piece whose foot is `lift` meters up. Its stems start
/// as those below get there, and catch up by the end.
pub fn grown_above(grown: f32, lift: f32) -> f32 {
    let above = (lift - GROUND_FLOOR).max(0.0) * STOREY_SPAN / FULLY_GROWN;
    let start = (lift.min(GROUND_FLOOR) + above - STOREY_HEAD_START).min(LAST_STOREY_START);
    FULLY_GROWN * ramp(start, (start + STOREY_SPAN).min(FULLY_GROWN), grown)
}

pub fn is_born(birth: f32, grown: f32) -> bool {
    grown > 0.0 && birth <= grown + BIRTH_SLACK
}

/// The birth of the point that far down the longest curtain strand.
pub fn strand_birth(length: f32) -> f32 {
    let row = usize::from(length > ROWS[1].2);
    let ((_, from, short), (_, to, long)) = (ROWS[row], ROWS[row + 1]);
    from + (to - from) * (length - short) / (long - short)
}

/// The vine number, and why it is that.
pub fn explain(look: &Look) -> String {
    let (number, land, wetness) = (look.vine_number(), look.land.name(), look.land.wetness());
    let shows = grown_at(number, false) > 0.0;
    let reason = if shows && look.vine >= number {
        "set by the look's vine".into()
    } else if shows {
        format!("{land} land ({wetness}) × neglect ({:.2})", look.neglect())
    } else if wetness < ROWS[0].0 {
        format!("{land} land: too dry to grow. Raise the look's vine to {}", ROWS[0].0)
    } else {
        format!("too well kept to grow. Raise the look's age, or its vine to {}", ROWS[0].0)
    };
    // Rounded down, so that a bare wall never reads as the first row.
    format!("{:.2}, {reason}", ((number + NUMBER_SLACK) * 100.0).floor() / 100.0)
}

/// The length that shows. It follows a number that is set at once, but where an animated number passes
/// a row, the stems grow in over a moment.
#[derive(Default)]
pub struct Reveal {
    number: f64,
    wanted: f32,
    /// How far the shown length is behind `wanted`.
    lag: f32,
    /// The frame in which a run of small changes began, and the time of its last one.
    nudged: Option<(u64, f64)>,
}

impl Reveal {
    pub fn set(&mut self, number: f64, stepped: bool, frame: u64, seconds: f64) {
        let wanted = grown_at(number, stepped);
        if (number, wanted) == (self.number, self.wanted) {
            return;
        }
        let is_small = number != self.number && (number - self.number).abs() < ANIMATED_CHANGE;
        let running = self.nudged.filter(|&(_, then)| seconds - then < ANIMATED_REST);
        let first_frame = running.map_or(frame, |(first, _)| first);
        let passes_row = stepped || (wanted > 0.0) != (self.wanted > 0.0);
        if !is_small {
            self.lag = 0.0;
        } else if first_frame < frame && passes_row {
            self.lag += wanted - self.wanted;
        }
        (self.number, self.wanted) = (number, wanted);
        self.nudged = is_small.then_some((first_frame, seconds));
    }

    pub fn pass(&mut self, seconds: f32) {
        self.lag = (self.lag.abs() - CATCH_UP * seconds).max(0.0).copysign(self.lag);
    }

    pub fn finish(&mut self) {
        self.lag = 0.0;
    }

    pub fn is_catching_up(&self) -> bool {
        self.lag != 0.0
    }

    pub fn grown(&self) -> f32 {
        (self.wanted - self.lag).clamp(0.0, FULLY_GROWN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::look::Land;

    #[test]
    fn lengths_follow_the_table() {
        let at = |stepped| [0.29, 0.3, 0.45, 0.6, 0.8, 1.0].map(|number| grown_at(number, stepped));
        assert_eq!(at(true), [0.0, 1.4, 1.4, 2.6, 2.6, 4.2]);
        for (got, wanted) in at(false).into_iter().zip([0.0, 1.4, 2.0, 2.6, 3.4, 4.2]) {
            assert!((got - wanted).abs() < 1e-5, "{got} for {wanted}");
        }
        assert_eq!(grown_at(f64::from(0.6f32) - 1e-7, true), 2.6);
        assert_eq!([0.0, 0.45, 0.95].map(strand_birth), [1.4, 2.6, 4.2]);
    }

    #[test]
    fn an_animated_number_never_pops_and_a_set_one_shows_at_once() {
        for stepped in [false, true] {
            let mut reveal = Reveal::default();
            let up_and_down = (0..=190).chain((0..190).rev()).chain([0; 90]);
            let mut highest = 0.0f32;
            for (frame, step) in (0..).zip(up_and_down) {
                let before = reveal.grown();
                for nudge in [-0.001, 0.0] {
                    reveal.set(
                        f64::from(step) / 200.0 + nudge,
                        stepped,
                        frame,
                        frame as f64 / 60.0,
                    );
                }
                reveal.pass(1.0 / 60.0);
                assert!((reveal.grown() - before).abs() < 0.05, "frame {frame}");
                highest = highest.max(reveal.grown());
            }
            assert!(highest >= 2.6 && reveal.grown() == 0.0);
            for number in [0.28, 0.29, 0.3] {
                reveal.set(number, stepped, 1000, 100.0);
            }
            assert_eq!(reveal.grown(), 1.4);
        }
    }

    #[test]
    fn storeys_start_in_turn_and_all_end_grown() {
        let shown = |grown| [3.2, 5.9, 30.0].map(|lift| grown_above(grown, lift));
        assert_eq!([shown(2.6), shown(FULLY_GROWN)], [[0.0; 3], [FULLY_GROWN; 3]]);
        let [second, third, _] = shown(3.65);
        assert!(second > 2.7 && third < 0.5, "{second} and {third}");
    }

    #[test]
    fn a_bare_wall_is_explained() {
        let explained = |wear, vine, land| explain(&Look { wear, vine, land, ..Look::default() });
        assert!(explained(1.0, 0.0, Land::Dry).starts_with("0.20, dry land: too dry to grow"));
        assert!(explained(0.0, 0.299, Land::Wet).starts_with("0.29, too well kept"));
        assert_eq!(explained(0.5, 0.0, Land::Wet), "0.55, wet land (1) × neglect (0.55)");
        assert_eq!(explained(1.0, 0.6, Land::Dry), "0.60, set by the look's vine");
    }
}
