//! Reads the interfaces and resource classes that a generated Node SDK declares.
//!
//! These files reach tens of megabytes, nearly all of it comments, and use a small part of the language.
//! A syntax tree would cost many times the time and memory. Whatever is not understood becomes `Any`.

use memchr::{memchr, memmem};

use super::graph::{Graph, Member};
use crate::schema::{MAX_SHAPE_DEPTH, Shape};

const MODIFIERS: &[&str] = &[
    "public",
    "private",
    "protected",
    "declare",
    "readonly",
    "static",
];

pub(super) struct Declaration<'a> {
    /// With its namespaces: `ec2.InstanceCpuOptions`.
    pub name: String,
    /// For a class, what it extends: `CustomResource`.
    pub base: Option<&'a str>,
    pub members: Vec<Member>,
    /// The type of the constructor's second parameter.
    pub arguments: Option<&'a str>,
}

/// Leaves out interfaces that inherit or take any key, and classes that extend nothing of Pulumi's own.
pub(super) fn declarations<'a>(text: &'a str, graph: &mut Graph) -> Vec<Declaration<'a>> {
    let tokens = tokenize(text);
    let mut rest = tokens.as_slice();
    let mut namespaces = Vec::new();
    let mut found = Vec::new();
    loop {
        let (name, base, body) = match rest {
            [] => return found,
            ["namespace", name, "{", after @ ..] if namespaces.len() < MAX_SHAPE_DEPTH => {
                namespaces.push(*name);
                rest = after;
                continue;
            }
            ["interface", name, "{", ..] => (*name, None, &rest[2..]),
            ["class", name, "extends", "pulumi", ".", base, "{", ..] => {
                (*name, Some(*base), &rest[6..])
            }
            [token, ..] => {
                if *token == "}" {
                    namespaces.pop();
                }
                rest = split_group(rest).map_or(&[], |(_, after)| after);
                continue;
            }
        };
        // A file that is cut short proves nothing absent.
        let Some((inside, after)) = split_group(body) else {
            return found;
        };
        rest = after;
        let name = namespaces
            .iter()
            .copied()
            .chain([name])
            .collect::<Vec<_>>()
            .join(".");
        let mut declaration = Declaration {
            name,
            base,
            members: Vec::new(),
            arguments: None,
        };
        if declaration.read_members(inside, graph).is_some() {
            found.push(declaration);
        }
    }
}

impl<'a> Declaration<'a> {
    fn read_members(&mut self, mut rest: &[&'a str], graph: &mut Graph) -> Option<()> {
        while !rest.is_empty() {
            let mut is_hidden = false;
            while let [modifier, next, ..] = rest
                && MODIFIERS.contains(modifier)
                && !matches!(*next, ":" | "?" | "!" | "(")
            {
                is_hidden |= matches!(*modifier, "static" | "private" | "protected");
                rest = &rest[1..];
            }
            let is_method = matches!(rest, [_, "(", ..] | ["async" | "get" | "set", _, "(", ..]);
            let (statement, after) =
                split_at_any(rest, if is_method { &[";", "{"] } else { &[";"] });
            match statement {
                [] => {}
                [name, ":", annotation @ ..] | [name, "?" | "!", ":", annotation @ ..]
                    if !is_hidden =>
                {
                    // Without a semicolon the annotation swallows the next member, which must not seem absent.
                    if !split_at_any(annotation, &[":"]).1.is_empty() {
                        return None;
                    }
                    self.members.push(Member::new(
                        name.trim_matches(['"', '\'']),
                        shape(annotation, graph, 0),
                    ));
                }
                _ if self.base.is_none() => return None,
                _ => {
                    if let ["constructor", "(", _, ":", "string", ",", parameters @ ..] = statement
                        && let [_, ":", name, ..] | [_, "?", ":", name, ..] = parameters
                    {
                        self.arguments.get_or_insert(name);
                    }
                    // A method with a body ends there, with no semicolon.
                    if rest.get(statement.len()) == Some(&"{") {
                        rest = split_group(&rest[statement.len()..])?.1;
                        continue;
                    }
                }
            }
            rest = after;
        }
        Some(())
    }
}

fn shape(tokens: &[&str], graph: &mut Graph, depth: usize) -> Shape {
    if depth > 3 * MAX_SHAPE_DEPTH {
        return Shape::Any;
    }
    let mut members = Vec::new();
    let mut rest = tokens;
    while !rest.is_empty() {
        let (member, after) = split_at_any(rest, &["|"]);
        match member {
            [] | ["undefined" | "null"] => {}
            // In `string | Role`, a resource may stand in for its id.
            [class] if members == [Shape::Scalar] && class.starts_with(char::is_uppercase) => {
                members.push(graph.reference(class));
            }
            _ => members.push(single_shape(member, graph, depth + 1)),
        }
        rest = after;
    }
    if members.len() > 1 {
        Shape::Union(members)
    } else {
        members.pop().unwrap_or(Shape::Any)
    }
}

fn single_shape(tokens: &[&str], graph: &mut Graph, depth: usize) -> Shape {
    match tokens {
        ["string" | "number" | "boolean" | "true" | "false"] => Shape::Scalar,
        [literal] if literal.starts_with(|c: char| c == '"' || c.is_ascii_digit()) => Shape::Scalar,
        [item @ .., "[", "]"] => Shape::List(Box::new(shape(item, graph, depth))),
        ["pulumi", ".", "Input" | "Output", "<", inner @ .., ">"] | ["(", inner @ .., ")"] => {
            shape(inner, graph, depth)
        }
        ["{", "[", _, ":", "string", "]", ":", item @ .., "}"] => Shape::Map(Box::new(shape(
            item.strip_suffix(&[";"]).unwrap_or(item),
            graph,
            depth,
        ))),
        ["enums", ".", ..] => Shape::Scalar,
        ["inputs" | "outputs", ".", ..] => graph.reference(&tokens.concat()),
        _ => Shape::Any,
    }
}

/// Splits at the first separator outside brackets, and drops it.
fn split_at_any<'t, 'a>(
    tokens: &'t [&'a str],
    separators: &[&str],
) -> (&'t [&'a str], &'t [&'a str]) {
    let mut depth = 0usize;
    for (position, token) in tokens.iter().enumerate() {
        match *token {
            _ if depth == 0 && separators.contains(token) => {
                return (&tokens[..position], &tokens[position + 1..]);
            }
            "{" | "(" | "[" | "<" => depth += 1,
            "}" | ")" | "]" | ">" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (tokens, &[])
}

/// The inside of the leading `{ … }` and what follows it. Any other leading token is a group of nothing.
fn split_group<'t, 'a>(tokens: &'t [&'a str]) -> Option<(&'t [&'a str], &'t [&'a str])> {
    let mut depth = 0usize;
    for (position, token) in tokens.iter().enumerate() {
        match *token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            return Some((
                tokens.get(1..position).unwrap_or_default(),
                &tokens[position + 1..],
            ));
        }
    }
    None
}

/// Words, strings with their quotes, and single punctuation marks.
fn tokenize(text: &str) -> Vec<&str> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let comment_end = memmem::Finder::new("*/");
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(rest @ [first, tail @ ..]) = text.as_bytes().get(start..) {
        let (length, is_token) = match rest {
            [b'/', b'*', body @ ..] => (comment_end.find(body).map(|at| at + 4), false),
            [b'/', b'/', ..] => (memchr(b'\n', rest), false),
            [b'"' | b'\'' | b'`', ..] => {
                let mut escaped = false;
                let closes = |byte: &u8| {
                    let was_escaped = escaped;
                    escaped = !was_escaped && *byte == b'\\';
                    !was_escaped && byte == first
                };
                (tail.iter().position(closes).map(|at| at + 2), true)
            }
            _ if first.is_ascii_whitespace() => (
                rest.iter().position(|byte| !byte.is_ascii_whitespace()),
                false,
            ),
            _ if is_word(*first) => (rest.iter().position(|&byte| !is_word(byte)), true),
            _ => (Some(1), true),
        };
        let end = start + length.unwrap_or(rest.len());
        if is_token {
            tokens.extend(text.get(start..end));
        }
        start = end;
    }
    tokens
}
