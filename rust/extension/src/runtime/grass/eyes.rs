//! The points that grass thins out from.

use godot::classes::Camera3D;
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::grass::{GrassGround, MAX_EYES};
use timeworn_core::math::Bounds;

use crate::engine::to_affine;
use crate::scene::cameras_on;

/// An orthogonal camera's axis is searched for the ground at this many points.
const PROBES: u8 = 32;

#[derive(Clone, Copy, PartialEq)]
pub struct Eye {
    /// In the field's space.
    pub position: Vec3,
    /// A pixel's size at a distance of 1.
    pub pixel: f32,
}

/// Of more cameras than the shader takes, those nearest to the ground.
pub fn on(node: &Gd<Node3D>, to_global: Affine3A, ground: &GrassGround) -> Vec<Eye> {
    let each =
        cameras_on(node).into_iter().map(|camera| eye_of(&camera, to_global.inverse(), ground));
    let mut eyes: Vec<Eye> = each.filter(|eye| eye.position.is_finite()).collect();
    if eyes.len() > MAX_EYES {
        let gap = |eye: &Eye| ground.bounds().gap_to(&Bounds::of([eye.position]));
        eyes.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        eyes.truncate(MAX_EYES);
    }
    eyes
}

fn eye_of(camera: &Gd<Camera3D>, to_field: Affine3A, ground: &GrassGround) -> Eye {
    let place = to_field * to_affine(camera.get_camera_transform());
    let size =
        camera.get_viewport().map_or(Vector2::ONE, |viewport| viewport.get_visible_rect().size);
    let pixels = if camera.get_keep_aspect_mode() == KeepAspect::WIDTH { size.x } else { size.y };
    let (origin, pixels) = (Vec3::from(place.translation), pixels.max(1.0));
    if camera.get_projection() != ProjectionType::ORTHOGONAL {
        let height = 2.0 * (camera.get_fov().to_radians() / 2.0).tan();
        return Eye { position: origin, pixel: height / pixels };
    }
    // Its own distance means nothing, so it is as far from what it looks at as its picture is high.
    let (ahead, bounds) = (-Vec3::from(place.z_axis).normalize(), ground.bounds());
    let depth = if ahead.y < -0.05 {
        let [top, bottom] = [bounds.max.y, bounds.min.y].map(|y| (y - origin.y) / ahead.y);
        let probes =
            (0..=PROBES).map(|at| top + (bottom - top) * f32::from(at) / f32::from(PROBES));
        let met = probes.filter_map(|at| Some((ground.clearance(origin + ahead * at)?, at)));
        met.min_by(|a, b| a.0.total_cmp(&b.0)).map_or((top + bottom) / 2.0, |nearest| nearest.1)
    } else {
        bounds.gap_to(&Bounds::of([origin]))
    };
    let height = camera.get_size() * place.y_axis.length();
    Eye { position: origin + ahead * (depth - height), pixel: 1.0 / pixels }
}
