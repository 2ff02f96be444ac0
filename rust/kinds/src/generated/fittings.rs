//! Pictures of windows, doors and signs.

use timeworn_core::glam::{IVec2, Vec2, Vec3};
use timeworn_core::random::Dice;
use timeworn_core::surface::Kind;

use super::picture::{Noise, Picture, color_near};
use super::tiles::{BARE_WOOD, BRIGHT, WOOD_PAINT};
use super::{choose, count, ratio};

const PIXEL: f32 = 0.015;
const DARK_GLASS: [u32; 8] =
    [0x141414, 0x202428, 0x343838, 0x18243c, 0x2c4044, 0x303028, 0x485458, 0x14445c];
const PALE_GLASS: [u32; 8] =
    [0xb4ccec, 0x88a4c4, 0x6c94ac, 0xc8dcf0, 0x7c7c7c, 0x606464, 0x8c9ca4, 0x787860];
const LIT_GLASS: [u32; 3] = [0xf0cc48, 0xe8b858, 0xa87838];
const CURTAINS: [u32; 4] = [0xd8d4c8, 0xb0aca0, 0x8c8470, 0xc0c4c8];
const FRAMES: [u32; 8] =
    [0xf4f4f4, 0xffffff, 0xe0e0e0, 0xc8c8c4, 0x4a3526, 0x6b5a48, 0x888888, 0x303030];

pub fn frame_color(dice: &mut Dice) -> Vec3 {
    color_near(dice, &FRAMES)
}

/// Glass alone: a color with reflections, and in a photograph a blind and the things in the room.
pub fn glass(dice: &mut Dice, size: Vec2) -> Picture {
    let colors = choose(dice, &[(&DARK_GLASS[..], 11), (&PALE_GLASS[..], 8), (&LIT_GLASS[..], 2)]);
    let (color, curtain, noise) =
        (color_near(dice, colors), color_near(dice, &CURTAINS), Noise::new(dice));
    let is_photograph = dice.chance(0.4);
    let [fade, shine] = [dice.within(0.3), dice.between([-0.1, 0.12]).max(0.0)];
    let clutter =
        if is_photograph { ratio(dice, [0.03, 0.2]) } else { dice.between([-0.04, 0.04]).max(0.0) };
    let blind = if is_photograph && dice.chance(0.5) { dice.between([0.2, 1.1]) } else { 0.0 };
    let (folds, is_drawn_aside) = (choose(dice, &[([1, 30], 1), ([22, 1], 1)]), dice.chance(0.3));
    Picture::with_pixel(size, 1.5 * PIXEL, |at| {
        let uv = at / size;
        let streak = noise.smooth(Vec2::splat(uv.x + 0.5 * uv.y), [5, 1]).max(0.0);
        let own = color * (1.0 + fade * (0.5 - uv.y))
            + shine * streak
            + clutter * noise.clouds(uv) * (color + 0.4);
        let is_covered =
            if is_drawn_aside { 1.0 - (2.0 * uv.x - 1.0).abs() < blind } else { uv.y < blind };
        (
            if is_covered { curtain * (1.0 + 0.12 * noise.smooth(uv, folds)) } else { own },
            Kind::Glass,
        )
    })
}

/// Panes in a frame, with bars between them.
pub fn window(dice: &mut Dice, size: Vec2, frame: (Vec3, Kind)) -> Picture {
    let (glass, noise) = (glass(dice, size), Noise::new(dice));
    let border = ratio(dice, [0.03, 0.2]).min(0.2 * size.min_element());
    let (bar, wanted) = (ratio(dice, [0.015, 0.08]), ratio(dice, [0.25, 1.6]));
    let panes = ((size - 2.0 * border) / (wanted * Vec2::new(1.0, dice.between([1.0, 1.6]))))
        .round()
        .max(Vec2::ONE);
    let (pane, shadow, dirt) = (
        (size - 2.0 * border + bar) / panes,
        dice.between([0.3, 1.2]).min(1.0),
        ratio(dice, [0.005, 0.15]),
    );
    Picture::with_pixel(size, PIXEL, |at| {
        let inside = (at - border) % pane;
        let depth = inside
            .min(pane - bar - inside)
            .min((at - border).min(size - border - at))
            .min_element();
        let line = if (-0.015..0.012).contains(&depth) { shadow } else { 1.0 };
        let (color, kind) = if depth > 0.0 {
            glass.at(at, PIXEL)
        } else {
            (frame.0 * (1.0 + dirt * noise.clouds(at / size)), frame.1)
        };
        (color * line, kind)
    })
}

/// Panels, planks or slats, and sometimes a row of small panes.
pub fn door(dice: &mut Dice, size: Vec2, kind: Kind) -> Picture {
    let colors = choose(
        dice,
        &[
            (&BARE_WOOD[..], if kind == Kind::Wood { 4 } else { 0 }),
            (&WOOD_PAINT[..], 3),
            (&FRAMES[..4], 2),
        ],
    );
    let (color, noise, glass) = (color_near(dice, colors), Noise::new(dice), glass(dice, size));
    let cell = choose(
        dice,
        &[
            (Vec2::new(0.45, 0.65), 3),
            (Vec2::new(0.16, 9.0), 2),
            (Vec2::new(9.0, 0.07), 1),
            (Vec2::new(0.8, 0.5), 1),
        ],
    );
    let cell = size / (size / cell).round().max(Vec2::ONE);
    let (groove, grain) =
        (dice.between([0.35, 0.9]), ratio(dice, [0.03, 0.3]) * (1.05 - color.z).powi(3));
    let is_panelled = cell.min_element() > 0.3;
    let glazed_rows = if is_panelled && dice.chance(0.4) { count(dice, 1, 3) as f32 } else { 0.0 };
    Picture::with_pixel(size, PIXEL, |at| {
        let inside = at % cell;
        let depth = inside.min(cell - inside).min_element() - if is_panelled { 0.07 } else { 0.0 };
        if depth > 0.0 && at.y < glazed_rows * cell.y {
            return glass.at(at, PIXEL);
        }
        (
            color
                * if depth.abs() < 0.012 {
                    groove
                } else {
                    1.0 + grain * noise.smooth(at / size, [40, 3])
                },
            kind,
        )
    })
}

/// Lines of marks that stand for letters, on a board.
pub fn sign(dice: &mut Dice, size: Vec2) -> Picture {
    let colors = choose(dice, &[(&BRIGHT[..], 2), (&WOOD_PAINT[..], 1)]);
    let (board, noise) = (color_near(dice, colors), Noise::new(dice));
    let ink = if board.y > 0.5 {
        color_near(dice, &BRIGHT[..4])
    } else {
        color_near(dice, &WOOD_PAINT[..4])
    };
    let lines = (size.y / ratio(dice, [0.25, 0.9])).round().max(1.0);
    let (letter, margin) =
        (Vec2::new(0.6, 1.0) * size.y / lines, size * Vec2::new(dice.between([0.04, 0.3]), 0.08));
    let blot = if dice.chance(0.3) { dice.between([0.0, 0.4]) } else { 9.0 };
    let blot_color = color_near(dice, &BRIGHT);
    Picture::with_pixel(size, PIXEL, |at| {
        let (place, stroke) =
            (at / letter, ((at / letter).fract() * Vec2::new(4.0, 7.0)).as_ivec2());
        let is_letter = at.cmpgt(margin).all()
            && at.cmplt(size - margin).all()
            && stroke.x < 3
            && (1..6).contains(&stroke.y);
        let is_ink =
            is_letter && noise.cell(place.as_ivec2() * IVec2::new(4, 7) + stroke, 0) > -0.25;
        (
            if noise.smooth(at / size, [3, 3]) > blot {
                blot_color
            } else if is_ink {
                ink
            } else {
                board
            },
            Kind::Unknown,
        )
    })
}

pub fn stripes(dice: &mut Dice) -> Picture {
    let colors = [color_near(dice, &BRIGHT), color_near(dice, &WOOD_PAINT[..4])];
    let (size, share, axis) = (
        Vec2::splat(ratio(dice, [0.15, 0.8])),
        dice.between([0.5, 0.95]),
        usize::from(dice.chance(0.3)),
    );
    Picture::with_pixel(size, PIXEL, |at| {
        (colors[usize::from(at[axis] > share * size.x)], Kind::Cloth)
    })
}
