//! A batch's models and forms, and which form a piece takes.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::glam::Mat3;
use timeworn_core::kit::Role;
use timeworn_core::model::Stacking;
use timeworn_core::parts::TRIANGLE_BUDGET;
use timeworn_core::town::{Sizes, Town};

use super::error::EditError;
use super::form::Form;
use super::model_bake::ModelBake;
use super::settings::Mapping;
use super::source::{Source, name_of};

/// What a kit's piece is taken to add to its own triangles, for the size of its cells.
const PIECE_TRIANGLES: usize = TRIANGLE_BUDGET / 10;

/// A model, and its name if that is not its own.
pub type SourceKey = (InstanceId, Option<String>);

#[derive(Default)]
pub struct Forms {
    pub all: BTreeMap<u32, Form>,
    sources: FxHashMap<SourceKey, Rc<Source>>,
    /// Why a model that was just loaded is of no use.
    refused: FxHashMap<SourceKey, EditError>,
    /// The models of the hosts that variants borrow from, where no building has them.
    pub hosts: Vec<Rc<Source>>,
    /// Those that no form has any more. The node drops them when it is not bound.
    pub unused: Vec<Rc<Source>>,
    sizes: FxHashMap<(*const Source, Option<Stacking>), Sizes>,
    next: u32,
}

impl Forms {
    /// With no `name` it takes the resource's own. A scene has been given to `add_source` first.
    pub fn source(
        &mut self,
        resource: Gd<Resource>,
        name: Option<String>,
    ) -> Result<Rc<Source>, EditError> {
        let key = (resource.instance_id(), name);
        if !self.has_source(&key) {
            let name = key.1.clone().unwrap_or_else(|| name_of(&resource));
            self.add_source(key.clone(), Source::new(resource, name));
        }
        self.refused.remove(&key).map_or_else(|| Ok(self.sources[&key].clone()), Err)
    }

    pub fn has_source(&self, key: &SourceKey) -> bool {
        self.sources.contains_key(key) || self.refused.contains_key(key)
    }

    pub fn add_source(&mut self, key: SourceKey, source: Result<Source, EditError>) {
        match source {
            Ok(source) => self.unused.extend(self.sources.insert(key, Rc::new(source))),
            Err(why) => _ = self.refused.insert(key, why),
        }
    }

    pub fn sources(&self) -> Vec<Rc<Source>> {
        self.sources.values().cloned().collect()
    }

    /// The names and saved models of the hosts that its variants need, and that no form has.
    pub fn missing_hosts(
        &self,
        roles: &FxHashMap<String, Mapping>,
    ) -> BTreeMap<String, Gd<Resource>> {
        let names = || self.models().map(|model| &model.source.name);
        let variants =
            names().filter_map(|name| roles.get(name).filter(|own| own.role == Role::Variant));
        (variants.filter(|variant| names().all(|name| *name != variant.host)))
            .filter_map(|variant| {
                Some((variant.host.clone(), roles.get(&variant.host)?.model.clone()?))
            })
            .collect()
    }

    /// In the order in which they came.
    pub fn models(&self) -> impl Iterator<Item = &ModelBake> {
        self.all.values().filter_map(|form| form.model.as_ref())
    }

    /// The form for a piece with this basis. One whose size is within `tolerance` of it will do.
    pub fn choose(
        &mut self,
        town: &mut Town,
        (source, stacking): (&Rc<Source>, Option<Stacking>),
        basis: Mat3,
        tolerance: f32,
    ) -> u32 {
        let key = (Rc::as_ptr(source), stacking);
        let nearest =
            match self.sizes.get(&key).map_or(Err(None), |sizes| sizes.find(basis, tolerance)) {
                Ok(form) => return form,
                Err(nearest) => nearest,
            };
        let model = Some(ModelBake::new(source.clone(), basis, stacking));
        let mut form = Form { model, ..Form::default() };
        if let Some(nearest) = nearest {
            form.mesh = self.all[&nearest].mesh.stand_in();
        }
        let added = if stacking.is_some() { PIECE_TRIANGLES } else { TRIANGLE_BUDGET };
        let form = self.open(town, form, source.triangles + added);
        self.sizes.entry(key).or_default().add(basis, form);
        form
    }

    pub fn open(&mut self, town: &mut Town, form: Form, triangles: usize) -> u32 {
        self.next += 1;
        town.open_group(self.next, triangles);
        self.all.insert(self.next, form);
        self.next
    }

    /// Lets go of the forms that no piece has, and of their models.
    pub fn sweep(&mut self, town: &mut Town) {
        self.all.retain(|&form, _| !town.close_if_empty(form));
        self.sizes.retain(|_, sizes| sizes.retain(|form| self.all.contains_key(&form)));
        let unused = self.sources.extract_if(|_, source| Rc::strong_count(source) == 1);
        self.unused.extend(unused.map(|(_, source)| source));
        self.refused.clear();
    }
}
