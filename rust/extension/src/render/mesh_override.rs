//! Draws a derived mesh in a user's node's place. It talks only to the rendering server, so the node
//! keeps every property, and nothing of ours is saved with it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{ArrayMesh, GeometryInstance3D, Material, MeshInstance3D, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::Connection;
use crate::scene::SourceMesh;

thread_local! {
    /// The override that last drew each node, known by its flag. When a node moves between two
    /// buildings, the new one may take it before the old one lets go.
    static OWNERS: RefCell<FxHashMap<InstanceId, Arc<AtomicBool>>> = RefCell::default();
}

/// Dropping it gives the node its own mesh back.
pub struct MeshOverride {
    node: InstanceId,
    drawn: Option<DrawnState>,
    /// What is added to the node's own cull margin.
    margin: f32,
    /// What the node's LOD bias is multiplied by, and the bias that gave.
    lod_bias: Option<(f32, f32)>,
    /// Set when the node may have told the server to draw its own mesh again.
    undone: Arc<AtomicBool>,
    _connections: [Connection; 2],
}

struct DrawnState {
    /// `None` for the node's own.
    mesh: Option<Gd<ArrayMesh>>,
    materials: Vec<Option<Gd<Material>>>,
    /// What the node had then. A change to any of these overwrites some of ours in the server.
    source: Rc<SourceMesh>,
    overrides: Vec<Rid>,
}

impl MeshOverride {
    /// `on_edit` is called when the node gets another mesh or leaves the tree.
    pub fn new(
        node: &Gd<GeometryInstance3D>,
        on_edit: Arc<dyn Fn() + Send + Sync>,
    ) -> MeshOverride {
        let undone = Arc::new(AtomicBool::new(false));
        // Setting `mesh` sends no signal of its own, but it does send the first of these.
        let _connections = ["property_list_changed", "tree_exited"].map(|signal| {
            let (undone, on_edit) = (undone.clone(), on_edit.clone());
            Connection::new(node, signal, move || {
                undone.store(true, Ordering::Relaxed);
                on_edit();
            })
        });
        MeshOverride {
            node: node.instance_id(),
            drawn: None,
            margin: 0.0,
            lod_bias: None,
            undone,
            _connections,
        }
    }

    /// Makes the next `draw` send the materials again. Setting an override to the value that it has
    /// overwrites ours in the server, and nothing shows that it happened.
    pub fn resend(&mut self) {
        self.drawn.iter_mut().for_each(|drawn| drawn.overrides.clear());
    }

    /// Keeps the node from being culled while its parts are up to `margin` from their places.
    pub fn set_margin(&mut self, margin: f32) {
        if std::mem::replace(&mut self.margin, margin) != margin
            && let Ok(node) = Gd::<GeometryInstance3D>::try_from_instance_id(self.node)
        {
            RenderingServer::singleton().instance_set_extra_visibility_margin(
                node.get_instance(),
                node.get_extra_cull_margin() + margin,
            );
        }
    }

    pub fn set_lod_factor(&mut self, factor: f32) {
        let Ok(node) = Gd::<GeometryInstance3D>::try_from_instance_id(self.node) else { return };
        let own = node.get_lod_bias();
        if self.lod_bias.replace((factor, own)) != Some((factor, own)) {
            RenderingServer::singleton()
                .instance_geometry_set_lod_bias(node.get_instance(), factor * own);
        }
    }

    /// Tells the server only what it doesn't know yet. `materials` is the overlay, or `None` for the
    /// node's own, and then one for each surface.
    pub fn draw(
        &mut self,
        source: &Rc<SourceMesh>,
        mesh: Option<&Gd<ArrayMesh>>,
        materials: Vec<Option<Gd<Material>>>,
    ) {
        let Ok(node) = Gd::<GeometryInstance3D>::try_from_instance_id(self.node) else { return };
        let overrides = overrides(&node);
        let undone = self.undone.swap(false, Ordering::Relaxed);
        let standing = self
            .drawn
            .as_ref()
            .filter(|d| !undone && d.mesh.as_ref() == mesh && Rc::ptr_eq(&d.source, source));
        if standing
            .is_some_and(|drawn| drawn.materials == materials && drawn.overrides == overrides)
        {
            return;
        }
        if let Some(last) =
            OWNERS.with_borrow_mut(|owners| owners.insert(self.node, self.undone.clone()))
        {
            last.store(!Arc::ptr_eq(&last, &self.undone), Ordering::Relaxed);
        }
        let base = standing.is_none().then(|| mesh.map_or(node.get_base(), |mesh| mesh.get_rid()));
        let overlay = materials[0].as_ref().map_or(overrides[1], |overlay| overlay.get_rid());
        let surfaces = materials[1..].iter().map(rid_of);
        tell_server(
            &node,
            base,
            &Vec::from_iter([Rid::Invalid, overlay].into_iter().chain(surfaces)),
        );
        self.drawn =
            Some(DrawnState { mesh: mesh.cloned(), materials, source: source.clone(), overrides });
    }
}

impl Drop for MeshOverride {
    fn drop(&mut self) {
        let released = OWNERS.with_borrow_mut(|owners| {
            let is_ours =
                owners.get(&self.node).is_some_and(|last| Arc::ptr_eq(last, &self.undone));
            is_ours && owners.remove(&self.node).is_some()
        });
        if released {
            self.set_margin(0.0);
            self.set_lod_factor(1.0);
        }
        if released && let Ok(node) = Gd::<GeometryInstance3D>::try_from_instance_id(self.node) {
            tell_server(&node, Some(node.get_base()), &overrides(&node));
        }
    }
}

fn rid_of(material: &Option<Gd<Material>>) -> Rid {
    material.as_ref().map_or(Rid::Invalid, |material| material.get_rid())
}

/// The node's `material_override`, its overlay, and then its override for each surface.
fn overrides(node: &Gd<GeometryInstance3D>) -> Vec<Rid> {
    let mut all = vec![rid_of(&node.get_material_override()), rid_of(&node.get_material_overlay())];
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
        let surfaces = instance.get_mesh().map_or(0, |mesh| mesh.get_surface_count());
        let surfaces = 0..surfaces.min(instance.get_surface_override_material_count());
        all.extend(
            surfaces.map(|surface| rid_of(&instance.get_surface_override_material(surface))),
        );
    }
    all
}

/// `materials` are as `overrides` gives them.
fn tell_server(node: &Gd<GeometryInstance3D>, base: Option<Rid>, materials: &[Rid]) {
    let (mut server, instance) = (RenderingServer::singleton(), node.get_instance());
    if let Some(base) = base {
        server.instance_set_base(instance, base);
        super::lightmaps::reassign_later();
    }
    server.instance_geometry_set_material_override(instance, materials[0]);
    server.instance_geometry_set_material_overlay(instance, materials[1]);
    for (surface, &material) in (0..).zip(&materials[2..]) {
        server.instance_set_surface_override_material(instance, surface, material);
    }
}
