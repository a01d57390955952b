//! Adds the aliases and `moved` blocks that keep renamed resources. Each is kept only if a new plan shows a move.

mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use self::verdict::{Trial, Verdict};
use super::fixing::{Rewrites, check_with};
use super::{Error, Live, Options, Outcome, Workspace, walk};
use crate::fix::Rewrite;
use crate::ir::{Cure, Insertion, Renaming};
use crate::lang;
use crate::model::Symbol;
use crate::model::finding::{Finding, Rule, StepRef};
use crate::source::Span;
use crate::syntax::layout::Trees;

/// Each trial plans the whole edit again.
const MAX_TRIALS: usize = 100;
const MAX_TRIALS_IN_EDITOR: usize = 10;

/// The renamed resources that one declaration makes through the same calls, in every stack.
#[derive(Clone)]
struct Group<'a> {
    renamings: Vec<(Symbol, &'a Renaming)>,
    steps: Vec<StepRef>,
    /// Those that are left to try. The next comes last.
    cures: Vec<Cure>,
    findings: usize,
    secrets: Vec<Span>,
}

fn groups<'a>(workspace: &Workspace, outcome: &'a Outcome) -> Vec<Group<'a>> {
    let stacks: FxHashMap<_, _> = outcome
        .stacks
        .iter()
        .map(|stack| (stack.key, stack))
        .collect();
    let mut by_code: IndexMap<_, Group<'a>> = IndexMap::new();
    for finding in outcome
        .findings
        .iter()
        .filter(|finding| finding.rule == Rule::RenamedResource)
    {
        let mut is_counted = false;
        for own in &finding.steps {
            let step = stacks
                .get(&own.stack)
                .and_then(|stack| stack.steps.get(own.index));
            let Some(renaming) = step.and_then(|step| step.renaming.as_deref()) else {
                continue;
            };
            let group = by_code
                .entry((&renaming.new.code, &renaming.new.callers))
                .or_insert(Group {
                    renamings: Vec::new(),
                    steps: Vec::new(),
                    cures: Vec::new(),
                    findings: 0,
                    secrets: Vec::new(),
                });
            group.steps.push(*own);
            group.renamings.push((own.stack, renaming));
            if !std::mem::replace(&mut is_counted, true) {
                group.findings += 1;
                group.secrets.extend_from_slice(&finding.secrets);
            }
        }
    }
    let may_change = |file: &Path| {
        workspace.targets.contains(file) && !is_installed(file, &workspace.options.folder)
    };
    let (mut groups, trees) = (Vec::new(), Trees::default());
    for ((code, _), mut group) in by_code {
        let renamings: Vec<&Renaming> = group
            .renamings
            .iter()
            .map(|(_, renaming)| *renaming)
            .collect();
        if let Some(frontend) = lang::frontend_of(code.path()) {
            group.cures = frontend.cures(&renamings, &trees);
        }
        group.cures.retain(|cure| may_change(&cure.file.path));
        group.cures.reverse();
        if !group.cures.is_empty() {
            groups.push(group);
        }
    }
    groups
}

fn is_installed(file: &Path, folder: &Path) -> bool {
    walk::is_in_skipped_folder(file.strip_prefix(folder).unwrap_or(file))
}

/// Gives the groups whose next cures can be made together, and leaves the others.
fn compatible<'a>(waiting: &mut Vec<Group<'a>>) -> Vec<Group<'a>> {
    let mut claimed: FxHashMap<Span, Vec<Insertion>> = FxHashMap::default();
    let fits = |group: &mut Group<'a>| match group.cures.last() {
        Some(Cure {
            site: Some(site),
            insertions,
            ..
        }) => {
            claimed
                .entry(site.clone())
                .or_insert_with(|| insertions.clone())
                == insertions
        }
        _ => true,
    };
    waiting.extract_if(.., fits).collect()
}

fn with_cures(rewrites: &Rewrites, groups: &[Group<'_>]) -> Rewrites {
    let mut rewrites = rewrites.clone();
    let mut by_file: BTreeMap<&PathBuf, BTreeSet<&Insertion>> = BTreeMap::new();
    for group in groups {
        let Some(cure) = group.cures.last() else {
            continue;
        };
        by_file
            .entry(&cure.file.path)
            .or_default()
            .extend(&cure.insertions);
        let rewrite = rewrites
            .entry(cure.file.path.clone())
            .or_insert_with(|| Rewrite::new(&cure.file));
        rewrite.fixes += group.findings;
        rewrite.secrets.extend_from_slice(&group.secrets);
    }
    for (path, insertions) in by_file {
        if let Some(rewrite) = rewrites.get_mut(path) {
            rewrite.insert(insertions.into_iter());
        }
    }
    rewrites
}

struct Search<'c> {
    /// Checks the files as they would be.
    check: &'c mut dyn FnMut(&Rewrites) -> Result<Outcome, Error>,
    trials_left: usize,
}

impl Search<'_> {
    /// Tries the groups' cures together, since one resource may move only if another that it refers to does.
    fn try_together(
        &mut self,
        rewrites: &Rewrites,
        before: &Outcome,
        mut waiting: Vec<Group<'_>>,
    ) -> Result<Option<Rewrites>, Error> {
        while !waiting.is_empty() && self.trials_left > 0 {
            self.trials_left -= 1;
            let mut tried = compatible(&mut waiting);
            let cured = with_cures(rewrites, &tried);
            let after = (self.check)(&cured)?;
            let trial = Trial::new(before, &after);
            let verdicts: Vec<Verdict> = tried
                .iter()
                .map(|group| trial.judge(&group.renamings))
                .collect();
            let Some(&worst) = verdicts.iter().max() else {
                break;
            };
            if worst == Verdict::Moved {
                return Ok(Some(cured));
            }
            for (group, verdict) in tried.iter_mut().zip(verdicts) {
                // The others may fail only for that reason.
                match verdict {
                    _ if verdict != worst => {}
                    Verdict::StillHarmed => group.cures.clear(),
                    _ => drop(group.cures.pop()),
                }
            }
            tried.retain(|group| !group.cures.is_empty());
            waiting.splice(..0, tried);
        }
        Ok(None)
    }
}

impl Live {
    /// The cure of one finding of `outcome`, which is what a check of the files `open` gave. It comes with the cures of
    /// the other renames if it holds only together with them.
    pub fn cure(
        &mut self,
        outcome: &Outcome,
        finding: &Finding,
        open: &[&Path],
    ) -> Option<Vec<Rewrite>> {
        let all = groups(self.workspace().ok()?, outcome);
        let is_asked =
            |group: &Group<'_>| finding.steps.iter().any(|step| group.steps.contains(step));
        let own: Vec<Group<'_>> = all
            .iter()
            .filter(|group| is_asked(group))
            .cloned()
            .collect();
        let renamings: Vec<_> = own
            .iter()
            .flat_map(|group| group.renamings.clone())
            .collect();
        if own.is_empty() {
            return None;
        }
        let mut is_moved = false;
        let mut cured = None;
        for tried in [own, all] {
            let check = &mut |rewrites: &Rewrites| {
                let after = self.check_rewritten(rewrites, open)?;
                is_moved = Trial::new(outcome, &after).judge(&renamings) == Verdict::Moved;
                Ok(after)
            };
            let mut search = Search {
                check,
                trials_left: MAX_TRIALS_IN_EDITOR,
            };
            cured = search.try_together(&Rewrites::new(), outcome, tried).ok()?;
            if cured.is_some() {
                break;
            }
        }
        Some(cured.filter(|_| is_moved)?.into_values().collect())
    }
}

/// Must run inside [`super::on_workers`].
pub(super) fn add_cures(options: &Options, mut rewrites: Rewrites) -> Result<Rewrites, Error> {
    let check = &mut |rewrites: &Rewrites| Ok(check_with(options, rewrites)?.1);
    let mut search = Search {
        check,
        trials_left: MAX_TRIALS,
    };
    loop {
        let (workspace, before) = check_with(options, &rewrites)?;
        let groups = groups(&workspace, &before);
        let mut cured = search.try_together(&rewrites, &before, groups.clone())?;
        // One cure that the tool rejects can fail a whole stack, and with it cures that are right.
        for group in groups.iter().filter(|_| groups.len() > 1) {
            if cured.is_none() {
                cured = search.try_together(&rewrites, &before, vec![group.clone()])?;
            }
        }
        match cured {
            Some(cured) => rewrites = cured,
            None => return Ok(rewrites),
        }
    }
}
