//! Finds units, evaluates them in parallel, and gathers what the rules say.

mod approving;
mod base;
mod cures;
mod edits;
mod error;
mod fixing;
mod index;
mod layout;
mod live;
mod option_checks;
mod options;
mod outcome;
mod own_ignores;
mod project;
mod review;
mod run;
mod scan;
pub mod steps;
mod targets;
mod units;
mod unread_project;
mod unstable;
mod walk;
mod workers;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use self::approving::{ApprovingError, approve};
use self::base::Revision;
pub use self::base::{Base, BaseError, EditCheck, Skip, Versions, may_matter};
pub use self::edits::{Exposure, PlannedStack, PlannedStep};
pub use self::error::Error;
pub use self::fixing::rewrites;
pub use self::index::Index;
pub use self::live::{Live, steering_files};
pub use self::options::Options;
pub use self::outcome::Outcome;
pub use self::run::Evaluated;
use self::run::Run;
pub use self::targets::Targets;
pub use self::unread_project::may_be_unread_code;
pub use self::walk::is_searched;
pub use self::workers::on_workers;
pub use self::workspace::{Workspace, catalog};
use crate::catalog::Catalog;
use crate::ir::{Loader, ModuleCache};
use crate::lang;
use crate::model::finding::Rule;
use crate::model::{CliVersion, Unchecked};
use crate::source::{Files, Span};

/// What stays the same from one check to the next.
pub struct Session {
    pub catalog: Catalog,
    pub modules: Arc<ModuleCache>,
    /// From a flag. It wins over what the configuration, a state or a project says.
    pub cli: Option<CliVersion>,
    pub stack: Option<String>,
    /// From `--var-file`, weakest first.
    pub variable_files: Vec<PathBuf>,
    /// Every unit is planned, and not only those that an edit reaches. Paths in options are not checked.
    pub plans_all: bool,
    /// Both versions are evaluated even of what no edit is seen to reach.
    pub compares_all: bool,
    /// Finding unstable inputs evaluates whole programs, which is wasted if the flags leave their rule out.
    pub finds_unstable: bool,
}

impl Session {
    fn loader(&self, files: Arc<dyn Files>) -> Loader {
        let catalog = self.catalog.for_version(&files);
        Loader::new(files, catalog, Arc::clone(&self.modules), lang::frontends())
    }

    /// Must run inside [`on_workers`].
    fn analyse(
        &self,
        targets: &Targets,
        versions: &Versions,
        index: &Index,
        loader: &Loader,
    ) -> Result<Outcome, Error> {
        let run = Run::new(self, targets, index, loader, versions.state.as_ref());
        let evaluate_options = || {
            if self.plans_all {
                Vec::new()
            } else {
                run.evaluate_options()
            }
        };
        let ((evaluated, unstable), edits) = rayon::join(
            || rayon::join(evaluate_options, || run.check_unstable()),
            || run.check_edits(versions),
        );
        let edits = edits?;
        let mut outcome = run.check_options(&evaluated, &edits.history);
        let resized: FxHashSet<&Span> = edits
            .findings
            .iter()
            .filter(|finding| finding.rule == Rule::ListResized)
            .flat_map(|finding| &finding.related)
            .map(|label| &label.span)
            .collect();
        outcome.findings.retain(|finding| {
            finding.rule != Rule::WildcardOnList || !resized.contains(&finding.span)
        });
        outcome.findings.extend(edits.findings);
        outcome.findings.extend(unstable);
        outcome
            .findings
            .sort_by(|a, b| (&a.span, a.rule, &a.message).cmp(&(&b.span, b.rule, &b.message)));
        outcome.findings.dedup_by(|a, b| {
            let is_repeat = (&a.span, a.rule) == (&b.span, b.rule)
                && (a.message == b.message || a.rule == Rule::MisplacedOption);
            // Two projects may make different edits through one line.
            if is_repeat {
                b.edits.append(&mut a.edits);
                b.steps.append(&mut a.steps);
                if b.version_1_words.is_none() {
                    b.version_1_words = a.version_1_words.take();
                }
            }
            is_repeat
        });
        outcome.unchecked.extend(edits.unchecked);
        Unchecked::sort(&mut outcome.unchecked);
        Unchecked::dedup(&mut outcome.unchecked);
        outcome.stacks = edits.stacks;
        outcome.edits = versions.edit_check.clone();
        Ok(outcome)
    }
}
