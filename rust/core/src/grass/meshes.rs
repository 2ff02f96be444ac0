//! Ground that is triangles. Each is asked for the sites under it, which is quicker than a ray for each site.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::FxBuildHasher;

use super::GroundPaint;
use super::lattice::{GroundSpot, LatticeSites};
use super::paint::blend;
use crate::math::Bounds;
use crate::model::{Placed, Surface};

/// No blade grows under a face that is less than this far above it, in meters.
const HEADROOM: f32 = 0.6;
/// A face that points down is the ground's own back, if it is no farther above it than this.
const SHEET: f32 = 0.01;
/// A site on an edge is in both triangles, and not in neither.
const OVERLAP: f32 = 1e-5;
/// A cell takes no more spots than this for each site, however many floors lie over each other.
const MAX_LAYERS: usize = 8;

#[derive(Hash)]
pub struct GroundMesh {
    pub placed: Placed,
    /// One for each surface.
    pub paints: Vec<GroundPaint>,
}

pub struct Meshes {
    layers: Vec<GroundLayer>,
    index: OnceLock<Index>,
    pub(super) bounds: Bounds,
    pub(super) key: u64,
}

/// One surface of one mesh.
struct GroundLayer {
    placed: Placed,
    surface: usize,
    paint: GroundPaint,
    normal_basis: Mat3,
    is_mirrored: bool,
}

struct Index {
    /// Each triangle's layer and number.
    tree: RTree<GeomWithData<Rectangle<[f32; 2]>, [u32; 2]>>,
    flattest: f32,
}

/// A triangle, seen from above.
struct GroundFace {
    points: [Vec3; 3],
    /// Each takes a step from the first corner to the weight of another.
    to_weights: [Vec2; 2],
    normal: Vec3,
}

impl GroundLayer {
    fn arrays(&self) -> &Surface {
        &self.placed.mesh.surfaces()[self.surface]
    }

    /// `None` if it is upright, or has no area.
    fn face(&self, number: usize) -> Option<GroundFace> {
        let arrays = self.arrays();
        let points = arrays.triangles[number].map(|corner| {
            self.placed.transform.transform_point3(arrays.positions[corner as usize])
        });
        let (first, second) = (points[1] - points[0], points[2] - points[0]);
        let normal = second.cross(first).try_normalize().filter(|normal| normal.y.abs() > 1e-3)?;
        let area = first.xz().perp_dot(second.xz());
        let to_weights = [-second.xz().perp() / area, first.xz().perp() / area];
        Some(GroundFace {
            points,
            to_weights,
            normal: if self.is_mirrored { -normal } else { normal },
        })
    }
}

impl GroundFace {
    fn corners(&self) -> [Vec2; 2] {
        let Bounds { min, max } = Bounds::of(self.points);
        [min.xz(), max.xz()]
    }

    /// The weights of its last two corners, and its height.
    #[inline]
    fn at(&self, place: Vec2) -> Option<(Vec2, f32)> {
        let [a, b, c] = self.points;
        let weights = Vec2::from(self.to_weights.map(|way| way.dot(place - a.xz())));
        (weights.min_element().min(1.0 - weights.element_sum()) >= -OVERLAP)
            .then(|| (weights, a.y + weights.dot(Vec2::new(b.y - a.y, c.y - a.y))))
    }
}

impl Meshes {
    pub fn new(meshes: Vec<GroundMesh>) -> Meshes {
        let key = FxBuildHasher.hash_one(&meshes);
        let bounds = Placed::bounds_of(meshes.iter().map(|mesh| &mesh.placed));
        let layers = meshes.into_iter().flat_map(|GroundMesh { placed, paints }| {
            let basis = Mat3::from(placed.transform.matrix3);
            paints.into_iter().enumerate().map(move |(surface, paint)| GroundLayer {
                placed: placed.clone(),
                surface,
                paint,
                normal_basis: basis.inverse().transpose(),
                is_mirrored: basis.determinant() < 0.0,
            })
        });
        Meshes { layers: layers.collect(), index: OnceLock::new(), bounds, key }
    }

    pub(super) fn touches(&self, column: Bounds) -> bool {
        self.faces(self.index(), [column.min.xz(), column.max.xz()]).next().is_some()
    }

    pub(super) fn flattest(&self) -> f32 {
        self.index().flattest
    }

    pub(super) fn area_in(&self, within: Bounds) -> f32 {
        let (low, high) = (within.min.xz(), within.max.xz());
        let area = |face: GroundFace| {
            let ([min, max], [a, b, c]) = (face.corners(), face.points.map(Vec3Swizzles::xz));
            let boxed = (max.min(high) - min.max(low)).element_product();
            boxed.min((b - a).perp_dot(c - a).abs() / 2.0)
        };
        self.faces(self.index(), [low, high]).map(|(_, face)| f64::from(area(face))).sum::<f64>()
            as f32
    }

    pub(super) fn clearance(&self, point: Vec3) -> Option<f32> {
        let faces = self.faces(self.index.get()?, [point.xz(); 2]).map(|(_, face)| face);
        let heights =
            faces.filter(|face| face.normal.y > 0.0).filter_map(|face| face.at(point.xz()));
        heights.map(|(_, height)| (point.y - height).abs()).min_by(f32::total_cmp)
    }

    pub(super) fn spots(&self, sites: &LatticeSites) -> Vec<GroundSpot> {
        let mut spots: Vec<GroundSpot> = Vec::with_capacity(sites.all.len());
        // Each site's last spot, and each spot's forerunner at its site.
        let (mut last, mut earlier) =
            (vec![u32::MAX; sites.all.len()], Vec::with_capacity(sites.all.len()));
        for (triangle, face) in self.faces(self.index(), sites.corners) {
            let ([low, high], flatness) = (face.corners(), face.normal.y);
            sites.each_in(low, high, |site, place| {
                if let Some((weights, height)) = face.at(place) {
                    let position = Vec3::new(place.x, height, place.y);
                    earlier.push(std::mem::replace(&mut last[site as usize], spots.len() as u32));
                    spots.push(GroundSpot { site, position, flatness, triangle, weights });
                }
            });
            if spots.len() > sites.all.len() * MAX_LAYERS {
                break;
            }
        }
        let is_open = |spot: &GroundSpot| {
            let next = |&at: &u32| earlier.get(at as usize).copied();
            let mut column = std::iter::successors(Some(last[spot.site as usize]), next);
            spot.flatness > 0.0
                && !column.any(|at| spots.get(at as usize).is_some_and(|upper| covers(upper, spot)))
        };
        let mut are_open = Vec::from_iter(spots.iter().map(is_open)).into_iter();
        spots.retain(|_| are_open.next() == Some(true));
        spots
    }

    pub(super) fn look_at(&self, spot: &GroundSpot) -> (Vec3, Vec3) {
        let [layer, number] = spot.triangle.map(|index| index as usize);
        let layer = &self.layers[layer];
        let (arrays, Vec2 { x, y }) = (layer.arrays(), spot.weights);
        let corners = arrays.triangles[number].map(|corner| corner as usize);
        let weights = Vec3::new(1.0 - x - y, x, y);
        let shaded = blend(&arrays.normals, corners, weights)
            .and_then(|normal| (layer.normal_basis * normal).try_normalize())
            .filter(|normal| normal.y > 0.0);
        let normal = shaded.or_else(|| Some(layer.face(number)?.normal)).unwrap_or(Vec3::Y);
        (normal, layer.paint.color_at(arrays, corners, weights, spot.position))
    }

    fn faces<'a>(
        &'a self,
        index: &'a Index,
        [low, high]: [Vec2; 2],
    ) -> impl Iterator<Item = ([u32; 2], GroundFace)> {
        let envelope = AABB::from_corners(low.to_array(), high.to_array());
        index.tree.locate_in_envelope_intersecting(envelope).filter_map(|found| {
            Some((found.data, self.layers[found.data[0] as usize].face(found.data[1] as usize)?))
        })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (mut boxes, mut flattest) = (Vec::new(), -1.0_f32);
            for (at, layer) in (0..).zip(&self.layers) {
                for number in 0..layer.arrays().triangles.len() {
                    let Some(face) = layer.face(number) else { continue };
                    let [low, high] = face.corners().map(|corner| corner.to_array());
                    let shape = Rectangle::from_corners(low, high);
                    boxes.push(GeomWithData::new(shape, [at, number as u32]));
                    flattest = flattest.max(face.normal.y);
                }
            }
            Index { tree: RTree::bulk_load(boxes), flattest }
        })
    }
}

/// Of two faces at one height, the later one covers the earlier.
fn covers(upper: &GroundSpot, lower: &GroundSpot) -> bool {
    let gap = upper.position.y - lower.position.y;
    let is_above = match upper.flatness > 0.0 {
        true => (gap, upper.triangle) > (0.0, lower.triangle),
        false => gap > SHEET,
    };
    is_above && gap < HEADROOM
}
