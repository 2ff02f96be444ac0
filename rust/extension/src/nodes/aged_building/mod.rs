mod damage;
mod export;
mod notices;
mod parts;
mod refresh;
mod role;
mod surfaces;

use godot::global::Error;
use godot::prelude::*;
pub use surfaces::as_written;
use timeworn_core::anchor::Anchor;
use timeworn_core::condition::{Assembly, Condition};
use timeworn_core::damage::Record;
use timeworn_core::glam::Affine3A;
use timeworn_macros::{class_api, with_setters};

use super::{AgingStyle, BuildingLook, SurfaceRule};
use crate::assets::bakes;
use crate::engine::{Connection, signals};
use crate::export::{ExportError, plain};
use crate::jobs::FadeIn;
use crate::jobs::Pace;
use crate::jobs::scheduler::{self, Scheduled};
use crate::render::LightmapMesh;
use crate::render::{DOORS_VIEW, SURFACES_VIEW};
use crate::runtime::building::{BuildingBody, BuildingNode, BuildingState, report};
use crate::runtime::damage::{FallEffects, ShownDamage};
use crate::runtime::town::Membership;

/// Ages every mesh below it, as one building.
///
/// It bakes on a worker thread, and again whenever the meshes change. The nodes, meshes and materials
/// below it are left as they are, and nothing that it makes is saved.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AgedBuilding {
    /// The `age` of `look`: peak (0), declining (0.5) or decayed (1).
    #[var(get, set, hint = RANGE, hint_string = "0,1,0.001", usage_flags = [EDITOR])]
    age: PhantomVar<f64>,
    /// How old the building is. A building that has none gets its own when it enters the tree.
    /// A duplicate of the node gets a copy.
    #[export]
    #[var(set, usage_flags = [DEFAULT, ALWAYS_DUPLICATE])]
    look: Option<Gd<BuildingLook>>,
    /// The colors and the pattern size, if not the default ones.
    #[export]
    #[var(set)]
    style: Option<Gd<AgingStyle>>,
    /// How many meters one unit stands for. A miniature house that is 1.3 units tall needs about 7,
    /// and a model in centimeters 0.01.
    #[export(range = (0.0001, 20.0, 0.0001, or_greater, exp, suffix = "m"))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0001..=10_000.0, then = wake)]
    meters_per_unit: f64,
    /// Projects the pattern in the model's own space, so that it is the same wherever the building is put and
    /// separate buildings don't line up. In a running game, moving its nodes then never bakes again.
    #[export]
    #[setter(then = wake)]
    local_projection: bool,
    /// Draws rows of slates on the roof. For roofs that are plain slopes.
    #[export]
    #[setter(then = wake)]
    slates: bool,

    /// The look's `missing` counts only up to this. At 0 the building grows old but stays intact.
    #[export_group(name = "Ruin")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0..=1.0, then = show_look)]
    max_missing: f64,
    /// Whether what falls lies in heaps below.
    #[export]
    #[init(val = true)]
    #[setter(then = show_look)]
    rubble: bool,
    /// At 1, cutting, rafters and rubble add up to 54,000 triangles to a house. More gives a large building smaller
    /// blocks. At 0 nothing is cut, and only the model's own parts go or fly.
    #[export(range = (0.0, 4.0, 0.05))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0..=4.0, then = wake)]
    ruin_detail: f64,
    /// Gives the parts that stand a static body. Turn the model's own collision off.
    #[export]
    #[var(set)]
    use_collision: bool,
    /// The physics layers of that body.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    #[setter(then = follow_collision)]
    collision_layer: u32,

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

    /// Where damp rises from, if not from the model's foot: the meshes at and below this node, or its
    /// height if it has none.
    #[export_group(name = "Ground")]
    #[export]
    #[var(get, set)]
    ground: PhantomVar<Option<Gd<Node3D>>>,
    /// Takes `ground_height` for the ground, if `ground` is not set.
    #[export]
    #[setter(then = wake)]
    use_ground_height: bool,
    /// The height of the ground above this node, in its own units.
    #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less))]
    #[setter(clamp = -1e6..=1e6, then = wake)]
    ground_height: f64,

    /// What the model was taken to be made of, a line for each kind. Correct it with `surface_rules`.
    #[export_group(name = "Surfaces")]
    #[var(get, no_set, hint = MULTILINE_TEXT, usage_flags = [EDITOR, READ_ONLY])]
    found_surfaces: PhantomVar<GString>,
    /// Say what a material, a color or a region is made of. The first rule that matches wins.
    #[export]
    #[var(set)]
    surface_rules: Array<Option<Gd<SurfaceRule>>>,
    /// Nodes that don't age, with all below them. The group `timeworn_ignore` does the same.
    #[export]
    #[setter(then = wake)]
    excluded: Array<NodePath>,
    /// Shows what the bake found in place of the building.
    #[export(enum = (Off, Surfaces, Edges, Crevices, Exposure, Drips, Damp, Parts, Wetness, GlassAndDoors))]
    #[setter(clamp = Self::DEBUG_VIEW_OFF..=Self::DEBUG_VIEW_GLASS_AND_DOORS, then = wake)]
    debug_view: i64,

    /// Takes break groups from vertex colors: within a mesh, each color goes as one. Black and white
    /// never go.
    #[export_group(name = "Prepared Kits")]
    #[export]
    #[setter(then = wake)]
    use_authored_groups: bool,
    /// Takes the base wear threshold from UV2.x, on surfaces that have it.
    #[export]
    #[setter(then = wake)]
    use_authored_wear: bool,

    /// Looks for edits to the meshes and materials below it while the game runs. All buildings
    /// together spend about 0.2 ms a frame on that. If off, call `rebuild_now()` after an edit.
    #[export_group(name = "")]
    #[export]
    #[init(val = true)]
    watch_edits: bool,

    /// How many texels a meter `export_gltf()` gives its textures. Twice as many make them four times as large.
    #[export(range = (4.0, 512.0, 1.0, suffix = "px/m"))]
    #[init(val = 64.0)]
    #[setter(clamp = 4.0..=512.0)]
    export_density: f64,

    /// Whether an export is running, and has not been canceled.
    is_exporting: bool,
    /// An id, since the node may be freed first.
    ground_id: Option<InstanceId>,
    look_connection: Option<Connection>,
    style_connection: Option<Connection>,
    state: BuildingState,
    /// Those below it. The last one counts.
    assemblers: Vec<(InstanceId, Assembly)>,
    body: BuildingBody,
    hits: ShownDamage,
    effects: FallEffects,
    /// A saved record that it can't read, which is saved again until it is replaced.
    unread_damage: Option<GString>,
    /// Why the last hit or record was refused, until one succeeds.
    refusal: Option<String>,
    /// Whether `rebuilt` waits for the shaders or the collision.
    owes_rebuilt: bool,
    is_in_world: bool,
    fade: FadeIn,
    anchor: Anchor,
    /// Where that has the node.
    anchored: Affine3A,
    /// Those that its nodes have while a lightmap's bake reads them.
    lightmap_meshes: Vec<LightmapMesh>,
    /// If it is below a batch.
    membership: Option<Membership>,
    /// The bake and the state that `parts_changed` was last emitted for.
    announced: Option<(Option<InstanceId>, Condition, u32)>,
    base: Base<Node3D>,
}

#[class_api]
impl AgedBuilding {
    #[constant]
    const DEBUG_VIEW_OFF: i64 = 0;
    #[constant]
    const DEBUG_VIEW_SURFACES: i64 = SURFACES_VIEW;
    #[constant]
    const DEBUG_VIEW_EDGES: i64 = 2;
    #[constant]
    const DEBUG_VIEW_CREVICES: i64 = 3;
    #[constant]
    const DEBUG_VIEW_EXPOSURE: i64 = 4;
    #[constant]
    const DEBUG_VIEW_DRIPS: i64 = 5;
    #[constant]
    const DEBUG_VIEW_DAMP: i64 = 6;
    #[constant]
    const DEBUG_VIEW_PARTS: i64 = 7;
    #[constant]
    const DEBUG_VIEW_WETNESS: i64 = 8;
    #[constant]
    const DEBUG_VIEW_GLASS_AND_DOORS: i64 = DOORS_VIEW;

    /// A rebuild has ended, and its result shows. `get_last_error()` says whether all went well.
    #[signal]
    fn rebuilt();

    /// Other parts may stand than before: `missing`, the seed, the damage, an assembler's progress or the bake changed.
    #[signal]
    fn parts_changed();

    /// A hit has brought these parts down.
    #[signal]
    fn parts_fell(parts: PackedInt32Array);

    /// Damage has changed what is solid in this global box, so a navigation mesh may be baked again there.
    #[signal]
    fn region_changed(aabb: Aabb);

    /// One of the `rigid_chunks` has run into something, with this momentum in kilograms times units a second.
    #[signal]
    fn chunk_struck(collider: Option<Gd<Object>>, position: Vector3, momentum: Vector3);

    /// `export_gltf()` has come this far, from 0 to 1. A handler may call `cancel_export()`.
    #[signal]
    fn export_progressed(share: f64);

    /// `look` is another resource than before.
    #[signal]
    fn look_replaced();

    /// Reads the meshes below it, bakes them if no building has yet, and returns when the result shows.
    #[func(gd_self)]
    fn rebuild_now(mut this: Gd<Self>) {
        this.bind_mut().release_anchor();
        this.bind_mut().stop_falls();
        scheduler::rebuild_now(this);
    }

    /// What was left as it was, why, and how to mend it: a line each. Empty when all is well.
    #[func]
    fn get_last_error(&self) -> String {
        self.state.problems.text_after(self.refusal.as_deref())
    }

    /// Whether a bake is running for it, or its result is still being put in place.
    #[func]
    fn is_baking(&self) -> bool {
        self.status().is_waiting.is_some() || scheduler::is_put_off(self.id())
    }

    /// How far that bake is, from 0 to 1. It is 1 while none runs.
    #[func]
    fn get_bake_progress(&self) -> f64 {
        self.state.tracker.awaited().map_or(1.0, |bake| bake.progress.share().into())
    }

    /// Stops that bake, also for the copies that wait for it. What shows stays until the next edit or
    /// `rebuild_now()`.
    #[func]
    fn cancel_bake(&self) {
        self.state.tracker.awaited().inspect(|bake| bake.cancel());
    }

    /// Saves it as it is now, with its vines, as one `.scn` or `.tscn` file that needs no Timeworn.
    /// Returns `ERR_ALREADY_EXISTS` if the file is there and `overwrite` is off. Errors are logged.
    #[func(gd_self)]
    fn save_plain_scene(
        this: Gd<Self>,
        path: GString,
        #[opt(default = false)] overwrite: bool,
    ) -> Error {
        let saved = plain::save(&this.upcast(), &path, overwrite);
        let saved = saved.inspect_err(|why| godot_error!("AgedBuilding.save_plain_scene: {why}."));
        saved.map_or_else(|why| why.code(), |()| Error::OK)
    }

    /// Writes it as it is now, with its vines, as one `.glb` or `.gltf` file of ordinary meshes and textures. It blocks,
    /// and can't run headless. Returns `ERR_ALREADY_EXISTS` if the file is there and `overwrite` is off. Errors are logged.
    #[func(gd_self)]
    fn export_gltf(
        this: Gd<Self>,
        path: GString,
        #[opt(default = false)] overwrite: bool,
    ) -> Error {
        match Self::export_now(this, &path, overwrite) {
            Ok(()) => Error::OK,
            Err(why @ ExportError::Canceled) => why.code(),
            Err(why) => {
                godot_error!("AgedBuilding.export_gltf: {why}.");
                why.code()
            }
        }
    }

    /// Stops the running `export_gltf()`, which then writes nothing and returns `ERR_SKIP`.
    #[func]
    fn cancel_export(&mut self) {
        self.is_exporting = false;
    }

    /// The bake that shows: `bytes` on the GPU, `vertices`, `parts`, `regions`, `windows`, `voxel_size` in meters,
    /// and the `border_triangles`, `cut_triangles` and `debris_triangles` that were added. Empty if there is none.
    #[func]
    fn get_bake_info(&self) -> VarDictionary {
        self.state.baked().map(report::bake_info).unwrap_or_default()
    }

    /// How many bakes have been started in this run. Copies of a model share one.
    #[func]
    fn get_bake_count() -> i64 {
        bakes::started()
    }

    #[func]
    fn get_found_surfaces(&self) -> GString {
        GString::from(
            &self
                .state
                .baked()
                .map(|baked| timeworn_core::surface::summary(&baked.bake.findings))
                .unwrap_or_default(),
        )
    }

    #[func]
    fn get_age(&self) -> f64 {
        self.numbers().age()
    }

    #[func]
    fn set_age(&mut self, age: f64) {
        let mut look = self.look_to_edit();
        self.set_look(Some(look.clone()));
        // The look's `changed` signal calls back into this node.
        let (_held, _unbound) = (signals::hold(), self.base_mut());
        // By name, so that the editor sees that a look in a file of its own needs saving.
        look.set("age", &age.to_variant());
    }

    #[func]
    fn set_look(&mut self, look: Option<Gd<BuildingLook>>) {
        if self.look != look {
            let id = self.id();
            self.look_connection = look
                .as_ref()
                .map(|look| Connection::new(look, "changed", move || scheduler::restyle(id)));
            self.look = look;
            self.show_look();
            signals::emit(&self.base(), "look_replaced", None);
        }
    }

    #[func]
    fn set_style(&mut self, style: Option<Gd<AgingStyle>>) {
        let id = self.id();
        self.style_connection = style
            .as_ref()
            .map(|style| Connection::new(style, "changed", move || scheduler::wake(id)));
        self.style = style;
        self.wake();
    }

    #[func]
    fn set_use_collision(&mut self, enabled: bool) {
        self.use_collision = enabled;
        self.update_collision(Pace::Now);
        self.ask_for_body();
    }

    #[func]
    fn get_saved_damage(&self) -> GString {
        let record = Some(self.hits.damage.record()).filter(|own| !own.is_empty());
        record
            .map(|own| GString::from(&own.to_json()))
            .or(self.unread_damage.clone())
            .unwrap_or_default()
    }

    #[func]
    fn set_saved_damage(&mut self, text: GString) {
        let record = if text.is_empty() {
            Ok(Default::default())
        } else {
            Record::from_json(&text.to_string())
        };
        let is_read = self.replace_damage("saved_damage", record);
        self.unread_damage = (!is_read).then_some(text);
    }

    #[func]
    fn get_ground(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.ground_id?).ok()
    }

    #[func]
    fn set_ground(&mut self, ground: Option<Gd<Node3D>>) {
        self.ground_id = ground.map(|ground| ground.instance_id());
        self.wake();
    }

    #[func]
    fn set_surface_rules(&mut self, rules: Array<Option<Gd<SurfaceRule>>>) {
        SurfaceRule::note_added(&rules);
        self.surface_rules = rules;
        self.wake();
    }
}
