//! Edits to looks that undo takes back whole.

use std::hash::{BuildHasher, RandomState};

use godot::classes::EditorUndoRedoManager;
use godot::prelude::*;

use crate::engine::UndoStep;
use crate::nodes::{AgedBuilding, BuildingLook};

/// What `age` sets. They need not be on its curve, so setting the old age doesn't bring them back.
const BEHIND_AGE: [&str; 3] = ["wear", "grime", "missing"];
const SEEDS: u64 = 2048;

/// One of the seeds that all differ, and never `old`.
pub fn new_seed(old: i64) -> i64 {
    let step = 1 + RandomState::new().hash_one(old) % (SEEDS - 1);
    ((old as u64).wrapping_add(step) % SEEDS) as i64
}

/// The object that holds the numbers: a building's look, which is made its own first.
pub fn holder(step: &mut UndoStep, object: &Gd<Object>) -> Gd<Object> {
    let Ok(building) = object.clone().try_cast::<AgedBuilding>() else { return object.clone() };
    let look = building.bind().look_to_edit();
    step.set(&building, "look", look.clone());
    look.upcast()
}

pub fn land(object: &Gd<Object>) -> Option<i64> {
    let look = object.get("look").try_to::<Gd<Object>>().unwrap_or_else(|_| object.clone());
    look.get("land").try_to().ok()
}

pub fn set_age(step: &mut UndoStep, object: &Gd<Object>, age: f64) {
    let look = holder(step, object);
    for property in BEHIND_AGE {
        step.on_undo(&look, "set", vslice![property, look.get(property)]);
    }
    step.call(&look, "set", vslice!["age", age]);
}

pub fn reseed(step: &mut UndoStep, object: &Gd<Object>) {
    let holder = holder(step, object);
    step.set(&holder, "seed", new_seed(holder.get("seed").try_to().unwrap_or(0)));
}

/// The inspector calls this while it makes the step for an edit, whose own undo runs first.
pub fn complete_inspector_step(arguments: &[&Variant]) -> Option<()> {
    let [history, object, property, age] = arguments else { return None };
    (property.to_string() == "age").then_some(())?;
    let mut history = history.try_to::<Gd<EditorUndoRedoManager>>().ok()?;
    let look = match object.try_to::<Gd<AgedBuilding>>() {
        Ok(building) => {
            let (old, own) = (building.bind().look(), building.bind().look_to_edit());
            history.add_do_property(&building, "look", &own.to_variant());
            history.add_do_property(&building, "age", age);
            history.add_undo_property(&building, "look", &old.to_variant());
            own
        }
        Err(_) => object.try_to::<Gd<BuildingLook>>().ok()?,
    };
    history.force_fixed_history();
    BEHIND_AGE
        .into_iter()
        .for_each(|number| history.add_undo_property(&look, number, &look.get(number)));
    Some(())
}
