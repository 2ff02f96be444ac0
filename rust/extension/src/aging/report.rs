//! What a bake found, for scripts and for the inspector.

use godot::prelude::*;
use timeworn_core::surface::Finding;

use crate::draw::BakedModel;

pub fn finding(finding: &Finding) -> VarDictionary {
    vdict! {
        "material" => finding.material.as_str(),
        "color" => color(finding),
        "kind" => finding.kind as i64,
        "reason" => finding.reason.as_str(),
        "area" => finding.area,
    }
}

/// A line for each finding, the largest first.
pub fn text(findings: &[Finding]) -> String {
    let mut sorted: Vec<&Finding> = findings.iter().collect();
    sorted.sort_by(|a, b| b.area.total_cmp(&a.area));
    let line = |finding: &&Finding| {
        let name = if finding.material.is_empty() { "(no name)" } else { &finding.material };
        let html = color(finding).to_html_without_alpha();
        format!("{name} #{html}: {}, by {}", finding.kind.name(), finding.reason)
    };
    sorted.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn bake_info(baked: &BakedModel) -> VarDictionary {
    vdict! {
        "bytes" => baked.gpu_bytes() as i64,
        "vertices" => baked.bake.surfaces.iter().flatten().map(|it| it.vertices.len() as i64).sum::<i64>(),
        "parts" => baked.site.ruin.parts.len() as i64,
        "cut_triangles" => baked.bake.added[0] as i64,
        "debris_triangles" => baked.bake.added[1] as i64,
        "windows" => baked.bake.window_count as i64,
        "voxel_size" => baked.site.fields.grid.voxel,
    }
}

fn color(finding: &Finding) -> Color {
    Color::from_rgb(finding.color.x, finding.color.y, finding.color.z)
}
