use godot::prelude::*;
use timeworn_core::kit::Role;

use crate::engine::to_affine;
use crate::runtime::town::Mapping;

/// One piece's role in a `VineHostMap`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VineHostEntry {
    /// The piece's name: that of its file without the ending, of its `GridMap` item, or else its `resource_name`.
    #[export]
    #[var(set)]
    pub piece: GString,
    /// A host has vines of its own, and a variant borrows a host's. Trim is covered by those of the host
    /// that it sits on. Pending has none yet, and None has nowhere to root. Unmapped is reported.
    #[export(enum = (Host, Variant, Trim, Pending, None, Unmapped))]
    pub role: i64,
    /// For a variant, the piece that it borrows from.
    #[export]
    pub host: GString,
    /// For a variant, from the host's space to its own.
    #[export]
    pub fit: Transform3D,
    /// The piece's scene or mesh. A host needs it only to lend its vines in a batch that doesn't have it,
    /// and to have fits measured by the map itself.
    #[export]
    pub model: Option<Gd<Resource>>,
    base: Base<Resource>,
}

#[godot_api]
impl VineHostEntry {
    #[func]
    pub fn set_piece(&mut self, piece: GString) {
        // The inspector lists entries by this.
        self.base_mut().set_name(&piece);
        self.piece = piece;
    }
}

impl VineHostEntry {
    pub fn mapping(&self) -> Mapping {
        let role = usize::try_from(self.role).ok().and_then(|role| Role::ALL.get(role));
        Mapping {
            role: role.copied().unwrap_or_default(),
            host: self.host.to_string(),
            fit: to_affine(self.fit),
            model: self.model.clone(),
        }
    }
}
