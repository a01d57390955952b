//! HCL expressions.

use std::collections::VecDeque;

use super::loops::flat_steps;
use super::{Lowering, builtin};
use crate::ir::{Element, Expr, ExprKind, Member, Operator};
use crate::lang::hcl::FUNCTIONS;
use crate::model::{Scalar, exact_number};
use crate::source::Range;
use crate::syntax::{self, Fields, Node, children, range};

type Tokens<'t> = VecDeque<Node<'t>>;

/// With its precedence.
pub fn operator(token: &str) -> Option<(usize, Operator)> {
    Some(match token {
        "||" => (0, Operator::Or),
        "&&" => (1, Operator::And),
        "==" => (2, Operator::LooseEqual),
        "!=" => (2, Operator::LooseNotEqual),
        "<" => (3, Operator::Less),
        "<=" => (3, Operator::LessOrEqual),
        ">" => (3, Operator::Greater),
        ">=" => (3, Operator::GreaterOrEqual),
        "+" => (4, Operator::Add),
        "-" => (4, Operator::Subtract),
        "*" => (5, Operator::Multiply),
        "/" => (5, Operator::Divide),
        "%" => (5, Operator::Remainder),
        _ => return None,
    })
}

const PRECEDENCE_LEVELS: usize = 6;

/// The most signs and steps that one term may have, as each makes its tree deeper.
const MAX_TERM_PARTS: usize = 50;

/// Takes tokens off the front while they are of one of these kinds.
fn take_leading<'t>(tokens: &mut Tokens<'t>, kinds: &[&str]) -> Vec<Node<'t>> {
    let count = tokens
        .iter()
        .take_while(|token| kinds.contains(&token.kind()))
        .count();
    tokens.drain(..count).collect()
}

/// The key and the value of an entry of an object.
pub(super) fn key_and_value(entry: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let key = entry.field("key")?;
    Some((key, entry.field("val")?))
}

pub(super) fn expressions(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    children(node)
        .into_iter()
        .filter(|child| child.kind() == "expression")
}

/// For a value that decides something, and so must not stay a reference to an attribute that its block sets.
pub(super) fn given(expr: Expr) -> Expr {
    match expr.kind {
        ExprKind::Name(_) | ExprKind::Call(..) | ExprKind::Conditional(_) => {
            let at = expr.range;
            builtin("given", vec![expr], at)
        }
        _ => expr,
    }
}

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> Expr {
        if !self.nesting.enter(range(node)) {
            return Expr::skipped(range(node));
        }
        // The grammar hangs `.c` of `a == b.c` on the whole operation, so operations are flattened and read again.
        let mut tokens = Tokens::new();
        syntax::walk(node, |part| {
            let is_opened = part == node || part.kind().ends_with("operation");
            if !is_opened && !matches!(part.kind(), "comment" | "(" | ")") {
                tokens.push_back(part);
            }
            is_opened
        });
        let lowered = self.chain(&mut tokens, 0, range(node));
        self.nesting.leave();
        lowered
    }

    fn chain(&mut self, tokens: &mut Tokens<'_>, level: usize, at: Range) -> Expr {
        if level == PRECEDENCE_LEVELS {
            return self.term(tokens, at);
        }
        let first = self.chain(tokens, level + 1, at);
        let mut links = Vec::new();
        while let Some(token) = tokens.front()
            && let Some((precedence, operator)) = operator(token.kind())
            && precedence == level
        {
            let token = Expr::string(token.kind(), at);
            tokens.pop_front();
            links.push((token, operator, self.chain(tokens, level + 1, at)));
        }
        match links.first() {
            None => first,
            Some((_, Operator::And | Operator::Or, _)) => {
                let links = links
                    .into_iter()
                    .map(|(_, operator, right)| (operator, given(right)));
                Expr::new(ExprKind::Chain(Box::new(given(first)), links.collect()), at)
            }
            Some(_) => {
                let rest = links
                    .into_iter()
                    .flat_map(|(token, _, right)| [token, right]);
                builtin("operate", [first].into_iter().chain(rest).collect(), at)
            }
        }
    }

    fn term(&mut self, tokens: &mut Tokens<'_>, whole: Range) -> Expr {
        let signs = take_leading(tokens, &["-", "!"]);
        let Some(first) = tokens.pop_front() else {
            return Expr::skipped(whole);
        };
        let steps = take_leading(tokens, &["get_attr", "index", "splat"]);
        let at = Range {
            end: range(*steps.last().unwrap_or(&first)).end,
            ..range(first)
        };
        let steps = flat_steps(&steps);
        if signs.len() + steps.len() > MAX_TERM_PARTS {
            return Expr::skipped(at);
        }
        let (root, used) = match self.module_name(first, &steps) {
            Some((name, used)) if name.starts_with("module.") => {
                let (outputs, further) = self.call_outputs(&name, &steps[used..], at);
                (outputs, used + further)
            }
            Some((name, used)) => {
                let root = Expr::name(&name, at);
                self.mentioned.push(name);
                (root, used)
            }
            None => (self.primary(first), 0),
        };
        let mut term = self.traversal(root, &steps[used..], at);
        for sign in signs.iter().rev() {
            term = match sign.kind() {
                "!" => Expr::new(ExprKind::Not(Box::new(given(term))), at),
                _ => {
                    let parts = vec![Expr::number(0.0, at), Expr::string("-", at), term];
                    builtin("operate", parts, whole)
                }
            };
        }
        term
    }

    pub(super) fn key_of_step(&mut self, step: Node<'_>) -> Expr {
        let inner = children(step).pop().unwrap_or(step);
        match expressions(inner).next() {
            Some(key) => self.expression(key),
            None => Expr::string(self.text(inner).trim_start_matches('.'), range(inner)),
        }
    }

    /// An entry of `replace_triggered_by`, which names an attribute and does not read it.
    pub(super) fn trigger(&mut self, entry: Node<'_>) -> Expr {
        let at = range(entry);
        let parts = children(entry);
        let Some((first, steps)) = parts.split_first() else {
            return Expr::skipped(at);
        };
        let is_plain = steps.len() <= MAX_TERM_PARTS
            && steps
                .iter()
                .all(|step| matches!(step.kind(), "get_attr" | "index"));
        let Some((name, used)) = self.module_name(*first, steps).filter(|_| is_plain) else {
            return Expr::skipped(at);
        };
        let mut named = Expr::name(&name, at);
        for step in &steps[used..] {
            named = named.member(self.key_of_step(*step), at);
        }
        builtin("at", vec![named], at)
    }

    /// Such as `local.region`, with the number of steps that it takes.
    fn module_name(&self, first: Node<'_>, steps: &[Node<'_>]) -> Option<(String, usize)> {
        let root = self.text(first);
        if first.kind() != "variable_expr" || self.bound.iter().any(|bound| &**bound == root) {
            return None;
        }
        let used = if root == "data" { 2 } else { 1 };
        let steps = steps.get(..used)?;
        let mut name = root.to_owned();
        for step in steps {
            if step.kind() != "get_attr" {
                return None;
            }
            name.extend(self.text(*step).split_whitespace());
        }
        Some((name, used))
    }

    fn primary(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let text = self.text(node);
        let kind = match node.kind() {
            "expression" => return self.expression(node),
            "literal_value" | "template_expr" | "collection_value" | "for_expr" => {
                return children(node)
                    .pop()
                    .map_or(Expr::skipped(at), |inner| self.primary(inner));
            }
            "numeric_lit" => match exact_number(text) {
                Some(number) => ExprKind::Scalar(Scalar::Number(number)),
                // Terraform keeps every digit, as of a long identifier that is written without quotes.
                None if text.bytes().all(|digit| digit.is_ascii_digit()) => {
                    return Expr::string(text.trim_start_matches('0'), at);
                }
                None => ExprKind::Verbatim,
            },
            "bool_lit" => ExprKind::Scalar(Scalar::Bool(text == "true")),
            "null_lit" => ExprKind::Null,
            "string_lit" | "quoted_template" | "heredoc_template" => return self.template(node),
            "variable_expr" => ExprKind::Name(text.into()),
            "tuple" => ExprKind::List(
                expressions(node)
                    .map(|item| Element::Single(self.expression(item)))
                    .collect(),
            ),
            "object" => ExprKind::Object(
                children(node)
                    .into_iter()
                    .filter_map(|entry| self.object_entry(entry))
                    .collect(),
            ),
            "conditional" => {
                if let Some(only) = self.itself_unless_null(node) {
                    return self.expression(only);
                }
                let parts: Vec<Expr> = expressions(node)
                    .map(|part| self.expression(part))
                    .collect();
                match <[Expr; 3]>::try_from(parts) {
                    Ok([test, then, otherwise]) => {
                        ExprKind::Conditional(Box::new([given(test), then, otherwise]))
                    }
                    Err(_) => ExprKind::Skipped,
                }
            }
            "function_call" => return self.call(node),
            "for_tuple_expr" | "for_object_expr" => {
                return self.comprehension(node).unwrap_or(Expr::skipped(at));
            }
            _ => ExprKind::Skipped,
        };
        Expr::new(kind, at)
    }

    /// `a != null ? a : null` is `a`, also where that is not known.
    fn itself_unless_null<'t>(&self, conditional: Node<'t>) -> Option<Node<'t>> {
        let [test, then, otherwise] = expressions(conditional).collect::<Vec<_>>()[..] else {
            return None;
        };
        let (tested, value, other) = match self.text(test).strip_suffix("null")?.trim_end() {
            text if text.ends_with("!=") => (text.strip_suffix("!=")?, then, otherwise),
            text => (text.strip_suffix("==")?, otherwise, then),
        };
        let is_traversal = !self.text(value).contains([' ', '|', '&', '!', '=', '(']);
        (is_traversal && tested.trim_end() == self.text(value) && self.text(other) == "null")
            .then_some(value)
    }

    fn object_entry(&mut self, entry: Node<'_>) -> Option<Member> {
        let (key, value) = key_and_value(entry)?;
        let is_name = key.child_count() == 1
            && key
                .child(0)
                .is_some_and(|only| only.kind() == "variable_expr");
        let is_bare = is_name || matches!(self.text(key), "null" | "true" | "false");
        let key = if is_bare {
            Expr::string(self.text(key), range(key))
        } else {
            given(self.expression(key))
        };
        Some(Member::Field(key, self.expression(value)))
    }

    fn call(&mut self, node: Node<'_>) -> Expr {
        let at = range(node);
        let name = self.function_name(node);
        let written: Vec<Node<'_>> = children(node)
            .into_iter()
            .filter(|part| part.kind() == "function_arguments")
            .flat_map(children)
            .collect();
        let mut args = Vec::new();
        for arg in written {
            match arg.kind() {
                "expression" => args.push(Element::Single(self.expression(arg))),
                "ellipsis" => {
                    if let Some(Element::Single(last)) = args.pop() {
                        args.push(Element::Spread(given(last)));
                    }
                }
                _ => {}
            }
        }
        let name = name.trim_start_matches("core::");
        if matches!(name, "try" | "can") {
            self.facts.attempts.push(at);
        }
        let function = Expr::new(ExprKind::Builtin(FUNCTIONS, name.into()), at);
        Expr::new(ExprKind::Call(Box::new(function), args), at)
    }
}
