//! Holds the numbers that Rust and the shaders share together.

use timeworn_core::bake::{BROAD_FLAG, ORDERS, PART_TEXELS, PARTS_PER_ROW};
use timeworn_core::look::TABLE_ADDRESS;
use timeworn_core::noise::PATTERN_SIZE;
use timeworn_core::surface::{GRAIN_STEPS, Kind, PROJECTION_SNAP};

fn constant(include: &str, name: &str) -> f32 {
    let path = format!("{}/../../shaders/{include}.gdshaderinc", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let (_, rest) = text.split_once(&format!(" {name} = ")).expect(name);
    rest.split(';').next().unwrap().parse().unwrap()
}

#[test]
fn shared_constants_agree() {
    for (include, name, value) in [
        ("baked", "TIMEWORN_BROAD_FLAG", f32::from(BROAD_FLAG)),
        ("baked", "TIMEWORN_GRAIN_STEPS", f32::from(GRAIN_STEPS)),
        ("baked", "TIMEWORN_ORDERS", ORDERS as f32),
        ("baked", "TIMEWORN_PART_TEXELS", PART_TEXELS as f32),
        ("baked", "TIMEWORN_PARTS_PER_ROW", PARTS_PER_ROW as f32),
        ("look", "TIMEWORN_TABLE_ADDRESS", TABLE_ADDRESS),
        ("noise", "TIMEWORN_NOISE_PIXELS", PATTERN_SIZE as f32),
        ("painted_projection", "PAINTED_SNAP", PROJECTION_SNAP),
    ] {
        assert_eq!(constant(include, name), value, "{name}");
    }
    for kind in Kind::ALL {
        let name = format!("TIMEWORN_{}", kind.name().to_uppercase());
        assert_eq!(constant("baked", &name), f32::from(kind as u8), "{name}");
    }
}
