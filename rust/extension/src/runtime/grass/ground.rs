//! Reads what a grower grows on.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{GeometryInstance3D, Texture2D};
use godot::prelude::*;
use timeworn_core::glam::Vec3;
use timeworn_core::grass::{GrassGround, GroundMesh, Heights, Meshes};
use timeworn_core::model::Placed;

use super::GrassRequest;
use super::error::GroundError;
use super::paint::paint_of;
use super::pictures::Pictures;
use crate::engine::addon;
use crate::jobs::Pace;
use crate::scene::{Frame, IGNORE_GROUP, SourceMesh, material_of, mesh_of, place_below};

pub enum GroundSource {
    /// `None` if the grower has no target and no 3D parent.
    Node(Option<Gd<Node3D>>),
    Image(HeightImage),
}

pub struct HeightImage {
    pub heights: Gd<Resource>,
    pub colors: Option<Gd<Texture2D>>,
    /// In the grower's units.
    pub size: Vec3,
}

pub struct GroundReading<'a> {
    pub node: &'a Gd<Node3D>,
    pub request: &'a GrassRequest,
    pub frame: &'a Frame,
    pub pace: Pace,
}

#[derive(Default)]
pub struct GroundReader {
    /// It is handed out again while it is the same, with the work that has been done on it.
    last: Option<Arc<GrassGround>>,
    /// Keeps the meshes in the cache.
    sources: Vec<Rc<SourceMesh>>,
}

impl GroundSource {
    /// The node that the grass moves with.
    pub fn anchor(&self, grower: &Gd<Node3D>) -> Result<Gd<Node3D>, GroundError> {
        match self {
            GroundSource::Node(Some(target)) => Ok(target.clone()),
            GroundSource::Node(None) => Err(GroundError::NoGround),
            GroundSource::Image(_) => Ok(grower.clone()),
        }
    }
}

impl GroundReader {
    pub fn read(
        &mut self,
        reading: &GroundReading,
        pictures: &mut Pictures,
        problems: &mut Vec<String>,
    ) -> Result<Arc<GrassGround>, GroundError> {
        let (last, _kept) = (self.last.take(), std::mem::take(&mut self.sources));
        let ground = match &reading.request.ground {
            GroundSource::Image(image) => heights(image, reading.frame, pictures)?,
            source => self.meshes(&source.anchor(reading.node)?, reading, pictures, problems)?,
        };
        let same = last.filter(|last| last.key() == ground.key());
        Ok(self.last.insert(same.unwrap_or_else(|| Arc::new(ground))).clone())
    }

    fn meshes(
        &mut self,
        target: &Gd<Node3D>,
        &GroundReading { node, request, frame, pace }: &GroundReading,
        pictures: &mut Pictures,
        problems: &mut Vec<String>,
    ) -> Result<GrassGround, GroundError> {
        let obstacles: Vec<_> =
            request.obstacles.iter().filter_map(|path| node.get_node_or_null(path)).collect();
        let (mut meshes, mut waiting) = (Vec::new(), vec![target.clone().upcast::<Node>()]);
        while let Some(next) = waiting.pop() {
            let geometry = next.clone().try_cast::<GeometryInstance3D>().ok();
            let mesh =
                geometry.as_ref().and_then(|geometry| mesh_of(geometry, pace == Pace::Block));
            // What is below a ground mesh stands on it.
            if mesh.is_none() || next != target.clone().upcast() {
                let children = next.get_children().iter_shared().collect::<Vec<_>>().into_iter();
                waiting.extend(
                    children.rev().filter(|child| is_ground(child) && !obstacles.contains(child)),
                );
            }
            let Some((geometry, mesh)) = geometry.zip(mesh) else { continue };
            let source = SourceMesh::of(&mesh);
            let transform = frame.from_local * place_below(target, &geometry.clone().upcast());
            match &source.checked {
                Ok(checked) if transform.inverse().is_finite() => {
                    let spaces = [transform.inverse(), frame.from_global.inverse()];
                    let paints = (0..source.surfaces.len())
                        .map(|at| paint_of(material_of(&geometry, &mesh, at), spaces, pictures));
                    let placed = Placed { mesh: checked.clone(), transform };
                    meshes.push(GroundMesh { placed, paints: paints.collect() });
                }
                Ok(_) => {}
                Err(why) => problems.push(format!("\"{}\" has no grass: {why}.", next.get_name())),
            }
            self.sources.push(source);
        }
        if meshes.is_empty() {
            Err(GroundError::NoGround)
        } else {
            Ok(GrassGround::Meshes(Meshes::new(meshes)))
        }
    }
}

/// What moves about, or is in a picture of its own.
const NO_GROUNDS: [&str; 4] = ["CharacterBody3D", "RigidBody3D", "AnimatableBody3D", "Viewport"];

fn is_ground(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<Node3D>().ok().is_none_or(|node| node.is_visible())
        && !node.is_in_group(IGNORE_GROUP)
        && !NO_GROUNDS.iter().any(|class| node.is_class(*class))
        && !node.get_children().iter_shared().any(|child| child.is_class(addon::GRASS_ACTOR))
        && !node.is_class(addon::BUILDING)
}

fn heights(
    image: &HeightImage,
    frame: &Frame,
    pictures: &mut Pictures,
) -> Result<GrassGround, GroundError> {
    let heights = pictures.heights(&image.heights)?;
    let colors = image.colors.as_ref().and_then(|colors| pictures.colors(colors));
    let shape = frame.from_local.matrix3;
    if shape.y_axis.x != 0.0 || shape.y_axis.z != 0.0 {
        return Err(GroundError::Leans);
    }
    Ok(GrassGround::Heights(Heights::new(heights, colors, shape * image.size)))
}
