//! Chooses the aliases that may keep a renamed resource, for the languages that declare resources by calls.

use crate::ir::{Cure, Declared, Insertion, Renaming};
use crate::model::{Address, Name, Parent};
use crate::source::{SourceFile, Span};
use crate::syntax::layout::Trees;
use crate::syntax::{self, Node, Tree};

/// Each part is code, and one that is `None` did not change.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Alias {
    pub name: Option<String>,
    pub token: Option<String>,
    pub parent: Option<EarlierParent>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum EarlierParent {
    Root,
    Code(String),
    /// The end of its URN, after the project, as a string literal.
    Urn(String),
}

/// Where a constructor takes its options.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signature {
    /// After a name and inputs.
    Resource,
    /// After a name alone, as some components do.
    WithoutInputs,
    /// After a type, a name and inputs, as the SDK's base classes do.
    Base,
}

pub(super) struct Call<'t> {
    pub file: &'t SourceFile,
    pub root: Node<'t>,
    /// The whole call.
    pub node: Node<'t>,
    pub arguments: Node<'t>,
}

impl Call<'_> {
    pub fn text(&self, node: Node<'_>) -> &str {
        self.file.slice(syntax::range(node))
    }
}

pub(super) trait AliasSyntax {
    /// The kinds of node that call something.
    const CALLS: &'static [&'static str];

    /// Whether it calls the constructor of a base class.
    fn is_of_base(call: &Call<'_>) -> bool;

    fn name<'t>(call: &Call<'t>) -> Option<Node<'t>>;

    /// The `parent` among options that are written out.
    fn parent<'t>(call: &Call<'t>) -> Option<Node<'t>>;

    fn add(call: &Call<'_>, signature: Signature, aliases: &[Alias]) -> Option<Vec<Insertion>>;
}

/// A JSON string is a string in these languages too.
fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn parse(span: &Span, trees: &Trees) -> Option<Tree> {
    trees.of(&span.file, super::grammar_of(span.path()))
}

fn call_at<'t, S: AliasSyntax>(tree: &'t Tree, span: &'t Span) -> Option<Call<'t>> {
    let root = tree.root_node();
    let mut node =
        root.descendant_for_byte_range(span.range.start as usize, span.range.end as usize)?;
    while !S::CALLS.contains(&node.kind()) {
        node = node.parent()?;
    }
    Some(Call {
        file: &span.file,
        root,
        node,
        arguments: node.child_by_field_name("arguments").or_else(|| {
            syntax::children(node)
                .into_iter()
                .find(|child| child.kind() == "argument_list")
        })?,
    })
}

/// What a call says, as code that can be written again.
#[derive(Default)]
struct Written {
    name: Option<String>,
    parent: Option<String>,
    is_of_base: bool,
}

fn read<S: AliasSyntax>(trees: &Trees, span: &Span) -> Option<Written> {
    let tree = parse(span, trees)?;
    let call = call_at::<S>(&tree, span)?;
    let code = |node: Node<'_>| call.text(node).replace("\r\n", "\n");
    Some(Written {
        name: S::name(&call).map(code),
        parent: S::parent(&call).map(code),
        is_of_base: S::is_of_base(&call),
    })
}

/// The call that makes the resource, which for a class of the program's own is not the one that declares it.
fn construction<'d, S: AliasSyntax>(
    trees: &Trees,
    declared: &'d Declared,
) -> Option<(&'d Span, Written)> {
    for span in [&declared.code]
        .into_iter()
        .chain(declared.callers.iter().rev())
    {
        if span.text().is_empty() {
            continue;
        }
        let written = read::<S>(trees, span)?;
        if !written.is_of_base {
            return Some((span, written));
        }
    }
    None
}

fn cure<S: AliasSyntax>(
    trees: &Trees,
    span: &Span,
    signature: Signature,
    aliases: &[Alias],
) -> Option<Cure> {
    let tree = parse(span, trees)?;
    let call = call_at::<S>(&tree, span)?;
    let site = span.file.span(syntax::range(call.node));
    Some(Cure::of_code(&site, S::add(&call, signature, aliases)?))
}

fn name_of(address: &Address) -> Option<&Name> {
    match address {
        Address::Urn { name, .. } => Some(name),
        Address::Block { .. } => None,
    }
}

/// The types of an address's ancestors, as a URN has them.
pub(super) fn lineage(parents: &[Parent]) -> Option<String> {
    let mut types = Vec::new();
    for parent in parents {
        match parent {
            Parent::Type(token) => types.push(&**token),
            Parent::Unknown => return None,
        }
    }
    Some(types.join("$"))
}

/// One resource in both versions.
struct Change<'a> {
    from: &'a Address,
    old: Option<&'a Declared>,
    new: &'a Declared,
}

/// The ways to name the earlier parent. A URN holds only the types of ancestors, so any name will do for it.
fn parents(change: &Change<'_>, old: &Written, is_covered: bool) -> Vec<Option<EarlierParent>> {
    let earlier = change.from.parents();
    if earlier == change.new.address.parents() {
        return vec![None];
    }
    if earlier.is_empty() {
        return vec![Some(EarlierParent::Root)];
    }
    let mut parents = Vec::from_iter(is_covered.then_some(None));
    parents.extend(
        old.parent
            .clone()
            .map(|code| Some(EarlierParent::Code(code))),
    );
    parents.extend(
        lineage(earlier)
            .map(|types| Some(EarlierParent::Urn(literal(&format!("::{types}::parent"))))),
    );
    parents
}

/// `changes` are those of one call, in each stack and each round of a loop.
fn cures_of_call<S: AliasSyntax>(
    trees: &Trees,
    changes: &[Change<'_>],
    has_twins: bool,
    is_covered: bool,
) -> Vec<Cure> {
    let Some(first) = changes.first() else {
        return Vec::new();
    };
    let Some((site, new)) = construction::<S>(trees, first.new) else {
        return Vec::new();
    };
    let old = first
        .old
        .and_then(|old| construction::<S>(trees, old))
        .map(|(_, written)| written)
        .unwrap_or_default();
    let mut namings: Vec<Vec<Option<String>>> = Vec::new();
    if changes
        .iter()
        .all(|change| name_of(change.from) == name_of(&change.new.address))
    {
        namings.push(vec![None]);
    } else {
        // The old expression also holds in a loop, and in the stacks that are not seen.
        if old.name.is_some() && old.name != new.name {
            namings.push(vec![old.name.clone()]);
        }
        let known = |change: &Change<'_>| Some(Some(literal(name_of(change.from)?.as_str()?)));
        // Every other resource that the code makes would claim a literal name too.
        let is_shared = changes.iter().any(|change| change.new.is_shared);
        if !has_twins
            && !is_shared
            && let Some(mut names) = changes.iter().map(known).collect::<Option<Vec<_>>>()
        {
            names.sort();
            names.dedup();
            namings.push(names);
        }
    }
    namings.dedup();
    let mut cures = Vec::new();
    let has_own_class = *site != first.new.code;
    if first.from.token() != first.new.address.token() {
        let token = Some(literal(first.from.token()));
        let alias = Alias {
            token,
            ..Alias::default()
        };
        cures.extend(
            cure::<S>(trees, &first.new.code, Signature::Base, &[alias]).filter(|_| has_own_class),
        );
        return cures;
    }
    for names in namings {
        for parent in parents(first, &old, is_covered) {
            let alias = |name: &Option<String>| Alias {
                name: name.clone(),
                token: None,
                parent: parent.clone(),
            };
            let aliases: Vec<Alias> = names.iter().map(alias).collect();
            if aliases == [Alias::default()] {
                continue;
            }
            cures.extend(cure::<S>(trees, site, Signature::Resource, &aliases));
            if has_own_class {
                cures.extend(cure::<S>(trees, site, Signature::WithoutInputs, &aliases));
            }
        }
    }
    cures
}

/// An alias on a component comes first, since its children inherit it.
pub(super) fn cures<S: AliasSyntax>(renamings: &[&Renaming], trees: &Trees) -> Vec<Cure> {
    let has_twins = renamings.iter().any(|renaming| renaming.has_twins);
    let depth = renamings
        .iter()
        .map(|renaming| renaming.around.len())
        .min()
        .unwrap_or(0);
    let mut cures = Vec::new();
    for level in (0..depth).rev() {
        let mut changes = Vec::new();
        for renaming in renamings {
            let [old, new] = &renaming.around[level];
            changes.push(Change {
                from: &old.address,
                old: Some(old),
                new,
            });
        }
        cures.extend(cures_of_call::<S>(
            trees,
            &changes,
            has_twins,
            level + 1 < depth,
        ));
    }
    let mut changes = Vec::new();
    for renaming in renamings {
        changes.push(Change {
            from: &renaming.from,
            old: renaming.old.as_ref(),
            new: &renaming.new,
        });
    }
    cures.extend(cures_of_call::<S>(trees, &changes, has_twins, depth > 0));
    cures
}
