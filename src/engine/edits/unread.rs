//! Lists the edits that cannot be compared at all.

use std::path::Path;

use crate::engine::{Revision, Run};
use crate::lang::hcl;
use crate::model::{Reason, Unchecked};
use crate::source::git::Repository;
use crate::source::{SourceFile, paths};

impl Run<'_> {
    /// The outer repository knows nothing of the files of a submodule.
    pub(super) fn nested_projects(&self, revision: &Revision) -> Vec<Unchecked> {
        let mut nested = Vec::new();
        if revision.repositories.is_empty() {
            return nested;
        }
        for file in self.index.project_files() {
            if self.targets.contains(file)
                && let Some(own) = Repository::containing(paths::parent(file))
                && !revision.repositories.contains(&own.root)
            {
                nested.push(whole_file(file, Reason::NestedRepository));
            }
        }
        nested
    }

    pub(super) fn unread_edits(&self, revision: &Revision) -> Vec<Unchecked> {
        let mut unread = Vec::new();
        for file in &revision.changed {
            if hcl::is_json(paths::file_name(file)) && self.targets.contains(file) {
                unread.push(whole_file(file, Reason::UnreadEdit("Terraform JSON")));
            }
        }
        unread
    }
}

fn whole_file(path: &Path, reason: Reason) -> Unchecked {
    Unchecked::new(SourceFile::new(path, "").start(), reason)
}
