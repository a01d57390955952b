//! What Pulumi's engine does in its own way.

use std::sync::Arc;

use super::lifecycle::{Lifecycle, Parents};
use super::{Action, Cause, Deletion, Earlier, Failure, Order, Resize, Risk};
use crate::model::{
    Address, Answer, CliVersion, EditDoubt, Name, OptionName, Parent, PathEntry, Program, Resource,
    TextPart, Token, Value,
};
use crate::path::{PropertyPath, Step};
use crate::schema::facts;

const STACK: &str = "pulumi:pulumi:Stack";
const PROVIDERS: &str = "pulumi:providers:";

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

    fn is_moved_here(&self, _: &Address, _: &Program) -> bool {
        false
    }

    fn is_taken_apart(&self, _: &Address, _: &Program) -> bool {
        false
    }

    fn converts(&self, _: &Address, _: &Address) -> bool {
        false
    }

    fn implicit_action(&self, address: &Address) -> Option<Action> {
        if **address.token() == *STACK {
            return Some(Action::Same);
        }
        let name = name_in(address)?.as_str()?;
        if address.token().starts_with(PROVIDERS) && name.starts_with("default") {
            return Some(Action::unknown(address, EditDoubt::DefaultProvider));
        }
        None
    }

    /// The engine reads `replaceOnChanges` only once there is a difference, and passes over a bad `ignoreChanges`.
    fn invalid_paths<'a>(&self, resource: &'a Resource, is_edited: Answer) -> Vec<Cause<'a>> {
        let mut causes = Vec::new();
        for entry in &resource.options.paths {
            if entry.option == OptionName::ReplaceOnChanges
                && entry.path.is_err()
                && let Some(risk) = Risk::of(Failure::InvalidPath, is_edited.and(entry.is_listed()))
            {
                causes.push(Cause::BadPath(entry, risk));
            }
        }
        causes
    }

    fn passes_over(
        &self,
        _: &Resource,
        entry: &PathEntry,
        _: [&Value; 2],
        cli: &CliVersion,
    ) -> bool {
        entry
            .path
            .as_ref()
            .is_ok_and(|path| path.0.contains(&Step::Wildcard))
            && cli.is_within(..CliVersion::WILDCARDS) == Answer::Yes
    }

    fn may_ignore_parent(&self, _: &PropertyPath, _: &PropertyPath) -> bool {
        false
    }

    fn pairs_by_position(&self, cli: &CliVersion) -> bool {
        cli.is_within(CliVersion::ANY_RESIZE_FAILS..CliVersion::PAIRS_BY_POSITION) != Answer::Yes
    }

    fn fails_on_resize(&self, resize: &Resize<'_>, cli: &CliVersion) -> Answer {
        if !resize.cannot_apply {
            return Answer::No;
        }
        let first_failing = if !resize.is_wildcard {
            0
        } else if resize.new_length < resize.old_length || resize.old_length == 0 {
            CliVersion::WILDCARDS
        } else if resize.ends_at_entry {
            CliVersion::ANY_RESIZE_FAILS
        } else {
            CliVersion::RESIZE_FAILS
        };
        cli.is_within(first_failing..CliVersion::FAILURE_IS_A_MESSAGE)
    }

    /// Which of these paths fail was not established for the releases before `ANY_RESIZE_FAILS`.
    fn fails_on_inapplicable(&self, cli: &CliVersion) -> Answer {
        if cli.is_within(CliVersion::FAILURE_IS_A_MESSAGE..) == Answer::Yes {
            return Answer::No;
        }
        match cli.is_within(CliVersion::ANY_RESIZE_FAILS..CliVersion::FAILURE_IS_A_MESSAGE) {
            Answer::Yes => Answer::Yes,
            Answer::No | Answer::Maybe => Answer::Maybe,
        }
    }

    fn order(&self, resource: &Resource) -> Order {
        if resource.options.delete_before_replace == Answer::Yes
            || facts::deletes_first(resource.token())
        {
            Order::DeleteFirst
        } else {
            Order::ByProvider
        }
    }

    /// Taking `protect` off in the same edit lets the replacement through, and so does adding it.
    fn forbids_replacement(&self, old: &Earlier<'_>, new: &Resource) -> Answer {
        old.protect.and(new.options.protect)
    }

    /// Both options are read from the state, and protection comes first.
    fn deletion(&self, old: &Earlier<'_>, _: Option<&Resource>, _: &Program) -> Deletion {
        Deletion {
            risk: Risk::of(Failure::Protected, old.protect),
            is_retained: old.retain_on_delete,
        }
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
