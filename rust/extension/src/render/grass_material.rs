//! The material of `shaders/grass.gdshader`, and the meshes that it bends.

use godot::classes::image::Format;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Image, ImageTexture, ShaderMaterial};
use godot::prelude::*;
use timeworn_core::glam::Vec4;
use timeworn_core::grass::{
    BLADE_MESHES, BladeMesh, BladeRoom, DENSITIES, DENT_SIDE, Dents, MAX_EYES,
};
use timeworn_core::look::Land;

use super::Weather;
use crate::assets::{shaders, shared_texture};
use crate::engine::to_vector3;

/// What changes without a blade being grown again. Lengths are meters.
#[derive(Clone, Copy, PartialEq)]
pub struct GrassStyle {
    pub land: Land,
    pub density: f32,
    pub height: f32,
    pub width: f32,
    pub alignment: f32,
    pub neglect_height: f32,
    pub flowers: f32,
    /// Its alpha is how far it replaces the ground's.
    pub color: Color,
    pub weather: Weather,
    pub meters_per_unit: f32,
}

/// It makes nothing until it is first used, since a scene may be loaded on any thread.
#[derive(Default)]
pub struct GrassMaterial {
    material: Option<Gd<ShaderMaterial>>,
    meshes: Vec<Gd<ArrayMesh>>,
    is_still: Option<bool>,
    buildings: (Vec<[u8; 2]>, Option<Gd<ImageTexture>>),
    dents: Option<Gd<ImageTexture>>,
}

impl GrassStyle {
    pub fn room(&self) -> BladeRoom {
        BladeRoom { height: self.height, width: self.width, neglect_height: self.neglect_height }
    }
}

impl GrassMaterial {
    pub fn rid(&mut self) -> Rid {
        self.material().get_rid()
    }

    pub fn mesh(&mut self, number: usize) -> Rid {
        if self.meshes.is_empty() {
            self.meshes = BLADE_MESHES.iter().map(upload).collect();
        }
        self.meshes[number].get_rid()
    }

    /// `distances` are the detail and the view distance.
    pub fn set_style(&mut self, style: &GrassStyle, distances: [f32; 2]) {
        let is_still = style.weather.wind == Vector3::ZERO;
        if self.is_still.replace(is_still) != Some(is_still) {
            let shader =
                shaders::variant(shaders::GRASS, if is_still { shaders::STILL } else { "" });
            self.material().set_shader(shader.as_ref());
            self.set(shared_texture::UNIFORM, shared_texture::texture());
        }
        let Color { r, g, b, a } = style.color;
        self.set("timeworn_wind", style.weather.wind);
        self.set("timeworn_weather_address", style.weather.address);
        self.set("timeworn_land", style.land as i32);
        self.set("timeworn_blade", Vector2::new(style.width, style.height));
        self.set("timeworn_spacing", 1.0 / style.density.max(DENSITIES[0]).sqrt());
        self.set("timeworn_alignment", style.alignment);
        self.set("timeworn_neglect_height", style.neglect_height);
        self.set("timeworn_flowers", style.flowers);
        self.set("timeworn_override", Vector4::new(r, g, b, a));
        self.set("timeworn_distances", Vector2::new(distances[0], distances[1]));
        self.set("timeworn_meters_per_unit", style.meters_per_unit);
    }

    /// Each is a global position, and a pixel's size at a distance of 1.
    pub fn set_eyes(&mut self, eyes: impl Iterator<Item = Vec4>) {
        let eyes: Vec<_> = eyes.map(|eye| Vector4::new(eye.x, eye.y, eye.z, eye.w)).collect();
        let all: PackedVector4Array = eyes.into_iter().cycle().take(MAX_EYES).collect();
        self.set("timeworn_eyes", all);
    }

    pub fn set_buildings(&mut self, states: Vec<[u8; 2]>) {
        if self.buildings.0 != states {
            let size = [states.len(), 1];
            let texture = send(&mut self.buildings.1, size, Format::RG8, states.as_flattened());
            self.buildings.0 = states;
            self.set("timeworn_buildings", texture);
        }
    }

    pub fn set_dents(&mut self, dents: &Dents) {
        self.set("timeworn_has_dents", !dents.is_empty());
        if !dents.is_empty() {
            let texture = send(&mut self.dents, [DENT_SIDE; 2], Format::RGBA8, dents.bytes());
            self.set("timeworn_dents", texture);
        }
    }

    fn material(&mut self) -> &mut Gd<ShaderMaterial> {
        self.material.get_or_insert_with(ShaderMaterial::new_gd)
    }

    fn set(&mut self, uniform: &str, value: impl ToGodot) {
        self.material().set_shader_parameter(uniform, &value.to_variant());
    }
}

fn send(
    texture: &mut Option<Gd<ImageTexture>>,
    [width, height]: [usize; 2],
    format: Format,
    bytes: &[u8],
) -> Option<Gd<ImageTexture>> {
    let image = Image::create_from_data(width as i32, height as i32, false, format, &bytes.into())?;
    match texture {
        Some(texture) => texture.update(&image),
        None => *texture = ImageTexture::create_from_image(&image),
    }
    texture.clone()
}

fn upload(blade: &BladeMesh) -> Gd<ArrayMesh> {
    let (vertices, indices) = blade.arrays();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let normals: PackedVector3Array = vertices.iter().map(|_| Vector3::UP).collect();
    let vertices: PackedVector3Array = vertices.into_iter().map(to_vector3).collect();
    for (array, values) in [
        (ArrayType::VERTEX, vertices.to_variant()),
        (ArrayType::NORMAL, normals.to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from(indices).to_variant()),
    ] {
        arrays.set(array.ord() as usize, &values);
    }
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh
}
