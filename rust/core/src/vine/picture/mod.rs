//! Draws the leaf picture: a column for each land, then sick ivy, grass, weeds and blossom, and a row
//! for each shape. One more row has the plants of dry and cold land.

mod canvas;
mod natives;
mod shapes;

use canvas::{Canvas, SIDE, Texel, heading};
use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::leaves::SHAPES;
use crate::math::{ramp, to_byte};

pub const COLUMNS: usize = 8;
pub const SICK_COLUMN: usize = 4;
pub const WIDTH: usize = COLUMNS * SIDE;
pub const HEIGHT: usize = (SHAPES as usize + 1) * SIDE;

/// In sRGB, the blade and the veins of each land's ivy.
const IVY: [[Vec3; 2]; 4] = [
    [Vec3::new(0.295, 0.38, 0.2), Vec3::new(0.55, 0.6, 0.4)],
    [Vec3::new(0.175, 0.275, 0.19), Vec3::new(0.38, 0.49, 0.36)],
    [Vec3::new(0.47, 0.505, 0.22), Vec3::new(0.67, 0.66, 0.41)],
    [Vec3::new(0.385, 0.455, 0.4), Vec3::new(0.68, 0.73, 0.66)],
];
/// A sick leaf is ashen, with black veins, and spots that have yellow rings and fall out.
const ASHEN: Vec3 = Vec3::new(0.44, 0.49, 0.38);
const ROT: Vec3 = Vec3::new(0.13, 0.085, 0.16);
const RING: Vec3 = Vec3::new(0.55, 0.62, 0.3);
const MILDEW: Vec3 = Vec3::new(0.7, 0.72, 0.68);
/// Each one's place and radius in the cell.
const SPOTS: [[f32; 3]; 3] = [[0.4, 0.6, 0.07], [0.68, 0.34, 0.035], [0.3, 0.33, 0.05]];
const GRASS: [Vec3; 2] = [Vec3::new(0.33, 0.4, 0.21), Vec3::new(0.53, 0.51, 0.32)];
const WEED: [Vec3; 2] = [Vec3::new(0.33, 0.42, 0.21), Vec3::new(0.5, 0.57, 0.35)];
const PETAL: [Vec3; 2] = [Vec3::new(0.45, 0.36, 0.66), Vec3::new(0.83, 0.78, 0.9)];

/// RGBA bytes in sRGB. Clear pixels have the leaf's color too, so that filtering leaves no fringe.
pub fn draw() -> Vec<u8> {
    let mut noise = FastNoiseLite::with_seed(5);
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_frequency(Some(1.0));
    let mut pixels = vec![[0u8; 4]; WIDTH * HEIGHT];
    pixels.par_chunks_mut(WIDTH * SIDE).enumerate().for_each(|(row, pixels)| {
        if row == usize::from(SHAPES) {
            return draw_natives(pixels);
        }
        let [ivy, grass, weed, blossom] =
            [shapes::ivy, shapes::grass, shapes::weed, shapes::blossom].map(|shape| shape(row));
        for index in 0..SIDE * SIDE {
            let cloud = |scale: f32| {
                let at = Canvas::point(index) * scale + Vec2::splat(row as f32 * 9.1);
                if ivy.texels[index].inside.max(weed.texels[index].inside) > -0.02 {
                    noise.get_noise_2d(at.x, at.y)
                } else {
                    0.0
                }
            };
            let (leaf, mottle) = (ivy.texels[index], cloud(4.5));
            let lands = IVY.map(|colors| green(leaf, colors, mottle).extend(leaf.alpha()));
            let others = [
                sick(leaf, Canvas::point(index), row, cloud(2.4), cloud(12.0)),
                blade_of_grass(grass.texels[index]).extend(grass.texels[index].alpha()),
                green(weed.texels[index], WEED, mottle).extend(weed.texels[index].alpha()),
                petal(blossom.texels[index]).extend(blossom.texels[index].alpha()),
            ];
            for (column, color) in lands.into_iter().chain(others).enumerate() {
                pixels[index / SIDE * WIDTH + column * SIDE + index % SIDE] =
                    color.to_array().map(to_byte);
            }
        }
    });
    pixels.into_flattened()
}

fn draw_natives(pixels: &mut [[u8; 4]]) {
    for (column, colors) in natives::COLORS.into_iter().enumerate() {
        for (index, texel) in natives::native(column).texels.into_iter().enumerate() {
            let color = colors[usize::from(texel.tone >= natives::BLOOM)]
                * relief(Texel { tone: texel.tone % natives::BLOOM, ..texel });
            pixels[index / SIDE * WIDTH + column * SIDE + index % SIDE] =
                color.extend(texel.alpha()).to_array().map(to_byte);
        }
    }
}

/// The light and dark of a blade that is folded along its ribs and puffed between its veins.
fn relief(texel: Texel) -> f32 {
    let within = ramp(-0.01, 0.0, texel.inside);
    1.0 + within
        * (0.06 * texel.half - 0.13 * texel.furrow
            + 0.16 * (texel.along - 0.45)
            + 0.07 * texel.tone)
}

fn green(texel: Texel, [blade, vein]: [Vec3; 2], mottle: f32) -> Vec3 {
    let rim = ramp(0.016, 0.0, texel.inside.abs()) * 0.3;
    (blade * (relief(texel) + 0.09 * mottle)).lerp(vein, (0.72 * texel.vein).max(rim))
}

fn sick(texel: Texel, point: Vec2, row: usize, blight: f32, speckle: f32) -> glam::Vec4 {
    // It eats in from one side, and breaks out in spots.
    let side = (point - 0.5).dot(heading(1.9 + 2.3 * row as f32));
    let rim = ramp(
        0.09,
        0.0,
        texel.inside + 0.07 + 0.12 * blight - 0.62 * side.max(-0.05) - 0.03 * speckle,
    );
    let spot = |&[x, y, radius]: &[f32; 3]| {
        ramp(2.0 * radius, 0.0, point.distance(Vec2::new(x, y)) + 0.014 * speckle)
    };
    let spot = SPOTS.iter().skip(row).map(spot).fold(0.0, f32::max);
    let color = (ASHEN * relief(texel))
        .lerp(MILDEW, ramp(0.1, 0.6, blight - 0.3 * speckle) * 0.6)
        .lerp(RING, ramp(0.0, 0.35, rim.max(spot)) * 0.6)
        .lerp(
            ROT,
            ramp(0.35, 0.6, rim.max(spot)).max(texel.vein).max(0.4 * texel.furrow * texel.furrow),
        );
    let hole = ramp(0.74, 0.78, spot).max(ramp(0.25, 0.32, speckle) * ramp(0.95, 1.0, rim));
    color.extend(texel.alpha() * (1.0 - hole).max(texel.vein))
}

fn blade_of_grass(texel: Texel) -> Vec3 {
    let dry = (0.25 * texel.tone + 0.45 * texel.along - 0.05).clamp(0.0, 1.0);
    GRASS[0].lerp(GRASS[1], dry)
        * (0.62 + 0.45 * texel.along.sqrt() + 0.05 * texel.half + 0.07 * texel.tone)
}

fn petal(texel: Texel) -> Vec3 {
    let color =
        PETAL[0].lerp(PETAL[1], (0.35 + 0.3 * texel.tone + 0.3 * texel.along).clamp(0.0, 1.0));
    color.lerp(WEED[0], texel.vein * ramp(0.012, 0.007, texel.inside))
}
