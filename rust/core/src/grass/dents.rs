//! Where actors have pushed the grass aside, and how far it has risen again.
//!
//! One small image repeats over the world. Each pixel names the repeat that it is about, so there is no
//! window round the camera, and the shader's work doesn't grow with the actors.

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::math::{against_segment, smoothstep};

/// The image's side in pixels, and a pixel's in meters.
pub const DENT_SIDE: usize = 256;
pub const DENT_SIZE: f32 = 0.125;
/// Grass leans away from an actor out to this many of its radii.
const REACH: f32 = 1.8;
/// A longer step, in meters, is a jump to another place and leaves no trail.
const MAX_STEP: f32 = 3.0;
/// It takes this many seconds to go down.
const PRESSING: f32 = 0.06;
const STILL: [u8; 4] = [127, 127, 0, 0];

/// What an actor did in one frame, seen from above.
pub struct Tread {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
    /// 0 to 1.
    pub weight: f32,
}

#[derive(Default)]
struct Dent {
    /// The way that it was pushed, times how flat.
    push: Vec2,
    /// From 0, where it was last pushed, to 1.
    risen: f32,
    shown: Vec2,
}

#[derive(Default)]
pub struct Dents {
    dents: FxHashMap<IVec2, Dent>,
    /// RGBA: the push, and the repeat. Empty until there is a dent.
    pixels: Vec<[u8; 4]>,
}

impl Dent {
    fn wanted(&self) -> Vec2 {
        self.push * smoothstep(1.0, 0.0, self.risen)
    }
}

impl Dents {
    pub fn is_empty(&self) -> bool {
        self.dents.is_empty()
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Lets `seconds` pass, and says whether the image has changed.
    pub fn advance(&mut self, treads: &[Tread], seconds: f32, recovery_time: f32) -> bool {
        self.dents.values_mut().for_each(|dent| dent.risen += seconds / recovery_time);
        treads.iter().filter(|tread| tread.weight > 0.0).for_each(|tread| self.press(tread));
        if self.dents.is_empty() {
            return false;
        }
        let share = 1.0 - libm::expf(-seconds / PRESSING);
        let mut pixels = vec![STILL; DENT_SIDE * DENT_SIDE];
        self.dents.retain(|at, dent| {
            dent.shown = dent.shown.lerp(dent.wanted(), share);
            let side = IVec2::splat(DENT_SIDE as i32);
            let (place, repeat) = (at.rem_euclid(side), at.div_euclid(side));
            let push = (dent.shown * 127.0 + 127.5).as_ivec2();
            let (own, pixel) = (
                [push.x, push.y, repeat.x, repeat.y].map(|channel| channel as u8),
                &mut pixels[(place.y * side.x + place.x) as usize],
            );
            // Where two repeats meet, the flatter wins.
            let rank = |dent: [u8; 4]| (dent[0].abs_diff(127) + dent[1].abs_diff(127) / 2, dent);
            *pixel = std::cmp::max_by_key(*pixel, own, |dent| (*dent != STILL, rank(*dent)));
            dent.risen < 1.0 || dent.shown.length() > 0.004
        });
        std::mem::replace(&mut self.pixels, pixels) != self.pixels
    }

    fn press(&mut self, &Tread { from, to, radius, weight }: &Tread) {
        let from = if from.distance(to) < MAX_STEP { from } else { to };
        let reach = radius * REACH + DENT_SIZE;
        // The shader blends a pixel with the next, so a ring without a push names the repeat too.
        let margin = reach + DENT_SIZE * 1.5;
        let [low, high] = [from.min(to) - margin, from.max(to) + margin]
            .map(|corner| (corner / DENT_SIZE).floor().as_ivec2());
        let onward = (to - from).normalize_or_zero();
        for at in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec2::new(x, z))) {
            let place = (at.as_vec2() + 0.5) * DENT_SIZE;
            let (along, distance) =
                against_segment(place.extend(0.0), from.extend(0.0), to.extend(0.0));
            if distance < margin {
                let outward = (place - from.lerp(to, along)).normalize_or(Vec2::X);
                let flat = weight * smoothstep(reach, radius * 0.6, distance);
                let dent = self.dents.entry(at).or_default();
                if flat >= dent.wanted().length() - 1e-4 {
                    let way = outward + onward * 0.7 + dent.wanted() * 4.0;
                    (dent.push, dent.risen) = (way.normalize_or_zero() * flat, 0.0);
                }
            }
        }
    }
}
