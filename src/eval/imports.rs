//! Modules. Each is evaluated once: where it is imported if the run starts at the entry point, and else on first use.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Machine;
use super::state::{Instance, ModuleId, Slot};
use super::statements::Flow;
use super::val::{V, Val};
use crate::ir::{DEFAULT_EXPORT, Load, Module, Name, Stmt, Target};
use crate::model::{Gap, Origin, Reason};
use crate::source::{Range, Span};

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
        Stmt::Block(body) => body.first().map(first_range).unwrap_or_default(),
        Stmt::Try(attempt) => attempt.body.first().map(first_range).unwrap_or_default(),
        Stmt::Load(load) => load.range,
        Stmt::Lazy(..) | Stmt::Break | Stmt::Continue | Stmt::Jump(_) => Range::default(),
    }
}

pub(super) fn is_package(module: &Module) -> bool {
    let stem = module.file.path.file_stem().and_then(|stem| stem.to_str());
    stem.is_some() && stem == module.language.files.index_stem
}

impl Machine<'_> {
    pub fn run_file(&mut self, path: &Path) {
        if let Some(id) = self.load(path) {
            self.run_module(id);
            if self.request.starts_at_entry {
                self.call_exported_program(id);
            }
        }
    }

    /// An entry point that exports one function is run by calling it.
    fn call_exported_program(&mut self, id: ModuleId) {
        let module = Arc::clone(&self.modules[id].module);
        if self
            .runtime_of(&module)
            .semantics()
            .export_variables
            .is_none()
        {
            return;
        }
        let start = module.file.start();
        self.on_behalf_of(&module, |this| {
            this.with_own_budget(&start, |this| {
                let Some(exported) =
                    this.export(id, &DEFAULT_EXPORT.into(), &start, &mut Vec::new())
                else {
                    return;
                };
                this.visit_alternatives(&exported, &mut |this, leaf| {
                    if matches!(leaf.kind, V::Function(_)) {
                        this.call_with(leaf, [], &leaf.span);
                    }
                });
            });
        });
    }

    pub(super) fn is_entry(&self, span: &Span) -> Val {
        if !self.request.starts_at_entry {
            return Val::unknown("is the entry point", Origin::Expression, span);
        }
        let is_root = self.request.roots.contains(&self.frame.module.file.path);
        Val::bool(is_root, span)
    }

    pub(super) fn run_import(&mut self, load: &Load) {
        if !self.request.starts_at_entry {
            return;
        }
        let span = self.span(load.range);
        for specifier in self.request.loader.modules_run(&self.frame.module, load) {
            let was_run = self.was_run(&specifier);
            let module = self.import(&specifier, &span);
            let is_there = match &module.kind {
                V::External(package) => package.is_in_sdk(),
                kind => matches!(kind, V::Module(_)),
            };
            if !is_there {
                self.note_risk(&specifier);
            }
            if let V::Module(id) = module.kind
                && load.binds_all
                && *specifier == *load.specifier
            {
                self.import_listed_submodules(id, &specifier, &span);
                self.overwrite_with_exports(id, &span);
            }
            match &module.kind {
                V::Module(id) if was_run => self.note_import(*id),
                V::External(package) if load.is_wholesale => {
                    self.note_unread_import(package, &span)
                }
                _ => {}
            }
        }
    }

    /// To import all of a package is also to import the modules that its `__all__` names.
    fn import_listed_submodules(&mut self, id: ModuleId, package: &str, span: &Span) {
        let module = Arc::clone(&self.modules[id].module);
        if !is_package(&module) {
            return;
        }
        let Some(listed) = self.export(id, &"__all__".into(), span, &mut Vec::new()) else {
            return;
        };
        let joint = if package.ends_with('.') { "" } else { "." };
        for entry in self.entries(&listed) {
            let name = entry.val.as_str();
            if module.exports.iter().any(|(own, _)| Some(own) == name) {
                continue;
            }
            let Some(name) = name else {
                let any = self.derive("listed", [&entry.val], span);
                self.computed_import(&any, false, span);
                continue;
            };
            let (inner, importer) = (format!("{package}{joint}{name}"), &self.frame.module);
            let target =
                self.request
                    .loader
                    .resolve(importer.language, &importer.file.path, &inner);
            if matches!(target, Target::File(_)) {
                self.with_entry(&entry, |this, _| {
                    this.computed_import(&Val::string(inner.as_str(), span), false, span)
                });
            }
        }
    }

    /// Only the names that the importer has itself. Any other is looked up in the module when it is read.
    fn overwrite_with_exports(&mut self, id: ModuleId, span: &Span) {
        let listed = self.export(id, &"__all__".into(), span, &mut Vec::new());
        let listed = listed.and_then(|names| self.known_items(&names));
        for (name, _) in &Arc::clone(&self.modules[id].module).exports {
            let is_public = match &listed {
                Some(names) => names.iter().any(|listed| listed.as_str() == Some(name)),
                None => !name.starts_with('_'),
            };
            let slot = self.scopes.find(self.frame.scope, name);
            let is_function = self.frame.module.plain_functions().contains_key(name);
            if is_public && (is_function || matches!(slot, Some((_, Slot::Ready { .. })))) {
                let val = self.module_member(id, name, span);
                self.assign(name, val);
            }
        }
    }

    /// The file that imported this one first, and its specifier.
    pub fn first_import_of(&self, file: &Path) -> Option<&(PathBuf, Name)> {
        self.library.first_imports.get(file)
    }

    fn was_run(&self, specifier: &str) -> bool {
        let importer = &self.frame.module;
        let loader = self.request.loader;
        let target = loader.resolve(importer.language, &importer.file.path, specifier);
        let id = target
            .into_file()
            .and_then(|file| self.modules.id_of(&file));
        id.is_some_and(|id| self.modules.has_started(id))
    }

    pub fn computed_import(&mut self, specifier: &Val, is_required: bool, span: &Span) -> Val {
        self.registry.note_computed_import();
        self.each(specifier, &mut |this, specifier| {
            let Some(name) = specifier.as_str() else {
                if this.wants_all_resources() {
                    let reason = Reason::Gap(Gap::ComputedImport);
                    this.registry.leave_unchecked(span, reason);
                }
                return this.derive("import", [specifier], span);
            };
            this.run_import(&Load {
                specifier: Arc::clone(name),
                range: span.range,
                bound: Vec::new(),
                is_wholesale: false,
                binds_all: false,
            });
            if is_required {
                this.require(name, span)
            } else {
                this.import(name, span)
            }
        })
    }

    /// `None` for a file that cannot be read, which is reported.
    pub fn load(&mut self, path: &Path) -> Option<ModuleId> {
        if self.modules.was_tried(path) {
            return self.modules.id_of(path);
        }
        self.registry.note_file(path);
        let module = match self.request.loader.module(path) {
            Ok(module) => module,
            Err(problem) => {
                self.registry.note_problem(problem);
                self.modules.note_tried(path);
                return None;
            }
        };
        for problem in &module.problems {
            self.registry.note_problem(problem.clone());
        }
        self.budget.grant_for(module.file.text.len());
        let scope = self.scopes.open(None, 0);
        let export_holder = self.in_frame(&module, scope, Self::declare_export_variables);
        Some(self.modules.add(
            path,
            Instance {
                module,
                scope,
                export_holder,
            },
        ))
    }

    /// Gives the object that holds the exports, for a module that has no statement for them.
    fn declare_export_variables(&mut self) -> Option<Val> {
        let names = self.semantics().export_variables.as_ref()?;
        let start = self.frame.module.file.start();
        let exports = self.new_object([], &start);
        let holder = self.new_object([(names.value, exports.clone())], &start);
        self.declare(&names.value.into(), exports);
        self.declare(&names.holder.into(), holder.clone());
        let module = &self.frame.module;
        (module.exports.is_empty() && module.reexports.is_empty()).then_some(holder)
    }

    /// A module runs once for the whole program, so it runs outside the calls and conditions of whoever needs it first.
    pub(super) fn run_module(&mut self, id: ModuleId) {
        if !self.modules.start(id) {
            return;
        }
        let (module, scope) = (Arc::clone(&self.modules[id].module), self.modules[id].scope);
        let assumptions = self.assumptions.suspend_after(0);
        let callers = std::mem::take(&mut self.callers);
        let rounds = std::mem::take(&mut self.rounds);
        let sweep = self.sweep.pause();
        let outer_module = self.modules.set_running(Some(id));
        self.in_frame(&module, scope, |this| this.run_top_level(&module));
        self.modules.set_running(outer_module);
        self.sweep.resume(sweep);
        self.callers = callers;
        self.rounds = rounds;
        self.assumptions.resume(assumptions);
    }

    fn run_top_level(&mut self, module: &Arc<Module>) {
        // The passes that look for uncalled functions need them all made. A program uses few of a library's.
        self.with_own_budget(&module.file.start(), |this| {
            if this.wants_all_resources() && this.request.starts_at_entry {
                this.scopes.defer_functions(this.frame.scope, module);
                this.hoist(module.other_statements());
            } else {
                this.hoist(&module.body);
            }
        });
        for statement in module.other_statements() {
            match statement {
                Stmt::Lazy(..) => continue,
                Stmt::Load(_) if !self.request.starts_at_entry => continue,
                _ => {}
            }
            let at = module.file.span(first_range(statement));
            if self.with_own_budget(&at, |this| this.exec(statement)) == Flow::Return {
                break;
            }
        }
    }

    /// The value that a module exports by assignment may be a function or a class.
    pub(super) fn require(&mut self, specifier: &str, span: &Span) -> Val {
        let module = self.import(specifier, span);
        match module.kind {
            V::Module(id) => self.assigned_exports(id).unwrap_or(module),
            _ => module,
        }
    }

    pub fn import(&mut self, specifier: &str, span: &Span) -> Val {
        let unknown = || Val::unknown(specifier, Origin::Package(specifier.into()), span);
        match self.request.loader.resolve(
            self.frame.module.language,
            &self.frame.module.file.path,
            specifier,
        ) {
            Target::Package(package, path) => Val::external(&package, path, span),
            Target::Missing => {
                self.registry
                    .leave_unchecked(span, Reason::UnresolvedImport(specifier.into()));
                unknown()
            }
            Target::File(path) => match self.load(&path) {
                Some(id) => {
                    if self.request.starts_at_entry {
                        let importer = &self.frame.module.file.path;
                        self.library
                            .first_imports
                            .entry(path)
                            .or_insert_with(|| (importer.clone(), specifier.into()));
                        if !self.modules.has_started(id) {
                            self.note_import(id);
                        }
                        self.run_module(id);
                    }
                    Val::new(V::Module(id), span)
                }
                None => unknown(),
            },
        }
    }
}
