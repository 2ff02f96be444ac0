//! What a building or a vine grower draws, as it is now.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{
    GeometryInstance3D, Image, Material, Mesh, MeshInstance3D, Shader, ShaderMaterial, Texture2D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::asset::SurfaceBuffers;
use timeworn_core::condition::Assembly;
use timeworn_core::export::LeafPicture;
use timeworn_core::glam::Affine3A;
use timeworn_core::shading::{self, flatten};
use timeworn_core::vine::picture::COLUMNS;

use super::materials::texture;
use crate::assets::looks::LookSlot;
use crate::assets::{buffers_of, shaders, shared_texture};
use crate::engine::{addon, to_affine};
use crate::export::ExportError;
use crate::jobs::Pace;
use crate::render::{Features, MaterialBuilder, MaterialSet, MaterialSettings, Numbers};
use crate::runtime::building::BuildingNode;
use crate::runtime::vines::VineGrowerNode;
use crate::scene::{global_transform, inlined, mesh_of, shader_text, uniform_names};

const LEAF_PICTURE: &str = "timeworn_leaf_picture";
/// A leaf picture counts as having at most this many.
const LEAF_ROWS: i32 = 16;

/// One surface.
pub struct Source {
    pub buffers: SurfaceBuffers,
    pub to_global: Affine3A,
    /// It draws flat.
    pub material: Gd<ShaderMaterial>,
}

/// A surface of an aged mesh that has the user's own material.
pub struct KeptSurface {
    pub mesh: Gd<Mesh>,
    pub surface: i32,
    pub to_global: Affine3A,
    pub material: Option<Gd<Material>>,
}

/// All that becomes the mesh of one node.
#[derive(Default)]
pub struct Subject {
    pub to_global: Affine3A,
    pub sources: Vec<Source>,
    pub kept: Vec<KeptSurface>,
    /// The nodes whose meshes it takes the place of.
    pub replaced: Vec<InstanceId>,
    pub meters_per_unit: f32,
    /// In texels a meter.
    pub density: f32,
    /// For plants.
    pub leaves: Option<LeafPicture>,
    _look: Option<LookSlot>,
}

/// Flattened shaders, by the ones that they are copies of.
#[derive(Default)]
pub struct Flattener(FxHashMap<Gd<Shader>, Gd<Shader>>);

impl Flattener {
    pub fn building(
        &mut self,
        node: &DynGd<Node3D, dyn BuildingNode>,
    ) -> Result<Subject, ExportError> {
        let (building, mut look) = (node.dyn_bind(), LookSlot::new());
        let shown = building.settings().materials;
        let features = Features { is_open: shown.features.is_open, ..Features::default() };
        let (settings, none) =
            (MaterialSettings { features, debug_view: 0, ..shown }, MaterialSet::default());
        let mut builder =
            MaterialBuilder::new(building.state().baked(), &settings, &none, Pace::Block);
        let fits = building.state().tracker.fits();
        let drawn = Vec::from_iter(
            fits.filter_map(|(piece, index)| Some((piece.node, builder.drawn(piece, index)?))),
        );
        let numbers = Numbers { assembly: Assembly::USUAL, ..building.shown_numbers() };
        look.set(numbers.look);
        numbers.show(look.address, &mut builder.built);
        let mut subject = Subject {
            to_global: global_transform(node),
            meters_per_unit: settings.meters_per_unit,
            density: building.export_density(),
            _look: Some(look),
            ..Subject::default()
        };
        for (id, drawn) in drawn {
            subject.replaced.push(id);
            let Some(node) =
                Gd::<GeometryInstance3D>::try_from_instance_id(id).ok().filter(is_seen_nearby)
            else {
                continue;
            };
            let Some(mesh) = drawn.mesh.map(Gd::upcast).or_else(|| mesh_of(&node, false)) else {
                continue;
            };
            let to_global = global_transform(&node.clone().upcast());
            for (surface, material) in
                (0..).zip(drawn.materials).filter(|own| own.1 != shaders::veil())
            {
                match material
                    .clone()
                    .and_then(|own| own.try_cast().ok())
                    .filter(shared_texture::is_read_by)
                {
                    Some(aged) => {
                        subject.sources.push(self.source(&mesh, surface, to_global, &aged)?)
                    }
                    None => subject.kept.push(KeptSurface {
                        mesh: mesh.clone(),
                        surface,
                        to_global,
                        material,
                    }),
                }
            }
        }
        Ok(subject)
    }

    pub fn plants(
        &mut self,
        grower: &DynGd<Node3D, dyn VineGrowerNode>,
    ) -> Result<Subject, ExportError> {
        let nodes = grower.dyn_bind().to_nodes();
        let near = nodes.first().and_then(|node| node.clone().try_cast::<MeshInstance3D>().ok());
        let drawn = near.and_then(|near| {
            Some((near.get_mesh()?, near.get_transform(), near.get_material_override()?))
        });
        nodes.into_iter().for_each(Gd::free);
        let mut subject = Subject { to_global: global_transform(grower), ..Subject::default() };
        let Some((mesh, place, material)) = drawn else { return Ok(subject) };
        let mut source = self.source(&mesh, 0, to_affine(place), &material.cast())?;
        let picture =
            source.material.get_shader_parameter(LEAF_PICTURE).try_to::<Gd<Texture2D>>().ok();
        let picture =
            picture.and_then(|own| readable(own.get_image()?)).ok_or(ExportError::Undrawn)?;
        let picture = LeafPicture::new(picture.get_data().as_slice().as_chunks().0);
        let still = [
            (LEAF_PICTURE, texture(&picture.flat(), LeafPicture::WIDTH, 1).to_variant()),
            ("timeworn_thinning", Vector2::new(1e8, 2e8).to_variant()),
            ("timeworn_wind", Vector3::ZERO.to_variant()),
        ];
        still.iter().for_each(|(name, value)| source.material.set_shader_parameter(*name, value));
        (subject.sources, subject.leaves) = (vec![source], Some(picture));
        Ok(subject)
    }

    fn source(
        &mut self,
        mesh: &Gd<Mesh>,
        surface: i32,
        to_global: Affine3A,
        live: &Gd<ShaderMaterial>,
    ) -> Result<Source, ExportError> {
        let shader = live.get_shader().ok_or(ExportError::NoShader)?;
        if !self.0.contains_key(&shader) {
            let folder = format!("{}/shaders", addon::folder());
            let code = shading::inline(&flatten(&inlined(&shader)?)?, &folder, &shader_text)?;
            self.0.insert(shader.clone(), shaders::compiled(&code));
        }
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&self.0[&shader]);
        let names = uniform_names(&self.0[&shader]);
        if names.is_empty() {
            return Err(ExportError::Uncompiled);
        }
        names
            .iter()
            .for_each(|name| material.set_shader_parameter(name, &live.get_shader_parameter(name)));
        Ok(Source {
            buffers: buffers_of(mesh, surface).ok_or(ExportError::Undrawn)?,
            to_global,
            material,
        })
    }
}

fn is_seen_nearby(node: &Gd<GeometryInstance3D>) -> bool {
    node.is_visible_in_tree()
        && node.get_visibility_range_begin() == 0.0
        && node.get_cast_shadows_setting() != ShadowCastingSetting::SHADOWS_ONLY
}

fn readable(image: Gd<Image>) -> Option<Gd<Image>> {
    let mut image = image.duplicate_resource();
    image.decompress();
    image.clear_mipmaps();
    image.convert(Format::RGBA8);
    let (width, columns) = (LeafPicture::WIDTH as i32, COLUMNS as i32);
    let rows = ((columns * image.get_height() + image.get_width() / 2)
        .checked_div(image.get_width())?)
    .clamp(1, LEAF_ROWS);
    image.resize_ex(width, width / columns * rows).interpolation(Interpolation::TRILINEAR).done();
    image.clear_mipmaps();
    (!image.is_empty()).then_some(image)
}
