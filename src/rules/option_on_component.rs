//! `option-on-component`: a path on a component that passes it to no child.

use super::paths::{Use, Verdict};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, PathDoubt, Role, Route};

/// Why a path on a component may reach a child that cannot be seen.
pub(super) fn doubt(on: &Use<'_>) -> Option<PathDoubt> {
    let option = on.entry.option;
    let component = on.resource.address.clone();
    match on.resource.role {
        Role::LocalComponent { is_followed: false } => Some(PathDoubt::OptionsHandedOn(component)),
        Role::PackagedComponent { forwards, .. } if on.entry.route == Route::Direct => {
            match forwards[option as usize] {
                Answer::Yes => Some(PathDoubt::Forwarded(component)),
                Answer::Maybe => Some(PathDoubt::MayBeForwarded { component, option }),
                Answer::No => None,
            }
        }
        _ => None,
    }
}

/// For a string that reaches components and nothing else.
pub(super) fn check(uses: &[Use<'_>]) -> Verdict {
    if let Some(doubt) = uses.iter().find_map(doubt) {
        return Verdict::Unchecked(doubt);
    }
    let Some(on) = uses.first() else {
        return Verdict::Fine;
    };
    if on.entry.has_escaped {
        return Verdict::Unchecked(PathDoubt::Escaped);
    }
    let text = &on.entry.text;
    let option = on.resource.language.option(on.entry.option);
    let component = &on.resource.address;
    let (message, help) = if on.entry.route == Route::Transformation {
        let message = format!(
            "`transformations` never reach the children of {component}, which a plugin makes, so `{text}` is lost and {}",
            on.loss()
        );
        (
            message,
            "use `transforms`, which the engine applies to those children too".to_owned(),
        )
    } else {
        let message = format!(
            "{component} is a component that does not pass `{option}` to its children, so `{text}` is lost and {}",
            on.loss()
        );
        let own_code = if matches!(on.resource.role, Role::LocalComponent { .. }) {
            "pass the options on inside the component, or "
        } else {
            ""
        };
        (
            message,
            format!(
                "{own_code}set `{option}` on the child from `transforms`, testing for the child's type"
            ),
        )
    };
    let finding = Finding::new(
        Rule::OptionOnComponent,
        Severity::Warning,
        &on.entry.span,
        message,
    )
    .label("reaches no child")
    .help(help);
    on.locate(finding).into()
}
