//! Notices a model whose unit is not a meter.

use glam::Vec3;

/// In meters. Nothing lower has a door and a roof, and nothing taller is likely to be one building.
const LOWEST: f32 = 2.2;
const TALLEST: f32 = 250.0;
const USUAL_HEIGHT: f32 = 8.0;
/// What is this many times as long as it is high, or as it is thick, is a wall, a fence or a floor.
const SLENDER: f32 = 4.0;

/// The meters per unit that make a model of this size a house. `None` if it may be right as it is.
pub fn likely_meters_per_unit(size: Vec3) -> Option<f32> {
    let length = size.x.max(size.z);
    let is_bulky = length < SLENDER * size.min_element();
    if size.y > TALLEST && size.is_finite() {
        Some(if size.y > 10.0 * TALLEST { 0.001 } else { 0.01 })
    } else if size.y < LOWEST && is_bulky {
        Some((USUAL_HEIGHT / size.y).round())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn miniatures_and_centimeters_are_noticed_and_fences_are_not() {
        let guess = |size: [f32; 3]| likely_meters_per_unit(size.into());
        assert_eq!(guess([1.0, 1.3, 0.9]), Some(6.0));
        assert_eq!(guess([900.0, 700.0, 600.0]), Some(0.01));
        for size in [[8.0, 7.0, 6.0], [2.0, 1.0, 0.1], [9.0, 0.3, 9.0], [0.0; 3], [f32::NAN; 3]] {
            assert_eq!(guess(size), None, "{size:?}");
        }
    }
}
