//! The things that a growth is made of.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Life;
use crate::math::rounded;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub point: Vec3,
    /// Of the surface under it, or the way that a free stem's leaves face.
    pub normal: Vec3,
    pub birth: f32,
    pub life: Life,
    /// When fully grown, in meters.
    pub radius: f32,
    /// How far a wind of strength 1 carries it, in meters.
    pub sway: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Habit {
    /// Climbs from a root.
    Main,
    /// The trunk or a bough of an old plant, which is as long as its wall needs.
    Old,
    /// Branches off another stem, to fill the wall.
    Shoot,
    /// Follows an eave or a band.
    Runner,
    /// Hangs from a runner.
    Strand,
    Sapling,
}

/// A stem that branches off another starts with that one's point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stem {
    pub habit: Habit,
    pub nodes: Vec<Node>,
    /// The stem and the node that it grows from. It comes earlier in the list.
    pub parent: Option<(usize, usize)>,
}

/// What a card shows. The first five columns of the picture are ivy, for the lands and for sickness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Foliage {
    Ivy = 0,
    Grass = 5,
    Weed = 6,
    Blossom = 7,
}

/// A card, which stands on the middle of its lower side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    /// Where it is attached, and unfolds from.
    pub stalk: Vec3,
    /// The middle of the card's lower side.
    pub base: Vec3,
    /// Of about unit length: toward its tip, and out of its face.
    pub tip: Vec3,
    pub normal: Vec3,
    /// The normal that it is lit by, which rounds the mass that it is in.
    pub shading: Vec3,
    /// The card's side in meters.
    pub size: f32,
    pub birth: f32,
    pub life: Life,
    pub foliage: Foliage,
    /// The row of the picture, and whether it is mirrored.
    pub shape: (u8, bool),
    pub tint: Tint,
    pub sway: f32,
    /// How much larger it is drawn from afar, where it stands in for others; 0 if it is one of those.
    pub far_scale: f32,
}

/// Each 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tint {
    pub youth: f32,
    /// How deep it lies under other leaves once they have come.
    pub shade: f32,
    /// From dull to sunlit.
    pub sun: f32,
}

/// Stems with their leaves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plants {
    pub stems: Vec<Stem>,
    #[serde(with = "crate::columns")]
    pub leaves: Vec<Leaf>,
}

/// The level reach of a storm on something with this sway, in both directions.
pub fn swing(sway: f32) -> Vec3 {
    Vec3::new(1.3, 0.0, 1.3) * sway
}

impl Habit {
    pub fn is_woody(self) -> bool {
        matches!(self, Habit::Main | Habit::Old)
    }
}

impl Node {
    pub fn new(point: Vec3, normal: Vec3, birth: f32) -> Node {
        Node { point, normal, birth, life: Life::ENDLESS, radius: 0.0, sway: 0.0 }
    }
}

impl Plants {
    /// To what no eye can tell, so that a stored growth is small.
    pub(super) fn round(&mut self) {
        let to = |steps: f32| move |value: f32| rounded(value, 1.0 / steps);
        for leaf in &mut self.leaves {
            let Leaf { stalk, base, tip, normal, shading, tint, .. } = leaf;
            [stalk, base].into_iter().for_each(|own| *own = own.map(to(1024.0)));
            [tip, normal].into_iter().for_each(|own| *own = own.map(to(128.0)));
            *shading = shading.map(to(16.0));
            [tint.youth, tint.shade, tint.sun] = [tint.youth, tint.shade, tint.sun].map(to(32.0));
            (leaf.size, leaf.sway) = (to(1024.0)(leaf.size), to(1024.0)(leaf.sway));
        }
    }
}

impl Leaf {
    /// Counterclockwise from the lower left, seen from its face.
    pub fn corners(&self) -> [Vec3; 4] {
        let (right, up) = (self.tip.cross(self.normal) * self.size / 2.0, self.tip * self.size);
        [self.base - right, self.base + right, self.base + right + up, self.base - right + up]
    }

    pub fn center(&self) -> Vec3 {
        self.base + self.tip * self.size / 2.0
    }

    /// A leaf with its card right on its stalk, which faces as near to `facing` as it can.
    pub fn at(stalk: Vec3, tip: Vec3, facing: Vec3, size: f32, foliage: Foliage) -> Leaf {
        let normal = crate::math::along_plane(facing, tip);
        Leaf {
            stalk,
            base: stalk,
            tip,
            normal,
            shading: normal,
            size,
            birth: 0.0,
            life: Life::ENDLESS,
            foliage,
            shape: (0, false),
            tint: Tint::default(),
            sway: 0.0,
            far_scale: 0.0,
        }
    }
}
