//! Divides painted glass into panes along its glazing bars, so that each breaks by itself.
//!
//! A bar is a ridge or a valley of lightness that most of the lines across the glass meet at one place.

use glam::Vec2;

use super::rect::Rect;

/// In meters: from one sample to the next, for thin bars and for wide ones; and the side of the least pane.
const STEPS: [f32; 2] = [0.012, 0.028];
const LEAST_PANE: f32 = 0.13;
/// A bar is compared with the glass this many samples to each side, and differs by the second.
const REACH: usize = 6;
const CONTRAST: f32 = 0.045;
/// The lines across the glass, and how many of them may miss a bar, as where another bar crosses it.
const LINES: usize = 7;
const MISSES: usize = 2;
/// Longer glass isn't searched, in meters.
const LONGEST: f32 = 40.0;

/// Some glass as a grid of panes.
pub struct Panes {
    /// Their borders across and down, with the glass's own sides.
    borders: [Vec<f32>; 2],
    /// How much of each side of a pane is half of a bar, in meters.
    pub margin: f32,
}

#[derive(Clone)]
struct Bar {
    middle: f32,
    width: f32,
    contrast: f32,
}

impl Panes {
    /// One pane.
    pub fn whole(glass: Rect) -> Panes {
        Panes { borders: [0, 1].map(|axis| vec![glass.min[axis], glass.max[axis]]), margin: 0.0 }
    }

    /// `lightness` is given a point and a sample's size, and is `None` off the surface.
    pub fn between_bars(glass: Rect, lightness: impl Fn(Vec2, f32) -> Option<f32>) -> Panes {
        let bars = [0, 1].map(|axis| {
            let mut found = STEPS.into_iter().map(|step| find_bars(glass, axis, step, &lightness));
            // Wider steps would alias the slats of a blind into bars.
            found.find(|ridges| !ridges.is_empty()).map(without_close_ones).unwrap_or_default()
        });
        let mut widths: Vec<f32> = bars.iter().flatten().map(|bar| bar.width).collect();
        widths.sort_by(f32::total_cmp);
        let borders = |axis: usize| {
            let middles = bars[axis].iter().map(|bar| bar.middle);
            [glass.min[axis]].into_iter().chain(middles).chain([glass.max[axis]]).collect()
        };
        let margin = widths.get(widths.len() / 2).map_or(0.0, |width| width / 2.0);
        Panes { borders: [0, 1].map(borders), margin }
    }

    /// With each longer pane split evenly.
    #[must_use]
    pub fn at_most(self, longest: f32) -> Panes {
        let split = |borders: Vec<f32>| {
            let inner = borders.windows(2).flat_map(|ends| {
                let count = ((ends[1] - ends[0]) / longest).ceil().max(1.0);
                (0..count as u32).map(move |at| ends[0] + (ends[1] - ends[0]) * at as f32 / count)
            });
            inner.chain(borders.last().copied()).collect()
        };
        Panes { borders: self.borders.map(split), ..self }
    }

    pub fn count(&self) -> usize {
        self.borders.iter().map(|borders| borders.len() - 1).product()
    }

    pub fn rects(&self) -> impl Iterator<Item = Rect> {
        self.borders[1].windows(2).flat_map(|row| {
            let columns = self.borders[0].windows(2);
            columns.map(|column| Rect::of([0, 1].map(|end| Vec2::new(column[end], row[end]))))
        })
    }
}

/// The ridges that are met going along `axis`. They are all lighter than the glass, or all darker.
fn find_bars(
    glass: Rect,
    axis: usize,
    step: f32,
    lightness: impl Fn(Vec2, f32) -> Option<f32>,
) -> Vec<Bar> {
    let length = glass.size()[axis];
    if !(2.0 * LEAST_PANE..LONGEST).contains(&length) {
        return Vec::new();
    }
    let place = |sample: f32| glass.min[axis] + (sample + 0.5) * step;
    let lines: [Vec<Option<f32>>; LINES] = std::array::from_fn(|line| {
        // Unevenly, so that they don't all run along bars of the other way.
        let mut at = glass.min + glass.size() * (0.07 + 0.86 * (line as f32 * 0.618).fract());
        let read = |sample: usize| {
            at[axis] = place(sample as f32);
            lightness(at, step)
        };
        (0..(length / step) as usize).map(read).collect()
    });
    let with_sign = |sign: f32| {
        let height = |sample: usize| {
            let on_line = |line: &Vec<Option<f32>>| {
                let over = |other: usize| Some(sign * (line[sample]? - (*line.get(other)?)?));
                Some(over(sample.checked_sub(REACH)?)?.min(over(sample + REACH)?))
            };
            let mut heights = lines.each_ref().map(|line| on_line(line).unwrap_or(0.0));
            heights.sort_by(f32::total_cmp);
            (sample, heights[MISSES])
        };
        let heights: Vec<(usize, f32)> = (0..lines[0].len()).map(height).collect();
        let bar = |run: &[(usize, f32)]| {
            let contrast = run.iter().map(|sample| sample.1).fold(0.0, f32::max);
            let core: Vec<f32> = (run.iter().filter(|sample| sample.1 > contrast / 2.0))
                .map(|sample| sample.0 as f32)
                .collect();
            let middle = place(core.iter().sum::<f32>() / core.len() as f32);
            Bar { middle, width: core.len() as f32 * step, contrast }
        };
        let runs = heights.split(|sample| sample.1 < CONTRAST).filter(|run| !run.is_empty());
        let is_inside = |bar: &Bar| {
            (bar.middle - glass.min[axis]).min(glass.max[axis] - bar.middle) > LEAST_PANE
        };
        Vec::from_iter(runs.map(bar).filter(is_inside))
    };
    // Small panes stand out from their bars too, but they are the wider.
    let fitness = |ridges: &[Bar]| {
        let bars = without_close_ones(ridges.to_vec()).into_iter();
        (bars.map(|bar| bar.contrast / bar.width.sqrt()).sum::<f32>(), ridges.len())
    };
    let [light, dark] = [1.0, -1.0].map(with_sign);
    if fitness(&light) >= fitness(&dark) { light } else { dark }
}

/// Two close ridges are one molded bar. Many are the slats of a blind, which goes with the glass.
fn without_close_ones(bars: Vec<Bar>) -> Vec<Bar> {
    let clusters = bars.chunk_by(|before, after| after.middle - before.middle < LEAST_PANE);
    let joined = |cluster: &[Bar]| {
        let (first, last) = (&cluster[0], &cluster[cluster.len() - 1]);
        let width = last.middle - first.middle + (first.width + last.width) / 2.0;
        let contrast = first.contrast.max(last.contrast);
        (cluster.len() <= 2).then_some(Bar {
            middle: (first.middle + last.middle) / 2.0,
            width,
            contrast,
        })
    };
    clusters.filter_map(joined).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const GLASS: Rect = Rect { min: Vec2::ZERO, max: Vec2::new(0.9, 1.6) };

    /// `width` wide, between three columns and four rows.
    fn is_bar(at: Vec2, width: f32) -> bool {
        let pitch = GLASS.size() / Vec2::new(3.0, 4.0);
        (at - (at / pitch).round() * pitch).abs().min_element() < width / 2.0
    }

    #[test]
    fn light_and_dark_bars_give_the_same_panes() {
        for (glass, bar) in [(0.15, 0.9), (0.7, 0.3)] {
            let read = |at: Vec2, _| Some(if is_bar(at, 0.036) { bar } else { glass + 0.1 * at.y });
            let panes = Panes::between_bars(GLASS, read);
            assert_eq!(panes.count(), 12);
            assert!(panes.rects().all(|pane| pane.size().abs_diff_eq(Vec2::new(0.3, 0.4), 0.02)));
            assert!((panes.margin - 0.018).abs() < 0.007, "{}", panes.margin);
        }
    }

    #[test]
    fn blinds_curtains_and_streaks_are_no_bars() {
        let pictures: [fn(Vec2) -> bool; 3] = [
            |at| (at.y / 0.05).fract() < 0.4,
            |at| at.x < 0.35,
            |at| (at.x - 0.4 * at.y - 0.1).abs() < 0.02,
        ];
        for is_light in pictures {
            let read = |at: Vec2, _| Some(if is_light(at) { 0.8 } else { 0.2 });
            assert_eq!(Panes::between_bars(GLASS, read).count(), 1);
        }
    }

    #[test]
    fn long_panes_are_split_evenly() {
        let panes = Panes::whole(GLASS).at_most(1.0);
        assert_eq!(panes.rects().map(Rect::size).collect::<Vec<_>>(), [Vec2::new(0.9, 0.8); 2]);
    }
}
