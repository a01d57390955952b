//! TypeScript, TSX and JavaScript, as ES modules or CommonJS.

mod expressions;
mod functions;
mod imports;
mod manifests;
mod resolve;
mod statements;

use std::path::Path;
use std::sync::Arc;

pub use imports::specifiers;
pub use resolve::NodeResolver;

use super::ir::{Expr, ExprKind, Mention, Module, Name, Pattern, Stmt};
use super::lowering::Nesting;
use crate::model::{Language, OptionName, Problem, Scalar};
use crate::source::{Range, SourceFile, paths};
use crate::syntax::{self, Grammar, Node};

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];

pub fn is_source(file_name: &str) -> bool {
    let is_declaration = |stem: &str| stem.ends_with(".d") || stem.ends_with(".min");
    file_name
        .rsplit_once('.')
        .is_some_and(|(stem, extension)| EXTENSIONS.contains(&extension) && !is_declaration(stem))
}

pub(super) fn grammar_of(path: &Path) -> Grammar {
    if paths::file_name(path).ends_with("ts") {
        Grammar::TypeScript
    } else {
        Grammar::Tsx
    }
}

pub(super) fn lower(file: &Arc<SourceFile>) -> Result<Module, Problem> {
    let tree = syntax::parse(file, grammar_of(&file.path))?;
    let mut lowering = Lowering::new(file);
    let body = lowering.block(tree.root_node());
    let declare = |name| {
        Stmt::Declare(
            Pattern::Name(name),
            Expr::new(ExprKind::Undefined, Range::default()),
        )
    };
    lowering.module.body = lowering.locals.drain(..).map(declare).chain(body).collect();
    let damage = syntax::first_error(file, &tree).map(|problem| Problem {
        is_partial: true,
        ..problem
    });
    lowering.module.problems.extend(damage);
    lowering
        .module
        .mentions
        .sort_by_key(|mention| mention.value);
    lowering.nesting.finish(lowering.module)
}

/// A JSON file that a program imports.
pub(super) fn lower_json(file: &Arc<SourceFile>) -> Result<Module, Problem> {
    let mut module = Module::new(file, Language::TypeScript);
    let whole = Range::new(0, file.text.len());
    let data = super::yaml::read_data(file)?;
    let exports = Box::new([Expr::name("module", whole), Expr::string("exports", whole)]);
    let assign = ExprKind::Assign(
        Box::new(Pattern::Member(exports)),
        Box::new(data.to_literal()),
    );
    module.body.push(Stmt::Expr(Expr::new(assign, whole)));
    Ok(module)
}

struct Lowering<'a> {
    file: &'a Arc<SourceFile>,
    module: Module,
    /// The `var` names of the function being lowered.
    locals: Vec<Name>,
    nesting: Nesting,
}

impl<'a> Lowering<'a> {
    fn new(file: &'a Arc<SourceFile>) -> Self {
        Self {
            file,
            module: Module::new(file, Language::TypeScript),
            locals: Vec::new(),
            nesting: Nesting::default(),
        }
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        self.file.slice(syntax::range(node))
    }

    fn field_text(&self, node: Node<'_>, field: &str) -> &'a str {
        node.child_by_field_name(field)
            .map_or("", |child| self.text(child))
    }

    /// Runs `lower` one level deeper, or gives `None` past the limit.
    fn nested<T>(&mut self, node: Node<'_>, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let lowered = self
            .nesting
            .enter(syntax::range(node))
            .then(|| lower(self))?;
        self.nesting.leave();
        Some(lowered)
    }

    fn note_mention(&mut self, key: &Expr, value: &Expr) {
        let is_option = |name: &str| OptionName::resembling(name).is_some();
        let is_switch = matches!(value.kind, ExprKind::Scalar(Scalar::Bool(_)));
        if key.as_str().is_some_and(is_option) && !is_switch {
            self.module.mentions.push(Mention {
                key: key.range,
                value: value.range,
            });
        }
    }
}

fn has_token(node: Node<'_>, token: &str) -> bool {
    node.children(&mut node.walk())
        .any(|child| child.kind() == token)
}
