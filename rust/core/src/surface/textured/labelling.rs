//! Gives each chart's rectangles their labels: panes with the openings behind them, and courses.

use std::collections::BTreeMap;

use glam::{Vec2, Vec2Swizzles};
use rayon::prelude::*;

use super::areas::{Area, areas};
use super::bars::Panes;
use super::courses::{Courses, PERIODS};
use super::layout::Layout;
use super::rect::Rect;
use super::verdicts::Cases;
use crate::mesh::Shape;
use crate::ranking::Ranking;
use crate::surface::paint::{from_opponent, to_opponent};
use crate::surface::{Kind, Label, Labels, Pane, Swatch, Verdict};

/// Glass that is longer than this, in meters, is several panes.
const LONGEST_PANE: f32 = 3.2;
/// The most rectangles that are cut into one building. The smallest go without.
const MAX_RECTS: usize = 2_500;
/// A wall this near behind a pane, in meters, gets an opening.
const BACKING: f32 = 0.45;
/// Glazing bars are looked for in this many m² of the lowest glass, and may make this many more panes.
const BARRED: (f32, usize) = (400.0, 700);
/// In meters.
const WIDEST_BOARD: f32 = 0.33;
/// On a smaller roof, in m², a wide period is no seam between sheets.
const LEAST_SHEET_ROOF: f32 = 6.0;
/// A beam's face is narrower than this in meters, and this many times as long.
const BEAM: (f32, f32) = (0.7, 5.0);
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
    let panes = divide_glass(shape, layout, &all, &is_painted);
    let first_swatch = add_swatches(layout, labels);
    let courses = find_courses(layout, cases, verdicts, &all);
    let label_of = |area: &Area| Label {
        courses: courses[area.segment],
        ..Label::plain(
            first_swatch + layout.groups.of_segment[area.segment],
            verdicts[area.segment],
            from_opponent(layout.segments[area.segment].color),
        )
    };
    let mut charts = Vec::with_capacity(all.len());
    for (number, areas) in all.iter().enumerate() {
        let mut chart =
            ChartLabels { background: labels.add(label_of(&areas[0])), rects: Vec::new() };
        for (place, area) in areas.iter().enumerate() {
            let whole = Panes::whole(area.rect);
            let panes = panes.get(&(number, place)).unwrap_or(&whole);
            let pane = is_glass(area).then_some(Pane::Painted { margin: panes.margin });
            if place > 0 || panes.count() > 1 {
                let labelled = |rect: Rect| (rect, labels.add(Label { pane, ..label_of(area) }));
                chart.rects.extend(panes.rects().map(labelled));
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

/// The panes of each painted area, by its chart and its place there.
fn divide_glass(
    shape: &Shape,
    layout: &Layout,
    all: &[Vec<Area>],
    is_painted: &dyn Fn(&Area) -> bool,
) -> BTreeMap<(usize, usize), Panes> {
    let numbered = all.iter().enumerate().flat_map(|(chart, areas)| {
        areas.iter().enumerate().map(move |(place, area)| ((chart, place), area))
    });
    let mut painted: Vec<_> = numbered.filter(|(_, area)| is_painted(area)).collect();
    let mut longest = LONGEST_PANE;
    let added = |longest: f32| -> f32 {
        let counts = painted.iter().map(|(_, area)| (area.rect.size() / longest).ceil());
        counts.map(|counts| counts.element_product() - 1.0).sum()
    };
    while added(longest) > MAX_RECTS as f32 / 2.0 {
        longest *= 1.25;
    }
    let height = |area: &Area| layout.anchor(shape, area.segment).1.y;
    painted.sort_rising(|own| height(own.1));
    let mut searched = 0.0;
    let is_searched: Vec<bool> = (painted.iter())
        .map(|(_, area)| {
            let is_wanted = layout.chart(area.segment).openness > 0.0
                && !layout.is_flat(area.segment)
                && searched + area.rect.area() < BARRED.0;
            searched += if is_wanted { area.rect.area() } else { 0.0 };
            is_wanted
        })
        .collect();
    let find = |((_, area), is_searched): (&(_, &Area), bool)| {
        let lightness = |at: Vec2, size: f32| {
            let face = layout.chart(area.segment).face_at(at)?;
            Some(to_opponent(face.paint.color(face.weights(at), size).0).x)
        };
        is_searched.then(|| Panes::between_bars(area.rect, lightness))
    };
    let barred: Vec<Option<Panes>> = painted.par_iter().zip(is_searched).map(find).collect();
    let mut allowed = BARRED.1;
    let choose = |((key, area), barred): (((usize, usize), &Area), Option<Panes>)| {
        let barred = barred.filter(|panes| panes.count() <= allowed + 1);
        let panes = barred.unwrap_or_else(|| Panes::whole(area.rect));
        allowed -= panes.count() - 1;
        (key, panes.at_most(longest))
    };
    painted.into_iter().zip(barred).map(choose).collect()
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
        let (chart, is_wood) = (layout.chart(segment), verdicts[segment].kind == Kind::Wood);
        let up_to = |widest: f32| {
            let lightness = |at, size| layout.lightness(segment, at, size);
            Courses::find(chart, &layout.segments[segment], (patterns, widest), lightness)
        };
        let found = up_to(PERIODS[1])?;
        let is_wide = found.period() > WIDEST_BOARD;
        // The texture of several boards often repeats more clearly than they do.
        let boards = (is_wood && is_wide).then(|| up_to(WIDEST_BOARD)).flatten();
        let found = boards.filter(|boards| boards.is_upright == found.is_upright).unwrap_or(found);
        let is_small_roof = verdicts[segment].kind == Kind::Roof && chart.area < LEAST_SHEET_ROOF;
        (!(is_wood && is_across_beam(chart.rect, &found) || is_wide && is_small_roof))
            .then_some(found)
    };
    let mut courses = vec![None; layout.segments.len()];
    let found: Vec<Option<Courses>> = wanted.par_iter().map(find).collect();
    wanted.iter().zip(found).for_each(|(&segment, found)| courses[segment] = found);
    courses
}

/// Marks across a beam or a log are knots or saw cuts, and no boards.
fn is_across_beam(face: Rect, courses: &Courses) -> bool {
    let size = if courses.is_upright { face.size() } else { face.size().yx() };
    size.y < BEAM.0 && size.x > BEAM.1 * size.y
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
