//! Shows a navigation bake what stands.
//!
//! The engine calls this for each node, right after its own parsers. Where those have added a mesh or a shape
//! that has lost a part, that is taken out again. All calls are by name, since a build may lack navigation.

use std::cell::{Cell, RefCell};

use godot::classes::Engine;
use godot::prelude::*;
use timeworn_core::glam::{Affine3A, Vec3};
use timeworn_core::math::{Bounds, UNIT_CUBE};

use super::building::BuildingNode;
use super::town::BatchNode;
use super::vines::VineGrowerNode;
use crate::engine::{self, addon, signals, to_bounds, to_points};
use crate::jobs::scheduler;
use crate::scene::{UserShape, global_transform};

/// `NavigationMesh.ParsedGeometryType`.
const ONLY_MESHES: i64 = 0;
const ONLY_COLLIDERS: i64 = 1;
/// A batch gives a bake at most this many triangles.
const MAX_TRIANGLES: usize = 10_000_000;
/// What lies this near a shape's foot may be the ground of another shape of its body, in units.
const GROUND_BAND: f32 = 0.1;

/// One bake's `NavigationMesh` and `NavigationMeshSourceGeometryData3D`.
struct Parse {
    settings: Gd<Object>,
    data: Gd<Object>,
}

thread_local! {
    static PARSER: RefCell<Option<(Gd<Object>, Variant)>> = const { RefCell::new(None) };
    /// After the last node: the data's counts of indices and floats, and its last float.
    static LAST: Cell<(usize, usize, Option<f32>)> = const { Cell::new((0, 0, None)) };
}

pub fn start() {
    let (engine, name) = (Engine::singleton(), "NavigationServer3D");
    if PARSER.with_borrow(Option::is_none)
        && let Some(mut server) =
            engine.has_singleton(name).then(|| engine.get_singleton(name)).flatten()
    {
        let parser = server.call("source_geometry_parser_create", &[]);
        let callback = Callable::from_fn("timeworn_navigation", |given| _ = parse_node(given));
        server.call("source_geometry_parser_set_callback", vslice![parser, callback]);
        PARSER.set(Some((server, parser)));
    }
}

pub fn shut_down() {
    PARSER.take().map(|(mut server, parser)| server.call("free_rid", &[parser]));
}

fn parse_node(given: &[&Variant]) -> Option<()> {
    let [settings, data, node] = given else { return None };
    let mut parse = Parse { settings: settings.try_to().ok()?, data: data.try_to().ok()? };
    // A handler must not change the tree while the engine walks it.
    let (_held, node) = (signals::hold(), node.try_to::<Gd<Node>>().ok()?);
    let (indices, floats, last) = LAST.get();
    // Otherwise this is the first node of another bake.
    let first_added = if parse.floats().as_slice().get(floats.wrapping_sub(1)).copied() == last {
        indices
    } else {
        0
    };
    let first_added = first_added.min(parse.indices().len());
    parse.correct(&node, first_added);
    parse.add_own(&node);
    let floats = parse.floats();
    LAST.set((parse.indices().len(), floats.len(), floats.as_slice().last().copied()));
    Some(())
}

/// A game may bake as its level loads, before a building has.
fn caught_up(node: &Gd<Node>) -> Option<DynGd<Node3D, dyn BuildingNode>> {
    let building = engine::with_trait::<dyn BuildingNode, _>(node)?;
    let own = building.dyn_bind();
    let matters = own.condition().missing > 0.0
        || !own.shown_damage().damage.is_idle()
        || own.body_layer().is_some();
    let is_due = matters && own.state().tracker.current().is_none();
    drop(own);
    is_due.then(|| scheduler::catch_up(node.instance_id()));
    Some(building)
}

impl Parse {
    /// The engine has added the indices from `first` on for this node.
    fn correct(&mut self, node: &Gd<Node>, first: usize) {
        if first == self.indices().len() {
            return;
        }
        let children =
            Vec::from_iter(node.get_children().iter_shared().filter(|_| UserShape::is_owner(node)));
        let above = engine::above_named(node, addon::BUILDING);
        let (mut boxes, mut faces) = (Vec::new(), Vec::new());
        for building in above.iter().chain(&children).filter_map(caught_up) {
            let building = building.dyn_bind();
            let Some(parts) = building.shown_parts() else { continue };
            let piece = parts.node_bake.pieces.get(&node.instance_id());
            if let Some(standing) = piece.and_then(|&(piece, _)| parts.placed.broken_piece(piece)) {
                self.keep_from(first, |_| false);
                return self.add(standing.into_iter().flat_map(|part| parts.placed.faces(part)));
            }
            for broken in parts.broken_shapes(&[node.instance_id()]) {
                boxes.extend(
                    broken.shape.bounds().map(|own| (own.grown(1e-3), broken.shape.to_global)),
                );
                faces.extend(broken.parts.iter().flat_map(|&part| parts.placed.faces(part)));
            }
        }
        if !boxes.is_empty() {
            let to_root = self.probe_root();
            let boxes =
                Vec::from_iter(boxes.iter().map(|(own, place)| own.moved(to_root * *place)));
            let is_in = |corners: [Vec3; 3], own: &Bounds| {
                corners.iter().all(|&corner| own.contains(corner))
                    && corners.iter().any(|corner| corner.y > own.min.y + GROUND_BAND)
            };
            self.keep_from(first, |corners| !boxes.iter().any(|own| is_in(corners, own)));
            self.add(faces);
        }
    }

    /// What exists only in the servers.
    fn add_own(&mut self, node: &Gd<Node>) {
        if let Some(building) = caught_up(node) {
            let building = building.dyn_bind();
            let Some(placed) = building.shown_parts().map(|parts| parts.placed) else { return };
            let bodies =
                building.state().tracker.survey().into_iter().flat_map(|survey| &survey.bodies);
            let layers = bodies.filter_map(|&id| {
                UserShape::body_of(id)?.0.get("collision_layer").try_to::<u32>().ok()
            });
            if self.sees(false, building.body_layer()) {
                self.add(placed.solid_faces());
            } else if self.sees(true, layers.reduce(|all, own| all | own)) {
                self.add(placed.added_faces());
            }
        } else if let Some(grower) = engine::with_trait::<dyn VineGrowerNode, _>(node) {
            let (posts, layer) = grower.dyn_bind().posts();
            if self.sees(true, Some(layer)) {
                self.add(posts.into_iter().flat_map(|post| UNIT_CUBE.faces(post)));
            }
        } else if let Some(batch) = engine::with_trait::<dyn BatchNode, _>(node) {
            let layer = batch.dyn_bind().body_layer();
            if self.sees(true, layer) {
                scheduler::catch_up(node.instance_id());
                self.add_batch(&batch);
            }
        }
    }

    fn add_batch(&mut self, node: &DynGd<Node3D, dyn BatchNode>) {
        let (own, to_global) = (node.dyn_bind(), global_transform(node));
        let mut within =
            self.settings.get("filter_baking_aabb").try_to::<Aabb>().unwrap_or_default();
        within.position +=
            self.settings.get("filter_baking_aabb_offset").try_to::<Vector3>().unwrap_or_default();
        let ids = match within.has_volume() {
            true => own
                .batch()
                .ids_near(&[to_bounds(within).moved((self.probe_root() * to_global).inverse())]),
            false => own.batch().ids().collect(),
        };
        let faces = ids.into_iter().flat_map(|id| own.batch().solid_faces(id, to_global));
        let faces = Vec::from_iter(faces.take(3 * MAX_TRIANGLES + 1));
        if faces.len() > 3 * MAX_TRIANGLES {
            return godot_error!(
                "BuildingBatch \"{}\": it is left out of a navigation bake, for which it has over {MAX_TRIANGLES} \
                 triangles. Bake in chunks, each with a filter_baking_aabb.",
                node.get_name()
            );
        }
        self.add(faces);
    }

    /// Whether the bake takes a thing that is drawn or not, and has a body on these layers or none.
    fn sees(&self, is_drawn: bool, layer: Option<u32>) -> bool {
        let number = |name: &str| self.settings.get(name).try_to::<i64>().unwrap_or(0);
        let (parsed, mask) =
            (number("geometry_parsed_geometry_type"), number("geometry_collision_mask") as u32);
        is_drawn && parsed != ONLY_COLLIDERS
            || parsed != ONLY_MESHES && layer.is_some_and(|layer| layer & mask != 0)
    }

    fn indices(&mut self) -> PackedInt32Array {
        self.data.call("get_indices", &[]).try_to().unwrap_or_default()
    }

    fn floats(&mut self) -> PackedFloat32Array {
        self.data.call("get_vertices", &[]).try_to().unwrap_or_default()
    }

    /// The points are global.
    fn add(&mut self, points: impl IntoIterator<Item = Vec3>) {
        let faces = to_points(points);
        if !faces.is_empty() {
            self.data.call("add_faces", vslice![faces, Transform3D::IDENTITY]);
        }
    }

    fn keep_from(&mut self, first: usize, is_kept: impl Fn([Vec3; 3]) -> bool) {
        let (indices, floats) = (self.indices(), self.floats());
        let corner = |index: i32| Vec3::from_slice(&floats.as_slice()[3 * index as usize..]);
        let (earlier, added) = indices.as_slice().split_at(first.min(indices.len()));
        let kept = added.as_chunks::<3>().0.iter().filter(|triangle| is_kept(triangle.map(corner)));
        let kept =
            PackedInt32Array::from([earlier, &Vec::from_iter(kept.flatten().copied())].concat());
        self.data.call("set_indices", vslice![kept]);
    }

    /// From global space to that of the data, which tells it only by what it makes of some points.
    fn probe_root(&mut self) -> Affine3A {
        let (indices, floats) = (self.indices(), self.floats());
        self.add([Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO]);
        let probed = self.floats();
        let point =
            |number: usize| Vec3::from_slice(&probed.as_slice()[floats.len() + 3 * number..]);
        let [x, y, z] = [0, 1, 2].map(|axis| (point(axis) - point(3)).into());
        self.data.call("set_indices", vslice![indices]);
        self.data.call("set_vertices", vslice![floats]);
        Affine3A::from_cols(x, y, z, point(3).into())
    }
}
