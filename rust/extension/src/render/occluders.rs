//! Takes the buildings that have lost a part out of the user's occluders, in the rendering server alone.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::{ArrayOccluder3D, OccluderInstance3D, RenderingServer};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::math::Bounds;
use timeworn_core::placed_ruin::triangles_clear_of;

use crate::engine::{Connection, NodeWatch, to_affine, to_vec3};
use crate::scene::global_transform;

struct Occluders {
    /// Each open building's scenario and global box.
    open: BTreeMap<InstanceId, (Rid, Bounds)>,
    nodes: NodeWatch,
    seen: BTreeMap<InstanceId, SeenOccluder>,
    is_stale: bool,
    _before_drawing: Connection,
}

struct SeenOccluder {
    /// The node's own occluder, and its place.
    given: (Rid, Affine3A),
    stand_in: Option<Gd<ArrayOccluder3D>>,
}

thread_local! {
    static OCCLUDERS: RefCell<Option<Occluders>> = const { RefCell::new(None) };
}

/// `None` for a building that is whole, or in no world.
pub fn set_open(building: InstanceId, open: Option<(Rid, Bounds)>) {
    OCCLUDERS.with_borrow_mut(|kept| {
        if open.is_some() || kept.is_some() {
            let own = kept.get_or_insert_with(Occluders::new);
            let last = match open {
                Some(open) => own.open.insert(building, open),
                None => own.open.remove(&building),
            };
            own.is_stale |= last != open;
        }
    });
}

pub fn shut_down() {
    OCCLUDERS.take();
}

impl Occluders {
    fn new() -> Occluders {
        let update =
            || OCCLUDERS.with_borrow_mut(|kept| kept.iter_mut().for_each(Occluders::update));
        Occluders {
            open: BTreeMap::new(),
            nodes: NodeWatch::new(|_: Gd<OccluderInstance3D>| true),
            seen: BTreeMap::new(),
            is_stale: true,
            _before_drawing: Connection::new(
                &RenderingServer::singleton(),
                "frame_pre_draw",
                update,
            ),
        }
    }

    fn update(&mut self) {
        let (mut seen, is_stale) =
            (std::mem::take(&mut self.seen), std::mem::take(&mut self.is_stale));
        for node in self.nodes.after::<OccluderInstance3D>(None, usize::MAX) {
            let now = (node.get_base(), global_transform(&node.clone().upcast()));
            let mut last = seen.remove(&node.instance_id());
            if is_stale || last.as_ref().is_none_or(|last| last.given != now) {
                let stand_in = self.stand_in(&node);
                if stand_in.is_some() || last.as_ref().is_some_and(|last| last.stand_in.is_some()) {
                    let base = stand_in.as_ref().map_or(now.0, |own| own.get_rid());
                    RenderingServer::singleton().instance_set_base(node.get_instance(), base);
                }
                last = Some(SeenOccluder { given: now, stand_in });
            }
            self.seen.extend(last.map(|last| (node.instance_id(), last)));
        }
    }

    /// `None` if its own will do.
    fn stand_in(&self, node: &Gd<OccluderInstance3D>) -> Option<Gd<ArrayOccluder3D>> {
        let scenario = node.is_inside_tree().then(|| node.get_world_3d())??.get_scenario();
        let (occluder, to_global) = (node.get_occluder()?, to_affine(node.get_global_transform()));
        let (vertices, indices) = (occluder.get_vertices(), occluder.get_indices());
        let points = Vec::from_iter(
            vertices.as_slice().iter().map(|&point| to_global.transform_point3(to_vec3(point))),
        );
        let boxes = self.open.values().filter(|open| open.0 == scenario).map(|open| open.1);
        let kept = triangles_clear_of(&points, indices.as_slice(), boxes);
        (kept.len() < indices.len()).then(|| {
            let mut own = ArrayOccluder3D::new_gd();
            own.set_arrays(&vertices, &kept.into());
            own
        })
    }
}
