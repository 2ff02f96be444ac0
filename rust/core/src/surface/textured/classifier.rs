//! Two forests of decision trees that turn evidence into the odds of each kind. The first says which
//! wall a texture looks like, and the second weighs that with everything else.
//!
//! It only compares numbers and adds bytes, so it answers alike on every platform.
//! `cargo xtask kinds --fit` writes `classifier.bin`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Evidence;
use crate::surface::Kind;

/// For each of [`Kind::ALL`], its probability.
pub type Odds = [f32; Kind::ALL.len()];

/// What the first forest tells apart.
pub const WALL_KINDS: [Kind; 6] =
    [Kind::Plaster, Kind::Masonry, Kind::Wood, Kind::Metal, Kind::Brick, Kind::Concrete];

#[derive(Serialize, Deserialize)]
pub struct Classifier {
    pub looks: Forest,
    pub kinds: Forest,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Forest {
    /// How many numbers it was fitted to.
    pub width: usize,
    pub trees: Vec<Vec<TreeNode>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum TreeNode {
    /// Evidence above the threshold goes on at `above`, and the rest at the next node.
    Branch { evidence: u8, threshold: f32, above: u32 },
    /// The likeliest kinds, each with its share in 255ths.
    Leaf([(Kind, u8); 3]),
}

impl Classifier {
    pub fn shipped() -> &'static Classifier {
        static SHIPPED: LazyLock<Classifier> = LazyLock::new(|| {
            postcard::from_bytes(include_bytes!("classifier.bin"))
                .expect("the weights are built in")
        });
        &SHIPPED
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("trees are plain data")
    }

    pub fn odds(&self, evidence: &Evidence) -> Odds {
        self.kinds.odds(&self.looks.completed(evidence))
    }
}

impl Forest {
    /// What the second forest is given, if this is the first.
    pub fn completed(&self, evidence: &Evidence) -> Vec<f32> {
        let [own, wall] = [&evidence.look, &evidence.wall_look].map(|look| self.odds(look));
        let own = WALL_KINDS.map(|kind| own[kind as usize]);
        let wall = WALL_KINDS.map(|kind| f32::from(wall[kind as usize] > 0.5));
        // Its own look stands twice, so that the fit tries it twice as often.
        [&evidence.own[..], &own, &own, &wall, &evidence.look[8..]].concat()
    }

    pub fn odds(&self, given: &[f32]) -> Odds {
        debug_assert_eq!(given.len(), self.width, "run `cargo xtask kinds --fit`");
        let mut votes = [0u32; Kind::ALL.len()];
        for tree in &self.trees {
            let mut at = 0;
            let leaf = loop {
                at = match &tree[at] {
                    &TreeNode::Branch { evidence, threshold, above } => {
                        if given[usize::from(evidence)] > threshold {
                            above as usize
                        } else {
                            at + 1
                        }
                    }
                    TreeNode::Leaf(leaf) => break leaf,
                };
            };
            leaf.iter().for_each(|&(kind, share)| votes[kind as usize] += u32::from(share));
        }
        votes.map(|own| own as f32 / (255 * self.trees.len().max(1)) as f32)
    }
}
