//! One cut at one size of block: closes each patch, and gathers the patches into parts.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::cells::Cells;
use super::closing::{Body, Closer, ClosingFace};
use super::inside::Inside;
use super::patches::CutPatches;
use super::{Cut, to_cut};
use crate::math::Bounds;
use crate::mesh::Regions;
use crate::parts::Stuff;
use crate::parts::sorting::{Assignment, Sorting};
use crate::parts::zones::Zone;
use crate::parts::{Building, Class, Facet, Finish, Lifetime, Part};
use crate::random::Dice;
use crate::surface::Kind;

/// Covering the open backs of whole shells takes at most this share of the budget.
const SHELL_SHARE: f32 = 0.2;
/// Patches get their facets this many at a time, so that those are never in memory twice.
const BATCH: usize = 256;
const SAMPLED: usize = 7;
const LEAST_SAMPLE: usize = 30;

/// A patch with the faces that close it.
struct Solid<'a> {
    members: &'a [usize],
    /// Its largest fragment.
    main: usize,
    faces: Vec<ClosingFace>,
}

/// A cut whose patches are not closed yet.
pub struct Trial<'a> {
    building: Building<'a>,
    sorting: &'a Sorting,
    patches: CutPatches,
    block: f32,
    budget: usize,
}

impl<'a> Trial<'a> {
    pub fn new(building: Building<'a>, sorting: &'a Sorting, block: f32, budget: usize) -> Self {
        let bounds = building.shape.soup.bounds;
        let cells = Cells::new(&to_cut(building, sorting), block, bounds, super::joints(building));
        let patches = CutPatches::new(building, sorting, &cells, block);
        Trial { building, sorting, patches, block, budget }
    }

    /// About how many triangles it would add, by closing one patch in [`SAMPLED`]. `None` if those are too few.
    pub fn estimate(&self) -> Option<f32> {
        let Trial { patches, sorting, .. } = self;
        let is_cut = |&number: &usize| {
            let source = patches.fragments[patches.members[number][0]].source;
            matches!(sorting.assignments[source as usize], Assignment::Cut(_))
        };
        let (cut, whole): (Vec<_>, Vec<_>) = (0..patches.members.len()).partition(is_cut);
        let faces = |all: &[usize]| {
            let some = all.par_iter().step_by(SAMPLED).map(|&at| self.solid(at).faces.len());
            (some.sum::<usize>() * all.len()) as f32 / all.len().div_ceil(SAMPLED).max(1) as f32
        };
        let skin = patches.triangle_count() - self.building.shape.soup.triangles.len();
        (cut.len() >= LEAST_SAMPLE * SAMPLED).then(|| {
            skin as f32 + faces(&cut) + faces(&whole).min(self.budget as f32 * SHELL_SHARE)
        })
    }

    fn solid(&self, number: usize) -> Solid<'_> {
        let Trial { building, sorting, ref patches, block, budget } = *self;
        let (members, fragments) = (&patches.members[number], &patches.fragments);
        let closer = Closer { patches, inside: &Inside::new(building, sorting, block), block };
        let largest =
            members.iter().max_by(|a, b| fragments[**a].area.total_cmp(&fragments[**b].area));
        let main = largest.copied().unwrap_or(members[0]);
        let source = fragments[main].source as usize;
        let body = body_of(building, sorting, source).filter(|_| budget > 0);
        let close = |body| closer.close(members, source, body, &mut Dice::new(number as u64));
        Solid { members, main, faces: body.map(close).unwrap_or_default() }
    }

    pub fn finish(&self) -> Cut {
        let all = (0..self.patches.members.len()).into_par_iter();
        gather(self, all.map(|number| self.solid(number)).collect())
    }
}

fn gather(trial: &Trial, mut solids: Vec<Solid>) -> Cut {
    let Trial { building, sorting, ref patches, block, budget } = *trial;
    let (soup, fragments) = (&building.shape.soup, &patches.fragments);
    let assignment = |solid: &Solid| sorting.assignments[fragments[solid.main].source as usize];
    // Tiles first, since those are seen from below.
    let mut shells: Vec<&mut Solid> = solids
        .iter_mut()
        .filter(|solid| matches!(assignment(solid), Assignment::Whole(_)))
        .collect();
    shells.sort_by_key(|solid| {
        (building.kinds[fragments[solid.main].source as usize] != Kind::Roof, solid.faces.len())
    });
    let mut room = (budget as f32 * SHELL_SHARE) as usize;
    for solid in shells {
        match room.checked_sub(solid.faces.len()) {
            Some(left) => room = left,
            None => solid.faces.clear(),
        }
    }

    let blocks = same_block(building, patches, &solids, |solid| {
        matches!(assignment(solid), Assignment::Cut(_))
    });
    let (mut parts, mut numbers) = (sorting.whole.clone(), vec![None; blocks.count]);
    let part_of: Vec<u32> = (solids.iter().enumerate())
        .map(|(number, solid)| match assignment(solid) {
            Assignment::Whole(part) => part,
            Assignment::Cut(zone) => *numbers[blocks.of(number)].get_or_insert_with(|| {
                let piece = soup.triangles[fragments[solid.main].source as usize].piece;
                let class = if zone == Zone::Roof { Class::Roof } else { Class::Wall };
                parts.push(Part::new(piece, class, Lifetime::Usual));
                parts.len() as u32 - 1
            }),
        })
        .collect();
    let linings = usual_walls(building, sorting);
    let facets_of = |(solid, &part): (&Solid, &u32)| {
        let (main, points) = (&fragments[solid.main], patches.points(solid.main));
        let anchor = [points.iter().sum::<glam::Vec3>() / points.len() as f32; 2];
        let skin = solid.members.iter().flat_map(move |&index| {
            let source = fragments[index].source;
            let skin = move |points| Facet::added(points, source, part, Finish::Skin, anchor);
            patches.triangles(index).map(skin)
        });
        let faces = solid.faces.iter();
        let source = main.source as usize;
        let zone = if let Assignment::Cut(zone) = assignment(solid) { Some(zone) } else { None };
        let is_concrete =
            building.kinds[source].is_mineral() || soup.triangles[source].normal.y > 0.99;
        let usual = linings[soup.triangles[source].piece as usize]
            .filter(|_| is_plain_wall(building, sorting, source));
        let source = usual.map_or(main.source, |usual| usual as u32);
        let anchor = usual.map_or(anchor, |usual| [soup.triangles[usual].center(); 2]);
        skin.chain(faces.map(move |&(points, finish)| {
            let (finish, stuff) = match (finish, zone) {
                (Finish::Timber, _) => (Finish::Core, Stuff::Rebar),
                (Finish::Lining, Some(Zone::Wall)) => (finish, Stuff::InnerWall),
                (Finish::Lining, Some(Zone::Roof)) if !is_concrete => (finish, Stuff::Boards),
                (Finish::Lining, Some(_)) => (finish, Stuff::Slab),
                _ => (finish, Stuff::Own),
            };
            Facet { stuff, ..Facet::added(points, source, part, finish, anchor) }
        }))
        .collect::<Vec<_>>()
    };
    let mut facets = Vec::new();
    for (solids, parts) in solids.chunks(BATCH).zip(part_of.chunks(BATCH)) {
        let all: Vec<_> = solids.par_iter().zip(parts).map(facets_of).collect();
        facets.extend(all.into_iter().flatten());
    }
    Cut { facets, parts, block }
}

fn is_plain_wall(building: Building, sorting: &Sorting, triangle: usize) -> bool {
    building.is_palette[triangle] && body_of(building, sorting, triangle) >= Some(Body::Masonry)
}

/// For each piece, a triangle of its most usual flat wall color. That lines all of its walls of flat
/// color, or the inside would be a patchwork of the trim outside.
fn usual_walls(building: Building, sorting: &Sorting) -> Vec<Option<usize>> {
    let soup = &building.shape.soup;
    let mut areas: BTreeMap<(u32, u32), (f32, usize)> = BTreeMap::new();
    for (index, triangle) in soup.triangles.iter().enumerate() {
        if is_plain_wall(building, sorting, index) {
            let (area, largest) =
                areas.entry((triangle.piece, building.swatches[index])).or_insert((0.0, index));
            *area += triangle.area * (0.1 + building.shape.openness[index]);
            *largest = if triangle.area > soup.triangles[*largest].area { index } else { *largest };
        }
    }
    let mut usual = vec![(0.0, None); soup.model.pieces.len()];
    for ((piece, _), (area, largest)) in areas {
        if area > usual[piece as usize].0 {
            usual[piece as usize] = (area, Some(largest));
        }
    }
    usual.into_iter().map(|entry| entry.1).collect()
}

fn body_of(building: Building, sorting: &Sorting, triangle: usize) -> Option<Body> {
    let soup = &building.shape.soup;
    let (kind, material) = (building.kinds[triangle], soup.material(&soup.triangles[triangle]));
    let placed = &soup.model.pieces[soup.triangles[triangle].piece as usize].placed;
    match sorting.assignments[triangle] {
        _ if material.see_through || matches!(kind, Kind::Glass | Kind::Unaged) => None,
        Assignment::Whole(_) if matches!(kind, Kind::Paving | Kind::Cloth | Kind::Plant) => None,
        Assignment::Whole(_) if material.double_sided || placed.is_flattened() => None,
        Assignment::Whole(_) => Some(Body::Shell),
        Assignment::Cut(_) if kind == Kind::Concrete => Some(Body::Concrete),
        Assignment::Cut(Zone::Wall) if kind.is_mineral() => Some(Body::Masonry),
        Assignment::Cut(_) => Some(Body::Slab),
    }
}

/// The two faces of a wall are separate patches. Those of one piece and cell that meet are one block.
fn same_block(
    building: Building,
    patches: &CutPatches,
    solids: &[Solid],
    is_cut: impl Fn(&Solid) -> bool,
) -> Regions {
    let mut in_cell: BTreeMap<(u32, u32), Vec<(usize, Bounds)>> = BTreeMap::new();
    for (number, solid) in solids.iter().enumerate().filter(|(_, solid)| is_cut(solid)) {
        let main = &patches.fragments[solid.main];
        let skin = solid.members.iter().flat_map(|&index| patches.points(index).iter().copied());
        // A bar that stands out of a break joins nothing.
        let added =
            solid.faces.iter().filter(|face| face.1 != Finish::Timber).flat_map(|face| face.0);
        let bounds = Bounds::of(skin.chain(added)).grown(0.01);
        let piece = building.shape.soup.triangles[main.source as usize].piece;
        in_cell.entry((piece, main.cell)).or_default().push((number, bounds));
    }
    let joins = in_cell.values().flat_map(|all| {
        let pairs = all
            .iter()
            .enumerate()
            .flat_map(|(at, one)| all[..at].iter().rev().take(32).map(move |other| (one, other)));
        pairs.filter(|(one, other)| one.1.touches(&other.1)).map(|(one, other)| (one.0, other.0))
    });
    Regions::new(solids.len(), joins)
}
