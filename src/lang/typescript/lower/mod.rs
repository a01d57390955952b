//! Lowers a syntax tree to the shared expression form.

mod expressions;
mod functions;
mod imports;
mod operators;
mod patterns;
mod statements;
mod strings;

use std::sync::Arc;

use super::LANGUAGE;
use crate::ir::{Expr, ExprKind, Mention, Module, Name, Pattern, Stmt};
use crate::lang::nesting::Nesting;
use crate::model::{OptionName, Problem, Scalar};
use crate::source::{Range, SourceFile};
use crate::syntax::{self, Fields, Grammar, Node};

const ARGUMENTS: &str = "arguments";

pub(super) fn lower(file: &Arc<SourceFile>, grammar: Grammar) -> Result<Module, Problem> {
    let tree = syntax::parse(file, grammar)?;
    let mut lowering = Lowering::new(file);
    let body = lowering.block(tree.root_node());
    let Lowering {
        mut module,
        locals,
        nesting,
        ..
    } = lowering;
    let unset = || Expr::new(ExprKind::Undefined, Range::default());
    let declare = |name| Stmt::Declare(Pattern::Name(name), unset());
    module.body = locals.into_iter().map(declare).chain(body).collect();
    if let Some(problem) = syntax::first_error(file, &tree) {
        module.problems.push(Problem {
            is_partial: true,
            ..problem
        });
    }
    module.mentions.sort_by_key(|mention| mention.value);
    nesting.finish(module)
}

/// A JSON file that a program imports.
pub(super) fn lower_json(file: &Arc<SourceFile>) -> Result<Module, Problem> {
    let mut module = Module::new(file, &LANGUAGE);
    let whole = Range::new(0, file.text.len());
    let data = syntax::data::read_data(file)?;
    module.body.push(assign_exports(data.to_literal(), whole));
    Ok(module)
}

struct Lowering<'a> {
    file: &'a Arc<SourceFile>,
    module: Module,
    /// The `var` names of the function being lowered.
    locals: Vec<Name>,
    /// Whether it reads [`ARGUMENTS`].
    reads_arguments: bool,
    /// Those before `export`, until their class is lowered.
    exported_decorators: Vec<Expr>,
    nesting: Nesting,
}

impl<'a> Lowering<'a> {
    fn new(file: &'a Arc<SourceFile>) -> Self {
        Self {
            file,
            module: Module::new(file, &LANGUAGE),
            locals: Vec::new(),
            reads_arguments: false,
            exported_decorators: Vec::new(),
            nesting: Nesting::default(),
        }
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        self.file.slice(syntax::range(node))
    }

    fn field_text(&self, node: Node<'_>, field: &str) -> &'a str {
        node.field(field).map_or("", |child| self.text(child))
    }

    /// Runs `lower` one level deeper, or gives `None` past the limit.
    fn nested<T>(&mut self, node: Node<'_>, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.nesting.enter(syntax::range(node)) {
            return None;
        }
        let lowered = lower(self);
        self.nesting.leave();
        Some(lowered)
    }

    /// For a name that is read as a value.
    fn used_name(&mut self, name: &str) -> Name {
        if let Some(known) = self.module.used_names.get(name) {
            return Arc::clone(known);
        }
        let name = Name::from(name);
        self.module.used_names.insert(Arc::clone(&name));
        name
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

/// `module.exports = value`.
fn assign_exports(value: Expr, at: Range) -> Stmt {
    let exports = Box::new([Expr::name("module", at), Expr::string("exports", at)]);
    Stmt::Expr(Expr::assign(Pattern::Member(exports), value, at))
}

/// The children of the node in a field, such as the members of a `body`.
fn field_children<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.field(field).map(syntax::children).unwrap_or_default()
}

fn has_token(node: Node<'_>, token: &str) -> bool {
    node.children(&mut node.walk())
        .any(|child| child.kind() == token)
}
