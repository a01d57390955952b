//! A Terragrunt unit: the module that it deploys, and what it gives that.

mod arguments;
mod files;
mod functions;

use std::path::{Path, PathBuf};

use self::files::Opened;
pub use self::functions::call;
use super::foundations::Backend;
use super::sets::known_fields;
use super::values::Values;
use crate::eval::files::names;
use crate::eval::{Machine, V, Val};
use crate::lang::hcl::files::{WRAPPER_FILE, is_configuration};
use crate::lang::hcl::lower::Merge;
use crate::lang::hcl::roots::is_local_source;
use crate::model::{Foundation, FoundationKind, Reason, Symbol, TextPart};
use crate::source::{Span, paths};

pub struct Wrapped {
    /// The folder of the configuration.
    pub source: PathBuf,
    pub values: Values,
    pub variable_files: Vec<PathBuf>,
    pub backend: Option<Backend>,
}

impl Wrapped {
    /// For a root that Terragrunt gives nothing.
    pub fn plain(root: &Path) -> Self {
        Self {
            source: root.to_owned(),
            values: Values::default(),
            variable_files: Vec::new(),
            backend: None,
        }
    }
}

/// What a unit's file says together with those that it includes.
struct Settings {
    source: Option<Val>,
    inputs: Val,
    remote_state: Option<Val>,
    extra_arguments: Vec<Val>,
    generated: Vec<Val>,
    others: Vec<Val>,
}

pub fn file_in(machine: &Machine<'_>, folder: &Path) -> Option<PathBuf> {
    Some(folder.join(WRAPPER_FILE)).filter(|file| machine.request.loader.files.is_file(file))
}

/// `None` if the unit's configuration is not at hand.
pub fn read(machine: &mut Machine<'_>, file: &Path) -> Option<Wrapped> {
    let unit = paths::parent(file);
    let own = Opened::unit(machine, file)?;
    let start = own.module.file.start();
    let settings =
        machine.with_own_budget(&start, |machine| Settings::gather(machine, &own, &start));
    let mut wrapped = Wrapped::plain(unit);
    let mut unfollowed = settings.others.clone();
    for arguments in &settings.extra_arguments {
        unfollowed.extend(arguments::apply(machine, arguments, &mut wrapped));
    }
    if settings
        .generated
        .iter()
        .any(|file| may_read_inputs(machine, file))
    {
        unfollowed.push(settings.inputs.clone());
    }
    unfollowed.extend(settings.generated.iter().cloned());
    let folder = match &settings.source {
        Some(source) => local_folder(machine, source),
        // With no code of its own, a unit is given some by `--source`.
        None => has_configuration(machine, unit).then(|| unit.to_owned()),
    };
    let Some(folder) = folder else {
        unfollowed.extend(settings.source);
        unfollowed.push(settings.inputs);
        unfollowed.extend(settings.remote_state);
        for file in &wrapped.variable_files {
            unfollowed.push(functions::content_of(machine, file, &start));
        }
        unfollowed.push(functions::copied_files(machine, unit, true, &start));
        note(machine, FoundationKind::UnreadSource, &unfollowed, start);
        return None;
    };
    wrapped.source = folder;
    if wrapped.source != unit {
        unfollowed.push(functions::copied_files(machine, unit, false, &start));
    }
    note(machine, FoundationKind::Wrapper, &unfollowed, start);
    wrapped.backend = settings
        .remote_state
        .map(|state| (machine.symbol(&state), state.span));
    wrapped.values.inputs = Some(settings.inputs);
    Some(wrapped)
}

fn note(machine: &mut Machine<'_>, kind: FoundationKind, parts: &[Val], span: Span) {
    let symbols: Vec<Symbol> = parts.iter().map(|part| machine.symbol(part)).collect();
    let symbol = Symbol::of(symbols);
    machine
        .registry
        .add_foundation(Foundation { kind, symbol, span });
}

fn has_configuration(machine: &Machine<'_>, folder: &Path) -> bool {
    let files = machine.request.loader.files.list(folder);
    files
        .iter()
        .any(|file| is_configuration(paths::file_name(file)))
}

fn local_folder(machine: &mut Machine<'_>, source: &Val) -> Option<PathBuf> {
    let folder = names::to_path(machine, source)?;
    if has_configuration(machine, &folder) {
        let files = &machine.request.loader.files;
        return Some(files.follow_links(&folder).unwrap_or(folder));
    }
    if source.as_str().is_none_or(|text| is_local_source(text)) {
        let name = paths::relative(&folder, machine.request.folder);
        machine.registry.note_data_file(&folder);
        machine
            .registry
            .note_unread_module(source.span.clone(), Reason::MissingModule(name.into()));
    }
    None
}

/// Whether a `generate` block may write code that uses a variable.
fn may_read_inputs(machine: &mut Machine<'_>, generated: &Val) -> bool {
    let [path, contents] = ["path", "contents"].map(|name| machine.field(generated, name));
    let has = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let uses = ["var.", "local.", "module \""];
    match (&contents.kind, contents.as_str()) {
        (_, Some(text)) => has(text, &uses),
        (V::Text(parts), _) => has(&TextPart::outline(parts), &uses),
        _ => path
            .as_str()
            .is_none_or(|path| !has(path, &["provider", "backend", "version"])),
    }
}

impl Settings {
    fn gather(machine: &mut Machine<'_>, own: &Opened, span: &Span) -> Self {
        let mut settings = Self {
            source: None,
            inputs: machine.new_object([], span),
            remote_state: None,
            extra_arguments: Vec::new(),
            generated: Vec::new(),
            others: Vec::new(),
        };
        let mut own_merge = Merge::Shallow;
        for include in own.facts().iter().flat_map(|facts| &facts.includes) {
            let name = own.eval(machine, &include.path);
            match own.include(machine, &name) {
                Some(_) if include.merge == Merge::None => {}
                Some(included) => settings.add(machine, &included, include.merge),
                None => {
                    // It may give any input.
                    let unread = functions::unread_file(machine, &name);
                    settings.inputs = merged(machine, &settings.inputs, &unread, Merge::Shallow);
                    machine
                        .registry
                        .note_unread_module(name.span, Reason::UnreadInclude);
                }
            }
            if include.merge == Merge::Deep {
                own_merge = Merge::Deep;
            }
        }
        settings.add(machine, own, own_merge);
        settings
    }

    fn add(&mut self, machine: &mut Machine<'_>, file: &Opened, merge: Merge) {
        let Some(facts) = file.facts() else {
            return;
        };
        if let Some(inputs) = &facts.inputs {
            let inputs = file.eval(machine, inputs);
            self.inputs = merged(machine, &self.inputs, &inputs, merge);
        }
        for (own, written) in [
            (&mut self.source, &facts.source),
            (&mut self.remote_state, &facts.remote_state),
        ] {
            if let Some(written) = written {
                *own = Some(file.eval(machine, written));
            }
        }
        for (own, written) in [
            (&mut self.extra_arguments, &facts.extra_arguments),
            (&mut self.generated, &facts.generated),
            (&mut self.others, &facts.others),
        ] {
            own.extend(written.iter().map(|written| file.eval(machine, written)));
        }
        for path in &facts.dependencies {
            let path = file.eval(machine, path);
            if let Some(folder) = names::to_path(machine, &path) {
                machine.registry.note_data_file(&folder.join(WRAPPER_FILE));
            }
        }
    }
}

/// A deep merge also merges the maps inside, and joins lists.
fn merged(machine: &mut Machine<'_>, weak: &Val, strong: &Val, merge: Merge) -> Val {
    let id = machine.new_object_id();
    machine.spread(id, weak);
    machine.spread(id, strong);
    let written = machine.written_fields(weak);
    for (name, field) in written.into_iter().filter(|_| merge == Merge::Deep) {
        let (old, new) = (field.val, machine.field(strong, &name));
        let is_single =
            |val: &Val| val.is_nullish() || matches!(val.kind, V::Scalar(_) | V::Text(_));
        if is_single(&old) || is_single(&new) {
            continue;
        }
        let both = if known_fields(machine, &old)
            .and(known_fields(machine, &new))
            .is_some()
        {
            machine.deeper(|machine| merged(machine, &old, &new, merge))
        } else {
            let lists = machine.known_items(&old).zip(machine.known_items(&new));
            lists.map(|(old_items, new_items)| {
                machine.list_of([old_items, new_items].concat(), &new.span)
            })
        };
        let both = both.unwrap_or_else(|| machine.derive("merged", [&old, &new], &new.span));
        machine.set_field(id, &name, &field.key_span, both);
    }
    Val::new(V::Object(id), &strong.span)
}
