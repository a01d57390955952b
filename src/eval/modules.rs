//! Modules: each is evaluated once, when one of its names is first used.

use std::path::Path;
use std::sync::Arc;

use super::Evaluator;
use super::scopes::ScopeId;
use super::statements::Flow;
use super::val::{V, Val};
use crate::frontend::ir::{Module, Name, Stmt};
use crate::frontend::{Target, language_of};
use crate::model::{Language, Origin, Reason};
use crate::source::{Range, Span};

pub struct Instance {
    pub module: Arc<Module>,
    pub scope: ScopeId,
    /// CommonJS's `module` object.
    common: Val,
    has_run: bool,
}

impl Instance {
    fn is_common_js(&self) -> bool {
        self.module.exports.is_empty() && self.module.reexports.is_empty()
    }
}

fn first_range(statement: &Stmt) -> Range {
    match statement {
        Stmt::Expr(expr)
        | Stmt::Declare(_, expr)
        | Stmt::Return(expr)
        | Stmt::Throw(expr)
        | Stmt::Switch(expr, _) => expr.range,
        Stmt::If(arms, _) => arms.first().map(|(test, _)| test.range).unwrap_or_default(),
        Stmt::ForEach(each) => each.collection.range,
        Stmt::While(repeat) => repeat.test.range,
        Stmt::Block(body) | Stmt::Try(body, ..) => {
            body.first().map(first_range).unwrap_or_default()
        }
        Stmt::Lazy(..) | Stmt::Break | Stmt::Continue | Stmt::Jump => Range::default(),
    }
}

impl Evaluator<'_> {
    pub(super) fn run_root(&mut self, path: &Path) {
        if language_of(path) == Some(Language::Hcl) {
            self.run_terraform(path);
        } else if let Some(id) = self.load(path) {
            self.run_module(id);
        }
    }

    /// `None` for a file that cannot be read, which is reported.
    pub(super) fn load(&mut self, path: &Path) -> Option<usize> {
        if let Some(known) = self.module_ids.get(path) {
            return *known;
        }
        self.program.files.push(path.to_owned());
        let loaded = self
            .request
            .loader
            .module(path)
            .map_err(|problem| self.program.problems.push(problem));
        let id = loaded.ok().map(|module| {
            self.program
                .problems
                .extend(module.problems.iter().cloned());
            self.budget.grant_for(module.file.text.len());
            let assumptions = std::mem::take(&mut self.assumptions);
            let (start, scope) = (module.file.start(), self.new_scope(None));
            let exports = self.new_object([], &start);
            let common = self.new_object([("exports", exports.clone())], &start);
            self.in_frame(&module, scope, |this| {
                this.declare(&"exports".into(), exports);
                this.declare(&"module".into(), common.clone());
            });
            self.assumptions = assumptions;
            self.modules.push(Instance {
                module,
                scope,
                common,
                has_run: false,
            });
            self.modules.len() - 1
        });
        self.module_ids.insert(path.to_owned(), id);
        id
    }

    /// A module runs once for the whole program, so it runs outside the calls and conditions of whoever needs it first.
    fn run_module(&mut self, id: usize) {
        if std::mem::replace(&mut self.modules[id].has_run, true) {
            return;
        }
        let (module, scope) = (Arc::clone(&self.modules[id].module), self.modules[id].scope);
        let outer = (
            std::mem::take(&mut self.assumptions),
            std::mem::take(&mut self.callers),
            self.sweep.pause(),
        );
        let outer_module = self.transforms.running_module.replace(id);
        self.in_frame(&module, scope, |this| {
            this.as_unit(&module.file.start(), |this| this.hoist(&module.body));
            for statement in module
                .body
                .iter()
                .filter(|statement| !matches!(statement, Stmt::Lazy(..)))
            {
                if this.as_unit(&module.file.span(first_range(statement)), |this| {
                    this.exec(statement)
                }) == Flow::Return
                {
                    break;
                }
            }
        });
        self.transforms.running_module = outer_module;
        (self.assumptions, self.callers) = (outer.0, outer.1);
        self.sweep.resume(outer.2);
    }

    /// `require` gives a CommonJS module's exports themselves, which may be a function or a class.
    pub(super) fn import(&mut self, specifier: &str, is_required: bool, span: &Span) -> Val {
        if let Some((package, name)) = specifier.split_once(':').filter(|_| self.is_python()) {
            return self.import_from(package, name, span);
        }
        let unknown = || Val::unknown(specifier, Origin::Package(specifier.into()), span);
        match self
            .request
            .loader
            .resolve(&self.frame.module.file.path, specifier)
        {
            Target::Package(package, path) => Val::external(&package, path, span),
            Target::Missing => {
                self.leave_unchecked(span, Reason::UnresolvedImport(specifier.into()));
                unknown()
            }
            Target::File(path) => match self.load(&path) {
                Some(id) if is_required && self.modules[id].is_common_js() => {
                    self.common_exports(id)
                }
                Some(id) => Val::new(V::Module(id), span),
                None => unknown(),
            },
        }
    }

    /// Python's `from package import name`: a name that the package defines, or else a module inside it.
    fn import_from(&mut self, package: &str, name: &str, span: &Span) -> Val {
        let (loader, own) = (self.request.loader, Arc::clone(&self.frame.module));
        let inner = format!(
            "{package}{}{name}",
            if package.ends_with('.') { "" } else { "." }
        );
        let is_shadowed = |this: &mut Self| match loader.resolve(&own.file.path, package) {
            Target::File(path) if path != own.file.path && this.may_export(&path, name) => {
                this.load(&path).is_some_and(|id| {
                    this.modules[id]
                        .module
                        .exports
                        .iter()
                        .any(|(exported, _)| &**exported == name)
                })
            }
            _ => false,
        };
        if matches!(loader.resolve(&own.file.path, &inner), Target::File(_)) && !is_shadowed(self) {
            return self.import(&inner, false, span);
        }
        let module = self.import(package, false, span);
        self.member(&module, &Val::string(name, span), span)
    }

    /// A name that Python's `from module import *` brings in. A package is taken to have any class.
    pub(super) fn starred_import(&mut self, name: &Name, span: &Span) -> Option<Val> {
        let id = (*self.module_ids.get(&self.frame.module.file.path)?)
            .filter(|_| !self.frame.module.reexports.is_empty())?;
        let found = self.export(id, name, span, &mut Vec::new())?;
        (!matches!(found.kind, V::External(_))
            || name.starts_with(char::is_uppercase)
            || self.is_from_file(id, name))
        .then_some(found)
    }

    fn is_from_file(&self, id: usize, name: &str) -> bool {
        let module = &self.modules[id].module;
        let mut targets = module
            .reexports
            .iter()
            .map(|(specifier, _)| self.request.loader.resolve(&module.file.path, specifier));
        targets.any(|target| matches!(target, Target::File(path) if self.may_export(&path, name)))
    }

    fn common_exports(&mut self, id: usize) -> Val {
        self.run_module(id);
        self.field(&self.modules[id].common.clone(), "exports")
    }

    pub(super) fn module_member(&mut self, id: usize, name: &Name, span: &Span) -> Val {
        let found = self.export(id, name, span, &mut Vec::new());
        found.unwrap_or_else(|| Val::unknown(name, Origin::MissingExport(Arc::clone(name)), span))
    }

    /// `visited` ends cycles of `export *`.
    fn export(
        &mut self,
        id: usize,
        name: &Name,
        span: &Span,
        visited: &mut Vec<usize>,
    ) -> Option<Val> {
        if visited.contains(&id) {
            return None;
        }
        visited.push(id);
        let (module, scope) = (Arc::clone(&self.modules[id].module), self.modules[id].scope);
        if self.modules[id].is_common_js() {
            let exports = self.common_exports(id);
            let member = self.field(&exports, name);
            let is_whole = &**name == "default"
                && !matches!(member.kind, V::Function(_) | V::Class(_) | V::Object(_));
            return if is_whole {
                Some(exports)
            } else {
                Some(member).filter(|member| !member.is_nullish())
            };
        }
        if let Some((_, value)) = module.exports.iter().find(|(exported, _)| exported == name) {
            self.run_module(id);
            return Some(self.in_frame(&module, scope, |this| this.eval(value)).0);
        }
        let mut from_package = None;
        for (specifier, range) in &module.reexports {
            let target = self.request.loader.resolve(&module.file.path, specifier);
            if matches!(&target, Target::File(path) if !self.may_export(path, name)) {
                continue;
            }
            let other = match target {
                Target::File(path) => self.load(&path),
                _ => {
                    let package = self
                        .in_frame(&module, scope, |this| {
                            this.import(specifier, false, &module.file.span(*range))
                        })
                        .0;
                    // With two packages, which of them has the name is not known.
                    from_package = Some(if from_package.is_none() {
                        self.field(&package, name)
                    } else {
                        self.derive(name, [&package], span)
                    });
                    None
                }
            };
            if let Some(found) = other
                .and_then(|other| self.deeper(|this| this.export(other, name, span, visited))?)
            {
                return Some(found);
            }
        }
        from_package
    }

    /// Spares parsing the files behind an `export *` that cannot hold the name.
    fn may_export(&self, path: &Path, name: &str) -> bool {
        self.request.loader.source(path).map_or(true, |file| {
            file.text.contains(name)
                || file.text.contains("* from")
                || file.text.contains("*from")
                || file.text.contains("import *")
        })
    }

    /// Copies a module's exports into an object. False when they cannot all be listed.
    pub(super) fn spread_module(&mut self, target: usize, id: usize, span: &Span) -> bool {
        let module = Arc::clone(&self.modules[id].module);
        if self.modules[id].is_common_js() {
            let exports = self.common_exports(id);
            return self.deeper(|this| this.spread(target, &exports)).is_some();
        }
        for (name, value) in &module.exports {
            let val = self.module_member(id, name, span);
            self.set_field(target, name, &module.file.span(value.range), val);
        }
        module.reexports.is_empty()
    }
}
