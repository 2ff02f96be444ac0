use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const RULES: Rules = Rules {
    min: Vec2::ZERO,
    max: Vec2::splat(1000.0),
    wall_margin: 30.0,
    min_gap: 20.0,
    max_gap: 60.0,
    evenness: 0.3,
    seed: 0,
};

fn islands(count: usize, seed: i64) -> Vec<Island> {
    let mut dice = Dice::new(seed as u64);
    (0..count).map(|_| Island { radius: dice.between([20.0, 60.0]), pin: None }).collect()
}

/// For each placed island, its gaps to the others from the nearest on. It checks every rule.
fn checked_gaps(rules: &Rules, islands: &[Island], layout: &IslandPlaces) -> Vec<Vec<f64>> {
    let discs: Vec<(DVec2, f64)> = (islands.iter().zip(layout))
        .filter_map(|(island, place)| Some((place.ok()?.as_dvec2(), island.radius.into())))
        .collect();
    let slack = if rules.max_gap - rules.min_gap < 0.01 { 1e-3 } else { 0.0 };
    let allowed = f64::from(rules.min_gap) - slack..=f64::from(rules.max_gap) + slack;
    let gaps_of = |(number, &(center, radius)): (usize, &(DVec2, f64))| {
        let to_wall = (center - rules.min.as_dvec2()).min(rules.max.as_dvec2() - center);
        assert!(to_wall.min_element() - radius >= f64::from(rules.wall_margin) - 1e-9);
        let others = discs.iter().enumerate().filter(|other| other.0 != number);
        let mut gaps: Vec<f64> =
            others.map(|(_, disc)| disc.0.distance(center) - radius - disc.1).collect();
        gaps.sort_by(f64::total_cmp);
        assert!(gaps.first().is_none_or(|gap| allowed.contains(gap)), "{gaps:?} by {rules:?}");
        gaps
    };
    discs.iter().enumerate().map(gaps_of).collect()
}

#[test]
fn twelve_islands_fit_for_every_seed_and_evenness_evens_them() {
    let unevenness = |evenness: f32| -> f64 {
        let of_seed = |seed: i64| {
            let (rules, islands) = (Rules { seed, evenness, ..RULES }, islands(12, seed));
            let gaps = checked_gaps(&rules, &islands, &place(&rules, &islands).unwrap());
            assert_eq!(gaps.len(), 12, "seed {seed}");
            gaps.iter().map(|gaps| gaps[1] - gaps[0]).sum::<f64>()
        };
        (0..1000).map(of_seed).sum()
    };
    assert!(unevenness(0.3) < 0.6 * unevenness(0.0), "{} {}", unevenness(0.3), unevenness(0.0));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_layout_breaks_a_rule(
        [width, depth] in prop::array::uniform2(50.0..900.0f32),
        [wall_margin, min_gap, range] in prop::array::uniform3(prop_oneof![Just(0.0), 0.0..50.0f32]),
        given in prop::collection::vec((0.0..90.0f32, prop::option::weighted(0.15, 0.0..1.0f32)), 0..20),
        evenness in 0.0..4.0f32,
        seed in any::<i64>(),
    ) {
        let (min, max) = (Vec2::new(-width, 70.0), Vec2::new(0.0, 70.0 + depth));
        let rules = Rules { min, max, wall_margin, min_gap, max_gap: min_gap + range, evenness, seed };
        let island = |&(radius, pin): &(f32, Option<f32>)| Island { radius, pin: pin.map(|share| min.lerp(max, share)) };
        let islands: Vec<Island> = given.iter().map(island).collect();
        let layout = place(&rules, &islands).unwrap();
        checked_gaps(&rules, &islands, &layout);
        for (island, place) in islands.iter().zip(&layout) {
            prop_assert!(island.pin.zip(place.ok()).is_none_or(|(pin, place)| pin == place));
        }
        prop_assert_eq!(place(&rules, &islands).unwrap(), layout);
    }
}

#[test]
fn equal_gaps_and_an_exact_fit_are_found() {
    for gap in [0.0, 25.0] {
        let rules = Rules { min_gap: gap, max_gap: gap, ..RULES };
        assert!(place(&rules, &islands(12, 1)).unwrap().iter().all(Result::is_ok));
    }
    assert_eq!(
        place(&RULES, &[Island { radius: 470.0, pin: None }]),
        Ok(vec![Ok(Vec2::splat(500.0))])
    );
}

#[test]
fn pins_far_apart_each_get_a_neighbor_or_are_named() {
    let mut all = islands(4, 2);
    (all[1].pin, all[3].pin) = (Some(Vec2::splat(100.0)), Some(Vec2::splat(900.0)));
    assert_eq!(checked_gaps(&RULES, &all, &place(&RULES, &all).unwrap()).len(), 4);
    let lone = place(&RULES, &all[1..]).unwrap();
    assert_eq!(lone.iter().filter(|&&outcome| outcome == Err(Misfit::LonePin)).count(), 1);
    all[3].pin = Some(Vec2::splat(101.0));
    assert!(place(&RULES, &all).unwrap().contains(&Err(Misfit::BadPin)));
}

#[test]
fn bad_input_names_its_cause() {
    let odd = [f32::NAN, -1.0, 471.0, 400.0, 399.0].map(|radius| Island { radius, pin: None });
    let misfits: Vec<_> = place(&RULES, &odd).unwrap().into_iter().map(Result::err).collect();
    let wanted = [Misfit::Radius, Misfit::Radius, Misfit::TooLarge].map(Some);
    assert_eq!(misfits, [&wanted[..], &[None, Some(Misfit::NoRoom)]].concat());
    for (rules, error) in [
        (Rules { min_gap: 61.0, ..RULES }, RulesError::Gaps(61.0, 60.0)),
        (Rules { max_gap: f32::NAN, ..RULES }, RulesError::Number("max_gap")),
        (Rules { wall_margin: -1.0, ..RULES }, RulesError::Number("wall_margin")),
        (Rules { max: Vec2::new(9.0, 0.0), ..RULES }, RulesError::Bounds),
    ] {
        assert_eq!(place(&rules, &odd), Err(error));
    }
    assert!(
        place(&Rules { max_gap: f32::INFINITY, ..RULES }, &islands(9, 0))
            .unwrap()
            .iter()
            .all(Result::is_ok)
    );
}
