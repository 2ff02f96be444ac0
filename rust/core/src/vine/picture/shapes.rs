//! The outlines and veins of each kind of leaf. Each stands on the middle of its cell's lower side.

use glam::Vec2;

use super::canvas::{Blade, Canvas};
use crate::random::Dice;

const FOOT: Vec2 = Vec2::new(0.5, 0.0);

/// Five-lobed, three-lobed, and the heart of a grown plant.
pub fn ivy(row: usize) -> Canvas {
    // Each lobe's angle from the tip, its length and its half width. The two sides differ a little.
    let (rise, lobes): (f32, &[[f32; 3]]) = match row {
        0 => (
            0.3,
            &[
                [0.02, 0.67, 0.19],
                [0.93, 0.55, 0.16],
                [-0.98, 0.53, 0.16],
                [1.95, 0.42, 0.145],
                [-2.0, 0.43, 0.145],
                [2.6, 0.25, 0.09],
                [-2.62, 0.25, 0.09],
            ],
        ),
        1 => (
            0.28,
            &[
                [-0.04, 0.69, 0.245],
                [1.2, 0.49, 0.185],
                [-1.14, 0.5, 0.19],
                [2.25, 0.32, 0.135],
                [-2.3, 0.31, 0.135],
            ],
        ),
        _ => (
            0.27,
            &[
                [0.05, 0.7, 0.28],
                [0.9, 0.46, 0.2],
                [-0.85, 0.45, 0.2],
                [1.55, 0.41, 0.17],
                [-1.55, 0.4, 0.17],
                [2.3, 0.31, 0.125],
                [-2.3, 0.31, 0.125],
            ],
        ),
    };
    let (mut canvas, heart) = (Canvas::new(), Vec2::new(0.5, rise));
    let blade = |&[angle, length, width]: &[f32; 3]| {
        let is_round = angle.abs() > 2.2 || row == 2 && angle.abs() > 0.5;
        let point = if is_round { 0.55 } else { 1.0 };
        Blade {
            point,
            widest: 0.42,
            curve: -0.02 * angle,
            ..Blade::new(heart, angle, length, width)
        }
    };
    lobes.iter().for_each(|lobe| canvas.blade(blade(lobe), if row == 2 { 0.12 } else { 0.07 }));
    for lobe in lobes.iter().filter(|lobe| lobe[1] > 0.3) {
        canvas.veins(blade(lobe), 0.004 + 0.008 * lobe[1], (lobe[1] * 5.0) as usize, 0.75);
    }
    canvas.vein(FOOT, heart, 0.011, 0.55, true);
    canvas
}

pub fn grass(row: usize) -> Canvas {
    let (mut canvas, mut dice) = (Canvas::new(), Dice::new(row as u64));
    for number in 0..40 {
        let lean = dice.within(0.56);
        let length =
            dice.between([0.45, 0.97]) * (1.0 - 0.35 * lean.abs()) * (1.0 - 0.008 * number as f32);
        let from = FOOT + Vec2::new(lean * 0.3 + dice.within(0.05), -0.04);
        let blade = Blade {
            widest: 0.2,
            point: 0.8,
            curve: -lean * dice.between([0.0, 0.36]) * length,
            tone: dice.within(1.0),
            ..Blade::new(from, lean * 0.4, length, dice.between([0.008, 0.015]))
        };
        canvas.blade(blade, 0.0);
        // One kind has gone to seed.
        for grain in (0..7).filter(|_| row == 2 && length > 0.68) {
            let angle = lean + if grain % 2 == 0 { 0.5 } else { -0.5 };
            let ear = Blade::new(blade.rib(0.74 + 0.033 * grain as f32), angle, 0.055, 0.011);
            canvas.blade(Blade { tone: 2.2, ..ear }, 0.0);
        }
    }
    canvas
}

/// A fern's frond, a sapling's oval leaf, and a feathered one.
pub fn weed(row: usize) -> Canvas {
    let mut canvas = Canvas::new();
    let whole = |rise: f32, width| Blade::new(FOOT + Vec2::Y * rise, 0.0, 0.97 - rise, width);
    let blade = match row {
        0 => Blade { curve: 0.07, ..whole(0.0, 0.012) },
        1 => Blade { teeth: (13.0, 0.07), point: 1.15, curve: 0.02, ..whole(0.13, 0.3) },
        _ => Blade { curve: -0.05, to: Vec2::new(0.5, 0.8), ..whole(0.0, 0.007) },
    };
    canvas.blade(blade, 0.0);
    for number in (0..34).filter(|_| row == 0) {
        let (along, side) = (0.13 + 0.025 * number as f32, 1.0 - 2.0 * (number % 2) as f32);
        let length = 0.27 * libm::powf(1.02 - along, 0.8) * (0.5 + 2.2 * along).min(1.15);
        let pinna = Blade::new(
            blade.rib(along),
            side * (1.35 - 0.5 * along),
            length,
            0.012 + length * 0.07,
        );
        let pinna = Blade {
            teeth: (7.0, 0.35),
            widest: 0.2,
            curve: side * 0.015,
            tone: side * 0.3,
            ..pinna
        };
        canvas.blade(pinna, 0.0);
        canvas.vein(pinna.from, pinna.rib(0.8), 0.002, 0.4, false);
    }
    for number in (0..11).filter(|_| row == 2) {
        let (along, side) = (0.16 + 0.16 * (number / 2) as f32, [1.0, -1.0][number % 2]);
        let angle = if number == 10 { 0.1 } else { side * (1.35 - 0.55 * along) };
        let leaflet = Blade::new(
            blade.rib(along.min(0.85)),
            angle,
            0.35 - 0.12 * (along - 0.45).abs(),
            0.072,
        );
        canvas.blade(
            Blade { point: 1.1, curve: side * 0.02, tone: 0.5 * side * along, ..leaflet },
            0.0,
        );
        canvas.vein(leaflet.from, leaflet.rib(0.85), 0.004, 0.6, false);
    }
    canvas.veins(blade, 0.01, if row == 1 { 6 } else { 0 }, 0.85);
    canvas.vein(FOOT, blade.rib(0.1), 0.011, 0.8, true);
    canvas
}

/// A cluster of pea flowers, which hangs from its foot and tapers to buds.
pub fn blossom(row: usize) -> Canvas {
    let (mut canvas, mut dice) = (Canvas::new(), Dice::new(100 + row as u64));
    let stalk = Blade { curve: dice.within(0.08), ..Blade::new(FOOT, 0.0, 0.93, 0.006) };
    canvas.vein(FOOT, stalk.rib(0.3), 0.007, 1.0, true);
    for number in (0..120).rev() {
        let along = 0.1 + 0.88 * libm::powf(number as f32 / 120.0, 1.25);
        let (girth, aside) =
            (0.15 * libm::powf(1.04 - along, 0.7) * (0.4 + 3.0 * along).min(1.0), dice.within(1.0));
        let size = 0.085 * (1.15 - 0.7 * along);
        let petal = Blade::new(
            stalk.rib(along) + Vec2::X * girth * aside,
            aside + dice.within(0.6),
            size,
            size * 0.42,
        );
        let tone = 1.0 - 1.9 * along + dice.within(0.6);
        canvas.blade(Blade { point: 0.45, widest: 0.55, tone, ..petal }, 0.0);
    }
    canvas
}
