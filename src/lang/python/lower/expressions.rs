//! Python expressions.

use super::{Lowering, assign, builtin, children, fields};
use crate::ir::{Element, Expr, ExprKind, Intrinsic, Member, Operator, Pattern};
use crate::lang::literals::{number, unescape};
use crate::lang::python::ESCAPES;
use crate::model::{Scalar, Symbol};
use crate::source::Range;
use crate::syntax::{self, Node, range, shape};

/// From here on, a float does not hold every integer.
const LEAST_ROUNDED: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

fn operator(token: &str) -> Operator {
    match token {
        "and" => Operator::And,
        "or" => Operator::Or,
        "==" => Operator::LooseEqual,
        "!=" => Operator::LooseNotEqual,
        "is" => Operator::Equal,
        "is not" => Operator::NotEqual,
        "<" => Operator::Less,
        "<=" => Operator::LessOrEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterOrEqual,
        "+" | "+=" => Operator::Add,
        "-" | "-=" => Operator::Subtract,
        "*" | "*=" => Operator::Multiply,
        "|" | "|=" => Operator::Merge,
        _ => Operator::Other(Symbol::of(token.trim_end_matches('='))),
    }
}

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> Expr {
        if !self.nesting.enter(range(node)) {
            return Expr::skipped(range(node));
        }
        let lowered = self.expression_within(node);
        self.nesting.leave();
        lowered
    }

    pub(super) fn field_expression(&mut self, node: Node<'_>, field: &str) -> Expr {
        node.child_by_field_name(field)
            .map_or(Expr::new(ExprKind::Damaged, range(node)), |child| {
                self.expression(child)
            })
    }

    fn parts(&mut self, node: Node<'_>) -> Vec<Expr> {
        children(node)
            .into_iter()
            .map(|part| self.expression(part))
            .collect()
    }

    fn expression_within(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let kind = match node.kind() {
            "identifier" => ExprKind::Name(self.text(node).into()),
            "none" => ExprKind::Null,
            "true" | "false" => ExprKind::Scalar(Scalar::Bool(node.kind() == "true")),
            // An integer has any number of digits.
            "integer" if number(self.text(node)).is_some_and(|value| value >= LEAST_ROUNDED) => {
                ExprKind::Verbatim
            }
            "integer" | "float" => number(self.text(node)).map_or(ExprKind::Verbatim, |value| {
                ExprKind::Scalar(Scalar::Number(value))
            }),
            "string" => return self.string(node),
            "concatenated_string" => ExprKind::Template(self.parts(node)),
            "parenthesized_expression" | "await" => {
                return self.parts(node).pop().unwrap_or(Expr::skipped(at));
            }
            "list" | "tuple" | "set" | "expression_list" => ExprKind::List(
                children(node)
                    .into_iter()
                    .map(|item| self.element(item))
                    .collect(),
            ),
            "dictionary" => ExprKind::Object(
                children(node)
                    .into_iter()
                    .map(|entry| self.entry(entry))
                    .collect(),
            ),
            "attribute"
                if self
                    .submodules
                    .iter()
                    .any(|module| module == self.text(node)) =>
            {
                ExprKind::Import(self.text(node).into())
            }
            "attribute" => {
                let key = node.child_by_field_name("attribute").unwrap_or(node);
                return self
                    .field_expression(node, "object")
                    .member(Expr::string(self.text(key), range(key)), at);
            }
            "subscript" => return self.subscript(node),
            "call" => return self.call(node),
            "lambda" => ExprKind::Function(self.function(node, false)),
            "conditional_expression" => match <[Expr; 3]>::try_from(self.parts(node)) {
                Ok([then, test, otherwise]) => {
                    ExprKind::Conditional(Box::new([test, then, otherwise]))
                }
                Err(_) => ExprKind::Damaged,
            },
            "not_operator" => ExprKind::Not(Box::new(self.field_expression(node, "argument"))),
            "unary_operator" => {
                let zero = Expr::new(ExprKind::Scalar(Scalar::Number(0.0)), at);
                return zero.binary(
                    operator(self.field_text(node, "operator")),
                    self.field_expression(node, "argument"),
                    at,
                );
            }
            "binary_operator" | "boolean_operator" => self.chain(node),
            "comparison_operator" => return self.comparison(node),
            "list_comprehension" | "set_comprehension" | "generator_expression" => {
                return self.comprehension(node);
            }
            "dictionary_comprehension" => {
                return builtin("dict", vec![self.comprehension(node)], at);
            }
            "assignment" | "augmented_assignment" | "named_expression" | "as_pattern" => {
                return self.assignment(node);
            }
            "ERROR" => ExprKind::Damaged,
            _ if node.named_child_count() == 0 => ExprKind::Verbatim,
            _ => ExprKind::Opaque(Symbol::of(shape(node)), self.parts(node)),
        };
        Expr::new(kind, at)
    }

    fn element(&mut self, node: Node<'_>) -> Element {
        match node.kind() {
            "list_splat" => Element::Spread(builtin("iter", self.parts(node), range(node))),
            "ERROR" => Element::Spread(self.expression(node)),
            _ => Element::Single(self.expression(node)),
        }
    }

    /// Of a dictionary, or among keyword arguments.
    fn entry(&mut self, node: Node<'_>) -> Member {
        let key = match (node.kind(), node.child_by_field_name("name")) {
            ("keyword_argument", Some(name)) => Expr::string(self.text(name), range(name)),
            ("pair", _) => self.field_expression(node, "key"),
            ("dictionary_splat", _) => {
                return Member::Spread(
                    self.parts(node)
                        .pop()
                        .unwrap_or(Expr::new(ExprKind::Damaged, range(node))),
                );
            }
            _ => return Member::Spread(Expr::new(ExprKind::Damaged, range(node))),
        };
        let value = self.field_expression(node, "value");
        self.note_mention(&key, &value);
        Member::Field(key, value)
    }

    fn string(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let prefix = self
            .text(node)
            .split(['"', '\''])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let mut pieces = Vec::new();
        for part in children(node) {
            match part.kind() {
                "string_content" => {
                    let text = if prefix.contains('r') {
                        self.text(part).replace("\r\n", "\n")
                    } else {
                        unescape(self.text(part), ESCAPES)
                    };
                    pieces.push(Expr::string(
                        &if prefix.contains('f') {
                            text.replace("{{", "{").replace("}}", "}")
                        } else {
                            text
                        },
                        at,
                    ));
                }
                "interpolation" => pieces.push(self.interpolation(part, at)),
                _ => {}
            }
        }
        match <[Expr; 1]>::try_from(pieces) {
            Ok([only]) if only.as_str().is_some() => only,
            Ok(only) => Expr::new(ExprKind::Template(only.into()), at),
            Err(none) if none.is_empty() => Expr::string("", at),
            Err(pieces) => Expr::new(ExprKind::Template(pieces), at),
        }
    }

    fn interpolation(&mut self, node: Node<'_>, at: Range) -> Expr {
        let mut parts = vec![self.field_expression(node, "expression")];
        if node.child_count() == 3 {
            return builtin("str", parts, at);
        }
        // A format can have fields of its own.
        if let Some(format) = node.child_by_field_name("format_specifier") {
            syntax::walk(format, |part| {
                if part.kind() == "format_expression" {
                    parts.push(self.field_expression(part, "expression"));
                }
                matches!(part.kind(), "format_specifier" | "format_expression")
            });
        }
        Expr::opaque(self.text(node), parts, at)
    }

    fn subscript(&mut self, node: Node<'_>) -> Expr {
        let (at, object) = (range(node), self.field_expression(node, "value"));
        match fields(node, "subscript")[..] {
            [key] if key.kind() == "slice" && self.text(key) == ":" => {
                builtin("list", vec![object], at)
            }
            [key] if key.kind() == "slice" => {
                object.intrinsic(Intrinsic::Slice, self.bounds(key), at)
            }
            [key] if key.kind() == "unary_operator" => {
                object.intrinsic(Intrinsic::At, vec![self.expression(key)], at)
            }
            [key] => object.member(self.expression(key), at),
            ref keys => {
                let mut parts = vec![object];
                for key in keys {
                    parts.push(self.expression(*key));
                }
                Expr::opaque(shape(node), parts, at)
            }
        }
    }

    /// The start and end of a slice. With a step, neither says which entries are kept.
    fn bounds(&mut self, slice: Node<'_>) -> Vec<Expr> {
        let (at, mut bounds) = (range(slice), self.parts(slice));
        let shape = shape(slice);
        if shape.iter().filter(|token| **token == ":").count() > 1 {
            return vec![Expr::opaque(shape, bounds, at)];
        }
        if self.text(slice).starts_with(':') {
            bounds.insert(0, Expr::new(ExprKind::Null, at));
        }
        bounds
    }

    fn call(&mut self, node: Node<'_>) -> Expr {
        let (at, function) = (
            range(node),
            node.child_by_field_name("function").unwrap_or(node),
        );
        let given = node.child_by_field_name("arguments").map(|list| {
            if list.kind() == "argument_list" {
                children(list)
            } else {
                vec![list]
            }
        });
        let (named, positional): (Vec<_>, Vec<_>) =
            given.into_iter().flatten().partition(|argument| {
                matches!(argument.kind(), "keyword_argument" | "dictionary_splat")
            });
        let (method, is_super) = (
            self.field_text(function, "attribute"),
            self.field_text(function, "object").starts_with("super("),
        );
        let parent = Expr::new(ExprKind::Super, range(function));
        // `Base.__init__(self, …)` is the older way to write `super().__init__(…)`.
        let (callee, skipped) = match method {
            "__init__" => (parent, usize::from(!is_super)),
            _ if is_super => (parent.member(Expr::string(method, at), range(function)), 0),
            _ => (self.field_expression(node, "function"), 0),
        };
        let mut args: Vec<Element> = positional
            .into_iter()
            .skip(skipped)
            .map(|argument| self.element(argument))
            .collect();
        if !named.is_empty() {
            args.push(Element::Keywords(Expr::new(
                ExprKind::Object(named.into_iter().map(|entry| self.entry(entry)).collect()),
                at,
            )));
        }
        Expr::new(ExprKind::Call(Box::new(callee), args), at)
    }

    /// Goes down the left side in a loop, because chains can be very long.
    fn chain(&mut self, mut node: Node<'_>) -> ExprKind {
        let mut links = Vec::new();
        while let Some(left) = node
            .child_by_field_name("left")
            .filter(|_| matches!(node.kind(), "binary_operator" | "boolean_operator"))
        {
            links.push((
                operator(self.field_text(node, "operator")),
                self.field_expression(node, "right"),
            ));
            node = left;
        }
        links.reverse();
        ExprKind::Chain(Box::new(self.expression(node)), links)
    }

    fn comparison(&mut self, node: Node<'_>) -> Expr {
        let (at, token) = (
            range(node),
            node.child_by_field_name("operators")
                .map_or("", |token| token.kind()),
        );
        match (<[Expr; 2]>::try_from(self.parts(node)), token) {
            (Ok(sides), "in") => builtin("contains", sides.into(), at),
            (Ok(sides), "not in") => Expr::new(
                ExprKind::Not(Box::new(builtin("contains", sides.into(), at))),
                at,
            ),
            (Ok([left, right]), _) => left.binary(operator(token), right, at),
            (Err(parts), _) => Expr::opaque(shape(node), parts, at),
        }
    }

    /// From the inside out: each clause makes a list of the lists that the clauses after it make.
    fn comprehension(&mut self, node: Node<'_>) -> Expr {
        let (at, clauses) = (range(node), children(node));
        let list = |items: Vec<Expr>| {
            Expr::new(
                ExprKind::List(items.into_iter().map(Element::Single).collect()),
                at,
            )
        };
        let item = match node.child_by_field_name("body") {
            Some(_) if clauses.len() > 20 => return Expr::skipped(at),
            Some(pair) if pair.kind() == "pair" => list(self.parts(pair)),
            _ => self.field_expression(node, "body"),
        };
        let outer = self.names.assigned.clone();
        let built =
            clauses
                .into_iter()
                .skip(1)
                .rev()
                .fold(list(vec![item]), |inner, clause| {
                    match clause.child_by_field_name("left") {
                        Some(target) => {
                            let each = Expr::lambda(vec![self.target(target)], inner);
                            builtin("iter", vec![self.field_expression(clause, "right")], at)
                                .intrinsic(Intrinsic::FlatMap, vec![each], at)
                        }
                        None => {
                            let test = self
                                .parts(clause)
                                .pop()
                                .unwrap_or(Expr::new(ExprKind::Damaged, at));
                            Expr::new(
                                ExprKind::Conditional(Box::new([test, inner, list(Vec::new())])),
                                at,
                            )
                        }
                    }
                });
        self.names.assigned = outer;
        built
    }

    fn assignment(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let part = |names: &[&str]| names.iter().find_map(|name| node.child_by_field_name(name));
        let (Some(left), Some(right)) = (
            part(&["left", "name", "alias"]),
            part(&["right", "value"])
                .or(node.named_child(0).filter(|_| node.kind() == "as_pattern")),
        ) else {
            return Expr::new(ExprKind::Undefined, at);
        };
        let value = self.expression(right);
        let value = match node.kind() {
            "augmented_assignment" if self.field_text(node, "operator") == "+=" => {
                let whole = Range {
                    start: range(left).start,
                    ..value.range
                };
                builtin("add_in_place", vec![self.expression(left), value], whole)
            }
            "augmented_assignment" => {
                self.expression(left)
                    .binary(operator(self.field_text(node, "operator")), value, at)
            }
            "as_pattern" => Expr::opaque("as", vec![value], at),
            _ => value,
        };
        let target = self.target(left);
        if let Pattern::Member(parts) = &target {
            self.note_mention(&parts[1], &value);
        }
        assign(target, value, at)
    }

    pub(super) fn target(&mut self, node: Node<'_>) -> Pattern {
        if !self.nesting.enter(range(node)) {
            return Pattern::Skip;
        }
        let mut parts: Vec<Pattern> = Vec::new();
        let pattern = match node.kind() {
            "identifier" => {
                self.names.assigned.insert(self.text(node).into());
                Pattern::Name(self.text(node).into())
            }
            "attribute" | "subscript" => match self.expression(node).kind {
                ExprKind::Member(parts) => Pattern::Member(parts),
                _ => Pattern::Skip,
            },
            "as_pattern_target" | "list_splat_pattern" | "parenthesized_expression" => node
                .named_child(0)
                .map_or(Pattern::Skip, |only| self.target(only)),
            _ => {
                let items = children(node);
                parts.extend(items.iter().map(|item| self.target(*item)));
                let rest = items
                    .iter()
                    .position(|item| item.kind() == "list_splat_pattern")
                    .map(|at| parts.split_off(at).swap_remove(0));
                Pattern::List(parts, rest.map(Box::new))
            }
        };
        self.nesting.leave();
        pattern
    }
}
