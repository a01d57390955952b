//! The names that a module gives to those that import it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::Machine;
use super::imports::is_package;
use super::passes::sweep::address;
use super::state::{ModuleId, ObjectId};
use super::val::{V, Val};
use crate::ir::{Assembly, DEFAULT_EXPORT, Name, Target};
use crate::model::Origin;
use crate::source::Span;

impl Machine<'_> {
    /// The one value that a module exports by assignment, if it is of that kind.
    pub(super) fn assigned_exports(&mut self, id: ModuleId) -> Option<Val> {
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
