//! Keeps one grower's vines in step with its target: find the bake, grow if need be, say what is wrong.

mod display;
pub mod markers;

use std::rc::Rc;

pub use display::{DisplaySettings, VineDisplay};
use godot::prelude::*;
use timeworn_core::glam::Affine3A;
use timeworn_core::look::Look;
use timeworn_core::vine::{MARKER_RANGE, Settings, VARIANTS};

use crate::assets::bakes::Need;
use crate::assets::growths::{self, Grown, HostRuin, SharedGrowth};
use crate::assets::{Tracker, shaders};
use crate::engine::Problems;
use crate::jobs::{Pace, Pending, Pool, WorkError};
use crate::render::VineStyle;
use crate::runtime::Outcome;
use crate::runtime::building::BuildingNode;
use crate::scene::{SceneSettings, global_transform, place_below};

/// What to grow on.
pub struct GrowthRequest {
    pub target: Result<Gd<Node3D>, TargetFault>,
    /// For a target that is no `AgedBuilding`, and so is baked here.
    pub scene: SceneSettings,
    /// With no markers yet, and its side in the target's own space.
    pub settings: Settings,
    pub style: VineStyle,
    /// The one that the target is, or is a part of.
    pub building: Option<DynGd<Node3D, dyn BuildingNode>>,
}

/// Where a growth is.
struct GrowthTarget {
    target: InstanceId,
    /// From the growth's space to the target's.
    to_local: Affine3A,
    /// The markers' names, in the order of the growth's numbers.
    markers: Vec<String>,
}

pub trait VineGrowerNode {
    /// With its side in the target's own space, and no markers.
    fn settings(&self) -> Settings;
    fn numbers(&self) -> Look;
    /// Its pergolas' posts, each from a cube of side 1, and their physics layers.
    fn posts(&self) -> (Vec<Affine3A>, u32);

    /// The vines as new nodes, whose transforms are global.
    fn to_nodes(&self) -> Vec<Gd<Node3D>>;
    /// The building whose ruin it follows.
    fn host_node(&self) -> Option<DynGd<Node3D, dyn BuildingNode>>;
}

#[derive(Default)]
pub struct VineState {
    pub problems: Problems,
    /// Of a target that is no `AgedBuilding`.
    tracker: Option<(InstanceId, Tracker)>,
    shown: Option<(GrowthTarget, Rc<SharedGrowth>)>,
    pending: Pending<GrowthTarget, Rc<SharedGrowth>>,
    /// Whether that is held back until its shader is made.
    lacks_shader: bool,
    fault: Option<TargetFault>,
}

/// Why there is nothing to grow on.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TargetFault {
    #[error("it has no target. Put it under an AgedBuilding or a mesh, or set target")]
    Missing,
    #[error("its target was freed. Set another target")]
    Freed,
    #[error("the target has no mesh. Put a model under it, or set another target")]
    NoMesh,
    #[error("the target has no usable mesh. {}", .0.trim_end_matches('.'))]
    Unusable(String),
    #[error(transparent)]
    Bake(#[from] WorkError),
}

impl VineState {
    pub fn refresh(&mut self, grower: &Gd<Node3D>, request: GrowthRequest, pace: Pace) -> Outcome {
        let style = request.style.clone();
        self.lacks_shader = pace != Pace::Block && !style.prepare(false, pace);
        let mut rebuilt = self.accept_finished(pace.without_waiting());
        let fault = self.ask_for_growth(grower, request, pace).err();
        // While the workers grow.
        self.lacks_shader |= pace == Pace::Block && !style.prepare(false, pace);
        if fault.is_some() {
            (self.shown, self.pending) = Default::default();
            rebuilt = fault != self.fault;
        }
        self.fault = fault;
        rebuilt |= self.accept_finished(pace) || pace == Pace::Block;
        Outcome { rebuilt, problems_changed: self.note_problems(grower, pace) }
    }

    pub fn grown(&self) -> Option<&Grown> {
        self.shown.as_ref()?.1.grown()
    }

    /// What the shown growth is on.
    pub fn target(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.shown.as_ref()?.0.target).ok()
    }

    /// From the shown growth's space, which is in meters, to global space.
    pub fn to_global(&self) -> Option<Affine3A> {
        Some(global_transform(&self.target()?) * self.shown.as_ref()?.0.to_local)
            .filter(Affine3A::is_finite)
    }

    /// For each piece of work that it has, whether that can only be waited for.
    pub fn work(&self) -> impl Iterator<Item = bool> {
        let awaits_shader = self.lacks_shader && Pool::Engine.is_busy();
        let growing = self.pending.is_running().map(|is_running| is_running || awaits_shader);
        growing.into_iter().chain(self.tracker.as_ref().and_then(|(_, tracker)| tracker.work()))
    }

    fn accept_finished(&mut self, pace: Pace) -> bool {
        let finished = (!self.lacks_shader).then(|| self.pending.take_finished(pace)).flatten();
        finished.map(|finished| self.shown = Some(finished)).is_some()
    }

    /// Asks for the growth that the target, the markers and the settings call for.
    fn ask_for_growth(
        &mut self,
        grower: &Gd<Node3D>,
        request: GrowthRequest,
        pace: Pace,
    ) -> Result<(), TargetFault> {
        let (own, target) = (self.tracker.take(), request.target?);
        let found = |tracker: &Tracker| {
            let problem = tracker.survey().and_then(|survey| survey.problems.first().cloned());
            tracker.shown().map(|node_bake| (node_bake.bake.clone(), node_bake.from_local, problem))
        };
        let found = match target.clone().try_dynify::<dyn BuildingNode>() {
            Ok(building) => found(&building.dyn_bind().state().tracker),
            Err(target) => {
                let own = own.filter(|(id, _)| *id == target.instance_id());
                let (_, tracker) =
                    self.tracker.insert(own.unwrap_or((target.instance_id(), Tracker::default())));
                tracker.refresh(&target, &request.scene, (Need::Site, true), pace);
                found(tracker)
            }
        };
        let Some((bake, from_local, problem)) = found else { return Ok(()) };
        let bake = bake.ok_or(problem.map_or(TargetFault::NoMesh, TargetFault::Unusable))?;
        let Some(site) = bake.site() else {
            return bake.error().map_or(Ok(()), |error| Err(error.into()));
        };

        let mut settings = request.settings;
        let markers = markers::direct(&mut settings, Some(grower), &target, from_local);
        let place =
            GrowthTarget { target: target.instance_id(), to_local: from_local.inverse(), markers };
        let host = request.building.and_then(|building| host(&building, &target, from_local));
        let key = growths::key(&bake, &settings, host.as_ref());
        if let Some((known, _)) = self.shown.as_mut().filter(|(_, growth)| growth.key == key) {
            *known = place;
            self.pending.set(None);
        } else if self.pending.is_free(pace) {
            self.pending.set((place, growths::request(&bake, site, settings, host)));
        }
        Ok(())
    }

    fn note_problems(&mut self, grower: &Gd<Node3D>, pace: Pace) -> bool {
        let nothing = |why: &dyn std::error::Error| format!("Nothing grows: {why}.");
        let mut problems = Vec::from_iter(shaders::fault(shaders::VINE).map(|why| nothing(&why)));
        let mut no_mesh = self.fault.as_ref().map(|why| nothing(why));
        problems.extend(no_mesh.take_if(|_| self.fault != Some(TargetFault::NoMesh)));
        if let Some((place, growth)) = &self.shown {
            problems.extend(growth.error().map(|why| nothing(why)));
            problems.extend(
                growth.grown().into_iter().flat_map(|grown| shortfalls(grown, &place.markers)),
            );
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
) -> Option<HostRuin> {
    let (root, building) = (building.clone().into_gd(), building.dyn_bind());
    let node_bake = building.state().tracker.shown()?;
    let to_ruin = match root == *target {
        true => Affine3A::IDENTITY,
        false => node_bake.from_local * place_below(&root, target) * from_local.inverse(),
    };
    let (bake, order) =
        (node_bake.bake.as_ref()?, building.condition().order % usize::from(VARIANTS));
    Some(HostRuin { key: bake.key.0, site: bake.site()?, to_ruin, order })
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
