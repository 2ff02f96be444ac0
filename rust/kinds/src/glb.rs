//! Reads a `.glb` file into a model, as Godot's importer and the extension would between them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use gltf::material::AlphaMode;
use timeworn_core::glam::{Affine3A, Mat4, Vec3, Vec4};
use timeworn_core::model::{
    Amount, Material, Mesh, Model, Orders, Piece, Placed, Surface, Texture,
};
use timeworn_core::surface::kind_in_name;

struct Reader<'a> {
    blob: &'a [u8],
    materials: Vec<Arc<Material>>,
    pieces: Vec<Piece>,
}

pub fn read(path: &Path, meters_per_unit: f32) -> Result<Model> {
    let bytes = std::fs::read(path).with_context(|| format!("can't read {}", path.display()))?;
    let file = gltf::Gltf::from_slice(&bytes)?;
    let blob = file.blob.as_deref().unwrap_or_default();
    let textures: Vec<Option<Arc<Texture>>> = (file.images())
        .map(|image| match image.source() {
            gltf::image::Source::View { view, .. } => {
                decode(blob.get(view.offset()..)?.get(..view.length())?).ok()
            }
            gltf::image::Source::Uri { .. } => None,
        })
        .collect();
    let materials =
        file.materials().map(|material| Arc::new(facts(&material, &textures))).collect();
    let mut reader = Reader { blob, materials, pieces: Vec::new() };
    for node in file.scenes().take(1).flat_map(|scene| scene.nodes()) {
        reader.add(&node, Affine3A::from_scale(Vec3::splat(meters_per_unit)))?;
    }
    Ok(Model { pieces: reader.pieces, ruin_detail: 1.0, ..Model::default() })
}

pub fn decode(file: &[u8]) -> Result<Arc<Texture>> {
    let image = image::load_from_memory(file)?;
    let [width, height] =
        [image.width(), image.height()].map(|side| side.min(Texture::MAX_SIDE as u32));
    let pixels = image.resize_exact(width, height, image::imageops::Triangle).into_rgba8();
    Texture::new(width as usize, &pixels).map(Arc::new).context("the image is empty")
}

fn facts(material: &gltf::Material, textures: &[Option<Arc<Texture>>]) -> Material {
    let texture = |used: gltf::Texture| textures[used.source().index()].clone();
    let (rough, glossy) = (material.pbr_metallic_roughness(), material.pbr_specular_glossiness());
    let (color, albedo) = match &glossy {
        Some(glossy) => (glossy.diffuse_factor(), glossy.diffuse_texture()),
        None => (rough.base_color_factor(), rough.base_color_texture()),
    };
    let (color, name) = (Vec4::from(color), material.name().unwrap_or_default());
    let packed = rough.metallic_roughness_texture().and_then(|info| texture(info.texture()));
    let glow = material.emissive_texture().and_then(|info| texture(info.texture()));
    Material {
        name: name.into(),
        named_kind: kind_in_name(name),
        color: color.truncate().powf(1.0 / 2.2),
        texture: albedo.and_then(|info| texture(info.texture())),
        normal_map: material.normal_texture().and_then(|info| texture(info.texture())),
        metallic: Amount {
            factor: rough.metallic_factor(),
            map: packed.clone().map(|map| (map, 2)),
        },
        roughness: Amount { factor: rough.roughness_factor(), map: packed.map(|map| (map, 1)) },
        emission: Amount {
            factor: Vec3::from(material.emissive_factor()).max_element(),
            map: glow.map(|map| (map, 0)),
        },
        see_through: material.alpha_mode() == AlphaMode::Blend
            && color.w < Material::SEE_THROUGH_ALPHA,
        uses_alpha: material.alpha_mode() != AlphaMode::Opaque,
        double_sided: material.double_sided(),
        ..Material::default()
    }
}

impl Reader<'_> {
    fn add(&mut self, node: &gltf::Node, parent: Affine3A) -> Result<()> {
        let transform =
            parent * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
        let all = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
        let primitives: Vec<_> =
            all.filter(|primitive| primitive.mode() == gltf::mesh::Mode::Triangles).collect();
        if !primitives.is_empty() {
            let material = |primitive: &gltf::Primitive| {
                primitive
                    .material()
                    .index()
                    .map(|at| self.materials[at].clone())
                    .unwrap_or_default()
            };
            let mesh =
                Mesh::new(primitives.iter().map(|primitive| self.surface(primitive)).collect())?;
            self.pieces.push(Piece {
                placed: Placed { mesh: Arc::new(mesh), transform },
                materials: primitives.iter().map(material).collect(),
                named_kind: node.name().and_then(kind_in_name),
                visible: true,
                orders: Orders::default(),
            });
        }
        node.children().try_for_each(|child| self.add(&child, transform))
    }

    fn surface(&self, primitive: &gltf::Primitive) -> Surface {
        let arrays = primitive.reader(|_| Some(self.blob));
        let positions: Vec<Vec3> =
            arrays.read_positions().into_iter().flatten().map(Vec3::from).collect();
        let indices: Vec<u32> = arrays.read_indices().map_or_else(
            || (0..positions.len() as u32).collect(),
            |indices| indices.into_u32().collect(),
        );
        Surface {
            normals: arrays.read_normals().into_iter().flatten().map(Vec3::from).collect(),
            uvs: arrays
                .read_tex_coords(0)
                .into_iter()
                .flat_map(|uvs| uvs.into_f32())
                .map(Into::into)
                .collect(),
            colors: Vec::new(),
            triangles: indices.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b]).collect(),
            positions,
        }
    }
}
