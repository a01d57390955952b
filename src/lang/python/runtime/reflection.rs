//! The names that Python gives to modules, classes and functions. Resources are often named after them.

use std::path::Path;

use crate::eval::{Machine, V, Val};
use crate::model::Origin;
use crate::source::{Span, paths};

/// How many relative imports may lead to a module.
const MAX_IMPORTERS: usize = 64;

/// A module is named by the import that runs it.
fn dotted_name(machine: &Machine<'_>, file: &Path, depth: usize) -> Option<String> {
    if machine.request.starts_at_entry && machine.request.roots.iter().any(|root| root == file) {
        return Some("__main__".into());
    }
    let (importer, specifier) = machine.first_import_of(file)?;
    let rest = specifier.trim_start_matches('.');
    let dots = specifier.len() - rest.len();
    if dots == 0 {
        return Some(rest.into());
    }
    let base = dotted_name(machine, importer, depth.checked_sub(1)?)?;
    let mut steps: Vec<&str> = base.split('.').collect();
    let climbed = dots - usize::from(is_package(importer));
    steps.truncate(steps.len().checked_sub(climbed).filter(|left| *left > 0)?);
    steps.extend(rest.split_terminator('.'));
    Some(steps.join("."))
}

fn is_package(file: &Path) -> bool {
    paths::file_name(file) == "__init__.py"
}

fn unknown_name(machine: &Machine<'_>, how: &str, file: &Path, span: &Span) -> Val {
    let place = paths::relative(file, machine.request.folder);
    Val::unknown((how, place), Origin::Expression, span)
}

pub fn module_name(machine: &Machine<'_>, file: &Path, span: &Span) -> Val {
    match dotted_name(machine, file, MAX_IMPORTERS) {
        Some(name) => Val::string(name, span),
        None => unknown_name(machine, "module", file, span),
    }
}

pub fn package_name(machine: &Machine<'_>, file: &Path, span: &Span) -> Val {
    let name = dotted_name(machine, file, MAX_IMPORTERS).unwrap_or_default();
    match name.rsplit_once('.') {
        _ if is_package(file) => module_name(machine, file, span),
        Some((package, _)) => Val::string(package, span),
        None => unknown_name(machine, "package", paths::parent(file), span),
    }
}

/// `__module__` and `__qualname__`.
pub fn member(machine: &Machine<'_>, holder: &Val, key: &str, span: &Span) -> Option<Val> {
    let class = match &holder.kind {
        V::Class(class) => Some(class),
        V::Object(id) if key == "__module__" => machine.heap[*id].class.as_ref(),
        _ => None,
    };
    let (module, name, range) = match (class, &holder.kind) {
        (Some(class), _) => (
            &class.module,
            &class.definition.name,
            class.definition.range,
        ),
        (None, V::Function(closure)) => (
            &closure.module,
            &closure.function.name,
            closure.function.range,
        ),
        _ => return None,
    };
    if key == "__module__" {
        return Some(module_name(machine, &module.file.path, span));
    }
    let before = module.file.text.get(..range.start as usize)?;
    if before.is_empty() || before.ends_with('\n') {
        return Some(Val::string(name.clone()?, span));
    }
    Some(Val::unknown(
        (name, enclosing_names(before)),
        Origin::Expression,
        span,
    ))
}

/// Of the definitions around the end of the text. They go by indentation, which is enough to notice a new name.
fn enclosing_names(text: &str) -> Vec<&str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text.rsplit('\n');
    let mut least = lines.next().map_or(0, indent);
    let mut names = Vec::new();
    for line in lines {
        let code = line.trim_start();
        if indent(line) < least
            && ["class ", "def ", "async def "]
                .iter()
                .any(|word| code.starts_with(word))
        {
            least = indent(line);
            names.extend(code.split(['(', ':']).next());
        }
    }
    names
}

/// Lowering drops documentation, so the whole text of its owner stands for it.
pub fn documentation(machine: &Machine<'_>, owner: &Val, span: &Span) -> Val {
    let text = match &owner.kind {
        V::Module(id) => &machine.modules[*id].module.file.text,
        V::Class(class) => class.module.file.slice(class.definition.range),
        V::Function(closure) => closure.module.file.slice(closure.function.range),
        V::Object(id) => {
            let class = machine.heap[*id].class.as_ref();
            class.map_or("", |class| class.module.file.slice(class.definition.range))
        }
        _ => "",
    };
    Val::unknown(text, Origin::Expression, span)
}
