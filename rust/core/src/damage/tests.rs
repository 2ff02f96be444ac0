use glam::{Affine3A, Vec3, vec3};
use proptest::prelude::*;

use super::*;
use crate::bake::{Bake, bake};
use crate::model::{Kind, Material, Model, Surface};
use crate::parts::Class;
use crate::placed_ruin::PlacedRuin;
use crate::testing::{cuboid, piece, seeded};

fn baked(shapes: impl IntoIterator<Item = (Surface, Kind)>, edit: impl FnOnce(&mut Model)) -> Bake {
    let of_kind = |(surface, kind)| {
        piece(surface, Material { named_kind: Some(kind), ..Material::default() })
    };
    let mut model = Model {
        pieces: shapes.into_iter().map(of_kind).collect(),
        ruin_detail: 1.0,
        ..Model::default()
    };
    edit(&mut model);
    bake(&model).unwrap()
}

fn block(size: Vec3, kind: Kind) -> (Surface, Kind) {
    (cuboid(size * vec3(-0.5, 0.0, -0.5), size * vec3(0.5, 1.0, 0.5)), kind)
}

const HOUSE: Vec3 = vec3(9.0, 6.4, 7.0);
static BRICK_HOUSE: std::sync::LazyLock<Bake> =
    std::sync::LazyLock::new(|| baked([block(HOUSE, Kind::Brick)], |_| ()));

struct Building<'a> {
    pieces: Vec<Piece<'a>>,
    damage: Damage,
}

impl<'a> Building<'a> {
    fn of(bake: &'a Bake) -> Building<'a> {
        let ruin = &bake.site.ruin;
        let bounds = Bounds::of(ruin.parts.iter().flat_map(|own| own.bounds.corners()));
        let piece = Piece {
            key: 1,
            ruin,
            bounds,
            condition: Condition::default(),
            to_own: Affine3A::IDENTITY,
        };
        Building { pieces: vec![piece], damage: Damage::default() }
    }

    fn update(&mut self) -> Change {
        self.damage.update(&self.pieces, Assembly::USUAL)
    }

    fn run(&mut self, center: Vec3, radius: f32, strength: Option<f32>) -> Change {
        self.damage.push(Command { center, radius, strength }).unwrap();
        self.update()
    }

    fn hit(&mut self, center: Vec3, radius: f32) -> usize {
        self.run(center, radius, Some(1.0)).fell.len()
    }

    fn placed(&self, number: usize) -> PlacedRuin<'_> {
        let Piece { ruin, bounds, condition, to_own, .. } = self.pieces[number];
        let damage = self.damage.pieces.get(number).map_or(&UNDAMAGED, PieceDamage::outcome);
        PlacedRuin {
            ruin,
            bounds,
            condition: Condition { damage: damage.stamp, ..condition },
            damage,
            to_global: to_own,
        }
    }

    fn standing(&self) -> Vec<usize> {
        let placed = self.placed(0);
        (0..placed.count()).filter(|&part| placed.stands(part)).collect()
    }

    /// The middles of the model's own parts that stand, or of those that don't.
    fn centers(&self, stand: bool) -> Vec<Vec3> {
        let placed = self.placed(0);
        let chosen = (0..placed.count())
            .filter(|&at| placed.stands(at) == stand && placed.ruin.parts[at].area > 0.0);
        chosen.map(|at| placed.ruin.parts[at].center).collect()
    }

    fn loaded(&self, bake: &'a Bake) -> Building<'a> {
        let mut other = Building::of(bake);
        other.pieces[0].condition = self.pieces[0].condition;
        other.damage.replace(Record::from_json(&self.damage.record().to_json()).unwrap());
        assert!(other.update().fell.is_empty());
        other
    }

    /// The parts that show, and that no chain of those joins to the ground.
    fn afloat(&self) -> Vec<usize> {
        let placed = self.placed(0);
        let mut left = Vec::from_iter((0..placed.count()).filter(|&part| placed.shows(part)));
        let mut is_held = vec![false; placed.count()];
        loop {
            let count = left.len();
            left.retain(|&part| {
                let is_grounded = placed.ruin.supports_of(part).next().is_none();
                is_held[part] =
                    is_grounded || placed.ruin.neighbors_of(part).any(|other| is_held[other]);
                !is_held[part]
            });
            if left.len() == count {
                return left;
            }
        }
    }
}

#[test]
fn a_hole_is_about_as_large_as_the_hit() {
    for (radius, x) in [(0.5, 0.3), (1.0, -2.0), (1.0, 0.0), (1.0, 1.3), (1.8, 0.6)] {
        let (mut house, center) = (Building::of(&BRICK_HOUSE), vec3(x, 2.2, 3.5));
        assert!(house.hit(center, radius) > 0);
        let distances =
            |stand: bool| house.centers(stand).into_iter().map(|own| own.distance(center));
        let (farthest, nearest) =
            (distances(false).fold(0.0, f32::max), distances(true).fold(9.0, f32::min));
        assert!(
            farthest < radius + 0.9 && nearest > 0.6 * radius,
            "{radius}: {nearest} to {farthest}"
        );
    }
}

#[test]
fn kinds_break_in_turn_and_weak_hits_add_up() {
    let hits_to_break = |kind: Kind| {
        let bake = baked([block(vec3(4.0, 3.0, 0.3), kind)], |_| ());
        let mut wall = Building::of(&bake);
        (1..20).find(|_| !wall.run(vec3(0.0, 1.5, 0.15), 1.0, Some(0.1)).fell.is_empty()).unwrap()
    };
    assert_eq!(
        [Kind::Glass, Kind::Wood, Kind::Brick, Kind::Concrete].map(hits_to_break),
        [1, 4, 7, 10]
    );
}

#[test]
fn a_small_hit_leaves_a_mark_but_breaks_a_pane() {
    let glass = (cuboid([-0.5, 1.0, 3.5], [0.5, 2.0, 3.52]), Kind::Glass);
    let bake = baked([block(HOUSE, Kind::Brick), glass], |_| ());
    let mut house = Building::of(&bake);
    assert_eq!(house.hit(vec3(3.0, 1.5, 3.5), 0.05), 0);
    assert!(house.placed(0).damage.parts.iter().any(|own| own.hits[0] == 1 && own.state == 0));
    let fell = house.run(vec3(0.0, 1.5, 3.52), 0.05, Some(1.0)).fell;
    assert!(
        !fell.is_empty()
            && fell.iter().all(|&part| bake.site.ruin.parts[part as usize].class == Class::Pane)
    );
}

#[test]
fn an_upper_storey_hangs_only_as_far_as_it_spans() {
    let bake = baked([block(vec3(20.0, 6.4, 5.0), Kind::Brick)], |_| ());
    let mut house = Building::of(&bake);
    for (x, z) in (3..=10).flat_map(|x| [-2.5, -1.0, 1.0, 2.5].map(|z| (x as f32, z))) {
        house.hit(vec3(x, 1.0, z), 1.5);
    }
    let upper = Vec::from_iter(house.centers(true).into_iter().filter(|own| own.y > 3.2));
    let reach = upper.iter().map(|own| own.x).fold(f32::MIN, f32::max);
    assert!((0.5..3.8).contains(&reach), "{reach}");
    assert!(house.centers(false).iter().all(|own| own.x > -1.0));
}

#[test]
fn a_tower_comes_down_when_its_foot_goes_and_lies_in_a_heap() {
    let bake = baked([block(vec3(4.0, 16.0, 4.0), Kind::Masonry)], |_| ());
    let mut tower = Building::of(&bake);
    let change = tower.run(vec3(0.0, 1.0, 0.0), 3.8, Some(1.0));
    assert!(tower.centers(true).iter().all(|own| own.y < 2.0));
    let (placed, grounds) = (tower.placed(0), bake.site.ruin.grounds.as_ref().unwrap());
    let debris = placed.damage.debris.as_ref().unwrap();
    let heap: f32 = debris.nodes.iter().map(|own| debris.height_at(grounds, own.node.into())).sum();
    let fallen: f32 = change.fell.iter().map(|&part| placed.ruin.parts[part as usize].volume).sum();
    let kept = heap * grounds.plan.lattice.cell.powi(2) / fallen;
    assert!((0.7..1.4).contains(&kept) && !debris.lying.is_empty(), "{kept}");
    let region = change.bounds.unwrap().grown(1e-3);
    assert!(placed.added_debris().all(|point| region.contains(point)));

    let piece = tower.pieces[0];
    let own = &mut tower.damage.pieces[0];
    let (outcome, motions) = (own.outcome.clone().unwrap(), own.motions.as_mut().unwrap());
    let frames = (0..600).take_while(|_| motions.advance(&piece, &outcome, 1.0 / 30.0)).count();
    assert!((45..150).contains(&frames) && motions.puffs.len() > 20, "{frames}");
}

#[test]
fn protected_parts_and_what_holds_them_never_break() {
    let sign = (cuboid([-0.5, 3.0, 3.5], [0.5, 3.6, 3.6]), Kind::Wood);
    let bake = baked([block(HOUSE, Kind::Brick), sign], |model| {
        model.pieces[1].orders.is_protected = true
    });
    let mut house = Building::of(&bake);
    house.hit(Vec3::ZERO, 50.0);
    let (standing, parts) = (house.standing(), &bake.site.ruin.parts);
    assert!(standing.iter().any(|&part| parts[part].piece == 1) && house.afloat().is_empty());
    assert!(standing.len() < parts.len() / 8);
}

#[test]
fn a_repair_mends_its_ball_and_what_that_rests_on() {
    let mut house = Building::of(&BRICK_HOUSE);
    let whole = house.standing();
    let far = house.hit(vec3(0.0, 2.0, -3.5), 1.0);
    let near = house.hit(vec3(0.0, 2.0, 3.5), 1.0);
    assert_eq!(house.run(vec3(0.0, 2.0, 3.5), 1.0, None).returned, near);
    assert_eq!(house.standing().len(), whole.len() - far);
    house.hit(Vec3::ZERO, 50.0);
    house.run(vec3(0.0, 5.0, 3.5), 0.5, None);
    assert!(house.centers(true).iter().any(|own| own.y > 4.8) && house.afloat().is_empty());
    house.run(Vec3::ZERO, 50.0, None);
    assert!(house.standing() == whole && house.damage.record().is_empty());
}

#[test]
fn endless_hits_stay_bounded_and_open_as_the_same_holes_in_another_cut() {
    let (mut house, mut dice) = (Building::of(&BRICK_HOUSE), crate::random::Dice::new(1));
    house.hit(vec3(1.0, 2.0, 3.5), 1.4);
    let standing = house.standing();
    for _ in 0..1500 {
        house.run(
            vec3(dice.within(4.5), dice.between([0.0, 6.4]), 3.5 * dice.side()),
            0.4,
            Some(0.01),
        );
        house.damage.stop();
    }
    let text = house.damage.record().to_json();
    assert!(text.len() < 12_000 && house.damage.record().scars.is_some(), "{}", text.len());
    assert_eq!(house.standing(), standing);
    let coarse = baked([block(HOUSE, Kind::Brick)], |model| model.ruin_detail = 0.2);
    assert!(coarse.site.ruin.parts.len() < BRICK_HOUSE.site.ruin.parts.len() * 3 / 4);
    let other = house.loaded(&coarse);
    let distances =
        |stand: bool| other.centers(stand).into_iter().map(|own| own.distance(vec3(1.0, 2.0, 3.5)));
    let (nearest, farthest) =
        (distances(true).fold(9.0, f32::min), distances(false).fold(0.0, f32::max));
    assert!(nearest > 0.8 && farthest < 3.0, "{nearest} to {farthest}");
}

#[test]
fn a_kits_upper_piece_falls_with_the_one_under_it() {
    let bake = baked([block(vec3(3.0, 3.0, 0.3), Kind::Brick)], |_| ());
    let mut kit = Building::of(&bake);
    let at = |x: f32, y: f32| Piece {
        to_own: Affine3A::from_translation(vec3(x, y, 0.0)),
        ..kit.pieces[0]
    };
    kit.pieces = vec![at(0.0, 3.0), at(0.0, 0.0), at(9.0, 0.0), at(9.0, 3.0)];
    [-1.0, 0.0, 1.0].into_iter().for_each(|x| _ = kit.hit(vec3(x, 0.5, 0.0), 1.2));
    let stands = [0, 1, 2, 3]
        .map(|own| (0..kit.placed(own).count()).any(|part| kit.placed(own).stands(part)));
    assert_eq!(stands, [false, false, true, true]);
}

#[test]
fn a_bad_record_or_hit_is_refused_with_its_cause() {
    for (text, cause) in [
        ("{}", "no \"version\""),
        (r#"{"version": 2, "holes": []}"#, "version 2 is not known"),
        (r#"{"version": 1}"#, "no \"hits\""),
        (r#"{"version": 1, "hits": [[0, 0, 0]]}"#, "[x, y, z, radius"),
        (r#"{"version": 1, "hits": [[0, 0, 0, -1, 1]]}"#, "the radius is -1"),
        (r#"{"version": 1, "hits": [[1e300, 0, 0, 1, 1]]}"#, "[x, y, z, radius"),
        (
            r#"{"version": 1, "hits": [], "scars": "AAAA", "box": [0, 0, 0, 1, 1, 1]}"#,
            "\"scars\" is",
        ),
        (r#"{"version": 1, "buildings": []}"#, "unknown key"),
    ] {
        let why = Record::from_json(text).unwrap_err().to_string();
        assert!(why.contains(cause), "{why}");
    }
    let typed =
        Record::from_json("\u{feff}{\"Hits\": [[1, \"2\", 3, 1],], // mended\n\"version\": 1.0}")
            .unwrap();
    assert_eq!(
        typed.commands,
        [Command { center: vec3(1.0, 2.0, 3.0), radius: 1.0, strength: None }]
    );
    let new = |at: Vec3, radius: f32, scale: f32| {
        Command::new(at, radius, Some(1.0), Affine3A::from_scale(Vec3::splat(scale)), 1.0)
    };
    assert_eq!(new(Vec3::NAN, 1.0, 1.0), Err(DamageError::BadPosition));
    assert_eq!(new(Vec3::ONE, -1.0, 1.0), Err(DamageError::BadRadius(-1.0)));
    assert_eq!(new(Vec3::ONE, 1.0, 0.0), Err(DamageError::Flattened));
    assert_eq!(
        new(Vec3::ONE, 1.0, 2.0).map(|own| (own.center, own.radius)),
        Ok((Vec3::splat(0.5), 0.5))
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn after_any_hits_repairs_and_ages_nothing_floats_and_the_record_gives_the_same(
        steps in prop::collection::vec((0..10, [-5.0f32..5.0, 0.0f32..6.4, -4.0f32..4.0], 0.1f32..2.5, 0.0f32..1.2), 1..110),
        order in 0..32usize,
    ) {
        let mut house = Building::of(&BRICK_HOUSE);
        house.pieces[0].condition.order = order;
        for (what, center, radius, number) in steps {
            let before = house.standing().len();
            let change = match what {
                0 => {
                    house.pieces[0].condition.missing = number * 0.6;
                    house.update();
                    continue;
                }
                1 => house.run(center.into(), radius, None),
                _ => house.run(center.into(), radius, Some(number * number)),
            };
            prop_assert_eq!(house.standing().len() + change.fell.len(), before + change.returned);
            prop_assert!(what == 1 || change.returned == 0);
            prop_assert_eq!(house.afloat(), [0usize; 0]);
        }
        let other = house.loaded(&BRICK_HOUSE);
        prop_assert_eq!(other.damage.record(), house.damage.record());
        prop_assert!(other.placed(0).damage == house.placed(0).damage);
        house.damage.repair_all();
        house.update();
        house.damage.stop();
        let mut aged = Building::of(&BRICK_HOUSE);
        aged.pieces[0].condition = house.pieces[0].condition;
        prop_assert!(house.standing() == aged.standing() && house.damage.is_idle());
    }
}
