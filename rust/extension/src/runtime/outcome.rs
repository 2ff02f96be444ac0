//! What a refresh has to tell the editor and the user's scripts.

use godot::prelude::*;

use crate::engine::signals;

#[must_use]
pub struct Outcome {
    pub rebuilt: bool,
    pub problems_changed: bool,
}

impl Outcome {
    /// Ends a refresh. No node may be bound, and any may have been freed afterwards.
    pub fn announce(self, mut node: Gd<Node3D>) {
        if self.problems_changed {
            node.update_configuration_warnings();
        }
        if self.rebuilt {
            signals::emit(&node, "rebuilt", None);
        }
        signals::flush();
    }
}
