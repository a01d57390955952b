//! What the message of a finding about an edit asserts, as data, so that stacks can share it without comparing words.

use std::sync::Arc;

use super::edits::{Update, Verb};
use crate::model::finding::{EditId, Finding};
use crate::model::{Address, Answer, PathEntry, Resource};
use crate::path::PropertyPath;
use crate::plan::{Consequence, Effect, Ignored, Replacement, Risk, Through};

/// Two findings with equal claims have one message. It must hold all that a rule's message or help depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Claim {
    resource: Address,
    about: About,
    /// Where the deployment fails first.
    stops_at: Option<Address>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum About {
    Effect {
        verb: Verb,
        path: PropertyPath,
        is_about_emptiness: bool,
        consequence: Consequence,
        risk: Option<Risk>,
        replacement: Option<Replacement>,
        is_protected: bool,
        upstream: Option<Address>,
    },
    Ignored {
        verb: Verb,
        path: PropertyPath,
        entry: Arc<str>,
    },
    Inapplicable {
        entry: Arc<str>,
    },
    /// The message gives values, so the digests of the edits must agree.
    Values(Vec<EditId>),
}

impl Claim {
    pub(super) fn effect(update: &Update<'_>, effect: &Effect) -> Self {
        let about = About::Effect {
            verb: Verb::of(&effect.edit),
            path: effect.edit.path.clone(),
            is_about_emptiness: effect.edit.is_about_emptiness(),
            consequence: effect.consequence,
            risk: effect.risk,
            replacement: update.step.replacement,
            is_protected: update.new.options.protect == Answer::Yes,
            upstream: match &effect.edit.through {
                Some(Through::Resource(upstream)) => Some(upstream.address.clone()),
                _ => None,
            },
        };
        Self::new(update.new, about)
    }

    pub(super) fn ignored(resource: &Resource, Ignored { edit, entry }: &Ignored<'_>) -> Self {
        let about = About::Ignored {
            verb: Verb::of(edit),
            path: edit.path.clone(),
            entry: Arc::clone(&entry.text),
        };
        Self::new(resource, about)
    }

    pub(super) fn inapplicable(resource: &Resource, entry: &PathEntry) -> Self {
        Self::new(
            resource,
            About::Inapplicable {
                entry: Arc::clone(&entry.text),
            },
        )
    }

    /// For a finding whose digest holds all that its message says.
    pub(super) fn values(address: &Address, finding: &Finding) -> Self {
        Self {
            resource: address.clone(),
            about: About::Values(finding.edits.clone()),
            stops_at: None,
        }
    }

    fn new(resource: &Resource, about: About) -> Self {
        Self {
            resource: resource.address.clone(),
            about,
            stops_at: None,
        }
    }

    pub(super) fn stopping_at(self, failing: Option<&Address>) -> Self {
        Self {
            stops_at: failing.cloned(),
            ..self
        }
    }

    /// Whether it concerns one input, whose values it leaves to the finding's label.
    pub fn is_of_input(&self) -> bool {
        matches!(self.about, About::Effect { .. } | About::Ignored { .. })
    }
}
