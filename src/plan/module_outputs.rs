//! Edits that reach the callers of a Terraform module, which are not followed.

use crate::model::{Program, Reason, Unchecked};

/// The outputs of a module whose value differs between the versions.
pub(super) fn edited_outputs(old: &Program, new: &Program) -> Vec<Unchecked> {
    let mut edited = Vec::new();
    for (name, output) in &new.outputs {
        if old
            .outputs
            .get(name)
            .is_some_and(|earlier| !earlier.value.is_same_as(&output.value))
        {
            edited.push(Unchecked::new(
                output.key_span.clone(),
                Reason::EditedOutput(name.clone()),
            ));
        }
    }
    edited
}
