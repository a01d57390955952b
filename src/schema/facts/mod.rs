//! The short, sourced lists under `rules/facts`, kept apart from generated facts.

use std::sync::LazyLock;

use super::TypeName;
use crate::path::PropertyPath;

type Row = Vec<&'static str>;

macro_rules! table {
    ($file:literal) => {
        LazyLock::new(|| rows(include_str!(concat!("../../../rules/facts/", $file))))
    };
}

mod bridged;
mod children;
mod dotnet_names;
mod files;
mod names;
mod one_way;
mod outputs;
mod protection;
mod settings;
mod stored;
mod values;

pub use self::bridged::{
    generates_id_before, id_is_name, input_default, input_in_output, is_hexadecimal_output,
    own_diff_deletes_first, regenerates_name, replacing_inputs,
};
pub use self::children::{
    Container, Passing, child_reached_by, containers, is_container, passings,
};
pub use self::dotnet_names::properties_named_in_dotnet;
pub use self::files::read_paths;
pub use self::names::{Duplicate, IdKind, Naming, naming};
pub use self::one_way::{OneWay, Outcome, Way, one_way_rules};
pub use self::outputs::{
    is_fixed_output, is_generated_output, is_kept_output, is_naming_output, is_revised_output,
};
pub use self::protection::{DeletionProtection, deletion_protection, other_guards};
pub use self::settings::{SettingEffect, setting_effects};
pub use self::stored::{stored_default, stores_as_written};
pub use self::values::{
    inherits, is_document, restoring_inputs, reverts_to_provider, setting_that_makes_mutable,
    usual_value,
};

static COMPONENTS: LazyLock<Vec<Row>> = table!("components.tsv");
static DELIBERATE_OUTPUTS: LazyLock<Vec<Row>> = table!("deliberate-outputs.tsv");
static HOLDS_DATA: LazyLock<Vec<Row>> = table!("holds-data.tsv");
static IMMUTABLE: LazyLock<Vec<Row>> = table!("kubernetes-immutable.tsv");
static INPUTS: LazyLock<Vec<Row>> = table!("inputs.tsv");
static OWNED_BY_OTHERS: LazyLock<Vec<Row>> = table!("owned-by-others.tsv");
static PROVIDERS: LazyLock<Vec<Row>> = table!("providers.tsv");
static REPLACED_ROUTINELY: LazyLock<Vec<Row>> = table!("replaced-routinely.tsv");
static SWITCHES: LazyLock<Vec<Row>> = table!("switches.tsv");

fn rows(text: &'static str) -> Vec<Row> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| line.split('\t').collect())
        .collect()
}

/// A `*` in the pattern matches any text.
fn matches_token(pattern: &str, token: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else {
        return pattern == token;
    };
    let Some(mut rest) = token.strip_prefix(start) else {
        return false;
    };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    for part in middle.split_terminator('*') {
        match rest.split_once(part) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(end)
}

/// The rows for a type whose second column is a path, each with its third column.
fn paths_of(rows: &[Row], token: &str) -> impl Iterator<Item = (PropertyPath, &'static str)> {
    rows.iter().filter_map(move |row| match row[..] {
        [pattern, path, detail, ..] if matches_token(pattern, token) => {
            Some((PropertyPath::parse(path).ok()?, detail))
        }
        _ => None,
    })
}

fn lists_type(rows: &[Row], token: &str) -> bool {
    rows.iter()
        .any(|row| row.iter().take(2).any(|name| *name == token))
}

/// For a table whose first two columns are a token and a Terraform type. Also says whether it was the second.
fn row_of<'r>(rows: &'r [Row], token: &str) -> Option<(&'r Row, bool)> {
    rows.iter().find_map(|row| {
        let column = row.iter().take(2).position(|name| *name == token)?;
        Some((row, column == 1))
    })
}

/// An input as the table gives it for Pulumi, or as Terraform spells it.
fn input_name(written: &str, is_snake_case: bool) -> String {
    let (own, other) = match written.split_once('=') {
        Some((own, other)) => (own, other.to_owned()),
        None => (written, super::python_name::generated(written)),
    };
    if is_snake_case { other } else { own.to_owned() }
}

/// The values that `providers.tsv` gives a fact for a type, in order.
fn values_of(fact: &str, token: &str) -> impl Iterator<Item = &'static str> {
    PROVIDERS.iter().filter_map(move |row| match row[..] {
        [pattern, name, value, ..] if name == fact && matches_token(pattern, token) => Some(value),
        _ => None,
    })
}

/// For a fact that is asked of a value, whose type is not at hand.
fn values_for_any_type(fact: &str) -> impl Iterator<Item = &'static str> {
    values_of(fact, "")
}

fn holds(fact: &str, token: &str) -> bool {
    values_of(fact, token).next().is_some()
}

#[derive(Clone, Copy)]
pub struct Component {
    pub token: &'static str,
    pub runs_in_plugin: bool,
    /// For `ignoreChanges`, then `replaceOnChanges`. `None` where it is not known.
    pub forwards: [Option<bool>; 2],
}

/// `resolved` is the token that a schema gave the name.
pub fn component(name: &TypeName, resolved: Option<&str>) -> Option<Component> {
    let written = name.as_npm_class();
    COMPONENTS.iter().find_map(|row| {
        let [token, package, class, runs, ignore, replace, ..] = row[..] else {
            return None;
        };
        let is_written = written
            .as_ref()
            .is_some_and(|(own_package, own_class)| own_package == package && own_class == class);
        // A classic component may share its token with a remote one, and a schema describes the remote one.
        let is_resolved = resolved == Some(token) && !class.starts_with("classic.");
        if !is_written && !is_resolved {
            return None;
        }
        let forwards = [ignore, replace].map(|verdict| match verdict {
            "unknown" => None,
            verdict => Some(verdict == "forwards"),
        });
        Some(Component {
            token,
            runs_in_plugin: runs == "plugin",
            forwards,
        })
    })
}

/// An output that people ignore on purpose.
pub fn is_deliberate_output(token: &str, path: &PropertyPath) -> bool {
    paths_of(&DELIBERATE_OUTPUTS, token).any(|(listed, _)| listed.contains(path))
}

/// An input that something other than the program usually sets.
pub fn is_owned_by_others(token: &str, path: &PropertyPath) -> bool {
    paths_of(&OWNED_BY_OTHERS, token).any(|(listed, _)| listed.contains(path))
}

pub fn holds_data(token: &str) -> bool {
    lists_type(&HOLDS_DATA, token)
}

/// What it holds are other objects, as a cluster or a DNS zone does.
pub fn holds_only_objects(token: &str) -> bool {
    row_of(&HOLDS_DATA, token).is_some_and(|(row, _)| row.get(3) == Some(&"objects"))
}

pub fn is_replaced_routinely(token: &str) -> bool {
    lists_type(&REPLACED_ROUTINELY, token)
}

/// The inputs that replace only while another input is true, each with that input's name.
pub fn switches(token: &str) -> impl Iterator<Item = (PropertyPath, &'static str)> {
    paths_of(&SWITCHES, token)
}

/// A field whose edit replaces the resource, though its schema does not say so.
pub struct Immutable {
    pub path: PropertyPath,
    /// Otherwise it depends on the values or on the provider's settings.
    pub always_replaces: bool,
}

pub fn immutable_fields(token: &str) -> Vec<Immutable> {
    let mut fields: Vec<Immutable> = Vec::new();
    for (path, effect) in paths_of(&INPUTS, token) {
        if effect == "replaces" {
            fields.push(Immutable {
                path,
                always_replaces: true,
            });
        }
    }
    if holds("not-an-object", token) {
        return fields;
    }
    for (path, when) in paths_of(&IMMUTABLE, token) {
        if fields.iter().all(|known| known.path != path) {
            fields.push(Immutable {
                path,
                always_replaces: when == "always",
            });
        }
    }
    fields
}

/// For an input of which the provider's table says nothing.
pub fn updates_in_place(token: &str, path: &PropertyPath) -> bool {
    paths_of(&INPUTS, token).any(|(listed, effect)| effect == "updates" && listed.contains(path))
}

/// The provider has the old resource deleted before its replacement is made.
pub fn deletes_first(token: &str) -> bool {
    holds("deletes-first", token)
}

/// The provider asks to delete first when its own diff replaces a resource whose name is set by hand.
pub fn is_bridged(token: &str) -> bool {
    holds("bridged", token)
}

/// The provider asks to delete first when it replaces a resource whose fixed name stays.
pub fn deletes_first_if_name_stays(token: &str) -> bool {
    holds("name-blocks", token)
}

/// For a class whose SDK builds the token from the inputs that are named in braces.
pub fn token_pattern(token: &str) -> Option<&'static str> {
    values_of("token-from", token).next()
}

/// The type belongs to no region.
pub fn is_global(token: &str) -> bool {
    holds("global", token)
}

/// The provider plans from inputs alone, so ignoring an output does nothing.
pub fn is_blind_to_ignores(token: &str) -> bool {
    holds("blind-to-ignores", token)
}

/// The provider never asks for a replacement itself, so an input that its schema does not list updates in place.
pub fn updates_unlisted_inputs(token: &str) -> bool {
    holds("never-replaces", token)
}

/// The provider's list of the inputs that replace is closed, so any other updates in place, in a schema or not.
pub fn replaces_only_listed(token: &str) -> bool {
    values_of("closed-list", token).next() == Some("yes")
}

/// The provider asks to delete first when it replaces a resource that the program names.
pub fn deletes_first_if_named(token: &str) -> bool {
    holds("named-goes-first", token)
}

/// The one list or object that the provider adds to stored inputs, if it is known to add no other.
pub fn only_added_collection(token: &str) -> Option<&'static str> {
    values_of("adds-only", token).next()
}

/// Who refuses the update of a create-only input.
pub fn cloud(token: &str) -> Option<&'static str> {
    values_of("cloud", token).next()
}

/// The input that fixes a resource's name.
pub fn name_input(token: &str) -> Option<PropertyPath> {
    PropertyPath::parse(values_of("name", token).next()?).ok()
}

/// The input within which a resource's name must be unique.
pub fn namespace_input(token: &str) -> Option<PropertyPath> {
    PropertyPath::parse(values_of("namespace", token).next()?).ok()
}

/// An output that is never empty, that an update keeps, and that two resources cannot share.
pub fn is_identifier(attribute: &str) -> bool {
    values_for_any_type("identifier").any(|name| name == attribute)
}

/// The fields that say which entry of a list is which, the likeliest first.
pub fn entry_keys() -> &'static [&'static str] {
    // Entries are compared in pairs, so this is asked too often to search the table each time.
    static KEYS: LazyLock<Row> = LazyLock::new(|| values_for_any_type("entry-key").collect());
    &KEYS
}

/// Whether a provider may take a value for the long form of the name in which it ends.
pub fn is_long_form(token: &str, value: &str) -> bool {
    values_of("long-form", token).any(|start| value.starts_with(start))
}

pub fn are_synonyms(token: &str, input: &str, values: [&str; 2]) -> bool {
    values_of("synonyms", token).any(|row| {
        let mut words = row.split(' ');
        let is_listed = |value: &&str| {
            row.split(' ')
                .skip(1)
                .any(|word| word.eq_ignore_ascii_case(value))
        };
        words.next() == Some(input) && values.iter().all(is_listed)
    })
}

/// Where a provider may disregard case, blanks and a final dot, as in locations, enumerations and domains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    Nowhere,
    OutsideNames,
    Everywhere,
}

pub fn folding(token: &str) -> Folding {
    match values_of("folds", token).next() {
        None => Folding::Nowhere,
        Some("outside-names") => Folding::OutsideNames,
        Some(_) => Folding::Everywhere,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Fit, ResourceSchema, embedded_tables, lookup};

    /// From the newest embedded table that has the type.
    fn find(token: &str) -> Option<ResourceSchema> {
        let provider = match token.split_once('_') {
            Some((provider, _)) if !token.contains(':') => format!("/{provider}"),
            _ => lookup::provider_of_token(token).to_owned(),
        };
        embedded_tables()
            .iter()
            .rev()
            .filter(|table| table.info().name.ends_with(&provider))
            .find_map(|table| table.resource(&lookup::by_token(table, token)?))
    }

    #[test]
    fn every_listed_type_and_input_is_in_an_embedded_table() {
        let mut wrong = Vec::new();
        for row in HOLDS_DATA
            .iter()
            .chain(&*REPLACED_ROUTINELY)
            .filter(|row| row[0] != "-")
        {
            let is_embedded = row[0]
                .split(':')
                .next()
                .is_some_and(|provider| !["null", "time"].contains(&provider));
            if is_embedded && find(row[0]).is_none() {
                wrong.push(row[0].to_owned());
            }
        }
        let switches: Vec<_> = SWITCHES
            .iter()
            .flat_map(|row| [vec![row[0], row[1]], vec![row[0], row[2]]])
            .collect();
        for row in OWNED_BY_OTHERS
            .iter()
            .chain(&*IMMUTABLE)
            .chain(&*INPUTS)
            .chain(&switches)
            .filter(|row| !row[0].ends_with('*'))
        {
            let fit = find(row[0]).map(|schema| schema.fit(&PropertyPath::parse(row[1]).unwrap()));
            if !matches!(fit, Some(Fit::Input(_))) {
                wrong.push(format!("{} {}", row[0], row[1]));
            }
        }
        assert_eq!(wrong, Vec::<String>::new());
    }

    #[test]
    fn every_name_scope_and_protection_is_an_input_in_an_embedded_table() {
        let mut wrong = Vec::new();
        for row in names::NAMES.iter().chain(&*protection::PROTECTION) {
            for token in row.iter().take(2).filter(|token| **token != "-") {
                let Some(schema) = find(token) else {
                    wrong.push((*token).to_owned());
                    continue;
                };
                let mut inputs = Vec::new();
                if let Some(naming) = naming(token) {
                    inputs.extend(naming.name.clone());
                    inputs.extend(naming.scope.clone());
                    inputs.extend(naming.lifted_by.clone());
                }
                inputs.extend(deletion_protection(token).map(|protection| protection.input));
                for input in inputs {
                    if !matches!(
                        schema.fit(&PropertyPath::parse(&input).unwrap()),
                        Fit::Input(_)
                    ) {
                        wrong.push(format!("{token} {input}"));
                    }
                }
            }
        }
        assert_eq!(wrong, Vec::<String>::new());
    }

    #[test]
    fn every_one_way_rule_and_container_names_an_input_in_an_embedded_table() {
        let mut wrong = Vec::new();
        for row in one_way::ONE_WAY.iter().chain(&*children::CONTAINED) {
            for token in row
                .iter()
                .take(2)
                .filter(|token| **token != "-" && !token.ends_with('*'))
            {
                let mut paths: Vec<PropertyPath> = one_way_rules(token)
                    .into_iter()
                    .map(|rule| rule.path)
                    .collect();
                for container in containers(token) {
                    paths.push(PropertyPath::parse(&container.input).unwrap());
                    wrong.extend(
                        find(container.token)
                            .is_none()
                            .then(|| container.token.to_owned()),
                    );
                }
                let fits = |path: &PropertyPath| {
                    find(token).is_some_and(|schema| matches!(schema.fit(path), Fit::Input(_)))
                };
                if paths.is_empty() || !paths.iter().all(fits) {
                    wrong.push(format!("{token} {}", row[2]));
                }
            }
        }
        assert_eq!(wrong, Vec::<String>::new());
    }

    #[test]
    fn a_star_matches_any_text() {
        assert!(matches_token("a:*", "a:b") && !matches_token("a:*", "ab:c"));
        assert!(matches_token("a:*List", "a:bList") && !matches_token("a:*List", "a:Listener"));
        assert!(matches_token("a*b*", "a:b:c") && !matches_token("a*b*", "a:c"));
        assert!(!matches_token("ab*b", "ab") && !matches_token("a", "ab"));
    }

    #[test]
    fn every_provider_fact_is_explained_and_has_a_source() {
        let text = include_str!("../../../rules/facts/providers.tsv");
        for row in PROVIDERS.iter() {
            assert_eq!(row.len(), 4, "{row:?}");
            assert!(text.contains(&format!("\n# {} ", row[1])), "{row:?}");
        }
    }
}
