//! Names each step by what it does, so that the name outlasts a rebase and changes with the step.

use sha2::{Digest, Sha256};

use super::data::{Action, kind_of};
use crate::engine::{PlannedStack, PlannedStep};
use crate::model::{Kind, Parent, Value};
use crate::source::git::Repository;
use crate::source::paths;

const ID_BYTES: usize = 4;

#[derive(Clone, Default)]
struct Words(Sha256);

impl Words {
    fn add(&mut self, word: &str) {
        self.0.update(word);
        self.0.update([0]);
    }

    /// A secret's symbol derives from its content, so no symbol counts.
    fn add_value(&mut self, value: &Value) {
        match &value.kind {
            Kind::Scalar(scalar) => self.add(&scalar.to_string()),
            Kind::Object(object) => {
                let mut fields: Vec<_> = object.fields.iter().collect();
                fields.sort_by_key(|(key, _)| *key);
                for (key, field) in fields {
                    self.add(key);
                    self.add_value(&field.value);
                }
            }
            Kind::List(list) => {
                for item in &list.items {
                    self.add_value(&item.value);
                }
            }
            Kind::OneOf(options, _) => {
                for option in options {
                    self.add_value(option);
                }
            }
            _ => self.add(&value.to_string()),
        }
        self.add("");
    }

    fn add_action(&mut self, step: &PlannedStep) {
        let Some(action) = Action::of(&step.action) else {
            return;
        };
        self.add(&action.to_string());
        for parent in step.address.parents() {
            if let Parent::Type(token) = parent {
                self.add(token);
            }
        }
        self.add(step.address.token());
        self.add(&step.address.to_string());
    }
}

/// One for each step. A step's own also covers the steps that directly follow from it.
pub(super) fn ids(stack: &PlannedStack) -> Vec<String> {
    let root = &stack.unit.root;
    let mut of_stack = Words::default();
    match (&stack.project, Repository::containing(root)) {
        (Some(name), _) => of_stack.add(name),
        (None, Some(repository)) => of_stack.add(&paths::relative(root, &repository.root)),
        (None, None) => {}
    }
    of_stack.add(stack.stack.as_deref().unwrap_or_default());
    let mut all = Vec::new();
    for step in &stack.steps {
        let mut words = of_stack.clone();
        words.add_action(step);
        for cause in &step.causes {
            words.add(kind_of(cause.kind));
            words.add(cause.path.as_deref().unwrap_or_default());
            words.add(cause.other.as_deref().unwrap_or_default());
            for value in cause.old.iter().chain(&cause.new) {
                words.add_value(value);
            }
        }
        all.push(words);
    }
    for step in &stack.steps {
        if let Some(upstream) = step.follows.and_then(|index| all.get_mut(index)) {
            upstream.add_action(step);
        }
    }
    let hex = |words: Words| {
        let digest = words.0.finalize();
        digest[..ID_BYTES]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    };
    all.into_iter().map(hex).collect()
}
