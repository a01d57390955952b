//! Calls, members, lambdas and queries.

use super::declarations::parameters;
use super::{patterns, written_type};
use crate::ir::{Element, Expr, ExprKind, Intrinsic, Operator, Pattern};
use crate::lang::typed::classes::lower::{
    Arguments, Lowering, Parameter, builtin, child_of_kind, conditional, null, one_field,
    unfollowed,
};
use crate::lang::typed::classes::{Type, last_step};
use crate::source::Range;
use crate::syntax::{Fields, Node, children, range};

/// The keyword under which a call hands on its first type argument. No parameter can have it.
pub const TYPE_ARGUMENT: &str = "type argument";
/// The variable that holds what stands before a `?.`.
const BOUND: &str = "bound receiver";

pub fn lower<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, expected: &Type) -> Option<Expr> {
    let (at, part) = (range(node), |field| node.field(field));
    Some(match node.kind() {
        "invocation_expression" => invocation(lowering, node)?,
        "generic_name" | "predefined_type" | "alias_qualified_name" => {
            lowering.name(&super::dotted(lowering, node), at)
        }
        "lambda_expression" | "anonymous_method_expression" => {
            let result = if let Type::Function(result) = expected.core() {
                (**result).clone()
            } else {
                Type::Any
            };
            lowering.lambda(
                &parameters(lowering, part("parameters")),
                part("body").or(child_of_kind(node, "block")),
                result,
                at,
            )
        }
        "conditional_access_expression" => {
            let receiver = lowering.part(node, "condition");
            let rest = Expr::lambda(
                vec![Pattern::Name(BOUND.into())],
                lowering.expression(children(node).pop()?),
            );
            lowering.holding(receiver, at, |_, held| {
                let is_unset = Expr::name(held, at).binary(Operator::LooseEqual, null(at), at);
                conditional(
                    is_unset,
                    null(at),
                    rest.call(
                        vec![Expr::name(held, at)],
                        Range {
                            end: at.start,
                            ..at
                        },
                    ),
                    at,
                )
            })
        }
        "element_access_expression" => slice(lowering, node)?,
        "assignment_expression" if part("left")?.kind() == "element_access_expression" => {
            let room = make_room(lowering, part("left")?.field("expression")?, true)?;
            room.then(Operator::Then, lowering.assignment(node))
        }
        "is_pattern_expression" | "is_expression" | "as_expression" => {
            let value = lowering.expression(part("expression").or(part("left"))?);
            let written = lowering.type_in(node, "right");
            lowering.holding(value, at, |lowering, held| match part("pattern") {
                Some(pattern) => patterns::test(lowering, held, pattern),
                None if node.kind() == "is_expression" => {
                    lowering.type_test(held, &written, None, at)
                }
                None => conditional(
                    lowering.type_test(held, &written, None, at),
                    Expr::name(held, at),
                    null(at),
                    at,
                ),
            })
        }
        "switch_expression" => patterns::switch_expression(lowering, node, expected),
        "default_expression" => part("type")
            .map_or(expected.clone(), |written| {
                written_type(lowering, written, 0)
            })
            .zero(at),
        "typeof_expression" => builtin(
            "class of",
            vec![lowering.type_value(&lowering.type_in(node, "type"), at)],
            at,
        ),
        "throw_expression" => Expr::opaque("throw", Vec::new(), at),
        "query_expression" => query(lowering, node).unwrap_or(unfollowed("this kind of query", at)),
        _ => return None,
    })
}

fn name_of<'t>(lowering: &Lowering<'t>, name: Node<'t>) -> (&'t str, Range) {
    let plain = if name.kind() == "generic_name" {
        name.named_child(0).unwrap_or(name)
    } else {
        name
    };
    (lowering.text(plain).trim_start_matches('@'), range(plain))
}

pub fn place<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<[Expr; 2]> {
    let at = range(node);
    let key = match node.kind() {
        "member_access_expression" | "member_binding_expression" => {
            let (name, at) = name_of(lowering, node.field("name")?);
            Expr::string(name, at)
        }
        "element_access_expression" | "element_binding_expression" => {
            match children(node.field("subscript").unwrap_or(node))[..] {
                [index] => lowering.expression(children(index).pop()?),
                _ => unfollowed("an index with several parts", at),
            }
        }
        _ => return None,
    };
    let holder = match (node.field("expression"), key.as_str()) {
        (None, _) => Expr::name(BOUND, at),
        (Some(holder), _) if holder.kind() == "base" => unfollowed("a property of `base`", at),
        (Some(holder), Some(member)) if holder.kind() == "identifier" => {
            lowering.receiver_named(lowering.text(holder), member, range(holder))
        }
        (Some(holder), _) => lowering.expression(holder),
    };
    Some([holder, key])
}

/// For an index from the end, or a range.
fn slice<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let at = range(node);
    let index = children(children(node.field("subscript")?).pop()?).pop()?;
    let bound = |lowering: &mut Lowering<'t>, bound: Option<&Node<'t>>| match bound {
        Some(bound) if child_of_kind(*bound, "^").is_some() => {
            let back = children(*bound)
                .pop()
                .map_or(Expr::damaged(at), |back| lowering.expression(back));
            Expr::number(0.0, at).binary(Operator::Subtract, back, at)
        }
        Some(bound) => lowering.expression(*bound),
        None => Expr::new(ExprKind::Undefined, at),
    };
    if let Some(dots) = child_of_kind(index, "..") {
        let (start, end): (Vec<_>, Vec<_>) = children(index)
            .into_iter()
            .partition(|side| side.start_byte() < dots.start_byte());
        let bounds = vec![bound(lowering, start.first()), bound(lowering, end.first())];
        return Some(
            lowering
                .part(node, "expression")
                .intrinsic(Intrinsic::Slice, bounds, at),
        );
    }
    child_of_kind(index, "^")?;
    Some(lowering.part(node, "expression").intrinsic(
        Intrinsic::At,
        vec![bound(lowering, Some(&index))],
        at,
    ))
}

/// The SDK's lists and maps are there as soon as they are named. `None` unless naming the holder again does nothing.
fn make_room<'t>(lowering: &mut Lowering<'t>, collection: Node<'t>, is_map: bool) -> Option<Expr> {
    let is_path = lowering
        .text(collection)
        .chars()
        .all(|c| c.is_alphanumeric() || "_.!@".contains(c));
    let [holder, key] = place(
        lowering,
        Some(collection).filter(|own| is_path && own.kind() == "member_access_expression")?,
    )?;
    let at = range(collection);
    Some(builtin(
        "make room",
        vec![holder, key, Expr::boolean(is_map, at)],
        at,
    ))
}

fn invocation<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    let (at, callee, list) = (
        range(node),
        node.field("function")?,
        node.field("arguments")?,
    );
    let is_bare = matches!(callee.kind(), "identifier" | "generic_name");
    let Some(written) = (if is_bare {
        Some(callee)
    } else {
        callee.field("name")
    }) else {
        let (function, arguments) = (lowering.expression(callee), lowering.arguments(list, &[]));
        return Some(lowering.call(function, arguments, at));
    };
    let ((name, named), receiver) = (name_of(lowering, written), callee.field("expression"));
    if is_bare && name == "nameof" {
        return Some(Expr::string(
            last_step(&super::dotted(lowering, children(list).pop()?)),
            at,
        ));
    }
    let count = children(list).len();
    let expected = match receiver {
        None => lowering.parameter_types(name),
        Some(holder) if name == "Add" => (1..=count)
            .map(|nth| {
                if nth == count {
                    lowering.type_of_place(holder).entry()
                } else {
                    Type::Any
                }
            })
            .collect(),
        Some(_) => Vec::new(),
    };
    let mut arguments = lowering.arguments(list, &expected);
    if let Some(first) = child_of_kind(written, "type_argument_list")
        .and_then(|types| children(types).into_iter().next())
    {
        add_type_argument(
            &mut arguments,
            lowering.type_value(&written_type(lowering, first, 0), range(first)),
        );
    }
    if receiver.is_some_and(|holder| holder.kind() == "base") {
        return Some(lowering.base_call(name, arguments, at));
    }
    let function = match is_bare {
        true if lowering.is_local(name) => lowering.name(name, named),
        true => lowering
            .holder(name, true, named)
            .member(Expr::string(name, named), named),
        false => lowering.expression(callee),
    };
    let Some(holder) = receiver.filter(|_| matches!(name, "Add" | "AddRange")) else {
        return Some(lowering.call(function, arguments, at));
    };
    if let Some(option) = holder.field("name")
        && let Some(Element::Single(path)) = arguments.elements.last_mut()
    {
        lowering.mention(lowering.text(option), range(option), path);
    }
    let call = lowering.call(function, arguments, at);
    Some(match make_room(lowering, holder, count == 2) {
        Some(room) => room.then(Operator::Then, call),
        None => call,
    })
}

fn add_type_argument(arguments: &mut Arguments, written: Expr) {
    let (at, key) = (written.range, Expr::string(TYPE_ARGUMENT, written.range));
    match arguments.elements.last_mut() {
        Some(Element::Keywords(Expr {
            kind: ExprKind::Object(named),
            ..
        })) => named.push(crate::ir::Member::Field(key, written)),
        _ => arguments
            .elements
            .push(Element::Keywords(one_field(key, written, at))),
    }
}

/// One with a single `from`, as the calls that it stands for.
fn query<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<Expr> {
    const MAX_CLAUSES: usize = 32;
    let clauses = children(node);
    let (source, others) = clauses
        .split_first()
        .filter(|(_, others)| others.len() < MAX_CLAUSES)?;
    let parameter = [Parameter {
        name: lowering.field_text(*source, "name"),
        ..Parameter::default()
    }];
    let mut list = lowering.expression(children(*source).pop()?);
    for clause in others {
        let at = range(*clause);
        let (method, body) = match (clause.kind(), &children(*clause)[..]) {
            ("where_clause", [test]) => ("Where", *test),
            ("select_clause", [value]) => ("Select", *value),
            ("order_by_clause", [key]) if child_of_kind(*clause, "descending").is_none() => {
                ("OrderBy", *key)
            }
            _ => return None,
        };
        let mut arguments = Arguments::default();
        arguments.elements.push(Element::Single(lowering.lambda(
            &parameter,
            Some(body),
            Type::Any,
            at,
        )));
        list = lowering.call(list.member(Expr::string(method, at), at), arguments, at);
    }
    Some(list)
}
