//! Outlines and size handles for markers, volumes and actors.

use godot::classes::base_material_3d::{Flags, Transparency};
use godot::classes::{
    Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, Geometry3D, IEditorNode3DGizmoPlugin,
};
use godot::prelude::*;
use timeworn_core::vine::MarkerRole;

use crate::engine::UndoStep;
use crate::nodes::VineMarker;
use crate::render::{box_loops, line_material};
use crate::runtime::vines::markers::VineMarkerNode;

const COLORS: [(&str, Color); 5] = [
    ("root", Color::from_rgb(0.45, 0.95, 0.35)),
    ("door", Color::from_rgb(0.4, 0.75, 1.0)),
    ("keep_out", Color::from_rgb(1.0, 0.55, 0.2)),
    ("ruin", Color::from_rgb(1.0, 0.35, 0.4)),
    ("actor", Color::from_rgb(1.0, 0.9, 0.4)),
];
/// A stem with two leaves, in units.
const SPROUT: [[f32; 2]; 11] = [
    [0.0, 0.0],
    [0.0, 0.3],
    [-0.08, 0.48],
    [-0.28, 0.52],
    [-0.2, 0.34],
    [0.0, 0.3],
    [0.0, 0.5],
    [0.1, 0.7],
    [0.32, 0.76],
    [0.22, 0.55],
    [0.0, 0.5],
];
const FAR: f32 = 4096.0;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct TimewornGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

/// What is drawn for a node, in its own space.
struct Figure {
    color: &'static str,
    /// Pairs of points.
    lines: Vec<Vector3>,
    property: &'static str,
    handles: Vec<Handle>,
}

/// It is `reach` times the property's value along its axis, from `start`.
struct Handle {
    axis: usize,
    start: Vector3,
    reach: f32,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for TimewornGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Timeworn".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| Figure::of(&node).is_some())
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(((node, figure), mut gizmo)) = figure(gizmo.as_ref()).zip(gizmo) else { return };
        let lines = PackedVector3Array::from(figure.lines.as_slice());
        gizmo.clear();
        gizmo.add_collision_segments(&lines);
        let plugin = self.base_mut();
        plugin.get_material(figure.color).inspect(|material| gizmo.add_lines(&lines, material));
        let value = node.get(figure.property);
        let points: PackedVector3Array =
            figure.handles.iter().map(|handle| handle.place(&value)).collect();
        if let Some(material) = plugin.get_material("handles").filter(|_| !points.is_empty()) {
            gizmo.add_handles(&points, &material, &PackedInt32Array::new());
        }
    }

    fn get_handle_name(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, _: i32, _: bool) -> GString {
        figure(gizmo.as_ref())
            .map(|found| GString::from(found.1.property).capitalize())
            .unwrap_or_default()
    }

    fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, _: i32, _: bool) -> Variant {
        figure(gizmo.as_ref()).map(|(node, figure)| node.get(figure.property)).unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        id: i32,
        _: bool,
        camera: Option<Gd<Camera3D>>,
        pointer: Vector2,
    ) {
        let Some(((mut node, figure), camera)) = figure(gizmo.as_ref()).zip(camera) else { return };
        let Some(handle) = figure.handles.get(id as usize) else { return };
        let (to_local, eye) =
            (node.get_global_transform().affine_inverse(), camera.project_ray_origin(pointer));
        let nearest = Geometry3D::singleton().get_closest_points_between_segments(
            handle.start,
            handle.start + handle.direction() * FAR,
            to_local * eye,
            to_local * (eye + camera.project_ray_normal(pointer) * FAR),
        );
        let length =
            (nearest[0].distance_to(handle.start) / handle.reach.abs() * 100.0).round() / 100.0;
        let value =
            node.get(figure.property).try_to::<Vector3>().map_or(length.to_variant(), |size| {
                let mut size = size.to_array();
                size[handle.axis] = length;
                Vector3::from_array(size).to_variant()
            });
        node.set(figure.property, &value);
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _: i32,
        _: bool,
        old: Variant,
        cancel: bool,
    ) {
        let Some((mut node, Figure { property, .. })) = figure(gizmo.as_ref()) else { return };
        let new = node.get(property);
        node.set(property, &old);
        if !cancel {
            UndoStep::new(&format!("Resize {}", node.get_name()), &node).set(&node, property, new);
        }
    }
}

impl TimewornGizmos {
    pub fn with_materials() -> Gd<TimewornGizmos> {
        let mut plugin = TimewornGizmos::new_gd();
        // `create_material` would all but hide a marker that is not selected.
        for (name, color) in COLORS {
            let mut material = line_material(color);
            // A marker often stands inside a wall.
            material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
            material.set_transparency(Transparency::ALPHA);
            plugin.add_material(name, &material);
        }
        plugin.create_handle_material("handles");
        plugin
    }
}

fn figure(gizmo: Option<&Gd<EditorNode3DGizmo>>) -> Option<(Gd<Node3D>, Figure)> {
    let node = gizmo?.get_node_3d()?;
    Figure::of(&node).map(|figure| (node, figure))
}

impl Figure {
    fn of(node: &Gd<Node3D>) -> Option<Figure> {
        let size = || node.get("size").try_to::<Vector3>().ok();
        match node.get_class().to_string().as_str() {
            "RuinVolume" => Some(Figure::volume("ruin", size()?, false)),
            "GrassKeepOut" => {
                Some(Figure::volume("keep_out", size()?, node.get("rounded").booleanize()))
            }
            "GrassActor" => Some(Figure::ring(node.get("radius").try_to().ok()?)),
            "VineMarker" => Some(match node.clone().cast::<VineMarker>().bind().volume().0 {
                MarkerRole::Root => Figure::sprout(),
                MarkerRole::KeepOut => Figure::volume("keep_out", size()?, false),
                MarkerRole::Door => Figure::door(size()?),
            }),
            _ => None,
        }
    }

    fn volume(color: &'static str, size: Vector3, is_round: bool) -> Figure {
        let handles = (0..6).map(|side| Handle {
            axis: side / 2,
            start: Vector3::ZERO,
            reach: [0.5, -0.5][side % 2],
        });
        Figure {
            color,
            lines: box_loops(size, is_round).flat_map(|points| closed(&points)).collect(),
            property: "size",
            handles: handles.collect(),
        }
    }

    fn ring(radius: f32) -> Figure {
        let lines = box_loops(Vector3::new(2.0, 0.0, 2.0) * radius, true)
            .take(1)
            .flat_map(|points| closed(&points))
            .collect();
        let handles = vec![Handle { axis: 0, start: Vector3::ZERO, reach: 1.0 }];
        Figure { color: "actor", lines, property: "radius", handles }
    }

    fn sprout() -> Figure {
        let stroke = SPROUT.windows(2).flatten();
        let crossed = stroke
            .clone()
            .map(|&[x, y]| Vector3::new(x, y, 0.0))
            .chain(stroke.map(|&[z, y]| Vector3::new(0.0, y, z)));
        let lines = crossed.chain(Figure::ring(0.2).lines).collect();
        Figure { color: "root", lines, property: "size", handles: Vec::new() }
    }

    /// The frame, and an arrow that points outdoors.
    fn door(size: Vector3) -> Figure {
        let frame = [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)]
            .map(|(x, y)| Vector3::new(x, y, 0.0) * size);
        let tip = Vector3::BACK * size.x * 0.7;
        let arrow = [
            Vector3::ZERO,
            tip * 0.7 + Vector3::LEFT * size.x * 0.15,
            tip * 0.7 + Vector3::RIGHT * size.x * 0.15,
        ];
        let lines = closed(&frame)
            .into_iter()
            .chain(arrow.into_iter().flat_map(|from| [from, tip]))
            .collect();
        let middle = Vector3::UP * size.y / 2.0;
        let handles = [(0, middle, 0.5), (0, middle, -0.5), (1, Vector3::ZERO, 1.0)];
        let handles = handles.map(|(axis, start, reach)| Handle { axis, start, reach }).into();
        Figure { color: "door", lines, property: "size", handles }
    }
}

impl Handle {
    fn direction(&self) -> Vector3 {
        [Vector3::RIGHT, Vector3::UP, Vector3::BACK][self.axis] * self.reach.signum()
    }

    fn place(&self, value: &Variant) -> Vector3 {
        let length = value
            .try_to::<Vector3>()
            .map(|size| size.to_array()[self.axis])
            .or_else(|_| value.try_to());
        self.start + self.direction() * self.reach.abs() * length.unwrap_or(0.0)
    }
}

fn closed(points: &[Vector3]) -> Vec<Vector3> {
    points.iter().zip(points.iter().cycle().skip(1)).flat_map(|(&from, &to)| [from, to]).collect()
}
