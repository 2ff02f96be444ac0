use glam::{Affine3A, Vec3, vec3};
use proptest::prelude::*;

use super::*;
use crate::bake::{Bake, Vertex, bake};
use crate::mesh::{Rays, Soup, cosine_direction};
use crate::model::{Material, Model, Surface, Volume};
use crate::testing::{add_face, cuboid, model, piece, seeded};

const DOOR: usize = 3;
const STEPS: [f32; 5] = [0.2, 0.5, 0.65, 0.8, 1.0];

fn of_kind(surface: Surface, kind: Kind) -> crate::model::Piece {
    piece(surface, Material { named_kind: Some(kind), ..Material::default() })
}

/// Walls of one shell, 8 m by 5 m and 4 m high, with a gable roof, a pane, a door and six shutters.
fn house() -> Model {
    let (mut walls, mut roof) = (Surface::default(), Surface::default());
    for side in [1.0, -1.0] {
        let at = |x: f32, y: f32, z: f32| vec3(x * side, y, z * side);
        add_face(
            &mut walls,
            &[at(-4.0, 0.0, 2.5), at(4.0, 0.0, 2.5), at(4.0, 4.0, 2.5), at(-4.0, 4.0, 2.5)],
        );
        add_face(
            &mut walls,
            &[
                at(4.0, 0.0, 2.5),
                at(4.0, 0.0, -2.5),
                at(4.0, 4.0, -2.5),
                at(4.0, 6.5, 0.0),
                at(4.0, 4.0, 2.5),
            ],
        );
        add_face(
            &mut roof,
            &[at(-4.0, 4.0, 2.5), at(4.0, 4.0, 2.5), at(4.0, 6.5, 0.0), at(-4.0, 6.5, 0.0)],
        );
    }
    walls.uvs =
        walls.positions.iter().map(|point| glam::vec2(point.x + point.z, point.y)).collect();
    let mut pieces = vec![
        of_kind(walls, Kind::Plaster),
        of_kind(roof, Kind::Roof),
        piece(
            cuboid([-0.5, 2.6, 2.5], [0.5, 3.4, 2.52]),
            Material { see_through: true, ..Material::default() },
        ),
        of_kind(cuboid([-0.5, 0.0, 0.0], [0.5, 2.1, 0.06]), Kind::Wood),
    ];
    pieces[DOOR].placed.transform = Affine3A::from_translation(vec3(3.0, 0.0, 2.5));
    let shutter = |x: f32| of_kind(cuboid([x, 2.5, 2.5], [x + 0.4, 3.4, 2.55]), Kind::Wood);
    pieces.extend([-3.5, -2.5, -1.5, 1.0, 2.0, 3.0].map(shutter));
    Model { pieces, ruin_detail: 1.0, ..Model::default() }
}

/// Each drawn triangle's corners in the building's space, counterclockwise, with its vertices.
fn triangles(model: &Model, bake: &Bake) -> Vec<([Vec3; 3], [Vertex; 3])> {
    let mut all = Vec::new();
    for (piece, surfaces) in model.pieces.iter().zip(&bake.surfaces) {
        let place = piece.placed.transform;
        let order = if place.matrix3.determinant() < 0.0 { [0, 1, 2] } else { [0, 2, 1] };
        for (surface, corners) in surfaces
            .iter()
            .flat_map(|surface| surface.indices.chunks(3).map(move |corners| (surface, corners)))
        {
            let vertices = order.map(|at| surface.vertices[corners[at] as usize]);
            all.push((vertices.map(|vertex| place.transform_point3(vertex.position)), vertices));
        }
    }
    all
}

fn vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

fn loss(ruin: &Ruin, order: usize, missing: f32, counts: impl Fn(&Part) -> bool) -> f32 {
    let all = || ruin.parts.iter().enumerate().filter(|(_, part)| counts(part));
    let gone = all().filter(|(number, _)| !ruin.stands(*number, order, missing));
    gone.map(|(_, part)| part.area).sum::<f32>() / all().map(|(_, part)| part.area).sum::<f32>()
}

/// The standing parts that no chain of boxes joins to the ground.
fn floating(ruin: &Ruin, stands: impl Fn(usize) -> bool) -> Vec<usize> {
    let boxes =
        Vec::from_iter((0..ruin.parts.len()).map(|part| Bounds::of(ruin.faces_of(part).concat())));
    let (mut reached, mut rest): (Vec<usize>, Vec<usize>) =
        (0..boxes.len()).filter(|&part| stands(part)).partition(|&part| boxes[part].min.y < 0.05);
    while let Some(from) = reached.pop() {
        reached.extend(rest.extract_if(.., |part| boxes[*part].gap_to(&boxes[from]) < 0.12));
    }
    rest
}

#[test]
fn glass_and_shutters_go_first_then_the_roof_then_the_walls_from_the_top() {
    let bake = bake(&house()).unwrap();
    let ruin = &bake.site.ruin;
    let mean = |missing: f32, counts: &dyn Fn(&Part) -> bool| {
        (0..ORDERS).map(|order| loss(ruin, order, missing, counts)).sum::<f32>() / ORDERS as f32
    };
    let of = |class: Class, missing: f32| mean(missing, &|part| part.class == class);
    assert_eq!(mean(0.0, &|_| true), 0.0);
    assert!(
        of(Class::Pane, 0.2) > 0.15 && of(Class::Trim, 0.08) > 0.02 && of(Class::Roof, 0.08) < 0.06
    );
    assert!(of(Class::Roof, 0.2) > 0.15 && of(Class::Wall, 0.2) < 0.01);
    let at_height = |low: f32| {
        mean(0.8, &|part| part.class == Class::Wall && (low..low + 1.3).contains(&part.center.y))
    };
    assert!(at_height(0.0) < 0.05 && at_height(1.3) < at_height(2.6) && at_height(2.6) > 0.1);
    for order in 0..ORDERS {
        assert!((0.35..0.8).contains(&loss(ruin, order, 1.0, |_| true)));
    }
    let keeps_rafters = |&order: &usize| {
        let standing = (0..ruin.parts.len()).filter(|&part| ruin.stands(part, order, 0.43));
        standing.filter(|&part| ruin.parts[part].role() == "rafter").count() >= 3
    };
    assert!((0..ORDERS).filter(keeps_rafters).count() >= ORDERS * 7 / 8);
    assert!(ruin.values.iter().any(|values| values[0] != values[2]));
}

#[test]
fn nothing_floats_in_any_order() {
    let bake = bake(&house()).unwrap();
    let ruin = &bake.site.ruin;
    for (order, missing) in (0..ORDERS).flat_map(|order| STEPS.map(|missing| (order, missing))) {
        assert_eq!(floating(ruin, |part| ruin.stands(part, order, missing)), [0; 0]);
    }
    let is_cut_away = |part: usize| (1.0..2.6).contains(&ruin.parts[part].center.y);
    assert!(
        floating(ruin, |part| !is_cut_away(part) && ruin.parts[part].class == Class::Wall).len()
            > 20
    );
}

#[test]
fn every_block_is_a_thick_solid_from_every_side() {
    let mut mirrored = house();
    mirrored.pieces.iter_mut().for_each(|piece| {
        piece.placed.transform = Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)) * piece.placed.transform
    });
    for model in [house(), mirrored] {
        let bake = bake(&model).unwrap();
        let drawn = triangles(&model, &bake);
        let (mut hits, mut backs) = (0, 0);
        for (number, part) in
            bake.site.ruin.parts.iter().enumerate().filter(|(_, part)| part.piece < 2)
        {
            let is_own =
                |marks: crate::bake::Marks| usize::from(marks.part) == number && !marks.is_rubble;
            let faces: Vec<[Vec3; 3]> = drawn
                .iter()
                .filter(|triangle| is_own(triangle.1[0].marks))
                .map(|triangle| triangle.0)
                .collect();
            let volume: f32 =
                faces.iter().map(|face| (face[0] - part.center).dot(vector(*face)) / 3.0).sum();
            assert!(
                part.class != Class::Wall || part.area < 0.4 || volume > 0.06 * part.area,
                "{part:?}"
            );
            let rays = Rays::of_points(faces.iter().copied().enumerate());
            for way in (0..24).map(|at| {
                cosine_direction(
                    Vec3::AXES[at % 3] * (1 - 2 * (at as i32 / 12)) as f32,
                    at % 12,
                    12,
                    0.3,
                )
            }) {
                hits += usize::from(!rays.is_clear(part.center + way * 9.0, -way, 18.0));
                let front = rays.first_hit_where(part.center + way * 9.0, -way, 18.0, |face| {
                    vector(faces[face]).dot(way) > 0.0
                });
                backs += usize::from(
                    front.is_none() && !rays.is_clear(part.center + way * 9.0, -way, 18.0),
                );
            }
        }
        assert!(hits > 5000 && backs * 200 < hits, "{backs} of {hits}");
    }
}

#[test]
fn cutting_keeps_uvs_and_normals_and_no_triangle_spans_two_parts() {
    let model = house();
    let bake = bake(&model).unwrap();
    assert!(bake.added[0] > 2000 && bake.added[0] + bake.added[1] <= TRIANGLE_BUDGET);
    for (points, vertices) in triangles(&model, &bake) {
        assert!(vertices.iter().all(|vertex| vertex.marks.part == vertices[0].marks.part));
        assert!(
            vector(points).length() < 1e-5
                || vertices[0].marks.is_shaded_flat()
                || vertices[0].normal.normalize().dot(vector(points).normalize()) > 0.99
        );
    }
    for vertex in
        bake.surfaces[0][0].vertices.iter().filter(|vertex| vertex.marks.finish == Finish::Skin)
    {
        let Vec3 { x, y, z } = vertex.position;
        assert!(vertex.uv.abs_diff_eq(glam::vec2(x + z, y), 1e-4));
    }
}

#[test]
fn rubble_lies_low_beside_the_walls_in_the_material_that_fell() {
    let model = house();
    let bake = bake(&model).unwrap();
    let rubble: Vec<_> = triangles(&model, &bake)
        .into_iter()
        .filter(|triangle| triangle.1[0].marks.is_rubble)
        .collect();
    let around = Bounds { min: vec3(-9.0, -0.3, -7.5), max: vec3(9.0, 1.2, 7.5) };
    assert!(rubble.iter().flat_map(|triangle| triangle.0).all(|point| around.contains(point)));
    for kind in [Kind::Plaster, Kind::Roof] {
        assert!(rubble.iter().filter(|triangle| triangle.1[0].marks.kind == kind).count() > 200);
    }
    for marks in rubble.iter().map(|triangle| triangle.1[0].marks).filter(|own| !own.is_heap) {
        let part = bake.site.ruin.parts.get(usize::from(marks.part));
        assert!(part.is_none_or(|part| part.area == 0.0 || part.kind == marks.kind));
    }
}

#[test]
fn what_the_user_protects_stays_up_and_a_volume_moves_the_ruin() {
    let spot = vec3(-3.0, 3.0, 2.5);
    let with = |ruin: f32, is_protected: bool| {
        let cube = Affine3A::from_translation(spot) * Affine3A::from_scale(Vec3::splat(1.5));
        let mut model =
            Model { volumes: Vec::from_iter(Volume::new(cube, 0.0, 0.0, ruin)), ..house() };
        model.pieces[DOOR].orders.is_protected = is_protected;
        let bake = bake(&model).unwrap();
        let ruin = &bake.site.ruin;
        assert!(
            (0..ORDERS)
                .all(|order| floating(ruin, |part| ruin.stands(part, order, 1.0)).is_empty())
        );
        let door = ruin.parts.iter().position(|part| part.piece == DOOR as u32).unwrap();
        let wall = ruin.nearest(spot + Vec3::X * 0.2, 0.1).unwrap().part as usize;
        [wall, door].map(|part| (0..ORDERS).filter(|&order| ruin.stands(part, order, 1.0)).count())
    };
    assert!(with(0.0, false).iter().all(|stays| (1..ORDERS).contains(stays)));
    assert_eq!(with(-1.0, true), [ORDERS; 2]);
    assert_eq!(with(1.0, false)[0], 0);
}

#[test]
fn supports_fly_first_and_a_node_keeps_its_pivot_order_and_side() {
    let door = |model: &Model| {
        let bake = bake(model).unwrap();
        let ruin = &bake.site.ruin;
        let is_early = |part: usize| {
            ruin.supports_of(part)
                .any(|support| ruin.flights[support].order >= ruin.flights[part].order)
        };
        let door = ruin.parts.iter().position(|part| part.piece == DOOR as u32).unwrap();
        (ruin.flights[door], (0..ruin.parts.len()).filter(|&part| is_early(part)).count())
    };
    let mut model = house();
    let (flight, early) = door(&model);
    assert_eq!(
        (flight.pivot, flight.axis, flight.side, early),
        (vec3(3.0, 0.0, 2.5), Vec3::X, 1.0, 0)
    );
    model.pieces[DOOR].orders =
        crate::model::Orders { is_protected: false, order: Some(0.0), flies_in_front: Some(false) };
    let (flight, early) = door(&model);
    assert!(flight.order < 0.03 && flight.side == -1.0 && early == 1);
}

#[test]
fn an_opaque_pane_on_a_wall_shatters_and_its_shards_stay_with_the_wall() {
    let mut model = house();
    model.pieces[2].materials = of_kind(cuboid(Vec3::ZERO, Vec3::ONE), Kind::Glass).materials;
    let bake = bake(&model).unwrap();
    let ruin = &bake.site.ruin;
    let pane = ruin.parts.iter().position(|part| part.class == Class::Pane).unwrap();
    assert!(ruin.values[pane].iter().all(|&shown_until| shown_until >= 0.4));
    assert!(
        (12..28).contains(&(0..ORDERS).filter(|&order| !ruin.stands(pane, order, 0.4)).count())
    );
}

#[test]
fn a_pile_of_stones_comes_down_from_the_top() {
    let stones =
        (0..8).map(|at| cuboid([0.0, at as f32 * 0.4, 0.5], [0.4, at as f32 * 0.4 + 0.39, 0.9]));
    let bake = bake(&model(stones)).unwrap();
    let values = &bake.site.ruin.values;
    assert!((0..ORDERS).all(
        |order| values.iter().rev().map(|own| own[order]).is_sorted() && values[7][order] < 1.0
    ));
}

#[test]
fn vertex_colors_make_groups_only_when_asked_to() {
    let mut wall = cuboid([-4.0, 0.0, -4.0], [4.0, 6.0, 0.0]);
    wall.colors = (0..24)
        .map(|vertex| [Vec3::X, Vec3::X, Vec3::ONE, Vec3::Y, Vec3::ZERO, Vec3::Y][vertex / 4])
        .collect();
    let areas = |authored_groups| -> Vec<(f32, bool)> {
        let bake =
            bake(&Model { authored_groups, ruin_detail: 0.0, ..model([wall.clone()]) }).unwrap();
        let ruin = &bake.site.ruin;
        ruin.parts
            .iter()
            .enumerate()
            .map(|(number, part)| (part.area, ruin.stands(number, 0, 1.0)))
            .collect()
    };
    assert_eq!(areas(true), [(48.0, false), (80.0, true), (80.0, false)]);
    assert_eq!(areas(false), [(208.0, true)]);
}

#[test]
fn nothing_that_a_ruin_adds_rises_through_a_thin_eave() {
    let (mut model, mut eave, mut soffit) = (house(), Surface::default(), Surface::default());
    let corners = |inner: f32, outer: f32| {
        [(-4.0, outer, 3.7), (4.0, outer, 3.7), (4.0, inner, 2.5), (-4.0, inner, 2.5)]
            .map(Vec3::from)
    };
    add_face(&mut eave, &corners(4.0, 3.5));
    let mut under = corners(3.45, 3.45).map(|at| at.with_z(at.z * 1.02 - 0.05));
    under.reverse();
    add_face(&mut soffit, &under);
    model.pieces.extend([of_kind(eave, Kind::Roof), of_kind(soffit, Kind::Plaster)]);
    let drawn = triangles(&model, &bake(&model).unwrap());
    let at_edge = drawn.iter().flat_map(|triangle| triangle.0).filter(|at| at.z > 3.69);
    let highest = at_edge.map(|at| at.y).fold(0.0, f32::max);
    assert!((3.45..3.52).contains(&highest), "{highest}");
}

#[test]
fn a_poster_goes_with_its_pane() {
    let mut model = house();
    model.pieces.push(of_kind(cuboid([-0.2, 2.8, 2.53], [0.1, 3.2, 2.535]), Kind::Unknown));
    let ruin = &bake(&model).unwrap().site.ruin;
    let [pane, poster] = [2, model.pieces.len() as u32 - 1]
        .map(|piece| ruin.parts.iter().position(|part| part.piece == piece).unwrap());
    assert!((0..ORDERS).all(|order| ruin.goes_at(poster, order) <= ruin.goes_at(pane, order)));
}

#[test]
fn a_group_whose_color_is_a_level_off_here_and_there_is_one_part() {
    let (mut wall, mut dice) = (Surface::default(), crate::random::Dice::new(3));
    for (x, y) in (0..8u8).flat_map(|x| (0..4u8).map(move |y| (f32::from(x), f32::from(y)))) {
        add_face(
            &mut wall,
            &[(x, y), (x + 1.0, y), (x + 1.0, y + 1.0), (x, y + 1.0)].map(|(x, y)| vec3(x, y, 0.0)),
        );
        let color = if x < 4.0 { vec3(200.0, 40.0, 40.0) } else { vec3(40.0, 200.0, 40.0) };
        wall.colors.extend([(); 4].map(|()| (color + dice.within(1.4).round()) / 255.0));
    }
    let bake = bake(&Model { authored_groups: true, ruin_detail: 0.0, ..model([wall]) }).unwrap();
    assert_eq!(bake.site.ruin.parts.iter().map(|part| part.area).collect::<Vec<_>>(), [16.0; 2]);
}

#[test]
fn what_cannot_be_cut_stays_whole_and_is_reported() {
    let mut flattened = house();
    flattened.pieces[0].placed.transform = Affine3A::from_scale(vec3(1.0, 1.0, 0.0));
    assert_eq!(bake(&flattened).unwrap().uncut, [(0, Uncut::Flattened)]);
    let starved = bake(&Model { ruin_detail: 0.0002, ..house() }).unwrap();
    assert_eq!(starved.uncut, [(0, Uncut::TooTangled), (1, Uncut::TooTangled)]);
    assert_eq!(bake(&house()).unwrap().uncut, []);
}

#[test]
fn the_thread_count_changes_nothing() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| bake(&house()))
    };
    let one = on(1);
    assert!(one == on(5));
    crate::testing::print_hash(&one.unwrap());
}

proptest! {
    #![proptest_config(seeded(64))]

    /// Points on a coarse lattice give open, doubled, paper-thin and crossing triangles in plenty.
    #[test]
    fn the_cutter_keeps_the_surface_and_gives_no_nan(
        points in prop::collection::vec(prop::array::uniform3(-2..3i8), 8),
        given in prop::collection::vec(prop::array::uniform3(0..8u32), 1..12),
        scale in prop::array::uniform3(prop::sample::select(vec![1e-3f32, 0.4, -0.7, 0.0, 1.0])),
        (double_sided, is_doubled) in any::<(bool, bool)>(),
        kind in prop::sample::select(vec![Kind::Plaster, Kind::Roof, Kind::Wood]),
    ) {
        let positions = points.iter().map(|point| Vec3::from(point.map(f32::from))).collect();
        let backs = given.iter().filter(|_| is_doubled).map(|&[a, b, c]| [a, c, b]);
        let surface = Surface { positions, triangles: backs.chain(given.clone()).collect(), ..Surface::default() };
        let mut piece = piece(surface, Material { double_sided, named_kind: Some(kind), ..Material::default() });
        piece.placed.transform = Affine3A::from_scale(scale.into());
        let model = Model { pieces: vec![piece], ruin_detail: 0.3, ..Model::default() };
        let area: f32 = Soup::new(&model).triangles.iter().map(|triangle| triangle.area).sum();
        let Ok(bake) = bake(&model) else {
            prop_assert_eq!(area, 0.0);
            return Ok(());
        };
        let drawn = triangles(&model, &bake);
        let skin = drawn.iter().filter(|triangle| triangle.1[0].marks.finish == Finish::Skin);
        let kept: f32 = skin.map(|triangle| vector(triangle.0).length()).sum();
        prop_assert!((kept - area).abs() <= 1e-3 * area, "{kept} of {area}");
        prop_assert!(bake.added[0] + bake.added[1] <= TRIANGLE_BUDGET * 3 / 10);
        for vertex in drawn.iter().flat_map(|triangle| triangle.1) {
            prop_assert!(vertex.position.is_finite() && vertex.uv.is_finite() && (vertex.normal.length() - 1.0).abs() < 0.11);
            let [first, second] = vertex.custom(None);
            let packed = first.into_iter().filter(|_| vertex.marks.finish == Finish::Skin);
            prop_assert!(packed.chain(second).all(f32::is_normal));
        }
        prop_assert!(crate::bake::PartTable::new(&bake).floats.iter().all(|float| float.is_finite()));
        let ruin = &bake.site.ruin;
        for (part, order) in (0..ruin.parts.len()).flat_map(|part| (0..ORDERS).map(move |order| (part, order))) {
            let last = ruin.supports_of(part).map(|support| ruin.values[support][order]).reduce(f32::max);
            prop_assert!(last.is_none_or(|last| ruin.values[part][order] <= last));
        }
    }
}
