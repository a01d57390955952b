//! The plan for a terminal.

use std::io::{self, Write};

use super::PlanStyle;
use super::parts::{
    Quoting, Titles, action_of, approval_of, by_action, count_actions, describe,
    findings_beside_steps, is_folded, offer_of, other_doubts, split_stacks,
};
use super::verdict::{Verdict, scope};
use crate::engine::steps::{
    Action, Entry, Rank, SHOWN_ID, children_reached, doubt_of, entries, name_of, rank, words_of,
};
use crate::engine::{Outcome, PlannedStack, PlannedStep};
use crate::model::Unchecked;
use crate::model::finding::Severity;
use crate::plan;
use crate::report::terminal::paint;
use crate::report::words::{count, printable, printable_char, roll_call, short_type};
use crate::source::{Span, paths};

/// Of causes, gaps and the like. `--all` lifts the limit.
const MAX_LINES: usize = 3;
const MAX_UNCHANGED_STACKS: usize = 10;
const PLAIN: Quoting = Quoting {
    name: str::to_owned,
    arrow: "->",
};

struct Page<'a> {
    style: &'a PlanStyle<'a>,
    out: &'a mut dyn Write,
}

pub fn write_text(outcome: &Outcome, style: &PlanStyle<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { style, out };
    let [changed, unchanged] = split_stacks(outcome);
    let titles = Titles::of(&outcome.stacks, style.folder);
    for stack in changed {
        page.stack(stack, &printable(&titles.title(stack)))?;
    }
    if unchanged.len() > MAX_UNCHANGED_STACKS && !style.shows_all {
        let resources = count(
            unchanged.iter().map(|stack| stack.steps.len()).sum(),
            "resource",
        );
        writeln!(
            page.out,
            "{} stacks  {resources}: no change (--all lists them)",
            unchanged.len()
        )?;
    } else {
        for stack in &unchanged {
            let resources = count(stack.steps.len(), "resource");
            writeln!(
                page.out,
                "{}  {resources}: no change",
                printable(&titles.title(stack))
            )?;
        }
    }
    if !unchanged.is_empty() {
        writeln!(page.out)?;
    }
    page.findings(outcome)?;
    page.verdict(outcome)
}

pub fn cause_in_words(cause: &plan::Explanation) -> String {
    describe(cause, &PLAIN)
}

pub fn tally(stack: &PlannedStack) -> String {
    let numbers = count_actions(stack);
    let mut parts: Vec<String> = numbers
        .iter()
        .map(|(action, number)| format!("{number} {action}"))
        .collect();
    let same = stack.steps.len() - numbers.values().sum::<usize>();
    if same > 0 {
        parts.push(format!("{same} same"));
    }
    let mut line = count(stack.steps.len(), "resource");
    if !stack.gaps.is_empty() {
        line += " seen, incomplete";
    }
    if !parts.is_empty() {
        line += &format!(": {}", parts.join(", "));
    }
    line
}

/// Such as `invoices  aws:rds:Instance  DATA LOST`, for steps that have one action.
fn subject(steps: &[&PlannedStep]) -> String {
    let mut line = match steps {
        [only] => {
            let (name, token) = (name_of(&only.address), only.address.token());
            // A block's address holds its type.
            if name.contains(&format!("{token}.")) {
                name
            } else {
                format!("{name}  {}", short_type(token))
            }
        }
        _ => {
            let names: Vec<String> = steps.iter().map(|step| name_of(&step.address)).collect();
            let types = steps.iter().map(|step| &**step.address.token());
            roll_call(
                &types
                    .zip(names.iter().map(String::as_str))
                    .collect::<Vec<_>>(),
            )
        }
    };
    let losses = steps.iter().filter(|step| step.loses_data).count();
    if losses > 0 {
        line += "  DATA LOST";
        if losses < steps.len() {
            line += &format!(" in {losses}");
        }
    } else if let Some(failing) = steps.iter().find_map(|step| step.stops_at.as_ref()) {
        line += &format!("  loses data once {} no longer fails", name_of(failing));
    }
    if steps.iter().any(|step| step.loses_precious()) {
        line += "  PRECIOUS";
    }
    line
}

impl Page<'_> {
    fn limit(&self) -> usize {
        if self.style.shows_all {
            usize::MAX
        } else {
            MAX_LINES
        }
    }

    fn row(&mut self, word: &str, severity: Severity, text: &str) -> io::Result<()> {
        let word = paint(&format!("{word:8}"), severity, self.style.has_color);
        writeln!(self.out, "  {word} {}", printable(text))
    }

    fn detail(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{:11}{}", "", printable(text))
    }

    fn place(&self, span: &Span, is_in_base: bool) -> String {
        let file = paths::relative(span.path(), self.style.folder);
        let version = if is_in_base { ", before the edit" } else { "" };
        format!("{file}:{}{version}", span.line())
    }

    fn stack(&mut self, stack: &PlannedStack, title: &str) -> io::Result<()> {
        writeln!(self.out, "{title}  {}\n", tally(stack))?;
        let mut folded = Vec::new();
        for entry in entries(stack, self.style.shows_all) {
            if is_folded(&entry, stack) && !self.style.shows_all {
                folded.extend(
                    entry
                        .steps(stack)
                        .map(|step| (action_of(step), step.may_be_same)),
                );
            } else {
                self.entry(&entry, stack)?;
            }
        }
        for (action, may_be_same, how) in [
            (Action::Replace, false, "as a matter of routine"),
            (Action::Update, false, "in place"),
            (Action::Update, true, "in place, or not at all"),
        ] {
            let number = folded
                .iter()
                .filter(|folded| **folded == (action, may_be_same))
                .count();
            if number > 0 {
                self.row(
                    &action.to_string(),
                    Severity::Info,
                    &format!("{number} {how} (--all lists them)"),
                )?;
            }
        }
        self.doubts("gap", stack.gaps.iter().collect())?;
        self.doubts("doubt", other_doubts(stack))?;
        writeln!(self.out)
    }

    fn findings(&mut self, outcome: &Outcome) -> io::Result<()> {
        let findings = findings_beside_steps(outcome);
        for (finding, approval) in &findings {
            let line = format!(
                "{}  {}",
                finding.message,
                self.place(&finding.span, finding.is_in_base)
            );
            self.row(&finding.severity.to_string(), finding.severity, &line)?;
            if let Some(reason) = approval {
                self.detail(&format!("approved: {reason}"))?;
            }
        }
        if findings.is_empty() {
            Ok(())
        } else {
            writeln!(self.out)
        }
    }

    fn verdict(&mut self, outcome: &Outcome) -> io::Result<()> {
        let verdict = Verdict::of(outcome);
        if verdict.is_blocked {
            write!(
                self.out,
                "{} ",
                paint("Blocked:", Severity::Error, self.style.has_color)
            )?;
        }
        if !verdict.harms.is_empty() {
            write!(self.out, "{}. ", verdict.harms.join(", and "))?;
        }
        for sentence in &verdict.remarks {
            write!(self.out, "{sentence}. ")?;
        }
        writeln!(self.out, "{}", scope(outcome, printable))?;
        if verdict.ids.is_empty() {
            return Ok(());
        }
        let command = self.style.options.approval_command(&verdict.ids);
        let command: String = command.chars().map(printable_char).collect();
        writeln!(self.out, "If intended: {command}")
    }

    fn doubts(&mut self, word: &str, entries: Vec<&Unchecked>) -> io::Result<()> {
        for entry in entries.iter().take(self.limit()) {
            let line = format!(
                "{}  {}",
                words_of(&entry.reason),
                self.place(&entry.span, false)
            );
            self.row(word, Severity::Warning, &line)?;
        }
        self.rest(entries.len())
    }

    fn rest(&mut self, all: usize) -> io::Result<()> {
        if all <= self.limit() {
            return Ok(());
        }
        self.detail(&format!(
            "and {} more (--all lists them)",
            all - self.limit()
        ))
    }

    fn entry(&mut self, entry: &Entry, stack: &PlannedStack) -> io::Result<()> {
        let direct = by_action(&entry.direct, stack);
        let first = direct[0][0];
        let severity = match rank(first) {
            Rank::Failure | Rank::LossOfData(_) => Severity::Error,
            Rank::Other(action) if action <= Action::Unknown => Severity::Warning,
            _ => Severity::Info,
        };
        let mut line = subject(&direct[0]);
        if let Some(id) = self.id_of(entry, stack) {
            line += &format!("  [{id}]");
        }
        self.row(&action_of(first).to_string(), severity, &line)?;
        for cause in first.causes.iter().take(self.limit()) {
            self.detail(&format!(
                "{}  {}",
                describe(cause, &PLAIN),
                self.place(&cause.place, cause.is_in_base)
            ))?;
        }
        self.rest(first.causes.len())?;
        if let Some(edit) = &first.unreached_since {
            self.detail(&format!(
                "its code stays; see the edit at {}",
                self.place(edit, false)
            ))?;
        }
        self.outcome(first, "")?;
        for steps in &direct[1..] {
            self.member("also", steps)?;
        }
        for steps in by_action(&entry.knock_ons, stack) {
            if steps.len() > self.limit() {
                self.member("and so", &steps)?;
                continue;
            }
            for step in steps {
                self.member("and so", &[step])?;
            }
        }
        let lost: Vec<String> = entry
            .steps(stack)
            .flat_map(|step| &step.lost)
            .map(name_of)
            .collect();
        for name in lost.iter().take(self.limit()) {
            self.detail(&format!("lost with it: {name}"))?;
        }
        self.rest(lost.len())?;
        match approval_of(entry, stack) {
            Some(reason) => self.detail(&format!("approved: {reason}")),
            None => Ok(()),
        }
    }

    /// With `--all`, an entry may be only a part of what its edit's ID approves.
    fn id_of<'s>(&self, entry: &Entry, stack: &'s PlannedStack) -> Option<&'s str> {
        let offer = offer_of(entry, stack)?;
        let first = &stack.steps[entry.direct[0]];
        let needs_id =
            |step: &PlannedStep| step.standing.blocks || action_of(step) < Action::Unknown;
        if !entry.steps(stack).any(needs_id) {
            return None;
        }
        if self.style.shows_all && first.standing.id != offer.id && first.partner.is_none() {
            return first.standing.id.get(..SHOWN_ID);
        }
        Some(&offer.short)
    }

    fn member(&mut self, lead: &str, steps: &[&PlannedStep]) -> io::Result<()> {
        let first = steps[0];
        let mut line = format!("{lead}: {} {}", action_of(first), subject(steps));
        if let ([_], Some(cause), Some(_)) = (steps, first.causes.first(), first.follows) {
            line += &format!("  ({})", describe(cause, &PLAIN));
        }
        self.detail(&line)?;
        self.outcome(first, "  ")
    }

    /// Why a step fails, or is not known.
    fn outcome(&mut self, step: &PlannedStep, indent: &str) -> io::Result<()> {
        if let plan::Action::Fail(failure) = step.action {
            self.detail(&format!("{indent}stops the deployment: {failure}"))?;
            return self.detail(&format!("{indent}first: {}", failure.remedy()));
        }
        if let (plan::Action::Replace(_), Some(child)) =
            (&step.action, children_reached(step).first())
        {
            return self.detail(&format!(
                "{indent}what is replaced is its {}",
                short_type(child)
            ));
        }
        if step.may_be_same {
            return self.detail(&format!("{indent}in place, or not at all"));
        }
        let Some(doubt) = doubt_of(step) else {
            return Ok(());
        };
        let mut line = match step.if_it_exists.as_ref().and_then(Action::of) {
            Some(action) => format!("{indent}{action}, if it exists: {doubt}"),
            None => format!("{indent}{doubt}"),
        };
        if let (Some(place), []) = (&step.place, &step.causes[..]) {
            line += &format!("  {}", self.place(place, step.is_in_base));
        }
        self.detail(&line)
    }
}
