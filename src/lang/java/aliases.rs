//! Writes aliases into the builder of a constructor's options.

use crate::ir::Insertion;
use crate::lang::aliases::{Alias, AliasSyntax, Call, EarlierParent, Signature};
use crate::lang::brackets::append;
use crate::syntax::{Node, children};

pub(super) struct Aliases;

/// The call of a method in a chain that starts with `builder()`.
fn link<'t>(call: &Call<'t>, chain: Node<'t>, name: &str) -> Option<Node<'t>> {
    let mut links = std::iter::successors(Some(chain), |link| link.child_by_field_name("object"));
    links.find(|link| {
        link.kind() == "method_invocation"
            && link
                .child_by_field_name("name")
                .is_some_and(|own| call.text(own) == name)
    })
}

/// `None` for one that needs the context, which may not be in sight.
fn write(alias: &Alias) -> Option<String> {
    let mut text = "com.pulumi.core.Alias.builder()".to_owned();
    text.extend(alias.name.as_ref().map(|name| format!(".name({name})")));
    text.extend(alias.token.as_ref().map(|token| format!(".type({token})")));
    match &alias.parent {
        None => {}
        Some(EarlierParent::Code(code)) => text += &format!(".parent({code})"),
        Some(EarlierParent::Root) if alias.name.is_none() && alias.token.is_none() => {
            return Some("com.pulumi.core.Alias.noParent()".into());
        }
        Some(_) => return None,
    }
    Some(text + ".build()")
}

/// The class of the options that the constructor takes.
fn options_class(call: &Call<'_>) -> &'static str {
    let class = call
        .node
        .child_by_field_name("type")
        .map_or("", |class| call.text(class));
    let imports = call
        .file
        .text
        .split_inclusive(';')
        .flat_map(str::lines)
        .filter_map(|line| line.trim().strip_prefix("import "));
    let named = imports
        .clone()
        .find(|import| import.ends_with(&format!(".{class};")));
    let is_of_provider = |name: &str| {
        name.starts_with("com.pulumi.")
            && !["awsx", "eks", "core", "resources"]
                .iter()
                .any(|other| name.starts_with(&format!("com.pulumi.{other}.")))
    };
    let is_custom = match named {
        Some(import) => is_of_provider(import),
        None => {
            is_of_provider(class)
                || (!class.is_empty()
                    && !call.file.text.contains(&format!("class {class}"))
                    && imports
                        .filter(|import| import.ends_with("*;"))
                        .any(is_of_provider))
        }
    };
    if is_custom {
        "com.pulumi.resources.CustomResourceOptions"
    } else {
        "com.pulumi.resources.ComponentResourceOptions"
    }
}

impl AliasSyntax for Aliases {
    const CALLS: &'static [&'static str] = &[
        "object_creation_expression",
        "explicit_constructor_invocation",
        "method_invocation",
    ];

    fn is_of_base(call: &Call<'_>) -> bool {
        call.node.kind() == "explicit_constructor_invocation"
    }

    fn name<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        children(call.arguments).first().copied()
    }

    fn parent<'t>(call: &Call<'t>) -> Option<Node<'t>> {
        children(
            link(call, children(call.arguments).pop()?, "parent")?
                .child_by_field_name("arguments")?,
        )
        .pop()
    }

    fn add(call: &Call<'_>, signature: Signature, aliases: &[Alias]) -> Option<Vec<Insertion>> {
        let list = aliases
            .iter()
            .map(write)
            .collect::<Option<Vec<_>>>()?
            .join(", ");
        let (given, class) = (children(call.arguments), options_class(call));
        let (place, own) = (
            if signature == Signature::WithoutInputs {
                1
            } else {
                2
            },
            format!("{class}.builder().aliases({list}).build()"),
        );
        if call.node.kind() == "method_invocation" {
            return None;
        }
        if given.len() <= place {
            let inputs = if given.len() < place { "null, " } else { "" };
            return Some(append(call.file, call.arguments, &format!("{inputs}{own}")));
        }
        let options = *given.last()?;
        // A second call of `aliases` would take the place of the first.
        if let Some(written) =
            link(call, options, "aliases").and_then(|link| link.child_by_field_name("arguments"))
        {
            return call
                .text(written)
                .contains("Alias.")
                .then(|| append(call.file, written, &list))
                .filter(|_| !call.text(written).contains(".of("));
        }
        if let Some(start) = link(call, options, "builder") {
            return Some(vec![Insertion::new(
                start.end_byte(),
                format!(".aliases({list})"),
            )]);
        }
        Some(vec![
            Insertion::new(options.start_byte(), format!("{class}.merge(")),
            Insertion::new(options.end_byte(), format!(", {own})")),
        ])
    }
}
