//! What a surface was taken for, and why.

use serde::{Deserialize, Serialize};

use super::Kind;

/// What decided a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reason {
    Rule,
    Name,
    Material,
    Shape,
    Color,
    /// The classifier, which weighs the texture, the shape and the surroundings.
    Texture,
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["rule", "name", "material", "shape", "color", "texture"][self as usize]
    }
}

/// A kind, why it was chosen, and how sure that is, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub kind: Kind,
    pub reason: Reason,
    pub confidence: f32,
}

impl Verdict {
    /// One that no classifier weighed, with the usual confidence of its reason.
    pub(super) fn by(kind: Kind, reason: Reason) -> Verdict {
        let confidence = match reason {
            Reason::Rule | Reason::Name => 1.0,
            Reason::Material => 0.9,
            Reason::Shape => 0.8,
            Reason::Color | Reason::Texture => 0.6,
        };
        Verdict { kind, reason, confidence }
    }
}
