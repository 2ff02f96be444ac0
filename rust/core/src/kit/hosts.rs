//! Proposes each piece's part in a kit's vines, and measures how well one piece's vines fit another.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::{PieceShape, Profile};
use crate::bake::{Site, bake};
use crate::mesh::wall::Wall;
use crate::model::Model;
use crate::parts::Ruin;
use crate::ranking::Ranking;
use crate::vine::{Growth, Settings, Sides, blocking, grow};

/// Vine that is farther than this from its piece floats, in meters.
pub const FLOAT_DISTANCE: f32 = 0.3;
/// A fit may float this many percentage points more than its host.
const SLACK: f32 = 10.0;
/// A proposed fit stretches within these bounds, between walls that fill their outlines this much alike.
const STRETCH: std::ops::RangeInclusive<f32> = 0.5..=1.5;
const ALIKE: f32 = 0.04;
/// The share of the vine that a proposed fit may lay over glass and doors.
const MAX_BLOCKING: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Host,
    Variant,
    Trim,
    Pending,
    None,
    #[default]
    Unmapped,
}

/// The percentages of a vine that float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    pub on_host: f32,
    pub on_piece: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proposal {
    pub role: Role,
    /// For a variant: its host's number, the transform from that, and how well it does.
    pub loan: Option<(usize, Affine3A, Fit)>,
}

/// A piece that has been baked and overgrown to be measured.
pub struct Specimen<'a> {
    model: &'a Model,
    site: std::sync::Arc<Site>,
    settings: Settings,
    growth: Option<Growth>,
}

impl Role {
    /// In the order of the public constants.
    pub const ALL: [Role; 6] =
        [Role::Host, Role::Variant, Role::Trim, Role::Pending, Role::None, Role::Unmapped];

    /// What a piece is by its shape, if it borrows nothing.
    pub fn of(profile: &Profile) -> Role {
        match profile.body {
            PieceShape::Wall(_) | PieceShape::Block => Role::Host,
            PieceShape::Trim => Role::Trim,
            PieceShape::Other => Role::None,
        }
    }
}

impl Fit {
    /// `fit` leads from the host's space to the piece's.
    pub fn measure(growth: &Growth, host: &Ruin, piece: &Ruin, fit: Affine3A) -> Fit {
        let floating = |ruin: &Ruin, place: Affine3A| {
            let points = points_of(growth, place);
            let afloat =
                points.iter().filter(|&&point| ruin.nearest(point, FLOAT_DISTANCE).is_none());
            100.0 * afloat.count() as f32 / points.len().max(1) as f32
        };
        Fit { on_host: floating(host, Affine3A::IDENTITY), on_piece: floating(piece, fit) }
    }

    pub fn is_rejected(self) -> bool {
        self.on_piece > self.on_host + SLACK
    }
}

impl<'a> Specimen<'a> {
    /// `None` if the model can't be baked.
    pub fn new(model: &'a Model, profile: &Profile) -> Option<Specimen<'a>> {
        let site = bake(model).ok()?.site;
        let sides = profile.wall().map_or(Sides::All, |wall| Sides::Only(wall.front));
        let settings = Settings { sides, weeds: false, ..Settings::default() };
        let growth = grow(model, &site, &settings, None).ok();
        Some(Specimen { model, site, settings, growth })
    }

    /// `None` if nothing grows on this one.
    pub fn lend(&self, piece: &Specimen, fit: Affine3A) -> Option<Fit> {
        Some(Fit::measure(self.growth.as_ref()?, &self.site.ruin, &piece.site.ruin, fit))
    }

    /// Whether its vines leave the piece's doors and glass clear, and no gap where the piece has none.
    fn suits(&self, piece: &Specimen, fit: Affine3A) -> bool {
        let points =
            self.growth.iter().flat_map(|growth| points_of(growth, fit)).collect::<Vec<_>>();
        let (share, openings) = blocking(piece.model, &piece.site, &piece.settings, &points);
        share <= MAX_BLOCKING && openings == blocking(self.model, &self.site, &self.settings, &[]).1
    }
}

/// One for each model. Of walls that fit each other, the squarest is the host.
pub fn propose(models: &[Model]) -> Vec<Proposal> {
    let profiles: Vec<Profile> = models.par_iter().map(Profile::of).collect();
    let mut proposals: Vec<Proposal> =
        profiles.iter().map(|profile| Proposal { role: Role::of(profile), loan: None }).collect();
    let mut walls: Vec<(usize, Wall, Specimen)> = (profiles.par_iter().enumerate())
        .filter_map(|(at, profile)| {
            Some((at, profile.wall()?, Specimen::new(&models[at], profile)?))
        })
        .collect();
    let oblong = |wall: &Wall| wall.size().max_element() / wall.size().min_element();
    walls.sort_rising(|own| oblong(&own.1));
    for (rank, (piece, wall, specimen)) in walls.iter().enumerate() {
        let hosts = walls[..rank].iter().filter(|host| proposals[host.0].role == Role::Host);
        let loans = hosts.filter_map(|(host, host_wall, host_specimen)| {
            let stretch = (wall.size() / host_wall.size()).to_array();
            let is_alike = stretch.iter().all(|by| STRETCH.contains(by))
                && (wall.fill - host_wall.fill).abs() <= ALIKE;
            let fit = is_alike.then(|| host_wall.fit_to(wall))?;
            let measured = host_specimen.lend(specimen, fit)?;
            (!measured.is_rejected() && host_specimen.suits(specimen, fit))
                .then_some((*host, fit, measured))
        });
        if let Some(loan) = loans.min_by(|a, b| a.2.on_piece.total_cmp(&b.2.on_piece)) {
            proposals[*piece] = Proposal { role: Role::Variant, loan: Some(loan) };
        }
    }
    proposals
}

/// The middles of its leaves and the nodes of its stems.
fn points_of(growth: &Growth, place: Affine3A) -> Vec<Vec3> {
    let nodes = growth.vines.stems.iter().flat_map(|stem| &stem.nodes).map(|node| node.point);
    let leaves = growth.vines.leaves.iter().map(|leaf| leaf.center());
    nodes.chain(leaves).map(|point| place.transform_point3(point)).collect()
}
