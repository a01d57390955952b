//! Terragrunt's files.

use super::{HOW_STATE_IS_KEPT, Item, Lowering, builtin, items};
use crate::ir::{Expr, ExprKind, Member};
use crate::source::Range;
use crate::syntax::range;

/// They change neither what is deployed nor where.
const WITHOUT_EFFECT: [&str; 9] = [
    "dependencies",
    "download_dir",
    "errors",
    "prevent_destroy",
    "retry_max_attempts",
    "retry_sleep_interval_sec",
    "retryable_errors",
    "terraform_version_constraint",
    "terragrunt_version_constraint",
];

#[derive(Debug, Default)]
pub struct WrapperFacts {
    pub source: Option<Expr>,
    pub inputs: Option<Expr>,
    pub includes: Vec<Include>,
    /// The `config_path` of each.
    pub dependencies: Vec<Expr>,
    pub remote_state: Option<Expr>,
    pub extra_arguments: Vec<Expr>,
    pub generated: Vec<Expr>,
    /// Every other setting, such as a hook or a role.
    pub others: Vec<Expr>,
}

#[derive(Debug)]
pub struct Include {
    pub label: String,
    pub path: Expr,
    pub merge: Merge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    None,
    Shallow,
    Deep,
}

fn object(fields: impl IntoIterator<Item = (String, Expr)>, at: Range) -> Expr {
    let field = |(key, value): (String, Expr)| Member::Field(Expr::string(&key, at), value);
    Expr::new(
        ExprKind::Object(fields.into_iter().map(field).collect()),
        at,
    )
}

impl Lowering<'_> {
    pub(super) fn wrapper(&mut self, top: &[Item<'_>]) {
        let (mut facts, mut locals) = (WrapperFacts::default(), Vec::new());
        for item in top {
            match self.text(item.name) {
                "locals" => {
                    let names = items(item.node).into_iter();
                    locals.extend(names.map(|local| self.text(local.name).to_owned()));
                    self.locals(item);
                }
                "inputs" => facts.inputs = Some(self.setting(item)),
                "include" => facts.includes.extend(self.include(item)),
                "dependency" => facts.dependencies.extend(self.dependency(item)),
                "terraform" => self.terraform_settings(item, &mut facts),
                "remote_state" => facts.remote_state = Some(self.remote_state(item)),
                "generate" => facts.generated.push(self.setting(item)),
                "feature" => {
                    let flag = Expr::opaque("feature", vec![self.setting(item)], range(item.name));
                    self.define(&format!("feature.{}", self.label(item, 0)), flag);
                }
                name if WITHOUT_EFFECT.contains(&name) => {}
                _ => facts.others.push(self.named_setting(item)),
            }
        }
        let at = Range::default();
        let local = |name: &String| (name.clone(), Expr::name(&format!("local.{name}"), at));
        self.define("local", object(locals.iter().map(local), at));
        self.facts.wrapper = facts;
    }

    /// Most may be written as an attribute or as a block.
    fn setting(&mut self, item: &Item<'_>) -> Expr {
        match item.value() {
            Some(value) => self.expression(value),
            None => self.arguments(item.node, &[]),
        }
    }

    fn named_setting(&mut self, item: &Item<'_>) -> Expr {
        let name = self.text(item.name).to_owned();
        object([(name, self.setting(item))], range(item.name))
    }

    fn include(&mut self, block: &Item<'_>) -> Option<Include> {
        let (label, at) = (self.label(block, 0), range(block.name));
        let written = self.attribute(block, "path")?;
        if label.is_empty() {
            for part in ["locals", "inputs"] {
                let whole = builtin("included", vec![self.expression(written)], at);
                self.define(
                    &format!("include.{part}"),
                    whole.member(Expr::string(part, at), at),
                );
            }
        } else {
            let whole = builtin("included", vec![self.expression(written)], at);
            self.define(&format!("include.{label}"), whole);
        }
        let strategy = self.attribute(block, "merge_strategy");
        Some(Include {
            label: label.to_owned(),
            path: self.expression(written),
            merge: match strategy.map(|strategy| self.text(strategy).trim_matches('"')) {
                Some("no_merge") => Merge::None,
                Some("deep") => Merge::Deep,
                _ => Merge::Shallow,
            },
        })
    }

    /// Its outputs come from the other unit's state.
    fn dependency(&mut self, block: &Item<'_>) -> Option<Expr> {
        let path = self.attribute(block, "config_path")?;
        let outputs = builtin("dependency", vec![self.expression(path)], range(block.name));
        self.define(&format!("dependency.{}", self.label(block, 0)), outputs);
        Some(self.expression(path))
    }

    fn terraform_settings(&mut self, block: &Item<'_>, facts: &mut WrapperFacts) {
        for item in items(block.node) {
            match self.text(item.name) {
                "source" => facts.source = Some(self.setting(&item)),
                "extra_arguments" => facts.extra_arguments.push(self.setting(&item)),
                _ => facts.others.push(self.named_setting(&item)),
            }
        }
    }

    /// Without the settings that leave the state where it is.
    fn remote_state(&mut self, item: &Item<'_>) -> Expr {
        let mut state = self.setting(item);
        let ExprKind::Object(settings) = &mut state.kind else {
            return state;
        };
        for setting in settings {
            if let Member::Field(key, value) = setting
                && key.as_str() == Some("config")
                && let ExprKind::Object(config) = &mut value.kind
            {
                config.retain(|member| match member {
                    Member::Field(key, _) => !key
                        .as_str()
                        .is_some_and(|key| HOW_STATE_IS_KEPT.contains(&key)),
                    _ => true,
                });
            }
        }
        state
    }
}
