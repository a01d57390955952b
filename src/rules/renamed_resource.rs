use crate::model::Answer;
use crate::model::finding::{Finding, Label, Rule, Severity};
use crate::plan::Rename;
use crate::schema::facts;

pub(super) fn check(Rename { old, new }: &Rename<'_>) -> Finding {
    let holds_data = facts::holds_data(new.token());
    let (language, has_moved) = (new.language, old.name.is_same_as(&new.name));
    let (tool, outcome) = (
        language.tool().name(),
        match (old.protect, old.is_retained, holds_data) {
            // `prevent_destroy` goes away with the block that held it.
            (Answer::Yes, ..) if !language.is_terraform() => {
                "make a new one, then fail to delete the old one, which is protected"
            }
            (_, true, _) => "make a new, empty one and stop managing the old one",
            (_, _, true) => "make a new, empty one and delete the old one with its data",
            _ => "make a new one and delete the old one",
        },
    );
    let change = if has_moved {
        "has a new parent".to_owned()
    } else {
        format!("was named {}", old.name)
    };
    let (link, remedy) = if language.is_terraform() {
        let from = &old.address;
        (
            "`moved` block",
            format!(
                "a `moved` block with `from = {from}` and `to = {}`",
                new.address
            ),
        )
    } else {
        let name = (!has_moved).then(|| old.name.to_string());
        (
            "alias",
            format!(
                "`{}` to its options",
                language.alias(name.as_deref(), !old.address.parents().is_empty())
            ),
        )
    };
    let message = format!(
        "{} {change}, and no {link} says so: {tool} will {outcome}",
        new.address
    );
    let is_written_here = !has_moved && new.declaration.contains(&new.name.span);
    let span = if is_written_here {
        &new.name.span
    } else {
        &new.span
    };
    let mut finding = Finding::new(
        Rule::RenamedResource,
        if holds_data {
            Severity::Warning
        } else {
            Severity::Info
        },
        span,
        message,
    )
    .label("a new resource to the engine")
    .help(format!("to keep it, add {remedy}"))
    .about(new)
    .related(&new.name.span, "named here");
    if let Some(caller) = new
        .callers
        .first()
        .filter(|caller| !caller.text().is_empty())
    {
        finding = finding.related(caller, "through this call");
    }
    if let Some(earlier) = old.resource.filter(|_| !has_moved) {
        finding.related.push(Label {
            span: old.name.span.clone(),
            text: format!("was {}", old.name),
            is_in_base: true,
        });
        finding.secrets.extend(earlier.secret_spans());
    }
    finding
}
