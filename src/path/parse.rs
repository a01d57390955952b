//! The engine's lenient path grammar.

use std::fmt;

use super::Step;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseError {
    LeadingDot,
    TrailingDot,
    UnclosedQuote,
    UnclosedBracket,
    NotAnIndex(String),
    Splat,
    NotStatic,
    NotAList,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LeadingDot => f.write_str("it starts with a dot"),
            Self::TrailingDot => f.write_str("it ends with a dot"),
            Self::UnclosedQuote => f.write_str("a quote is not closed"),
            Self::UnclosedBracket => f.write_str("a bracket is not closed"),
            Self::Splat => f.write_str("Terraform takes no `*` here"),
            Self::NotStatic => f.write_str("only names and literal indexes are allowed"),
            Self::NotAList => f.write_str("this must be `all`, or a list that is written out"),
            Self::NotAnIndex(text) => write!(
                f,
                "`[{text}]` is not a number, `*` or a key in double quotes"
            ),
        }
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Step>, ParseError> {
    if text.starts_with('.') {
        return Err(ParseError::LeadingDot);
    }
    let mut steps = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        rest = rest.trim_start_matches('.');
        let (step, after) = if rest.is_empty() {
            return Err(ParseError::TrailingDot);
        } else if let Some(inside) = rest.strip_prefix("[\"") {
            quoted_key(inside)?
        } else if let Some(inside) = rest.strip_prefix('[') {
            index(inside)?
        } else {
            let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
            (Step::key(name), after)
        };
        steps.push(step);
        rest = after;
    }
    Ok(steps)
}

fn quoted_key(inside: &str) -> Result<(Step, &str), ParseError> {
    let mut quotes = inside.match_indices('"').map(|(at, _)| at);
    let end = quotes
        .find(|&at| !inside[..at].ends_with('\\'))
        .ok_or(ParseError::UnclosedQuote)?;
    let after = inside[end + 1..]
        .strip_prefix(']')
        .ok_or(ParseError::UnclosedBracket)?;
    Ok((Step::key(&inside[..end].replace("\\\"", "\"")), after))
}

fn index(inside: &str) -> Result<(Step, &str), ParseError> {
    let (content, after) = inside.split_once(']').ok_or(ParseError::UnclosedBracket)?;
    if content == "*" {
        return Ok((Step::Wildcard, after));
    }
    let index = content
        .parse()
        .map_err(|_| ParseError::NotAnIndex(content.to_owned()))?;
    Ok((Step::Index(index), after))
}
