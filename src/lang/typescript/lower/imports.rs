//! Imports and exports.

use std::sync::Arc;

use super::{Lowering, assign_exports, has_token};
use crate::ir::{DEFAULT_EXPORT, Expr, ExprKind, Load, Name, Pattern, Stmt};
use crate::syntax::{Fields, Node, children, range};

impl<'a> Lowering<'a> {
    fn imported(&self, source: Node<'_>, name: Option<&str>) -> Expr {
        let at = range(source);
        let module = Expr::new(ExprKind::Import(self.string(source).into()), at);
        match name {
            Some(name) => module.member(Expr::string(name, at), at),
            None => module,
        }
    }

    /// The name that a specifier takes, and the one that it gives.
    fn renaming(&self, specifier: Node<'_>) -> (&'a str, Name) {
        let [name, alias] = ["name", "alias"]
            .map(|field| self.field_text(specifier, field).trim_matches(['"', '\'']));
        (name, if alias.is_empty() { name } else { alias }.into())
    }

    pub(super) fn import(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let first = body.len();
        let mut loaded = None;
        for clause in children(node) {
            let source = node.field("source").or_else(|| clause.field("source"));
            if let Some(source) = source {
                self.import_clause(clause, source, body);
                loaded = Some(source);
            }
        }
        let mut bound = Vec::new();
        for statement in &body[first..] {
            if let Stmt::Lazy(name, _) = statement {
                bound.push(Arc::clone(name));
            }
        }
        if let Some(source) = loaded
            && !has_token(node, "type")
        {
            body.push(self.load(source, bound.is_empty(), bound));
        }
    }

    fn load(&self, source: Node<'_>, is_wholesale: bool, bound: Vec<Name>) -> Stmt {
        Stmt::Load(Load {
            specifier: self.string(source).into(),
            range: range(source),
            bound,
            is_wholesale,
            binds_all: false,
        })
    }

    fn import_clause(&self, clause: Node<'_>, source: Node<'_>, body: &mut Vec<Stmt>) {
        let mut bind = |name: Name, value| body.push(Stmt::Lazy(name, Arc::new(value)));
        for part in children(clause) {
            match (clause.kind(), part.kind()) {
                ("import_require_clause", "identifier") => {
                    let module = ExprKind::Require(self.string(source).into());
                    bind(self.text(part).into(), Expr::new(module, range(source)));
                }
                ("import_clause", "identifier") => {
                    let value = self.imported(source, Some(DEFAULT_EXPORT));
                    bind(self.text(part).into(), value);
                }
                ("import_clause", "namespace_import") => {
                    for name in children(part) {
                        bind(self.text(name).into(), self.imported(source, None));
                    }
                }
                ("import_clause", "named_imports") => {
                    for specifier in children(part) {
                        let (name, local) = self.renaming(specifier);
                        bind(local, self.imported(source, Some(name)));
                    }
                }
                _ => {}
            }
        }
    }

    /// `None` for a call that imports nothing.
    pub(super) fn import_call(
        &mut self,
        function: Node<'_>,
        arguments: Node<'_>,
    ) -> Option<ExprKind> {
        let name = self.text(function);
        if matches!(name, "require" | "import") {
            let first = *children(arguments).first()?;
            if first.kind() != "string" {
                let specifier = Box::new(self.expr(first));
                return Some(ExprKind::ComputedImport(specifier, name == "require"));
            }
            let specifier = self.string(first).into();
            return Some(match name {
                "require" => ExprKind::Require(specifier),
                _ => ExprKind::Import(specifier),
            });
        }
        // Compilers wrap `require` in these to make it act like `import`.
        let helper = name.rsplit('.').next().unwrap_or(name);
        if !matches!(helper, "__importStar" | "__importDefault" | "__toESM") {
            return None;
        }
        let inner = *children(arguments).first()?;
        Some(match self.expr(inner).kind {
            ExprKind::Require(specifier) => ExprKind::Import(specifier),
            other => other,
        })
    }

    pub(super) fn export(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let at = range(node);
        let mut decorators = Vec::new();
        self.decorators(node, &mut decorators);
        self.exported_decorators = decorators;
        if let Some(declaration) = node.field("declaration") {
            self.export_declaration(declaration, has_token(node, "default"), body);
        } else if let Some(value) = node.field("value") {
            let target = Pattern::Name(DEFAULT_EXPORT.into());
            body.push(Stmt::Declare(target, self.expr(value)));
            let read = Expr::name(DEFAULT_EXPORT, at);
            self.module.exports.push((DEFAULT_EXPORT.into(), read));
        } else if has_token(node, "=")
            && let Some(value) = children(node).pop()
        {
            body.push(assign_exports(self.expr(value), at));
        } else {
            self.export_names(node);
            if let Some(source) = node.field("source")
                && !has_token(node, "type")
            {
                body.push(self.load(source, has_token(node, "*"), Vec::new()));
            }
        }
    }

    /// `export { … }` and `export *`, with or without a source.
    fn export_names(&mut self, node: Node<'_>) {
        let source = node.field("source");
        if has_token(node, "*")
            && let Some(source) = source
        {
            let specifier = self.string(source).into();
            self.module.reexports.push((specifier, range(source)));
        }
        for clause in children(node) {
            for part in children(clause) {
                let export = match (clause.kind(), source) {
                    ("namespace_export", Some(source)) => {
                        (self.text(part).into(), self.imported(source, None))
                    }
                    ("export_clause", _) => self.export_specifier(part, source),
                    _ => continue,
                };
                self.module.exports.push(export);
            }
        }
    }

    fn export_specifier(&mut self, specifier: Node<'_>, source: Option<Node<'_>>) -> (Name, Expr) {
        let (name, exported) = self.renaming(specifier);
        let value = match source {
            Some(source) => self.imported(source, Some(name)),
            None => Expr::name(&self.used_name(name), range(specifier)),
        };
        (exported, value)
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
            let exported = if is_default {
                DEFAULT_EXPORT.into()
            } else {
                name
            };
            self.module.exports.push((exported, value));
        }
    }
}
