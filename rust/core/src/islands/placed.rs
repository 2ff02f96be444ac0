//! The discs that have their places, and which of them are nearest to another.

use glam::DVec2;
use rstar::{AABB, PointDistance, RTree, RTreeObject};

#[derive(Clone, Copy)]
pub struct Disc {
    pub center: DVec2,
    pub radius: f64,
}

#[derive(Default)]
pub struct PlacedDiscs(RTree<Disc>);

impl Disc {
    /// Negative where they overlap.
    pub fn gap_to(self, other: Disc) -> f64 {
        self.center.distance(other.center) - self.radius - other.radius
    }
}

impl RTreeObject for Disc {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> AABB<[f64; 2]> {
        AABB::from_corners((self.center - self.radius).into(), (self.center + self.radius).into())
    }
}

impl PointDistance for Disc {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        let outside = (self.center.distance((*point).into()) - self.radius).max(0.0);
        outside * outside
    }
}

impl PlacedDiscs {
    pub fn add(&mut self, disc: Disc) {
        self.0.insert(disc);
    }

    /// Quicker than the first of [`PlacedDiscs::nearest`].
    pub fn closest(&self, to: Disc) -> Option<Disc> {
        self.0.nearest_neighbor(to.center.into()).copied()
    }

    /// By their gaps to it. Placed discs don't overlap, so its center is inside one at most.
    pub fn nearest(&self, to: Disc) -> impl Iterator<Item = Disc> {
        self.0.nearest_neighbor_iter(to.center.into()).copied()
    }
}
