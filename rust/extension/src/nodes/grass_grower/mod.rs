mod refresh;

use godot::classes::Texture2D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use timeworn_core::look::Land;
use timeworn_macros::{class_api, with_setters};

use crate::engine::{Connection, Problems};
use crate::jobs::scheduler::{self, Scheduled};
use crate::runtime::grass::Meadow;
use crate::runtime::grass::registry::GROWERS;

const DENSITY: f64 = 160.0;
const HEIGHT: f64 = 0.36;
const WIDTH: f64 = 0.016;
const ALIGNMENT: f64 = 0.35;
const NEGLECT_HEIGHT: f64 = 2.6;
const FLOWERS: f64 = 0.3;
const RECOVERY: f64 = 2.5;
const COLOR: Color = Color::from_rgb(0.36, 0.5, 0.2);
const MAX_SLOPE: f64 = 45.0;
/// A height limit this far out is none.
const NO_LIMIT: f64 = 100_000.0;
const HEIGHT_SIZE: Vector3 = Vector3::new(100.0, 1.0, 100.0);
const DETAIL_DISTANCE: f64 = 6.0;
const VIEW_DISTANCE: f64 = 96.0;

/// Grows a meadow on a ground mesh, in the ground's own color.
///
/// It needs no painting and no collider. It keeps out of the buildings, streams round every camera on a
/// worker thread, and bends in the wind of a `TimewornWorld`. Nothing that it makes is saved.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct GrassGrower {
    /// What it grows on: this node's mesh, or if it has none, those below it. If empty, its parent.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    /// Blades in each m² near the camera. Time and memory grow with it.
    #[export(range = (1.0, 500.0, 1.0, or_greater, or_less, suffix = "/m²"))]
    #[init(val = DENSITY)]
    #[setter(then = wake)]
    density: f64,
    /// One of `BuildingLook`'s lands. Temperate leaves the ground's color as it is; the others shift it, and
    /// the height.
    #[export(enum = (Temperate, Wet, Dry, Cold))]
    #[setter(clamp = 0..=Land::Cold as i64, then = show_look)]
    land: i64,

    /// The mean length. Clumps are from half to twice as tall.
    #[export_group(name = "Blades")]
    #[export(range = (0.03, 2.0, 0.01, suffix = "m"))]
    #[init(val = HEIGHT)]
    #[setter(clamp = 0.01..=10.0, then = show_look)]
    blade_height: f64,
    /// The width near the camera. Far blades are fewer and wider.
    #[export(range = (0.003, 0.1, 0.001, suffix = "m"))]
    #[init(val = WIDTH)]
    #[setter(clamp = 0.001..=1.0, then = show_look)]
    blade_width: f64,
    /// At 0 blades grow straight up, and at 1 square to the ground.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = ALIGNMENT)]
    #[setter(clamp = 0.0..=1.0, then = show_look)]
    slope_alignment: f64,
    /// How many times as tall it grows against a wholly neglected building.
    #[export(range = (1.0, 5.0, 0.01))]
    #[init(val = NEGLECT_HEIGHT)]
    #[setter(clamp = 1.0..=5.0, then = show_look)]
    neglect_height: f64,
    /// How many blades are stalks with a seed head or a flower. At 0 it is a lawn.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = FLOWERS)]
    #[setter(clamp = 0.0..=1.0, then = show_look)]
    flowers: f64,
    /// How long it takes to rise behind a `GrassActor`.
    #[export(range = (0.1, 20.0, 0.1, suffix = "s"))]
    #[init(val = RECOVERY)]
    #[setter(clamp = 0.05..=60.0, then = show_look)]
    recovery_time: f64,
    /// Another number gives other blades.
    #[export]
    #[setter(then = wake)]
    seed: i64,

    /// How far `color` takes the place of the ground's and the land's.
    #[export_group(name = "Color")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[setter(clamp = 0.0..=1.0, then = show_look)]
    color_override: f64,
    /// It shows once `color_override` is above 0.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = COLOR)]
    color: Color,

    /// Steeper ground stays bare. Grass thins out over the last 8°.
    #[export_group(name = "Where")]
    #[export(range = (0.0, 89.0, 0.1, suffix = "°"))]
    #[init(val = MAX_SLOPE)]
    #[setter(clamp = 0.0..=89.0, then = wake)]
    max_slope: f64,
    /// Ground below this global Y stays bare, such as a beach.
    #[export(range = (-100.0, 100.0, 0.01, or_less, or_greater))]
    #[init(val = -NO_LIMIT)]
    #[setter(clamp = -NO_LIMIT..=NO_LIMIT, then = wake)]
    min_height: f64,
    /// Ground above this global Y stays bare.
    #[export(range = (-100.0, 100.0, 0.01, or_less, or_greater))]
    #[init(val = NO_LIMIT)]
    #[setter(clamp = -NO_LIMIT..=NO_LIMIT, then = wake)]
    max_height: f64,
    /// Its red is the share that grows. It is stretched over the ground, with its top toward the target's −Z.
    #[export]
    #[setter(then = wake)]
    density_mask: Option<Gd<Texture2D>>,
    /// Rocks, roads and other meshes that no grass grows through. An `AgedBuilding` or a batch needs no entry.
    #[export]
    #[setter(then = wake)]
    obstacles: Array<NodePath>,

    /// An `Image` or a `Texture2D` of heights, for terrain that has no mesh. It takes the place of `target`, and
    /// is centered on this node. After editing an `Image`, call `rebuild_now()`.
    #[export_group(name = "Height Image")]
    #[export]
    #[var(set, hint = RESOURCE_TYPE, hint_string = "Image,Texture2D")]
    #[setter(then = wake)]
    height_image: Option<Gd<Resource>>,
    /// The image's width, the height of a red of 1, and its depth. The outermost pixels lie on its edges.
    #[export]
    #[var(set)]
    #[init(val = HEIGHT_SIZE)]
    height_size: Vector3,
    /// That terrain's colors, over the same area.
    #[export]
    #[setter(then = wake)]
    color_image: Option<Gd<Texture2D>>,

    /// Every blade is drawn up to here, and a quarter of them at twice this. Time and memory grow with its
    /// square, so it counts up to 180 blades' spacing: 14 m at the default density.
    #[export_group(name = "Drawing")]
    #[export(range = (2.0, 30.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = DETAIL_DISTANCE)]
    #[setter(clamp = 1.0..=1000.0, then = wake)]
    detail_distance: f64,
    /// By this distance the grass has sunk into the ground. Each doubling costs as much as the last.
    #[export(range = (10.0, 500.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = VIEW_DISTANCE)]
    #[setter(clamp = 1.0..=100_000.0, then = wake)]
    view_distance: f64,
    /// Whether blades cast shadows, which draws them again for each light.
    #[export]
    #[init(val = true)]
    cast_shadows: bool,
    /// The render layers that it is on.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    layers: u32,
    /// How many meters one unit stands for, as on the buildings of a miniature world.
    #[export(range = (0.01, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0001..=10_000.0, then = wake)]
    meters_per_unit: f64,

    /// Looks for edits to the ground, and for buildings that have moved, while the game runs. If off, call
    /// `rebuild_now()` after such an edit.
    #[export_group(name = "")]
    #[export]
    #[init(val = true)]
    watch_edits: bool,

    /// An id, since the node may be freed first.
    target_id: Option<InstanceId>,
    meadow: Meadow,
    problems: Problems,
    /// Why the last query was refused, until one succeeds.
    refusal: Option<String>,
    /// While it is in a world: that, and what is called in each frame.
    world: Option<(Rid, Vec<Connection>)>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for GrassGrower {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                GROWERS.set(self.id(), true);
                scheduler::add::<Self>(self.id());
            }
            Node3DNotification::EXIT_TREE => {
                GROWERS.set(self.id(), false);
                scheduler::remove(self.id());
            }
            Node3DNotification::ENTER_WORLD => self.enter_world(),
            Node3DNotification::EXIT_WORLD => {
                self.world = None;
                self.meadow.leave();
            }
            Node3DNotification::VISIBILITY_CHANGED => self.show_look(),
            _ => {}
        }
    }

    /// Lets scripts assign a plain array, which the typed setter would refuse.
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let paths = (property == "obstacles").then(|| super::typed_array(&value)).flatten();
        paths.map(|paths| self.set_obstacles(paths)).is_some()
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.problems.warnings()
    }
}

#[class_api]
impl GrassGrower {
    /// The ground, a setting or a building has changed, and the new grass shows. A camera's moves don't
    /// emit it.
    #[signal]
    fn rebuilt();

    /// Reads the ground and the buildings, and returns when the grass round every camera shows.
    #[func(gd_self)]
    fn rebuild_now(this: Gd<Self>) {
        scheduler::rebuild_now(this);
    }

    /// Why no grass grows, or a query was refused, and how to mend it: a line each. Empty when all is well.
    #[func]
    fn get_last_error(&self) -> String {
        self.problems.text_after(self.refusal.as_deref())
    }

    /// Whether cells are being grown for it.
    #[func]
    fn is_growing(&self) -> bool {
        self.meadow.is_growing()
    }

    /// The foot of every blade in a global box, at full density, wherever the cameras are. A box of over
    /// 16,000,000 blades is refused.
    #[func]
    fn get_blade_positions(&mut self, aabb: Aabb) -> PackedVector3Array {
        self.positions(aabb)
    }

    /// How many `cells` and `blades` it holds, how many are near enough to be `drawn`, and how many it has
    /// `grown` in all.
    #[func]
    fn get_info(&self) -> VarDictionary {
        self.meadow.cells.info()
    }

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.target_id?).ok()
    }

    #[func]
    fn set_target(&mut self, target: Option<Gd<Node3D>>) {
        self.target_id = target.map(|target| target.instance_id());
        self.wake();
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        self.color = if [color.r, color.g, color.b].iter().all(|channel| channel.is_finite()) {
            color
        } else {
            COLOR
        };
        self.show_look();
    }

    #[func]
    fn set_height_size(&mut self, size: Vector3) {
        self.height_size = if size.is_finite() {
            size.abs().coord_max(Vector3::new(0.001, 0.0, 0.001))
        } else {
            HEIGHT_SIZE
        };
        self.wake();
    }
}
