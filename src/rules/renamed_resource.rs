use crate::change::Rename;
use crate::finding::{Finding, Label, Rule, Severity};
use crate::model::{Answer, Language};
use crate::schema::facts;

pub(super) fn check(Rename { old, new }: &Rename<'_>) -> Finding {
    let holds_data = facts::holds_data(new.token());
    let outcome = match (old.protect, old.is_retained, holds_data) {
        (Answer::Yes, ..) => "Pulumi will make a new one, then fail to delete the old one, which is protected",
        (_, true, _) => "Pulumi will make a new, empty one and stop managing the old one",
        (_, _, true) => "Pulumi will make a new, empty one and delete the old one with its data",
        _ => "Pulumi will make a new one and delete the old one",
    };
    let has_moved = old.name.is_same_as(&new.name);
    let (change, alias) = match (has_moved, new.language) {
        (true, _) if old.parents.is_empty() && new.language == Language::TypeScript => {
            ("has a new parent".to_owned(), "{ parent: pulumi.rootStackResource }".to_owned())
        }
        (true, _) => ("has a new parent".to_owned(), "{ parent: … }".to_owned()),
        (false, _) => (format!("was named {}", old.name), format!("{{ name: {} }}", old.name)),
    };
    let message = format!("{} {change}, and no alias says so: {outcome}", new.describe());
    let is_written_here = !has_moved && new.declaration.contains(&new.name.span);
    let span = if is_written_here { &new.name.span } else { &new.span };
    let mut finding =
        Finding::new(Rule::RenamedResource, if holds_data { Severity::Warning } else { Severity::Info }, span, message)
            .label("a new resource to the engine")
            .help(format!("to keep it, add `aliases: [{alias}]` to its options"))
            .about(new)
            .related(&new.name.span, "named here");
    if let Some(caller) = new.callers.first().filter(|caller| !caller.text().is_empty()) {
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
