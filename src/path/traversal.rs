//! Terraform's path grammar: a name, then attributes and literal indexes.

use super::{ParseError, Step};

fn name(text: &str) -> Option<(Step, &str)> {
    let end = text
        .find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
        .unwrap_or(text.len());
    if !text.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return None;
    }
    Some((Step::Key(text[..end].into()), &text[end..]))
}

fn number(text: &str) -> Option<(Step, &str)> {
    let (digits, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    Some((Step::Index(digits.parse().ok()?), rest))
}

fn quoted(text: &str) -> Option<(Step, &str)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let key = strings.next()?.ok()?;
    if key.replace("$${", "").contains("${") {
        return None;
    }
    Some((
        Step::Key(key.replace("$${", "${")),
        &text[strings.byte_offset()..],
    ))
}

fn step(text: &str) -> Option<(Step, &str)> {
    if let Some(after) = text.strip_prefix('.').map(str::trim_start) {
        return name(after).or_else(|| number(after));
    }
    let inside = text.strip_prefix('[')?.trim_start();
    let (step, after) = number(inside).or_else(|| quoted(inside))?;
    Some((step, after.trim_start().strip_prefix(']')?))
}

pub(super) fn parse(text: &str) -> Result<Vec<(Step, bool)>, ParseError> {
    let fault = |rest: &str| {
        let is_splat = rest.trim_start_matches(['.', '[', ' ']).starts_with('*');
        if is_splat {
            ParseError::Splat
        } else {
            ParseError::NotStatic
        }
    };
    let (first, mut rest) = name(text.trim()).ok_or_else(|| fault(text))?;
    let mut steps = vec![(first, false)];
    while !rest.is_empty() {
        let (next, after) = step(rest.trim_start()).ok_or_else(|| fault(rest))?;
        steps.push((next, rest[..rest.len() - after.len()].contains('"')));
        rest = after;
    }
    Ok(steps)
}

pub(super) fn spell(steps: &[Step], map_keys: &[usize]) -> String {
    let is_name = |key: &str| {
        key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let step = |(position, step): (usize, &Step)| match step {
        Step::Key(key) if position == 0 => key.clone(),
        Step::Key(key) if is_name(key) && !map_keys.contains(&position) => format!(".{key}"),
        Step::Key(key) => format!("[{key:?}]"),
        Step::Index(index) => format!("[{index}]"),
        // Terraform has no wildcard, so the first entry stands for one.
        Step::Wildcard => if position == 0 { "all" } else { "[0]" }.to_owned(),
    };
    steps.iter().enumerate().map(step).collect()
}
