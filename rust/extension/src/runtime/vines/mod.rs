//! Keeps one grower's vines in step with its target: find the bake, grow if need be, say what is wrong.

mod display;
pub mod markers;
pub mod queries;

use std::rc::Rc;

pub use display::{Display, DisplaySettings};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::vine::{MARKER_RANGE, Settings, VARIANTS};

use crate::assets::Tracker;
use crate::assets::growths::{self, Grown, Host, SharedGrowth};
use crate::engine::Problems;
use crate::jobs::{Pace, Pending, Work};
use crate::render::vine_shader;
use crate::runtime::Outcome;
use crate::runtime::building::BuildingNode;
use crate::scene::{SceneSettings, global_transform, place_below};

/// What to grow on.
pub struct GrowthRequest {
    pub target: Result<Gd<Node3D>, &'static str>,
    /// For a target that is no `AgedBuilding`, and so is baked here.
    pub scene: SceneSettings,
    /// With no markers yet, and its side in the target's own space.
    pub settings: Settings,
    /// The one that the target is, or is a part of.
    pub building: Option<DynGd<Node3D, dyn BuildingNode>>,
}

/// A growth on a target.
struct PlacedGrowth {
    growth: Rc<SharedGrowth>,
    target: InstanceId,
    /// From the growth's space to the target's.
    to_local: Affine3A,
    /// The markers' names, in the order of the growth's numbers.
    markers: Vec<String>,
}

impl Work for PlacedGrowth {
    fn is_done(&self) -> bool {
        self.growth.work.is_done()
    }

    fn wait(&self) {
        self.growth.work.wait();
    }
}

pub trait VineGrowerNode {
    /// With its side in the target's own space, and no markers.
    fn settings(&self) -> Settings;
    /// The vines as new nodes, whose transforms are global.
    fn to_nodes(&self) -> Vec<Gd<Node3D>>;
}

#[derive(Default)]
pub struct VineState {
    pub problems: Problems,
    /// Of a target that is no `AgedBuilding`.
    tracker: Option<(InstanceId, Tracker)>,
    shown: Option<PlacedGrowth>,
    pending: Pending<PlacedGrowth>,
    /// Why there is nothing to grow on.
    fault: Option<Fault>,
}

#[derive(PartialEq)]
enum Fault {
    NoMesh,
    Other(String),
}

impl VineState {
    pub fn refresh(&mut self, grower: &Gd<Node3D>, order: GrowthRequest, pace: Pace) -> Outcome {
        let mut rebuilt = self.accept_finished(Pace::Background);
        let fault = self.plant(grower, order, pace).err();
        if fault.is_some() {
            (self.shown, self.pending) = Default::default();
            rebuilt = fault != self.fault;
        }
        self.fault = fault;
        rebuilt |= self.accept_finished(pace) || pace == Pace::Block;
        Outcome { rebuilt, problems_changed: self.note_problems(grower, pace) }
    }

    pub fn grown(&self) -> Option<&Grown> {
        self.shown.as_ref()?.growth.result()?.as_ref().ok()
    }

    /// What the shown growth is on.
    pub fn target(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.shown.as_ref()?.target).ok()
    }

    /// From the shown growth's space, which is in meters, to global space.
    pub fn to_global(&self) -> Option<Affine3A> {
        Some(global_transform(&self.target()?) * self.shown.as_ref()?.to_local)
            .filter(Affine3A::is_finite)
    }

    pub fn is_busy(&self) -> bool {
        self.pending.get().is_some()
            || self.tracker.as_ref().is_some_and(|(_, tracker)| tracker.is_baking())
    }

    pub fn is_waiting(&self) -> bool {
        self.pending.is_running() == Some(true)
            || self.tracker.as_ref().is_some_and(|(_, tracker)| tracker.is_waiting())
    }

    fn accept_finished(&mut self, pace: Pace) -> bool {
        let finished = self.pending.take_finished(pace);
        finished.map(|planting| self.shown = Some(planting)).is_some()
    }

    /// Asks for the growth that the target, the markers and the settings call for.
    fn plant(
        &mut self,
        grower: &Gd<Node3D>,
        order: GrowthRequest,
        pace: Pace,
    ) -> Result<(), Fault> {
        let own = self.tracker.take();
        let target = order.target.map_err(|why| Fault::Other(why.into()))?;
        let found = |tracker: &Tracker| {
            let first_problem =
                tracker.survey().and_then(|survey| survey.problems.first().cloned());
            tracker
                .shown()
                .map(|node_bake| (node_bake.bake.clone(), node_bake.from_local, first_problem))
        };
        let found = match target.clone().try_dynify::<dyn BuildingNode>() {
            Ok(building) => found(&building.dyn_bind().state().tracker),
            Err(target) => {
                let own = own.filter(|(id, _)| *id == target.instance_id());
                let (_, tracker) =
                    self.tracker.insert(own.unwrap_or((target.instance_id(), Tracker::default())));
                tracker.refresh(&target, &order.scene, true, pace);
                found(tracker)
            }
        };
        let Some((bake, from_local, first_problem)) = found else { return Ok(()) };
        let bake = bake.ok_or(match first_problem {
            Some(problem) => Fault::Other(format!(
                "the target has no usable mesh. {}",
                problem.trim_end_matches('.')
            )),
            None => Fault::NoMesh,
        })?;
        let Some(site) = bake.site() else { return Ok(()) };
        let site = site.map_err(Fault::Other)?;

        let mut settings = order.settings;
        let markers = markers::direct(&mut settings, Some(grower), &target, from_local);
        let planting = |growth| PlacedGrowth {
            growth,
            target: target.instance_id(),
            to_local: from_local.inverse(),
            markers: markers.clone(),
        };
        let host = order.building.and_then(|building| host(&building, &target, from_local));
        let key = growths::key(&bake, &settings, host.as_ref());
        if let Some(shown) = self.shown.as_ref().filter(|shown| shown.growth.key == key) {
            self.shown = Some(planting(shown.growth.clone()));
            self.pending.set(None);
        } else if self.pending.is_free(pace) {
            self.pending.set(planting(growths::request(&bake, site, settings, host)));
        }
        Ok(())
    }

    fn note_problems(&mut self, grower: &Gd<Node3D>, pace: Pace) -> bool {
        let nothing = |why: &str| format!("Nothing grows: {why}.");
        let mut problems = Vec::from_iter(vine_shader().err().as_deref().map(nothing));
        let mut no_mesh = None;
        match (&self.fault, &self.shown) {
            (Some(Fault::Other(why)), _) => problems.push(nothing(why)),
            (Some(Fault::NoMesh), _) => {
                no_mesh = Some(nothing(
                    "the target has no mesh. Put a model under it, or set another target",
                ));
            }
            (None, Some(shown)) => match shown.growth.result() {
                Some(Err(why)) => problems.push(nothing(why)),
                Some(Ok(grown)) => problems.extend(shortfalls(grown, &shown.markers)),
                None => {}
            },
            (None, None) => {}
        }
        problems.extend(no_mesh.take_if(|_| pace == Pace::Block));
        self.problems.set(grower, problems, no_mesh)
    }
}

/// `from_local` leads from the target's space to the growth's.
fn host(
    building: &DynGd<Node3D, dyn BuildingNode>,
    target: &Gd<Node3D>,
    from_local: Affine3A,
) -> Option<Host> {
    let (root, building) = (building.clone().into_gd(), building.dyn_bind());
    let node_bake = building.state().tracker.shown()?;
    let to_ruin = match root == *target {
        true => Affine3A::IDENTITY,
        false => node_bake.from_local * place_below(&root, target) * from_local.inverse(),
    };
    let (bake, order) =
        (node_bake.bake.as_ref()?, building.condition().order % usize::from(VARIANTS));
    Some(Host { key: bake.key.0, site: bake.site()?.ok()?, to_ruin, order })
        .filter(|_| to_ruin.is_finite())
}

fn shortfalls(grown: &Grown, markers: &[String]) -> Vec<String> {
    let cut_off = grown.growth.cut_off.map(|(length, budget)| {
        format!(
            "The stems stop at {length:.1} m: the growth passed its budget of {budget} stem nodes. \
             Lower density or reach, raise leaf_size, or split the model among several growers."
        )
    });
    let lost = grown.growth.lost_markers.iter().filter_map(|&number| markers.get(number)).map(|name| {
        format!("The root marker \"{name}\" has no free outdoor surface within {MARKER_RANGE} m. Move it to a wall.")
    });
    cut_off.into_iter().chain(lost).collect()
}
