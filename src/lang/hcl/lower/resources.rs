//! `resource` and `module` blocks.

use indexmap::IndexMap;

use super::{Item, Lowering, builtin, items};
use crate::ir::{
    Block, BlockKind, Declaration, Element, Expr, ExprKind, InstanceKey, Intrinsic, Member,
    Mention, Name, Pattern, Stmt,
};
use crate::model::{OptionName, Scalar};
use crate::source::Range;
use crate::syntax::{self, Node, children, range};

const META_ARGUMENTS: [&str; 8] = [
    "count",
    "for_each",
    "provider",
    "providers",
    "depends_on",
    "lifecycle",
    "provisioner",
    "connection",
];

fn field(key: &str, value: Expr) -> Member {
    Member::Field(Expr::string(key, value.range), value)
}

impl Lowering<'_> {
    /// A module call counts as a resource without a schema, so that an edit to it is listed as unchecked.
    pub(super) fn resource(
        &mut self,
        block: &Item<'_>,
        kind: BlockKind,
        token: &str,
        name_label: usize,
    ) {
        let (label, whole) = (self.label(block, name_label), range(block.node));
        let at = block
            .rest
            .get(name_label)
            .map_or(whole, |label| range(*label));
        let (count, for_each) = (
            self.attribute(block, "count"),
            self.attribute(block, "for_each"),
        );
        let string = |text: &str| Expr::string(text, at);
        let index = |holder: &str, key: &str| Expr::name(holder, at).member(string(key), at);
        let template = |parts: Vec<Expr>| Expr::new(ExprKind::Template(parts), at);
        let (name, key) = match (count, for_each) {
            (Some(_), _) => (
                template(vec![
                    string(&format!("{label}[")),
                    index("count", "index"),
                    string("]"),
                ]),
                Some(InstanceKey::Index(index("count", "index"))),
            ),
            (_, Some(_)) => (
                template(vec![
                    string(&format!("{label}[\"")),
                    index("each", "key"),
                    string("\"]"),
                ]),
                Some(InstanceKey::Text(index("each", "key"))),
            ),
            _ => (string(label), None),
        };
        let mut options = vec![field(
            "deleteBeforeReplace",
            Expr::new(ExprKind::Scalar(Scalar::Bool(true)), at),
        )];
        self.bound.extend(
            count
                .map(|_| "count".into())
                .or(for_each.map(|_| "each".into())),
        );
        let (address, mut enabled) = (format!("{token}.{label}"), None);
        for lifecycle in items(block.node)
            .iter()
            .filter(|item| self.text(item.name) == "lifecycle")
            .collect::<Vec<_>>()
        {
            options.extend(
                items(lifecycle.node)
                    .iter()
                    .filter_map(|setting| self.lifecycle_setting(setting)),
            );
            enabled = self.attribute(lifecycle, "enabled");
            let triggers = self.names_in(self.attribute(lifecycle, "replace_triggered_by"));
            self.facts
                .triggers
                .extend((!triggers.is_empty()).then(|| (address.clone(), triggers)));
        }
        self.names_in(self.attribute(block, "depends_on"));
        // A module may have a variable of that name.
        syntax::walk(block.node, |node| {
            let parts = if node.kind() == "attribute" && !matches!(kind, BlockKind::ModuleCall) {
                children(node)
            } else {
                Vec::new()
            };
            if let [key, value] = parts[..]
                && OptionName::resembling(self.text(key)) == Some(OptionName::IgnoreChanges)
            {
                self.module.mentions.push(Mention {
                    key: range(key),
                    value: range(value),
                });
            }
            matches!(node.kind(), "block" | "body")
        });
        let declaration = Declaration {
            token: token.into(),
            token_range: block.rest.first().map_or(whole, |first| Range {
                start: range(*first).start,
                ..at
            }),
            version: None,
            block: Some(Block {
                kind,
                label: label.into(),
                key,
            }),
            name,
            inputs: self.arguments(block.node, &META_ARGUMENTS),
            options: Expr::new(ExprKind::Object(options), at),
            stray_keys: Vec::new(),
        };
        self.bound.clear();
        let declared = Expr::new(ExprKind::Resource(Box::new(declaration)), whole);
        let repeated = count
            .map(|count| ("count", count))
            .or(for_each.map(|for_each| ("each", for_each)));
        let value = match repeated {
            Some((iterator, source)) => {
                let each = Expr::lambda(vec![Pattern::Name(iterator.into())], declared);
                builtin(iterator, vec![self.expression(source), each], whole)
            }
            None => match enabled {
                Some(test) => {
                    let parts = [
                        self.expression(test),
                        declared,
                        Expr::new(ExprKind::Null, whole),
                    ];
                    Expr::new(ExprKind::Conditional(Box::new(parts)), whole)
                }
                None => declared,
            },
        };
        self.define(&address, value);
        self.module
            .body
            .push(Stmt::Expr(Expr::name(&address, whole)));
    }

    /// The local name of a resource's provider, which is the start of its type unless the block says otherwise.
    pub(super) fn provider(&self, block: &Item<'_>, token: &str) -> Name {
        let name = match self.attribute(block, "provider") {
            Some(provider) => self.text(provider).trim_matches('"').split('.').next(),
            None => token.split('_').next(),
        };
        name.unwrap_or_default().into()
    }

    /// The module's names that an expression mentions. The block that is being lowered depends on them.
    fn names_in(&mut self, value: Option<Node<'_>>) -> Vec<String> {
        let before = self.mentioned.len();
        if let Some(value) = value {
            self.expression(value);
        }
        self.mentioned[before..].to_vec()
    }

    fn lifecycle_setting(&mut self, setting: &Item<'_>) -> Option<Member> {
        let (name, value) = (self.text(setting.name), setting.value()?);
        let (key, value) = match name {
            "prevent_destroy" => ("protect", self.expression(value)),
            "create_before_destroy" => (
                "deleteBeforeReplace",
                Expr::new(
                    ExprKind::Not(Box::new(self.expression(value))),
                    range(value),
                ),
            ),
            _ if OptionName::resembling(name) == Some(OptionName::IgnoreChanges) => {
                // Any key but the engine's own is taken as misspelt.
                (
                    if name == "ignore_changes" {
                        "ignoreChanges"
                    } else {
                        "ignore_changes"
                    },
                    self.paths(value),
                )
            }
            _ => return None,
        };
        Some(Member::Field(Expr::string(key, range(setting.name)), value))
    }

    /// Each entry as its text. What is no list, such as `all`, is one entry.
    fn paths(&mut self, value: Node<'_>) -> Expr {
        let tuple = match children(value)[..] {
            [only] => children(only)
                .into_iter()
                .find(|inner| inner.kind() == "tuple"),
            _ => None,
        };
        let mut entry = |node: Node<'_>| {
            let quoted = self
                .text(node)
                .starts_with('"')
                .then(|| self.expression(node));
            Expr::string(
                quoted
                    .as_ref()
                    .and_then(Expr::as_str)
                    .unwrap_or(self.text(node)),
                range(node),
            )
        };
        let entries: Vec<Expr> = match tuple {
            Some(tuple) => children(tuple)
                .into_iter()
                .filter(|child| child.kind() == "expression")
                .map(entry)
                .collect(),
            None => vec![entry(value)],
        };
        Expr::new(
            ExprKind::List(entries.into_iter().map(Element::Single).collect()),
            range(value),
        )
    }

    /// The attributes of a block, and its nested blocks as a list for each name.
    pub(super) fn arguments(&mut self, block: Node<'_>, left_out: &[&str]) -> Expr {
        let mut members = Vec::new();
        let mut blocks: IndexMap<&str, (Range, Vec<Element>)> = IndexMap::new();
        if self.nesting.enter(range(block)) {
            for item in items(block) {
                let (name, at) = (self.text(item.name), range(item.name));
                match item.value() {
                    _ if left_out.contains(&name) => {}
                    Some(value) => members.push(Member::Field(
                        Expr::string(name, at),
                        self.expression(value),
                    )),
                    None if name == "dynamic" => {
                        let entries = Element::Spread(self.dynamic(&item));
                        blocks
                            .entry(self.label(&item, 0))
                            .or_insert((at, Vec::new()))
                            .1
                            .push(entries);
                    }
                    None => {
                        let entry = Element::Single(self.arguments(item.node, &[]));
                        blocks.entry(name).or_insert((at, Vec::new())).1.push(entry);
                    }
                }
            }
            self.nesting.leave();
        }
        let list = |(name, (at, entries))| {
            Member::Field(
                Expr::string(name, at),
                Expr::new(ExprKind::List(entries), at),
            )
        };
        members.extend(blocks.into_iter().map(list));
        Expr::new(ExprKind::Object(members), range(block))
    }

    fn dynamic(&mut self, block: &Item<'_>) -> Expr {
        let at = range(block.node);
        let content = items(block.node)
            .into_iter()
            .find(|item| self.text(item.name) == "content");
        let (Some(source), Some(content)) = (self.attribute(block, "for_each"), content) else {
            return Expr::skipped(at);
        };
        let iterator = self
            .attribute(block, "iterator")
            .map_or(self.label(block, 0), |name| self.text(name));
        let entries = builtin("entries", vec![self.expression(source)], at);
        self.bound.push(iterator.into());
        let body = self.arguments(content.node, &[]);
        self.bound.pop();
        entries.intrinsic(
            Intrinsic::Map,
            vec![Expr::lambda(vec![Pattern::Name(iterator.into())], body)],
            at,
        )
    }
}
