//! File names as a program works them out.
//!
//! Where a project is checked out is not known, so an absolute name is text that starts with a hole for its folder.

use std::path::{Path, PathBuf};

use crate::eval::{Args, Machine, V, Val};
use crate::model::{Symbol, TextPart};
use crate::source::{Span, paths};

const MAX_NAME_BYTES: usize = 4096;

pub(super) fn project_folder() -> TextPart {
    TextPart::Hole(Symbol::of("the project's folder"))
}

/// A name whose every step is known.
struct Known {
    is_from_project: bool,
    text: String,
}

impl Known {
    fn of(name: &Val) -> Option<Self> {
        let (is_from_project, text) = match &name.kind {
            V::Text(parts) if parts.first() == Some(&project_folder()) => match &parts[1..] {
                [] => (true, ""),
                [TextPart::Literal(rest)] => (true, rest.strip_prefix('/')?),
                _ => return None,
            },
            _ => (false, &**name.as_str()?),
        };
        (text.len() < MAX_NAME_BYTES).then(|| Self {
            is_from_project,
            text: text.to_owned(),
        })
    }

    fn normal(self) -> Self {
        let is_absolute = !self.is_from_project && self.text.starts_with('/');
        let start = if is_absolute { "/" } else { "" };
        Self {
            text: format!("{start}{}", paths::cleaned(&self.text)),
            ..self
        }
    }

    fn to_val(&self, span: &Span) -> Val {
        match (self.is_from_project, self.text.as_str()) {
            (false, "") => Val::string(".", span),
            (false, text) => Val::string(text, span),
            (true, "" | ".") => Val::new(V::Text([project_folder()].into()), span),
            (true, text) => {
                let rest = TextPart::Literal(format!("/{text}").into());
                Val::new(V::Text([project_folder(), rest].into()), span)
            }
        }
    }
}

/// The absolute name of a file or folder.
pub fn of_path(machine: &Machine<'_>, path: &Path, span: &Span) -> Val {
    let name = Known {
        is_from_project: true,
        text: paths::relative(path, machine.request.folder),
    };
    name.to_val(span)
}

pub fn working_folder(machine: &Machine<'_>, span: &Span) -> Val {
    of_path(machine, &machine.working_folder, span)
}

/// For `chdir`. A function that nothing calls is not taken to run before any other.
pub(in crate::eval) fn change_folder(machine: &mut Machine<'_>, args: &Args) {
    if machine.sweep.is_running() {
        return;
    }
    let name = machine.arg(args, 0);
    match to_path(machine, &name).filter(|_| machine.assumptions.is_empty()) {
        Some(folder) => machine.working_folder = folder,
        None => drop(machine.note_unfollowed("this change of the working folder", &args.span)),
    }
}

/// `None` also for a place on the machine that deploys, such as `/etc` or `~`.
pub fn to_path(machine: &Machine<'_>, name: &Val) -> Option<PathBuf> {
    let name = Known::of(name)?;
    match name.is_from_project {
        true => {
            let inside = name.text.trim_start_matches('/');
            Some(paths::join(machine.request.folder, inside))
        }
        false if is_foreign(&name.text) => None,
        false => Some(paths::join(&machine.working_folder, &name.text)),
    }
}

pub(super) fn is_foreign(name: &str) -> bool {
    name.starts_with(['/', '~', '\\']) || name.contains(':')
}

pub fn is_absolute(name: &Val) -> bool {
    match &name.kind {
        V::Text(parts) => parts.first() == Some(&project_folder()),
        _ => name.as_str().is_some_and(|text| text.starts_with('/')),
    }
}

/// The parts with slashes between them. With `restarts`, an absolute part drops those before it.
pub fn join(machine: &mut Machine<'_>, parts: &[Val], restarts: bool, span: &Span) -> Val {
    let mut joined = Val::string("", span);
    for part in parts {
        let is_empty = joined.as_str().is_some_and(|text| text.is_empty());
        let ends_in_slash = joined.as_str().is_some_and(|text| text.ends_with('/'));
        joined = if is_empty || (restarts && is_absolute(part)) {
            part.clone()
        } else if ends_in_slash {
            machine.concat(&joined, part, span)
        } else {
            machine.concat_all(joined, [&Val::string("/", span), part], span)
        };
    }
    joined
}

pub fn normal(machine: &mut Machine<'_>, name: &Val, span: &Span) -> Val {
    machine.each(name, &mut |_, name| match Known::of(name) {
        Some(known) => known.normal().to_val(span),
        None => name.clone(),
    })
}

pub fn absolute(machine: &mut Machine<'_>, parts: &[Val], span: &Span) -> Val {
    let parts = [&[working_folder(machine, span)], parts].concat();
    let joined = join(machine, &parts, true, span);
    normal(machine, &joined, span)
}

/// The folder that holds it.
pub fn parent(name: &Val, span: &Span) -> Option<Val> {
    let mut name = Known::of(name)?.normal();
    name.text
        .push_str(if name.text.is_empty() { ".." } else { "/.." });
    Some(name.normal().to_val(span))
}

/// The last step, split before its last dot.
pub fn stem_and_extension(machine: &Machine<'_>, name: &Val) -> Option<(String, String)> {
    let known = Known::of(name)?;
    let last = match known.is_from_project {
        true => paths::file_name(&to_path(machine, name)?).to_owned(),
        false => known.text.trim_end_matches('/').rsplit('/').next()?.into(),
    };
    let dot = last.rfind('.').filter(|at| *at > 0);
    let (stem, extension) = last.split_at(dot.unwrap_or(last.len()));
    Some((stem.to_owned(), extension.to_owned()))
}

pub fn last_step(machine: &Machine<'_>, name: &Val, span: &Span) -> Option<Val> {
    let (stem, extension) = stem_and_extension(machine, name)?;
    Some(Val::string(stem + &extension, span))
}

/// The way from `folder` to `name`.
pub fn relative(machine: &Machine<'_>, name: &Val, folder: &Val, span: &Span) -> Option<Val> {
    let way = paths::relative(&to_path(machine, name)?, &to_path(machine, folder)?);
    Some(Val::string(way, span))
}

/// The folder before the first wildcard, with its slash, and the pattern that follows it.
pub fn split_at_wildcard(pattern: &Val) -> Option<(Val, String)> {
    let (start, last) = match &pattern.kind {
        V::Text(parts) => match parts.split_last()? {
            (TextPart::Literal(last), start) => (start, last),
            _ => return None,
        },
        _ => (&[][..], pattern.as_str()?),
    };
    let fixed = &last[..last.find(['*', '?', '['])?];
    let (folder, rest) = last.split_at(fixed.rfind('/').map_or(0, |at| at + 1));
    let folder = match (start, folder) {
        ([], _) => Val::string(folder, &pattern.span),
        (_, "") => return None,
        _ => Val::new(
            V::Text([start, &[TextPart::Literal(folder.into())]].concat().into()),
            &pattern.span,
        ),
    };
    Some((folder, rest.to_owned()))
}
