//! Gathers every use of each path string, and has the string judged. Each string is reported once.

pub(super) mod correction;
mod judge;
mod uses;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::uses::{Input, Typed, Use, Verdict};
use crate::model::finding::{Finding, ResourceName};
use crate::model::{CliVersion, Program, Reason, Resource, Unchecked, Value};
use crate::path::Step;
use crate::plan::{self, Earlier};
use crate::source::Span;

/// A resource as the base or the stack export has it.
pub struct Past {
    pub inputs: Value,
    /// Only a stack export has outputs.
    pub outputs: Option<Value>,
}

impl Past {
    /// Only the properties that the resource's paths start with. `None` if no rule will ask.
    pub fn of(old: &Earlier<'_>, new: &Resource) -> Option<Self> {
        if new.options.paths.is_empty() || new.is_component() || new.is_incomplete {
            return None;
        }
        // What was not evaluated to its end, or was of another type, says nothing of this resource.
        if old.resource.is_some_and(|old| old.is_incomplete) || plan::is_converted(old, new) {
            return None;
        }
        let is_named = |key: &str| {
            let mut paths = new
                .options
                .paths
                .iter()
                .filter_map(|entry| entry.path.as_ref().ok());
            paths.any(|path| path.0.first().and_then(Step::as_key) == Some(key))
        };
        Some(Self {
            inputs: old.inputs(is_named).into_owned(),
            outputs: old.outputs(is_named),
        })
    }
}

/// By the place where the resource is declared now.
pub type History = FxHashMap<Span, Vec<Past>>;

pub struct Checked<'a> {
    pub program: &'a Program,
    pub cli: &'a CliVersion,
    pub history: &'a History,
}

#[derive(Default)]
pub struct PathReport {
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    /// For each string that was checked: where it is written, then the resources that it reaches.
    pub checked: Vec<Vec<Span>>,
}

pub fn check_paths(programs: &[Checked<'_>]) -> PathReport {
    let mut strings: BTreeMap<_, Vec<Use<'_>>> = BTreeMap::new();
    for context in programs {
        for resource in &context.program.resources {
            for entry in &resource.options.paths {
                let string = (&entry.span, &entry.text, entry.option);
                strings.entry(string).or_default().push(Use {
                    entry,
                    resource,
                    context,
                });
            }
        }
    }
    let mut report = PathReport::default();
    let mut reported = FxHashSet::default();
    for ((span, text, _), uses) in strings {
        let uses = best_known(uses);
        match judge::judge(&uses) {
            Verdict::Unchecked(doubt) => {
                let text = Arc::clone(text);
                report
                    .unchecked
                    .push(Unchecked::new(span.clone(), Reason::Path { text, doubt }));
                continue;
            }
            Verdict::Fine => {}
            Verdict::Wrong(mut finding) => {
                if uses.len() > 1 {
                    finding.other_resources = uses
                        .iter()
                        .map(|on| ResourceName::of(on.resource))
                        .collect();
                }
                if reported.insert((span, text)) {
                    report.findings.push(*finding);
                }
            }
        }
        let mut places = vec![span.clone()];
        places.extend(uses.iter().map(|on| on.resource.span.clone()));
        report.checked.push(places);
    }
    report
}

/// How much of a resource's evaluation was made up. Less is lower.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Guesswork {
    is_double: bool,
    is_speculative: bool,
}

impl Guesswork {
    fn of(resource: &Resource) -> Self {
        Self {
            is_double: resource.is_double,
            is_speculative: resource.is_speculative,
        }
    }
}

/// Where a real call reaches a declaration, its evaluation with unknown arguments adds nothing.
fn best_known(mut uses: Vec<Use<'_>>) -> Vec<Use<'_>> {
    let mut least: FxHashMap<&Span, Guesswork> = FxHashMap::default();
    for on in &uses {
        let own = Guesswork::of(on.resource);
        let known = least.entry(&on.resource.span).or_insert(own);
        *known = own.min(*known);
    }
    uses.retain(|on| least.get(&on.resource.span) == Some(&Guesswork::of(on.resource)));
    uses
}
