//! Settles an input that comes or goes, where it is known what stands in for it.

use super::generated::may_be_pasted;
use super::names::{generates_name, name_input};
use super::progress::Progress;
use super::{Earlier, Edit};
use crate::model::{Answer, Comparison, Kind, Resource, Value};
use crate::path::Step;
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
        let [Step::Key(input)] = &edit.path.0[..] else {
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
        match facts::input_default(token, input) {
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
            None => Comparison::Maybe,
        }
    }

    fn cannot_be_generated_name(&self, name: &Value) -> bool {
        name.is_fresh()
            || name.as_str().is_some_and(|name| !may_be_pasted(name))
            || self.holds_generated_part(name)
    }
}
