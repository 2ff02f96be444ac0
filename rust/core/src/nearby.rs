//! Finds the points near a point, in an R*-tree.

use glam::Vec3;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RStarInsertionStrategy, RTree, RTreeParams};

use crate::math::Bounds;

/// Points are numbered in the order that they were added.
#[derive(Default)]
pub struct Nearby(RTree<GeomWithData<[f32; 3], usize>, QuickInsertion>);

/// Points are added about as often as they are looked for, so none is moved to balance the tree.
struct QuickInsertion;

impl RTreeParams for QuickInsertion {
    const MIN_SIZE: usize = 3;
    const MAX_SIZE: usize = 8;
    const REINSERTION_COUNT: usize = 0;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

impl Nearby {
    /// Quicker to make and to search than one that they are added to.
    pub fn of(points: impl Iterator<Item = Vec3>) -> Nearby {
        let all = points.enumerate().map(|(number, point)| GeomWithData::new(point.into(), number));
        Nearby(RTree::bulk_load_with_params(all.collect()))
    }

    pub fn points_within(&self, of: Vec3, range: f32) -> impl Iterator<Item = Vec3> {
        self.0.locate_within_distance(of.into(), range * range).map(|point| (*point.geom()).into())
    }

    pub fn add(&mut self, point: Vec3) {
        self.0.insert(GeomWithData::new(point.into(), self.0.size()));
    }

    pub fn inside(&self, Bounds { min, max }: Bounds) -> impl Iterator<Item = usize> {
        self.0
            .locate_in_envelope(AABB::from_corners(min.into(), max.into()))
            .map(|point| point.data)
    }

    pub fn within(&self, of: Vec3, range: f32) -> impl Iterator<Item = usize> {
        self.0.locate_within_distance(of.into(), range * range).map(|point| point.data)
    }

    pub fn has_any_within(&self, of: Vec3, range: f32) -> bool {
        self.within(of, range).next().is_some()
    }

    /// Adds `point` if no other is within `range`, and says whether it did.
    pub fn add_if_alone(&mut self, point: Vec3, range: f32) -> bool {
        let is_alone = !self.has_any_within(point, range);
        if is_alone {
            self.add(point);
        }
        is_alone
    }
}
