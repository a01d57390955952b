//! The body of a block, as an object.

use indexmap::IndexMap;

use super::{Item, Lowering, builtin, items};
use crate::ir::{Element, Expr, ExprKind, Intrinsic, Member, Pattern};
use crate::source::Range;
use crate::syntax::{Node, range};

impl Lowering<'_> {
    /// The attributes of a block, and its nested blocks as a list for each name.
    pub(super) fn arguments(&mut self, block: Node<'_>, left_out: &[&str]) -> Expr {
        let mut members = Vec::new();
        if self.nesting.enter(range(block)) {
            members = self.members(block, left_out);
            self.nesting.leave();
        }
        Expr::new(ExprKind::Object(members), range(block))
    }

    fn members(&mut self, block: Node<'_>, left_out: &[&str]) -> Vec<Member> {
        let mut members = Vec::new();
        let mut blocks: IndexMap<&str, (Range, Vec<Element>)> = IndexMap::new();
        for item in items(block) {
            let name = self.text(item.name);
            let at = range(item.name);
            if left_out.contains(&name) {
                continue;
            }
            if let Some(value) = item.value() {
                let value = self.expression(value);
                members.push(Member::Field(Expr::string(name, at), value));
                continue;
            }
            let (name, entry) = if name == "dynamic" {
                (self.label(&item, 0), Element::Spread(self.dynamic(&item)))
            } else {
                (name, Element::Single(self.arguments(item.node, &[])))
            };
            let (_, entries) = blocks.entry(name).or_insert((at, Vec::new()));
            entries.push(entry);
        }
        for (name, (at, entries)) in blocks {
            let may_be_empty = entries
                .iter()
                .all(|entry| matches!(entry, Element::Spread(_)));
            let mut list = Expr::new(ExprKind::List(entries), at);
            if may_be_empty {
                list = builtin("blocks", vec![list], at);
            }
            members.push(Member::Field(Expr::string(name, at), list));
        }
        members
    }

    fn dynamic(&mut self, block: &Item<'_>) -> Expr {
        let at = range(block.node);
        let content = items(block.node)
            .into_iter()
            .find(|item| self.text(item.name) == "content");
        let (Some(source), Some(content)) = (self.attribute(block, "for_each"), content) else {
            return Expr::skipped(at);
        };
        let iterator = match self.attribute(block, "iterator") {
            Some(name) => self.text(name),
            None => self.label(block, 0),
        };
        let entries = builtin("entries", vec![self.expression(source)], at);
        self.bound.push(iterator.into());
        let body = self.arguments(content.node, &[]);
        self.bound.pop();
        let each = Expr::lambda(vec![Pattern::Name(iterator.into())], body);
        entries.intrinsic(Intrinsic::Map, vec![each], at)
    }
}
