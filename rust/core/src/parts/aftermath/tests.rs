use glam::{Vec3, vec3};

use crate::bake::bake;
use crate::math::Bounds;
use crate::model::{Kind, Material, Model, Surface};
use crate::parts::{Aftermath, Class, NEVER, ORDERS, Part, Ruin};
use crate::testing::{cuboid, piece};

/// The value of `missing` at age 1.
const OLD: f32 = 0.65;

fn built(shapes: impl IntoIterator<Item = (Surface, Kind)>) -> Model {
    let of_kind = |(surface, kind)| {
        piece(surface, Material { named_kind: Some(kind), ..Material::default() })
    };
    Model {
        pieces: shapes.into_iter().map(of_kind).collect(),
        ruin_detail: 1.0,
        ..Model::default()
    }
}

fn block(x: f32, kind: Kind) -> (Surface, Kind) {
    (cuboid([x - 4.5, 0.0, -3.5], [x + 4.5, 6.4, 3.5]), kind)
}

fn loss(ruin: &Ruin, order: usize, missing: f32, counts: impl Fn(&Part) -> bool) -> f32 {
    let all = || ruin.parts.iter().enumerate().filter(|(_, part)| counts(part));
    let gone = all().filter(|(number, _)| !ruin.stands(*number, order, missing));
    gone.map(|(_, part)| part.area).sum::<f32>() / all().map(|(_, part)| part.area).sum::<f32>()
}

fn median_length(ruin: &Ruin, counts: impl Fn(&Part) -> bool) -> f32 {
    let walls = ruin
        .parts
        .iter()
        .filter(|part| part.class == Class::Wall && !part.is_interior && counts(part));
    let mut lengths = Vec::from_iter(walls.map(|part| part.bounds.size().max_element()));
    lengths.sort_by(f32::total_cmp);
    lengths[lengths.len() / 2]
}

fn heap_volume(ruin: &Ruin, aftermath: &Aftermath, missing: f32) -> f32 {
    let grounds = ruin.grounds.as_ref().unwrap();
    let lattice = grounds.plan.lattice;
    let heights =
        (0..lattice.count()).map(|node| aftermath.heap_at(grounds, node, missing).max(0.0));
    heights.sum::<f32>() * lattice.cell * lattice.cell
}

#[test]
fn heaps_hold_what_fell_and_pieces_lie_on_them_clear_of_the_walls() {
    let bake = bake(&built([block(0.0, Kind::Brick)])).unwrap();
    let (ruin, mut lying, mut in_walls) = (&bake.site.ruin, 0, 0);
    let grounds = ruin.grounds.as_ref().unwrap();
    for (order, aftermath) in ruin.aftermaths.iter().enumerate() {
        let gone = || (0..ruin.parts.len()).filter(|&part| !ruin.stands(part, order, OLD));
        let fallen: f32 = gone().map(|part| ruin.parts[part].volume).sum();
        assert!((0.7..1.7).contains(&(heap_volume(ruin, aftermath, OLD) / fallen)));
        assert_eq!(heap_volume(ruin, aftermath, 0.1), 0.0);
        for part in gone() {
            let Some(motion) = aftermath.motion(grounds, part, OLD) else { continue };
            if aftermath.poses[usize::from(aftermath.pose_numbers[part]) - 1].drops < OLD {
                let center = motion.transform_point3(ruin.parts[part].center);
                let heap = aftermath.heap_at(grounds, grounds.plan.lattice.nearest(center), OLD);
                assert!((-0.8..1.3).contains(&(center.y - heap)), "{center} over {heap}");
                let mut is_in_wall = false;
                ruin.each_near(center, 0.02, |wall| is_in_wall |= ruin.stands(wall, order, OLD));
                in_walls += usize::from(is_in_wall && center.y > heap + 0.3);
                lying += 1;
            }
        }
    }
    assert!(lying > 10 * ORDERS && in_walls * 200 < lying, "{in_walls} of {lying}");
}

#[test]
fn any_set_of_fallen_parts_has_an_aftermath_beside_it() {
    let bake = bake(&built([block(0.0, Kind::Brick)])).unwrap();
    let ruin = &bake.site.ruin;
    let grounds = ruin.grounds.as_ref().unwrap();
    for side in [-1.0, 1.0] {
        let is_hit = |part: &Part| part.center.x * side > 4.0 && part.center.y > 3.0;
        let mut values =
            Vec::from_iter(ruin.parts.iter().map(|part| if is_hit(part) { 0.2 } else { NEVER }));
        let aftermath = Aftermath::of(ruin, grounds, &mut values, 0);
        let heaps = Bounds::of(aftermath.heap_faces(grounds, 0.3).flatten());
        assert!(heaps.center().x * side > 3.0 && heaps.max.y > 0.3, "{heaps:?}");
    }
}

#[test]
fn a_chimney_stands_on_a_stack_after_the_roof_has_gone() {
    let chimney = (cuboid([1.5, 6.3, 1.0], [2.5, 8.4, 2.0]), Kind::Brick);
    let bake = bake(&built([block(0.0, Kind::Wood), chimney])).unwrap();
    let ruin = &bake.site.ruin;
    let top = ruin.nearest(vec3(1.5, 7.6, 1.5), 0.1).unwrap().part as usize;
    let stack = Bounds::of(
        ruin.parts
            .iter()
            .filter(|part| part.is_chimney && part.is_interior)
            .map(|part| part.center),
    );
    assert!(stack.min.distance(vec3(2.0, 0.4, 1.5)) < 0.1 && stack.max.y > 6.4, "{stack:?}");
    let is_alone = |&order: &usize| {
        ruin.stands(top, order, OLD)
            && loss(ruin, order, OLD, |part| part.class == Class::Roof) > 0.5
    };
    let counts = [
        (0..ORDERS).filter(is_alone).count(),
        (0..ORDERS).filter(|&order| ruin.stands(top, order, OLD)).count(),
    ];
    assert!(counts[0] > ORDERS / 2, "{counts:?}");
}

#[test]
fn each_house_of_a_long_level_falls_by_itself_in_small_parts() {
    let places = [-150.0, -90.0, 0.0, 30.0, 150.0];
    let mut level = Surface::default();
    for (house, _) in places.map(|x| block(x, Kind::Brick)) {
        let first = level.positions.len() as u32;
        level.triangles.extend(house.triangles.iter().map(|corners| corners.map(|at| first + at)));
        level.positions.extend(house.positions);
    }
    let [alone, level] = [block(0.0, Kind::Brick).0, level]
        .map(|shape| bake(&built([(shape, Kind::Brick)])).unwrap());
    let ruin = &level.site.ruin;
    assert!(median_length(ruin, |_| true) < 1.5 * median_length(&alone.site.ruin, |_| true));
    assert_eq!(ruin.grounds.as_ref().unwrap().entrances.len(), places.len());
    for (x, order) in places.into_iter().zip(0..) {
        assert!(
            (0.4..0.8).contains(&loss(ruin, order, 1.0, |part| (part.center.x - x).abs() < 6.0))
        );
    }
}

#[test]
fn a_tower_on_a_podium_has_small_parts_at_its_foot_and_keeps_much_of_its_height() {
    let podium = cuboid([-14.0, 0.0, -12.0], [14.0, 5.0, 12.0]);
    let tower = cuboid([-6.0, 5.0, -6.0], [6.0, 100.0, 6.0]);
    let bake = bake(&built([podium, tower].map(|shape| (shape, Kind::Concrete)))).unwrap();
    let ruin = &bake.site.ruin;
    assert!(median_length(ruin, |part| part.center.y < 8.0) < 1.6);
    for order in 0..ORDERS {
        let gone = loss(ruin, order, OLD, |part| part.center.y > 6.0);
        assert!((0.1..0.65).contains(&gone), "{gone}");
    }
}

#[test]
fn a_wall_of_loose_bricks_falls_gradually() {
    let mut wall = Surface::default();
    for (x, y) in
        (0..100).flat_map(|x| (0..50).map(move |y| (x as f32 + 0.5 * (y % 2) as f32, y as f32)))
    {
        let corner = vec3(x * 0.25, y * 0.1, 0.0);
        let (brick, first) =
            (cuboid(corner, corner + Vec3::new(0.24, 0.095, 0.12)), wall.positions.len() as u32);
        wall.triangles.extend(brick.triangles.iter().map(|corners| corners.map(|at| first + at)));
        wall.positions.extend(brick.positions);
    }
    let bake = bake(&built([(wall, Kind::Brick)])).unwrap();
    for order in 0..4 {
        let gone = [0.2, 0.4, 0.6, 0.8, 1.0]
            .map(|missing| loss(&bake.site.ruin, order, missing, |_| true));
        assert!(
            gone.windows(2).all(|pair| (0.01..0.35).contains(&(pair[1] - pair[0]))),
            "{gone:?}"
        );
    }
}

/// Ten meters long, with its ridge along X at a height of 6.
fn gabled() -> Model {
    let ends = [-5.0, 5.0].map(|x| [vec3(x, 3.0, -3.5), vec3(x, 6.0, 0.0), vec3(x, 3.0, 3.5)]);
    let shape = |triangles: &[[u32; 3]]| Surface {
        positions: ends.concat(),
        triangles: triangles.into(),
        ..Surface::default()
    };
    let (slopes, gables) =
        (shape(&[[0, 3, 1], [1, 3, 4], [1, 4, 2], [2, 4, 5]]), shape(&[[0, 1, 2], [3, 5, 4]]));
    built([
        (cuboid([-5.0, 0.0, -3.5], [5.0, 3.0, 3.5]), Kind::Brick),
        (gables, Kind::Brick),
        (slopes, Kind::Roof),
    ])
}

#[test]
fn a_ridge_sags_by_age_0_7() {
    let bake = bake(&gabled()).unwrap();
    let ruin = &bake.site.ruin;
    let sags = |order: usize, missing: f32| {
        let on_ridge = ruin
            .parts
            .iter()
            .enumerate()
            .filter(|(_, own)| own.class == Class::Roof && own.center.y > 5.2);
        let sunk =
            on_ridge.filter(|own| missing > ruin.values[own.0][order]).filter_map(|(part, own)| {
                let pose =
                    ruin.aftermaths[order].pose_of(part).filter(|pose| missing <= pose.drops)?;
                Some(own.center.y - pose.at(missing, |_| 0.0)?.transform_point3(own.center).y)
            });
        sunk.filter(|depth| (0.15..0.8).contains(depth)).count() >= 2
    };
    let counts =
        [0.2, 0.33].map(|missing| (0..ORDERS).filter(|&order| sags(order, missing)).count());
    assert!(counts[0] < ORDERS / 8 && counts[1] > ORDERS / 2, "{counts:?}");
}

#[test]
fn sheet_metal_bends_and_brick_does_not() {
    let bent = |kind: Kind| {
        let bake = bake(&built([block(0.0, kind)])).unwrap();
        let ruin = &bake.site.ruin;
        let is_bent = |part: usize, aftermath: &Aftermath| {
            let pose =
                aftermath.pose_of(part).filter(|pose| (pose.starts..pose.drops).contains(&OLD));
            let mut points = ruin.faces_of(part).as_flattened().iter();
            pose.is_some_and(|pose| points.any(|&at| pose.bent(at, OLD).distance(at) > 0.1))
        };
        ruin.aftermaths
            .iter()
            .map(|own| (0..ruin.parts.len()).filter(|&part| is_bent(part, own)).count())
            .sum::<usize>()
    };
    let counts = [Kind::Metal, Kind::Brick].map(bent);
    assert!(counts[0] > 2 * ORDERS && counts[1] == 0, "{counts:?}");
}

#[test]
fn a_sheet_of_metal_peels_downward_and_keeps_more_of_its_house() {
    let [metal, brick] =
        [Kind::Metal, Kind::Brick].map(|kind| bake(&built([block(0.0, kind)])).unwrap());
    let (ruin, mut peeled) = (&metal.site.ruin, 0);
    for aftermath in &ruin.aftermaths {
        let walls = ruin
            .parts
            .iter()
            .enumerate()
            .filter(|(_, own)| own.is_sheet() && own.class == Class::Wall);
        for pose in walls
            .filter_map(|(part, _)| aftermath.pose_of(part))
            .filter(|pose| pose.turn != Vec3::ZERO)
        {
            assert!(pose.turn.y.abs() < 0.01, "{}", pose.turn);
            peeled += 1;
        }
    }
    assert!(peeled > ORDERS, "{peeled}");
    let [metal, brick] = [metal, brick].map(|own| {
        (0..ORDERS).map(|order| loss(&own.site.ruin, order, OLD, |_| true)).sum::<f32>()
    });
    assert!(metal < brick, "{metal} and {brick}");
}

#[test]
fn the_walls_of_a_models_own_room_fall_mostly_indoors() {
    let mut room = cuboid([-4.2, 0.05, -3.2], [4.2, 6.1, 3.2]);
    room.triangles.iter_mut().for_each(|corners| corners.reverse());
    let bake = bake(&built([block(0.0, Kind::Wood), (room, Kind::Plaster)])).unwrap();
    let ruin = &bake.site.ruin;
    let grounds = ruin.grounds.as_ref().unwrap();
    let is_hit = |part: &Part| {
        part.kind == Kind::Plaster && part.class == Class::Wall && part.center.y > 3.0
    };
    let mut values =
        Vec::from_iter(ruin.parts.iter().map(|part| if is_hit(part) { 0.2 } else { NEVER }));
    let (aftermath, mut sums) = (Aftermath::of(ruin, grounds, &mut values, 0), [0.0; 2]);
    for (node, &is_indoors) in grounds.plan.is_indoors.iter().enumerate() {
        sums[usize::from(is_indoors)] += aftermath.heap_at(grounds, node, OLD).max(0.0);
    }
    assert!(sums[1] > 1.5 * sums[0], "{sums:?}");
}

#[test]
fn a_concrete_block_has_columns_that_go_with_their_floors() {
    let columns = |ruin: &Ruin| {
        let is_column = |part: &Part| {
            part.is_interior && part.class == Class::Wall && part.kind == Kind::Concrete
        };
        Vec::from_iter((0..ruin.parts.len()).filter(|&part| is_column(&ruin.parts[part])))
    };
    let of = |kind: Kind, height: f32| {
        bake(&built([(cuboid([-10.0, 0.0, -10.0], [10.0, height, 10.0]), kind)])).unwrap()
    };
    assert!(columns(&of(Kind::Wood, 6.4).site.ruin).is_empty());
    let bake = of(Kind::Concrete, 13.0);
    let ruin = &bake.site.ruin;
    let (low, high): (Vec<_>, Vec<_>) =
        columns(ruin).into_iter().partition(|&part| ruin.parts[part].bounds.min.y < 0.5);
    assert!(low.len() >= 4 && high.len() >= 8, "{low:?} {high:?}");
    for part in high {
        let floor = ruin.supports_of(part).next().unwrap();
        assert!((ruin.parts[floor].bounds.max.y - ruin.parts[part].bounds.min.y).abs() < 0.01);
        assert!((0..ORDERS).all(|order| ruin.values[part][order] <= ruin.values[floor][order]));
    }
}
