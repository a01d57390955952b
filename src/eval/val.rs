//! Values while a program is evaluated.
//! Lists and objects live in the heap, so that they can be shared and changed.

use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use super::Machine;
use super::state::{ListId, ModuleId, ObjectId, ScopeId};
use crate::ir::{self, Module, Name};
use crate::model::{Origin, Reference, Scalar, Symbol, TextPart, Unknown, exact_number};
use crate::source::Span;

/// A condition, and whether it holds.
pub type Literal = (Symbol, bool);
/// Literals that all hold.
pub type Guard = Vec<Literal>;

#[derive(Clone)]
pub struct Val {
    pub kind: V,
    pub span: Span,
}

#[derive(Clone)]
pub enum V {
    /// A key that an object does not have. Unlike `Undefined`, spreading it overwrites nothing.
    Missing,
    Undefined,
    Null,
    Scalar(Scalar),
    Text(Arc<[TextPart]>),
    List(ListId),
    Object(ObjectId),
    Function(Rc<Closure>),
    Class(Rc<Class>),
    Module(ModuleId),
    External(Rc<External>),
    /// The configuration, by its namespace when that is known.
    Config(Option<Name>),
    Reference(Reference),
    Choice(Rc<Choice>),
    Secret(Symbol),
    Unknown(Unknown),
}

#[derive(Clone)]
pub struct Choice {
    pub when: Guard,
    pub then: Val,
    pub otherwise: Val,
    pub leaves: usize,
}

#[derive(Clone)]
pub struct Closure {
    pub function: Arc<ir::Function>,
    pub module: Arc<Module>,
    pub scope: ScopeId,
    pub this: Option<Val>,
    /// The class that declares it, for `super`.
    pub home: Option<Rc<Class>>,
}

pub struct Class {
    pub definition: Arc<ir::Class>,
    pub module: Arc<Module>,
    pub scope: ScopeId,
    pub parent: Option<Val>,
    /// The object that holds the static fields.
    pub statics: ObjectId,
}

/// A name inside a package that is not followed. The package of a global is empty.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct External {
    pub package: Name,
    pub path: Vec<Name>,
}

impl External {
    /// Pulumi's SDKs and those of its providers leave their arguments as they are.
    pub fn is_in_sdk(&self) -> bool {
        self.package.trim_start_matches('@').starts_with("pulumi")
    }

    pub fn steps(&self) -> Vec<String> {
        self.path.iter().map(|step| step.to_string()).collect()
    }

    pub fn dotted(&self) -> String {
        self.path.join(".")
    }
}

#[derive(Clone)]
pub struct Entry {
    pub val: Val,
    pub when: Guard,
    /// Stands for any number of entries.
    pub repeats: bool,
}

impl Entry {
    pub fn certain(val: Val) -> Self {
        Self {
            val,
            when: Guard::new(),
            repeats: false,
        }
    }

    pub fn is_certain(&self) -> bool {
        self.when.is_empty() && !self.repeats
    }
}

#[derive(Clone)]
pub struct Field {
    pub key_span: Span,
    pub val: Val,
}

impl Val {
    pub fn new(kind: V, span: &Span) -> Self {
        Self {
            kind,
            span: span.clone(),
        }
    }

    pub fn undefined(span: &Span) -> Self {
        Self::new(V::Undefined, span)
    }

    pub fn string(text: impl Into<Arc<str>>, span: &Span) -> Self {
        Self::new(V::Scalar(Scalar::String(text.into())), span)
    }

    pub fn number(value: f64, span: &Span) -> Self {
        Self::new(V::Scalar(Scalar::Number(value)), span)
    }

    pub fn bool(value: bool, span: &Span) -> Self {
        Self::new(V::Scalar(Scalar::Bool(value)), span)
    }

    pub fn unknown(derivation: impl Hash, origin: Origin, span: &Span) -> Self {
        Self::new(
            V::Unknown(Unknown {
                symbol: Symbol::of(derivation),
                origin,
            }),
            span,
        )
    }

    pub fn external(
        package: &str,
        path: impl IntoIterator<Item = impl Into<Name>>,
        span: &Span,
    ) -> Self {
        Self::new(
            V::External(Rc::new(External {
                package: package.into(),
                path: path.into_iter().map(Into::into).collect(),
            })),
            span,
        )
    }

    pub fn package(name: &str, span: &Span) -> Self {
        Self::external(name, [""; 0], span)
    }

    pub fn as_str(&self) -> Option<&Arc<str>> {
        if let V::Scalar(Scalar::String(text)) = &self.kind {
            Some(text)
        } else {
            None
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let V::Scalar(Scalar::Number(value)) = self.kind {
            Some(value)
        } else {
            None
        }
    }

    /// Also for text that spells a number.
    pub fn to_exact_number(&self) -> Option<f64> {
        self.as_number().or_else(|| exact_number(self.as_str()?))
    }

    /// The text of a scalar, as it would index an object.
    pub fn as_key(&self) -> Option<Name> {
        match &self.kind {
            V::Scalar(Scalar::String(text)) => Some(Arc::clone(text)),
            V::Scalar(other) => Some(other.to_string().into()),
            _ => None,
        }
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self.kind, V::Missing | V::Undefined | V::Null)
    }

    /// Whether not even its type is known.
    pub fn is_opaque(&self) -> bool {
        matches!(
            self.kind,
            V::Unknown(_) | V::External(_) | V::Reference(_) | V::Secret(_)
        )
    }
}

impl Machine<'_> {
    /// Why a value is not known.
    pub(super) fn origin(&self, val: &Val) -> Origin {
        match &val.kind {
            V::Unknown(unknown) => unknown.origin.clone(),
            V::External(external) if external.package.is_empty() => {
                Origin::Global(external.dotted().into())
            }
            V::External(external) => Origin::Package(Arc::clone(&external.package)),
            V::Reference(_) => Origin::Resource,
            V::Secret(_) => Origin::Secret,
            _ => Origin::Expression,
        }
    }

    pub fn holds_secret(&mut self, val: &Val) -> bool {
        let parts = self.contents(val);
        parts.iter().any(|part| matches!(part.kind, V::Secret(_)))
    }

    pub(super) fn as_unknown(&mut self, val: &Val) -> Unknown {
        Unknown {
            symbol: self.symbol(val),
            origin: self.origin(val),
        }
    }

    /// An unknown made from `sources` by `how`. What is made from a secret is one too.
    pub fn derive<'v>(
        &mut self,
        how: impl Hash,
        sources: impl IntoIterator<Item = &'v Val>,
        span: &Span,
    ) -> Val {
        self.derive_with(|parts| Symbol::of((how, parts)), sources, span)
    }

    /// Like [`Self::derive`], for an operation whose result changes whenever an operand does.
    pub fn derive_strict<'v>(
        &mut self,
        how: impl Hash,
        sources: impl IntoIterator<Item = &'v Val>,
        span: &Span,
    ) -> Val {
        self.derive_with(|parts| Symbol::strict((how, parts)), sources, span)
    }

    fn derive_with<'v>(
        &mut self,
        symbol_of: impl FnOnce(Vec<Symbol>) -> Symbol,
        sources: impl IntoIterator<Item = &'v Val>,
        span: &Span,
    ) -> Val {
        let sources: Vec<&Val> = sources.into_iter().collect();
        let symbol = symbol_of(sources.iter().map(|source| self.symbol(source)).collect());
        if sources
            .iter()
            .any(|source| matches!(source.kind, V::Secret(_)))
        {
            return Val::new(V::Secret(symbol), span);
        }
        let blamed = sources
            .iter()
            .find(|source| source.is_opaque())
            .or(sources.first());
        let origin = blamed.map_or(Origin::Expression, |source| self.origin(source));
        Val::new(V::Unknown(Unknown { symbol, origin }), span)
    }
}
