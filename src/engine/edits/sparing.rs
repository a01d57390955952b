//! Tells, among the units that hold or import a changed file, those to which the change makes no difference.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::pairs::Earlier;
use super::reach::{Reach, steers_project};
use super::uses::Uses;
use crate::engine::Run;
use crate::engine::project::Start;
use crate::engine::units::Unit;
use crate::ir::project::stack_name;
use crate::lang;
use crate::source::SourceFile;
use crate::syntax::data::read_data;

impl Run<'_> {
    /// `files` are changed or import what is, and `units` have them. Gives those whose code is affected.
    pub(super) fn spare_unaffected(
        &self,
        earlier: &Earlier<'_>,
        (files, units): (&BTreeSet<PathBuf>, &BTreeSet<Unit>),
        reach: &mut Reach,
    ) -> BTreeSet<Unit> {
        reach.respelt = self.respelt_settings(earlier);
        let mut uses = Uses::default();
        if !self.are_edited_projects(units, earlier) {
            uses = self.uses_of_edits(&earlier.revision.changed, earlier.loader);
        }
        let affected = files & &self.affected_files(earlier, &uses, &reach.respelt);
        let reached = self.units_of(earlier, &affected);
        (reach.spared, reach.followed) = (units - &reached, uses.followed);
        // Code outside any project is not taken to read as data the source that it imports.
        if earlier.revision.changed.is_subset(&reach.followed) {
            reach.by_other_files.retain(|unit| {
                !reach.spared.contains(unit) || unit.project_file(&*self.loader.files).is_some()
            });
        }
        // A stack's file bears on that stack alone, which only its plan has to look at.
        let of_stacks = files.iter().filter(|file| stack_name(file).is_some());
        let with_stacks = self.units_of(earlier, &of_stacks.cloned().collect());
        reach.by_other_files.extend(with_stacks);
        reached
    }

    /// Whether each has an edit to its own code, so that following names could spare none.
    fn are_edited_projects(&self, units: &BTreeSet<Unit>, earlier: &Earlier<'_>) -> bool {
        let changed = earlier.revision.changed.iter();
        let source = changed.filter(|file| lang::is_source(file)).cloned();
        let edited = self.by_unit(self.loader, source);
        units.iter().all(|unit| {
            edited.contains_key(unit) && unit.project_file(&*self.loader.files).is_some()
        })
    }

    fn respelt_settings(&self, earlier: &Earlier<'_>) -> BTreeSet<PathBuf> {
        let is_respelt = |path: &Path| {
            let (old, new) = (
                earlier.loader.source(path).ok()?,
                self.loader.source(path).ok()?,
            );
            let (was, is) = (read_data(&old).ok()?, read_data(&new).ok()?);
            let is_damaged = |file: &SourceFile| file.may_have_lost_bytes_in(&file.text);
            Some(was.says_same_as(&is, [&old, &new]) && !is_damaged(&old) && !is_damaged(&new))
        };
        let mut changed = earlier.revision.changed.clone();
        changed.retain(|path| steers_project(path) && is_respelt(path) == Some(true));
        changed
    }

    /// Those whose code may do something else now.
    fn affected_files(
        &self,
        earlier: &Earlier<'_>,
        uses: &Uses,
        respelt: &BTreeSet<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let mut edited = &(&earlier.revision.changed - &uses.followed) - respelt;
        edited.retain(|file| stack_name(file).is_none() || self.is_imported(file));
        edited.extend(uses.running.iter().cloned());
        let mut files = self.importers_in_both(earlier, edited.into_iter().collect());
        files.extend(uses.defining.iter().cloned());
        for (unit, own) in self.by_unit(self.loader, std::mem::take(&mut files)) {
            match unit.project_file(&*self.loader.files) {
                Some(_) => files.extend(own),
                None => files.extend(Start::sweep_deployed(own, &unit.root).files),
            }
        }
        // A program is told of its gaps after any edit to its own code.
        for (unit, mut own) in self.by_unit(self.loader, uses.followed.clone()) {
            if unit.project_file(&*self.loader.files).is_none() {
                own.retain(|file| !self.is_imported(file));
            }
            files.extend(own);
        }
        files
    }

    fn is_imported(&self, file: &Path) -> bool {
        !self.index.direct_importers(file, self.loader).is_empty()
    }
}
