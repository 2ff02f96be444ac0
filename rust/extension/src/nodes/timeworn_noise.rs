use godot::classes::image::Format;
use godot::classes::{FastNoiseLite, Image};
use godot::obj::EngineEnum;
use godot::prelude::*;
use timeworn_core::noise::{
    self, CellularDistanceFunction as Distance, CellularReturnType as Return, DomainWarpType,
    Fractal, FractalType, NoiseSettings, NoiseType, Warp,
};

use crate::jobs::Pool;

/// Makes noise images at once, on all cores. `NoiseTexture2D` has no image until a frame later.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct TimewornNoise;

#[godot_api]
impl TimewornNoise {
    /// The same bytes as `noise.get_seamless_image(size, size)`, for a size from 1 to 8192.
    /// On bad input it logs why and returns `null`.
    #[func]
    fn seamless_image(noise: Option<Gd<FastNoiseLite>>, size: i64) -> Option<Gd<Image>> {
        let Some(settings) = noise.as_ref().map(settings_of) else {
            godot_error!("TimewornNoise.seamless_image: the noise is null. Pass a FastNoiseLite.");
            return None;
        };
        let bytes = Pool::Long.run(|| noise::seamless_image(&settings, size));
        let bytes =
            bytes.inspect_err(|why| godot_error!("TimewornNoise.seamless_image: {why}.")).ok()?;
        Image::create_from_data(size as i32, size as i32, false, Format::L8, &bytes.into())
    }
}

/// The entry for an engine enum, from a list in the engine's order.
fn pick<T: Copy, const N: usize>(choice: impl EngineEnum, list: [T; N]) -> T {
    list.get(choice.ord() as usize).copied().unwrap_or(list[0])
}

fn settings_of(noise: &Gd<FastNoiseLite>) -> NoiseSettings {
    use DomainWarpType as Warped;
    use FractalType::{DomainWarpIndependent, DomainWarpProgressive, FBm, PingPong, Ridged};
    use NoiseType::{Cellular, OpenSimplex2, OpenSimplex2S, Perlin, Value, ValueCubic};
    let warp = Warp {
        kind: pick(
            noise.get_domain_warp_type(),
            [Warped::OpenSimplex2, Warped::OpenSimplex2Reduced, Warped::BasicGrid],
        ),
        amplitude: noise.get_domain_warp_amplitude(),
        frequency: noise.get_domain_warp_frequency(),
        fractal: Fractal {
            kind: pick(
                noise.get_domain_warp_fractal_type(),
                [FractalType::None, DomainWarpProgressive, DomainWarpIndependent],
            ),
            octaves: noise.get_domain_warp_fractal_octaves(),
            lacunarity: noise.get_domain_warp_fractal_lacunarity(),
            gain: noise.get_domain_warp_fractal_gain(),
        },
    };
    NoiseSettings {
        kind: pick(
            noise.get_noise_type(),
            [OpenSimplex2, OpenSimplex2S, Cellular, Perlin, ValueCubic, Value],
        ),
        seed: noise.get_seed(),
        frequency: noise.get_frequency(),
        offset: [noise.get_offset().x, noise.get_offset().y],
        fractal: Fractal {
            kind: pick(noise.get_fractal_type(), [FractalType::None, FBm, Ridged, PingPong]),
            octaves: noise.get_fractal_octaves(),
            lacunarity: noise.get_fractal_lacunarity(),
            gain: noise.get_fractal_gain(),
        },
        weighted_strength: noise.get_fractal_weighted_strength(),
        ping_pong_strength: noise.get_fractal_ping_pong_strength(),
        cell_distance: pick(
            noise.get_cellular_distance_function(),
            [Distance::Euclidean, Distance::EuclideanSq, Distance::Manhattan, Distance::Hybrid],
        ),
        cell_return: pick(
            noise.get_cellular_return_type(),
            [
                Return::CellValue,
                Return::Distance,
                Return::Distance2,
                Return::Distance2Add,
                Return::Distance2Sub,
                Return::Distance2Mul,
                Return::Distance2Div,
            ],
        ),
        cell_jitter: noise.get_cellular_jitter(),
        warp: noise.is_domain_warp_enabled().then_some(warp),
    }
}
