//! Reads a prepared kit's break groups from its vertex colors.

use std::collections::BTreeMap;

use crate::math::to_byte;
use crate::mesh::Soup;

/// Import leaves a color a level off here and there, either way, so colors this near are one group.
const TOLERANCE: u8 = 2;
/// A piece with more groups than this has none that a level could part, only shading.
const MAX_GROUPS: usize = 4096;

/// For each triangle, the color of its group if it has one. Empty if the model uses no groups.
pub fn authored_groups(soup: &Soup) -> Vec<Option<[u8; 3]>> {
    let pieces =
        soup.triangles.chunk_by(|a, b| a.piece == b.piece).filter(|_| soup.model.authored_groups);
    let of_piece = pieces.flat_map(|triangles| {
        let colors: Vec<Option<[u8; 3]>> = (triangles.iter())
            .map(|triangle| soup.arrays(triangle).colors.get(triangle.vertices[0] as usize))
            .map(|color| color.map(|color| color.to_array().map(to_byte)))
            .collect();
        let groups = groups_of(colors.iter().flatten().copied());
        colors.into_iter().map(move |color| color.map(|color| groups[&color]))
    });
    of_piece.collect()
}

/// For each color, the commonest one that it is near. Black and white come first.
fn groups_of(colors: impl Iterator<Item = [u8; 3]>) -> BTreeMap<[u8; 3], [u8; 3]> {
    let mut counts: BTreeMap<[u8; 3], usize> = BTreeMap::new();
    colors.for_each(|color| *counts.entry(color).or_default() += 1);
    let mut sorted: Vec<_> = counts.into_iter().collect();
    sorted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut known = vec![[0; 3], [255; 3]];
    let group = |(color, _): ([u8; 3], usize)| {
        let is_near = |other: &[u8; 3]| (0..3).all(|at| other[at].abs_diff(color[at]) <= TOLERANCE);
        let found = known.iter().copied().find(is_near);
        known.extend((found.is_none() && known.len() < MAX_GROUPS).then_some(color));
        (color, found.unwrap_or(color))
    };
    sorted.into_iter().map(group).collect()
}
