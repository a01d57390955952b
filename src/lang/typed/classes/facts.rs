//! What a lowered file tells the runtime.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Type;
use crate::eval::Class;
use crate::ir::{Expr, ExprKind, Function, Module, Using};
use crate::source::Range;

#[derive(Default)]
pub struct Facts {
    pub usings: Vec<Using>,
    /// Parts of the language that the file uses, and that may change the meaning of any of it.
    pub unfollowed: Vec<(&'static str, Range)>,
    /// By the range of the declaration.
    pub(super) types: FxHashMap<Range, TypeFacts>,
    /// By qualified name.
    pub(super) declared: FxHashMap<String, Vec<Range>>,
    /// By the range of the function.
    pub(super) signatures: FxHashMap<Range, Signature>,
    /// The type that has `main`, or the export of the top-level statements.
    pub(super) main: Option<Main>,
}

pub(super) enum Main {
    TopLevel,
    Method { holder: String, name: String },
}

#[derive(Default)]
pub(super) struct TypeFacts {
    pub qualified: String,
    /// The export that gives this part of it.
    pub export: String,
    pub bases: Vec<String>,
    pub is_interface: bool,
    pub is_enum: bool,
    pub is_partial: bool,
    /// Annotations may give it members, or other names in JSON.
    pub is_annotated: bool,
    /// Those of a record, in order.
    pub components: Vec<String>,
    pub fields: FxHashMap<String, Type>,
    /// Each with whether it is a constant, which has its value before the static code runs.
    pub static_fields: FxHashMap<String, bool>,
    /// The members that a class which derives from it can hide but not override.
    pub hideable: FxHashSet<String>,
    pub unfollowed: Option<(&'static str, Range)>,
}

#[derive(Default)]
pub(super) struct Signature {
    pub parameters: Vec<Type>,
    pub required: usize,
    pub is_variadic: bool,
    pub is_extension: bool,
}

pub(super) fn of_module(module: &Module) -> Option<&Facts> {
    module.facts.as_ref()?.downcast_ref()
}

pub(super) fn of_class(class: &Class) -> Option<&TypeFacts> {
    of_module(&class.module)?.types.get(&class.definition.range)
}

pub(super) fn signature<'c>(class: &'c Class, function: &Function) -> Option<&'c Signature> {
    of_module(&class.module)?.signatures.get(&function.range)
}

/// What a name that is no variable is wanted as. Each is lowered to an import, so that code which has the name is known
/// to depend on what it leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    Type,
    /// A type, a namespace or a static member.
    Value,
    /// The type that has a static member of this name.
    Holder,
    /// A type of the program, by its qualified name.
    Exact,
}

impl Lookup {
    const ALL: [Self; 4] = [Self::Type, Self::Value, Self::Holder, Self::Exact];

    /// `scope` is the qualified name of the type or namespace around it.
    pub fn of(self, scope: &str, name: &str, at: Range) -> Expr {
        Expr::new(
            ExprKind::Import(format!("{} {scope} {name}", self as usize).into()),
            at,
        )
    }

    pub(super) fn parse(specifier: &str) -> Option<(Self, &str, &str)> {
        let (kind, rest) = specifier.split_once(' ')?;
        let (scope, name) = rest.split_once(' ')?;
        Some((*Self::ALL.get(kind.parse::<usize>().ok()?)?, scope, name))
    }
}
