//! The facts about a material that hint at what it is.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::Kind;
use super::{Texture, hash_floats};

/// Colors are sRGB, 0 to 1.
#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// What the names of the material and of its texture say that it is.
    pub named_kind: Option<Kind>,
    pub color: Vec3,
    pub texture: Option<Arc<Texture>>,
    pub normal_map: Option<Arc<Texture>>,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
    /// Whether its textures are cast along the mesh's axes, in place of its UVs.
    pub is_triplanar: bool,
    pub shows_vertex_colors: bool,
    pub metallic: Amount,
    pub roughness: Amount,
    /// The light that it gives off, as its brightest channel.
    pub emission: Amount,
    pub see_through: bool,
    /// Whether its texture's alpha cuts or fades it.
    pub uses_alpha: bool,
    pub double_sided: bool,
    /// The user's corrections; the first that matches wins.
    pub rules: Vec<Rule>,
}

/// A number, times one channel of a texture if there is one.
#[derive(Clone, Debug, Default)]
pub struct Amount {
    pub factor: f32,
    pub map: Option<(Arc<Texture>, usize)>,
}

/// Says what a material is, or what one of its colors or regions is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub kind: Kind,
    pub color: Option<Vec3>,
    /// The most that any channel may differ from `color`.
    pub tolerance: f32,
    pub region: Option<RegionChoice>,
}

/// The region that is nearest to a point of the building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegionChoice {
    pub point: Vec3,
    /// It is at most this many meters away.
    pub reach: f32,
    /// Whether all that look like it are chosen too.
    pub with_similar: bool,
}

impl From<f32> for Amount {
    fn from(factor: f32) -> Amount {
        Amount { factor, map: None }
    }
}

impl Rule {
    /// One for all of a material.
    pub fn whole(kind: Kind) -> Rule {
        Rule { kind, color: None, tolerance: 0.0, region: None }
    }

    pub fn is_whole(&self) -> bool {
        self.color.is_none() && self.region.is_none()
    }
}

impl Material {
    /// A blended material with less alpha than this is seen through.
    pub const SEE_THROUGH_ALPHA: f32 = 0.9;
}

impl Default for Material {
    fn default() -> Self {
        Material {
            name: String::new(),
            named_kind: None,
            color: Vec3::ONE,
            texture: None,
            normal_map: None,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            is_triplanar: false,
            shows_vertex_colors: false,
            metallic: Amount::default(),
            roughness: 1.0.into(),
            emission: Amount::default(),
            see_through: false,
            uses_alpha: false,
            double_sided: false,
            rules: Vec::new(),
        }
    }
}

impl Hash for Material {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.named_kind, &self.texture, &self.normal_map, &self.rules).hash(hasher);
        [self.shows_vertex_colors, self.is_triplanar, self.see_through].hash(hasher);
        [self.uses_alpha, self.double_sided].hash(hasher);
        for amount in [&self.metallic, &self.roughness, &self.emission] {
            let map = amount.map.as_ref().map(|(texture, channel)| (texture, *channel as u8));
            (amount.factor.to_bits(), map).hash(hasher);
        }
        hash_floats(self.color.to_array(), hasher);
        hash_floats([self.uv_scale, self.uv_offset].iter().flat_map(Vec2::to_array), hasher);
    }
}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.kind, self.color.is_some(), self.region.map(|region| region.with_similar))
            .hash(hasher);
        hash_floats(self.color.unwrap_or_default().extend(self.tolerance).to_array(), hasher);
        hash_floats(
            self.region.iter().flat_map(|region| region.point.extend(region.reach).to_array()),
            hasher,
        );
    }
}
