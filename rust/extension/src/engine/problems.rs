//! What a node has to warn of.

use godot::prelude::*;

use crate::engine;

#[derive(Default)]
pub struct Problems {
    all: Vec<String>,
    /// How many of the first ones are not quiet.
    logged: usize,
}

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
            for problem in
                problems.iter().filter(|problem| !self.all[..self.logged].contains(problem))
            {
                godot_warn!("{} \"{}\": {problem}", node.get_class(), node.get_name());
            }
        }
        self.logged = problems.len();
        problems.extend(quiet);
        std::mem::replace(&mut self.all, problems) != self.all
    }

    /// A line each.
    pub fn text(&self) -> String {
        self.all.join("\n")
    }

    /// The same, after why a call was refused.
    pub fn text_after(&self, refusal: Option<&str>) -> String {
        refusal
            .into_iter()
            .chain(self.all.iter().map(String::as_str))
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn warnings(&self) -> PackedStringArray {
        self.all.iter().map(GString::from).collect()
    }
}
