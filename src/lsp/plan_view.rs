//! The answer to `pulint/plan`: the plan as a tree, in which each step leads to its line.

use std::path::Path;

use gen_lsp_types::Location;
use serde::Serialize;

use super::diagnostics::Converter;
use crate::assist::{Place, declaration_of};
use crate::engine::steps::{Action, doubt_of, entries, name_of, words_of};
use crate::engine::{EditCheck, Outcome, PlannedStack, PlannedStep};
use crate::plan;
use crate::report::plan::{Titles, cause_in_words, other_doubts, split_stacks, tally};
use crate::report::printable;

pub const PLAN: &str = "pulint/plan";

#[derive(Serialize)]
pub struct Node {
    /// An action, or `stack`, `unchecked` or `error`.
    kind: String,
    label: String,
    detail: String,
    location: Option<Location>,
    children: Vec<Node>,
}

impl Node {
    pub fn new(kind: &str, label: &str, detail: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            label: printable(label),
            detail: printable(detail),
            location: None,
            children: Vec::new(),
        }
    }
}

fn of_step(step: &PlannedStep, converter: &Converter<'_>) -> Node {
    let action = Action::of(&step.action).unwrap_or(Action::Update);
    let mut details = Vec::new();
    if step.loses_data || !step.lost.is_empty() {
        details.push("data lost".to_owned());
    }
    details.extend(
        step.standing
            .approval
            .iter()
            .map(|reason| format!("approved: {reason}")),
    );
    if let plan::Action::Fail(failure) = step.action {
        details.push(failure.to_string());
    }
    details.extend(step.causes.first().map(cause_in_words));
    details.extend(doubt_of(step));
    let cause = step.causes.first().filter(|_| step.follows.is_none());
    let edit = cause.map(|cause| Place {
        span: cause.place.clone(),
        is_in_base: cause.is_in_base,
    });
    let place = edit
        .or_else(|| declaration_of(step))
        .and_then(|place| converter.present(&place));
    let label = format!("{action} {}", name_of(&step.address));
    Node {
        location: place.map(|span| converter.location(&span)),
        ..Node::new(&action.to_string(), &label, &details.join("; "))
    }
}

fn of_stack(stack: &PlannedStack, title: &str, converter: &Converter<'_>) -> Node {
    let mut node = Node::new("stack", title, &tally(stack));
    let step = |index: &usize| of_step(&stack.steps[*index], converter);
    for entry in entries(stack, true) {
        let mut direct: Vec<Node> = entry.direct.iter().map(step).collect();
        direct[0].children = entry.knock_ons.iter().map(step).collect();
        node.children.extend(direct);
    }
    for doubt in stack.gaps.iter().chain(other_doubts(stack)) {
        node.children.push(Node {
            location: Some(converter.location(&doubt.span)),
            ..Node::new("unchecked", "not checked", &words_of(&doubt.reason))
        });
    }
    node
}

pub fn nodes(outcome: &Outcome, root: &Path, converter: &Converter<'_>) -> Vec<Node> {
    if let EditCheck::Skipped(why) = &outcome.edits {
        return vec![Node::new("error", "There is no base", &why.to_string())];
    }
    let titles = Titles::of(&outcome.stacks, root);
    let [changed, unchanged] = split_stacks(outcome);
    let mut nodes = Vec::new();
    for stack in changed {
        nodes.push(of_stack(stack, &titles.title(stack), converter));
    }
    for stack in unchanged {
        nodes.push(Node::new("stack", &titles.title(stack), "no change"));
    }
    nodes
}
