//! Pairs each unit with its other version, and picks the files that each version runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::engine::layout::{self, Layout, Stacks};
use crate::engine::project::{Project, Start};
use crate::engine::units::{FilesByUnit, Unit};
use crate::engine::{Revision, Run, scan, walk};
use crate::ir::Loader;
use crate::lang::{self, roots};
use crate::source::Memo;

/// The earlier version, and what it has among the files that changed.
pub(super) struct Earlier<'a> {
    pub revision: &'a Revision,
    pub loader: &'a Loader,
    /// What was edited or deleted may have held a resource.
    pub edited: FilesByUnit,
    moved_to: BTreeMap<Unit, Unit>,
    moved_from: BTreeMap<Unit, Unit>,
    pub layout: Layout<'a>,
    /// The changed files, with all that imports them.
    with_importers: Memo<(), Arc<BTreeSet<PathBuf>>>,
}

/// One version of a unit.
pub(super) struct Side<'a> {
    pub project: Project,
    pub loader: &'a Loader,
    pub start: Start,
    /// Those of a Terraform root.
    pub stacks: Stacks,
}

pub(super) struct Pair<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    /// It was a module for callers that are not seen.
    pub was_library: bool,
}

impl Side<'_> {
    pub fn exists(&self) -> bool {
        self.project.has_file() || !self.start.files.is_empty()
    }

    /// The project's file and the stack's.
    pub fn settings_files(&self, stack: Option<&str>) -> Vec<PathBuf> {
        let of_project = self.project.unit.project_file(&*self.loader.files);
        let of_stack = stack.and_then(|stack| self.project.stack_file(stack, self.loader));
        of_project.into_iter().chain(of_stack).collect()
    }
}

impl Pair<'_> {
    /// The version that names the unit in a report.
    pub fn shown(&self) -> &Project {
        if self.new.project.name().is_none() && self.old.project.name().is_some() {
            &self.old.project
        } else {
            &self.new.project
        }
    }
}

impl Earlier<'_> {
    /// Where a unit of either version is now.
    pub fn present_place(&self, unit: Unit) -> Unit {
        self.moved_to.get(&unit).cloned().unwrap_or(unit)
    }

    fn past_place<'u>(&'u self, unit: &'u Unit) -> &'u Unit {
        self.moved_from.get(unit).unwrap_or(unit)
    }
}

fn may_declare(loader: &Loader, path: &Path) -> bool {
    // A file that cannot be read may hold anything.
    loader
        .source(path)
        .map_or(true, |file| scan::may_declare(&file))
}

fn imports_of(loader: &Loader, file: &Path) -> Vec<PathBuf> {
    let scan = scan::scan(&*loader.files, file, false).unwrap_or_default();
    let Some(frontend) = scan.frontend else {
        return Vec::new();
    };
    let resolve = |specifier: &str| {
        loader
            .resolve(frontend.language(), file, specifier)
            .into_file()
    };
    scan.code
        .imports
        .iter()
        .filter_map(|specifier| resolve(specifier))
        .collect()
}

impl Run<'_> {
    pub(super) fn earlier<'a>(&'a self, revision: &'a Revision) -> Earlier<'a> {
        let loader = revision.loader.get_or_init(|| {
            Loader::new(
                Arc::clone(&revision.files),
                self.loader.catalog.for_base(&revision.files),
                Arc::clone(&self.session.modules),
                lang::frontends(),
            )
        });
        let edited = self.edited_declaring(revision, loader);
        let edited = self.by_unit(loader, edited);
        let layout = Layout::new(self, Some((revision, loader)));
        let (mut moved_to, mut moved_from) = (BTreeMap::new(), BTreeMap::new());
        for (from, to) in self.moves(revision, loader, &edited, &layout) {
            moved_to.entry(from.clone()).or_insert_with(|| to.clone());
            moved_from.entry(to).or_insert(from);
        }
        Earlier {
            revision,
            loader,
            moved_to,
            moved_from,
            edited,
            layout,
            with_importers: Memo::default(),
        }
    }

    /// The changed files that may have declared a resource, themselves or through what they imported.
    fn edited_declaring(&self, revision: &Revision, earlier: &Loader) -> BTreeSet<PathBuf> {
        let was_program = |path: &&PathBuf| {
            lang::is_source(path) && self.is_looked_at(path) && earlier.files.is_file(path)
        };
        let (mut declaring, others): (BTreeSet<PathBuf>, BTreeSet<PathBuf>) = revision
            .changed
            .par_iter()
            .filter(was_program)
            .cloned()
            .partition(|path| may_declare(earlier, path));
        let mut importers: Vec<(PathBuf, Vec<PathBuf>)> = others
            .into_par_iter()
            .map(|file| (file.clone(), imports_of(earlier, &file)))
            .collect();
        let imported = importers
            .iter()
            .flat_map(|(_, imports)| imports)
            .cloned()
            .collect();
        let unedited = self.index.declaring(imported, self.targets, self.loader);
        loop {
            let leads_to_one = |(_, imports): &mut (PathBuf, Vec<PathBuf>)| {
                imports
                    .iter()
                    .any(|file| declaring.contains(file) || unedited.contains(file))
            };
            let found: Vec<_> = importers.extract_if(.., leads_to_one).collect();
            if found.is_empty() {
                return declaring;
            }
            declaring.extend(found.into_iter().map(|(file, _)| file));
        }
    }

    /// Whether a walk would come to the file, if it were there.
    pub(in crate::engine) fn is_looked_at(&self, path: &Path) -> bool {
        let around = || {
            let mut tops = self.targets.surroundings.iter().map(PathBuf::as_path);
            tops.find(|top| path.starts_with(top))
                .filter(|_| roots::is_of_layout(path))
        };
        let scope = self.targets.scope_of(path).or_else(around);
        scope
            .and_then(|scope| path.strip_prefix(scope).ok())
            .is_some_and(|inside| !walk::is_in_skipped_folder(inside))
    }

    /// Every file of a unit that may declare a resource.
    pub(super) fn whole_unit(&self, unit: &Unit) -> BTreeSet<PathBuf> {
        if unit.is_module() {
            return layout::configuration_files(self.loader, &unit.root);
        }
        let below = self.index.files_below(&unit.root);
        let own = self.by_unit(self.loader, below).remove(unit);
        self.index
            .declaring(own.unwrap_or_default(), self.targets, self.loader)
    }

    /// The edited source with all that imports it. Any of `swept` may read an edited data file.
    fn borne_on_by_edits(
        &self,
        earlier: &Earlier<'_>,
        swept: &BTreeSet<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let changed = &earlier.revision.changed;
        if swept.is_empty() || changed.iter().any(|file| !lang::is_source(file)) {
            return swept.clone();
        }
        let find = || self.importers_in_both(earlier, changed.iter().cloned().collect());
        earlier
            .with_importers
            .get(&(), || Arc::new(find()))
            .intersection(swept)
            .cloned()
            .collect()
    }

    pub(super) fn start_of(&self, project: &Project) -> Start {
        project.entry(self.loader).unwrap_or_else(|| {
            Start::sweep_deployed(self.whole_unit(&project.unit), &project.unit.root)
        })
    }

    pub(super) fn pair<'a>(&'a self, earlier: &Earlier<'a>, unit: &Unit) -> Pair<'a> {
        if unit.is_module() {
            let old = Side::of_root(&earlier.layout, earlier.past_place(unit), earlier.loader);
            let new = Side::of_root(&earlier.layout, unit, self.loader);
            return Pair::of_root(&earlier.layout, old, new);
        }
        let project = Project::read(unit.clone(), self.loader);
        let old_project = Project::read(earlier.past_place(unit).clone(), earlier.loader);
        let mut start = self.start_of(&project);
        let edited = earlier.edited.get(&old_project.unit);
        let mut old_start = old_project.entry(earlier.loader).unwrap_or_else(|| {
            let mut files = edited.cloned().unwrap_or_default();
            let present = if start.is_entry {
                &self.whole_unit(unit)
            } else {
                &start.files
            };
            for file in present {
                if let Ok(inside) = file.strip_prefix(&unit.root) {
                    files.insert(old_project.unit.root.join(inside));
                }
            }
            files.retain(|file| earlier.loader.files.is_file(file));
            Start::sweep_deployed(files, &old_project.unit.root)
        });
        if !start.is_entry {
            // A file that has stopped declaring anything may still be what runs the others.
            let still_there = edited
                .into_iter()
                .flatten()
                .filter(|file| file.starts_with(&unit.root) && self.loader.files.is_file(file));
            start.files.extend(still_there.cloned());
            start = Start::sweep_deployed(start.files, &unit.root);
        }
        if !start.is_entry || !old_start.is_entry {
            start.edited = self.borne_on_by_edits(earlier, &(&start.files | &old_start.files));
            old_start.edited.clone_from(&start.edited);
        }
        Pair {
            was_library: false,
            old: Side {
                stacks: Stacks::new(),
                project: old_project,
                loader: earlier.loader,
                start: old_start,
            },
            new: Side {
                stacks: Stacks::new(),
                project,
                loader: self.loader,
                start,
            },
        }
    }
}
