//! What the bake is given.

mod direction;
mod kind;
mod material;
mod mesh;
mod placement;
mod stacking;
mod texture;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use direction::{Orders, Volume};
use glam::Affine3A;
use glam::Vec3;
pub use kind::Kind;
pub use material::{Amount, Material, RegionChoice, Rule};
pub use mesh::{Mesh, MeshError, Surface};
pub use placement::{rounded_place, shape_of, snapped, unmirrored_shape};
pub use stacking::{Load, Stacking};
pub use texture::Texture;
pub(crate) use texture::repeated;

use crate::key::KeyHasher;
use crate::math::Bounds;

/// The most triangles in one building. A bake of that many takes about 1 GB.
pub const MAX_TRIANGLES: usize = 2_000_000;
/// The farthest that a building reaches from its origin, in meters.
pub const MAX_REACH: f32 = 10_000.0;

/// A mesh at its place in the building.
#[derive(Clone)]
pub struct Placed {
    pub mesh: Arc<Mesh>,
    /// From the mesh's space to the building's: meters, with +Y up.
    pub transform: Affine3A,
}

/// One mesh node.
#[derive(Clone)]
pub struct Piece {
    pub placed: Placed,
    /// One for each surface of the mesh.
    pub materials: Vec<Arc<Material>>,
    /// What the node's name says that it is made of.
    pub named_kind: Option<Kind>,
    /// A hidden piece ages, but shelters nothing.
    pub visible: bool,
    pub orders: Orders,
}

#[derive(Clone, Default)]
pub enum Ground {
    /// Level with the model's lowest point.
    #[default]
    Foot,
    Height(f32),
    Meshes(Vec<Placed>),
}

/// Everything under one building node.
#[derive(Clone, Default)]
pub struct Model {
    pub pieces: Vec<Piece>,
    pub ground: Ground,
    /// Whether vertex colors name the break groups.
    pub authored_groups: bool,
    /// What the budget for added triangles is multiplied by. At 0 nothing is cut or added.
    pub ruin_detail: f32,
    pub volumes: Vec<Volume>,
    /// If it is one piece of a building, its place there. That gives the ground.
    pub stacking: Option<Stacking>,
}

impl Placed {
    /// A box round them all.
    pub fn bounds_of<'a>(all: impl IntoIterator<Item = &'a Placed>) -> Bounds {
        let each = all.into_iter().map(|placed| placed.mesh.bounds().moved(placed.transform));
        Bounds::of(each.flat_map(|bounds| [bounds.min, bounds.max]))
    }

    /// Three points a triangle, taken on from the building's space by `place`.
    pub fn faces(&self, place: Affine3A) -> impl Iterator<Item = Vec3> {
        let (place, surfaces) = (place * self.transform, self.mesh.surfaces().iter());
        let corners = surfaces.flat_map(|own| {
            own.triangles.as_flattened().iter().map(|&corner| own.positions[corner as usize])
        });
        corners.map(move |point| place.transform_point3(point))
    }

    /// Whether it is scaled to nothing along an axis, so that no point can be taken back to its mesh.
    pub(crate) fn is_flattened(&self) -> bool {
        !self.transform.inverse().is_finite()
    }
}

impl Model {
    /// Whether it is a kit's piece that a wall stands on.
    pub(crate) fn is_bearing(&self) -> bool {
        self.stacking.is_some_and(|stacking| stacking.load == Load::Bearing)
    }

    /// With its pieces at another place or size.
    #[must_use]
    pub fn moved(mut self, place: Affine3A) -> Model {
        self.pieces
            .iter_mut()
            .for_each(|piece| piece.placed.transform = place * piece.placed.transform);
        self
    }

    /// The same for two models exactly when they bake the same.
    pub fn content_key(&self) -> u128 {
        let mut hasher = KeyHasher::default();
        (self.pieces.len(), self.authored_groups, self.ruin_detail.to_bits(), &self.volumes)
            .hash(&mut hasher);
        for piece in &self.pieces {
            piece.placed.hash(&mut hasher);
            (&piece.materials, piece.named_kind, piece.visible, piece.orders).hash(&mut hasher);
        }
        (&self.ground, self.stacking).hash(&mut hasher);
        hasher.key()
    }
}

impl Hash for Ground {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(self).hash(hasher);
        match self {
            Ground::Foot => {}
            Ground::Height(height) => hash_floats([*height], hasher),
            Ground::Meshes(meshes) => meshes.hash(hasher),
        }
    }
}

impl Hash for Placed {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.mesh.content_key().hash(hasher);
        hash_floats(self.transform.to_cols_array(), hasher);
    }
}

pub(crate) fn hash_floats(floats: impl IntoIterator<Item = f32>, hasher: &mut impl Hasher) {
    for float in floats {
        // Adding zero makes −0 and 0 hash alike.
        hasher.write_u32((float + 0.0).to_bits());
    }
}
