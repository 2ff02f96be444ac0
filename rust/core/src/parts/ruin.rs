//! The parts of a model, as the CPU keeps them.

use std::sync::OnceLock;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::debris::stone_scale;
use super::fate::{ANY_SIDE, Supports, break_values, flights};
use super::{Building, Facet, Finish, Flight, NEVER, ORDERS, Part};
use crate::mesh::Rays;

/// A search for the nearest part starts with this range in meters, and widens it fourfold.
const FIRST_RANGE: f32 = 0.0625;

#[derive(Serialize, Deserialize)]
pub struct Ruin {
    pub parts: Vec<Part>,
    pub flights: Vec<Flight>,
    /// For each part and order, the value of `missing` past which it is gone.
    pub values: Vec<[f32; ORDERS]>,
    /// The size of its stones, 1 for a house.
    pub stone_scale: f32,
    pub(super) supports: Supports,
    /// For each part, counterclockwise seen from the front.
    faces: Vec<Vec<[Vec3; 3]>>,
    /// The user's own visible surface, as each triangle's part and its place among that part's faces.
    skin: Vec<(u32, u32)>,
    /// Over `skin`. A stored ruin makes it when it is first asked.
    #[serde(skip)]
    rays: OnceLock<Rays>,
}

impl PartialEq for Ruin {
    fn eq(&self, other: &Ruin) -> bool {
        (&self.parts, &self.flights, &self.values, &self.supports, &self.faces)
            == (&other.parts, &other.flights, &other.values, &other.supports, &other.faces)
    }
}

impl Ruin {
    pub(super) fn new(building: Building, parts: Vec<Part>, facets: &[Facet], block: f32) -> Ruin {
        let (mut faces, mut skin) = (vec![Vec::new(); parts.len()], Vec::new());
        for facet in facets {
            let own = &mut faces[facet.part as usize];
            if facet.finish == Finish::Skin && !parts[facet.part as usize].is_hidden {
                skin.push((facet.part, own.len() as u32));
            }
            own.push(facet.points);
        }
        let ((values, flights, supports), rays) = rayon::join(
            || {
                let supports = Supports::new(building, &parts, facets, block);
                (
                    break_values(&building.shape.soup, &parts, &supports, block),
                    flights(building, &parts, &supports, block),
                    supports,
                )
            },
            || rays_over(&skin, &faces).into(),
        );
        let stone_scale = stone_scale(block);
        Ruin { parts, flights, values, stone_scale, supports, faces, skin, rays }
    }

    /// A triangle's number is its part's.
    pub(super) fn skin(&self) -> &Rays {
        self.rays.get_or_init(|| rays_over(&self.skin, &self.faces))
    }

    /// For each order, the value of `missing` past which its first part is gone.
    pub fn openings(&self) -> [f32; ORDERS] {
        std::array::from_fn(|order| self.values.iter().map(|it| it[order]).fold(NEVER, f32::min))
    }

    pub fn stands(&self, part: usize, order: usize, missing: f32) -> bool {
        missing <= self.values[part][order]
    }

    /// The parts that it rests on or is fixed to; none if it stands on the ground.
    pub fn supports_of(&self, part: usize) -> impl Iterator<Item = usize> {
        self.supports.of[part]
            .iter()
            .filter(|support| support.sides & ANY_SIDE > 0)
            .map(|support| support.part as usize)
    }

    /// All of a part's triangles, the added ones too, counterclockwise seen from the front.
    pub fn faces_of(&self, part: usize) -> &[[Vec3; 3]] {
        &self.faces[part]
    }

    /// The part whose surface is nearest, within `range` meters.
    pub fn nearest(&self, point: Vec3, range: f32) -> Option<usize> {
        let ranges =
            std::iter::successors(Some(FIRST_RANGE), |&last| (last < range).then_some(last * 4.0));
        ranges
            .take(14)
            .find_map(|tried| self.skin().nearest(point, tried.min(range)))
            .map(|found| found.1)
    }

    /// Calls `visit` with each part that has surface within `range`, once or more.
    pub(crate) fn each_near(&self, point: Vec3, range: f32, mut visit: impl FnMut(usize)) {
        self.skin().each_near(point, range, |_, part| visit(part));
    }
}

fn rays_over(skin: &[(u32, u32)], faces: &[Vec<[Vec3; 3]>]) -> Rays {
    let part_and_face = skin.iter().map(|&(part, face)| (part as usize, face as usize));
    Rays::of_points(part_and_face.map(|(part, face)| (part, faces[part][face])))
}
