//! Lets the core read a `BaseMaterial3D` by the names of its properties.

use std::cell::RefCell;

use godot::classes::{BaseMaterial3D, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::glam::Vec4;
use timeworn_core::shading::{MapId, Properties};

use super::textures::is_late;
use crate::engine::to_vec3;

pub struct Standard {
    material: Gd<BaseMaterial3D>,
    is_orm: bool,
}

thread_local! {
    /// Making a name takes longer than reading its property.
    static NAMES: RefCell<FxHashMap<&'static str, StringName>> = RefCell::default();
}

impl Standard {
    pub fn new(material: Gd<BaseMaterial3D>) -> Standard {
        Standard { is_orm: material.is_class("ORMMaterial3D"), material }
    }

    pub fn get(&self, name: &'static str) -> Variant {
        NAMES.with_borrow_mut(|names| {
            self.material.get(&*names.entry(name).or_insert_with(|| name.into()))
        })
    }

    pub fn texture(&self, name: &'static str) -> Option<Gd<Texture2D>> {
        Some(self.get(name)).filter(|value| !value.is_nil())?.try_to().ok()
    }
}

impl Properties for Standard {
    fn value(&self, name: &'static str) -> Vec4 {
        let value = self.get(name);
        match value.get_type() {
            VariantType::BOOL => Vec4::X * f32::from(value.booleanize()),
            VariantType::INT => Vec4::X * value.to::<i64>() as f32,
            VariantType::FLOAT => Vec4::ZERO.with_x(value.to()),
            VariantType::VECTOR3 => to_vec3(value.to()).extend(0.0),
            VariantType::COLOR => {
                let Color { r, g, b, a } = value.to();
                Vec4::new(r, g, b, a)
            }
            _ => Vec4::ZERO,
        }
    }

    fn map(&self, name: &'static str) -> Option<MapId> {
        let texture = self.texture(name)?;
        Some(MapId { id: texture.instance_id().to_i64(), is_fixed: !is_late(&texture) })
    }

    fn is_orm(&self) -> bool {
        self.is_orm
    }
}

pub fn shut_down() {
    NAMES.take();
}
