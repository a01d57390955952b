//! What Pulumi's engine does in its own way.

use std::sync::Arc;

use super::lifecycle::{Habits, Lifecycle, Moved, Parents};
use super::moves::Relocations;
use super::{Action, Cause, Deletion, Earlier, Failure, Order, Resize, Risk};
use crate::model::{
    Address, Answer, BlockName, CliVersion, Name, OptionName, Parent, PathEntry, Program, Resource,
    TextPart, Token, Value,
};
use crate::path::{PropertyPath, Step};
use crate::schema::facts;

const STACK: &str = "pulumi:pulumi:Stack";
const PROVIDERS: &str = "pulumi:providers:";

pub(super) struct Pulumi;

impl Lifecycle for Pulumi {
    fn habits(&self) -> &'static Habits {
        &Habits {
            deletes_last: true,
            deletes_dependents_first: true,
            plans_with_unknowns: false,
            replaces_with_ignored_values: true,
            refuses_to_replace_imports: true,
            has_moves_apart: false,
        }
    }

    fn relocations(&self, _: &[Earlier<'_>], _: &Program) -> Relocations {
        Relocations::default()
    }

    fn rejected_moves(&self, _: &Program) -> Vec<BlockName> {
        Vec::new()
    }
    /// By its SDK's aliases, its own and its parent's.
    fn former_addresses(&self, resource: &Resource, moved: Moved<'_>) -> Vec<Address> {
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
        // What a child inherits is always in this stack.
        let mut heritable = addresses.clone();
        for alias in &resource.options.aliases {
            let token = alias.token.as_deref().map_or(Arc::clone(token), Arc::from);
            let name = alias.name.as_ref().map_or(name.clone(), Name::of);
            let earlier_lineage = alias
                .parent
                .and_then(moved)
                .map(|parent| parent.old.lineage());
            let parents = earlier_lineage
                .as_ref()
                .or(alias.parents.as_ref())
                .unwrap_or(own_parents);
            heritable.push(urn(parents, &token, &name));
            // Under a parent, the engine takes the stack and the project from the parent's URN.
            if !alias.is_elsewhere || (!alias.is_whole && !parents.is_empty()) {
                addresses.push(urn(parents, &token, &name));
            }
        }
        if let Some(parents) = resource.parent.and_then(moved) {
            addresses.extend(
                heritable
                    .iter()
                    .filter_map(|address| inherit(address, parents)),
            );
        }
        addresses
    }

    fn may_have_other_addresses(&self, resource: &Resource, program: &Program) -> bool {
        std::iter::successors(Some(resource), |child| program.resources.get(child.parent?))
            .any(|own| own.options.may_have_other_aliases)
    }

    fn converts(&self, _: &Address, _: &Address) -> bool {
        false
    }

    fn implicit_action(&self, address: &Address) -> Option<Action> {
        if **address.token() == *STACK {
            return Some(Action::Same);
        }
        let name = name_in(address)?.as_str()?;
        let is_default_provider =
            address.token().starts_with(PROVIDERS) && name.starts_with("default");
        is_default_provider.then_some(Action::Same)
    }

    /// The engine reads `replaceOnChanges` only once there is a difference, and passes over a bad `ignoreChanges`.
    fn invalid_paths<'a>(
        &self,
        _: Option<&Resource>,
        resource: &'a Resource,
        is_edited: Answer,
    ) -> Vec<Cause<'a>> {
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
        match (
            resource.options.delete_before_replace,
            resource.options.creates_first,
        ) {
            (Answer::Yes, _) => Order::DeleteFirst,
            (_, Answer::Yes) => Order::CreateFirst,
            _ if facts::deletes_first(resource.token()) => Order::DeleteFirst,
            (Answer::Maybe, _) | (_, Answer::Maybe) => Order::Unknown,
            (Answer::No, Answer::No) => Order::ByProvider,
        }
    }

    /// Taking `protect` off in the same edit lets the replacement through, and so does adding it.
    fn forbids_replacement(&self, old: &Earlier<'_>, new: &Resource) -> Answer {
        old.protect.and(new.options.protect)
    }

    /// Both options are read from the state, and protection comes first.
    fn deletion(&self, old: &Earlier<'_>, _: &Address, _: &Program) -> Deletion {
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
