//! What color a material gives the ground, as far as that can be told without drawing it.

use godot::classes::base_material_3d::{Flags, TextureParam};
use godot::classes::{BaseMaterial3D, Material, RenderingServer, ShaderMaterial, Texture2D};
use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3Swizzles};
use timeworn_core::grass::GroundPaint;

use super::pictures::Pictures;
use crate::engine::{self, to_rgb, to_vec3};

/// The uniforms of a user's shader that are taken for its albedo.
const COLOR_UNIFORMS: [&str; 4] = ["albedo", "albedo_color", "base_color", "color"];
const TEXTURE_UNIFORMS: [&str; 2] = ["texture_albedo", "albedo_texture"];

/// `spaces` take the field's space to the mesh's and to the global one.
pub fn paint_of(
    material: Option<Gd<Material>>,
    spaces: [Affine3A; 2],
    pictures: &mut Pictures,
) -> GroundPaint {
    match material.map(Gd::try_cast::<BaseMaterial3D>) {
        Some(Ok(material)) => standard(&material, spaces, pictures),
        Some(Err(other)) => other
            .try_cast()
            .ok()
            .and_then(|shaded| own(&shaded, pictures))
            .unwrap_or(GroundPaint::MEADOW),
        None => GroundPaint::MEADOW,
    }
}

fn standard(
    material: &Gd<BaseMaterial3D>,
    spaces: [Affine3A; 2],
    pictures: &mut Pictures,
) -> GroundPaint {
    let texture =
        material.get_texture(TextureParam::ALBEDO).and_then(|texture| pictures.colors(&texture));
    let is_triplanar = material.get_flag(Flags::UV1_USE_TRIPLANAR) && texture.is_some();
    let [uv_scale, uv_offset] = [material.get_uv1_scale(), material.get_uv1_offset()]
        .map(|vector| if is_triplanar { to_vec3(vector).xz() } else { to_vec3(vector).xy() });
    let space = spaces[usize::from(material.get_flag(Flags::UV1_USE_WORLD_TRIPLANAR))];
    GroundPaint {
        color: to_rgb(material.get_albedo()),
        texture,
        uv_scale,
        uv_offset,
        projection: is_triplanar.then_some(space),
        shows_vertex_colors: material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR),
        // Compatibility takes them for sRGB, whatever the flag says.
        has_linear_vertex_colors: !material.get_flag(Flags::SRGB_VERTEX_COLOR)
            && !engine::is_compatibility(),
    }
}

/// `None` if the shader has none of the usual uniforms, and its albedo names no vertex color.
fn own(material: &Gd<ShaderMaterial>, pictures: &mut Pictures) -> Option<GroundPaint> {
    let shader = material.get_shader()?;
    let value = |name: &str| {
        let default =
            || RenderingServer::singleton().shader_get_parameter_default(shader.get_rid(), name);
        Some(material.get_shader_parameter(name))
            .filter(|own| !own.is_nil())
            .unwrap_or_else(default)
    };
    let code = shader.get_code().to_string();
    let shows_vertex_colors = code.split(';').any(|statement| {
        statement.split_once("ALBEDO").is_some_and(|parts| parts.1.contains("COLOR"))
    });
    let color = COLOR_UNIFORMS.iter().find_map(|name| value(name).try_to().ok());
    let texture = (TEXTURE_UNIFORMS.iter())
        .find_map(|name| value(name).try_to::<Gd<Texture2D>>().ok())
        .and_then(|texture| pictures.colors(&texture));
    (shows_vertex_colors || color.is_some() || texture.is_some()).then(|| GroundPaint {
        texture,
        shows_vertex_colors,
        has_linear_vertex_colors: !engine::is_compatibility(),
        ..GroundPaint::plain(to_rgb(color.unwrap_or(Color::WHITE)))
    })
}
