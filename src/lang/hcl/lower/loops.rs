//! `for` expressions and splats.

use super::expressions::{expressions, given};
use super::{Lowering, builtin};
use crate::ir::{Expr, Intrinsic, Pattern};
use crate::source::Range;
use crate::syntax::{Node, children, range};

/// Names that no program can write.
const ENTRIES: &str = "[entries]";
const ENTRY: &str = "[entry]";

/// A traversal's steps, without the nesting that the grammar gives to those that follow a splat.
pub(super) fn flat_steps<'t>(steps: &[Node<'t>]) -> Vec<Node<'t>> {
    let mut flat = Vec::new();
    for step in steps {
        match children(*step).pop().filter(|_| step.kind() == "splat") {
            Some(splat) => {
                flat.push(splat);
                let following = children(splat).into_iter();
                flat.extend(following.filter(|step| matches!(step.kind(), "get_attr" | "index")));
            }
            None => flat.push(*step),
        }
    }
    flat
}

impl Lowering<'_> {
    /// `[*]` applies all that follows to each entry, and `.*` only the steps that are written with a dot.
    pub(super) fn traversal(&mut self, mut term: Expr, mut steps: &[Node<'_>], at: Range) -> Expr {
        while let Some((step, rest)) = steps.split_first() {
            let is_dotted = |step: &&Node<'_>| {
                step.kind() != "attr_splat" && self.text(**step).starts_with('.')
            };
            let inner = match step.kind() {
                "full_splat" => rest.len(),
                "attr_splat" => rest.iter().take_while(is_dotted).count(),
                _ => {
                    term = builtin("get", vec![term, self.key_of_step(*step)], at);
                    steps = rest;
                    continue;
                }
            };
            let each = self.traversal(Expr::name(ENTRY, at), &rest[..inner], at);
            let each = Expr::lambda(vec![Pattern::Name(ENTRY.into())], each);
            term = builtin("splat", vec![term, each], at);
            steps = &rest[inner..];
        }
        term
    }

    /// `intro` holds the names and the collection. `build` gets the list of entries, and a way to make a function of
    /// one entry, as the arguments of an intrinsic.
    pub(super) fn going_through(
        &mut self,
        intro: Node<'_>,
        at: Range,
        build: impl FnOnce(&mut Self, Expr, &dyn Fn(Expr) -> Vec<Expr>) -> Option<Expr>,
    ) -> Option<Expr> {
        let names: Vec<&str> = children(intro)
            .into_iter()
            .filter(|name| name.kind() == "identifier")
            .map(|name| self.text(name))
            .collect();
        let source = self.expression(expressions(intro).next()?);
        let each = |body: Expr| {
            let fields = names
                .iter()
                .rev()
                .zip(["value", "key"])
                .map(|(name, key)| (Expr::string(key, at), Pattern::Name((*name).into())));
            let entry = Pattern::Object(fields.collect(), None);
            vec![Expr::lambda(vec![entry], body)]
        };
        let outer = self.bound.len();
        self.bound.extend(names.iter().map(|name| (*name).into()));
        let result = build(self, Expr::name(ENTRIES, at), &each);
        self.bound.truncate(outer);
        let result = Expr::lambda(vec![Pattern::Name(ENTRIES.into())], result?);
        Some(builtin("for", vec![source, result], at))
    }

    pub(super) fn comprehension(&mut self, node: Node<'_>) -> Option<Expr> {
        let at = range(node);
        let parts = children(node);
        let part = |kind: &str| parts.iter().copied().find(|part| part.kind() == kind);
        self.going_through(part("for_intro")?, at, |this, mut entries, each| {
            if let Some(test) = part("for_cond").and_then(|test| expressions(test).next()) {
                let test = given(this.expression(test));
                entries = entries.intrinsic(Intrinsic::Filter, each(test), at);
            }
            let mut results = expressions(node).map(|result| this.expression(result));
            let first = results.next()?;
            let Some(value) = results.next() else {
                return Some(entries.intrinsic(Intrinsic::Map, each(first), at));
            };
            let pair = Expr::list(vec![given(first), value], at);
            let pairs = entries.intrinsic(Intrinsic::Map, each(pair), at);
            Some(match part("ellipsis") {
                Some(_) => builtin("grouped", vec![pairs], at),
                None => builtin("keyed", vec![pairs], at),
            })
        })
    }
}
