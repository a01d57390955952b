//! Names each step by what it does, so that the name outlasts a rebase and changes with the step.

use sha2::{Digest, Sha256};

use super::{Action, kind_of};
use crate::engine::{PlannedStack, PlannedStep};
use crate::model::{Kind, Parent, Value};
use crate::source::git::Repository;
use crate::source::paths;

/// An approval stores so much of an ID that no other edit can be made to have it.
const ID_BYTES: usize = 16;
/// The characters of an ID that JSON gives, and that a terminal shows.
pub const SHOWN_ID: usize = 8;
pub(super) const SHORT_ID: usize = 4;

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

    fn hex(self) -> String {
        let digest = self.0.finalize();
        let bytes = digest[..ID_BYTES].iter();
        bytes.map(|byte| format!("{byte:02x}")).collect()
    }

    /// The order in which a program declares things does not count.
    fn add_unordered(&mut self, mut words: Vec<String>) {
        words.sort();
        for word in words {
            self.add(&word);
        }
        self.add("");
    }

    fn add_action(&mut self, step: &PlannedStep) {
        for action in [&step.action, step.outcome()].map(Action::of) {
            self.add(&action.map(|action| action.to_string()).unwrap_or_default());
        }
        for parent in step.address.parents() {
            if let Parent::Type(token) = parent {
                self.add(token);
            }
        }
        self.add(step.address.token());
        self.add(&step.address.to_string());
    }
}

fn of_stack(stack: &PlannedStack) -> Words {
    let root = &stack.unit.root;
    let mut words = Words::default();
    words.add(stack.project.as_deref().unwrap_or_default());
    match Repository::containing(root) {
        Some(repository) => words.add(&paths::relative(root, &repository.root)),
        None if stack.project.is_none() => words.add(paths::file_name(root)),
        None => {}
    }
    words.add(stack.stack.as_deref().unwrap_or_default());
    words
}

fn of_step(mut words: Words, step: &PlannedStep) -> Words {
    words.add_action(step);
    let mut causes = Vec::new();
    for cause in &step.causes {
        let mut own = Words::default();
        own.add(kind_of(cause.kind));
        own.add(cause.path.as_deref().unwrap_or_default());
        own.add(cause.other.as_deref().unwrap_or_default());
        for value in cause.old.iter().chain(&cause.new) {
            own.add_value(value);
        }
        causes.push(own.hex());
    }
    words.add_unordered(causes);
    words.add_unordered(step.digests.clone());
    words.add_unordered(step.lost.iter().map(ToString::to_string).collect());
    words
}

/// A step's ID also covers the harm that follows from it.
pub fn identify(stack: &mut PlannedStack) {
    let has_id = |step: &PlannedStep| Action::of(&step.action).is_some() || step.can_be_approved();
    if !stack.steps.iter().any(has_id) {
        return;
    }
    let of_stack = of_stack(stack);
    let mut casualties = vec![Vec::new(); stack.steps.len()];
    // A step comes after the one that it follows.
    for (index, step) in stack.steps.iter_mut().enumerate().rev() {
        if !has_id(step) {
            continue;
        }
        let mut words = of_step(of_stack.clone(), step);
        let following = std::mem::take(&mut casualties[index]);
        let is_harmful = step.can_be_approved() || step.fails() || !following.is_empty();
        words.add_unordered(following);
        step.standing.id = words.hex();
        if is_harmful && let Some(upstream) = step.follows.and_then(|at| casualties.get_mut(at)) {
            upstream.push(step.standing.id.clone());
        }
    }
    for index in 0..stack.steps.len() {
        // The old half of a rename is the one that is offered, and the harm follows from the new.
        if let Some(new) = stack.steps[index].partner.filter(|new| *new < index) {
            let halves = [&stack.steps[index], &stack.steps[new]];
            stack.steps[index].standing.id = id_of_group(halves.into_iter());
        }
    }
}

pub(super) fn id_of_group<'s>(steps: impl Iterator<Item = &'s PlannedStep>) -> String {
    let mut words = Words::default();
    words.add_unordered(steps.map(|step| step.standing.id.clone()).collect());
    words.hex()
}
