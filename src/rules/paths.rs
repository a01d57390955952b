//! Gathers every use of each path string, and gives the string to the rules in turn. Each string is reported once.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    computed_ignore, conflicting_options, list_resized, malformed_path, option_on_component,
    set_element_path, shape_mismatch, unknown_property, unset_ignore, wildcard_on_list,
};
use crate::model::finding::{Change, Finding, ResourceName};
use crate::model::{
    Answer, CliVersion, OptionName, PathEntry, Program, Reason, Resource, Role, Unchecked, Value,
};
use crate::model::{Outcome, reset};
use crate::path::{PropertyPath, Step};
use crate::schema::{Fit, Found, Miss, MissKind, Trail};
use crate::source::Span;

/// A resource as the base or the stack export has it.
pub struct Past {
    pub inputs: Value,
    /// Only a stack export has outputs.
    pub outputs: Option<Value>,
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

/// One string on one resource.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub entry: &'a PathEntry,
    pub resource: &'a Resource,
    pub context: &'a Checked<'a>,
}

/// A use on a resource that has a schema.
#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    pub on: Use<'a>,
    pub found: &'a Found,
    pub path: &'a PropertyPath,
}

pub(super) enum Verdict {
    Fine,
    Wrong(Box<Finding>),
    Unchecked(String),
}

impl From<Option<Finding>> for Verdict {
    fn from(finding: Option<Finding>) -> Self {
        finding.map_or(Self::Fine, |finding| Self::Wrong(Box::new(finding)))
    }
}

impl Use<'_> {
    /// Adds what every finding about a path has.
    pub fn locate(&self, finding: Finding) -> Finding {
        let mut finding = finding
            .about(self.resource)
            .related(&self.resource.span, "on this resource");
        finding.path = Some(self.entry.text.to_string());
        match self
            .resource
            .callers
            .first()
            .filter(|caller| !caller.text().is_empty())
        {
            Some(caller) => finding.related(caller, "through this call"),
            None => finding,
        }
    }

    /// Gives the corrected path as the help and as a fix.
    pub fn correct_to(&self, finding: Finding, meant: &PropertyPath) -> Finding {
        let language = self.resource.language;
        let text = self.resource.spell(meant);
        let trail = self
            .resource
            .found()
            .and_then(|found| found.schema.walk(&found.schema.inputs, meant).ok());
        match trail.and_then(|trail| trail.into_sets.into_iter().min()) {
            _ if !language.is_terraform() => {}
            Some(at) => {
                return finding.help(format!(
                    "write `{}`: a set can only be ignored whole",
                    self.resource.spell(&meant.prefix(at))
                ));
            }
            None if meant.0 == [Step::Wildcard] => {
                return finding.help("write `ignore_changes = all`, without brackets");
            }
            None => {}
        }
        finding.help(format!("write `{text}`")).fix(
            format!("Change to `{text}`"),
            Change::SetString(text),
            false,
        )
    }

    /// What a path that matches nothing costs.
    pub fn loss(&self) -> &'static str {
        match self.entry.option {
            _ if self.resource.language.is_terraform() => "Terraform rejects the configuration",
            OptionName::IgnoreChanges => "nothing is ignored",
            OptionName::ReplaceOnChanges => "it never triggers a replacement",
        }
    }
}

impl Typed<'_> {
    /// Says which schema was used, when it is not the project's own.
    pub fn schema_note(&self) -> String {
        let Found {
            provider,
            version,
            project_version,
            exact,
            ..
        } = self.found;
        match project_version {
            _ if *exact => String::new(),
            Some(own) => format!(" (checked against {provider} {version}; the project uses {own})"),
            None => format!(
                " (checked against {provider} {version}; the project's version is not known)"
            ),
        }
    }

    /// The program sets what the table lacks, so the table is more likely of another version than the program wrong.
    pub fn is_contradicted(&self, length: usize) -> bool {
        !self.found.exact
            && self
                .on
                .resource
                .inputs
                .reach(&self.path.prefix(length).0)
                .iter()
                .any(|value| value.is_set() == Answer::Yes)
    }

    /// For a path that does not fit here, and that has no likely correction.
    pub fn escape_doubt(&self) -> Option<Verdict> {
        let on = &self.on;
        let why = || {
            format!(
                "it does not fit {}, but code that is not followed also receives it",
                on.resource.address
            )
        };
        (on.entry.has_escaped && !on.resource.declaration.contains(&on.entry.span))
            .then(|| Verdict::Unchecked(why()))
    }

    pub fn version_doubt(&self) -> Verdict {
        Verdict::Unchecked(format!(
            "the program sets it, but it does not fit {} {}",
            self.found.provider, self.found.version
        ))
    }
}

pub fn check_paths(programs: &[Checked<'_>]) -> PathReport {
    let mut strings: BTreeMap<_, Vec<Use<'_>>> = BTreeMap::new();
    for context in programs {
        for resource in &context.program.resources {
            for entry in &resource.options.paths {
                strings
                    .entry((&entry.span, &entry.text, entry.option))
                    .or_default()
                    .push(Use {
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
        let places = || {
            std::iter::once(span)
                .chain(uses.iter().map(|on| &on.resource.span))
                .cloned()
                .collect()
        };
        match judge(&uses) {
            Verdict::Unchecked(why) => report.unchecked.push(Unchecked {
                span: span.clone(),
                reason: Reason::Text(format!("`{text}`: {why}")),
            }),
            Verdict::Fine => report.checked.push(places()),
            Verdict::Wrong(mut finding) => {
                finding.other_resources = uses
                    .iter()
                    .filter(|_| uses.len() > 1)
                    .map(|on| ResourceName::of(on.resource))
                    .collect();
                report.checked.push(places());
                report
                    .findings
                    .extend(reported.insert((span, text)).then_some(*finding));
            }
        }
    }
    report
}

/// Where a real call reaches a declaration, its evaluation with unknown arguments adds nothing.
fn best_known(mut uses: Vec<Use<'_>>) -> Vec<Use<'_>> {
    let guesswork = |on: &Use<'_>| (on.resource.is_double, on.resource.is_speculative);
    let mut least: FxHashMap<&Span, (bool, bool)> = FxHashMap::default();
    for on in &uses {
        least
            .entry(&on.resource.span)
            .and_modify(|least| *least = guesswork(on).min(*least))
            .or_insert(guesswork(on));
    }
    uses.retain(|on| least.get(&on.resource.span) == Some(&guesswork(on)));
    uses
}

fn judge(uses: &[Use<'_>]) -> Verdict {
    let Some(first) = uses.first() else {
        return Verdict::Fine;
    };
    let path = match &first.entry.path {
        Ok(path) if !path.0.is_empty() || first.entry.option == OptionName::ReplaceOnChanges => {
            path
        }
        _ => return malformed_path::check(uses).into(),
    };
    if uses.iter().all(|on| on.resource.is_component()) {
        return option_on_component::check(uses);
    }
    if let Some(finding) = uses
        .iter()
        .filter(|on| !on.resource.is_component())
        .find_map(|on| conflicting_options::check(on, on.entry.path.as_ref().ok()?))
    {
        return Some(finding).into();
    }
    if let Some(finding) = set_element_path::check_in_terraform(first) {
        return Some(finding).into();
    }
    let (mut inputs, mut outputs, mut misses, mut unknown) =
        (Vec::new(), Vec::new(), Vec::new(), None);
    let mut kept = None;
    for on in uses {
        // Python's SDK translates the string for each type anew.
        let path = on.entry.path.as_ref().unwrap_or(path);
        match &on.resource.type_info.schema {
            _ if matches!(on.resource.role, Role::LocalComponent { .. }) => {
                kept = kept.or_else(|| option_on_component::doubt(on))
            }
            _ if on.resource.is_component() => {
                unknown = unknown.or_else(|| option_on_component::doubt(on))
            }
            Err(why) => unknown = unknown.or_else(|| Some(why.to_string())),
            Ok(found) => match (
                Typed {
                    on: *on,
                    found,
                    path,
                },
                found.schema.fit(path),
            ) {
                (typed, Fit::Input(trail)) => inputs.push((typed, trail)),
                (typed, Fit::OutputOnly) => outputs.push(typed),
                (typed, Fit::Miss(miss)) => misses.push((typed, miss)),
            },
        }
    }
    // A component that keeps its options may have other children, but a near miss on one that is seen is a typo.
    let is_typo =
        || matches!(judge_miss(&misses), Verdict::Wrong(finding) if finding.fix.is_some());
    let unknown = unknown
        .or_else(|| kept.filter(|_| !inputs.is_empty() || !outputs.is_empty() || !is_typo()));
    let is_inline = |on: &Use<'_>| on.resource.declaration.contains(&on.entry.span);
    let may_reach_more = uses
        .iter()
        .any(|on| on.context.program.is_truncated && !is_inline(on));
    match unknown {
        _ if !inputs.is_empty() => judge_input(&inputs, unknown.is_some() || may_reach_more),
        // A lone `*` is every input of any type.
        Some(_) if path.0 == [Step::Wildcard] => Verdict::Fine,
        Some(why) => Verdict::Unchecked(why),
        None if may_reach_more => Verdict::Unchecked(
            "the evaluation budget ran out, so it may reach other resources".into(),
        ),
        None if !outputs.is_empty() => computed_ignore::check(&outputs),
        None => {
            match misses.iter().find_map(|(typed, _)| {
                Some((typed.found, typed.found.other_release_with(typed.path)?))
            }) {
                Some((
                    Found {
                        provider, version, ..
                    },
                    other,
                )) => Verdict::Unchecked(format!(
                    "it fits {provider} {other} but not {version}, and the project's version is not known"
                )),
                None => judge_miss(&misses),
            }
        }
    }
}

fn judge_miss(misses: &[(Typed<'_>, Miss)]) -> Verdict {
    let verdicts = misses.iter().rev().map(|(typed, miss)| match miss.kind {
        MissKind::UnknownName => (miss.at, unknown_property::check(typed, miss)),
        _ => (miss.at + 1, shape_mismatch::check(typed, miss)),
    });
    let rank = |(depth, verdict): &(usize, Verdict)| match verdict {
        Verdict::Wrong(finding) => (false, finding.fix.is_some(), *depth),
        _ => (true, false, 0),
    };
    verdicts
        .max_by_key(rank)
        .map_or(Verdict::Fine, |(_, verdict)| verdict)
}

fn judge_input(inputs: &[(Typed<'_>, Trail)], may_reach_more: bool) -> Verdict {
    let split_key = || shape_mismatch::check_values(inputs).filter(|_| !may_reach_more);
    if let Some(finding) = inputs
        .iter()
        .find_map(|(typed, _)| shape_mismatch::check_slip(typed))
        .or_else(split_key)
    {
        return Some(finding).into();
    }
    let Some((first, _)) = inputs
        .first()
        .filter(|(first, _)| first.on.entry.option == OptionName::IgnoreChanges)
    else {
        return Verdict::Fine;
    };
    if inputs
        .iter()
        .any(|(typed, _)| typed.on.resource.is_incomplete)
    {
        return Verdict::Unchecked(
            "the evaluation budget ran out, so its value is not known".into(),
        );
    }
    // On some releases, a path that cannot be applied to the inputs themselves fails every update, edited or not.
    let fails_unedited = |(Typed { on, path, .. }, _): &(Typed<'_>, Trail)| {
        let finding = list_resized::check_inapplicable(on.resource, on.entry, on.context.cli)?;
        let values = &on.resource.inputs;
        (on.entry.is_certain && reset(path, values, &mut values.clone(), false) == Outcome::Failed)
            .then_some(finding)
    };
    if let Some(finding) = inputs
        .iter()
        .find_map(fails_unedited)
        .or_else(|| set_element_path::check(inputs))
    {
        return Some(finding).into();
    }
    match wildcard_on_list::check(inputs) {
        Verdict::Fine if !may_reach_more && first.on.resource.role != Role::TransformTarget => {
            unset_ignore::check(inputs).into()
        }
        verdict => verdict,
    }
}
