//! Paints blades and veins onto one cell of the leaf picture.

use glam::Vec2;

use crate::math::ramp;

/// A cell's side in pixels.
pub const SIDE: usize = 256;
const PIXEL: f32 = 1.0 / SIDE as f32;

#[derive(Clone, Copy)]
pub struct Texel {
    /// How far inside the outline it is, in cells; negative outside.
    pub inside: f32,
    /// 1 on a vein.
    pub vein: f32,
    /// How near a vein is, 0 to 1.
    pub furrow: f32,
    /// Which half of its blade it is on, −1 to 1.
    pub half: f32,
    /// How far along its blade it is, 0 to 1, and that blade's own tone.
    pub along: f32,
    pub tone: f32,
}

/// Points run from 0 to 1, with y up.
pub struct Canvas {
    pub texels: Vec<Texel>,
}

/// A pointed blade, which may curve.
#[derive(Clone, Copy)]
pub struct Blade {
    pub from: Vec2,
    pub to: Vec2,
    /// Half its width where it is widest, and how far along that is.
    pub width: f32,
    pub widest: f32,
    /// Over 1 its tip is drawn out, and under 1 blunt.
    pub point: f32,
    /// How far its tip curves to the left.
    pub curve: f32,
    /// The count and the depth of the teeth along its rim.
    pub teeth: (f32, f32),
    pub tone: f32,
}

impl Blade {
    pub fn new(from: Vec2, angle: f32, length: f32, width: f32) -> Blade {
        let to = from + heading(angle) * length;
        Blade { from, to, width, widest: 0.4, point: 1.0, curve: 0.0, teeth: (0.0, 0.0), tone: 0.0 }
    }

    /// The point of its midrib that far along.
    pub fn rib(&self, along: f32) -> Vec2 {
        self.from.lerp(self.to, along)
            + (self.to - self.from).normalize().perp() * self.curve * along * along
    }

    fn half_width(&self, along: f32) -> f32 {
        let swell = match along < self.widest {
            true => (1.0 - (1.0 - along / self.widest).powi(2)).max(0.0).sqrt(),
            false => {
                let rest = (along - self.widest) / (1.0 - self.widest);
                let round = (1.0 - rest * rest).max(0.0);
                (if self.point == 1.0 { round } else { libm::powf(round, self.point) })
                    * (1.0 - 0.25 * rest)
            }
        };
        self.width * swell * (1.0 - self.teeth.1 * (along * self.teeth.0).fract())
    }
}

/// `angle` is in radians from straight up, to the right.
pub fn heading(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(sin, cos)
}

impl Canvas {
    pub fn new() -> Canvas {
        let empty =
            Texel { inside: -1.0, vein: 0.0, furrow: 0.0, half: 0.0, along: 0.5, tone: 0.0 };
        Canvas { texels: vec![empty; SIDE * SIDE] }
    }

    pub fn point(index: usize) -> Vec2 {
        Vec2::new((index % SIDE) as f32 + 0.5, (SIDE - index / SIDE) as f32 - 0.5) * PIXEL
    }

    /// With `webbing`, it flows into the blades beside it over that width; without, it lies over them.
    pub fn blade(&mut self, blade: Blade, webbing: f32) {
        let (way, length) = (blade.to - blade.from).normalize_and_length();
        let margin = blade.width + blade.curve.abs() + webbing + 4.0 * PIXEL;
        self.paint(blade.from, blade.to, margin, |point, texel| {
            let along = (point - blade.from).dot(way) / length;
            let within = along.clamp(0.0, 1.0);
            let across = way.perp_dot(point - blade.from) - blade.curve * within * within;
            if across.abs() > blade.width + webbing + 8.0 * PIXEL {
                return;
            }
            let inside = blade.half_width(within) - across.abs() - (along - within).abs() * length;
            if inside > texel.inside || webbing == 0.0 && inside > 0.0 {
                let half = (across / (3.0 * PIXEL)).clamp(-1.0, 1.0);
                *texel = Texel { half, along: within, tone: blade.tone, ..*texel };
            }
            let blend = ramp(webbing.max(1e-6), 0.0, (inside - texel.inside).abs());
            texel.inside = inside.max(texel.inside) + blend * blend * webbing / 4.0;
        });
    }

    /// A vein that tapers from `width` to a third of it. A stalk is a vein that shows outside the blade.
    pub fn vein(&mut self, from: Vec2, to: Vec2, width: f32, strength: f32, is_stalk: bool) {
        let furrow = 0.012 + width * 4.0;
        self.paint(from, to, furrow, |point, texel| {
            let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            let distance = point.distance(from.lerp(to, along));
            let inside = width * (1.0 - along * if is_stalk { 0.2 } else { 0.67 }) - distance;
            texel.vein = texel.vein.max(strength * ramp(-PIXEL, PIXEL, inside));
            texel.furrow = texel.furrow.max(strength * ramp(furrow, 0.0, distance));
            if is_stalk {
                texel.inside = texel.inside.max(inside);
            }
        });
    }

    /// A midrib, and `pairs` of side veins that leave it at `angle`.
    pub fn veins(&mut self, blade: Blade, width: f32, pairs: usize, angle: f32) {
        for step in 0..3 {
            let [from, to] = [step, step + 1].map(|at| blade.rib(at as f32 * 0.31));
            self.vein(from, to, width * (1.0 - 0.25 * step as f32), 1.0, false);
        }
        let way = blade.to - blade.from;
        for number in 0..pairs * 2 {
            let along = 0.22 + 0.6 * number as f32 / (pairs * 2) as f32;
            let side = if number % 2 == 0 { 1.0 } else { -1.0 };
            let (from, reach) =
                (blade.rib(along), blade.half_width((along + 0.15).min(1.0)) * 1.15 + PIXEL);
            let turn = libm::atan2f(way.x, way.y) + side * angle;
            let elbow = from + heading(turn) * reach * 0.6;
            self.vein(from, elbow, width * 0.45, 0.6, false);
            self.vein(
                elbow,
                elbow + heading(turn - side * 0.35) * reach * 0.5,
                width * 0.25,
                0.45,
                false,
            );
        }
    }

    fn paint(&mut self, from: Vec2, to: Vec2, margin: f32, mut edit: impl FnMut(Vec2, &mut Texel)) {
        let pixel = |at: f32| ((at * SIDE as f32).max(0.0) as usize).min(SIDE - 1);
        let (low, high) = (from.min(to) - margin, from.max(to) + margin);
        for row in pixel(1.0 - high.y)..=pixel(1.0 - low.y) {
            for index in row * SIDE + pixel(low.x)..=row * SIDE + pixel(high.x) {
                edit(Canvas::point(index), &mut self.texels[index]);
            }
        }
    }
}

impl Texel {
    pub fn alpha(&self) -> f32 {
        ramp(-PIXEL, PIXEL, self.inside)
    }
}
