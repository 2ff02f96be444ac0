//! A timber pergola at a door, with a climber planted on it.

mod climber;

use climber::Climber;
use glam::{Affine3A, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::drift::Drift;
use super::host::{Door, Host};
use super::plant::Plants;
use crate::look::{Look, packed_seed};
use crate::math::{Bounds, UNIT_CUBE};
use crate::random::Dice;

/// A pergola needs land this wet, and stands until the neglect passes this.
pub const MIN_WETNESS: f64 = 0.4;
pub const MAX_NEGLECT: f64 = 0.35;
/// The chance that a door has one, in hundredths.
pub const CHANCE: u32 = 35;
/// What a batch adds to an instance's salt while its pergolas are kept up.
pub const TENDED: f32 = 256.0;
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
/// Thickness and height.
const BEAM: [f32; 2] = [0.09, 0.17];
const RAFTER: [f32; 2] = [0.06, 0.13];
const RAFTERS: usize = 5;
const BRACE: f32 = 0.36;
/// It stands this far from the wall, or as much farther as an eave or a porch needs, up to the second.
const FROM_WALL: [f32; 2] = [0.34, 2.2];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pergola {
    /// Each takes a cube of side 1 round the origin to a timber, whose grain runs along Y.
    pub posts: [Affine3A; 4],
    pub rails: Vec<Affine3A>,
    pub climber: Plants,
}

/// Whether the pergola of this number stands. `shaders/growth.gdshaderinc` decides it the same way.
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
pub(super) fn build(host: &Host, drift: &Drift, leaf_size: f32, dice: &mut Dice) -> Vec<Pergola> {
    let outer = host.doors.iter().filter(|door| {
        door.is_on_ground_floor && host.front.is_none_or(|front| front.dot(door.normal) > 0.5)
    });
    let (mut pergolas, mut taken) = (Vec::new(), Vec::new());
    for door in outer.take(MAX_PERGOLAS) {
        let gaps = (0..)
            .map(|step| FROM_WALL[0] + step as f32 * 0.15)
            .take_while(|&gap| gap <= FROM_WALL[1]);
        let Some(frame) =
            gaps.map(|gap| PergolaFrame::new(door, gap)).find(|frame| frame.has_room(host))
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
                climber: Climber {
                    frame: &frame,
                    drift,
                    leaf_size,
                    dice,
                    plants: Plants::default(),
                }
                .grow(host, &posts),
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
struct PergolaFrame {
    place: Affine3A,
    half_width: f32,
    height: f32,
}

impl PergolaFrame {
    fn new(door: &Door, from_wall: f32) -> PergolaFrame {
        let axes = Mat3::from_cols(door.across(), Vec3::Y, door.normal);
        PergolaFrame {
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
}
