use std::sync::Arc;

use glam::{Affine3A, Vec3, vec3};
use half::f16;

use super::*;
use crate::model::{Ground, Material, Rule, Surface, Texture};
use crate::surface::Kind;
use crate::testing::{add_face, cuboid, model, piece};

const CREVICE: usize = 0;
const EXPOSURE: usize = 1;
const DRIP: usize = 2;
const DAMP: usize = 3;

/// 8 m wide and 6 m high; its front is the plane z = 0.
fn block() -> Surface {
    cuboid([-4.0, 0.0, -4.0], [4.0, 6.0, 0.0])
}

fn front(bake: &Bake, x: f32, y: f32) -> glam::Vec4 {
    bake.site.fields.at(vec3(x, y, 0.0), Vec3::Z)
}

/// What the shader works out for `point` on a piece: 1 on an edge, 0 out of its reach.
fn edge_at(bake: &Bake, piece: usize, point: Vec3) -> f32 {
    let derived = &bake.surfaces[piece][0];
    let in_triangle = |corners: &[u32]| {
        let [a, b, c] = [0, 1, 2].map(|at| derived.vertices[corners[at] as usize].position);
        let whole = (b - a).cross(c - a);
        let weights = [(b, c), (c, a), (a, b)]
            .map(|(p, q)| (p - point).cross(q - point).dot(whole) / whole.length_squared());
        let inside =
            (point - a).dot(whole.normalize()).abs() < 1e-4 && weights.iter().all(|&w| w >= -1e-5);
        let value = |channel: usize, slot: usize| -> f32 {
            let half =
                |at: usize| derived.vertices[corners[at] as usize].marks.edges[channel][slot];
            (0..3).map(|at| f16::from_bits(half(at)).to_f32() * weights[at]).sum()
        };
        let distances =
            (0..4).map(|slot| value(0, slot).hypot(value(1, slot).max(value(2, slot)).max(0.0)));
        inside.then(|| 1.0 - distances.fold(1.0, f32::min))
    };
    derived.indices.chunks(3).find_map(in_triangle).expect("the point is on the piece")
}

fn kinds(bake: &Bake) -> Vec<Kind> {
    bake.surfaces.iter().map(|piece| piece[0].vertices[0].marks.kind).collect()
}

fn colored(color: [f32; 3]) -> Material {
    Material { color: color.into(), ..Material::default() }
}

#[test]
fn a_box_wears_on_its_edges_and_not_on_its_diagonals_or_its_foot() {
    let model = model([block()]);
    let bake = bake(&model).unwrap();
    let edge = |x, y| edge_at(&bake, 0, vec3(x, y, 0.0));
    assert!(edge(3.99, 3.0) > 0.9 && edge(0.0, 5.99) > 0.9 && edge(-3.99, 0.5) > 0.9);
    assert_eq!([edge(0.0, 3.0), edge(2.0, 4.5), edge(2.0, 1.5), edge(0.0, 0.01)], [0.0; 4]);
}

#[test]
fn pieces_that_meet_have_no_edge_between_them() {
    // The second is lower, so the two share no vertex up there, and the first's top stands free.
    let model = model([
        cuboid([0.0, 0.0, -1.0], [2.0, 4.0, 0.0]),
        cuboid([2.0, 0.0, -1.0], [4.0, 2.0, 0.0]),
    ]);
    let bake = bake(&model).unwrap();
    assert_eq!(edge_at(&bake, 0, vec3(1.99, 1.0, 0.0)), 0.0);
    assert_eq!(edge_at(&bake, 1, vec3(2.01, 1.0, 0.0)), 0.0);
    assert!(edge_at(&bake, 0, vec3(1.998, 3.0, 0.0)) > 0.9);
}

#[test]
fn open_sheets_make_a_corner() {
    let (mut face, mut side) = (Surface::default(), Surface::default());
    add_face(
        &mut face,
        &[vec3(0.0, 0.0, 0.0), vec3(2.0, 0.0, 0.0), vec3(2.0, 3.0, 0.0), vec3(0.0, 3.0, 0.0)],
    );
    add_face(
        &mut side,
        &[vec3(2.0, 0.0, 0.0), vec3(2.0, 0.0, -2.0), vec3(2.0, 3.5, -2.0), vec3(2.0, 3.5, 0.0)],
    );
    let model = model([face, side]);
    let bake = bake(&model).unwrap();
    assert!(edge_at(&bake, 0, vec3(1.998, 1.5, 0.0)) > 0.9);
    assert_eq!(edge_at(&bake, 0, vec3(0.01, 1.5, 0.0)), 0.0);
}

#[test]
fn a_column_has_edges_only_if_it_is_shaded_flat() {
    let rim = |step: usize| Vec3::X.rotate_y(step as f32 * std::f32::consts::TAU / 8.0);
    let mut flat = Surface::default();
    for step in 0..8 {
        let (a, b) = (rim(step), rim(step + 1));
        add_face(&mut flat, &[a, b, b + Vec3::Y * 4.0, a + Vec3::Y * 4.0]);
    }
    let smooth =
        Surface { normals: flat.positions.iter().map(|p| p.with_y(0.0)).collect(), ..flat.clone() };
    let [flat, smooth] = [flat, smooth].map(|column| {
        let model = model([column]);
        edge_at(&bake(&model).unwrap(), 0, rim(0).lerp(rim(1), 0.002) + Vec3::Y * 2.0)
    });
    assert!(flat > 0.9 && smooth == 0.0, "{flat} {smooth}");
}

#[test]
fn rain_runs_from_a_sill_and_most_from_its_ends() {
    let bake = bake(&model([block(), cuboid([-0.8, 3.0, 0.0], [0.8, 3.1, 0.15])])).unwrap();
    let drip = |x, y| front(&bake, x, y)[DRIP];
    assert!(drip(0.6, 2.7) > drip(0.0, 2.7) + 0.05 && drip(0.0, 2.7) > 0.55);
    assert!(drip(0.0, 2.7) > drip(0.0, 2.0) && drip(0.0, 2.0) > drip(0.0, 1.3));
    assert!(drip(2.0, 2.7) < 0.02 && drip(0.0, 3.6) < 0.02);
    assert!(front(&bake, 0.0, 2.95)[CREVICE] > front(&bake, 2.0, 2.95)[CREVICE] + 0.1);
}

#[test]
fn the_joint_between_two_storeys_sheds_no_rain() {
    let storeys =
        [cuboid([-4.0, 0.0, -4.0], [4.0, 3.0, 0.0]), cuboid([-4.0, 3.0, -4.0], [4.0, 6.0, 0.0])];
    let bake = bake(&model(storeys)).unwrap();
    assert!(front(&bake, 0.0, 2.8)[DRIP] < 0.02 && front(&bake, 0.0, 5.8)[DRIP] > 0.5);
}

#[test]
fn eaves_shelter_the_wall() {
    let bake = bake(&model([block(), cuboid([-4.0, 6.0, -4.0], [4.0, 6.2, 0.9])])).unwrap();
    let (under, low) = (front(&bake, 0.0, 5.5)[EXPOSURE], front(&bake, 0.0, 1.0)[EXPOSURE]);
    assert!(under > 0.2 && under + 0.15 < low, "{under} {low}");
}

#[test]
fn rain_stays_outside_a_wall_of_one_sheet_however_it_is_wound() {
    let mut inside_out = block();
    inside_out.triangles.iter_mut().for_each(|corners| corners.swap(0, 1));
    for surface in [block(), inside_out] {
        let pieces = vec![piece(surface, Material { double_sided: true, ..Material::default() })];
        let model = Model { pieces, ..Model::default() };
        let bake = bake(&model).unwrap();
        let (outside, inside) =
            (front(&bake, 0.0, 5.7), bake.site.fields.at(vec3(0.0, 5.7, 0.0), Vec3::NEG_Z));
        assert!(outside[EXPOSURE] > 0.5 && outside[DRIP] > 0.4, "{outside}");
        assert!(inside[EXPOSURE] < 0.05 && inside[DRIP] < 0.05, "{inside}");
        assert!(edge_at(&bake, 0, vec3(3.99, 3.0, 0.0)) > 0.9);
    }
}

#[test]
fn damp_rises_from_the_ground_that_the_user_names() {
    let mut hill = Surface::default();
    add_face(
        &mut hill,
        &[vec3(-9.0, -2.0, 9.0), vec3(9.0, 7.0, 9.0), vec3(9.0, 7.0, -9.0), vec3(-9.0, -2.0, -9.0)],
    );
    let mut hill = piece(hill, Material::default()).placed;
    let with = |ground| bake(&Model { ground, ..model([block()]) }).unwrap();
    let is_damp = |bake: &Bake| {
        [(-2.0, 0.3), (-2.0, 1.8), (-2.0, 3.8), (2.0, 3.8)]
            .map(|(x, y)| front(bake, x, y)[DAMP] > 0.6)
    };
    assert_eq!(is_damp(&with(Ground::Foot)), [true, false, false, false]);
    assert_eq!(is_damp(&with(Ground::Height(1.5))), [true, true, false, false]);
    assert_eq!(is_damp(&with(Ground::Meshes(vec![hill.clone()]))), [true, true, false, true]);
    hill.transform = Affine3A::from_translation(Vec3::X * 100.0);
    assert!(!with(Ground::Meshes(vec![hill])).ground_found);
}

#[test]
fn nameless_materials_are_told_by_shape_color_and_metal() {
    let (mut roof, mut pane) = (Surface::default(), Surface::default());
    add_face(
        &mut roof,
        &[vec3(-4.0, 6.0, 0.0), vec3(4.0, 6.0, 0.0), vec3(4.0, 9.0, -4.0), vec3(-4.0, 9.0, -4.0)],
    );
    add_face(
        &mut pane,
        &[vec3(1.0, 2.0, 0.01), vec3(2.0, 2.0, 0.01), vec3(2.0, 3.0, 0.01), vec3(1.0, 3.0, 0.01)],
    );
    let post = |x: f32| cuboid([x, 0.0, 0.0], [x + 0.3, 5.0, 0.3]);
    let pieces = vec![
        piece(block(), colored([0.9, 0.9, 0.85])),
        piece(roof, colored([0.2, 0.3, 0.6])),
        piece(pane, colored([0.1, 0.1, 0.15])),
        piece(post(-1.0), colored([0.45, 0.3, 0.15])),
        piece(post(-2.0), colored([0.5, 0.5, 0.5])),
        piece(post(-3.0), Material { metallic: 1.0.into(), ..Material::default() }),
    ];
    let bake = bake(&Model { pieces, ..Model::default() }).unwrap();
    use Kind::*;
    assert_eq!(kinds(&bake), [Plaster, Roof, Glass, Wood, Masonry, Metal]);
    assert_eq!(bake.window_count, 1);
}

#[test]
fn a_rule_corrects_one_color_of_a_palette() {
    let texture = Texture::new(2, &[230, 230, 220, 255, 115, 76, 38, 255]).map(Arc::new);
    let with = |rules: Vec<Rule>| {
        let material = Material { texture: texture.clone(), rules, ..Material::default() };
        let pieces = [(block(), 0.25), (cuboid([0.0, 0.0, 0.0], [0.3, 5.0, 0.3]), 0.75)].map(
            |(mut surface, u)| {
                surface.uvs = vec![glam::vec2(u, 0.5); surface.positions.len()];
                piece(surface, material.clone())
            },
        );
        kinds(&bake(&Model { pieces: pieces.into(), ..Model::default() }).unwrap())
    };
    let rule =
        Rule { color: Some(vec3(0.45, 0.3, 0.15)), tolerance: 0.05, ..Rule::whole(Kind::Metal) };
    assert_eq!(with(vec![]), [Kind::Plaster, Kind::Wood]);
    assert_eq!(with(vec![rule]), [Kind::Plaster, Kind::Metal]);
    assert_eq!(with(vec![Rule { color: None, ..rule }]), [Kind::Metal, Kind::Metal]);
}

#[test]
fn models_past_a_limit_are_refused() {
    let scaled = |scale: f32| {
        let mut model = model([block()]);
        model.pieces[0].placed.transform = Affine3A::from_scale(Vec3::splat(scale));
        bake(&model).err()
    };
    assert_eq!(
        [1e5, f32::MAX, 0.0].map(scaled),
        [BakeError::TooLarge, BakeError::TooLarge, BakeError::NoArea].map(Some)
    );
    let dense = Surface { triangles: vec![[0, 1, 2]; MAX_TRIANGLES + 1], ..block() };
    assert_eq!(bake(&model([dense])).err(), Some(BakeError::TooManyTriangles(MAX_TRIANGLES + 1)));
}

#[test]
fn the_key_follows_the_content() {
    let plain = model([block()]);
    let mut moved = plain.clone();
    moved.pieces[0].placed.transform = Affine3A::from_translation(Vec3::X);
    let recolored =
        Model { pieces: vec![piece(block(), colored([1.0, 0.0, 0.0]))], ..Model::default() };
    assert_eq!(plain.content_key(), model([block()]).content_key());
    for other in [moved, recolored, Model { ground: Ground::Height(1.0), ..plain.clone() }] {
        assert_ne!(plain.content_key(), other.content_key());
    }
}

#[test]
fn progress_reaches_its_end_unless_it_is_canceled() {
    let shed = model([cuboid(Vec3::ZERO, Vec3::splat(3.0))]);
    let (whole, stopped) = (Progress::default(), Progress::default());
    stopped.cancel();
    assert!(bake_with(&shed, &whole).is_ok() && whole.share() > 0.999);
    assert!(bake_with(&shed, &stopped) == Err(BakeError::Canceled) && stopped.share() < 0.1);
}
