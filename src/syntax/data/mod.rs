//! A YAML or JSON document as plain data with positions.

mod aliases;
mod scalars;

use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;
use rustc_hash::FxHashSet;

pub use self::aliases::read_expanded;
use crate::model::{Problem, Scalar};
use crate::source::{Range, SourceFile};
use crate::syntax::{self, Grammar, MAX_NESTING, Node, children, range};

#[derive(Clone, Debug)]
pub struct Data {
    pub kind: DataKind,
    pub range: Range,
}

#[derive(Clone, Debug)]
pub enum DataKind {
    Null,
    Scalar(Scalar),
    List(Vec<Data>),
    Map(Vec<Entry>),
    /// Only [`read_expanded`] puts in what it stands for, since Pulumi YAML rejects aliases.
    Alias,
    /// A scalar whose value is not worked out.
    Opaque,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Arc<str>,
    pub key_range: Range,
    pub value: Data,
}

impl Data {
    pub fn entries(&self) -> &[Entry] {
        if let DataKind::Map(entries) = &self.kind {
            entries
        } else {
            &[]
        }
    }

    pub fn items(&self) -> &[Self] {
        if let DataKind::List(items) = &self.kind {
            items
        } else {
            &[]
        }
    }

    /// Pulumi matches structural keys in any case.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries()
            .iter()
            .find(|entry| entry.key.eq_ignore_ascii_case(key))
            .map(|entry| &entry.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let DataKind::Scalar(Scalar::String(text)) = &self.kind {
            Some(text)
        } else {
            None
        }
    }

    pub fn as_text(&self) -> Option<String> {
        if let DataKind::Scalar(scalar) = &self.kind {
            Some(scalar.to_string())
        } else {
            None
        }
    }

    /// Whether the two differ only in comments and layout. Each comes with the file that it is read from.
    pub fn says_same_as(&self, other: &Self, files: [&SourceFile; 2]) -> bool {
        let are_same = |one: &Self, other: &Self| one.says_same_as(other, files);
        match (&self.kind, &other.kind) {
            (DataKind::Null, DataKind::Null) => true,
            (DataKind::Scalar(one), DataKind::Scalar(another)) => {
                one == another && files[0].slice(self.range) == files[1].slice(other.range)
            }
            (DataKind::List(ones), DataKind::List(others)) => {
                let mut pairs = ones.iter().zip(others);
                ones.len() == others.len() && pairs.all(|(one, other)| are_same(one, other))
            }
            (DataKind::Map(ones), DataKind::Map(others)) => {
                let mut pairs = ones.iter().zip(others);
                ones.len() == others.len()
                    && pairs.all(|(one, other)| {
                        one.key == other.key && are_same(&one.value, &other.value)
                    })
            }
            _ => false,
        }
    }

    pub fn first_alias(&self) -> Option<Range> {
        let mut inner = self
            .items()
            .iter()
            .chain(self.entries().iter().map(|entry| &entry.value));
        if matches!(self.kind, DataKind::Alias) {
            Some(self.range)
        } else {
            inner.find_map(Self::first_alias)
        }
    }
}

/// Reads the first document, as Pulumi does.
pub fn read_data(file: &Arc<SourceFile>) -> Result<Data, Problem> {
    let tree = syntax::parse(file, Grammar::Yaml)?;
    if let Some(problem) = syntax::first_error(file, &tree) {
        return Err(likely_cause(file).unwrap_or(problem));
    }
    let documents = children(tree.root_node());
    let content = documents
        .into_iter()
        .flat_map(children)
        .find(|node| matches!(node.kind(), "block_node" | "flow_node"));
    read(file, content, Range::default(), 0)
}

/// One error turns the whole tree into an error, so the usual causes are looked for in the text.
fn likely_cause(file: &Arc<SourceFile>) -> Option<Problem> {
    static CAUSES: LazyLock<Vec<(Regex, &str, &str)>> = LazyLock::new(|| {
        let quote = "put the entry in quotes";
        let causes = [
            (
                r#"(?m):\s*\[(?:[^\[\]\n]*,)?\s*([\w.]+\[[^\]\n]*\][^,\]\n]*|\$\{[^}\n]*\}|\*)"#,
                "an entry of a `[…]` list holds brackets, braces or `*`",
                quote,
            ),
            (r"(?m)^ *- +(\*) *\r?$", "a bare `*` starts an alias", quote),
            (
                r"(?m)^ *(\t)[ \t]*[^\s#]",
                "a line is indented with a tab",
                "indent with spaces",
            ),
        ];
        causes
            .into_iter()
            .filter_map(|(pattern, cause, help)| {
                Some((Regex::new(&format!("(?-u){pattern}")).ok()?, cause, help))
            })
            .collect()
    });
    CAUSES.iter().find_map(|(pattern, cause, help)| {
        let found = pattern.captures(file.text.as_bytes())?.get(1)?;
        Some(
            Problem::new(
                file.span(Range::new(found.start(), found.end())),
                format!("could not parse it: {cause}"),
            )
            .with_help(*help),
        )
    })
}

fn read(
    file: &Arc<SourceFile>,
    node: Option<Node<'_>>,
    around: Range,
    depth: usize,
) -> Result<Data, Problem> {
    let parts = node.map(children).unwrap_or_default();
    let Some(content) = parts
        .iter()
        .copied()
        .find(|part| !matches!(part.kind(), "anchor" | "tag"))
    else {
        return Ok(Data {
            kind: DataKind::Null,
            range: around,
        });
    };
    let at = range(content);
    if depth > MAX_NESTING {
        return Err(syntax::too_deep(file, at));
    }
    let text = file.slice(at);
    let string = |text: String| DataKind::Scalar(Scalar::String(text.into()));
    let kind = match content.kind() {
        "block_mapping" | "flow_mapping" => read_map(file, children(content), depth)?,
        "block_sequence" | "flow_sequence" => {
            let item = |item: Node<'_>| match item.kind() {
                "block_sequence_item" => read(file, children(item).pop(), range(item), depth + 1),
                "flow_pair" => Ok(Data {
                    kind: read_map(file, vec![item], depth + 1)?,
                    range: range(item),
                }),
                _ => read(file, Some(item), range(item), depth + 1),
            };
            DataKind::List(
                children(content)
                    .into_iter()
                    .map(item)
                    .collect::<Result<_, _>>()?,
            )
        }
        "alias" => DataKind::Alias,
        "double_quote_scalar" => scalars::double_quoted(text).map_or(DataKind::Opaque, string),
        "single_quote_scalar" => string(
            scalars::fold(
                text.get(1..text.len().saturating_sub(1))
                    .unwrap_or_default(),
            )
            .replace("''", "'"),
        ),
        "block_scalar" => string(scalars::block(text)),
        _ if parts.iter().any(|part| file.slice(range(*part)) == "!!str") => {
            string(scalars::fold(text))
        }
        _ => match content.named_child(0).map(|scalar| scalar.kind()) {
            Some("null_scalar") => DataKind::Null,
            Some("boolean_scalar") => {
                DataKind::Scalar(Scalar::Bool(text.eq_ignore_ascii_case("true")))
            }
            // A leading zero may mean octal, and a long number would lose digits.
            Some("integer_scalar")
                if text.len() > 15 || (text.len() > 1 && text.starts_with('0')) =>
            {
                string(text.to_owned())
            }
            Some("integer_scalar" | "float_scalar") => {
                text.parse().map_or(DataKind::Opaque, |value| {
                    DataKind::Scalar(Scalar::Number(value))
                })
            }
            _ => string(scalars::fold(text)),
        },
    };
    Ok(Data { kind, range: at })
}

fn read_map(
    file: &Arc<SourceFile>,
    pairs: Vec<Node<'_>>,
    depth: usize,
) -> Result<DataKind, Problem> {
    let mut entries = Vec::new();
    let mut seen = FxHashSet::default();
    for pair in pairs {
        let key_node = if pair.kind() == "flow_node" {
            Some(pair)
        } else {
            pair.child_by_field_name("key")
        };
        let key = read(file, key_node, range(pair), depth + 1)?;
        let name: Arc<str> = key.as_str().unwrap_or(file.slice(key.range)).into();
        let is_repeated = !seen.insert(Arc::clone(&name));
        // JSON's readers take the last.
        if is_repeated && file.path.extension().is_some_and(|ending| ending == "json") {
            entries.retain(|entry: &Entry| entry.key != name);
        } else if is_repeated {
            return Err(Problem::new(
                file.span(key.range),
                format!("the key `{name}` appears twice in one mapping"),
            )
            .with_help("keep one of them"));
        }
        let value = read(
            file,
            pair.child_by_field_name("value"),
            key.range,
            depth + 1,
        )?;
        entries.push(Entry {
            key: name,
            key_range: key.range,
            value,
        });
    }
    Ok(DataKind::Map(entries))
}
