//! `moved`, `removed` and `import` blocks.

use super::{Import, Item, Lowering, addresses, builtin, items};
use crate::ir::{Expr, Intrinsic, Pattern};
use crate::model::{Address, Answer, Move, Removal};
use crate::syntax::{children, range};

impl Lowering<'_> {
    fn address(&self, block: &Item<'_>, name: &str) -> Option<Address> {
        addresses::parse(self.text(self.attribute(block, name)?))
    }

    pub(super) fn moved(&mut self, block: &Item<'_>) {
        if let (Some(from), Some(to)) = (self.address(block, "from"), self.address(block, "to")) {
            self.facts.moves.push(Move {
                within: Vec::new(),
                from,
                to,
                span: self.file.span(range(block.name)),
            });
        }
    }

    pub(super) fn removed(&mut self, block: &Item<'_>) {
        let Some(from) = self
            .address(block, "from")
            .and_then(|from| from.block_name())
        else {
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
        let span = self.file.span(range(block.name));
        self.facts.removals.push(Removal {
            from,
            destroys,
            span,
        });
    }

    pub(super) fn import(&mut self, block: &Item<'_>) {
        let Some(written) = self.attribute(block, "to") else {
            return;
        };
        if let Some(to) = self.address(block, "to")
            && self.attribute(block, "for_each").is_none()
        {
            return self.facts.imports.push(Import { to, keys: None });
        }
        let (mut outline, mut keys) = (String::new(), Vec::new());
        self.bound.push("each".into());
        for step in children(written) {
            if step.kind() == "index" {
                outline += "[0]";
                keys.push(self.key_of_step(step));
            } else {
                outline += self.text(step);
            }
        }
        self.bound.pop();
        if let Some(to) = addresses::parse(&outline) {
            let keys = self.for_each_import(block, Expr::list(keys, range(written)));
            self.facts.imports.push(Import {
                to,
                keys: Some(keys),
            });
        }
        self.mentioned.clear();
    }

    fn for_each_import(&mut self, block: &Item<'_>, key: Expr) -> Expr {
        let at = range(block.node);
        let Some(source) = self.attribute(block, "for_each") else {
            return Expr::list(vec![key], at);
        };
        let entries = builtin("entries", vec![self.expression(source)], at);
        let each = Expr::lambda(vec![Pattern::Name("each".into())], key);
        entries.intrinsic(Intrinsic::Map, vec![each], at)
    }
}
