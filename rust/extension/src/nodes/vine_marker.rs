use godot::prelude::*;
use timeworn_core::vine::MarkerRole;
use timeworn_macros::{class_api, with_setters};

use crate::engine;
use crate::runtime::vines::markers::VineMarkerNode;

const DOOR: Vector3 = Vector3::new(1.2, 2.2, 1.2);

/// Directs vines: plants a root, keeps a box clear, or marks a door.
///
/// Put it below a `VineGrower`, or anywhere below its target. A hidden marker does nothing.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VineMarker {
    /// Root: a vine starts on the nearest wall, within 2 m. Keep Out: nothing grows in the box of `size`
    /// round the node. Door: the node is the middle of the threshold, with +Z outdoors.
    #[export(enum = (Root, KeepOut, Door))]
    #[setter(clamp = Self::ROLE_ROOT..=Self::ROLE_DOOR, then = redraw_gizmo)]
    role: i64,
    /// The keep-out box, or the door's width and height.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = DOOR)]
    #[setter(check = engine::box_size, then = redraw_gizmo)]
    size: Vector3,
    base: Base<Node3D>,
}

#[class_api]
impl VineMarker {
    #[constant]
    const ROLE_ROOT: i64 = MarkerRole::Root as i64;
    #[constant]
    const ROLE_KEEP_OUT: i64 = MarkerRole::KeepOut as i64;
    #[constant]
    const ROLE_DOOR: i64 = MarkerRole::Door as i64;

    fn redraw_gizmo(&mut self) {
        self.base_mut().update_gizmos();
    }
}

#[godot_dyn]
impl VineMarkerNode for VineMarker {
    fn volume(&self) -> (MarkerRole, Transform3D) {
        let role = [MarkerRole::Root, MarkerRole::KeepOut, MarkerRole::Door][self.role as usize];
        let rise = if role == MarkerRole::Door { self.size.y / 2.0 } else { 0.0 };
        (role, Transform3D::new(Basis::from_scale(self.size), Vector3::UP * rise))
    }
}
