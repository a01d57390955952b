//! Makes one finding of the edits that replace one resource.
//!
//! Comments and baselines accept each edit by itself, so this comes after them.

use rustc_hash::FxHashMap;

use crate::model::finding::{Finding, Label};

/// The first of the gravest stands for the others, which become its labels.
pub fn fold_replacements(findings: Vec<Finding>) -> Vec<Finding> {
    let mut folded: Vec<Finding> = Vec::new();
    let mut positions = FxHashMap::default();
    for mut finding in findings {
        let Some(replacement) = finding.replacement else {
            folded.push(finding);
            continue;
        };
        let position = *positions
            .entry((replacement, finding.stacks.clone()))
            .or_insert(folded.len());
        let Some(kept) = folded.get_mut(position) else {
            folded.push(finding);
            continue;
        };
        if finding.severity > kept.severity {
            std::mem::swap(kept, &mut finding);
        }
        let path = finding.path.unwrap_or_default();
        kept.related.push(Label {
            span: finding.span,
            text: format!("so does `{path}`: {}", finding.label),
            is_in_base: false,
        });
        kept.edits.append(&mut finding.edits);
        kept.steps.append(&mut finding.steps);
        kept.blocks |= finding.blocks;
        kept.secrets.append(&mut finding.secrets);
    }
    folded
}
