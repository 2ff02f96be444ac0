//! Sorts triangles into swatches: a material, or one color of a material that is a palette.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Kind;
use crate::mesh::{Regions, Soup, Triangle};
use crate::model::{Material, Thumbnail};

/// Neighboring pixels within this many levels are one cell of a palette, gradients included.
const PALETTE_STEP: u8 = 9;
/// A material is a palette if this share of its area lies in triangles of one color each.
const PALETTE_SHARE: f32 = 0.8;
/// Vertex colors are told apart in this many steps a channel.
const VERTEX_COLOR_STEPS: f32 = 12.0;

pub struct Swatch<'a> {
    pub material: &'a Material,
    pub triangles: Vec<usize>,
    pub color: Vec3,
    pub area: f32,
    pub is_palette: bool,
    pub ruled_kind: Option<Kind>,
    pub named_kind: Option<Kind>,
}

/// A palette's cell and a rounded vertex color.
type Label = (usize, [u8; 3]);

struct Paint {
    color: Vec3,
    label: Label,
    is_even: bool,
}

pub fn find<'a>(soup: &Soup<'a>) -> Vec<Swatch<'a>> {
    by_material(soup).iter().flat_map(|triangles| split(soup, triangles)).collect()
}

/// Materials with the same content count as one, since each kit piece brings its own copies.
fn by_material(soup: &Soup) -> Vec<Vec<usize>> {
    use std::hash::BuildHasher;
    let mut groups: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    let mut first = 0;
    for surface in soup.triangles.chunk_by(|a, b| (a.piece, a.surface) == (b.piece, b.surface)) {
        let key = xxhash_rust::xxh3::Xxh3DefaultBuilder.hash_one(soup.material(&surface[0]));
        groups.entry(key).or_default().extend(first..first + surface.len());
        first += surface.len();
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|triangles| triangles[0]);
    groups
}

fn split<'a>(soup: &Soup<'a>, triangles: &[usize]) -> Vec<Swatch<'a>> {
    let material = soup.material(&soup.triangles[triangles[0]]);
    let cells = material.texture.as_deref().map(palette_cells);
    let paints: Vec<Paint> =
        triangles.iter().map(|&t| paint(soup, &soup.triangles[t], cells.as_ref())).collect();
    let area = |at: &usize| soup.triangles[triangles[*at]].area;
    let all = 0..triangles.len();
    let even_area: f32 = all.clone().filter(|&at| paints[at].is_even).map(|at| area(&at)).sum();
    let is_palette = even_area >= PALETTE_SHARE * all.clone().map(|at| area(&at)).sum::<f32>();

    let mut groups: BTreeMap<(Label, Option<usize>), Vec<usize>> = BTreeMap::new();
    let is_plain = !is_palette || paints.iter().all(|paint| paint.label == paints[0].label);
    for at in all {
        // A node's name speaks for all of the node, so only where that is of one stuff.
        let piece = &soup.model.pieces[soup.triangles[triangles[at]].piece as usize];
        let by_node = piece.named_kind.filter(|_| is_plain && piece.materials.len() == 1);
        let label = if is_plain { Label::default() } else { paints[at].label };
        groups.entry((label, by_node.map(|kind| kind as usize))).or_default().push(at);
    }
    let name_holds = groups.len() <= 2 || is_plain;
    (groups.into_iter())
        .map(|((_, by_node), members)| {
            let total: f32 = members.iter().map(area).sum();
            let color = members.iter().map(|at| paints[*at].color * area(at)).sum::<Vec3>() / total;
            // Any shade of a gradient picks the whole of it.
            let has_shade = |wanted: Vec3, tolerance: f32| {
                let shades = members.iter().filter(|_| is_palette).map(|&at| paints[at].color);
                shades.chain([color]).any(|shade| shade.abs_diff_eq(wanted, tolerance))
            };
            let mut rules = material.rules.iter();
            let rule = rules.find(|rule| rule.color.is_none_or(|c| has_shade(c, rule.tolerance)));
            let by_material = material.named_kind.filter(|_| name_holds);
            Swatch {
                material,
                triangles: members.iter().map(|&at| triangles[at]).collect(),
                color,
                area: total,
                is_palette,
                ruled_kind: rule.map(|rule| rule.kind),
                named_kind: by_material.or(by_node.map(|kind| Kind::ALL[kind])),
            }
        })
        .collect()
}

fn palette_cells(texture: &Thumbnail) -> Regions {
    let (pixels, width) = (texture.pixels(), texture.width());
    let rightward = (0..pixels.len()).filter(|at| (at + 1) % width != 0).map(|at| (at, at + 1));
    let downward = (width..pixels.len()).map(|at| (at - width, at));
    let alike = |&(a, b): &(usize, usize)| {
        (0..3).all(|channel| pixels[a][channel].abs_diff(pixels[b][channel]) <= PALETTE_STEP)
    };
    Regions::new(pixels.len(), rightward.chain(downward).filter(alike))
}

fn paint(soup: &Soup, triangle: &Triangle, cells: Option<&Regions>) -> Paint {
    let (material, arrays) = (soup.material(triangle), soup.arrays(triangle));
    let corners = triangle.vertices.map(|vertex| vertex as usize);
    let sample = |weights: [f32; 3]| -> (Vec3, Label) {
        let (mut color, mut label) = (material.color, Label::default());
        if let (Some(texture), Some(cells), false) =
            (&material.texture, cells, arrays.uvs.is_empty())
        {
            let uv: glam::Vec2 = (0..3).map(|at| arrays.uvs[corners[at]] * weights[at]).sum();
            let pixel = texture.index_at(uv * material.uv_scale + material.uv_offset);
            (color, label.0) = (color * texture.color(pixel), cells.of(pixel));
        }
        if material.shows_vertex_colors && !arrays.colors.is_empty() {
            let tint: Vec3 = (0..3).map(|at| arrays.colors[corners[at]] * weights[at]).sum();
            color *= tint;
            label.1 = (tint * VERTEX_COLOR_STEPS + 0.37).to_array().map(|step| step as u8);
        }
        (color, label)
    };
    let (color, label) = sample([1.0 / 3.0; 3]);
    let near_corners = [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]];
    Paint { color, label, is_even: near_corners.into_iter().all(|at| sample(at).1 == label) }
}
