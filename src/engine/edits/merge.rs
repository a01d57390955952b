//! Makes one report of the findings of a project's stacks. A finding is shared only if it is true of each.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Edits;
use crate::ir::project::stack_name;
use crate::lang::roots;
use crate::model::finding::{EditId, Rule, Severity, Wording};
use crate::rules::{Claim, EditFinding};
use crate::source::{Span, paths};

pub(super) struct StackEdits {
    pub stack: Option<String>,
    pub reads_settings: bool,
    pub edits: Edits,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    span: Span,
    rule: Rule,
    severity: Severity,
}

/// What two findings must have in common to be one.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Content {
    place: Place,
    claim: Claim,
    is_speculative: bool,
}

impl Place {
    fn of(found: &EditFinding) -> Self {
        let finding = &found.finding;
        Self {
            span: finding.span.clone(),
            rule: finding.rule,
            severity: finding.severity,
        }
    }
}

impl Content {
    pub fn of(found: &EditFinding) -> Self {
        Self {
            place: Place::of(found),
            claim: found.claim.clone(),
            is_speculative: found.uncalled.is_some(),
        }
    }
}

/// Whether the stacks differ in nothing that a finding depends on.
fn are_alike(by_stack: &[StackEdits]) -> bool {
    let says = |one: &StackEdits| -> Vec<_> {
        let reported = one.edits.reported.iter();
        reported
            .map(|found| (Content::of(found), found.finding.edits.clone()))
            .collect()
    };
    match by_stack {
        [only] if only.stack.is_none() => true,
        _ if by_stack.iter().any(|one| one.reads_settings) => false,
        // A provider's settings belong to one stack, although the program never asks for them.
        _ if by_stack.iter().any(StackEdits::points_into_own_file) => false,
        _ => by_stack
            .windows(2)
            .all(|two| says(&two[0]) == says(&two[1])),
    }
}

impl StackEdits {
    fn points_into_own_file(&self) -> bool {
        self.edits.reported.iter().any(|found| {
            let labels = found.finding.related.iter().map(|label| &label.span);
            let spans = labels.chain([&found.finding.span]);
            spans.map(Span::path).any(|file| {
                stack_name(file).is_some()
                    || (roots::is_variable_file(file)
                        && self
                            .stack
                            .as_deref()
                            .is_some_and(|name| name.ends_with(paths::file_name(file))))
            })
        })
    }
}

/// A finding names its stacks, unless it holds for every one of several.
pub(super) fn merge_stacks(mut by_stack: Vec<StackEdits>) -> Edits {
    if are_alike(&by_stack) {
        if let Some((first, repeats)) = by_stack.split_first_mut() {
            for repeat in repeats {
                let pairs = first.edits.reported.iter_mut();
                for (kept, found) in pairs.zip(repeat.edits.reported.drain(..)) {
                    kept.finding.steps.extend(found.finding.steps);
                }
            }
        }
        let all = by_stack.into_iter().map(|one| one.edits);
        return all.fold(Edits::default(), Edits::merge);
    }
    keep_version_1_words(&mut by_stack);
    let count = by_stack.len();
    let mut shared: IndexMap<Content, EditFinding, FxBuildHasher> = IndexMap::default();
    let mut merged = Edits::default();
    for StackEdits {
        stack, mut edits, ..
    } in by_stack
    {
        let stack = stack.unwrap_or_default();
        for mut found in std::mem::take(&mut edits.reported) {
            let mut ids = std::mem::take(&mut found.finding.edits);
            for id in &mut ids {
                id.stack = Some(stack.clone());
            }
            let mut steps = std::mem::take(&mut found.finding.steps);
            let content = Content::of(&found);
            let words = found.finding.version_1_words.take();
            let finding = &mut shared.entry(content).or_insert(found).finding;
            if finding.version_1_words.is_none() {
                finding.version_1_words = words;
            }
            if finding.stacks.last() != Some(&stack) {
                finding.stacks.push(stack.clone());
            }
            finding.edits.append(&mut ids);
            finding.steps.append(&mut steps);
        }
        merged = merged.merge(edits);
    }
    for mut found in shared.into_values() {
        let finding = &mut found.finding;
        // The label shows the first stack's values.
        if let [first, _, ..] = &finding.stacks[..]
            && have_other_values(&finding.edits)
            && found.claim.is_of_input()
        {
            finding.label = format!("in stack {first}, {}", finding.label);
        }
        if count > 1 && finding.stacks.len() == count {
            finding.stacks.clear();
        }
        finding.message.insert_str(0, &prefix(&finding.stacks));
        merged.reported.push(found);
    }
    merged
}

fn have_other_values(edits: &[EditId]) -> bool {
    edits
        .windows(2)
        .any(|pair| pair[0].digest != pair[1].digest)
}

fn prefix(stacks: &[String]) -> String {
    match stacks {
        [] => String::new(),
        [only] => format!("in stack {only}, "),
        _ => format!("in stacks {}, ", stacks.join(", ")),
    }
}

/// Version 1 baselines and fingerprints hash the words of findings that were merged by place: the nth finding at a
/// place in the first stack that had one stood for the nth in every other. A speculative one named no stack.
fn keep_version_1_words(by_stack: &mut [StackEdits]) {
    let count = by_stack.len();
    let mut merged: FxHashMap<(Place, usize), (&mut EditFinding, Vec<String>)> =
        FxHashMap::default();
    for StackEdits { stack, edits, .. } in by_stack {
        let mut seen: FxHashMap<Place, usize> = FxHashMap::default();
        for found in &mut edits.reported {
            if found.uncalled.is_some() {
                keep_words(found, &[]);
                continue;
            }
            let place = Place::of(found);
            let nth = seen.entry(place.clone()).or_default();
            let (_, stacks) = merged.entry((place, *nth)).or_insert((found, Vec::new()));
            stacks.extend(stack.clone());
            *nth += 1;
        }
    }
    for (first, mut stacks) in merged.into_values() {
        if count > 1 && stacks.len() == count {
            stacks.clear();
        }
        keep_words(first, &stacks);
    }
}

fn keep_words(found: &mut EditFinding, stacks: &[String]) {
    let finding = &mut found.finding;
    let mut words = finding.version_1_words.take().unwrap_or_else(|| Wording {
        message: finding.message.clone(),
        label: finding.label.clone(),
    });
    words.message.insert_str(0, &prefix(stacks));
    finding.version_1_words = Some(words);
}
