//! The settings of Godot's `FastNoiseLite`, and the generator that they describe.

use fastnoise_lite::{
    CellularDistanceFunction, CellularReturnType, DomainWarpType, FastNoiseLite, FractalType,
    NoiseType,
};

#[derive(Clone, Copy, Debug)]
pub struct Fractal {
    pub kind: FractalType,
    pub octaves: i32,
    pub lacunarity: f32,
    pub gain: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Warp {
    pub kind: DomainWarpType,
    pub amplitude: f32,
    pub frequency: f32,
    pub fractal: Fractal,
}

/// The defaults are Godot's.
#[derive(Clone, Copy, Debug)]
pub struct NoiseSettings {
    pub kind: NoiseType,
    pub seed: i32,
    pub frequency: f32,
    pub offset: [f32; 2],
    pub fractal: Fractal,
    pub weighted_strength: f32,
    pub ping_pong_strength: f32,
    pub cell_distance: CellularDistanceFunction,
    pub cell_return: CellularReturnType,
    pub cell_jitter: f32,
    pub warp: Option<Warp>,
}

impl Default for NoiseSettings {
    fn default() -> Self {
        NoiseSettings {
            kind: NoiseType::OpenSimplex2S,
            seed: 0,
            frequency: 0.01,
            offset: [0.0; 2],
            fractal: Fractal { kind: FractalType::FBm, octaves: 5, lacunarity: 2.0, gain: 0.5 },
            weighted_strength: 0.0,
            ping_pong_strength: 2.0,
            cell_distance: CellularDistanceFunction::Euclidean,
            cell_return: CellularReturnType::Distance,
            cell_jitter: 1.0,
            warp: None,
        }
    }
}

pub(super) struct Generator {
    noise: FastNoiseLite,
    warp: Option<FastNoiseLite>,
    offset: [f32; 2],
}

impl Generator {
    pub fn new(settings: &NoiseSettings) -> Generator {
        let mut noise = fractal_generator(settings.seed, settings.frequency, settings.fractal);
        noise.set_noise_type(Some(settings.kind));
        noise.set_fractal_weighted_strength(Some(settings.weighted_strength));
        noise.set_fractal_ping_pong_strength(Some(settings.ping_pong_strength));
        noise.set_cellular_distance_function(Some(settings.cell_distance));
        noise.set_cellular_return_type(Some(settings.cell_return));
        noise.set_cellular_jitter(Some(settings.cell_jitter));
        let warp = settings.warp.map(|warp| {
            let mut generator = fractal_generator(settings.seed, warp.frequency, warp.fractal);
            generator.set_domain_warp_type(Some(warp.kind));
            generator.set_domain_warp_amp(Some(warp.amplitude));
            generator
        });
        Generator { noise, warp, offset: settings.offset }
    }

    /// Samples row `y` at x = 0, 1, 2 and so on.
    pub fn fill_row(&self, y: usize, row: &mut [f32]) {
        for (x, value) in row.iter_mut().enumerate() {
            let point = (x as f32 + self.offset[0], y as f32 + self.offset[1]);
            let (x, y) =
                self.warp.as_ref().map_or(point, |warp| warp.domain_warp_2d(point.0, point.1));
            *value = self.noise.get_noise_2d(x, y);
        }
    }
}

fn fractal_generator(seed: i32, frequency: f32, fractal: Fractal) -> FastNoiseLite {
    let mut generator = FastNoiseLite::with_seed(seed);
    generator.set_frequency(Some(frequency));
    generator.set_fractal_type(Some(fractal.kind));
    generator.set_fractal_octaves(Some(fractal.octaves));
    generator.set_fractal_lacunarity(Some(fractal.lacunarity));
    generator.set_fractal_gain(Some(fractal.gain));
    generator
}
