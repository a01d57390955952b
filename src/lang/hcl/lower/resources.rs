//! `resource` and `module` blocks, and the meta-arguments that say how many instances they have.

use super::{BlockFacts, Item, Lowering, builtin};
use crate::ir::{
    Block, BlockKind, Declaration, Expr, ExprKind, InstanceKey, Member, Name, Pattern, Stmt,
};
use crate::model::{self, BlockName};
use crate::source::Range;
use crate::syntax::{Node, range};

pub(super) const META_ARGUMENTS: [&str; 8] = [
    "count",
    "for_each",
    "provider",
    "providers",
    "depends_on",
    "lifecycle",
    "provisioner",
    "connection",
];

/// The meta-argument that gives a block several instances, with its value.
#[derive(Clone, Copy)]
pub(super) enum Repetition<'t> {
    Count(Node<'t>),
    ForEach(Node<'t>),
}

impl<'t> Repetition<'t> {
    /// The name that it binds in the block, which is also that of the builtin that makes the instances.
    pub fn iterator(self) -> &'static str {
        match self {
            Self::Count(_) => "count",
            Self::ForEach(_) => "each",
        }
    }

    pub fn source(self) -> Node<'t> {
        match self {
            Self::Count(source) | Self::ForEach(source) => source,
        }
    }
}

/// Such as `jobs[0]`, and the key in it.
fn instance_name(
    label: &str,
    repetition: Option<Repetition<'_>>,
    at: Range,
) -> (Expr, Option<InstanceKey>) {
    let string = |text: &str| Expr::string(text, at);
    let index = || Expr::name("count", at).member(string("index"), at);
    let key = || Expr::name("each", at).member(string("key"), at);
    let (parts, key) = match repetition {
        Some(Repetition::Count(_)) => (
            vec![string(&format!("{label}[")), index(), string("]")],
            InstanceKey::Index(index()),
        ),
        Some(Repetition::ForEach(_)) => (
            vec![string(&format!("{label}[\"")), key(), string("\"]")],
            InstanceKey::Text(key()),
        ),
        None => return (string(label), None),
    };
    (Expr::new(ExprKind::Template(parts), at), Some(key))
}

impl<'a> Lowering<'a> {
    /// A module call that cannot be followed counts as a resource without a schema.
    pub(super) fn resource(
        &mut self,
        block: &Item<'_>,
        kind: BlockKind,
        token: &str,
        name_label: usize,
    ) {
        let label = self.label(block, name_label);
        let address = format!("{token}.{label}");
        let whole = range(block.node);
        let at = block
            .rest
            .get(name_label)
            .map_or(whole, |label| range(*label));
        let token_range = block.rest.first().map_or(whole, |first| Range {
            start: range(*first).start,
            ..at
        });

        let repetition = self.repetition(block);
        if let Some(repetition) = repetition {
            self.bound.push(repetition.iterator().into());
        }
        let lifecycle = self.lifecycle(block, at);
        if let Some(others) = self.attribute(block, "depends_on") {
            self.depend_on(others);
        }
        // A module may have a variable that is named like the option.
        if !matches!(kind, BlockKind::ModuleCall) {
            self.note_mentions(block);
        }
        let (name, key) = instance_name(label, repetition, at);
        let mut inputs = self.arguments(block.node, &META_ARGUMENTS);
        if let (BlockKind::ModuleCall, ExprKind::Object(members)) = (&kind, &mut inputs.kind) {
            let providers = builtin("providers", vec![Expr::string(label, at)], at);
            members.push(Member::Field(Expr::string("providers", at), providers));
        }
        let provider = match self.written_provider(block) {
            Some(provider) => Expr::string(provider, at),
            None => Expr::new(ExprKind::Null, at),
        };
        let declaration = Declaration {
            token: token.into(),
            token_range,
            version: None,
            block: Some(Block {
                kind,
                label: label.into(),
                key,
            }),
            name,
            inputs,
            options: Expr::new(ExprKind::Object(lifecycle.options), at),
            stray_keys: Vec::new(),
        };
        self.bound.clear();

        let declared = Expr::new(ExprKind::Resource(Box::new(declaration)), whole);
        // The triggers come first, so that what they name is declared earlier.
        let args = vec![Expr::list(lifecycle.triggers, at), provider, declared];
        let instance = builtin("instance", args, whole);
        let instances = self.instances(instance, repetition, lifecycle.enabled);
        self.facts.blocks.push(BlockFacts {
            name: BlockName {
                calls: Vec::new(),
                token: token.into(),
                label: label.into(),
            },
            at: token_range,
            repetition: match repetition {
                None => model::Repetition::Single,
                Some(Repetition::Count(_)) => model::Repetition::Count,
                Some(Repetition::ForEach(_)) => model::Repetition::ForEach,
            },
            prevent_destroy: lifecycle.prevent_destroy,
            destroy: lifecycle.destroy,
        });
        self.define(&address, instances);
        let read = Expr::name(&address, whole);
        self.module.body.push(Stmt::Expr(read));
    }

    /// Such as `aws.us`.
    pub(super) fn written_provider(&self, block: &Item<'_>) -> Option<&'a str> {
        let provider = self.attribute(block, "provider")?;
        Some(self.text(provider).trim_matches('"'))
    }

    pub(super) fn repetition<'t>(&self, block: &Item<'t>) -> Option<Repetition<'t>> {
        match self.attribute(block, "count") {
            Some(count) => Some(Repetition::Count(count)),
            None => self.attribute(block, "for_each").map(Repetition::ForEach),
        }
    }

    /// What the block's name stands for: all its instances, its only one, or null.
    pub(super) fn instances(
        &mut self,
        declared: Expr,
        repetition: Option<Repetition<'_>>,
        enabled: Option<Node<'_>>,
    ) -> Expr {
        let at = declared.range;
        if let Some(repetition) = repetition {
            let iterator = repetition.iterator();
            let source = self.expression(repetition.source());
            let each = Expr::lambda(vec![Pattern::Name(iterator.into())], declared);
            return builtin(iterator, vec![source, each], at);
        }
        let Some(test) = enabled else {
            return declared;
        };
        let parts = [
            self.expression(test),
            declared,
            Expr::new(ExprKind::Null, at),
        ];
        Expr::new(ExprKind::Conditional(Box::new(parts)), at)
    }

    /// The local name of a resource's provider, which is the start of its type unless the block says otherwise.
    pub(super) fn provider(&self, block: &Item<'_>, token: &str) -> Name {
        let name = match self.written_provider(block) {
            Some(provider) => provider.split('.').next(),
            None => token.split('_').next(),
        };
        name.unwrap_or_default().into()
    }

    /// Makes the block that is being lowered depend on the module's names in an expression, and gives them.
    pub(super) fn depend_on(&mut self, value: Node<'_>) -> &[String] {
        let before = self.mentioned.len();
        self.expression(value);
        &self.mentioned[before..]
    }
}
