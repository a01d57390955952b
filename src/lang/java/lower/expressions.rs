//! Calls, creations, lambdas and strings.

use std::sync::Arc;

use super::declarations::parameters;
use super::{statements, written_type};
use crate::ir::{Element, Expr, ExprKind, Function, Pattern, Stmt};
use crate::lang::literals::{Escapes, unescape};
use crate::lang::typed::classes::lower::{
    Arguments, Lowering, builtin, child_of_kind, fields, unfollowed,
};
use crate::lang::typed::classes::{BUILTINS, Type};
use crate::source::Range;
use crate::syntax::{Fields, Node, children, range};

const ESCAPES: Escapes = Escapes {
    has_long_codes: false,
    keeps_backslash: false,
};

pub fn lower<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, expected: &Type) -> Option<Expr> {
    let (at, part) = (range(node), |field| node.field(field));
    Some(match node.kind() {
        "string_literal" => Expr::string(&content(lowering.text(node)), at),
        "method_invocation" => invocation(lowering, node)?,
        "object_creation_expression" => creation(lowering, node),
        "array_creation_expression" => match (part("value"), &fields(node, "dimensions")[..]) {
            (Some(entries), _) => lowering.expression(entries),
            (None, [length]) => builtin(
                "array",
                vec![
                    lowering.expression(children(*length).pop()?),
                    lowering.type_in(node, "type").zero(at),
                ],
                at,
            ),
            _ => return None,
        },
        "array_initializer" => Expr::list(
            children(node)
                .into_iter()
                .map(|entry| lowering.expecting(entry, &expected.entry()))
                .collect(),
            at,
        ),
        "lambda_expression" => lowering.lambda(
            &parameters(lowering, part("parameters")),
            part("body"),
            Type::Any,
            at,
        ),
        "method_reference" => reference(lowering, node)?,
        "class_literal" => builtin(
            "class of",
            vec![lowering.type_value(&written_type(lowering, children(node).pop()?, 0), at)],
            at,
        ),
        "instanceof_expression" if part("pattern").is_none() => {
            let (value, written) = (lowering.part(node, "left"), lowering.type_in(node, "right"));
            lowering.holding(value, at, |lowering, held| {
                lowering.type_test(held, &written, part("name"), at)
            })
        }
        "switch_expression" => {
            let function = lowering.function(&[], expected.clone(), None, at, |lowering| {
                vec![
                    statements::switch(lowering, node, true),
                    Stmt::Throw(Expr::new(ExprKind::Verbatim, at)),
                ]
            });
            at_once(function, Vec::new())
        }
        _ => return None,
    })
}

/// A call without text is not shown as a resource's caller.
fn at_once(function: Function, arguments: Vec<Expr>) -> Expr {
    let (at, start) = (
        function.range,
        Range {
            end: function.range.start,
            ..function.range
        },
    );
    Expr::new(ExprKind::Function(Arc::new(function)), start).call(arguments, at)
}

/// A text block loses the indentation that all its lines share, and the blanks that end each.
fn content(literal: &str) -> String {
    let Some(block) = literal
        .strip_prefix("\"\"\"")
        .and_then(|rest| rest.strip_suffix("\"\"\""))
    else {
        return unescape(
            literal
                .get(1..literal.len().saturating_sub(1))
                .unwrap_or_default(),
            ESCAPES,
        );
    };
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    let counted = lines
        .iter()
        .enumerate()
        .filter(|(index, line)| !line.trim().is_empty() || index + 1 == lines.len());
    let indentation = counted
        .map(|(_, line)| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    let lines: Vec<&str> = lines
        .iter()
        .map(|line| line.get(indentation..).unwrap_or_default().trim_end())
        .collect();
    let parts: Vec<String> = lines
        .join("\n")
        .split(r"\\")
        .map(|part| part.replace(r"\s", " "))
        .collect();
    unescape(&parts.join(r"\\"), ESCAPES)
}

fn invocation<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (at, named, list) = (
        range(node),
        range(node.field("name")?),
        node.field("arguments")?,
    );
    let (name, receiver) = (lowering.field_text(node, "name"), node.field("object"));
    let is_of_view = receiver.is_some_and(|view| {
        matches!(
            lowering.field_text(view, "name"),
            "keySet" | "values" | "entrySet" | "subList"
        )
    });
    if is_of_view
        && ["remove", "retain", "clear"]
            .iter()
            .any(|start| name.starts_with(start))
    {
        return Some(unfollowed("a change through a view of a collection", at));
    }
    let holder = match receiver {
        Some(base) if base.kind() == "super" => {
            let arguments = lowering.arguments(list, &[]);
            return Some(lowering.base_call(name, arguments, at));
        }
        Some(receiver) => lowering.expression(receiver),
        None => lowering.holder(name, true, named),
    };
    let mut arguments = lowering.arguments(list, &[]);
    // Other libraries have methods of the options' names.
    if receiver.is_some()
        && super::super::LANGUAGE.option_names.contains(&name)
        && lowering.file.text.contains("com.pulumi")
    {
        let mut given = Expr::new(
            ExprKind::List(std::mem::take(&mut arguments.elements)),
            range(list),
        );
        lowering.mention(name, named, &mut given);
        arguments.elements.push(Element::Spread(given));
    }
    Some(lowering.call(
        holder.member(Expr::string(name, named), named),
        arguments,
        at,
    ))
}

fn creation<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Expr {
    let (at, written) = (range(node), lowering.type_in(node, "type"));
    let members = child_of_kind(node, "class_body").map(children);
    // A class with one method is a function.
    if let Some([method]) = members.as_deref()
        && method.kind() == "method_declaration"
    {
        return lowering.lambda(
            &parameters(lowering, method.field("parameters")),
            method.field("body"),
            Type::Any,
            at,
        );
    }
    let class = lowering.type_value(&written, node.field("type").map_or(at, range));
    let arguments = node
        .field("arguments")
        .map(|list| lowering.arguments(list, &[]).elements)
        .unwrap_or_default();
    let made = match written {
        Type::Collection(..) => {
            let callee = Expr::new(ExprKind::Builtin(BUILTINS, "new".into()), at);
            Expr::new(
                ExprKind::Call(
                    Box::new(callee),
                    [Element::Single(class)]
                        .into_iter()
                        .chain(arguments)
                        .collect(),
                ),
                at,
            )
        }
        Type::Named(_) => Expr::new(ExprKind::New(Box::new(class), arguments), at),
        _ => Expr::opaque("new", vec![Expr::new(ExprKind::List(arguments), at)], at),
    };
    match members.as_deref() {
        None | Some([]) => made,
        Some([block]) if block.kind() == "block" && matches!(written, Type::Collection(..)) => {
            filled(lowering, made, *block)
        }
        Some(_) => unfollowed("an anonymous class", at),
    }
}

/// For a collection that a block between double braces fills.
fn filled<'t>(lowering: &mut Lowering<'t>, made: Expr, block: Node<'t>) -> Expr {
    let (at, held) = (range(block), lowering.temporary());
    let outer = lowering.receiver.replace(held.clone());
    let mut function = lowering.function(&[], Type::Any, None, at, |lowering| {
        vec![
            Stmt::Block(lowering.block(Some(block))),
            Stmt::Return(Expr::name(&held, at)),
        ]
    });
    lowering.receiver = outer;
    function.parameters.push(Pattern::Name(held));
    at_once(function, vec![made])
}

fn reference<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    const GIVEN: &str = "given";
    let (at, parts) = (range(node), children(node));
    let (holder, name) = (
        *parts.first()?,
        lowering.text(node).rsplit("::").next()?.trim(),
    );
    let (text, given) = (
        lowering.text(holder),
        Element::Spread(Expr::name(GIVEN, at)),
    );
    let is_type = holder.kind().contains("type")
        || text.rsplit('.').next().is_some_and(|last| {
            last.starts_with(char::is_uppercase)
                && last.contains(char::is_lowercase)
                && !last.contains('(')
        });
    let class = |lowering: &mut Lowering<'t>| {
        lowering.type_value(
            &Type::Named(text.split('<').next().unwrap_or(text).to_owned()),
            range(holder),
        )
    };
    let mut arguments = Arguments::default();
    let body = match (name, is_type) {
        ("new", _) if holder.kind() == "array_type" => Expr::list(Vec::new(), at),
        ("new", _) => Expr::new(ExprKind::New(Box::new(class(lowering)), vec![given]), at),
        (_, true) => {
            arguments.elements = vec![
                Element::Single(class(lowering)),
                Element::Single(Expr::string(name, at)),
                given,
            ];
            lowering.call(
                Expr::new(
                    ExprKind::Builtin(BUILTINS, "call through type".into()),
                    Range {
                        end: at.start,
                        ..at
                    },
                ),
                arguments,
                at,
            )
        }
        (_, false) => {
            arguments.elements.push(given);
            let callee = lowering
                .expression(holder)
                .member(Expr::string(name, at), at);
            lowering.call(callee, arguments, at)
        }
    };
    let function = Function {
        rest: Some(Pattern::Name(GIVEN.into())),
        body: vec![Stmt::Return(body)],
        is_arrow: true,
        range: at,
        ..Function::default()
    };
    Some(Expr::new(ExprKind::Function(Arc::new(function)), at))
}
