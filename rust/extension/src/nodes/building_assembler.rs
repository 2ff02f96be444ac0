use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use timeworn_core::condition::Assembly;
use timeworn_macros::{class_api, with_setters};

use super::AgedBuilding;
use crate::engine::{self, Connection, signals};
use crate::jobs::scheduler;
use crate::runtime::building::BuildingNode;

/// The farthest that a part swings or is pushed, in meters.
const MAX_REACH: f64 = 1000.0;

/// Makes the `AgedBuilding` above it build itself: its parts fly up from the ground, supports first.
///
/// Animate `progress`, or call `play()`. To set a node's order or side, give it a `PartMarker`.
#[with_setters]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct BuildingAssembler {
    /// At 0 nothing shows, and at 1 all is in its place. Under 1 the building uses other shaders, which
    /// are compiled when they are first needed.
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0..=1.0, then = show)]
    progress: f64,
    /// About what share of the parts is in the air at once.
    #[export(range = (0.01, 1.0, 0.01))]
    #[init(val = 0.16)]
    #[setter(clamp = 0.001..=1.0, then = show)]
    flying_share: f64,

    /// How far toward the ground a part starts. At 1 it comes up out of it.
    #[export_group(name = "Motion")]
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0..=2.0, then = show)]
    drop: f64,
    /// How far it swings out to the front or the back of its wall.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.2)]
    #[setter(clamp = 0.0..=MAX_REACH, then = show)]
    swing: f64,
    /// How far it is pushed away from the middle of the building.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.2)]
    #[setter(clamp = 0.0..=MAX_REACH, then = show)]
    push: f64,
    /// How far it is turned about its pivot and axis as it sets out, in degrees.
    #[export(range = (-720.0, 720.0, 1.0, degrees))]
    #[init(val = 150.0)]
    #[setter(clamp = -3600.0..=3600.0, then = show)]
    turn: f64,
    /// How far its middle runs ahead of its ends, which stretches it.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.12)]
    #[setter(clamp = 0.0..=1.0, then = show)]
    warp: f64,
    /// How much it dissolves while it flies near or under the ground.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    #[setter(clamp = 0.0..=1.0, then = show)]
    dissolve: f64,

    /// The progress that it plays toward, and how much it makes in a second.
    playing: Option<(f64, f64)>,
    connections: Vec<Connection>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for BuildingAssembler {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                let id = self.base().instance_id();
                let pass_on = move || {
                    if let Ok(node) = Gd::<Node>::try_from_instance_id(id) {
                        signals::emit(&node, "rebuilt", None);
                    }
                };
                let rebuilt =
                    self.building().map(|building| Connection::new(&building, "rebuilt", pass_on));
                // That comes right after this, when the node is no longer bound.
                let entered = Connection::new(&self.base(), "tree_entered", signals::flush);
                self.connections = rebuilt.into_iter().chain([entered]).collect();
                self.show();
            }
            Node3DNotification::EXIT_TREE => {
                self.connections.clear();
                self.hand_over(None);
            }
            Node3DNotification::INTERNAL_PROCESS => self.advance(),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn on_set(this: Gd<Self>, property: StringName, value: Variant) -> bool {
        signals::set_and_flush(this, (&property, &value), &["progress", "flying_share"])
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::needs_building(&self.base().clone().upcast())
    }
}

#[class_api]
impl BuildingAssembler {
    /// `play()` or `play_backwards()` has reached its end.
    #[signal]
    fn finished();

    /// Its building's `rebuilt`, since the parts are those of the building's bake.
    #[signal]
    fn rebuilt();

    /// Calls its building's `rebuild_now()`.
    #[func(gd_self)]
    fn rebuild_now(this: Gd<Self>) {
        let building = this.bind().building();
        building.into_iter().for_each(scheduler::rebuild_now);
    }

    /// Builds the building from nothing in `seconds`, or goes on at that pace if it is part built. It
    /// waits for the building's first bake.
    #[func(gd_self)]
    fn play(mut this: Gd<Self>, #[opt(default = 4.0)] seconds: f64) {
        this.bind_mut().start("play", 1.0, seconds);
        signals::flush();
    }

    /// Takes it down in the same way.
    #[func(gd_self)]
    fn play_backwards(mut this: Gd<Self>, #[opt(default = 4.0)] seconds: f64) {
        this.bind_mut().start("play_backwards", 0.0, seconds);
        signals::flush();
    }

    /// Stops where it is, without `finished`.
    #[func]
    fn stop(&mut self) {
        self.playing = None;
        self.base_mut().set_process_internal(false);
    }

    /// Whether `play()` or `play_backwards()` is under way.
    #[func]
    fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    /// Why it does nothing, and how to mend that. Empty when all is well.
    #[func]
    fn get_last_error(&self) -> GString {
        self.get_configuration_warnings().get(0).unwrap_or_default()
    }
}

impl BuildingAssembler {
    fn building(&self) -> Option<Gd<AgedBuilding>> {
        engine::above(&self.base().clone().upcast())
    }

    fn start(&mut self, method: &str, end: f64, seconds: f64) {
        if !(seconds >= 0.0 && seconds.is_finite()) {
            return godot_error!(
                "BuildingAssembler.{method}: {seconds} is no length of time. Give it seconds from 0 up."
            );
        }
        self.playing = Some((end, 1.0 / seconds.max(1e-9)));
        self.base_mut().set_process_internal(true);
        if self.progress == end {
            self.set_progress(1.0 - end);
        }
    }

    fn advance(&mut self) {
        let is_waiting = self
            .building()
            .is_some_and(|building| building.bind().state().tracker.shown().is_none());
        let Some((end, pace)) = self.playing.filter(|_| !is_waiting) else { return };
        let step = pace * self.base().get_process_delta_time();
        let has_ended = (end - self.progress).abs() <= step;
        if has_ended {
            self.stop();
        }
        self.set_progress(if has_ended {
            end
        } else {
            self.progress + step.copysign(end - self.progress)
        });
        if has_ended {
            signals::emit(&self.base(), "finished", None);
        }
    }

    fn show(&mut self) {
        if self.base().is_inside_tree() {
            let [progress, flying_share, drop, swing, push, turn, warp, dissolve] = [
                self.progress,
                self.flying_share,
                self.drop,
                self.swing,
                self.push,
                self.turn.to_radians(),
                self.warp,
                self.dissolve,
            ]
            .map(|number| number as f32);
            self.hand_over(Some(Assembly {
                progress,
                flying_share,
                drop,
                swing,
                push,
                turn,
                warp,
                dissolve,
            }));
        }
    }

    fn hand_over(&mut self, assembly: Option<Assembly>) {
        if let Some(mut building) = self.building() {
            building.bind_mut().set_assembly(self.base().instance_id(), assembly);
        }
    }
}
