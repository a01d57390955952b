//! Python statements.

use super::{Lowering, assign, builtin, children, fields};
use crate::ir::{Expr, ExprKind, ForEach, Operator, Pattern, Stmt, While};
use crate::syntax::{self, Node, range};

const MAX_PATTERN_STEPS: usize = 16;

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
                other => Stmt::Expr(Expr::opaque("del", vec![Expr::new(other, at)], at)),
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
        body.push(match node.child_by_field_name("left") {
            Some(target) => {
                let source = self.field_expression(node, "right");
                let (target, at) = (self.target(target), source.range);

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
            })),
        });
        if let Some(clause) = node.child_by_field_name("alternative") {
            let words: Vec<&str> = self.text(node).split_whitespace().collect();
            let is_not_broken = Expr::opaque(words, Vec::new(), range(node));
            body.push(Stmt::If(
                vec![(is_not_broken, self.field_block(clause, "body"))],
                Vec::new(),
            ));
        }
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
                    handlers.push((Expr::opaque("except", caught, range(clause)), block));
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
        let cases = node
            .child_by_field_name("body")
            .map(children)
            .unwrap_or_default();
        // It is evaluated once, into a variable whose name no program can have.
        let subject = || Expr::name("match subject", range(node));
        let declared = Stmt::Declare(
            Pattern::Name("match subject".into()),
            self.field_expression(node, "subject"),
        );
        for case in cases {
            let mut patterns = children(case);
            patterns.retain(|part| part.kind() == "case_pattern");
            let guard = case.child_by_field_name("guard");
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
        let (mut compared, mut block) = (vec![subject()], Vec::new());
        for pattern in patterns {
            syntax::walk(*pattern, |part| {
                let (name, at) = (self.text(part), range(part));
                if part.kind() != "dotted_name" {
                    return true;
                }
                if name.chars().all(|c| c.is_lowercase() || c == '_') {
                    block.push(Stmt::Declare(
                        Pattern::Name(name.into()),
                        Expr::opaque((&written, name), vec![subject()], at),
                    ));
                } else {
                    let mut steps = name.split('.').map(str::trim).take(MAX_PATTERN_STEPS);
                    let first = Expr::name(steps.next().unwrap_or_default(), at);
                    compared.push(steps.fold(first, |holder, key| {
                        holder.member(Expr::string(key, at), at)
                    }));
                }
                false
            });
        }
        if let Some(guard) = case
            .child_by_field_name("guard")
            .and_then(|guard| guard.named_child(0))
        {
            compared.push(self.expression(guard));
        }
        block.extend(self.field_block(case, "consequence"));
        (Expr::opaque(written, compared, range(case)), block)
    }
}
