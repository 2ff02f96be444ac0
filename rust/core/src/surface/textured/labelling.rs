//! Gives each chart's rectangles their labels: panes with the openings behind them, and courses.

use glam::Vec2;
use rayon::prelude::*;

use super::areas::{Area, areas};
use super::courses::Courses;
use super::layout::Layout;
use super::rect::Rect;
use super::verdicts::Cases;
use crate::mesh::Shape;
use crate::surface::paint::{from_opponent, to_opponent};
use crate::surface::{Kind, Label, Labels, Pane, Swatch, Verdict};

/// Glass that is longer than this, in meters, is several panes.
const LONGEST_PANE: f32 = 3.2;
/// The most rectangles that are cut into one building. The smallest go without.
const MAX_RECTS: usize = 2_500;
/// A wall this near behind a pane, in meters, gets an opening.
const BACKING: f32 = 0.45;
/// A glazing bar is narrower than this in meters, and this much lighter than its pane.
const BAR: (f32, f32) = (0.08, 0.1);
/// It runs straight for this many meters each way.
const BAR_RUN: f32 = 0.15;
/// Courses are looked for in this many segments, of at least this many m².
const COURSED: (usize, f32) = (160, 0.25);

/// A chart's background, and the rectangles over it, each with its place among the labels.
pub struct ChartLabels {
    pub background: u32,
    pub rects: Vec<(Rect, u32)>,
}

pub fn label_charts(
    shape: &Shape,
    layout: &Layout,
    cases: &Cases,
    verdicts: &[Verdict],
    labels: &mut Labels,
) -> Vec<ChartLabels> {
    let mut all: Vec<Vec<Area>> = (0..layout.charts.len())
        .into_par_iter()
        .map(|chart| areas(layout, chart, verdicts))
        .collect();
    let mut sizes: Vec<f32> =
        all.iter().flat_map(|areas| &areas[1..]).map(|area| area.rect.area()).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    if let Some(&least) = sizes.get(MAX_RECTS) {
        for areas in &mut all {
            let background = areas[0].rect;
            areas.retain(|area| area.rect == background || area.rect.area() > least);
        }
    }
    let is_glass = |area: &Area| verdicts[area.segment].kind == Kind::Glass;
    let is_painted = |area: &Area| {
        is_glass(area) && !layout.chart(area.segment).faces[0].paint.material.see_through
    };
    let painted = || all.iter().flatten().filter(|area| is_painted(area));
    let mut longest = LONGEST_PANE;
    while painted()
        .map(|area| (area.rect.size() / longest).ceil().element_product() - 1.0)
        .sum::<f32>()
        > MAX_RECTS as f32 / 2.0
    {
        longest *= 1.25;
    }

    let first_swatch = add_swatches(layout, labels);
    let courses = find_courses(layout, cases, verdicts, &all);
    let label_of = |area: &Area| Label {
        courses: courses[area.segment],
        has_bars: is_painted(area) && has_glazing_bars(layout, area),
        ..Label::plain(
            first_swatch + layout.groups.of_segment[area.segment],
            verdicts[area.segment],
            from_opponent(layout.segments[area.segment].color),
        )
    };
    let mut charts = Vec::with_capacity(all.len());
    for areas in &all {
        let mut chart =
            ChartLabels { background: labels.add(label_of(&areas[0])), rects: Vec::new() };
        for (place, area) in areas.iter().enumerate() {
            let counts = if is_painted(area) {
                (area.rect.size() / longest).ceil().max(Vec2::ONE)
            } else {
                Vec2::ONE
            };
            let pane = is_glass(area).then_some(Pane::Painted);
            for cell in
                (0..counts.element_product() as u32).filter(|_| place > 0 || counts != Vec2::ONE)
            {
                let at =
                    Vec2::new((cell % counts.x as u32) as f32, (cell / counts.x as u32) as f32);
                let rect = Rect::of(
                    [at, at + 1.0].map(|at| area.rect.min + area.rect.size() * at / counts),
                );
                chart.rects.push((rect, labels.add(Label { pane, ..label_of(area) })));
            }
        }
        charts.push(chart);
    }
    let openings = all.iter().enumerate().filter_map(|(chart, areas)| {
        let panes = areas.iter().filter(|area| is_painted(area));
        let hull = Rect::of(panes.clone().flat_map(|area| [area.rect.min, area.rect.max]));
        let pane = panes.clone().next()?;
        Some((opening_behind(shape, layout, chart, hull, verdicts)?, label_of(pane)))
    });
    for ((chart, rect), label) in openings.take(MAX_RECTS / 4) {
        charts[chart].rects.push((rect, labels.add(Label { pane: Some(Pane::Opening), ..label })));
    }
    charts
}

/// Whether what is light in a pane is narrow and straight, as bars are. A blind or a curtain goes with the glass.
fn has_glazing_bars(layout: &Layout, area: &Area) -> bool {
    const SAMPLES: u16 = 96;
    let (chart, mean) = (layout.chart(area.segment), layout.segments[area.segment].color.x);
    let is_light = |at: Vec2| {
        let color = chart.face_at(at).map(|face| face.paint.color(face.weights(at), 0.02).0);
        color.is_some_and(|color| to_opponent(color).x > mean + BAR.1)
    };
    let shares = (0..SAMPLES)
        .map(f32::from)
        .map(|at| Vec2::new((at * 0.618).fract(), at / f32::from(SAMPLES)));
    let light: Vec<Vec2> = shares
        .map(|share| area.rect.min + area.rect.size() * share)
        .filter(|&at| is_light(at))
        .collect();
    let is_wide = |at: &&Vec2| {
        [Vec2::ONE, Vec2::new(-1.0, 1.0)].iter().all(|way| is_light(**at + *way * BAR.0))
    };
    let is_long = |at: &&Vec2| {
        let runs = |way: Vec2| [-1.0, 0.5, 1.0].iter().all(|share| is_light(**at + way * share));
        [Vec2::X, Vec2::Y].iter().any(|way| runs(*way * BAR_RUN))
    };
    3 * light.iter().filter(is_wide).count() < light.len()
        && 3 * light.iter().filter(is_long).count() > light.len()
}

/// One for each group. Returns the number of the first.
fn add_swatches(layout: &Layout, labels: &mut Labels) -> u32 {
    let first = labels.swatches.len() as u32;
    labels.swatches.extend(layout.groups.leaders.iter().map(|&leader| {
        let paint = &layout.chart(leader).faces[0].paint;
        Swatch {
            material: paint.material.name.clone(),
            color: from_opponent(layout.segments[leader].color),
            shades: Vec::new(),
            is_flat: layout.is_flat(leader),
        }
    }));
    first
}

/// For each segment.
fn find_courses(
    layout: &Layout,
    cases: &Cases,
    verdicts: &[Verdict],
    all: &[Vec<Area>],
) -> Vec<Option<Courses>> {
    let has_courses = |&segment: &usize| {
        layout.segments[segment].area > COURSED.1
            && !matches!(
                verdicts[segment].kind,
                Kind::Glass | Kind::Plaster | Kind::Cloth | Kind::Plant | Kind::Unknown
            )
    };
    let mut wanted: Vec<usize> =
        all.iter().flatten().map(|area| area.segment).filter(has_courses).collect();
    wanted.sort_by(|&a, &b| layout.shown(b).total_cmp(&layout.shown(a)).then(a.cmp(&b)));
    wanted.dedup();
    wanted.truncate(COURSED.0);
    let find = |&segment: &usize| {
        let patterns = &cases.judged[*cases.of_segment[segment].first()?].patterns;
        Courses::find(layout.chart(segment), &layout.segments[segment], patterns, |at, size| {
            layout.lightness(segment, at, size)
        })
    };
    let mut courses = vec![None; layout.segments.len()];
    let found: Vec<Option<Courses>> = wanted.par_iter().map(find).collect();
    wanted.iter().zip(found).for_each(|(&segment, found)| courses[segment] = found);
    courses
}

/// Many windows are stuck on a whole wall. This is that wall's chart, and the rectangle that the window hides.
fn opening_behind(
    shape: &Shape,
    layout: &Layout,
    chart: usize,
    hull: Rect,
    verdicts: &[Verdict],
) -> Option<(usize, Rect)> {
    let front = &layout.charts[chart];
    let inner = hull.grown(-0.04 * hull.size());
    let corners =
        [inner.min, inner.max, inner.min.with_x(inner.max.x), inner.max.with_x(inner.min.x)];
    let is_hidden = hull.size().max_element() < 1.5 * LONGEST_PANE
        && corners.iter().all(|&at| front.face_at(at).is_some());
    let face = front.face_at(hull.center()).filter(|_| is_hidden)?;
    let from = face.point(shape, hull.center()) + front.normal * 0.0005;
    let is_wall = |triangle: usize| {
        layout.chart_of(triangle) != Some(chart)
            && shape.soup.triangles[triangle].normal.dot(front.normal) > 0.99
    };
    let hit = shape.rays.first_hit_where(from, -front.normal, BACKING, is_wall)?;
    let wall =
        layout.segment_at(hit.triangle, from).filter(|&wall| verdicts[wall].kind != Kind::Glass)?;
    let corners =
        [inner.min, inner.max].map(|at| layout.chart(wall).flatten(face.point(shape, at)));
    Some((layout.segments[wall].chart, Rect::of(corners)))
}
