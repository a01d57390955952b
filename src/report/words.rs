//! Counts and names things in words.

pub use crate::source::{printable, printable_char};

/// Such as `150 Queue, 50 Topic: a, b, c and 197 more`, for pairs of a type and a name.
pub fn roll_call(resources: &[(&str, &str)]) -> String {
    const SHOWN: usize = 3;
    let mut types: Vec<(&str, usize)> = Vec::new();
    for (token, _) in resources {
        match types.iter_mut().find(|(known, _)| known == token) {
            Some((_, number)) => *number += 1,
            None => types.push((token, 1)),
        }
    }
    types.sort_by_key(|(_, number)| std::cmp::Reverse(*number));
    let counted = |(token, number): &(&str, usize)| format!("{number} {}", short_type(token));
    let mut counts: Vec<String> = types.iter().take(SHOWN).map(counted).collect();
    if types.len() > SHOWN {
        let others: usize = types[SHOWN..].iter().map(|(_, number)| number).sum();
        counts.push(format!("{others} of other types"));
    }
    let names: Vec<&str> = resources
        .iter()
        .take(SHOWN)
        .map(|(_, name)| *name)
        .collect();
    let mut line = format!("{}: {}", counts.join(", "), names.join(", "));
    if resources.len() > SHOWN {
        line += &format!(" and {} more", resources.len() - SHOWN);
    }
    line
}

/// `aws:rds:Instance` for `aws:rds/instance:Instance`, whose middle only repeats the class.
pub fn short_type(token: &str) -> String {
    if let Some((start, class)) = token.rsplit_once(':')
        && let Some((module, file)) = start.rsplit_once('/')
        && file.eq_ignore_ascii_case(class)
    {
        return format!("{module}:{class}");
    }
    token.to_owned()
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
