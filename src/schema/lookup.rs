//! Finds a type in one table, by any name that a program may give it.

use super::TypeName;
use super::table::{Entry, Table};

/// The provider that a token belongs to.
pub fn provider_of_token(token: &str) -> &str {
    token
        .strip_prefix("pulumi:providers:")
        .unwrap_or_else(|| token.split(':').next().unwrap_or(token))
}

pub fn by_name<'a>(table: &'a Table, name: &TypeName) -> Option<Entry<'a>> {
    match name {
        TypeName::Token(token) => by_token(table, token),
        TypeName::Node { class, .. } | TypeName::Compiled { class, .. } => {
            by_class(table, class, |entry| entry.node_class)
        }
        TypeName::Python { class, .. } => by_class(table, class, |entry| entry.python_class),
        TypeName::Terraform { name, .. } => table
            .entries_named(name)
            .into_iter()
            .find(|entry| entry.token == name),
    }
}

/// Tries the spellings in the order of Pulumi YAML, each in its own case before any other.
pub fn by_token<'a>(table: &'a Table, token: &str) -> Option<Entry<'a>> {
    let spellings = spellings(token);
    let named = table.entries_named(token.rsplit(':').next().unwrap_or(token));
    for spelling in &spellings {
        if let Some(entry) = named.iter().find(|entry| entry.token == spelling) {
            return Some(*entry);
        }
    }
    spellings.iter().find_map(|spelling| {
        table
            .entries()
            .find(|entry| entry.token.eq_ignore_ascii_case(spelling))
    })
}

pub fn by_former_token<'a>(table: &'a Table, token: &str) -> Option<Entry<'a>> {
    let spellings = spellings(token);
    let matches = |former: &str| {
        spellings
            .iter()
            .any(|spelling| spelling.eq_ignore_ascii_case(former))
    };
    table
        .entries()
        .find(|entry| entry.former_tokens().any(matches))
}

fn spellings(token: &str) -> Vec<String> {
    let expanded = |package: &str, module: &str, name: &str| {
        let mut letters = name.chars();
        let first = letters
            .next()
            .map(|first| first.to_lowercase().to_string())
            .unwrap_or_default();
        format!("{package}:{module}/{first}{}:{name}", letters.as_str())
    };
    match token.split(':').collect::<Vec<_>>()[..] {
        [package, name] => vec![
            format!("{package}:index:{name}"),
            expanded(package, "index", name),
        ],
        [package, module, name] => vec![token.to_owned(), expanded(package, module, name)],
        _ => vec![token.to_owned()],
    }
}

fn by_class<'a>(
    table: &'a Table,
    path: &[String],
    path_of: fn(&Entry<'a>) -> &'a str,
) -> Option<Entry<'a>> {
    let (class, modules) = path.split_last()?;
    let modules: Vec<&str> = modules
        .iter()
        .map(|module| module.trim_end_matches(".js"))
        .collect();
    // The generators differ in how they case and separate the words of a module.
    let plain = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let find = |modules: &[&str]| {
        let wanted = plain(&modules.join("."));
        table.entries_named(class).into_iter().find(|entry| {
            let (module, name) = path_of(entry)
                .rsplit_once('.')
                .unwrap_or(("", path_of(entry)));
            name == class && plain(module) == wanted
        })
    };
    if let Some(entry) = find(&modules) {
        return Some(entry);
    }
    // An import may name the file as well: `ec2/instance`, `ec2/index`, `helm/v3/helm`.
    let (file, folders) = modules.split_last()?;
    if plain(file) == plain(class) || *file == "index" || folders.first() == Some(file) {
        return find(folders);
    }
    None
}
