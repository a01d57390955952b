//! The one judge of what is taken for a secret though nothing marks it: a value under a secret's name, and a copy of a
//! known secret. A plan's values and the lines of source in a report are redacted by what it says.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::bytes::Regex;

use super::Program;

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
    SECRET_ENDINGS.iter().any(|ending| {
        let mut letters = name.bytes().rev().filter(u8::is_ascii_alphabetic);
        ending.bytes().rev().all(|wanted| {
            letters
                .next()
                .is_some_and(|letter| letter.eq_ignore_ascii_case(&wanted))
        })
    })
}

/// Whether a text sets a secret itself, as `PASSWORD=…`, a JSON document or a URL with a password does.
pub fn spells_out_secret(text: &str) -> bool {
    static SETTING: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?-u)://[^/\s:@]*:[^/\s@]+@|([\w-]+)(?:=[^\s]|: [^\s]|\\?" *(?::|, *\\?"value\\?"))"#).ok()
    });
    let Some(setting) = &*SETTING else {
        return true;
    };
    setting.captures_iter(text.as_bytes()).any(|found| {
        found
            .get(1)
            .is_none_or(|name| is_secret_name(&String::from_utf8_lossy(name.as_bytes())))
    })
}

/// The texts of the secrets that are written out in a program or held in a state.
pub struct KnownSecrets(Option<AhoCorasick>);

impl KnownSecrets {
    pub fn of<'p>(programs: impl Iterator<Item = &'p Program>, stored: &[String]) -> Self {
        let mut texts: Vec<String> = stored.to_vec();
        for program in programs {
            texts.extend(program.secret_texts.iter().map(ToString::to_string));
            for resource in &program.resources {
                resource.inputs.walk(&mut |value| {
                    for (name, field) in value.as_object().iter().flat_map(|object| &object.fields)
                    {
                        if is_secret_name(name) || resource.options.secret_outputs.contains(name) {
                            texts.extend(field.value.as_str().map(str::to_owned));
                        }
                    }
                });
            }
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

    pub fn are_in(&self, text: &str) -> bool {
        !self.places_in(text).is_empty() || spells_out_secret(text)
    }
}
