//! Gives each texel that no face covers the color of the nearest that one does, so that no seam shows.

use std::collections::VecDeque;

/// For each texel, the one that it is a copy of.
pub struct Margins(Vec<u32>);

impl Margins {
    /// `mask` is a page's picture in that pass.
    pub fn new(mask: &[[u8; 4]], width: usize) -> Margins {
        let own = |(at, texel): (u32, &[u8; 4])| if texel[1] >= 128 { at } else { u32::MAX };
        let mut sources = Vec::from_iter((0..).zip(mask).map(own));
        let mut waiting =
            VecDeque::from_iter((0..mask.len()).filter(|&at| sources[at] != u32::MAX));
        while let Some(at) = waiting.pop_front() {
            let beside =
                [(at % width > 0).then(|| at - 1), (at % width + 1 < width).then_some(at + 1)];
            for other in beside.into_iter().flatten().chain([at.wrapping_sub(width), at + width]) {
                if sources.get(other) == Some(&u32::MAX) {
                    sources[other] = sources[at];
                    waiting.push_back(other);
                }
            }
        }
        Margins(sources)
    }

    /// The alpha is the red of `mask`, if there is one.
    pub fn filled(&self, picture: &[[u8; 4]], mask: Option<&[[u8; 4]]>) -> Vec<[u8; 4]> {
        let texel = |&source: &u32| {
            let [red, green, blue, _] = picture.get(source as usize).copied().unwrap_or([128; 4]);
            [
                red,
                green,
                blue,
                mask.and_then(|mask| mask.get(source as usize)).map_or(255, |own| own[0]),
            ]
        };
        self.0.iter().map(texel).collect()
    }
}
