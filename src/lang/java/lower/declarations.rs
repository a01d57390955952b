//! Types and their members.

use super::written_type;
use crate::lang::typed::classes::Type;
use crate::lang::typed::classes::lower::{
    Body, Component, FieldDeclaration, Lowering, MethodDeclaration, MethodKind, Parameter,
    TypeDeclaration, TypeKind, child_of_kind, fields,
};
use crate::syntax::{Fields, Node, children, range};

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    child_of_kind(node, "modifiers")
        .is_some_and(|modifiers| child_of_kind(modifiers, word).is_some())
}

fn annotations<'t>(lowering: &Lowering<'t>, node: Node<'t>) -> Vec<&'t str> {
    let all = child_of_kind(node, "modifiers")
        .map(children)
        .unwrap_or_default();
    all.into_iter()
        .map(|annotation| lowering.text(annotation))
        .collect()
}

pub fn parameters<'t>(lowering: &Lowering<'t>, list: Option<Node<'t>>) -> Vec<Parameter<'t>> {
    let nodes = match list {
        Some(only) if only.kind() == "identifier" => vec![only],
        other => other.map(children).unwrap_or_default(),
    };
    let parameter = |node: Node<'t>| match child_of_kind(node, "variable_declarator") {
        Some(variable) => Parameter {
            name: lowering.field_text(variable, "name"),
            is_variadic: true,
            ..Parameter::default()
        },
        None if node.kind() == "identifier" => Parameter {
            name: lowering.text(node),
            ..Parameter::default()
        },
        None => Parameter {
            name: lowering.field_text(node, "name"),
            written: variable_type(lowering, node, node),
            ..Parameter::default()
        },
    };
    nodes.into_iter().map(parameter).collect()
}

/// Brackets may follow the variable's name.
pub fn variable_type(lowering: &Lowering<'_>, declaration: Node<'_>, variable: Node<'_>) -> Type {
    let written = lowering.type_in(declaration, "type");
    if variable.field("dimensions").is_some() {
        Type::list_of(written)
    } else {
        written
    }
}

fn type_parameters<'t>(lowering: &Lowering<'t>, node: Node<'t>) -> Vec<&'t str> {
    let list = node
        .field("type_parameters")
        .map(children)
        .unwrap_or_default();
    list.into_iter()
        .filter_map(|parameter| child_of_kind(parameter, "type_identifier"))
        .map(|name| lowering.text(name))
        .collect()
}

fn method<'t>(lowering: &Lowering<'t>, node: Node<'t>, kind: MethodKind) -> MethodDeclaration<'t> {
    let body = node
        .field("body")
        .or(child_of_kind(node, "block").filter(|_| node.kind() == "static_initializer"))
        .or(Some(node).filter(|_| node.kind() == "block"));
    let mut statements = body.map(children);
    let handed_on = statements.as_mut().and_then(|all| {
        all.iter()
            .position(|own| own.kind() == "explicit_constructor_invocation")
            .map(|at| all.remove(at))
    });
    MethodDeclaration {
        name: lowering.field_text(node, "name"),
        kind,
        parameters: parameters(lowering, node.field("parameters")),
        type_parameters: type_parameters(lowering, node),
        result: lowering.type_in(node, "type"),
        body: statements.map(Body::Statements),
        is_static: has_modifier(node, "static") || node.kind() == "static_initializer",
        is_virtual: !has_modifier(node, "private"),
        handed_on: handed_on.and_then(|call| {
            Some((
                call.field("arguments")?,
                lowering.field_text(call, "constructor") == "super",
            ))
        }),
        range: range(node),
    }
}

fn member<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, declaration: &mut TypeDeclaration<'t>) {
    let at = range(node);
    match node.kind() {
        "field_declaration" | "constant_declaration" => {
            declaration.annotations.extend(annotations(lowering, node));
            for variable in fields(node, "declarator") {
                declaration.fields.push(FieldDeclaration {
                    name: lowering.field_text(variable, "name"),
                    written: variable_type(lowering, node, variable),
                    value: variable.field("value"),
                    is_static: has_modifier(node, "static")
                        || node.kind() == "constant_declaration",
                    is_constant: has_modifier(node, "final")
                        || node.kind() == "constant_declaration",
                    range: range(variable),
                });
            }
        }
        "method_declaration" => declaration
            .methods
            .push(method(lowering, node, MethodKind::Plain)),
        "constructor_declaration" => {
            declaration
                .methods
                .push(method(lowering, node, MethodKind::Constructor))
        }
        "compact_constructor_declaration" => {
            declaration
                .methods
                .push(method(lowering, node, MethodKind::Check))
        }
        "static_initializer" | "block" => {
            declaration
                .methods
                .push(method(lowering, node, MethodKind::Initialiser))
        }
        "enum_constant" => {
            if node.field("body").is_some() {
                declaration.unfollowed = Some(("a member of an enum with a body of its own", at));
            }
            let arguments = node.field("arguments").map(children).unwrap_or_default();
            declaration
                .members
                .extend(node.field("name").map(|name| Component { name, arguments }));
        }
        "enum_body_declarations" => children(node)
            .into_iter()
            .for_each(|inner| member(lowering, inner, declaration)),
        _ => declaration.nested.extend(
            lowering
                .nested(at, |lowering| read_type(lowering, node))
                .flatten(),
        ),
    }
}

/// `None` for a node that declares no type.
pub fn read_type<'t>(lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<TypeDeclaration<'t>> {
    let kind = match node.kind() {
        "class_declaration" => TypeKind::Class,
        "record_declaration" => TypeKind::Record,
        "interface_declaration" => TypeKind::Interface,
        "enum_declaration" => TypeKind::Enum,
        _ => return None,
    };
    let listed = node
        .field("interfaces")
        .or(child_of_kind(node, "extends_interfaces"));
    let interfaces = listed
        .and_then(|list| children(list).pop())
        .map(children)
        .unwrap_or_default();
    // The first base is the class.
    let root = (!interfaces.is_empty()).then(|| Type::Named("Object".into()));
    let mut bases = Vec::from_iter(
        node.field("superclass")
            .map(|base| written_type(lowering, base, 0))
            .or(root),
    );
    bases.extend(
        interfaces
            .into_iter()
            .map(|base| written_type(lowering, base, 0)),
    );
    let mut declaration = TypeDeclaration {
        name: lowering.field_text(node, "name"),
        range: range(node),
        kind,
        annotations: annotations(lowering, node),
        bases,
        type_parameters: type_parameters(lowering, node),
        primary: node
            .field("parameters")
            .map(|list| (parameters(lowering, Some(list)), None)),
        ..TypeDeclaration::default()
    };
    for inner in node.field("body").map(children).unwrap_or_default() {
        member(lowering, inner, &mut declaration);
    }
    Some(declaration)
}
