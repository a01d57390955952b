//! What is known of a value without running the program. Unknown is never absent.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Answer, Origin, Source, Symbol, Unknown};
use crate::path::Step;
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Bool(bool),
    Number(f64),
    String(Arc<str>),
}

impl Scalar {
    /// What stands for it in the symbol of a secret, or of a value that is made from it.
    pub fn symbol(&self) -> Symbol {
        match self {
            Self::String(text) => Symbol::of(("text", text)),
            Self::Number(value) => Symbol::of(("number", value.to_bits())),
            Self::Bool(holds) => Symbol::of(("flag", holds)),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::String(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextPart {
    Literal(Arc<str>),
    Hole(Symbol),
}

impl TextPart {
    /// The known parts, with an ellipsis for each of the others.
    pub fn outline(parts: &[Self]) -> String {
        Self::filled(parts, "…")
    }

    pub fn filled(parts: &[Self], filling: &str) -> String {
        parts
            .iter()
            .map(|part| match part {
                Self::Literal(text) => text,
                Self::Hole(_) => filling,
            })
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    Always,
    Maybe,
    /// Stands for any number of entries of this shape.
    Repeated,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub value: Value,
    pub presence: Presence,
    /// Stands for what decides whether it is there.
    pub condition: Option<Symbol>,
}

#[derive(Clone, Debug, Default)]
pub struct List {
    pub items: Vec<Item>,
    /// Built by `map`, a spread, a branch or configuration, so its length can change without an edit here.
    pub is_computed: bool,
}

impl List {
    pub fn known_length(&self) -> Option<usize> {
        self.items
            .iter()
            .all(|item| item.presence == Presence::Always)
            .then_some(self.items.len())
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key_span: Span,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// Never holds an absent value.
    pub fields: IndexMap<Arc<str>, Field, FxBuildHasher>,
    /// Present when the object is open: it may hold other keys.
    pub rest: Option<Unknown>,
}

impl Object {
    pub fn set(&mut self, key: &str, value: Value) {
        if matches!(value.kind, Kind::Absent) {
            self.fields.shift_remove(key);
        } else if let Some(field) = self.fields.get_mut(key) {
            field.value = value;
        } else {
            let key_span = value.span.clone();
            self.fields.insert(key.into(), Field { key_span, value });
        }
    }
}

/// An output of another resource.
#[derive(Clone, Debug)]
pub struct Reference {
    /// An index into [`Program::resources`](super::Program::resources).
    pub resource: usize,
    /// Stands for the resource's type and name.
    pub target: Symbol,
    pub attribute: Arc<str>,
    /// Stands for the resource's input of the same name, which the output is likely to repeat.
    pub input: Option<Symbol>,
}

impl Reference {
    pub fn symbol(&self) -> Symbol {
        let source = Source::Output(self.target.as_target(), Arc::clone(&self.attribute));
        Symbol::of_source(source, (&self.attribute, self.input))
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    Absent,
    Scalar(Scalar),
    /// A string of which only parts are known.
    Text(Arc<[TextPart]>),
    List(List),
    Object(Object),
    Reference(Reference),
    /// The symbol stands for the conditions that choose between them.
    OneOf(Vec<Value>, Symbol),
    /// The content is left behind, so that nothing can print it. The symbol stands for it.
    Secret(Symbol),
    Unknown(Unknown),
}

#[derive(Clone, Debug)]
pub struct Value {
    pub kind: Kind,
    pub span: Span,
}

impl Value {
    pub fn absent(span: Span) -> Self {
        Self {
            kind: Kind::Absent,
            span,
        }
    }

    pub fn unknown(origin: Origin, span: Span) -> Self {
        Self {
            kind: Kind::Unknown(Unknown {
                symbol: Symbol::unique(),
                origin,
            }),
            span,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar(Scalar::String(text)) => Some(text),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&Object> {
        match &self.kind {
            Kind::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.as_object()?.fields.get(key)
    }

    /// The value under a key; unknown if an open object may hold it.
    pub fn field_or_absent(&self, key: &str) -> Self {
        let span = self.span.clone();
        let derived = |unknown: &Unknown| Kind::Unknown(unknown.derive(key));
        let kind = match &self.kind {
            Kind::Object(object) => match (object.fields.get(key), &object.rest) {
                (Some(field), _) => return field.value.clone(),
                (None, rest) => rest.as_ref().map_or(Kind::Absent, derived),
            },
            Kind::Unknown(unknown) => derived(unknown),
            Kind::OneOf(options, chooser) => Kind::OneOf(
                options
                    .iter()
                    .map(|option| option.field_or_absent(key))
                    .collect(),
                *chooser,
            ),
            Kind::Secret(symbol) => Kind::Secret(Symbol::of((symbol, key))),
            Kind::Reference(_) => derived(&Unknown {
                symbol: self.fingerprint(),
                origin: Origin::Resource,
            }),
            Kind::Absent | Kind::Scalar(_) | Kind::Text(_) | Kind::List(_) => Kind::Absent,
        };
        Self { kind, span }
    }

    pub fn alternatives(&self) -> &[Self] {
        match &self.kind {
            Kind::OneOf(options, _) => options,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_set(&self) -> Answer {
        match &self.kind {
            Kind::Absent => Answer::No,
            Kind::Unknown(_) => Answer::Maybe,
            Kind::OneOf(options, _) => Answer::agreed(options.iter().map(Self::is_set)),
            _ => Answer::Yes,
        }
    }

    pub fn is_true(&self) -> Answer {
        match &self.kind {
            Kind::Absent => Answer::No,
            Kind::Scalar(Scalar::Bool(value)) => (*value).into(),
            Kind::OneOf(options, _) => Answer::agreed(options.iter().map(Self::is_true)),
            _ => Answer::Maybe,
        }
    }

    /// Every value that the path can reach. One that is not known stands for whatever lies below it.
    pub fn reach(&self, steps: &[Step]) -> Vec<Self> {
        let Some((step, rest)) = steps.split_first() else {
            return self.alternatives().to_vec();
        };
        let below = |value: &Self| value.reach(rest);
        let reached: Vec<Self> = match (&self.kind, step) {
            (Kind::OneOf(options, _), _) => options
                .iter()
                .flat_map(|option| option.reach(steps))
                .collect(),
            (Kind::Unknown(_), _) => vec![self.clone()],
            (Kind::Reference(_) | Kind::Secret(_), _) => {
                vec![Self::unknown(Origin::ResourceOrSecret, self.span.clone())]
            }
            (Kind::Object(object), Step::Key(key)) => match object.fields.get(key.as_str()) {
                Some(field) => below(&field.value),
                None => vec![self.field_or_absent(key)],
            },
            (Kind::Object(object), Step::Wildcard) => {
                let fields = object.fields.values();
                let mut reached: Vec<Self> = fields.flat_map(|field| below(&field.value)).collect();
                if let Some(others) = &object.rest {
                    reached.push(Self {
                        kind: Kind::Unknown(others.clone()),
                        span: self.span.clone(),
                    });
                }
                reached
            }
            (Kind::List(list), Step::Index(index)) if list.known_length().is_some() => {
                let item = usize::try_from(*index)
                    .ok()
                    .and_then(|index| list.items.get(index));
                item.map(|item| below(&item.value)).unwrap_or_default()
            }
            (Kind::List(list), Step::Index(_) | Step::Wildcard) => list
                .items
                .iter()
                .flat_map(|item| below(&item.value))
                .collect(),
            _ => Vec::new(),
        };
        if reached.is_empty() {
            vec![Self::absent(self.span.clone())]
        } else {
            reached
        }
    }

    /// Whether the path reaches a value.
    pub fn has(&self, steps: &[Step]) -> Answer {
        Answer::agreed(self.reach(steps).iter().map(Self::is_set))
    }

    /// Calls `visit` on this value and on everything in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            Kind::List(list) => {
                for item in &list.items {
                    item.value.walk(visit);
                }
            }
            Kind::Object(object) => {
                for field in object.fields.values() {
                    field.value.walk(visit);
                }
            }
            Kind::OneOf(options, _) => {
                for option in options {
                    option.walk(visit);
                }
            }
            _ => {}
        }
    }
}

/// Short, and never the content of a secret or of a collection, which may hold one.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARACTERS: usize = 60;
        match &self.kind {
            Kind::Absent => f.write_str("unset"),
            Kind::Scalar(Scalar::String(text)) if text.chars().count() > MAX_CHARACTERS => {
                let start: String = text.chars().take(MAX_CHARACTERS).chain(['…']).collect();
                write!(f, "{start:?}")
            }
            Kind::Scalar(Scalar::String(text)) => write!(f, "{text:?}"),
            Kind::Scalar(scalar) => scalar.fmt(f),
            Kind::Text(parts) => write!(f, "{:?}", TextPart::outline(parts)),
            Kind::List(list) => match list.known_length() {
                Some(length) => write!(f, "a list of {length}"),
                None => f.write_str("a list"),
            },
            Kind::Object(_) => f.write_str("an object"),
            Kind::Reference(reference) if self.is_fresh() => {
                write!(f, "the new `{}` of another resource", reference.attribute)
            }
            Kind::Reference(reference) => {
                write!(f, "the `{}` of another resource", reference.attribute)
            }
            Kind::OneOf(..) => f.write_str("one of several values"),
            Kind::Secret(_) => f.write_str("a secret"),
            Kind::Unknown(_) => f.write_str("an unknown value"),
        }
    }
}
