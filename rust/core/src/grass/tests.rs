use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use proptest::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprint::{FootprintPlace, Verge};
use super::*;
use crate::model::{Material, Placed, Surface};
use crate::testing::{add_face, cuboid, piece, seeded};

const EVERYWHERE: Bounds = Bounds { min: Vec3::splat(-1e6), max: Vec3::splat(1e6) };

fn settings(density: f32) -> GrassSettings {
    GrassSettings {
        density,
        seed: 0,
        max_slope: 45.0,
        altitude: Vec4::Y,
        heights: [f32::NEG_INFINITY, f32::INFINITY],
        mask: None,
        is_mirrored: false,
        detail_distance: 6.0,
        view_distance: 96.0,
    }
}

fn placed(surface: Surface) -> Placed {
    piece(surface, Material::default()).placed
}

fn ground(surfaces: impl IntoIterator<Item = Surface>) -> Arc<GrassGround> {
    let mesh = |surface| GroundMesh { placed: placed(surface), paints: vec![GroundPaint::MEADOW] };
    Arc::new(GrassGround::Meshes(Meshes::new(surfaces.into_iter().map(mesh).collect())))
}

/// A square round the origin that rises along X.
fn slope(side: f32, rise: f32) -> Surface {
    let mut surface = Surface::default();
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    add_face(&mut surface, &corners.map(|(x, z)| Vec3::new(x, x * rise, z) * side / 2.0));
    surface
}

fn field(ground: Arc<GrassGround>, settings: GrassSettings) -> Field {
    Field::new(ground, settings, Neighbors::default()).unwrap()
}

fn feet(field: &Field, within: Bounds) -> Vec<Vec3> {
    field
        .positions(within, |_| true, |foot| within.contains(foot).then_some(foot))
        .unwrap()
        .concat()
}

fn bits(foot: Vec3) -> [u32; 3] {
    foot.to_array().map(f32::to_bits)
}

/// Each drawn blade's foot, and the distance by which it has gone in detail distances.
fn drawn(field: &Field, eye: Vec3) -> Vec<(Vec3, f32)> {
    let cells = field.grow_cells(&[eye], &FxHashMap::default()).into_iter();
    let blades = cells.flat_map(|(_, _, blades)| blades.unwrap().instances);
    blades.map(|blade| (Vec3::new(blade[3], blade[7], blade[11]), blade[16])).collect()
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn blades_stand_on_the_ground_at_their_density(density in 2.0_f32..60.0, rise in -0.6_f32..0.6) {
        let all = feet(&field(ground([slope(20.0, rise)]), settings(density)), EVERYWHERE);
        prop_assert!((all.len() as f32 / 400.0 / density - 1.0).abs() < 0.04);
        prop_assert!(all.iter().all(|foot| (foot.y - foot.x * rise).abs() < 1e-4));
    }

    /// So none pops: whatever the shader would show from near an eye is in that eye's cells, once.
    #[test]
    fn a_crop_holds_every_blade_in_reach(x in -30.0_f32..30.0, y in 0.5_f32..40.0, z in -30.0_f32..30.0) {
        let meadow = field(ground([slope(70.0, 0.0)]), settings(6.0));
        let mut reaches = FxHashMap::default();
        for cell in meadow.finest_cells(meadow.ground.bounds()) {
            let blades = meadow.blades(cell, 0).instances;
            reaches.extend(blades.iter().map(|blade| (bits(Vec3::new(blade[3], blade[7], blade[11])), blade[16])));
        }
        let (eye, mut seen) = (Vec3::new(x, y, z), FxHashSet::default());
        for (foot, reach) in drawn(&meadow, eye) {
            prop_assert_eq!(reaches.get(&bits(foot)), Some(&reach));
            prop_assert!(seen.insert(bits(foot)));
        }
        let moved = eye + Vec3::new(0.6, 0.6, -0.5) * meadow.stride() * 3.0;
        let detail = meadow.detail_for([moved].into_iter());
        for (foot, reach) in &reaches {
            let distance = Vec3::from(foot.map(f32::from_bits)).distance(moved);
            prop_assert!(seen.contains(foot) || distance >= (reach * detail).min(96.0));
        }
        prop_assert!(seen.len() < reaches.len());
    }
}

#[test]
fn blades_thin_with_the_square_of_the_distance_and_a_cell_knows_how_many_show() {
    let meadow = field(ground([slope(100.0, 0.0)]), settings(400.0));
    let blades = meadow.blades(GrassCell { level: 0, at: glam::IVec2::ZERO }, 0);
    for distance in [1.0_f32, 1.5, 2.0, 3.0, 5.0] {
        let shown = blades.instances.iter().filter(|blade| blade[16] >= distance).count();
        let share = shown as f32 / blades.instances.len() as f32;
        assert!((share * distance * distance - 1.0).abs() < 0.12, "{share} at {distance}");
        assert!((shown..shown * 3 / 2).contains(&blades.outline.count_at(distance)));
    }
}

#[test]
fn a_large_ground_takes_no_more_blades_and_known_cells_are_kept() {
    let [small, large] =
        [220.0, 20_000.0].map(|side| field(ground([slope(side, 0.0)]), settings(10.0)));
    let count = |field| drawn(field, Vec3::Y).len() as f32;
    assert!(count(&large) < count(&small) * 1.2);
    let crop = large.grow_cells(&[Vec3::Y], &FxHashMap::default());
    let known = crop.iter().map(|&(cell, key, _)| (cell, key)).collect();
    let grown =
        |eye| large.grow_cells(&[eye], &known).iter().filter(|cell| cell.2.is_some()).count();
    assert_eq!(grown(Vec3::Y), 0);
    assert!((1..crop.len() / 3).contains(&grown(Vec3::new(2.0, 1.0, 0.0))));
    assert_eq!(large.positions(EVERYWHERE, |_| true, Some), Err(GrassError::TooMany));
}

#[test]
fn the_same_place_has_the_same_blades_on_any_thread_count() {
    let meadow = |seed| field(ground([slope(30.0, 0.1)]), GrassSettings { seed, ..settings(20.0) });
    let part = Bounds { min: Vec3::new(2.3, -9.0, -4.1), max: Vec3::new(9.0, 9.0, 3.0) };
    let sorted =
        |feet: Vec<Vec3>| feet.into_iter().map(bits).collect::<std::collections::BTreeSet<_>>();
    let mut whole = feet(&meadow(0), EVERYWHERE);
    whole.retain(|foot| part.contains(*foot));
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(sorted(whole.clone()), sorted(alone.install(|| feet(&meadow(0), part))));
    assert!(sorted(whole).is_disjoint(&sorted(feet(&meadow(1), part))));
}

#[test]
fn grass_grows_under_an_overhang_but_not_under_a_slab_or_twice() {
    let overhang = cuboid([-5.0, 3.0, -5.0], [-1.0, 3.2, 5.0]);
    let slab = cuboid([1.0, -0.1, -5.0], [5.0, 0.1, 5.0]);
    let floors = ground([slope(10.0, 0.0), slope(10.0, 0.0), overhang, slab]);
    let all = feet(&field(floors, settings(25.0)), EVERYWHERE);
    let count = |y: f32| all.iter().filter(|foot| (foot.y - y).abs() < 0.01).count() as f32;
    for (height, area) in [(0.0, 60.0), (0.1, 40.0), (3.2, 40.0), (3.0, 0.0), (-0.1, 0.0)] {
        assert!((count(height) - area * 25.0).abs() <= area, "{} at {height}", count(height));
    }
}

#[test]
fn limits_and_masks_leave_ground_bare() {
    let hill = || ground([slope(10.0, 0.5)]);
    assert_eq!(field(hill(), settings(9.0)).check_slopes(), Ok(()));
    let steep = field(hill(), GrassSettings { max_slope: 26.0, ..settings(9.0) });
    assert_eq!(
        (steep.check_slopes(), feet(&steep, EVERYWHERE).len()),
        (Err(GrassError::TooSteep), 0)
    );
    let level =
        field(ground([slope(10.0, 0.0)]), GrassSettings { max_slope: 0.0, ..settings(9.0) });
    assert_eq!(feet(&level, EVERYWHERE).len(), 900);

    let band =
        feet(&field(hill(), GrassSettings { heights: [-1.0, 2.0], ..settings(50.0) }), EVERYWHERE);
    let Bounds { min, max } = Bounds::of(band);
    assert!((-1.0..-0.9).contains(&min.y) && (1.9..2.0).contains(&max.y));

    let rows = [[0; 3], [0; 3], [128; 3], [128; 3]];
    let mask = GroundPicture::new(1, rows.as_flattened()).map(Arc::new);
    let masked = feet(&field(hill(), GrassSettings { mask, ..settings(50.0) }), EVERYWHERE);
    assert!(masked.iter().all(|foot| foot.z > -1.26));
    assert!((450..550).contains(&masked.iter().filter(|foot| foot.z > 3.0).count()));
}

#[test]
fn bad_settings_are_named() {
    let error = |side, settings| {
        Field::new(ground([slope(side, 0.0)]), settings, Neighbors::default()).err()
    };
    for density in [0.0, -1.0, 1e9, f32::INFINITY, f32::NAN] {
        assert!(matches!(error(1.0, settings(density)), Some(GrassError::Density(_))));
    }
    assert_eq!(
        error(1.0, GrassSettings { heights: [2.0, 1.0], ..settings(1.0) }),
        Some(GrassError::Heights)
    );
    assert_eq!(error(1e7, settings(1.0)), Some(GrassError::TooLarge));
    let mut flipped = slope(2000.0, 0.0);
    flipped.triangles.iter_mut().for_each(|corners| corners.reverse());
    let flipped = field(ground([flipped]), settings(160.0));
    assert_eq!(flipped.positions(EVERYWHERE, |_| true, Some), Err(GrassError::TooMany));
    let greedy = GrassSettings { detail_distance: 1000.0, view_distance: 1e5, ..settings(2000.0) };
    let most = field(ground([slope(1e5, 0.0)]), greedy);
    assert!(most.cells_for(&[Vec3::Y]).len() * most.lattice.sites_per_cell() < 8_000_000);
}

#[test]
fn a_house_without_a_floor_is_kept_clear_but_not_its_eaves() {
    let walls = [
        cuboid([-2.0, 0.0, -2.0], [2.0, 3.0, -1.8]),
        cuboid([-2.0, 0.0, -2.0], [-1.8, 3.0, 2.0]),
        cuboid([1.8, 0.0, -2.0], [2.0, 3.0, 2.0]),
        cuboid([0.5, 0.0, 1.8], [2.0, 3.0, 2.0]),
        cuboid([-3.0, 3.0, -3.0], [3.0, 3.2, 3.0]),
    ];
    let house = Footprint::new(walls.map(placed).into());
    let at = |x, y, z| house.place_of(Vec3::new(x, y, z));
    for inside in [at(0.0, 0.0, 0.0), at(-1.0, -0.5, 1.0), at(1.9, 0.4, 0.0)] {
        assert_eq!(inside, FootprintPlace::Inside);
    }
    assert!(
        matches!(at(2.2, 0.0, 0.0), FootprintPlace::Outside(it) if it.nearness > 0.8 && it.outward.x > 0.0)
    );
    assert!(
        matches!(at(2.9, 0.0, 0.0), FootprintPlace::Outside(it) if (0.3..0.55).contains(&it.nearness))
    );
    assert!(
        matches!(at(2.9, 2.0, 0.0), FootprintPlace::Outside(it) if (it.headroom - 1.0).abs() < 0.01)
    );
    for clear in [at(4.2, 0.0, 0.0), at(0.0, -9.0, 0.0)] {
        assert_eq!(clear, FootprintPlace::Outside(Verge::CLEAR));
    }
    assert_ne!(at(0.0, 3.5, 0.0), FootprintPlace::Inside);
}

#[test]
fn neighbors_clear_their_own_shapes() {
    let shed =
        (Arc::new(Footprint::new(vec![placed(cuboid([-1.0, 0.0, -2.0], [1.0, 2.0, 2.0]))])), 1);
    let turned = Affine3A::from_rotation_y(0.7);
    let well = Affine3A::from_translation(Vec3::X * 6.0) * Affine3A::from_scale(Vec3::splat(4.0));
    let neighbors = Neighbors {
        standing: GrassNeighbor::new(shed, turned, 1, true).into_iter().collect(),
        keep_outs: KeepOut::new(well, true, 0.0).into_iter().collect(),
    };
    let meadow = Field::new(ground([slope(20.0, 0.0)]), settings(100.0), neighbors).unwrap();
    let nearest = |feet: &[Vec3], gap: &dyn Fn(Vec3) -> f32| {
        feet.iter().map(|foot| gap(*foot)).fold(f32::INFINITY, f32::min)
    };
    let to_shed = |foot| {
        (turned.inverse().transform_point3(foot).xz().abs() - Vec2::new(1.0, 2.0)).max_element()
    };
    let built = feet(&meadow, EVERYWHERE);
    assert!((0.0..0.1).contains(&nearest(&built, &to_shed)));
    assert!((2.0..2.03).contains(&nearest(&built, &|foot| foot.distance(Vec3::X * 6.0))));
    let unbuilt = meadow.positions(EVERYWHERE, |_| false, Some).unwrap().concat();
    assert!(nearest(&unbuilt, &to_shed) < -0.9);
}

#[test]
fn a_height_image_is_ground_with_holes() {
    let pixels = [0.0, 0.5, 1.0, 0.0, 0.5, 1.0, 0.0, 0.5, f32::NAN];
    let image = GroundPicture::new(3, bytemuck::cast_slice::<f32, u8>(&pixels)).unwrap();
    let heights =
        Heights::new(Relief::new(image).unwrap().into(), None, Vec3::new(10.0, 2.0, 20.0));
    let all = feet(&field(Arc::new(GrassGround::Heights(heights)), settings(16.0)), EVERYWHERE);
    assert_eq!(all.len(), 150 * 16);
    assert!(
        all.iter()
            .all(|foot| (foot.y - 1.0 - foot.x / 5.0).abs() < 1e-4 && foot.x.min(foot.z) < 0.0)
    );
}

#[test]
fn a_blade_has_the_color_of_the_ground() {
    let mut surface = slope(2.0, 0.0);
    surface.colors = vec![Vec3::new(0.214, 1.0, 0.002); 4];
    let color = |paint: GroundPaint| paint.color_at(&surface, [0, 1, 2], Vec3::X, Vec3::ZERO);
    let shown =
        GroundPaint { shows_vertex_colors: true, ..GroundPaint::plain(Vec3::new(1.0, 0.5, 1.0)) };
    let texture = GroundPicture::new(1, &[255, 0, 51]).map(Arc::new);
    for (paint, wanted) in [
        (GroundPaint { shows_vertex_colors: false, ..shown.clone() }, [1.0, 0.5, 1.0]),
        (GroundPaint { has_linear_vertex_colors: true, ..shown.clone() }, [0.5, 0.5, 0.026]),
        (GroundPaint { texture, ..GroundPaint::plain(Vec3::splat(0.5)) }, [0.5, 0.0, 0.1]),
        (shown, [0.214, 0.5, 0.002]),
    ] {
        assert!(color(paint.clone()).abs_diff_eq(wanted.into(), 0.004), "{}", color(paint));
    }
}

#[test]
fn a_dent_stays_under_an_actor_and_rises_smoothly_behind_it() {
    let (mut dents, start) = (Dents::default(), Vec2::new(500.0, -500.0));
    let push = |dents: &Dents, place: Vec2| {
        let at =
            (place / DENT_SIZE).floor().as_ivec2().rem_euclid(glam::IVec2::splat(DENT_SIDE as i32));
        let pixel = &dents.bytes()[4 * (at.y as usize * DENT_SIDE + at.x as usize)..];
        (Vec2::new(pixel[0].into(), pixel[1].into()) - 127.0) / 127.0
    };
    let step = |dents: &mut Dents, from: f32, to: f32| {
        let [from, to] = [from, to].map(|x| start + Vec2::X * x);
        dents.advance(&[Tread { from, to, radius: 0.4, weight: 1.0 }], 1.0 / 60.0, 2.0)
    };
    (0..60).for_each(|frame| _ = step(&mut dents, frame as f32 / 20.0, (frame + 1) as f32 / 20.0));
    let beside = start + Vec2::new(1.5, 0.2);
    let mut last = push(&dents, beside);
    assert!(last.y > 0.4, "{last}");
    for _ in 0..200 {
        step(&mut dents, 3.0, 3.0);
        let now = push(&dents, beside);
        assert!(now.length() <= last.length() + 0.01 && now.distance(last) < 0.03);
        last = now;
    }
    assert_eq!(last, Vec2::ZERO);
    assert!(push(&dents, start + Vec2::new(3.0, 0.1)).length() > 0.95);
    assert!(!step(&mut dents, 3.0, 3.0), "one that stands still sends nothing");
    step(&mut dents, 3.0, 20.0);
    assert_eq!(push(&dents, start + Vec2::X * 10.0), Vec2::ZERO, "a jump leaves no trail");
    (0..200).for_each(|_| _ = dents.advance(&[], 1.0 / 60.0, 2.0));
    assert!(dents.is_empty());
}
