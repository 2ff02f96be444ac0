//! What has a roof over it: the heights of the standing parts round a camera, seen from above.
//!
//! A cell's word has the highest part beside it in its low half, and in its high half the height under which it
//! is well inside a roof's edge. Heights wrap round, and 0 stands for none. `shaders/shelter.gdshaderinc` reads it.

use glam::{Affine3A, IVec2, Vec3, Vec3Swizzles};

use crate::math::{Bounds, to_byte};
use crate::placed_ruin::PlacedRuin;

/// In cells: the map's side, and the steps in which it follows the camera.
pub const SHELTER_SIDE: usize = 512;
pub const SHELTER_STEP: i32 = 128;
const CELLS_PER_METER: f32 = 4.0;
const HEIGHT_STEPS: f32 = 8.0;
/// Wind carries rain and snow this many cells in from a roof's edge.
const BLOWN_IN: usize = 2;
const NONE: i32 = i32::MIN;

/// Where the map lies.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub struct ShelterPlace {
    /// In steps.
    corner: IVec2,
    /// The cells in a unit, in quarters of a doubling from 64.
    scale: u8,
}

pub struct ShelterMap {
    place: ShelterPlace,
    heights: Vec<i32>,
}

impl ShelterPlace {
    pub fn around(eye: Vec3, meters_per_unit: f32) -> ShelterPlace {
        let scale = (4.0 * (CELLS_PER_METER * meters_per_unit).log2()).round() + 64.0;
        let place = ShelterPlace { corner: IVec2::ZERO, scale: scale.clamp(0.0, 127.0) as u8 };
        let steps = (eye.xz() * place.cells_per_unit() / SHELTER_STEP as f32).clamp_length_max(1e6);
        ShelterPlace {
            corner: steps.round().as_ivec2() - SHELTER_SIDE as i32 / SHELTER_STEP / 2,
            ..place
        }
    }

    /// In global units.
    pub fn bounds(self) -> Bounds {
        let first = (self.corner * SHELTER_STEP).as_vec2();
        let corners = [(first, -1e5), (first + SHELTER_SIDE as f32, 1e5)];
        Bounds::of(corners.map(|(cells, y)| Vec3::new(cells.x, y, cells.y) / self.cells_per_unit()))
    }

    /// The weather as shaders read it. `page` is the map's first in the table of looks, or 0.
    pub fn words(self, rain: f32, snow: f32, page: u32) -> [u32; 2] {
        let [x, z] = self.corner.to_array().map(|step| step as u8);
        [
            amounts_word(rain, snow) | u32::from(self.scale) << 24,
            u32::from_le_bytes([x, z, 0, 0]) | page << 16,
        ]
    }

    fn cells_per_unit(self) -> f32 {
        ((f32::from(self.scale) - 64.0) / 4.0).exp2()
    }
}

/// All that a plain scene has of the weather.
pub fn amounts_word(rain: f32, snow: f32) -> u32 {
    u32::from_le_bytes([to_byte(rain), to_byte(snow), 0, 0])
}

impl ShelterMap {
    pub fn new(place: ShelterPlace) -> ShelterMap {
        ShelterMap { place, heights: vec![NONE; SHELTER_SIDE * SHELTER_SIDE] }
    }

    pub fn add(&mut self, placed: PlacedRuin) {
        let (scale, corner) = (self.place.cells_per_unit(), self.place.corner * SHELTER_STEP);
        for (part, points) in placed.ruin.roofs().iter().enumerate() {
            let motion = placed
                .is_solid(part)
                .then_some(Affine3A::IDENTITY)
                .or_else(|| placed.hanging(part));
            let Some(to_global) = motion.map(|motion| placed.to_global * motion) else { continue };
            for &point in points {
                let cells = to_global.transform_point3(point) * scale;
                let cell = cells.xz().floor().as_ivec2().wrapping_sub(corner).as_uvec2();
                if (cell.max_element() as usize) < SHELTER_SIDE {
                    let height =
                        &mut self.heights[cell.y as usize * SHELTER_SIDE + cell.x as usize];
                    *height = ((cells.y * HEIGHT_STEPS) as i32).max(*height);
                }
            }
        }
    }

    pub fn into_words(self) -> Vec<u32> {
        let beside = filtered(self.heights, 1, i32::max);
        let inside = filtered(beside.clone(), BLOWN_IN, i32::min);
        let half = |height: i32| if height == NONE { 0 } else { u32::from(height as u16).max(1) };
        beside.into_iter().zip(inside).map(|(low, high)| half(low) | half(high) << 16).collect()
    }
}

/// Each cell picks from the square that reaches this many cells round it. Rows run on into each other.
fn filtered(mut cells: Vec<i32>, reach: usize, pick: impl Fn(i32, i32) -> i32) -> Vec<i32> {
    for stride in [1, SHELTER_SIDE] {
        let last = cells.clone();
        for shift in (1..=reach).map(|count| count * stride) {
            cells.iter_mut().zip(&last[shift..]).for_each(|(own, &other)| *own = pick(*own, other));
            cells[shift..].iter_mut().zip(&last).for_each(|(own, &other)| *own = pick(*own, other));
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::condition::Condition;
    use crate::damage::Outcome;
    use crate::testing::{cuboid, model};

    #[test]
    fn a_roof_covers_all_that_is_under_it_until_it_has_gone() {
        let posts = [0.0, 5.7].map(|x| cuboid([x, 0.0, 0.0], [x + 0.3, 3.0, 6.0]));
        let porch = model(posts.into_iter().chain([cuboid([0.0, 3.0, 0.0], [6.0, 3.2, 6.0])]));
        let site = crate::bake::bake(&porch).unwrap().site;
        let to_global = Affine3A::from_translation(Vec3::new(-900.0, 40.0, 70.0))
            * Affine3A::from_rotation_y(0.6);
        let place = ShelterPlace::around(to_global.translation.into(), 1.0);
        let covered = |missing: f32, from: f32| {
            let condition = Condition { missing, progress: 1.0, ..Condition::default() };
            let (mut map, damage) = (ShelterMap::new(place), &Outcome::default());
            map.add(PlacedRuin {
                ruin: &site.ruin,
                bounds: Bounds::EMPTY,
                condition,
                damage,
                to_global,
            });
            let words = map.into_words();
            let is_covered = |number: &u32| {
                let local = Vec3::new(
                    from + (number % 20) as f32 * 0.2,
                    0.0,
                    1.0 + (number / 20) as f32 * 0.2,
                );
                let cell = ((to_global.transform_point3(local) - place.bounds().min).xz() * 4.0)
                    .as_uvec2();
                words[cell.y as usize * SHELTER_SIDE + cell.x as usize] >> 16 > 43 * 32
            };
            (0..400).filter(is_covered).count()
        };
        assert_eq!([covered(0.0, 1.0), covered(0.0, 6.2)], [400, 0]);
        assert!(covered(1.0, 1.0) < 200);
    }
}
