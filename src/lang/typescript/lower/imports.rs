//! Imports and exports.

use std::sync::Arc;

use super::{Lowering, has_token};
use crate::ir::{Expr, ExprKind, Name, Pattern, Stmt};
use crate::syntax::{Node, children, range};

impl Lowering<'_> {
    fn imported(&self, source: Node<'_>, name: Option<&str>) -> Expr {
        let at = range(source);
        let module = Expr::new(ExprKind::Import(self.string(source).into()), at);
        match name {
            Some(name) => module.member(Expr::string(name, at), at),
            None => module,
        }
    }

    /// The name that a specifier takes, and the one that it gives.
    fn renaming(&self, specifier: Node<'_>) -> (&str, Name) {
        let [name, alias] = ["name", "alias"]
            .map(|field| self.field_text(specifier, field).trim_matches(['"', '\'']));
        (name, if alias.is_empty() { name } else { alias }.into())
    }

    pub(super) fn import(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let mut bind = |name: Name, value| body.push(Stmt::Lazy(name, Arc::new(value)));
        for clause in children(node) {
            let Some(source) = node
                .child_by_field_name("source")
                .or_else(|| clause.child_by_field_name("source"))
            else {
                continue;
            };
            for part in children(clause) {
                match (clause.kind(), part.kind()) {
                    ("import_require_clause", "identifier") => {
                        bind(
                            self.text(part).into(),
                            Expr::new(ExprKind::Require(self.string(source).into()), range(source)),
                        );
                    }
                    ("import_clause", "identifier") => bind(
                        self.text(part).into(),
                        self.imported(source, Some("default")),
                    ),
                    ("import_clause", "namespace_import") => {
                        children(part).into_iter().for_each(|name| {
                            bind(self.text(name).into(), self.imported(source, None))
                        });
                    }
                    ("import_clause", "named_imports") => {
                        for (name, local) in children(part)
                            .into_iter()
                            .map(|specifier| self.renaming(specifier))
                        {
                            bind(local, self.imported(source, Some(name)));
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    pub(super) fn export(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let at = range(node);
        if let Some(declaration) = node.child_by_field_name("declaration") {
            return self.export_declaration(declaration, has_token(node, "default"), body);
        }
        if let Some(value) = node.child_by_field_name("value") {
            body.push(Stmt::Declare(
                Pattern::Name("default".into()),
                self.expr(value),
            ));
            return self
                .module
                .exports
                .push(("default".into(), Expr::name("default", at)));
        }
        if let (true, Some(value)) = (has_token(node, "="), children(node).pop()) {
            let target = Pattern::Member(Box::new([
                Expr::name("module", at),
                Expr::string("exports", at),
            ]));
            return body.push(Stmt::Expr(Expr::new(
                ExprKind::Assign(Box::new(target), Box::new(self.expr(value))),
                at,
            )));
        }
        let source = node.child_by_field_name("source");
        if let (true, Some(source)) = (has_token(node, "*"), source) {
            self.module
                .reexports
                .push((self.string(source).into(), range(source)));
        }
        for clause in children(node) {
            for part in children(clause) {
                let export = match (clause.kind(), source) {
                    ("namespace_export", Some(source)) => {
                        (self.text(part).into(), self.imported(source, None))
                    }
                    ("export_clause", _) => {
                        let (name, exported) = self.renaming(part);
                        (
                            exported,
                            source.map_or_else(
                                || Expr::name(name, range(part)),
                                |source| self.imported(source, Some(name)),
                            ),
                        )
                    }
                    _ => continue,
                };
                self.module.exports.push(export);
            }
        }
    }

    fn export_declaration(
        &mut self,
        declaration: Node<'_>,
        is_default: bool,
        body: &mut Vec<Stmt>,
    ) {
        let first = body.len();
        self.statement(declaration, body);
        let mut names = Vec::new();
        for statement in &body[first..] {
            match statement {
                Stmt::Declare(pattern, _) => pattern.names(&mut names),
                Stmt::Expr(Expr {
                    kind: ExprKind::Assign(pattern, _),
                    ..
                }) => pattern.names(&mut names),
                Stmt::Lazy(name, _) => names.push(Arc::clone(name)),
                _ => {}
            }
        }
        for name in names {
            let value = Expr::name(&name, range(declaration));
            self.module
                .exports
                .push((if is_default { "default".into() } else { name }, value));
        }
    }
}
