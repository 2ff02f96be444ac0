//! What a bake found, for scripts and for the inspector.

use godot::prelude::*;
use timeworn_core::surface::Finding;

use crate::assets::BakedModel;

pub fn finding(finding: &Finding) -> VarDictionary {
    vdict! {
        "material" => finding.material.as_str(),
        "color" => Color::from_rgb(finding.color.x, finding.color.y, finding.color.z),
        "kind" => finding.verdict.kind as i64,
        "reason" => finding.verdict.reason.name(),
        "confidence" => finding.verdict.confidence,
        "area" => finding.area,
    }
}

pub fn bake_info(baked: &BakedModel) -> VarDictionary {
    vdict! {
        "bytes" => baked.gpu_bytes() as i64,
        "vertices" => baked.bake.surfaces.iter().flatten().map(|surface| surface.vertices.len() as i64).sum::<i64>(),
        "parts" => baked.site.ruin.parts.len() as i64,
        "cut_triangles" => baked.bake.added[0] as i64,
        "debris_triangles" => baked.bake.added[1] as i64,
        "border_triangles" => baked.bake.border_triangles as i64,
        "regions" => baked.site.regions.len() as i64,
        "windows" => baked.bake.window_count as i64,
        "voxel_size" => baked.site.fields.grid.voxel,
    }
}
