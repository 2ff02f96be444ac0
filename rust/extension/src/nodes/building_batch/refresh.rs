//! Brings a batch up to date with its properties, its edits and its models.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use godot::prelude::*;
use timeworn_core::town::{Scale, TownAge};
use timeworn_core::vine;

use super::BuildingBatch;
use crate::engine::{self, Connection, InstanceSettings};
use crate::jobs::Pace;
use crate::jobs::motion;
use crate::jobs::scheduler::{self, Scheduled, Status};
use crate::nodes::AgedBuilding;
use crate::nodes::SurfaceRule;
use crate::render::indirect_light;
use crate::render::{Features, MaterialSettings, VineStyle};
use crate::runtime::grass::registry::wake_growers;
use crate::runtime::town::{
    Batch, BatchLink, BatchNode, BatchSettings, DrawSettings, EditError, PlanFile, Scope,
};
use crate::runtime::{Outcome, weather};
use crate::scene::{SceneSettings, global_transform};

impl Scheduled for BuildingBatch {
    fn refresh(mut this: Gd<Self>, pace: Pace) {
        if pace == Pace::Block {
            let members = engine::below::<AgedBuilding>(&this.clone().upcast());
            members.into_iter().filter(Gd::is_instance_valid).for_each(AgedBuilding::catch_up);
        }
        // Loading a model can run scripts and draw frames, so the node isn't bound meanwhile.
        let path = this.is_instance_valid().then(|| this.bind_mut().plan_to_load(pace)).flatten();
        let plan = path.map(|path| PlanFile::read(&path));
        if this.is_instance_valid() {
            let outcome = this.bind_mut().update(plan, pace);
            outcome.announce(this.upcast());
        }
    }

    fn show_look(&mut self) {
        weather::follow_wind(self.id());
        let showing = self.showing();
        self.batch.restyle(self.rubble);
        self.batch.draw(showing);
    }

    fn status(&self) -> Status {
        Status {
            is_urgent: self.batch.changes > 0,
            ..Status::of(
                self.batch.work().chain(self.batch.damages.is_behind().then_some(false)),
                self.watch_edits,
            )
        }
    }
}

impl BuildingBatch {
    fn update(&mut self, plan: Option<Result<PlanFile, EditError>>, pace: Pace) -> Outcome {
        self.load_plan_models(plan.as_ref().and_then(|plan| plan.as_ref().ok()));
        let is_edit = std::mem::take(&mut self.due.is_edit) || self.batch.members.link.has_offers();
        let scale = self.scale();
        let is_rescaled = scale.basis.inverse().is_finite()
            && self.laid_at.replace(scale.key()).is_some_and(|last| last != scale.key());
        if is_rescaled {
            self.batch.lay_all(scale);
        }
        let scope = match self.due.survey.swap(false, Ordering::Relaxed) {
            is_due if is_due || is_rescaled || pace == Pace::Block => Scope::All,
            _ if is_edit => Scope::NoOthers,
            _ => Scope::Next,
        };
        if let Some(plan) = plan {
            let fault = self.replace_plan(plan).err();
            self.imports.plan.problem = fault.map(|why| format!("{}: {why}.", self.plan_file));
            self.due.signal = true;
        }
        let (node, (imports, mut target)) = (self.base().clone(), self.importing());
        imports.follow(&node, &mut target, scope, pace);
        self.update_models();
        self.batch.refresh(&self.settings(), scope, pace);
        let shapes = self.batch.shapes_key();
        let is_reshaped = self.due.shapes.replace(shapes) != Some(shapes);
        if is_reshaped {
            self.batch.damages.mark_stale();
        }
        if is_edit || is_reshaped || self.batch.damages.is_behind() {
            wake_growers();
        }
        self.follow_damage(pace);
        self.show_look();
        self.bodies.iter_mut().for_each(|(bodies, _)| bodies.is_urgent |= pace != Pace::Spread);
        let is_busy = self.batch.work().next().is_some();
        let rebuilt = (self.due.signal || pace == Pace::Block) && !is_busy;
        self.due.signal = is_busy;
        let problems = self.imports.problems().chain(self.batch.problems()).collect();
        let problems_changed = self.problems.set(&node, problems, None);
        self.free_unused_models();
        Outcome { rebuilt, problems_changed }
    }

    fn plan_to_load(&mut self, pace: Pace) -> Option<GString> {
        let (path, (imports, mut target)) = (self.plan_file.clone(), self.importing());
        imports.is_plan_due(&path, &mut target, pace).then_some(path)
    }

    pub(super) fn draw_vines(&mut self) {
        if motion::is_moving(self.id()) {
            self.show_look();
        }
        let node = self.base().clone();
        self.batch.draw_vines(self.world.is_some().then_some(&node), self.meters_per_unit as f32);
    }

    pub(super) fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    /// After a change that its models must be looked at again for.
    pub(super) fn wake(&mut self) {
        self.due.survey.store(true, Ordering::Relaxed);
        if self.base().is_inside_tree() {
            scheduler::wake(self.id());
        }
    }

    /// After a change to its buildings, or to how they are drawn.
    pub(super) fn redraw(&mut self) {
        if !std::mem::replace(&mut self.due.is_edit, true) && self.base().is_inside_tree() {
            scheduler::wake(self.id());
        }
    }

    pub(super) fn scale(&self) -> Scale {
        Scale {
            basis: global_transform(&self.base()).matrix3.into(),
            meters_per_unit: self.meters_per_unit as f32,
            tolerance: self.size_tolerance as f32,
        }
    }

    fn settings(&self) -> BatchSettings {
        let Scale { basis, meters_per_unit, .. } = self.scale();
        // A shader that reads the time makes the editor redraw without rest.
        let flicker = !engine::is_editor() || weather::weather_at(&self.base()).night;
        BatchSettings {
            scene: SceneSettings {
                meters_per_unit,
                rules: SurfaceRule::settings_of(&self.surface_rules),
                ruin_detail: self.ruin_detail as f32,
                ..SceneSettings::BARE
            },
            materials: MaterialSettings {
                meters_per_unit,
                local_projection: false,
                slates: self.slates,
                authored_wear: false,
                debug_view: 0,
                is_rough: false,
                features: Features { flicker, ..Features::default() },
                style: self.style.as_ref().map(|style| style.bind().uniforms()).unwrap_or_default(),
            },
            basis,
            vines: self.vines.then(|| vine::Settings {
                density: self.vine_density as f32,
                pergolas: self.pergolas,
                ..Default::default()
            }),
            vine_style: self.vine_style(),
            roles: self.host_map.as_ref().map(|map| map.bind().roles()),
        }
    }

    fn vine_style(&self) -> VineStyle {
        let (picture, detail_distance) =
            (self.leaf_picture.clone(), self.vine_detail_distance as f32);
        VineStyle { picture, detail_distance, weather: weather::weather_at(&self.base()) }
    }

    fn showing(&mut self) -> DrawSettings {
        crate::runtime::changes::note();
        let node = self.base().clone();
        let place = global_transform(&node);
        let to_global = motion::drawn_offset(&node, self.id()) * place;
        let anchor = self.anchor.follow(place, engine::game_frame());
        let is_shown = |_: &Rid| node.is_visible_in_tree() && to_global.inverse().is_finite();
        let scenario = self.world.as_ref().map(|world| world.0).filter(is_shown);
        DrawSettings {
            placing: InstanceSettings {
                scenario: scenario.unwrap_or(Rid::Invalid),
                to_global: if to_global.is_finite() { to_global } else { Default::default() },
                layers: self.layers,
                casts_shadows: self.cast_shadows,
                light: indirect_light(true),
            },
            anchor: if anchor == to_global {
                Default::default()
            } else {
                anchor * to_global.inverse()
            },

            rubble: self.rubble,
            vines: self.vine_style(),
            vine_distance: self.vine_distance as f32,
        }
    }

    pub(super) fn share_age(&mut self) {
        let age = TownAge { age: self.age, spread: self.age_spread, max_missing: self.max_missing };
        self.batch.town.looks.set_age(age);
        let link = &self.batch.members.link;
        if link.age.replace(age) != age && link.has_members() {
            // Their growers follow too.
            engine::defer(scheduler::show_all_looks);
        }
        self.redraw();
    }

    /// Has its models looked at again whenever the resource says that it has changed.
    pub(super) fn follow<T: Inherits<Object>>(
        &self,
        resource: Option<&Gd<T>>,
    ) -> Option<Connection> {
        let (id, survey) = (self.id(), self.due.survey.clone());
        let wake = move || {
            survey.store(true, Ordering::Relaxed);
            scheduler::wake(id);
        };
        Some(Connection::new(resource?, "changed", wake))
    }
}

#[godot_dyn]
impl BatchNode for BuildingBatch {
    fn batch(&self) -> &Batch {
        &self.batch
    }

    fn body_layer(&self) -> Option<u32> {
        self.use_collision.then_some(self.collision_layer)
    }

    fn link(&self) -> Rc<BatchLink> {
        self.batch.members.link.clone()
    }
}
