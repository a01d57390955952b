//! `lifecycle` blocks, as the options that the evaluator knows.

use super::expressions::expressions;
use super::{Item, Lowering, items};
use crate::ir::{Expr, ExprKind, Member, Mention};
use crate::model::OptionName;
use crate::source::Range;
use crate::syntax::{self, Node, children, range};

pub(super) struct Lifecycle<'t> {
    pub options: Vec<Member>,
    /// OpenTofu's condition on whether the resource exists.
    pub enabled: Option<Node<'t>>,
    /// The entries of `replace_triggered_by`.
    pub triggers: Vec<Expr>,
    // These two hold for the block, with or without instances.
    pub prevent_destroy: Option<Expr>,
    pub destroy: Option<Expr>,
}

/// The entries of a list that is written out.
fn written_entries(value: Node<'_>) -> Option<Vec<Node<'_>>> {
    let [only] = children(value)[..] else {
        return None;
    };
    let tuple = children(only)
        .into_iter()
        .find(|inner| inner.kind() == "tuple")?;
    Some(expressions(tuple).collect())
}

fn resembles_ignore_changes(name: &str) -> bool {
    OptionName::resembling(name) == Some(OptionName::IgnoreChanges)
}

impl Lowering<'_> {
    pub(super) fn lifecycle<'t>(&mut self, resource: &Item<'t>, at: Range) -> Lifecycle<'t> {
        // Terraform deletes first unless it is told otherwise.
        let mut options = vec![Member::Field(
            Expr::string("deleteBeforeReplace", at),
            Expr::boolean(true, at),
        )];
        let (mut enabled, mut prevent_destroy, mut destroy) = (None, None, None);
        let mut triggers = Vec::new();
        for block in items(resource.node) {
            if self.text(block.name) != "lifecycle" {
                continue;
            }
            for setting in items(block.node) {
                if let Some(option) = self.lifecycle_setting(&setting) {
                    options.push(option);
                }
            }
            enabled = self.attribute(&block, "enabled");
            if let Some(value) = self.attribute(&block, "replace_triggered_by") {
                self.depend_on(value);
                for entry in written_entries(value).unwrap_or(vec![value]) {
                    triggers.push(self.trigger(entry));
                }
            }
            [prevent_destroy, destroy] = ["prevent_destroy", "destroy"]
                .map(|name| Some(self.expression(self.attribute(&block, name)?)));
        }
        Lifecycle {
            options,
            enabled,
            triggers,
            prevent_destroy,
            destroy,
        }
    }

    /// Notes every `ignore_changes` in a resource, whether or not it stands where it belongs.
    pub(super) fn note_mentions(&mut self, resource: &Item<'_>) {
        syntax::walk(resource.node, |node| {
            if node.kind() == "attribute"
                && let [key, value] = children(node)[..]
                && resembles_ignore_changes(self.text(key))
            {
                self.module.mentions.push(Mention {
                    key: range(key),
                    value: range(value),
                });
            }
            matches!(node.kind(), "block" | "body")
        });
    }

    fn lifecycle_setting(&mut self, setting: &Item<'_>) -> Option<Member> {
        let value = setting.value()?;
        let (key, value) = match self.text(setting.name) {
            "prevent_destroy" => ("protect", self.expression(value)),
            "destroy" => {
                let opposite = ExprKind::Not(Box::new(self.expression(value)));
                ("retainOnDelete", Expr::new(opposite, range(value)))
            }
            "create_before_destroy" => {
                let opposite = ExprKind::Not(Box::new(self.expression(value)));
                ("deleteBeforeReplace", Expr::new(opposite, range(value)))
            }
            "ignore_changes" => ("ignoreChanges", self.paths(value)),
            // Any key but the engine's own is taken as misspelt.
            name if resembles_ignore_changes(name) => ("ignore_changes", self.paths(value)),
            _ => return None,
        };
        Some(Member::Field(Expr::string(key, range(setting.name)), value))
    }

    /// Each entry as its text. What is no list, such as `all`, is one entry.
    fn paths(&mut self, value: Node<'_>) -> Expr {
        let entries = match written_entries(value) {
            Some(entries) => entries.into_iter().map(|entry| self.path(entry)).collect(),
            None => vec![self.path(value)],
        };
        Expr::list(entries, range(value))
    }

    fn path(&mut self, entry: Node<'_>) -> Expr {
        let written = self.text(entry);
        if written.starts_with('"')
            && let Some(unquoted) = self.expression(entry).as_str()
        {
            return Expr::string(unquoted, range(entry));
        }
        Expr::string(written, range(entry))
    }
}
