//! Lists the edits that bear on how Terraform roots are deployed, and that no root's plan accounts for.

use std::path::{Path, PathBuf};

use super::pairs::Earlier;
use crate::engine::Run;
use crate::lang::{self, roots};
use crate::model::{Reason, Unchecked};
use crate::policy::{CONFIG_FILE, Config};
use crate::source::paths;

impl Run<'_> {
    pub(super) fn edits_around_roots(&self, earlier: &Earlier<'_>) -> Vec<Unchecked> {
        let mut gaps = self.unloaded_files(earlier);
        gaps.extend(self.json_callers_of_edited(earlier));
        for path in &earlier.revision.changed {
            if !self.targets.contains(path) || !earlier.loader.files.is_file(path) {
                continue;
            }
            if paths::file_name(path) == CONFIG_FILE && self.has_edited_stack(earlier, path) {
                gaps.push(Unchecked::of_file(path, Reason::EditedStackList));
            } else if self.has_edited_backend(earlier, path) {
                gaps.push(Unchecked::of_file(
                    path,
                    Reason::EditedProjectKey("backend"),
                ));
            } else if earlier.layout.hides_edit_in_every_stack(path) {
                gaps.push(Unchecked::of_file(path, Reason::OverriddenVariables));
            }
        }
        gaps
    }

    /// Both versions are planned with the current list.
    fn has_edited_stack(&self, earlier: &Earlier<'_>, path: &Path) -> bool {
        let stacks = [earlier.loader, self.loader].map(|version| {
            let config = Config::parse(&*version.files.source(path).ok()?).ok()?;
            Some(config.stacks)
        });
        let [Some(old), Some(new)] = stacks else {
            return false;
        };
        old.iter().any(|old| {
            let mut same = new
                .iter()
                .filter(|new| new.root == old.root && new.name == old.name);
            same.any(|new| {
                new.variable_files != old.variable_files || new.workspace != old.workspace
            })
        })
    }

    fn has_edited_backend(&self, earlier: &Earlier<'_>, path: &Path) -> bool {
        if !roots::may_hold_backend_settings(path) || earlier.layout.accounts_for(path) {
            return false;
        }
        let [old, new] = [earlier.loader, self.loader].map(|version| {
            let file = version.files.source(path).ok()?;
            Some(roots::state_location(file.text.lines()))
        });
        old.zip(new).is_some_and(|(old, new)| old != new)
    }

    /// Terraform's JSON syntax is not read, so such a caller is not planned with the module.
    fn json_callers_of_edited(&self, earlier: &Earlier<'_>) -> Vec<Unchecked> {
        let changed = earlier.revision.changed.iter();
        let edited: Vec<&PathBuf> = changed
            .filter(|file| roots::is_configuration(file))
            .collect();
        let mut gaps = Vec::new();
        if edited.is_empty() {
            return gaps;
        }
        for caller in self
            .index
            .files()
            .filter(|file| roots::is_json_configuration(file))
        {
            let (Ok(file), Some(language)) = (
                self.loader.files.source(caller),
                lang::unread_language_of(caller),
            ) else {
                continue;
            };
            let uses_edited = |source: &String| {
                let used = earlier
                    .layout
                    .files_used_by(&paths::join(paths::parent(caller), source));
                edited.iter().any(|file| used.contains(&file.as_path()))
            };
            if roots::sources_in_json(&file.text).iter().any(uses_edited) {
                gaps.push(Unchecked::of_file(
                    caller,
                    Reason::UnreadLanguage(language.name),
                ));
            }
        }
        gaps
    }

    fn unloaded_files(&self, earlier: &Earlier<'_>) -> Vec<Unchecked> {
        let mut gaps = Vec::new();
        for path in &earlier.revision.changed {
            let is_terragrunt = || {
                let versions = [self.loader, earlier.loader].into_iter();
                let mut texts = versions.filter_map(|version| version.source(path).ok());
                texts.any(|file| roots::is_terragrunt(&file.text))
            };
            let reason = if roots::is_variable_file(path) {
                Reason::UnloadedVariables
            } else if roots::is_json_wrapper(path)
                || (roots::may_be_terragrunt(path) && is_terragrunt())
            {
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
