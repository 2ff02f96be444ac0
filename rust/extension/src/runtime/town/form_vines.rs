//! A form's vines: whose they are by the host map, and their few growths.

use std::rc::Rc;

use timeworn_core::glam::Affine3A;
use timeworn_core::kit::{FLOAT_DISTANCE, Fit, Role};

use timeworn_core::town::{Looks, TownModel};
use timeworn_core::vine::{self, VARIANTS};

use super::model_bake::ModelBake;
use super::settings::{BatchSettings, Mapping};
use super::source::Source;
use super::vine_instances::{FormGrowth, GrowthPlace, VineInstances, is_same};
use crate::assets::growths::{self, HostRuin, SharedGrowth};
use crate::jobs::{Pace, Pending, Work};
use crate::runtime::vines::markers;

#[derive(Default)]
pub struct FormVines {
    pub instances: VineInstances,
    pub problems: Vec<String>,
    /// The host that it borrows from, baked like the piece itself.
    host_bake: Option<ModelBake>,
    /// By variant.
    pending: [Pending<GrowthPlace, Rc<SharedGrowth>>; VARIANTS as usize],
    /// The growth that the fit is measured with, and once that has ended, how it did.
    trial: Option<(FormGrowth, Option<Fit>)>,
}

impl FormVines {
    /// For each piece of work that it has, whether that can only be waited for.
    pub fn work(&self) -> impl Iterator<Item = bool> {
        let trial = self.trial.iter().filter(|(_, fit)| fit.is_none());
        (self.host_bake.iter().filter_map(|host_bake| host_bake.tracker.work()))
            .chain(self.pending.iter().filter_map(Pending::is_running))
            .chain(trial.map(|((_, growth), _)| growth.is_running()))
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
        let borrowing = mapping.flatten().filter(|_| role == Role::Variant);
        let known = self.host_bake.take();
        self.host_bake =
            borrowing.and_then(|borrowing| self.find_host(known, model, borrowing, settings, find));
        self.host_bake.iter_mut().for_each(|host_bake| host_bake.refresh(settings, pace));
        self.trial.take_if(|_| self.host_bake.is_none());
        let request = FormGrowthRequest { piece: model, settings, usual };
        let fit = borrowing.map(|borrowing| borrowing.fit).filter(|_| self.host_bake.is_some());
        let Some(fit) = fit.map_or(Some(None), |fit| self.accepted(&request, fit, pace)) else {
            return;
        };
        let from = self.host_bake.as_ref().zip(fit).unwrap_or((model, Affine3A::IDENTITY));

        // A kit's pieces add to the seed, so any building with vines may show any variant.
        let step = if model.stacking.is_some() { 1 } else { VARIANTS };
        let has_pergolas = request.settings_for(from.0).pergolas;
        for variant in
            (0..VARIANTS).filter(|&variant| has_pergolas || looks.has_had_vines(variant, step))
        {
            self.pending[usize::from(variant)].set(request.ask(from, variant));
        }
        for (variant, pending) in self.pending.iter_mut().enumerate() {
            let is_due = pending.get().is_some() && settings.vine_style.prepare(true, pace);
            let Some(growth) = is_due.then(|| pending.take_finished(pace)).flatten() else {
                continue;
            };
            // Only a piece that was named a host is expected to have somewhere to root.
            if let (Some(why), Some(Some(_))) = (growth.1.error(), mapping) {
                self.problems.push(format!("Nothing grows: {why}, or give it the role None."));
            }
            self.instances.set_growth(variant, growth);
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

    fn find_host(
        &mut self,
        known: Option<ModelBake>,
        model: &ModelBake,
        borrowing: &Mapping,
        settings: &BatchSettings,
        find: &dyn Fn(&str) -> Option<Rc<Source>>,
    ) -> Option<ModelBake> {
        let entry =
            settings.roles.as_ref()?.get(&borrowing.host).filter(|entry| entry.role == Role::Host);
        let is_usable = entry.is_some() && borrowing.fit.inverse().is_finite();
        let made = || Some(ModelBake::new(find(&borrowing.host)?, model.basis, model.stacking));
        let known = known.filter(|known| known.source.name == borrowing.host);
        let host_bake = is_usable.then(|| known.or_else(made)).flatten();
        if host_bake.is_none() {
            self.problems.push(format!(
                "It can't borrow from \"{}\", so it grows vines of its own. In the host map, name \
                 a host that has a model, and give a fit that is not scaled to nothing.",
                borrowing.host
            ));
        }
        host_bake
    }

    /// `None` until the fit has been measured, and then the fit unless it is rejected.
    fn accepted(
        &mut self,
        request: &FormGrowthRequest,
        fit: Affine3A,
        pace: Pace,
    ) -> Option<Option<Affine3A>> {
        let host_bake = self.host_bake.as_ref()?;
        let known = self.trial.take();
        let wanted = request.ask((host_bake, fit), 0)?;
        let known = known.filter(|(known, _)| is_same(known, &wanted));
        let ((place, growth), measured) = self.trial.insert(known.unwrap_or((wanted, None)));
        if measured.is_none() && growth.finish(pace) {
            let (host, piece) =
                (host_bake.tracker.bake()?.site()?, request.piece.tracker.bake()?.site()?);
            let to_piece = request.piece.to_model()?.inverse() * place.to_model;
            *measured = Some(match growth.grown() {
                Some(grown) => Fit::measure(&grown.growth, &host.ruin, &piece.ruin, to_piece),
                None => Fit { on_host: 0.0, on_piece: 100.0 },
            });
        }
        let measured = (*measured)?;
        if measured.is_rejected() {
            self.problems.push(format!(
                "Its fit is rejected, so it grows vines of its own: {:.0}% of the vine of \"{}\" would \
                 float over {FLOAT_DISTANCE} m from it, against {:.0}% there. Correct the fit, or make it a host.",
                measured.on_piece, host_bake.source.name, measured.on_host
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
    fn ask(&self, (host, fit): (&ModelBake, Affine3A), variant: u16) -> Option<FormGrowth> {
        let ((_, node_bake), (_, own)) = (host.tracker.current()?, self.piece.tracker.current()?);
        let (bake, own) = (node_bake.bake.as_ref()?, own.bake.as_ref()?);
        let to_model = fit * host.to_model()?;
        let basis = self.settings.basis * host.basis;
        let mut settings = vine::Settings { variant, ..self.settings_for(host) };
        let (root, grower) =
            (host.source.posed(basis), host.source.grower().map(|own| own.into_gd()));
        markers::direct(&mut settings, grower.as_ref(), &root, node_bake.from_local);
        if let Some(stacking) = host.stacking {
            let wall = host.source.profile(basis, self.settings.scene.meters_per_unit).wall();
            settings.seat(stacking, wall);
        }
        let is_own = std::ptr::eq(host, self.piece);
        let to_ruin =
            if is_own { Affine3A::IDENTITY } else { self.piece.to_model()?.inverse() * to_model };
        let footing =
            HostRuin { key: own.key.0, site: own.site()?, to_ruin, order: variant.into() };
        let growth = growths::request(bake, bake.site()?, settings, Some(footing));
        let meters_per_unit = self.settings.for_model(&host.source).0.meters_per_unit;
        let lift = self.piece.stacking.filter(|own| own.is_raised()).map(|own| own.lift());
        Some((GrowthPlace { to_model, meters_per_unit, lift }, growth))
    }

    /// A model's own grower overrules the batch. A kit's piece has no room for a pergola.
    fn settings_for(&self, host: &ModelBake) -> vine::Settings {
        let own = host.source.grower().map_or(self.usual.clone(), |own| own.dyn_bind().settings());
        let pergolas = (own.pergolas || self.usual.pergolas) && self.piece.stacking.is_none();
        vine::Settings { pergolas, ..own }
    }
}
