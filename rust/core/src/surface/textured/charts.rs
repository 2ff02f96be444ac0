//! Flattens the surface into charts: stretches that face one way and have one unbroken piece of a
//! texture. Each is laid out in meters, upright, so tiled, mirrored and shared UVs make no difference.

use glam::{Affine2, Mat2, UVec2, Vec2, Vec3};

use super::rect::Rect;
use crate::mesh::{Corner, Shape, cosine_direction};
use crate::ranking::Ranking;
use crate::surface::materials::Materials;
use crate::surface::paint::Paint;

/// The cosine within which a chart's triangles face like its first.
const SAME_FACING: f32 = 0.9;
/// UVs that differ by less than this are no seam.
const SAME_UV: f32 = 0.002;
/// A chart without a raster is read on this many of its triangles.
const SEARCHED: usize = 6;
/// A chart of this many m² is worth more rays, to see whether it is outdoors.
const LOOKED_AT: f32 = 1.0;
pub const NONE: u32 = u32::MAX;

pub struct Chart<'a> {
    /// The largest first.
    pub faces: Vec<ChartFace<'a>>,
    pub normal: Vec3,
    /// Level along the chart, and down it.
    pub axes: [Vec3; 2],
    pub rect: Rect,
    pub area: f32,
    pub openness: f32,
    /// `None` if it is too small to hold a border.
    pub raster: Option<Raster>,
}

pub struct ChartFace<'a> {
    pub triangle: usize,
    pub paint: Paint<'a>,
    corners: [Vec2; 3],
    /// From the chart to the weights of the second and third corners.
    to_weights: Affine2,
}

pub struct Raster {
    pub size: UVec2,
    /// A pixel's sides in meters.
    pub pixel: Vec2,
    /// For each pixel, its place among the chart's faces, or [`NONE`].
    pub faces: Vec<u32>,
}

pub fn find<'a>(shape: &Shape<'a>, materials: &Materials) -> Vec<Chart<'a>> {
    let (soup, topology) = (&shape.soup, &shape.topology);
    let triangles = &soup.triangles;
    let uv = |corner: Corner| {
        let triangle = &triangles[corner.triangle()];
        let uvs = &soup.arrays(triangle).uvs;
        uvs.get(triangle.vertices[corner.place()] as usize).copied().unwrap_or_default()
    };
    let is_seam = |ours: Corner, theirs: Corner| {
        let material = materials.of(ours.triangle()).material;
        let is_reversed = topology.point(ours) != topology.point(theirs);
        let twins = if is_reversed { [theirs.next(), theirs] } else { [theirs, theirs.next()] };
        let mut ends = [ours, ours.next()].into_iter().zip(twins);
        material.texture.is_some()
            && !material.is_triplanar
            && ends.any(|(a, b)| !uv(a).abs_diff_eq(uv(b), SAME_UV))
    };
    let mut seeds: Vec<usize> =
        (0..triangles.len()).filter(|&at| materials.of(at).is_classified).collect();
    seeds.sort_falling(|&at| triangles[at].area);
    let mut is_taken = vec![false; triangles.len()];
    let mut charts = Vec::new();
    for seed in seeds {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let (mut members, mut next) = (vec![seed], 0);
        while let Some(&from) = members.get(next) {
            next += 1;
            for corner in Corner::of(from) {
                let Some(across) = topology.neighbor(corner) else { continue };
                let other = across.corner.triangle();
                if !is_taken[other]
                    && materials.of_triangle[other] == materials.of_triangle[seed]
                    && triangles[other].piece == triangles[seed].piece
                    && triangles[other].normal.dot(triangles[seed].normal) > SAME_FACING
                    && !is_seam(corner, across.corner)
                {
                    is_taken[other] = true;
                    members.push(other);
                }
            }
        }
        members.sort_falling(|&at| triangles[at].area);
        charts.push(Chart::new(shape, &members));
    }
    charts
}

/// Level along a face, and down it. A floor has no down, so it follows `side`.
pub fn axes_of(normal: Vec3, side: Vec3) -> [Vec3; 2] {
    let level = if normal.y.abs() < 0.985 { Vec3::Y.cross(normal) } else { side };
    let right = crate::math::along_plane(level, normal);
    [right, right.cross(normal)]
}

impl<'a> Chart<'a> {
    fn new(shape: &Shape<'a>, members: &[usize]) -> Chart<'a> {
        let triangles = || members.iter().map(|&at| &shape.soup.triangles[at]);
        let largest = &shape.soup.triangles[members[0]];
        let normal = triangles()
            .map(|triangle| triangle.normal * triangle.area)
            .sum::<Vec3>()
            .normalize_or(largest.normal);
        let mut sides = [0, 1, 2].map(|at| largest.points[(at + 1) % 3] - largest.points[at]);
        // A quad's half has its diagonal as the longest side.
        sides.sort_rising(|own| own.length_squared());
        let axes = axes_of(normal, sides[1].normalize_or(Vec3::X));
        let face = |&triangle: &usize| {
            let source = &shape.soup.triangles[triangle];
            let corners = source.points.map(|at| Vec2::new(at.dot(axes[0]), at.dot(axes[1])));
            let from_weights = Mat2::from_cols(corners[1] - corners[0], corners[2] - corners[0]);
            let to_weights = Affine2::from_mat2_translation(from_weights, corners[0]).inverse();
            let to_weights = if to_weights.is_finite() { to_weights } else { Affine2::ZERO };
            ChartFace { triangle, paint: Paint::new(&shape.soup, source), corners, to_weights }
        };
        let faces: Vec<ChartFace> = members.iter().map(face).collect();
        let area: f32 = triangles().map(|triangle| triangle.area).sum();
        let open = members.iter().map(|&at| shape.soup.triangles[at].area * shape.openness[at]);
        Chart {
            rect: Rect::of(faces.iter().flat_map(|face| face.corners)),
            faces,
            normal,
            axes,
            area,
            openness: open.sum::<f32>() / area,
            raster: None,
        }
    }

    pub fn flatten(&self, point: Vec3) -> Vec2 {
        Vec2::new(point.dot(self.axes[0]), point.dot(self.axes[1]))
    }

    /// A triangle's openness is that of its middle, which a door or a beam may hide. This tries more points.
    pub fn look_out(&mut self, shape: &Shape) {
        if self.area < LOOKED_AT {
            return;
        }
        let spots = [[0.7, 0.15, 0.15], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]].map(Vec3::from);
        let faces =
            self.faces.iter().take(2).map(|face| shape.soup.triangles[face.triangle].points);
        let points = faces.flat_map(|[a, b, c]| {
            spots.map(|at| a * at.x + b * at.y + c * at.z + self.normal * 0.004)
        });
        let is_open = |(index, point): &(usize, Vec3)| {
            let way = cosine_direction(self.normal, *index, 6, 0.2);
            shape.rays.is_clear(*point, way.with_y(way.y.abs()), f32::MAX)
        };
        let share =
            points.clone().enumerate().filter(is_open).count() as f32 / points.count() as f32;
        self.openness = self.openness.max(share);
    }

    /// Gives it a raster with pixels of about this many meters, if it is large enough for one.
    pub fn rasterize(&mut self, pixel: f32) {
        let size = (self.rect.size() / pixel).round().as_uvec2();
        if size.min_element() < 2 || self.area < 12.0 * pixel * pixel {
            return;
        }
        let pixel = self.rect.size() / size.as_vec2();
        let mut faces = vec![NONE; size.element_product() as usize];
        for (number, face) in (0..).zip(&self.faces) {
            let corners = face.corners.map(|corner| (corner - self.rect.min) / pixel - 0.5);
            let around = Rect::of(corners);
            for y in (around.min.y.ceil() as u32)..((around.max.y + 1.0) as u32).min(size.y) {
                let (mut left, mut right) = (f32::MAX, f32::MIN);
                for side in 0..3 {
                    let (a, b) = (corners[side], corners[(side + 1) % 3]);
                    if a.y != b.y && (a.y.min(b.y)..=a.y.max(b.y)).contains(&(y as f32)) {
                        let x = a.x + (b.x - a.x) * (y as f32 - a.y) / (b.y - a.y);
                        (left, right) = (left.min(x), right.max(x));
                    }
                }
                // A little wide, so that no pixel slips between two triangles.
                let columns =
                    ((left + 0.99) as u32).min(size.x)..((right + 1.01) as u32).min(size.x);
                columns.for_each(|x| faces[(y * size.x + x) as usize] = number);
            }
        }
        self.raster = Some(Raster { size, pixel, faces });
    }

    /// The face at a point of the chart.
    #[inline]
    pub fn face_at(&self, at: Vec2) -> Option<&ChartFace<'a>> {
        match &self.raster {
            Some(raster) => self.faces.get(raster.faces[self.pixel_at(at)?] as usize),
            None => self
                .faces
                .iter()
                .take(SEARCHED)
                .find(|face| face.weights(at).min_element() >= -1e-3),
        }
    }

    #[inline]
    pub fn pixel_at(&self, at: Vec2) -> Option<usize> {
        let raster = self.raster.as_ref().filter(|_| self.rect.contains(at))?;
        let pixel = ((at - self.rect.min) / raster.pixel).as_uvec2().min(raster.size - 1);
        Some((pixel.y * raster.size.x + pixel.x) as usize)
    }
}

impl ChartFace<'_> {
    #[inline]
    pub fn weights(&self, at: Vec2) -> Vec3 {
        let last = self.to_weights.transform_point2(at);
        Vec3::new(1.0 - last.x - last.y, last.x, last.y)
    }

    pub fn center(&self) -> Vec2 {
        self.corners.iter().sum::<Vec2>() / 3.0
    }

    pub fn corners(&self) -> [Vec2; 3] {
        self.corners
    }

    /// The point of the building that is at `at` on the chart.
    pub fn point(&self, shape: &Shape, at: Vec2) -> Vec3 {
        let (weights, [a, b, c]) = (self.weights(at), shape.soup.triangles[self.triangle].points);
        a * weights.x + b * weights.y + c * weights.z
    }
}

impl Raster {
    /// A pixel's column and row.
    #[inline]
    pub fn place(&self, index: usize) -> UVec2 {
        UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x)
    }
}
