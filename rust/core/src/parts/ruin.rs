//! The parts of a model, as the CPU keeps them.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::fate::{ANY_SIDE, Bonds, Supports, break_values, flights};
use super::panes::{drop_posters, shatters_at};
use super::remains::HeapRoom;
use super::{Aftermath, Grounds};
use super::{Building, Facet, Finish, Flight, NEVER, ORDERS, Part};
use crate::math::Bounds;
use crate::mesh::Rays;

/// The blocks of a house, in meters. Larger blocks make somewhat larger rubble.
const HOUSE_BLOCK: f32 = 0.9;

#[derive(Serialize, Deserialize)]
pub struct Ruin {
    pub parts: Vec<Part>,
    pub flights: Vec<Flight>,
    /// For each part and order, the value of `missing` past which nothing of it shows. A pane is gone
    /// when it shatters, which may be sooner: see [`Ruin::goes_at`].
    pub values: Vec<[f32; ORDERS]>,
    /// The size of its stones, 1 for a house.
    pub stone_scale: f32,
    /// For each order, the value of `missing` past which its first part is gone.
    pub openings: [f32; ORDERS],
    /// `None`, and no aftermath, if nothing may be added to the model.
    pub grounds: Option<Grounds>,
    pub aftermaths: Vec<Aftermath>,
    pub(super) supports: Supports,
    /// For each part, counterclockwise seen from the front.
    faces: Vec<Vec<[Vec3; 3]>>,
    /// The user's own visible surface, triangle by triangle.
    skin: Vec<SkinFace>,
    /// Over `skin`. A stored ruin makes it when it is first asked.
    #[serde(skip)]
    rays: OnceLock<Rays>,
    /// The same over the interior, by its parts' numbers.
    #[serde(skip)]
    interior_rays: OnceLock<Rays>,
    /// These two are made at the first hit.
    #[serde(skip)]
    bonds: OnceLock<Bonds>,
    #[serde(skip)]
    pub(super) heap_room: OnceLock<HeapRoom>,
    /// Made at the first rain or snow.
    #[serde(skip)]
    pub(super) roofs: OnceLock<Vec<Vec<Vec3>>>,
}

/// A triangle of the user's own surface.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SkinFace {
    pub part: u32,
    /// Its place among that part's faces.
    face: u32,
    pub region: u32,
}

impl PartialEq for Ruin {
    fn eq(&self, other: &Ruin) -> bool {
        (&self.parts, &self.flights, &self.values, &self.supports, &self.faces)
            == (&other.parts, &other.flights, &other.values, &other.supports, &other.faces)
            && (&self.skin, &self.grounds, &self.aftermaths)
                == (&other.skin, &other.grounds, &other.aftermaths)
    }
}

impl Ruin {
    pub(super) fn new(building: Building, parts: Vec<Part>, facets: &[Facet], block: f32) -> Ruin {
        let (mut counts, mut skin) = (vec![0; parts.len()], Vec::new());
        facets.iter().for_each(|facet| counts[facet.part as usize] += 1);
        let mut faces = Vec::from_iter(counts.into_iter().map(Vec::with_capacity));
        for facet in facets {
            let own = &mut faces[facet.part as usize];
            if facet.finish == Finish::Skin && !parts[facet.part as usize].is_hidden {
                let region = building.regions.of(facet.source as usize) as u32;
                skin.push(SkinFace { part: facet.part, face: own.len() as u32, region });
            }
            own.push(facet.points);
        }
        let ((mut values, supports), rays) = rayon::join(
            || {
                let (supports, contacts) = Supports::new(building, &parts, facets, block);
                (
                    break_values(&building.shape.soup, &parts, (&supports, &contacts), block),
                    supports,
                )
            },
            || rays_over(&skin, &faces).into(),
        );
        drop_posters(building.shape.soup.model, &parts, &mut values);
        let stone_scale = stone_scale(block);
        let (flights, grounds, aftermaths, interior_rays) = Default::default();
        let openings = [NEVER; ORDERS];
        Ruin {
            parts,
            flights,
            values,
            stone_scale,
            openings,
            grounds,
            aftermaths,
            supports,
            faces,
            skin,
            rays,
            interior_rays,
            bonds: OnceLock::new(),
            heap_room: OnceLock::new(),
            roofs: OnceLock::new(),
        }
    }

    /// Adds a part that needs all of its supports.
    pub(super) fn append(
        &mut self,
        part: Part,
        faces: Vec<[Vec3; 3]>,
        values: [f32; ORDERS],
        supports: &[u32],
    ) {
        self.supports.append(supports);
        self.parts.push(part);
        self.faces.push(faces);
        self.values.push(values);
    }

    /// Works out what follows, once it has all of its parts and their values.
    pub(super) fn finish(&mut self, building: Building, block: f32) {
        self.flights = flights(building, &self.parts, &self.supports, block);
        for part in &mut self.parts {
            part.is_protected = part.bias(building.shape.soup.model) <= -1.0;
        }
        // A pane may have gone sooner since, with a slab.
        drop_posters(building.shape.soup.model, &self.parts, &mut self.values);
        let first =
            |order: usize| self.values.iter().map(|values| values[order]).fold(NEVER, f32::min);
        self.openings = std::array::from_fn(first);
    }

    pub(super) fn bonds(&self) -> &Bonds {
        self.bonds.get_or_init(|| Bonds::new(&self.parts, &self.supports))
    }

    /// All that touch it.
    pub(crate) fn neighbors_of(&self, part: usize) -> impl Iterator<Item = usize> {
        self.supports.neighbors[part].iter().map(|&other| other as usize)
    }

    /// From a point to a part's surface, if that is within `range`.
    pub(crate) fn distance_to(&self, part: usize, point: Vec3, range: f32) -> Option<f32> {
        let Bounds { min, max } = self.parts[part].bounds;
        if point.distance_squared(point.max(min).min(max)) >= range * range {
            return None;
        }
        Rays::distance_to(&self.faces[part], point, range)
    }

    pub(super) fn interior(&self) -> &Rays {
        self.interior_rays.get_or_init(|| {
            let added = (0..self.parts.len()).filter(|&part| self.parts[part].is_interior);
            Rays::of_points(
                added.flat_map(|part| self.faces[part].iter().map(move |&face| (part, face))),
            )
        })
    }

    /// Whether none of the parts that count, the interior's too, lies between two points.
    pub(super) fn connects(
        &self,
        from: Vec3,
        to: Vec3,
        counts: impl Fn(usize) -> bool + Copy,
    ) -> bool {
        let (way, length) = (to - from).normalize_and_length();
        self.first_hit(from, way, length, counts).is_none()
            && self.interior().first_hit_where(from, way, length, counts).is_none()
    }

    /// Those of the model's own.
    pub(super) fn parts_on_ray(&self, from: Vec3, way: Vec3) -> BTreeSet<usize> {
        let found = std::cell::RefCell::new(BTreeSet::new());
        self.first_hit(from, way, f32::MAX, |part| {
            found.borrow_mut().insert(part);
            false
        });
        found.into_inner()
    }

    /// A triangle's number is its place in the skin.
    fn skin(&self) -> &Rays {
        self.rays.get_or_init(|| rays_over(&self.skin, &self.faces))
    }

    pub fn stands(&self, part: usize, order: usize, missing: f32) -> bool {
        missing <= self.goes_at(part, order)
    }

    /// The value of `missing` past which it no longer stands.
    pub fn goes_at(&self, part: usize, order: usize) -> f32 {
        let shatters = self.parts[part].shattering.map(|number| shatters_at(number.into(), order));
        self.values[part][order].min(shatters.unwrap_or(NEVER))
    }

    /// The parts that it rests on or is fixed to; none if it stands on the ground.
    pub fn supports_of(&self, part: usize) -> impl Iterator<Item = usize> {
        self.supports.of[part]
            .iter()
            .filter(|support| support.sides & ANY_SIDE > 0)
            .map(|support| support.part as usize)
    }

    /// The same, but a glazing bar stays when its pane shatters, so a pane stands for what holds that.
    pub fn lasting_supports_of(&self, part: usize) -> BTreeSet<usize> {
        let (mut lasting, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut waiting: Vec<usize> = self.supports_of(part).collect();
        while let Some(support) = waiting.pop() {
            if self.parts[support].shattering.is_none() {
                lasting.insert(support);
            } else if seen.insert(support) {
                waiting.extend(self.supports_of(support));
            }
        }
        lasting
    }

    /// All of a part's triangles, the added ones too, counterclockwise seen from the front.
    pub fn faces_of(&self, part: usize) -> &[[Vec3; 3]] {
        &self.faces[part]
    }

    /// The face that is nearest, within `range` meters.
    pub fn nearest(&self, point: Vec3, range: f32) -> Option<SkinFace> {
        self.skin().search(point, range, |_| true).map(|face| self.skin[face])
    }

    /// The first face on a ray among the parts that count, and its distance.
    pub fn first_hit(
        &self,
        from: Vec3,
        way: Vec3,
        range: f32,
        counts: impl Fn(usize) -> bool,
    ) -> Option<(SkinFace, f32)> {
        let hit = self
            .skin()
            .first_hit_where(from, way, range, |face| counts(self.skin[face].part as usize));
        hit.map(|hit| (self.skin[hit.triangle], hit.distance))
    }

    /// Each face of the user's own surface, with its corners.
    pub fn skin_faces(&self) -> impl Iterator<Item = (SkinFace, [Vec3; 3])> {
        self.skin.iter().map(|face| (*face, self.faces[face.part as usize][face.face as usize]))
    }

    /// Calls `visit` with each part that has surface within `range`, once or more.
    pub(crate) fn each_near(&self, point: Vec3, range: f32, mut visit: impl FnMut(usize)) {
        self.skin().each_near(point, range, |_, face| visit(self.skin[face].part as usize));
    }
}

fn rays_over(skin: &[SkinFace], faces: &[Vec<[Vec3; 3]>]) -> Rays {
    Rays::of_each(skin.len(), |at| (at, faces[skin[at].part as usize][skin[at].face as usize]))
}

/// How much larger than a house's the stones of a building with such blocks are.
fn stone_scale(block: f32) -> f32 {
    let ratio = block / HOUSE_BLOCK;
    ratio.min(libm::powf(ratio, 0.45))
}
