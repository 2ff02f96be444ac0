//! Brings a grower up to date with its properties, and follows the cameras and the actors.

use godot::classes::RenderingServer;
use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec4};
use timeworn_core::grass::GrassSettings;
use timeworn_core::look::Land;

use super::{GrassGrower, NO_LIMIT};
use crate::engine::{self, Connection, InstanceSettings, to_bounds, to_vec3, to_vector3};
use crate::jobs::Pace;
use crate::jobs::scheduler::{self, Scheduled, Status};
use crate::render::GrassStyle;
use crate::render::indirect_light;
use crate::runtime::grass::{GrassRequest, GroundError, GroundSource, HeightImage};
use crate::runtime::{Outcome, weather};

impl Scheduled for GrassGrower {
    fn refresh(mut this: Gd<Self>, pace: Pace) {
        if pace == Pace::Block {
            // Buildings that came in this frame have yet to read their meshes.
            scheduler::refresh_woken_but(this.instance_id());
        }
        if this.is_instance_valid() {
            let outcome = this.bind_mut().update(true, pace);
            outcome.announce(this.upcast());
        }
    }

    /// The editor draws a frame only when the server has been told something.
    fn show_look(&mut self) {
        if engine::is_editor() {
            self.wake();
        }
    }

    fn status(&self) -> Status {
        Status::of(None, self.watch_edits)
    }
}

impl GrassGrower {
    pub(super) fn enter_world(&mut self) {
        let this = {
            let id = self.id();
            move || Gd::<Self>::try_from_instance_id(id).ok()
        };
        let each_frame = engine::scene_tree().map(|tree| {
            Connection::new(&tree, "process_frame", move || {
                this().into_iter().for_each(Self::follow)
            })
        });
        let before_drawing =
            Connection::new(&RenderingServer::singleton(), "frame_pre_draw", move || {
                this().into_iter().for_each(|mut grower| grower.bind_mut().draw());
            });
        let connections = each_frame.into_iter().chain([before_drawing]).collect();
        self.world = self.base().get_world_3d().map(|world| (world.get_scenario(), connections));
        self.wake();
    }

    pub(super) fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    pub(super) fn wake(&self) {
        if self.base().is_inside_tree() {
            scheduler::wake(self.id());
        }
    }

    pub(super) fn positions(&mut self, aabb: Aabb) -> PackedVector3Array {
        let (node, request) = (self.base().clone(), self.request());
        let found = if !engine::is_main_thread() {
            Err(GroundError::OtherThread)
        } else if !aabb.is_finite() {
            Err(GroundError::BadBox)
        } else {
            self.meadow.positions(&node, &request, to_bounds(aabb)).map_err(GroundError::from)
        };
        self.refusal = found.as_ref().err().map(|why| format!("get_blade_positions: {why}."));
        self.refusal.iter().for_each(|why| godot_error!("GrassGrower.{why}"));
        let (cells, mut all) = (found.unwrap_or_default(), PackedVector3Array::new());
        all.resize(cells.iter().map(Vec::len).sum());
        let places = all.as_mut_slice().iter_mut();
        places.zip(cells.iter().flatten()).for_each(|(place, &foot)| *place = to_vector3(foot));
        all
    }

    fn follow(mut this: Gd<Self>) {
        let (node, mut own) = (this.clone().upcast(), this.bind_mut());
        let (style, recovery_time) = (own.style(), own.recovery_time as f32);
        own.meadow.tread(&node, &style, recovery_time);
        let has_strayed = own.meadow.has_strayed(&node);
        let outcome = own.update(has_strayed, Pace::Spread);
        drop(own);
        outcome.announce(node);
    }

    fn update(&mut self, surveys: bool, pace: Pace) -> Outcome {
        let node = self.base().clone();
        if surveys {
            self.meadow.survey(&node, &self.request(), pace);
        }
        let rebuilt = self.meadow.stream(&node, pace);
        self.draw();
        let (problems, quiet) = self.meadow.problems();
        Outcome { rebuilt, problems_changed: self.problems.set(&node, problems, quiet) }
    }

    fn draw(&mut self) {
        let node = self.base().clone();
        let Some((scenario, _)) = self.world else { return };
        weather::follow_wind(self.id());
        let placing = InstanceSettings {
            scenario: if node.is_visible_in_tree() { scenario } else { Rid::Invalid },
            to_global: Affine3A::IDENTITY,
            layers: self.layers,
            casts_shadows: self.cast_shadows,
            light: indirect_light(false),
        };
        self.meadow.draw(&node, &self.style(), placing);
    }

    fn style(&self) -> GrassStyle {
        GrassStyle {
            land: Land::from_index(self.land),
            density: self.density as f32,
            height: self.blade_height as f32,
            width: self.blade_width as f32,
            alignment: self.slope_alignment as f32,
            neglect_height: self.neglect_height as f32,
            flowers: self.flowers as f32,
            color: self.color.with_alpha(self.color_override as f32),
            weather: weather::weather_at(&self.base()),
            meters_per_unit: self.meters_per_unit as f32,
        }
    }

    fn request(&self) -> GrassRequest {
        let ground = match self.height_image.clone() {
            Some(heights) => GroundSource::Image(HeightImage {
                heights,
                colors: self.color_image.clone(),
                size: to_vec3(self.height_size),
            }),
            None => GroundSource::Node(self.get_target().or(self.base().get_parent_node_3d())),
        };
        let limit = |height: f64| match height.abs() < NO_LIMIT {
            true => (height * self.meters_per_unit) as f32,
            false => f32::INFINITY.copysign(height as f32),
        };
        GrassRequest {
            ground,
            obstacles: self.obstacles.iter_shared().collect(),
            mask: self.density_mask.clone(),
            meters_per_unit: self.meters_per_unit as f32,
            settings: GrassSettings {
                density: self.density as f32,
                seed: self.seed.cast_unsigned(),
                max_slope: self.max_slope as f32,
                altitude: Vec4::ZERO,
                heights: [self.min_height, self.max_height].map(limit),
                mask: None,
                is_mirrored: false,
                detail_distance: self.detail_distance as f32,
                view_distance: self.view_distance as f32,
            },
        }
    }
}
