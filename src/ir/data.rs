//! Plain data as an expression.

use super::{Element, Expr, ExprKind, Member};
use crate::syntax::data::{Data, DataKind, Entry};

impl Data {
    pub(crate) fn to_literal(&self) -> Expr {
        self.to_expr(&|_| None)
    }

    /// `special` may give a part a meaning other than its literal one.
    pub(crate) fn to_expr(&self, special: &dyn Fn(&Self) -> Option<Expr>) -> Expr {
        if let Some(expr) = special(self) {
            return expr;
        }
        let member = |entry: &Entry| match &*entry.key {
            "<<" => Member::Spread(entry.value.to_expr(special)),
            key => Member::Field(
                Expr::string(key, entry.key_range),
                entry.value.to_expr(special),
            ),
        };
        let kind = match &self.kind {
            DataKind::Null => ExprKind::Null,
            DataKind::Scalar(scalar) => ExprKind::Scalar(scalar.clone()),
            DataKind::List(items) => ExprKind::List(
                items
                    .iter()
                    .map(|item| Element::Single(item.to_expr(special)))
                    .collect(),
            ),
            DataKind::Map(entries) => ExprKind::Object(entries.iter().map(member).collect()),
            DataKind::Alias | DataKind::Opaque => ExprKind::Verbatim,
        };
        Expr::new(kind, self.range)
    }
}
