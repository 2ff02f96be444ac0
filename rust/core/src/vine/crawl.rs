//! Moves a stem's tip over any triangles, by rolling a ball on them.
//!
//! The ball needs no shared edges, so it crosses from piece to piece. It bridges joints and small
//! hollows, and it is too large to slip indoors through a crack.

use glam::{Quat, Vec3};

use super::host::Host;
use crate::math::along_plane;

/// In meters. A roll is shorter than the radius, so the ball never passes through a face.
const BALL: f32 = 0.09;
const ROLL: f32 = 0.0625;
/// How far a stem's middle lies off the surface, in meters.
pub const LIFT: f32 = 0.016;
/// A step that an edge cuts shorter than this, in meters, is no step.
const MIN_STEP: f32 = 0.004;
const MAX_ROLLS: usize = 12;
const MAX_PUSHES: usize = 4;

#[derive(Clone, Copy)]
pub struct Crawler {
    /// The stem's last node. The ball is a little ahead of it.
    pub point: Vec3,
    pub normal: Vec3,
    /// Along the surface.
    pub heading: Vec3,
    ball: Vec3,
}

impl Crawler {
    /// On the surface nearest to `point`, from the side of `normal`.
    pub fn land(host: &Host, point: Vec3, normal: Vec3, heading: Vec3) -> Option<Crawler> {
        let ball = point + normal * (BALL - LIFT);
        let (ball, normal) = host.rays.connects(point, ball).then(|| settle(host, ball))??;
        let heading = along_plane(heading, normal);
        Some(Crawler { point: ball - normal * (BALL - LIFT), normal, heading, ball })
    }

    /// The same, with the stem going on from `point` itself.
    pub fn branch(host: &Host, point: Vec3, normal: Vec3, heading: Vec3) -> Option<Crawler> {
        let landed = Crawler::land(host, point, normal, heading)?;
        host.rays.connects(point, landed.point).then_some(Crawler { point, ..landed })
    }

    /// The next node, `length` meters on in a clear line, or nearer where the stem bends round an edge.
    pub fn step(mut self, host: &Host, heading: Vec3, length: f32) -> Option<Crawler> {
        self.heading = heading;
        let (start, mut seen) = (self.point, self);
        for _ in 0..MAX_ROLLS {
            let touch = self.ball - self.normal * (BALL - LIFT);
            let is_far = touch.distance_squared(start) >= length * length;
            self.point = if is_far { at_distance(start, seen.point, touch, length) } else { touch };
            // While the surface stays flat, only the whole step needs checking.
            let is_flat = self.normal.dot(seen.normal) > 0.999 && !is_far;
            if !is_flat && !host.rays.connects(start, self.point) {
                let is_step = seen.point.distance(start) >= MIN_STEP;
                return (is_step && host.rays.connects(start, seen.point)).then_some(seen);
            }
            if is_far {
                return Some(self);
            }
            seen = self;
            let (ball, normal) = settle(host, self.ball + self.heading * ROLL)?;
            if normal.dot(self.normal) < 0.9999 {
                let turned = Quat::from_rotation_arc(self.normal, normal) * self.heading;
                self.heading = along_plane(turned, normal);
            }
            (self.ball, self.normal) = (ball, normal);
        }
        None
    }
}

/// Where the ball comes to rest, and the normal of what it touched last.
fn settle(host: &Host, mut ball: Vec3) -> Option<(Vec3, Vec3)> {
    let mut pushed = None;
    for _ in 0..MAX_PUSHES {
        let range = if pushed.is_some() { BALL * 0.95 } else { BALL + ROLL };
        let Some((nearest, _)) = host.rays.nearest(ball, range) else {
            return pushed.map(|normal| (ball, normal));
        };
        let (normal, distance) = (ball - nearest).normalize_and_length();
        if distance < BALL / 8.0 {
            return None;
        }
        ball = nearest + normal * BALL;
        if (distance - BALL).abs() < BALL * 0.03 {
            return Some((ball, normal));
        }
        pushed = Some(normal);
    }
    // Wedged in a narrow angle.
    pushed.filter(|_| host.rays.nearest(ball, BALL * 0.7).is_none()).map(|normal| (ball, normal))
}

/// The point between `inside` and `outside` that is `radius` from `center`.
fn at_distance(center: Vec3, inside: Vec3, outside: Vec3, radius: f32) -> Vec3 {
    let (way, offset) = ((outside - inside).normalize_or_zero(), inside - center);
    let along = offset.dot(way);
    inside
        + way
            * ((along * along + radius * radius - offset.length_squared()).max(0.0).sqrt() - along)
}
