//! Adds the aliases and `moved` blocks that keep renamed resources. Each is kept only if a new plan shows a move.

mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use self::verdict::{Trial, Verdict};
use super::fixing::{Rewrites, check_with};
use super::{Error, Options, Outcome, Workspace, walk};
use crate::fix::Rewrite;
use crate::ir::{Cure, Insertion, Renaming};
use crate::lang;
use crate::model::Symbol;
use crate::model::finding::Rule;
use crate::source::Span;
use crate::syntax::layout::Trees;

/// Each trial plans the whole edit again.
const MAX_TRIALS: usize = 100;

/// The renamed resources that one declaration makes through the same calls, in every stack.
#[derive(Clone)]
struct Patient<'a> {
    renamings: Vec<(Symbol, &'a Renaming)>,
    /// Those that are left to try. The next comes last.
    cures: Vec<Cure>,
    findings: usize,
    secrets: Vec<Span>,
}

fn patients<'a>(workspace: &Workspace, outcome: &'a Outcome) -> Vec<Patient<'a>> {
    let stacks: FxHashMap<_, _> = outcome
        .stacks
        .iter()
        .map(|stack| (stack.key, stack))
        .collect();
    let mut by_code: IndexMap<_, Patient<'a>> = IndexMap::new();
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
            let patient = by_code
                .entry((&renaming.new.code, &renaming.new.callers))
                .or_insert(Patient {
                    renamings: Vec::new(),
                    cures: Vec::new(),
                    findings: 0,
                    secrets: Vec::new(),
                });
            patient.renamings.push((own.stack, renaming));
            if !std::mem::replace(&mut is_counted, true) {
                patient.findings += 1;
                patient.secrets.extend_from_slice(&finding.secrets);
            }
        }
    }
    let may_change = |file: &Path| {
        workspace.targets.contains(file) && !is_installed(file, &workspace.options.folder)
    };
    let (mut patients, trees) = (Vec::new(), Trees::default());
    for ((code, _), mut patient) in by_code {
        let renamings: Vec<&Renaming> = patient
            .renamings
            .iter()
            .map(|(_, renaming)| *renaming)
            .collect();
        if let Some(frontend) = lang::frontend_of(code.path()) {
            patient.cures = frontend.cures(&renamings, &trees);
        }
        patient.cures.retain(|cure| may_change(&cure.file.path));
        patient.cures.reverse();
        if !patient.cures.is_empty() {
            patients.push(patient);
        }
    }
    patients
}

fn is_installed(file: &Path, folder: &Path) -> bool {
    walk::is_in_skipped_folder(file.strip_prefix(folder).unwrap_or(file))
}

/// Gives the patients whose next cures can be made together, and leaves the others.
fn compatible<'a>(waiting: &mut Vec<Patient<'a>>) -> Vec<Patient<'a>> {
    let mut claimed: FxHashMap<Span, Vec<Insertion>> = FxHashMap::default();
    let fits = |patient: &mut Patient<'a>| match patient.cures.last() {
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

fn with_cures(rewrites: &Rewrites, patients: &[Patient<'_>]) -> Rewrites {
    let mut rewrites = rewrites.clone();
    let mut by_file: BTreeMap<&PathBuf, BTreeSet<&Insertion>> = BTreeMap::new();
    for patient in patients {
        let Some(cure) = patient.cures.last() else {
            continue;
        };
        by_file
            .entry(&cure.file.path)
            .or_default()
            .extend(&cure.insertions);
        let rewrite = rewrites
            .entry(cure.file.path.clone())
            .or_insert_with(|| Rewrite::new(&cure.file));
        rewrite.fixes += patient.findings;
        rewrite.secrets.extend_from_slice(&patient.secrets);
    }
    for (path, insertions) in by_file {
        if let Some(rewrite) = rewrites.get_mut(path) {
            rewrite.insert(insertions.into_iter());
        }
    }
    rewrites
}

struct Clinic<'o> {
    options: &'o Options,
    trials: usize,
}

impl Clinic<'_> {
    /// Tries the patients' cures together, since one resource may move only if another that it refers to does.
    fn treat(
        &mut self,
        rewrites: &Rewrites,
        before: &Outcome,
        mut waiting: Vec<Patient<'_>>,
    ) -> Result<Option<Rewrites>, Error> {
        while !waiting.is_empty() && self.trials < MAX_TRIALS {
            self.trials += 1;
            let mut tried = compatible(&mut waiting);
            let cured = with_cures(rewrites, &tried);
            let (_, after) = check_with(self.options, &cured)?;
            let trial = Trial::new(before, &after);
            let verdicts: Vec<Verdict> = tried
                .iter()
                .map(|patient| trial.judge(&patient.renamings))
                .collect();
            let Some(&worst) = verdicts.iter().max() else {
                break;
            };
            if worst == Verdict::Moved {
                return Ok(Some(cured));
            }
            for (patient, verdict) in tried.iter_mut().zip(verdicts) {
                // The others may fail only for that reason.
                match verdict {
                    _ if verdict != worst => {}
                    Verdict::StillHarmed => patient.cures.clear(),
                    _ => drop(patient.cures.pop()),
                }
            }
            tried.retain(|patient| !patient.cures.is_empty());
            waiting.splice(..0, tried);
        }
        Ok(None)
    }
}

/// Must run inside [`super::on_workers`].
pub(super) fn add_cures(options: &Options, mut rewrites: Rewrites) -> Result<Rewrites, Error> {
    let mut clinic = Clinic { options, trials: 0 };
    loop {
        let (workspace, before) = check_with(options, &rewrites)?;
        let patients = patients(&workspace, &before);
        let mut cured = clinic.treat(&rewrites, &before, patients.clone())?;
        // One cure that the tool rejects can fail a whole stack, and with it cures that are right.
        for patient in patients.iter().filter(|_| patients.len() > 1) {
            if cured.is_none() {
                cured = clinic.treat(&rewrites, &before, vec![patient.clone()])?;
            }
        }
        match cured {
            Some(cured) => rewrites = cured,
            None => return Ok(rewrites),
        }
    }
}
