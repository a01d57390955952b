//! Holds the probe's answers against the flags and rules in a provider's Go source, which is read and never built.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::Tally;
use super::go_source::{self, Flags};
use crate::tables::Manifest;
use crate::terraform::{Effect, Observations};

#[derive(clap::Args)]
pub struct Arguments {
    /// A pinned release, such as google-7.33.0
    release: String,
    /// A copy of the provider's source
    folder: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let observations = Manifest::read()?
        .release(&arguments.release)?
        .observations()?;
    let (mut always, mut sometimes, mut in_place) =
        (Tally::default(), Tally::default(), Tally::default());
    let mut types = 0;
    for entry in WalkDir::new(&arguments.folder).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path.to_string_lossy();
        if !name.ends_with(".go")
            || ["_test.go", "data_source", "ephemeral", "migrat", "/vendor/"]
                .iter()
                .any(|part| name.contains(part))
        {
            continue;
        }
        let text = fs::read_to_string(&path)?;
        let Some(token) = type_of(&path, &text, &observations) else {
            continue;
        };
        let flags = go_source::read(&text)?;
        if !flags.declared.is_empty() {
            types += 1;
        }
        let effects = &observations[token];
        for (attribute, effect) in &effects.edits {
            let Some(is_flagged) = stated_flag(&flags, attribute) else {
                continue;
            };
            let may_replace = is_flagged || flags.conditional.contains(attribute);
            match effect {
                Effect::Always => always.add(is_flagged, token, attribute),
                Effect::InPlace if effects.replaces_by_presence(attribute) => {
                    sometimes.add(may_replace, token, attribute)
                }
                Effect::Sometimes => sometimes.add(may_replace, token, attribute),
                Effect::InPlace => in_place.add(!may_replace, token, attribute),
            }
        }
    }
    ensure!(
        types > 0,
        "{} declares none of the release's types",
        arguments.folder.display()
    );
    always.print(&arguments.release, "always");
    sometimes.print(&arguments.release, "sometimes");
    in_place.print(&arguments.release, "in place");
    println!("{types} of {} types were read", observations.len());
    Ok(())
}

/// The type that the file is named for, or else the only one that it quotes.
fn type_of<'a>(path: &Path, text: &str, observations: &'a Observations) -> Option<&'a String> {
    let (provider, _) = observations.keys().next()?.split_once('_')?;
    let stem = path.file_stem()?.to_str()?;
    let own = stem
        .strip_prefix("resource_")
        .or(stem.strip_suffix("_resource"))
        .map(|name| name.trim_start_matches(&format!("{provider}_")));
    let known = |name: &str| observations.get_key_value(name).map(|(token, _)| token);
    let mut quoted = text.split('"').filter_map(known);
    let only = quoted
        .next()
        .filter(|first| quoted.all(|other| other == *first));
    only.or_else(|| known(&format!("{provider}_{}", own?)))
}

/// `None` where the text cannot tell. That includes blocks, and the unflagged fields of a set that has a flag on or
/// in it: an edit to one replaces or not as the set's hash function has it.
fn stated_flag(flags: &Flags, attribute: &str) -> Option<bool> {
    let within = |block: &str| {
        let start = format!("{block}.");
        flags
            .declared
            .iter()
            .filter(move |(name, _)| name.starts_with(&start))
            .map(|(_, declared)| declared)
    };
    let is_flagged = flags.declared.get(attribute)?.is_flagged;
    let is_in_flagged_set = attribute.match_indices('.').any(|(end, _)| {
        let block = &attribute[..end];
        flags.declared.get(block).is_some_and(|outer| {
            outer.is_set && (outer.is_flagged || within(block).any(|one| one.is_flagged))
        })
    });
    let is_reassigned = attribute
        .split('.')
        .any(|name| flags.reassigned.contains(name));
    let is_block = within(attribute).next().is_some();
    if is_reassigned || is_block || (is_in_flagged_set && !is_flagged) {
        return None;
    }
    Some(is_flagged)
}
