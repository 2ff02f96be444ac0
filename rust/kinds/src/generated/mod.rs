//! Random buildings whose kinds are known, in the ways that people model and texture them.
//!
//! | Module | Job |
//! |---|---|
//! | `picture`, `tiles` | Tiling textures of each kind: photographs, and drawn ones |
//! | `fittings` | Pictures of windows, doors and signs |
//! | `builder` | Quads, boxes and cylinders, with labelled points on them |
//! | `house`, `facade`, `props` | The buildings |

mod builder;
mod facade;
mod fittings;
mod house;
mod picture;
mod props;
mod tiles;

use rayon::prelude::*;
use timeworn_core::glam::{Vec2, Vec3};
use timeworn_core::random::Dice;

use self::builder::{Builder, Plane};
pub use self::tiles::Photographs;
use crate::examples::Example;

const BUILDINGS: u64 = 1_200;
const BOARD_ROWS: u64 = 1_800;
const WALLED: u64 = 700;
const BOARDS_IN_ROW: u32 = 8;
const FRAME_SHARE: f32 = 0.1;
/// [`Builder::misleading`] for houses, and for towers on legs, which are steel whatever they look like.
const MISLEADING: [f32; 2] = [0.08, 0.6];

pub fn buildings(photographs: &Photographs) -> Vec<Example> {
    let building = |number: u64| {
        let mut builder = Builder::new(Dice::new(number), photographs);
        if builder.dice.chance(FRAME_SHARE) {
            builder.misleading = MISLEADING[1];
            props::tower_on_legs(&mut builder);
        } else {
            builder.misleading = MISLEADING[0];
            house::build(&mut builder);
        }
        let (model, points) = builder.finish();
        Example::all_at(&model, &points)
    };
    (0..BUILDINGS).into_par_iter().flat_map_iter(building).collect()
}

/// For the forest of looks: many more textures than buildings could show, most on a board of their own.
pub fn boards(photographs: &Photographs) -> Vec<Example> {
    let row = |number: u64| {
        let mut builder = Builder::new(Dice::new(BUILDINGS + number), photographs);
        for place in 0..BOARDS_IN_ROW {
            let kind = choose(&mut builder.dice, &house::WALLS);
            let paint = builder.tile(kind);
            let size = Vec2::new(
                ratio(&mut builder.dice, [0.7, 5.0]),
                ratio(&mut builder.dice, [0.7, 4.0]),
            );
            let plane = Plane {
                origin: Vec3::new(6.0 * place as f32, 4.0, 0.0),
                right: Vec3::X,
                down: Vec3::NEG_Y,
            };
            builder.rect(paint, plane, [Vec2::ZERO, size]);
        }
        let (model, points) = builder.finish();
        Example::all_at(&model, &points)
    };
    // Real walls have windows and trim in their patterns.
    let walls = |number: u64| {
        let mut builder = Builder::new(Dice::new(BUILDINGS + BOARD_ROWS + number), photographs);
        house::build(&mut builder);
        let (model, points) = builder.finish();
        Example::of_main_wall(&model, &points)
    };
    let boards = (0..BOARD_ROWS).into_par_iter().flat_map_iter(row);
    boards.chain((0..WALLED).into_par_iter().flat_map_iter(walls)).collect()
}

/// One of the choices, by their weights.
fn choose<T: Copy>(dice: &mut Dice, choices: &[(T, u32)]) -> T {
    let mut rest = (dice.roll() * choices.iter().map(|choice| choice.1).sum::<u32>() as f32) as u32;
    let found =
        choices.iter().find(|choice| rest.checked_sub(choice.1).map(|left| rest = left).is_none());
    found.unwrap_or(&choices[0]).0
}

/// Small values are as likely as large ones, by their ratios.
fn ratio(dice: &mut Dice, [low, high]: [f32; 2]) -> f32 {
    low * (high / low).powf(dice.roll())
}

fn count(dice: &mut Dice, low: u32, high: u32) -> u32 {
    low + (dice.roll() * (high - low + 1) as f32) as u32
}
