//! Statements.

use super::functions::GIVEN_UP;
use super::{Lowering, Sharing, builtin, fields, null};
use crate::ir::{Case, Expr, ExprKind, ForEach, Operator, Pattern, Stmt, While};
use crate::lang::sdk_reach::lists;
use crate::model::Symbol;
use crate::syntax::{Fields, Node, children, range};

/// Those of a block or a case.
fn statements_of(node: Node<'_>) -> Vec<Node<'_>> {
    let mut statements = Vec::new();
    for child in children(node) {
        match child.kind() {
            "statement_list" => statements.extend(children(child)),
            "ERROR" => statements.push(child),
            _ => {}
        }
    }
    statements
}

fn listed<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.field(field).map(children).unwrap_or_default()
}

impl<'t> Lowering<'t> {
    pub(super) fn statements(&mut self, block: Node<'t>) -> Vec<Stmt> {
        let mut lowered = Vec::new();
        for statement in statements_of(block) {
            self.statement(statement, &mut lowered);
        }
        lowered
    }

    fn block(&mut self, block: Option<Node<'t>>) -> Vec<Stmt> {
        self.in_scope(|this| {
            block
                .map(|block| this.statements(block))
                .unwrap_or_default()
        })
    }

    fn statement(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        let at = range(node);
        if !self.nesting.enter(at) {
            return;
        }
        match node.kind() {
            "var_declaration" | "const_declaration" | "type_declaration" => {
                self.local_declaration(node, out)
            }
            "short_var_declaration" => out.push(self.short_declaration(node)),
            "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "type_switch_statement" => {
                out.push(self.in_scope(|this| this.compound(node)));
            }
            "select_statement" => out.push(self.select(node)),
            "block" => out.push(Stmt::Block(self.block(Some(node)))),
            "labeled_statement" => {
                for inner in children(node).into_iter().skip(1) {
                    self.statement(inner, out);
                }
            }
            "return_statement" => {
                let values = children(node).pop().map(children).unwrap_or_default();
                out.push(Stmt::Return(self.returned(&values, at)));
            }
            "break_statement" if children(node).is_empty() => out.push(Stmt::Break),
            "continue_statement" if children(node).is_empty() => out.push(Stmt::Continue),
            "break_statement" | "continue_statement" | "goto_statement" => {
                out.push(Stmt::Jump(Symbol::of(self.text(node))))
            }
            "empty_statement" | "fallthrough_statement" => {}
            "expression_statement" if self.ends_program(node) => {
                out.push(Stmt::Throw(self.simple(node)))
            }
            _ => out.push(Stmt::Expr(self.simple(node))),
        }
        self.nesting.leave();
    }

    /// A later name of one declaration may use an earlier one.
    fn local_declaration(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        if node.kind() != "var_declaration" || super::specifications(node).len() > 1 {
            for name in super::specifications(node)
                .into_iter()
                .flat_map(|one| fields(one, "name"))
            {
                self.declare(self.text(name), None);
            }
        }
        for (name, written, value) in self.named_values(node) {
            out.push(Stmt::Declare(self.declare(name, written), value));
        }
    }

    fn ends_program(&self, statement: Node<'t>) -> bool {
        let callee = statement
            .named_child(0)
            .map_or("", |call| self.field_text(call, "function"));
        statement.kind() == "expression_statement"
            && lists(
                "panic os.Exit log.Fatal log.Fatalf log.Fatalln log.Panic log.Panicf",
                callee,
            )
    }

    /// A statement that may stand in the head of a loop.
    fn simple(&mut self, node: Node<'t>) -> Expr {
        let at = range(node);
        let first = children(node).into_iter().next();
        match (node.kind(), first) {
            ("assignment_statement", _) => self.assignment(node),
            ("inc_statement" | "dec_statement", Some(target)) => {
                let operator = if node.kind() == "inc_statement" {
                    Operator::Add
                } else {
                    Operator::Subtract
                };
                let value = self
                    .expression(target)
                    .binary(operator, Expr::number(1.0, at), at);
                self.assign(target, value, at)
            }
            ("expression_statement" | "go_statement", Some(inner)) => self.expression(inner),
            // What it does comes later, so it is handed to code that is not followed.
            ("defer_statement", Some(call)) => {
                self.note_deferred(call);
                builtin(
                    "defer",
                    vec![Expr::lambda(Vec::new(), self.expression(call))],
                    at,
                )
            }
            _ => self.expression(node),
        }
    }

    fn values(&mut self, written: &[Node<'t>], count: usize, node: Node<'t>) -> Expr {
        match written {
            [only] if count == 1 => self.value(*only),
            [only] => self.results(*only, count),
            _ => Expr::list(
                written.iter().map(|value| self.value(*value)).collect(),
                range(node),
            ),
        }
    }

    fn short_declaration(&mut self, node: Node<'t>) -> Stmt {
        let (names, written) = (listed(node, "left"), listed(node, "right"));
        let value = self.values(&written, names.len(), node);
        for (name, value) in names.iter().zip(&written) {
            self.shared.remove(self.text(*name));
            if value.kind() == "slice_expression" {
                self.note_shared(Some(*name), Sharing::Items);
            }
        }
        let literal = written
            .first()
            .filter(|value| value.kind() == "composite_literal" && names.len() == 1);
        let own_type = literal.and_then(|literal| literal.field("type"));
        let mut patterns: Vec<Pattern> = names
            .iter()
            .map(|name| self.declare(self.text(*name), own_type))
            .collect();
        let pattern = if patterns.len() == 1 {
            patterns.remove(0)
        } else {
            Pattern::List(patterns, None)
        };
        Stmt::Declare(pattern, value)
    }

    fn assignment(&mut self, node: Node<'t>) -> Expr {
        let (at, targets, written) = (range(node), listed(node, "left"), listed(node, "right"));
        let mut value = self.values(&written, targets.len(), node);
        let [target] = targets[..] else {
            let patterns = targets.iter().map(|target| self.target(*target)).collect();
            return Expr::assign(Pattern::List(patterns, None), value, at);
        };
        let operator = self.field_text(node, "operator").trim_end_matches('=');
        if !operator.is_empty() {
            value =
                self.expression(target)
                    .binary(crate::lang::typed::operator(operator), value, at);
        }
        if let Some(field) = target.field("field")
            && self
                .field_text(target, "operand")
                .to_lowercase()
                .ends_with("opts")
        {
            self.note_mention(self.text(field), range(field), value.range);
        }
        self.assign(target, value, at)
    }

    /// A statement that may start with one of its own, whose names it alone sees.
    fn compound(&mut self, node: Node<'t>) -> Stmt {
        let clause = children(node)
            .into_iter()
            .find(|child| child.kind() == "for_clause");
        let mut body = Vec::new();
        if let Some(first) = clause.unwrap_or(node).field("initializer") {
            self.statement(first, &mut body);
        }
        match node.kind() {
            "if_statement" => body.extend(self.condition(node)),
            "for_statement" => body.push(self.repetition(node, clause)),
            _ => self.switch(node, &mut body),
        }
        if body.len() == 1 {
            body.remove(0)
        } else {
            Stmt::Block(body)
        }
    }

    /// Whether a block ends by giving up with an error.
    fn gives_up(&self, block: Node<'t>, test: &str) -> bool {
        let Some(last) = statements_of(block).pop() else {
            return false;
        };
        if last.kind() != "return_statement" || !self.function.ends_in_error {
            return self.ends_program(last);
        }
        let Some(error) = children(last)
            .pop()
            .and_then(|values| children(values).pop())
        else {
            return test.to_lowercase().ends_with("err != nil");
        };
        let text = self.text(error);
        match error.kind() {
            "identifier" => {
                test.contains(&format!("{text} != nil"))
                    || text.starts_with("Err")
                    || (text.starts_with("err") && text.len() > 4)
            }
            "selector_expression" => self.field_text(error, "field").starts_with("Err"),
            "call_expression" => {
                self.field_text(error, "function")
                    .to_lowercase()
                    .contains("err")
                    || test.ends_with("err != nil")
            }
            _ => text.starts_with('&'),
        }
    }

    fn condition(&mut self, node: Node<'t>) -> Vec<Stmt> {
        const TEST: &str = "the test";
        let consequence = node.field("consequence");
        let (mut test, mut body) = (self.part(node, "condition"), Vec::new());
        // A way that gives up with an error deploys nothing, so the other is no less certain for it. The error that the
        // function gives is then not known, since its caller may go on after one.
        if consequence.is_some_and(|block| self.gives_up(block, self.field_text(node, "condition")))
        {
            let at = test.range;
            if self.function.ends_in_error {
                body.push(Stmt::Declare(Pattern::Name(TEST.into()), test));
                test = Expr::name(TEST, at);
                let doubt = builtin(
                    "may give up",
                    vec![Expr::name(TEST, at), Expr::name(GIVEN_UP, at)],
                    at,
                );
                body.push(Stmt::Expr(Expr::assign(
                    Pattern::Name(GIVEN_UP.into()),
                    doubt,
                    at,
                )));
            }
            test = builtin("surely", vec![test], at);
        }
        let then = self.block(consequence);
        let mut otherwise = Vec::new();
        if let Some(alternative) = node.field("alternative") {
            self.statement(alternative, &mut otherwise);
        }
        body.push(Stmt::If(vec![(test, then)], otherwise));
        body
    }

    fn repetition(&mut self, node: Node<'t>, clause: Option<Node<'t>>) -> Stmt {
        let (at, block) = (range(node), node.field("body"));
        let head = children(node)
            .into_iter()
            .find(|child| Some(*child) != block);
        if let Some(each) = head.filter(|head| head.kind() == "range_clause") {
            let collection = self.part(each, "right");
            let over = collection.range;
            let declares = each
                .children(&mut each.walk())
                .any(|child| child.kind() == ":=");
            let names = listed(each, "left");
            let pattern = |name: &Node<'t>| {
                if declares {
                    self.declare(self.text(*name), None)
                } else {
                    self.target(*name)
                }
            };
            let patterns = names.iter().map(pattern).collect();
            return Stmt::ForEach(Box::new(ForEach {
                target: Pattern::List(patterns, None),
                collection: builtin("range", vec![collection], over),
                over_keys: false,
                keeps_target: !declares,
                body: self.block(block),
            }));
        }
        let test = clause.map_or(head, |clause| clause.field("condition"));
        Stmt::While(Box::new(While {
            test: test.map_or_else(|| Expr::boolean(true, at), |test| self.expression(test)),
            step: clause
                .and_then(|clause| clause.field("update"))
                .map(|step| self.simple(step)),
            body: self.block(block),
            starts_untested: false,
        }))
    }

    fn switch(&mut self, node: Node<'t>, out: &mut Vec<Stmt>) {
        const SUBJECT: &str = "switch subject";
        let at = range(node);
        let is_of_types = node.kind() == "type_switch_statement";
        let mut subject = (node.field("value"))
            .map_or_else(|| Expr::boolean(true, at), |value| self.expression(value));
        if is_of_types {
            out.push(Stmt::Declare(Pattern::Name(SUBJECT.into()), subject));
            for name in listed(node, "alias") {
                out.push(Stmt::Declare(
                    self.declare(self.text(name), None),
                    Expr::name(SUBJECT, at),
                ));
            }
            subject = Expr::boolean(true, at);
        }
        let mut cases = Vec::new();
        for case in children(node)
            .into_iter()
            .filter(|child| child.kind().ends_with("_case"))
        {
            let mut tests: Vec<Expr> = listed(case, "value")
                .into_iter()
                .map(|test| self.expression(test))
                .collect();
            for written in fields(case, "type") {
                tests.push(self.has_type(Expr::name(SUBJECT, at), written));
            }
            let test = tests.pop();
            cases.extend(tests.into_iter().map(|test| Case {
                test: Some(test),
                body: Vec::new(),
            }));
            let mut body = vec![Stmt::Block(self.block(Some(case)))];
            if statements_of(case)
                .last()
                .is_none_or(|last| last.kind() != "fallthrough_statement")
            {
                body.push(Stmt::Break);
            }
            cases.push(Case { test, body });
        }
        out.push(Stmt::Switch(subject, cases));
    }

    /// Any of its cases may be the one.
    fn select(&mut self, node: Node<'t>) -> Stmt {
        let mut cases = Vec::new();
        for case in children(node) {
            let head = case.field("communication");
            let body = self.in_scope(|this| {
                let mut body = Vec::new();
                for name in head.map(|head| listed(head, "left")).unwrap_or_default() {
                    body.push(Stmt::Declare(
                        this.declare(this.text(name), None),
                        Expr::skipped(range(name)),
                    ));
                }
                body.extend(this.statements(case));
                vec![Stmt::Block(body), Stmt::Break]
            });
            let test = head.map(|head| Expr::new(ExprKind::Verbatim, range(head)));
            cases.push(Case { test, body });
        }
        Stmt::Switch(
            Expr::opaque("select", vec![null(range(node))], range(node)),
            cases,
        )
    }
}
