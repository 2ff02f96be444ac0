//! The scale at which a building's model is believable, and the warning for one at which it can't be.

use godot::prelude::*;
use timeworn_core::glam::{Affine3A, IVec3, Vec3};
use timeworn_core::model::{Model, Placed};
use timeworn_core::surface::{is_absurd_size, is_believable, likely_meters_per_unit};

use crate::scene::{Detail, SceneSettings, Survey};

/// The last answer, since judging a model takes about as long as recognizing its materials.
#[derive(Default)]
pub struct ScaleJudge {
    /// With the survey's content, and the model's size in hundredths of its own.
    known: Option<((u64, IVec3), f32)>,
}

/// What to offer in place of the present scale.
pub struct ScaleOffer {
    pub meters_per_unit: f32,
    /// The model's height in meters now, and with that.
    pub heights: [f32; 2],
    pub is_urgent: bool,
}

impl ScaleJudge {
    /// `survey` was taken at `meters_per_unit`.
    pub fn suggestion(&mut self, survey: &Survey, meters_per_unit: f32) -> f32 {
        let key = (survey.content, (size_of(survey).map(f32::ln) * 100.0).as_ivec3());
        self.known.take_if(|known| known.0 != key);
        let in_units = |detail: Detail| -> Model {
            survey.to_model(detail).moved(Affine3A::from_scale(Vec3::splat(1.0 / meters_per_unit)))
        };
        let judge = || {
            if is_believable(&in_units(Detail::Keys)) {
                1.0
            } else {
                likely_meters_per_unit(&in_units(Detail::Pixels))
            }
        };
        self.known.get_or_insert_with(|| (key, judge())).1
    }

    /// For the model as it is now, baked or not.
    pub fn suggestion_below(&mut self, root: &Gd<Node3D>, settings: &SceneSettings) -> f32 {
        self.suggestion(&Survey::take(root, settings, None, true), settings.meters_per_unit)
    }

    /// A scale that the user has set stands, unless no building can have it.
    pub fn offer(&mut self, survey: &Survey, present: f32) -> Option<ScaleOffer> {
        let (size, is_urgent) = (size_of(survey), is_absurd(survey));
        let meters_per_unit =
            (is_urgent || present == 1.0).then(|| self.suggestion(survey, present))?;
        let heights = [size.y, size.y / present * meters_per_unit];
        (meters_per_unit != present).then_some(ScaleOffer { meters_per_unit, heights, is_urgent })
    }

    pub fn warning(&mut self, survey: &Survey, present: f32) -> Option<String> {
        let offer = is_absurd(survey).then(|| self.offer(survey, present))??;
        Some(format!(
            "The model is {} tall, so bricks, parts and leaves are out of scale. Set meters_per_unit to {}, which makes it {}: the inspector has a button for that.",
            length_text(offer.heights[0]),
            offer.meters_per_unit,
            length_text(offer.heights[1]),
        ))
    }
}

pub fn length_text(meters: f32) -> String {
    match meters {
        ..1.0 => format!("{:.1} cm", meters * 100.0),
        ..10.0 => format!("{meters:.1} m"),
        ..1000.0 => format!("{meters:.0} m"),
        _ => format!("{:.1} km", meters / 1000.0),
    }
}

fn is_absurd(survey: &Survey) -> bool {
    !survey.pieces.is_empty() && is_absurd_size(size_of(survey))
}

fn size_of(survey: &Survey) -> Vec3 {
    Placed::bounds_of(survey.pieces.iter().map(|piece| &piece.placed)).size()
}
