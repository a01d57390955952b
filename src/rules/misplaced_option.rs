use crate::finding::{Change, Finding, Rule, Severity};
use crate::model::{Language, Misplaced, Misplacement, Program};

pub fn check(program: &Program, misplaced: &Misplaced) -> Option<Finding> {
    let resource = program.resources.get(misplaced.resource)?;
    let (key, option, name) = (&misplaced.key, misplaced.option.key(), resource.describe());
    let home = match resource.language {
        Language::Yaml => "under `options`",
        Language::TypeScript => "to the resource's options, its third argument",
    };
    let (message, label, help) = match misplaced.how {
        Misplacement::AmongProperties => {
            (format!("`{key}` is among the properties of {name}"), "not a property", format!("move `{option}` {home}"))
        }
        Misplacement::OutsideOptions => (
            format!("`{key}` is outside the options of {name}"),
            "not a resource key",
            format!("move `{option}` {home}"),
        ),
        Misplacement::Misspelt => {
            (format!("`{key}` on {name} is not a resource option"), "unknown option", format!("write `{option}`"))
        }
    };
    let finding = Finding::new(
        Rule::MisplacedOption,
        Severity::Error,
        &misplaced.key_span,
        format!("{message}, so its paths are never applied"),
    );
    let finding = finding.label(label).help(help).about(resource).related(&resource.span, "on this resource");
    let is_free = resource.options.entries(misplaced.option).next().is_none();
    Some(match misplaced.how {
        Misplacement::Misspelt if is_free => {
            finding.fix(format!("Change to `{option}`"), Change::SetKey(option.into()), false)
        }
        _ => finding,
    })
}
