//! A surface's vertices from the bake, which are copied only if they move, and those that its LODs add.

use std::borrow::Cow;
use std::ops::Index;

use glam::Vec3;

use crate::bake::Vertex;

#[derive(Default)]
pub struct Vertices<'a> {
    baked: Cow<'a, [Vertex]>,
    /// Each with the point of the true surface whose weather it shows, if it lies elsewhere.
    added: Vec<(Vertex, Option<Vec3>)>,
}

impl<'a> Vertices<'a> {
    pub fn new(baked: Cow<'a, [Vertex]>) -> Vertices<'a> {
        Vertices { baked, added: Vec::new() }
    }

    pub fn baked(&self) -> &[Vertex] {
        &self.baked
    }

    /// Gives its index.
    pub fn add(&mut self, vertex: Vertex, stands_for: Option<Vec3>) -> u32 {
        self.added.push((vertex, stands_for));
        (self.baked.len() + self.added.len() - 1) as u32
    }

    pub fn all(&self) -> impl Iterator<Item = (&Vertex, Option<Vec3>)> {
        let added = self.added.iter().map(|(vertex, stands_for)| (vertex, *stands_for));
        self.baked.iter().map(|vertex| (vertex, None)).chain(added)
    }
}

impl Index<usize> for Vertices<'_> {
    type Output = Vertex;

    fn index(&self, at: usize) -> &Vertex {
        self.baked.get(at).unwrap_or_else(|| &self.added[at - self.baked.len()].0)
    }
}
