//! Expressions.

use std::sync::Arc;

use super::Lowering;
use crate::ir::{Element, Expr, ExprKind, Member, Operator, Pattern};
use crate::lang::literals;
use crate::lang::typescript::ESCAPES;
use crate::model::{Scalar, Symbol};
use crate::source::Range;
use crate::syntax::{Node, children, range, shape};

fn operator(token: &str) -> Operator {
    match token {
        "&&" => Operator::And,
        "||" => Operator::Or,
        "??" => Operator::Coalesce,
        "===" => Operator::Equal,
        "!==" => Operator::NotEqual,
        "==" => Operator::LooseEqual,
        "!=" => Operator::LooseNotEqual,
        "<" => Operator::Less,
        "<=" => Operator::LessOrEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterOrEqual,
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "%" => Operator::Remainder,
        "in" => Operator::HasKey,
        "instanceof" => Operator::InstanceOf,
        _ => Operator::Other(Symbol::of(token)),
    }
}

pub(super) fn number(value: f64, at: Range) -> Expr {
    Expr::new(ExprKind::Scalar(Scalar::Number(value)), at)
}

/// Looks through what changes only a value's type, or waits for it.
pub(super) fn unwrap(mut node: Node<'_>) -> Node<'_> {
    loop {
        let inner = match node.kind() {
            "parenthesized_expression" if has_damage(node) => None,
            "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "await_expression"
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

impl Lowering<'_> {
    pub(super) fn expr(&mut self, node: Node<'_>) -> Expr {
        let node = unwrap(node);
        let kind = self.nested(node, |this| this.expr_kind(node));
        Expr::new(kind.unwrap_or(ExprKind::Damaged), range(node))
    }

    pub(super) fn field_expr(&mut self, node: Node<'_>, field: &str) -> Expr {
        match node.child_by_field_name(field) {
            Some(child) => self.expr(child),
            None => Expr::new(
                if node.has_error() {
                    ExprKind::Damaged
                } else {
                    ExprKind::Undefined
                },
                range(node),
            ),
        }
    }

    fn expr_kind(&mut self, node: Node<'_>) -> ExprKind {
        let at = range(node);
        match node.kind() {
            _ if node.is_missing() => ExprKind::Damaged,
            "identifier" | "shorthand_property_identifier" => {
                ExprKind::Name(self.text(node).into())
            }
            "string" if !node.has_error() => {
                ExprKind::Scalar(Scalar::String(self.string(node).into()))
            }
            "number" => literals::number(self.text(node))
                .map_or(ExprKind::Verbatim, |value| number(value, at).kind),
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
            "new_expression" => {
                let class = Box::new(self.field_expr(node, "constructor"));
                ExprKind::New(
                    class,
                    node.child_by_field_name("arguments")
                        .map(|list| self.elements(list))
                        .unwrap_or_default(),
                )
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
            "regex" | "meta_property" => ExprKind::Verbatim,
            _ if node.named_child_count() == 0 => ExprKind::Verbatim,
            _ => ExprKind::Opaque(
                Symbol::of(shape(node)),
                children(node)
                    .into_iter()
                    .map(|child| self.expr(child))
                    .collect(),
            ),
        }
    }

    /// The parts that did parse may still declare resources.
    fn damaged(&mut self, node: Node<'_>) -> ExprKind {
        let damage = || Expr::new(ExprKind::Damaged, range(node));
        let parts = children(node)
            .into_iter()
            .map(|child| self.expr(child))
            .chain([damage()]);
        ExprKind::Chain(
            Box::new(damage()),
            parts.map(|part| (Operator::Then, part)).collect(),
        )
    }

    pub(super) fn string(&self, node: Node<'_>) -> String {
        let text = self.text(node);
        literals::unescape(
            text.get(1..text.len().saturating_sub(1))
                .unwrap_or_default(),
            ESCAPES,
        )
    }

    fn template(&mut self, node: Node<'_>) -> ExprKind {
        let whole = range(node);
        let literal = |this: &Self, start, end| {
            Expr::string(
                &literals::unescape(this.file.slice(Range { start, end }), ESCAPES),
                whole,
            )
        };
        let mut parts = Vec::new();
        let mut start = whole.start + 1;
        for hole in children(node)
            .into_iter()
            .filter(|child| child.kind() == "template_substitution")
        {
            parts.push(literal(self, start, range(hole).start));
            parts.extend(children(hole).into_iter().map(|inner| self.expr(inner)));
            start = range(hole).end;
        }
        let last = literal(self, start, whole.end.saturating_sub(1));
        if parts.is_empty() {
            return last.kind;
        }
        parts.push(last);
        ExprKind::Template(parts)
    }

    /// A tag receives the text between a template's holes as it is written.
    fn raw_pieces(&self, template: Node<'_>) -> Vec<&str> {
        let piece = |part: Node<'_>| {
            if part.kind() == "template_substitution" {
                ""
            } else {
                self.text(part)
            }
        };
        children(template).into_iter().map(piece).collect()
    }

    fn elements(&mut self, list: Node<'_>) -> Vec<Element> {
        let mut element = |node: Node<'_>| match (node.kind(), children(node).first()) {
            ("spread_element", Some(inner)) => Element::Spread(self.expr(*inner)),
            ("ERROR", _) => Element::Spread(self.expr(node)),
            _ => Element::Single(self.expr(node)),
        };
        children(list).into_iter().map(&mut element).collect()
    }

    pub(super) fn key(&mut self, node: Node<'_>) -> Expr {
        match (node.kind(), node.named_child(0)) {
            ("computed_property_name", Some(inner)) => self.expr(inner),
            ("string" | "number", _) => self.expr(node),
            _ => Expr::string(self.text(node), range(node)),
        }
    }

    pub(super) fn field_key(&mut self, node: Node<'_>, field: &str) -> Expr {
        node.child_by_field_name(field)
            .map_or(Expr::new(ExprKind::Damaged, range(node)), |key| {
                self.key(key)
            })
    }

    fn member(&mut self, node: Node<'_>) -> Member {
        let (key, value) = match node.kind() {
            "pair" if has_damage(node) => (
                self.field_key(node, "key"),
                Expr::new(ExprKind::Damaged, range(node)),
            ),
            "pair" => (self.field_key(node, "key"), self.field_expr(node, "value")),
            "shorthand_property_identifier" => (self.key(node), self.expr(node)),
            "method_definition" => {
                let function = Expr::new(ExprKind::Function(self.function(node)), range(node));
                let is_accessor = super::has_token(node, "get") || super::has_token(node, "set");
                (
                    self.field_key(node, "name"),
                    if is_accessor {
                        Expr::opaque(shape(node), vec![function], range(node))
                    } else {
                        function
                    },
                )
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
        let (Some(function), Some(arguments)) = (
            node.child_by_field_name("function"),
            node.child_by_field_name("arguments"),
        ) else {
            return ExprKind::Damaged;
        };
        let name = self.text(function);
        if arguments.kind() == "template_string" {
            let template = self.expr(arguments);
            let is_plain = name.ends_with("interpolate");
            return if is_plain {
                template.kind
            } else {
                ExprKind::Opaque(
                    Symbol::of(self.raw_pieces(arguments)),
                    vec![self.expr(function), template],
                )
            };
        }
        if let ("require" | "import", Some(specifier)) = (
            name,
            children(arguments)
                .first()
                .filter(|first| first.kind() == "string"),
        ) {
            let specifier = self.string(*specifier).into();
            return if name == "require" {
                ExprKind::Require(specifier)
            } else {
                ExprKind::Import(specifier)
            };
        }
        // Compilers wrap `require` in these to make it act like `import`.
        if let ("__importStar" | "__importDefault" | "__toESM", Some(inner)) = (
            name.rsplit('.').next().unwrap_or(name),
            children(arguments).first(),
        ) {
            return match self.expr(*inner).kind {
                ExprKind::Require(specifier) => ExprKind::Import(specifier),
                other => other,
            };
        }
        // The grammar reads `!f<T>(x)` as `(!f)<T>(x)`.
        if let ("unary_expression", Some(inner)) =
            (function.kind(), function.child_by_field_name("argument"))
        {
            let call = ExprKind::Call(Box::new(self.expr(inner)), self.elements(arguments));
            return ExprKind::Opaque(
                Symbol::of(shape(function)),
                vec![Expr::new(call, range(node))],
            );
        }
        ExprKind::Call(Box::new(self.expr(function)), self.elements(arguments))
    }

    fn chain(&mut self, node: Node<'_>) -> ExprKind {
        let mut links = Vec::new();
        let mut first = node;
        while let ("binary_expression", Some(left)) =
            (first.kind(), first.child_by_field_name("left"))
        {
            links.push(first);
            first = left;
        }
        if links.is_empty() {
            return ExprKind::Damaged;
        }
        let first = Box::new(self.expr(first));
        let link = |link: Node<'_>| {
            (
                operator(self.field_text(link, "operator")),
                self.field_expr(link, "right"),
            )
        };
        ExprKind::Chain(first, links.into_iter().rev().map(link).collect())
    }

    fn unary(&mut self, node: Node<'_>) -> ExprKind {
        let at = range(node);
        let operand = self.field_expr(node, "argument");
        match (self.field_text(node, "operator"), operand.kind) {
            ("delete", ExprKind::Member(parts)) => ExprKind::Delete(parts),
            (token, kind) => {
                let operand = Expr::new(kind, operand.range);
                match token {
                    "!" => ExprKind::Not(Box::new(operand)),
                    "typeof" => {
                        Expr::new(ExprKind::Builtin("", "typeof".into()), at)
                            .call(vec![operand], at)
                            .kind
                    }
                    "-" => number(0.0, at).binary(Operator::Subtract, operand, at).kind,
                    "void" => {
                        operand
                            .binary(Operator::Then, Expr::new(ExprKind::Undefined, at), at)
                            .kind
                    }
                    _ => ExprKind::Opaque(Symbol::of(token), vec![operand]),
                }
            }
        }
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprKind {
        let at = range(node);
        let Some(left) = node
            .child_by_field_name("left")
            .or_else(|| node.child_by_field_name("argument"))
        else {
            return ExprKind::Damaged;
        };
        let token = self.field_text(node, "operator");
        // The target is lowered twice below, which a target holding assignments would double at each level.
        let is_simple =
            range(left).end - range(left).start < 200 && !self.text(left).contains(['=', '+', '-']);
        let current = |this: &mut Self| {
            if is_simple {
                this.expr(left)
            } else {
                Expr::skipped(range(left))
            }
        };
        let value = match node.kind() {
            "assignment_expression" => self.field_expr(node, "right"),
            "update_expression" => current(self).binary(
                operator(token.get(..1).unwrap_or_default()),
                number(1.0, at),
                at,
            ),
            _ => current(self).binary(
                operator(token.trim_end_matches('=')),
                self.field_expr(node, "right"),
                at,
            ),
        };
        let target = self.pattern(left);
        match &target {
            Pattern::Member(parts) => self.note_mention(&parts[1], &value),
            Pattern::Name(name) => drop(self.module.assigned_names.insert(Arc::clone(name))),
            _ => {}
        }
        let assign = ExprKind::Assign(Box::new(target), Box::new(value));
        if node.kind() == "update_expression" && left.start_byte() == node.start_byte() {
            let undo = if token == "++" {
                Operator::Subtract
            } else {
                Operator::Add
            };
            return Expr::new(assign, at).binary(undo, number(1.0, at), at).kind;
        }
        assign
    }
}
