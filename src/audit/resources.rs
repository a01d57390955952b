//! The resources that a row lists: those that the next deployment harms, and those that nothing guards.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::engine::steps::{Action, doubt_of, name_of, rank, title_of};
use crate::engine::{Exposure, Outcome};
use crate::model::Address;
use crate::source::{Span, paths};

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Resource {
    #[serde(rename = "type")]
    pub token: String,
    pub name: String,
    pub file: String,
    pub line: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Harm {
    pub action: Action,
    pub stack: String,
    #[serde(flatten)]
    pub resource: Resource,
    pub loses_data: bool,
    /// Why it fails or is unknown.
    pub reason: Option<String>,
    pub approved: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Unprotected {
    pub resources: Vec<Unguarded>,
    /// Those that may have others.
    pub incomplete_stacks: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Unguarded {
    #[serde(flatten)]
    pub resource: Resource,
    pub stacks: Vec<String>,
    /// False if a value that is not known may protect it.
    pub certain: bool,
}

impl Resource {
    fn new(address: &Address, place: Option<&Span>, root: &Path) -> Self {
        Self {
            token: address.token().to_string(),
            name: name_of(address),
            file: place
                .map(|place| paths::relative(place.path(), root))
                .unwrap_or_default(),
            line: place.map_or(1, Span::line),
        }
    }
}

impl Harm {
    /// Worst first.
    pub fn all(outcome: &Outcome, root: &Path) -> Vec<Self> {
        let mut harms = Vec::new();
        for stack in &outcome.stacks {
            for step in &stack.steps {
                let Some(action) =
                    Action::of(&step.action).filter(|action| *action <= Action::Unknown)
                else {
                    continue;
                };
                let reason = match &step.action {
                    crate::plan::Action::Fail(failure) => Some(failure.to_string()),
                    _ => doubt_of(step),
                };
                let harm = Self {
                    action,
                    stack: title_of(stack, root),
                    resource: Resource::new(&step.address, step.place.as_ref(), root),
                    loses_data: step.loses_data || !step.lost.is_empty(),
                    reason,
                    approved: step.standing.approval.clone(),
                };
                harms.push((rank(step), harm));
            }
        }
        harms.sort_by_key(|(rank, _)| *rank);
        harms.into_iter().map(|(_, harm)| harm).collect()
    }

    /// What there is to say besides the action.
    pub fn remark(&self) -> String {
        let mut parts = Vec::from_iter(self.loses_data.then(|| "data lost".to_owned()));
        parts.extend(self.reason.clone());
        parts.extend(
            self.approved
                .iter()
                .map(|reason| format!("approved: {reason}")),
        );
        parts.join("; ")
    }
}

impl Unprotected {
    pub fn new(exposures: &[Exposure], root: &Path) -> Self {
        let mut stacks_of: IndexMap<(Resource, bool), Vec<String>> = IndexMap::new();
        let mut incomplete_stacks = Vec::new();
        for exposure in exposures {
            let title = title_of(&exposure.stack, root);
            for exposed in &exposure.resources {
                let resource = Resource::new(&exposed.address, Some(&exposed.place), root);
                let stacks = stacks_of.entry((resource, exposed.is_certain)).or_default();
                if stacks.last() != Some(&title) {
                    stacks.push(title.clone());
                }
            }
            if !exposure.is_complete {
                incomplete_stacks.push(title);
            }
        }
        let listed = |((resource, certain), stacks)| Unguarded {
            resource,
            stacks,
            certain,
        };
        Self {
            resources: stacks_of.into_iter().map(listed).collect(),
            incomplete_stacks,
        }
    }
}

impl Unguarded {
    pub fn protection(&self) -> &'static str {
        if self.certain { "none" } else { "not known" }
    }
}
