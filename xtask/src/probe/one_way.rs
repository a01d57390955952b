//! Holds the rows of `rules/facts/one-way.tsv` against what a provider plans.

use pulint::schema::facts::{OneWay, Outcome};
use serde_json::Value;

use super::experiment::{Base, Experiment, Route};
use super::tree::{Kind, with};

impl<'a> Experiment<'a, '_> {
    /// Whether the plans replace for the row's way if the row says so, and not for the way back. `None` if one fails.
    pub fn confirms(&mut self, rule: &OneWay) -> Option<bool> {
        let mut base = self.first_base()?;
        let mut route: Route<'a> = Vec::new();
        for name in rule.path.0.iter().filter_map(|step| step.as_key()) {
            let node = route
                .last()
                .map_or(self.root, |last| *last)
                .settable()
                .find(|node| node.name == name)?;
            route.push(node);
            if !node.is_leaf() {
                base = self.base_with_block(&base, &route)?;
            }
        }
        let is_text = route.last()?.kind == Kind::String;
        let mut deployed = |example: &str| -> Option<Base> {
            let parsed = serde_json::from_str::<Value>(example).ok();
            let value = parsed
                .filter(|value| !is_text || value.is_array())
                .unwrap_or_else(|| example.into());
            self.base(with(&base.config, &route, &value)?)
        };
        let [from, to] = rule.example?;
        let (from, to) = (deployed(from)?, deployed(to)?);
        let (forth, back) = (
            self.replaces(&from, &to, &route)?,
            self.replaces(&to, &from, &route)?,
        );
        Some(forth == matches!(rule.outcome, Outcome::Replaces | Outcome::MayReplace) && !back)
    }
}
