//! Weakens the replacement facts of a table whose major release is not the project's.
//!
//! Providers learn to update in place more often than they cease to. So what replaces in a later major did so
//! before, and what updates in place in an earlier one still does. The reverse cannot be relied on.

use crate::schema::{Major, ResourceSchema, facts};

/// These are set by a call of their own in every release.
const ALWAYS_IN_PLACE: [&str; 4] = ["tags", "labels", "deletion_protection", "force_destroy"];

pub(super) fn weaken_facts(schema: &mut ResourceSchema, of_table: Major) {
    let known = &mut schema.replacement;
    match of_table {
        Major::Same => {}
        Major::Earlier => known.sometimes_by_provider.append(&mut known.by_provider),
        // A replacement that passes for an update costs most where there is data, and is likeliest for a name.
        Major::Later if facts::holds_data(&schema.token) => {
            known
                .in_place
                .retain(|path| ALWAYS_IN_PLACE.contains(&path.as_str()));
        }
        Major::Later => {
            let name = facts::naming(&schema.token).and_then(|naming| naming.name.clone());
            let name = name.as_deref().unwrap_or("name");
            known.in_place.retain(|path| path != name);
        }
    }
}
