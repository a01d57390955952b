//! Shorthands for building expressions, and for reading literal ones.

use std::hash::Hash;
use std::sync::Arc;

use super::{Element, Expr, ExprKind, Function, Intrinsic, Mark, Member, Operator, Pattern, Stmt};
use crate::model::{Scalar, Symbol};
use crate::source::Range;

impl Expr {
    pub fn new(kind: ExprKind, range: Range) -> Self {
        Self { kind, range }
    }

    pub fn string(text: &str, range: Range) -> Self {
        Self::new(ExprKind::Scalar(Scalar::String(text.into())), range)
    }

    pub fn number(value: f64, range: Range) -> Self {
        Self::new(ExprKind::Scalar(Scalar::Number(value)), range)
    }

    pub fn boolean(value: bool, range: Range) -> Self {
        Self::new(ExprKind::Scalar(Scalar::Bool(value)), range)
    }

    pub fn list(items: Vec<Self>, range: Range) -> Self {
        let items = items.into_iter().map(Element::Single).collect();
        Self::new(ExprKind::List(items), range)
    }

    pub fn assign(target: Pattern, value: Self, range: Range) -> Self {
        Self::new(ExprKind::Assign(Box::new(target), Box::new(value)), range)
    }

    pub fn name(name: &str, range: Range) -> Self {
        Self::new(ExprKind::Name(name.into()), range)
    }

    pub fn opaque(how: impl Hash, parts: Vec<Self>, range: Range) -> Self {
        Self::new(ExprKind::Opaque(Symbol::of(how), parts), range)
    }

    pub fn marked(self, mark: Mark, range: Range) -> Self {
        Self::new(ExprKind::Marked(mark, Box::new(self)), range)
    }

    pub fn skipped(range: Range) -> Self {
        Self::new(ExprKind::Skipped, range)
    }

    pub fn damaged(range: Range) -> Self {
        Self::new(ExprKind::Damaged, range)
    }

    pub fn member(self, key: Self, range: Range) -> Self {
        Self::new(ExprKind::Member(Box::new([self, key])), range)
    }

    pub fn binary(self, operator: Operator, right: Self, range: Range) -> Self {
        let links = vec![(operator, right)];
        Self::new(ExprKind::Chain(Box::new(self), links), range)
    }

    /// Like [`Self::binary`], but a chain stays flat however long it grows.
    pub fn then(mut self, operator: Operator, right: Self) -> Self {
        if let ExprKind::Chain(_, links) = &mut self.kind {
            links.push((operator, right));
            return self;
        }
        let range = self.range;
        self.binary(operator, right, range)
    }

    pub fn call(self, args: Vec<Self>, range: Range) -> Self {
        let args = args.into_iter().map(Element::Single).collect();
        Self::new(ExprKind::Call(Box::new(self), args), range)
    }

    pub fn call_method(self, method: &str, args: Vec<Self>, range: Range) -> Self {
        self.member(Self::string(method, range), range)
            .call(args, range)
    }

    pub fn intrinsic(self, intrinsic: Intrinsic, args: Vec<Self>, range: Range) -> Self {
        let args = args.into_iter().map(Element::Single).collect();
        Self::new(ExprKind::Intrinsic(intrinsic, Box::new(self), args), range)
    }

    pub fn lambda(parameters: Vec<Pattern>, result: Self) -> Self {
        let range = result.range;
        let function = Function {
            parameters,
            body: vec![Stmt::Return(result)],
            is_arrow: true,
            range,
            ..Function::default()
        };
        Self::new(ExprKind::Function(Arc::new(function)), range)
    }

    /// The value that an object literal writes for a key.
    pub fn field(&self, name: &str) -> Option<&Self> {
        let ExprKind::Object(members) = &self.kind else {
            return None;
        };
        members.iter().find_map(|member| match member {
            Member::Field(key, value) => (key.as_str() == Some(name)).then_some(value),
            Member::Spread(_) => None,
        })
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Scalar(Scalar::String(text)) => Some(text),
            _ => None,
        }
    }
}
