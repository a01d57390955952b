//! Expressions, and the places that are assigned to.

use super::{Lowering, Sharing, builtin, null};
use crate::ir::{Expr, ExprKind, Intrinsic, Operator, Pattern};
use crate::lang::go::OWN_PACKAGE;
use crate::lang::literals::{Escapes, number, unescape};
use crate::lang::typed::operator;
use crate::source::Range;
use crate::syntax::{self, Fields, Node, children, range};

const ESCAPES: Escapes = Escapes {
    has_long_codes: true,
    keeps_backslash: false,
};

fn own_package(at: Range) -> Expr {
    Expr::new(ExprKind::Import(OWN_PACKAGE.into()), at)
}

impl<'t> Lowering<'t> {
    fn is_local(&self, name: &str) -> bool {
        self.scopes.iter().any(|scope| scope.contains_key(name))
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.is_local(name) || self.globals.contains(name)
    }

    pub(super) fn is_sdk(&self, qualifier: &str) -> bool {
        self.sdk_names.contains(&qualifier) && !self.is_local(qualifier)
    }

    /// One that the file does not declare is in another file of the package.
    pub(super) fn name(&self, name: &str, at: Range) -> Expr {
        if self.is_declared(name) {
            Expr::name(name, at)
        } else {
            own_package(at).member(Expr::string(name, at), at)
        }
    }

    pub(super) fn part(&mut self, node: Node<'t>, field: &str) -> Expr {
        match node.field(field) {
            Some(child) => self.expression(child),
            None => Expr::damaged(range(node)),
        }
    }

    pub(super) fn note_shared(&mut self, variable: Option<Node<'t>>, how: Sharing) {
        if let Some(variable) = variable.filter(|variable| variable.kind() == "identifier") {
            self.shared.insert(self.text(variable), how);
        }
    }

    fn is_shared(&self, variable: Node<'t>, how: Sharing) -> bool {
        variable.kind() == "identifier" && self.shared.get(self.text(variable)) == Some(&how)
    }

    /// For a place in which a struct is copied.
    pub(super) fn value(&mut self, node: Node<'t>) -> Expr {
        let lowered = self.expression(node);
        if self.is_shared(node, Sharing::Address) {
            return builtin("target", vec![lowered], range(node));
        }
        if matches!(
            node.kind(),
            "identifier" | "selector_expression" | "index_expression"
        ) {
            return builtin("value", vec![lowered], range(node));
        }
        lowered
    }

    /// A list of the values of an expression that has several.
    pub(super) fn results(&mut self, node: Node<'t>, count: usize) -> Expr {
        let at = range(node);
        match (node.kind(), node.field("type")) {
            ("index_expression", _) => builtin(
                "look up",
                vec![self.part(node, "operand"), self.part(node, "index")],
                at,
            ),
            ("type_assertion_expression", Some(written)) => {
                const HELD: &str = "held";
                let both = vec![
                    Expr::name(HELD, at),
                    self.has_type(Expr::name(HELD, at), written),
                ];
                Expr::lambda(vec![Pattern::Name(HELD.into())], Expr::list(both, at))
                    .call(vec![self.part(node, "operand")], at)
            }
            _ => builtin(
                "results",
                vec![self.expression(node), Expr::number(count as f64, at)],
                at,
            ),
        }
    }

    pub(super) fn has_type(&mut self, value: Expr, written: Node<'t>) -> Expr {
        let at = range(written);
        if self.text(written) == "nil" {
            return value.binary(Operator::LooseEqual, null(at), at);
        }
        builtin(
            "has type",
            vec![
                value,
                self.type_value(written),
                Expr::string(self.text(written), at),
            ],
            at,
        )
    }

    pub(super) fn expression(&mut self, node: Node<'t>) -> Expr {
        let at = range(node);
        if !self.nesting.enter(at) {
            return Expr::skipped(at);
        }
        let lowered = self.expression_of_kind(node, at);
        self.nesting.leave();
        lowered
    }

    fn expression_of_kind(&mut self, node: Node<'t>, at: Range) -> Expr {
        let text = self.text(node);
        let inside = text
            .get(1..text.len().saturating_sub(1))
            .unwrap_or_default();
        match node.kind() {
            "identifier" => self.name(text, at),
            "nil" => null(at),
            "true" | "false" => Expr::boolean(text == "true", at),
            "iota" => Expr::number(self.iota as f64, at),
            "int_literal" | "float_literal" => {
                let is_octal = text.len() > 1
                    && text.starts_with('0')
                    && text.bytes().all(|byte| byte.is_ascii_digit());
                let value = if is_octal {
                    number(&format!("0o{text}"))
                } else {
                    number(text)
                };
                value.map_or(Expr::new(ExprKind::Verbatim, at), |value| {
                    Expr::number(value, at)
                })
            }
            "interpreted_string_literal" => Expr::string(&unescape(inside, ESCAPES), at),
            "raw_string_literal" => Expr::string(&inside.replace('\r', ""), at),
            "rune_literal" | "imaginary_literal" => Expr::new(ExprKind::Verbatim, at),
            "parenthesized_expression" => children(node)
                .pop()
                .map_or(Expr::damaged(at), |inner| self.expression(inner)),
            "type_assertion_expression" => self.part(node, "operand"),
            "type_instantiation_expression" => self.part(node, "type"),
            "type_identifier" | "qualified_type" | "generic_type" | "slice_type" | "map_type"
            | "pointer_type" | "struct_type" => self.type_value(node),
            "composite_literal" => self.composite(node),
            "func_literal" => self.function(node, None),
            "call_expression" => self.call(node),
            "type_conversion_expression" => self.conversion(node),
            "selector_expression" | "index_expression" => {
                self.part(node, "operand").member(self.key(node), at)
            }
            "slice_expression" => {
                let bound = |this: &mut Self, field| {
                    node.field(field)
                        .map_or(Expr::new(ExprKind::Undefined, at), |bound| {
                            this.expression(bound)
                        })
                };
                let bounds = vec![bound(self, "start"), bound(self, "end")];
                self.note_shared(node.field("operand"), Sharing::Items);
                self.part(node, "operand")
                    .intrinsic(Intrinsic::Slice, bounds, at)
            }
            "unary_expression" => self.unary(node),
            "binary_expression" => self.chain(node),
            "ERROR" => Expr::damaged(at),
            _ if node.named_child_count() == 0 => Expr::new(ExprKind::Verbatim, at),
            _ => Expr::opaque(
                syntax::shape(node),
                children(node)
                    .into_iter()
                    .map(|part| self.expression(part))
                    .collect(),
                at,
            ),
        }
    }

    fn key(&mut self, node: Node<'t>) -> Expr {
        match node.field("field") {
            Some(field) => Expr::string(self.text(field), range(field)),
            None => self.part(node, "index"),
        }
    }

    fn unary(&mut self, node: Node<'t>) -> Expr {
        let (at, operand) = (range(node), self.part(node, "operand"));
        match self.field_text(node, "operator") {
            "!" => Expr::new(ExprKind::Not(Box::new(operand)), at),
            "-" => Expr::number(0.0, at).binary(Operator::Subtract, operand, at),
            "+" => operand,
            "&" => {
                self.note_shared(node.field("operand"), Sharing::Address);
                let is_new = node
                    .field("operand")
                    .is_some_and(|inner| inner.kind() == "composite_literal");
                builtin(
                    if is_new { "address" } else { "pointer" },
                    vec![operand],
                    at,
                )
            }
            "*" => builtin("target", vec![operand], at),
            "<-" => Expr::skipped(at),
            other => Expr::opaque(other, vec![operand], at),
        }
    }

    fn chain(&mut self, node: Node<'t>) -> Expr {
        let (mut first, mut links) = (node, Vec::new());
        while first.kind() == "binary_expression"
            && let Some(left) = first.field("left")
        {
            links.push(first);
            first = left;
        }
        let start = self.expression(first);
        let links = links.into_iter().rev().map(|link| {
            (
                operator(self.field_text(link, "operator")),
                self.part(link, "right"),
            )
        });
        Expr::new(
            ExprKind::Chain(Box::new(start), links.collect()),
            range(node),
        )
    }

    pub(super) fn target(&mut self, node: Node<'t>) -> Pattern {
        let (at, name) = (range(node), self.text(node));
        let member = |holder: Expr, key: Expr| Pattern::Member(Box::new([holder, key]));
        match node.kind() {
            "identifier" if name == "_" => Pattern::Skip,
            "identifier" if self.is_declared(name) => {
                if !self.is_local(name) {
                    self.module.assigned_names.insert(name.into());
                }
                Pattern::Name(name.into())
            }
            "identifier" => member(
                builtin("owner", vec![own_package(at), Expr::string(name, at)], at),
                Expr::string(name, at),
            ),
            "selector_expression" => member(
                builtin(
                    "owner",
                    vec![self.part(node, "operand"), self.key(node)],
                    at,
                ),
                self.key(node),
            ),
            "index_expression" => member(self.part(node, "operand"), self.key(node)),
            _ => member(self.expression(node), Expr::skipped(at)),
        }
    }

    pub(super) fn assign(&mut self, target: Node<'t>, value: Expr, at: Range) -> Expr {
        if target.kind() == "unary_expression"
            && let Some(pointer) = target.field("operand")
        {
            let stored = builtin("store", vec![self.expression(pointer), value], at);
            return Expr::assign(self.target(pointer), stored, at);
        }
        let holder = target.field("operand");
        let value = if self.is_shared(target, Sharing::Address) {
            builtin("store", vec![self.expression(target), value], at)
        } else if holder.is_some_and(|holder| self.is_shared(holder, Sharing::Items)) {
            builtin("store", vec![null(at), value], at)
        } else {
            value
        };
        Expr::assign(self.target(target), value, at)
    }
}
