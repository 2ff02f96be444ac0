//! Runs a building's glTF export to its end, and reports how far it is.

use godot::prelude::*;

use super::AgedBuilding;
use crate::engine::signals::{self, Argument};
use crate::export::ExportError;
use crate::export::gltf::Export;

impl AgedBuilding {
    /// What is still falling comes to rest first.
    pub fn start_export(
        mut this: Gd<Self>,
        path: &GString,
        overwrite: bool,
    ) -> Result<Export, ExportError> {
        this.bind_mut().stop_falls();
        Export::start(&this.upcast(), path, overwrite)
    }

    pub(super) fn export_now(
        mut this: Gd<Self>,
        path: &GString,
        overwrite: bool,
    ) -> Result<(), ExportError> {
        let (id, mut export) =
            (this.instance_id(), Self::start_export(this.clone(), path, overwrite)?);
        this.bind_mut().is_exporting = true;
        // A handler may free it.
        while this.is_instance_valid() && this.bind().is_exporting {
            if let Some(result) = export.step() {
                return result;
            }
            signals::emit_with(
                id,
                "export_progressed",
                vec![Argument::Float(export.baking.progress().into())],
            );
            signals::flush();
        }
        Err(ExportError::Canceled)
    }
}
