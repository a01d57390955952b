//! What each finding claims, held against what the engine did.

use pulint::path::{PropertyPath, Step};
use serde_json::Value;

use crate::table::{Case, Outcome, merged};

const TELLING_RULES: [&str; 4] = [
    "replacing-edit",
    "create-only-edit",
    "renamed-resource",
    "deleted-resource",
];

fn at<'v>(mut value: &'v Value, path: &str) -> &'v Value {
    for step in PropertyPath::parse(path).unwrap().0 {
        value = match step {
            Step::Key(key) => &value[key],
            Step::Index(index) => &value[index as usize],
            Step::Wildcard => panic!("{path} names no one place"),
        };
    }
    value
}

fn text<'v>(finding: &'v Value, key: &str) -> &'v str {
    finding[key].as_str().unwrap_or_default()
}

/// A finding that says that the update fails, or may.
fn foretells_failure(finding: &Value) -> bool {
    let message = text(finding, "message");
    text(finding, "rule") != "wildcard-on-list" && message.contains("fail")
}

pub fn disagreement(
    case: &Case,
    outcome: &Outcome,
    findings: &[&Value],
    has_unchecked: bool,
    knows_cli: bool,
) -> Option<String> {
    let (calls, kept) = match outcome {
        Outcome::Failed(_) if findings.iter().any(|finding| foretells_failure(finding)) => {
            return None;
        }
        Outcome::Failed(cause) => return Some(format!("the failure ({cause}) is not predicted")),
        Outcome::Deployed(calls, kept) => (calls, kept),
    };
    let (written, is_replaced) = (case.inputs(true), calls.contains("create"));
    let stored = merged(&written, kept);
    let holds = |finding: &Value| {
        let (message, path) = (text(finding, "message"), text(finding, "path"));
        match text(finding, "rule") {
            "malformed-path" if message.contains("next update") => {
                calls == "same" || case.rename.as_deref() == Some("bare")
            }
            _ if finding["severity"] == "error"
                && foretells_failure(finding)
                && !message.contains("before Pulumi CLI") =>
            {
                false
            }
            "malformed-path"
            | "unknown-property"
            | "shape-mismatch"
            | "computed-ignore"
            | "option-on-component" => {
                if case.ignore == [path] {
                    kept.is_empty()
                } else {
                    case.replace == [path] && !replaces_by_option(case, is_replaced)
                }
            }
            "replacing-edit" if message.contains("may replace") => true,
            "replacing-edit" => {
                is_replaced && (!message.contains("deleted before") || calls.starts_with("delete"))
            }
            "create-only-edit" => {
                !knows_cli && message.contains("3.229") || message.contains("unless another")
            }
            "renamed-resource" | "deleted-resource" => {
                case.rename.is_some() && calls == "create,delete" && !message.contains("fail")
            }
            "ignored-edit" => {
                at(&stored, path) == at(&case.old, path) && at(&stored, path) != at(&written, path)
            }
            "list-resized" if message.contains("ignores nothing") => {
                case.ignore.len() > 1 || kept.is_empty()
            }
            "list-resized" => {
                shifts_happened(message, &stored) && (!knows_cli || message.contains("receives"))
            }
            "conflicting-options" => case.ignore.len() == 1,
            "wildcard-on-list" | "unset-ignore" => true,
            other => panic!("no claim is known for {other}"),
        }
    };
    if let Some(wrong) = findings.iter().find(|finding| !holds(finding)) {
        return Some(format!("the engine contradicts {}", wrong["rule"]));
    }
    let is_told = findings
        .iter()
        .any(|finding| TELLING_RULES.contains(&text(finding, "rule")));
    // No rule speaks of a replacement that the program asks for. Its action is judged.
    let must_be_told =
        is_replaced && (case.replace.is_empty() || case.rename.as_deref() == Some("bare"));
    if must_be_told && !is_told && !has_unchecked {
        return Some("a replacement looks clean".into());
    }
    None
}

/// Only types whose schema replaces on nothing show that the option did it.
fn replaces_by_option(case: &Case, is_replaced: bool) -> bool {
    let schema: Value = serde_json::from_str(include_str!("recorded/acme.json")).unwrap();
    let types = schema["types"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(token, _)| token.starts_with(&case.token));
    let own = format!(
        "{} {:?}",
        schema["resources"][&case.token],
        types.collect::<Vec<_>>()
    );
    is_replaced
        && case.rename.is_none()
        && case.token.starts_with("acme")
        && !own.contains("eplaceOnChanges")
}

/// The message has "`LIST` of …", then "entry N … receives VALUE from …" for each shift.
fn shifts_happened(message: &str, stored: &Value) -> bool {
    let list = at(stored, message.split('`').nth(1).unwrap());
    let parts: Vec<&str> = message.split(" receives ").collect();
    parts.windows(2).all(|pair| {
        let position = pair[0]
            .rsplit("entry ")
            .next()
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse::<usize>()
            .unwrap();
        let received = pair[1].split(" from ").next().unwrap();
        !received.starts_with('"') || list[position].to_string().contains(received)
    })
}
