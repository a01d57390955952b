//! Written types, as far as they decide an overload, a default or what an untyped literal is.

use super::facts::Lookup;
use super::last_step;
use crate::ir::{Expr, ExprKind};
use crate::lang::sdk_reach::lists;
use crate::source::Range;

pub const TEXT: &str = "text";
pub const NUMBER: &str = "number";
pub const LIST: &str = "list";
pub const SET: &str = "set";
pub const MAP: &str = "map";
/// A map that keeps no order.
pub const HASH_MAP: &str = "hash map";

const LISTS: &str = "List IList IEnumerable ICollection IReadOnlyList IReadOnlyCollection Collection ImmutableArray \
    ImmutableList ReadOnlySpan Span ArrayList LinkedList Iterable InputList";
const SETS: &str = "HashSet ISet IReadOnlySet ImmutableHashSet Set LinkedHashSet";
const MAPS: &str =
    "Dictionary IDictionary IReadOnlyDictionary ImmutableDictionary InputMap LinkedHashMap";
const NUMBERS: &str = "int long short byte sbyte uint ulong ushort Integer Long Int32 Int64";

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    #[default]
    Any,
    Text,
    Number,
    Fraction,
    Bool,
    /// With its result.
    Function(Box<Type>),
    /// One of the kinds above, and the type of its entries.
    Collection(&'static str, Box<Type>),
    /// Each part may have a name.
    Tuple(Vec<(Option<String>, Type)>),
    /// Dotted, as it is written.
    Named(String),
    /// An output or a task, which stands for its value.
    Promised(Box<Type>),
    Nullable(Box<Type>),
}

impl Type {
    /// `arguments` is `None` for a type that is not generic.
    pub fn named(dotted: &str, arguments: Option<Vec<Self>>) -> Self {
        let name = last_step(dotted);
        let Some(mut arguments) = arguments else {
            return match name {
                "string" | "String" | "char" => Self::Text,
                "bool" | "boolean" | "Boolean" => Self::Bool,
                "var" | "object" | "Object" | "dynamic" | "void" => Self::Any,
                "float" | "double" | "decimal" | "Float" | "Double" => Self::Fraction,
                "Action" | "Runnable" => Self::Function(Box::default()),
                _ if lists(NUMBERS, name) => Self::Number,
                _ => Self::Named(dotted.to_owned()),
            };
        };
        let last = Box::new(arguments.pop().unwrap_or_default());
        match name {
            "Input" | "Output" | "Task" | "ValueTask" | "CompletableFuture" => Self::Promised(last),
            "Nullable" => Self::Nullable(last),
            "Func" | "Function" | "BiFunction" | "Supplier" => Self::Function(last),
            "Action" | "Consumer" | "BiConsumer" | "Predicate" => Self::Function(Box::default()),
            "Map" | "HashMap" => Self::Collection(HASH_MAP, last),
            _ if lists(LISTS, name) => Self::Collection(LIST, last),
            _ if lists(SETS, name) => Self::Collection(SET, last),
            _ if lists(MAPS, name) => Self::Collection(MAP, last),
            _ => Self::Named(dotted.to_owned()),
        }
    }

    pub fn list_of(entry: Self) -> Self {
        Self::Collection(LIST, Box::new(entry))
    }

    /// Without what only wraps it.
    pub fn core(&self) -> &Self {
        match self {
            Self::Promised(inner) | Self::Nullable(inner) => inner.core(),
            _ => self,
        }
    }

    /// Whether a list can stand for a collection of this type as it is.
    pub fn is_plain_list(&self) -> bool {
        !matches!(self.core(), Self::Collection(SET | MAP | HASH_MAP, _))
    }

    pub fn entry(&self) -> Self {
        match self.core() {
            Self::Collection(_, entry) => (**entry).clone(),
            _ => Self::Any,
        }
    }

    /// Whether a value of it may be, or hold, an instance of a class.
    pub fn names_class(&self) -> bool {
        match self.core() {
            Self::Named(_) => true,
            Self::Collection(_, entry) => entry.names_class(),
            _ => false,
        }
    }

    pub fn zero(&self, at: Range) -> Expr {
        match self {
            Self::Number | Self::Fraction => Expr::number(0.0, at),
            Self::Bool => Expr::boolean(false, at),
            _ => Expr::new(ExprKind::Null, at),
        }
    }

    /// A class, a pair of a kind of collection and its entries' type, or the name of a kind of scalar.
    pub fn to_value(&self, scope: &str, at: Range) -> Expr {
        match self.core() {
            Self::Named(name) => Lookup::Type.of(scope, name, at),
            Self::Collection(kind, entry) => {
                Expr::list(vec![Expr::string(kind, at), entry.to_value(scope, at)], at)
            }
            Self::Text => Expr::string(TEXT, at),
            Self::Number | Self::Fraction => Expr::string(NUMBER, at),
            Self::Bool => Expr::string("bool", at),
            _ => Expr::new(ExprKind::Undefined, at),
        }
    }
}
