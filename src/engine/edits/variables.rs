//! Lists the edits to variable files, and to Terragrunt's files, that no root is seen to read.

use std::path::Path;

use super::pairs::Earlier;
use crate::engine::Run;
use crate::lang::roots;
use crate::model::{Reason, Unchecked};

impl Run<'_> {
    pub(super) fn unloaded_variables(&self, earlier: &Earlier<'_>) -> Vec<Unchecked> {
        let mut gaps = Vec::new();
        for path in &earlier.revision.changed {
            let is_terragrunt = || {
                let versions = [self.loader, earlier.loader].into_iter();
                let mut texts = versions.filter_map(|version| version.source(path).ok());
                texts.any(|file| roots::is_terragrunt(&file.text))
            };
            let reason = if roots::is_variable_file(path) {
                Reason::UnloadedVariables
            } else if roots::may_be_terragrunt(path) && is_terragrunt() {
                Reason::UnusedWrapper
            } else {
                continue;
            };
            if self.targets.contains(path)
                && self.is_looked_at(path)
                && !self.is_read(earlier, path)
            {
                gaps.push(Unchecked::of_file(path, reason));
            }
        }
        gaps
    }

    /// Under its own name, or under that of a link.
    fn is_read(&self, earlier: &Earlier<'_>, path: &Path) -> bool {
        let leads_here = |link: &Path| {
            let mut versions = [self.loader, earlier.loader].into_iter();
            versions.any(|version| {
                version
                    .files
                    .follow_links(link)
                    .is_some_and(|real| real == path)
            })
        };
        let mut links = earlier
            .revision
            .changed
            .iter()
            .filter(|other| roots::is_variable_file(other));
        earlier.layout.accounts_for(path)
            || links.any(|link| earlier.layout.accounts_for(link) && leads_here(link))
    }
}
