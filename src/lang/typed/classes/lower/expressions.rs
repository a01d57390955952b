//! The expressions that the languages write alike.

use super::{Lowering, builtin, conditional, null};
use crate::ir::{Expr, ExprKind, Operator, Pattern};
use crate::lang::literals::number;
use crate::lang::typed::classes::Type;
use crate::lang::typed::operator;
use crate::source::Range;
use crate::syntax::{self, Node, children, range};

fn number_literal(text: &str, at: Range) -> Expr {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let digits = text.trim_end_matches(|c: char| {
        "lLuU".contains(c) || (!is_hexadecimal && "fFdDmM".contains(c))
    });
    number(digits).map_or(Expr::new(ExprKind::Verbatim, at), |value| {
        Expr::number(value, at)
    })
}

impl<'t> Lowering<'t> {
    pub fn expression(&mut self, node: Node<'t>) -> Expr {
        self.expecting(node, &Type::Any)
    }

    pub fn part(&mut self, node: Node<'t>, field: &str) -> Expr {
        self.part_expecting(node, field, &Type::Any)
    }

    fn part_expecting(&mut self, node: Node<'t>, field: &str, expected: &Type) -> Expr {
        node.child_by_field_name(field)
            .map_or(Expr::damaged(range(node)), |child| {
                self.expecting(child, expected)
            })
    }

    pub fn expecting(&mut self, node: Node<'t>, expected: &Type) -> Expr {
        let at = range(node);
        if self.is_conditional(at) {
            return Expr::skipped(at);
        }
        let lower = |this: &mut Self| {
            this.syntax
                .expression(this, node, expected)
                .unwrap_or_else(|| this.common_expression(node, expected))
        };
        let lowered = self.nested(at, lower).unwrap_or(Expr::skipped(at));
        if *expected.core() == Type::Fraction {
            builtin("fraction", vec![lowered], at)
        } else {
            lowered
        }
    }

    fn common_expression(&mut self, node: Node<'t>, expected: &Type) -> Expr {
        let (at, text) = (range(node), self.text(node));
        if let Some([holder, key]) = self.syntax.place(self, node) {
            return holder.member(key, at);
        }
        match node.kind() {
            "identifier" => self.name(text, at),
            "this" => self.this(at),
            "null_literal" => null(at),
            "true" | "false" | "boolean_literal" => Expr::boolean(text == "true", at),
            "integer_literal"
            | "real_literal"
            | "decimal_integer_literal"
            | "hex_integer_literal"
            | "decimal_floating_point_literal" => number_literal(text, at),
            "character_literal" if text.len() == 3 => Expr::string(&text[1..2], at),
            "parenthesized_expression" | "await_expression" | "checked_expression" => {
                children(node)
                    .pop()
                    .map_or(Expr::damaged(at), |inner| self.expecting(inner, expected))
            }
            "conditional_expression" | "ternary_expression" => conditional(
                self.part(node, "condition"),
                self.part_expecting(node, "consequence", expected),
                self.part_expecting(node, "alternative", expected),
                at,
            ),
            "cast_expression" => {
                let written = self.type_in(node, "type");
                let value = self.part_expecting(node, "value", &written);
                match (written.core(), self.field_text(node, "type")) {
                    (Type::Number, _) => builtin("to whole", vec![value], at),
                    (Type::Named(_), _) | (_, "char") => {
                        builtin("cast", vec![value, self.type_value(&written, at)], at)
                    }
                    _ => value,
                }
            }
            "binary_expression" => self.chain(node, expected),
            "assignment_expression" => self.assignment(node),
            "unary_expression"
            | "prefix_unary_expression"
            | "postfix_unary_expression"
            | "update_expression" => self.unary(node, expected),
            "ERROR" => Expr::damaged(at),
            kind if kind.ends_with("_literal") => Expr::new(ExprKind::Verbatim, at),
            _ => super::unfollowed("this kind of expression", at),
        }
    }

    fn chain(&mut self, node: Node<'t>, expected: &Type) -> Expr {
        let (mut first, mut links) = (node, Vec::new());
        while first.kind() == "binary_expression"
            && let Some(left) = first.child_by_field_name("left")
        {
            links.push(first);
            first = left;
        }
        let is_literal = |side| {
            node.child_by_field_name(side)
                .is_some_and(|side| side.kind() == "string_literal")
        };
        if self.habits.compares_text_by_identity
            && self.field_text(node, "operator").ends_with('=')
            && (is_literal("left") || is_literal("right"))
        {
            // It asks whether the two are one object, which depends on where each was made.
            return Expr::opaque(
                self.field_text(node, "operator"),
                vec![self.part(node, "left"), self.part(node, "right")],
                range(node),
            );
        }
        let (start, mut lowered) = (self.expression(first), Vec::new());
        for link in links.into_iter().rev() {
            let operator = operator(self.field_text(link, "operator"));
            let is_thrown = link
                .child_by_field_name("right")
                .is_some_and(|right| right.kind() == "throw_expression");
            // A way that ends in an error deploys nothing.
            if !is_thrown {
                lowered.push((
                    operator,
                    self.part_expecting(
                        link,
                        "right",
                        if operator == Operator::Coalesce {
                            expected
                        } else {
                            &Type::Any
                        },
                    ),
                ));
            }
        }
        Expr::new(ExprKind::Chain(Box::new(start), lowered), range(node))
    }

    fn unary(&mut self, node: Node<'t>, expected: &Type) -> Expr {
        let at = range(node);
        let Some(operand) = children(node).pop() else {
            return Expr::damaged(at);
        };
        let is_before = operand.start_byte() > node.start_byte();
        let token = syntax::shape(node)
            .into_iter()
            .skip(1)
            .find(|token| !token.is_empty())
            .unwrap_or_default();
        match token {
            "!" if is_before => Expr::new(ExprKind::Not(Box::new(self.expression(operand))), at),
            "!" | "+" => self.expecting(operand, expected),
            "-" => Expr::number(0.0, at).binary(Operator::Subtract, self.expression(operand), at),
            "++" | "--" => {
                let [forth, back] = if token == "++" {
                    [Operator::Add, Operator::Subtract]
                } else {
                    [Operator::Subtract, Operator::Add]
                };
                let next = self
                    .expression(operand)
                    .binary(forth, Expr::number(1.0, at), at);
                let assigned = Expr::assign(self.target(operand), next, at);
                if is_before {
                    assigned
                } else {
                    assigned.binary(back, Expr::number(1.0, at), at)
                }
            }
            _ => Expr::opaque(token, vec![self.expression(operand)], at),
        }
    }

    pub fn target(&mut self, node: Node<'t>) -> Pattern {
        let at = range(node);
        match node.kind() {
            "identifier" => self.named_target(self.text(node), at),
            "declaration_expression" => {
                let (first, written) = (self.frame.locals.len(), self.type_in(node, "type"));
                let pattern = self.designation(node, &written);
                let mut names = Vec::new();
                pattern.names(&mut names);
                self.frame.locals.splice(first..first, names);
                pattern
            }
            "tuple_expression" => {
                let parts = children(node)
                    .into_iter()
                    .filter_map(|part| children(part).pop());
                let parts = parts.map(|part| {
                    self.nested(at, |this| this.target(part))
                        .unwrap_or(Pattern::Skip)
                });
                Pattern::List(parts.collect(), None)
            }
            _ => match self.syntax.place(self, node) {
                Some(place) => Pattern::Member(Box::new(place)),
                None => Pattern::Member(Box::new([
                    super::unfollowed("this kind of assignment", at),
                    null(at),
                ])),
            },
        }
    }

    /// Declares the name, or the names between brackets, that a node has.
    pub fn designation(&mut self, node: Node<'t>, written: &Type) -> Pattern {
        if node.kind() == "identifier" {
            return if self.text(node) == "_" {
                Pattern::Skip
            } else {
                self.declare(self.text(node), written.clone())
            };
        }
        let inner = |this: &mut Self, part, written| {
            this.nested(range(node), |this| this.designation(part, written))
                .unwrap_or(Pattern::Skip)
        };
        if node.kind() == "parenthesized_variable_designation" {
            return Pattern::List(
                children(node)
                    .into_iter()
                    .map(|part| inner(self, part, &Type::Any))
                    .collect(),
                None,
            );
        }
        match node
            .child_by_field_name("name")
            .or_else(|| super::child_of_kind(node, "parenthesized_variable_designation"))
        {
            Some(part) => inner(self, part, written),
            None => Pattern::Skip,
        }
    }

    /// The type that is written for a variable, a field of `this`, or an entry of one of them.
    pub fn type_of_place(&self, node: Node<'t>) -> Type {
        let text = self.text(node);
        let name = text.strip_prefix("this.").unwrap_or(text);
        match name.split_once('[') {
            Some((holder, _)) if name.ends_with(']') => self.type_of(holder).entry(),
            _ => self.type_of(name),
        }
    }

    pub fn assignment(&mut self, node: Node<'t>) -> Expr {
        let at = range(node);
        let Some(target) = node.child_by_field_name("left") else {
            return Expr::damaged(at);
        };
        let expected = self.type_of_place(target);
        let mut value = self.part_expecting(node, "right", &expected);
        let token = self
            .field_text(node, "operator")
            .strip_suffix('=')
            .unwrap_or_default();
        if !token.is_empty() {
            value = self.expression(target).binary(operator(token), value, at);
        }
        let pattern = self.target(target);
        if let (Pattern::Member(place), true) = (&pattern, target.kind() != "identifier")
            && let Some(name) = place[1].as_str()
        {
            self.note_mention(name, place[1].range, value.range);
        }
        Expr::assign(pattern, value, at)
    }

    /// Whether a value has a type. With a `name`, it is also kept in a new variable.
    pub fn type_test(
        &mut self,
        value: &crate::ir::Name,
        written: &Type,
        name: Option<Node<'t>>,
        at: Range,
    ) -> Expr {
        let test = builtin(
            "has type",
            vec![Expr::name(value, at), self.type_value(written, at)],
            at,
        );
        self.binding(value, written, name, test)
    }

    pub fn binding(
        &mut self,
        value: &crate::ir::Name,
        written: &Type,
        name: Option<Node<'t>>,
        test: Expr,
    ) -> Expr {
        let (Some(name), at) = (name, test.range) else {
            return test;
        };
        let variable = self.declare_early(self.text(name), written.clone());
        Expr::assign(variable, Expr::name(value, at), at).binary(Operator::Then, test, at)
    }

    /// Keeps a value in a temporary, for `lower` to use more than once.
    pub fn holding(
        &mut self,
        value: Expr,
        at: Range,
        lower: impl FnOnce(&mut Self, &crate::ir::Name) -> Expr,
    ) -> Expr {
        let held = self.temporary();
        let rest = lower(self, &held);
        Expr::assign(Pattern::Name(held), value, at).binary(Operator::Then, rest, at)
    }
}
