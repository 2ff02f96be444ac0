//! Static bodies with a shape for each part, kept in the physics server alone.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::time::Instant;

use godot::classes::PhysicsServer3D;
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
use super::section::{BodySettings, Section};
use crate::assets::cache::{self, Asset};
use crate::engine::{PhysicsRid, to_points, to_transform};
use crate::jobs::Pace;

/// A building of up to this many parts has one body. A larger one has one for every so many, up to the third.
const SECTIONS: [usize; 3] = [3000, 1024, 16];
/// One step adds parts until they have this many triangles. A shape that exists counts as the second.
const STEP_TRIANGLES: [usize; 2] = [700, 2];
/// So many disabled shapes count as one of those.
const FILLERS_PER_TRIANGLE: usize = 3;
/// Bodies share their shapes if their scales differ by less than this share.
const SAME_SCALE: f32 = 1e-3;

/// A body can't be scaled, so its shapes are.
struct PartShapes {
    bake: u128,
    stretch: Affine3A,
    /// Those of the first parts, so far.
    made: RefCell<Vec<PhysicsRid>>,
}

pub struct PartBody {
    /// Before their shapes, so that they are freed first. If there are several, the last has the debris alone.
    sections: Vec<Section>,
    /// How many parts each has.
    section_size: usize,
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
    placed: (BodySettings, Affine3A),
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
        let mut own = known
            .filter(fits)
            .unwrap_or_else(|| PartBody::new(settings, bake, stretch, placed.count()));
        own.placed = (settings, place);
        let last = own.condition.replace(placed.condition);
        if last != Some(placed.condition) {
            own.switch_shapes(placed, last);
        }
        while !own.is_complete && pace.may_step() {
            own.add_parts(placed, pace);
            // Jolt builds the new shapes now.
            own.place();
        }
        if own.is_complete && !own.is_current() {
            own.make_debris(placed, pace);
        }
        own.place();
        Some(own)
    }

    pub fn is_current(&self) -> bool {
        self.is_complete && self.debris[1].condition == self.condition
    }

    /// A hit's is made at once, and only age's may wait.
    fn make_debris(&mut self, placed: PlacedRuin, pace: Pace) {
        let start = Instant::now();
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
        let Some(section) = self.sections.last_mut() else { return };
        if is_changed {
            section.leave_space_on_jolt();
            section.truncate(placed.count());
            (section.placed, self.rest) = (None, Rest::after(start));
        }
        for ((own, made), condition) in
            self.debris.iter_mut().zip(made).zip([aged, placed.condition])
        {
            *own = Debris {
                shape: made.unwrap_or_else(|| own.shape.take()),
                condition: Some(condition),
            };
            own.shape.iter().for_each(|shape| section.add(shape.0, true));
        }
    }

    pub fn has_body(&self, body: Rid) -> bool {
        self.sections.iter().any(|own| own.body.0 == body)
    }

    pub fn bake(&self) -> u128 {
        self.shapes.bake
    }

    /// Moves the shapes of these pieces, such as a door that has swung. The motions are in the bake's space.
    pub fn follow(&mut self, placed: PlacedRuin, mut moves: Vec<(usize, Affine3A)>) {
        let stretch = self.shapes.stretch;
        moves.iter_mut().for_each(|(_, motion)| *motion = stretch * *motion * stretch.inverse());
        moves.retain(|(_, own)| axis_lengths(own.matrix3).abs_diff_eq(Vec3::ONE, 1e-2));
        if !self.is_complete || moves == self.moves {
            return;
        }
        let motion = |moves: &[(usize, Affine3A)], part: usize| {
            let piece = placed.ruin.parts[part].piece as usize;
            moves.iter().find(|own| own.0 == piece).map(|own| own.1).unwrap_or_default()
        };
        for part in (0..placed.count()).filter(|&at| motion(&moves, at) != motion(&self.moves, at))
        {
            let (section, place) =
                (&mut self.sections[part / self.section_size], to_transform(motion(&moves, part)));
            section.leave_space_on_jolt();
            PhysicsServer3D::singleton().body_set_shape_transform(
                section.body.0,
                part as i32,
                place.orthonormalized(),
            );
            section.placed = None;
        }
        self.moves = moves;
        self.place();
    }

    fn new(settings: BodySettings, bake: u128, stretch: Affine3A, count: usize) -> PartBody {
        let steps = |share: f32| (share / SAME_SCALE).round() as i32;
        let shape = stretch.to_cols_array().map(|number| steps(number / stretch.y_axis.y));
        let key = (bake, FxBuildHasher.hash_one((shape, steps(stretch.y_axis.y.ln()))));
        let new = || cache::add(key, PartShapes { bake, stretch, made: RefCell::default() });
        let section_size = if count > SECTIONS[0] {
            SECTIONS[1].max(count.div_ceil(SECTIONS[2]))
        } else {
            SECTIONS[0]
        };
        let sections = if count > section_size { count.div_ceil(section_size) + 1 } else { 1 };
        PartBody {
            sections: (0..sections).map(|_| Section::new(settings.owner)).collect(),
            section_size,
            shapes: cache::get(key).unwrap_or_else(new),
            is_on: Vec::new(),
            is_complete: false,
            debris: Default::default(),
            down: Vec::new(),
            rest: Rest::default(),
            condition: None,
            moves: Vec::new(),
            placed: (settings, Affine3A::IDENTITY),
        }
    }

    fn place(&mut self) {
        let used = self.sections.iter_mut().filter(|own| own.count > 0);
        used.for_each(|own| own.place(self.placed.0, self.placed.1));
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
        for part in stale {
            let section = &mut self.sections[part / self.section_size];
            section.leave_space_on_jolt();
            self.is_on[part] = placed.is_solid(part);
            PhysicsServer3D::singleton().body_set_shape_disabled(
                section.body.0,
                part as i32,
                !self.is_on[part],
            );
        }
    }

    fn add_parts(&mut self, placed: PlacedRuin, pace: Pace) {
        let (mut made, last) = (self.shapes.made.borrow_mut(), self.sections.len() - 1);
        let mut room = if pace == Pace::Spread { STEP_TRIANGLES[0] } else { usize::MAX };
        while room > 0 && !self.is_complete {
            let part = self.is_on.len();
            let section = &mut self.sections
                [if part < placed.count() { part / self.section_size } else { last }];
            section.leave_space_on_jolt();
            // Godot Physics shows new shapes to rays only after its next step, or once the body is placed.
            section.placed = None;
            if section.count < part {
                let count = (part - section.count).min(room.saturating_mul(FILLERS_PER_TRIANGLE));
                (0..count).for_each(|_| section.add(made[0].0, false));
                room -= count.div_ceil(FILLERS_PER_TRIANGLE);
            } else if part < placed.count() {
                if part == made.len() {
                    made.push(shape_of(&to_points(
                        PlacedRuin { to_global: self.shapes.stretch, ..placed }.faces(part),
                    )));
                    room = room.saturating_sub(placed.ruin.faces_of(part).len());
                }
                room = room.saturating_sub(STEP_TRIANGLES[1]);
                self.is_on.push(placed.is_solid(part));
                section.add(made[part].0, self.is_on[part]);
            }
            self.is_complete = self.sections[last].count == placed.count();
        }
    }
}

/// `None` if there are no faces.
fn concave(faces: impl Iterator<Item = Vec3>) -> Option<PhysicsRid> {
    Some(to_points(faces)).filter(|own| !own.is_empty()).as_ref().map(shape_of)
}

fn shape_of(faces: &PackedVector3Array) -> PhysicsRid {
    let mut server = PhysicsServer3D::singleton();
    let shape = server.concave_polygon_shape_create();
    let data: VarDictionary = vdict! { "faces" => faces, "backface_collision" => true };
    server.shape_set_data(shape, &data.to_variant());
    PhysicsRid(shape)
}
