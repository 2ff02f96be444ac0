//! What a hollow model has inside once it is open: floors on joists, partitions, columns, and studs behind siding.
//!
//! These parts hold nothing of the model up, so they are added once its own fate is known. Each goes a
//! while after the sky has reached it, or with the wall that carries it.

mod columns;
mod floors;
mod storeys;
mod walls;

use glam::{Mat3, Vec2, Vec3};

use super::debris::box_faces;
use super::entrance::Entrance;
use super::plan::{Plan, Space, space_at};
use super::{Building, Class, Facet, Finish, Lifetime, NEVER, ORDERS, Part, Ruin, Stuff};
use crate::math::Bounds;
use crate::model::Kind;

/// The most parts, so that every number still fits in 16 bits.
const MAX_PARTS: usize = 14_000;
const FACES: usize = 12;
/// Floors and partitions end this many meters behind the outer face of a wall.
const INSET: f32 = 0.11;
/// The rain starts to work on what is under a roof no sooner than this.
const FIRST_RAIN: f32 = 0.14;

type Values = [f32; ORDERS];

pub struct InteriorBuilder<'a> {
    building: Building<'a>,
    plan: &'a Plan,
    entrances: &'a [Entrance],
    ruin: &'a mut Ruin,
    facets: &'a mut Vec<Facet>,
    /// How many more parts there may be.
    room: usize,
    /// The triangle whose material the present house's parts are drawn with.
    source: u32,
}

/// A box.
struct Member {
    center: Vec3,
    /// Half of each side.
    sides: [Vec3; 3],
    /// It is cut off level at this height.
    top: f32,
    class: Class,
    stuff: Stuff,
    supports: Vec<u32>,
    /// When it would go if its supports stayed.
    values: Values,
}

/// It adds at most `room` triangles.
pub fn add(
    building: Building,
    (plan, entrances): (&Plan, &[Entrance]),
    room: usize,
    ruin: &mut Ruin,
    facets: &mut Vec<Facet>,
) {
    let mut houses = plan.houses();
    houses.retain(|_| building.shape.soup.model.stacking.is_none());
    let (all, mut left) =
        ((room / FACES).min(MAX_PARTS), houses.iter().map(Vec::len).sum::<usize>());
    let mut builder =
        InteriorBuilder { building, plan, entrances, ruin, facets, room: 0, source: 0 };
    let mut spare = all;
    for house in houses {
        let share = spare * house.len() / left;
        builder.room = share;
        builder.furnish(&house);
        (spare, left) = (spare - (share - builder.room), left - house.len());
    }
}

impl InteriorBuilder<'_> {
    fn furnish(&mut self, house: &[usize]) -> Option<()> {
        let mut floors = Vec::from_iter(house.iter().map(|&node| self.plan.floors[node]));
        floors.sort_by(f32::total_cmp);
        let ground = floors[floors.len() / 2];
        let storeys = storeys::find(self, house, ground);
        let walls = self.wall_faces(storeys.first()?);
        self.source = self.usual_wall(&walls)?;
        let is_concrete = self.building.kinds[self.source as usize] == Kind::Concrete;
        let stuff = if is_concrete || storeys.len() > 5 { Stuff::Slab } else { Stuff::Boards };
        let (ceilings, floors) = floors::add_all(self, &storeys, stuff);
        if stuff == Stuff::Slab {
            columns::add_all(self, &storeys, &floors);
        }
        walls::add_partitions(self, &storeys, &ceilings);
        storeys.iter().for_each(|storey| walls::add_studs(self, storey));
        Some(())
    }

    fn is_hollow(&self, node: usize, height: f32) -> bool {
        let point = self.plan.point(node).with_y(height);
        space_at(self.building.shape, &self.plan.lattice, point) == Space::Hollow
    }

    /// The way to the back of the model's outer face, and that triangle.
    fn to_shell(&self, from: Vec3, way: Vec3, range: f32) -> Option<(f32, usize)> {
        let shape = self.building.shape;
        let is_back = |face: usize| shape.soup.triangles[face].normal.dot(way) > 0.0;
        let hit = shape.rays.first_hit_where(from, way, range, is_back)?;
        Some((hit.distance, hit.triangle))
    }

    /// Where a storey's walls are at waist height, a cell apart: the point, the way out, and the triangle.
    fn wall_faces(&self, storey: &storeys::Storey) -> Vec<(Vec3, Vec3, usize)> {
        let lattice = &self.plan.lattice;
        let sides =
            storey.nodes.iter().flat_map(|&node| super::plan::STEPS.map(|step| (node, step)));
        let outer = sides.filter(|&(node, step)| !storey.has(lattice.beside(node, step)));
        let face = |(node, step): (usize, glam::IVec2)| {
            let from = self.plan.point(node).with_y(storey.height + storeys::PROBE);
            let way = lattice.way(step.as_vec2());
            let (distance, face) = self.to_shell(from, way, 2.0 * lattice.cell)?;
            Some((from + way * distance, way, face))
        };
        outer.filter_map(face).collect()
    }

    /// An opaque one of the kind that most of them have.
    fn usual_wall(&self, walls: &[(Vec3, Vec3, usize)]) -> Option<u32> {
        let Building { shape, kinds, .. } = self.building;
        let is_usable = |&face: &usize| {
            let own = &shape.soup.triangles[face];
            !matches!(kinds[face], Kind::Glass | Kind::Unaged)
                && !shape.soup.material(own).see_through
                && !shape.soup.model.pieces[own.piece as usize].placed.is_flattened()
        };
        let faces = Vec::from_iter(walls.iter().map(|wall| wall.2).filter(is_usable));
        let mut counts = [0; Kind::ALL.len()];
        faces.iter().for_each(|&face| counts[kinds[face] as usize] += 1);
        faces.iter().max_by_key(|&&face| counts[kinds[face] as usize]).map(|&face| face as u32)
    }

    /// A level rectangle round `center` that reaches at most `reach` meters back and on along each of the
    /// lattice's axes, and stays inside the walls. Gives its middle and half of its size.
    fn fitted(&self, center: Vec3, reach: [Vec2; 2]) -> Option<(Vec3, Vec2)> {
        let lattice = &self.plan.lattice;
        let [mut back, mut on] = [(reach[0], -1.0), (reach[1], 1.0)].map(|(wanted, sign)| {
            Vec2::from([0, 1].map(|axis| {
                let hit = self.to_shell(center, lattice.axes[axis] * sign, wanted[axis] + INSET);
                hit.map_or(wanted[axis], |hit| hit.0 - INSET)
            }))
        });
        for _ in 0..4 {
            let corners = [-back, Vec2::new(on.x, -back.y), on, Vec2::new(-back.x, on.y)];
            let is_out = |corner: &&Vec2| {
                let (way, length) = lattice.way(**corner).normalize_and_length();
                self.to_shell(center, way, length + 0.3 * INSET).is_some()
            };
            let Some(&out) = corners.iter().find(is_out) else {
                let half = (back + on) / 2.0;
                return (half.min_element() > 0.02)
                    .then(|| (center + lattice.way(on - half), half));
            };
            back = Vec2::select(out.cmplt(Vec2::ZERO), back * 0.65, back);
            on = Vec2::select(out.cmpgt(Vec2::ZERO), on * 0.65, on);
        }
        None
    }

    /// The model's part that is nearest to a point in a wall.
    fn wall_at(&self, point: Vec3) -> Option<u32> {
        self.ruin.nearest(point, 0.6).map(|face| face.part)
    }

    /// When the model's own parts over a point have gone.
    fn rain_at(&self, point: Vec3) -> Values {
        let mut rain = [FIRST_RAIN; ORDERS];
        for part in self.ruin.parts_on_ray(point, Vec3::Y) {
            rain = std::array::from_fn(|order| {
                rain[order].max(self.ruin.values[part][order].min(1.1))
            });
        }
        rain
    }

    /// It goes with the first of its supports. Gives its number.
    fn push(&mut self, member: Member) -> Option<u32> {
        self.room = self.room.checked_sub(1)?;
        let Member { center, sides, top, class, stuff, supports, values } = member;
        let (number, basis) =
            (self.ruin.parts.len() as u32, Mat3::from_cols(sides[0], sides[1], sides[2]));
        // A partition's slanted foot ends at the floor.
        let floor = if class == Class::Wall {
            self.plan.floors[self.plan.lattice.nearest(center)]
        } else {
            f32::MIN
        };
        let place = |corner: Vec3| {
            (center + basis * corner).max(Vec3::MIN.with_y(floor)).min(Vec3::MAX.with_y(top))
        };
        let faces = Vec::from_iter(box_faces(place, basis.determinant() < 0.0));
        let source = &self.building.shape.soup.triangles[self.source as usize];
        let finish = if class == Class::Rafter && stuff != Stuff::Slab {
            Finish::Timber
        } else {
            Finish::Lining
        };
        self.facets.extend(faces.iter().map(|&points| Facet {
            stuff,
            ..Facet::added(points, self.source, number, finish, [center, source.center()])
        }));
        let by_length = |a: &Vec3, b: &Vec3| a.length().total_cmp(&b.length());
        let thinnest = sides.into_iter().min_by(by_length).unwrap_or(Vec3::Y).normalize_or(Vec3::Y);
        let part = Part {
            is_interior: true,
            kind: if stuff == Stuff::Slab {
                Kind::Concrete
            } else if class == Class::Wall {
                Kind::Plaster
            } else {
                Kind::Wood
            },
            bounds: Bounds::of(faces.iter().flatten().copied()),
            volume: 8.0 * basis.determinant().abs(),
            normal: if thinnest.y < 0.0 { -thinnest } else { thinnest },
            front: sides
                .into_iter()
                .max_by(by_length)
                .unwrap_or(Vec3::Z)
                .with_y(0.0)
                .normalize_or(Vec3::Z),
            center,
            donor: self.source,
            ..Part::new(source.piece, class, Lifetime::Usual)
        };
        let is_kept = part.bias(self.building.shape.soup.model) <= -0.5;
        let values = std::array::from_fn(|order| {
            let held = supports.iter().map(|&support| self.ruin.values[support as usize][order]);
            held.fold(if values[order] >= 1.0 || is_kept { NEVER } else { values[order] }, f32::min)
        });
        self.ruin.append(part, faces, values, &supports);
        Some(number)
    }
}
