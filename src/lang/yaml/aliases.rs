//! Writes aliases into the options of a resource.

use serde_json::Value as Json;

use crate::ir::{Cure, Insertion, Renaming};
use crate::lang::aliases::lineage;
use crate::lang::brackets::{end_of_line, indentation_at};
use crate::model::{Address, Answer};
use crate::source::{Range, SourceFile};
use crate::syntax::data::{Data, DataKind, Entry, read_data};

/// Pulumi YAML works out `${…}` in an alias from its release 1.28, which is older than this minor release of the CLI.
const INTERPOLATES_FROM: u64 = 229;

/// Every release takes a whole URN written out. Only later ones take parts, or work out `${…}` there.
/// Each alias is JSON, which suits any style of YAML too.
fn alias(renaming: &Renaming) -> Option<String> {
    let Address::Urn { name, .. } = &renaming.from else {
        return None;
    };
    let (project, stack) = match &renaming.deployment {
        Some((project, stack)) => (&**project, &**stack),
        None if renaming.cli.is_within(..INTERPOLATES_FROM) == Answer::Yes => return None,
        None => ("${pulumi.project}", "${pulumi.stack}"),
    };
    let (types, name) = (
        lineage(&renaming.from.lineage())?,
        name.as_str()?.replace("${", "$${"),
    );
    Some(Json::from(format!("urn:pulumi:{stack}::{project}::{types}::{name}")).to_string())
}

fn entry_at(data: &Data, start: u32) -> Option<&Entry> {
    for entry in data.entries() {
        if entry.key_range.start == start {
            return Some(entry);
        }
        if entry.value.range.contains(Range { start, end: start }) {
            return entry_at(&entry.value, start);
        }
    }
    None
}

fn is_inline(file: &SourceFile, data: &Data) -> bool {
    file.slice(data.range).starts_with(['{', '['])
}

/// After the last entry of a map or a list between brackets.
fn inline(data: &Data, text: &str) -> Insertion {
    let last = data
        .entries()
        .last()
        .map(|entry| &entry.value)
        .or(data.items().last());
    match last {
        Some(last) => Insertion::new(last.range.end as usize, format!(", {text}")),
        None => Insertion::new(data.range.start as usize + 1, text),
    }
}

/// Lines that go before the first entry of a block. Its end may lie in a text whose blank lines count.
fn before(file: &SourceFile, block: &Data, lines: &[String]) -> Option<Insertion> {
    let indentation = indentation_at(file, block.range.start as usize)?;
    let text: String = lines
        .iter()
        .map(|line| format!("{line}\n{indentation}"))
        .collect();
    Some(Insertion::new(block.range.start as usize, text))
}

fn add(file: &SourceFile, resource: &Entry, aliases: &[String]) -> Option<Insertion> {
    let list = aliases.join(", ");
    let dashed = |indentation: &str| -> Vec<String> {
        aliases
            .iter()
            .map(|alias| format!("{indentation}- {alias}"))
            .collect()
    };
    let Some(options) = resource.value.get("options") else {
        if is_inline(file, &resource.value) {
            return Some(inline(
                &resource.value,
                &format!("\"options\": {{\"aliases\": [{list}]}}"),
            ));
        }
        let own = indentation_at(file, resource.value.range.start as usize)?;
        let step = own.strip_prefix(indentation_at(file, resource.key_range.start as usize)?)?;
        let mut lines = vec!["options:".to_owned(), format!("{step}aliases:")];
        lines.extend(dashed(&step.repeat(2)));
        let text: String = lines.iter().map(|line| format!("\n{own}{line}")).collect();
        let token = resource.value.get("type")?;
        return Some(Insertion::new(
            end_of_line(file, token.range.end as usize),
            text,
        ));
    };
    match (options.get("aliases"), &options.kind) {
        (Some(known), _) if is_inline(file, known) => Some(inline(known, &list)),
        (Some(known), _) => before(file, known, &dashed("")).filter(|_| !known.items().is_empty()),
        (None, _) if is_inline(file, options) => {
            Some(inline(options, &format!("\"aliases\": [{list}]")))
        }
        (None, DataKind::Map(_)) => before(
            file,
            options,
            &[vec!["aliases:".to_owned()], dashed("  ")].concat(),
        ),
        (None, _) => None,
    }
}

pub(super) fn cure(renamings: &[&Renaming]) -> Option<Cure> {
    let code = &renamings.first()?.new.code;
    let mut aliases = renamings
        .iter()
        .map(|renaming| alias(renaming))
        .collect::<Option<Vec<_>>>()?;
    aliases.sort();
    aliases.dedup();
    let program = read_data(&code.file).ok()?;
    let insertion = add(&code.file, entry_at(&program, code.range.start)?, &aliases)?;
    Some(Cure::of_code(code, vec![insertion]))
}
