//! What a triangle's material shows at each of its points.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{Soup, Triangle};
use crate::model::{Amount, Material, Texture};

/// How strongly a normal map's slopes shade the lightness in which patterns are looked for.
const RELIEF: f32 = 0.35;

pub struct Paint<'a> {
    pub material: &'a Material,
    uvs: [Vec2; 3],
    /// The corners' colors, times the material's.
    tints: Mat3,
    uv_per_meter: f32,
}

/// Everything but the color, each from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Sheen {
    pub metallic: f32,
    pub gloss: f32,
    pub glow: f32,
}

impl<'a> Paint<'a> {
    /// `triangle` is one of the user's, and no piece of one.
    pub fn new(soup: &Soup<'a>, triangle: &Triangle) -> Paint<'a> {
        let (material, arrays) = (soup.material(triangle), soup.arrays(triangle));
        let corners = triangle.vertices.map(|vertex| vertex as usize);
        let uvs = match material.is_triplanar {
            true => cast_along_axis(corners.map(|at| arrays.positions[at])),
            false => corners.map(|at| arrays.uvs.get(at).copied().unwrap_or_default()),
        };
        let uvs = uvs.map(|uv| uv * material.uv_scale + material.uv_offset);
        let uvs = if uvs.iter().all(|uv| uv.abs().cmplt(Vec2::splat(1e9)).all()) {
            uvs
        } else {
            [Vec2::ZERO; 3]
        };
        let [a, b, c] = corners.map(|at| {
            let own = arrays.colors.get(at).filter(|_| material.shows_vertex_colors);
            let tint = material.color * own.unwrap_or(&Vec3::ONE);
            if tint.is_finite() { tint.clamp(Vec3::ZERO, Vec3::ONE) } else { Vec3::ONE }
        });
        let uv_area = (uvs[1] - uvs[0]).perp_dot(uvs[2] - uvs[0]).abs() / 2.0;
        let uv_per_meter = (uv_area / triangle.area).sqrt();
        Paint { material, uvs, tints: Mat3::from_cols(a, b, c), uv_per_meter }
    }

    #[inline]
    pub fn uv(&self, weights: Vec3) -> Vec2 {
        self.uvs[0] * weights.x + self.uvs[1] * weights.y + self.uvs[2] * weights.z
    }

    #[inline]
    pub fn tint(&self, weights: Vec3) -> Vec3 {
        self.tints * weights
    }

    /// The side of a texel in meters; infinite without a texture.
    pub fn texel_size(&self) -> f32 {
        let per_meter = self.material.texture.as_deref().map(|texture| self.texels(texture, 1.0));
        1.0 / per_meter.unwrap_or(0.0)
    }

    /// The mean sRGB color and alpha of a square of `size` meters.
    #[inline]
    pub fn color(&self, weights: Vec3, size: f32) -> (Vec3, f32) {
        let Some(texture) = &self.material.texture else { return (self.tint(weights), 1.0) };
        let read = texture.read(self.uv(weights), self.texels(texture, size));
        (self.tint(weights) * read.truncate(), if self.material.uses_alpha { read.w } else { 1.0 })
    }

    /// How much darker or lighter its normal map makes it, in a light from above and aside.
    #[inline]
    pub fn relief(&self, weights: Vec3, size: f32) -> f32 {
        self.material.normal_map.as_ref().map_or(0.0, |map| {
            let normal = map.read(self.uv(weights), self.texels(map, size));
            RELIEF * (normal.x + normal.y - 1.0)
        })
    }

    #[inline]
    pub fn sheen(&self, weights: Vec3, size: f32) -> Sheen {
        let read = |amount: &Amount| {
            let mapped = amount.map.as_ref().map_or(1.0, |(map, channel)| {
                map.read(self.uv(weights), self.texels(map, size))[*channel]
            });
            (amount.factor * mapped).clamp(0.0, 1.0)
        };
        let Material { metallic, roughness, emission, .. } = self.material;
        Sheen { metallic: read(metallic), gloss: 1.0 - read(roughness), glow: read(emission) }
    }

    #[inline]
    fn texels(&self, texture: &Texture, meters: f32) -> f32 {
        meters * self.uv_per_meter * (texture.size().element_product() as f32).sqrt()
    }
}

/// Lightness, red against green, and yellow against blue. Means of these are those of the color.
#[inline]
pub fn to_opponent(color: Vec3) -> Vec3 {
    let lightness = color.dot(Vec3::new(0.3, 0.55, 0.15));
    Vec3::new(lightness, color.x - color.y, 0.5 * (color.x + color.y) - color.z)
}

pub fn from_opponent(opponent: Vec3) -> Vec3 {
    let green = opponent.x - 0.375 * opponent.y + 0.15 * opponent.z;
    Vec3::new(green + opponent.y, green, green + 0.5 * opponent.y - opponent.z)
}

/// The strongest of the engine's three triplanar projections.
fn cast_along_axis(points: [Vec3; 3]) -> [Vec2; 3] {
    let axis = (points[1] - points[0]).cross(points[2] - points[0]).abs().max_position();
    points.map(|at| at.with_y(-at.y)).map(|at| [Vec2::new(-at.z, at.y), at.xz(), at.xy()][axis])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opponent_colors_lead_back() {
        let color = Vec3::new(0.8, 0.3, 0.55);
        assert!(from_opponent(to_opponent(color)).abs_diff_eq(color, 1e-6));
    }
}
