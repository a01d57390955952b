//! Writes aliases into the options of a constructor's call.

use crate::ir::{Insertion, PULUMI_SDK};
use crate::lang::aliases::{Alias, AliasSyntax, Call, EarlierParent, Signature};
use crate::lang::brackets::append;
use crate::source::paths;
use crate::syntax::{self, Node, children};

pub(super) struct Aliases;

fn field<'t>(call: &Call<'t>, object: Node<'t>, key: &str) -> Option<Node<'t>> {
    for member in children(object).into_iter().rev() {
        let name = member.child_by_field_name("key").unwrap_or(member);
        if call.text(name).trim_matches(['"', '\'']) == key {
            return member.child_by_field_name("value").or(Some(member));
        }
    }
    None
}

/// The name under which the file has the SDK as a whole.
fn name_of_sdk<'t>(call: &Call<'t>) -> Option<Node<'t>> {
    let mut name = None;
    for statement in children(call.root) {
        let text = call.text(statement);
        let names_sdk = ['"', '\'']
            .iter()
            .any(|quote| text.contains(&format!("{quote}{PULUMI_SDK}{quote}")));
        if !names_sdk || text.starts_with("import type") {
            continue;
        }
        syntax::walk(statement, |node| {
            let is_whole = node.parent().is_some_and(|parent| match parent.kind() {
                "namespace_import" | "import_require_clause" => true,
                "variable_declarator" => {
                    call.text(parent).ends_with(')') && call.text(parent).contains(PULUMI_SDK)
                }
                _ => false,
            });
            if node.kind() == "identifier" && is_whole {
                name = name.or(Some(node));
            }
            !matches!(node.kind(), "statement_block" | "class_body")
        });
    }
    name
}

fn import_of_sdk(call: &Call<'_>) -> Option<Insertion> {
    let statements = children(call.root);
    let first_import = statements
        .iter()
        .find(|statement| statement.kind() == "import_statement");
    if first_import.is_some() || paths::file_name(&call.file.path).ends_with("ts") {
        let at = first_import.or(statements.first())?.start_byte();
        return Some(Insertion::new(
            at,
            format!("import * as pulumi from \"{PULUMI_SDK}\";\n"),
        ));
    }
    let first = statements
        .iter()
        .find(|statement| call.text(**statement).contains("require("))?;
    Some(Insertion::new(
        first.start_byte(),
        format!("const pulumi = require(\"{PULUMI_SDK}\");\n"),
    ))
}

fn write(alias: &Alias, sdk: &str) -> String {
    let mut parts = Vec::new();
    parts.extend(alias.name.as_ref().map(|name| format!("name: {name}")));
    parts.extend(alias.token.as_ref().map(|token| format!("type: {token}")));
    parts.extend(alias.parent.as_ref().map(|parent| match parent {
        EarlierParent::Root => format!("parent: {sdk}.rootStackResource"),
        EarlierParent::Code(code) => format!("parent: {code}"),
        EarlierParent::Urn(end) => {
            format!("parent: `urn:pulumi:${{{sdk}.getStack()}}::${{{sdk}.getProject()}}` + {end}")
        }
    }));
    format!("{{ {} }}", parts.join(", "))
}

/// `None` where the options may have aliases that are not written here, which a new field would replace.
fn add_to_literal(call: &Call<'_>, options: Node<'_>, list: &str) -> Option<Vec<Insertion>> {
    if options.kind() != "object" {
        return None;
    }
    match field(call, options, "aliases") {
        Some(aliases) => (aliases.kind() == "array").then(|| append(call.file, aliases, list)),
        None if children(options)
            .iter()
            .any(|member| member.kind() == "spread_element") =>
        {
            None
        }
        None => Some(append(call.file, options, &format!("aliases: [{list}]"))),
    }
}

impl AliasSyntax for Aliases {
    const CALLS: &'static [&'static str] = &["new_expression", "call_expression"];

    fn is_of_base(call: &Call<'_>) -> bool {
        (call.node.child_by_field_name("function")).is_some_and(|callee| callee.kind() == "super")
    }

    fn name<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        children(call.arguments).first().copied()
    }

    fn parent<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        field(call, *children(call.arguments).get(2)?, "parent")
    }

    fn add(call: &Call<'_>, signature: Signature, aliases: &[Alias]) -> Option<Vec<Insertion>> {
        let position = match signature {
            Signature::WithoutInputs => 1,
            Signature::Resource => 2,
            Signature::Base => 3,
        };
        let arguments = children(call.arguments);
        if arguments
            .iter()
            .any(|argument| argument.kind() == "spread_element")
        {
            return None;
        }
        let known = name_of_sdk(call);
        let sdk = known.map_or("pulumi", |name| call.text(name));
        let list: Vec<String> = aliases.iter().map(|alias| write(alias, sdk)).collect();
        let list = list.join(", ");
        let own = format!("{{ aliases: [{list}] }}");
        let mut uses_sdk = (aliases.iter()).any(|alias| {
            matches!(
                alias.parent,
                Some(EarlierParent::Root | EarlierParent::Urn(_))
            )
        });
        let mut insertions = match arguments.get(position) {
            None => {
                let missing = "{}, ".repeat(position - arguments.len());
                append(call.file, call.arguments, &format!("{missing}{own}"))
            }
            Some(options) => add_to_literal(call, *options, &list).unwrap_or_else(|| {
                uses_sdk = true;
                vec![
                    Insertion::new(options.start_byte(), format!("{sdk}.mergeOptions(")),
                    Insertion::new(options.end_byte(), format!(", {own})")),
                ]
            }),
        };
        match known {
            None if uses_sdk => insertions.push(import_of_sdk(call)?),
            // It would be read before it is set.
            Some(name) if uses_sdk && name.start_byte() > call.node.start_byte() => return None,
            _ => {}
        }
        Some(insertions)
    }
}
