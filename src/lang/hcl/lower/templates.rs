//! Quoted strings, heredocs and template files.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::expressions::{expressions, given};
use super::{Lowering, builtin, items};
use crate::ir::{Expr, ExprKind, Intrinsic, Module, Name, Pattern, Stmt};
use crate::lang::hcl::ESCAPES;
use crate::lang::literals::unescape;
use crate::source::{Range, SourceFile};
use crate::syntax::{self, Grammar, Node, range};

const TAGS: [&str; 6] = [
    "template_interpolation",
    "template_if_intro",
    "template_else_intro",
    "template_if_end",
    "template_for_start",
    "template_for_end",
];

/// Ends the heredoc in which a template file is parsed.
const END_OF_FILE: &str = "END_OF_THE_TEMPLATE_FILE";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Quoted,
    Heredoc,
    File,
}

/// Outside quotes a text is at most one line, which is as far as a `~` reaches.
enum Token<'t> {
    Text(String),
    Tag(Node<'t>),
}

type Tokens<'t> = std::iter::Peekable<std::vec::IntoIter<Token<'t>>>;

/// A module whose one statement is a function of an object with these names. `beside` is the file that reads it.
pub fn lower_template(text: &str, names: Vec<Name>, beside: &Path) -> Option<Module> {
    if text.contains(END_OF_FILE) {
        return None;
    }
    let file = SourceFile::new(
        beside,
        format!("a = <<{END_OF_FILE}\n{text}\n{END_OF_FILE}\n"),
    );
    let tree = syntax::parse(&file, Grammar::Hcl).ok()?;
    if syntax::first_error(&file, &tree).is_some() {
        return None;
    }
    let mut heredoc = items(tree.root_node()).first()?.value()?;
    while heredoc.kind() != "heredoc_template" {
        heredoc = heredoc.child(0)?;
    }
    let at = range(heredoc);
    let field = |name: &Name| (Expr::string(name, at), Pattern::Name(name.clone()));
    let variables = Pattern::Object(names.iter().map(field).collect(), None);
    let mut lowering = Lowering::new(&file);
    lowering.bound = names;
    let body = lowering.template_in(heredoc, Form::File)?;
    let function = Expr::lambda(vec![variables], body);
    lowering.module.body.push(Stmt::Expr(function));
    lowering.nesting.finish(lowering.module).ok()
}

/// `<<-` takes off the indentation that all but the blank lines share.
fn unindent(tokens: &mut [Token<'_>]) {
    let (mut shared, mut starts_line, mut indented) = (usize::MAX, true, Vec::new());
    for token in tokens {
        let Token::Text(text) = token else {
            shared = if starts_line { 0 } else { shared };
            starts_line = false;
            continue;
        };
        let ends_line = text.ends_with('\n');
        if starts_line && !(ends_line && text.trim().is_empty()) {
            shared = shared.min(text.chars().take_while(|c| c.is_whitespace()).count());
            indented.push(text);
        }
        starts_line = ends_line;
    }
    for text in indented {
        *text = text.chars().skip(shared).collect();
    }
}

/// Whether the parser took a tag for text.
fn has_tag(written: &str) -> bool {
    let unescaped = written.replace("$${", "").replace("%%{", "");
    unescaped.contains("${") || unescaped.contains("%{")
}

impl Lowering<'_> {
    pub(super) fn template(&mut self, node: Node<'_>) -> Expr {
        let form = match node.kind() {
            "heredoc_template" => Form::Heredoc,
            _ => Form::Quoted,
        };
        self.template_in(node, form)
            .unwrap_or(Expr::skipped(range(node)))
    }

    fn template_in(&mut self, node: Node<'_>, form: Form) -> Option<Expr> {
        let mut tokens = self.tokens(node, form)?;
        // A lone interpolation gives its value, of whatever type.
        if let [Token::Tag(only)] = tokens[..] {
            return Some(self.expression(expressions(only).next()?));
        }
        for at in 0..tokens.len() {
            let Token::Tag(tag) = tokens[at] else {
                continue;
            };
            let written = self.text(tag).trim();
            if written.get(2..3) == Some("~")
                && let Some(Token::Text(before)) = tokens[..at].last_mut()
            {
                before.truncate(before.trim_end().len());
            }
            if written.ends_with("~}")
                && let Some(Token::Text(after)) = tokens.get_mut(at + 1)
            {
                *after = after.trim_start().to_owned();
            }
        }
        if self.text(node).starts_with("<<-") {
            unindent(&mut tokens);
        }
        self.pieces(&mut tokens.into_iter().peekable(), range(node))
    }

    /// The grammar's literal nodes leave out blanks, so the text is taken from the file.
    fn tokens<'t>(&self, node: Node<'t>, form: Form) -> Option<Vec<Token<'t>>> {
        let mut tags = Vec::new();
        syntax::walk(node, |part| {
            let is_tag = TAGS.contains(&part.kind());
            tags.extend(is_tag.then_some(part));
            !is_tag
        });
        let (mut tokens, whole) = (Vec::new(), self.text(node));
        let (opening, closing) = match form {
            Form::Quoted => (1, whole.len().checked_sub(1)?),
            _ => (
                whole.find('\n')? + 1,
                whole.trim_end().rfind('\n')? + usize::from(form == Form::Heredoc),
            ),
        };
        let mut start = opening;
        for tag in tags.into_iter().map(Some).chain([None]) {
            let end = tag.map_or(closing, |tag| {
                tag.end_byte() - node.start_byte() - self.text(tag).trim_start().len()
            });
            let written = whole.get(start..end)?;
            if has_tag(written) {
                return None;
            }
            let text = match form {
                Form::Quoted => unescape(written, ESCAPES),
                Form::Heredoc => written.replace("\r\n", "\n"),
                Form::File => written.to_owned(),
            };
            let lines = text.split_inclusive(|c| c == '\n' && form != Form::Quoted);
            tokens.extend(lines.map(|line| Token::Text(line.to_owned())));
            if let Some(tag) = tag {
                tokens.push(Token::Tag(tag));
                start = tag.end_byte() - node.start_byte();
            }
        }
        Some(tokens)
    }

    /// Up to the tag that ends the directive that it is in, which it leaves.
    fn pieces(&mut self, tokens: &mut Tokens<'_>, at: Range) -> Option<Expr> {
        let mut pieces = Vec::new();
        loop {
            let mut text = String::new();
            while let Some(Token::Text(line)) =
                tokens.next_if(|token| matches!(token, Token::Text(_)))
            {
                text += &line;
            }
            // Terraform composes the characters of every string.
            let text: String = text
                .replace("$${", "${")
                .replace("%%{", "%{")
                .nfc()
                .collect();
            let opens = |token: &Token<'_>| matches!(token, Token::Tag(tag) if expressions(*tag).next().is_some());
            let Some(Token::Tag(tag)) = tokens.next_if(opens) else {
                let last = Expr::string(&text, at);
                if pieces.is_empty() {
                    return Some(last);
                }
                pieces.push(last);
                return Some(builtin("template", pieces, at));
            };
            pieces.push(Expr::string(&text, at));
            if !self.nesting.enter(at) {
                return None;
            }
            let piece = self.tag(tag, tokens, at);
            self.nesting.leave();
            pieces.push(piece?);
        }
    }

    fn tag(&mut self, tag: Node<'_>, tokens: &mut Tokens<'_>, at: Range) -> Option<Expr> {
        let take = |tokens: &mut Tokens<'_>, kind: &str| {
            let is_of_kind =
                |token: &Token<'_>| matches!(token, Token::Tag(tag) if tag.kind() == kind);
            tokens.next_if(is_of_kind).map(drop)
        };
        match tag.kind() {
            "template_if_intro" => {
                let test = given(self.expression(expressions(tag).next()?));
                let then = self.pieces(tokens, at)?;
                let otherwise = match take(tokens, "template_else_intro") {
                    Some(()) => self.pieces(tokens, at)?,
                    None => Expr::string("", at),
                };
                take(tokens, "template_if_end")?;
                let parts = Box::new([test, then, otherwise]);
                Some(Expr::new(ExprKind::Conditional(parts), at))
            }
            "template_for_start" => {
                let texts = self.going_through(tag, at, |this, entries, each| {
                    let body = this.pieces(tokens, at)?;
                    Some(entries.intrinsic(Intrinsic::Map, each(body), at))
                })?;
                take(tokens, "template_for_end")?;
                Some(builtin("joined", vec![texts], at))
            }
            _ => Some(self.expression(expressions(tag).next()?)),
        }
    }
}
