//! What the bake adds to a vertex, laid out for `shaders/baked.gdshaderinc`.

use half::f16;
use serde::{Deserialize, Serialize};

use crate::parts::Finish;
use crate::surface::Kind;
use crate::weather::EDGE_SLOTS;

/// Added to the kind on a face wide enough for bricks or slates: no bevel, and no trim.
pub const BROAD_FLAG: u8 = 8;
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
    /// every pixel. Glass has its place in the window in the first two of "before".
    pub edges: [[u16; EDGE_SLOTS]; 3],
    pub part: u16,
    /// A second record: the block whose loss bares the wall here, when a pane shatters, the heap that
    /// rubble rises with, or for any other added face when the first part goes.
    pub other: u16,
    pub finish: Finish,
    pub is_rubble: bool,
    pub is_heap: bool,
    pub kind: Kind,
    pub is_broad: bool,
    /// Wood's grain step.
    pub grain: u8,
    /// The shell's or the window's own number.
    pub own: u8,
    /// The volumes' wear, from 0 to twice [`WEAR_STEPS`].
    pub wear: u8,
}

impl Marks {
    /// The shader finds such a face's normal by itself, so its corners are shared.
    pub fn is_shaded_flat(self) -> bool {
        self.is_rubble || self.finish > Finish::Lining
    }

    /// `CUSTOM0` and `CUSTOM1`. Compatibility reads only whole floats there, so halves go in pairs.
    /// An added or a far vertex has a `point` and its lift in place of the edges.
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
        let flags = self.kind as u8 + BROAD_FLAG * (u8::from(self.is_broad) + 2 * self.grain);
        let finish = self.finish as u8 + 4 * u8::from(self.is_rubble) + 8 * u8::from(self.is_heap);
        [
            point.unwrap_or([pair(0, 0), pair(0, 2), pair(1, 0), pair(1, 2)]),
            [
                pair(2, 0),
                pair(2, 2),
                word(self.part, self.own, finish + 16 * u8::from(point.is_some())),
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
