//! A drawn image of a stretch of surface, with the kind of each pixel.

use std::sync::Arc;

use timeworn_core::glam::{IVec2, UVec2, Vec2, Vec3};
use timeworn_core::math::to_byte;
use timeworn_core::model::Texture;
use timeworn_core::random::{Dice, scramble};
use timeworn_core::surface::Kind;

#[derive(Clone)]
pub struct Picture {
    pub texture: Arc<Texture>,
    /// In meters.
    pub size: Vec2,
    kinds: Arc<[Kind]>,
}

impl Picture {
    /// `shade` is given a point in meters, with y running down.
    pub fn draw(size: Vec2, pixels: UVec2, shade: impl Fn(Vec2) -> (Vec3, Kind)) -> Picture {
        let pixels = pixels.max(UVec2::splat(2));
        let places =
            (0..pixels.y).flat_map(|y| (0..pixels.x).map(move |x| UVec2::new(x, y).as_vec2()));
        let (colors, kinds): (Vec<Vec3>, Vec<Kind>) =
            places.map(|at| shade((at + 0.5) / pixels.as_vec2() * size)).unzip();
        let bytes: Vec<u8> =
            colors.iter().flat_map(|color| color.extend(1.0).to_array().map(to_byte)).collect();
        let texture = Texture::new(pixels.x as usize, &bytes).expect("it has pixels");
        Picture { texture: Arc::new(texture), size, kinds: kinds.into() }
    }

    /// As [`Picture::draw`], with pixels of about this many meters.
    pub fn with_pixel(size: Vec2, pixel: f32, shade: impl Fn(Vec2) -> (Vec3, Kind)) -> Picture {
        Picture::draw(size, (size / pixel).as_uvec2().min(UVec2::splat(400)), shade)
    }

    /// The same with fewer pixels, if these are larger than its own.
    #[must_use]
    pub fn blurred(self, pixel: f32) -> Picture {
        let pixels = (self.size / pixel).as_uvec2().min(self.texture.size());
        Picture::draw(self.size, pixels, |at| self.at(at, pixel))
    }

    #[must_use]
    pub fn of_kind(&self, kind: Kind) -> Picture {
        Picture { kinds: vec![kind; self.kinds.len()].into(), ..self.clone() }
    }

    #[must_use]
    pub fn resized(&self, size: Vec2) -> Picture {
        Picture { size, ..self.clone() }
    }

    /// The mean color of a square of `side` meters, and the kind at its middle. It repeats.
    pub fn at(&self, at: Vec2, side: f32) -> (Vec3, Kind) {
        let (uv, pixels) = (at / self.size, self.texture.size());
        let pixel = (uv.fract_gl() * pixels.as_vec2()).as_uvec2().min(pixels - 1);
        let color = self.texture.read(uv, side / self.size.x * pixels.x as f32).truncate();
        (color, self.kinds[(pixel.y * pixels.x + pixel.x) as usize])
    }
}

/// Value noise from −1 to 1.
#[derive(Clone, Copy)]
pub struct Noise(u64);

impl Noise {
    pub fn new(dice: &mut Dice) -> Noise {
        Noise(scramble(dice.roll().to_bits().into()))
    }

    pub fn cell(self, cell: IVec2, channel: u64) -> f32 {
        let key = self.0
            ^ (cell.x as u64).wrapping_mul(0x9e37_79b9)
            ^ (cell.y as u64) << 32
            ^ channel << 56;
        (scramble(key) >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// With this many cells over each unit of `uv`, in which it repeats.
    pub fn smooth(self, uv: Vec2, cells: [i32; 2]) -> f32 {
        let cells = IVec2::from(cells);
        let at = uv * cells.as_vec2();
        let (first, share) = (at.floor().as_ivec2(), at.fract_gl());
        let corner = |x: i32, y: i32| {
            self.cell((first + IVec2::new(x, y)).rem_euclid(cells), cells.element_sum() as u64)
        };
        let row = |y: i32| corner(0, y) * (1.0 - share.x) + corner(1, y) * share.x;
        row(0) * (1.0 - share.y) + row(1) * share.y
    }

    pub fn clouds(self, uv: Vec2) -> f32 {
        0.6 * self.smooth(uv, [3, 3])
            + 0.45 * self.smooth(uv, [8, 8])
            + 0.3 * self.smooth(uv, [21, 21])
    }
}

/// One of these colors, each 0xRRGGBB, a little changed.
pub fn color_near(dice: &mut Dice, colors: &[u32]) -> Vec3 {
    let [_, red, green, blue] = colors[(dice.roll() * colors.len() as f32) as usize].to_be_bytes();
    let shift = Vec3::from([(); 3].map(|()| 1.0 + dice.within(0.03)));
    (Vec3::new(red.into(), green.into(), blue.into()) / 255.0 * shift * dice.between([0.82, 1.12]))
        .min(Vec3::ONE)
}
