use std::collections::BTreeMap;

use proptest::prelude::*;

use super::plan::{MAX_BYTES, Plan, PlannedContent};
use super::*;
use crate::json::decode;
use crate::look::{Land, Look, PAGE};
use crate::testing::seeded;

fn at(x: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, 0.0, z))
}

fn town() -> Town {
    let mut town = Town::default();
    (0..2).for_each(|group| town.open_group(group, usize::MAX));
    town
}

fn add(town: &mut Town, place: Affine3A, look: Look) -> i64 {
    town.add(place, &[Placement::new(0, place, 0.0, 0)], &look.to_numbers(), Some(luck_at(place)))
}

proptest! {
    #![proptest_config(seeded(24))]

    /// What is drawn is sent only for stale cells, so those alone must keep a copy up to date.
    #[test]
    fn stale_cells_keep_a_copy_in_step(
        edits in prop::collection::vec((0..8u8, -40..40i32, -40..40i32, any::<usize>()), 900),
    ) {
        let (mut town, mut alive, mut gone) = (town(), Vec::new(), Vec::new());
        let mut copy = BTreeMap::new();
        for (kind, x, z, pick) in edits {
            let place = at(x as f32 * 3.0, z as f32 * 3.0);
            let pieces = [0, 1, 0].map(|group| Placement::new(group, place, 0.0, 0));
            match kind {
                0 if !alive.is_empty() => {
                    let (id, _) = alive.swap_remove(pick % alive.len());
                    town.remove(town.slot(id).unwrap());
                    gone.push(id);
                }
                1 | 2 if !alive.is_empty() => {
                    let pick = pick % alive.len();
                    town.lay(town.slot(alive[pick].0).unwrap(), place, &pieces);
                    alive[pick].1 = place;
                }
                _ => alive.push((town.add(place, &pieces, &Look::default().to_numbers(), None), place)),
            }
            for key in if pick % 7 == 0 { town.take_stale_cells(0) } else { Vec::new() } {
                copy.remove(&key);
                copy.extend(town.cells(0).get(key).map(|cell| (key, cell.members.clone())));
            }
        }
        let stale = town.take_stale_cells(0);
        copy.retain(|key, _| !stale.contains(key));
        let cells = || town.cells(0).iter();
        let settled = cells().filter(|entry| !stale.contains(&entry.0));
        prop_assert_eq!(copy, settled.map(|(key, cell)| (key, cell.members.clone())).collect());
        prop_assert_eq!(cells().map(|entry| entry.1.members.len()).sum::<usize>(), 2 * alive.len());
        prop_assert!(cells().count() > 4);
        for (_, cell) in cells() {
            prop_assert!(town.members(cell).all(|piece| cell.origins.contains(piece.origin())));
        }
        prop_assert!(alive.iter().all(|&(id, place)| town.origin(town.slot(id).unwrap()) == place));
        prop_assert!(gone.iter().all(|&id| town.slot(id) == Err(TownError::Stale(id))));
    }
}

#[test]
fn cells_are_full_and_compact_at_any_spacing() {
    for (spacing, columns) in [(2.0, 100), (15.0, 100), (400.0, 100), (12.0, 10_000)] {
        let mut town = town();
        for number in 0..10_000 {
            let place =
                at((number % columns) as f32 * spacing, (number / columns) as f32 * spacing);
            add(&mut town, place, Look::default());
        }
        let cells: Vec<&Cell> = town.cells(0).iter().map(|entry| entry.1).collect();
        assert!((150..=340).contains(&cells.len()), "{} cells at {spacing}", cells.len());
        let widest = if columns == 100 { 16.0 } else { 64.0 };
        assert!(cells.iter().all(|cell| cell.origins.size().max_element() <= widest * spacing));
    }
}

#[test]
fn buildings_at_one_place_fill_no_cell_past_its_capacity() {
    let mut town = town();
    (0..5000).for_each(|_| _ = add(&mut town, at(1.0, 1.0), Look::default()));
    assert_eq!(town.cells(0).iter().map(|entry| entry.1.members.len()).max(), Some(64));
}

#[test]
fn one_look_makes_one_page_stale() {
    let mut town = town();
    let ids = Vec::from_iter(
        (0..3 * PAGE).map(|number| add(&mut town, at(number as f32, 0.0), Look::default())),
    );
    assert_eq!(town.looks.take_stale_pages().len(), 3);
    let (look, slot) = (
        Look { wear: 0.5, land: Land::Cold, seed: 9, ..Look::default() },
        town.slot(ids[PAGE + 1]).unwrap(),
    );
    town.looks.set(slot, &look.to_numbers());
    assert_eq!(Vec::from_iter(town.looks.take_stale_pages()), [1]);
    assert_eq!(town.looks.page(1)[1], look.pack());
    assert_eq!((town.looks.given(slot), &ids[..2]), (look, &[0, 1][..]));
    assert!([-1, i64::MIN, 3 * PAGE as i64, 1 << 32].iter().all(|&id| town.slot(id).is_err()));
}

#[test]
fn the_towns_age_only_adds_decay_and_spreads_the_houses() {
    let (mut town, look) = (town(), Look { wear: 0.2, grime: 0.75, ..Look::default() });
    (0..50).for_each(|number| _ = add(&mut town, at(number as f32 * 9.0, 0.0), look));
    let slots = Vec::from_iter(town.ids().map(|id| town.slot(id).unwrap()));
    let mut wears_at = |age: f64, spread: f64| -> Vec<f64> {
        town.looks.set_age(TownAge { age, spread, ..TownAge::default() });
        assert!(slots.iter().all(|&slot| town.looks.shown(slot).grime >= 0.75));
        slots.iter().map(|&slot| town.looks.shown(slot).wear).collect()
    };
    let range = |wears: Vec<f64>| {
        wears.iter().fold([1.0f64, 0.0], |[a, b], &wear| [a.min(wear), b.max(wear)])
    };
    for step in 0..10 {
        let [before, after] = [step, step + 1].map(|step| wears_at(f64::from(step) / 10.0, 1.0));
        assert!(before.iter().zip(after).all(|(before, after)| *before <= after));
    }
    assert!(range(wears_at(0.0, 1.0)).iter().all(|wear| (wear - 0.2).abs() < 0.001));
    assert!(range(wears_at(1.0, 1.0)).iter().all(|wear| (wear - 0.9).abs() < 0.001));
    let ([low, high], [least, most]) = (range(wears_at(0.5, 1.0)), range(wears_at(0.5, 0.0)));
    assert!(high - low > 0.5 && least == most);
}

#[test]
fn a_kit_assembles_storey_by_storey_until_it_is_removed() {
    let (mut town, look) = (town(), Look::default().to_numbers());
    let storeys = |lift: f32| {
        [0.0, 3.0, 0.0]
            .map(|y| Placement::new(1, Affine3A::from_translation(Vec3::Y * (y + lift)), 0.0, 0))
    };
    let id = town.add(Affine3A::IDENTITY, &storeys(0.0), &look, None);
    let slot = town.slot(id).unwrap();
    let progress =
        |town: &Town| Vec::from_iter(town.pieces(slot).map(|piece| town.condition(piece).progress));
    town.take_stale_cells(1);
    town.set_progress(slot, 0.25);
    assert_eq!((progress(&town), town.take_stale_cells(1).len()), (vec![0.5, 0.0, 0.5], 1));
    town.set_progress(slot, 0.75);
    town.lay(slot, Affine3A::IDENTITY, &storeys(40.0));
    assert_eq!(progress(&town), [1.0, 0.5, 1.0]);
    assert_eq!(Vec::from_iter(town.assembling_groups()), [1]);
    town.remove(slot);
    assert!(town.assembling_groups().is_empty());
}

#[test]
fn the_pieces_near_a_box_are_those_that_touch_it() {
    let mut town = town();
    (0..2000).for_each(|number| _ = add(&mut town, at(number as f32 * 10.0, 0.0), Look::default()));
    let (own, region) =
        (Bounds::of([Vec3::ZERO]).grown(4.0), Bounds::of([Vec3::X * 640.0]).grown(7.0));
    let mut near = Vec::from_iter(
        town.pieces_near(0, own, |bounds| bounds.touches(&region)).map(|piece| piece.slot.index()),
    );
    near.sort_unstable();
    assert_eq!(near, [63, 64, 65]);
}

const PLAN: &str = r#"{"version": 1, "buildings": [
{"model": "house.glb", "position": [1, 2, 3], "rotation": 90, "scale": 2, "look": {"age": 0.5, "land": "wet"}},
{"pieces": [{"model": "wall.glb"}, {"model": "house.glb", "position": [0, 3, 0]}]}
]}"#;

#[test]
fn a_plan_reads_the_same_however_it_is_typed() {
    let plan = Plan::from_json(PLAN).unwrap();
    assert_eq!(plan.models[1], ("wall.glb".into(), "line 3, buildings[1]".into()));
    assert_eq!(
        plan.buildings[1].content,
        PlannedContent::Pieces(vec![
            (1, at(0.0, 0.0)),
            (0, Affine3A::from_translation(Vec3::Y * 3.0))
        ])
    );
    assert!(
        plan.buildings[0].place.transform_point3(Vec3::X).distance(Vec3::new(1.0, 2.0, 1.0)) < 1e-5
    );
    let shouted =
        PLAN.to_uppercase().replace("HOUSE.GLB", "house.glb").replace("WALL.GLB", "wall.glb");
    let quoted = PLAN.replace("[1, 2, 3]", r#"["1", " 2.0", "3e0"]"#).replace("0.5", "\"0.5\"");
    let named =
        PLAN.replace("[1, 2, 3]", r#"{"Z": 3, "x": 1, "y": 2}"#).replace("90", "[0, 90, 0]");
    let wide: Vec<u8> =
        format!("\u{feff}{PLAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", PLAN.replace('\n', "\r\n"));
    for text in [shouted, quoted, named, windows, decode(&wide).into()] {
        assert_eq!(Plan::from_json(&text).as_ref(), Ok(&plan), "{text}");
    }
}

#[test]
fn matrices_read_as_rows_or_as_in_gltf() {
    let wanted = Affine3A::from_cols_array(&[0., 0., -1., 0., 2., 0., 1., 0., 0., 7., 8., 9.]);
    assert_eq!(place_from_rows(&place_to_rows(wanted)), wanted);
    for numbers in [
        "[0,0,1,7, 0,2,0,8, -1,0,0,9]",
        "[[0,0,1,7], [0,2,0,8], [-1,0,0,9]]",
        "[0,0,-1,0, 0,2,0,0, 1,0,0,0, 7,8,9,1]",
    ] {
        let text = format!(r#"{{"buildings": [{{"model": "a", "transform": {numbers}}}]}}"#);
        assert_eq!(Plan::from_json(&text).unwrap().buildings[0].place, wanted);
    }
}

#[test]
fn a_plans_faults_name_their_line_and_entry() {
    for (from, to, cause) in [
        ("\"scale\"", "\"size\"", "line 2, buildings[0]: unknown key \"size\""),
        ("\"land\"", "\"lnad\"", "line 2, buildings[0]: unknown key \"lnad\""),
        ("\"wet\"", "\"moon\"", "line 2, buildings[0]: \"land\" is \"moon\""),
        ("[0, 3, 0]", "[0, 3]", "line 3, buildings[1]: \"position\" is [0, 3]"),
        ("[0, 3, 0]", "[0, 3, 1e60]", "line 3, buildings[1]: a transform is NaN"),
        ("\"scale\": 2", "\"scale\": 0", "scaled to nothing"),
        ("\"scale\": 2", "\"scale\": 2, \"Scale\": 3", "twice"),
        ("\"scale\": 2", "\"transform\": []", "Remove one"),
        ("\"model\": \"wall.glb\"", "", "line 3, buildings[1]: a piece has no"),
        ("{\"pieces\"", "{\"model\": \"a\", \"pieces\"", "either"),
        ("\"wall.glb\"", "7", "the path of a scene"),
        ("\"version\": 1", "\"new\": 0, \"version\": 2", "version 2"),
        ("]}\n]}", "]}\n]", "line 4"),
        ("[1, 2, 3]", &"[".repeat(100_000), "line 2: it nests more than 16"),
        (PLAN, &" ".repeat(MAX_BYTES + 1), "the limit is"),
        (PLAN, "{}", "no \"buildings\""),
        (PLAN, "[]", "an object"),
    ] {
        let message = Plan::from_json(&PLAN.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn comments_and_trailing_commas_change_nothing_and_a_lone_backslash_is_named() {
    let read = |model: &str| {
        let text = format!(
            "// A town\n{{\"buildings\": [ /* the\nfirst */\n{{\"model\": \"{model}\", \"position\": [1, 2, 3,],}}, // it's \"new\n],}}\n// end"
        );
        plan::Plan::from_json(&text).map(|plan| (plan.models[0].0.clone(), plan.buildings[0].place))
    };
    let place = Affine3A::from_translation(Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(read("res://kit/a,]#.glb"), Ok(("res://kit/a,]#.glb".into(), place)));
    for path in [r"kit\wall.glb", r"kit\roof.glb", r"C:\Users\a.glb", r"kit\upper.glb"] {
        assert_eq!(read(path), Err(crate::json::JsonError::Backslash(4)), "{path}");
    }
}
