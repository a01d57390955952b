//! The causes of a step in one form, for those who show a plan or group its steps by edit.

use rustc_hash::FxHashSet;

use super::{Action, Cause, Edit, Failure, Order, StackPlan, Step, Through, lifecycle};
use crate::model::{Address, Kind, Reason, Resource, Symbol, TextPart, Value};
use crate::schema::facts;
use crate::source::Span;

/// One cause of a step. Its values never hold a secret's content.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub kind: CauseKind,
    /// The input, the provider's setting or the option.
    pub path: Option<String>,
    pub old: Option<Value>,
    pub new: Option<Value>,
    /// Where the edit is made, as near as is known. Steps that share it and their values share one edit.
    pub place: Span,
    pub is_in_base: bool,
    /// The other resource: the one whose change reaches this one, or the other half of a rename.
    pub other: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CauseKind {
    Input,
    /// An input takes an output of `other`.
    Upstream,
    Provider,
    /// An option such as `replaceWith` or `replace_triggered_by`.
    Trigger,
    /// An ignored path that the tool cannot apply.
    Path,
    Added,
    Removed,
    RenamedFrom,
    RenamedTo,
    /// `other` is its earlier address.
    Moved,
}

impl Explanation {
    fn at(kind: CauseKind, place: &Span) -> Self {
        Self {
            kind,
            path: None,
            old: None,
            new: None,
            place: place.clone(),
            is_in_base: false,
            other: None,
        }
    }

    fn of_edit(kind: CauseKind, edit: &Edit, resource: &Span) -> Self {
        let upstream = upstream_of(edit.through.as_ref());
        let kind = if upstream.is_some() && kind == CauseKind::Input {
            CauseKind::Upstream
        } else {
            kind
        };
        let is_removal = matches!(edit.new.kind, Kind::Absent);
        let is_in_base = is_removal && !edit.old.span.file.text.is_empty();
        let place = match (is_removal, is_in_base) {
            (false, _) => &edit.new.span,
            (true, true) => &edit.old.span,
            (true, false) => resource,
        };
        Self {
            path: Some(edit.path.to_string()),
            old: Some(edit.old.clone()),
            new: Some(edit.new.clone()),
            is_in_base,
            other: upstream,
            ..Self::at(kind, place)
        }
    }
}

fn upstream_of(through: Option<&Through>) -> Option<String> {
    match through? {
        Through::Resource(upstream) => Some(upstream.address.to_string()),
        Through::Chance => None,
    }
}

/// The words that differ between two texts. An edit to a constant gives the same ones wherever it is used.
fn difference(old: &str, new: &str) -> Symbol {
    let [old, new] = [old, new].map(|text| {
        text.split_inclusive(|c: char| !c.is_alphanumeric())
            .collect::<Vec<_>>()
    });
    let is_same = |(a, b): &(&&str, &&str)| a == b;
    let start = old.iter().zip(&new).take_while(is_same).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(is_same)
        .count();
    let words = |parts: &[&str]| {
        parts[..parts.len() - end]
            .concat()
            .trim_end_matches(|c: char| !c.is_alphanumeric())
            .to_owned()
    };
    Symbol::of((words(old), words(new)))
}

fn text_of(value: &Value) -> Option<String> {
    match &value.kind {
        Kind::Text(parts) => Some(TextPart::outline(parts)),
        _ => value.as_str().map(str::to_owned),
    }
}

/// The same in both versions while the line is not edited.
fn line_of(code: &Span) -> Symbol {
    const MAX_BYTES: usize = 200;
    let line = code
        .file
        .slice(code.file.line_range(code.line()))
        .trim()
        .as_bytes();
    Symbol::of((code.path(), &line[..line.len().min(MAX_BYTES)]))
}

fn key_of_edit(edit: &Edit) -> Symbol {
    match (text_of(&edit.old), text_of(&edit.new)) {
        (Some(old), Some(new)) if old != new => difference(&old, &new),
        _ => Symbol::of((&edit.old.span, &edit.new.span)),
    }
}

impl<'a> StackPlan<'a> {
    /// The resource at which the deployment fails before this step can delete anything.
    pub fn stops_before(&self, step: &Step<'_>) -> Option<&'a Address> {
        let deletes_last = lifecycle::of(step.address).habits().deletes_last
            && step.action != Action::Replace(Order::DeleteFirst);
        for &index in &self.failures {
            let other = &self.steps[index];
            let Action::Fail(failure) = other.action else {
                continue;
            };
            let comes_first = match failure {
                Failure::Refused | Failure::NameTaken | Failure::Imported => deletes_last,
                Failure::DeletionRefused => false,
                _ => true,
            };
            if comes_first && other.address != step.address {
                return Some(other.address);
            }
        }
        None
    }
    /// Equal for the steps that one edit brings about, as far as can be told from their causes.
    pub fn root_edit<'s>(&'s self, mut step: &'s Step<'a>) -> Symbol {
        while let Some(upstream) = step.follows.and_then(|index| self.steps.get(index)) {
            step = upstream;
        }
        match step.main_cause() {
            Some(Cause::Input(effect)) => key_of_edit(&effect.edit),
            Some(Cause::OtherInput(edit)) => key_of_edit(edit),
            Some(Cause::Provider(provider)) => key_of_edit(&provider.edit),
            Some(Cause::RenamedFrom(rename)) => {
                difference(&rename.old.address.to_string(), &step.address.to_string())
            }
            Some(Cause::RenamedTo(new)) => difference(&step.address.to_string(), &new.to_string()),
            Some(Cause::Added) => Symbol::of((
                "added",
                step.new
                    .map(|new| new.outermost_call().unwrap_or(&new.span)),
            )),
            Some(Cause::Removed(_)) => match step.old.and_then(|old| old.resource) {
                Some(old) => self.key_of_removal(old),
                None => Symbol::of(step.address),
            },
            _ => Symbol::of(step.address),
        }
    }

    /// The outermost code on the way to the resource that is gone, or else the outermost call.
    fn key_of_removal(&self, old: &Resource) -> Symbol {
        let kept = self.kept_code.get_or_init(|| {
            let mut kept = FxHashSet::default();
            for resource in self.steps.iter().filter_map(|step| step.new) {
                for code in resource.callers.iter().chain([&resource.span]) {
                    kept.extend([Symbol::of(code.path()), line_of(code)]);
                }
            }
            kept
        });
        for code in old.callers.iter().chain([&old.span]) {
            if !kept.contains(&Symbol::of(code.path())) {
                return Symbol::of(code.path());
            }
            if !kept.contains(&line_of(code)) {
                return Symbol::of(code);
            }
        }
        Symbol::of(old.outermost_call().unwrap_or(&old.span))
    }
}

impl Step<'_> {
    /// Where the resource is declared: in the base if the program no longer has it.
    pub fn place(&self) -> Option<&Span> {
        match (self.new, self.old) {
            (Some(new), _) => Some(&new.span),
            (None, Some(old)) => Some(
                old.resource
                    .map_or(&old.name.span, |resource| &resource.span),
            ),
            (None, None) => None,
        }
    }

    /// Where an unknown step is listed as unchecked: at the input if the doubt is about one.
    pub(super) fn entry_place(&self) -> Option<Span> {
        if let Action::Unknown(Reason::Effect { path, .. }) = &self.action {
            for cause in &self.causes {
                if let Cause::OtherInput(edit) = cause
                    && edit.path == *path
                    && let Some(key) = edit.keys.last()
                {
                    return Some(key.clone());
                }
            }
        }
        self.place().cloned()
    }

    /// The cause that decides the action comes first.
    pub fn explanations(&self) -> Vec<Explanation> {
        let Some(place) = self.place() else {
            return Vec::new();
        };
        let here = |kind| Explanation {
            is_in_base: self.new.is_none(),
            ..Explanation::at(kind, place)
        };
        let with = |kind, other: &dyn ToString| Explanation {
            other: Some(other.to_string()),
            ..here(kind)
        };
        let mut all = Vec::new();
        let mut causes: Vec<&Cause<'_>> = self.causes.iter().collect();
        causes.sort_by_key(|cause| cause.rank());
        for cause in causes {
            all.push(match cause {
                Cause::Input(effect) => Explanation::of_edit(CauseKind::Input, &effect.edit, place),
                Cause::OtherInput(edit) => Explanation::of_edit(CauseKind::Input, edit, place),
                Cause::Resize(resize) => Explanation {
                    path: Some(resize.entry.text.to_string()),
                    ..Explanation::at(CauseKind::Path, &resize.entry.span)
                },
                Cause::Inapplicable(entry, _) | Cause::BadPath(entry, _) => Explanation {
                    path: Some(entry.text.to_string()),
                    ..Explanation::at(CauseKind::Path, &entry.span)
                },
                Cause::Provider(provider) => {
                    Explanation::of_edit(CauseKind::Provider, &provider.edit, place)
                }
                Cause::Trigger(trigger) => Explanation {
                    path: Some(trigger.kind.option().to_owned()),
                    old: trigger.values.as_ref().map(|(old, _)| old.clone()),
                    new: trigger.values.as_ref().map(|(_, new)| new.clone()),
                    other: upstream_of(trigger.through.as_ref()),
                    ..Explanation::at(CauseKind::Trigger, &trigger.span)
                },
                Cause::Moved(from) => with(CauseKind::Moved, from),
                Cause::Removed(_) if matches!(self.causes[0], Cause::RenamedTo(_)) => continue,
                Cause::Added => here(CauseKind::Added),
                Cause::Removed(_) => here(CauseKind::Removed),
                Cause::RenamedFrom(rename) => with(CauseKind::RenamedFrom, &rename.old.address),
                Cause::RenamedTo(address) => with(CauseKind::RenamedTo, address),
            });
        }
        all
    }

    /// Whether the deployment deletes a resource that holds data.
    pub fn loses_data(&self) -> bool {
        let is_deleted = match self.action {
            Action::Delete => true,
            Action::Replace(_) => self
                .replacement
                .is_some_and(|replacement| !replacement.is_retained),
            _ => false,
        };
        is_deleted && facts::holds_data(self.address.token())
    }
}
