//! `data` blocks.

use super::resources::META_ARGUMENTS;
use super::{Item, Lowering, builtin, items};
use crate::ir::Expr;
use crate::syntax::range;

impl Lowering<'_> {
    pub(super) fn data_source(&mut self, block: &Item<'_>) {
        let token = self.label(block, 0);
        let name = format!("data.{token}.{}", self.label(block, 1));
        let at = range(block.node);
        let repetition = self.repetition(block);
        if let Some(repetition) = repetition {
            self.expression(repetition.source());
            self.bound.push(repetition.iterator().into());
        }
        let arguments = self.arguments(block.node, &META_ARGUMENTS);
        // It waits for a module only where `depends_on` says so.
        let mut awaited = self.mentioned.clone();
        awaited.retain(|name| !name.starts_with("module."));
        if let Some(others) = self.attribute(block, "depends_on") {
            awaited.extend_from_slice(self.depend_on(others));
        }
        let (mut enabled, mut has_conditions) = (None, false);
        for lifecycle in items(block.node) {
            if self.text(lifecycle.name) != "lifecycle" {
                continue;
            }
            enabled = self.attribute(&lifecycle, "enabled");
            for check in items(lifecycle.node) {
                if check.value().is_none() {
                    has_conditions = true;
                    self.arguments(check.node, &[]);
                }
            }
        }
        self.bound.clear();

        let provider = match self.written_provider(block) {
            Some(provider) => provider,
            None => token.split('_').next().unwrap_or_default(),
        };
        let awaited = awaited.iter().map(|name| Expr::string(name, at)).collect();
        let args = vec![
            Expr::string(&name, at),
            Expr::string(token, at),
            Expr::string(provider, at),
            arguments,
            Expr::list(awaited, at),
            Expr::boolean(has_conditions, at),
        ];
        let instances = self.instances(builtin("data", args, at), repetition, enabled);
        self.define_block(&name, instances);
    }
}
