//! The color that a material gives the ground.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::Colors;
use crate::model::{Surface, hash_floats};

/// Colors are sRGB, 0 to 1.
#[derive(Clone)]
pub struct GroundPaint {
    pub color: Vec3,
    pub texture: Option<Arc<Colors>>,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
    /// For a triplanar texture: from the field's space to the one whose X and Z are its UV.
    pub projection: Option<Affine3A>,
    pub shows_vertex_colors: bool,
    pub has_linear_vertex_colors: bool,
}

impl GroundPaint {
    /// For ground whose color can't be told.
    pub const MEADOW: GroundPaint = GroundPaint::plain(Vec3::new(0.36, 0.5, 0.2));

    pub const fn plain(color: Vec3) -> GroundPaint {
        GroundPaint {
            color,
            texture: None,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            projection: None,
            shows_vertex_colors: false,
            has_linear_vertex_colors: false,
        }
    }

    pub(super) fn color_at(
        &self,
        surface: &Surface,
        corners: [usize; 3],
        weights: Vec3,
        position: Vec3,
    ) -> Vec3 {
        let mut color = self.color;
        if let Some(texture) = &self.texture {
            let uv = match self.projection {
                Some(projection) => projection.transform_point3(position).xz(),
                None => blend(&surface.uvs, corners, weights).unwrap_or_default(),
            };
            color *= texture.repeated(uv * self.uv_scale + self.uv_offset);
        }
        if let Some(own) =
            blend(&surface.colors, corners, weights).filter(|_| self.shows_vertex_colors)
        {
            color *= if self.has_linear_vertex_colors { own.map(to_srgb) } else { own };
        }
        // A NaN ends as black.
        color.map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 })
    }
}

/// `None` if the surface lacks these values.
pub fn blend<T>(values: &[T], corners: [usize; 3], weights: Vec3) -> Option<T>
where
    T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>,
{
    let [a, b, c] = corners.map(|corner| values.get(corner).copied());
    Some(a? * weights.x + b? * weights.y + c? * weights.z)
}

/// Within a level of 255 of the true curve, which would need a power for each blade.
fn to_srgb(linear: f32) -> f32 {
    let root = linear.sqrt();
    let curve = 0.585_122 * root + 0.783_14 * root.sqrt() - 0.368_263 * root.sqrt().sqrt();
    if linear < 0.003_130_8 { linear * 12.92 } else { curve }
}

impl Hash for GroundPaint {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.texture, self.shows_vertex_colors, self.has_linear_vertex_colors).hash(hasher);
        hash_floats(self.color.to_array(), hasher);
        hash_floats([self.uv_scale, self.uv_offset].iter().flat_map(Vec2::to_array), hasher);
        hash_floats(self.projection.iter().flat_map(Affine3A::to_cols_array), hasher);
    }
}
