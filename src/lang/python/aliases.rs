//! Writes aliases into the options of a constructor's call.

use crate::ir::Insertion;
use crate::lang::aliases::{Alias, AliasSyntax, Call, EarlierParent, Signature};
use crate::lang::brackets::append;
use crate::syntax::{Node, children};

pub(super) struct Aliases;

fn keyword<'t>(call: &Call<'t>, arguments: Node<'t>, key: &str) -> Option<Node<'t>> {
    for argument in children(arguments) {
        if argument.kind() == "keyword_argument"
            && call.text(argument.child_by_field_name("name")?) == key
        {
            return argument.child_by_field_name("value");
        }
    }
    None
}

fn positional<'t>(call: &Call<'t>) -> Vec<Node<'t>> {
    let mut arguments = children(call.arguments);
    arguments
        .retain(|argument| !matches!(argument.kind(), "keyword_argument" | "dictionary_splat"));
    arguments
}

fn has_splat(arguments: Node<'_>) -> bool {
    children(arguments)
        .iter()
        .any(|argument| argument.kind().ends_with("splat"))
}

/// The arguments of `ResourceOptions(…)`.
fn written_options<'t>(call: &Call<'t>, options: Node<'t>) -> Option<Node<'t>> {
    let class = options.child_by_field_name("function")?;
    options
        .child_by_field_name("arguments")
        .filter(|_| call.text(class).ends_with("ResourceOptions"))
}

/// A provider's class takes them second or third, so the second argument counts only if it looks like options.
fn options<'t>(call: &Call<'t>, signature: Signature) -> Option<Node<'t>> {
    let arguments = positional(call);
    let by_position = match signature {
        Signature::Base => arguments.get(3),
        Signature::WithoutInputs => arguments.get(1),
        Signature::Resource => arguments.get(2).or(arguments.get(1).filter(|second| {
            let text = call.text(**second);
            let head = text.split('(').next().unwrap_or(text);
            !head.starts_with('{') && !head.ends_with("Args") && head.to_lowercase().contains("opt")
        })),
    };
    keyword(call, call.arguments, "opts").or(by_position.copied())
}

/// The name under which the file has the SDK as a whole.
fn name_of_sdk<'c>(call: &'c Call<'_>) -> Option<&'c str> {
    for statement in children(call.root) {
        if statement.kind() != "import_statement" || statement.start_byte() > call.node.start_byte()
        {
            continue;
        }
        for import in children(statement) {
            if call.text(import.child_by_field_name("name").unwrap_or(import)) == "pulumi" {
                return Some(call.text(import.child_by_field_name("alias").unwrap_or(import)));
            }
        }
    }
    None
}

/// It follows the docstring and the imports from `__future__`, which must come first.
fn import_of_sdk(call: &Call<'_>) -> Option<Insertion> {
    let statements = children(call.root);
    let imports = || {
        statements.iter().filter(|statement| {
            matches!(
                statement.kind(),
                "import_statement" | "import_from_statement"
            )
        })
    };
    let next = imports()
        .find(|import| call.text(**import).contains("pulumi"))
        .or(imports().next())?;
    (next.start_byte() < call.node.start_byte())
        .then(|| Insertion::new(next.start_byte(), "import pulumi\n"))
}

fn write(alias: &Alias, sdk: &str) -> String {
    let mut parts = Vec::new();
    parts.extend(alias.name.as_ref().map(|name| format!("name={name}")));
    parts.extend(alias.token.as_ref().map(|token| format!("type_={token}")));
    parts.extend(alias.parent.as_ref().map(|parent| match parent {
        EarlierParent::Root => format!("parent={sdk}.ROOT_STACK_RESOURCE"),
        EarlierParent::Code(code) => format!("parent={code}"),
        EarlierParent::Urn(end) => {
            format!("parent=f\"urn:pulumi:{{{sdk}.get_stack()}}::{{{sdk}.get_project()}}\" + {end}")
        }
    }));
    format!("{sdk}.Alias({})", parts.join(", "))
}

/// `None` where the options may have aliases that are not written here.
fn add_to_literal(call: &Call<'_>, options: Node<'_>, list: &str) -> Option<Vec<Insertion>> {
    let arguments = written_options(call, options)?;
    match keyword(call, arguments, "aliases") {
        Some(aliases) => (aliases.kind() == "list").then(|| append(call.file, aliases, list)),
        None if has_splat(arguments) => None,
        None => Some(append(call.file, arguments, &format!("aliases=[{list}]"))),
    }
}

impl AliasSyntax for Aliases {
    const CALLS: &'static [&'static str] = &["call"];

    fn is_of_base(call: &Call<'_>) -> bool {
        (call.node.child_by_field_name("function"))
            .is_some_and(|callee| call.text(callee).ends_with(".__init__"))
    }

    fn name<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        let by_keyword = |key| keyword(call, call.arguments, key);
        (positional(call).first().copied())
            .or_else(|| by_keyword("resource_name"))
            .or_else(|| by_keyword("name"))
    }

    fn parent<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        let written = written_options(call, options(call, Signature::Resource)?)?;
        keyword(call, written, "parent")
    }

    fn add(call: &Call<'_>, signature: Signature, aliases: &[Alias]) -> Option<Vec<Insertion>> {
        if positional(call)
            .iter()
            .any(|argument| argument.kind() == "list_splat")
        {
            return None;
        }
        let known = name_of_sdk(call);
        let sdk = known.unwrap_or("pulumi");
        let list: Vec<String> = aliases.iter().map(|alias| write(alias, sdk)).collect();
        let list = list.join(", ");
        let own = format!("{sdk}.ResourceOptions(aliases=[{list}])");
        let mut insertions = match options(call, signature) {
            // They may come with `**arguments`.
            None if has_splat(call.arguments) => return None,
            None => append(call.file, call.arguments, &format!("opts={own}")),
            Some(options) => add_to_literal(call, options, &list).unwrap_or_else(|| {
                vec![
                    Insertion::new(
                        options.start_byte(),
                        format!("{sdk}.ResourceOptions.merge("),
                    ),
                    Insertion::new(options.end_byte(), format!(", {own})")),
                ]
            }),
        };
        if known.is_none() {
            insertions.push(import_of_sdk(call)?);
        }
        Some(insertions)
    }
}
