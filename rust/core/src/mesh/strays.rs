//! Finds the box of a building without the stray meshes that exports leave far from it.

use glam::Vec3;

use crate::math::Bounds;
use crate::ranking::Ranking;

/// Each axis is searched for a gap in this many steps.
const BINS: usize = 128;
/// Strays lie farther from the building than this many times its size.
const GAP: f32 = 2.0;
/// They have at most this share of the triangles, or of the area.
const MINOR: f32 = 0.1;
const MAX_ROUNDS: usize = 8;

/// A triangle's corners and its area.
type ClusterFace = ([Vec3; 3], f32);

#[derive(Clone, Copy)]
struct Cluster {
    bounds: Bounds,
    count: f32,
    area: f32,
}

pub fn bounds_without_strays(triangles: impl Iterator<Item = ClusterFace> + Clone) -> Bounds {
    let mut bounds = Bounds::of(triangles.clone().flat_map(|(points, _)| points));
    for _ in 0..MAX_ROUNDS {
        let inside = triangles.clone().filter(|(points, _)| bounds.contains(points[0]));
        let mut axes =
            (0..3).filter(|&axis| bounds.size()[axis] > 0.5 * bounds.size().max_element());
        match axes.find_map(|axis| main_cluster(&clusters(inside.clone(), bounds, axis))) {
            Some(main) => bounds = main,
            None => break,
        }
    }
    bounds
}

/// The groups of triangles that gaps along one axis keep apart.
fn clusters(
    triangles: impl Iterator<Item = ClusterFace>,
    bounds: Bounds,
    axis: usize,
) -> Vec<Cluster> {
    let scale = BINS as f32 / bounds.size()[axis];
    let bin = |at: f32| (((at - bounds.min[axis]) * scale) as usize).min(BINS - 1);
    // Those that start in each bin, and the last bin that any of them reaches.
    let mut starting = [(Cluster { bounds: Bounds::EMPTY, count: 0.0, area: 0.0 }, 0); BINS];
    for (points, area) in triangles {
        let own = Bounds::of(points);
        let (cluster, last) = &mut starting[bin(own.min[axis])];
        cluster.add(Cluster { bounds: own, count: 1.0, area });
        *last = bin(own.max[axis]).max(*last);
    }
    let (mut clusters, mut reached) = (Vec::<Cluster>::new(), 0);
    for (first, (cluster, last)) in
        starting.into_iter().enumerate().filter(|entry| entry.1.0.count > 0.0)
    {
        match clusters.last_mut().filter(|_| first <= reached + 1) {
            Some(known) => known.add(cluster),
            None => clusters.push(cluster),
        }
        reached = reached.max(last);
    }
    clusters
}

/// `None` if none of them is a stray.
fn main_cluster(clusters: &[Cluster]) -> Option<Bounds> {
    let mut main =
        *clusters.iter().max_by(|a, b| (a.count * a.area).total_cmp(&(b.count * b.area)))?;
    let mut others: Vec<&Cluster> =
        clusters.iter().filter(|cluster| cluster.bounds != main.bounds).collect();
    others.sort_rising(|own| own.bounds.gap_to(&main.bounds));
    let mut has_strays = false;
    for other in others {
        let is_far = other.bounds.gap_to(&main.bounds) > GAP * main.bounds.size().max_element();
        let is_minor = other.count < MINOR * main.count || other.area < MINOR * main.area;
        if is_far && is_minor {
            has_strays = true;
        } else {
            main.add(*other);
        }
    }
    has_strays.then_some(main.bounds)
}

impl Cluster {
    fn add(&mut self, other: Cluster) {
        self.bounds.extend([other.bounds.min, other.bounds.max]);
        self.count += other.count;
        self.area += other.area;
    }
}
