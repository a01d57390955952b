//! Lowers a syntax tree to the shared expression form. What builtins and methods do is the runtime's business.

mod assignments;
mod definitions;
mod early;
mod expressions;
mod imports;
mod records;
mod statements;
mod strings;
mod unfollowed;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{BUILTINS, LANGUAGE};
use crate::ir::{Expr, ExprKind, Mention, Module, Name, Pattern, Stmt};
use crate::lang::nesting::Nesting;
use crate::model::{OptionName, Problem, Scalar};
use crate::source::{Range, SourceFile};
use crate::syntax::{self, Fields, Grammar, Node};

/// The names of one function or module.
#[derive(Default)]
struct Names {
    assigned: IndexSet<Name>,
    /// Declared `global` or `nonlocal`.
    outer: Vec<Name>,
    imported: Vec<(Name, Expr)>,
}

struct Lowering<'a> {
    file: &'a Arc<SourceFile>,
    module: Module,
    nesting: Nesting,
    names: Names,
    /// The dotted modules that `import a.b` has named.
    submodules: Vec<String>,
    /// How many `except` clauses enclose what is being lowered.
    handlers: usize,
    /// The last word of the base that is followed, of the class being lowered.
    base: &'a str,
    /// For each loop around it, the variable that tells its `else` of a `break`, if it has one.
    loops: Vec<Option<Name>>,
    /// Those that the file defines or imports, and that mean something else than a known decorator of that name.
    own_names: FxHashSet<Name>,
    /// What the definitions that are being lowered work out when they are defined.
    early: Vec<Expr>,
    /// The class whose body is being lowered, outside its methods' bodies.
    class: Option<early::ClassBody<'a>>,
}

pub(super) fn lower(file: &Arc<SourceFile>) -> Result<Module, Problem> {
    let tree = syntax::parse(file, Grammar::Python)?;
    let module = Module::new(file, &LANGUAGE);
    let mut lowering = Lowering {
        file,
        module,
        nesting: Nesting::default(),
        names: Names::default(),
        submodules: Vec::new(),
        handlers: 0,
        base: "",
        loops: Vec::new(),
        own_names: FxHashSet::default(),
        early: Vec::new(),
        class: None,
    };
    let body = lowering.block(tree.root_node());
    let Lowering {
        mut module,
        nesting,
        names,
        ..
    } = lowering;
    let start = Range::default();
    let imported = names.imported.iter().map(|(name, _)| name);
    let exported = names
        .assigned
        .iter()
        .chain(imported)
        .cloned()
        .chain(["__name__".into()]);
    module.exports = exported
        .map(|name| (Arc::clone(&name), Expr::name(&name, start)))
        .collect();
    let (imports, locals) = names.into_declarations();
    let declare = |name| Stmt::Declare(Pattern::Name(name), Expr::new(ExprKind::Undefined, start));
    module.body = imports
        .into_iter()
        .chain(locals.into_iter().map(declare))
        .chain(body)
        .collect();
    if let Some(problem) = syntax::first_error(file, &tree) {
        module.problems.push(Problem {
            is_partial: true,
            ..problem
        });
    }
    module.mentions.sort_by_key(|mention| mention.value);
    nesting.finish(module)
}

impl Names {
    /// An import holds for its whole function, wherever it stands. The other names start unset.
    fn into_declarations(self) -> (Vec<Stmt>, Vec<Name>) {
        let is_local = |name: &Name| {
            !self.outer.contains(name) && self.imported.iter().all(|(imported, _)| imported != name)
        };
        let locals = self
            .assigned
            .iter()
            .filter(|name| is_local(name))
            .cloned()
            .collect();
        // Of `try: import a / except: import b as a`, the first is meant.
        let imports = self
            .imported
            .into_iter()
            .rev()
            .map(|(name, value)| Stmt::Lazy(name, Arc::new(value)))
            .collect();
        (imports, locals)
    }
}

impl<'a> Lowering<'a> {
    fn text(&self, node: Node<'_>) -> &'a str {
        self.file.slice(syntax::range(node))
    }

    fn field_text(&self, node: Node<'_>, field: &str) -> &'a str {
        node.field(field).map_or("", |child| self.text(child))
    }

    fn note_mention(&mut self, key: &Expr, value: &Expr) {
        let is_switch = matches!(
            value.kind,
            ExprKind::Scalar(Scalar::Bool(_)) | ExprKind::Null
        );
        if key.as_str().and_then(OptionName::resembling).is_some() && !is_switch {
            self.module.mentions.push(Mention {
                key: key.range,
                value: value.range,
            });
        }
    }
}

fn builtin(name: &str, args: Vec<Expr>, at: Range) -> Expr {
    Expr::new(ExprKind::Builtin(BUILTINS, name.into()), at).call(args, at)
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    // Comments and line continuations may stand anywhere.
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra() || child.is_error())
        .collect()
}

/// The children of the node in a field, such as the statements of a `body`.
fn field_children<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.field(field).map(children).unwrap_or_default()
}

fn fields<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(field, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}
