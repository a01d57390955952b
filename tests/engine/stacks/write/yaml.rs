//! A program as Pulumi YAML.

use serde_json::{Map, Value, json};

use super::AWS;
use crate::stacks::program::{Alias, Declaration, Expression, Id, Program};

pub fn text(program: &Program) -> String {
    let mut text = String::from(if program.groups.is_empty() {
        ""
    } else {
        "resources:\n"
    });
    for declared in program.declarations() {
        text += &format!(
            "  {}:\n    type: {}\n",
            joined(program, &declared.name),
            declared.token
        );
        let inputs = declared
            .inputs
            .iter()
            .map(|(name, input)| (*name, value(program, input)));
        text += &section("properties", inputs.collect());
        text += &section("options", options(program, declared));
    }
    text
}

fn section(name: &str, entries: Vec<(&str, Value)>) -> String {
    let mut text = String::new();
    for (key, value) in entries {
        text += &format!("      {key}: {value}\n");
    }
    if text.is_empty() {
        text
    } else {
        format!("    {name}:\n{text}")
    }
}

fn key_of(program: &Program, id: Id) -> String {
    joined(program, &program.find(id).unwrap().name)
}

fn reference(program: &Program, id: Option<Id>) -> Option<String> {
    id.map(|id| format!("${{{}}}", key_of(program, id)))
}

fn options(program: &Program, declared: &Declaration) -> Vec<(&'static str, Value)> {
    let set = &declared.options;
    let aliases: Vec<_> = set
        .aliases
        .iter()
        .map(|each| alias(program, each))
        .collect();
    let mut entries = vec![
        (
            "version",
            json!(declared.token.contains("aws").then_some(AWS)),
        ),
        ("parent", json!(reference(program, set.parent))),
        ("provider", json!(reference(program, set.provider))),
        ("deletedWith", json!(reference(program, set.deleted_with))),
        (
            "replaceWith",
            json!(reference(program, set.replace_with).as_slice()),
        ),
        (
            "dependsOn",
            json!(reference(program, set.depends_on).as_slice()),
        ),
        ("protect", json!(set.protect)),
        ("retainOnDelete", json!(set.retain_on_delete)),
        ("deleteBeforeReplace", json!(set.delete_before_replace)),
        ("ignoreChanges", json!(set.ignore_changes)),
        ("replaceOnChanges", json!(set.replace_on_changes)),
        (
            "replacementTrigger",
            json!(
                set.replacement_trigger
                    .as_ref()
                    .map(|given| value(program, given))
            ),
        ),
        (
            "import",
            json!(set.import.as_ref().map(|given| value(program, given))),
        ),
        ("aliases", json!(aliases)),
    ];
    entries.retain(|(_, value)| !value.is_null() && *value != json!([]));
    entries
}

fn alias(program: &Program, alias: &Alias) -> Value {
    if !alias.urn.is_empty() {
        return joined(program, &alias.urn).into();
    }
    let mut entries = Map::new();
    for (key, value) in [
        (
            "name",
            json!((!alias.name.is_empty()).then(|| joined(program, &alias.name))),
        ),
        ("stack", json!(alias.stack)),
        ("parent", json!(reference(program, alias.parent))),
        ("noParent", json!(alias.no_parent.then_some(true))),
    ] {
        if !value.is_null() {
            entries.insert(key.into(), value);
        }
    }
    entries.into()
}

fn joined(program: &Program, parts: &[Expression]) -> String {
    parts
        .iter()
        .map(|part| value(program, part).as_str().unwrap().to_owned())
        .collect()
}

fn value(program: &Program, expression: &Expression) -> Value {
    match expression {
        Expression::Literal(literal) => literal.clone(),
        Expression::Setting(name) => format!("${{{name}}}").into(),
        // Without loops, the stack is the only one.
        Expression::Local(_) => "${pulumi.stack}".into(),
        Expression::Output { of, name } => format!("${{{}.{name}}}", key_of(program, *of)).into(),
        Expression::Text { parts, .. } => joined(program, parts).into(),
        Expression::Applied { .. } => panic!("YAML has no functions"),
        Expression::Map(entries) => entries
            .iter()
            .map(|(key, entry)| (*key, value(program, entry)))
            .collect(),
    }
}
