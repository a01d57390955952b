//! Applies fixes in memory, round after round, until none is left.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cures::add_cures;
use super::{Base, Error, Options, Outcome, Workspace};
use crate::fix::Rewrite;
use crate::model::finding::{Finding, Rule};
use crate::source::{Change, Disk, Overlay};

/// Fixes that touch each other take a round each.
const MAX_ROUNDS: usize = 100;

pub(super) type Rewrites = BTreeMap<PathBuf, Rewrite>;

/// Must run inside [`super::on_workers`]. Nothing is written.
/// `outcome` is what a check with these options gives.
pub fn rewrites(
    options: &Options,
    outcome: &Outcome,
    allows_unsafe: bool,
) -> Result<Vec<Rewrite>, Error> {
    let mut rewrites = mend_paths(options, allows_unsafe)?;
    let is_rename = |finding: &Finding| finding.rule == Rule::RenamedResource;
    if allows_unsafe && outcome.findings.iter().any(is_rename) {
        // What is written holds for every stack, so every stack is planned. Only a state is of one.
        let stack = options
            .stack
            .clone()
            .filter(|_| matches!(options.base, Base::State(_)));
        rewrites = add_cures(
            &Options {
                stack,
                ..options.clone()
            },
            rewrites,
        )?;
    }
    Ok(rewrites.into_values().collect())
}

/// Checks the files as they would be.
pub(super) fn check_with(
    options: &Options,
    rewrites: &Rewrites,
) -> Result<(Workspace, Outcome), Error> {
    let mut options = options.clone();
    let mut files = Overlay::new(Arc::new(Disk::default()));
    for (path, rewrite) in rewrites {
        if !rewrite.original.has_undecoded_bytes() {
            files.set(
                path.clone(),
                Change::Content(Ok(rewrite.text.clone().into_bytes())),
            );
            options.rewritten.push(path.clone());
        }
    }
    let workspace = Workspace::open(&options, Arc::new(files))?;
    let outcome = workspace.check(&workspace.targets)?;
    Ok((workspace, outcome))
}

fn mend_paths(options: &Options, allows_unsafe: bool) -> Result<Rewrites, Error> {
    let options = Options {
        base: Base::None,
        stack: None,
        ..options.clone()
    };
    let mut rewrites = Rewrites::new();
    let mut first: Option<Outcome> = None;
    for round in 0..=MAX_ROUNDS {
        let (workspace, outcome) = check_with(&options, &rewrites)?;
        let first = first.get_or_insert_with(|| outcome.clone());
        if let Some(broken) = rewrites
            .keys()
            .find(|path| is_unreadable(&outcome, path) && !is_unreadable(first, path))
        {
            return Err(Error::FixBreaksSyntax(broken.clone()));
        }
        let mut fixable = Vec::new();
        for finding in &outcome.findings {
            let Some(fix) = &finding.fix else { continue };
            // Such a file will not be saved, so later rounds see it as it is.
            if round > 0 && finding.span.file.has_undecoded_bytes() {
                continue;
            }
            if (fix.is_safe || allows_unsafe) && workspace.targets.contains(finding.span.path()) {
                fixable.push(finding);
            }
        }
        if fixable.is_empty() || round == MAX_ROUNDS {
            break;
        }
        for group in fixable.chunk_by(|a, b| a.span.is_in_file_of(&b.span)) {
            let file = &group[0].span.file;
            let rewrite = rewrites
                .entry(file.path.clone())
                .or_insert_with(|| Rewrite::new(file));
            apply(group, rewrite);
        }
    }
    Ok(rewrites)
}

fn apply(findings: &[&Finding], rewrite: &mut Rewrite) {
    let mut edits = Vec::new();
    for finding in findings {
        rewrite.secrets.extend_from_slice(&finding.secrets);
        if let Some(fix) = &finding.fix
            && let Some(edit) = fix.edit()
        {
            edits.push(edit);
        }
    }
    rewrite.apply(edits);
}

fn is_unreadable(outcome: &Outcome, file: &Path) -> bool {
    outcome
        .findings
        .iter()
        .any(|finding| finding.rule == Rule::UnreadableFile && finding.span.path() == file)
}
