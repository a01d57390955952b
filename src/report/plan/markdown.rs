//! The plan as one comment on a pull request.

use std::io::{self, Write};

use indexmap::IndexMap;

use super::markup::{cell, code, prose, whole_code};
use super::parts::{
    Quoting, Titles, action_of, approval_of, by_action, count_actions, describe,
    findings_beside_steps, is_folded, offer_of, other_doubts, split_stacks,
};
use super::verdict::{Verdict, scope};
use super::{Links, PlanStyle};
use crate::engine::steps::{Action, Entry, Rank, doubt_of, entries, name_of, words_of};
use crate::engine::{EditCheck, Outcome, PlannedStack, PlannedStep};
use crate::plan;
use crate::report::words::count;
use crate::source::{Span, paths};

/// By this the action finds the comment again.
const MARKER: &str = "<!-- pulint -->";
/// GitHub takes 65,536 characters. The rest is kept for the closing lines, which are of limited length.
const MAX_BYTES: usize = 56_000;
const MAX_TABLE_BYTES: usize = 16_000;
const MAX_COMMAND_BYTES: usize = 4_000;
/// Of the table and of each list. `--all` lifts this limit, but not those of size.
const MAX_ROWS: usize = 30;
const MAX_IDS: usize = 100;
const MAX_NAMES: usize = 3;
const CODE: Quoting = Quoting {
    name: code,
    arrow: "→",
};

/// One line of a list, for every stack of which it is true.
struct Item {
    /// The worst sorts first.
    order: (bool, Rank),
    stacks: Vec<String>,
}

type Items = IndexMap<String, Item>;

struct Comment<'a> {
    style: &'a PlanStyle<'a>,
    links: &'a Links,
    titles: Titles<'a>,
    text: String,
}

pub fn write_markdown(
    outcome: &Outcome,
    style: &PlanStyle<'_>,
    links: &Links,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut comment = Comment {
        style,
        links,
        titles: Titles::of(&outcome.stacks, style.folder),
        text: String::new(),
    };
    let verdict = Verdict::of(outcome);
    let [changed, unchanged] = split_stacks(outcome);
    let heading = comment.heading(outcome, &verdict, &changed);
    comment.text = format!("{MARKER}\n### pulint: {heading}\n\n");
    comment.table(&changed);
    if !unchanged.is_empty() {
        let noun = if changed.is_empty() {
            "stack"
        } else {
            "other stack"
        };
        let verb = if unchanged.len() == 1 { "has" } else { "have" };
        comment.text += &format!("{} {verb} no change.\n\n", count(unchanged.len(), noun));
    }
    let [worst, rest] = comment.items(outcome, &changed);
    comment.list(worst);
    comment.command(&verdict.ids);
    if !rest.is_empty() {
        comment.text += &format!(
            "<details><summary>Created, moved, updated or routinely replaced: {}</summary>\n\n",
            count(rest.len(), "edit")
        );
        comment.list(rest);
        comment.text += "</details>\n\n";
    }
    for remark in &verdict.remarks {
        comment.text += &format!("{remark}. ");
    }
    writeln!(out, "{}{}", comment.text, scope(outcome, code))
}

fn some_of(mut names: Vec<String>) -> String {
    if names.len() > MAX_NAMES {
        let others = names.split_off(MAX_NAMES).len();
        return format!("{} and {others} more", names.join(", "));
    }
    names.join(", ")
}

fn names(steps: &[&PlannedStep]) -> String {
    some_of(
        steps
            .iter()
            .map(|step| code(&name_of(&step.address)))
            .collect(),
    )
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::Fail => "Fails at",
        Action::Replace => "Replaces",
        Action::Delete => "Deletes",
        Action::Unknown => "Unknown:",
        Action::Forget => "Forgets",
        Action::Import => "Imports",
        Action::Create => "Creates",
        Action::Move => "Moves",
        Action::Update => "Updates",
    }
}

fn loss(steps: &[&PlannedStep]) -> &'static str {
    if steps.iter().any(|step| step.loses_data) {
        " (**data lost**)"
    } else if steps.iter().any(|step| step.stops_at.is_some()) {
        " (loses data once nothing fails first)"
    } else if steps.iter().any(|step| step.loses_precious()) {
        " (**precious**)"
    } else {
        ""
    }
}

/// Why a step fails, or is not known.
fn outcome_of(step: &PlannedStep) -> String {
    if let plan::Action::Fail(failure) = step.action {
        return format!(
            " It stops the deployment: {}. First: {}.",
            prose(&failure.to_string()),
            prose(failure.remedy())
        );
    }
    let Some(doubt) = doubt_of(step) else {
        return String::new();
    };
    match step.if_it_exists.as_ref().and_then(Action::of) {
        Some(action) => format!(" The step is `{action}` if it exists: {}.", prose(&doubt)),
        None => format!(" Why it is not known: {}.", prose(&doubt)),
    }
}

impl Comment<'_> {
    fn heading(
        &self,
        outcome: &Outcome,
        verdict: &Verdict<'_>,
        changed: &[&PlannedStack],
    ) -> String {
        let harms = verdict.harms.join(", and ");
        let has = |action| {
            changed
                .iter()
                .any(|stack| count_actions(stack).contains_key(&action))
        };
        if verdict.is_blocked {
            let stacks = match &verdict.blocked_stacks[..] {
                [] => String::new(),
                [only] => format!(" in {}", code(&self.titles.title(only))),
                all => format!(" in {}", count(all.len(), "stack")),
            };
            return format!("blocked{stacks}, {harms}");
        }
        if matches!(outcome.edits, EditCheck::Skipped(_)) || outcome.stacks.is_empty() {
            return "nothing was planned".to_owned();
        }
        let mut parts = vec![if changed.is_empty() {
            "no change"
        } else {
            "nothing blocks"
        }];
        if !harms.is_empty() {
            parts.push(&harms);
        } else if has(Action::Replace) || has(Action::Delete) {
            parts.push("something is replaced or deleted");
        }
        if changed
            .iter()
            .any(|stack| stack.all_unchecked().next().is_some())
        {
            parts.push("not everything is known");
        }
        parts.join("; ")
    }

    fn has_room(&self, rows: usize, line: &str, limit: usize) -> bool {
        (self.style.shows_all || rows < MAX_ROWS) && self.text.len() + line.len() <= limit
    }

    fn table(&mut self, stacks: &[&PlannedStack]) {
        if stacks.is_empty() {
            return;
        }
        let counts: Vec<_> = stacks.iter().map(|stack| count_actions(stack)).collect();
        let mut columns = vec![
            (Action::Fail, "Fail"),
            (Action::Replace, "Replace"),
            (Action::Delete, "Delete"),
            (Action::Create, "Create"),
            (Action::Update, "Update"),
        ];
        for rare in [
            (Action::Move, "Move"),
            (Action::Import, "Import"),
            (Action::Forget, "Forget"),
        ] {
            if counts.iter().any(|numbers| numbers.contains_key(&rare.0)) {
                columns.push(rare);
            }
        }
        columns.push((Action::Unknown, "Unknown"));
        let heads: Vec<&str> = columns.iter().map(|(_, head)| *head).collect();
        self.text += &format!(
            "|Stack|{}|Same|\n|{}\n",
            heads.join("|"),
            "-|".repeat(columns.len() + 2)
        );
        for (rows, (stack, numbers)) in stacks.iter().zip(&counts).enumerate() {
            let state = if stack.gaps.is_empty() {
                ""
            } else {
                " (incomplete)"
            };
            let mut row = format!("|{}{state}|", cell(&self.titles.title(stack)));
            for (action, _) in &columns {
                row += &match numbers.get(action) {
                    Some(number) if *action < Action::Unknown => format!("**{number}**|"),
                    Some(number) => format!("{number}|"),
                    None => "|".to_owned(),
                };
            }
            row += &format!("{}|\n", stack.steps.len() - numbers.values().sum::<usize>());
            if !self.has_room(rows, &row, MAX_TABLE_BYTES) {
                self.text += &format!(
                    "\nLeft out of the table: {} with changes.\n",
                    count(stacks.len() - rows, "more stack")
                );
                break;
            }
            self.text += &row;
        }
        self.text += "\n";
    }

    fn place(&self, span: &Span, is_in_base: bool) -> String {
        let name = code(&format!(
            "{}:{}",
            paths::relative(span.path(), self.style.folder),
            span.line()
        ));
        let version = if is_in_base { ", before the edit" } else { "" };
        match self.links.to(span, is_in_base) {
            Some(link) => format!("([{name}]({link}){version})"),
            None => format!("({name}{version})"),
        }
    }

    fn entry(&self, entry: &Entry, stack: &PlannedStack) -> String {
        let direct = by_action(&entry.direct, stack);
        let first = direct[0][0];
        let mut line = format!("{} {}", verb(action_of(first)), names(&direct[0]));
        if action_of(first) <= Action::Unknown {
            line = format!("**{line}**");
        }
        line += loss(&direct[0]);
        match (first.causes.first(), &first.place) {
            (Some(cause), _) => {
                line += &format!(
                    ": {} {}",
                    describe(cause, &CODE),
                    self.place(&cause.place, cause.is_in_base)
                );
            }
            (None, Some(place)) => line += &format!(" {}", self.place(place, first.is_in_base)),
            (None, None) => {}
        }
        if first.causes.len() > 1 {
            line += &format!(", and {}", count(first.causes.len() - 1, "more cause"));
        }
        if let Some(edit) = &first.unreached_since {
            line += &format!(
                "; its code stays, so see the edit {}",
                self.place(edit, false)
            );
        }
        line += &format!(".{}", outcome_of(first));
        for (lead, groups) in [
            ("Also", &direct[1..]),
            ("And so", &by_action(&entry.knock_ons, stack)),
        ] {
            for steps in groups {
                let verb = verb(action_of(steps[0])).to_lowercase();
                line += &format!(" {lead} {verb} {}{}.", names(steps), loss(steps));
                if steps[0].fails() {
                    line += &outcome_of(steps[0]);
                }
            }
        }
        let lost: Vec<String> = entry
            .steps(stack)
            .flat_map(|step| &step.lost)
            .map(|lost| code(&name_of(lost)))
            .collect();
        if !lost.is_empty() {
            line += &format!(" Lost with it: {}.", some_of(lost));
        }
        if let Some(reason) = approval_of(entry, stack) {
            line += &format!(" **Approved:** {}.", code(reason));
        }
        line
    }

    /// What a reviewer must see, and what is folded away.
    fn items(&self, outcome: &Outcome, changed: &[&PlannedStack]) -> [Items; 2] {
        let [mut worst, mut rest] = [Items::new(), Items::new()];
        let add = |items: &mut Items, line: String, order, stack: Option<String>| {
            let item = items.entry(line).or_insert(Item {
                order,
                stacks: Vec::new(),
            });
            item.order = item.order.min(order);
            item.stacks.extend(stack);
        };
        for stack in changed {
            let title = code(&self.titles.title(stack));
            for entry in entries(stack, false) {
                let blocks = entry.steps(stack).any(|step| step.standing.blocks);
                let mut title = title.clone();
                if let Some(offer) = offer_of(&entry, stack).filter(|_| blocks) {
                    title += &format!(" (ID {})", code(&offer.short));
                }
                let rank = entry.rank(stack);
                let only_adds =
                    matches!(rank, Rank::Other(action) if action > Action::Forget) && !blocks;
                let items = if only_adds || is_folded(&entry, stack) {
                    &mut rest
                } else {
                    &mut worst
                };
                add(
                    items,
                    self.entry(&entry, stack),
                    (!blocks, rank),
                    Some(title),
                );
            }
            for doubt in stack.gaps.iter().chain(other_doubts(stack)) {
                let line = format!(
                    "**Not checked:** {} {}.",
                    prose(&words_of(&doubt.reason)),
                    self.place(&doubt.span, false)
                );
                let blocks = outcome.blocking_unchecked.contains(doubt);
                add(
                    &mut worst,
                    line,
                    (!blocks, Rank::Other(Action::Unknown)),
                    Some(title.clone()),
                );
            }
        }
        for (finding, approval) in findings_beside_steps(outcome) {
            let place = self.place(&finding.span, finding.is_in_base);
            let mut line = format!("**{}:** {} {place}.", finding.rule, prose(&finding.message));
            if let Some(reason) = approval {
                line += &format!(" **Approved:** {}.", code(reason));
            }
            add(
                &mut worst,
                line,
                (approval.is_some(), Rank::Other(Action::Fail)),
                None,
            );
        }
        [worst, rest]
    }

    fn list(&mut self, mut items: Items) {
        if items.is_empty() {
            return;
        }
        items.sort_by(|_, a, _, b| a.order.cmp(&b.order));
        for (rows, (line, item)) in items.iter().enumerate() {
            let stacks = match &item.stacks[..] {
                [] => String::new(),
                stacks => format!(" In {}.", some_of(stacks.to_vec())),
            };
            let row = format!("- {line}{stacks}\n");
            if !self.has_room(rows, &row, MAX_BYTES) {
                let blocking = items
                    .values()
                    .skip(rows)
                    .filter(|item| !item.order.0)
                    .count();
                self.text += &format!(
                    "\nLeft out: {} more, {blocking} of them blocking. `pulint plan --all` lists everything.\n",
                    items.len() - rows
                );
                break;
            }
            self.text += &row;
        }
        self.text += "\n";
    }

    fn command(&mut self, ids: &[&str]) {
        if ids.is_empty() {
            return;
        }
        let command = whole_code(&self.style.options.approval_command(ids));
        if ids.len() > MAX_IDS || command.len() > MAX_COMMAND_BYTES {
            self.text +=
                "Intended? `pulint plan` prints the command that approves these edits.\n\n";
        } else {
            self.text += &format!("Intended? Run {command} and commit the result.\n\n");
        }
    }
}
