//! Modules. Each is evaluated once: where it is imported if the run starts at the entry point, and else on first use.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::Machine;
use super::state::{Instance, ModuleId, ObjectId, Slot};
use super::statements::Flow;
use super::val::{V, Val};
use crate::eval::passes::sweep::address;
use crate::ir::{Assembly, DEFAULT_EXPORT, Load, Module, Name, Stmt, Target};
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

fn is_package(module: &Module) -> bool {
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
    fn run_module(&mut self, id: ModuleId) {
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

    /// The one value that a module exports by assignment, if it is of that kind.
    fn assigned_exports(&mut self, id: ModuleId) -> Option<Val> {
        let holder = self.modules[id].export_holder.clone()?;
        let names = self
            .runtime_of(&self.modules[id].module)
            .semantics()
            .export_variables
            .as_ref()?;
        self.run_module(id);
        Some(self.field(&holder, names.value))
    }

    pub(super) fn module_member(&mut self, id: ModuleId, name: &Name, span: &Span) -> Val {
        let found = self
            .export(id, name, span, &mut Vec::new())
            .or_else(|| self.imported_submodule(id, name, span))
            .or_else(|| {
                self.runtime_of(&self.modules[id].module)
                    .missing_export(self, id, name, span)
            });
        found.unwrap_or_else(|| Val::unknown(name, Origin::MissingExport(Arc::clone(name)), span))
    }

    /// A module that has been imported is a member of its package.
    fn imported_submodule(&self, package: ModuleId, name: &str, span: &Span) -> Option<Val> {
        let module = &self.modules[package].module;
        if !is_package(module) {
            return None;
        }
        let loader = self.request.loader;
        let target = loader.resolve(module.language, &module.file.path, &format!(".{name}"));
        let id = self.modules.id_of(&target.into_file()?)?;
        Some(Val::new(V::Module(id), span))
    }

    /// `visited` ends cycles of `export *`.
    pub fn export(
        &mut self,
        id: ModuleId,
        name: &Name,
        span: &Span,
        visited: &mut Vec<ModuleId>,
    ) -> Option<Val> {
        if visited.contains(&id) {
            return None;
        }
        visited.push(id);
        let (module, scope) = (Arc::clone(&self.modules[id].module), self.modules[id].scope);
        if let Some(exports) = self.assigned_exports(id) {
            let member = self.field(&exports, name);
            let is_whole = &**name == DEFAULT_EXPORT
                && !matches!(member.kind, V::Function(_) | V::Class(_) | V::Object(_));
            return if is_whole {
                Some(exports)
            } else {
                Some(member).filter(|member| !member.is_nullish())
            };
        }
        if let Some((_, value)) = module.exports.iter().find(|(exported, _)| exported == name) {
            self.run_module(id);
            return Some(self.in_frame(&module, scope, |this| this.eval(value)));
        }
        let mut from_package = None;
        for (specifier, range) in &module.reexports {
            let target = self
                .request
                .loader
                .resolve(module.language, &module.file.path, specifier);
            if matches!(&target, Target::File(path) if !self.may_export(path, name)) {
                continue;
            }
            let other = match target {
                Target::File(path) => self.load(&path),
                _ => {
                    let package = self.in_frame(&module, scope, |this| {
                        this.import(specifier, &module.file.span(*range))
                    });
                    // With two packages, which of them has the name is not known.
                    from_package = Some(if from_package.is_none() {
                        self.field(&package, name)
                    } else {
                        self.derive(name, [&package], span)
                    });
                    None
                }
            };
            if let Some(found) = other.and_then(|other| {
                self.deeper(|this| this.export(other, name, span, visited))?
                    .or_else(|| self.imported_submodule(other, name, span))
            }) {
                return Some(found);
            }
        }
        from_package
    }

    /// Spares parsing the files behind an `export *` that cannot hold the name.
    pub fn may_export(&self, path: &Path, name: &str) -> bool {
        let search = || {
            let Ok(file) = self.request.loader.source(path) else {
                return true;
            };
            let mut words = self.semantics().reexport_marks.iter().chain([&name]);
            words.any(|word| memmem::find(file.text.as_bytes(), word.as_bytes()).is_some())
        };
        // A name that is in none of them, such as a builtin, is sought at each use.
        let key = (path.as_os_str().to_owned(), name.into());
        *self
            .library
            .may_export
            .borrow_mut()
            .entry(key)
            .or_insert_with(search)
    }

    /// Those of the files that are compiled with one whose text has the word. No other needs to be parsed.
    pub fn companions_with(&mut self, file: &Path, word: &str) -> std::rc::Rc<[PathBuf]> {
        let key = (crate::source::paths::parent(file).to_owned(), word.into());
        if let Some(known) = self.library.with_word.get(&key) {
            return known.clone();
        }
        let all = self
            .request
            .loader
            .companions(self.frame.module.language, file);
        let found = all
            .iter()
            .filter(|other| self.may_export(other, word))
            .cloned()
            .collect();
        self.library.with_word.entry(key).or_insert(found).clone()
    }

    /// Those of the loaded modules that are named `….last`.
    pub fn exports_ending_in(&mut self, last: &str) -> Vec<(ModuleId, Name)> {
        let (indexed, by_end) = &mut self.library.dotted_exports;
        for id in self.modules.ids().skip(*indexed) {
            *indexed += 1;
            for (name, _) in &self.modules[id].module.exports {
                if let Some((_, end)) = name.split_once('.') {
                    by_end
                        .entry(end.into())
                        .or_default()
                        .push((id, Arc::clone(name)));
                }
            }
        }
        by_end.get(last).cloned().unwrap_or_default()
    }

    /// The files that the running one is compiled with, where they find each other by the names of their types.
    pub fn assembly(&self) -> Arc<Assembly> {
        let module = self.module();
        let find = || {
            self.request
                .loader
                .assembly(module.language, &module.file.path)
                .unwrap_or_default()
        };
        Arc::clone(
            self.library
                .assemblies
                .borrow_mut()
                .entry(address(module))
                .or_insert_with(find),
        )
    }

    /// Each export, and under no name each module whose exports it passes on.
    pub(super) fn exported_values(&mut self, id: ModuleId, span: &Span) -> Vec<(Name, Val)> {
        if let Some(whole) = self.assigned_exports(id) {
            return vec![(DEFAULT_EXPORT.into(), whole)];
        }
        let (module, scope) = (Arc::clone(&self.modules[id].module), self.modules[id].scope);
        let mut exports = Vec::new();
        for (name, _) in &module.exports {
            exports.push((Arc::clone(name), self.module_member(id, name, span)));
        }
        for (specifier, range) in &module.reexports {
            let other = self.in_frame(&module, scope, |this| {
                this.import(specifier, &module.file.span(*range))
            });
            exports.push(("".into(), other));
        }
        exports
    }

    /// Copies a module's exports into an object. False when they cannot all be listed.
    pub(super) fn spread_module(&mut self, target: ObjectId, id: ModuleId, span: &Span) -> bool {
        let module = Arc::clone(&self.modules[id].module);
        if let Some(exports) = self.assigned_exports(id) {
            return self.deeper(|this| this.spread(target, &exports)).is_some();
        }
        for (name, value) in &module.exports {
            let val = self.module_member(id, name, span);
            self.set_field(target, name, &module.file.span(value.range), val);
        }
        module.reexports.is_empty()
    }
}
