//! Draws each vertex as a row of pixels, and reads what the shader made of it from their colors.
//!
//! So an export has the very vertices that are drawn, with no second copy of the shaders' sums. A number is
//! given in several digits, each of which corrects the last, since a renderer's colors are a few levels off.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3};

use super::{Coat, Opacity};
use crate::math::to_linear;

/// These are as in `shaders/flatten.gdshaderinc`.
pub const READOUT_ROW: usize = 16;
const DIGIT_BASE: f32 = 16.0;
const DIGIT_FLOOR: f32 = 0.25;
/// A picture has this many vertices across, and at most this many down.
const COLUMNS: usize = 64;
const ROWS: usize = 1024;
/// A vertex's triangle is one pixel high, and this many long.
const LENGTH: f32 = 14.0;
/// A face that is narrower than this share of the range is one that the shader has folded away.
const LEAST_SIDE: f32 = 2e-6;

/// A vertex as it is drawn, from the camera.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// These three are only read of plants. The color is linear.
    pub uv: Vec2,
    pub alpha: f32,
    pub color: Vec3,
    pub is_faceted: bool,
    pub coat: Coat,
}

/// A triangle that shows, counterclockwise seen from the front.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// Which surface it is of, and its vertices there.
    pub surface: usize,
    pub vertices: [u32; 3],
    pub corners: [Corner; 3],
}

/// The vertices of one picture.
pub struct Readout(Range<usize>);

impl Readout {
    pub fn all(count: usize) -> impl Iterator<Item = Readout> {
        (0..count)
            .step_by(COLUMNS * ROWS)
            .map(move |first| Readout(first..count.min(first + COLUMNS * ROWS)))
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new((COLUMNS * READOUT_ROW) as u32, self.0.len().div_ceil(COLUMNS).max(8) as u32)
    }

    /// Each corner to draw: its vertex, and its place in the picture from 0 to 1.
    pub fn corners(&self) -> Vec<(u32, Vec2)> {
        let triangle = |(at, vertex): (usize, usize)| {
            let start = Vec2::new((at % COLUMNS * READOUT_ROW) as f32, (at / COLUMNS) as f32);
            [Vec2::ZERO, Vec2::new(LENGTH, 0.5), Vec2::Y]
                .map(|step| (vertex as u32, (start + step) / self.size().as_vec2()))
        };
        self.0.clone().enumerate().flat_map(triangle).collect()
    }

    /// `range` is the shader's.
    pub fn read<'a>(
        &self,
        pixels: &'a [[u8; 4]],
        range: f32,
    ) -> impl Iterator<Item = Corner> + use<'a> {
        let corner = move |row: &[[u8; 4]]| {
            let (flags, uv) = (level(row[10]), number(&row[7..10]) / 0.4);
            let opacity = [Opacity::Opaque, Opacity::CutOut, Opacity::Blended]
                [(2.0 * flags.z).round() as usize];
            Corner {
                position: number(&row[..5]) * range,
                normal: number(&row[5..7]).normalize_or(Vec3::Y),
                uv: uv.truncate(),
                alpha: uv.z,
                color: level(row[11]).map(to_linear),
                is_faceted: flags.x > 0.5,
                coat: Coat { opacity, is_double_sided: flags.y > 0.5 },
            }
        };
        pixels.chunks_exact(READOUT_ROW).take(self.0.len()).map(corner)
    }
}

fn level([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Vec3::from([red, green, blue].map(f32::from)) / 255.0
}

fn number(digits: &[[u8; 4]]) -> Vec3 {
    let (mut number, mut step) = (Vec3::ZERO, 1.0);
    for &digit in digits {
        let off =
            (level(digit) - DIGIT_FLOOR) / (1.0 - DIGIT_FLOOR) - ((number + 0.5) / step).fract_gl();
        (number, step) = (number + (off - off.round()) * step, step / DIGIT_BASE);
    }
    number
}

/// Those that show. `indices` are the engine's, which it turns round on a node that `is_mirrored`.
pub fn faces(
    surface: usize,
    (indices, is_mirrored): (&[u32], bool),
    corners: &[Corner],
    range: f32,
) -> Vec<Face> {
    let face = |&[a, b, c]: &[u32; 3]| {
        let vertices = if is_mirrored { [a, b, c] } else { [a, c, b] };
        let [a, b, c] = vertices.map(|at| corners.get(at as usize).copied());
        let mut face = Face { surface, vertices, corners: [a?, b?, c?] };
        let (normal, area) = face.vector().normalize_and_length();
        face.corners.iter_mut().filter(|own| own.is_faceted).for_each(|own| own.normal = normal);
        let [a, b, c] = face.corners.map(|own| own.position);
        (area > LEAST_SIDE * range * a.distance(b).max(b.distance(c))).then_some(face)
    };
    indices.as_chunks().0.iter().filter_map(face).collect()
}

impl Face {
    /// Its normal times its area.
    pub fn vector(&self) -> Vec3 {
        let [a, b, c] = self.corners.map(|own| own.position);
        (b - a).cross(c - a) / 2.0
    }
}
