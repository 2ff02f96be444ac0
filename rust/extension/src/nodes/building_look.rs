use godot::classes::{GeometryInstance3D, MultiMesh};
use godot::prelude::*;
use timeworn_core::look::{Land, Look};
use timeworn_macros::{class_api, with_setters};

use crate::render::{apply_to_multimesh, own_meshes};

/// How old one building is: a few numbers that the shader reads. Changing them never bakes again.
///
/// Numbers out of range are clamped.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct BuildingLook {
    /// Sets `wear`, `grime` and `missing` together, from peak (0) through declining (0.5) to
    /// decayed (1). It can be animated. It is not saved: it reads as the age that has the present `wear`.
    #[var(get, set, hint = RANGE, hint_string = "0,1,0.001", usage_flags = [EDITOR])]
    age: PhantomVar<f64>,
    /// The climate, which decides how much grows on a neglected building.
    #[export(enum = (Temperate, Wet, Dry, Cold))]
    #[var(get, set)]
    land: PhantomVar<i64>,
    /// Picks the pattern, the parts that go and the windows that are lit. 0 to 2047 are all
    /// different; other numbers are hashed into that range.
    #[export]
    #[setter(inside = numbers, then = change)]
    seed: PhantomVar<i64>,
    /// How far plaster has flaked, wood has silvered, metal has rusted and the roof has bleached.
    #[export_group(name = "Decay")]
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(inside = numbers, then = change)]
    wear: PhantomVar<f64>,
    /// Dirt in crevices, in streaks under sills and eaves, and rising from the ground.
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(inside = numbers, then = change)]
    grime: PhantomVar<f64>,
    /// How many of the parts that can break off are gone.
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(inside = numbers, then = change)]
    missing: PhantomVar<f64>,
    /// The least overgrowth. The land and the neglect may grow more: see `get_vine_number()`.
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(inside = numbers, then = change)]
    vine: PhantomVar<f64>,
    /// How far a fleshy stain has spread from the wettest spots.
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(inside = numbers, then = change)]
    stain: PhantomVar<f64>,
    /// Fire damage. Up to 0.3 it scorches. Past that the glass and the roof go, and the plants die.
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(inside = numbers, then = change)]
    burn: PhantomVar<f64>,
    /// How brightly the windows are lit from 19:00 to 05:00 on a `TimewornWorld`'s clock.
    #[export_group(name = "Light and Color")]
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(inside = numbers, then = change)]
    glow: PhantomVar<f64>,
    /// Turns the model's own colors round the color wheel, in turns.
    #[export(range = (-0.5, 0.5, 0.001, suffix = "turns"))]
    #[setter(inside = numbers, then = change)]
    hue: PhantomVar<f64>,
    /// Multiplies the brightness of the model's own colors.
    #[export(range = (0.0, 2.0, 0.001))]
    #[setter(inside = numbers, then = change)]
    value: PhantomVar<f64>,
    numbers: Look,
    base: Base<Resource>,
}

#[class_api]
impl BuildingLook {
    #[constant]
    const LAND_TEMPERATE: i64 = Land::Temperate as i64;
    #[constant]
    const LAND_WET: i64 = Land::Wet as i64;
    #[constant]
    const LAND_DRY: i64 = Land::Dry as i64;
    #[constant]
    const LAND_COLD: i64 = Land::Cold as i64;

    /// How overgrown the building is: the larger of `vine` and the land's wetness × neglect.
    #[func]
    fn get_vine_number(&self) -> f64 {
        self.numbers.vine_number()
    }

    /// The look as the four floats that the shader reads. They are bits, not a color: pass them to a
    /// shader parameter as a `Vector4`. They leave out `burn`, which `apply_to()` carries.
    #[func]
    fn pack(&self) -> Color {
        let [r, g, b, a] = self.numbers.pack();
        Color { r, g, b, a }
    }

    /// The look that `pack()` made these floats from, with its vine number as `vine`. Floats that hold
    /// no look give a new building, as they do in the shader.
    #[func]
    fn unpack(packed: Color) -> Gd<BuildingLook> {
        Self::with(Look::unpack([packed.r, packed.g, packed.b, packed.a]).unwrap_or_default())
    }

    /// The ten floats that `BuildingBatch`'s bulk calls take for a look: wear, grime, missing, glow,
    /// stain, vine, hue, value, seed and land.
    #[func]
    fn to_numbers(&self) -> PackedFloat32Array {
        self.numbers.to_numbers().into()
    }

    /// Writes the numbers to a node whose material is `building.gdshader`, or a shader that includes
    /// `aging.gdshaderinc`. Meshes under an `AgedBuilding` don't need it.
    #[func]
    fn apply_to(&self, instance: Option<Gd<GeometryInstance3D>>) {
        if let Err(problem) = own_meshes::apply_to_node(instance, self.numbers.pack_alone()) {
            godot_error!("BuildingLook.apply_to: {problem}.");
        }
    }

    /// Writes the numbers to one instance of a `MultiMesh` that has `use_custom_data` on.
    #[func]
    fn apply_to_instance(&self, multimesh: Option<Gd<MultiMesh>>, index: i64) {
        if let Err(problem) = apply_to_multimesh(multimesh, index, self.numbers.pack_alone()) {
            godot_error!("BuildingLook.apply_to_instance: {problem}.");
        }
    }

    /// Every number as a JSON object, with the format's version.
    #[func]
    fn to_json(&self) -> String {
        self.numbers.to_json()
    }

    /// The look in a JSON object. If the text is not one, logs why and returns `null`.
    #[func]
    fn from_json(text: String) -> Option<Gd<BuildingLook>> {
        let numbers = Look::from_json(&text);
        numbers
            .inspect_err(|error| godot_error!("BuildingLook.from_json: {error}."))
            .ok()
            .map(Self::with)
    }

    #[func]
    fn get_age(&self) -> f64 {
        self.numbers.age()
    }

    #[func]
    fn set_age(&mut self, age: f64) {
        let mut numbers = self.numbers;
        numbers.set_age(age);
        self.change(numbers);
    }

    #[func]
    fn get_land(&self) -> i64 {
        self.numbers.land as i64
    }

    #[func]
    fn set_land(&mut self, land: i64) {
        self.change(Look { land: Land::from_index(land), ..self.numbers });
    }
}

impl BuildingLook {
    pub fn with(numbers: Look) -> Gd<BuildingLook> {
        let mut look = BuildingLook::new_gd();
        look.bind_mut().numbers = numbers;
        look
    }

    pub fn numbers(&self) -> Look {
        self.numbers
    }

    fn change(&mut self, numbers: Look) {
        if std::mem::replace(&mut self.numbers, numbers.clamped()) != self.numbers {
            self.base_mut().emit_changed();
        }
    }
}
