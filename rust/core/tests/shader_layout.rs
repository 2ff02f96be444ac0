//! Holds the numbers that Rust and the shaders share together.

use timeworn_core::bake::{
    DAMP_PER_DRIP, FLIGHT_ROW, KIND_STEP, PERIOD_STEPS, POSE_TEXELS, RECORD_ROWS, WEAR_STEPS,
    WETNESS_PER_CREVICE, WETNESS_PER_DAMP,
};
use timeworn_core::damage::{DAMAGED, state};
use timeworn_core::export::{Pass, READOUT_ROW};
use timeworn_core::grass;
use timeworn_core::look::{ADDRESS_STEP, TABLE_ADDRESS};
use timeworn_core::noise::PATTERN_SIZE;
use timeworn_core::parts::{BEND_LENGTH, Finish, HINGE_SPAN, LATEST_SKY, ORDERS, STAGES, Stuff};
use timeworn_core::surface::{GRAIN_STEPS, Kind, PERIODS, PROJECTION_SNAP};
use timeworn_core::vine::{Foliage, LIFE_STEPS, SLAB, VARIANTS, mesh, pergola, picture, schedule};

fn constant(include: &str, name: &str) -> f32 {
    text_of(include, name).parse().unwrap()
}

fn text_of(include: &str, name: &str) -> String {
    let path = format!("{}/../../shaders/{include}.gdshaderinc", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let (_, rest) = text.split_once(&format!(" {name} = ")).expect(name);
    rest.split(';').next().unwrap().into()
}

#[test]
fn shared_constants_agree() {
    for (include, name, value) in [
        ("baked", "TIMEWORN_KIND_STEP", f32::from(KIND_STEP)),
        ("baked", "TIMEWORN_PERIOD_STEPS", f32::from(PERIOD_STEPS)),
        ("baked", "TIMEWORN_LEAST_PERIOD", PERIODS[0]),
        ("baked", "TIMEWORN_MOST_PERIOD", PERIODS[1]),
        ("baked", "TIMEWORN_SKIN", f32::from(Finish::Skin as u8)),
        ("baked", "TIMEWORN_CORE", f32::from(Finish::Core as u8)),
        ("baked", "TIMEWORN_TIMBER_FINISH", f32::from(Finish::Timber as u8)),
        ("baked", "TIMEWORN_WEAR_STEPS", f32::from(WEAR_STEPS)),
        ("baked", "TIMEWORN_FLIGHT_ROW", FLIGHT_ROW as f32),
        ("growth", "TIMEWORN_LIFE_STEPS", f32::from(LIFE_STEPS)),
        ("baked", "TIMEWORN_GRAIN_STEPS", f32::from(GRAIN_STEPS)),
        ("baked", "TIMEWORN_ORDERS", ORDERS as f32),
        ("baked", "TIMEWORN_RECORD_ROWS", RECORD_ROWS as f32),
        ("debris", "TIMEWORN_FIRST_STAGE", STAGES[0]),
        ("debris", "TIMEWORN_HINGE_SPAN", HINGE_SPAN),
        ("flatten", "TIMEWORN_READOUT_ROW", READOUT_ROW as f32),
        ("flatten", "TIMEWORN_READOUT_PASS", f32::from(Pass::Readout as u8)),
        ("flatten", "TIMEWORN_MASK_PASS", f32::from(Pass::Mask as u8)),
        ("flatten", "TIMEWORN_COLOR_PASS", f32::from(Pass::Color as u8)),
        ("flatten", "TIMEWORN_NORMAL_PASS", f32::from(Pass::Normal as u8)),
        ("flatten", "TIMEWORN_ORM_PASS", f32::from(Pass::Orm as u8)),
        ("flatten", "TIMEWORN_EMISSION_PASS", f32::from(Pass::Emission as u8)),
        ("wear_paving", "TIMEWORN_PAVING_SLAB", SLAB),
        ("debris", "TIMEWORN_BEND_LENGTH", BEND_LENGTH),
        ("debris", "TIMEWORN_LATEST_SKY", LATEST_SKY),
        ("debris", "TIMEWORN_POSE_TEXELS", POSE_TEXELS as f32),
        ("core", "TIMEWORN_BARE", f32::from(Stuff::Bare as u8)),
        ("core", "TIMEWORN_INNER_WALL", f32::from(Stuff::InnerWall as u8)),
        ("core", "TIMEWORN_BOARDS", f32::from(Stuff::Boards as u8)),
        ("core", "TIMEWORN_SLAB", f32::from(Stuff::Slab as u8)),
        ("core", "TIMEWORN_BARS", f32::from(Stuff::Rebar as u8)),
        ("core", "TIMEWORN_HEAP", f32::from(Stuff::Heap as u8)),
        ("growth", "TIMEWORN_FULLY_GROWN", schedule::FULLY_GROWN),
        ("growth", "TIMEWORN_MAX_PERGOLAS", pergola::MAX_PERGOLAS as f32),
        ("growth", "TIMEWORN_PERGOLA_CHANCE", pergola::CHANCE as f32),
        ("growth", "TIMEWORN_STEM_CODE", f32::from(mesh::STEM_CODE)),
        ("growth", "TIMEWORN_TIMBER_CODE", f32::from(mesh::TIMBER_CODE)),
        ("leaf", "TIMEWORN_BLOSSOM_COLUMN", f32::from(Foliage::Blossom as u8)),
        ("leaf", "TIMEWORN_COLUMNS", picture::COLUMNS as f32),
        ("leaf", "TIMEWORN_COLUMN_STEP", f32::from(mesh::COLUMN_STEP)),
        ("leaf", "TIMEWORN_SICK_COLUMN", picture::SICK_COLUMN as f32),
        ("stain", "TIMEWORN_DAMP_PER_DRIP", DAMP_PER_DRIP),
        ("stain", "TIMEWORN_WETNESS_PER_CREVICE", WETNESS_PER_CREVICE),
        ("stain", "TIMEWORN_WETNESS_PER_DAMP", WETNESS_PER_DAMP),
        ("damage", "TIMEWORN_GONE", state::GONE.into()),
        ("damage", "TIMEWORN_SHATTERED", state::SHATTERED.into()),
        ("damage", "TIMEWORN_UNHINGED", state::UNHINGED.into()),
        ("damage", "TIMEWORN_LANDED", state::LANDED.into()),
        ("look", "TIMEWORN_DAMAGED", DAMAGED),
        ("look", "TIMEWORN_TABLE_ADDRESS", TABLE_ADDRESS),
        ("look", "TIMEWORN_ADDRESS_STEP", ADDRESS_STEP as f32),
        ("green", "TIMEWORN_FIRST_VINE", schedule::ROWS[0].0 as f32),
        ("growth", "TIMEWORN_TENDED", pergola::TENDED),
        ("growth", "TIMEWORN_VARIANTS", f32::from(VARIANTS)),
        ("growth", "TIMEWORN_LIFE_SLOTS", ORDERS as f32 / f32::from(VARIANTS)),
        ("blade", "TIMEWORN_MAX_EYES", grass::MAX_EYES as f32),
        ("blade", "TIMEWORN_FOUR_SEGMENTS", grass::BLADE_MESHES[1].from),
        ("blade", "TIMEWORN_TWO_SEGMENTS", grass::BLADE_MESHES[2].from),
        ("blade", "TIMEWORN_ONE_SEGMENT", grass::BLADE_MESHES[3].from),
        ("blade", "TIMEWORN_ROOT_SHADE", grass::ROOT_SHADE as f32),
        ("blade_shape", "TIMEWORN_DENT_SIDE", grass::DENT_SIDE as f32),
        ("blade_shape", "TIMEWORN_DENT_SIZE", grass::DENT_SIZE),
        ("shared", "TIMEWORN_SHARED_PIXELS", PATTERN_SIZE as f32),
        ("painted_projection", "PAINTED_SNAP", PROJECTION_SNAP),
    ] {
        assert_eq!(constant(include, name), value, "{name}");
    }
    let stages = format!("{:?}", &STAGES[1..]).replace('[', "vec4(").replace(']', ")");
    assert_eq!(text_of("debris", "TIMEWORN_STAGES"), stages);
    for kind in Kind::ALL {
        let name = format!("TIMEWORN_{}", kind.name().to_uppercase());
        assert_eq!(constant("baked", &name), f32::from(kind as u8), "{name}");
    }
}
