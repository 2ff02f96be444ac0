//! Clouds of dust that swell, drift and thin.

use glam::{Affine3A, Vec3};

use crate::math::{mean_scale, smoothstep};
use crate::random::Dice;

/// There are at most this many, since each is drawn over all behind it.
const MOST: usize = 96;
/// One is left out if its middle is within this share of the radius of a young one.
const CROWDING: f32 = 0.55;
/// In seconds: how long the smallest lasts, and how much longer for each meter.
const LIFE: [f32; 2] = [1.0, 1.3];

#[derive(Clone, Copy)]
pub struct Puff {
    center: Vec3,
    radius: f32,
    velocity: Vec3,
    life: f32,
    age: f32,
    /// How many units a meter is.
    unit: f32,
    dice: f32,
}

#[derive(Default)]
pub struct Dust {
    puffs: Vec<Puff>,
    count: u64,
}

impl Puff {
    /// In meters.
    pub(super) fn new(center: Vec3, radius: f32, velocity: Vec3) -> Puff {
        Puff {
            center,
            radius,
            velocity,
            life: LIFE[0] + LIFE[1] * radius,
            age: 0.0,
            unit: 1.0,
            dice: 0.0,
        }
    }
}

impl Dust {
    /// `place` leads from the puff's meters to the space that all are in.
    pub fn add(&mut self, puff: Puff, place: Affine3A) {
        let (center, unit) = (place.transform_point3(puff.center), mean_scale(place));
        let is_crowded =
            |own: &Puff| own.age < 0.4 && own.center.distance(center) < CROWDING * own.radius;
        if self.puffs.len() < MOST && !self.puffs.iter().any(is_crowded) {
            self.count += 1;
            let (velocity, dice) =
                (place.transform_vector3(puff.velocity), Dice::new(self.count).roll());
            self.puffs.push(Puff {
                center,
                radius: puff.radius * unit,
                velocity,
                unit,
                dice,
                ..puff
            });
        }
    }

    /// Lets `seconds` pass, and says whether any is left.
    pub fn advance(&mut self, seconds: f32) -> bool {
        self.puffs.retain_mut(|own| {
            own.velocity = own.velocity.lerp(Vec3::Y * 0.35 * own.unit, (1.5 * seconds).min(1.0));
            own.center += own.velocity * seconds;
            own.age += seconds;
            own.age < own.life
        });
        !self.puffs.is_empty()
    }

    /// For `shaders/dust.gdshader`: each one's place, and its density, its own number and the share of its life.
    pub fn clouds(&self) -> impl Iterator<Item = (Affine3A, [f32; 4])> {
        self.puffs.iter().map(|own| {
            let time = own.age / own.life;
            let size = Vec3::splat(own.radius * (0.5 + 1.2 * time.sqrt()));
            let density = smoothstep(0.0, 0.12, own.age) * smoothstep(1.0, 0.15, time);
            (
                Affine3A::from_scale_rotation_translation(size, Default::default(), own.center),
                [density, own.dice, time, 0.0],
            )
        })
    }
}
