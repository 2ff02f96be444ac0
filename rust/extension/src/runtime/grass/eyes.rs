//! The cameras that grass thins out from.

use godot::classes::Camera3D;
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::grass::{Eye, GrassGround};

use crate::engine::to_affine;
use crate::scene::cameras_on;

pub fn on(node: &Gd<Node3D>, to_global: Affine3A, ground: &GrassGround) -> Vec<Eye> {
    let eye_of = |camera: Gd<Camera3D>| {
        let place = to_global.inverse() * to_affine(camera.get_camera_transform());
        let size = camera.get_viewport().map_or(Vector2::ONE, |view| view.get_visible_rect().size);
        let pixels =
            if camera.get_keep_aspect_mode() == KeepAspect::WIDTH { size.x } else { size.y };
        match camera.get_projection() == ProjectionType::ORTHOGONAL {
            true => Eye::orthogonal(place, camera.get_size(), pixels.max(1.0), ground),
            false => Eye::perspective(place, camera.get_fov(), pixels.max(1.0)),
        }
    };
    Eye::chosen(cameras_on(node).into_iter().map(eye_of), ground)
}
