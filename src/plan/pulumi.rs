//! What Pulumi's engine does in its own way.

use std::sync::Arc;

use super::earlier::Earlier;
use super::lifecycle::{Lifecycle, Parents};
use crate::model::{Address, Name, Parent, Program, Resource, TextPart, Token};

pub(super) struct Pulumi;

impl Lifecycle for Pulumi {
    /// By its SDK's aliases, its own and its parent's.
    fn former_addresses(
        &self,
        resource: &Resource,
        parents: Option<Parents<'_>>,
        old: &[Earlier<'_>],
        _: &Program,
    ) -> Vec<Address> {
        let Address::Urn {
            parents: own_parents,
            token,
            name,
        } = &resource.address
        else {
            return Vec::new();
        };
        let mut addresses = vec![resource.address.clone()];
        if let Some(found) = resource.found() {
            for token in &found.schema.aliases {
                addresses.push(urn(own_parents, &token.as_str().into(), name));
            }
        }
        for alias in &resource.options.aliases {
            let token = alias.token.as_deref().map_or(Arc::clone(token), Arc::from);
            let name = alias.name.as_ref().map_or(name.clone(), Name::of);
            if alias.changes_parent {
                let namesakes = old
                    .iter()
                    .map(|earlier| &*earlier.address)
                    .filter(|address| *address.token() == token && name_in(address) == Some(&name));
                addresses.extend(namesakes.cloned());
            }
            addresses.push(urn(own_parents, &token, &name));
        }
        if let Some(parents) = parents {
            let inherited: Vec<Address> = addresses
                .iter()
                .filter_map(|address| inherit(address, parents))
                .collect();
            addresses.extend(inherited);
        }
        addresses
    }

    fn may_have_other_addresses(&self, resource: &Resource, program: &Program) -> bool {
        std::iter::successors(Some(resource), |child| program.resources.get(child.parent?))
            .any(|own| own.options.may_have_other_aliases)
    }

    fn is_moved_away(&self, _: &Address, _: &Program) -> bool {
        false
    }
}

fn urn(parents: &[Parent], token: &Token, name: &Name) -> Address {
    Address::Urn {
        parents: parents.to_vec(),
        token: Arc::clone(token),
        name: name.clone(),
    }
}

fn name_in(address: &Address) -> Option<&Name> {
    match address {
        Address::Urn { name, .. } => Some(name),
        Address::Block { .. } => None,
    }
}

/// The address that a child had under its parent's earlier one.
fn inherit(child: &Address, parents: Parents<'_>) -> Option<Address> {
    let name = name_in(child)?;
    Some(Address::Urn {
        parents: parents.old.lineage(),
        token: Arc::clone(child.token()),
        name: inherited_name(name, parents).unwrap_or_else(|| name.clone()),
    })
}

/// A child whose name starts with its parent's follows the parent's alias.
fn inherited_name(child: &Name, parents: Parents<'_>) -> Option<Name> {
    let old_start = name_in(parents.old)?.as_str()?;
    let new_start = name_in(parents.new)?.as_str()?;
    let rename = |text: &str| Some(format!("{old_start}{}", text.strip_prefix(new_start)?).into());
    match child {
        Name::Known(text) => rename(text).map(Name::Known),
        Name::Partial(parts) => {
            let mut parts = parts.to_vec();
            let TextPart::Literal(first) = parts.first_mut()? else {
                return None;
            };
            *first = rename(first)?;
            Some(Name::Partial(parts.into()))
        }
        Name::Unknown(_) | Name::Each => None,
    }
}
