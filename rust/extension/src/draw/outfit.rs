//! One building's aged materials, and the stand-ins that wear them.
//!
//! The look is an ordinary uniform of the building's own materials. Instance uniforms would run out
//! at 256 nodes on Compatibility; shaders and meshes are shared all the same.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use godot::classes::mesh::ArrayType;
use godot::classes::{Material, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
use timeworn_core::look::Look;
use timeworn_core::surface::Kind;

use super::derived_mesh::SKIN_ONLY;
use super::recipe::{Recipe, ShaderSource};
use super::stand_in::StandIn;
use super::{BakedModel, shared_textures, variants};
use crate::engine;
use crate::ruin::Assembly;
use crate::scene::SurveyedPiece;

pub struct MaterialSettings {
    pub meters_per_unit: f32,
    pub local_projection: bool,
    pub slates: bool,
    pub authored_wear: bool,
    pub debug_view: i64,
    pub features: Features,
    pub style: Vec<(&'static str, Variant)>,
}

/// What is compiled in, or drawn, only while it is needed.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Features {
    pub flicker: bool,
    pub assembling: bool,
    /// Whether any part has gone.
    pub is_open: bool,
}

/// What an animation changes.
#[derive(Clone, Copy, PartialEq)]
pub struct Numbers {
    pub look: [f32; 4],
    pub night: bool,
    pub rubble: bool,
    pub assembly: Assembly,
    /// How far parts may be from their places, in global units.
    pub margin: f32,
}

/// What a surface adds to its material's defines.
#[derive(Clone, Copy, Hash)]
struct Extras {
    kinds: u8,
    slates: bool,
    flicker: bool,
    assembling: bool,
    authored_wear: bool,
    debug_view: bool,
}

pub struct Outfit {
    /// Before the materials, so that the server lets go of them before they are freed.
    stand_ins: FxHashMap<InstanceId, StandIn>,
    materials: FxHashMap<u64, Gd<ShaderMaterial>>,
    shown: Option<Numbers>,
    features: Features,
    on_edit: Arc<dyn Fn() + Send + Sync>,
}

impl Features {
    pub fn of(look: Look, assembly: Assembly, is_open: bool) -> Features {
        // A shader that reads the time makes the editor redraw without rest, so there it waits for a lamp.
        Features {
            flicker: look.glow > 0.0 || !engine::is_editor(),
            assembling: assembly.is_moving(),
            is_open,
        }
    }
}

impl MaterialSettings {
    fn uniforms(&self) -> Vec<(&'static str, Variant)> {
        let own = [
            ("timeworn_meters_per_unit", self.meters_per_unit.to_variant()),
            ("timeworn_local_projection", self.local_projection.to_variant()),
            ("timeworn_has_slates", self.slates.to_variant()),
            ("timeworn_debug_view", self.debug_view.to_variant()),
            ("timeworn_noise", shared_textures::noise().to_variant()),
        ];
        own.into_iter().chain(self.style.iter().cloned()).collect()
    }
}

impl Outfit {
    /// `on_edit` is called when one of its nodes gets another mesh or leaves the tree.
    pub fn new(on_edit: impl Fn() + Send + Sync + 'static) -> Outfit {
        let (stand_ins, materials, features) = Default::default();
        Outfit { stand_ins, materials, shown: None, features, on_edit: Arc::new(on_edit) }
    }

    /// Draws each piece with the baked mesh of the given index. One that has none keeps its own.
    pub fn put_on<'a>(
        &mut self,
        baked: Option<&BakedModel>,
        pieces: impl Iterator<Item = (&'a SurveyedPiece, Option<usize>)>,
        settings: &MaterialSettings,
    ) {
        let mut shared = settings.uniforms();
        shared.extend(baked.iter().flat_map(|baked| baked.uniforms()));
        let mut hasher = FxHasher::default();
        baked.map(|baked| baked.fields.instance_id()).hash(&mut hasher);
        shared.iter().for_each(|(_, value)| value.hash_u32().hash(&mut hasher));
        let shared_key = hasher.finish();

        let Features { assembling, is_open, .. } = settings.features;
        let old_materials = std::mem::take(&mut self.materials);
        let mut old_stand_ins = std::mem::take(&mut self.stand_ins);
        for (piece, index) in pieces {
            let derived = baked.zip(index).and_then(|(baked, index)| baked.meshes[index].as_ref());
            // What keeps the user's own material can't fly, and its glass can't break pane by pane.
            let is_glass = |surface: usize| {
                baked.zip(index).is_some_and(|(baked, index)| baked.is_glass[index][surface])
            };
            let is_veiled = |surface: usize| assembling || is_open && is_glass(surface);
            let unaged = |surface: usize| match is_veiled(surface) {
                true => variants::veil(),
                false => piece.materials[surface].material.clone(),
            };
            let surfaces = 0..piece.materials.len();
            let is_changed = derived.is_some() || surfaces.clone().any(is_veiled);
            let Some(node) = Gd::try_from_instance_id(piece.node).ok().filter(|_| is_changed)
            else {
                continue;
            };
            let materials = derived.iter().flat_map(|derived| &derived.surfaces).map(|origin| {
                let given = &piece.materials[origin.source];
                let has = |kind: Kind| origin.kinds >> kind as u8 & 1 == 1;
                let extras = Extras {
                    kinds: origin.kinds,
                    slates: settings.slates && has(Kind::Roof),
                    flicker: settings.features.flicker && has(Kind::Glass),
                    assembling: settings.features.assembling,
                    authored_wear: settings.authored_wear
                        && piece.source.surfaces[origin.source].has(ArrayType::TEX_UV2),
                    debug_view: settings.debug_view != 0,
                };
                let aged = given.recipe.as_ref().ok().filter(|_| origin.aged).and_then(|recipe| {
                    let key = FxBuildHasher.hash_one((recipe.key, extras, shared_key));
                    let known = self.materials.get(&key).or(old_materials.get(&key)).cloned();
                    let material = known.or_else(|| {
                        self.shown = None;
                        aged_material(recipe, extras, &shared)
                    })?;
                    self.materials.insert(key, material.clone());
                    Some(material.upcast::<Material>())
                });
                aged.or_else(|| unaged(origin.source))
            });
            let materials = match derived {
                Some(_) => materials.collect(),
                None => surfaces.map(unaged).collect(),
            };
            let mut stand_in = old_stand_ins.remove(&piece.node).unwrap_or_else(|| {
                self.shown = None;
                StandIn::new(&node, self.on_edit.clone())
            });
            stand_in.draw(&piece.source, derived.map(|derived| &derived.mesh), materials);
            stand_in
                .set_lod_bias(derived.map(|_| if assembling || is_open { 1.0 } else { SKIN_ONLY }));
            self.stand_ins.insert(piece.node, stand_in);
        }
        self.features = settings.features;
    }

    pub fn doubt(&mut self) {
        self.stand_ins.values_mut().for_each(StandIn::doubt);
    }

    /// Tells the materials only what they don't know yet.
    pub fn show(&mut self, numbers: Numbers) {
        let last = self.shown.replace(numbers);
        let mut uniforms = Vec::new();
        if last.is_none_or(|it| {
            (it.look, it.night, it.rubble) != (numbers.look, numbers.night, numbers.rubble)
        }) {
            uniforms.extend([
                // As a Color it would be converted from sRGB.
                ("timeworn_material_look", Vector4::from_array(numbers.look).to_variant()),
                ("timeworn_night", numbers.night.to_variant()),
                ("timeworn_has_rubble", numbers.rubble.to_variant()),
            ]);
        }
        if self.features.assembling && last.is_none_or(|last| last.assembly != numbers.assembly) {
            uniforms.extend(numbers.assembly.uniforms());
        }
        for (name, value) in uniforms {
            let name = StringName::from(name);
            self.materials
                .values_mut()
                .for_each(|material| material.set_shader_parameter(&name, &value));
        }
        if last.is_none_or(|last| last.margin != numbers.margin) {
            self.stand_ins.values_mut().for_each(|stand_in| stand_in.set_margin(numbers.margin));
        }
    }

    pub fn features(&self) -> Features {
        self.features
    }
}

fn aged_material(
    recipe: &Recipe,
    extras: Extras,
    shared: &[(&str, Variant)],
) -> Option<Gd<ShaderMaterial>> {
    let shader = match &recipe.shader {
        ShaderSource::Own(shader) if extras.assembling => variants::assembling(shader),
        ShaderSource::Own(shader) => shader.clone(),
        ShaderSource::Variant(defines) => {
            let only_kind =
                format!("#define TIMEWORN_ONLY_KIND {}\n", extras.kinds.trailing_zeros());
            let added = [
                (extras.kinds.is_power_of_two() && !extras.debug_view, only_kind.as_str()),
                (!extras.slates, "#define TIMEWORN_NO_SLATES\n"),
                (extras.flicker, "#define TIMEWORN_FLICKER\n"),
                (extras.assembling, variants::ASSEMBLING),
                (extras.authored_wear, "#define TIMEWORN_AUTHORED_WEAR\n"),
                (extras.debug_view, "#define TIMEWORN_DEBUG_VIEW\n"),
            ];
            let added: String = added.iter().filter(|row| row.0).map(|row| row.1).collect();
            variants::variant("building", &format!("{defines}{added}")).ok()?
        }
    };
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material.set_render_priority(recipe.render_priority);
    material.set_next_pass(recipe.next_pass.as_ref());
    let own = recipe.uniforms.iter().map(|(name, value)| (name.as_ref(), value));
    for (name, value) in own.chain(shared.iter().map(|(name, value)| (*name, value))) {
        material.set_shader_parameter(name, value);
    }
    // `painted_surface.gdshader` has a switch of its own.
    if recipe.uniforms.iter().any(|(name, value)| name == "local_projection" && value.booleanize())
    {
        material.set_shader_parameter("timeworn_local_projection", &true.to_variant());
    }
    Some(material)
}
