use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use timeworn_core::model::Orders;
use timeworn_macros::{class_api, with_setters};

use crate::runtime::building::wake_building;
use crate::scene::PartMarkerNode;

/// Directs the parts of its parent, and of all below that: protects them, or says how they assemble.
///
/// Add it to a mesh node or a scene below an `AgedBuilding`. It is part of the bake, so a change bakes
/// again. A marker further down overrules its order and side.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct PartMarker {
    /// The parts never go missing, and nor does what holds them up.
    #[export]
    #[setter(then = wake)]
    protect: bool,
    /// Takes `order` for when the parts fly.
    #[export_group(name = "Assembly")]
    #[export]
    #[setter(then = wake)]
    use_order: bool,
    /// From first (0) to last (1), even if their supports then come later.
    #[export(range = (0.0, 1.0, 0.01))]
    #[setter(clamp = 0.0..=1.0, then = wake)]
    order: f64,
    /// Which side of the wall they swing out to. The front is the outdoors.
    #[export(enum = (Auto, Front, Back))]
    #[setter(clamp = Self::SIDE_AUTO..=Self::SIDE_BACK, then = wake)]
    side: i64,
    base: Base<Node>,
}

#[godot_api]
impl INode for PartMarker {
    fn on_notification(&mut self, what: NodeNotification) {
        if matches!(what, NodeNotification::ENTER_TREE | NodeNotification::EXIT_TREE) {
            wake_building(&self.base());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::needs_building(&self.base())
    }
}

#[class_api]
impl PartMarker {
    #[constant]
    const SIDE_AUTO: i64 = 0;
    #[constant]
    const SIDE_FRONT: i64 = 1;
    #[constant]
    const SIDE_BACK: i64 = 2;

    fn wake(&self) {
        wake_building(&self.base());
    }
}

#[godot_dyn]
impl PartMarkerNode for PartMarker {
    fn mark(&self, orders: &mut Orders) {
        let in_front = (self.side != Self::SIDE_AUTO).then_some(self.side == Self::SIDE_FRONT);
        orders.is_protected |= self.protect;
        orders.order = orders.order.or(self.use_order.then_some(self.order as f32));
        orders.flies_in_front = orders.flies_in_front.or(in_front);
    }
}
