//! The nodes in the tree that grass has to do with.

use timeworn_core::glam::Affine3A;
use timeworn_core::grass::KeepOut;

use crate::engine::NodeSet;
use crate::jobs::scheduler;
use crate::runtime::building::BuildingNode;
use crate::runtime::town::BatchNode;

pub trait ActorNode {
    /// Its radius and its strength.
    fn push(&self) -> (f32, f32);
}

pub trait KeepOutNode {
    /// `place` is the node's, in the field's space.
    fn volume(&self, place: Affine3A) -> Option<KeepOut>;
}

pub static GROWERS: NodeSet<()> = NodeSet::new();
pub static BUILDINGS: NodeSet<dyn BuildingNode> = NodeSet::new();
pub static BATCHES: NodeSet<dyn BatchNode> = NodeSet::new();
pub static KEEP_OUTS: NodeSet<dyn KeepOutNode> = NodeSet::new();
pub static ACTORS: NodeSet<dyn ActorNode> = NodeSet::new();

/// For when something that grass keeps out of has come, gone or changed its shape.
pub fn wake_growers() {
    crate::runtime::changes::note();
    GROWERS.ids().into_iter().for_each(scheduler::wake);
}
