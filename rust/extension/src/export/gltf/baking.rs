//! Draws the textures of each building and grower, and makes their meshes. It pauses after each picture.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use godot::classes::base_material_3d::{Feature, TextureChannel, TextureParam};

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ImporterMesh, Material, StandardMaterial3D, SurfaceTool};
use godot::prelude::*;
use timeworn_core::export::{
    self, Chart, Coat, Face, LeafPicture, Margins, Opacity, Page, Pass, PlainMesh, Readout,
};
use timeworn_core::glam::{Affine3A, Mat3, Vec3};
use timeworn_core::math::Bounds;

use super::canvas::Canvas;
use super::materials::{material, texture};
use super::sources::{Flattener, Subject};
use crate::engine::{self, to_points, to_transform};
use crate::export::ExportError;

/// The cube of the readout is this many times as large as the meshes, since hits throw parts out of their boxes.
const RANGE: f32 = 2.5;
/// The shares of a building's progress at which the readout has ended, and the search for holes.
const PHASES: [f32; 2] = [0.15, 0.25];
const LEAF_CUTOFF: f32 = 0.45;

/// By instance id: the `ImporterMesh` of each building and grower, and null for each node that one takes the place of.
type Meshes = Result<VarDictionary, ExportError>;

pub struct Baking {
    work: Pin<Box<dyn Future<Output = Meshes>>>,
    progress: Rc<Cell<f32>>,
}

struct Baker {
    subject: Subject,
    canvas: Canvas,
    /// The canvas's camera, and the side of the readout's cube.
    middle: Vec3,
    range: f32,
    mesh: Gd<ImporterMesh>,
    /// The whole export's, with where this one's starts and its share of that.
    progress: (Rc<Cell<f32>>, [f32; 2]),
}

impl Baking {
    /// For all at and below `root`, as they are now.
    pub fn start(root: &Gd<Node>) -> Result<Baking, ExportError> {
        if engine::is_headless() {
            return Err(ExportError::Headless);
        }
        let (mut flattener, mut subjects) = (Flattener::default(), Vec::new());
        for node in engine::at_and_below::<Node3D>(root) {
            if let Some(building) = engine::with_trait(&node) {
                subjects.push((node.instance_id(), flattener.building(&building)?));
            } else if let Some(grower) = engine::with_trait(&node) {
                subjects.push((node.instance_id(), flattener.plants(&grower)?));
            }
        }
        let progress = Rc::new(Cell::new(0.0));
        Ok(Baking { work: Box::pin(bake_all(subjects, progress.clone())), progress })
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.progress.get()
    }

    /// `None` while more is left. Once it has given its result, it must not be called again.
    pub fn step(&mut self) -> Option<Meshes> {
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(meshes) => Some(meshes),
            Poll::Pending => None,
        }
    }
}

async fn bake_all(subjects: Vec<(InstanceId, Subject)>, progress: Rc<Cell<f32>>) -> Meshes {
    let weight = |subject: &Subject| if subject.density > 0.0 { 1.0 } else { 0.1 };
    let (all, mut start, mut meshes) =
        (subjects.iter().map(|own| weight(&own.1)).sum::<f32>(), 0.0, VarDictionary::new());
    for (id, mut subject) in subjects {
        subject.replaced.iter().for_each(|node| meshes.set(node.to_i64(), &Variant::nil()));
        let boxes = subject.sources.iter().map(|own| own.buffers.bounds.moved(own.to_global));
        let bounds = Bounds::of(
            boxes.flat_map(|own| [own.min, own.max]).chain([subject.to_global.translation.into()]),
        );
        let (middle, range, share) =
            (bounds.center(), RANGE * bounds.size().max_element(), weight(&subject) / all);
        subject.sources.iter_mut().for_each(|own| {
            own.material.set_shader_parameter("timeworn_readout_range", &range.to_variant())
        });
        let (canvas, mesh) = (Canvas::new(middle), ImporterMesh::new_gd());
        let mut baker = Baker {
            subject,
            canvas,
            middle,
            range,
            mesh,
            progress: (progress.clone(), [start, share]),
        };
        baker.bake().await?;
        if baker.mesh.get_surface_count() > 0 {
            meshes.set(id.to_i64(), &baker.mesh);
        }
        start += share;
    }
    Ok(meshes)
}

impl Baker {
    async fn bake(&mut self) -> Result<(), ExportError> {
        let faces = self.read_faces().await?;
        if let Some(leaves) = &self.subject.leaves {
            let (mesh, picture) = leaves.export(&faces);
            let coat = Coat { opacity: Opacity::CutOut, is_double_sided: false };
            let mut material = material(coat, texture(&picture, LeafPicture::EXPORTED_WIDTH, 1));
            material.set_name("Plants");
            material.set_alpha_scissor_threshold(LEAF_CUTOFF);
            self.add_surface(&mesh, material);
            return Ok(());
        }
        let charts = export::unwrap(&faces, self.subject.meters_per_unit, self.subject.density);
        let (mut charts, unsure): (Vec<Chart>, _) =
            charts.into_iter().partition(|chart| chart.coat.opacity == Opacity::Opaque);
        for page in export::pack(unsure) {
            self.show(&page, &faces);
            charts.extend(page.into_charts(&self.draw(Pass::Mask, PHASES[1]).await?));
        }
        let pages = export::pack(charts);
        for (number, page) in pages.iter().enumerate() {
            self.show(page, &faces);
            let done = |share: f32| {
                PHASES[1] + (1.0 - PHASES[1]) * (number as f32 + share) / pages.len() as f32
            };
            let mut material = self.paint(page, &done).await?;
            material.set_name(&format!("Aged{}", number + 1));
            self.add_surface(&page.mesh(&faces), material);
        }
        for kept in std::mem::take(&mut self.subject.kept) {
            let mut tool = SurfaceTool::new_gd();
            tool.append_from(
                &kept.mesh,
                kept.surface,
                to_transform(self.subject.to_global.inverse() * kept.to_global),
            );
            self.add_arrays(tool.get_primitive_type(), &tool.commit_to_arrays(), kept.material);
        }
        Ok(())
    }

    async fn read_faces(&mut self) -> Result<Vec<Face>, ExportError> {
        let (mut faces, count) = (Vec::new(), self.subject.sources.len());
        for number in 0..count {
            let mut corners = Vec::new();
            for readout in Readout::all(self.subject.sources[number].buffers.vertex_count) {
                self.canvas.clear(readout.size());
                self.canvas.add(&self.subject.sources[number], &readout.corners());
                let pixels = self
                    .draw(Pass::Readout, PHASES[0] * (number + 1) as f32 / count as f32)
                    .await?;
                // Black is no digit.
                if pixels[0][..3] == [0; 3] {
                    return Err(ExportError::Undrawn);
                }
                corners.extend(readout.read(&pixels, self.range));
            }
            let source = &self.subject.sources[number];
            let is_mirrored = source.to_global.matrix3.determinant() < 0.0;
            faces.extend(export::faces(
                number,
                (&source.buffers.index_numbers(), is_mirrored),
                &corners,
                self.range,
            ));
        }
        Ok(faces)
    }

    fn show(&mut self, page: &Page, faces: &[Face]) {
        self.canvas.clear(page.size);
        for (number, source) in self.subject.sources.iter().enumerate() {
            self.canvas.add(source, &page.corners(faces, number));
        }
    }

    /// `done` gives this one's progress at a share of the page.
    async fn paint(
        &mut self,
        page: &Page,
        done: &dyn Fn(f32) -> f32,
    ) -> Result<Gd<StandardMaterial3D>, ExportError> {
        let (mask, width) = (self.draw(Pass::Mask, done(0.25)).await?, page.size.x as usize);
        let margins = Margins::new(&mask, width);
        let alpha = (page.coat.opacity != Opacity::Opaque).then_some(&mask[..]);
        let color = margins.filled(&self.draw(Pass::Color, done(0.5)).await?, alpha);
        let mut material = material(page.coat, texture(&color, width, 1));
        let glows = mask.iter().any(|texel| texel[2] >= 128);
        let maps = [
            (Pass::Normal, 0.75, 1, Feature::NORMAL_MAPPING, &[TextureParam::NORMAL][..]),
            (
                Pass::Orm,
                0.9,
                2,
                Feature::AMBIENT_OCCLUSION,
                &[TextureParam::AMBIENT_OCCLUSION, TextureParam::ROUGHNESS, TextureParam::METALLIC],
            ),
            (Pass::Emission, 1.0, 2, Feature::EMISSION, &[TextureParam::EMISSION]),
        ];
        for (pass, share, shrink, feature, uses) in maps.into_iter().take(2 + usize::from(glows)) {
            let map =
                texture(&margins.filled(&self.draw(pass, done(share)).await?, None), width, shrink);
            material.set_feature(feature, true);
            uses.iter().for_each(|&own| material.set_texture(own, map.as_ref()));
        }
        material.set_emission(if glows { Color::WHITE } else { Color::BLACK });
        material.set_metallic(1.0);
        material.set_roughness_texture_channel(TextureChannel::GREEN);
        material.set_metallic_texture_channel(TextureChannel::BLUE);
        Ok(material)
    }

    /// `done` is this one's progress after it.
    async fn draw(&mut self, pass: Pass, done: f32) -> Result<Vec<[u8; 4]>, ExportError> {
        let (pixels, (progress, [start, share]), mut has_paused) =
            (self.canvas.draw(pass), &self.progress, false);
        progress.set(start + share * done);
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        pixels
    }

    fn add_surface(&mut self, mesh: &PlainMesh, material: Gd<StandardMaterial3D>) {
        let to_local = self.subject.to_global.inverse() * Affine3A::from_translation(self.middle);
        let to_normal = Mat3::from(to_local.matrix3).inverse().transpose();
        let mut indices = Vec::from_iter(mesh.indices.iter().map(|&index| index as i32));
        if to_normal.determinant() < 0.0 {
            indices.reverse();
        }
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        let mut set = |which: ArrayType, array: Variant| arrays.set(which.ord() as usize, &array);
        set(
            ArrayType::VERTEX,
            to_points(mesh.positions.iter().map(|&at| to_local.transform_point3(at))).to_variant(),
        );
        set(
            ArrayType::NORMAL,
            to_points(mesh.normals.iter().map(|&own| (to_normal * own).normalize())).to_variant(),
        );
        set(
            ArrayType::TEX_UV,
            PackedVector2Array::from_iter(mesh.uvs.iter().map(|uv| Vector2::new(uv.x, uv.y)))
                .to_variant(),
        );
        set(ArrayType::INDEX, PackedInt32Array::from(indices).to_variant());
        if !mesh.indices.is_empty() {
            self.add_arrays(PrimitiveType::TRIANGLES, &arrays, Some(material.upcast()));
        }
    }

    fn add_arrays(
        &mut self,
        primitive: PrimitiveType,
        arrays: &VarArray,
        material: Option<Gd<Material>>,
    ) {
        self.mesh.add_surface(primitive, arrays);
        let last = self.mesh.get_surface_count() - 1;
        self.mesh.set_surface_material(last, material.as_ref());
    }
}
