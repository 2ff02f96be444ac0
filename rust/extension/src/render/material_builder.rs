//! Picks the material of each surface of a node's or a batch's mesh, and makes the aged ones.

use std::hash::BuildHasher;
use std::rc::Rc;

use godot::classes::{ArrayMesh, Material, Shader, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use timeworn_core::asset::SKIN_ONLY_BIAS;
use timeworn_core::shading::PACKED_MAPS;
use timeworn_core::surface::{Kind, kind_in_name};

use super::material_set::{MaterialSet, Uniforms};
use super::material_settings::{Features, MaterialSettings};
use crate::assets::{BakedModel, packed_maps, shaders, shared_texture};
use crate::jobs::Pace;
use crate::scene::{
    AGING_UNIFORM, MaterialSpec, Pass, ShaderSource, SurveyedMaterial, SurveyedPiece, name_of,
    uniform_names,
};

/// What one surface is drawn with.
#[derive(Clone)]
pub(super) enum Shading {
    Aged { material: Rc<SurveyedMaterial>, has_uv2: bool },
    Plain(Option<Gd<Material>>),
}

pub struct DrawnPiece {
    /// `None` for the node's own.
    pub mesh: Option<Gd<ArrayMesh>>,
    /// What the node's LOD bias is multiplied by.
    pub lod_factor: f32,
    pub materials: Vec<Option<Gd<Material>>>,
    /// `None` for the node's own.
    pub overlay: Option<Gd<Material>>,
}

pub struct MaterialBuilder<'a> {
    baked: Option<&'a BakedModel>,
    settings: &'a MaterialSettings,
    /// The uniforms of every material, and their key.
    shared: (Uniforms, u64),
    old: &'a MaterialSet,
    pace: Pace,
    /// The aged materials that it has given so far.
    pub built: MaterialSet,
    /// False if the pace has left any of them to a later frame.
    pub is_complete: bool,
}

impl Shading {
    pub fn of(piece: &SurveyedPiece, surface: usize) -> Shading {
        let material = piece.materials[surface].clone();
        match piece.is_aged(surface) {
            true => {
                Shading::Aged { material, has_uv2: piece.source.surfaces[surface].format().uv2s }
            }
            false => Shading::Plain(material.material.clone()),
        }
    }
}

impl<'a> MaterialBuilder<'a> {
    /// It takes from `old` what still fits.
    pub fn new(
        baked: Option<&'a BakedModel>,
        settings: &'a MaterialSettings,
        old: &'a MaterialSet,
        pace: Pace,
    ) -> Self {
        let (shared, built) = (settings.uniforms(baked), MaterialSet::default());
        MaterialBuilder { baked, settings, shared, old, pace, built, is_complete: true }
    }

    /// `index` is the piece's in the bake. `None` if the piece is drawn as it is.
    pub fn drawn(&mut self, piece: &SurveyedPiece, index: Option<usize>) -> Option<DrawnPiece> {
        let (fit, Features { assembling, is_open, .. }) =
            (self.baked.zip(index), self.settings.features);
        let is_rough = self.settings.is_rough && !assembling;
        // Glass that keeps the user's own material can't break pane by pane.
        let is_broken = |surface: usize| {
            let kinds = fit.filter(|_| is_open && !piece.is_aged(surface));
            kinds.is_some_and(|(baked, at)| {
                baked.bake.surfaces[at][surface].kinds() == 1 << Kind::Glass as u8
            })
        };
        let mut material = |&(surface, kinds): &(usize, u16)| match is_broken(surface) {
            true => shaders::veil(),
            // A piece that is not in the bake has no kinds, and keeps its own materials.
            false if kinds == 0 => {
                self.material(&Shading::Plain(piece.materials[surface].material.clone()), 0)
            }
            false => self.material(&Shading::of(piece, surface), kinds),
        };
        let derived = fit.and_then(|(baked, at)| baked.meshes().get(at));
        match derived.filter(|derived| derived.surfaces.iter().any(|&(_, kinds)| kinds != 0)) {
            Some(derived) => Some(DrawnPiece {
                mesh: Some(derived.mesh.clone()),
                lod_factor: if assembling || is_open { 1.0 } else { SKIN_ONLY_BIAS },
                materials: derived.surfaces.iter().map(material).collect(),
                // It is drawn on every surface, and only aged ones know their parts.
                overlay: (piece.overlay.as_ref())
                    .filter(|_| derived.surfaces.iter().all(|&(_, kinds)| kinds != 0))
                    .map(|overlay| self.pass(overlay)),
            }),
            None => {
                (assembling || is_rough || (0..piece.materials.len()).any(is_broken)).then(|| {
                    let kinds = |surface| if is_rough { named_kinds(piece, surface) } else { 0 };
                    let materials = (0..piece.materials.len())
                        .map(|surface| material(&(surface, kinds(surface))));
                    DrawnPiece {
                        mesh: None,
                        lod_factor: 1.0,
                        materials: materials.collect(),
                        overlay: None,
                    }
                })
            }
        }
    }

    /// `kinds` has a bit for each kind on the surface.
    pub(super) fn material(&mut self, shading: &Shading, kinds: u16) -> Option<Gd<Material>> {
        match shading {
            // What keeps the user's own material can't fly.
            Shading::Plain(_) if self.settings.features.assembling => shaders::veil(),
            Shading::Plain(material) => material.clone(),
            Shading::Aged { material, has_uv2 } => {
                let defines = self.settings.surface_defines(kinds, *has_uv2);
                let aged =
                    self.copy(material.material.as_ref(), material.spec.as_ref().ok()?, defines);
                aged.map(Gd::upcast).or(material.material.clone())
            }
        }
    }

    /// While all parts are in their places the user's own will do, and shows their edits at once.
    fn pass(&mut self, pass: &Pass) -> Gd<Material> {
        let Features { assembling, is_open, batched, .. } = self.settings.features;
        let spec = pass.spec.as_ref().ok().filter(|_| assembling || is_open || batched);
        let copy =
            spec.and_then(|spec| self.copy(Some(&pass.material), spec, shaders::FOLLOWS.into()));
        copy.map_or(pass.material.clone(), Gd::upcast)
    }

    fn copy(
        &mut self,
        own: Option<&Gd<Material>>,
        spec: &MaterialSpec,
        surface_defines: String,
    ) -> Option<Gd<ShaderMaterial>> {
        let next_pass = spec.next_pass.as_ref().map(|pass| self.pass(pass));
        let defines = (self.settings.drawing_defines(), surface_defines);
        let key = FxBuildHasher.hash_one((spec.key, &defines, &next_pass, self.shared.1));
        let known = self.built.get(key).or(self.old.get(key)).cloned();
        let material = known.or_else(|| {
            let shader = self.shader(own, spec, defines)?;
            Some(self.make(spec, &shader, next_pass))
        })?;
        self.built.add(key, material.clone());
        Some(material)
    }

    fn shader(
        &mut self,
        own: Option<&Gd<Material>>,
        spec: &MaterialSpec,
        (drawing, surface): (String, String),
    ) -> Option<Gd<Shader>> {
        let shader = match &spec.shader {
            ShaderSource::Own(shader) if drawing.is_empty() => return Some(shader.clone()),
            ShaderSource::Own(shader) => return shaders::own(shader, &drawing),
            ShaderSource::Spliced(code) => shaders::spliced(code, &(surface + &drawing), self.pace),
            ShaderSource::Variant(defines) => shaders::variant_at(
                shaders::BUILDING,
                &format!("{defines}{surface}{drawing}"),
                self.pace,
            ),
        };
        let shader = shader.filter(|_| self.pace.may_step());
        self.is_complete &= shader.is_some();
        let shader = shader??;
        let is_spliced = matches!(spec.shader, ShaderSource::Spliced(_));
        if is_spliced && !uniform_names(&shader).iter().any(|name| name == AGING_UNIFORM) {
            self.built.uncompiled.insert(name_of(own));
            return None;
        }
        Some(shader)
    }

    fn make(
        &self,
        spec: &MaterialSpec,
        shader: &Gd<Shader>,
        next_pass: Option<Gd<Material>>,
    ) -> Gd<ShaderMaterial> {
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(shader);
        material.set_render_priority(spec.render_priority);
        material.set_next_pass(next_pass.as_ref());
        let own = spec.uniforms.iter().map(|(name, value)| (name.as_ref(), value));
        for (name, value) in own.chain(self.shared.0.iter().map(|(name, value)| (*name, value))) {
            material.set_shader_parameter(name, value);
        }
        material
            .set_shader_parameter(shared_texture::UNIFORM, &shared_texture::texture().to_variant());
        if let (ShaderSource::Variant(defines), [_, ..]) = (&spec.shader, &spec.packed[..]) {
            let array = packed_maps(&spec.packed, !defines.contains("filter_nearest"));
            material.set_shader_parameter(PACKED_MAPS, &array.to_variant());
        }
        // `painted_surface.gdshader` has a switch of its own.
        if matches!(spec.shader, ShaderSource::Variant(_))
            && spec
                .uniforms
                .iter()
                .any(|(name, value)| name == "local_projection" && value.booleanize())
        {
            material.set_shader_parameter("timeworn_local_projection", &true.to_variant());
        }
        material
    }
}

/// The bit of the kind that its name tells, or else all bits. So its shader is mostly the one that the bake will need.
fn named_kinds(piece: &SurveyedPiece, surface: usize) -> u16 {
    let named = kind_in_name(&name_of(piece.materials[surface].material.as_ref()));
    named.or(piece.named_kind).map_or(u16::MAX, |kind| 1 << kind as u8)
}
