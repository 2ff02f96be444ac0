//! Break groups: the authored ones, or else the small separate shells of each piece.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::math::{Bounds, to_byte};
use crate::mesh::{Corner, Regions, Shape};
use crate::surface::Kind;

/// A shell breaks off if it is smaller than this across, in meters, and than a share of the building.
const MAX_SHELL_SIZE: f32 = 2.2;
const MAX_SHELL_SHARE: f32 = 0.35;
/// The area in m² above which a shell of wall, roof or trim holds the building together.
const MAX_SHELL_AREA: f32 = 2.0;
/// What is within this many meters of a shell's top rests on it, and so does a solid that the top is
/// sunk in, if that ends within the second.
const LOAD_GAP: f32 = 0.05;
const LOAD_HEIGHT: f32 = 0.8;
/// A building has at most this many parts that break; further shells stay.
pub const MAX_BREAKING: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breaks {
    Never,
    Shell(Kind),
    Authored,
}

/// A part lies within one piece.
pub struct Part {
    pub piece: u32,
    pub breaks: Breaks,
    /// The part that rests on it, and so has to go first.
    pub load: Option<u32>,
}

/// Part `n` is what never breaks of piece `n`; the parts that break follow those.
pub struct Parts {
    pub all: Vec<Part>,
    pub of_triangle: Vec<u32>,
}

impl Parts {
    pub fn new(shape: &Shape, kinds: &[Kind]) -> Parts {
        let soup = &shape.soup;
        let pieces = soup.model.pieces.len();
        let mut parts = Parts {
            all: (0..pieces as u32)
                .map(|piece| Part { piece, breaks: Breaks::Never, load: None })
                .collect(),
            of_triangle: soup.triangles.iter().map(|triangle| triangle.piece).collect(),
        };
        let mut numbers = FxHashMap::default();
        let shells = shells(shape).members();
        for shell in &shells {
            let automatic = small_shell(shape, kinds, shell);
            for &index in shell.iter().filter(|&&index| kinds[index] != Kind::Unaged) {
                let triangle = &soup.triangles[index];
                let colors = &soup.arrays(triangle).colors;
                let group = match colors.get(triangle.vertices[0] as usize) {
                    Some(color) if soup.model.authored_groups => {
                        authored_group(*color).map(|group| (Breaks::Authored, -group))
                    }
                    _ => automatic.map(|kind| (Breaks::Shell(kind), shell[0] as i32)),
                };
                let Some((breaks, key)) = group else { continue };
                let key = (triangle.piece, key);
                if !numbers.contains_key(&key) && numbers.len() < MAX_BREAKING {
                    numbers.insert(key, parts.all.len() as u32);
                    parts.all.push(Part { piece: triangle.piece, breaks, load: None });
                }
                parts.of_triangle[index] = numbers.get(&key).copied().unwrap_or(triangle.piece);
            }
        }
        for shell in &shells {
            let own = parts.of_triangle[shell[0]];
            // Tiles overlap, and slide out from under each other.
            if matches!(parts.all[own as usize].breaks, Breaks::Shell(kind) if kind != Kind::Roof) {
                let load = resting_on(shape, shell).map(|triangle| parts.of_triangle[triangle]);
                parts.all[own as usize].load = load.filter(|&load| load != own);
            }
        }
        parts
    }

    /// Whether the triangle is in a part that breaks.
    pub fn is_loose(&self, triangle: usize) -> bool {
        self.all[self.of_triangle[triangle] as usize].breaks != Breaks::Never
    }
}

/// Triangles of one piece that share points.
fn shells(shape: &Shape) -> Regions {
    let mut first_at = FxHashMap::default();
    let joins = shape.soup.triangles.iter().enumerate().flat_map(|(index, triangle)| {
        Corner::of(index).map(|corner| {
            (
                index,
                *first_at.entry((triangle.piece, shape.topology.point(corner))).or_insert(index),
            )
        })
    });
    Regions::new(shape.soup.triangles.len(), joins)
}

/// What the shell is mostly made of, if it is small enough to break off.
fn small_shell(shape: &Shape, kinds: &[Kind], shell: &[usize]) -> Option<Kind> {
    let triangles = &shape.soup.triangles;
    let mut areas = [0.0f32; Kind::ALL.len()];
    for &index in shell {
        areas[kinds[index] as usize] += triangles[index].area;
    }
    let kind =
        Kind::ALL.into_iter().max_by(|a, b| areas[*a as usize].total_cmp(&areas[*b as usize]))?;
    let size = Bounds::of(shell.iter().flat_map(|&index| triangles[index].points)).size().length();
    let small = size < MAX_SHELL_SIZE && areas.iter().sum::<f32>() < MAX_SHELL_AREA;
    let minor = size < MAX_SHELL_SHARE * shape.soup.bounds.size().length();
    // Glass breaks in the shader, which then knows to put that window's lamp out.
    (small && minor && kind != Kind::Glass).then_some(kind)
}

/// A triangle of what rests on the shell's largest upward face.
fn resting_on(shape: &Shape, shell: &[usize]) -> Option<usize> {
    let triangles = &shape.soup.triangles;
    let upward = shell.iter().map(|&index| &triangles[index]).filter(|face| face.normal.y > 0.7);
    let top = upward.max_by(|a, b| a.area.total_cmp(&b.area))?;
    let hit = shape.rays.first_hit(top.center() + Vec3::Y * 0.001, Vec3::Y, LOAD_HEIGHT)?;
    (hit.distance < LOAD_GAP || triangles[hit.triangle].normal.y > 0.0).then_some(hit.triangle)
}

/// A number above 0 for each color but black and white, which mean "never breaks".
fn authored_group(color: Vec3) -> Option<i32> {
    let [red, green, blue] = color.to_array().map(to_byte);
    Some(i32::from_be_bytes([0, red, green, blue])).filter(|group| ![0, 0xff_ffff].contains(group))
}
