//! The only owner of tree-sitter parsers, and of the guards that keep hostile input from them.

pub mod data;
mod fields;
mod gaps;
mod guards;
pub mod layout;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;

pub use tree_sitter::{Node, Tree};
use tree_sitter::{ParseOptions, ParseState, Parser};

pub use self::fields::Fields;
use crate::model::Problem;
use crate::source::{Range, SourceFile};

/// Lowering recurses, so deeper syntax is refused.
pub const MAX_NESTING: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    TypeScript,
    /// Also reads JavaScript, where `<` starts markup and never a cast.
    Tsx,
    Yaml,
    Hcl,
    Python,
    Go,
    CSharp,
    Java,
}

impl Grammar {
    /// For settings and other data, JSON included.
    pub const DATA: Self = Self::Yaml;

    fn language(self) -> tree_sitter::Language {
        match self {
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX.into(),
            Self::Yaml => tree_sitter_yaml::LANGUAGE.into(),
            Self::Hcl => tree_sitter_hcl::LANGUAGE.into(),
            Self::Go => tree_sitter_go::LANGUAGE.into(),
            Self::CSharp => tree_sitter_c_sharp::LANGUAGE.into(),
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::Python => tree_sitter_python::LANGUAGE.into(),
        }
    }
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The tree may hold error nodes; see [`errors`].
pub fn parse(file: &Arc<SourceFile>, grammar: Grammar) -> Result<Tree, Problem> {
    guards::check(file, grammar)?;
    let too_slow = || {
        Problem::new(file.start(), "parsing it takes too long")
            .with_help("look for a comment or string that is not closed")
    };
    let text = if grammar == Grammar::Python {
        Cow::from(gaps::join_comment_lines(&lone_returns_as_line_feeds(
            &file.text,
        )))
    } else if grammar == Grammar::Go && !file.text.ends_with('\n') {
        // The grammar wants a line end after a last declaration of a type.
        Cow::from([file.text.as_bytes(), b"\n"].concat())
    } else {
        Cow::from(file.text.as_bytes())
    };
    let tree = run_parser(&text, grammar).ok_or_else(too_slow)?;
    if !tree.root_node().has_error() {
        return Ok(tree);
    }
    if let Some(text) = gaps::rewrite(&text, grammar)
        && let Some(repaired) = run_parser(&text, grammar)
        && errors(&repaired).len() <= errors(&tree).len()
    {
        return Ok(repaired);
    }
    Ok(tree)
}

/// Python ends a line at a carriage return, and its grammar does not. Every offset stays as it is.
pub fn lone_returns_as_line_feeds(text: &str) -> Cow<'_, str> {
    if memchr::memchr_iter(b'\r', text.as_bytes())
        .all(|at| text.as_bytes().get(at + 1) == Some(&b'\n'))
    {
        return text.into();
    }
    text.split("\r\n")
        .map(|part| part.replace('\r', "\n"))
        .collect::<Vec<_>>()
        .join("\r\n")
        .into()
}

/// Gives up once the lexer has re-read the text many times over, which unclosed comments make it do.
fn run_parser(text: &[u8], grammar: Grammar) -> Option<Tree> {
    const CHUNK: usize = 1024;
    let allowance = 64 * (text.len() + CHUNK);
    let served = Cell::new(0);
    let mut read = |offset: usize, _| {
        let chunk = text
            .get(offset..text.len().min(offset + CHUNK))
            .unwrap_or_default();
        served.set(served.get() + chunk.len());
        if served.get() > allowance { &[] } else { chunk }
    };
    let mut progress = |_: &ParseState| {
        if served.get() > allowance {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        // Without a reset, the parser resumes the file that it last gave up on.
        parser.reset();
        parser.set_language(&grammar.language()).ok()?;
        parser.parse_with_options(
            &mut read,
            None,
            Some(ParseOptions::new().progress_callback(&mut progress)),
        )
    });
    if served.get() > allowance {
        return None;
    }
    tree
}

pub fn range(node: Node<'_>) -> Range {
    Range::new(node.start_byte(), node.end_byte())
}

/// Named children without comments, which the grammars let appear anywhere.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    // Most nodes only wrap another, and a cursor takes an allocation.
    if node.named_child_count() < 2 {
        return Vec::from_iter(node.named_child(0).filter(|child| !is_comment(*child)));
    }
    node.named_children(&mut node.walk())
        .filter(|child| !is_comment(*child))
        .collect()
}

/// A line for the preprocessor may stand wherever a comment may.
pub fn is_comment(node: Node<'_>) -> bool {
    let kind = node.kind();
    kind.ends_with("comment") || kind.starts_with("preproc_")
}

/// What a node is, apart from its named children: its kind, and its operators and keywords with their positions.
pub fn shape(node: Node<'_>) -> Vec<&str> {
    let mut shape = vec![node.kind()];
    for child in node.children(&mut node.walk()) {
        if !child.is_extra() {
            shape.push(if child.is_named() { "" } else { child.kind() });
        }
    }
    shape
}

/// Visits nodes in source order without recursion. `enter` says whether to look inside a node.
pub fn walk<'t>(root: Node<'t>, mut enter: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = root.walk();
    loop {
        if enter(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// The outermost places that the grammar could not read. Types never run, so errors inside them do not count.
pub fn errors(tree: &Tree) -> Vec<Node<'_>> {
    const ERASED: [&str; 4] = [
        "interface_declaration",
        "type_alias_declaration",
        "ambient_declaration",
        "type_arguments",
    ];
    let mut found = Vec::new();
    walk(tree.root_node(), |node| {
        let is_error = node.is_error() || node.is_missing();
        if is_error {
            found.push(node);
        }
        let is_closed_type = || ERASED.contains(&node.kind()) && !ends_unclosed(node);
        !is_error && node.has_error() && !is_closed_type()
    });
    found
}

/// A type that was never closed may have swallowed the code after it.
fn ends_unclosed(mut node: Node<'_>) -> bool {
    while let Some(last) = node.children(&mut node.walk()).last() {
        node = last;
    }
    node.is_missing()
}

/// The first error in a tree, pointing at a single line.
pub fn first_error(file: &Arc<SourceFile>, tree: &Tree) -> Option<Problem> {
    let node = *errors(tree).first()?;
    let (at, cause) = if node.is_missing() {
        (
            range(node),
            format!("could not parse it: expected `{}` here", node.kind()),
        )
    } else if node == tree.root_node()
        && let Some(last) = children(node).last()
    {
        // The whole file is the error, and its children are what was read before the parser gave up.
        let read = file
            .slice(Range {
                start: 0,
                ..range(*last)
            })
            .trim_end()
            .len();
        (
            Range::new(read, read),
            "could not parse it from about here on".to_owned(),
        )
    } else {
        (range(node), "could not parse it from here on".to_owned())
    };
    let line_end = file.line_range(file.line_of(at.start)).end;
    Some(Problem::new(
        file.span(Range {
            start: at.start,
            end: at.end.min(line_end).max(at.start),
        }),
        cause,
    ))
}

pub fn too_deep(file: &Arc<SourceFile>, at: Range) -> Problem {
    let span = file.span(Range {
        start: at.start,
        end: at.start,
    });
    Problem::new(
        span,
        format!("it is nested more than {MAX_NESTING} levels deep"),
    )
}
