//! One of Terragrunt's files, with a scope of its own.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::eval::{Machine, Place, V, Val, files};
use crate::ir::{Expr, Module};
use crate::lang::hcl::lower::WrapperFacts;
use crate::lang::hcl::runtime::folder::facts_of;
use crate::model::{Origin, Unknown};
use crate::source::{Span, paths};

/// Files may read each other in a circle.
const MAX_DEPTH: usize = 8;
const STEPS_PER_FILE: usize = 200;

/// The context of such a file's scope.
pub struct Reading {
    /// What `get_terragrunt_dir` gives: for an included file, the folder of the one that includes it.
    pub folder: PathBuf,
    pub is_included: bool,
    depth: usize,
}

pub struct Opened {
    pub module: Arc<Module>,
    place: Place,
}

impl Reading {
    /// `None` if the name is not known, or its file cannot be read.
    pub fn open(&self, machine: &mut Machine<'_>, name: &Val, is_included: bool) -> Option<Opened> {
        let path = self.path_of(machine, name)?;
        if self.depth >= MAX_DEPTH || !machine.request.loader.files.is_file(&path) {
            return None;
        }
        let folder = if is_included {
            &self.folder
        } else {
            paths::parent(&path)
        };
        let reading = Self {
            folder: folder.to_owned(),
            is_included,
            depth: self.depth + 1,
        };
        Opened::new(machine, &path, reading)
    }

    /// Relative names start at the folder. Whatever lies there counts as read.
    pub fn path_of(&self, machine: &mut Machine<'_>, name: &Val) -> Option<PathBuf> {
        let outer = std::mem::replace(&mut machine.working_folder, self.folder.clone());
        let path = files::locate(machine, name);
        machine.working_folder = outer;
        path
    }
}

impl Opened {
    pub fn unit(machine: &mut Machine<'_>, file: &Path) -> Option<Self> {
        let reading = Reading {
            folder: paths::parent(file).to_owned(),
            is_included: false,
            depth: 0,
        };
        Self::new(machine, file, reading)
    }

    fn new(machine: &mut Machine<'_>, file: &Path, reading: Reading) -> Option<Self> {
        let id = machine.load(file)?;
        let module = Arc::clone(&machine.modules[id].module);
        if !machine.spend(STEPS_PER_FILE + module.body.len()) || facts_of(&module).is_none() {
            return None;
        }
        let scope = machine.open_shared_scope(Rc::new(reading));
        machine.in_frame(&module, scope, |machine| machine.hoist(&module.body));
        let place = machine.here().in_scope(scope);
        Some(Self { module, place })
    }

    pub fn facts(&self) -> Option<&WrapperFacts> {
        facts_of(&self.module).map(|facts| &facts.wrapper)
    }

    pub fn eval(&self, machine: &mut Machine<'_>, expr: &Expr) -> Val {
        machine.at(&self.place, &self.module, |machine| machine.eval(expr))
    }

    pub fn include(&self, machine: &mut Machine<'_>, name: &Val) -> Option<Self> {
        machine.at(&self.place, &self.module, |machine| {
            machine.context::<Reading>()?.open(machine, name, true)
        })
    }

    /// As another file sees it. Only its locals, inputs and source are followed.
    pub fn as_value(&self, machine: &mut Machine<'_>, span: &Span) -> Val {
        let mut fields = Vec::new();
        let locals = machine.at(&self.place, &self.module, |machine| {
            machine.read_if_declared("local", span)
        });
        fields.extend(locals.map(|locals| ("locals", locals)));
        if let Some(facts) = self.facts() {
            for (name, written) in [
                ("inputs", &facts.inputs),
                ("remote_state", &facts.remote_state),
            ] {
                fields.extend(
                    written
                        .as_ref()
                        .map(|written| (name, self.eval(machine, written))),
                );
            }
            if let Some(source) = &facts.source {
                let source = self.eval(machine, source);
                fields.push(("terraform", machine.new_object([("source", source)], span)));
            }
        }
        let value = machine.new_object(fields, span);
        if let V::Object(id) = value.kind {
            let symbol = files::reach::of_path(machine, &self.module.file.path);
            let origin = Origin::File;
            machine.heap.set_rest(id, Some(Unknown { symbol, origin }));
        }
        value
    }
}
