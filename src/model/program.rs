//! What evaluating a project yields.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::{
    DeclaredBlock, Field, FollowedCall, Foundation, Move, OpenSetting, OptionName,
    ProviderSettings, Removal, Resource, Unchecked, Unread, UnreadPackage,
};
use crate::source::Span;

/// A file that could not be read or parsed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub span: Span,
    /// Completes "cannot check this file: …".
    pub cause: String,
    pub help: Option<String>,
    /// The rest of the file was still evaluated.
    pub is_partial: bool,
}

impl Problem {
    pub fn new(span: Span, cause: impl Into<String>) -> Self {
        Self {
            span,
            cause: cause.into(),
            help: None,
            is_partial: false,
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misplacement {
    AmongProperties,
    /// Beside `type` and `properties` in YAML, and not under `options`.
    OutsideOptions,
    Misspelt,
}

/// An option that the engine never receives.
#[derive(Clone, Debug)]
pub struct Misplaced {
    pub resource: usize,
    pub option: OptionName,
    pub key: String,
    pub key_span: Span,
    pub how: Misplacement,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The stack whose configuration was used.
    pub stack: Option<String>,
    pub resources: Vec<Resource>,
    /// What a Terraform module gives to its callers, by name.
    pub outputs: BTreeMap<String, Field>,
    pub providers: Vec<ProviderSettings>,
    pub blocks: Vec<DeclaredBlock>,
    pub calls: Vec<FollowedCall>,
    /// Those of a Terraform root and of the modules that it calls.
    pub module_folders: Vec<PathBuf>,
    /// Parts of a Terraform root that are not read. None can hold a resource that seems to be new or gone.
    pub unread_modules: Vec<Unchecked>,
    /// The only workspaces in which the root evaluates without an error, if it picks from a map by the workspace.
    pub workspaces: Option<BTreeSet<String>>,
    pub foundations: Vec<Foundation>,
    pub moves: Vec<Move>,
    pub removals: Vec<Removal>,
    pub misplaced: Vec<Misplaced>,
    /// Places that write one of the options, but whose strings reached no resource.
    pub stray_options: Vec<Span>,
    /// Those whose strings did. A library's place may be stray in one project and read in another.
    pub read_options: Vec<Span>,
    pub unchecked: Vec<Unchecked>,
    pub problems: Vec<Problem>,
    /// What was passed over, in a check of edits.
    pub unread: Vec<Unread>,
    pub unread_packages: Vec<UnreadPackage>,
    /// Empty unless a package is unread.
    pub open_settings: Vec<OpenSetting>,
    /// The texts that are marked as secret or have a secret's name, so that their copies can be hidden.
    pub secret_texts: BTreeSet<Arc<str>>,
    /// Every file that was evaluated.
    pub files: Vec<PathBuf>,
    /// The files and folders that the program reads as data, or looks for.
    pub data_files: Vec<PathBuf>,
    /// How the names of other data files end, where their start is not known.
    pub data_file_ends: BTreeSet<String>,
    /// It starts another program, which may read any file in its folder.
    pub runs_command: bool,
    /// It is code outside any project, in a repository whose projects would call it if anything did.
    pub is_beside_projects: bool,
    /// The program asked for configuration or for the stack's name.
    pub depends_on_stack: bool,
    pub has_computed_import: bool,
    /// A budget ran out, so resources may be missing.
    pub is_truncated: bool,
}

impl Program {
    /// Frees the resources that no rule about options will look at. Indexes of parents and references no longer hold.
    pub fn keep_only_options(&mut self) {
        let mut is_kept: Vec<bool> = self
            .resources
            .iter()
            .map(|resource| !resource.options.paths.is_empty())
            .collect();
        for misplaced in &self.misplaced {
            is_kept[misplaced.resource] = true;
        }
        let kept: Vec<usize> = (0..is_kept.len()).filter(|index| is_kept[*index]).collect();
        for misplaced in &mut self.misplaced {
            misplaced.resource = kept.partition_point(|index| *index < misplaced.resource);
        }
        let mut flags = is_kept.into_iter();
        self.resources.retain(|_| flags.next() == Some(true));
        self.resources.shrink_to_fit();
    }
}
