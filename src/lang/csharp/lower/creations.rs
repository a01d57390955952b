//! Every way to write a new object, list, map or tuple.

use crate::ir::{Element, Expr, ExprKind, Member};
use crate::lang::typed::classes::lower::{Lowering, builtin, child_of_kind, one_field};
use crate::lang::typed::classes::runtime::{ADD, FILL_MEMBER, SET_ENTRY, SET_MEMBER};
use crate::lang::typed::classes::{BUILTINS, Type};
use crate::source::Range;
use crate::syntax::{Fields, Node, children, range};

pub fn lower<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, expected: &Type) -> Option<Expr> {
    let (at, initialiser) = (range(node), child_of_kind(node, "initializer_expression"));
    Some(match node.kind() {
        "object_creation_expression" => creation(lowering, node, &lowering.type_in(node, "type")),
        "implicit_object_creation_expression" => creation(lowering, node, expected),
        "array_creation_expression" => {
            let written = lowering.type_in(node, "type");
            let rank = node.field("type").and_then(|array| array.field("rank"));
            match (initialiser, rank.map(children).as_deref()) {
                (Some(entries), _) => lowering.expecting(entries, &written),
                (None, Some([length])) => builtin(
                    "array",
                    vec![lowering.expression(*length), written.entry().zero(at)],
                    at,
                ),
                _ => return None,
            }
        }
        "implicit_array_creation_expression" => lowering.expecting(initialiser?, expected),
        "initializer_expression" => Expr::list(
            children(node)
                .into_iter()
                .map(|entry| lowering.expecting(entry, &expected.entry()))
                .collect(),
            at,
        ),
        "collection_expression" => collection(lowering, node, expected),
        "anonymous_object_creation_expression" => anonymous(lowering, node),
        "tuple_expression" => tuple(lowering, node, expected),
        "with_expression" => {
            let parts = children(node);
            let (original, changes) = parts.split_first()?;
            let copy = builtin("copy", vec![lowering.expression(*original)], at);
            let mut steps = Vec::new();
            for change in changes {
                if let [name, value] = children(*change)[..] {
                    steps.push(set_member(lowering, name, value));
                }
            }
            builtin("initialise", vec![copy, Expr::list(steps, at)], at)
        }
        _ => return None,
    })
}

fn creation<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, written: &Type) -> Expr {
    let at = range(node);
    let named = node.field("type").map_or(
        Range {
            end: at.start + 3,
            ..at
        },
        range,
    );
    let arguments = child_of_kind(node, "argument_list")
        .map(|list| lowering.arguments(list, &[]).elements)
        .unwrap_or_default();
    let steps = child_of_kind(node, "initializer_expression")
        .map(|list| steps(lowering, list, &written.entry()));
    let through = |name: &str, first: Expr, arguments: Vec<Element>| {
        let callee = Expr::new(ExprKind::Builtin(BUILTINS, name.into()), named);
        Expr::new(
            ExprKind::Call(
                Box::new(callee),
                [Element::Single(first)]
                    .into_iter()
                    .chain(arguments)
                    .collect(),
            ),
            at,
        )
    };
    let made = match written.core() {
        Type::Named(_) => Expr::new(
            ExprKind::New(Box::new(lowering.type_value(written, named)), arguments),
            at,
        ),
        Type::Collection(..) => through("new", lowering.type_value(written, named), arguments),
        _ => {
            return through(
                "untyped",
                steps.unwrap_or(Expr::list(Vec::new(), at)),
                arguments,
            );
        }
    };
    match steps {
        Some(steps) => builtin("initialise", vec![made, steps], at),
        None => made,
    }
}

fn step(kind: &str, parts: Vec<Expr>, at: Range) -> Expr {
    Expr::list(
        [Expr::string(kind, at)].into_iter().chain(parts).collect(),
        at,
    )
}

fn set_member<'t>(lowering: &mut Lowering<'t>, name: Node<'t>, value: Node<'t>) -> Expr {
    let (at, key) = (range(value), lowering.text(name).trim_start_matches('@'));
    lowering.note_mention(key, range(name), at);
    let (kind, value) = match value.kind() {
        "initializer_expression" => (
            FILL_MEMBER,
            lowering
                .nested(at, |lowering| steps(lowering, value, &Type::Any))
                .unwrap_or(Expr::skipped(at)),
        ),
        _ => (
            SET_MEMBER,
            Expr {
                range: at,
                ..lowering.expression(value)
            },
        ),
    };
    step(
        kind,
        vec![one_field(Expr::string(key, range(name)), value, at)],
        at,
    )
}

/// `entry` is the type of what it adds.
fn steps<'t>(lowering: &mut Lowering<'t>, initialiser: Node<'t>, entry: &Type) -> Expr {
    let mut steps = Vec::new();
    for node in children(initialiser) {
        let (at, sides) = (range(node), ["left", "right"].map(|side| node.field(side)));
        steps.push(match (node.kind(), sides) {
            ("assignment_expression", [Some(name), Some(value)]) if name.kind() == "identifier" => {
                set_member(lowering, name, value)
            }
            ("assignment_expression", [Some(index), Some(value)]) => {
                let key = children(index)
                    .pop()
                    .and_then(|argument| children(argument).pop());
                step(
                    SET_ENTRY,
                    vec![
                        key.map_or(Expr::damaged(at), |key| lowering.expression(key)),
                        lowering.expecting(value, entry),
                    ],
                    at,
                )
            }
            ("initializer_expression", _) => {
                let parts = children(node);
                let expected = |position: usize| {
                    if position + 1 == parts.len() {
                        entry
                    } else {
                        &Type::Any
                    }
                };
                step(
                    ADD,
                    parts
                        .iter()
                        .enumerate()
                        .map(|(position, part)| lowering.expecting(*part, expected(position)))
                        .collect(),
                    at,
                )
            }
            _ => step(ADD, vec![lowering.expecting(node, entry)], at),
        });
    }
    Expr::list(steps, range(initialiser))
}

fn collection<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, expected: &Type) -> Expr {
    let (at, mut elements) = (range(node), Vec::new());
    for element in children(node)
        .into_iter()
        .filter_map(|element| children(element).pop())
    {
        let value = children(element).pop();
        elements.push(match (element.kind(), value) {
            ("spread_element", Some(list)) => Element::Spread(builtin(
                "items",
                vec![lowering.expression(list)],
                range(list),
            )),
            (_, Some(value)) => Element::Single(lowering.expecting(value, &expected.entry())),
            _ => Element::Single(Expr::damaged(at)),
        });
    }
    let list = Expr::new(ExprKind::List(elements), at);
    if expected.is_plain_list() {
        list
    } else {
        builtin("new", vec![lowering.type_value(expected, at), list], at)
    }
}

/// The name that a member takes from the variable or the property that gives its value.
fn inferred_name(value: Node<'_>) -> Option<Node<'_>> {
    match value.kind() {
        "identifier" => Some(value),
        "member_access_expression" => value.field("name"),
        _ => None,
    }
}

fn anonymous<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Expr {
    let (mut members, mut name) = (Vec::new(), None);
    for part in children(node) {
        if part.next_sibling().is_some_and(|next| next.kind() == "=") {
            name = Some(part);
            continue;
        }
        let key = name.take().or(inferred_name(part));
        let key = key.map_or(Expr::skipped(range(part)), |key| {
            Expr::string(lowering.text(key).trim_start_matches('@'), range(key))
        });
        members.push(Member::Field(key, lowering.expression(part)));
    }
    Expr::new(ExprKind::Object(members), range(node))
}

/// Its parts are kept by position, and again by name.
fn tuple<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, expected: &Type) -> Expr {
    let (at, mut members) = (range(node), Vec::new());
    let typed = if let Type::Tuple(parts) = expected.core() {
        &parts[..]
    } else {
        &[]
    };
    for (position, part) in children(node).into_iter().enumerate() {
        let Some(value) = children(part).pop() else {
            continue;
        };
        let own = part
            .field("name")
            .or(inferred_name(value))
            .map(|name| lowering.text(name));
        let (name, written) = typed
            .get(position)
            .map_or((own, &Type::Any), |(name, written)| {
                (name.as_deref().or(own), written)
            });
        let (held, value) = (lowering.temporary(), lowering.expecting(value, written));
        members.push(Member::Field(
            Expr::string(&position.to_string(), at),
            Expr::assign(crate::ir::Pattern::Name(held.clone()), value, at),
        ));
        members
            .extend(name.map(|name| Member::Field(Expr::string(name, at), Expr::name(&held, at))));
    }
    Expr::new(ExprKind::Object(members), at)
}
