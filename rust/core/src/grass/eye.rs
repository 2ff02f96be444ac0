//! The points that grass thins out from, and the region of the ground that they can see.

use glam::{Affine3A, Vec3};

use super::{Field, GrassGround, MAX_EYES};
use crate::math::Bounds;
use crate::ranking::Ranking;

/// An orthogonal camera's axis is searched for the ground at this many points.
const PROBES: u8 = 32;
/// Buildings are gathered again when a camera has moved this share of the view distance.
const REGION_STEP: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub struct Eye {
    /// In the field's space.
    pub position: Vec3,
    /// A pixel's size at a distance of 1.
    pub pixel: f32,
}

impl Eye {
    /// `fov` is in degrees, and spans `pixels`.
    pub fn perspective(place: Affine3A, fov: f32, pixels: f32) -> Eye {
        let height = 2.0 * libm::tanf(fov.to_radians() / 2.0);
        Eye { position: place.translation.into(), pixel: height / pixels }
    }

    /// Its own distance means nothing, so it is as far from what it looks at as its picture is high.
    pub fn orthogonal(place: Affine3A, size: f32, pixels: f32, ground: &GrassGround) -> Eye {
        let (origin, bounds) = (Vec3::from(place.translation), ground.bounds());
        let ahead = -Vec3::from(place.z_axis).normalize();
        let depth = if ahead.y < -0.05 {
            let [top, bottom] = [bounds.max.y, bounds.min.y].map(|y| (y - origin.y) / ahead.y);
            let probes =
                (0..=PROBES).map(|at| top + (bottom - top) * f32::from(at) / f32::from(PROBES));
            let met = probes.filter_map(|at| Some((ground.clearance(origin + ahead * at)?, at)));
            met.min_by(|a, b| a.0.total_cmp(&b.0)).map_or((top + bottom) / 2.0, |nearest| nearest.1)
        } else {
            bounds.gap_to(&Bounds::of([origin]))
        };
        Eye {
            position: origin + ahead * (depth - size * place.y_axis.length()),
            pixel: 1.0 / pixels,
        }
    }

    /// Of more than the shader takes, those nearest to the ground.
    pub fn chosen(all: impl Iterator<Item = Eye>, ground: &GrassGround) -> Vec<Eye> {
        let mut eyes: Vec<Eye> = all.filter(|eye| eye.position.is_finite()).collect();
        if eyes.len() > MAX_EYES {
            let gap = |eye: &Eye| ground.bounds().gap_to(&Bounds::of([eye.position]));
            eyes.sort_rising(|own| gap(own));
            eyes.truncate(MAX_EYES);
        }
        eyes
    }
}

impl Field {
    /// What the eyes can see of the ground until they have moved a step.
    pub fn region(&self, eyes: &[Eye]) -> Vec<Bounds> {
        let (view, ground) = (self.view_distance(), self.ground().bounds().grown(1.0));
        let step = view * REGION_STEP;
        let round = |eye: &Eye| {
            Bounds::of([(eye.position / step).round() * step]).grown(view + step).overlap(&ground)
        };
        eyes.iter().filter_map(round).collect()
    }
}
