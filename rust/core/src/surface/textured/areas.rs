//! Turns a chart's segments into a few rectangles over a background, which the mesh can be cut by.
//! Panes, doors and signs get their own boxes, and the rest is split by a pruned k-d tree.

use glam::{UVec2, Vec2};

use super::charts::{Chart, Raster};
use super::layout::Layout;
use super::rect::Rect;
use crate::mesh::Regions;
use crate::ranking::Ranking;
use crate::surface::{Kind, Verdict};

/// Glass that covers this share of its chart is all of it.
const WHOLE: f32 = 0.88;
/// What fills this share of its rectangle is that rectangle: a pane, which may be round, and anything else.
const BOXY: [f32; 2] = [0.62, 0.84];
/// Glass that is narrower than this share of its rectangle, and than this in meters, is the dark
/// surround of a window, or a shadow.
const STRAGGLING: (f32, f32) = (0.22, 0.6);
/// The least pane: its side in meters and its area in m². Other boxes of another kind need the third.
const MIN_BOX: [f32; 3] = [0.07, 0.012, 0.12];
/// A box of its background's kind stays a region of its own, for the user to correct, at this
/// contrast; a stretch of over a square meter at the second.
const DISTINCT: [f32; 2] = [0.19, 0.1];
/// A border is worth cutting if it puts this many m² right, or this many pixels.
const CUT_COST: (f32, f32) = (0.15, 12.0);
const MAX_CLASSES: usize = 12;
const MAX_DEPTH: usize = 24;
/// A border this near a vertex, in pixels, goes through it.
const SNAP: f32 = 0.8;

/// A rectangle that shows what one segment does.
#[derive(Clone, Copy)]
pub struct Area {
    pub rect: Rect,
    pub segment: usize,
}

/// The first is the background, and each lies over those before it.
pub fn areas(layout: &Layout, number: usize, verdicts: &[Verdict]) -> Vec<Area> {
    let (chart, all) = (&layout.charts[number], layout.segments_of(number));
    let by_area =
        |a: &usize, b: &usize| layout.segments[*b].area.total_cmp(&layout.segments[*a].area);
    let mut sorted: Vec<usize> = all.clone().collect();
    sorted.sort_by(by_area);
    let whole = |segment: usize| vec![Area { rect: chart.rect, segment }];
    let Some(raster) = chart.raster.as_ref().filter(|_| sorted.len() > 1) else {
        return whole(sorted[0]);
    };
    let is_glass = |segment: usize| verdicts[segment].kind == Kind::Glass;
    let area_of =
        |members: &[usize]| members.iter().map(|&member| layout.segments[member].area).sum::<f32>();
    let (glass, rest): (Vec<usize>, Vec<usize>) =
        sorted.iter().partition(|&&member| is_glass(member));
    if area_of(&glass) > WHOLE * area_of(&sorted) {
        return whole(glass[0]);
    }

    // For each segment, the one that the tree takes it for. A box is left out of the tree.
    let mut classes: Vec<Option<usize>> = vec![None; all.len()];
    let mut boxes = Vec::new();
    let (background, mut leaders) = (&layout.segments[rest[0]], vec![rest[0]]);
    for &own in &rest {
        let segment = &layout.segments[own];
        let contrast = |other: &usize| layout.segments[*other].color.distance(segment.color);
        let least = DISTINCT[usize::from(segment.area > 1.0)];
        let kin =
            || leaders.iter().copied().filter(|&other| verdicts[other].kind == verdicts[own].kind);
        let is_boxy = segment.fill() > BOXY[1] && segment.rect.size().min_element() > MIN_BOX[0];
        let is_shading = !is_boxy && segment.color.distance(background.color) < DISTINCT[1];
        let like = match kin().min_by(|a, b| contrast(a).total_cmp(&contrast(b))) {
            _ if is_shading => Some(rest[0]),
            Some(other) if contrast(&other) < least || !is_boxy && segment.area < 1.0 => {
                Some(other)
            }
            None if segment.area < MIN_BOX[2] => Some(rest[0]),
            _ => None,
        };
        classes[own - all.start] = match like {
            None if is_boxy && segment.area > 2.0 * MIN_BOX[1] => {
                boxes.push(Area { rect: segment.rect, segment: own });
                None
            }
            None if leaders.len() < MAX_CLASSES => {
                leaders.push(own);
                Some(own)
            }
            like => like.or(Some(rest[0])),
        };
    }
    for mut members in joined_glass(layout, number, raster, &is_glass) {
        members.sort_by(by_area);
        let rect = Rect::of(
            members
                .iter()
                .map(|&member| layout.segments[member].rect)
                .flat_map(|rect| [rect.min, rect.max]),
        );
        let is_boxy = area_of(&members) >= BOXY[0] * rect.area();
        let width = layout.segments[members[0]].width();
        if !is_boxy && width < (STRAGGLING.0 * rect.size().min_element()).min(STRAGGLING.1) {
            members.iter().for_each(|&member| classes[member - all.start] = Some(rest[0]));
        } else if !is_boxy {
            members.iter().for_each(|&member| classes[member - all.start] = Some(glass[0]));
            leaders.extend((!leaders.contains(&glass[0])).then_some(glass[0]));
        } else if rect.size().min_element() > MIN_BOX[0] && rect.area() > MIN_BOX[1] {
            boxes.push(Area { rect, segment: members[0] });
        }
    }
    let mut areas = whole(rest[0]);
    if leaders.len() > 1 {
        let class = |pixel: usize| {
            let leader = classes[layout.segment_of_pixel(number, pixel)? - all.start]?;
            leaders.iter().position(|&known| known == leader).map(|class| class as u8)
        };
        let cost = (CUT_COST.0 / raster.pixel.element_product()).max(CUT_COST.1);
        let tree = Tree {
            classes: (0..raster.faces.len()).map(class).collect(),
            count: leaders.len(),
            width: raster.size.x,
            cost,
        };
        let to_meters = |at: UVec2| chart.rect.min + at.as_vec2() * raster.pixel;
        let leaves =
            tree.split([UVec2::ZERO, raster.size], 0).1.into_iter().filter(|leaf| leaf.1 > 0);
        areas.extend(leaves.map(|(corners, class)| Area {
            rect: Rect::of(corners.map(to_meters)),
            segment: leaders[class],
        }));
    }
    boxes.sort_falling(|own| own.rect.area());
    areas.extend(boxes);
    snap(chart, raster, &mut areas[1..]);
    areas
}

/// Glass segments that touch: a window's picture often has several.
fn joined_glass(
    layout: &Layout,
    chart: usize,
    raster: &Raster,
    is_glass: &dyn Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let (all, width) = (layout.segments_of(chart), raster.size.x as usize);
    if !all.clone().any(is_glass) {
        return Vec::new();
    }
    let rightward = (1..raster.faces.len()).filter(|at| at % width != 0).map(|at| [at - 1, at]);
    let downward = (width..raster.faces.len()).map(|at| [at - width, at]);
    let joins = rightward.chain(downward).filter_map(|pixels| {
        let (a, b) = layout
            .segment_of_pixel(chart, pixels[0])
            .zip(layout.segment_of_pixel(chart, pixels[1]))?;
        (a != b && is_glass(a) && is_glass(b)).then_some((a - all.start, b - all.start))
    });
    let members = Regions::new(all.len(), joins).members().into_iter();
    let numbered =
        members.map(|members| members.iter().map(|member| member + all.start).collect::<Vec<_>>());
    numbered.filter(|members| is_glass(members[0])).collect()
}

/// Moves borders onto vertices and onto each other, so that no slivers are cut.
fn snap(chart: &Chart, raster: &Raster, areas: &mut [Area]) {
    for axis in 0..2 {
        let mut lines: Vec<f32> =
            chart.faces.iter().flat_map(|face| face.corners()).map(|at| at[axis]).collect();
        lines.sort_by(f32::total_cmp);
        for Area { rect, .. } in areas.iter_mut() {
            for side in [&mut rect.min[axis], &mut rect.max[axis]] {
                let after = lines.partition_point(|line| line < side);
                let beside = lines[after.saturating_sub(1)..(after + 1).min(lines.len())].iter();
                let nearest =
                    beside.min_by(|a, b| (*a - *side).abs().total_cmp(&(*b - *side).abs()));
                match nearest.filter(|line| (*line - *side).abs() < SNAP * raster.pixel[axis]) {
                    Some(line) => *side = *line,
                    None => lines.insert(after, *side),
                }
            }
        }
    }
}

struct Tree {
    /// For each pixel; `None` where any will do.
    classes: Vec<Option<u8>>,
    count: usize,
    width: u32,
    /// Of a cut, in pixels.
    cost: f32,
}

/// Its corners in pixels, and its class.
type AreaLeaf = ([UVec2; 2], usize);

impl Tree {
    /// The cheapest leaves that were found, and their cost in wrong pixels and cuts.
    fn split(&self, [min, max]: [UVec2; 2], depth: usize) -> (f32, Vec<AreaLeaf>) {
        let size = max - min;
        let mut lines = [size.x, size.y].map(|side| vec![0.0f32; side as usize * self.count]);
        let mut totals = vec![0.0f32; self.count];
        for y in 0..size.y as usize {
            let start = (min.y as usize + y) * self.width as usize + min.x as usize;
            for (x, class) in self.classes[start..start + size.x as usize].iter().enumerate() {
                let Some(class) = class.map(usize::from) else { continue };
                lines[0][x * self.count + class] += 1.0;
                lines[1][y * self.count + class] += 1.0;
                totals[class] += 1.0;
            }
        }
        let main =
            (0..self.count).rev().max_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
        let uncut = (totals.iter().sum::<f32>() - totals[main], vec![([min, max], main)]);
        if uncut.0 <= self.cost || depth >= MAX_DEPTH {
            return uncut;
        }
        // The line that leaves the two sides purest, by Gini's measure.
        let mut best = (0.0, 0, 0);
        for (axis, lines) in lines.iter().enumerate() {
            let mut before = vec![0.0f32; self.count];
            for (at, line) in (1..size[axis]).zip(lines.chunks(self.count)) {
                before.iter_mut().zip(line).for_each(|(sum, own)| *sum += own);
                let sides = before
                    .iter()
                    .zip(&totals)
                    .map(|(before, total)| Vec2::new(*before, total - before));
                let purity = (sides.clone().map(|side| side * side).sum::<Vec2>()
                    / (sides.sum::<Vec2>() + 1e-3))
                    .element_sum();
                best = if purity > best.0 { (purity, axis, at) } else { best };
            }
        }
        let (_, axis, at) = best;
        let (mut first_max, mut second_min) = (max, min);
        (first_max[axis], second_min[axis]) = (min[axis] + at, min[axis] + at);
        let (first, second) =
            (self.split([min, first_max], depth + 1), self.split([second_min, max], depth + 1));
        let cost = first.0 + second.0 + self.cost;
        if cost < uncut.0 { (cost, [first.1, second.1].concat()) } else { uncut }
    }
}
