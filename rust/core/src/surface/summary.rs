//! What a bake took a model to be made of, as text.

use super::{Finding, Verdict};
use crate::math::to_byte;
use crate::ranking::Ranking;

/// A line names this many materials or colors.
const NAMED_LOOKS: usize = 3;
/// A rule with its default tolerance takes both of two colors that are this near.
const SAME_COLOR: f32 = 0.05;

/// A line for each kind, the largest first.
pub fn summary(findings: &[Finding]) -> String {
    let area = |all: &[&Finding]| all.iter().map(|finding| finding.area).sum::<f32>();
    let mut sorted: Vec<&Finding> = findings.iter().collect();
    sorted.sort_by(|a, b| a.verdict.kind.cmp(&b.verdict.kind).then(b.area.total_cmp(&a.area)));
    let mut kinds: Vec<&[&Finding]> =
        sorted.chunk_by(|a, b| a.verdict.kind == b.verdict.kind).collect();
    kinds.sort_falling(|own| area(own));
    let line = |all: &&[&Finding]| {
        let look = |finding: &&Finding| {
            let name = if finding.material.is_empty() { "(no name)" } else { &finding.material };
            let [red, green, blue] = finding.color.to_array().map(to_byte);
            format!("{} #{red:02x}{green:02x}{blue:02x}", name.replace(char::is_control, " "))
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
