//! A timber pergola at a door, with a climber planted on it.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Vec3};

use super::girth::thicken;
use super::host::{Door, Host};
use super::leaves::{LEAN, SHAPES};
use super::plant::{Foliage, Habit, Leaf, Node, Plants, Stem, Tint};
use super::stems::STEP;
use crate::look::{Look, packed_seed};
use crate::math::{Bounds, UNIT_CUBE, along_plane, turned};
use crate::random::Dice;

/// A pergola needs land this wet, and stands until the neglect passes this.
pub const MIN_WETNESS: f64 = 0.4;
pub const MAX_NEGLECT: f64 = 0.35;
/// The chance that a door has one, in hundredths.
pub const CHANCE: u32 = 35;
/// A growth has at most this many.
pub const MAX_PERGOLAS: usize = 256;

/// In meters: a post's side, its gap from the doorway, the way between the two pairs of posts, and how
/// far beams and rafters run on past them.
const POST: f32 = 0.15;
const SIDE_GAP: f32 = 0.42;
const DEPTH: f32 = 1.35;
const OVERHANG: f32 = 0.34;
/// The beams' undersides above the threshold.
const CLEAR_HEIGHT: f32 = 2.58;
/// How far the climber hangs below them over the path.
const HANG: f32 = 0.14;
/// Thickness and height.
const BEAM: [f32; 2] = [0.09, 0.17];
const RAFTER: [f32; 2] = [0.06, 0.13];
const RAFTERS: usize = 5;
const BRACE: f32 = 0.36;
/// It stands this far from the wall, or as much farther as an eave or a porch needs, up to the second.
const FROM_WALL: [f32; 2] = [0.34, 2.2];
/// The climber: the rise of one turn round a post, its runs over the top, and its cards' sides.
const TWINE: f32 = 0.62;
const RUNS: usize = 8;
const RUN_STEPS: [f32; 2] = [6.0, 17.0];
const LEAF_SIZE: [f32; 2] = [0.14, 0.22];
const BLOSSOM_SIZE: [f32; 2] = [0.24, 0.38];

#[derive(Clone, Debug, PartialEq)]
pub struct Pergola {
    /// Each takes a cube of side 1 round the origin to a timber, whose grain runs along Y.
    pub posts: [Affine3A; 4],
    pub rails: Vec<Affine3A>,
    pub climber: Plants,
}

/// Whether the pergola of this number stands. `shaders/vine.gdshaderinc` decides it the same way.
pub fn stands(number: usize, look: &Look) -> bool {
    let mut bits = u32::from(packed_seed(look.seed)) * MAX_PERGOLAS as u32 + number as u32 + 1;
    for _ in 0..2 {
        bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    }
    is_tended(look) && (bits >> 16) % 100 < CHANCE
}

pub fn is_tended(look: &Look) -> bool {
    look.neglect() <= MAX_NEGLECT && look.land.wetness() >= MIN_WETNESS
}

/// One for each outer ground-floor door that has room for it.
pub fn build(host: &Host, leaf_size: f32, dice: &mut Dice) -> Vec<Pergola> {
    let outer = host.doors.iter().filter(|door| {
        door.is_on_ground_floor && host.front.is_none_or(|front| front.dot(door.normal) > 0.5)
    });
    let (mut pergolas, mut taken) = (Vec::new(), Vec::new());
    for door in outer.take(MAX_PERGOLAS) {
        let gaps = (0..)
            .map(|step| FROM_WALL[0] + step as f32 * 0.15)
            .take_while(|&gap| gap <= FROM_WALL[1]);
        let Some(frame) = gaps.map(|gap| Frame::new(door, gap)).find(|frame| frame.has_room(host))
        else {
            continue;
        };
        let (posts, rails) = (frame.posts(host), frame.rails());
        let timbers = || posts.iter().chain(&rails).map(corners);
        let bounds = Bounds::of(timbers().flatten());
        if timbers().all(|corners| host.may_build(&corners))
            && !taken.iter().any(|other| bounds.touches(other))
        {
            taken.push(bounds);
            pergolas.push(Pergola {
                climber: frame.climber(host, &posts, leaf_size, dice),
                posts,
                rails,
            });
        }
    }
    pergolas
}

fn corners(timber: &Affine3A) -> [Vec3; 8] {
    UNIT_CUBE.corners().map(|corner| timber.transform_point3(corner))
}

/// A space with x across the door, y up from its threshold and z out from the middle of the posts.
struct Frame {
    place: Affine3A,
    half_width: f32,
    height: f32,
}

impl Frame {
    fn new(door: &Door, from_wall: f32) -> Frame {
        let axes = Mat3::from_cols(door.across(), Vec3::Y, door.normal);
        Frame {
            place: Affine3A::from_mat3_translation(
                axes,
                door.sill + door.normal * (from_wall + DEPTH / 2.0),
            ),
            half_width: door.width / 2.0 + SIDE_GAP,
            height: CLEAR_HEIGHT.max(door.height.min(3.5) + 0.1),
        }
    }

    fn at(&self, x: f32, y: f32, z: f32) -> Vec3 {
        self.place.transform_point3(Vec3::new(x, y, z))
    }

    fn top(&self) -> f32 {
        self.height + BEAM[1] + RAFTER[1] * 0.6
    }

    /// Whether it stands in the open, with nothing through its timbers.
    fn has_room(&self, host: &Host) -> bool {
        let (x, z) = (self.half_width + OVERHANG, DEPTH / 2.0 + OVERHANG);
        let rings =
            [self.height - 0.05, self.height + 0.1, self.top() + 0.1].into_iter().all(|y| {
                let [a, b, c, d] =
                    [(-x, -z), (x, -z), (x, z), (-x, z)].map(|(x, z)| self.at(x, y, z));
                [(a, b), (b, c), (c, d), (d, a), (a, c), (b, d)]
                    .into_iter()
                    .all(|(from, to)| host.rays.connects(from, to))
            });
        let posts = self
            .corners()
            .into_iter()
            .all(|(x, z)| host.rays.connects(self.at(x, 0.6, z), self.at(x, self.top(), z)));
        let is_open = |(x, z): (f32, f32)| {
            host.rays.connects(self.at(x, self.height, z), self.at(x, self.top() + 0.1, z))
        };
        rings
            && posts
            && [(-x, -z), (0.0, -z), (x, -z)].into_iter().all(is_open)
            && host.rays.is_clear(self.at(0.0, 1.0, DEPTH / 2.0), Vec3::Y, f32::MAX)
    }

    fn corners(&self) -> [(f32, f32); 4] {
        [(-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
            .map(|(x, z)| (x * self.half_width, z * DEPTH / 2.0))
    }

    fn posts(&self, host: &Host) -> [Affine3A; 4] {
        self.corners().map(|(x, z)| {
            let foot = -host.clearance(self.at(x, 0.0, z)) - 0.05;
            self.timber(
                Vec3::new(x, foot.min(0.5), z),
                Vec3::new(x, self.height + BEAM[1] * 0.8, z),
                [POST; 2],
            )
        })
    }

    /// Two beams that run out from the door, rafters across them, and knee braces.
    fn rails(&self) -> Vec<Affine3A> {
        let (x, z) = (self.half_width, DEPTH / 2.0);
        let (beam, rafter) = (self.height + BEAM[1] / 2.0, self.top() - RAFTER[1] / 2.0);
        let mut rails = Vec::new();
        for side in [-1.0, 1.0] {
            let ends = [-1.0, 1.0].map(|end| Vec3::new(side * x, beam, end * (z + OVERHANG)));
            rails.push(self.timber(ends[0], ends[1], BEAM));
            for end in [-1.0, 1.0] {
                let knee = Vec3::new(side * x, self.height - BRACE, end * z);
                rails.push(self.timber(
                    knee,
                    Vec3::new(side * x, beam, end * (z - BRACE - 0.07)),
                    [0.055; 2],
                ));
            }
        }
        for number in 0..RAFTERS {
            let along = (z + OVERHANG * 0.5) * (2.0 * number as f32 / (RAFTERS - 1) as f32 - 1.0);
            let ends = [-1.0, 1.0].map(|side| Vec3::new(side * (x + OVERHANG), rafter, along));
            rails.push(self.timber(ends[0], ends[1], RAFTER));
        }
        rails
    }

    fn timber(&self, from: Vec3, to: Vec3, [thickness, height]: [f32; 2]) -> Affine3A {
        let (grain, length) = (to - from).normalize_and_length();
        let level = grain.cross(Vec3::Y).try_normalize().unwrap_or(Vec3::X);
        let axes = Mat3::from_cols(level * thickness, grain * length, level.cross(grain) * height);
        self.place * Affine3A::from_mat3_translation(axes, from.midpoint(to))
    }

    fn climber(
        &self,
        host: &Host,
        posts: &[Affine3A; 4],
        leaf_size: f32,
        dice: &mut Dice,
    ) -> Plants {
        let mut plants = Plants::default();
        // Both outer posts, and one by the wall.
        for post in [0, 1, 2 + usize::from(dice.chance(0.5))] {
            let (x, z) = self.corners()[post];
            let foot = posts[post].transform_point3(Vec3::Y * -0.5).y - self.place.translation.y;
            let trunk = plants.stems.len();
            plants.stems.push(Stem {
                habit: Habit::Main,
                nodes: self.twine(x, z, foot, dice),
                parent: None,
            });
            let last = plants.stems[trunk].nodes.len() - 1;
            for _ in 0..RUNS {
                let nodes = self.run(plants.stems[trunk].nodes[last], Vec3::new(x, 0.0, z), dice);
                plants.stems.push(Stem { habit: Habit::Shoot, nodes, parent: Some((trunk, last)) });
            }
        }
        thicken(&mut plants.stems);
        for stem in &plants.stems {
            for pair in stem.nodes.windows(2) {
                plants.leaves.extend(self.foliage(pair, stem.habit, leaf_size, dice));
            }
        }
        plants.leaves.retain(|leaf| {
            let corners = leaf.corners();
            let to_frame = self.place.inverse();
            let is_in_way = |&corner: &Vec3| {
                let at = to_frame.transform_point3(corner);
                at.x.abs() < self.half_width - SIDE_GAP && at.y < self.height - HANG
            };
            host.is_allowed(&corners)
                && !corners.iter().any(is_in_way)
                && corners.iter().all(|&corner| host.rays.connects(leaf.stalk, corner))
        });
        plants
    }

    fn twine(&self, x: f32, z: f32, foot: f32, dice: &mut Dice) -> Vec<Node> {
        let (start, hand) = (dice.roll() * TAU, dice.side());
        let count = ((self.top() - foot) / (TWINE / 8.0)) as usize;
        let node = |step: usize| {
            let rise = (self.top() + 0.02 - foot) * step as f32 / count as f32;
            let out = turned(Vec3::X, Vec3::Y, start + hand * rise / TWINE * TAU);
            let off = out * (POST / 2.0 / out.abs().max_element() * 0.6 + POST * 0.42);
            Node::new(
                self.at(x + off.x, foot + rise, z + off.z),
                self.place.transform_vector3(out),
                0.0,
            )
        };
        (0..=count).map(node).collect()
    }

    /// A shoot that wanders over the rafters from the top of a post.
    fn run(&self, from: Node, mut at: Vec3, dice: &mut Dice) -> Vec<Node> {
        let room = Vec3::new(self.half_width + OVERHANG * 0.7, 1.0, DEPTH / 2.0 + OVERHANG * 0.6);
        let mut heading = turned(-at.normalize(), Vec3::Y, dice.within(1.5));
        let mut nodes = vec![from];
        for _ in 0..dice.between(RUN_STEPS) as usize {
            heading = turned(heading, Vec3::Y, dice.within(0.45));
            let next = (at + heading * STEP).clamp(-room, room);
            (heading, at) = ((next - at + heading * 0.01 - at * 0.004).normalize(), next);
            // At the rim, leaves look out at the street.
            let rim = (at / room).powf(3.0);
            let normal = self.place.transform_vector3((Vec3::Y * 0.7 + rim * 1.6).normalize());
            nodes.push(Node::new(
                self.at(at.x, self.top() + dice.between([0.01, 0.05]), at.z),
                normal,
                0.0,
            ));
        }
        nodes
    }

    fn foliage(&self, pair: &[Node], habit: Habit, leaf_size: f32, dice: &mut Dice) -> Vec<Leaf> {
        let is_on_top = habit == Habit::Shoot;
        let height = (pair[1].point.y - self.place.translation.y) / self.top();
        let count = (dice.roll()
            + if is_on_top { 3.2 } else { 0.9 + 3.4 * height.max(0.0).powi(2) })
            / leaf_size.powi(2);
        let mut leaves = Vec::new();
        for _ in 0..count as usize {
            let stalk = pair[0].point.lerp(pair[1].point, dice.roll());
            let jitter = Vec3::new(dice.within(0.5), 0.0, dice.within(0.5));
            let normal = (pair[1].normal + jitter + Vec3::Y * LEAN).normalize();
            let tip = turned(along_plane(Vec3::NEG_Y, normal), normal, dice.within(1.1));
            let (lift, leaf) = (
                dice.roll(),
                Leaf::at(stalk, tip, normal, dice.between(LEAF_SIZE) * leaf_size, Foliage::Ivy),
            );
            leaves.push(Leaf {
                base: stalk + normal * (0.02 + lift * if is_on_top { 0.28 } else { 0.13 }),
                shape: (SHAPES - 1, dice.chance(0.5)),
                tint: Tint { youth: dice.between([0.1, 0.6]), shade: 0.0, sun: 0.3 + 0.6 * lift },
                far_scale: if dice.chance(0.28) { 1.6 } else { 0.0 },
                ..leaf
            });
        }
        if dice.chance(if is_on_top { 0.2 } else { 0.5 * (height - 0.55) }) {
            let out = along_plane(
                pair[1].normal + Vec3::new(dice.within(0.4), 0.0, dice.within(0.4)),
                Vec3::Y,
            );
            let (stalk, size) = (pair[1].point, dice.between(BLOSSOM_SIZE));
            let shape = ((dice.roll() * f32::from(SHAPES)) as u8, dice.chance(0.5));
            // Two crossed cards, so that it hangs round from every side.
            leaves.extend([0.7, -0.7].map(|angle| Leaf {
                base: stalk + out * 0.1,
                shading: (out + Vec3::Y * 0.6).normalize(),
                shape,
                tint: Tint { sun: 0.5, ..Tint::default() },
                far_scale: f32::from(angle > 0.0),
                ..Leaf::at(
                    stalk,
                    (out * 0.12 - Vec3::Y).normalize(),
                    turned(out, Vec3::Y, angle),
                    size,
                    Foliage::Blossom,
                )
            }));
        }
        leaves
    }
}
