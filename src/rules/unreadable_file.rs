//! `unreadable-file`: a file, or a part of one, that cannot be read or parsed.

use crate::model::Problem;
use crate::model::finding::{Finding, Rule, Severity};

pub fn check(problem: &Problem) -> Finding {
    let extent = if problem.is_partial {
        "part of this file is not checked"
    } else {
        "this file is not checked"
    };
    let help = problem
        .help
        .as_deref()
        .unwrap_or("mend the file, or exclude it if it is not part of a program");
    Finding::new(
        Rule::UnreadableFile,
        Severity::Error,
        &problem.span,
        format!("{extent}: {}", problem.cause),
    )
    .help(help)
}
