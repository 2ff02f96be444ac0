//! The picture's last row: four plants of dry land, and then four of cold land. They stand in for the fern, the
//! oval leaf, the feathered one and the grass.

use glam::{Vec2, Vec3};

use super::canvas::{Blade, Canvas};
use crate::random::Dice;

const FOOT: Vec2 = Vec2::new(0.5, 0.0);
/// A blade of this tone or more is in its plant's second color.
pub const BLOOM: f32 = 2.0;

/// In sRGB: each one's leaves and its second color.
pub const COLORS: [[Vec3; 2]; 8] = [
    [Vec3::new(0.43, 0.53, 0.47), Vec3::new(0.7, 0.66, 0.42)],
    [Vec3::new(0.47, 0.52, 0.38), Vec3::new(0.6, 0.63, 0.52)],
    [Vec3::new(0.55, 0.58, 0.48), Vec3::new(0.8, 0.68, 0.25)],
    [Vec3::new(0.66, 0.58, 0.37), Vec3::new(0.82, 0.75, 0.56)],
    [Vec3::new(0.3, 0.34, 0.22), Vec3::new(0.6, 0.38, 0.55)],
    [Vec3::new(0.68, 0.6, 0.22), Vec3::new(0.7, 0.45, 0.18)],
    [Vec3::new(0.2, 0.33, 0.27), Vec3::new(0.34, 0.46, 0.36)],
    [Vec3::new(0.45, 0.43, 0.27), Vec3::new(0.9, 0.9, 0.86)],
];

/// Agave, olive, sage and feather grass; heather, birch, spruce and cotton grass.
pub fn native(column: usize) -> Canvas {
    let (mut canvas, dice) = (Canvas::new(), &mut Dice::new(200 + column as u64));
    match column {
        0 => {
            let leaf = Blade {
                widest: 0.3,
                point: 1.2,
                teeth: (11.0, 0.14),
                tone: BLOOM,
                ..Blade::new(FOOT, 0.0, 0.98, 0.115)
            };
            canvas.blade(leaf, 0.0);
            canvas.blade(Blade { width: 0.085, teeth: (0.0, 0.0), tone: 0.0, ..leaf }, 0.0);
        }
        1 => sprays(&mut canvas, dice, (1, 9), [0.36, 0.05], (0.3, 0.0)),
        2 => sprays(&mut canvas, dice, (5, 16), [0.12, 0.02], (0.6, 0.8)),
        4 => sprays(&mut canvas, dice, (7, 34), [0.05, 0.014], (0.9, 0.5)),
        5 => sprays(&mut canvas, dice, (1, 5), [0.36, 0.13], (0.25, 0.0)),
        6 => sprays(&mut canvas, dice, (5, 56), [0.075, 0.008], (0.8, 0.75)),
        _ => {
            for number in 0..30 {
                let (lean, length) = (dice.within(0.6), dice.between([0.45, 0.85]));
                let stalk =
                    Blade::new(FOOT + Vec2::new(lean * 0.2, -0.04), lean * 0.4, length, 0.009);
                let stalk = Blade {
                    widest: 0.2,
                    curve: -0.25 * lean * length,
                    tone: dice.within(1.0),
                    ..stalk
                };
                canvas.blade(stalk, 0.0);
                let (every, size) = if column == 3 { (2, [0.2, 0.016]) } else { (4, [0.1, 0.04]) };
                if number % every == 0 {
                    let head = Blade::new(stalk.rib(0.9), 1.3 * lean, size[0], size[1]);
                    canvas.blade(Blade { point: 0.6, tone: BLOOM + dice.roll(), ..head }, 0.0);
                }
            }
        }
    }
    canvas
}

/// A fan of stalks, with `leaves` of this length and half width on each. `bloom` is the share of those that have
/// the second color, from that far along.
fn sprays(
    canvas: &mut Canvas,
    dice: &mut Dice,
    (stalks, leaves): (usize, usize),
    [length, width]: [f32; 2],
    bloom: (f32, f32),
) {
    for number in 0..stalks {
        let lean = ((number as f32 + 0.5) / stalks as f32 - 0.5) * 1.15;
        let stalk = Blade::new(FOOT, lean, (0.98 - length) * (1.0 - 0.45 * lean.abs()), 0.008);
        let stalk = Blade { curve: 0.12 * lean + dice.within(0.03), tone: -1.5, ..stalk };
        canvas.blade(stalk, 0.0);
        for count in 1..=leaves {
            let along = 0.15 + 0.85 * count as f32 / leaves as f32;
            let side = if count == leaves { 0.0 } else { [-1.0, 1.0][count % 2] };
            let blooms = along > bloom.1 && dice.chance(bloom.0);
            let leaf =
                Blade::new(stalk.rib(along), lean + side * dice.between([0.6, 1.0]), length, width);
            canvas.blade(
                Blade { tone: if blooms { BLOOM + dice.roll() } else { dice.within(1.0) }, ..leaf },
                0.0,
            );
        }
    }
}
