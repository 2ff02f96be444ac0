//! What a node has to warn of.

use godot::prelude::*;

use crate::engine;

#[derive(Default)]
pub struct Problems(Vec<String>);

impl Problems {
    /// Replaces them, and says whether they changed. A game has no scene dock to show warnings in, so
    /// there new ones are logged, but for `quiet`, which a script often mends a moment later.
    pub fn set(
        &mut self,
        node: &Gd<Node3D>,
        mut problems: Vec<String>,
        quiet: Option<String>,
    ) -> bool {
        if !engine::is_editor() {
            for problem in problems.iter().filter(|problem| !self.0.contains(problem)) {
                godot_warn!("{} \"{}\": {problem}", node.get_class(), node.get_name());
            }
        }
        problems.extend(quiet);
        std::mem::replace(&mut self.0, problems) != self.0
    }

    /// A line each.
    pub fn text(&self) -> String {
        self.0.join("\n")
    }

    /// The same, after why a call was refused.
    pub fn text_after(&self, refusal: Option<&str>) -> String {
        refusal.into_iter().chain(self.0.iter().map(String::as_str)).collect::<Vec<_>>().join("\n")
    }

    pub fn warnings(&self) -> PackedStringArray {
        self.0.iter().map(GString::from).collect()
    }
}
