//! Pairs resources as URNs do: by type, the types of the parents and the logical name, then by aliases.

use rustc_hash::FxHashMap;

use super::Rename;
use super::earlier::{Earlier, parent_types};
use crate::model::{Answer, Comparison, Kind, Program, Resource, Role, Symbol, TextPart, Unchecked, Value};

type Identity = (String, Symbol, bool);

/// Comparing every gone resource with every new one is quadratic.
const MAX_RENAME_CANDIDATES: usize = 200;

pub struct Pairing {
    /// For each new resource, the index of the earlier one.
    pub old_of: Vec<Option<usize>>,
    /// Earlier resources that are paired, or that may be.
    pub is_claimed: Vec<bool>,
    is_ambiguous: Vec<bool>,
    pub unchecked: Vec<Unchecked>,
}

fn is_deployed(resource: &Resource) -> bool {
    resource.role != Role::TransformTarget && !resource.is_double
}

fn identity(parents: &str, token: &str, name: &Value, is_speculative: bool) -> Identity {
    (format!("{parents}{token}"), name.fingerprint(), is_speculative)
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
    let TextPart::Literal(first) = parts.first_mut()? else { return None };
    *first = format!("{}{}", old_parent.as_str()?, first.strip_prefix(parent.as_str()?)?).into();
    Some(match &parts[..] {
        [TextPart::Literal(whole)] => Value::from_json(&(**whole).into(), &child.span),
        _ => Value { kind: Kind::Text(parts.into()), span: child.span.clone() },
    })
}

pub fn pair(old: &[Earlier<'_>], new: &Program) -> Pairing {
    let mut old_by_identity: FxHashMap<Identity, Vec<usize>> = FxHashMap::default();
    for (index, earlier) in old.iter().enumerate().filter(|(_, earlier)| earlier.resource.is_none_or(is_deployed)) {
        let is_speculative = earlier.resource.is_some_and(|resource| resource.is_speculative);
        old_by_identity
            .entry(identity(&earlier.parents, &earlier.token, &earlier.name, is_speculative))
            .or_default()
            .push(index);
    }
    let identities: Vec<Identity> = new
        .resources
        .iter()
        .map(|own| identity(&parent_types(new, own), own.token(), &own.name, own.is_speculative))
        .collect();
    let mut new_by_identity: FxHashMap<&Identity, Vec<usize>> = FxHashMap::default();
    let deployed = || new.resources.iter().enumerate().filter(|(_, resource)| is_deployed(resource));
    deployed().for_each(|(index, _)| new_by_identity.entry(&identities[index]).or_default().push(index));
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
            candidates.iter().for_each(|candidate| pairing.is_claimed[*candidate] = true);
            pairing.choose(old, new, index, candidates, &new_by_identity[&identities[index]]);
        }
    }
    pairing
}

impl Pairing {
    /// The identities that the resource had before, by its own aliases, its SDK's and its parent's.
    fn aliases(&self, old: &[Earlier<'_>], new: &Program, resource: &Resource) -> Vec<Identity> {
        let own_parents = parent_types(new, resource);
        let mut forms = vec![(own_parents.clone(), resource.token().to_owned(), resource.name.clone())];
        let sdk_aliases = resource.found().into_iter().flat_map(|found| &found.schema.aliases);
        forms.extend(sdk_aliases.map(|token| (own_parents.clone(), token.clone(), resource.name.clone())));
        for alias in &resource.options.aliases {
            let (token, name) =
                (alias.token.as_deref().unwrap_or(resource.token()), alias.name.as_ref().unwrap_or(&resource.name));
            let of_any_parent = old
                .iter()
                .filter(|earlier| alias.changes_parent && earlier.token == token && earlier.name.is_same_as(name));
            let parents = of_any_parent.map(|earlier| earlier.parents.clone()).chain([own_parents.clone()]);
            forms.extend(parents.map(|parents| (parents, token.to_owned(), name.clone())));
        }
        if let Some((parent, old_parent)) =
            resource.parent.and_then(|parent| Some((&new.resources[parent], &old[self.old_of[parent]?])))
        {
            let inherit = |(_, token, name): &(String, String, Value)| {
                let name = inherited_name(name, &parent.name, &old_parent.name).unwrap_or_else(|| name.clone());
                (format!("{}{}$", old_parent.parents, old_parent.token), token.clone(), name)
            };
            forms.extend(forms.iter().map(inherit).collect::<Vec<_>>());
        }
        forms.iter().map(|(parents, token, name)| identity(parents, token, name, resource.is_speculative)).collect()
    }

    /// `rivals` are the new resources that share the identity, this one among them.
    fn choose(&mut self, old: &[Earlier<'_>], new: &Program, index: usize, candidates: &[usize], rivals: &[usize]) {
        let resource = &new.resources[index];
        // Separate programs outside any project can reuse a name, so the file tells them apart.
        let entry_file = |resource: &Resource| resource.callers.first().unwrap_or(&resource.span).path().to_owned();
        let only = |indexes: &[usize], is_here: &dyn Fn(usize) -> bool| match indexes {
            [only] => Some(*only),
            _ => <[usize; 1]>::try_from(
                indexes.iter().take(MAX_RENAME_CANDIDATES).copied().filter(|index| is_here(*index)).collect::<Vec<_>>(),
            )
            .ok()
            .map(|[only]| only),
        };
        let file = entry_file(resource);
        let earlier = only(candidates, &|other| old[other].resource.is_some_and(|other| entry_file(other) == file));
        let is_alone = only(rivals, &|other| entry_file(&new.resources[other]) == file).is_some();
        let is_same_file = |earlier: &usize| {
            rivals.len() == 1 || old[*earlier].resource.is_some_and(|other| entry_file(other) == file)
        };
        let twin = rivals.binary_search(&index).ok().and_then(|position| candidates.get(position)).copied();
        self.old_of[index] = earlier
            .filter(|earlier| is_alone && is_same_file(earlier))
            .or(twin.filter(|twin| old[*twin].inputs().is_same_as(&resource.inputs)));
        if self.old_of[index].is_none() {
            self.give_up(index, resource, "several resources share its type and name");
        }
    }

    fn give_up(&mut self, index: usize, resource: &Resource, why: &str) {
        self.is_ambiguous[index] = true;
        if !resource.is_component() {
            self.unchecked.push(Unchecked {
                span: resource.span.clone(),
                reason: format!("edits to {}: {why}", resource.describe()),
            });
        }
    }

    /// Matches each new resource to the gone one of its type that it most resembles.
    pub fn renames<'a>(&mut self, old: &'a [Earlier<'a>], new: &'a Program) -> Vec<Rename<'a>> {
        let mut gone: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, earlier) in old
            .iter()
            .enumerate()
            .filter(|(index, earlier)| !self.is_claimed[*index] && earlier.resource.is_none_or(is_deployed))
        {
            gone.entry(&earlier.token).or_default().push(index);
        }
        let is_new = |(index, resource): &(usize, &Resource)| {
            is_deployed(resource)
                && self.old_of[*index].is_none()
                && !self.is_ambiguous[*index]
                && !matches!(resource.role, Role::LocalComponent { .. })
        };
        let added: Vec<(usize, &Resource)> = new.resources.iter().enumerate().filter(is_new).collect();
        let mut scored = Vec::new();
        for (index, resource) in &added {
            let candidates = gone.get(resource.token()).into_iter().flatten().take(MAX_RENAME_CANDIDATES);
            scored
                .extend(candidates.filter_map(|earlier| Some((distance(&old[*earlier], resource)?, *index, *earlier))));
        }
        scored.sort();
        let mut renames = Vec::new();
        for (position, &(score, index, earlier)) in scored.iter().enumerate() {
            if self.is_claimed[earlier] || self.is_ambiguous[index] {
                continue;
            }
            let resource = &new.resources[index];
            let mut tied = scored[position + 1..]
                .iter()
                .take_while(|(other, other_index, _)| (*other, *other_index) == (score, index));
            match doubt(&old[earlier], resource, new).or(tied
                .any(|(_, _, other)| !self.is_claimed[*other])
                .then_some("it resembles several resources that are gone"))
            {
                Some(why) => self.give_up(index, resource, why),
                None => {
                    (self.is_claimed[earlier], self.is_ambiguous[index]) = (true, true);
                    renames.push(Rename { old: &old[earlier], new: resource });
                }
            }
        }
        renames
    }
}

/// Why the two may be one resource to the engine after all.
fn doubt(earlier: &Earlier<'_>, resource: &Resource, program: &Program) -> Option<&'static str> {
    let parents = parent_types(program, resource);
    let has_moved = parents != earlier.parents && !parents.contains('?') && !earlier.parents.contains('?');
    let mut lineage = std::iter::successors(Some(resource), |child| program.resources.get(child.parent?));
    if !has_moved && earlier.name.compare(&resource.name) != Comparison::Changed {
        Some("its name or parent is not known well enough to pair it")
    } else if lineage.any(|own| own.options.may_have_other_aliases) || resource.options.imports != Answer::No {
        Some("its name changed, and an alias or import that is not known may cover that")
    } else {
        None
    }
}

/// How unlike two resources are, or `None` when they are too unlike to be one. Lower is nearer.
fn distance(earlier: &Earlier<'_>, resource: &Resource) -> Option<(usize, bool, usize)> {
    if earlier.resource.is_some_and(|old| old.is_speculative) != resource.is_speculative {
        return None;
    }
    let old = earlier.inputs();
    let stored_keys =
        old.as_object().filter(|_| earlier.deployed.is_none()).into_iter().flat_map(|object| object.fields.keys());
    let mut keys: Vec<_> =
        resource.inputs.as_object().into_iter().flat_map(|object| object.fields.keys()).chain(stored_keys).collect();
    keys.sort();
    keys.dedup();
    let changed = keys
        .iter()
        .filter(|key| old.field_or_absent(key).compare(&resource.inputs.field_or_absent(key)) == Comparison::Changed)
        .count();
    let is_same_code = earlier.resource.is_some_and(|old| old.declaration.text() == resource.declaration.text());
    let name_distance = match (earlier.name.as_str(), resource.name.as_str()) {
        (Some(old), Some(new)) if old.len() + new.len() < 500 => strsim::levenshtein(old, new),
        _ => 0,
    };
    (changed * 2 <= keys.len()).then_some((changed, !is_same_code, name_distance))
}
