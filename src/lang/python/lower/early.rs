//! Expressions that Python works out where a function or a class is defined.

use indexmap::IndexSet;

use super::{Lowering, field_children};
use crate::ir::{Class, Expr, ExprKind, Pattern};
use crate::syntax::{self, Fields, Node, range};

/// More would make a large class slow to lower.
const MAX_EARLIER_FIELDS: usize = 2_000;

/// `value`, with each name bound to what `source` gives for it.
fn binding(names: IndexSet<&str>, source: impl Fn(&str) -> Expr, value: Expr) -> Expr {
    if names.is_empty() {
        return value;
    }
    let at = value.range;
    let parameters = names.iter().map(|name| Pattern::Name((*name).into()));
    let given = names.iter().map(|name| source(name)).collect();
    Expr::lambda(parameters.collect(), value).call(given, at)
}

impl Lowering<'_> {
    /// A default such as that of `lambda zone=zone:` keeps the value that the variable has now.
    pub(super) fn with_defaults_taken(&self, node: Node<'_>, function: Expr) -> Expr {
        let mut names = IndexSet::new();
        for parameter in field_children(node, "parameters") {
            if let Some(default) = parameter.field("value")
                && default.kind() == "identifier"
            {
                names.insert(self.text(default));
            }
        }
        binding(names, |name| Expr::name(name, range(node)), function)
    }

    /// The value of a class variable, which sees those before it by their bare names.
    pub(super) fn with_earlier_fields(&mut self, value: Node<'_>, class: &Class) -> Expr {
        let at = range(value);
        let mut names = IndexSet::new();
        syntax::walk(value, |part| {
            let name = self.text(part);
            let mut earlier = class.static_fields.iter().take(MAX_EARLIER_FIELDS);
            if part.kind() == "identifier" && earlier.any(|(key, _)| key.as_str() == Some(name)) {
                names.insert(name);
            }
            true
        });
        let field = |name: &str| Expr::new(ExprKind::This, at).member(Expr::string(name, at), at);
        binding(names, field, self.expression(value))
    }
}
