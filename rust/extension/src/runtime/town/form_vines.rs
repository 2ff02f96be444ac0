//! A form's vines: whose they are by the host map, and their few growths.

use std::rc::Rc;

use timeworn_core::glam::Affine3A;
use timeworn_core::kit::{FLOAT_DISTANCE, Fit, Role};
use timeworn_core::model::Load;
use timeworn_core::town::Looks;
use timeworn_core::vine::{self, VARIANTS};

use super::model_bake::ModelBake;
use super::settings::{BatchSettings, Mapping};
use super::source::Source;
use super::vine_instances::{FormGrowth, VineInstances};
use crate::assets::growths::{self, Host};
use crate::jobs::{Pace, Pending, Work};
use crate::runtime::vines::markers;

#[derive(Default)]
pub struct FormVines {
    pub instances: VineInstances,
    pub problems: Vec<String>,
    /// The host that it borrows from, baked like the piece itself.
    lender: Option<ModelBake>,
    /// By variant.
    pending: [Pending<FormGrowth>; VARIANTS as usize],
    /// The growth that the fit is measured with, and once that has ended, how it did.
    trial: Option<(FormGrowth, Option<Fit>)>,
}

impl FormVines {
    /// For each piece of work on the threads, whether it is still running.
    pub fn waiting(&self) -> impl Iterator<Item = bool> {
        let lender = self.lender.iter().filter(|lender| lender.tracker.is_baking());
        let trial = self.trial.iter().filter(|trial| trial.1.is_none()).map(|trial| &trial.0);
        let growing = self.pending.iter().filter_map(Pending::is_running);
        lender
            .map(|lender| lender.tracker.is_waiting())
            .chain(growing)
            .chain(trial.map(|trial| !trial.is_done()))
    }

    pub fn drawn_count(&self) -> usize {
        self.instances.drawn_count()
    }

    pub fn refresh(
        &mut self,
        model: &ModelBake,
        settings: &BatchSettings,
        looks: &Looks,
        find: &dyn Fn(&str) -> Option<Rc<Source>>,
        pace: Pace,
    ) {
        self.problems.clear();
        let mapping = settings.roles.as_ref().map(|roles| roles.get(&model.source.name));
        let role = self.role(model, settings, mapping);
        let is_bare = matches!(role, Role::Trim | Role::Pending | Role::None);
        let Some(usual) = settings.vines.as_ref().filter(|_| !is_bare) else {
            *self =
                FormVines { problems: std::mem::take(&mut self.problems), ..FormVines::default() };
            return;
        };
        let loan = mapping.flatten().filter(|_| role == Role::Variant);
        let known = self.lender.take();
        self.lender = loan.and_then(|loan| self.find_lender(known, model, loan, settings, find));
        self.lender.iter_mut().for_each(|lender| lender.refresh(settings, pace));
        self.trial.take_if(|_| self.lender.is_none());
        let order = FormGrowthRequest { piece: model, settings, usual };
        let fit = loan.map(|loan| loan.fit).filter(|_| self.lender.is_some());
        let Some(fit) = fit.map_or(Some(None), |fit| self.accepted(&order, fit, pace)) else {
            return;
        };
        let from = self.lender.as_ref().zip(fit).unwrap_or((model, Affine3A::IDENTITY));

        // A kit's pieces add to the seed, so any building with vines may show any variant.
        let step = if model.stacking.is_some() { 1 } else { VARIANTS };
        for variant in (0..VARIANTS).filter(|&variant| looks.has_had_vines(variant, step)) {
            self.pending[usize::from(variant)].set(order.plant(from, variant));
        }
        for (variant, pending) in self.pending.iter_mut().enumerate() {
            let Some(planting) = pending.take_finished(pace) else { continue };
            // Only a piece that was named a host is expected to have somewhere to root.
            if let (Some(Err(why)), Some(Some(_))) = (planting.growth.result(), mapping) {
                self.problems.push(format!("Nothing grows: {why}, or give it the role None."));
            }
            self.instances.plant(variant, planting);
        }
    }

    /// `mapping` is `None` without a host map.
    fn role(
        &mut self,
        model: &ModelBake,
        settings: &BatchSettings,
        mapping: Option<Option<&Mapping>>,
    ) -> Role {
        let basis = settings.basis * model.basis;
        match mapping {
            Some(Some(mapping)) if mapping.role != Role::Unmapped => mapping.role,
            // A whole building needs no entry.
            None | Some(None) if model.stacking.is_none() => Role::Host,
            None => Role::of(&model.source.profile(basis, settings.scene.meters_per_unit)),
            Some(_) => {
                self.problems.push(
                    "It is unmapped, so it grows vines of its own. Give it a role in the host map."
                        .into(),
                );
                Role::Unmapped
            }
        }
    }

    fn find_lender(
        &mut self,
        known: Option<ModelBake>,
        model: &ModelBake,
        loan: &Mapping,
        settings: &BatchSettings,
        find: &dyn Fn(&str) -> Option<Rc<Source>>,
    ) -> Option<ModelBake> {
        let entry = settings.roles.as_ref()?.get(&loan.host).filter(|it| it.role == Role::Host);
        let is_usable = entry.is_some() && loan.fit.inverse().is_finite();
        let made = || Some(ModelBake::new(find(&loan.host)?, model.basis, model.stacking));
        let known = known.filter(|known| known.source.name == loan.host);
        let lender = is_usable.then(|| known.or_else(made)).flatten();
        if lender.is_none() {
            self.problems.push(format!(
                "It can't borrow from \"{}\", so it grows vines of its own. In the host map, name \
                 a host that has a model, and give a fit that is not scaled to nothing.",
                loan.host
            ));
        }
        lender
    }

    /// `None` until the fit has been measured, and then the fit unless it is rejected.
    fn accepted(
        &mut self,
        order: &FormGrowthRequest,
        fit: Affine3A,
        pace: Pace,
    ) -> Option<Option<Affine3A>> {
        let lender = self.lender.as_ref()?;
        let Some(planting) = order.plant((lender, fit), 0) else {
            self.trial = None;
            return None;
        };
        let known = self.trial.take().filter(|known| known.0.is_same(&planting));
        let (trial, measured) = self.trial.insert(known.unwrap_or((planting, None)));
        if measured.is_none() {
            if pace == Pace::Block {
                trial.growth.work.wait();
            }
            let site = |model: &ModelBake| model.tracker.shown()?.bake.as_ref()?.site()?.ok();
            let (host, piece) = (site(lender)?, site(order.piece)?);
            let to_piece = order.piece.to_model()?.inverse() * trial.to_model;
            *measured = Some(match trial.growth.result()? {
                Ok(grown) => Fit::measure(&grown.growth, &host.ruin, &piece.ruin, to_piece),
                Err(_) => Fit { on_host: 0.0, on_piece: 100.0 },
            });
        }
        let measured = (*measured)?;
        if measured.is_rejected() {
            self.problems.push(format!(
                "Its fit is rejected, so it grows vines of its own: {:.0}% of the vine of \"{}\" would \
                 float over {FLOAT_DISTANCE} m from it, against {:.0}% there. Correct the fit, or make it a host.",
                measured.on_piece, lender.source.name, measured.on_host
            ));
        }
        Some((!measured.is_rejected()).then_some(fit))
    }
}

struct FormGrowthRequest<'a> {
    piece: &'a ModelBake,
    settings: &'a BatchSettings,
    usual: &'a vine::Settings,
}

impl FormGrowthRequest<'_> {
    /// A growth on `host`, for the piece. `None` until both are baked.
    fn plant(&self, (host, fit): (&ModelBake, Affine3A), variant: u16) -> Option<FormGrowth> {
        let ((_, node_bake), (_, own)) = (host.tracker.current()?, self.piece.tracker.current()?);
        let (bake, own) = (node_bake.bake.as_ref()?, own.bake.as_ref()?);
        let to_model = fit * host.to_model()?;
        let basis = self.settings.basis * host.basis;
        let (root, grower) = (host.source.posed(basis), host.source.grower());
        let mut settings =
            grower.as_ref().map_or(self.usual.clone(), |grower| grower.dyn_bind().settings());
        (settings.variant, settings.pergolas) = (variant, false);
        let grower = grower.map(|grower| grower.into_gd());
        markers::direct(&mut settings, grower.as_ref(), &root, node_bake.from_local);
        if let Some(stacking) = host.stacking {
            let wall = host.source.profile(basis, self.settings.scene.meters_per_unit).wall();
            settings.seat(stacking, wall);
        }
        let is_own = std::ptr::eq(host, self.piece);
        let to_ruin =
            if is_own { Affine3A::IDENTITY } else { self.piece.to_model()?.inverse() * to_model };
        let footing =
            Host { key: own.key.0, site: own.site()?.ok()?, to_ruin, order: variant.into() };
        // A wall that never falls needs no footing, so its variants share the host's meshes.
        let falls = self.piece.stacking.is_none_or(|stacking| stacking.load != Load::Bearing);
        let growth = growths::request(bake, bake.site()?.ok()?, settings, falls.then_some(footing));
        let meters_per_unit = self.settings.for_model(&host.source).0.meters_per_unit;
        let lift = self
            .piece
            .stacking
            .filter(|stacking| stacking.is_raised())
            .map(|stacking| stacking.lift());
        Some(FormGrowth { growth, to_model, meters_per_unit, lift })
    }
}
