//! The files of the repository that a block's arguments name, which a provider or a module may read.

use crate::eval::files::{names, reach};
use crate::eval::{Machine, V, Val};
use crate::model::{Kind, Origin, Role, Symbol, TextPart, Unknown, Value};

/// The last word of an argument that is taken to hold a name, whatever its value looks like.
const WORDS: [&str; 7] = [
    "file",
    "filename",
    "dir",
    "directory",
    "path",
    "pattern",
    "program",
];

/// One for each file, folder or pattern.
pub fn symbols(machine: &mut Machine<'_>, arguments: &Val) -> Vec<Symbol> {
    let mut fields = machine.written_fields(arguments);
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    let mut symbols = Vec::new();
    for (key, field) in fields {
        // What is written there is no input.
        if key.starts_with("output") {
            continue;
        }
        let holds_names = WORDS.contains(&key.rsplit('_').next().unwrap_or_default());
        for part in machine.contents(&field.val) {
            if let Some(name) = name_in(machine, part, holds_names) {
                symbols.push(reach::of_name(machine, &name));
            }
        }
    }
    symbols
}

/// A pattern stands for the folder that it starts with.
fn name_in(machine: &Machine<'_>, val: Val, holds_names: bool) -> Option<Val> {
    let is_name = holds_names || reach::looks_like_name(&val);
    let name = names::split_at_wildcard(&val).map_or(val, |(folder, _)| folder);
    let is_wanted = match (&name.kind, name.as_str()) {
        (V::Text(parts), _) => {
            let is_relative = |start: &str| start.starts_with("./") || start.starts_with("../");
            names::is_absolute(&name)
                || matches!(parts.first(), Some(TextPart::Literal(start)) if is_relative(start))
        }
        (_, Some(text)) if is_name && !text.is_empty() => {
            let path = names::to_path(machine, &name)?;
            // One that is missing is listed too, so that deleting it is an edit.
            holds_names
                || text.starts_with('.')
                || machine.request.loader.files.kind(&path).is_some()
        }
        _ => false,
    };
    is_wanted.then_some(name)
}

/// Gives a module call, or a resource without a schema, one more input that stands for the files.
pub fn cover(machine: &mut Machine<'_>, index: usize) {
    let resource = &machine.registry.resources()[index];
    if resource.found().is_some() {
        return;
    }
    let mut inputs = resource.inputs.clone();
    if let (Role::ModuleCall, Kind::Object(object)) = (&resource.role, &mut inputs.kind) {
        object.fields.shift_remove("source");
    }
    let arguments = machine.thaw(&inputs);
    let files = symbols(machine, &arguments);
    if let Kind::Object(object) = &mut machine.registry.resources_mut()[index].inputs.kind
        && !files.is_empty()
    {
        let (symbol, origin) = (Symbol::of(files), Origin::File);
        let kind = Kind::Unknown(Unknown { symbol, origin });
        object.set(
            "(files)",
            Value {
                kind,
                span: inputs.span,
            },
        );
    }
}
