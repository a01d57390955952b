//! Types, as values that the runtime makes zeros and literals from.
//!
//! A struct or a named type is a class. A slice, a map or a pointer is a pair of its kind and its element. Any other type
//! is its own zero.

use std::sync::Arc;

use super::{Lowering, builtin, fields, null};
use crate::ir::{Class, Element, Expr, ExprKind, FieldForm, FieldType, Member};
use crate::lang::go::runtime::{ARRAY, MAP, POINTER, SLICE, UNDERLYING};
use crate::lang::sdk_reach::lists;
use crate::source::Range;
use crate::syntax::{Fields, Node, children, range};

pub(super) const NUMBERS: &str =
    "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64 byte rune";

/// The type of a literal.
#[derive(Clone, Copy)]
enum Written<'t> {
    Type(Node<'t>),
    /// The element of a named type, so many levels down.
    ElementOf(Node<'t>, usize),
}

/// The key that `json:"name,omitempty"` gives.
fn key_in_tag(tag: &str) -> Option<&str> {
    let (_, rest) = tag.split_once("json:\"")?;
    rest.split([',', '"']).next().filter(|key| !key.is_empty())
}

/// Without pointers, brackets and type arguments.
pub(super) fn core(mut node: Node<'_>) -> Node<'_> {
    while matches!(
        node.kind(),
        "pointer_type" | "parenthesized_type" | "generic_type"
    ) && let Some(inner) = node.named_child(0)
    {
        node = inner;
    }
    node
}

impl<'t> Lowering<'t> {
    fn basic_zero(&self, node: Node<'t>) -> Option<Expr> {
        let (name, at) = (self.text(node), range(node));
        match node.kind() {
            "type_identifier" | "identifier" if !self.is_declared(name) => match name {
                "string" => Some(Expr::string("", at)),
                "bool" => Some(Expr::boolean(false, at)),
                "error" | "any" => Some(null(at)),
                _ => lists(NUMBERS, name).then(|| Expr::number(0.0, at)),
            },
            "interface_type" | "function_type" | "channel_type" => Some(null(at)),
            _ => None,
        }
    }

    pub(super) fn is_basic(&self, node: Node<'t>) -> bool {
        self.basic_zero(node).is_some()
    }

    pub(super) fn type_value(&mut self, node: Node<'t>) -> Expr {
        let at = range(node);
        if let Some(zero) = self.basic_zero(node) {
            return zero;
        }
        if !self.nesting.enter(at) {
            return Expr::skipped(at);
        }
        let mut pair = |kind, element: Option<Node<'t>>| {
            let element = element.map_or_else(|| null(at), |element| self.type_value(element));
            Expr::list(vec![Expr::string(kind, at), element], at)
        };
        let value = match node.kind() {
            "slice_type" => pair(SLICE, node.field("element")),
            "array_type" | "implicit_length_array_type" => pair(ARRAY, node.field("element")),
            "map_type" => pair(MAP, node.field("value")),
            "pointer_type" => pair(POINTER, node.named_child(0)),
            "generic_type" | "parenthesized_type" => node
                .named_child(0)
                .map_or_else(|| null(at), |inner| self.type_value(inner)),
            "struct_type" => self.struct_type(node, None),
            "qualified_type" => {
                let package = self.name(self.field_text(node, "package"), at);
                package.member(Expr::string(self.field_text(node, "name"), at), at)
            }
            "type_identifier" => self.name(self.text(node), at),
            _ => self.expression(node),
        };
        self.nesting.leave();
        value
    }

    pub(super) fn zero(&mut self, written: Option<Node<'t>>, at: Range) -> Expr {
        let Some(node) = written
            .filter(|node| !matches!(node.kind(), "pointer_type" | "slice_type" | "map_type"))
        else {
            return null(at);
        };
        if node.kind() == "array_type" {
            return Expr::new(ExprKind::Verbatim, range(node));
        }
        self.basic_zero(node)
            .unwrap_or_else(|| builtin("zero", vec![self.type_value(node)], at))
    }

    pub(super) fn named_type(&mut self, specification: Node<'t>) -> Expr {
        let (name, at) = (self.field_text(specification, "name"), range(specification));
        let Some(written) = specification.field("type") else {
            return Expr::damaged(at);
        };
        if specification.kind() == "type_alias" {
            return self.type_value(written);
        }
        if written.kind() == "struct_type" {
            return self.struct_type(written, Some(name));
        }
        // It may refer to itself, so it is worked out when it is needed.
        let underlying = Expr::lambda(Vec::new(), self.type_value(written));
        let class = Class {
            name: Some(name.into()),
            static_fields: vec![(Expr::string(UNDERLYING, at), underlying)],
            range: at,
            ..Class::default()
        };
        Expr::new(ExprKind::Class(Arc::new(class)), at)
    }

    /// Each field has its zero, and beside that its key in JSON and its type.
    fn struct_type(&mut self, node: Node<'t>, name: Option<&str>) -> Expr {
        let mut class = Class {
            name: name.map(Into::into),
            range: range(node),
            ..Class::default()
        };
        let tags: Vec<&str> = children(node)
            .into_iter()
            .flat_map(children)
            .map(|field| self.field_text(field, "tag"))
            .collect();
        // A decoder that is not followed reads them.
        class.static_fields.push((
            Expr::string("the tags", class.range),
            Expr::string(&tags.join(" "), class.range),
        ));
        for field in children(node).into_iter().flat_map(children) {
            let (at, Some(written)) = (range(field), field.field("type")) else {
                continue;
            };
            let mut names: Vec<&str> = fields(field, "name")
                .into_iter()
                .map(|name| self.text(name))
                .collect();
            let is_pointer = names.is_empty() && self.text(field).starts_with('*');
            if names.is_empty() {
                let own = self
                    .text(core(written))
                    .rsplit('.')
                    .next()
                    .unwrap_or_default();
                if own.ends_with("ResourceState") {
                    continue;
                }
                class.embedded.push(own.into());
                names.push(own);
            }
            for name in names {
                let zero = self.zero(Some(written).filter(|_| !is_pointer), at);
                class.fields.push((Expr::string(name, at), zero));
                class.field_types.push(FieldType {
                    name: key_in_tag(self.field_text(field, "tag"))
                        .unwrap_or(name)
                        .into(),
                    class: Some(self.type_value(written)),
                    form: FieldForm::One,
                });
            }
        }
        Expr::new(ExprKind::Class(Arc::new(class)), range(node))
    }

    pub(super) fn composite(&mut self, node: Node<'t>) -> Expr {
        match (node.field("type"), node.field("body")) {
            (Some(written), Some(body)) => self.literal(Written::Type(written), body, range(node)),
            _ => Expr::damaged(range(node)),
        }
    }

    fn element(&mut self, node: Node<'t>, of: Written<'t>) -> Expr {
        let inner = if node.kind() == "literal_element" {
            children(node).pop().unwrap_or(node)
        } else {
            node
        };
        if inner.kind() != "literal_value" {
            return self.value(inner);
        }
        let written = match of {
            Written::Type(outer) => {
                let element = outer.field("element").or(outer.field("value"));
                element.map_or(Written::ElementOf(outer, 1), Written::Type)
            }
            Written::ElementOf(outer, depth) => Written::ElementOf(outer, depth + 1),
        };
        if !self.nesting.enter(range(inner)) {
            return Expr::skipped(range(inner));
        }
        let literal = self.literal(written, inner, range(inner));
        self.nesting.leave();
        literal
    }

    fn literal(&mut self, written: Written<'t>, body: Node<'t>, at: Range) -> Expr {
        let (kind, name) = match written {
            Written::Type(node) => (node.kind(), self.text(core(node))),
            Written::ElementOf(..) => ("", ""),
        };
        let is_map = kind == "map_type"
            || (kind == "qualified_type"
                && (name.ends_with("Map") || name.ends_with("UntypedArgs")));
        let is_of_sdk = name
            .split_once('.')
            .is_some_and(|(package, _)| self.is_sdk(package));
        let (mut items, mut members, mut has_fields) = (Vec::new(), Vec::new(), false);
        for element in children(body) {
            let [key, value] = children(element)[..] else {
                items.push(Element::Single(self.element(element, written)));
                continue;
            };
            let is_field = !is_map
                && key
                    .named_child(0)
                    .is_some_and(|key| key.kind() == "identifier");
            let own = if is_field {
                Expr::string(self.text(key), range(key))
            } else {
                self.element(key, written)
            };
            let value = self.element(value, written);
            if is_field && is_of_sdk {
                self.note_mention(self.text(key), own.range, value.range);
            }
            has_fields |= is_field;
            members.push(Member::Field(own, value));
        }
        let is_slice = kind == "slice_type" || kind.ends_with("array_type");
        let content = if members.is_empty() && !is_map {
            ExprKind::List(items)
        } else {
            ExprKind::Object(members)
        };
        let content = Expr::new(content, at);
        match written {
            _ if is_slice && matches!(content.kind, ExprKind::Object(_)) => {
                Expr::opaque("indexed", vec![content], at)
            }
            _ if kind.ends_with("array_type") => builtin("array", vec![content], at),
            _ if is_slice || is_map => content,
            Written::Type(node) => builtin(
                "literal",
                vec![
                    self.type_value(node),
                    content,
                    Expr::boolean(has_fields, at),
                ],
                at,
            ),
            Written::ElementOf(node, depth) => {
                let element = (0..depth).fold(self.type_value(node), |outer, _| {
                    builtin("element", vec![outer], at)
                });
                builtin(
                    "literal",
                    vec![element, content, Expr::boolean(has_fields, at)],
                    at,
                )
            }
        }
    }
}

pub(super) fn is_floating(name: &str) -> bool {
    matches!(name, "float32" | "float64")
}
