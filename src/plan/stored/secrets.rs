//! Hides what a state holds in the clear and must not be shown. It was compared first, so only its text is lost.

use std::cell::LazyCell;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;

use crate::model::secrets::is_secret_name;
use crate::model::{Kind, Origin, Resource, Scalar, TextPart, Value};
use crate::path::{self, PropertyPath};
use crate::plan::outputs::path_of;
use crate::plan::{Cause, Earlier, Edit, State, Step};
use crate::schema::ResourceSchema;

/// A shorter secret is found in too many other texts, and is hidden only where it is the whole value.
const MIN_BYTES_SOUGHT: usize = 4;

/// Every secret of the state. A copy of one is not always marked, as in the `output` of `terraform_data`.
struct Secrets {
    whole: FxHashSet<String>,
    /// `None` if they are too many to search for.
    within: Option<AhoCorasick>,
}

/// Which attributes of one instance are secret.
struct Marked<'a> {
    paths: &'a [PropertyPath],
    schema: Option<&'a ResourceSchema>,
}

pub fn hide(steps: &mut [Step<'_>], state: Option<&State>) {
    let outputs = state.map_or(&[][..], |state| &state.secrets);
    let pairs: Vec<_> = steps.iter().map(|step| (step.old, step.new)).collect();
    let secrets = LazyCell::new(|| Secrets::of(&pairs, outputs));
    for step in steps {
        let Some(marked) = step.old.and_then(|old| Marked::of(old, step.new)) else {
            continue;
        };
        for cause in &mut step.causes {
            match cause {
                Cause::Input(effect) => secrets.hide_edit(&mut effect.edit, &marked),
                Cause::OtherInput(edit) => secrets.hide_edit(edit, &marked),
                _ => {}
            }
        }
    }
}

pub(super) fn is_secret_attribute(old: &Earlier<'_>, new: &Resource, attribute: &str) -> bool {
    let path = path_of(new, attribute);
    attribute.split('.').any(is_secret_name)
        || Marked::of(old, Some(new)).is_some_and(|marked| marked.touches(&path))
}

impl<'a> Marked<'a> {
    fn of(old: &Earlier<'a>, new: Option<&'a Resource>) -> Option<Self> {
        Some(Self {
            paths: &old.marks()?.sensitive,
            schema: new.and_then(Resource::found).map(|found| &*found.schema),
        })
    }

    fn is_listed(&self, path: &PropertyPath) -> bool {
        let is_in = |schema: &ResourceSchema| {
            let trail = schema.walk(&schema.outputs, path);
            trail.is_ok_and(|trail| trail.is_secret)
        };
        self.schema.is_some_and(is_in)
    }

    /// The entries of a set have other positions in an edit than in the state, so indexes do not count.
    fn touches(&self, path: &PropertyPath) -> bool {
        let overlaps = |marked: &PropertyPath| {
            let mut steps = marked.0.iter().zip(&path.0);
            steps.all(|(a, b)| a.as_key() == b.as_key())
        };
        self.paths.iter().any(overlaps) || self.is_listed(path)
    }

    fn gather(&self, value: &Value, path: &PropertyPath, found: &mut FxHashSet<String>) {
        match &value.kind {
            Kind::Scalar(Scalar::String(text)) if !text.is_empty() => {
                let name = path.0.last().and_then(path::Step::as_key);
                if self.paths.iter().any(|marked| marked.contains(path))
                    || name.is_some_and(is_secret_name)
                    || self.is_listed(path)
                {
                    found.insert(text.to_string());
                }
            }
            Kind::List(list) => {
                for (index, item) in (0..).zip(&list.items) {
                    self.gather(&item.value, &path.child(path::Step::Index(index)), found);
                }
            }
            Kind::Object(object) => {
                for (key, field) in &object.fields {
                    self.gather(&field.value, &path.child(path::Step::key(key)), found);
                }
            }
            _ => {}
        }
    }
}

impl Secrets {
    fn of(pairs: &[(Option<&Earlier<'_>>, Option<&Resource>)], outputs: &[String]) -> Self {
        let mut whole: FxHashSet<String> = outputs.iter().cloned().collect();
        for &(old, new) in pairs {
            if let Some(old) = old
                && let Some(marked) = Marked::of(old, new)
            {
                marked.gather(&old.inputs(|_| true), &PropertyPath(Vec::new()), &mut whole);
            }
        }
        let long = whole.iter().filter(|text| text.len() >= MIN_BYTES_SOUGHT);
        Self {
            within: AhoCorasick::new(long).ok(),
            whole,
        }
    }

    fn are_in(&self, value: &Value) -> bool {
        let mut is_found = false;
        value.walk(&mut |part| {
            let text = match &part.kind {
                Kind::Scalar(scalar) => scalar.to_string(),
                Kind::Text(parts) => TextPart::outline(parts),
                Kind::Secret(_) => return is_found = true,
                _ => return,
            };
            let within = self.within.as_ref();
            is_found |= self.whole.contains(&text) || within.is_none_or(|all| all.is_match(&text));
        });
        is_found
    }

    fn hide_edit(&self, edit: &mut Edit, marked: &Marked<'_>) {
        if marked.touches(&edit.path) || self.are_in(&edit.old) || self.are_in(&edit.new) {
            for value in [&mut edit.old, &mut edit.new] {
                if matches!(value.kind, Kind::Scalar(_) | Kind::Text(_)) {
                    value.kind = Kind::Secret(value.fingerprint());
                }
            }
        } else if edit.through.is_none()
            && matches!(edit.new.kind, Kind::Text(_) | Kind::Unknown(_))
            && matches!(edit.old.kind, Kind::Scalar(_))
        {
            // It may be made from a variable that has become sensitive since the state was written.
            edit.old = Value::unknown(Origin::UnreadableState, edit.old.span.clone());
        }
        for other in &mut edit.others {
            self.hide_edit(other, marked);
        }
    }
}
