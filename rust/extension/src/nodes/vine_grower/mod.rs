mod refresh;
mod role;

use godot::classes::notify::Node3DNotification;
use godot::classes::{Image, Texture2D};
use godot::prelude::*;
use timeworn_core::vine::schedule::explain;
use timeworn_macros::{class_api, with_setters};

use super::BuildingLook;
use crate::assets::{growths, pictures};
use crate::engine::{Connection, to_transform, to_vector3};
use crate::jobs::FadeIn;
use crate::jobs::scheduler;
use crate::runtime::vines::{VineDisplay, VineGrowerNode, VineState};

pub const DETAIL_DISTANCE: f64 = 36.0;

/// Grows ivy, curtains and weeds on a building, as much as its look's vine number says.
///
/// It grows once, on a worker thread, and the number only reveals more or less of that. Nothing that it
/// makes is saved. `VineMarker` nodes direct it.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VineGrower {
    /// The look's vine number, and why it is that. Vines start at 0.3.
    #[var(get, no_set, hint = MULTILINE_TEXT, usage_flags = [EDITOR, READ_ONLY])]
    vine_report: PhantomVar<GString>,
    /// What it grows on: the meshes at and below this node. If empty, its parent.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    /// Gives the vine number, the land, the stain and the seed. If empty, the look of the
    /// `AgedBuilding` that it is under.
    #[export]
    #[setter(then = wake)]
    look: Option<Gd<BuildingLook>>,
    /// Rounds the vine number down to 0.3, 0.6 or 1.
    #[export]
    #[setter(then = wake)]
    stepped: bool,

    /// Multiplies the share of wall that gets covered, and so the triangles.
    #[export_group(name = "Growth")]
    #[export(range = (0.1, 2.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.1..=2.0, then = wake)]
    density: f64,
    /// Multiplies the length of stems and curtains.
    #[export(range = (0.25, 4.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.25..=4.0, then = wake)]
    reach: f64,
    /// Multiplies the size of the leaves. Half the size takes four times the triangles.
    #[export(range = (0.4, 3.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.4..=3.0, then = wake)]
    leaf_size: f64,
    /// Where it grows. Auto keeps to the front (+Z or +X) of what has the shape of a kit's wall piece.
    /// On one face, vines stay within its edges.
    #[export(enum = (Auto, All, PlusZ, MinusZ, PlusX, MinusX))]
    #[setter(clamp = Self::SIDES_AUTO..=Self::SIDES_MINUS_X, then = wake)]
    sides: i64,
    /// Roots at the wettest spots. If off, only at root markers.
    #[export]
    #[init(val = true)]
    #[setter(then = wake)]
    find_roots: bool,
    /// Keeps the doors that it finds clear. If off, only the marked ones.
    #[export]
    #[init(val = true)]
    #[setter(then = wake)]
    find_doors: bool,
    /// Tufts, ferns and saplings at the roots, on ledges and in gutters.
    #[export]
    #[init(val = true)]
    #[setter(then = wake)]
    weeds: bool,
    /// Gives each outer ground-floor door of a well-kept building, on any land but dry, a seeded 35%
    /// chance of a pergola. Its posts have collision.
    #[export]
    #[setter(then = wake)]
    pergolas: bool,
    /// The physics layers of the pergolas' posts.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    #[setter(then = wake)]
    post_collision_layer: u32,

    /// Your own leaves: eight columns of square cells, with each stalk at the bottom. The columns are
    /// temperate, wet, dry, cold, sick, grass, weed and blossom. Up to three rows hold different shapes.
    #[export_group(name = "Drawing")]
    #[export]
    #[setter(then = wake)]
    leaf_picture: Option<Gd<Texture2D>>,
    /// From this distance a few larger leaves stand in for all. Raise it for a long lens or an
    /// orthogonal camera.
    #[export(range = (5.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = DETAIL_DISTANCE)]
    #[setter(clamp = 1.0..=100_000.0, then = wake)]
    detail_distance: f64,
    /// Whether the vines cast shadows.
    #[export]
    #[init(val = true)]
    #[setter(then = wake)]
    cast_shadows: bool,
    /// The render layers that they are on.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    #[setter(then = wake)]
    layers: u32,

    /// An id, since the node may be freed first.
    target_id: Option<InstanceId>,
    /// To the look in use and to the buildings that it follows, with their ids.
    connections: (Vec<InstanceId>, Vec<Connection>),
    growing: VineState,
    display: VineDisplay,
    /// The variant that was last asked for.
    variant: u16,
    /// Which of its building's orders the growth was asked to follow.
    phase: usize,
    /// Whether `rebuilt` waits for the vines to have grown in.
    owes_rebuilt: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for VineGrower {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().set_notify_transform(true);
                if self.growing.grown().is_none() {
                    self.display.fade = FadeIn::awaited();
                }
                scheduler::add::<Self>(self.id());
                crate::runtime::navigation::start();
            }
            Node3DNotification::EXIT_TREE => scheduler::remove(self.id()),
            Node3DNotification::ENTER_WORLD | Node3DNotification::CHILD_ORDER_CHANGED => {
                self.wake()
            }
            Node3DNotification::EXIT_WORLD => self.display.take_down(),
            Node3DNotification::TRANSFORM_CHANGED | Node3DNotification::VISIBILITY_CHANGED => {
                self.draw();
            }
            Node3DNotification::INTERNAL_PROCESS => {
                self.display.reveal.pass(self.base().get_process_delta_time() as f32);
                self.draw();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.growing.problems.warnings()
    }
}

#[class_api]
impl VineGrower {
    #[constant]
    const SIDES_AUTO: i64 = 0;
    #[constant]
    const SIDES_ALL: i64 = 1;
    #[constant]
    const SIDES_PLUS_Z: i64 = 2;
    #[constant]
    const SIDES_MINUS_Z: i64 = 3;
    #[constant]
    const SIDES_PLUS_X: i64 = 4;
    #[constant]
    const SIDES_MINUS_X: i64 = 5;

    /// A growth has ended, and its result shows. `get_last_error()` says whether all went well.
    #[signal]
    fn rebuilt();

    /// Bakes its target and grows on it, if that has not been done, and returns when the result shows.
    #[func(gd_self)]
    fn rebuild_now(this: Gd<Self>) {
        scheduler::rebuild_now(this);
    }

    /// What doesn't grow, why, and how to mend it: a line each. Empty when all is well.
    #[func]
    fn get_last_error(&self) -> String {
        self.growing.problems.text()
    }

    /// Whether a growth, or a bake of its own, is running for it.
    #[func]
    fn is_growing(&self) -> bool {
        self.growing.work().chain(self.display.fade.work()).next().is_some()
            || scheduler::is_put_off(self.id())
    }

    /// The global points of each climbing or hanging stem that shows now, from its root or its fork.
    #[func]
    fn get_stems(&mut self) -> Array<PackedVector3Array> {
        self.ask(|shown| shown.stems().map(|stem| stem.map(to_vector3).collect()).collect())
    }

    /// Each leaf that shows now on those stems. Its origin is its stalk, +Y points to its tip and +Z is
    /// its face.
    #[func]
    fn get_leaves(&mut self) -> Array<Transform3D> {
        self.ask(|shown| shown.leaves().map(to_transform).collect())
    }

    /// The four corners of each of those leaves' cards, in the same order.
    #[func]
    fn get_leaf_corners(&mut self) -> PackedVector3Array {
        self.ask(|shown| shown.leaf_corners().map(to_vector3).collect())
    }

    /// The four corners of each card of the weeds and saplings that show now.
    #[func]
    fn get_weed_corners(&mut self) -> PackedVector3Array {
        self.ask(|shown| shown.weed_corners().map(to_vector3).collect())
    }

    /// The doors that it keeps clear, found or marked. Each has a `size`, and a `transform` at the
    /// middle of its threshold with +Z outdoors.
    #[func]
    fn get_doors(&mut self) -> Array<VarDictionary> {
        let door = |(place, size)| vdict! { "transform" => to_transform(place), "size" => Vector2::from_array(size) };
        self.ask(|shown| shown.doors().map(door).collect())
    }

    /// The posts of the pergolas that stand now. Each takes a cube of side 1 to a post.
    #[func]
    fn get_pergola_posts(&mut self) -> Array<Transform3D> {
        self.ask(|shown| shown.posts().map(to_transform).collect())
    }

    /// The whole growth: its `nodes` and `leaves`, its `triangles` and `far_triangles`, and its `bytes`
    /// on the GPU. Empty if there is none.
    #[func]
    fn get_growth_info(&self) -> VarDictionary {
        self.growing.grown().map(|grown| grown.info()).unwrap_or_default()
    }

    /// How many growths have been started in this run. Copies of a model share a few.
    #[func]
    fn get_growth_count() -> i64 {
        growths::started()
    }

    /// The picture that it draws with by default, as a start for your own.
    #[func]
    fn get_default_leaf_picture() -> Option<Gd<Image>> {
        pictures::LEAVES.image()
    }

    #[func]
    fn get_vine_report(&self) -> GString {
        match self.look_in_use() {
            Some(_) => GString::from(&explain(&self.numbers())),
            None => "0.00, it has no look. Give it one, or put it under an AgedBuilding".into(),
        }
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
}
