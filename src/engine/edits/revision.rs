//! Plans units against an earlier version of their files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::comparison::Comparison;
use super::libraries::Deployed;
use super::pairs::Pair;
use super::{Edits, PlannedStack};
use crate::catalog::is_manifest;
use crate::engine::project::Project;
use crate::engine::units::Unit;
use crate::engine::{Revision, Run, walk};
use crate::lang;
use crate::model::finding::Rule;
use crate::model::{Reason, Unchecked};
use crate::source::paths;

impl Run<'_> {
    pub(super) fn against_revision(&self, revision: &Revision) -> Edits {
        let mut edits = self.plan_units(revision);
        let outside = revision.edited_outside.iter();
        edits
            .unchecked
            .extend(outside.map(|file| Unchecked::of_file(file, Reason::EditOutsideAudit)));
        edits
    }

    fn plan_units(&self, revision: &Revision) -> Edits {
        if revision.changed.is_empty() && !self.session.plans_all {
            return Edits {
                unchecked: self.nested_projects(revision),
                ..Edits::default()
            };
        }
        let earlier = self.earlier(revision);
        let reach = self.reach(&earlier);
        let mut units = &reach.by_code | &reach.by_other_files;
        let named = self.session.plans_all.then(|| {
            let named = self.named_units(&earlier.layout).into_iter();
            named
                .map(|unit| earlier.present_place(unit))
                .collect::<BTreeSet<Unit>>()
        });
        units.extend(named.iter().flatten().cloned());
        let (projects, others): (Vec<Pair<'_>>, Vec<Pair<'_>>) = units
            .into_par_iter()
            .map(|unit| self.pair(&earlier, &unit))
            .partition(|pair| pair.old.project.has_file() || pair.new.project.has_file());
        let steers_evaluation = |file: &PathBuf| {
            (is_manifest(file) || walk::steers_imports(file)) && !reach.respelt.contains(file)
        };
        let may_skip = !self.session.compares_all
            && revision.submodules.is_empty()
            && !revision.changed.iter().any(steers_evaluation);
        let mut manifests: Vec<&PathBuf> = revision.changed.iter().collect();
        manifests.retain(|file| is_manifest(file) && !super::reach::steers_project(file));
        let compare = |pairs: &[Pair<'_>], deployed: &Deployed| {
            let compare_pair = |pair| {
                self.compare_unit(&Comparison {
                    revision,
                    manifests: &manifests,
                    pair,
                    deployed,
                    may_skip,
                    reach: &reach,
                })
            };
            pairs
                .par_iter()
                .map(compare_pair)
                .reduce(Edits::default, Edits::merge)
        };
        let mut edits = compare(&projects, &Deployed::default());
        let of_others = compare(&others, &edits.deployed);
        edits = edits.merge(of_others);
        edits.findings.retain(|finding| {
            finding.rule != Rule::UnreadableFile || self.concerns(finding.span.path())
        });

        let mut unread = self.nested_projects(revision);
        unread.extend(self.unread_edits(revision));
        let unloaded = self.edits_around_roots(&earlier);
        if let Some(named) = named {
            edits
                .stacks
                .retain(|stack| stack.is_touched || named.contains(&stack.unit));
            for entry in unread {
                self.add_gap(&mut edits.stacks, entry);
            }
            for gap in unloaded {
                let unit = Unit::of_module(gap.span.file.folder());
                if edits.stacks.iter().all(|stack| stack.unit != unit) {
                    edits.stacks.push(PlannedStack::empty(&unit, None, None));
                }
                for stack in edits.stacks.iter_mut().filter(|stack| stack.unit == unit) {
                    stack.is_touched = true;
                    stack.gaps.push(gap.clone());
                }
            }
        } else {
            edits.unchecked.append(&mut unread);
            edits.unchecked.extend(unloaded);
        }
        edits
    }

    /// Gives it to the stacks of the innermost unit around its file, or else to a stack that stands for the file.
    fn add_gap(&self, stacks: &mut Vec<PlannedStack>, gap: Unchecked) {
        let folder = paths::parent(gap.span.path());
        let language = lang::unread_language_of(gap.span.path());
        let alone = match language {
            Some(language) if language.platform.is_none() => Unit::of_module(folder),
            _ => Unit::of_project_file(gap.span.path()),
        };
        let holds_it = |unit: &&Unit| {
            **unit == alone
                || (unit.tool == alone.tool && !alone.is_module() && folder.starts_with(&unit.root))
        };
        let units = stacks
            .iter()
            .filter(|stack| stack.project.is_some() || stack.unit == alone);
        let innermost = units
            .map(|stack| &stack.unit)
            .filter(holds_it)
            .max()
            .cloned();
        let unit = innermost.unwrap_or_else(|| {
            let project = Project::read(alone, self.loader);
            stacks.push(PlannedStack::empty(&project.unit, project.name(), None));
            project.unit
        });
        for stack in stacks.iter_mut().filter(|stack| stack.unit == unit) {
            if gap.reason == Reason::NestedRepository {
                stack.doubt_all(gap.span.clone(), gap.reason.clone());
            } else {
                stack.gaps.push(gap.clone());
            }
        }
    }
}
