//! The face of a piece that is a wall.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::{Rays, Soup};
use crate::math::Bounds;
use crate::model::Load;

/// A piece is looked at through a grid of this many rays each way.
const SCAN: usize = 28;
/// In meters: what is this near the face's plane belongs to it, and an edge this near its outline is a seam.
const RELIEF: f32 = 0.2;
const SEAM: f32 = 0.03;
/// A face counts as upright up to this rise of its normal.
pub(crate) const UPRIGHT: f32 = 0.3;
/// A wall is at least one of these sizes, in meters: doors are narrower than one and lower than the other.
const MIN_SIZES: [Vec2; 2] = [Vec2::new(1.4, 0.8), Vec2::new(0.9, 2.5)];
const MIN_AREA: f32 = 1.6;
/// The share of its outline that a wall fills, and of its piece's outline that is its face.
const MIN_FILL: f32 = 0.3;
const MIN_FLATNESS: f32 = 0.6;
/// Its faces lie within this share of its width of each other.
const SLIMNESS: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// Level, and of unit length.
    pub front: Vec3,
    /// How far along `front` its face is.
    pub plane: f32,
    /// Its outline: across, to the right as it is seen, and up.
    pub min: Vec2,
    pub max: Vec2,
    /// The share of that which is filled: a half for a gable.
    pub fill: f32,
    /// How high it is at its left and right ends.
    pub end_heights: [f32; 2],
}

/// What rays from one side meet.
pub(crate) struct Scan {
    /// Across, up, and along the front; with the rise of the normal there.
    pub hits: Vec<(Vec3, f32)>,
    /// The m² that one ray stands for.
    pub step_area: f32,
    pub bounds: Bounds,
}

impl Scan {
    pub fn new(front: Vec3, soup: &Soup, rays: &Rays) -> Scan {
        let axes = axes(front);
        let points = soup.visible().flat_map(|(_, triangle)| triangle.points);
        let bounds = Bounds::of(points.map(|point| axes.transpose() * point));
        let step = bounds.size() / SCAN as f32;
        let hits = (0..SCAN * SCAN).filter_map(|ray| {
            let cell = Vec3::new((ray % SCAN) as f32 + 0.5, (ray / SCAN) as f32 + 0.5, 0.0);
            let from = (bounds.min + step * cell).with_z(bounds.max.z + 1.0);
            let hit = rays.first_hit(axes * from, -front, f32::MAX)?;
            Some((from - Vec3::Z * hit.distance, soup.triangles[hit.triangle].normal.y))
        });
        Scan { hits: hits.collect(), step_area: step.x * step.y, bounds }
    }

    /// The share of the outline in which upright faces are seen.
    pub fn upright_share(&self) -> f32 {
        self.hits.iter().filter(|hit| hit.1.abs() < UPRIGHT).count() as f32 / (SCAN * SCAN) as f32
    }

    fn median_depth(&self) -> Option<f32> {
        let mut depths: Vec<f32> = self.hits.iter().map(|hit| hit.0.z).collect();
        depths.sort_by(f32::total_cmp);
        depths.get(depths.len() / 2).copied()
    }
}

impl Wall {
    pub(crate) fn of(soup: &Soup, rays: &Rays) -> Option<Wall> {
        Wall::seen_from(main_heading(soup)?, soup, rays)
    }

    pub(crate) fn seen_from(front: Vec3, soup: &Soup, rays: &Rays) -> Option<Wall> {
        let scan = Scan::new(front, soup, rays);
        let plane = scan.median_depth()?;
        let back = -Scan::new(-front, soup, rays).median_depth()?;
        let is_on_face = |point: &Vec3| (point.z - plane).abs() < RELIEF;
        let on_face =
            scan.hits.iter().filter(|hit| is_on_face(&hit.0) && hit.1.abs() < 0.7).count();
        let facing = soup.visible().filter(|(_, triangle)| triangle.normal.dot(front).abs() > 0.9);
        let corners: Vec<Vec3> = (facing.flat_map(|(_, triangle)| triangle.points))
            .map(|point| axes(front).transpose() * point)
            .filter(is_on_face)
            .collect();
        let outline = Bounds::of(corners.iter().copied());
        let (size, area) = (outline.size().truncate(), scan.hits.len() as f32 * scan.step_area);
        let fill = (area / size.element_product()).min(1.0);
        let is_wall = MIN_SIZES.iter().any(|least| size.cmpge(*least).all())
            && area >= MIN_AREA
            && fill >= MIN_FILL
            && on_face as f32 >= MIN_FLATNESS * scan.hits.len() as f32
            && plane - back <= SLIMNESS * size.x;
        let end_heights = [outline.min.x, outline.max.x].map(|end| {
            let there = corners.iter().filter(|corner| (corner.x - end).abs() < SEAM);
            there.map(|corner| corner.y - outline.min.y).fold(0.0, f32::max)
        });
        let (min, max) = (outline.min.truncate(), outline.max.truncate());
        is_wall.then_some(Wall { front, plane, min, max, fill, end_heights })
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// From across and up on its face.
    pub fn point(&self, at: Vec2) -> Vec3 {
        axes(self.front) * at.extend(self.plane)
    }

    /// Takes this wall's outline to another's, and keeps distances from its face.
    pub fn fit_to(&self, other: &Wall) -> Affine3A {
        let from_unit = |wall: &Wall| {
            let basis = axes(wall.front) * Mat3::from_diagonal(wall.size().extend(1.0));
            Affine3A::from_mat3_translation(basis, wall.point(wall.min))
        };
        from_unit(other) * from_unit(self).inverse()
    }

    /// Whether an edge lies where the next piece joins on.
    pub(crate) fn is_seam(&self, ends: [Vec3; 2], load: Load) -> bool {
        let ends = ends.map(|end| axes(self.front).transpose() * end);
        let lies_at = |axis: usize, at: f32| ends.iter().all(|end| (end[axis] - at).abs() < SEAM);
        lies_at(0, self.min.x)
            || lies_at(0, self.max.x)
            || lies_at(1, self.min.y)
            || lies_at(1, self.max.y) && load == Load::Bearing
    }
}

fn axes(front: Vec3) -> Mat3 {
    Mat3::from_cols(Vec3::Y.cross(front), Vec3::Y, front)
}

/// The level direction that most upright faces look along or against.
pub(crate) fn main_heading(soup: &Soup) -> Option<Vec3> {
    const BINS: usize = 36;
    let upright = || {
        soup.visible()
            .map(|(_, triangle)| triangle)
            .filter(|triangle| triangle.normal.y.abs() < UPRIGHT)
    };
    let mut sums = [Vec3::ZERO; BINS];
    for triangle in upright() {
        let turn = libm::atan2f(triangle.normal.x, triangle.normal.z) / std::f32::consts::PI;
        let bin = (turn * BINS as f32).round().rem_euclid(BINS as f32) as usize % BINS;
        let flat = triangle.normal.with_y(0.0) * triangle.area;
        sums[bin] += if flat.dot(sums[bin]) < 0.0 { -flat } else { flat };
    }
    let axis =
        sums.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()))?.try_normalize()?;
    let snapped = [Vec3::Z, Vec3::X].into_iter().find(|way| way.dot(axis).abs() > 0.999);
    // A model's front is +Z by glTF's rule, unless it has hardly any faces there.
    let axis = snapped.unwrap_or(axis * axis.z.signum());
    let area_toward = |way: Vec3| {
        upright().map(|triangle| triangle.area * triangle.normal.dot(way).max(0.0)).sum::<f32>()
    };
    Some(if area_toward(-axis) > 2.0 * area_toward(axis) { -axis } else { axis })
}
