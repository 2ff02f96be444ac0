//! Packs charts in rows onto pages. A page is one material, with one set of textures and one mesh.

use std::cmp::Reverse;

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{Chart, Coat, Face, Opacity, PlainMesh};

/// In texels: a page's side, and the margin round a small chart and round a large one.
const SIDE: u32 = 2048;
const MARGINS: [u32; 2] = [1, 3];
const LARGE: u32 = 24;
/// A chart whose alpha is nowhere under this level needs none.
const OPAQUE_LEVEL: u8 = 245;

pub struct Page {
    pub coat: Coat,
    /// Each a power of two.
    pub size: UVec2,
    /// Each with its first corner.
    charts: Vec<(Chart, UVec2)>,
}

pub fn pack(mut charts: Vec<Chart>) -> Vec<Page> {
    charts.sort_by_key(|chart| (chart.coat, Reverse(chart.size.y), Reverse(chart.size.x)));
    let mut pages: Vec<Page> = Vec::new();
    // Where the next chart goes, and where the next row starts.
    let (mut at, mut below) = (UVec2::ZERO, 0);
    for chart in charts {
        let margin = MARGINS[usize::from(chart.size.y >= LARGE)];
        let room = chart.size + 2 * margin;
        if at.x + room.x > SIDE {
            at = UVec2::new(0, below);
        }
        if at.y + room.y > SIDE || pages.last().is_none_or(|page| page.coat != chart.coat) {
            pages.push(Page { coat: chart.coat, size: UVec2::splat(16), charts: Vec::new() });
            (at, below) = (UVec2::ZERO, 0);
        }
        let Some(page) = pages.last_mut() else { continue };
        page.size = page.size.max((at + room).map(u32::next_power_of_two));
        page.charts.push((chart, at + margin));
        (at.x, below) = (at.x + room.x, below.max(at.y + room.y));
    }
    pages
}

impl Page {
    /// Each face of each chart, with that chart's number and the face's UVs.
    fn faces(&self) -> impl Iterator<Item = (usize, usize, [Vec2; 3])> {
        self.charts.iter().enumerate().flat_map(move |(number, (chart, corner))| {
            let uv = move |at: Vec2| (corner.as_vec2() + at) / self.size.as_vec2();
            chart.faces.iter().map(move |(face, places)| (number, *face, places.map(uv)))
        })
    }

    /// What to draw of one surface, as [`super::Readout::corners`].
    pub fn corners(&self, faces: &[Face], surface: usize) -> Vec<(u32, Vec2)> {
        let own = self.faces().filter(|own| faces[own.1].surface == surface);
        own.flat_map(|(_, face, uvs)| faces[face].vertices.into_iter().zip(uvs)).collect()
    }

    /// Those that `mask`, its picture in that pass, shows to be solid are now opaque. Alpha makes a large file.
    pub fn into_charts(self, mask: &[[u8; 4]]) -> impl Iterator<Item = Chart> {
        self.charts.into_iter().map(move |(mut chart, corner)| {
            let rows = (corner.y..corner.y + chart.size.y)
                .map(|row| (row * self.size.x + corner.x) as usize);
            let mut texels = rows.flat_map(|first| &mask[first..][..chart.size.x as usize]);
            if texels.all(|texel| texel[0] >= OPAQUE_LEVEL || texel[1] < 128) {
                chart.coat.opacity = Opacity::Opaque;
            }
            chart
        })
    }

    pub fn mesh(&self, faces: &[Face]) -> PlainMesh {
        let (mut mesh, mut known) = (PlainMesh::default(), FxHashMap::default());
        for (chart, face, uvs) in self.faces() {
            for at in [0, 2, 1] {
                let corner = faces[face].corners[at];
                let texel = (uvs[at] * self.size.as_vec2() * 64.0).round().as_ivec2();
                let key = (chart, texel, (corner.normal * 30.0).round().as_ivec3());
                mesh.indices.push(*known.entry(key).or_insert_with(|| {
                    mesh.positions.push(corner.position);
                    mesh.normals.push(corner.normal);
                    mesh.uvs.push(uvs[at]);
                    mesh.positions.len() as u32 - 1
                }));
            }
        }
        mesh
    }
}
