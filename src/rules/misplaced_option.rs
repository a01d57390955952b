//! `misplaced-option`: an option that is misspelt, or written where the tool does not look for it.

use crate::model::finding::{Change, Finding, Rule, Severity};
use crate::model::{Misplaced, Misplacement, OptionName, Program};

pub fn check(program: &Program, misplaced: &Misplaced) -> Option<Finding> {
    let resource = program.resources.get(misplaced.resource)?;
    let name = &resource.address;
    let option = resource.language.option(misplaced.option);
    let home = resource.language.home_of_options;
    // A front end may have given the key the engine's spelling.
    let written = misplaced.key_span.text().trim_matches(['"', '\'']);
    let key = match OptionName::resembling(written) {
        Some(_) => written,
        None => &misplaced.key,
    };
    let (message, label, help) = match misplaced.how {
        Misplacement::AmongProperties => (
            format!("`{key}` is among the properties of {name}"),
            "not a property",
            format!("move `{option}` {home}"),
        ),
        Misplacement::OutsideOptions => (
            format!("`{key}` is outside the options of {name}"),
            "not a resource key",
            format!("move `{option}` {home}"),
        ),
        Misplacement::Misspelt => (
            format!("`{key}` on {name} is not a resource option"),
            "unknown option",
            format!("write `{option}`"),
        ),
    };
    let message = format!("{message}, so its paths are never applied");
    let mut finding = Finding::new(
        Rule::MisplacedOption,
        Severity::Error,
        &misplaced.key_span,
        message,
    )
    .label(label)
    .help(help)
    .about(resource)
    .related(&resource.span, "on this resource");
    let is_free = resource.options.entries(misplaced.option).next().is_none();
    if misplaced.how == Misplacement::Misspelt && is_free {
        finding = finding.fix(
            format!("Change to `{option}`"),
            Change::SetKey(option.into()),
            false,
        );
    }
    Some(finding)
}
