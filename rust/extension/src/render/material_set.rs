//! The materials that one building, one form or one growth is drawn with, and the uniforms that change.

use std::collections::BTreeSet;

use godot::classes::ShaderMaterial;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::condition::Assembly;

pub type Uniforms = Vec<(&'static str, Variant)>;

#[derive(Clone, Default)]
pub struct MaterialSet {
    /// By the key of all that a material was made from.
    materials: FxHashMap<u64, Gd<ShaderMaterial>>,
    values: Uniforms,
    /// The names of the user's materials whose shaders don't compile with the aging.
    pub(super) uncompiled: BTreeSet<String>,
}

impl MaterialSet {
    pub fn get(&self, key: u64) -> Option<&Gd<ShaderMaterial>> {
        self.materials.get(&key)
    }

    pub fn problems(&self) -> impl Iterator<Item = String> {
        self.uncompiled.iter().map(|name| {
            format!(
                "The material \"{name}\" is left as it was: its shader doesn't compile with the aging \
                 in it. Mend the error in the log, or exclude its nodes."
            )
        })
    }

    /// The material gets the values that were set so far.
    pub fn add(&mut self, key: u64, mut material: Gd<ShaderMaterial>) {
        self.values.iter().for_each(|(name, value)| material.set_shader_parameter(*name, value));
        self.materials.insert(key, material);
    }

    /// Takes another set's materials in the place of its own, and gives back those that it had.
    pub fn replace(&mut self, other: MaterialSet) -> MaterialSet {
        let old = MaterialSet {
            materials: std::mem::take(&mut self.materials),
            ..MaterialSet::default()
        };
        self.uncompiled = other.uncompiled;
        for (key, material) in other.materials {
            match old.get(key) {
                Some(_) => _ = self.materials.insert(key, material),
                None => self.add(key, material),
            }
        }
        old
    }

    /// Tells the server only if the value is new.
    pub fn set(&mut self, name: &'static str, value: impl ToGodot) {
        let value = value.to_variant();
        match self.values.iter_mut().find(|(known, _)| *known == name) {
            Some((_, known)) if *known == value => return,
            Some((_, known)) => *known = value.clone(),
            None => self.values.push((name, value.clone())),
        }
        let name = StringName::from(name);
        self.materials
            .values_mut()
            .for_each(|material| material.set_shader_parameter(&name, &value));
    }

    pub fn set_assembly(&mut self, assembly: Assembly) {
        let Assembly { progress, flying_share, drop, swing, push, turn, warp, dissolve } = assembly;
        self.set("timeworn_progress", progress);
        self.set("timeworn_flying_share", flying_share);
        self.set("timeworn_motion", Vector4::new(drop, swing, push, turn));
        self.set("timeworn_tearing", Vector2::new(warp, dissolve));
    }
}
