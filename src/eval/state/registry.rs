//! What the evaluation has found so far: resources, and all that it could not establish.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::model::{
    DeclaredBlock, Field, FollowedCall, Foundation, Misplaced, Move, OpenSetting, Problem, Program,
    ProviderSettings, Reason, Removal, Resource, Role, Unchecked, Unread, UnreadPackage,
};
use crate::source::{Range, Span};

pub struct Registry {
    program: Program,
    /// Strings that were handed to code that is not followed.
    escaped: FxHashSet<Span>,
    /// The keys of the options that reached a resource.
    read_keys: FxHashSet<Span>,
}

/// A place that gives an option a value.
pub struct Written {
    pub key: Span,
    pub value: Span,
}

impl Registry {
    pub fn new(stack: Option<String>) -> Self {
        Self {
            program: Program {
                stack,
                ..Program::default()
            },
            escaped: FxHashSet::default(),
            read_keys: FxHashSet::default(),
        }
    }

    pub fn resources(&self) -> &[Resource] {
        &self.program.resources
    }

    pub fn resources_mut(&mut self) -> &mut [Resource] {
        &mut self.program.resources
    }

    pub fn add_resource(&mut self, resource: Resource) {
        self.program.resources.push(resource);
    }

    pub fn note_secret(&mut self, text: &Arc<str>) {
        self.program.secret_texts.insert(Arc::clone(text));
    }

    pub fn add_move(&mut self, moved: Move) {
        self.program.moves.push(moved);
    }

    pub fn add_removal(&mut self, removal: Removal) {
        self.program.removals.push(removal);
    }

    pub fn add_call(&mut self, call: FollowedCall) {
        self.program.calls.push(call);
    }

    pub fn note_module_folder(&mut self, folder: &Path) {
        self.program.module_folders.push(folder.to_owned());
    }

    pub fn note_unread_module(&mut self, span: Span, reason: Reason) {
        let entry = Unchecked::new(span, reason);
        self.program.unread_modules.push(entry);
    }

    /// In any other workspace, the program is an error.
    pub fn limit_workspaces(&mut self, names: BTreeSet<String>) {
        let known = self.program.workspaces.take();
        self.program.workspaces = Some(known.map(|known| &known & &names).unwrap_or(names));
    }

    pub fn add_provider(&mut self, provider: ProviderSettings) {
        self.program.providers.push(provider);
    }

    pub fn add_foundation(&mut self, foundation: Foundation) {
        self.program.foundations.push(foundation);
    }

    pub fn add_block(&mut self, block: DeclaredBlock) {
        self.program.blocks.push(block);
    }

    pub fn note_data_file(&mut self, path: &Path) {
        self.program.data_files.push(path.to_owned());
    }

    pub fn note_data_file_end(&mut self, end: &str) {
        self.program.data_file_ends.insert(end.to_owned());
    }

    pub fn note_command(&mut self) {
        self.program.runs_command = true;
    }

    pub fn add_output(&mut self, name: String, output: Field) {
        self.program.outputs.insert(name, output);
    }

    /// Gives the position of the entry, unless it repeats the last one.
    pub fn leave_unchecked(&mut self, span: &Span, reason: Reason) -> Option<usize> {
        let entry = Unchecked::new(span.clone(), reason);
        if self.program.unchecked.last() == Some(&entry) {
            return None;
        }
        self.program.unchecked.push(entry);
        Some(self.program.unchecked.len() - 1)
    }

    /// A budget ran out at `span`, after the resources from `first_resource` on were declared.
    pub fn note_truncated(&mut self, span: &Span, first_resource: usize) {
        self.leave_unchecked(span, Reason::OverBudget);
        for resource in &mut self.program.resources[first_resource..] {
            resource.is_incomplete = true;
        }
        self.program.is_truncated = true;
    }

    pub fn set_unread(
        &mut self,
        unread: Vec<Unread>,
        packages: Vec<UnreadPackage>,
        settings: Vec<OpenSetting>,
    ) {
        self.program.unread = unread;
        self.program.unread_packages = packages;
        self.program.open_settings = settings;
    }

    pub fn note_computed_import(&mut self) {
        self.program.has_computed_import = true;
    }

    pub fn note_file(&mut self, path: &Path) {
        self.program.files.push(path.to_owned());
    }

    pub fn note_problem(&mut self, problem: Problem) {
        self.program.problems.push(problem);
    }

    pub fn note_misplaced(&mut self, misplaced: Misplaced) {
        self.program.misplaced.push(misplaced);
    }

    pub fn depends_on_stack(&self) -> bool {
        self.program.depends_on_stack
    }

    pub fn note_use_of_stack(&mut self) {
        self.program.depends_on_stack = true;
    }

    pub fn note_escaped(&mut self, string: Span) {
        self.escaped.insert(string);
    }

    pub fn note_read_key(&mut self, key: Span) {
        self.read_keys.insert(key);
    }

    /// `is_superseded` picks the unchecked entries to drop, by their positions.
    pub fn finish(
        mut self,
        written: Vec<Written>,
        is_superseded: impl Fn(usize) -> bool,
    ) -> Program {
        self.mark_escaped_paths();
        for (position, entry) in std::mem::take(&mut self.program.unchecked)
            .into_iter()
            .enumerate()
        {
            if !is_superseded(position) {
                self.program.unchecked.push(entry);
            }
        }
        self.account_for(written);
        self.program
    }

    fn mark_escaped_paths(&mut self) {
        for resource in &mut self.program.resources {
            for entry in &mut resource.options.paths {
                entry.has_escaped = self.escaped.contains(&entry.span);
            }
            if let Role::LocalComponent { is_followed } = &mut resource.role {
                *is_followed &= !resource.is_incomplete
                    && !resource.options.paths.iter().any(|entry| entry.has_escaped);
            }
        }
    }

    /// Every place that writes an option must end up checked, misplaced or stray.
    fn account_for(&mut self, written: Vec<Written>) {
        let program = &mut self.program;
        let paths = program
            .resources
            .iter()
            .flat_map(|resource| &resource.options.paths);
        let used: BTreeSet<&Span> = paths.map(|entry| &entry.span).collect();
        let mut unreached = Vec::new();
        for Written { key, value } in written {
            let start = value.file.span(Range {
                start: value.range.start,
                end: 0,
            });
            let first_used = used.range::<Span, _>(&start..).next();
            if first_used.is_some_and(|path| value.contains(path)) || self.read_keys.contains(&key)
            {
                program.read_options.push(key);
            } else {
                unreached.push(key);
            }
        }
        // Arguments that are spread into the inputs may also be passed on as options.
        program
            .misplaced
            .retain(|misplaced| !program.read_options.contains(&misplaced.key_span));
        let misplaced: BTreeSet<&Span> = program
            .misplaced
            .iter()
            .map(|misplaced| &misplaced.key_span)
            .collect();
        unreached.retain(|key| !misplaced.contains(key));
        program.stray_options = unreached;
    }
}
