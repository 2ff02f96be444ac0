//! Sorts a flat material's triangles by color: a cell of its palette, or a vertex color.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2, Vec3};

use crate::mesh::{Regions, Soup, Triangle};
use crate::model::{Material, Texture, repeated};
use crate::surface::Kind;
use crate::surface::materials::UsedMaterial;
use crate::surface::paint::Paint;

/// A palette is searched for cells at no more than this many pixels a side.
const PALETTE_SIDE: u32 = 128;
/// Neighboring pixels within this many levels are one cell of a palette, gradients included.
const PALETTE_STEP: u8 = 9;
/// Vertex colors are told apart in this many steps a channel.
const VERTEX_COLOR_STEPS: f32 = 12.0;
/// Vertex colors are only shading, unless this share of the area lies in triangles of one color each.
const EVEN_SHARE: f32 = 0.8;

pub struct FlatColor<'a> {
    pub material: &'a Material,
    pub triangles: Vec<usize>,
    pub mean: Vec3,
    /// Those of a gradient.
    pub shades: Vec<Vec3>,
    pub named_kind: Option<Kind>,
}

/// A palette's cell and a rounded vertex color.
type ColorCell = (usize, [u8; 3]);

struct Palette {
    size: UVec2,
    cells: Regions,
}

struct ColorSample {
    color: Vec3,
    cell: ColorCell,
    is_even: bool,
}

pub fn split<'a>(soup: &Soup<'a>, used: &UsedMaterial<'a>) -> Vec<FlatColor<'a>> {
    let UsedMaterial { material, triangles, .. } = used;
    let palette = material.texture.as_deref().map(Palette::new);
    let samples: Vec<ColorSample> =
        triangles.iter().map(|&t| sample(soup, &soup.triangles[t], palette.as_ref())).collect();
    let area = |at: &usize| soup.triangles[triangles[*at]].area;
    let all = 0..triangles.len();
    let even_area: f32 = all.clone().filter(|&at| samples[at].is_even).map(|at| area(&at)).sum();
    let is_plain = even_area < EVEN_SHARE * all.clone().map(|at| area(&at)).sum::<f32>()
        || samples.iter().all(|sample| sample.cell == samples[0].cell);

    let mut groups: BTreeMap<(ColorCell, Option<Kind>), Vec<usize>> = BTreeMap::new();
    for at in all {
        // A node's name speaks for all of the node, so only where that is of one stuff.
        let piece = &soup.model.pieces[soup.triangles[triangles[at]].piece as usize];
        let by_node = piece.named_kind.filter(|_| is_plain && piece.materials.len() == 1);
        let cell = if is_plain { ColorCell::default() } else { samples[at].cell };
        groups.entry((cell, by_node)).or_default().push(at);
    }
    let name_holds = groups.len() <= 2 || is_plain;
    (groups.into_iter())
        .map(|((_, by_node), members)| {
            let total: f32 = members.iter().map(area).sum();
            let mut shades: Vec<Vec3> = members.iter().map(|&at| samples[at].color).collect();
            let bytes = |shade: &Vec3| (*shade * 255.0).as_ivec3().to_array();
            shades.sort_by_key(bytes);
            shades.dedup_by_key(|shade| bytes(shade));
            FlatColor {
                material,
                triangles: members.iter().map(|&at| triangles[at]).collect(),
                mean: members.iter().map(|at| samples[*at].color * area(at)).sum::<Vec3>() / total,
                shades,
                named_kind: material.named_kind.filter(|_| name_holds).or(by_node),
            }
        })
        .collect()
}

impl Palette {
    fn new(texture: &Texture) -> Palette {
        let size = texture.size().min(UVec2::splat(PALETTE_SIDE));
        let center =
            |at: u32| (UVec2::new(at % size.x, at / size.x).as_vec2() + 0.5) / size.as_vec2();
        let pixels: Vec<_> =
            (0..size.element_product()).map(|at| texture.pixel(center(at))).collect();
        let width = size.x as usize;
        let rightward = (0..pixels.len()).filter(|at| (at + 1) % width != 0).map(|at| (at, at + 1));
        let downward = (width..pixels.len()).map(|at| (at - width, at));
        let alike = |&(a, b): &(usize, usize)| {
            (0..3).all(|channel| pixels[a][channel].abs_diff(pixels[b][channel]) <= PALETTE_STEP)
        };
        Palette { size, cells: Regions::new(pixels.len(), rightward.chain(downward).filter(alike)) }
    }

    fn cell_at(&self, uv: Vec2) -> usize {
        let at = (repeated(uv) * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        self.cells.of((at.y * self.size.x + at.x) as usize)
    }
}

fn sample(soup: &Soup, triangle: &Triangle, palette: Option<&Palette>) -> ColorSample {
    let paint = Paint::new(soup, triangle);
    let cell = |weights: Vec3| -> ColorCell {
        let own = paint.tint(weights) / paint.material.color.max(Vec3::splat(1e-3));
        let steps = (own * VERTEX_COLOR_STEPS + 0.37).to_array().map(|step| step as u8);
        (palette.map_or(0, |palette| palette.cell_at(paint.uv(weights))), steps)
    };
    let middle = Vec3::splat(1.0 / 3.0);
    let texel =
        paint.material.texture.as_ref().map_or([255; 4], |texture| texture.pixel(paint.uv(middle)));
    let near_corners = [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]].map(Vec3::from);
    ColorSample {
        color: paint.tint(middle) * Vec3::new(texel[0].into(), texel[1].into(), texel[2].into())
            / 255.0,
        cell: cell(middle),
        is_even: near_corners.into_iter().all(|at| cell(at) == cell(middle)),
    }
}
