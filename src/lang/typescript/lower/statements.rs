//! Statements and declarations.

use std::sync::Arc;

use super::expressions::has_damage;
use super::{Lowering, field_children};
use crate::ir::{
    Case, Expr, ExprKind, ForEach, Function, Member, Operator, Pattern, Stmt, Try, While,
};
use crate::model::{Scalar, Symbol};
use crate::syntax::{Fields, Node, children, range};

/// How many statements back an earlier declaration of a namespace is looked for.
const MAX_MERGED_DISTANCE: usize = 2_000;

fn declares(statement: &Stmt, name: &str) -> bool {
    matches!(statement, Stmt::Declare(Pattern::Name(own), _) | Stmt::Lazy(own, _) if **own == *name)
}

impl Lowering<'_> {
    pub(super) fn block(&mut self, node: Node<'_>) -> Vec<Stmt> {
        let mut body = Vec::new();
        for child in children(node) {
            self.statement(child, &mut body);
        }
        body
    }

    fn field_block(&mut self, node: Node<'_>, field: &str) -> Vec<Stmt> {
        node.field(field)
            .map(|child| self.as_block(child))
            .unwrap_or_default()
    }

    fn as_block(&mut self, node: Node<'_>) -> Vec<Stmt> {
        if node.kind() == "statement_block" {
            return self.block(node);
        }
        let mut body = Vec::new();
        self.statement(node, &mut body);
        body
    }

    pub(super) fn statement(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        self.nested(node, |this| this.statement_kind(node, body));
    }

    fn operand(&mut self, node: Node<'_>) -> Expr {
        match children(node).first() {
            Some(inner) => self.expr(*inner),
            None => Expr::new(ExprKind::Undefined, range(node)),
        }
    }

    fn statement_kind(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let name = self.field_text(node, "name");
        let declare =
            |kind| Stmt::Declare(Pattern::Name(name.into()), Expr::new(kind, range(node)));
        let statement = match node.kind() {
            "import_statement" => return self.import(node, body),
            "export_statement" => return self.export(node, body),
            "lexical_declaration" | "variable_declaration" => return self.variables(node, body),
            "call_expression" if self.is_failing_exit(node) => {
                Stmt::Throw(Expr::new(ExprKind::Undefined, range(node)))
            }
            "ERROR" | "expression_statement" => {
                for child in children(node) {
                    self.statement(child, body);
                }
                return;
            }
            "function_declaration" | "generator_function_declaration" => {
                let function = Expr::new(ExprKind::Function(self.function(node)), range(node));
                Stmt::Lazy(name.into(), Arc::new(function))
            }
            "class_declaration" | "abstract_class_declaration" => {
                declare(ExprKind::Class(Arc::new(self.class(node))))
            }
            "enum_declaration" | "internal_module" | "module" => {
                let at = range(node);
                let members = match node.kind() {
                    "enum_declaration" => self.enumeration(node),
                    _ => self.namespace(node),
                };
                // A second declaration of a name adds to the first.
                if body
                    .iter()
                    .rev()
                    .take(MAX_MERGED_DISTANCE)
                    .any(|earlier| declares(earlier, name))
                {
                    let assign = Expr::new(ExprKind::Builtin("", "Object.assign".into()), at);
                    Stmt::Expr(assign.call(vec![Expr::name(name, at), Expr::new(members, at)], at))
                } else {
                    declare(members)
                }
            }
            "import_alias" => match children(node)[..] {
                [alias, target] => self.import_alias(alias, target),
                _ => return,
            },
            "statement_block" => Stmt::Block(self.block(node)),
            "labeled_statement" => Stmt::Switch(
                Expr::number(0.0, range(node)),
                vec![Case {
                    test: None,
                    body: self.field_block(node, "body"),
                }],
            ),
            "if_statement" => self.branches(node),
            "for_in_statement" => self.for_each(node),
            "for_statement" | "while_statement" | "do_statement" => self.repetition(node),
            "switch_statement" => self.switch(node),
            "try_statement" => self.attempt(node),
            "return_statement" => Stmt::Return(self.operand(node)),
            "throw_statement" => Stmt::Throw(self.operand(node)),
            "break_statement" | "continue_statement" if node.field("label").is_some() => {
                Stmt::Jump(Symbol::of((node.kind(), self.field_text(node, "label"))))
            }
            "break_statement" => Stmt::Break,
            "continue_statement" => Stmt::Continue,
            "interface_declaration"
            | "type_alias_declaration"
            | "ambient_declaration"
            | "function_signature"
            | "empty_statement"
            | "debugger_statement"
            | "hash_bang_line" => return,
            _ => Stmt::Expr(self.expr(node)),
        };
        body.push(statement);
    }

    /// Such as `process.exit(1)`.
    fn is_failing_exit(&self, call: Node<'_>) -> bool {
        let is_failure = |code: &Node<'_>| code.kind() == "number" && self.text(*code) != "0";
        self.field_text(call, "function") == "process.exit"
            && field_children(call, "arguments").iter().any(is_failure)
    }

    /// `import a = b.c`.
    fn import_alias(&mut self, alias: Node<'_>, target: Node<'_>) -> Stmt {
        const MAX_STEPS: usize = 16;
        let at = range(target);
        let mut names = self.text(target).split('.').map(str::trim);
        let mut value = Expr::name(&self.used_name(names.next().unwrap_or_default()), at);
        for key in names.take(MAX_STEPS) {
            value = value.member(Expr::string(key, at), at);
        }
        Stmt::Lazy(self.text(alias).into(), Arc::new(value))
    }

    fn variables(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        for declarator in children(node)
            .into_iter()
            .filter(|child| child.kind() == "variable_declarator")
        {
            let pattern = self.field_pattern(declarator, "name");
            let mut value = self.field_expr(declarator, "value");
            if has_damage(declarator) || has_damage(node) {
                value = value.binary(Operator::Then, Expr::damaged(range(node)), range(node));
            }
            if node.kind() == "lexical_declaration" {
                body.push(Stmt::Declare(pattern, value));
                continue;
            }
            pattern.names(&mut self.locals);
            if declarator.field("value").is_some() {
                body.push(Stmt::Expr(Expr::assign(pattern, value, range(declarator))));
            }
        }
    }

    fn enumeration(&mut self, node: Node<'_>) -> ExprKind {
        let mut next = Some(0.0);
        let mut members = Vec::new();
        for member in field_children(node, "body") {
            let at = range(member);
            let (key, value) = match (member.kind(), next) {
                ("enum_assignment", _) => (
                    self.field_key(member, "name"),
                    self.field_expr(member, "value"),
                ),
                (_, Some(value)) => (self.key(member), Expr::number(value, at)),
                (_, None) => (self.key(member), Expr::skipped(at)),
            };
            next = match value.kind {
                ExprKind::Scalar(Scalar::Number(value)) => Some(value + 1.0),
                _ => None,
            };
            members.push(Member::Field(key, value));
        }
        ExprKind::Object(members)
    }

    /// A namespace is a function, called at once, that returns what it exports.
    fn namespace(&mut self, node: Node<'_>) -> ExprKind {
        let at = range(node);
        let outer_exports = std::mem::take(&mut self.module.exports);
        let mut body = self.field_block(node, "body");
        let exports = std::mem::replace(&mut self.module.exports, outer_exports);
        let members = exports
            .into_iter()
            .map(|(name, value)| Member::Field(Expr::string(&name, value.range), value));
        let object = Expr::new(ExprKind::Object(members.collect()), at);
        body.push(Stmt::Return(object));
        let function = Function {
            body,
            range: at,
            ..Default::default()
        };
        let function = Expr::new(ExprKind::Function(Arc::new(function)), at);
        function.call(Vec::new(), at).kind
    }

    /// Follows `else if` in a loop, because chains can be very long.
    fn branches(&mut self, mut node: Node<'_>) -> Stmt {
        let mut arms = Vec::new();
        loop {
            let test = self.field_expr(node, "condition");
            arms.push((test, self.field_block(node, "consequence")));
            match field_children(node, "alternative").pop() {
                Some(next) if next.kind() == "if_statement" => node = next,
                Some(last) => return Stmt::If(arms, self.as_block(last)),
                None => return Stmt::If(arms, Vec::new()),
            }
        }
    }

    fn for_each(&mut self, node: Node<'_>) -> Stmt {
        let target = self.field_pattern(node, "left");
        let kind = self.field_text(node, "kind");
        if kind == "var" {
            target.names(&mut self.locals);
        }
        Stmt::ForEach(Box::new(ForEach {
            target,
            collection: self.field_expr(node, "right"),
            keeps_target: matches!(kind, "" | "var"),
            over_keys: self.field_text(node, "operator") == "in",
            body: self.field_block(node, "body"),
        }))
    }

    fn repetition(&mut self, node: Node<'_>) -> Stmt {
        let mut statements = self.field_block(node, "initializer");
        let condition = node
            .field("condition")
            .filter(|test| test.is_named() && test.kind() != "empty_statement");
        let test = match condition {
            Some(test) if test.kind() == "expression_statement" => self.operand(test),
            Some(test) => self.expr(test),
            None => Expr::boolean(true, range(node)),
        };
        let step = node.field("increment").map(|step| self.expr(step));
        statements.push(Stmt::While(Box::new(While {
            test,
            body: self.field_block(node, "body"),
            step,
            starts_untested: node.kind() == "do_statement",
        })));
        Stmt::Block(statements)
    }

    fn switch(&mut self, node: Node<'_>) -> Stmt {
        let mut cases = Vec::new();
        for case in field_children(node, "body") {
            let mut body = Vec::new();
            for statement in case.children_by_field_name("body", &mut case.walk()) {
                self.statement(statement, &mut body);
            }
            let test = case.field("value").map(|test| self.expr(test));
            cases.push(Case { test, body });
        }
        Stmt::Switch(self.field_expr(node, "value"), cases)
    }

    fn attempt(&mut self, node: Node<'_>) -> Stmt {
        let body = self.field_block(node, "body");
        let mut handler = Vec::new();
        if let Some(clause) = node.field("handler") {
            handler.push(Stmt::Declare(
                self.field_pattern(clause, "parameter"),
                Expr::opaque("caught", Vec::new(), range(clause)),
            ));
            handler.extend(self.field_block(clause, "body"));
        }
        let finalizer = node
            .field("finalizer")
            .map(|clause| self.field_block(clause, "body"));
        Stmt::Try(Box::new(Try {
            body,
            handler,
            finalizer: finalizer.unwrap_or_default(),
            ..Try::default()
        }))
    }
}
