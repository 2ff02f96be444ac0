//! The rules of growth, on generated houses and kit pieces.

use glam::{Affine3A, Vec3};
use proptest::prelude::*;

use super::schedule::{FULLY_GROWN, ROWS};
use super::*;
use crate::bake::bake;
use crate::look::{Land, Look};
use crate::math::Bounds;
use crate::model::{Material, Piece};
use crate::surface::Kind;
use crate::testing::{cuboid, model, piece, seeded};

const WINDOW_SILL: f32 = 1.0;
const WINDOW_SIZE: f32 = 0.9;

/// Four walls round a room, and a slab with eaves. The front, at +Z, has a doorway and a window.
#[derive(Clone, Debug)]
struct House {
    size: Vec3,
    thickness: f32,
    eaves: f32,
    door_width: f32,
    door_height: f32,
    /// How far a wooden door stands behind the wall's face, if there is one.
    leaf: Option<f32>,
    yaw: f32,
}

fn houses() -> impl Strategy<Value = House> {
    let size = (5.5f32..8.0, 3.2f32..6.5, 3.0f32..6.0);
    let door = (0.8f32..1.6, 1.9f32..2.6, proptest::option::of(-0.04f32..0.1));
    (size, 0.12f32..0.5, 0.2f32..0.6, door, prop_oneof![Just(0.0), 0.0f32..6.0]).prop_map(
        |(size, thickness, eaves, (door_width, door_height, leaf), yaw)| House {
            size: size.into(),
            thickness,
            eaves,
            door_width,
            door_height,
            leaf,
            yaw,
        },
    )
}

fn solid(min: [f32; 3], max: [f32; 3], kind: Kind) -> Piece {
    piece(
        cuboid(min, max),
        Material { named_kind: Some(kind), name: kind.name().into(), ..Material::default() },
    )
}

impl House {
    const PLAIN: House = House {
        size: Vec3::new(6.0, 5.0, 4.0),
        thickness: 0.3,
        eaves: 0.4,
        door_width: 1.0,
        door_height: 2.1,
        leaf: None,
        yaw: 0.0,
    };

    /// The doorway starts at x = 1, and the window at x = 3.5.
    fn model(&self) -> Model {
        let (Vec3 { x, y, z }, thick, eaves) = (self.size, self.thickness, self.eaves);
        let (jamb, head, far) =
            (1.0 + self.door_width, WINDOW_SILL + WINDOW_SIZE, 3.5 + WINDOW_SIZE);
        let front = [
            [0.0, 0.0, 1.0, y],
            [1.0, self.door_height, jamb, y],
            [jamb, 0.0, 3.5, y],
            [3.5, 0.0, far, WINDOW_SILL],
            [3.5, head, far, y],
            [far, 0.0, x, y],
        ];
        let mut pieces =
            Vec::from(front.map(|[a, b, c, d]| solid([a, b, z - thick], [c, d, z], Kind::Masonry)));
        pieces.extend([
            solid([0.0; 3], [x, y, thick], Kind::Masonry),
            solid([0.0, 0.0, thick], [thick, y, z - thick], Kind::Masonry),
            solid([x - thick, 0.0, thick], [x, y, z - thick], Kind::Masonry),
            solid([-eaves, y, -eaves], [x + eaves, y + 0.2, z + eaves], Kind::Roof),
            solid([3.5, WINDOW_SILL, z - 0.08], [far, head, z - 0.06], Kind::Glass),
        ]);
        pieces.extend(self.leaf.map(|depth| {
            solid([1.0, 0.0, z - 0.11], [jamb, self.door_height, z - depth], Kind::Wood)
        }));
        pieces
            .iter_mut()
            .for_each(|piece| piece.placed.transform = Affine3A::from_rotation_y(self.yaw));
        Model { pieces, ..Model::default() }
    }

    fn unturned(&self, point: Vec3) -> Vec3 {
        Affine3A::from_rotation_y(-self.yaw).transform_point3(point)
    }
}

fn grown(model: &Model, settings: &Settings) -> Growth {
    grow(model, &bake(model).unwrap().site, settings, None).unwrap()
}

fn length(nodes: &[Node]) -> f32 {
    nodes.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum()
}

fn longest(growth: &Growth, grown: f32, habit: Habit) -> f32 {
    let stems = growth.vines.stems.iter().filter(|stem| stem.habit == habit).cloned().collect();
    Plants { stems, leaves: Vec::new() }.stems_at(grown).map(length).fold(0.0, f32::max)
}

/// Every node, and the corners and the middle of every card.
fn points(growth: &Growth) -> impl Iterator<Item = Vec3> {
    [&growth.vines, &growth.weeds].into_iter().flat_map(|plants| {
        let nodes = plants.stems_at(FULLY_GROWN).flatten().map(|node| node.point);
        nodes.chain(
            plants.leaves.iter().flat_map(|leaf| leaf.corners().into_iter().chain([leaf.center()])),
        )
    })
}

fn is_within(point: Vec3, min: [f32; 3], max: [f32; 3]) -> bool {
    point.cmpgt(min.into()).all() && point.cmplt(max.into()).all()
}

fn marker(role: MarkerRole, center: Vec3, size: Vec3) -> Marker {
    Marker { role, place: Affine3A::from_translation(center) * Affine3A::from_scale(size) }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn nothing_is_indoors_on_glass_or_in_the_doorway(house in houses(), variant in 0..VARIANTS) {
        let growth = grown(&house.model(), &Settings { variant, ..Settings::default() });
        let (Vec3 { x, y, z }, thick) = (house.size, house.thickness);
        let mut in_front = 0;
        for point in points(&growth).map(|point| house.unturned(point)) {
            let at = |min, max| is_within(point, min, max);
            prop_assert!(!at([thick, -1.0, thick], [x - thick, y, z - thick]), "indoors: {point}");
            prop_assert!(!at([3.5, WINDOW_SILL, z - 0.08], [3.5 + WINDOW_SIZE, WINDOW_SILL + WINDOW_SIZE, z + 1.5]), "glass: {point}");
            prop_assert!(!at([1.12, -1.0, z - thick], [0.88 + house.door_width, 2.4, z + 1.0]), "door: {point}");
            in_front += usize::from(at([0.0, 0.0, z], [x, 2.4, z + 1.0]));
        }
        prop_assert!(in_front > 1500, "the front is bare: {in_front}");
    }

    #[test]
    fn stems_lie_on_the_surface_and_reach_by_the_table(house in houses(), variant in 0..VARIANTS) {
        let model = house.model();
        let growth = grown(&model, &Settings { variant, ..Settings::default() });
        let rays = crate::mesh::Rays::new(crate::mesh::Soup::new(&model).visible());
        for stem in growth.vines.stems.iter().filter(|stem| stem.nodes.len() > 1) {
            for pair in stem.nodes.windows(2) {
                let [from, to] = [pair[0], pair[1]];
                prop_assert!(rays.connects(from.point, to.point), "pierces at {}", to.point);
                prop_assert!(to.point.y >= 0.0 && to.birth >= from.birth && to.radius <= from.radius);
                prop_assert!(stem.habit == Habit::Strand || rays.nearest(to.point, 0.1).is_some(), "floats: {to:?}");
            }
            if let Some((parent, node)) = stem.parent {
                let fork = growth.vines.stems[parent].nodes[node];
                prop_assert!(fork.point == stem.nodes[0].point && fork.birth <= stem.nodes[0].birth + 1e-4);
            }
        }
        for (_, stem, strand) in ROWS {
            let main = longest(&growth, stem, Habit::Main);
            let old = longest(&growth, stem, Habit::Old);
            prop_assert!(main < stem + 0.002 && main.max(old) > stem - 0.125, "{main} and {old} for {stem}");
            let hung = longest(&growth, stem, Habit::Strand);
            prop_assert!((strand * 0.75..=strand + 0.002).contains(&hung), "{hung} for {strand}");
        }
    }

    #[test]
    fn a_leaf_comes_after_the_stem_that_it_sits_on(house in houses(), share in 0.3f32..1.0) {
        let (growth, at) = (grown(&house.model(), &Settings::default()), share * FULLY_GROWN);
        let steps: Vec<&[Node]> = growth.vines.stems_at(at).flat_map(|nodes| nodes.windows(2)).collect();
        for leaf in growth.vines.leaves_at(at).step_by(7) {
            let is_on = |pair: &&[Node]| {
                pair[0].point.distance(leaf.stalk) + pair[1].point.distance(leaf.stalk) < length(pair) + 2e-3
            };
            prop_assert!(steps.iter().any(is_on), "{leaf:?}");
        }
    }

    #[test]
    fn a_kit_piece_keeps_them_on_its_face(width in 2.0f32..5.0, height in 2.5f32..4.5, thick in 0.05f32..0.8, variant in 0..VARIANTS) {
        let wall = model([cuboid([0.0, 0.0, -thick], [width, height, 0.0])]);
        let is_on_face = |point: Vec3| is_within(point, [0.0, -0.2, -0.02], [width, height, 1.5]);
        let alone = grown(&wall, &Settings { variant, ..Settings::default() });
        prop_assert_eq!(points(&alone).find(|&point| !is_on_face(point)), None);
        prop_assert!(alone.vines.leaves.len() as f32 > 40.0 * width * height.min(3.5));
        let all_round = grown(&wall, &Settings { variant, sides: Sides::All, ..Settings::default() });
        prop_assert!(points(&all_round).any(|point| point.z < -thick));
    }
}

#[test]
fn leaves_lean_up_and_face_out_of_each_wall() {
    let growth = grown(&model([cuboid([-5.0, 0.0, -5.0], [5.0, 10.0, 5.0])]), &Settings::default());
    let wall_of = |point: Vec3| {
        let axis = point.with_y(0.0).abs().max_position();
        Vec3::AXES[axis] * point[axis].signum()
    };
    let rounds_corner =
        |nodes: &&[Node]| wall_of(nodes[0].point) != wall_of(nodes[nodes.len() - 1].point);
    assert!(growth.vines.stems_at(FULLY_GROWN).filter(rounds_corner).count() >= 4);
    for leaf in growth.vines.leaves.iter().filter(|leaf| leaf.stalk.y < 8.0) {
        let leaned = (wall_of(leaf.stalk) + Vec3::Y * leaves::LEAN).normalize();
        let is_at_corner =
            [leaf.stalk, leaf.center()].iter().any(|at| at.x.abs().min(at.z.abs()) > 4.7);
        assert!(leaf.normal.dot(leaned) > if is_at_corner { 0.0 } else { 0.9 }, "{leaf:?}");
        let middle = leaf.center().abs();
        assert!(middle.x.min(middle.z) < 5.25, "it juts out: {leaf:?}");
    }
}

#[test]
fn stems_step_evenly_climb_and_multiply() {
    let growth = grown(&House::PLAIN.model(), &Settings::default());
    let mains = || growth.vines.stems.iter().filter(|stem| stem.habit == Habit::Main);
    let steps: Vec<Vec3> = mains()
        .flat_map(|stem| stem.nodes.windows(2))
        .map(|pair| pair[1].point - pair[0].point)
        .collect();
    let share =
        |holds: fn(&&Vec3) -> bool| steps.iter().filter(holds).count() as f32 / steps.len() as f32;
    assert!(share(|step| (step.length() - 0.12).abs() < 1e-3) > 0.85);
    let (climbing, plumb) = (share(|step| step.y > 0.06), share(|step| step.y > 0.119));
    assert!(climbing > 0.8 && plumb < 0.4, "{climbing} climb, and {plumb} don't wander");
    let [few, more, most] = ROWS.map(|row| growth.vines.stems_at(row.1).count());
    assert!(few * 3 < more * 2 && more * 3 < most * 2, "{few}, {more}, {most}");
    let thickest = mains().map(|stem| stem.nodes[0].radius).fold(0.0, f32::max);
    assert!(
        thickest > 0.02 && mains().all(|stem| stem.nodes.last().unwrap().radius < thickest / 2.0)
    );
}

#[test]
fn roots_are_where_it_is_wettest() {
    let tower =
        model([cuboid([0.0; 3], [5.0, 9.0, 5.0]), cuboid([-0.2, 4.8, -0.2], [5.2, 5.0, 5.2])]);
    let site = bake(&tower).unwrap().site;
    let stems = grow(&tower, &site, &Settings::default(), None).unwrap().vines.stems;
    let roots: Vec<Node> =
        stems.iter().filter(|stem| stem.parent.is_none()).map(|stem| stem.nodes[0]).collect();
    let wetness = |point, normal| crate::weather::wetness(site.fields.at(point, normal));
    let plain_wall = wetness(Vec3::new(2.5, 2.5, 5.0), Vec3::Z);
    assert!(roots.iter().all(|root| wetness(root.point, root.normal) > plain_wall + 0.1));
    for heights in [0.0..0.05, 5.0..5.5] {
        assert!(
            roots.iter().filter(|root| heights.contains(&root.point.y)).count() >= 4,
            "{heights:?}"
        );
    }
}

#[test]
fn corners_draw_stems() {
    let cube = model([cuboid([-4.0, 0.0, -4.0], [4.0, 8.0, 4.0])]);
    let site = bake(&cube).unwrap().site;
    let (mut near, mut all) = (0, 0);
    for variant in 0..VARIANTS {
        let stems = grow(&cube, &site, &Settings { variant, ..Settings::default() }, None)
            .unwrap()
            .vines
            .stems;
        for node in
            stems.iter().filter(|stem| stem.habit == Habit::Main).flat_map(|stem| &stem.nodes)
        {
            (near, all) =
                (near + usize::from(node.point.x.abs().min(node.point.z.abs()) > 3.6), all + 1);
        }
    }
    // That strip is a tenth of the wall.
    assert!(near * 6 > all, "{near} of {all}");
}

#[test]
fn stems_spill_over_a_low_wall_and_curtains_are_uneven() {
    let growth = grown(&model([cuboid([0.0; 3], [9.0, 1.6, 0.4])]), &Settings::default());
    let crosses = |nodes: &&[Node]| {
        let [first, last] = [nodes[0].point, nodes[nodes.len() - 1].point];
        (first.z - last.z).abs() > 0.4
            && last.y < 1.3
            && nodes.iter().any(|node| node.point.y > 1.6)
    };
    assert!(growth.vines.stems_at(FULLY_GROWN).filter(crosses).count() >= 2);

    let growth = grown(&House::PLAIN.model(), &Settings::default());
    let strands = growth.vines.stems.iter().filter(|stem| stem.habit == Habit::Strand);
    let lengths: Vec<f32> = strands.map(|stem| length(&stem.nodes)).collect();
    for range in [0.0..0.3, 0.3..0.6, 0.6..1.0] {
        assert!(
            lengths.iter().filter(|length| range.contains(*length)).count() * 8 > lengths.len(),
            "{range:?}"
        );
    }
}

#[test]
fn a_recess_of_one_material_is_a_door_and_a_panel_between_posts_is_not() {
    let front = |parts: &[[f32; 4]]| {
        let standing = parts.iter().map(|&[a, b, c, d]| cuboid([a, b, 0.0], [c, d, 0.15]));
        grown(
            &model(standing.chain([cuboid([0.0, 0.0, -4.0], [5.0, 3.5, 0.0])])),
            &Settings::default(),
        )
        .doors
    };
    let doors = front(&[[0.0, 0.0, 2.0, 3.5], [2.0, 2.1, 3.0, 3.5], [3.0, 0.0, 5.0, 3.5]]);
    assert_eq!(doors.len(), 1);
    assert!(
        doors[0].sill.abs_diff_eq(Vec3::new(2.5, 0.0, 0.15), 0.07)
            && (doors[0].width - 1.05).abs() < 0.1
    );
    let posts = [0.0, 1.6, 3.2, 4.8].map(|x| [x, 0.0, x + 0.2, 3.0]);
    assert_eq!(front(&[&posts[..], &[[0.0, 3.0, 5.0, 3.5]]].concat()), []);
}

#[test]
fn markers_and_numbers_direct_it() {
    let house = House::PLAIN.model();
    let site = bake(&house).unwrap().site;
    let with = |settings: Settings| grow(&house, &site, &settings, None).unwrap();
    let plain = with(Settings::default());

    let root = Vec3::new(2.2, 2.0, -0.3);
    let markers = vec![
        marker(MarkerRole::Root, Vec3::splat(40.0), Vec3::ONE),
        marker(MarkerRole::Root, root, Vec3::ONE),
    ];
    let rooted = with(Settings { finds_roots: false, markers, ..Settings::default() });
    assert_eq!(rooted.lost_markers, [0]);
    let mut starts = rooted.vines.stems.iter().filter(|stem| stem.parent.is_none());
    assert!(starts.all(|stem| stem.nodes[0].point.distance(root.with_z(0.0)) < 0.05));

    for role in [MarkerRole::KeepOut, MarkerRole::Door] {
        let markers = vec![marker(role, Vec3::new(3.0, 1.1, 0.0), Vec3::new(3.0, 2.2, 1.0))];
        let is_inside = |point: Vec3| is_within(point, [1.62, 0.0, -0.5], [4.38, 2.2, 0.5]);
        assert!(points(&plain).any(is_inside));
        assert!(
            !points(&with(Settings { markers, ..Settings::default() })).any(is_inside),
            "{role:?}"
        );
    }
    assert!(with(Settings { finds_doors: false, ..Settings::default() }).doors.is_empty());

    let sparse = with(Settings { density: 0.4, weeds: false, ..Settings::default() });
    assert!(
        sparse.vines.leaves.len() * 3 < plain.vines.leaves.len() * 2
            && sparse.weeds.leaves.is_empty()
    );
    let short = with(Settings { reach: 0.5, ..Settings::default() });
    assert!((longest(&short, FULLY_GROWN, Habit::Main) - 2.1).abs() < 0.01);
    let largest =
        |growth: &Growth| growth.vines.leaves.iter().map(|leaf| leaf.size).fold(0.0, f32::max);
    let large = with(Settings { leaf_size: 2.0, ..Settings::default() });
    assert!((largest(&large) / largest(&plain) - 2.0).abs() < 0.05);
    assert!(large.vines.leaves.len() * 2 < plain.vines.leaves.len());
}

#[test]
fn a_variant_is_the_same_on_any_thread_count() {
    let house = House::PLAIN.model();
    let on = |threads, variant| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| grown(&house, &Settings { variant, pergolas: true, ..Settings::default() }))
    };
    let one = on(1, 2);
    assert!(one == on(5, 2) && one != on(1, 3));
    crate::testing::print_hash(&one);
}

#[test]
fn a_pergola_stands_by_chance_at_a_tended_door_and_leaves_it_clear() {
    let share = |wear, land| {
        let stands = |seed| {
            pergola::stands(seed as usize % 3, &Look { seed, wear, land, ..Look::default() })
        };
        (0..2000).filter(|&seed| stands(seed)).count() as f32 / 2000.0
    };
    assert!((share(0.1, Land::Cold) - 0.35).abs() < 0.03);
    assert_eq!([share(0.1, Land::Dry), share(0.6, Land::Wet)], [0.0; 2]);

    let markers = vec![marker(MarkerRole::KeepOut, Vec3::new(0.5, 1.0, 5.8), Vec3::ONE)];
    assert_eq!(
        grown(&House::PLAIN.model(), &Settings { pergolas: true, markers, ..Settings::default() })
            .pergolas,
        []
    );

    // Eaves as low as its beams push it out from the wall.
    for (height, nearest) in [(5.0, 4.0), (2.7, 4.4)] {
        let house = House { size: Vec3::new(6.0, height, 4.0), ..House::PLAIN };
        let pergolas =
            grown(&house.model(), &Settings { pergolas: true, ..Settings::default() }).pergolas;
        let [pergola] = &pergolas[..] else { panic!("{} pergolas", pergolas.len()) };
        let feet = Bounds::of(pergola.posts.map(|post| post.transform_point3(Vec3::Y * -0.5)));
        assert!(
            feet.min.x < 0.8 && feet.max.x > 2.2 && feet.max.y <= 0.0 && feet.min.z > nearest + 0.3,
            "{feet:?}"
        );
        let mut corners = pergola.climber.leaves.iter().flat_map(Leaf::corners);
        assert!(corners.clone().count() > 1000);
        assert!(!corners.any(|corner| is_within(corner, [1.0, 0.0, 4.0], [2.0, 2.4, 9.0])));
    }
}

#[test]
fn bad_hosts_say_why_and_huge_ones_stop_at_the_budget() {
    let error = |model: Model, settings: Settings| {
        grow(&model, &bake(&model).unwrap().site, &settings, None).unwrap_err()
    };
    let floor = model([cuboid([0.0; 3], [9.0, 0.05, 9.0])]);
    assert_eq!(error(floor, Settings::default()), GrowError::NothingToClimb);
    let markers = vec![marker(MarkerRole::KeepOut, Vec3::ZERO, Vec3::splat(9000.0))];
    assert_eq!(
        error(House::PLAIN.model(), Settings { markers, ..Settings::default() }),
        GrowError::AllKeptClear
    );
    assert_eq!(
        error(House::PLAIN.model(), Settings { finds_roots: false, ..Settings::default() }),
        GrowError::NoRoots
    );

    for side in [400.0, 5000.0] {
        let growth = grown(&model([cuboid([0.0; 3], [side, 9.0, side])]), &Settings::default());
        let nodes: usize = growth.vines.stems.iter().map(|stem| stem.nodes.len()).sum();
        assert!(growth.cut_off.is_some() && nodes < MAX_NODES + 500, "{side}: {nodes}");
    }
}

#[test]
fn a_few_old_plants_reach_the_roof_and_leave_much_of_the_foot_bare() {
    let block = model([cuboid([0.0; 3], [20.0, 9.0, 20.0])]);
    let site = bake(&block).unwrap().site;
    for variant in 0..VARIANTS {
        let vines =
            grow(&block, &site, &Settings { variant, ..Settings::default() }, None).unwrap().vines;
        // The share of squares that any leaf is in, which is more than the cover.
        let squares = |grown: f32, heights: std::ops::Range<f32>| {
            let all = vines.leaves_at(grown).filter(|leaf| heights.contains(&leaf.stalk.y));
            let all = all.map(|leaf| {
                (leaf.stalk.clamp(Vec3::ZERO, Vec3::splat(19.9)) * 2.0).as_ivec3().to_array()
            });
            std::collections::BTreeSet::from_iter(all).len() as f32
                / (320.0 * (heights.end - heights.start))
        };
        let [young, foot, wall] = [(1.4, 0.5), (FULLY_GROWN, 0.5), (FULLY_GROWN, 8.5)]
            .map(|(grown, top)| squares(grown, 0.0..top));
        assert!(
            young > 0.05 && (young..0.65).contains(&foot) && (0.5..0.85).contains(&wall),
            "{young}, {foot}, {wall}"
        );
        assert!(vines.leaves.iter().filter(|leaf| leaf.stalk.y > 9.0).count() > 100);
        assert_eq!(squares(1.4, 4.0..9.0), 0.0);
        let trunks =
            vines.stems.iter().filter(|stem| stem.habit == Habit::Old && stem.parent.is_none());
        assert!((8..=24).contains(&trunks.count()));
    }
}

#[test]
fn plants_stand_on_what_a_ruin_leaves_and_a_tree_only_where_it_is_lush() {
    let house = model([cuboid([0.0; 3], [9.0, 3.5, 7.0])]);
    let site = bake(&house).unwrap().site;
    let footing = Footing { ruin: &site.ruin, to_ruin: Affine3A::IDENTITY, order: 1 };
    let weeds = grow(&house, &site, &Settings::default(), Some(footing)).unwrap().weeds;
    for order in [1, 5, 29] {
        let stage = Stage { grown: FULLY_GROWN, order, missing: 0.65, has_rubble: true };
        let inside = |stage: Stage| {
            let all = weeds
                .leaves_at(stage)
                .filter(|leaf| is_within(leaf.stalk, [0.5, -1.0, 0.5], [8.5, 20.0, 6.5]));
            Vec::from_iter(all.filter(|leaf| leaf.life.first > 0))
        };
        assert!(
            inside(Stage { missing: 0.1, ..stage }).is_empty()
                && inside(Stage { has_rubble: false, ..stage }).is_empty()
        );
        let is_crown = |leaf: &&&Leaf| leaf.birth > 3.05 && leaf.stalk.y > 2.5;
        let crowns = [FULLY_GROWN, 3.0]
            .map(|grown| inside(Stage { grown, ..stage }).iter().filter(is_crown).count());
        assert!(crowns[0] > 300 && crowns[1] == 0, "{crowns:?}");
        let tufts = Vec::from_iter(
            inside(stage)
                .into_iter()
                .filter(|leaf| leaf.foliage == Foliage::Grass && leaf.life.part == 0),
        );
        assert!(tufts.len() > 20, "{}", tufts.len());
        let grounds = site.ruin.grounds.as_ref().unwrap();
        for tuft in tufts {
            let heap = site.ruin.aftermaths[order].heap_at(
                grounds,
                grounds.plan.lattice.nearest(tuft.stalk),
                0.65,
            );
            assert!(tuft.stalk.y < heap.max(0.0) + 0.05, "it floats: {tuft:?}");
        }
    }
}

#[test]
fn a_road_grows_weeds_along_its_edges_and_in_cracks() {
    let road = Model {
        pieces: vec![solid([0.0; 3], [6.0, 0.12, 20.0], Kind::Paving)],
        ..Model::default()
    };
    let weeds = grown(&road, &Settings::default()).weeds;
    let count = |from: f32, to: f32| {
        weeds
            .leaves
            .iter()
            .filter(|leaf| is_within(leaf.stalk, [from, 0.1, 1.0], [to, 1.0, 19.0]))
            .count()
    };
    let (edge, middle) = (count(0.0, 0.5), count(2.0, 4.0));
    assert!(middle > 50 && edge * 4 > middle * 2, "{edge} and {middle}");
}
