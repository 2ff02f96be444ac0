//! A shader of the user's, read once and again only when it changes.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{
    FileAccess, RenderingServer, ResourceLoader, Shader, ShaderInclude, ShaderMaterial,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::shading::{self, MaterialFault, MissingInclude};

use crate::engine::{Edits, addon};

/// A shader with this uniform includes `aging.gdshaderinc`.
pub const AGING_UNIFORM: &str = "timeworn_fields";

pub struct OwnShader {
    pub shader: Gd<Shader>,
    pub read: Rc<ReadShader>,
}

pub struct ReadShader {
    pub uniforms: Vec<String>,
    /// `None` if it has the aging already.
    pub spliced: Option<Result<Rc<str>, MaterialFault>>,
    /// The uniforms that are taken for its albedo's color and texture.
    pub albedo: [Option<String>; 2],
    edits: Edits,
}

thread_local! {
    static READ: RefCell<FxHashMap<InstanceId, Rc<ReadShader>>> = RefCell::default();
}

impl OwnShader {
    pub fn of(material: &Gd<ShaderMaterial>) -> Option<OwnShader> {
        let shader = material.get_shader()?;
        // Asking a visual shader for this makes it apply pending edits, and say that it changed.
        shader.get_rid();
        let known = READ.with_borrow(|read| read.get(&shader.instance_id()).cloned());
        let read = known.filter(|known| known.edits.count() == 0).unwrap_or_else(|| {
            let new = Rc::new(ReadShader::of(&shader));
            READ.with_borrow_mut(|read| {
                read.retain(|id, _| id.lookup_validity());
                read.insert(shader.instance_id(), new.clone());
            });
            new
        });
        Some(OwnShader { shader, read })
    }

    /// What the material has for a uniform, or else the texture that the shader has. Nil for the rest.
    pub fn given(&self, material: &Gd<ShaderMaterial>, name: &str) -> Variant {
        let own = Some(material.get_shader_parameter(name)).filter(|own| !own.is_nil());
        own.unwrap_or_else(|| self.shader.get_default_texture_parameter(name).to_variant())
    }

    /// Its albedo's color (0) or texture (1), if a uniform is taken for that.
    pub fn albedo<T: FromGodot>(&self, material: &Gd<ShaderMaterial>, which: usize) -> Option<T> {
        let name = self.read.albedo[which].as_ref()?;
        let default = || {
            RenderingServer::singleton().shader_get_parameter_default(self.shader.get_rid(), name)
        };
        self.given(material, name).try_to().or_else(|_| default().try_to()).ok()
    }
}

impl ReadShader {
    fn of(shader: &Gd<Shader>) -> ReadShader {
        let (mut uniforms, code) = (uniform_names(shader), inlined(shader));
        let is_ours = shader.get_path().begins_with(addon::folder());
        let albedo = code.as_deref().ok().filter(|_| !is_ours).map(shading::albedo_uniforms);
        let has_aging = uniforms.iter().any(|name| name == AGING_UNIFORM);
        let hidden = code.as_deref().map(shading::sampler_uniforms).unwrap_or_default().into_iter();
        uniforms.extend(hidden.filter(|name| shader.get_default_texture_parameter(name).is_some()));
        let spliced = (!has_aging).then(|| Ok(shading::splice(&code?)?.into()));
        ReadShader {
            uniforms,
            spliced,
            albedo: albedo.unwrap_or_default(),
            edits: Edits::of(shader),
        }
    }
}

pub fn uniform_names(shader: &Gd<Shader>) -> Vec<String> {
    let uniforms = shader.clone().get_shader_uniform_list();
    let name =
        |uniform: Variant| Some(uniform.try_to::<VarDictionary>().ok()?.get("name")?.to_string());
    uniforms.iter_shared().filter_map(name).collect()
}

/// Its text, which then needs no other file.
pub fn inlined(shader: &Gd<Shader>) -> Result<String, MissingInclude> {
    let folder = shader.get_path().get_slice("::", 0).unwrap_or_default().get_base_dir();
    shading::inline(&shader.get_code().to_string(), &folder.to_string(), &shader_text)
}

/// An include that is loaded may have been edited. Loading any other would have it parsed for nothing.
pub fn shader_text(path: &str) -> Option<String> {
    let loaded = ResourceLoader::singleton().get_cached_ref(path);
    match loaded.and_then(|loaded| loaded.try_cast::<ShaderInclude>().ok()) {
        Some(include) => Some(include.get_code().to_string()),
        None => {
            FileAccess::file_exists(path).then(|| FileAccess::get_file_as_string(path).to_string())
        }
    }
}

pub fn shut_down() {
    READ.take();
}
