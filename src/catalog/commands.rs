//! `pulint schema list`, `show` and `import`. Each gives the text to print.

use std::io;
use std::path::{Path, PathBuf};

use super::files::{self, UserFolders};
use super::sources::Provenance;
use super::{Catalog, LoadError, Query, read};
use crate::schema::{
    Format, Found, Missing, ObjectId, ResourceSchema, Shape, Table, TypeName, version,
};

/// Nested properties are listed to the greatest depth that keeps a section within this many lines.
const MAX_LINES: usize = 400;
const MAX_DEPTH: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Missing(#[from] Missing),
    #[error("no readable schema for provider {0}")]
    Unreadable(String),
    #[error("no data folder; set PULINT_DATA_DIR")]
    NoDataFolder,
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

pub fn list(catalog: &Catalog, folder: &Path) -> String {
    let mut rows = Vec::new();
    for (provenance, table) in catalog.sources.ready_in(folder) {
        let source = match provenance {
            Provenance::Supplied => "supplied",
            Provenance::Imported => "imported",
            _ => "embedded",
        };
        let (info, types) = (table.info(), table.resource_count().to_string());
        let package = info.node_packages.first().map_or("", String::as_str);
        rows.push([&info.name, &info.version, &types, source, package].map(str::to_owned));
    }
    for schema in catalog.sources.stored.cached_by_pulumi() {
        rows.push([&schema.provider, &schema.version, "", "Pulumi's cache", ""].map(str::to_owned));
    }
    rows.sort_by_key(|[name, version, ..]| (name.clone(), version::parse(version)));
    rows.insert(
        0,
        ["PROVIDER", "VERSION", "TYPES", "SOURCE", "NPM PACKAGE"].map(str::to_owned),
    );
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| {
        rows.iter()
            .map(|row| row[column].len().min(60))
            .max()
            .unwrap_or(0)
    });
    let line = |[name, version, types, source, package]: &[String; 5]| {
        format!("{name:a$}  {version:b$}  {types:>c$}  {source:d$}  {package}")
            .trim_end()
            .to_owned()
    };
    printable(rows.iter().map(line))
}

/// `name` is a provider, a token, YAML's shorthand or a Terraform type.
/// `folder` decides the version, as it does for a check.
pub fn show(catalog: &Catalog, name: &str, folder: &Path) -> Result<String, CommandError> {
    let folder = &std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let type_name = if name.contains(':') {
        Some(TypeName::Token(name.to_owned()))
    } else {
        terraform_type(catalog, name, folder)
    };
    let Some(type_name) = type_name else {
        return show_provider(catalog, name, folder);
    };
    let found = catalog.find(&Query {
        name: &type_name,
        folder,
        version: None,
    })?;
    Ok(show_type(&found))
}

fn show_provider(catalog: &Catalog, name: &str, folder: &Path) -> Result<String, CommandError> {
    let Some(table) = catalog.provider_table(name, folder)? else {
        return Err(CommandError::Unreadable(name.to_owned()));
    };
    let (info, count) = (table.info(), table.resource_count());
    let mut lines = vec![format!("{} {}: {count} types", info.name, info.version)];
    lines.extend(table.entries().map(|entry| format!("  {}", entry.token)));
    Ok(printable(lines))
}

fn show_type(found: &Found) -> String {
    let schema = &found.schema;
    let kind = if schema.is_component {
        ", a component"
    } else {
        ""
    };
    let mut lines = vec![format!(
        "{} ({}){kind}",
        schema.token,
        format!("{} {}", found.provider, found.version).trim()
    )];
    let facts = &schema.replacement;
    for (heading, entries) in [
        ("Inputs", &property_lines(schema, &schema.inputs)),
        ("Outputs", &property_lines(schema, &schema.outputs)),
        ("The SDK adds to replaceOnChanges", &facts.injected),
        ("Create-only", &facts.create_only),
        (
            "Create-only for some values",
            &facts.conditionally_create_only,
        ),
        ("The provider replaces on a change to", &facts.by_provider),
        (
            "The provider may replace on a change to",
            &facts.sometimes_by_provider,
        ),
        ("The provider replaces on adding", &facts.when_added),
        ("The provider replaces on removing", &facts.when_removed),
        ("The provider was seen to update in place", &facts.in_place),
        ("Defaults", &facts.defaults),
        ("Aliases", &schema.aliases),
    ] {
        if !entries.is_empty() {
            lines.push(String::new());
            lines.push(format!("{heading}:"));
            lines.extend(entries.iter().map(|entry| format!("  {entry}")));
        }
    }
    printable(lines)
}

fn terraform_type(catalog: &Catalog, name: &str, folder: &Path) -> Option<TypeName> {
    let mut tables = catalog
        .sources
        .ready_in(folder)
        .map(|(_, table)| table)
        .filter(|table| table.info().format() == Format::TerraformProvider);
    let table = tables.find(|table| {
        table
            .entries_named(name)
            .iter()
            .any(|entry| entry.token == name)
    })?;
    Some(TypeName::Terraform {
        source: table.info().name.clone(),
        name: name.to_owned(),
    })
}

/// Without `output`, the table goes into the user's data folder, where later runs find it.
pub fn import(source: &Path, output: Option<&Path>) -> Result<String, CommandError> {
    let tables = if output.is_some() {
        vec![read::load(source)?]
    } else {
        read::load_all(source)?
    };
    tables.iter().map(|table| store(table, output)).collect()
}

fn store(table: &Table, output: Option<&Path>) -> Result<String, CommandError> {
    let name = table.info().release();
    let path = match output {
        Some(path) => path.to_owned(),
        None => {
            let folder = UserFolders::from_environment()
                .data
                .ok_or(CommandError::NoDataFolder)?;
            folder.join(format!(
                "{}.table",
                files::file_name_part(&name.replace(' ', "-"))
            ))
        }
    };
    if let Err(cause) = files::write_atomically(&path, table.bytes()) {
        return Err(CommandError::Write { path, cause });
    }
    let types = match table.resource_count() {
        1 => "1 type".to_owned(),
        count => format!("{count} types"),
    };
    Ok(printable([format!(
        "Imported {name} ({types}) to {}",
        path.display()
    )]))
}

/// Names come from files that anyone may have written, and must not drive the terminal.
fn printable(lines: impl IntoIterator<Item = String>) -> String {
    lines
        .into_iter()
        .map(|line| line.replace(char::is_control, "\u{fffd}") + "\n")
        .collect()
}

fn property_lines(schema: &ResourceSchema, root: &Shape) -> Vec<String> {
    if *root == Shape::Any {
        return vec!["(not described; any path is accepted)".into()];
    }
    let to_depth = |depth| {
        let mut lines = Vec::new();
        add_properties(schema, root, "", depth, &mut Vec::new(), &mut lines);
        lines
    };
    (2..=MAX_DEPTH)
        .rev()
        .map(to_depth)
        .find(|lines| lines.len() <= MAX_LINES)
        .unwrap_or_else(|| to_depth(1))
}

fn add_properties(
    schema: &ResourceSchema,
    shape: &Shape,
    path: &str,
    depth: usize,
    open: &mut Vec<ObjectId>,
    lines: &mut Vec<String>,
) {
    match shape {
        Shape::Scalar | Shape::Any => {}
        Shape::List(item) => {
            add_properties(schema, item, &format!("{path}[*]"), depth, open, lines)
        }
        Shape::Map(item) => add_properties(schema, item, &format!("{path}.*"), depth, open, lines),
        Shape::Union(members) => {
            for member in members {
                add_properties(schema, member, path, depth, open, lines);
            }
        }
        Shape::Object(id)
            if open.len() >= depth || open.contains(id) || lines.len() > MAX_LINES => {}
        Shape::Object(id) => {
            open.push(*id);
            for property in schema.properties(shape) {
                let dot = if path.is_empty() { "" } else { "." };
                let path = format!("{path}{dot}{}", property.name);
                let secret = if property.secret { ", secret" } else { "" };
                let set = if property.is_set { ", a set" } else { "" };
                lines.push(format!("{path}: {}{set}{secret}", property.shape));
                add_properties(schema, &property.shape, &path, depth, open, lines);
            }
            open.pop();
        }
    }
}
