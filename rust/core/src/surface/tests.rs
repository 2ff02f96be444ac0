//! A house of a few triangles, with everything painted into one nameless atlas.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::*;
use crate::bake::{Bake, bake};
use crate::math::to_byte;
use crate::model::{Material, Model, RegionChoice, Rule, Surface, Texture};
use crate::parts::{Class, ORDERS};
use crate::random::Dice;
use crate::testing::{add_face, cuboid, model, piece};
use crate::vine::{Settings, find_doors, grow};

/// Each wall is one quad of this size, in meters.
const WALL: Vec2 = vec2(8.0, 6.0);
/// The atlas has the wall above the roof, each this many pixels a meter.
const DENSITY: f32 = 64.0;
/// Brick is below this height, and siding above.
const STOREY: f32 = 3.0;
const WINDOWS: [Vec2; 5] =
    [vec2(1.5, 4.5), vec2(4.0, 4.5), vec2(6.5, 4.5), vec2(1.5, 1.7), vec2(6.5, 1.7)];
const PANE: Vec2 = vec2(0.9, 1.3);
const SIDING: Vec3 = vec3(0.72, 0.78, 0.66);

/// `at` is in meters from the wall's lower left corner.
fn wall_color(at: Vec2) -> Vec3 {
    let outside = |middle: Vec2, size: Vec2| ((at - middle).abs() - size / 2.0).max_element();
    let window = WINDOWS.map(|middle| outside(middle, PANE)).into_iter().fold(9.0, f32::min);
    let door = outside(vec2(4.0, 1.05), vec2(1.0, 2.1));
    if window < 0.0 {
        vec3(0.1, 0.13, 0.17) + 0.03 * at.y.fract()
    } else if door < 0.0 {
        vec3(0.2, 0.3, 0.22) * if (at.x / 0.16).fract() < 0.12 { 0.6 } else { 1.0 }
    } else if window.min(door) < 0.09 {
        Vec3::splat(0.93)
    } else if at.y > STOREY {
        SIDING * if (at.y / 0.15).fract() > 0.85 { 0.6 } else { 1.0 }
    } else {
        units(at, vec2(0.25, 0.083), vec3(0.58, 0.28, 0.2), Vec3::splat(0.62))
    }
}

fn units(at: Vec2, size: Vec2, color: Vec3, joint: Vec3) -> Vec3 {
    let place = at / size + Vec2::X * 0.5 * (at.y / size.y).floor();
    let shade = Dice::new(place.x as u64 * 997 + place.y as u64).between([0.8, 1.15]);
    if (place.fract() * size).min_element() < 0.014 { joint } else { color * shade }
}

fn atlas() -> Arc<Texture> {
    let size = (WALL * DENSITY).as_uvec2();
    let pixel = |at: u32| {
        let at = (vec2((at % size.x) as f32, (at / size.x) as f32) + 0.5) / DENSITY;
        let color = match at.y < WALL.y {
            true => wall_color(at.with_y(WALL.y - at.y)),
            false => units(at, vec2(0.35, 0.2), vec3(0.3, 0.29, 0.3), Vec3::splat(0.12)),
        };
        color.extend(1.0).to_array().map(to_byte)
    };
    let bytes: Vec<u8> = (0..2 * size.element_product()).flat_map(pixel).collect();
    Arc::new(Texture::new(size.x as usize, &bytes).unwrap())
}

/// A point of one of the four walls, which all show the same picture.
fn on_wall(side: usize, at: Vec2) -> Vec3 {
    let normal = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X][side];
    normal * WALL.x / 2.0 + Vec3::Y.cross(normal) * (at.x - WALL.x / 2.0) + Vec3::Y * at.y
}

/// `mapped` changes each wall's UVs.
fn house_with(material: Material, mapped: impl Fn(usize, Vec2) -> Vec2) -> Model {
    let mut shell = Surface::default();
    for side in 0..4 {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        add_face(&mut shell, &corners.map(|at| on_wall(side, at * WALL)));
        shell.uvs.extend(corners.map(|at| mapped(side, vec2(at.x, 0.5 - 0.5 * at.y))));
        let [left, right] = [Vec2::Y, Vec2::ONE].map(|at| on_wall(side, at * WALL));
        add_face(&mut shell, &[left, right, Vec3::Y * 9.0]);
        shell.uvs.extend([vec2(0.0, 0.98), vec2(1.0, 0.98), vec2(0.5, 0.56)]);
    }
    Model { pieces: vec![piece(shell, material)], ..model([]) }
}

fn painted() -> Material {
    Material { name: "_4_-_Default".into(), texture: Some(atlas()), ..Material::default() }
}

fn house() -> Model {
    house_with(painted(), |_, uv| uv)
}

fn with_rule(rule: Rule) -> Bake {
    bake(&house_with(Material { rules: vec![rule], ..painted() }, |_, uv| uv)).unwrap()
}

fn kind_at(bake: &Bake, point: Vec3) -> Kind {
    bake.site.region_at(point, 0.5).unwrap().verdict.kind
}

/// Just below and above the border, and a window.
fn kinds_on(bake: &Bake, side: usize) -> [Kind; 3] {
    [vec2(2.8, STOREY - 0.15), vec2(2.8, STOREY + 0.15), WINDOWS[0]]
        .map(|at| kind_at(bake, on_wall(side, at)))
}

const KINDS: [Kind; 3] = [Kind::Brick, Kind::Wood, Kind::Glass];

#[test]
fn borders_cross_triangles_however_the_uvs_are_tiled_or_mirrored() {
    let mapped = |side: usize, uv: Vec2| {
        [uv, uv + vec2(3.0, -2.0), uv.with_x(1.0 - uv.x), uv.with_x(-uv.x)][side]
    };
    let bake = bake(&house_with(painted(), mapped)).unwrap();
    assert_eq!([0, 1, 2, 3].map(|side| kinds_on(&bake, side)), [KINDS; 4]);
    assert_eq!(kind_at(&bake, vec3(0.0, 7.5, 2.0)), Kind::Roof);
    assert!((20..1000).contains(&bake.border_triangles), "{}", bake.border_triangles);
}

#[test]
fn a_yard_is_paving_with_the_roofs_own_texels_and_is_the_ground() {
    let mut house = house();
    house.pieces[0].placed.transform = Affine3A::from_translation(Vec3::Y * 0.3);
    let mut yard = cuboid([-9.0, 0.0, -9.0], [9.0, 0.3, 9.0]);
    yard.uvs = yard.positions.iter().map(|at| vec2(0.5, 0.75) + vec2(at.x, at.z) / 38.0).collect();
    house.pieces.push(piece(yard, painted()));
    let bake = bake(&house).unwrap();
    assert_eq!(kind_at(&bake, vec3(0.0, 0.3, 7.0)), Kind::Paving);
    assert_eq!(kind_at(&bake, vec3(0.0, 7.8, 2.0)), Kind::Roof);
    assert!((bake.site.ground_under(vec3(0.0, 2.0, 4.2)) - 0.3).abs() < 0.02);
    let paving = bake.site.ruin.nearest(vec3(0.0, 0.3, 7.0), 0.1).unwrap().part as usize;
    assert!((0..ORDERS).all(|order| bake.site.ruin.stands(paving, order, 1.0)));
}

#[test]
fn each_painted_pane_is_a_part_and_they_break_by_the_table() {
    let bake = bake(&house()).unwrap();
    let ruin = &bake.site.ruin;
    let places = (0..4).flat_map(|side| WINDOWS.map(|at| on_wall(side, at)));
    let mut panes: Vec<usize> =
        places.map(|point| ruin.nearest(point, 0.1).unwrap().part as usize).collect();
    panes.sort_unstable();
    panes.dedup();
    assert_eq!((panes.len(), bake.window_count), (20, 20));
    for part in panes.iter().map(|&pane| &ruin.parts[pane]) {
        assert!(
            part.class == Class::Pane && (part.area / PANE.element_product() - 1.0).abs() < 0.25,
            "{:?} of {} m²",
            part.class,
            part.area
        );
    }
    let broken = |missing: f32| {
        let all = panes.iter().flat_map(|&pane| (0..ORDERS).map(move |order| (pane, order)));
        // Others go with their wall.
        let shatters =
            |pane: usize| crate::parts::shattering(ruin.parts[pane].shattering.unwrap().into());
        let gone = all.filter(|&(pane, order)| shatters(pane)[order] < missing);
        gone.count() as f32 / (panes.len() * ORDERS) as f32
    };
    let [new, half, old] = [0.0, 0.1, 0.65].map(broken);
    assert!(new == 0.0 && (half - 0.3).abs() < 0.07 && (old - 0.9).abs() < 0.07, "{half} {old}");
}

#[test]
fn vines_keep_off_painted_panes_and_doors() {
    let (house, inner) = (house(), Vec2::splat(0.12));
    let site = bake(&house).unwrap().site;
    assert_eq!(find_doors(&house, &site).len(), 4);
    let growth = grow(&house, &site, &Settings::default(), None).unwrap();
    let nodes: Vec<Vec3> =
        growth.vines.stems.iter().flat_map(|stem| &stem.nodes).map(|node| node.point).collect();
    let count_in = |middle: Vec2, size: Vec2| {
        let on = |side: usize| {
            let [a, b] = [-0.5, 0.5].map(|end| on_wall(side, middle + end * size));
            let (min, max) = (a.min(b) - vec3(0.05, 0.0, 0.05), a.max(b) + vec3(0.05, 0.0, 0.05));
            nodes.iter().filter(|at| at.cmpgt(min).all() && at.cmplt(max).all()).count()
        };
        (0..4).map(on).sum::<usize>()
    };
    assert_eq!(WINDOWS.map(|middle| count_in(middle, PANE - 2.0 * inner)), [0; 5]);
    assert_eq!(count_in(vec2(4.0, 1.0), vec2(1.0, 2.0) - 2.0 * inner), 0);
    assert!(count_in(vec2(2.7, 1.0), vec2(0.8, 1.8)) > 20);
}

#[test]
fn the_bake_is_the_same_on_any_thread_count() {
    let house = house();
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| bake(&house).unwrap())
    });
    assert!(one == many);
    crate::testing::print_hash(&one);
}

#[test]
fn a_rule_takes_one_region_all_like_it_or_one_color_of_an_atlas() {
    let choice = RegionChoice { point: on_wall(0, WINDOWS[0]), reach: 1.0, with_similar: false };
    let of_region = |choice| with_rule(Rule { region: Some(choice), ..Rule::whole(Kind::Metal) });
    let one = of_region(choice);
    assert_eq!(
        [kinds_on(&one, 0), kinds_on(&one, 1)],
        [[Kind::Brick, Kind::Wood, Kind::Metal], KINDS]
    );
    assert_eq!(kind_at(&one, on_wall(0, WINDOWS[1])), Kind::Glass);
    let similar = of_region(RegionChoice { with_similar: true, ..choice });
    assert_eq!(kinds_on(&similar, 2), [Kind::Brick, Kind::Wood, Kind::Metal]);
    assert_eq!(kinds_on(&of_region(RegionChoice { point: Vec3::Z * 9.0, ..choice }), 0), KINDS);
    let by_color =
        with_rule(Rule { color: Some(SIDING), tolerance: 0.1, ..Rule::whole(Kind::Metal) });
    assert_eq!(kinds_on(&by_color, 3), [Kind::Brick, Kind::Metal, Kind::Glass]);
    assert_eq!(kinds_on(&with_rule(Rule::whole(Kind::Metal)), 0), [Kind::Metal; 3]);
}

#[test]
fn a_clear_name_decides_its_material() {
    let mut house = house();
    let mut shed = cuboid([6.0, 0.0, 0.0], [9.0, 2.5, 3.0]);
    shed.uvs =
        shed.positions.iter().map(|at| vec2(0.29 + 0.01 * at.x, 0.5 - at.y / 12.0)).collect();
    let name = "Metal_Material";
    let named = Material { name: name.into(), named_kind: kind_in_name(name), ..painted() };
    house.pieces.push(piece(shed, named));
    let verdict = bake(&house).unwrap().site.region_at(vec3(7.5, 1.0, 3.0), 0.1).unwrap().verdict;
    assert_eq!((verdict.kind, verdict.reason), (Kind::Metal, Reason::Name));
}

#[test]
fn useless_uvs_and_textures_give_a_result() {
    let dot = Texture::new(1, &[200, 190, 180, 255]).map(Arc::new);
    let plain = bake(&house_with(Material { texture: dot, ..painted() }, |_, uv| uv)).unwrap();
    assert_eq!((kinds_on(&plain, 0), plain.border_triangles), ([Kind::Plaster; 3], 0));
    for scale in [0.0, 1e4, 1e30, f32::NAN] {
        let bake = bake(&house_with(painted(), |_, uv| uv * scale)).unwrap();
        assert!(bake.border_triangles < 2000, "{scale}: {}", bake.border_triangles);
    }
}

#[test]
fn a_stray_cube_leaves_the_building_as_it_was() {
    let mut with_cube = house();
    with_cube.pieces.push(piece(cuboid([500.0, 0.0, 0.0], [501.0, 1.0, 1.0]), Material::default()));
    let [alone, strayed] = [house(), with_cube].map(|model| bake(&model).unwrap());
    let parts = |bake: &Bake| bake.site.ruin.parts.iter().filter(|part| part.piece == 0).count();
    assert!(parts(&alone).abs_diff(parts(&strayed)) * 20 < parts(&alone));
    assert_eq!(kinds_on(&strayed, 0), KINDS);
}

#[test]
fn the_scale_is_the_unit_that_makes_it_a_building() {
    let in_unit = |meters: f32| house().moved(Affine3A::from_scale(Vec3::splat(1.0 / meters)));
    for meters in [1.0, 0.01, 0.001, 0.0254, 0.1] {
        assert_eq!(likely_meters_per_unit(&in_unit(meters)), meters);
    }
    let miniature = likely_meters_per_unit(&in_unit(200.0));
    assert!((160.0..240.0).contains(&miniature), "{miniature}");
    let wall = model([cuboid([0.0; 3], [4.0, 1.0, 0.2])]);
    assert_eq!(likely_meters_per_unit(&wall), 1.0);
    assert_eq!(
        [0.04, 8.0, 4000.0].map(|side| is_absurd_size(Vec3::splat(side))),
        [true, false, true]
    );
}

#[test]
fn a_decal_that_juts_below_the_walls_is_not_the_foot() {
    let ground_with = |uses_alpha: bool| {
        let mut house = house();
        let sheet = cuboid([-1.0, -0.5, 4.01], [1.0, 1.0, 4.02]);
        house.pieces.push(piece(sheet, Material { uses_alpha, ..Material::default() }));
        bake(&house).unwrap().site.ground_under(vec3(3.0, 2.0, 4.1))
    };
    assert_eq!([true, false].map(ground_with), [0.0, -0.5]);
}

#[test]
fn a_pane_round_a_corner_has_places_that_span_it() {
    let glass = Material { named_kind: Some(Kind::Glass), ..Material::default() };
    let mut house = house();
    for side in 0..2 {
        let (mut pane, left) = (Surface::default(), [6.5, 0.05][side]);
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let place = |at: Vec2| vec2(left, 2.5) + at * vec2([1.45, 0.8][side], 1.0);
        add_face(&mut pane, &corners.map(|at| on_wall(side, place(at)) * vec3(1.01, 1.0, 1.01)));
        house.pieces.push(piece(pane, glass.clone()));
    }
    let shape = Shape::new(crate::mesh::Soup::new(&house));
    let ground = GroundHeights::new(&shape.soup, crate::weather::Grid::around(&shape.soup));
    let (shape, _, kinds) = recognize(shape, &ground, Classifier::shipped());
    let (windows, last) = (Windows::new(&shape, &kinds), shape.soup.triangles.len() - 1);
    assert_eq!(windows.of(last), windows.of(last - 2));
    let pane = windows.pane_of(last).unwrap();
    let [a, b, c] = shape.soup.triangles[last].points.map(|at| windows.places(pane, at)[1][0]);
    assert!(((b - a).perp_dot(c - a).abs() - 0.81).abs() < 0.02);
}

#[test]
fn glass_behind_glass_shatters_with_it() {
    let glass = Material { named_kind: Some(Kind::Glass), ..Material::default() };
    let mut house = house();
    let middles = [2.0, 3.1, 4.2, 5.3].map(|across| on_wall(0, vec2(across, 3.0)));
    for (middle, depth) in middles.into_iter().flat_map(|middle| [(middle, 0.1), (middle, 0.2)]) {
        let mut pane = Surface::default();
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        add_face(&mut pane, &corners.map(|at| middle + (0.5 * at - 0.25).extend(depth)));
        house.pieces.push(piece(pane, glass.clone()));
    }
    let ruin = &bake(&house).unwrap().site.ruin;
    let [inner, outer] = [0.1, 0.2].map(|depth| {
        middles.map(|middle| ruin.nearest(middle + Vec3::Z * depth, 0.02).unwrap().part as usize)
    });
    assert!((0..4).all(|at| inner[at] != outer[at]));
    let times = |parts: [usize; 4]| parts.map(|part| ruin.parts[part].shattering.unwrap());
    assert_eq!(times(inner), times(outer));
    assert!(times(inner).iter().any(|&own| own != times(inner)[0]));
}
