//! Tiling textures of each kind. Some are photographs, and the rest are drawn from a few numbers.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use timeworn_core::glam::{IVec2, UVec2, Vec2, Vec2Swizzles, Vec3};
use timeworn_core::model::Texture;
use timeworn_core::random::Dice;
use timeworn_core::surface::Kind;

use super::picture::{Noise, Picture, color_near};
use super::{choose, count, ratio};
use crate::glb::decode;
use crate::labels::files_in;

const PIXELS: UVec2 = UVec2::splat(128);
const LEAST_CONTRAST: f32 = 0.06;
/// Each kind's folder, and how many meters one of its photographs may cover.
const FOLDERS: [(Kind, &str, [f32; 2]); 10] = [
    (Kind::Brick, "brick", [1.0, 2.8]),
    (Kind::Cloth, "cloth", [0.3, 1.2]),
    (Kind::Concrete, "concrete", [1.5, 6.0]),
    (Kind::Metal, "metal", [1.0, 4.0]),
    (Kind::Paving, "paving", [1.5, 4.0]),
    (Kind::Plant, "plant", [1.0, 3.0]),
    (Kind::Plaster, "plaster", [1.5, 5.0]),
    (Kind::Roof, "roof", [1.5, 4.0]),
    (Kind::Masonry, "stone", [1.5, 4.0]),
    (Kind::Wood, "wood", [0.8, 2.8]),
];

pub const BARE_WOOD: [u32; 10] = [
    0x787470, 0x4a3526, 0x6b4a32, 0x8a6544, 0xb08d5e, 0x7a6a5a, 0x857d74, 0x3a2c24, 0x7a5540,
    0xc2a578,
];
pub const WOOD_PAINT: [u32; 11] = [
    0xf4f4f0, 0xffffff, 0xe8e8e8, 0xe6dcc0, 0xd2ccae, 0xb8c4a4, 0x9db4c4, 0x8a2e26, 0xe0d090,
    0x3d5a44, 0x70808c,
];
pub const BRIGHT: [u32; 9] =
    [0xc01818, 0xd0602a, 0x1c4c9c, 0x246038, 0xe0c030, 0xf0f0f0, 0x202020, 0x40a0a8, 0xa02858];
const BRICK: [u32; 12] = [
    0x8c4630, 0xa4563a, 0x74402c, 0xb4643c, 0x96603e, 0x6a3428, 0x845a48, 0x9a4a38, 0xc0a070,
    0x77726c, 0x8a6248, 0x6e6e6e,
];
const STONE: [u32; 7] = [0x8c8880, 0xa09888, 0x6c6862, 0xb8a888, 0x8a7e74, 0xc4bca8, 0x9a9a98];
const PLASTER: [u32; 13] = [
    0xb87838, 0xc09058, 0xf0ece4, 0xe4dcc8, 0xe8d4a4, 0xd8b070, 0xc88c50, 0xdcb0a0, 0xd8d4cc,
    0xb8d0e0, 0xc0d0a8, 0xd4d0c8, 0xe8e4e0,
];
const CONCRETE: [u32; 7] = [0x9c9c98, 0xb0aea8, 0x848482, 0xa8a094, 0x6c6c6c, 0xb4a898, 0x949494];
const METAL: [u32; 6] = [0x8c9094, 0x606468, 0xb0b4b8, 0x404244, 0x78746e, 0x98a0ac];
const ROOF: [u32; 11] = [
    0x404040, 0x242426, 0x606066, 0x84848c, 0x9c4a30, 0x6a4a38, 0x3c6848, 0x446084, 0x504840,
    0x484090, 0xa89050,
];
const PLANT: [u32; 4] = [0x4c7828, 0x5c8030, 0x34541e, 0x708438];

pub struct Photographs(BTreeMap<Kind, (Vec<Arc<Texture>>, [f32; 2])>);

impl Photographs {
    /// `folder` has a folder of tiling JPEG files for each kind.
    pub fn read(folder: &Path) -> Result<Photographs> {
        let of_kind = |(kind, name, sizes): (Kind, &str, [f32; 2])| {
            let files = files_in(&folder.join(name), "jpg")?;
            ensure!(!files.is_empty(), "{} has no .jpg files", folder.join(name).display());
            let mut textures = files
                .iter()
                .map(|path| decode(&std::fs::read(path)?))
                .collect::<Result<Vec<_>>>()?;
            // No one takes a smooth veneer or a polished slab for a wall of wood or of stone.
            textures.retain(|texture| {
                !matches!(kind, Kind::Wood | Kind::Masonry) || contrast(texture) > LEAST_CONTRAST
            });
            ensure!(
                !textures.is_empty(),
                "no texture in {} shows a pattern",
                folder.join(name).display()
            );
            Ok((kind, (textures, sizes)))
        };
        FOLDERS.into_iter().map(of_kind).collect::<Result<_>>().map(Photographs)
    }

    fn tile(&self, dice: &mut Dice, kind: Kind) -> Picture {
        let (textures, sizes) = &self.0[&kind];
        let (texture, side) =
            (&textures[count(dice, 0, textures.len() as u32 - 1) as usize], ratio(dice, *sizes));
        let is_turned = matches!(kind, Kind::Wood | Kind::Metal) && dice.chance(0.5);
        let mean = texture.read(Vec2::ZERO, 1e6).truncate() + 0.02;
        let wanted =
            if kind == Kind::Wood { color_near(dice, &BARE_WOOD) } else { color_of(dice, kind) };
        let tint = if kind == Kind::Plaster || dice.chance(0.6) {
            wanted / mean
        } else {
            Vec3::splat(dice.between([0.75, 1.15]))
        };
        Picture::draw(Vec2::splat(side), PIXELS, |at| {
            (texture.read(if is_turned { at.yx() } else { at } / side, 1.0).truncate() * tint, kind)
        })
    }
}

/// The deviation of its green over the mean, at a scale that a wall shows from the street.
fn contrast(texture: &Texture) -> f32 {
    let mean = texture.read(Vec2::ZERO, 1e6).y;
    let places = (0..1024u16).map(|at| Vec2::new(f32::from(at) * 0.618, f32::from(at) / 1024.0));
    (places.map(|uv| (texture.read(uv, 4.0).y - mean).powi(2)).sum::<f32>() / 1024.0).sqrt()
        / (mean + 0.1)
}

pub fn color_of(dice: &mut Dice, kind: Kind) -> Vec3 {
    let colors: &[u32] = match kind {
        Kind::Wood => choose(dice, &[(&BARE_WOOD[..], 3), (&WOOD_PAINT[..], 2)]),
        Kind::Metal => choose(dice, &[(&METAL[..], 3), (&BRIGHT[..], 1)]),
        Kind::Paving => choose(dice, &[(&CONCRETE[..], 3), (&ROOF[..3], 1), (&STONE[..], 1)]),
        Kind::Brick => &BRICK,
        Kind::Masonry => &STONE,
        Kind::Plaster => &PLASTER,
        Kind::Concrete => &CONCRETE,
        Kind::Roof => &ROOF,
        Kind::Plant => &PLANT,
        _ => &BRIGHT,
    };
    color_near(dice, colors)
}

/// Rows of units with joints between them. One unit over the whole tile is a plain, mottled surface.
#[derive(Clone, Copy)]
struct Units {
    color: Vec3,
    /// A unit's length and height in meters; a length of 0 is endless, and both are no units at all.
    size: Vec2,
    stagger: f32,
    /// In meters, and its color.
    joint: (f32, Vec3),
    /// How much lightness and hue differ from unit to unit.
    variety: [f32; 2],
    /// The shadow of the row above.
    lap: f32,
    /// The strengths of grain along the rows, of clouds, of speckles, and of rust.
    marks: [f32; 4],
    is_turned: bool,
}

/// A wall, a roof or a floor of this kind, as it ends up on a model: stretched, stained and shaded.
pub fn tile(dice: &mut Dice, photographs: &Photographs, kind: Kind) -> Picture {
    let clean = clean_tile(dice, photographs, kind);
    let (noise, mean) = (Noise::new(dice), clean.at(Vec2::ZERO, 1e3).0);
    let stretch = if dice.chance(0.35) { ratio(dice, [0.55, 1.8]) } else { 1.0 };
    let (gain, is_turned) = (ratio(dice, [0.7, 1.5]), dice.chance(0.04));
    let most = if kind == Kind::Metal { 0.7 } else { 0.3 };
    let shade = if dice.chance(0.5) { dice.between([0.0, most]) } else { 0.0 };
    let size = clean.size * Vec2::new(stretch, 1.0);
    Picture::draw(size, PIXELS, |at| {
        let uv = if is_turned { (at / size).yx() } else { at / size };
        let color = mean.lerp(clean.at(uv * clean.size, 0.0).0, gain);
        (color * (1.0 + shade * (noise.smooth(uv, [2, 1]) + 0.5 * noise.smooth(uv, [9, 3]))), kind)
    })
}

fn clean_tile(dice: &mut Dice, photographs: &Photographs, kind: Kind) -> Picture {
    if dice.chance(if kind == Kind::Metal { 0.3 } else { 0.4 }) {
        return photographs.tile(dice, kind);
    }
    let color = color_of(dice, kind);
    let plain = Units::plain(dice, color);
    let dark = (ratio(dice, [0.008, 0.025]), color * dice.between([0.15, 0.75]));
    let mortar = (dark.0, if dice.chance(0.55) { color_near(dice, &CONCRETE) } else { dark.1 });
    let mut size = |height: [f32; 2], length: [f32; 2]| {
        Vec2::new(dice.between(length), 1.0) * ratio(dice, height)
    };
    let (brick, block, board) = (
        size([0.06, 0.16], [2.0, 3.6]),
        size([0.18, 0.6], [1.1, 2.4]),
        size([0.08, 0.3], [0.0; 2]),
    );
    let (panel, shingle, rib) =
        (size([0.5, 2.2], [0.8, 2.5]), size([0.12, 0.45], [0.8, 2.4]), size([0.08, 0.9], [0.0; 2]));
    let (variety, lap, grain) = (
        [ratio(dice, [0.03, 0.3]), dice.between([0.0, 0.1])],
        dice.between([0.0, 0.35]),
        ratio(dice, [0.02, 0.3]),
    );
    let is_bare = color.x > 1.15 * color.z && color.y < 0.55 || dice.chance(0.15);
    let wood = Units {
        joint: (dark.0 * ratio(dice, [1.0, 2.0]), dark.1),
        marks: [if is_bare { grain } else { 0.1 * grain }, 0.5 * plain.marks[1], 0.0, 0.0],
        ..plain
    };
    let rusty = Units {
        marks: [0.3 * grain, 2.0 * plain.marks[1], plain.marks[2], dice.between([0.2, 1.0])],
        is_turned: true,
        ..plain
    };
    let blocks = |size: Vec2, joint| Units { size, joint, stagger: 0.5, variety, ..plain };
    let panels =
        Units { size: panel, joint: (2.0 * dark.0, dark.1), variety: [0.03, 0.0], ..plain };
    let ribs = Units { size: rib, joint: (2.0 * dark.0, dark.1), lap, is_turned: true, ..plain };
    let choices: &[(Units, u32)] = match kind {
        Kind::Brick => &[
            (blocks(brick, mortar), 3),
            // From afar the mortar is lost, and only the bricks' own colors show.
            (
                Units {
                    variety: [0.1 + variety[0], 0.03 + variety[1]],
                    ..blocks(brick, (dark.0, color.lerp(mortar.1, 0.25)))
                },
                2,
            ),
        ],
        Kind::Masonry => {
            &[(Units { marks: [0.0, 0.15, 0.1, 0.0], ..blocks(block, (1.6 * dark.0, dark.1)) }, 1)]
        }
        Kind::Wood => &[
            (Units { lap: 0.15 + lap, ..blocks(shingle.min(Vec2::splat(0.2)), dark) }, 1),
            (
                Units {
                    size: board,
                    lap,
                    variety: [if is_bare { 0.3 * variety[0] } else { 0.01 }, 0.0],
                    ..wood
                },
                8,
            ),
            (
                Units {
                    size: board,
                    variety: [variety[0], 0.01],
                    is_turned: true,
                    marks: [grain.max(0.08) * (1.1 - color.y), plain.marks[1], plain.marks[2], 0.0],
                    ..wood
                },
                5,
            ),
        ],
        Kind::Concrete => &[
            (plain, 3),
            (panels, 2),
            (Units { is_turned: true, ..panels }, 1),
            (Units { size: panel * Vec2::Y, ..panels }, 1),
        ],
        Kind::Metal => &[
            (rusty, 3),
            (
                Units {
                    size: panel * Vec2::Y,
                    joint: (4.0 * dark.0, dark.1),
                    lap,
                    is_turned: false,
                    ..rusty
                },
                2,
            ),
            (
                Units {
                    marks: if dice.chance(0.5) { rusty.marks } else { plain.marks },
                    size: rib.min(Vec2::splat(0.35)),
                    ..ribs
                },
                3,
            ),
        ],
        Kind::Roof => &[(Units { lap, ..blocks(shingle, dark) }, 5), (ribs, 3), (plain, 1)],
        Kind::Paving => &[(plain, 2), (blocks(block, dark), 1), (panels, 1)],
        Kind::Plant => &[(Units { marks: [0.0, 0.2, 0.35, 0.0], ..plain }, 1)],
        _ => &[(plain, 1)],
    };
    choose(dice, choices).draw(dice, kind)
}

/// A beam, a frame or a ledge of this kind: no units, only a color with marks.
pub fn trim(dice: &mut Dice, kind: Kind, color: Vec3) -> Picture {
    let mut units = Units::plain(dice, color);
    if kind == Kind::Wood {
        units.marks =
            [ratio(dice, [0.03, 0.3]) * (1.05 - color.z).powi(3), 0.3 * units.marks[1], 0.0, 0.0];
        units.is_turned = dice.chance(0.5);
    }
    units.draw(dice, kind)
}

impl Units {
    fn plain(dice: &mut Dice, color: Vec3) -> Units {
        let marks = [0.0, ratio(dice, [0.01, 0.14]), ratio(dice, [0.005, 0.09]), 0.0];
        Units {
            color,
            size: Vec2::ZERO,
            stagger: 0.0,
            joint: (0.0, color),
            variety: [0.0; 2],
            lap: 0.0,
            marks,
            is_turned: false,
        }
    }

    fn draw(self, dice: &mut Dice, kind: Kind) -> Picture {
        let (noise, stains) = (Noise::new(dice), Noise::new(dice));
        let rows = if self.size.y > 0.45 {
            2.0
        } else {
            2.0 * (0.8 / self.size.y.max(0.07)).round().min(6.0)
        };
        let side = if self.size.y > 0.0 { rows * self.size.y } else { ratio(dice, [1.0, 5.0]) };
        let counts = Vec2::new((side / self.size.x).round().clamp(1.0, 64.0), rows);
        let joint = self.joint.0.max(0.8 * side / PIXELS.x as f32);
        Picture::draw(Vec2::splat(side), PIXELS, |at| {
            let uv = if self.is_turned { at.yx() } else { at } / side;
            let [grain, clouds, speckles, rust] = self.marks;
            let mut place = uv * counts;
            place.x += self.stagger * place.y.floor();
            let unit = IVec2::new(
                if self.size.x > 0.0 { (place.x % counts.x) as i32 } else { 0 },
                place.y as i32,
            );
            let hue = Vec3::new(noise.cell(unit, 1), noise.cell(unit, 2), 0.0) * self.variety[1];
            let mut color = self.color * (1.0 + hue + self.variety[0] * noise.cell(unit, 0));
            let inside = place.fract() * side / counts;
            if self.size.y > 0.0 {
                color *= 1.0 - self.lap * (1.0 - place.y.fract()).powi(2);
                color = if inside.y < joint || self.size.x > 0.0 && inside.x < joint {
                    self.joint.1
                } else {
                    color
                };
            }
            color *= 1.0
                + grain * (noise.smooth(uv, [3, 64]) + 0.6 * noise.smooth(uv, [5, 23]))
                + clouds * noise.clouds(uv)
                + speckles * noise.smooth(uv, [100, 100]);
            let rusted = (3.0 * (stains.clouds(uv) - 0.2)).clamp(0.0, 1.0) * rust.max(0.0);
            (color.lerp(Vec3::new(0.4, 0.26, 0.17), rusted), kind)
        })
    }
}
