use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use timeworn_core::glam::Vec2;
use timeworn_core::islands::{Island, Rules, place};
use timeworn_macros::{class_api, with_setters};

use super::typed_array;
use crate::engine::{self, Problems, UndoStep};
use crate::render::LineDrawing;
use crate::scene::footprint;

/// Further misfits are only counted.
const MAX_NAMED: usize = 24;
const WALL_COLOR: Color = Color::from_rgb(1.0, 0.55, 0.2);
const MARGIN_COLOR: Color = Color::from_rgb(0.55, 0.4, 0.3);

/// Places discs of any radii inside walls, in its own XZ plane. Gaps are edge to edge.
///
/// It never gives a place that breaks a rule, and it names what didn't fit.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct IslandPlacer {
    /// The walls. Its y is the node's Z.
    #[export]
    #[init(val = Rect2::new(Vector2::splat(-100.0), Vector2::splat(200.0)))]
    #[setter(then = draw_walls)]
    bounds: Rect2,
    /// The least distance from an island's edge to a wall.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 5.0)]
    #[setter(then = draw_walls)]
    wall_margin: f64,
    /// The least gap between any two islands.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 4.0)]
    min_gap: f64,
    /// The most gap between an island and its nearest neighbor.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 12.0)]
    max_gap: f64,
    /// How hard an island tries to be as far from its second neighbor as from its first. At 0 they form chains.
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = 0.3)]
    evenness: f64,
    /// The same seed gives the same layout.
    #[export]
    seed: i64,
    /// Children that stay where they are.
    #[export]
    pinned: Array<NodePath>,
    /// Moves the children to their places, as one step that can be undone.
    #[export_tool_button(fn = Self::lay_out_on_click, name = "Lay Out Children")]
    lay_out_button: PhantomVar<Callable>,

    problems: Problems,
    walls: Option<LineDrawing>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for IslandPlacer {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.draw_walls(),
            Node3DNotification::EXIT_WORLD => self.walls = None,
            Node3DNotification::TRANSFORM_CHANGED | Node3DNotification::VISIBILITY_CHANGED => {
                self.walls.iter().for_each(|walls| walls.follow(&self.base()));
            }
            _ => {}
        }
    }

    /// Lets scripts assign a plain array, which the typed setter would refuse.
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let paths = (property == "pinned").then(|| typed_array(&value)).flatten();
        paths.map(|paths| self.pinned = paths).is_some()
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.problems.warnings()
    }
}

#[class_api]
impl IslandPlacer {
    /// Its children have been laid out.
    #[signal]
    fn rebuilt();

    /// A place for each radius, in the order given; `Vector2.INF` where there was no room.
    #[func]
    fn place(&mut self, radii: PackedFloat32Array) -> PackedVector2Array {
        self.place_pinned(radii, PackedVector2Array::new())
    }

    /// The same, with the first islands pinned where `pins` says. `Vector2.INF` there leaves one free.
    #[func]
    fn place_pinned(
        &mut self,
        radii: PackedFloat32Array,
        pins: PackedVector2Array,
    ) -> PackedVector2Array {
        let pin = |number| pins.get(number).filter(|&pin| pin != Vector2::INF).map(to_vec2);
        let radii = radii.as_slice().iter().enumerate();
        let islands: Vec<Island> =
            radii.map(|(at, &radius)| Island { radius, pin: pin(at) }).collect();
        let places = self.solve(
            &islands,
            |number| format!("Island {number} (radius {})", islands[number].radius),
            Vec::new(),
        );
        places
            .into_iter()
            .map(|place| place.map_or(Vector2::INF, |place| Vector2::new(place.x, place.y)))
            .collect()
    }

    /// Lays its visible `Node3D` children out by the footprints of their meshes. They keep their
    /// heights, and one that doesn't fit stays where it is.
    #[func(gd_self)]
    fn rebuild_now(mut this: Gd<Self>) {
        let moves = this.bind_mut().moves();
        moves.into_iter().for_each(|(mut child, position)| child.set_position(position));
        this.emit_signal("rebuilt", &[]);
    }

    /// What was wrong with the last call, and what didn't fit: a line each. Empty when all is well.
    #[func]
    fn get_last_error(&self) -> String {
        self.problems.text()
    }
}

impl IslandPlacer {
    fn lay_out_on_click(&mut self) {
        let moves = self.moves();
        let mut unbound = self.base_mut();
        let mut step = UndoStep::new("Lay Out Islands", &unbound.clone());
        moves.into_iter().for_each(|(child, to)| step.set(&child, "position", to));
        drop(step);
        unbound.emit_signal("rebuilt", &[]);
    }

    fn moves(&mut self) -> Vec<(Gd<Node3D>, Vector3)> {
        let (node, mut problems, mut pinned) = (self.base().clone(), Vec::new(), Vec::new());
        for path in self.pinned.iter_shared().filter(|path| !path.is_empty()) {
            match node
                .get_node_or_null(&path)
                .filter(|child| child.get_parent() == Some(node.clone().upcast()))
            {
                Some(child) => pinned.push(child),
                None => problems
                    .push(format!("\"{path}\" in pinned is no child. Correct or remove it.")),
            }
        }
        let children = node.get_children();
        let children = children.iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok());
        let children: Vec<Gd<Node3D>> = children.filter(|child| child.is_visible()).collect();
        let island = |child: &Gd<Node3D>| {
            let (at, is_pinned) = (child.get_position(), pinned.contains(&child.clone().upcast()));
            Island { radius: footprint(child), pin: is_pinned.then_some(Vec2::new(at.x, at.z)) }
        };
        let islands: Vec<Island> = children.iter().map(island).collect();
        let places =
            self.solve(&islands, |number| format!("\"{}\"", children[number].get_name()), problems);
        let moved = |(child, place): (Gd<Node3D>, Option<Vec2>)| {
            let position = Vector3::new(place?.x, child.get_position().y, place?.y);
            Some((child, position))
        };
        children.into_iter().zip(places).filter_map(moved).collect()
    }

    fn solve(
        &mut self,
        islands: &[Island],
        name: impl Fn(usize) -> String,
        mut problems: Vec<String>,
    ) -> Vec<Option<Vec2>> {
        let rules = Rules {
            min: to_vec2(self.bounds.position),
            max: to_vec2(self.bounds.end()),
            wall_margin: self.wall_margin as f32,
            min_gap: self.min_gap as f32,
            max_gap: self.max_gap as f32,
            evenness: self.evenness as f32,
            seed: self.seed,
        };
        let layout = place(&rules, islands);
        problems.extend(layout.as_ref().err().map(|why| format!("Nothing is placed: {why}.")));
        let layout = layout.unwrap_or_default();
        let mut misfits =
            layout.iter().enumerate().filter_map(|(at, place)| Some((at, place.err()?)));
        problems.extend(
            misfits.by_ref().take(MAX_NAMED).map(|(at, why)| format!("{} {why}.", name(at))),
        );
        let more = misfits.count();
        problems.extend((more > 0).then(|| format!("And {more} more have no place.")));
        let node = self.base().clone();
        if self.problems.set(&node, problems, None) && engine::is_editor() {
            self.base_mut().update_configuration_warnings();
        }
        (0..islands.len()).map(|number| layout.get(number)?.ok()).collect()
    }

    fn draw_walls(&mut self) {
        if !engine::is_editor() || !self.base().is_inside_tree() {
            return;
        }
        self.base_mut().set_notify_transform(true);
        let corners = |area: Rect2| {
            let (min, max) = (area.position, area.end());
            [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)]
                .map(|(x, z)| Vector3::new(x, 0.0, z))
                .into()
        };
        let inner = self.bounds.grow(-self.wall_margin as f32);
        let loops = [(WALL_COLOR, self.bounds), (MARGIN_COLOR, inner)].into_iter();
        let loops = loops.filter(|(_, area)| area.is_finite() && area.has_area());
        let loops: Vec<_> = loops.map(|(color, area)| (color, corners(area))).collect();
        self.walls = LineDrawing::new(&self.base(), &loops);
    }
}

fn to_vec2(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
