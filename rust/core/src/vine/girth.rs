//! What is done to stems once they have all grown.

use glam::Vec3;

use super::host::WALL_SLOPE;
use super::plant::{Habit, Stem};

/// The radius of a tip in meters, what each meter of stem that it carries adds, and the most.
const TIP_RADIUS: f32 = 0.003;
const RADIUS_PER_ROOT_METER: f32 = 0.0072;
pub const MAX_RADIUS: f32 = 0.06;

/// A node is as thick as the length of stem that it carries.
pub fn thicken(stems: &mut [Stem]) {
    for index in (0..stems.len()).rev() {
        // Until a stem's turn comes, `radius` gathers the meters that its branches carry.
        let (mut carried, mut above) = (0.0, None::<Vec3>);
        for node in stems[index].nodes.iter_mut().rev() {
            carried +=
                node.radius + above.replace(node.point).map_or(0.0, |at| at.distance(node.point));
            node.radius = (TIP_RADIUS + RADIUS_PER_ROOT_METER * carried.sqrt()).min(MAX_RADIUS);
        }
        if let Some((stem, node)) = stems[index].parent {
            stems[stem].nodes[node].radius += carried;
        }
    }
}

/// Cuts side shoots, and stems that end under a soffit, back to their last leaf or fork, since a bare
/// twig looks like wire. `ends` is each stem's last node with a leaf.
pub fn prune(stems: &mut [Stem], mut ends: Vec<usize>) {
    for (index, stem) in stems.iter_mut().enumerate().rev() {
        if stem.habit == Habit::Shoot {
            stem.nodes.truncate(ends[index] + 1);
        } else if stem.habit.is_woody() {
            let in_light = stem.nodes.iter().rposition(|node| node.normal.y > -WALL_SLOPE);
            stem.nodes.truncate(ends[index].max(in_light.unwrap_or(0)) + 1);
        }
        if let Some((parent, fork)) = stem.parent.filter(|_| stem.nodes.len() > 1) {
            ends[parent] = ends[parent].max(fork);
        }
    }
}
