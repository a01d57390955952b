//! `module` blocks and references to their outputs, in the form in which a call is followed.

use super::expressions::key_and_value;
use super::resources::{META_ARGUMENTS, Repetition};
use super::{Item, Lowering, builtin, items};
use crate::ir::{Expr, ExprKind};
use crate::source::Range;
use crate::syntax::{self, Node, range};

/// Any part may be missing from a block in an override file.
#[derive(Debug)]
pub struct CallFacts {
    pub label: String,
    pub at: Range,
    /// `None` inside for one that is computed.
    pub source: Option<(Option<String>, Range)>,
    pub version: Option<String>,
    pub expansion: Option<(Expansion, Argument)>,
    pub arguments: Vec<(String, Argument)>,
    /// Each name in the module, with the caller's for it.
    pub providers: Option<Vec<(String, String)>>,
    pub depends_on: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    Count,
    ForEach,
    /// OpenTofu's `enabled`, as a count of one or none.
    Enabled,
}

#[derive(Debug)]
pub struct Argument {
    pub value: Expr,
    /// The names of the calling module that it mentions.
    pub mentions: Vec<String>,
}

impl Lowering<'_> {
    pub(super) fn module_call(&mut self, block: &Item<'_>) {
        let repetition = self.repetition(block);
        let expansion = match repetition {
            Some(Repetition::Count(count)) => Some((Expansion::Count, self.argument(count))),
            Some(Repetition::ForEach(each)) => Some((Expansion::ForEach, self.argument(each))),
            None => self.enabled(block).map(|count| (Expansion::Enabled, count)),
        };
        // An override's arguments see the iterator of the block that it changes.
        self.bound.extend(["count".into(), "each".into()]);
        let mut arguments = Vec::new();
        for item in items(block.node) {
            let name = self.text(item.name);
            let is_meta = META_ARGUMENTS.contains(&name) || matches!(name, "source" | "version");
            if let Some(value) = item.value().filter(|_| !is_meta) {
                arguments.push((name.to_owned(), self.argument(value)));
            }
        }
        self.bound.clear();
        let [source, version] = ["source", "version"].map(|name| {
            let value = self.attribute(block, name)?;
            let text = self.argument(value).value.as_str().map(str::to_owned);
            Some((text, range(value)))
        });
        let depends_on = self.attribute(block, "depends_on");
        let call = CallFacts {
            label: self.label(block, 0).to_owned(),
            at: range(block.rest.first().copied().unwrap_or(block.name)),
            source,
            version: version.map(|(text, _)| text.unwrap_or_else(|| "computed".to_owned())),
            expansion,
            arguments,
            providers: self
                .attribute(block, "providers")
                .map(|map| self.provider_pairs(map)),
            depends_on: depends_on.map_or(Vec::new(), |others| self.argument(others).mentions),
        };
        self.facts.calls.push(call);
    }

    fn argument(&mut self, value: Node<'_>) -> Argument {
        self.mentioned.clear();
        Argument {
            value: self.expression(value),
            mentions: std::mem::take(&mut self.mentioned),
        }
    }

    fn enabled(&mut self, block: &Item<'_>) -> Option<Argument> {
        let mut nested = items(block.node).into_iter();
        let lifecycle = nested.find(|item| self.text(item.name) == "lifecycle")?;
        let Argument { value, mentions } = self.argument(self.attribute(&lifecycle, "enabled")?);
        let at = value.range;
        let parts = [value, Expr::number(1.0, at), Expr::number(0.0, at)];
        let value = Expr::new(ExprKind::Conditional(Box::new(parts)), at);
        Some(Argument { value, mentions })
    }

    fn provider_pairs(&self, map: Node<'_>) -> Vec<(String, String)> {
        let mut pairs = Vec::new();
        let name = |node| self.text(node).trim_matches('"').to_owned();
        syntax::walk(map, |node| {
            let pair = key_and_value(node);
            pairs.extend(pair.map(|(inner, outer)| (name(inner), name(outer))));
            pair.is_none()
        });
        pairs
    }

    /// For `module.name` and the steps after it. Gives the term and the number of steps that it takes.
    ///
    /// Only the output that is asked for is evaluated, since two calls may each use an output of the other.
    pub(super) fn call_outputs(
        &mut self,
        name: &str,
        steps: &[Node<'_>],
        at: Range,
    ) -> (Expr, usize) {
        let kind = |nth: usize| steps.get(nth).map(|step| step.kind());
        let key = match steps.first() {
            Some(step) if step.kind() == "index" => Some(self.key_of_step(*step)),
            _ => None,
        };
        let is_splat = matches!(kind(0), Some("full_splat" | "attr_splat"));
        let position = usize::from(key.is_some() || is_splat);
        let output = steps.get(position).filter(|step| step.kind() == "get_attr");
        let output = output.map(|step| self.text(*step).trim_start_matches('.').trim());
        let is_written_out = |key: &Expr| matches!(key.kind, ExprKind::Scalar(_));
        self.mentioned.push(match output {
            Some(output) if !is_splat && key.as_ref().is_none_or(is_written_out) => {
                format!("{name}.{output}")
            }
            _ => name.to_owned(),
        });
        let used = usize::from(key.is_some());
        let output = output.map_or(Expr::new(ExprKind::Null, at), |name| Expr::string(name, at));
        let args = [Expr::string(name, at), output].into_iter().chain(key);
        (builtin("outputs", args.collect(), at), used)
    }
}
