//! Pairs resources as URNs do: by type, the types of the parents and the logical name, then by aliases.

use rustc_hash::FxHashMap;

use super::earlier::{Earlier, parent_types};
use crate::model::{Kind, Program, Reason, Resource, Role, Symbol, TextPart, Unchecked, Value};

type Identity = (String, Symbol, bool);

/// Comparing every old resource with every new one is quadratic.
pub(super) const MAX_CANDIDATES: usize = 200;

pub struct Pairing {
    /// For each new resource, the index of the earlier one.
    pub old_of: Vec<Option<usize>>,
    /// Earlier resources that are paired, or that may be.
    pub is_claimed: Vec<bool>,
    pub(super) is_ambiguous: Vec<bool>,
    pub unchecked: Vec<Unchecked>,
}

pub(super) fn is_deployed(resource: &Resource) -> bool {
    resource.role != Role::TransformTarget && !resource.is_double
}

fn identity(parents: &str, token: &str, name: &Value, is_speculative: bool) -> Identity {
    (
        format!("{parents}{token}"),
        name.fingerprint(),
        is_speculative,
    )
}

fn text_parts(name: &Value) -> Option<Vec<TextPart>> {
    match &name.kind {
        Kind::Text(parts) => Some(parts.to_vec()),
        _ => Some(vec![TextPart::Literal(name.as_str()?.into())]),
    }
}

/// A child whose name starts with its parent's follows the parent's alias.
fn inherited_name(child: &Value, parent: &Value, old_parent: &Value) -> Option<Value> {
    let mut parts = text_parts(child)?;
    let TextPart::Literal(first) = parts.first_mut()? else {
        return None;
    };
    *first = format!(
        "{}{}",
        old_parent.as_str()?,
        first.strip_prefix(parent.as_str()?)?
    )
    .into();
    Some(match &parts[..] {
        [TextPart::Literal(whole)] => Value::from_json(&(**whole).into(), &child.span),
        _ => Value {
            kind: Kind::Text(parts.into()),
            span: child.span.clone(),
        },
    })
}

pub fn pair(old: &[Earlier<'_>], new: &Program) -> Pairing {
    let mut old_by_identity: FxHashMap<Identity, Vec<usize>> = FxHashMap::default();
    for (index, earlier) in old
        .iter()
        .enumerate()
        .filter(|(_, earlier)| earlier.resource.is_none_or(is_deployed))
    {
        let is_speculative = earlier
            .resource
            .is_some_and(|resource| resource.is_speculative);
        old_by_identity
            .entry(identity(
                &earlier.parents,
                &earlier.token,
                &earlier.name,
                is_speculative,
            ))
            .or_default()
            .push(index);
    }
    let identities: Vec<Identity> = new
        .resources
        .iter()
        .map(|own| {
            identity(
                &parent_types(new, own),
                own.token(),
                &own.name,
                own.is_speculative,
            )
        })
        .collect();
    let mut new_by_identity: FxHashMap<&Identity, Vec<usize>> = FxHashMap::default();
    let deployed = || {
        new.resources
            .iter()
            .enumerate()
            .filter(|(_, resource)| is_deployed(resource))
    };
    deployed().for_each(|(index, _)| {
        new_by_identity
            .entry(&identities[index])
            .or_default()
            .push(index)
    });
    let count = new.resources.len();
    let mut pairing = Pairing {
        old_of: vec![None; count],
        is_claimed: vec![false; old.len()],
        is_ambiguous: vec![false; count],
        unchecked: Vec::new(),
    };
    for (index, resource) in deployed() {
        let by_alias = || {
            let aliases = pairing.aliases(old, new, resource);
            aliases
                .iter()
                .filter(|alias| !new_by_identity.contains_key(alias))
                .find_map(|alias| old_by_identity.get(alias))
        };
        if let Some(candidates) = old_by_identity.get(&identities[index]).or_else(by_alias) {
            candidates
                .iter()
                .for_each(|candidate| pairing.is_claimed[*candidate] = true);
            pairing.choose(
                old,
                new,
                index,
                candidates,
                &new_by_identity[&identities[index]],
            );
        }
    }
    pairing
}

impl Pairing {
    /// The identities that the resource had before, by its own aliases, its SDK's and its parent's.
    fn aliases(&self, old: &[Earlier<'_>], new: &Program, resource: &Resource) -> Vec<Identity> {
        let own_parents = parent_types(new, resource);
        let mut forms = vec![(
            own_parents.clone(),
            resource.token().to_owned(),
            resource.name.clone(),
        )];
        let sdk_aliases = resource
            .found()
            .into_iter()
            .flat_map(|found| &found.schema.aliases);
        forms.extend(
            sdk_aliases.map(|token| (own_parents.clone(), token.clone(), resource.name.clone())),
        );
        for alias in &resource.options.aliases {
            let (token, name) = (
                alias.token.as_deref().unwrap_or(resource.token()),
                alias.name.as_ref().unwrap_or(&resource.name),
            );
            let of_any_parent = old.iter().filter(|earlier| {
                alias.changes_parent && earlier.token == token && earlier.name.is_same_as(name)
            });
            let parents = of_any_parent
                .map(|earlier| earlier.parents.clone())
                .chain([own_parents.clone()]);
            forms.extend(parents.map(|parents| (parents, token.to_owned(), name.clone())));
        }
        if let Some((parent, old_parent)) = resource
            .parent
            .and_then(|parent| Some((&new.resources[parent], &old[self.old_of[parent]?])))
        {
            let inherit = |(_, token, name): &(String, String, Value)| {
                let name = inherited_name(name, &parent.name, &old_parent.name)
                    .unwrap_or_else(|| name.clone());
                (
                    format!("{}{}$", old_parent.parents, old_parent.token),
                    token.clone(),
                    name,
                )
            };
            forms.extend(forms.iter().map(inherit).collect::<Vec<_>>());
        }
        forms
            .iter()
            .map(|(parents, token, name)| identity(parents, token, name, resource.is_speculative))
            .collect()
    }

    /// `rivals` are the new resources that share the identity, this one among them.
    fn choose(
        &mut self,
        old: &[Earlier<'_>],
        new: &Program,
        index: usize,
        candidates: &[usize],
        rivals: &[usize],
    ) {
        let resource = &new.resources[index];
        // Separate programs outside any project can reuse a name, so the file tells them apart.
        let entry_file = |resource: &Resource| {
            resource
                .callers
                .first()
                .unwrap_or(&resource.span)
                .path()
                .to_owned()
        };
        let only = |indexes: &[usize], is_here: &dyn Fn(usize) -> bool| match indexes {
            [only] => Some(*only),
            _ => <[usize; 1]>::try_from(
                indexes
                    .iter()
                    .take(MAX_CANDIDATES)
                    .copied()
                    .filter(|index| is_here(*index))
                    .collect::<Vec<_>>(),
            )
            .ok()
            .map(|[only]| only),
        };
        let file = entry_file(resource);
        let earlier = only(candidates, &|other| {
            old[other]
                .resource
                .is_some_and(|other| entry_file(other) == file)
        });
        let is_alone = only(rivals, &|other| entry_file(&new.resources[other]) == file).is_some();
        let is_same_file = |earlier: &usize| {
            rivals.len() == 1
                || old[*earlier]
                    .resource
                    .is_some_and(|other| entry_file(other) == file)
        };
        let twin = rivals
            .binary_search(&index)
            .ok()
            .and_then(|position| candidates.get(position))
            .copied();
        self.old_of[index] = earlier
            .filter(|earlier| is_alone && is_same_file(earlier))
            .or_else(|| {
                twin.filter(|twin| old[*twin].inputs(|_| true).is_same_as(&resource.inputs))
            });
        if self.old_of[index].is_none() {
            self.give_up(index, resource, "several resources share its type and name");
        }
    }

    pub(super) fn give_up(&mut self, index: usize, resource: &Resource, why: &str) {
        self.is_ambiguous[index] = true;
        if !resource.is_component() {
            self.unchecked.push(Unchecked {
                span: resource.span.clone(),
                reason: Reason::Text(format!("edits to {}: {why}", resource.describe())),
            });
        }
    }
}
