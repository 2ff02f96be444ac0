//! Small numeric helpers.

use glam::{Affine3A, BVec3, IVec3, IVec4, Mat3, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// 0 at `from`, 1 at `to`, straight between and flat outside. `from` may be the larger.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ramp(from, to, x);
    t * t * (3.0 - 2.0 * t)
}

/// `vector`, which is square to the unit `axis`, turned about it by `angle` radians.
pub fn turned(vector: Vec3, axis: Vec3, angle: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(angle);
    vector * cos + axis.cross(vector) * sin
}

/// `vector` laid into the plane of the unit `normal`, at unit length.
#[inline]
pub fn along_plane(vector: Vec3, normal: Vec3) -> Vec3 {
    let flat = vector.reject_from_normalized(normal);
    if flat.length_squared() > 1e-6 { flat.normalize() } else { normal.any_orthonormal_vector() }
}

/// How far along the segment `point` is nearest to it, 0 to 1, and its distance from there.
pub fn against_segment(point: Vec3, from: Vec3, to: Vec3) -> (f32, f32) {
    let along =
        ((point - from).dot(to - from) / from.distance_squared(to).max(1e-20)).clamp(0.0, 1.0);
    (along, point.distance(from.lerp(to, along)))
}

/// The cell of a unit lattice that `point` is in. `floor` is a library call on plain x86-64.
#[inline]
pub fn cell_of(point: Vec3) -> IVec3 {
    let cut = point.as_ivec3();
    cut.saturating_sub(IVec3::from(cut.as_vec3().cmpgt(point)))
}

/// How much `basis` stretches each axis.
pub fn axis_lengths(basis: impl Into<Mat3>) -> Vec3 {
    let basis = basis.into();
    Vec3::from([0, 1, 2].map(|axis| basis.col(axis).length()))
}

/// The scale that changes a volume as much as `place` does.
pub fn mean_scale(place: Affine3A) -> f32 {
    libm::cbrtf(place.matrix3.determinant().abs())
}

/// The turn about a vector by as many radians as it is long, the same on every platform.
pub fn rotation_by(turn: Vec3) -> glam::Quat {
    let (axis, angle) = turn.normalize_and_length();
    let (sin, cos) = libm::sincosf(angle / 2.0);
    glam::Quat::from_vec4((axis * sin).extend(cos))
}

/// A place with no scale, which a body can have, and the stretch that comes before it.
pub fn rigid(place: Affine3A) -> Option<(Affine3A, Affine3A)> {
    let up = Vec3::from(place.y_axis).try_normalize()?;
    let right = Vec3::from(place.x_axis).reject_from_normalized(up).try_normalize()?;
    let turn = Mat3::from_cols(right, up, right.cross(up));
    let stretch = turn.transpose() * Mat3::from(place.matrix3);
    let unscaled = Affine3A::from_mat3_translation(turn, place.translation.into());
    Some((unscaled, Affine3A::from_mat3(stretch)))
}

pub fn to_srgb(linear: f32) -> f32 {
    if linear < 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
    }
}

pub fn to_linear(srgb: f32) -> f32 {
    if srgb < 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) }
}

/// To the nearest multiple of `step`, which is a power of two. The low bits are then zeros, which take no room in a file.
#[inline]
pub fn rounded(value: f32, step: f32) -> f32 {
    // A float of this size has no finer bits. `round` is a library call on plain x86-64.
    let large = step * (3 << 22) as f32;
    value + large - large
}

/// 0 to 1 as a byte.
#[inline]
pub fn to_byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

/// Four bytes, each from 0 to 255. They stay where they are in the word, so that one instruction serves all.
#[inline]
pub fn unpacked(bytes: [u8; 4]) -> Vec4 {
    let (word, masks) = (i32::from_le_bytes(bytes), [0xff, 0xff << 8, 0xff << 16, 0xff << 23]);
    let shifted = IVec4::new(word, word, word, word >> 1) & IVec4::from(masks);
    shifted.as_vec4() / Vec4::new(1.0, 256.0, 65_536.0, 8_388_608.0)
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

/// The cube of side 1 round the origin.
pub const UNIT_CUBE: Bounds = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };

impl Bounds {
    pub const EMPTY: Bounds = Bounds { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        bounds.extend(points);
        bounds
    }

    pub fn extend(&mut self, points: impl IntoIterator<Item = Vec3>) {
        for point in points {
            (self.min, self.max) = (self.min.min(point), self.max.max(point));
        }
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let is_high = |bits: usize| BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
        std::array::from_fn(|bits| Vec3::select(is_high(bits), self.max, self.min))
    }

    /// Its twelve triangles at a place, clockwise as the engine has them.
    pub fn faces(&self, place: Affine3A) -> impl Iterator<Item = Vec3> + use<> {
        const SIDES: [[usize; 4]; 6] =
            [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
        let corners = self.corners().map(|corner| place.transform_point3(corner));
        SIDES.into_iter().flat_map(move |[a, b, c, d]| [a, b, c, a, c, d].map(|at| corners[at]))
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[must_use]
    pub fn grown(&self, margin: f32) -> Bounds {
        Bounds { min: self.min - margin, max: self.max + margin }
    }

    /// The box round this one at another place.
    #[must_use]
    pub fn moved(&self, place: Affine3A) -> Bounds {
        let (center, reach) =
            (place.transform_point3(self.center()), place.matrix3.abs() * self.size() / 2.0);
        Bounds { min: center - reach, max: center + reach }
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    pub fn is_on_ray(&self, from: Vec3, way: Vec3) -> bool {
        let [low, high] = [self.min, self.max].map(|corner| (corner - from) / way);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element()
    }

    pub fn gap_to(&self, other: &Bounds) -> f32 {
        (self.min - other.max).max(other.min - self.max).max(Vec3::ZERO).length()
    }

    /// What is in both.
    pub fn overlap(&self, other: &Bounds) -> Option<Bounds> {
        self.touches(other)
            .then(|| Bounds { min: self.min.max(other.min), max: self.max.min(other.max) })
    }

    pub fn touches(&self, other: &Bounds) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}
