use godot::classes::notify::NodeNotification;
use godot::classes::{GeometryInstance3D, RenderingServer, ShaderMaterial};
use godot::prelude::*;
use timeworn_core::look::is_night;
use timeworn_macros::{class_api, with_setters};

use crate::assets::looks::{self, LookSlot};
use crate::assets::shared_texture;
use crate::engine::{self, Connection, addon};
use crate::render::{GroundOverlay, Weather};
use crate::runtime::shelter::Shelter;
use crate::runtime::weather;

const NOON: f64 = 12.0;
const DEFAULT_WIND_STRENGTH: f64 = 0.3;

/// The hour and the weather for the buildings and the grass in its 3D world. Without one it is noon,
/// still and dry.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TimewornWorld {
    /// The time of day. From 19 to 5, `BuildingLook.glow` lights the windows. It doesn't move the sun.
    #[export(range = (0.0, 24.0, 0.01, suffix = "h"))]
    #[init(val = NOON)]
    #[setter(clamp = 0.0..=24.0, then = publish)]
    hour: f64,
    /// The way that the wind blows, in global space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::RIGHT)]
    wind_direction: Vector3,
    /// 0 is still, 1 a strong wind. Leaves, curtains, weeds and grass move in it.
    #[export(range = (0.0, 4.0, 0.01))]
    #[init(val = DEFAULT_WIND_STRENGTH)]
    #[setter(clamp = 0.0..=4.0, then = publish)]
    wind_strength: f64,
    /// Wets what the sky sees, and pools on flat places. It draws no falling drops.
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(clamp = 0.0..=1.0, then = publish)]
    rain: f64,
    /// How much snow lies on what faces up under the open sky.
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(clamp = 0.0..=1.0, then = publish)]
    snow: f64,
    /// The meshes at and below these nodes take the rain and the snow too, whatever their materials.
    #[export]
    #[var(set)]
    grounds: Array<NodePath>,
    slot: Option<LookSlot>,
    /// These are there while it rains or snow lies.
    shelter: Option<(Shelter, Connection)>,
    overlay: Option<GroundOverlay>,
    base: Base<Node>,
}

#[godot_api]
impl INode for TimewornWorld {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.publish(),
            NodeNotification::EXIT_TREE => {
                (self.shelter, self.overlay) = (None, None);
                self.slot.iter_mut().for_each(|slot| slot.set([0.0; 4]));
                weather::remove(&self.base());
            }
            _ => {}
        }
    }
}

#[class_api]
impl TimewornWorld {
    /// Whether `glow` lights the windows at its hour.
    #[func]
    fn is_night(&self) -> bool {
        is_night(self.hour)
    }

    /// Gives its rain and snow to a material whose shader includes `ground.gdshaderinc`.
    #[func]
    fn apply_to(&mut self, material: Option<Gd<ShaderMaterial>>) {
        let Some((mut shader, material)) = material.and_then(|own| Some((own.get_shader()?, own)))
        else {
            return godot_error!(
                "TimewornWorld.apply_to: there is no shader. Pass a ShaderMaterial that has one."
            );
        };
        shared_texture::bind_to(&mut shader);
        let address = self.slot().address.to_variant();
        RenderingServer::singleton().material_set_param(
            material.get_rid(),
            "timeworn_weather_address",
            &address,
        );
    }

    #[func]
    fn set_grounds(&mut self, grounds: Array<NodePath>) {
        (self.grounds, self.overlay) = (grounds, None);
    }

    #[func]
    fn set_wind_direction(&mut self, direction: Vector3) {
        self.wind_direction = if direction.is_finite() { direction } else { Vector3::RIGHT };
        self.publish();
    }
}

impl TimewornWorld {
    fn slot(&mut self) -> &mut LookSlot {
        self.slot.get_or_insert_with(LookSlot::new)
    }

    fn publish(&mut self) {
        if !self.base().is_inside_tree() {
            return;
        }
        let (rain, snow, id) = (self.rain as f32, self.snow as f32, self.base().instance_id());
        if rain + snow <= 0.0 {
            (self.shelter, self.overlay) = (None, None);
        } else if self.shelter.is_none() {
            let follow = move || {
                Gd::<Self>::try_from_instance_id(id)
                    .into_iter()
                    .for_each(|mut own| own.bind_mut().follow())
            };
            self.shelter = Some((
                Shelter::default(),
                Connection::new(&RenderingServer::singleton(), "frame_pre_draw", follow),
            ));
        }
        let words = self.words();
        self.slot().set([0, words[0], words[1], 0].map(f32::from_bits));
        let wind = self.wind_direction.normalized_or_zero() * self.wind_strength as f32;
        let weather = Weather {
            night: is_night(self.hour),
            wind,
            rain,
            snow,
            address: self.slot().address as i32,
        };
        weather::set(&self.base(), weather, words);
    }

    fn words(&self) -> [u32; 2] {
        self.shelter.as_ref().map_or([0; 2], |own| own.0.words(self.rain as f32, self.snow as f32))
    }

    fn follow(&mut self) {
        let (node, last) = (self.base().clone(), self.words());
        self.shelter.iter_mut().for_each(|own| own.0.follow(&node));
        if self.words() != last {
            self.publish();
        }
        if self.overlay.is_none() && !self.grounds.is_empty() {
            let roots = self.grounds.iter_shared().filter_map(|path| node.get_node_or_null(&path));
            let meshes = roots.flat_map(|root| engine::at_and_below::<GeometryInstance3D>(&root));
            let is_bare = |mesh: &Gd<GeometryInstance3D>| {
                engine::above_named(&mesh.clone().upcast(), addon::BUILDING).is_none()
            };
            let meshes = meshes.filter(is_bare).collect();
            self.overlay = Some(GroundOverlay::new(meshes, self.slot().address));
        }
        looks::send();
    }
}
