//! The plan for a terminal.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHashSet;

use super::data::{Action, is_document, name_of};
use super::entries::{Entry, Rank, children_reached, doubt_of, entries, rank, words_of};
use super::ids::ids;
use crate::engine::{EditCheck, Outcome, PlannedStack, PlannedStep};
use crate::model::finding::Severity;
use crate::model::{Address, Reason, Unchecked, Value};
use crate::plan::{self, CauseKind, Explanation};
use crate::report::summary::found;
use crate::report::terminal::paint;
use crate::report::words::{count, printable, roll_call, short_type};
use crate::source::{Span, paths};

/// Of causes, gaps and the like. `--all` lifts the limit.
const MAX_LINES: usize = 3;
const MAX_UNCHANGED_STACKS: usize = 10;
const SHORT_ID: usize = 4;

pub struct TextStyle<'a> {
    /// File names are given from here.
    pub folder: &'a Path,
    pub has_color: bool,
    pub shows_all: bool,
    pub is_blocked: bool,
}

struct Page<'a> {
    style: &'a TextStyle<'a>,
    out: &'a mut dyn Write,
}

pub fn write_text(outcome: &Outcome, style: &TextStyle<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { style, out };
    let (unchanged, mut changed): (Vec<_>, Vec<_>) = outcome
        .stacks
        .iter()
        .partition(|stack| stack.is_unchanged());
    changed.sort_by_cached_key(|stack| {
        let doubt = (!stack.gaps.is_empty()).then_some(Rank::Other(Action::Unknown));
        stack.steps.iter().map(rank).chain(doubt).min()
    });
    let titles = Titles::of(&outcome.stacks, style.folder);
    for stack in changed {
        page.stack(stack, &titles.title(stack))?;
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
            writeln!(page.out, "{}  {resources}: no change", titles.title(stack))?;
        }
    }
    if !unchanged.is_empty() {
        writeln!(page.out)?;
    }
    writeln!(page.out, "{}", verdict(outcome, style))
}

/// Names stacks by their project, and by their folder where two projects share a name.
struct Titles<'a> {
    folder: &'a Path,
    roots: BTreeMap<&'a str, Vec<&'a Path>>,
}

impl<'a> Titles<'a> {
    fn of(stacks: &'a [PlannedStack], folder: &'a Path) -> Self {
        let mut roots: BTreeMap<_, Vec<&Path>> = BTreeMap::new();
        for stack in stacks {
            if let Some(name) = &stack.project {
                let known = roots.entry(name.as_str()).or_default();
                known.push(&stack.unit.root);
                known.dedup();
            }
        }
        Self { folder, roots }
    }

    fn title(&self, stack: &PlannedStack) -> String {
        let folder = paths::relative(&stack.unit.root, self.folder);
        let Some(name) = &stack.project else {
            let own = stack.stack.as_ref().map(|own| format!(", {own}"));
            let (tool, own) = (stack.unit.tool.name(), own.unwrap_or_default());
            return printable(&format!("{folder} ({tool}{own})"));
        };
        let mut title = name.clone();
        if let Some(own) = &stack.stack {
            title += &format!("/{own}");
        }
        if self
            .roots
            .get(name.as_str())
            .is_some_and(|roots| roots.len() > 1)
        {
            title += &format!(" in {folder}");
        }
        printable(&title)
    }
}

fn tally(stack: &PlannedStack) -> String {
    let mut numbers: BTreeMap<Action, usize> = BTreeMap::new();
    for action in stack
        .steps
        .iter()
        .filter_map(|step| Action::of(&step.action))
    {
        *numbers.entry(action).or_default() += 1;
    }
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

fn action_of(step: &PlannedStep) -> Action {
    Action::of(&step.action).unwrap_or(Action::Update)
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
    line
}

fn change(old: Option<&Value>, new: Option<&Value>) -> String {
    let is_long = |value: &Value| value.as_str().is_some_and(is_document);
    match (old, new) {
        (Some(old), Some(new))
            if !is_long(old) && !is_long(new) && old.to_string() != new.to_string() =>
        {
            format!("{old} -> {new}")
        }
        _ => "edited".to_owned(),
    }
}

fn describe(cause: &Explanation) -> String {
    let path = cause
        .path
        .as_deref()
        .filter(|path| !path.is_empty())
        .unwrap_or("its inputs");
    let change = || change(cause.old.as_ref(), cause.new.as_ref());
    match (cause.kind, cause.other.as_deref()) {
        (CauseKind::Added, _) => "new in the program".to_owned(),
        (CauseKind::Removed, _) => "no longer in the program".to_owned(),
        (CauseKind::Path, _) => format!("the path `{path}` cannot be applied"),
        (CauseKind::RenamedFrom, Some(other)) => format!("takes the place of {other}"),
        (CauseKind::RenamedTo, Some(other)) => {
            format!("renamed to {other}, which is another resource")
        }
        (CauseKind::Moved, Some(other)) => format!("was {other}"),
        (CauseKind::Trigger, Some(other)) => format!("{path} names {other}"),
        (CauseKind::Provider, Some(other)) => format!("the provider's {path} comes from {other}"),
        (CauseKind::Provider, None) => format!("the provider's {path} {}", change()),
        (_, Some(other)) => format!("{path} comes from {other}"),
        (_, None) => format!("{path} {}", change()),
    }
}

/// Splits steps by action, and keeps the order in which each action first comes.
fn by_action<'s>(indexes: &[usize], stack: &'s PlannedStack) -> Vec<Vec<&'s PlannedStep>> {
    let mut groups: Vec<Vec<&PlannedStep>> = Vec::new();
    for step in indexes.iter().map(|index| &stack.steps[*index]) {
        let is_alike = |other: &PlannedStep| {
            action_of(other) == action_of(step)
                && other.if_it_exists == step.if_it_exists
                && other.may_be_same == step.may_be_same
        };
        match groups.iter_mut().find(|group| is_alike(group[0])) {
            Some(group) => group.push(step),
            None => groups.push(vec![step]),
        }
    }
    groups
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
        let ids = ids(stack);
        let mut folded = Vec::new();
        for entry in entries(stack, self.style.shows_all) {
            if entry.rank(stack) == Rank::Routine && !self.style.shows_all {
                folded.extend(
                    entry
                        .steps(stack)
                        .map(|step| (action_of(step), step.may_be_same)),
                );
            } else {
                self.entry(&entry, stack, &ids)?;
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
        let unknown = stack
            .steps
            .iter()
            .filter(|step| action_of(step) == Action::Unknown);
        let unknown: FxHashSet<&Address> = unknown.map(|step| &step.address).collect();
        let is_of_step = |entry: &&Unchecked| match &entry.reason {
            Reason::Edit { address, .. } | Reason::Effect { address, .. } => {
                unknown.contains(address)
            }
            _ => false,
        };
        self.doubts(
            "doubt",
            stack
                .unchecked
                .iter()
                .filter(|entry| !is_of_step(entry))
                .collect(),
        )?;
        writeln!(self.out)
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

    fn entry(&mut self, entry: &Entry, stack: &PlannedStack, ids: &[String]) -> io::Result<()> {
        let direct = by_action(&entry.direct, stack);
        let first = direct[0][0];
        let severity = match rank(first) {
            Rank::Failure | Rank::LossOfData(_) => Severity::Error,
            Rank::Other(action) if action <= Action::Unknown => Severity::Warning,
            _ => Severity::Info,
        };
        let mut line = subject(&direct[0]);
        if action_of(first) < Action::Unknown && direct[0].len() == 1 {
            line += &format!("  [{}]", &ids[entry.direct[0]][..SHORT_ID]);
        }
        self.row(&action_of(first).to_string(), severity, &line)?;
        for cause in first.causes.iter().take(self.limit()) {
            self.detail(&format!(
                "{}  {}",
                describe(cause),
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
        Ok(())
    }

    fn member(&mut self, lead: &str, steps: &[&PlannedStep]) -> io::Result<()> {
        let first = steps[0];
        let mut line = format!("{lead}: {} {}", action_of(first), subject(steps));
        if let ([_], Some(cause), Some(_)) = (steps, first.causes.first(), first.follows) {
            line += &format!("  ({})", describe(cause));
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

/// Such as `1 edit loses data` or `2 edits lose data`.
fn clause(number: usize, noun: &str, [one, many]: [&str; 2]) -> Option<String> {
    let verb = if number == 1 { one } else { many };
    (number > 0).then(|| format!("{} {verb}.", count(number, noun)))
}

fn verdict(outcome: &Outcome, style: &TextStyle<'_>) -> String {
    let with = |action| {
        let steps = outcome.stacks.iter().flat_map(|stack| &stack.steps);
        steps
            .filter(|step| Action::of(&step.action) == Some(action))
            .count()
    };
    let mut losses = 0;
    for stack in &outcome.stacks {
        let loses_data = |entry: &&Entry| entry.steps(stack).any(|step| step.loses_data);
        losses += entries(stack, false).iter().filter(loses_data).count();
    }
    let incomplete = outcome
        .stacks
        .iter()
        .filter(|stack| !stack.gaps.is_empty())
        .count();
    let harms = [
        clause(
            with(Action::Fail),
            "step",
            ["stops the deployment", "stop the deployment"],
        ),
        clause(losses, "edit", ["loses data", "lose data"]),
    ];
    let mut parts: Vec<String> = harms.into_iter().flatten().collect();
    if style.is_blocked {
        if parts.is_empty() {
            parts.push(format!("see `pulint check`. {}", found(&outcome.findings)));
        }
        parts.insert(0, paint("Blocked:", Severity::Error, style.has_color));
    } else if !parts.is_empty() {
        parts.push("That is accepted, or below the level that blocks.".to_owned());
    }
    parts.extend(clause(
        with(Action::Unknown),
        "resource",
        ["is unknown", "are unknown"],
    ));
    parts.extend(clause(
        incomplete,
        "stack",
        ["is incomplete", "are incomplete"],
    ));
    parts.extend(clause(
        outcome.excluded,
        "file",
        ["is excluded", "are excluded"],
    ));
    parts.push(match &outcome.edits {
        EditCheck::Skipped(why) => format!(
            "Nothing was compared, since there is no base ({}).",
            printable(&why.to_string())
        ),
        EditCheck::Against(_) if outcome.stacks.is_empty() => {
            "No stack was found to plan.".to_owned()
        }
        EditCheck::Against(base) => format!(
            "Planned {} in {} against {}.",
            count(outcome.resource_count(), "resource"),
            count(outcome.stacks.len(), "stack"),
            printable(base)
        ),
    });
    parts.join(" ")
}
