//! What a bake found, for scripts and for the inspector.

use godot::prelude::*;
use timeworn_core::surface::{Finding, Verdict};

use crate::assets::BakedModel;

/// A line names this many materials or colors.
const NAMED_LOOKS: usize = 3;
/// A rule with its default tolerance takes both of two colors that are this near.
const SAME_COLOR: f32 = 0.05;

pub fn finding(finding: &Finding) -> VarDictionary {
    vdict! {
        "material" => finding.material.as_str(),
        "color" => color(finding),
        "kind" => finding.verdict.kind as i64,
        "reason" => finding.verdict.reason.name(),
        "confidence" => finding.verdict.confidence,
        "area" => finding.area,
    }
}

/// A line for each kind, the largest first.
pub fn text(findings: &[Finding]) -> String {
    let area = |all: &[&Finding]| all.iter().map(|finding| finding.area).sum::<f32>();
    let mut sorted: Vec<&Finding> = findings.iter().collect();
    sorted.sort_by(|a, b| a.verdict.kind.cmp(&b.verdict.kind).then(b.area.total_cmp(&a.area)));
    let mut kinds: Vec<&[&Finding]> =
        sorted.chunk_by(|a, b| a.verdict.kind == b.verdict.kind).collect();
    kinds.sort_by(|a, b| area(b).total_cmp(&area(a)));
    let line = |all: &&[&Finding]| {
        let look = |finding: &&Finding| {
            let name = if finding.material.is_empty() { "(no name)" } else { &finding.material };
            format!(
                "{} #{}",
                name.replace(char::is_control, " "),
                color(finding).to_html_without_alpha()
            )
        };
        let mut looks: Vec<&Finding> = Vec::new();
        for finding in all.iter() {
            let is_same = |known: &&Finding| {
                known.material == finding.material
                    && known.color.abs_diff_eq(finding.color, SAME_COLOR)
            };
            looks.extend((!looks.iter().any(is_same)).then_some(finding));
        }
        let named: Vec<String> = looks.iter().take(NAMED_LOOKS).map(look).collect();
        let more = if looks.len() > NAMED_LOOKS {
            format!(" and {} more", looks.len() - NAMED_LOOKS)
        } else {
            String::new()
        };
        let Verdict { kind, reason, .. } = all[0].verdict;
        format!(
            "{}, by {}: {:.1} m² of {}{more}",
            kind.name(),
            reason.name(),
            area(all),
            named.join(", ")
        )
    };
    kinds.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn bake_info(baked: &BakedModel) -> VarDictionary {
    vdict! {
        "bytes" => baked.gpu_bytes() as i64,
        "vertices" => baked.bake.surfaces.iter().flatten().map(|it| it.vertices.len() as i64).sum::<i64>(),
        "parts" => baked.site.ruin.parts.len() as i64,
        "cut_triangles" => baked.bake.added[0] as i64,
        "debris_triangles" => baked.bake.added[1] as i64,
        "border_triangles" => baked.bake.border_triangles as i64,
        "regions" => baked.site.regions.len() as i64,
        "windows" => baked.bake.window_count as i64,
        "voxel_size" => baked.site.fields.grid.voxel,
    }
}

fn color(finding: &Finding) -> Color {
    Color::from_rgb(finding.color.x, finding.color.y, finding.color.z)
}
