//! Says what deploying a Pulumi or Terraform edit does to every resource, without running the program and with no
//! credentials or state. [`plan()`] gives the steps. [`check`] gives the harmful ones as findings, and also checks
//! `ignoreChanges` and `replaceOnChanges` against provider schemas.
//!
//! ```
//! let mut options = pulint::Options::new("examples/after");
//! options.base = pulint::Base::Folder("../before".into());
//! let report = pulint::check(&options)?;
//! assert!(report.findings.iter().any(|finding| finding.rule == "create-only-edit"));
//!
//! let plan = pulint::plan(&options)?;
//! let mut steps = plan.stacks.iter().flat_map(|stack| &stack.steps);
//! assert!(steps.any(|step| step.action != pulint::Action::Update));
//! # Ok::<(), pulint::Error>(())
//! ```
//!
//! What is documented here keeps working in later releases. Hidden modules serve the project's own tools and tests.

mod assist;
mod audit;
#[doc(hidden)]
pub mod catalog;
#[doc(hidden)]
pub mod cli;
mod engine;
mod eval;
mod fix;
mod ir;
mod lang;
mod lsp;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod path;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod policy;
mod report;
mod rules;
#[doc(hidden)]
pub mod schema;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod syntax;

#[doc(hidden)]
pub use engine::PlannedStep;
pub use engine::steps::Action;
pub use engine::{Base, Options};
pub use model::finding::{ResourceName, Rule, Severity, SuppressedBy};
pub use policy::ConfigChoice;
pub use report::plan::{Cause, Plan, StackPlan, Step};
pub use report::{Finding, Fix, Location, Related, Report, Summary, Suppressed, Unchecked};

/// Why a check could not run as asked, in one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// Only the words are kept, so that the causes can change between releases.
    fn new(cause: engine::Error) -> Self {
        Self(cause.to_string())
    }
}

/// Does what `pulint check` does, and gives what `--format json` prints.
pub fn check(options: &Options) -> Result<Report, Error> {
    let outcome = options.run().map_err(Error::new)?;
    Ok(Report::new(
        &outcome,
        &options.real_folder().map_err(Error::new)?,
    ))
}

/// Like [`check`], with the steps of every stack that has an edited file.
#[doc(hidden)]
pub fn check_with_steps(options: &Options) -> Result<(Report, Vec<PlannedStep>), Error> {
    let mut options = options.clone();
    options.compares_all = true;
    let outcome = options.run().map_err(Error::new)?;
    let report = Report::new(&outcome, &options.real_folder().map_err(Error::new)?);
    let steps = outcome.stacks.into_iter().flat_map(|stack| stack.steps);
    Ok((report, steps.collect()))
}

/// The findings that decide how `pulint plan` exits, with both versions of every stack evaluated.
#[doc(hidden)]
pub fn findings_of_plan(options: &Options) -> Result<Report, Error> {
    let mut options = options.clone();
    options.plans_all = true;
    options.compares_all = true;
    check(&options)
}

/// Does what `pulint plan` does, and gives what `--format json` prints.
///
/// Every unit that the paths name is planned, even if nothing changed. A resource that has no step stays the same only
/// if its stack is [`complete`](StackPlan::complete).
pub fn plan(options: &Options) -> Result<Plan, Error> {
    let mut options = options.clone();
    options.plans_all = true;
    let outcome = options.run().map_err(Error::new)?;
    Ok(Plan::new(
        &outcome,
        &options.real_folder().map_err(Error::new)?,
    ))
}
