use std::rc::Rc;

use godot::classes::MeshLibrary;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::glam::{Affine3A, Mat3};
use timeworn_core::kit::{self, FLOAT_DISTANCE, Fit, Profile, Role, Specimen};
use timeworn_core::look::clamp_or;

use super::VineHostEntry;
use crate::engine::{self, to_transform};
use crate::jobs::Pool;
use crate::runtime::town::source::name_of;
use crate::runtime::town::source::{Source, model_in};
use crate::runtime::town::{EditError, Mapping};

/// Gives each piece of a kit one role in a `BuildingBatch`'s vines.
///
/// `propose()` fills it in from the pieces' shapes. A piece that it lacks is reported, and grows vines of its own.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VineHostMap {
    /// One for each piece. If two name the same piece, the first counts.
    #[export]
    entries: Array<Option<Gd<VineHostEntry>>>,
    /// How many meters one unit of the pieces stands for, when it measures them.
    #[export(range = (0.01, 20.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.0)]
    meters_per_unit: f64,
    base: Base<Resource>,
}

/// Why a piece's fit can't be measured. The text follows the piece's name.
#[derive(Debug, thiserror::Error)]
enum FitError {
    #[error("can't be measured: {0}")]
    Model(#[from] EditError),
    #[error("is no variant. Give it that role, a host and a fit")]
    NoVariant,
    #[error("borrows from \"{0}\", which is no host. Name a host")]
    NoHost(String),
    #[error("or its host has no model. Set that in both entries")]
    NoModel,
    #[error("has a host on which nothing grows, or a fit that is NaN. Correct that")]
    NoGrowth,
}

/// A model with its name, and the transform that stands it up.
pub type KitPiece = (Rc<Source>, Mat3);

#[godot_api]
impl VineHostMap {
    #[constant]
    const ROLE_HOST: i64 = Role::Host as i64;
    #[constant]
    const ROLE_VARIANT: i64 = Role::Variant as i64;
    #[constant]
    const ROLE_TRIM: i64 = Role::Trim as i64;
    #[constant]
    const ROLE_PENDING: i64 = Role::Pending as i64;
    #[constant]
    const ROLE_NONE: i64 = Role::None as i64;
    #[constant]
    const ROLE_UNMAPPED: i64 = Role::Unmapped as i64;

    /// A map for an array of scenes and meshes, or for a `MeshLibrary`. It bakes each wall and measures
    /// each fit, and returns when that is done. If a model is bad, logs why and returns `null`.
    #[func]
    fn propose(
        models: Variant,
        #[opt(default = 1.0)] meters_per_unit: f64,
    ) -> Option<Gd<VineHostMap>> {
        let pieces = pieces_in(&models)
            .inspect_err(|why| godot_error!("VineHostMap.propose: {why}."))
            .ok()?;
        let mut map = VineHostMap::new_gd();
        map.bind_mut().complete(&pieces, meters_per_unit);
        Some(map)
    }

    /// The entry of a piece, or `null`.
    #[func]
    fn get_entry(&self, piece: GString) -> Option<Gd<VineHostEntry>> {
        self.entries.iter_shared().flatten().find(|entry| entry.bind().piece == piece)
    }

    /// `ROLE_UNMAPPED` for a piece that it doesn't have.
    #[func]
    fn get_role(&self, piece: GString) -> i64 {
        self.get_entry(piece).map_or(Role::Unmapped, |entry| entry.bind().mapping().role) as i64
    }

    /// Gives a piece a role, and returns its entry, in which a variant's `host` and `fit` can be set.
    #[func]
    fn set_role(&mut self, piece: GString, role: i64) -> Gd<VineHostEntry> {
        let mut entry = self.get_entry(piece.clone()).unwrap_or_else(|| {
            let mut entry = VineHostEntry::new_gd();
            entry.bind_mut().set_piece(piece);
            self.entries.push(&entry);
            entry
        });
        entry.bind_mut().role = role.clamp(Self::ROLE_HOST, Self::ROLE_UNMAPPED);
        self.base_mut().emit_changed();
        entry
    }

    /// For a variant: the percentage of its host's vine that floats more than 0.3 m from it as
    /// `floating`, the same on the host as `on_host`, and whether the fit is `rejected` for being over
    /// 10 points worse. If it can't be measured, logs why and returns an empty dictionary.
    #[func]
    fn measure_fit(&self, piece: GString) -> VarDictionary {
        match self.measure(&piece.to_string()) {
            Ok(fit) => {
                vdict! { "floating" => fit.on_piece, "on_host" => fit.on_host, "rejected" => fit.is_rejected() }
            }
            Err(why) => {
                godot_error!("VineHostMap.measure_fit: \"{piece}\" {why}.");
                VarDictionary::new()
            }
        }
    }

    /// A line for each of these pieces that is unmapped, or whose fit is rejected or can't be measured.
    #[func]
    fn find_faults(&self, pieces: PackedStringArray) -> PackedStringArray {
        let roles = self.roles();
        let fault = |piece: String| {
            let why = match roles.get(&piece).map_or(Role::Unmapped, |mapping| mapping.role) {
                Role::Unmapped => "is unmapped. Give it a role".into(),
                Role::Variant => match self.measure(&piece) {
                    Ok(fit) if !fit.is_rejected() => return None,
                    Ok(Fit { on_host, on_piece }) => format!(
                        "has a rejected fit: {on_piece:.0}% of the vine floats over {FLOAT_DISTANCE} m from it, \
                         against {on_host:.0}% on its host. Correct the fit, or make it a host"
                    ),
                    Err(why) => why.to_string(),
                },
                _ => return None,
            };
            Some(GString::from(&format!("\"{piece}\" {why}.")))
        };
        pieces.as_slice().iter().map(GString::to_string).filter_map(fault).collect()
    }
}

impl VineHostMap {
    pub fn roles(&self) -> FxHashMap<String, Mapping> {
        let mut roles = FxHashMap::default();
        for entry in self.entries.iter_shared().flatten() {
            roles.entry(entry.bind().piece.to_string()).or_insert(entry.bind().mapping());
        }
        roles
    }

    pub fn copied_entries(&self) -> Array<Option<Gd<VineHostEntry>>> {
        self.entries
            .iter_shared()
            .map(|entry| entry.map(|entry| entry.duplicate_resource()))
            .collect()
    }

    /// Proposes roles for the pieces that have none. What the user has set stays.
    pub fn complete(&mut self, pieces: &[KitPiece], meters_per_unit: f64) {
        self.meters_per_unit = clamp_or(meters_per_unit, 0.0001, 10_000.0, 1.0);
        let (models, to_meters): (Vec<_>, Vec<Affine3A>) = pieces
            .iter()
            .map(|(source, basis)| source.model(*basis, self.meters_per_unit as f32))
            .unzip();
        let proposals = Pool::Long.run(|| kit::propose(&models));
        let known = self.roles();
        let set_role = |piece: usize| {
            known
                .get(&pieces[piece].0.name)
                .map(|mapping| mapping.role)
                .filter(|&role| role != Role::Unmapped)
        };
        for (piece, proposal) in
            proposals.into_iter().enumerate().filter(|entry| set_role(entry.0).is_none())
        {
            let loan =
                proposal.loan.filter(|loan| set_role(loan.0).is_none_or(|role| role == Role::Host));
            let role =
                if proposal.loan.is_some() && loan.is_none() { Role::Host } else { proposal.role };
            let mut entry = self.set_role(GString::from(&pieces[piece].0.name), role as i64);
            let mut entry = entry.bind_mut();
            entry.model = Some(pieces[piece].0.resource.clone())
                .filter(|_| matches!(role, Role::Host | Role::Variant));
            if let Some((host, fit, _)) = loan {
                entry.host = GString::from(&pieces[host].0.name);
                entry.fit = to_transform(to_meters[piece].inverse() * fit * to_meters[host]);
            }
        }
    }

    fn measure(&self, piece: &str) -> Result<Fit, FitError> {
        if !engine::is_main_thread() {
            return Err(EditError::OtherThread.into());
        }
        let roles = self.roles();
        let own = roles.get(piece).filter(|own| own.role == Role::Variant);
        let own = own.ok_or(FitError::NoVariant)?;
        let host = roles.get(&own.host).filter(|host| host.role == Role::Host);
        let host = host.ok_or(FitError::NoHost(own.host.clone()))?;
        let read = |mapping: &Mapping| {
            let model = mapping.model.clone().ok_or(FitError::NoModel)?;
            let source = Source::new(model_in(&model.to_variant())?, piece.into())?;
            let meters_per_unit = clamp_or(self.meters_per_unit, 0.0001, 10_000.0, 1.0);
            Ok::<_, FitError>(source.model(Mat3::IDENTITY, meters_per_unit as f32))
        };
        let ((host, from_host), (model, from_piece)) = (read(host)?, read(own)?);
        let fit = from_piece * own.fit * from_host.inverse();
        let measured = Pool::Long.run(|| {
            let [host, piece] = [&host, &model].map(|own| Specimen::new(own, &Profile::of(own)));
            host?.lend(&piece?, fit).filter(|_| fit.is_finite())
        });
        measured.ok_or(FitError::NoGrowth)
    }
}

fn pieces_in(models: &Variant) -> Result<Vec<KitPiece>, EditError> {
    if !engine::is_main_thread() {
        return Err(EditError::OtherThread);
    }
    let mut named: Vec<(Gd<Resource>, String, Mat3)> = Vec::new();
    if let Ok(library) = models.try_to::<Gd<MeshLibrary>>() {
        for &item in library.get_item_list().as_slice() {
            let Some(mesh) = library.get_item_mesh(item).map(Gd::upcast::<Resource>) else {
                continue;
            };
            let name =
                Some(library.get_item_name(item).to_string()).filter(|name| !name.is_empty());
            let basis = engine::to_affine(library.get_item_mesh_transform(item)).matrix3.into();
            named.push((mesh.clone(), name.unwrap_or_else(|| name_of(&mesh)), basis));
        }
    } else {
        let all = models.try_to::<AnyArray>().map_err(|_| EditError::NotAList)?;
        for model in all.iter_shared() {
            let model = model_in(&model)?;
            named.push((model.clone(), name_of(&model), Mat3::IDENTITY));
        }
    }
    let mut pieces: Vec<KitPiece> = Vec::new();
    for (model, name, basis) in named {
        match pieces.iter().find(|piece| piece.0.name == name) {
            Some(known) if known.0.resource == model => {}
            Some(_) => return Err(EditError::SameName(name)),
            None => pieces.push((Rc::new(Source::new(model, name)?), basis)),
        }
    }
    Ok(pieces)
}
