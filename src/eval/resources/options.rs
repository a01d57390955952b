//! Reads resource options into the model.

use crate::eval::Machine;
use crate::eval::branches::Truth;
use crate::eval::val::{Entry, Field, V, Val};
use crate::ir::Name;
use crate::model::{Answer, OptionName, Options, Origin, PathEntry, Reason, Route};
use crate::path::PropertyPath;
use crate::source::Span;

impl Machine<'_> {
    /// The fields that an object is seen to have, in any of its alternatives.
    pub fn written_fields(&mut self, object: &Val) -> Vec<(Name, Field)> {
        let cells = self.leaves(object).into_iter().filter_map(|(_, leaf)| {
            if let V::Object(id) = leaf.kind {
                Some(&self.heap[id])
            } else {
                None
            }
        });
        cells
            .filter(|cell| cell.resource.is_none())
            .flat_map(|cell| &cell.fields)
            .map(|(name, field)| (name.clone(), field.clone()))
            .collect()
    }

    pub fn has_path_option(&mut self, object: &Val) -> bool {
        !self.option_holders(object).is_empty()
    }

    /// The argument, or those of the keyword arguments in it, that have one of the options.
    pub(in crate::eval) fn option_holders(&mut self, argument: &Val) -> Vec<Val> {
        if !matches!(argument.kind, V::Object(_) | V::Choice(_)) {
            return Vec::new();
        }
        let mut holders = self.read_keywords(argument);
        holders.push(argument.clone());
        holders.retain(|holder| match holder.kind {
            V::Choice(_) => {
                let leaves = self.leaves(holder);
                leaves.iter().any(|(_, leaf)| self.writes_option(leaf))
            }
            _ => self.writes_option(holder),
        });
        holders
    }

    fn writes_option(&self, val: &Val) -> bool {
        let V::Object(id) = val.kind else {
            return false;
        };
        let has = |option: &OptionName| self.heap[id].fields.contains_key(option.key());
        self.heap[id].resource.is_none() && OptionName::ALL.iter().any(has)
    }

    pub(in crate::eval) fn flag(&mut self, options: &Val, key: &str) -> Answer {
        let val = self.field(options, key);
        match self.truth(&val) {
            Truth::Known(holds) => holds.into(),
            Truth::Depends(_) => Answer::Maybe,
        }
    }

    pub(in crate::eval) fn read_options(
        &mut self,
        options: &Val,
        parent: Option<usize>,
        route: Route,
    ) -> Options {
        let (paths, open_lists) = self.read_paths(options, route);
        let protect = self.field(options, "protect");
        let inherited = parent
            .map(|parent| &self.registry.resources()[parent].options)
            .cloned()
            .unwrap_or_default();
        let retains = self.field(options, "retainOnDelete");
        let (aliases, may_have_other_aliases) = self.read_aliases(options);
        let mut read = Options {
            paths,
            open_lists,
            protect: if protect.is_nullish() {
                inherited.protect
            } else {
                self.flag(options, "protect")
            },
            protect_span: if protect.is_nullish() {
                inherited.protect_span
            } else {
                Some(protect.span)
            },
            imports: match self.field(options, "import") {
                id if matches!(id.kind, V::Reference(_)) => Answer::Yes,
                _ => self.flag(options, "import"),
            },
            delete_before_replace: self.flag(options, "deleteBeforeReplace"),
            retain_on_delete: if retains.is_nullish() {
                inherited.retain_on_delete
            } else {
                self.flag(options, "retainOnDelete")
            },
            aliases,
            may_have_other_aliases,
            deleted_with: inherited.deleted_with,
            ..Options::default()
        };
        if self.wants_all_resources() {
            self.read_links(options, &mut read);
            let secret_outputs = self.field(options, "additionalSecretOutputs");
            for entry in self.entries(&secret_outputs) {
                read.secret_outputs.extend(entry.val.as_str().cloned());
            }
        }
        read
    }

    /// The paths that can be read, and the options that may hold others.
    pub(in crate::eval) fn read_paths(
        &mut self,
        options: &Val,
        route: Route,
    ) -> (Vec<PathEntry>, Vec<OptionName>) {
        let (mut paths, mut open_lists) = (Vec::new(), Vec::new());
        let written = self.written_fields(options);
        for option in OptionName::ALL {
            let key_span = written
                .iter()
                .find(|(key, _)| **key == *option.key())
                .map(|(_, field)| &field.key_span);
            for (key, field) in &written {
                if **key == *option.key() {
                    self.registry.note_read_key(field.key_span.clone());
                }
            }
            let list = self.field(options, option.key());
            if let (V::Scalar(_), Some(span)) = (&list.kind, key_span) {
                self.registry.leave_unchecked(
                    span,
                    Reason::NotAList {
                        option: self.frame.module.language.option(option),
                    },
                );
                open_lists.push(option);
                continue;
            }
            for entry in self.entries(&list) {
                for (when, leaf) in self.assuming(&entry.when, |this| this.leaves(&entry.val)) {
                    if let Some(text) = leaf.as_str() {
                        let conditions = [&entry.when[..], &when].concat();
                        let is_certain = conditions.is_empty() && !entry.repeats;
                        paths.push(PathEntry {
                            option,
                            text: text.clone(),
                            path: PropertyPath::parse(text),
                            span: leaf.span.clone(),
                            is_certain,
                            conditions,
                            route,
                            has_escaped: false,
                            slip: None,
                        });
                    } else if !leaf.is_nullish() && !self.transforms.is_own_option(&leaf) {
                        open_lists.push(option);
                        self.note_unread_path(
                            option,
                            &entry,
                            &leaf,
                            key_span.map(|span| if entry.repeats { span } else { &leaf.span }),
                        );
                    }
                }
            }
        }
        open_lists.dedup();
        (paths, open_lists)
    }

    /// Options that a caller may pass are that caller's to check. A list or a module that cannot be read is not.
    fn note_unread_path(
        &mut self,
        option: OptionName,
        entry: &Entry,
        leaf: &Val,
        written_at: Option<&Span>,
    ) {
        let origin = self.origin(leaf);
        let Some(span) = written_at else {
            if option == OptionName::IgnoreChanges && matches!(origin, Origin::Package(_)) {
                self.registry
                    .leave_unchecked(&leaf.span, Reason::UnknownOptions(origin));
            }
            return;
        };
        let option = self.frame.module.language.option(option);
        if matches!(leaf.kind, V::List(_) | V::Object(_) | V::Scalar(_)) {
            self.registry
                .leave_unchecked(span, Reason::EntryNotText { option });
            return;
        }
        let is_from_caller = origin.is_from_caller();
        if is_from_caller {
            self.demand.note_path_from_caller();
        }
        let is_overridable = !entry.when.is_empty() && origin == Origin::Caller;
        if is_overridable {
            return;
        }
        let listed = self
            .registry
            .leave_unchecked(span, Reason::UnknownPath { option, origin });
        if is_from_caller && let Some(position) = listed {
            self.sweep.note_unseen_caller(position);
        }
    }
}
