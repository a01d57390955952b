//! Lowers what the languages write alike, and the declarations that each reads from its own syntax.

mod declarations;
mod expressions;
mod functions;
mod names;
mod statements;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::declarations::{Component, FieldDeclaration, TypeDeclaration, TypeKind};
pub use self::functions::Arguments;
pub use self::functions::{Body, MethodDeclaration, MethodKind, Parameter};
pub use self::names::CELL;
use super::{BUILTINS, Dialect, Facts, Type};
use crate::ir::{Expr, ExprKind, Member, Mention, Module, Name, Stmt};
use crate::lang::nesting::Nesting;
use crate::model::Problem;
use crate::source::{Range, SourceFile};
use crate::syntax::{self, Node, range};

/// What a language writes in its own way. `None` and `false` leave a node to the shared code.
pub trait Syntax: Sync {
    fn file<'t>(&self, lowering: &mut Lowering<'t>, root: Node<'t>);

    /// `expected` is the type that the place gives it.
    fn expression<'t>(
        &self,
        lowering: &mut Lowering<'t>,
        node: Node<'t>,
        expected: &Type,
    ) -> Option<Expr>;

    fn statement<'t>(
        &self,
        lowering: &mut Lowering<'t>,
        node: Node<'t>,
        out: &mut Vec<Stmt>,
    ) -> bool;

    /// The holder and the key of a member or an entry.
    fn place<'t>(&self, lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<[Expr; 2]>;

    fn written_type(&self, lowering: &Lowering<'_>, node: Node<'_>) -> Type;
}

struct Local {
    written: Type,
    /// It is passed by reference, so it holds an object with the value.
    is_cell: bool,
}

/// Of the function that is being lowered.
#[derive(Default)]
pub struct Frame {
    locals: Vec<Name>,
    pub result: Type,
    is_static: bool,
    /// It gives a sequence, entry by entry.
    pub yields: bool,
}

pub struct Lowering<'t> {
    pub file: &'t Arc<SourceFile>,
    pub facts: Facts,
    pub namespace: String,
    pub frame: Frame,
    /// The parts of the file that a build may leave out.
    pub conditional: Vec<Range>,
    /// The variable that a member without a receiver belongs to, in a block that has one.
    pub receiver: Option<Name>,
    syntax: &'static dyn Syntax,
    habits: &'static super::Habits,
    module: Module,
    nesting: Nesting,
    scopes: Vec<FxHashMap<&'t str, Local>>,
    enclosing: Vec<names::Enclosing<'t>>,
    temporaries: usize,
    type_names: rustc_hash::FxHashSet<&'t str>,
    /// Those of the local functions so far.
    pub type_parameters: Vec<&'t str>,
}

pub(super) fn lower(file: &Arc<SourceFile>, dialect: &dyn Dialect) -> Result<Module, Problem> {
    let tree = syntax::parse(file, dialect.habits().grammar)?;
    let mut lowering = Lowering {
        file,
        facts: Facts::default(),
        namespace: String::new(),
        frame: Frame::default(),
        conditional: Vec::new(),
        receiver: None,
        syntax: dialect.syntax(),
        habits: dialect.habits(),
        module: Module::new(file, dialect.habits().language),
        nesting: Nesting::default(),
        scopes: Vec::new(),
        enclosing: Vec::new(),
        temporaries: 0,
        type_names: Default::default(),
        type_parameters: Vec::new(),
    };
    dialect.syntax().file(&mut lowering, tree.root_node());
    let Lowering {
        mut module,
        nesting,
        facts,
        ..
    } = lowering;
    if let Some(problem) = syntax::first_error(file, &tree) {
        module.problems.push(Problem {
            is_partial: true,
            ..problem
        });
    }
    module.facts = Some(Box::new(facts));
    module.mentions.sort_by_key(|mention| mention.value);
    nesting.finish(module)
}

pub fn builtin(name: &str, args: Vec<Expr>, at: Range) -> Expr {
    Expr::new(ExprKind::Builtin(BUILTINS, name.into()), at).call(args, at)
}

pub fn null(at: Range) -> Expr {
    Expr::new(ExprKind::Null, at)
}

pub fn conditional(test: Expr, then: Expr, otherwise: Expr, at: Range) -> Expr {
    Expr::new(ExprKind::Conditional(Box::new([test, then, otherwise])), at)
}

pub fn one_field(key: Expr, value: Expr, at: Range) -> Expr {
    Expr::new(ExprKind::Object(vec![Member::Field(key, value)]), at)
}

/// `what` completes "pulint does not follow".
pub fn unfollowed(what: &str, at: Range) -> Expr {
    builtin("unfollowed", vec![Expr::string(what, at)], at)
}

pub fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}

pub fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk())
        .find(|child| child.kind() == kind)
}

impl<'t> Lowering<'t> {
    pub fn text(&self, node: Node<'_>) -> &'t str {
        self.file.slice(range(node))
    }

    /// Without the mark that lets a keyword be a name.
    pub fn field_text(&self, node: Node<'_>, field: &str) -> &'t str {
        node.child_by_field_name(field)
            .map_or("", |child| self.text(child).trim_start_matches('@'))
    }

    pub fn type_in(&self, node: Node<'_>, field: &str) -> Type {
        node.child_by_field_name(field)
            .map_or(Type::Any, |written| self.syntax.written_type(self, written))
    }

    pub fn note_mention(&mut self, name: &str, key: Range, value: Range) {
        let is_switch = matches!(self.file.slice(value), "true" | "false");
        if self.module.language.option_names.contains(&name) && !is_switch {
            self.module.mentions.push(Mention { key, value });
        }
    }

    /// For an argument that gives an option. The passes see only a field or an assignment as doing so.
    pub fn mention(&mut self, name: &str, key: Range, value: &mut Expr) {
        if self.module.language.option_names.contains(&name) {
            let at = value.range;
            self.note_mention(name, key, at);
            *value = Expr::assign(
                crate::ir::Pattern::Skip,
                std::mem::replace(value, null(at)),
                at,
            );
        }
    }

    /// Runs `lower` one level further in. `None` past the limit.
    pub fn nested<T>(&mut self, at: Range, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.nesting.enter(at) {
            return None;
        }
        let lowered = lower(self);
        self.nesting.leave();
        Some(lowered)
    }

    fn is_conditional(&self, at: Range) -> bool {
        self.conditional
            .iter()
            .any(|part| part.start <= at.start && at.start < part.end)
    }

    /// Makes a value that is worked out on first use, and that other files find as `export`.
    fn define(&mut self, variable: &str, export: &str, value: Expr) {
        self.module
            .exports
            .push((export.into(), Expr::name(variable, value.range)));
        self.module
            .body
            .push(Stmt::Lazy(variable.into(), Arc::new(value)));
    }
}
