use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::AgedBuilding;
use crate::engine::{self, Connection, signals};
use crate::runtime::building::BuildingNode;

/// Hides itself, with a lamp or whatever else is below it, while the nearest part doesn't stand.
///
/// Put it anywhere below an `AgedBuilding`, on the wall that holds the thing. What is below it doesn't
/// age. It sets its own `visible`, so hide its children rather than it.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct PartAttachment {
    /// A bake, and its part in that.
    found: Option<(InstanceId, Option<usize>)>,
    #[init(val = true)]
    is_standing: bool,
    connection: Option<Connection>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for PartAttachment {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                let id = self.base().instance_id();
                let follow = move || {
                    if let Ok(mut node) = Gd::<Self>::try_from_instance_id(id) {
                        node.bind_mut().follow();
                    }
                };
                self.connection = self
                    .building()
                    .map(|building| Connection::new(&building, "parts_changed", follow));
                self.base_mut().set_notify_local_transform(true);
                self.found = None;
                self.follow();
            }
            Node3DNotification::EXIT_TREE => self.connection = None,
            Node3DNotification::LOCAL_TRANSFORM_CHANGED if self.base().is_inside_tree() => {
                self.found = None;
                self.follow();
            }
            _ => {}
        }
    }

    /// It follows from the building, so it is not saved.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "visible" {
            property.usage = PropertyUsageFlags::EDITOR | PropertyUsageFlags::READ_ONLY;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::needs_building(&self.base().clone().upcast())
    }
}

#[godot_api]
impl PartAttachment {
    /// Its part has gone, or has come back.
    #[signal]
    fn standing_changed(is_standing: bool);

    /// The number of its part in the building; −1 until that is baked.
    #[func]
    fn get_part(&self) -> i64 {
        self.found.and_then(|found| found.1).map_or(-1, |part| part as i64)
    }

    /// Whether its part is in its place.
    #[func]
    fn is_standing(&self) -> bool {
        self.is_standing
    }
}

impl PartAttachment {
    fn building(&self) -> Option<Gd<AgedBuilding>> {
        engine::above(&self.base().clone().upcast())
    }

    fn follow(&mut self) {
        let stands = self.building().is_none_or(|building| {
            let building = building.bind();
            let Some(parts) = building.shown_parts() else {
                return building.condition().progress >= 1.0;
            };
            let bake = parts.baked.volume.instance_id();
            let known = self.found.filter(|found| found.0 == bake);
            let found = known.unwrap_or_else(|| {
                (
                    bake,
                    parts
                        .placed
                        .nearest(engine::to_vec3(self.base().get_global_position()))
                        .map(|face| face.part as usize),
                )
            });
            self.found = Some(found);
            found.1.is_none_or(|part| parts.placed.stands(part))
        });
        let has_changed = std::mem::replace(&mut self.is_standing, stands) != stands;
        if has_changed {
            signals::emit(&self.base(), "standing_changed", Some(stands));
        }
        let _held = signals::hold();
        self.base_mut().set_visible(stands);
    }
}
