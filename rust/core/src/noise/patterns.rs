//! The noise textures that break up the aging, as the channels of one image.

use fastnoise_lite::{
    CellularReturnType, DomainWarpType, FractalType, NoiseType::Cellular, NoiseType::OpenSimplex2,
};

use super::{Fractal, NoiseSettings, Warp, seamless_image};

/// The side of the image in pixels.
pub const PATTERN_SIZE: usize = 512;

/// RGBA bytes: flakes, clouds, cracks and spots. `shaders/noise.gdshaderinc` names the channels.
pub fn patterns() -> Vec<u8> {
    let fractal = |kind, octaves, gain| Fractal { kind, octaves, lacunarity: 2.1, gain };
    let rough = |seed, frequency, octaves, gain| NoiseSettings {
        kind: OpenSimplex2,
        seed,
        frequency,
        fractal: fractal(FractalType::FBm, octaves, gain),
        ..NoiseSettings::default()
    };
    let cells = |seed, frequency, cell_return, amplitude| NoiseSettings {
        kind: Cellular,
        seed,
        frequency,
        cell_return,
        cell_jitter: 0.9,
        fractal: fractal(FractalType::None, 1, 0.5),
        warp: Some(Warp {
            kind: DomainWarpType::BasicGrid,
            amplitude,
            frequency: 0.045,
            fractal: fractal(FractalType::DomainWarpIndependent, 3, 0.55),
        }),
        ..NoiseSettings::default()
    };
    let image = |settings| {
        seamless_image(&settings, PATTERN_SIZE as i64).expect("the pattern size is in range")
    };
    let channels = [
        equalized(image(rough(11, 0.008, 5, 0.5))),
        equalized(image(rough(23, 0.012, 6, 0.66))),
        image(cells(37, 0.012, CellularReturnType::Distance2Sub, 9.0)),
        equalized(image(cells(41, 0.05, CellularReturnType::Distance, 7.0))),
    ];
    (0..PATTERN_SIZE * PATTERN_SIZE)
        .flat_map(|pixel| channels.each_ref().map(|channel| channel[pixel]))
        .collect()
}

/// Spreads the bytes evenly, so that a threshold of 0.3 in the shader covers 30% of a wall.
fn equalized(mut image: Vec<u8>) -> Vec<u8> {
    let mut counts = [0usize; 256];
    for &byte in &image {
        counts[usize::from(byte)] += 1;
    }
    let mut below = 0;
    let ranks = counts.map(|count| {
        below += count;
        ((below - count / 2) * 255 / image.len()) as u8
    });
    for byte in &mut image {
        *byte = ranks[usize::from(*byte)];
    }
    image
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_covers_its_own_share() {
        let image = patterns();
        for channel in [0, 1, 3] {
            let under = image.chunks(4).filter(|pixel| pixel[channel] < 77).count();
            let share = under as f32 / (PATTERN_SIZE * PATTERN_SIZE) as f32;
            assert!((share - 0.3).abs() < 0.02, "channel {channel} covers {share}");
        }
    }
}
