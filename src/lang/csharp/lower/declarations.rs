//! Types and their members.

use super::written_type;
use crate::lang::typed::classes::Type;
use crate::lang::typed::classes::lower::{
    Body, Component, FieldDeclaration, Lowering, MethodDeclaration, MethodKind, Parameter,
    TypeDeclaration, TypeKind, child_of_kind,
};
use crate::syntax::{Fields, Node, children, range};

fn has_modifier(lowering: &Lowering<'_>, node: Node<'_>, words: &[&str]) -> bool {
    children(node)
        .iter()
        .any(|child| child.kind() == "modifier" && words.contains(&lowering.text(*child)))
}

/// What follows the `=` of a variable or a parameter.
pub fn first_value(node: Node<'_>) -> Option<Node<'_>> {
    let sign = child_of_kind(node, "=")?;
    children(node)
        .into_iter()
        .find(|child| child.start_byte() >= sign.end_byte())
}

pub fn parameters<'t>(lowering: &Lowering<'t>, list: Option<Node<'t>>) -> Vec<Parameter<'t>> {
    let Some(list) = list else { return Vec::new() };
    if list.kind() == "implicit_parameter" {
        return vec![Parameter {
            name: lowering.text(list).trim_start_matches('@'),
            ..Parameter::default()
        }];
    }
    let mut parameters = Vec::new();
    for node in children(list)
        .into_iter()
        .filter(|node| node.kind() == "parameter")
    {
        parameters.push(Parameter {
            name: lowering.field_text(node, "name"),
            written: lowering.type_in(node, "type"),
            default: first_value(node),
            is_variadic: false,
            is_from_compiler: attributes(lowering, node)
                .any(|attribute| attribute.contains("Caller")),
            is_reference: has_modifier(lowering, node, &["out", "ref"]),
            is_receiver: has_modifier(lowering, node, &["this"]),
        });
    }
    if child_of_kind(list, "params").is_some() {
        parameters.push(Parameter {
            name: lowering.field_text(list, "name"),
            written: lowering.type_in(list, "type"),
            is_variadic: true,
            ..Parameter::default()
        });
    }
    parameters
}

fn attributes<'t>(lowering: &Lowering<'t>, node: Node<'t>) -> impl Iterator<Item = &'t str> {
    children(node)
        .into_iter()
        .filter(|child| child.kind() == "attribute_list")
        .map(|list| lowering.text(list))
}

pub fn type_parameters<'t>(lowering: &Lowering<'t>, node: Node<'t>) -> Vec<&'t str> {
    let list = child_of_kind(node, "type_parameter_list")
        .map(children)
        .unwrap_or_default();
    list.into_iter()
        .map(|parameter| lowering.field_text(parameter, "name"))
        .collect()
}

fn method<'t>(lowering: &Lowering<'t>, node: Node<'t>, kind: MethodKind) -> MethodDeclaration<'t> {
    let handed_on = child_of_kind(node, "constructor_initializer");
    MethodDeclaration {
        name: lowering.field_text(node, "name"),
        kind,
        parameters: parameters(lowering, node.field("parameters")),
        type_parameters: type_parameters(lowering, node),
        result: lowering.type_in(
            node,
            if kind == MethodKind::Plain {
                "returns"
            } else {
                "type"
            },
        ),
        body: node.field("body").map(Body::of),
        is_static: has_modifier(lowering, node, &["static"]),
        is_virtual: has_modifier(lowering, node, &["virtual", "abstract", "override"]),
        handed_on: handed_on.and_then(|call| {
            Some((
                child_of_kind(call, "argument_list")?,
                child_of_kind(call, "base").is_some(),
            ))
        }),
        range: range(node),
    }
}

fn property<'t>(lowering: &Lowering<'t>, node: Node<'t>, declaration: &mut TypeDeclaration<'t>) {
    let (value, getter) = (node.field("value"), || {
        method(lowering, node, MethodKind::Getter)
    });
    if let Some(arrow) = value.filter(|value| value.kind() == "arrow_expression_clause") {
        return declaration.methods.push(MethodDeclaration {
            body: Some(Body::of(arrow)),
            ..getter()
        });
    }
    let accessors = node.field("accessors").map(children).unwrap_or_default();
    let own = getter();
    if accessors
        .iter()
        .all(|accessor| accessor.field("body").is_none())
    {
        // One that is abstract has no value of its own.
        if declaration.kind == TypeKind::Interface || has_modifier(lowering, node, &["abstract"]) {
            return declaration.methods.push(own);
        }
        return declaration.fields.push(FieldDeclaration {
            name: own.name,
            written: own.result,
            value,
            is_static: own.is_static,
            is_constant: false,
            range: range(node),
        });
    }
    for accessor in accessors {
        let body = accessor.field("body");
        if body.is_none_or(|body| {
            lowering
                .text(body)
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == "field")
        }) || (own.is_static && child_of_kind(accessor, "set").is_some())
        {
            declaration.unfollowed = Some(("this kind of property", range(accessor)));
        }
        let mut method = MethodDeclaration {
            body: body.map(Body::of),
            range: range(accessor),
            ..getter()
        };
        if child_of_kind(accessor, "get").is_none() {
            method.kind = MethodKind::Setter;
            method.parameters = vec![Parameter {
                name: "value",
                written: std::mem::take(&mut method.result),
                ..Parameter::default()
            }];
        }
        declaration.methods.push(method);
    }
}

fn member<'t>(lowering: &mut Lowering<'t>, node: Node<'t>, declaration: &mut TypeDeclaration<'t>) {
    let at = range(node);
    declaration.annotations.extend(attributes(lowering, node));
    if attributes(lowering, node).any(|attribute| attribute.contains("ModuleInitializer")) {
        lowering
            .facts
            .unfollowed
            .push(("a module's initialiser", at));
    }
    if has_modifier(lowering, node, &["new"]) && !has_modifier(lowering, node, &["static"]) {
        declaration.unfollowed = Some(("a member that hides one of its base class", at));
    }
    match node.kind() {
        "field_declaration" => {
            let Some(variables) = child_of_kind(node, "variable_declaration") else {
                return;
            };
            for variable in children(variables)
                .into_iter()
                .filter(|own| own.kind() == "variable_declarator")
            {
                declaration.fields.push(FieldDeclaration {
                    name: lowering.field_text(variable, "name"),
                    written: lowering.type_in(variables, "type"),
                    value: first_value(variable),
                    is_static: has_modifier(lowering, node, &["static", "const"]),
                    is_constant: has_modifier(lowering, node, &["const"]),
                    range: range(variable),
                });
            }
        }
        "property_declaration" => property(lowering, node, declaration),
        "method_declaration" if lowering.field_text(node, "name") == "Deconstruct" => {
            declaration.unfollowed = Some(("a `Deconstruct` method", at))
        }
        "method_declaration" => declaration
            .methods
            .push(method(lowering, node, MethodKind::Plain)),
        "constructor_declaration" if has_modifier(lowering, node, &["static"]) => declaration
            .methods
            .push(method(lowering, node, MethodKind::Initialiser)),
        "constructor_declaration" => {
            declaration
                .methods
                .push(method(lowering, node, MethodKind::Constructor))
        }
        "enum_member_declaration" => {
            declaration
                .members
                .extend(node.field("name").map(|name| Component {
                    name,
                    arguments: Vec::from_iter(node.field("value")),
                }))
        }
        "operator_declaration" | "conversion_operator_declaration" | "indexer_declaration" => {
            declaration.unfollowed = Some(("a class's own operators", at))
        }
        "event_declaration" | "event_field_declaration" => {
            declaration.unfollowed = Some(("events", at))
        }
        "extension_declaration" => lowering.facts.unfollowed.push(("extension blocks", at)),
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
        "class_declaration" | "struct_declaration" => TypeKind::Class,
        "record_declaration" => TypeKind::Record,
        "interface_declaration" => TypeKind::Interface,
        "enum_declaration" => TypeKind::Enum,
        _ => return None,
    };
    let bases = child_of_kind(node, "base_list")
        .filter(|_| kind != TypeKind::Enum)
        .map(children)
        .unwrap_or_default();
    let handed_on = bases.iter().find_map(|base| {
        if base.kind() == "argument_list" {
            Some(*base)
        } else {
            child_of_kind(*base, "argument_list")
        }
    });
    let mut declaration = TypeDeclaration {
        name: lowering.field_text(node, "name"),
        range: range(node),
        kind,
        is_partial: has_modifier(lowering, node, &["partial"]),
        annotations: attributes(lowering, node).collect(),
        bases: bases
            .iter()
            .filter(|base| base.kind() != "argument_list")
            .map(|base| written_type(lowering, *base, 0))
            .collect::<Vec<Type>>(),
        type_parameters: type_parameters(lowering, node),
        primary: child_of_kind(node, "parameter_list")
            .map(|list| (parameters(lowering, Some(list)), handed_on)),
        ..TypeDeclaration::default()
    };
    if child_of_kind(node, "struct").is_some() && !has_modifier(lowering, node, &["readonly"]) {
        declaration.unfollowed = Some((
            "the copying of a struct that is not `readonly`",
            range(node),
        ));
    }
    for inner in node.field("body").map(children).unwrap_or_default() {
        member(lowering, inner, &mut declaration);
    }
    Some(declaration)
}
