//! Settles an input that comes or goes, where it is known what stands in for it.

use super::generated::may_be_pasted;
use super::names::{generates_name, name_input};
use super::progress::Progress;
use super::providers::provider_setting;
use super::respelling::respelling;
use super::{Earlier, Edit, documents};
use crate::model::{Answer, Comparison, Kind, Resource, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::facts;

impl Progress<'_, '_> {
    /// Takes out the edits that only spell out a default, or leave one out. A state has its defaults in it.
    pub(super) fn allow_for_defaults(
        &self,
        edits: &mut Vec<Edit>,
        old: &Earlier<'_>,
        new: &Resource,
    ) {
        let Some(earlier) = old.resource else { return };
        edits.retain_mut(|edit| match self.against_default(edit, earlier, new) {
            Comparison::Same => false,
            Comparison::Maybe => true,
            Comparison::Changed => {
                edit.is_certain = true;
                edit.differs_from_default = true;
                true
            }
        });
    }

    fn against_default(&self, edit: &Edit, earlier: &Resource, new: &Resource) -> Comparison {
        if facts::is_document(new.token(), &edit.path) && documents::are_equal(&edit.old, &edit.new)
        {
            return Comparison::Same;
        }
        let Some(Step::Key(input)) = edit.path.0.last() else {
            return Comparison::Maybe;
        };
        let (written, is_added) = match (&edit.old.kind, &edit.new.kind) {
            (Kind::Absent, _) => (&edit.new, true),
            (_, Kind::Absent) => (&edit.old, false),
            _ => return Comparison::Maybe,
        };
        let token = new.token();
        if name_input(token).as_ref() == Some(&edit.path) {
            let unnamed = if is_added { earlier } else { new };
            let is_generated = facts::naming(token).is_some()
                && facts::regenerates_name(token)
                && generates_name(unnamed)
                && self.names_at_random()
                && unnamed.options.imports == Answer::No;
            // A name is often fixed to the very one that was generated.
            let differs = if is_added {
                self.cannot_be_generated_name(written)
            } else {
                edit.is_certain
            };
            return Comparison::changed_if(is_generated && differs);
        }
        if facts::inherits(token, &edit.path) {
            return self.against_provider(edit, input, earlier, new);
        }
        match facts::input_default(token, input).filter(|_| edit.path.0.len() == 1) {
            Some(default) if default.is_only_for_new && !is_added => Comparison::Same,
            Some(default) if default.value == serde_json::json!({}) => {
                Comparison::changed_if(edit.is_certain)
            }
            Some(default) => {
                let default = Value::from_json(&default.value, &written.span);
                match default.compare(written) {
                    Comparison::Maybe => {
                        Comparison::changed_if(self.surely_differ(&default, written))
                    }
                    certain => certain,
                }
            }
            None => {
                let found = new.found().filter(|found| found.is_of_project_major());
                let default = found.and_then(|found| found.schema.default_of(&edit.path));
                default.map_or(Comparison::Maybe, |default| {
                    compare_with(&Value::from_json(&default, &written.span), edit, new)
                })
            }
        }
    }

    /// Taking such an input out does not always move the resource to the provider's place.
    fn against_provider(
        &self,
        edit: &Edit,
        input: &str,
        earlier: &Resource,
        new: &Resource,
    ) -> Comparison {
        let is_added = matches!(edit.old.kind, Kind::Absent);
        let setting = match self.before.program {
            Some(before) if is_added => provider_setting(earlier, before, input),
            _ => provider_setting(new, self.program, input),
        };
        match setting
            .filter(|setting| setting.is_set() == Answer::Yes)
            .map(|setting| compare_with(&setting, edit, new))
        {
            Some(Comparison::Same) => Comparison::Same,
            Some(Comparison::Changed) if is_added || facts::reverts_to_provider(new.token()) => {
                Comparison::Changed
            }
            _ => Comparison::Maybe,
        }
    }

    fn cannot_be_generated_name(&self, name: &Value) -> bool {
        name.is_fresh()
            || name.as_str().is_some_and(|name| !may_be_pasted(name))
            || self.holds_generated_part(name)
    }
}

/// Compares the side of an edit that is written with what stands in for the other.
fn compare_with(default: &Value, edit: &Edit, resource: &Resource) -> Comparison {
    let mut filled = edit.clone();
    for side in [&mut filled.old, &mut filled.new] {
        if matches!(side.kind, Kind::Absent) {
            side.clone_from(default);
        }
    }
    // A provider may take an empty string for an unset input.
    let is_blank = [&filled.old, &filled.new]
        .iter()
        .any(|side| side.as_str() == Some(""));
    let nothing = Value::absent(default.span.clone());
    filled.path = PropertyPath(edit.path.0.last().cloned().into_iter().collect());
    match filled.old.compare(&filled.new) {
        Comparison::Changed
            if is_blank || respelling(&filled, &nothing, &nothing, resource.token()).is_some() =>
        {
            Comparison::Maybe
        }
        comparison => comparison,
    }
}
