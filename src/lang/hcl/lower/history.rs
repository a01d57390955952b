//! `moved`, `removed` and `import` blocks.

use super::{Import, Item, Lowering, addresses, builtin, items};
use crate::ir::{Expr, ExprKind, Intrinsic, Pattern};
use crate::model::{Address, Answer, Move, Removal};
use crate::syntax::{children, range};

impl Lowering<'_> {
    fn address(&self, block: &Item<'_>, name: &str) -> Option<Address> {
        addresses::parse(self.text(self.attribute(block, name)?))
    }

    pub(super) fn moved(&mut self, block: &Item<'_>) {
        if let (Some(from), Some(to)) = (self.address(block, "from"), self.address(block, "to")) {
            self.facts.moves.push(Move { from, to });
        }
    }

    pub(super) fn removed(&mut self, block: &Item<'_>) {
        let Some(from) = self.address(block, "from") else {
            return;
        };
        let setting = items(block.node)
            .iter()
            .find_map(|lifecycle| self.attribute(lifecycle, "destroy"));
        let destroys = match setting.map(|value| self.text(value)) {
            Some("true") => Answer::Yes,
            Some("false") => Answer::No,
            _ => Answer::Maybe,
        };
        self.facts.removals.push(Removal { from, destroys });
    }

    pub(super) fn import(&mut self, block: &Item<'_>) {
        let Some(to) = self.address(block, "to") else {
            return;
        };
        let keys = self.imported_keys(block, &to);
        self.mentioned.clear();
        self.facts.imports.push(Import { to, keys });
    }

    /// `None` where the address is written out.
    fn imported_keys(&mut self, block: &Item<'_>, to: &Address) -> Option<Expr> {
        let at = range(block.node);
        let source = self.attribute(block, "for_each");
        if to.is_known() && source.is_none() {
            return None;
        }
        let last_step = children(self.attribute(block, "to")?).pop()?;
        self.bound.push("each".into());
        let key = match last_step.kind() {
            "index" => self.key_of_step(last_step),
            _ => Expr::new(ExprKind::Null, at),
        };
        self.bound.pop();
        let Some(source) = source else {
            return Some(Expr::list(vec![key], at));
        };
        let entries = builtin("entries", vec![self.expression(source)], at);
        let each = Expr::lambda(vec![Pattern::Name("each".into())], key);
        Some(entries.intrinsic(Intrinsic::Map, vec![each], at))
    }
}
