use crate::model::finding::{Change, Finding, Rule, Severity};
use crate::model::{Misplaced, Misplacement, OptionName, Program};

pub fn check(program: &Program, misplaced: &Misplaced) -> Option<Finding> {
    let resource = program.resources.get(misplaced.resource)?;
    let (language, name) = (resource.language, &resource.address);
    let (option, home) = (language.option(misplaced.option), language.home_of_options);
    // A front end may have given the key the engine's spelling.
    let written = Some(misplaced.key_span.text().trim_matches(['"', '\'']))
        .filter(|key| OptionName::resembling(key).is_some());
    let key = written.unwrap_or(&misplaced.key);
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
    let finding = Finding::new(
        Rule::MisplacedOption,
        Severity::Error,
        &misplaced.key_span,
        format!("{message}, so its paths are never applied"),
    );
    let finding = finding
        .label(label)
        .help(help)
        .about(resource)
        .related(&resource.span, "on this resource");
    let is_free = resource.options.entries(misplaced.option).next().is_none();
    Some(match misplaced.how {
        Misplacement::Misspelt if is_free => finding.fix(
            format!("Change to `{option}`"),
            Change::SetKey(option.into()),
            false,
        ),
        _ => finding,
    })
}
