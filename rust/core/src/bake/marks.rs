//! What the bake adds to a vertex, laid out for `shaders/baked.gdshaderinc`.

use glam::Vec3;
use glam::Vec4;
use half::f16;
use serde::{Deserialize, Serialize};

use crate::math::to_byte;
use crate::parts::Finish;
use crate::parts::Stuff;
use crate::surface::{Courses, Kind, PERIODS};
use crate::weather::EDGE_SLOTS;

/// The grain's step is kept times this, beside the kind.
pub const KIND_STEP: u8 = 16;
/// The period of courses is kept in this many steps, evenly by its logarithm; 0 is for none.
pub const PERIOD_STEPS: u8 = 63;
/// A volume's wear, from −1 to 1, is kept in this many steps each way.
pub const WEAR_STEPS: u8 = 15;
/// Distances are cut to this many reaches, which a half float holds.
pub(super) const FAR: f32 = 30_000.0;
/// With this bit set and the next clear, any 29 bits make an ordinary float.
const NORMAL_FLOAT: u32 = 1 << 29;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Marks {
    /// As half floats: for four edges, how far the vertex is from the edge's line, before its start
    /// and past its end, in reaches. All three are linear over a triangle, so the distance is exact in
    /// every pixel. Glass has its place and half size on its pane in the first four, those on its window
    /// in the next four, and then its pane's own number.
    pub edges: [[u16; EDGE_SLOTS]; 3],
    pub part: u16,
    /// A second record: the block whose loss bares the wall here, when a pane shatters, or for an added
    /// face when the first part goes. On a heap it is the node that says whether the face shows.
    pub other: u16,
    pub finish: Finish,
    pub is_rubble: bool,
    pub is_heap: bool,
    pub kind: Kind,
    /// A face wide enough for bricks or slates: no bevel, and no trim.
    pub is_broad: bool,
    /// Wood's grain step.
    pub grain: u8,
    /// The shell's or the window's own number.
    pub own: u8,
    /// The volumes' wear, from 0 to twice [`WEAR_STEPS`].
    pub wear: u8,
    pub picture: Picture,
}

/// What the vertex's texture shows, and the rust that runs over it. It is all zeros for most flat colors.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Picture {
    /// The bits of a float that is whole on each joint between courses.
    pub course: u32,
    pub period: u8,
    pub is_upright: bool,
    pub has_light_joints: bool,
    /// Its region's mean in sRGB, from 1 up.
    pub lightness: u8,
    pub rust: u8,
}

impl Picture {
    /// At a point of a texture with this mean color.
    pub(super) fn new(color: Vec3, courses: Option<Courses>, point: Vec3) -> Picture {
        let lightness = to_byte(color.dot(Vec3::new(0.2126, 0.7152, 0.0722))).max(1);
        let plain = Picture { lightness, ..Picture::default() };
        courses.map_or(plain, |courses| {
            let share =
                libm::logf(courses.period() / PERIODS[0]) / libm::logf(PERIODS[1] / PERIODS[0]);
            Picture {
                course: courses.at(point).to_bits(),
                period: ((share * f32::from(PERIOD_STEPS)).round() as u8).clamp(1, PERIOD_STEPS),
                is_upright: courses.is_upright,
                has_light_joints: courses.has_light_joints,
                ..plain
            }
        })
    }

    /// For an added face with no picture: its sRGB color in the place of the course, what it is made of in that of
    /// the period, and a heap's share of timber in that of the rust.
    pub(super) fn plain(color: Vec4, stuff: Stuff) -> Picture {
        let [red, green, blue, timber] = color.to_array().map(to_byte);
        let course = NORMAL_FLOAT | u32::from_le_bytes([red, green, blue, 0]);
        Picture { course, period: stuff as u8, rust: timber, ..Picture::default() }
    }

    /// `CUSTOM2`.
    pub fn to_floats(self) -> [f32; 2] {
        let flags =
            self.period + 64 * u8::from(self.is_upright) + 128 * u8::from(self.has_light_joints);
        let word = u32::from_le_bytes([self.lightness, self.rust, flags, 0]);
        [self.course, NORMAL_FLOAT | word].map(f32::from_bits)
    }
}

impl Marks {
    /// The shader finds such a face's normal by itself, so its corners are shared.
    pub fn is_shaded_flat(self) -> bool {
        self.is_rubble || self.finish > Finish::Lining
    }

    /// `CUSTOM0` and `CUSTOM1`. Compatibility reads only whole floats there, so halves go in pairs.
    /// An added or a far vertex has a `point` and its node in place of the edges.
    pub(super) fn to_floats(self, point: Option<[f32; 4]>) -> [[f32; 4]; 2] {
        let pair = |channel: usize, first: usize| {
            let [low, high] = [first, first + 1].map(|slot| u32::from(self.edges[channel][slot]));
            f32::from_bits(high << 16 | low)
        };
        let word = |part: u16, middle: u8, top: u8| {
            f32::from_bits(
                NORMAL_FLOAT | u32::from(top) << 24 | u32::from(middle) << 16 | u32::from(part),
            )
        };
        let flags = self.kind as u8 + KIND_STEP * self.grain;
        // A window needs all of its number, and any other face only a random one.
        let own = if self.kind == Kind::Glass {
            self.own
        } else {
            self.own & !1 | u8::from(self.is_broad)
        };
        let finish = self.finish as u8 + 4 * u8::from(self.is_rubble) + 8 * u8::from(self.is_heap);
        [
            point.unwrap_or([pair(0, 0), pair(0, 2), pair(1, 0), pair(1, 2)]),
            [
                pair(2, 0),
                pair(2, 2),
                word(self.part, own, finish + 16 * u8::from(point.is_some())),
                word(self.other, flags, self.wear),
            ],
        ]
    }
}

/// A half of 0 would make its float a denormal, which GPUs may flush.
pub(super) fn to_halves(distances: [[f32; EDGE_SLOTS]; 3]) -> [[u16; EDGE_SLOTS]; 3] {
    let half = |d: f32| f16::from_f32(d.abs().clamp(f16::MIN_POSITIVE.to_f32(), FAR).copysign(d));
    distances.map(|channel| channel.map(|distance| half(distance).to_bits()))
}
