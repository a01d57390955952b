//! Writes aliases among the options of a constructor's call.

use crate::ir::{Insertion, PULUMI_SDK};
use crate::lang::aliases::{Alias, AliasSyntax, Call, EarlierParent, Signature};
use crate::lang::brackets::append;
use crate::syntax::{self, Node, children};

pub(super) struct Aliases;

fn callee<'c>(call: &'c Call<'_>, node: Node<'_>) -> &'c str {
    node.child_by_field_name("function")
        .map_or("", |callee| call.text(callee))
}

/// A function that takes the context has imported the SDK.
fn name_of_sdk<'c>(call: &'c Call<'_>) -> Option<&'c str> {
    let mut name = None;
    syntax::walk(call.root, |node| {
        if node.kind() == "import_spec"
            && let Some(path) = node
                .child_by_field_name("path")
                .map(|path| call.text(path).trim_matches('"'))
            && path.ends_with("/pulumi")
            && super::resolve::sdk_package(path).is_some_and(|(package, _)| package == PULUMI_SDK)
        {
            name = Some(
                node.child_by_field_name("name")
                    .map_or("pulumi", |own| call.text(own)),
            );
        }
        matches!(
            node.kind(),
            "source_file" | "import_declaration" | "import_spec_list"
        )
    });
    name.filter(|name| !matches!(*name, "." | "_"))
}

fn write(alias: &Alias, sdk: &str, context: &str) -> String {
    let mut parts = Vec::new();
    parts.extend(
        alias
            .name
            .as_ref()
            .map(|name| format!("Name: {sdk}.String({name})")),
    );
    parts.extend(
        alias
            .token
            .as_ref()
            .map(|token| format!("Type: {sdk}.String({token})")),
    );
    parts.extend(alias.parent.as_ref().map(|parent| match parent {
        EarlierParent::Root => format!("NoParent: {sdk}.Bool(true)"),
        EarlierParent::Code(code) => format!("Parent: {code}"),
        EarlierParent::Urn(end) => {
            format!("ParentURN: {sdk}.URN(\"urn:pulumi:\" + {context}.Stack() + \"::\" + {context}.Project() + {end})")
        }
    }));
    format!("{{{}}}", parts.join(", "))
}

impl AliasSyntax for Aliases {
    const CALLS: &'static [&'static str] = &["call_expression"];

    fn is_of_base(call: &Call<'_>) -> bool {
        callee(call, call.node).contains(".RegisterComponentResource")
    }

    fn name<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        children(call.arguments).get(1).copied()
    }

    fn parent<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        let mut options = children(call.arguments).into_iter();
        let option = options.rfind(|option| callee(call, *option).ends_with(".Parent"))?;
        children(option.child_by_field_name("arguments")?).pop()
    }

    fn add(call: &Call<'_>, signature: Signature, aliases: &[Alias]) -> Option<Vec<Insertion>> {
        let (sdk, arguments) = (name_of_sdk(call)?, children(call.arguments));
        let context = match signature {
            Signature::Resource => call.text(*arguments.first()?),
            Signature::Base => callee(call, call.node).rsplit_once('.')?.0,
            Signature::WithoutInputs => return None,
        };
        let list: Vec<String> = aliases
            .iter()
            .map(|alias| write(alias, sdk, context))
            .collect();
        let option = format!("{sdk}.Aliases([]{sdk}.Alias{{{}}})", list.join(", "));
        let last = *arguments.last()?;
        if last.kind() != "variadic_argument" {
            return Some(append(call.file, call.arguments, &option));
        }
        // Appending to the slice itself could write into an array that others share.
        Some(vec![
            Insertion::new(
                last.start_byte(),
                format!("append([]{sdk}.ResourceOption{{{option}}}, "),
            ),
            Insertion::new(last.end_byte(), ")..."),
        ])
    }
}
