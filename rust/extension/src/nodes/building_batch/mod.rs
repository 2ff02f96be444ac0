mod collision;
mod damage;
mod edits;
mod imports;
mod models;
mod notices;
mod queries;
mod refresh;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use godot::classes::Texture2D;
use godot::prelude::*;
use timeworn_core::anchor::Anchor;
use timeworn_core::damage::Record;
use timeworn_macros::{class_api, with_setters};

use super::vine_grower::DETAIL_DISTANCE;
use super::{AgingStyle, BuildingLook, SurfaceRule, VineHostMap};
use crate::engine::{Connection, Problems};
use crate::jobs::scheduler;
use crate::runtime::damage::FallEffects;
use crate::runtime::town::{Batch, BatchBodies, Imports};

const VINE_DISTANCE: f64 = 120.0;

/// Draws thousands of buildings in a few draw calls, each with its own look, ruin and vines.
///
/// Buildings come from `add()` and its kin, from `plan_file`, and from the `AgedBuilding` nodes and the
/// hidden `GridMap` nodes below it. Each model is baked once, on a worker thread. What scripts add is not saved.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BuildingBatch {
    /// Takes every building from its own look (0) on to decayed (1). The looks themselves are left as they are.
    #[export(range = (0.0, 1.0, 0.001))]
    #[setter(clamp = 0.0..=1.0, then = share_age)]
    age: f64,
    /// How far apart the houses are on that way. At 0 all age in step.
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = 0.5)]
    #[setter(clamp = 0.0..=2.0, then = share_age)]
    age_spread: f64,
    /// A JSON file of buildings. If it has a fault, that is reported and the town stays as it was.
    #[export(file = "*.json")]
    #[var(set)]
    plan_file: GString,
    /// For buildings that are given no look. Those of a plan or a `GridMap` each get a seed of their own.
    #[export]
    #[var(set)]
    default_look: Option<Gd<BuildingLook>>,
    /// How many meters one unit stands for. A miniature house that is 1.3 units tall needs about 7.
    #[export(range = (0.0001, 20.0, 0.0001, or_greater, exp, suffix = "m"))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0001..=10_000.0, then = wake)]
    meters_per_unit: f64,

    /// The colors and the pattern size, if not the default ones.
    #[export_group(name = "Models")]
    #[export]
    #[var(set)]
    style: Option<Gd<AgingStyle>>,
    /// Say what a material, a color or a region is made of. The first rule that matches wins.
    #[export]
    #[var(set)]
    surface_rules: Array<Option<Gd<SurfaceRule>>>,
    /// Draws rows of slates on roofs. For roofs that are plain slopes.
    #[export]
    #[setter(then = wake)]
    slates: bool,
    /// A building whose scale is within this share of an earlier one's stretches that one's bake.
    /// Every other size gets a bake and draw calls of its own.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[init(val = 0.1)]
    #[setter(clamp = 0.0..=1e6, then = wake)]
    size_tolerance: f64,

    /// A look's `missing` counts only up to this. At 0 the town grows old but stays intact.
    #[export_group(name = "Ruin")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0..=1.0, then = share_age)]
    max_missing: f64,
    /// Whether what falls lies in heaps below.
    #[export]
    #[init(val = true)]
    #[setter(then = redraw)]
    rubble: bool,
    /// As on an `AgedBuilding`. A kit's piece gets a share of that budget by its size.
    #[export(range = (0.0, 4.0, 0.05))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0..=4.0, then = wake)]
    ruin_detail: f64,

    /// Gives the parts that stand, and pergola posts, static bodies. A town of over 20,000 parts has them
    /// only near the bodies that move, and where `request_collision()` asks.
    #[export_group(name = "Collision")]
    #[export]
    #[setter(then = switch_collision)]
    use_collision: bool,
    /// The physics layers of those bodies.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// How near a body's origin a building is solid. It must reach past the largest body.
    #[export(range = (4.0, 200.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 24.0)]
    #[setter(clamp = 1.0..=100_000.0)]
    collision_distance: f64,

    /// Whether what a hit brings down raises dust.
    #[export_group(name = "Damage")]
    #[export]
    #[init(val = true)]
    dust: bool,
    /// This many of the largest chunks that are falling are rigid bodies, which push what they meet and emit
    /// `chunk_struck`. They are on `collision_layer`.
    #[export(range = (0.0, 64.0, 1.0))]
    #[setter(clamp = 0..=256)]
    rigid_chunks: i64,
    /// Its damage, as the scene keeps it. Scripts use `get_damage_json()`.
    #[var(get, set, usage_flags = [STORAGE])]
    saved_damage: PhantomVar<GString>,

    /// Whether buildings grow vines by their looks.
    #[export_group(name = "Vines")]
    #[export]
    #[init(val = true)]
    #[setter(then = wake)]
    vines: bool,
    /// Each kit piece's role in the vines. If empty, walls and blocks have their own, and other pieces none.
    #[export]
    #[var(set)]
    host_map: Option<Gd<VineHostMap>>,
    /// Calls [method propose_host_map], as one step that can be undone.
    #[export_tool_button(fn = Self::propose_on_click, name = "Propose Host Map")]
    propose_button: PhantomVar<Callable>,
    /// Multiplies the share of wall that gets covered, and so the triangles.
    #[export(range = (0.1, 2.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.1..=2.0, then = wake)]
    vine_density: f64,
    /// As on a `VineGrower`, for whole buildings. Their posts collide if `use_collision` is on.
    #[export]
    #[setter(then = wake)]
    pergolas: bool,
    /// Your own leaves, as on a `VineGrower`.
    #[export]
    #[setter(then = redraw)]
    leaf_picture: Option<Gd<Texture2D>>,
    /// From this distance a few larger leaves stand in for all.
    #[export(range = (5.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = DETAIL_DISTANCE)]
    #[setter(clamp = 1.0..=100_000.0, then = redraw)]
    vine_detail_distance: f64,
    /// By this distance vines have faded into green on the walls, and are no longer drawn.
    #[export(range = (10.0, 500.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = VINE_DISTANCE)]
    #[setter(clamp = 1.0..=100_000.0, then = redraw)]
    vine_distance: f64,

    /// Whether the town casts shadows.
    #[export_group(name = "Drawing")]
    #[export]
    #[init(val = true)]
    #[setter(then = redraw)]
    cast_shadows: bool,
    /// The render layers that it is on.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    #[setter(then = redraw)]
    layers: u32,

    /// Looks for edits to its models, its host map and its grids while the game runs, one model at a
    /// time. If off, call `rebuild_now()` after such an edit.
    #[export_group(name = "")]
    #[export]
    #[init(val = true)]
    watch_edits: bool,

    batch: Batch,
    /// While it has collision, with what updates that in each physics frame.
    bodies: Option<(BatchBodies, Connection)>,
    imports: Imports,
    effects: FallEffects,
    /// A saved record that it can't read, which is saved again until it is replaced.
    unread_damage: Option<GString>,
    problems: Problems,
    /// Why the last edit was refused, until one succeeds.
    refusal: Option<String>,
    due: Due,
    /// While it is in a world: that, and what picks its vines before each frame.
    world: Option<(Rid, Connection)>,
    /// To `style`, `default_look` and `host_map`.
    connections: [Option<Connection>; 3],
    /// The key of the scale that its pieces were given their forms at.
    laid_at: Option<([i32; 9], u32)>,
    anchor: Anchor,
    base: Base<Node3D>,
}

/// What the next refresh has to do.
#[derive(Default)]
struct Due {
    /// It was woken by an edit of buildings, for which no model needs another look.
    is_edit: bool,
    survey: Arc<AtomicBool>,
    signal: bool,
    /// The key of the buildings' places and shapes that the grass knows. `None` before its first refresh.
    shapes: Option<u64>,
}

#[class_api]
impl BuildingBatch {
    /// Buildings have come, gone or moved, or a bake or a growth has ended, and all of it shows.
    #[signal]
    fn rebuilt();

    /// A hit has brought these parts down in one building. A kit's pieces are numbered one after the other.
    #[signal]
    fn parts_fell(id: i64, parts: PackedInt32Array);

    /// Damage has changed what is solid in this global box, so a navigation mesh may be baked again there.
    #[signal]
    fn region_changed(aabb: Aabb);

    /// One of the `rigid_chunks` has run into something, with this momentum in kilograms times units a second.
    #[signal]
    fn chunk_struck(collider: Option<Gd<Object>>, position: Vector3, momentum: Vector3);

    /// Bakes and grows what has not been, and returns when every building shows.
    #[func(gd_self)]
    fn rebuild_now(mut this: Gd<Self>) {
        this.bind_mut().anchor = Anchor::default();
        this.bind_mut().stop_falls(true);
        scheduler::rebuild_now(this);
    }

    /// Why the last edit was refused, and what is wrong with the plan, the models and the host map: a
    /// line each. Empty when all is well.
    #[func]
    fn get_last_error(&self) -> String {
        self.problems.text_after(self.refusal.as_deref())
    }

    /// Whether a bake or a growth is running for it.
    #[func]
    fn is_baking(&self) -> bool {
        self.batch.work().next().is_some() || scheduler::is_put_off(self.id())
    }

    #[func]
    fn set_plan_file(&mut self, path: GString) {
        self.imports.is_plan_new |= !path.is_empty() || !self.plan_file.is_empty();
        self.plan_file = path;
        self.wake();
    }

    #[func]
    fn get_saved_damage(&self) -> GString {
        let records = Some(self.batch.records()).filter(|all| !all.is_empty());
        records
            .map(|all| GString::from(&Record::town_to_json(all)))
            .or(self.unread_damage.clone())
            .unwrap_or_default()
    }

    #[func]
    fn set_saved_damage(&mut self, text: GString) {
        let records = if text.is_empty() {
            Ok(Vec::new())
        } else {
            Record::town_from_json(&text.to_string())
        };
        self.unread_damage = records.is_err().then_some(text);
        match records {
            Ok(records) => self.batch.replace_records(records),
            Err(why) => godot_error!("BuildingBatch.saved_damage: {why}."),
        }
        self.redraw();
    }

    #[func]
    fn set_default_look(&mut self, look: Option<Gd<BuildingLook>>) {
        self.connections[1] = self.follow(look.as_ref());
        self.default_look = look;
        self.wake();
    }

    #[func]
    fn set_host_map(&mut self, map: Option<Gd<VineHostMap>>) {
        self.connections[2] = self.follow(map.as_ref());
        self.host_map = map;
        self.wake();
    }

    #[func]
    fn set_surface_rules(&mut self, rules: Array<Option<Gd<SurfaceRule>>>) {
        SurfaceRule::note_added(&rules);
        self.surface_rules = rules;
    }

    #[func]
    fn set_style(&mut self, style: Option<Gd<AgingStyle>>) {
        self.connections[0] = self.follow(style.as_ref());
        self.style = style;
        self.wake();
    }
}
