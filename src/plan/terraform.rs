//! What Terraform and OpenTofu do in their own way.

use super::lifecycle::{Habits, Lifecycle, Moved};
use super::moves::{self, Relocations};
use super::{Action, Cause, Deletion, Earlier, Failure, Order, Resize, Risk};
use crate::model::{
    Address, Answer, BlockName, CliVersion, Key, PathEntry, Program, ProviderChoice, Resource,
    Value,
};
use crate::path::{self, PropertyPath};
use crate::schema::{Fit, Major};

pub(super) struct Terraform;

impl Lifecycle for Terraform {
    fn habits(&self) -> &'static Habits {
        &Habits {
            deletes_last: false,
            deletes_dependents_first: false,
            plans_with_unknowns: true,
            replaces_with_ignored_values: false,
            refuses_to_replace_imports: false,
            has_moves_apart: true,
        }
    }

    fn relocations(&self, old: &[Earlier<'_>], program: &Program) -> Relocations {
        Relocations::of(old, program)
    }

    fn rejected_moves(&self, program: &Program) -> Vec<BlockName> {
        moves::rejected(program)
    }

    fn former_addresses(&self, _: &Resource, _: Moved<'_>) -> Vec<Address> {
        Vec::new()
    }

    /// An index that is not known may be 0.
    fn may_have_other_addresses(&self, resource: &Resource, _: &Program) -> bool {
        resource.options.may_have_other_aliases
            || matches!(resource.address.key(), Some(Key::UnknownIndex(_)))
    }

    fn converts(&self, from: &Address, to: &Address) -> bool {
        from.token() != to.token()
    }

    fn implicit_action(&self, _: &Address) -> Option<Action> {
        None
    }

    /// The configuration is validated whether or not anything is edited. A path that the table does not know, but that
    /// was deployed, is one that the provider knows.
    fn invalid_paths<'a>(
        &self,
        old: Option<&Resource>,
        resource: &'a Resource,
        _: Answer,
    ) -> Vec<Cause<'a>> {
        let mut causes = Vec::new();
        for entry in &resource.options.paths {
            let mut earlier = old.iter().flat_map(|old| &old.options.paths);
            let is_rejected = match rejects(resource, entry) {
                Answer::Maybe if earlier.any(|other| other.text == entry.text) => Answer::No,
                answer => answer,
            };
            if let Some(risk) = Risk::of(Failure::InvalidPath, is_rejected) {
                causes.push(Cause::BadPath(entry, risk));
            }
        }
        causes
    }

    /// An attribute of an untyped object that only one side has is left alone, unless it is written as a key.
    fn passes_over(
        &self,
        resource: &Resource,
        entry: &PathEntry,
        inputs: [&Value; 2],
        _: &CliVersion,
    ) -> bool {
        let Ok(path) = &entry.path else {
            return false;
        };
        !entry.text.contains('"')
            && resource
                .found()
                .is_some_and(|found| found.schema.is_untyped(path))
            && inputs.iter().any(|side| side.has(&path.0) == Answer::No)
    }

    /// A key is ignored also when its whole map comes or goes.
    fn may_ignore_parent(&self, ignored: &PropertyPath, edited: &PropertyPath) -> bool {
        matches!(ignored.0.get(edited.0.len()..), Some([path::Step::Key(_)]))
    }

    fn pairs_by_position(&self, _: &CliVersion) -> bool {
        true
    }

    fn fails_on_resize(&self, _: &Resize<'_>, _: &CliVersion) -> Answer {
        Answer::No
    }

    fn fails_on_inapplicable(&self, _: &CliVersion) -> Answer {
        Answer::No
    }

    fn order(&self, resource: &Resource) -> Order {
        match resource.options.delete_before_replace {
            Answer::Yes => Order::DeleteFirst,
            Answer::No => Order::CreateFirst,
            Answer::Maybe => Order::Unknown,
        }
    }

    /// The state keeps no such flag.
    fn forbids_replacement(&self, _: &Earlier<'_>, new: &Resource) -> Answer {
        new.options.protect
    }

    /// A provider block that has an alias, or is a module's own, has to outlive its resources. The root's default
    /// one is implied.
    fn deletion(&self, old: &Earlier<'_>, address: &Address, program: &Program) -> Deletion {
        let mut deletion = moves::deletion(old, address, program);
        if let Some(ProviderChoice::Named(name)) = old
            .resource
            .and_then(|resource| resource.options.provider.as_ref())
            && name.contains('.')
            && !program.module_folders.is_empty()
            && let block = address.block_name()
            && program
                .blocks
                .iter()
                .all(|other| Some(&other.name) != block.as_ref())
            && !has_provider(program, name)
        {
            deletion.risk = Risk::of(Failure::ProviderGone, Answer::Yes);
        }
        deletion
    }
}

/// A provider that a call passes stands in for the module's own block.
fn has_provider(program: &Program, name: &str) -> bool {
    let mut passed = program.calls.iter().flat_map(|call| &call.providers);
    program.providers.iter().any(|own| *own.name == *name) || passed.any(|own| own == name)
}

/// A table may be of another version than the provider's, so only a path that cannot be read is sure to be rejected.
fn rejects(resource: &Resource, entry: &PathEntry) -> Answer {
    let Ok(path) = &entry.path else {
        return Answer::Yes;
    };
    let Some(found) = resource
        .found()
        .filter(|found| found.major() == Major::Same)
    else {
        return Answer::No;
    };
    match found.schema.fit(path) {
        Fit::Input(trail) if trail.into_sets.is_empty() && entry.slip.is_none() => Answer::No,
        Fit::OutputOnly => Answer::No,
        Fit::Input(_) | Fit::Miss(_) => Answer::Maybe,
    }
}
