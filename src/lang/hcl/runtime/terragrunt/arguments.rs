//! The variables that `extra_arguments` give.

use super::Wrapped;
use crate::eval::files::{self, names};
use crate::eval::{Machine, V, Val};
use crate::model::{Symbol, TextPart};

/// Gives the parts that are not followed.
pub fn apply(machine: &mut Machine<'_>, block: &Val, wrapped: &mut Wrapped) -> Vec<Val> {
    let [commands, flags, required, optional, environment] = [
        "commands",
        "arguments",
        "required_var_files",
        "optional_var_files",
        "env_vars",
    ]
    .map(|name| machine.field(block, name));
    let is_other = |command: &Val| {
        command
            .as_str()
            .is_some_and(|name| !matches!(&**name, "plan" | "apply"))
    };
    if machine
        .known_items(&commands)
        .is_some_and(|commands| commands.iter().all(is_other))
    {
        return Vec::new();
    }
    let mut unread = Vec::new();
    let mut named = Vec::new();
    for flag in items(machine, &flags, &mut unread) {
        match variable_file_in(&flag) {
            Some(name) => named.push((name, true)),
            None if flag.as_str().is_some_and(|flag| !flag.starts_with("-var")) => {}
            None => unread.push(flag),
        }
    }
    for (list, is_required) in [(&required, true), (&optional, false)] {
        named.extend(
            items(machine, list, &mut unread)
                .into_iter()
                .map(|name| (name, is_required)),
        );
    }
    for (name, is_required) in named {
        match files::locate(machine, &name) {
            Some(path) if is_required || machine.request.loader.files.is_file(&path) => {
                wrapped.variable_files.push(path);
            }
            Some(_) => {}
            None => unread.push(files::unread(machine, &name, &name.span)),
        }
    }
    let keys = machine.written_fields(&environment);
    if environment.is_opaque() || keys.iter().any(|(key, _)| key.starts_with("TF_")) {
        unread.push(environment.clone());
    }
    for part in &unread {
        wrapped.values.unread = Some(Symbol::of((wrapped.values.unread, machine.symbol(part))));
    }
    vec![flags, environment]
}

/// A list whose entries are not known goes to `unread`.
fn items(machine: &mut Machine<'_>, list: &Val, unread: &mut Vec<Val>) -> Vec<Val> {
    let items = machine.known_items(list);
    if items.is_none() && !list.is_nullish() {
        unread.push(list.clone());
    }
    items.unwrap_or_default()
}

/// The name in `-var-file=NAME`.
fn variable_file_in(flag: &Val) -> Option<Val> {
    const START: &str = "-var-file=";
    if let V::Text(parts) = &flag.kind
        && let [TextPart::Literal(start), rest @ ..] = &parts[..]
        && &**start == START
    {
        return Some(Val::new(V::Text(rest.into()), &flag.span)).filter(names::is_absolute);
    }
    Some(Val::string(flag.as_str()?.strip_prefix(START)?, &flag.span))
}
