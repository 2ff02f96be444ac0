//! A static body with a shape for each part, kept in the physics server alone.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::time::Instant;

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use timeworn_core::condition::Condition;
use timeworn_core::glam::Affine3A;
use timeworn_core::glam::Vec3;
use timeworn_core::math::axis_lengths;
use timeworn_core::math::rigid;
use timeworn_core::placed_ruin::PlacedRuin;

use super::rest::Rest;
use crate::assets::cache::{self, Asset};
use crate::engine::{self, PhysicsRid, to_points, to_transform};
use crate::jobs::Pace;

/// Jolt builds a body's compound again for each shape that is switched while it is in a space. Past
/// this many it is quicker to take the body out and put it back.
const FEW_SWITCHES: usize = 3;
/// One step adds parts until they have this many triangles. A shape that exists counts as the second.
const STEP_TRIANGLES: [usize; 2] = [700, 2];
/// Bodies share their shapes if their scales differ by less than this share.
const SAME_SCALE: f32 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
pub struct BodySettings {
    /// What rays and contacts report as the collider. They report a part's number as the shape.
    pub owner: InstanceId,
    pub space: Rid,
    pub layer: u32,
}

/// A body can't be scaled, so its shapes are.
struct PartShapes {
    bake: u128,
    stretch: Affine3A,
    /// Those of the first parts, so far.
    made: RefCell<Vec<PhysicsRid>>,
}

pub struct PartBody {
    /// Before its shapes, so that it is freed first.
    pub body: PhysicsRid,
    shapes: Rc<PartShapes>,
    /// For each part that has been added.
    is_on: Vec<bool>,
    pub is_complete: bool,
    /// The heaps and the fallen pieces, as the shape after the parts', with the condition that it is of.
    debris: Option<(PhysicsRid, Condition)>,
    rest: Rest,
    condition: Option<Condition>,
    /// The pieces whose shapes have been moved, as `follow` takes them.
    moves: Vec<(usize, Affine3A)>,
    placed: Option<(BodySettings, Affine3A)>,
}

impl Asset for PartShapes {
    fn kept() -> usize {
        0
    }
}

impl PartBody {
    /// Tells the server only what it doesn't know yet, and adds as many parts as `pace` allows.
    pub fn update(
        known: Option<PartBody>,
        bake: u128,
        placed: PlacedRuin,
        settings: BodySettings,
        pace: Pace,
    ) -> Option<PartBody> {
        let (place, stretch) = rigid(placed.to_global)?;
        let fits = |known: &PartBody| {
            known.shapes.bake == bake
                && known.shapes.stretch.abs_diff_eq(stretch, SAME_SCALE * stretch.y_axis.y)
        };
        let mut own =
            known.filter(fits).unwrap_or_else(|| PartBody::new(settings.owner, bake, stretch));
        if own.condition.replace(placed.condition) != Some(placed.condition) {
            own.switch_shapes(placed);
        }
        own.place(settings, place);
        while !own.is_complete && pace.may_step() {
            own.add_parts(placed, pace);
            // Jolt builds the new shapes now.
            own.place(settings, place);
        }
        if own.is_complete && !own.is_current() {
            own.make_debris(placed, pace);
            own.place(settings, place);
        }
        Some(own)
    }

    pub fn is_current(&self) -> bool {
        self.is_complete && self.debris.as_ref().map(|own| own.1) == self.condition
    }

    fn make_debris(&mut self, placed: PlacedRuin, pace: Pace) {
        let (mut server, start) = (PhysicsServer3D::singleton(), Instant::now());
        let mut faces =
            PlacedRuin { to_global: self.shapes.stretch, ..placed }.debris_faces().peekable();
        let (has_any, index) = (faces.peek().is_some(), placed.count() as i32);
        if has_any && !self.rest.allows(pace) {
            return;
        }
        let is_added = server.body_get_shape_count(self.body.0) > index;
        if has_any || is_added {
            self.leave_space_on_jolt();
        }
        let known = self.debris.take().map(|own| own.0);
        let shape = known.unwrap_or_else(|| PhysicsRid(server.concave_polygon_shape_create()));
        if is_added {
            server.body_remove_shape(self.body.0, index);
        }
        if has_any {
            let data: VarDictionary =
                vdict! { "faces" => &to_points(faces), "backface_collision" => true };
            server.shape_set_data(shape.0, &data.to_variant());
            server.body_add_shape(self.body.0, shape.0);
            (self.placed, self.rest) = (None, Rest::after(start));
        }
        self.debris = Some((shape, placed.condition));
    }

    pub fn bake(&self) -> u128 {
        self.shapes.bake
    }

    /// Moves the shapes of these pieces, such as a door that has swung. The motions are in the bake's space.
    pub fn follow(&mut self, placed: PlacedRuin, mut moves: Vec<(usize, Affine3A)>) {
        let stretch = self.shapes.stretch;
        moves.iter_mut().for_each(|(_, motion)| *motion = stretch * *motion * stretch.inverse());
        moves.retain(|(_, own)| axis_lengths(own.matrix3).abs_diff_eq(Vec3::ONE, 1e-2));
        let Some(placed_as) = self.placed.filter(|_| self.is_complete && moves != self.moves)
        else {
            return;
        };
        let motion = |moves: &[(usize, Affine3A)], part: usize| {
            let piece = placed.ruin.parts[part].piece as usize;
            moves.iter().find(|own| own.0 == piece).map(|own| own.1).unwrap_or_default()
        };
        self.leave_space_on_jolt();
        for part in (0..placed.count()).filter(|&at| motion(&moves, at) != motion(&self.moves, at))
        {
            let place = to_transform(motion(&moves, part)).orthonormalized();
            PhysicsServer3D::singleton().body_set_shape_transform(self.body.0, part as i32, place);
        }
        (self.moves, self.placed) = (moves, None);
        self.place(placed_as.0, placed_as.1);
    }

    fn new(owner: InstanceId, bake: u128, stretch: Affine3A) -> PartBody {
        let steps = |share: f32| (share / SAME_SCALE).round() as i32;
        let shape = stretch.to_cols_array().map(|number| steps(number / stretch.y_axis.y));
        let key = (bake, FxBuildHasher.hash_one((shape, steps(stretch.y_axis.y.ln()))));
        let new = || cache::add(key, PartShapes { bake, stretch, made: RefCell::default() });
        let (body, shapes) = (PhysicsRid::static_body(owner), cache::get(key).unwrap_or_else(new));
        PartBody {
            body,
            shapes,
            is_on: Vec::new(),
            is_complete: false,
            debris: None,
            rest: Rest::default(),
            condition: None,
            moves: Vec::new(),
            placed: None,
        }
    }

    fn place(&mut self, settings: BodySettings, place: Affine3A) {
        let (mut server, last) =
            (PhysicsServer3D::singleton(), self.placed.replace((settings, place)));
        if last != Some((settings, place)) {
            server.body_set_collision_layer(self.body.0, settings.layer);
            server.body_set_state(
                self.body.0,
                BodyState::TRANSFORM,
                &to_transform(place).to_variant(),
            );
            if last.is_none_or(|(last, _)| last.space != settings.space) {
                server.body_set_space(self.body.0, settings.space);
            }
        }
    }

    fn leave_space_on_jolt(&mut self) {
        if engine::is_jolt() && self.placed.take().is_some() {
            PhysicsServer3D::singleton().body_set_space(self.body.0, Rid::Invalid);
        }
    }

    fn switch_shapes(&mut self, placed: PlacedRuin) {
        let is_stale = |&part: &usize| self.is_on[part] != placed.is_solid(part);
        let stale: Vec<usize> = (0..self.is_on.len()).filter(is_stale).collect();
        if stale.len() > FEW_SWITCHES {
            self.leave_space_on_jolt();
        }
        for part in stale {
            PhysicsServer3D::singleton().body_set_shape_disabled(
                self.body.0,
                part as i32,
                self.is_on[part],
            );
            self.is_on[part] ^= true;
        }
    }

    fn add_parts(&mut self, placed: PlacedRuin, pace: Pace) {
        self.leave_space_on_jolt();
        let (mut server, mut made) = (PhysicsServer3D::singleton(), self.shapes.made.borrow_mut());
        let mut room = if pace == Pace::Spread { STEP_TRIANGLES[0] } else { usize::MAX };
        while let (part, 1..) = (self.is_on.len(), room)
            && part < placed.count()
        {
            if part == made.len() {
                let faces =
                    to_points(PlacedRuin { to_global: self.shapes.stretch, ..placed }.faces(part));
                let data: VarDictionary =
                    vdict! { "faces" => &faces, "backface_collision" => true };
                made.push(PhysicsRid(server.concave_polygon_shape_create()));
                server.shape_set_data(made[part].0, &data.to_variant());
                room = room.saturating_sub(faces.len() / 3);
            }
            room = room.saturating_sub(STEP_TRIANGLES[1]);
            self.is_on.push(placed.is_solid(part));
            server.body_add_shape_ex(self.body.0, made[part].0).disabled(!self.is_on[part]).done();
        }
        self.is_complete = self.is_on.len() == placed.count();
        // Godot Physics shows new shapes to rays only after its next step, or once the body is placed.
        self.placed.take_if(|_| self.is_complete);
    }
}
