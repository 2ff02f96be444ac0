//! Measures a texture's pattern on a small square of the surface: its grain, its contrast, and the
//! period of its courses, boards or ribs, by autocorrelation of the means of rows and of columns.

use glam::Vec2;

use super::rect::Rect;

/// The sides of a sample in meters, fine enough for mortar and coarse enough for blocks.
pub const STEPS: [f32; 2] = [0.016, 0.06];
const SIDES: [usize; 2] = [56, 44];
/// A row or a column needs this many samples to count.
const MIN_SAMPLES: f32 = 3.0;

#[derive(Clone, Copy, Default)]
pub struct Pattern {
    /// The deviation of the lightness, over its mean.
    pub contrast: f32,
    /// Negative for dark joints, and positive for light ones.
    pub skew: f32,
    pub kurtosis: f32,
    /// What is found going across, and going down.
    pub ways: [Stripes; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Stripes {
    /// The mean change from sample to sample, over the mean lightness.
    pub step: f32,
    /// That over the change across four samples: 1 for noise, and a quarter for a blur.
    pub sharpness: f32,
    /// The changes' root mean square over their mean, which is high where they gather at joints.
    pub peakedness: f32,
    /// The share of the variance that lies in whole lines.
    pub share: f32,
    pub skew: f32,
    /// In meters, and how well it repeats from 0 to 1.
    pub period: f32,
    pub regularity: f32,
}

impl Pattern {
    /// At each of [`STEPS`]. `lightness` is given a point and a sample's size, and is `None` off the surface.
    pub fn measure(
        around: Vec2,
        within: Rect,
        lightness: impl Fn(Vec2, f32) -> Option<f32>,
    ) -> [Pattern; 2] {
        [0, 1].map(|scale| {
            let step = STEPS[scale];
            let counts =
                (within.size() / step).floor().clamp(Vec2::ONE, Vec2::splat(SIDES[scale] as f32));
            let size = counts * step;
            let corner = (around - size / 2.0).min(within.max - size).max(within.min);
            let (width, height) = (counts.x as usize, counts.y as usize);
            let places =
                (0..height).flat_map(|y| (0..width).map(move |x| Vec2::new(x as f32, y as f32)));
            let samples: Vec<Option<f32>> =
                places.map(|place| lightness(corner + (place + 0.5) * step, step)).collect();
            Pattern::of(&samples, width, step)
        })
    }

    /// 0 if it only changes going across, as upright planks do, and 1 if only going down.
    pub fn direction(&self) -> f32 {
        let [across, down] = self.ways.map(|way| way.step + 0.002);
        down / (across + down)
    }

    /// The same across four samples, over which boards and grain keep their color and bricks don't.
    pub fn far_direction(&self) -> f32 {
        let [across, down] = self.ways.map(|way| way.step / (way.sharpness + 0.05) + 0.004);
        down / (across + down)
    }

    fn of(samples: &[Option<f32>], width: usize, step: f32) -> Pattern {
        let Some(all) = Moments::of(samples.iter().flatten().copied()) else {
            return Pattern::default();
        };
        let (height, level) = (samples.len() / width, all.mean.max(0.0) + 0.1);
        let way = |(lines, along): (usize, usize), (stride, inner): (usize, usize)| {
            let (mut profile, mut changes) = (Vec::with_capacity(lines), [(0.0, 1e-3); 2]);
            let mut squares = 0.0;
            for line in 0..lines {
                let (mut sum, mut count) = (0.0, 0.0);
                for at in (0..along).map(|at| line * stride + at * inner) {
                    let Some(own) = samples[at] else { continue };
                    (sum, count) = (sum + own, count + 1.0);
                    for (change, lag) in changes.iter_mut().zip([1, 4]) {
                        if let Some(before) =
                            (line >= lag).then(|| samples[at - lag * stride]).flatten()
                        {
                            *change = (change.0 + (own - before).abs(), change.1 + 1.0);
                            squares += if lag == 1 { (own - before).powi(2) } else { 0.0 };
                        }
                    }
                }
                profile.push((count >= MIN_SAMPLES).then(|| sum / count));
            }
            let [near, far] = changes.map(|(sum, count): (f32, f32)| sum / count);
            let profile = without_trend(&profile);
            let lines = Moments::of(profile.iter().copied()).unwrap_or_default();
            let (period, regularity) = period_of(&profile);
            Stripes {
                step: near / level,
                sharpness: near / (far + 0.002),
                peakedness: (squares / changes[0].1).sqrt() / (near + 0.002),
                share: lines.variance / (all.variance + 2e-5),
                skew: lines.skew,
                period: period * step,
                regularity: regularity * (lines.variance / (lines.variance + 4e-6)),
            }
        };
        Pattern {
            contrast: all.variance.sqrt() / level,
            skew: all.skew,
            kurtosis: all.kurtosis,
            ways: [way((width, height), (1, width)), way((height, width), (width, 1))],
        }
    }
}

#[derive(Default)]
struct Moments {
    mean: f32,
    variance: f32,
    skew: f32,
    kurtosis: f32,
}

impl Moments {
    fn of(values: impl Iterator<Item = f32> + Clone) -> Option<Moments> {
        let (sum, count) =
            values.clone().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        let mean = sum / count;
        let powers = values
            .map(|value| value - mean)
            .map(|off| glam::Vec3::new(1.0, off, off * off) * off * off);
        let [variance, third, fourth] = (powers.sum::<glam::Vec3>() / count).to_array();
        // A flat color has no shape to its noise.
        let scale = variance + 2e-5;
        (count > 0.0).then(|| Moments {
            mean,
            variance,
            skew: third / (scale * scale.sqrt()),
            kurtosis: fourth / (scale * scale),
        })
    }
}

/// Less its moving mean, with 0 in the gaps.
fn without_trend(profile: &[Option<f32>]) -> Vec<f32> {
    let reach = (profile.len() / 4).max(2);
    let level = |at: usize| {
        let near =
            profile[at.saturating_sub(reach)..(at + reach + 1).min(profile.len())].iter().flatten();
        near.clone().sum::<f32>() / near.count() as f32
    };
    profile.iter().enumerate().map(|(at, own)| own.map_or(0.0, |own| own - level(at))).collect()
}

/// The first lag at which it repeats nearly as well as at any, and how well; zeros if it doesn't.
fn period_of(profile: &[f32]) -> (f32, f32) {
    let likeness = |lag: usize| {
        let products = profile.iter().zip(&profile[lag..]).map(|(a, b)| a * b);
        products.sum::<f32>() / (profile.len() - lag) as f32
    };
    let all: Vec<f32> = (0..=profile.len() / 2).take(profile.len()).map(likeness).collect();
    let dip = all.iter().position(|&own| own < 0.0).unwrap_or(all.len());
    let peaks = (dip.max(1)..all.len().saturating_sub(1))
        .filter(|&lag| all[lag] > all[lag - 1] && all[lag] >= all[lag + 1]);
    let best = peaks.clone().map(|lag| all[lag]).fold(0.0, f32::max);
    let first = peaks.clone().find(|&lag| all[lag] > 0.55 * best);
    first.map_or((0.0, 0.0), |lag| {
        let (before, after) = (all[lag] - all[lag - 1], all[lag] - all[lag + 1]);
        (lag as f32 + 0.5 * (before - after) / (before + after), (best / all[0]).min(1.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_give_their_way_their_width_and_their_dark_joints() {
        let wall = Rect { min: Vec2::ZERO, max: Vec2::splat(4.0) };
        let boards = |at: Vec2, _| Some(if (at.y / 0.15).fract() < 0.2 { 0.3 } else { 0.7 });
        let [fine, _] = Pattern::measure(wall.center(), wall, boards);
        let [across, down] = fine.ways;
        assert!((down.period - 0.15).abs() < 0.008 && down.regularity > 0.7 && down.skew < -1.0);
        assert!(across.regularity < 0.1 && across.share < 0.01);
    }
}
