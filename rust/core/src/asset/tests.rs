use std::sync::Arc;

use glam::{Affine3A, UVec3, Vec3};

use super::*;
use crate::bake::bake;
use crate::model::Model;
use crate::testing::{cuboid, model};

/// The floats that an aged vertex has in its attributes: these models have no UVs or colors.
const STRIDE: usize = 10;

fn house() -> Model {
    let tower = cuboid([-4.0, 0.0, -4.0], [4.0, 6.0, 0.0]);
    let mut house = model([cuboid([-4.0, 0.0, -3.0], [4.0, 6.0, 3.0]), tower]);
    house.pieces[1].placed.transform =
        Affine3A::from_translation(Vec3::Y * 6.0) * Affine3A::from_scale(Vec3::new(-0.5, 0.5, 0.5));
    house
}

fn member(model: &Model, piece: usize, is_aged: bool) -> MeshMember {
    let surface = &model.pieces[piece].placed.mesh.surfaces()[0];
    let arrays = Arrays {
        positions: surface.positions.clone(),
        indices: surface.triangles.concat(),
        ..Arrays::default()
    };
    MeshMember {
        arrays: Arc::new(arrays),
        place: model.pieces[piece].placed.transform,
        aged: is_aged.then_some(AgedSurface { piece, surface: 0, blends_linear: false }),
    }
}

fn triangles(buffers: &SurfaceBuffers, indices: &[u8]) -> Vec<[usize; 3]> {
    let width = if buffers.vertex_count <= 1 << 16 { 2 } else { 4 };
    let read = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    indices.chunks(width).map(read).collect::<Vec<_>>().as_chunks().0.to_vec()
}

/// It is negative if the triangles are wound the wrong way. Added faces are folded, and count nothing.
fn volume(buffers: &SurfaceBuffers, indices: &[u8]) -> f32 {
    let point =
        |at: usize| bytemuck::pod_read_unaligned::<Vec3>(&buffers.vertices[12 * at..][..12]);
    let corners = triangles(buffers, indices).into_iter().map(|corners| corners.map(point));
    corners.map(|[a, b, c]| a.dot(c.cross(b)) / 6.0).sum()
}

#[test]
fn far_levels_keep_the_outline_and_no_triangle_spans_two_parts() {
    let house = house();
    let groups = vec![vec![member(&house, 0, true), member(&house, 1, true)]];
    let mesh = MeshPlan { groups, usage: MeshUse::Batch }.build(&bake(&house).unwrap());
    let (_, _, buffers) = &mesh.surfaces[0];
    assert_eq!(buffers.attributes.len(), buffers.vertex_count * STRIDE * 4);
    assert!(buffers.lods.len() >= 3 && buffers.lods.is_sorted_by_key(|lod| lod.0));
    let part = |at: usize| &buffers.attributes[(at * STRIDE + 6) * 4..][..2];
    for indices in [&buffers.indices].into_iter().chain(buffers.lods.iter().map(|lod| &lod.1)) {
        let all = triangles(buffers, indices);
        assert!(all.iter().all(|&[a, b, c]| part(a) == part(b) && part(a) == part(c)));
        let share = volume(buffers, indices) / 288.0;
        // The coarsest may be the box round it.
        assert!((0.85..if all.len() < 50 { 1.51 } else { 1.4 }).contains(&share), "{share}");
    }
    assert!(mesh.triangles.last().unwrap() * 50 < mesh.triangles[0]);
}

#[test]
fn a_nodes_mesh_has_each_level_again_without_added_faces() {
    let house = house();
    let plan =
        MeshPlan { groups: vec![vec![member(&house, 0, true)]], usage: MeshUse::Node(Vec3::ONE) };
    let mesh = plan.build(&bake(&house).unwrap());
    let (buffers, far) = (&mesh.surfaces[0].2, mesh.triangles.len() - 1);
    assert!(far >= 4 && mesh.triangles[3..].iter().sum::<usize>() * 8 < mesh.triangles[0]);
    assert!(
        mesh.triangles[1] * 2 < mesh.triangles[0] && mesh.triangles[2] * 5 < mesh.triangles[1] * 4,
        "{:?}",
        mesh.triangles
    );
    assert!(buffers.lods.len() == 2 * far - 1 && buffers.lods.is_sorted_by_key(|lod| lod.0));
    let (skin, coarsest) = (&buffers.lods[far], &buffers.lods[2 * far - 2]);
    assert!(skin.1.len() < buffers.indices.len() && skin.0 * SKIN_ONLY_BIAS < 1e-6);
    assert!((volume(buffers, &skin.1) - volume(buffers, &buffers.indices)).abs() < 0.01);
    assert!((volume(buffers, &buffers.lods[0].1) - volume(buffers, &skin.1)).abs() < 0.01);
    assert!((coarsest.0 * SKIN_ONLY_BIAS / buffers.lods[far - 1].0 - 1.0).abs() < 1e-3);
}

#[test]
fn a_mirrored_surface_that_doesnt_age_keeps_its_front_and_a_broken_one_is_left_out() {
    let house = house();
    let broken =
        Arrays { positions: vec![Vec3::ZERO], indices: vec![0, 0, 7], ..Arrays::default() };
    let broken = MeshMember { arrays: Arc::new(broken), ..member(&house, 0, false) };
    let groups = vec![vec![broken], vec![member(&house, 1, false)]];
    let mesh = MeshPlan { groups, usage: MeshUse::Batch }.build(&bake(&house).unwrap());
    let [(1, 0, buffers)] = &mesh.surfaces[..] else { panic!("one surface, with no kinds") };
    assert!((volume(buffers, &buffers.indices) - 24.0).abs() < 0.01);
}

#[test]
fn the_volume_holds_every_field_and_record() {
    let bake = bake(&house()).unwrap();
    let (volume, grid) = (BakeVolume::new(&bake), bake.site.fields.grid);
    let texel =
        |at: UVec3| volume.texels[((at.z * volume.size.y + at.y) * volume.size.x + at.x) as usize];
    let (across, pixels) = volume.flattened();
    for at in [UVec3::ZERO, grid.size / 2, UVec3::new(3, 4, 5), grid.size - 1] {
        assert_eq!(texel(at), bake.site.fields.voxels[grid.index(at)]);
        let row = at.z / across * volume.size.y + at.y;
        assert_eq!(
            texel(at),
            pixels[((row * across + at.z % across) * volume.size.x + at.x) as usize]
        );
    }
    let records =
        &volume.texels[(volume.size.x * volume.size.y * volume.first_record_slice) as usize..];
    assert!(
        records.len() >= crate::bake::PartTable::new(&bake).floats.len() && volume.size.x % 4 == 0
    );
    assert!(
        records
            .iter()
            .zip(&crate::bake::PartTable::new(&bake).floats)
            .all(|(texel, float)| *texel == float.to_le_bytes())
    );
}
