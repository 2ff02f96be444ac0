//! What has been done to a building, in its own space. It names no part, so it fits any cut of the model.

use glam::{Affine3A, Vec3};

use crate::json::JsonError;
use crate::math::{Bounds, mean_scale};

/// A record that has no bake to fold its commands takes this many.
pub const MAX_COMMANDS: usize = 4096;
/// Larger radii and strengths do no more than this.
const LARGEST: f32 = 1e7;
/// The least radius in meters, so that a hit at a point still breaks a pane.
const LEAST_RADIUS: f32 = 0.02;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DamageError {
    #[error("the position is NaN or infinite. Pass a point")]
    BadPosition,
    #[error("the radius is {0}. Pass 0 or more meters")]
    BadRadius(f32),
    #[error("the strength is {0}. Pass 0 or more; 1 breaks any kind")]
    BadStrength(f32),
    #[error("it is scaled to nothing. Give it a size")]
    Flattened,
    #[error(
        "{MAX_COMMANDS} hits wait for its bake already. Call rebuild_now(), or wait for `rebuilt`"
    )]
    TooManyWaiting,
    #[error(transparent)]
    Json(#[from] JsonError),
}

/// A hit, or with no strength a repair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command {
    pub center: Vec3,
    pub radius: f32,
    pub strength: Option<f32>,
}

/// The box of a part that older commands have harmed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scar {
    pub center: Vec3,
    pub size: Vec3,
    /// From 0 to `u16::MAX`, which has broken it.
    pub harm: u16,
    /// Whether it was a rafter or of the interior, whose boxes lie across those of the model's own parts.
    pub is_inner: bool,
}

/// Scars, as they are saved: [`Scars::BYTES`] each, in steps of a box that holds them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Scars {
    pub bounds: Bounds,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub scars: Option<Box<Scars>>,
    /// They come after the scars, in this order.
    pub commands: Vec<Command>,
}

impl Command {
    /// From a global position and a radius in meters, for a node at `to_global`.
    pub fn new(
        position: Vec3,
        meters: f32,
        strength: Option<f32>,
        to_global: Affine3A,
        meters_per_unit: f32,
    ) -> Result<Command, DamageError> {
        let given = Command { center: position, radius: meters, strength }.checked()?;
        let radius = given.radius.max(LEAST_RADIUS) / meters_per_unit;
        Command { radius, ..given }
            .moved(to_global.inverse())
            .checked()
            .or(Err(DamageError::Flattened))
    }

    pub(super) fn checked(self) -> Result<Command, DamageError> {
        let is_bad = |number: f32| number.is_nan() || number < 0.0;
        match self.strength {
            _ if !self.center.is_finite() => Err(DamageError::BadPosition),
            _ if is_bad(self.radius) => Err(DamageError::BadRadius(self.radius)),
            Some(strength) if is_bad(strength) => Err(DamageError::BadStrength(strength)),
            strength => Ok(Command {
                radius: self.radius.min(LARGEST),
                strength: strength.map(|own| own.min(LARGEST)),
                ..self
            }),
        }
    }

    #[must_use]
    pub fn moved(self, place: Affine3A) -> Command {
        Command {
            center: place.transform_point3(self.center),
            radius: self.radius * mean_scale(place),
            ..self
        }
    }

    pub fn bounds(self) -> Bounds {
        Bounds::of([self.center]).grown(self.radius)
    }
}

impl Record {
    pub fn is_empty(&self) -> bool {
        self.scars.is_none() && self.commands.is_empty()
    }
}

impl Scars {
    /// Two for each axis of the middle, one for each of the size, and two for the harm with `is_inner`.
    pub const BYTES: usize = 11;

    /// `None` if there are none.
    pub fn of(scars: &[Scar]) -> Option<Box<Scars>> {
        let bounds = Bounds::of(
            scars.iter().flat_map(|own| [own.center - own.size / 2.0, own.center + own.size / 2.0]),
        );
        let side = bounds.size().max_element().max(1e-9);
        let pack = |scar: &Scar| {
            let [x, y, z] = ((scar.center - bounds.min) / side * 65535.0 + 0.5)
                .as_u16vec3()
                .to_array()
                .map(u16::to_le_bytes);
            let size =
                (scar.size / side).to_array().map(|share| (share.sqrt() * 255.0 + 0.5) as u8);
            let harm = (scar.harm & !1 | u16::from(scar.is_inner)).to_le_bytes();
            [&x[..], &y, &z, &size, &harm].concat()
        };
        (!scars.is_empty())
            .then(|| Box::new(Scars { bounds, bytes: scars.iter().flat_map(pack).collect() }))
    }

    /// How far a middle may be from where it was.
    pub fn slack(&self) -> f32 {
        self.bounds.size().max_element() / 50_000.0
    }

    pub fn iter(&self) -> impl Iterator<Item = Scar> {
        let side = self.bounds.size().max_element().max(1e-9);
        self.bytes.as_chunks::<{ Scars::BYTES }>().0.iter().map(move |bytes| {
            let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
            let size = Vec3::from([6, 7, 8].map(|at| f32::from(bytes[at]) / 255.0));
            Scar {
                center: self.bounds.min
                    + Vec3::from([0, 2, 4].map(|at| f32::from(word(at)))) / 65535.0 * side,
                size: size * size * side,
                harm: word(9) | 1,
                is_inner: word(9) & 1 == 1,
            }
        })
    }
}
