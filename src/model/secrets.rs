//! What is taken for a secret though nothing marks it: a value under a secret's name, and a copy of a known one.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::bytes::Regex;

use super::{Kind, Resource, Value};
use crate::source::{Range, SourceFile};

/// How the name of an input, a setting or a variable ends, in lower case and without separators.
const SECRET_ENDINGS: [&str; 15] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "secretstring",
    "token",
    "secretkey",
    "accesskey",
    "privatekey",
    "apikey",
    "credentials",
    "connectionstring",
    "kubeconfig",
    "passwordwo",
    "dbpass",
];

/// A shorter secret is found in too many other texts.
const MIN_BYTES_SOUGHT: usize = 6;

pub fn is_secret_name(name: &str) -> bool {
    let letters: String = name
        .chars()
        .filter(char::is_ascii_alphabetic)
        .map(|c| c.to_ascii_lowercase())
        .collect();
    SECRET_ENDINGS
        .iter()
        .any(|ending| letters.ends_with(ending))
}

/// The values that a piece of a file gives to secrets' names. Outside data files, only those in quotes are values.
pub fn named_secrets(file: &SourceFile, within: Range) -> Vec<Range> {
    static KEY: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"(?-u)([\w-]+)["']?[ \t]*(?::[ \t]|:["']|=)"#).ok());
    static VALUE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?-u)^[ \t]*(?:("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|`[^`\n]*`?)|([^\s,{}\[\]=][^,}\]\r\n]*))"#).ok()
    });
    let (Some(key), Some(value)) = (&*KEY, &*VALUE) else {
        return vec![within];
    };
    let takes_bare_values = file
        .path
        .extension()
        .is_some_and(|ending| ending == "yaml" || ending == "yml");
    let (text, mut found) = (file.slice(within).as_bytes(), Vec::new());
    for name in key.captures_iter(text).filter_map(|found| found.get(1)) {
        let after = text[name.end()..]
            .iter()
            .position(|byte| b":=".contains(byte));
        let start = name.end() + after.unwrap_or_default() + 1;
        if is_secret_name(&String::from_utf8_lossy(name.as_bytes()))
            && let Some(written) = value.captures(&text[start..])
            && let Some(written) = written
                .get(1)
                .or(written.get(2).filter(|_| takes_bare_values))
        {
            let offset = within.start as usize + start;
            found.push(Range::new(offset + written.start(), offset + written.end()));
        }
    }
    found
}

/// The texts of the secrets that are written out in a program or held in a state.
pub struct KnownSecrets(Option<AhoCorasick>);

impl KnownSecrets {
    pub fn of<'r>(resources: impl Iterator<Item = &'r Resource>, stored: &[String]) -> Self {
        let mut texts: Vec<String> = stored.to_vec();
        for resource in resources {
            resource
                .inputs
                .walk(&mut |value| texts.extend(written_in(value)));
        }
        texts.retain(|text| text.len() >= MIN_BYTES_SOUGHT);
        texts.sort();
        texts.dedup();
        Self(AhoCorasick::new(texts).ok())
    }

    /// All of the text, if there are too many to search for.
    pub fn places_in(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        match &self.0 {
            Some(all) => all
                .find_overlapping_iter(text)
                .map(|found| found.range())
                .collect(),
            None => std::iter::once(0..text.len()).collect(),
        }
    }
}

/// A secret keeps no text, but its span may be the literal that it came from.
fn written_in(value: &Value) -> Vec<String> {
    match &value.kind {
        Kind::Secret(_) => {
            let written = value.span.text();
            let is_data = value
                .span
                .path()
                .extension()
                .is_some_and(|ending| ending == "yaml" || ending == "yml");
            let quoted = written
                .split(['"', '\''])
                .nth(1)
                .filter(|_| written.starts_with(['"', '\'']) || written.contains("secret("));
            Vec::from_iter(quoted.or(is_data.then_some(written)).map(str::to_owned))
        }
        Kind::Object(object) => {
            let named = object
                .fields
                .iter()
                .filter(|(name, _)| is_secret_name(name));
            named
                .filter_map(|(_, field)| field.value.as_str().map(str::to_owned))
                .collect()
        }
        _ => Vec::new(),
    }
}
