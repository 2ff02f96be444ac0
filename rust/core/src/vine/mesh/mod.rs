//! A growth as triangles, laid out for `shaders/vine.gdshaderinc`.
//!
//! Positions are those of the full growth. The shader folds each vertex back toward its pivot until
//! its birth has passed.

mod cards;
mod wood;

use glam::{Vec2, Vec3};

use super::{Growth, Plants};

/// `Vertex::color[3]` of a card is its column times this, and of timber it is 1.
pub const COLUMN_STEP: u8 = 32;

#[derive(Default)]
pub struct Buffers {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// How far the wind carries it, and its pergola's number plus one.
    pub uv2s: Vec<Vec2>,
    pub colors: Vec<[f32; 4]>,
    /// From its pivot to it, and its birth.
    pub folds: Vec<[f32; 4]>,
    /// On a card: from the card's middle to it, and the card's scale from afar. On a stem: from its
    /// pivot to the node before, and that node's birth.
    pub links: Vec<[f32; 4]>,
    pub indices: Vec<i32>,
}

struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    sway: f32,
    color: [f32; 4],
    fold: [f32; 4],
    link: [f32; 4],
}

/// What is drawn at one distance.
#[derive(Default)]
pub struct Level {
    pub leaves: Buffers,
    pub wood: Buffers,
}

pub struct Levels {
    pub near: Level,
    pub far: Level,
}

impl Levels {
    pub fn of(growth: &Growth) -> Levels {
        let pergolas =
            (1..).zip(&growth.pergolas).map(|(number, pergola)| (number, &pergola.climber));
        let all: Vec<(u16, &Plants)> =
            [(0, &growth.vines), (0, &growth.weeds)].into_iter().chain(pergolas).collect();
        let cards = |is_far: bool| {
            let mut buffers = Buffers::default();
            all.iter().for_each(|(pergola, plants)| {
                cards::add(&mut buffers, &plants.leaves, *pergola, is_far)
            });
            buffers
        };
        let wood = |is_far: bool| {
            let mut buffers = Buffers::default();
            for (pergola, plants) in all.iter().filter(|_| !is_far) {
                plants.stems.iter().for_each(|stem| wood::add_stem(&mut buffers, stem, *pergola));
            }
            for (number, pergola) in (1..).zip(&growth.pergolas) {
                let timbers = pergola.posts.iter().chain(&pergola.rails);
                timbers.for_each(|timber| wood::add_timber(&mut buffers, *timber, number));
            }
            buffers
        };
        let (leaves, (near_wood, far)) = rayon::join(
            || cards(false),
            || (wood(false), Level { leaves: cards(true), wood: wood(true) }),
        );
        Levels { near: Level { leaves, wood: near_wood }, far }
    }
}

impl Level {
    pub fn triangle_count(&self) -> usize {
        (self.leaves.indices.len() + self.wood.indices.len()) / 3
    }
}

impl Buffers {
    fn reserve(&mut self, vertices: usize) {
        self.positions.reserve(vertices);
        self.normals.reserve(vertices);
        self.uvs.reserve(vertices);
        self.uv2s.reserve(vertices);
        self.colors.reserve(vertices);
        self.folds.reserve(vertices);
        self.links.reserve(vertices);
    }

    fn push(&mut self, vertex: Vertex, pergola: u16) {
        self.positions.push(vertex.position);
        self.normals.push(vertex.normal);
        self.uvs.push(vertex.uv);
        self.uv2s.push(Vec2::new(vertex.sway, f32::from(pergola)));
        self.colors.push(vertex.color);
        self.folds.push(vertex.fold);
        self.links.push(vertex.link);
    }

    /// The corners run counterclockwise seen from the front; Godot's triangles run the other way.
    fn quad(&mut self, [a, b, c, d]: [usize; 4]) {
        self.indices.extend([a, c, b, a, d, c].map(|index| index as i32));
    }
}
