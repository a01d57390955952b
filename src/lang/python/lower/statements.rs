//! Python statements.

use super::{Lowering, builtin, children, field_children, fields};
use crate::ir::{Expr, ExprKind, ForEach, Name, Operator, Pattern, Stmt, Try, While};
use crate::source::Range;
use crate::syntax::{self, Fields, Node, range};

/// Each step of a dotted name makes its tree deeper.
const MAX_PATTERN_STEPS: usize = 16;

/// Holds the subject of a `match`, which is evaluated once. No program can have this name.
const SUBJECT: &str = "match subject";

pub(super) fn dotted_name(written: &str, at: Range) -> Expr {
    let mut steps = written.split('.').map(str::trim).take(MAX_PATTERN_STEPS);
    let mut value = Expr::name(steps.next().unwrap_or_default(), at);
    for key in steps {
        value = value.member(Expr::string(key, at), at);
    }
    value
}

impl Lowering<'_> {
    pub(super) fn block(&mut self, node: Node<'_>) -> Vec<Stmt> {
        let mut body = Vec::new();
        if self.nesting.enter(range(node)) {
            for statement in children(node) {
                self.statement(statement, &mut body);
            }
            self.nesting.leave();
        }
        body
    }

    pub(super) fn field_block(&mut self, node: Node<'_>, field: &str) -> Vec<Stmt> {
        node.field(field)
            .map(|block| self.block(block))
            .unwrap_or_default()
    }

    fn operand(&mut self, statement: Node<'_>) -> Expr {
        match children(statement).first() {
            Some(value) => self.expression(*value),
            None => Expr::new(ExprKind::Null, range(statement)),
        }
    }

    fn statement(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let at = range(node);
        let statement = match node.kind() {
            "import_statement" | "import_from_statement" => return self.import(node, body),
            "expression_statement" => {
                for part in children(node) {
                    body.extend(
                        self.annotation_calls(part.field("type"))
                            .into_iter()
                            .map(Stmt::Expr),
                    );
                    body.push(if self.is_failing_exit(part) {
                        Stmt::Throw(Expr::new(ExprKind::Null, at))
                    } else {
                        Stmt::Expr(self.expression(part))
                    });
                }
                return;
            }
            "function_definition" | "class_definition" | "decorated_definition" => {
                let (name, value) = self.definition(node);
                self.names.assigned.insert(name.into());
                Stmt::Expr(Expr::assign(Pattern::Name(name.into()), value, at))
            }
            "global_statement" | "nonlocal_statement" => return self.outer_names(node),
            "return_statement" => Stmt::Return(self.operand(node)),
            "raise_statement" if self.is_clean_exit(node) => {
                Stmt::Expr(builtin("exit", Vec::new(), at))
            }
            "raise_statement" => Stmt::Throw(self.operand(node)),
            "assert_statement" => {
                let fails = Expr::new(ExprKind::Not(Box::new(self.operand(node))), at);
                Stmt::Expr(Expr::opaque("assert", vec![fails], at))
            }
            "break_statement" => {
                if let Some(Some(is_broken)) = self.loops.last() {
                    let target = Pattern::Name(is_broken.clone());
                    body.push(Stmt::Expr(Expr::assign(
                        target,
                        Expr::boolean(true, at),
                        at,
                    )));
                }
                Stmt::Break
            }
            "continue_statement" => Stmt::Continue,
            "if_statement" => self.branches(node),
            "for_statement" | "while_statement" => return self.repetition(node, body),
            "try_statement" => self.attempt(node),
            "with_statement" => return self.with(node, body),
            "match_statement" => self.matching(node),
            "delete_statement" => Stmt::Block(self.deletions(node)),
            "ERROR" => Stmt::Block(self.block(node)),
            _ => return,
        };
        body.push(statement);
    }

    fn is_clean_exit(&self, raise: Node<'_>) -> bool {
        let raised = raise.named_child(0).map_or("", |error| self.text(error));
        matches!(raised, "SystemExit" | "SystemExit()" | "SystemExit(0)")
    }

    /// Such as `sys.exit(1)`, or an exit with a message.
    fn is_failing_exit(&self, call: Node<'_>) -> bool {
        let is_failure = |code: &Node<'_>| {
            matches!(code.kind(), "integer" | "string") && self.text(*code) != "0"
        };
        matches!(
            self.field_text(call, "function"),
            "sys.exit" | "exit" | "quit"
        ) && field_children(call, "arguments").iter().any(is_failure)
    }

    fn deletions(&mut self, node: Node<'_>) -> Vec<Stmt> {
        let mut targets = children(node);
        if let [list] = targets[..]
            && matches!(
                list.kind(),
                "expression_list" | "tuple" | "parenthesized_expression"
            )
        {
            targets = children(list);
        }
        let mut deletions = Vec::new();
        for target in targets {
            let at = range(target);
            let deleted = match target.kind() {
                "subscript" => ExprKind::Member(Box::new(self.place(target))),
                _ => self.expression(target).kind,
            };
            deletions.push(Stmt::Expr(match deleted {
                ExprKind::Member(parts) => builtin("delete", Vec::from(*parts), at),
                ExprKind::Name(_) => {
                    Expr::assign(self.target(target), Expr::opaque("del", Vec::new(), at), at)
                }
                other => Expr::opaque("del", vec![Expr::new(other, at)], at),
            }));
        }
        deletions
    }

    fn outer_names(&mut self, node: Node<'_>) {
        for name in children(node) {
            let name: Name = self.text(name).into();
            self.module.assigned_names.insert(name.clone());
            self.names.outer.push(name);
        }
    }

    fn with(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let items = children(node)
            .into_iter()
            .filter(|part| part.kind() == "with_clause")
            .flat_map(children);
        let mut caught = Vec::new();
        for item in items {
            let value = self.field_expression(item, "value");
            let written = self.text(item).trim_start_matches("contextlib.");
            if written.starts_with("suppress(") {
                caught.push(value);
            } else {
                body.push(Stmt::Expr(value));
            }
        }
        let block = self.field_block(node, "body");
        body.push(if caught.is_empty() {
            Stmt::Block(block)
        } else {
            Stmt::Try(Box::new(Try {
                body: block,
                handler: vec![Stmt::Block(Vec::new())],
                caught,
                ..Try::default()
            }))
        });
    }

    fn branches(&mut self, node: Node<'_>) -> Stmt {
        let mut arms = Vec::new();
        let mut otherwise = Vec::new();
        for arm in std::iter::once(node).chain(fields(node, "alternative")) {
            match arm.field("condition") {
                Some(test) => {
                    arms.push((self.expression(test), self.field_block(arm, "consequence")))
                }
                None => otherwise = self.field_block(arm, "body"),
            }
        }
        Stmt::If(arms, otherwise)
    }

    fn repetition(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let at = range(node);
        let clause = node.field("alternative");
        // No program can have this name.
        let is_broken = Name::from(format!("broke {}", self.loops.len()));
        if clause.is_some() {
            let target = Pattern::Name(is_broken.clone());
            body.push(Stmt::Declare(target, Expr::boolean(false, at)));
        }
        self.loops.push(clause.map(|_| is_broken.clone()));
        body.push(match node.field("left") {
            Some(target) => {
                let source = self.field_expression(node, "right");
                let at = source.range;
                let target = self.target(target);

                let collection = builtin("iter", vec![source], at);
                Stmt::ForEach(Box::new(ForEach {
                    target,
                    collection,
                    over_keys: false,
                    keeps_target: true,
                    body: self.field_block(node, "body"),
                }))
            }
            None => Stmt::While(Box::new(While {
                test: self.field_expression(node, "condition"),
                body: self.field_block(node, "body"),
                step: None,
                starts_untested: false,
            })),
        });
        self.loops.pop();
        if let Some(clause) = clause {
            let arms = vec![(Expr::name(&is_broken, at), Vec::new())];
            body.push(Stmt::If(arms, self.field_block(clause, "body")));
        }
    }

    fn attempt(&mut self, node: Node<'_>) -> Stmt {
        let mut body = self.field_block(node, "body");
        let mut handlers = Vec::new();
        let mut finalizer = Vec::new();
        let mut types = Vec::new();
        for clause in children(node)
            .into_iter()
            .filter(|clause| clause.kind().ends_with("_clause"))
        {
            let mut parts = children(clause);
            let is_handler = usize::from(clause.kind().starts_with("except"));
            self.handlers += is_handler;
            let block = parts
                .pop()
                .map(|block| self.block(block))
                .unwrap_or_default();
            self.handlers -= is_handler;
            match clause.kind() {
                "else_clause" => body.extend(block),
                "finally_clause" => finalizer = block,
                _ => {
                    for part in &parts {
                        let named = part.named_child(0).filter(|_| part.kind() == "as_pattern");
                        types.push(self.expression(named.unwrap_or(*part)));
                    }
                    let caught: Vec<Expr> = parts
                        .into_iter()
                        .map(|part| self.expression(part))
                        .collect();
                    handlers.push((Expr::opaque("except", caught, range(clause)), block));
                }
            }
        }
        let mut handler = Vec::new();
        if let Some((caught, mut last)) = handlers.pop() {
            // An empty handler is still a way on.
            last.insert(0, Stmt::Expr(caught));
            handler.push(Stmt::If(handlers, last));
        }
        Stmt::Try(Box::new(Try {
            body,
            handler,
            caught: types,
            finalizer,
            ..Try::default()
        }))
    }

    /// A case of plain values is a comparison. Any other may match, and what it captures is unknown.
    fn matching(&mut self, node: Node<'_>) -> Stmt {
        let mut arms = Vec::new();
        let mut otherwise = Vec::new();
        let subject = || Expr::name(SUBJECT, range(node));
        let value = self.field_expression(node, "subject");
        let declared = Stmt::Declare(Pattern::Name(SUBJECT.into()), value);
        for case in field_children(node, "body") {
            let mut patterns = children(case);
            patterns.retain(|part| part.kind() == "case_pattern");
            let guard = case.field("guard");
            let only = match patterns[..] {
                [only] if guard.is_none() => Some(only),
                _ => None,
            };
            if only.is_some_and(|only| self.text(only) == "_") {
                otherwise = self.field_block(case, "consequence");
            } else if let Some(value) = only.and_then(|only| only.named_child(0))
                && value.kind() == "string"
            {
                let test =
                    subject().binary(Operator::LooseEqual, self.expression(value), range(case));
                arms.push((test, self.field_block(case, "consequence")));
            } else {
                arms.push(self.unfollowed_case(case, &patterns, &subject));
            }
        }
        Stmt::Block(vec![declared, Stmt::If(arms, otherwise)])
    }

    fn unfollowed_case(
        &mut self,
        case: Node<'_>,
        patterns: &[Node<'_>],
        subject: &dyn Fn() -> Expr,
    ) -> (Expr, Vec<Stmt>) {
        let written: Vec<&str> = patterns.iter().map(|pattern| self.text(*pattern)).collect();
        let mut compared = vec![subject()];
        let mut block = Vec::new();
        for pattern in patterns {
            syntax::walk(*pattern, |part| {
                if part.kind() != "dotted_name" {
                    return true;
                }
                let name = self.text(part);
                let at = range(part);
                if name.chars().all(|c| c.is_lowercase() || c == '_') {
                    block.push(Stmt::Declare(
                        Pattern::Name(name.into()),
                        Expr::opaque((&written, name), vec![subject()], at),
                    ));
                } else {
                    compared.push(dotted_name(name, at));
                }
                false
            });
        }
        if let Some(guard) = case.field("guard").and_then(|guard| guard.named_child(0)) {
            compared.push(self.expression(guard));
        }
        block.extend(self.field_block(case, "consequence"));
        (Expr::opaque(written, compared, range(case)), block)
    }
}
