//! Instantiates and frees a batch's scenes. Their scripts run then, and may call the batch, so it is
//! unbound meanwhile and in no edit.

use godot::prelude::*;

use super::BuildingBatch;
use crate::engine::{self, signals};
use crate::runtime::town::source::name_of;
use crate::runtime::town::source::{Source, model_in};

impl BuildingBatch {
    /// Before an edit that adds these. What is no model is left for the edit to refuse.
    pub(super) fn load_models(&mut self, models: impl IntoIterator<Item = Variant>) {
        if engine::is_main_thread() {
            for model in models.into_iter().filter_map(|model| model_in(&model).ok()) {
                self.load_model(model, None);
            }
        }
    }

    /// Before a refresh: the models that have been edited, and those that the host map lends.
    pub(super) fn update_models(&mut self) {
        let sources = self.batch.forms.sources();
        self.unbound(move || sources.iter().for_each(|source| source.update()));
        let roles = self.host_map.as_ref().map(|map| map.bind().roles());
        let mut hosts = Vec::new();
        for (name, model) in
            roles.map(|roles| self.batch.forms.missing_hosts(&roles)).unwrap_or_default()
        {
            self.load_model(model.clone(), Some(name.clone()));
            hosts.extend(self.batch.forms.source(model, Some(name)));
        }
        self.batch.forms.hosts = hosts;
    }

    pub(super) fn free_unused_models(&mut self) {
        let unused = std::mem::take(&mut self.batch.forms.unused);
        self.unbound(move || drop(unused));
    }

    pub(super) fn free_all_models(&mut self) {
        let batch = std::mem::take(&mut self.batch);
        self.unbound(move || drop(batch));
    }

    fn load_model(&mut self, model: Gd<Resource>, name: Option<String>) {
        let key = (model.instance_id(), name);
        if !self.batch.forms.has_source(&key) {
            let name = key.1.clone().unwrap_or_else(|| name_of(&model));
            let source = self.unbound(|| Source::new(model, name));
            self.batch.forms.add_source(key, source);
        }
    }

    fn unbound<T>(&mut self, task: impl FnOnce() -> T) -> T {
        let (_held, _unbound) = (signals::hold(), self.base_mut());
        task()
    }
}
