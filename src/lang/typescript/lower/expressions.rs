//! Expressions: literals, members and calls, and the dispatch to every other kind.

use std::sync::Arc;

use super::{ARGUMENTS, Lowering, has_token};
use crate::ir::{Element, Expr, ExprKind, Mark, Member, Operator};
use crate::lang::literals;
use crate::model::{Scalar, Symbol};
use crate::syntax::{Fields, Node, children, range, shape, walk};

/// Looks through what changes only a value's type.
pub(super) fn unwrap(mut node: Node<'_>) -> Node<'_> {
    loop {
        let inner = match node.kind() {
            "parenthesized_expression" if has_damage(node) => None,
            "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "instantiation_expression" => children(node).first().copied(),
            "type_assertion" => children(node).last().copied(),
            _ => None,
        };
        match inner {
            Some(inner) => node = inner,
            None => return node,
        }
    }
}

/// Whether the parser dropped text directly inside this node.
pub(super) fn has_damage(node: Node<'_>) -> bool {
    node.has_error()
        && node
            .children(&mut node.walk())
            .any(|child| child.is_error())
}

/// Whether a `?.` anywhere in the chain that ends in this call can leave it out.
fn is_optional(call: Node<'_>) -> bool {
    let mut link = Some(call);
    while let Some(node) = link {
        if has_token(node, "optional_chain") || has_token(node, "?.") {
            return true;
        }
        link = match node.kind() {
            "call_expression" => node.field("function"),
            "member_expression" | "subscript_expression" => node.field("object"),
            "non_null_expression" => node.named_child(0),
            _ => None,
        };
    }
    false
}

fn may_have_effects(arguments: Node<'_>) -> bool {
    let mut is_found = false;
    walk(arguments, |node| {
        let kind = node.kind();
        is_found |= matches!(
            kind,
            "call_expression" | "new_expression" | "update_expression"
        ) || kind.ends_with("assignment_expression");
        !is_found && !matches!(kind, "arrow_function" | "function_expression")
    });
    is_found
}

impl Lowering<'_> {
    pub(super) fn expr(&mut self, node: Node<'_>) -> Expr {
        let node = unwrap(node);
        let kind = self.nested(node, |this| this.expr_kind(node));
        Expr::new(kind.unwrap_or(ExprKind::Damaged), range(node))
    }

    pub(super) fn field_expr(&mut self, node: Node<'_>, field: &str) -> Expr {
        match node.field(field) {
            Some(child) => self.expr(child),
            None if node.has_error() => Expr::damaged(range(node)),
            None => Expr::new(ExprKind::Undefined, range(node)),
        }
    }

    fn expr_kind(&mut self, node: Node<'_>) -> ExprKind {
        let at = range(node);
        match node.kind() {
            _ if node.is_missing() => ExprKind::Damaged,
            "identifier" | "shorthand_property_identifier" => {
                self.reads_arguments |= self.text(node) == ARGUMENTS;
                ExprKind::Name(self.used_name(self.text(node)))
            }
            "string" if !node.has_error() => {
                ExprKind::Scalar(Scalar::String(self.string(node).into()))
            }
            "number" => literals::number(self.text(node)).map_or(ExprKind::Verbatim, |value| {
                ExprKind::Scalar(Scalar::Number(value))
            }),
            "true" | "false" => ExprKind::Scalar(Scalar::Bool(node.kind() == "true")),
            "undefined" => ExprKind::Undefined,
            "null" => ExprKind::Null,
            "this" => ExprKind::This,
            "super" => ExprKind::Super,
            "template_string" => self.template(node),
            "array" => ExprKind::List(self.elements(node)),
            "object" => ExprKind::Object(
                children(node)
                    .into_iter()
                    .map(|member| self.member(member))
                    .collect(),
            ),
            "arrow_function" | "function_expression" | "generator_function" => {
                ExprKind::Function(self.function(node))
            }
            "class" => ExprKind::Class(Arc::new(self.class(node))),
            _ if node.is_error() || has_damage(node) => self.damaged(node),
            "member_expression" | "subscript_expression" => {
                ExprKind::Member(self.object_and_key(node))
            }
            "call_expression" => self.call(node),
            "await_expression" => match children(node).first() {
                Some(inner) => ExprKind::Marked(Mark::Awaited, Box::new(self.expr(*inner))),
                None => ExprKind::Damaged,
            },
            "new_expression" => {
                let class = Box::new(self.field_expr(node, "constructor"));
                let args = match node.field("arguments") {
                    Some(list) => self.elements(list),
                    None => Vec::new(),
                };
                ExprKind::New(class, args)
            }
            "ternary_expression" => ExprKind::Conditional(Box::new(
                ["condition", "consequence", "alternative"]
                    .map(|field| self.field_expr(node, field)),
            )),
            "binary_expression" => self.chain(node),
            "sequence_expression" => {
                let rest = children(node)
                    .into_iter()
                    .map(|part| (Operator::Then, self.expr(part)))
                    .collect();
                ExprKind::Chain(Box::new(Expr::new(ExprKind::Undefined, at)), rest)
            }
            "unary_expression" => self.unary(node),
            "assignment_expression" | "augmented_assignment_expression" | "update_expression" => {
                self.assignment(node)
            }
            "meta_property" if self.text(node) == "new.target" => {
                let this = Expr::new(ExprKind::This, at);
                this.member(Expr::string("constructor", at), at).kind
            }
            "regex" | "meta_property" => ExprKind::Verbatim,
            _ if node.named_child_count() == 0 => ExprKind::Verbatim,
            _ => {
                let parts = children(node).into_iter().map(|child| self.expr(child));
                ExprKind::Opaque(Symbol::of(shape(node)), parts.collect())
            }
        }
    }

    /// The parts that did parse may still declare resources.
    fn damaged(&mut self, node: Node<'_>) -> ExprKind {
        let mut links = Vec::new();
        for child in children(node) {
            links.push((Operator::Then, self.expr(child)));
        }
        links.push((Operator::Then, Expr::damaged(range(node))));
        ExprKind::Chain(Box::new(Expr::damaged(range(node))), links)
    }

    fn elements(&mut self, list: Node<'_>) -> Vec<Element> {
        let element = |node: Node<'_>| match (node.kind(), children(node).first()) {
            ("spread_element", Some(inner)) => Element::Spread(self.expr(*inner)),
            ("ERROR", _) => Element::Spread(self.expr(node)),
            _ => Element::Single(self.expr(node)),
        };
        children(list).into_iter().map(element).collect()
    }

    pub(super) fn key(&mut self, node: Node<'_>) -> Expr {
        match (node.kind(), node.named_child(0)) {
            ("computed_property_name", Some(inner)) => self.expr(inner),
            ("string" | "number", _) => self.expr(node),
            _ => Expr::string(self.text(node), range(node)),
        }
    }

    pub(super) fn field_key(&mut self, node: Node<'_>, field: &str) -> Expr {
        match node.field(field) {
            Some(key) => self.key(key),
            None => Expr::damaged(range(node)),
        }
    }

    fn member(&mut self, node: Node<'_>) -> Member {
        let (key, value) = match node.kind() {
            "pair" if has_damage(node) => (self.field_key(node, "key"), Expr::damaged(range(node))),
            "pair" => (self.field_key(node, "key"), self.field_expr(node, "value")),
            "shorthand_property_identifier" => (self.key(node), self.expr(node)),
            "method_definition" => {
                let mut value = Expr::new(ExprKind::Function(self.function(node)), range(node));
                if has_token(node, "get") || has_token(node, "set") {
                    value = Expr::opaque(shape(node), vec![value], range(node));
                }
                (self.field_key(node, "name"), value)
            }
            "spread_element" => {
                return Member::Spread(self.expr(children(node).first().copied().unwrap_or(node)));
            }
            _ => return Member::Spread(self.expr(node)),
        };
        self.note_mention(&key, &value);
        Member::Field(key, value)
    }

    pub(super) fn object_and_key(&mut self, node: Node<'_>) -> Box<[Expr; 2]> {
        let object = self.field_expr(node, "object");
        let key = if node.kind() == "member_expression" {
            self.field_key(node, "property")
        } else {
            self.field_expr(node, "index")
        };
        Box::new([object, key])
    }

    fn call(&mut self, node: Node<'_>) -> ExprKind {
        let function = node.field("function");
        let arguments = node.field("arguments");
        let (Some(function), Some(arguments)) = (function, arguments) else {
            return ExprKind::Damaged;
        };
        if arguments.kind() == "template_string" {
            return self.tagged_template(function, arguments);
        }
        if let Some(import) = self.import_call(function, arguments) {
            return import;
        }
        // The grammar reads `!f<T>(x)` as `(!f)<T>(x)`.
        if function.kind() == "unary_expression"
            && let Some(inner) = function.field("argument")
        {
            let call = ExprKind::Call(Box::new(self.expr(inner)), self.elements(arguments));
            let parts = vec![Expr::new(call, range(node))];
            return ExprKind::Opaque(Symbol::of(shape(function)), parts);
        }
        let call = ExprKind::Call(Box::new(self.expr(function)), self.elements(arguments));
        if is_optional(node) && may_have_effects(arguments) {
            return ExprKind::Marked(Mark::Optional, Box::new(Expr::new(call, range(node))));
        }
        call
    }
}
