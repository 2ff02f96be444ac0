//! The nodes that direct a bake from within the model.

use timeworn_core::glam::Affine3A;
use timeworn_core::model::{Orders, Volume};

pub trait PartMarkerNode {
    /// Sets what no nearer marker has.
    fn mark(&self, orders: &mut Orders);
}

pub trait RuinVolumeNode {
    /// `place` is the node's, in the bake's space.
    fn volume(&self, place: Affine3A) -> Option<Volume>;
}
