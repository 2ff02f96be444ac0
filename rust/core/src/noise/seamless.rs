//! A tiling gray image with the same bytes as Godot's `Noise.get_seamless_image`.

use rayon::prelude::*;

use super::settings::{Generator, NoiseSettings};

/// The largest side in pixels. Making it takes 0.4 GB.
pub const MAX_IMAGE_SIZE: i64 = 8192;
/// The share of the side that is sampled twice and blended to hide the seam.
const SKIRT_SHARE: f32 = 0.1;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the size is {0}. Pass a size from 1 to {MAX_IMAGE_SIZE}")]
pub struct SizeError(i64);

/// `size` × `size` bytes, row by row.
pub fn seamless_image(settings: &NoiseSettings, size: i64) -> Result<Vec<u8>, SizeError> {
    if !(1..=MAX_IMAGE_SIZE).contains(&size) {
        return Err(SizeError(size));
    }
    let size = size as usize;
    let skirt = ((size as f32 * SKIRT_SHARE) as usize).max(1);
    let side = size + skirt;
    let source = normalized_image(settings, side);
    let half = size / 2;
    let band = half..(half + skirt).min(size);
    let alpha: Vec<u32> = (0..skirt).map(|step| seam_alpha(step as f32 / skirt as f32)).collect();

    // The quadrants are swapped, which moves the seam to the middle; the skirt is blended over it.
    let swapped_row = |y: usize, row: &mut [u8]| {
        let source = &source[y * side..][..side];
        row[..size - half].copy_from_slice(&source[half..size]);
        row[size - half..].copy_from_slice(&source[..half]);
        for x in band.clone() {
            row[x] = blend(row[x], source[(x + half) % side], alpha[x - half]);
        }
    };
    let mut image = vec![0; size * size];
    image.par_chunks_mut(size).enumerate().for_each(|(y, row)| {
        swapped_row((y + half) % size, row);
        if band.contains(&y) {
            let mut over = vec![0; size];
            swapped_row((y + half) % side, &mut over);
            for (pixel, over) in row.iter_mut().zip(over) {
                *pixel = blend(*pixel, over, alpha[y - half]);
            }
        }
    });
    Ok(image)
}

/// Noise sampled at whole numbers and stretched to fill a byte.
fn normalized_image(settings: &NoiseSettings, side: usize) -> Vec<u8> {
    let generator = Generator::new(settings);
    let mut values = vec![0.0; side * side];
    let empty = || (f32::MAX, f32::MIN);
    let widen = |a: (f32, f32), b: (f32, f32)| (a.0.min(b.0), a.1.max(b.1));
    let (low, high) = values
        .par_chunks_mut(side)
        .enumerate()
        .map(|(y, row)| {
            generator.fill_row(y, row);
            row.iter().map(|&value| (value, value)).fold(empty(), widen)
        })
        .reduce(empty, widen);
    let mut bytes = vec![0; side * side];
    if high != low {
        bytes.par_chunks_mut(side).zip(values.par_chunks(side)).for_each(|(bytes, values)| {
            for (byte, value) in bytes.iter_mut().zip(values) {
                *byte = ((value - low) / (high - low) * 255.0) as u8;
            }
        });
    }
    bytes
}

fn seam_alpha(across: f32) -> u32 {
    (255.0 * (1.0 - crate::math::smoothstep(0.1, 0.9, across))) as u32
}

fn blend(under: u8, over: u8, alpha: u32) -> u8 {
    (((alpha + 1) * u32::from(over) + (256 - alpha) * u32::from(under)) >> 8) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposite_borders_meet_like_neighbors() {
        let settings = NoiseSettings { frequency: 0.02, ..NoiseSettings::default() };
        let image = seamless_image(&settings, 128).unwrap();
        let step = |a: usize, b: usize| -> u32 {
            image.chunks(128).map(|row| u32::from(row[a].abs_diff(row[b]))).sum()
        };
        assert!(step(127, 0) < 2 * step(20, 21));
        assert!(step(127, 0) * 4 < step(20, 90));
    }

    #[test]
    fn sizes_out_of_range_are_refused() {
        for size in [-1, 0, MAX_IMAGE_SIZE + 1] {
            assert_eq!(seamless_image(&NoiseSettings::default(), size), Err(SizeError(size)));
        }
    }
}
