//! Whether to offer a building another scale, and the warning for one that no building can have.

use glam::{Affine3A, IVec3, Vec3};

use super::scale::{is_absurd_size, is_believable, likely_meters_per_unit};
use crate::model::Model;

/// A model as it is now.
pub struct ScaledModel<'a> {
    /// Changes with its meshes and its materials.
    pub content: u64,
    pub meters_per_unit: f32,
    /// In meters at that scale.
    pub size: Vec3,
    /// Gives it in those meters, with its textures' pixels or without.
    pub read: &'a dyn Fn(bool) -> Model,
}

/// The last answer, since judging a model takes about as long as recognizing its materials.
#[derive(Default)]
pub struct ScaleJudge {
    /// With the content, and the model's size in hundredths of its own.
    known: Option<((u64, IVec3), f32)>,
}

/// What to offer in place of the present scale.
pub struct ScaleOffer {
    pub meters_per_unit: f32,
    /// The model's height now, and with that, as text.
    pub heights: [String; 2],
    pub is_urgent: bool,
}

impl ScaleJudge {
    pub fn suggestion(&mut self, model: &ScaledModel) -> f32 {
        let key = (model.content, (model.size.map(libm::logf) * 100.0).as_ivec3());
        self.known.take_if(|known| known.0 != key);
        let to_units = Affine3A::from_scale(Vec3::splat(1.0 / model.meters_per_unit));
        let in_units = |with_pixels| (model.read)(with_pixels).moved(to_units);
        let judge = || match is_believable(&in_units(false)) {
            true => 1.0,
            false => likely_meters_per_unit(&in_units(true)),
        };
        self.known.get_or_insert_with(|| (key, judge())).1
    }

    /// A scale that the user has set stands, unless no building can have it.
    pub fn offer(&mut self, model: &ScaledModel) -> Option<ScaleOffer> {
        let (present, is_urgent) = (model.meters_per_unit, model.is_absurd());
        let meters_per_unit = (is_urgent || present == 1.0).then(|| self.suggestion(model))?;
        let heights = [model.size.y, model.size.y / present * meters_per_unit].map(length_text);
        (meters_per_unit != present).then_some(ScaleOffer { meters_per_unit, heights, is_urgent })
    }

    pub fn warning(&mut self, model: &ScaledModel) -> Option<String> {
        let offer = model.is_absurd().then(|| self.offer(model))??;
        let ScaleOffer { meters_per_unit, heights: [now, then], .. } = offer;
        Some(format!(
            "The model is {now} tall, so bricks, parts and leaves are out of scale. Set meters_per_unit to \
             {meters_per_unit}, which makes it {then}: the inspector has a button for that."
        ))
    }
}

impl ScaledModel<'_> {
    /// One with no mesh has a negative size.
    fn is_absurd(&self) -> bool {
        self.size.min_element() >= 0.0 && is_absurd_size(self.size)
    }
}

fn length_text(meters: f32) -> String {
    match meters {
        ..1.0 => format!("{:.1} cm", meters * 100.0),
        ..10.0 => format!("{meters:.1} m"),
        ..1000.0 => format!("{meters:.0} m"),
        _ => format!("{:.1} km", meters / 1000.0),
    }
}
