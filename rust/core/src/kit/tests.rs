use glam::{Affine3A, Quat, Vec3};

use super::*;
use crate::bake::bake;
use crate::math::Bounds;
use crate::model::{Load, Stacking};
use crate::model::{Model, Surface};
use crate::parts::{Class, NEVER, ORDERS};
use crate::testing::{add_face, cuboid, model};
use crate::vine::{Settings, Sides, grow};

fn wall(width: f32) -> Model {
    model([cuboid([-width / 2.0, 0.0, -0.3], [width / 2.0, 2.7, 0.0])])
}

fn doorway() -> Model {
    let piers = [-1.2, 0.55].map(|x| cuboid([x, 0.0, -0.3], [x + 0.65, 2.7, 0.0]));
    model(piers.into_iter().chain([cuboid([-0.55, 2.1, -0.3], [0.55, 2.7, 0.0])]))
}

fn gable(degrees: f32) -> Model {
    let mut surface = Surface::default();
    let corners = [Vec3::NEG_X * 2.4, Vec3::X * 2.4, Vec3::Y * 2.4 * degrees.to_radians().tan()];
    add_face(&mut surface, &corners);
    add_face(&mut surface, &[2, 1, 0].map(|at| corners[at] - Vec3::Z * 0.3));
    model([surface])
}

fn turned(mut model: Model, turn: Quat) -> Model {
    model.pieces.iter_mut().for_each(|piece| piece.placed.transform = Affine3A::from_quat(turn));
    model
}

fn laid(min: [f32; 3], max: [f32; 3], is_wall: bool) -> Laid {
    Laid { bounds: Bounds { min: min.into(), max: max.into() }, is_wall }
}

#[test]
fn roles_and_fits_follow_from_the_shapes() {
    let posts =
        (0..5).map(|post| post as f32 * 0.5).map(|x| cuboid([x, 0.0, 0.0], [x + 0.08, 1.0, 0.08]));
    let rail = model(posts.chain([cuboid([0.0, 1.0, 0.0], [2.1, 1.1, 0.08])]));
    let kit = [
        (turned(wall(2.4 * 1.352), Quat::from_rotation_y(0.7)), Role::Variant),
        (wall(2.4), Role::Host),
        (gable(30.0), Role::Variant),
        (gable(45.0), Role::Host),
        (doorway(), Role::Host),
        (model([cuboid([0.0; 3], [0.8, 2.0, 0.8])]), Role::Host),
        (model([cuboid([0.0; 3], [0.1, 6.0, 0.1])]), Role::Trim),
        (model([cuboid([-0.8, 1.0, 0.0], [0.8, 2.4, 0.1])]), Role::Trim),
        (model([cuboid([0.0; 3], [8.0, 0.5, 3.0])]), Role::None),
        (turned(wall(2.4), Quat::from_rotation_x(0.8)), Role::None),
        (rail, Role::None),
    ];
    let (models, roles): (Vec<Model>, Vec<Role>) = kit.into_iter().unzip();
    let proposals = propose(&models);
    assert_eq!(proposals.iter().map(|proposal| proposal.role).collect::<Vec<_>>(), roles);
    let ((plain, canted, _), (steep, low, _)) =
        (proposals[0].loan.unwrap(), proposals[2].loan.unwrap());
    assert_eq!((plain, steep), (1, 3));
    assert!((canted.x_axis.length() - 1.352).abs() < 1e-3 && (low.y_axis.y - 0.57735).abs() < 1e-3);
    assert!(
        canted.transform_vector3(Vec3::Z).distance(Quat::from_rotation_y(0.7) * Vec3::Z) < 1e-3
    );
}

#[test]
fn a_fit_that_floats_is_rejected() {
    let (steep, low) = (gable(45.0), gable(30.0));
    let [host, piece] = [&steep, &low].map(|roof| Specimen::new(roof, &Profile::of(roof)).unwrap());
    let fit = |place| host.lend(&piece, place).unwrap();
    assert!(!fit(Affine3A::from_scale(Vec3::new(1.0, 0.57735, 1.0))).is_rejected());
    assert!(fit(Affine3A::from_scale(Vec3::new(1.0, 1.3, 1.0))).is_rejected());
    assert!(fit(Affine3A::from_translation(Vec3::Z)).on_piece > 99.0);
    let rejects = |on_piece| Fit { on_host: 5.0, on_piece }.is_rejected();
    assert_eq!([15.0, 15.1].map(rejects), [false, true]);
}

#[test]
fn pieces_take_turns_from_the_top_down() {
    let house = [
        (laid([0.0, 0.0, -0.3], [2.4, 0.5, 0.0], false), Load::Bearing),
        (laid([0.0, 0.5, -0.3], [2.4, 3.2, 0.0], true), Load::Bearing),
        (laid([0.5, 1.3, -0.2], [1.9, 2.6, 0.0], false), Load::Free),
        (laid([0.0, 3.2, -0.3], [2.4, 5.9, 0.0], true), Load::Roofed),
        (laid([0.5, 4.0, -0.2], [1.9, 5.3, 0.0], false), Load::Roof),
        (laid([0.0, 5.4, -2.4], [2.4, 8.3, 0.5], false), Load::Roof),
        (laid([1.0, 7.4, -2.0], [1.8, 9.5, -1.2], false), Load::Perched),
        (laid([2.4, 0.0, -0.3], [4.8, 2.7, 0.0], true), Load::Free),
    ];
    let (pieces, loads): (Vec<Laid>, Vec<Load>) = house.into_iter().unzip();
    let seats = seats(&pieces);
    assert_eq!(seats.iter().map(|seat| seat.stacking.load).collect::<Vec<_>>(), loads);
    for (seat, piece) in seats.iter().zip(&pieces) {
        assert!((seat.stacking.lift() + seat.rise - piece.bounds.min.y).abs() < 1e-5);
    }
}

#[test]
fn walls_side_by_side_or_above_each_other_have_other_vines() {
    let wall = |at: usize| [(at % 9) as f32 * 2.0, (at / 9) as f32 * 3.0];
    let front: Vec<Laid> =
        (0..36).map(wall).map(|[x, y]| laid([x, y, 0.0], [x + 2.0, y + 3.0, 0.3], true)).collect();
    let variants: Vec<u8> = seats(&front).iter().map(|seat| seat.salt % 4).collect();
    assert!((1..36).all(|at| at % 9 == 0 || variants[at] != variants[at - 1]));
    assert!((2..9).all(|at| variants[at] != variants[at - 2]));
    assert!((9..36).all(|at| variants[at] != variants[at - 9]));
}

#[test]
fn paving_joins_no_two_houses() {
    let paving =
        (0..6).map(|at| at as f32 * 2.0).map(|x| laid([x, 0.0, 0.0], [x + 2.0, 0.1, 2.0], false));
    let walls = [0.0, 2.0, 10.0].map(|x| laid([x, 0.0, 0.0], [x + 2.0, 3.0, 0.3], true));
    let pieces: Vec<Laid> = walls.into_iter().chain(paving).collect();
    assert_eq!(buildings(&pieces), [vec![0, 1], vec![2], (3..9).collect()]);
}

#[test]
fn nothing_is_left_on_a_wall_when_it_starts_to_fall() {
    let values = |load| -> Vec<f32> {
        let piece =
            Model { stacking: Some(Stacking::new(3.0, load)), ruin_detail: 0.1, ..wall(2.4) };
        let ruin = &bake(&piece).unwrap().site.ruin;
        let walls = ruin.parts.iter().zip(&ruin.values).filter(|pair| pair.0.class == Class::Wall);
        walls.flat_map(|pair| *pair.1).collect()
    };
    let [first, last] =
        [f32::min, f32::max].map(|pick| move |load| values(load).into_iter().reduce(pick).unwrap());
    assert!(values(Load::Free).len() > 6 * ORDERS && first(Load::Free) < 0.5);
    assert_eq!(first(Load::Bearing), NEVER);
    assert!(last(Load::Roof) <= first(Load::Roofed) && first(Load::Roofed) < 0.9);
    assert!(last(Load::Perched) < 0.35);
}

#[test]
fn an_upper_storey_is_dry_and_its_vines_reach_over_the_seams() {
    let grown = |lift: f32| {
        let piece = Model {
            stacking: Some(Stacking::new(lift, Load::Bearing)),
            ruin_detail: 0.0,
            ..wall(2.4)
        };
        let site = bake(&piece).unwrap().site;
        let settings = Settings { sides: Sides::Only(Vec3::Z), ..Settings::default() };
        (site.fields.at(Vec3::Y * 0.2, Vec3::Z).w, grow(&piece, &site, &settings, None).unwrap())
    };
    let ((ground_damp, ground), (upper_damp, upper)) = (grown(0.5), grown(3.2));
    assert!(ground_damp > 0.4 && upper_damp < 0.1, "{ground_damp} and {upper_damp}");
    assert!(!ground.weeds.leaves.is_empty() && upper.weeds.leaves.is_empty());
    let reach = |growth: &crate::vine::Growth| {
        Bounds::of(growth.vines.leaves.iter().flat_map(|leaf| leaf.corners()))
    };
    assert!(reach(&ground).min.y < -0.3 && reach(&ground).max.y > 2.65);
    assert!(reach(&upper).min.y < 0.0 && reach(&upper).size().x > 2.4);
}
