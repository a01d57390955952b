//! Python statements.

use super::{Lowering, assign, builtin, children, fields};
use crate::ir::{Expr, ExprKind, ForEach, Operator, Pattern, Stmt, While};
use crate::syntax::{self, Node, range};

impl Lowering<'_> {
    pub(super) fn block(&mut self, node: Node<'_>) -> Vec<Stmt> {
        let mut body = Vec::new();
        if self.nesting.enter(range(node)) {
            children(node)
                .into_iter()
                .for_each(|statement| self.statement(statement, &mut body));
            self.nesting.leave();
        }
        body
    }

    pub(super) fn field_block(&mut self, node: Node<'_>, field: &str) -> Vec<Stmt> {
        node.child_by_field_name(field)
            .map(|block| self.block(block))
            .unwrap_or_default()
    }

    fn statement(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let at = range(node);
        let first = |this: &mut Self| {
            children(node)
                .first()
                .map_or(Expr::new(ExprKind::Null, at), |value| {
                    this.expression(*value)
                })
        };
        let statement = match node.kind() {
            "import_statement" | "import_from_statement" => return self.import(node),
            "expression_statement" => {
                return body.extend(
                    children(node)
                        .into_iter()
                        .map(|part| Stmt::Expr(self.expression(part))),
                );
            }
            "function_definition" | "class_definition" | "decorated_definition" => {
                let (name, value) = self.definition(node);
                self.names.assigned.insert(name.into());
                Stmt::Expr(assign(Pattern::Name(name.into()), value, at))
            }
            "global_statement" | "nonlocal_statement" => {
                let names: Vec<_> = children(node)
                    .into_iter()
                    .map(|name| self.text(name).into())
                    .collect();
                self.module.assigned_names.extend(names.iter().cloned());
                return self.names.outer.extend(names);
            }
            "return_statement" => Stmt::Return(first(self)),
            "raise_statement" => Stmt::Throw(first(self)),
            "break_statement" => Stmt::Break,
            "continue_statement" => Stmt::Continue,
            "if_statement" => self.branches(node),
            "for_statement" | "while_statement" => return self.repetition(node, body),
            "try_statement" => self.attempt(node),
            "with_statement" => {
                let items = children(node)
                    .into_iter()
                    .filter(|part| part.kind() == "with_clause")
                    .flat_map(children);
                body.extend(items.map(|item| Stmt::Expr(self.field_expression(item, "value"))));
                Stmt::Block(self.field_block(node, "body"))
            }
            "match_statement" => self.matching(node),
            "delete_statement" => match first(self).kind {
                ExprKind::Member(parts) => {
                    Stmt::Expr(builtin("delete", (parts as Box<[Expr]>).into_vec(), at))
                }
                other => Stmt::Expr(Expr::opaque(vec![Expr::new(other, at)], at)),
            },
            "ERROR" => Stmt::Block(self.block(node)),
            _ => return,
        };
        body.push(statement);
    }

    fn branches(&mut self, node: Node<'_>) -> Stmt {
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        for arm in std::iter::once(node).chain(fields(node, "alternative")) {
            match arm.child_by_field_name("condition") {
                Some(test) => {
                    arms.push((self.expression(test), self.field_block(arm, "consequence")))
                }
                None => otherwise = self.field_block(arm, "body"),
            }
        }
        Stmt::If(arms, otherwise)
    }

    fn repetition(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let unknown = || Expr::opaque(Vec::new(), range(node));
        let mut left_over = Vec::new();
        body.push(match node.child_by_field_name("left") {
            Some(target) => {
                let source = self.field_expression(node, "right");
                let (target, at) = (self.target(target), source.range);
                target.names(&mut left_over);
                let collection = builtin("iter", vec![source], at);
                Stmt::ForEach(Box::new(ForEach {
                    target,
                    collection,
                    over_keys: false,
                    body: self.field_block(node, "body"),
                }))
            }
            None => Stmt::While(Box::new(While {
                test: self.field_expression(node, "condition"),
                body: self.field_block(node, "body"),
                step: None,
            })),
        });
        // The loop's variables outlive it.
        body.extend(
            left_over
                .into_iter()
                .map(|name| Stmt::Expr(assign(Pattern::Name(name), unknown(), range(node)))),
        );
        let after = node
            .child_by_field_name("alternative")
            .map(|clause| self.field_block(clause, "body"));
        body.extend(after.map(|after| Stmt::If(vec![(unknown(), after)], Vec::new())));
    }

    fn attempt(&mut self, node: Node<'_>) -> Stmt {
        let (mut body, mut handlers, mut finalizer) =
            (self.field_block(node, "body"), Vec::new(), Vec::new());
        for clause in children(node)
            .into_iter()
            .filter(|clause| clause.kind().ends_with("_clause"))
        {
            let mut parts = children(clause);
            let block = parts
                .pop()
                .map(|block| self.block(block))
                .unwrap_or_default();
            match clause.kind() {
                "else_clause" => body.extend(block),
                "finally_clause" => finalizer = block,
                _ => {
                    let caught: Vec<Expr> = parts
                        .into_iter()
                        .map(|part| self.expression(part))
                        .collect();
                    handlers.push((Expr::opaque(caught, range(clause)), block));
                }
            }
        }
        // An empty handler is still a way on.
        let last = handlers
            .pop()
            .map(|(caught, block)| [Stmt::Expr(caught)].into_iter().chain(block).collect());
        Stmt::Try(
            body,
            last.map(|last| Stmt::If(handlers, last))
                .into_iter()
                .collect(),
            finalizer,
        )
    }

    /// A case of plain values is a comparison. Any other may match, and what it captures is unknown.
    fn matching(&mut self, node: Node<'_>) -> Stmt {
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        for case in node
            .child_by_field_name("body")
            .map(children)
            .unwrap_or_default()
        {
            let patterns: Vec<Node<'_>> = children(case)
                .into_iter()
                .filter(|part| part.kind() == "case_pattern")
                .collect();
            let is_plain = patterns.len() == 1 && case.child_by_field_name("guard").is_none();
            let literal = patterns
                .first()
                .and_then(|pattern| pattern.named_child(0))
                .filter(|value| is_plain && value.kind() == "string");
            let mut block = Vec::new();
            for pattern in &patterns {
                syntax::walk(*pattern, |part| {
                    let is_capture = part.kind() == "dotted_name"
                        && self
                            .text(part)
                            .chars()
                            .all(|c| c.is_lowercase() || c == '_');
                    block.extend(is_capture.then(|| {
                        Stmt::Declare(
                            Pattern::Name(self.text(part).into()),
                            Expr::opaque(Vec::new(), range(part)),
                        )
                    }));
                    true
                });
            }
            block.extend(self.field_block(case, "consequence"));
            let subject = self.field_expression(node, "subject");
            match literal {
                Some(value) => arms.push((
                    subject.binary(Operator::Equal, self.expression(value), range(case)),
                    block,
                )),
                None if is_plain && self.text(patterns[0]) == "_" => otherwise = block,
                None => arms.push((
                    Expr::opaque(
                        vec![subject, Expr::opaque(Vec::new(), range(case))],
                        range(case),
                    ),
                    block,
                )),
            }
        }
        Stmt::If(arms, otherwise)
    }
}
