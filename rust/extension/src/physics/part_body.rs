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
use timeworn_core::damage::state;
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
    /// What age has brought down and what hits have, as the shapes after the parts'.
    debris: [Debris; 2],
    /// The parts that hits had brought down when the shapes were last switched.
    down: Vec<usize>,
    rest: Rest,
    condition: Option<Condition>,
    /// The pieces whose shapes have been moved, as `follow` takes them.
    moves: Vec<(usize, Affine3A)>,
    placed: Option<(BodySettings, Affine3A)>,
}

#[derive(Default)]
struct Debris {
    /// `None` if it has no faces.
    shape: Option<PhysicsRid>,
    /// What it was made for.
    condition: Option<Condition>,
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
        let last = own.condition.replace(placed.condition);
        if last != Some(placed.condition) {
            own.switch_shapes(placed, last);
        }
        while !own.is_complete && pace.may_step() {
            own.add_parts(placed, pace);
            // Jolt builds the new shapes now.
            own.place(settings, place);
        }
        if own.is_complete && !own.is_current() {
            own.make_debris(placed, pace);
        }
        own.place(settings, place);
        Some(own)
    }

    pub fn is_current(&self) -> bool {
        self.is_complete && self.debris[1].condition == self.condition
    }

    /// A hit's is made at once, and only age's may wait.
    fn make_debris(&mut self, placed: PlacedRuin, pace: Pace) {
        let (mut server, start) = (PhysicsServer3D::singleton(), Instant::now());
        let placed = PlacedRuin { to_global: self.shapes.stretch, ..placed };
        let unhinged = placed.damage.with_state(state::UNHINGED).count() as u64;
        let aged = Condition { damage: unhinged, ..placed.condition };
        let is_aged_stale = self.debris[0].condition != Some(aged);
        let is_hit =
            self.debris[1].condition.is_some_and(|own| own.damage != placed.condition.damage);
        if is_aged_stale
            && !is_hit
            && placed.debris_faces().next().is_some()
            && !self.rest.allows(pace)
        {
            return;
        }
        let made = [
            is_aged_stale.then(|| concave(placed.aged_debris())),
            Some(concave(placed.added_debris())),
        ];
        let has_any = |all: &[Debris]| all.iter().any(|own| own.shape.is_some());
        let is_changed = has_any(&self.debris) || made.iter().flatten().any(Option::is_some);
        if is_changed {
            self.leave_space_on_jolt();
            (self.placed, self.rest) = (None, Rest::after(start));
        }
        for index in (placed.count() as i32..server.body_get_shape_count(self.body.0)).rev() {
            server.body_remove_shape(self.body.0, index);
        }
        for ((own, made), condition) in
            self.debris.iter_mut().zip(made).zip([aged, placed.condition])
        {
            *own = Debris {
                shape: made.unwrap_or_else(|| own.shape.take()),
                condition: Some(condition),
            };
            own.shape.iter().for_each(|shape| server.body_add_shape(self.body.0, shape.0));
        }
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
            debris: Default::default(),
            down: Vec::new(),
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

    fn switch_shapes(&mut self, placed: PlacedRuin, last: Option<Condition>) {
        let (now, down) =
            (placed.condition, placed.damage.with_state(state::GONE | state::SHATTERED));
        let mut stale = std::mem::replace(&mut self.down, down.collect());
        let is_hit_alone = |last: Condition| {
            Condition { damage: now.damage, ..last } == now
                && last.is_open(placed.ruin) == now.is_open(placed.ruin)
        };
        match last.is_some_and(is_hit_alone) {
            true => stale.extend(&self.down),
            false => stale = (0..self.is_on.len()).collect(),
        }
        stale.retain(|&part| {
            self.is_on.get(part).is_some_and(|&is_on| is_on != placed.is_solid(part))
        });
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

/// `None` if there are no faces.
fn concave(faces: impl Iterator<Item = Vec3>) -> Option<PhysicsRid> {
    let (mut server, faces) = (PhysicsServer3D::singleton(), to_points(faces));
    let shape = (!faces.is_empty()).then(|| server.concave_polygon_shape_create())?;
    let data: VarDictionary = vdict! { "faces" => &faces, "backface_collision" => true };
    server.shape_set_data(shape, &data.to_variant());
    Some(PhysicsRid(shape))
}
