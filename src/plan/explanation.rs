//! The causes of a step in one form, for those who show a plan or group its steps by edit.

use super::{Cause, Edit, Step};
use crate::model::{Kind, Value};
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
            ..Self::at(kind, place)
        }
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
        for cause in &self.causes {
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
                Cause::Upstream(address) => with(CauseKind::Upstream, address),
                Cause::Trigger(block) => with(CauseKind::Trigger, block),
                Cause::Added => here(CauseKind::Added),
                Cause::Removed => here(CauseKind::Removed),
                Cause::RenamedFrom(rename) => with(CauseKind::RenamedFrom, &rename.old.address),
                Cause::RenamedTo(address) => with(CauseKind::RenamedTo, address),
            });
        }
        all
    }

    /// Whether the deployment deletes a resource that holds data.
    pub fn loses_data(&self) -> bool {
        let is_deleted = match self.action {
            super::Action::Delete => true,
            super::Action::Replace(_) => self
                .replacement
                .is_some_and(|replacement| !replacement.is_retained),
            _ => false,
        };
        is_deleted && crate::schema::facts::holds_data(self.address.token())
    }
}
