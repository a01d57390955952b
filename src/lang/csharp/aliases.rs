//! Writes aliases among the options of a constructor's call.

use crate::ir::Insertion;
use crate::lang::aliases::{Alias, AliasSyntax, Call, EarlierParent, Signature};
use crate::lang::brackets::append;
use crate::lang::typed::classes::lower::child_of_kind;
use crate::syntax::{Node, children};

pub(super) struct Aliases;

fn arguments<'t>(call: &Call<'t>) -> Vec<Node<'t>> {
    children(call.arguments)
        .into_iter()
        .filter_map(|argument| children(argument).pop())
        .collect()
}

/// The value that an initialiser gives a member.
fn member<'t>(call: &Call<'t>, creation: Node<'t>, name: &str) -> Option<Node<'t>> {
    let is_it = |step: &Node<'t>| {
        step.child_by_field_name("left")
            .is_some_and(|left| call.text(left) == name)
    };
    children(child_of_kind(creation, "initializer_expression")?)
        .into_iter()
        .find(is_it)?
        .child_by_field_name("right")
}

fn write(alias: &Alias) -> String {
    let mut parts = Vec::new();
    parts.extend(alias.name.as_ref().map(|name| format!("Name = {name}")));
    parts.extend(alias.token.as_ref().map(|token| format!("Type = {token}")));
    parts.extend(alias.parent.as_ref().map(|parent| match parent {
        EarlierParent::Root => "NoParent = true".to_owned(),
        EarlierParent::Code(code) => format!("Parent = {code}"),
        EarlierParent::Urn(end) => format!("ParentUrn = \"urn:pulumi:\" + Pulumi.Deployment.Instance.StackName + \"::\" + Pulumi.Deployment.Instance.ProjectName + {end}"),
    }));
    format!("new Pulumi.Alias {{ {} }}", parts.join(", "))
}

impl AliasSyntax for Aliases {
    const CALLS: &'static [&'static str] = &[
        "object_creation_expression",
        "implicit_object_creation_expression",
        "constructor_initializer",
        "base_list",
        "invocation_expression",
    ];

    fn is_of_base(call: &Call<'_>) -> bool {
        matches!(call.node.kind(), "constructor_initializer" | "base_list")
    }

    fn name<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        arguments(call).first().copied()
    }

    fn parent<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        member(call, arguments(call).pop()?, "Parent")
    }

    fn add(call: &Call<'_>, signature: Signature, aliases: &[Alias]) -> Option<Vec<Insertion>> {
        let list = aliases.iter().map(write).collect::<Vec<_>>().join(", ");
        let (option, given) = (format!("Aliases = {{ {list} }}"), arguments(call));
        let place = if signature == Signature::WithoutInputs {
            1
        } else {
            2
        };
        if call.node.kind() == "invocation_expression" {
            return None;
        }
        if given.len() <= place {
            let name = if given.len() < place || call.text(call.arguments).contains("args:") {
                "options: "
            } else {
                ""
            };
            return Some(append(
                call.file,
                call.arguments,
                &format!("{name}new() {{ {option} }}"),
            ));
        }
        let options = *given.last()?;
        if let Some(written) = member(call, options, "Aliases") {
            return matches!(
                written.kind(),
                "initializer_expression" | "collection_expression"
            )
            .then(|| append(call.file, written, &list));
        }
        if options.kind().ends_with("object_creation_expression") {
            return Some(match child_of_kind(options, "initializer_expression") {
                Some(initialiser) => append(call.file, initialiser, &option),
                None => vec![Insertion::new(
                    options.end_byte(),
                    format!(" {{ {option} }}"),
                )],
            });
        }
        // The two classes of options have a `Merge` each, and only the variable's declaration tells which it is.
        let name = call.text(options);
        let is_declared_as = |class: &&str| {
            [
                format!("{class} {name}"),
                format!("{class}? {name}"),
                format!("{name} = new {class}"),
            ]
            .iter()
            .any(|words| call.file.text.contains(words))
        };
        let [class] = ["CustomResourceOptions", "ComponentResourceOptions"]
            .into_iter()
            .filter(is_declared_as)
            .collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(vec![
            Insertion::new(options.start_byte(), format!("Pulumi.{class}.Merge(")),
            Insertion::new(options.end_byte(), format!(", new() {{ {option} }})")),
        ])
    }
}
