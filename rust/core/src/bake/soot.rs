//! The plumes that a fire leaves over the windows and doors.

use glam::{UVec3, Vec3};

use crate::math::{Bounds, ramp, to_byte};
use crate::random::Dice;
use crate::surface::Opening;
use crate::weather::Grid;

/// A plume's length: this many times its opening's height, within these meters.
const LENGTH: (f32, [f32; 2]) = (2.0, [1.3, 3.6]);
/// How far it starts beside its opening, and how far it reaches out of the wall's plane, in meters.
const RIM: f32 = 0.3;
const DEPTH: f32 = 0.55;
/// How much wider it gets for each meter that it rises, and the most that it leans.
const SPREAD: f32 = 0.16;
const LEAN: f32 = 0.22;

/// A byte for each voxel.
pub fn soot(grid: Grid, openings: &[Opening]) -> Vec<u8> {
    let (mut voxels, depth) = (vec![0; grid.count()], DEPTH + grid.voxel);
    for (number, opening) in (0..).zip(openings) {
        let (&Opening { head, along, width, height }, mut dice) = (opening, Dice::new(number));
        let length =
            (LENGTH.0 * height).clamp(LENGTH.1[0], LENGTH.1[1]) * dice.between([0.7, 1.15]);
        let (strength, lean) = (dice.between([0.75, 1.0]), dice.within(LEAN));
        let out = along.cross(Vec3::Y);
        let reach =
            along.abs() * (width / 2.0 + RIM + (SPREAD + LEAN) * length) + out.abs() * depth;
        let around = Bounds::of([head - reach - Vec3::Y * height, head + reach + Vec3::Y * length]);
        let [low, high] = [around.min, around.max].map(|corner| grid.locate(corner).as_uvec3());
        let rows = (low.z..=high.z + 1).flat_map(|z| (low.y..=high.y + 1).map(move |y| (y, z)));
        for cell in rows.flat_map(|(y, z)| (low.x..=high.x + 1).map(move |x| UVec3::new(x, y, z))) {
            let offset = grid.center(cell) - head;
            let (rise, low) = (offset.y.max(0.0), ramp(-height, 0.0, offset.y));
            let aside = (offset.dot(along) - lean * rise).abs();
            let edge = width / 2.0 + RIM * low + SPREAD * rise;
            let across = ramp(edge, (width / 2.0 - 0.4 * rise - 0.1).max(0.0), aside);
            let soot = strength * across * low * ramp(length, 0.0, rise);
            let voxel = &mut voxels[grid.index(cell)];
            *voxel = to_byte(soot * ramp(depth, 0.7 * depth, offset.dot(out).abs())).max(*voxel);
        }
    }
    voxels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plume_rises_from_its_window_and_fades() {
        let grid = Grid { origin: Vec3::ZERO, voxel: 0.1, size: UVec3::new(60, 70, 30) };
        let window =
            Opening { head: Vec3::new(3.0, 2.5, 1.0), along: Vec3::X, width: 1.0, height: 1.2 };
        let voxels = soot(grid, &[window]);
        let at = |x, y, z| voxels[grid.index(UVec3::new(x, y, z))];
        assert!(at(30, 26, 10) > 160 && (20..at(30, 26, 10)).contains(&at(30, 35, 10)));
        assert_eq!([at(30, 10, 10), at(30, 60, 10), at(48, 26, 10), at(30, 26, 22)], [0; 4]);
    }
}
