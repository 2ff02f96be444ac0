//! The whole model as one set of triangles.

mod box_tree;
mod facing;
mod junctions;
mod packet;
mod patches;
pub mod polygon;
mod rays;
mod regions;
mod soup;
mod strays;
mod topology;
pub mod wall;

pub use junctions::{Cutting, without_t_junctions};
pub use patches::Patches;
pub use rays::{Hit, Rays, Vicinity, cosine_direction};
pub use regions::Regions;
pub use soup::{Soup, Split, Triangle};
pub use topology::{Corner, Topology, weld};

/// The longest side, in meters, of the smallest model that counts as a house.
const HOUSE_SIZE: f32 = 8.0;

/// One analysis of the triangles, which every later step reads.
pub struct Shape<'a> {
    pub soup: Soup<'a>,
    pub rays: Rays,
    pub topology: Topology,
    pub patches: Patches,
    /// Each triangle's share of open air, roughly: 0 if it is hidden or indoors.
    pub openness: Vec<f32>,
}

impl Shape<'_> {
    /// A length that is stated for a house, shrunk for a smaller model, which it would swamp.
    pub fn length(&self, meters: f32) -> f32 {
        let is_of_house = self.soup.model.stacking.is_some();
        let share = self.soup.bounds.size().max_element() / HOUSE_SIZE;
        meters * if is_of_house { 1.0 } else { share.min(1.0) }
    }

    pub fn new(mut soup: Soup) -> Shape {
        let (rays, mut topology) =
            rayon::join(|| Rays::new(soup.visible()), || Topology::new(&soup));
        let (openness, any_turned) = facing::face_outward(&mut soup, &topology, &rays);
        if any_turned {
            topology = Topology::new(&soup);
        }
        let patches = Patches::new(&soup, &topology, &rays);
        Shape { soup, rays, topology, patches, openness }
    }
}
