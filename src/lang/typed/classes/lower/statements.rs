//! The statements that the languages write alike.

use super::{Lowering, builtin, fields};
use crate::ir::{Expr, ExprKind, ForEach, Operator, Pattern, Stmt, Try, While};
use crate::model::Symbol;
use crate::syntax::{Node, children, range};

impl<'t> Lowering<'t> {
    pub fn statements(&mut self, statements: &[Node<'t>]) -> Vec<Stmt> {
        // A local function can be called before the place where it is written.
        for function in statements
            .iter()
            .filter(|own| own.kind() == "local_function_statement")
        {
            self.declare(self.field_text(*function, "name"), super::Type::Any);
        }
        let mut lowered = Vec::new();
        for statement in statements {
            self.statement(*statement, &mut lowered);
        }
        lowered
    }

    /// A block, or the one statement in its place.
    pub fn block(&mut self, node: Option<Node<'t>>) -> Vec<Stmt> {
        let statements = match node {
            Some(block) if block.kind() == "block" => children(block),
            other => Vec::from_iter(other),
        };
        self.in_scope(|this| this.statements(&statements))
    }

    pub fn statement(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        let at = range(node);
        if self.is_conditional(at) {
            return out.push(Stmt::Expr(Expr::skipped(at)));
        }
        self.nested(at, |this| {
            if !this.syntax.statement(this, node, out) {
                this.common_statement(node, out);
            }
        });
    }

    fn common_statement(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        let (at, first) = (range(node), children(node).into_iter().next());
        let part = |field| node.child_by_field_name(field);
        let statement = match node.kind() {
            "block" => Stmt::Block(self.block(Some(node))),
            "if_statement" => self.condition(node),
            "while_statement" | "do_statement" => Stmt::While(Box::new(While {
                test: self.part(node, "condition"),
                body: self.block(part("body")),
                step: None,
                starts_untested: node.kind() == "do_statement",
            })),
            "for_statement" => self.in_scope(|this| this.counted_loop(node)),
            "try_statement" => self.attempt(node),
            "return_statement" => {
                let expected = self.frame.result.clone();
                Stmt::Return(first.map_or(Expr::new(ExprKind::Undefined, at), |value| {
                    self.expecting(value, &expected)
                }))
            }
            "throw_statement" => Stmt::Throw(self.thrown(first, at)),
            "break_statement" if first.is_none() => Stmt::Break,
            "continue_statement" if first.is_none() => Stmt::Continue,
            "break_statement" | "continue_statement" => Stmt::Jump(Symbol::of(self.text(node))),
            "goto_statement" => Stmt::Expr(super::unfollowed("`goto`", at)),
            "expression_statement" => {
                Stmt::Expr(first.map_or(Expr::damaged(at), |inner| self.expression(inner)))
            }
            "empty_statement" | "assert_statement" => return,
            "labeled_statement"
            | "lock_statement"
            | "synchronized_statement"
            | "checked_statement"
            | "unsafe_statement" => Stmt::Block(self.block(children(node).pop())),
            "ERROR" => Stmt::Expr(Expr::damaged(at)),
            _ => Stmt::Expr(super::unfollowed("this kind of statement", at)),
        };
        out.push(statement);
    }

    /// Making the error declares nothing, whatever its class.
    pub fn thrown(&mut self, error: Option<Node<'t>>, at: crate::source::Range) -> Expr {
        Expr::new(ExprKind::Verbatim, error.map_or(at, range))
    }

    /// A chain of `else if` is flat, since it can be long.
    fn condition(&mut self, mut node: Node<'t>) -> Stmt {
        let mut arms = Vec::new();
        loop {
            arms.push((
                self.part(node, "condition"),
                self.block(node.child_by_field_name("consequence")),
            ));
            match node.child_by_field_name("alternative") {
                Some(next) if next.kind() == "if_statement" => node = next,
                last => return Stmt::If(arms, self.block(last)),
            }
        }
    }

    fn counted_loop(&mut self, node: Node<'t>) -> Stmt {
        let (at, mut body) = (range(node), Vec::new());
        for first in [fields(node, "initializer"), fields(node, "init")].concat() {
            if first.kind().ends_with("_declaration") {
                self.statement(first, &mut body);
            } else {
                body.push(Stmt::Expr(self.expression(first)));
            }
        }
        let test = node
            .child_by_field_name("condition")
            .map_or(Expr::boolean(true, at), |test| self.expression(test));
        let steps: Vec<Expr> = fields(node, "update")
            .into_iter()
            .map(|step| self.expression(step))
            .collect();
        body.push(Stmt::While(Box::new(While {
            test,
            step: steps
                .into_iter()
                .reduce(|earlier, later| earlier.then(Operator::Then, later)),
            body: self.block(node.child_by_field_name("body")),
            starts_untested: false,
        })));
        Stmt::Block(body)
    }

    /// A query or a view that is kept sees what is later written to the collection that it starts from.
    pub fn note_view(&mut self, value: Option<Node<'t>>, out: &mut Vec<Stmt>) {
        const VIEWS: &str = "Where Select SelectMany Concat Append Skip Take Distinct OrderBy Keys Values AsReadOnly AsEnumerable \
            keySet values entrySet subList stream filter map";
        let name = |link: Node<'t>| {
            self.field_text(link.child_by_field_name("function").unwrap_or(link), "name")
        };
        let Some(last) = value.filter(|value| crate::lang::sdk_reach::lists(VIEWS, name(*value)))
        else {
            return;
        };
        let before = |link: &Node<'t>| {
            ["function", "expression", "object"]
                .iter()
                .find_map(|field| link.child_by_field_name(field))
        };
        let mut read = Vec::from_iter(
            std::iter::successors(Some(last), before)
                .last()
                .filter(|start| start.kind() == "identifier"),
        );
        for arguments in std::iter::successors(Some(last), before)
            .filter_map(|link| link.child_by_field_name("arguments"))
        {
            crate::syntax::walk(arguments, |node| {
                read.extend(Some(node).filter(|node| node.kind() == "lambda_expression"));
                node.kind().starts_with("argument")
            });
        }
        for node in read {
            out.push(Stmt::Expr(builtin(
                "viewed",
                vec![self.expression(node)],
                range(last),
            )));
        }
    }

    /// `target` declares the loop's variables.
    pub fn each_of(
        &mut self,
        collection: Expr,
        body: Option<Node<'t>>,
        target: impl FnOnce(&mut Self) -> Pattern,
    ) -> Stmt {
        let at = collection.range;
        self.in_scope(|this| {
            Stmt::ForEach(Box::new(ForEach {
                target: target(this),
                collection: builtin("items", vec![collection], at),
                over_keys: false,
                keeps_target: false,
                body: this.block(body),
            }))
        })
    }

    pub fn attempt(&mut self, node: Node<'t>) -> Stmt {
        let mut attempt = Try {
            body: self.block(node.child_by_field_name("body")),
            ..Try::default()
        };
        let mut handlers = Vec::new();
        for clause in children(node) {
            match clause.kind() {
                "finally_clause" => attempt.finalizer = self.block(children(clause).pop()),
                "catch_clause" => {
                    let head = children(clause)
                        .into_iter()
                        .find(|head| head.kind() != "block")
                        .map(|head| (head, range(head)));
                    let at = head.map_or(range(clause), |(_, at)| at);
                    attempt
                        .caught
                        .extend(head.map(|_| Expr::new(ExprKind::Verbatim, at)));
                    let body = self.in_scope(|this| {
                        let name = head.map_or("_", |(head, _)| this.field_text(head, "name"));
                        let error = Stmt::Declare(
                            this.declare(name, super::Type::Any),
                            Expr::opaque("caught", Vec::new(), at),
                        );
                        vec![
                            error,
                            Stmt::Block(this.block(clause.child_by_field_name("body"))),
                        ]
                    });
                    handlers.push((Expr::new(ExprKind::Verbatim, at), body));
                }
                _ => {}
            }
        }
        attempt.handler = match handlers.pop() {
            Some((_, last)) if !handlers.is_empty() => vec![Stmt::If(handlers, last)],
            last => last.map(|(_, body)| body).unwrap_or_default(),
        };
        Stmt::Try(Box::new(attempt))
    }
}
