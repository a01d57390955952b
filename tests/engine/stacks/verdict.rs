//! Holds each step that pulint plans against the engine's action for that resource. Nothing is exempt.

use std::collections::{BTreeMap, BTreeSet};

use pulint::PlannedStep;
use pulint::model::{Address, Parent};
use pulint::plan::{Action, Failure, Order};

use super::catalog::short;
use super::record::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Contradicted,
    Unknown,
    /// The engine stopped before it came to the resource.
    Unreached,
    Agreed,
}

pub struct Comparison {
    pub resource: String,
    /// Empty if the engine has no such resource.
    pub engine: String,
    pub planned: String,
    pub verdict: Verdict,
}

impl Comparison {
    pub fn is_changed(&self) -> bool {
        !matches!(&*self.engine, "same" | "")
    }
}

fn in_record(address: &Address) -> String {
    let Address::Urn {
        parents,
        token,
        name,
    } = address
    else {
        panic!("{address} is no URN")
    };
    let mut types = Vec::new();
    for parent in parents {
        types.push(if let Parent::Type(token) = parent {
            short(token)
        } else {
            "?"
        });
    }
    types.push(short(token));
    format!("{}::{name}", types.join("$"))
}

fn verdict(planned: &Action, engine: &str) -> Verdict {
    let fails_as = |cause| {
        engine
            .strip_prefix("fail:")
            .is_some_and(|causes| causes.split(',').any(|each| each == cause))
    };
    let agrees = match planned {
        Action::Unknown(_) => return Verdict::Unknown,
        // A replacement whose order is left open is not yet the engine's action.
        Action::Replace(Order::ByProvider | Order::Unknown) if engine.ends_with("-first") => {
            return Verdict::Unknown;
        }
        Action::Replace(Order::DeleteFirst) => engine == "delete-first",
        Action::Replace(_) => engine == "create-first",
        Action::Same => engine == "same",
        Action::Create => engine == "create",
        Action::Update => engine == "update",
        Action::Delete => engine == "delete",
        Action::Forget => engine == "forget",
        Action::Import => engine == "import",
        Action::Move { .. } => engine == "move",
        Action::Fail(Failure::Protected) => fails_as("protected"),
        Action::Fail(Failure::DeletionRefused) => fails_as("guarded"),
        Action::Fail(Failure::NameTaken) => fails_as("taken"),
        Action::Fail(Failure::Imported) => fails_as("imported"),
        Action::Fail(Failure::InvalidMove) => fails_as("claimed"),
        Action::Fail(_) => false,
    };
    if agrees {
        Verdict::Agreed
    } else {
        Verdict::Contradicted
    }
}

/// One for each resource that either side knows.
pub fn compare(outcome: &Outcome, steps: &[&PlannedStep]) -> Vec<Comparison> {
    let mut planned: BTreeMap<String, Vec<&Action>> = BTreeMap::new();
    let hedged = steps.iter().filter(|step| step.may_be_same);
    let hedged: BTreeSet<String> = hedged.map(|step| in_record(&step.address)).collect();
    for step in steps {
        planned
            .entry(in_record(&step.address))
            .or_default()
            .push(&step.action);
    }
    let mut resources: BTreeSet<&str> = outcome.actions.keys().copied().collect();
    resources.extend(planned.keys().map(String::as_str));
    let mut all = Vec::new();
    for resource in resources {
        let engine = outcome.actions.get(resource).copied().unwrap_or_default();
        let actions = planned.get(resource).map_or(&[][..], Vec::as_slice);
        let verdict = match actions {
            _ if engine.is_empty() && outcome.is_stopped => Verdict::Unreached,
            // An update at most is no agreement, and anything graver contradicts it.
            [_] if hedged.contains(resource) && ["same", "move", "update"].contains(&engine) => {
                Verdict::Unknown
            }
            [action] => verdict(action, engine),
            _ => Verdict::Contradicted,
        };
        let planned = match actions {
            [Action::Move { .. }] => "Move".into(),
            [Action::Unknown(reason)] => format!("Unknown: {reason}"),
            [action] => format!("{action:?}"),
            _ => format!("{} steps", actions.len()),
        };
        all.push(Comparison {
            resource: resource.into(),
            engine: engine.into(),
            planned,
            verdict,
        });
    }
    all
}
