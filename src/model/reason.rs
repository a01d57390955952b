//! Why something is unchecked.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::{Address, EditDoubt, EffectDoubt, Gap, Origin, PathDoubt};
use crate::path::PropertyPath;
use crate::source::{SourceFile, Span};

/// Something that could not be established, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unchecked {
    pub span: Span,
    pub reason: Reason,
}

impl Unchecked {
    pub fn new(span: Span, reason: Reason) -> Self {
        Self { span, reason }
    }

    pub fn of_file(path: &Path, reason: Reason) -> Self {
        Self::new(SourceFile::new(path, "").start(), reason)
    }

    /// Puts entries in the order of a report: by place, and then by their words.
    pub fn sort(entries: &mut [Self]) {
        let words = |entry: &Self| entry.reason.to_string();
        entries.sort_by(|a, b| a.span.cmp(&b.span).then_with(|| words(a).cmp(&words(b))));
    }

    /// Drops the repeats among sorted entries. Two addresses may differ in parts that a report does not show.
    pub fn dedup(entries: &mut Vec<Self>) {
        entries.dedup_by(|a, b| a.span == b.span && a.reason.to_string() == b.reason.to_string());
    }
}

/// An `option` is its name in the program's language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    OverBudget,
    CallsTooDeep,
    UnresolvedImport(Arc<str>),
    NotAList {
        option: &'static str,
    },
    EntryNotText {
        option: &'static str,
    },
    UnknownPath {
        option: &'static str,
        origin: Origin,
    },
    UnknownOptions(Origin),
    /// With the key as it is written.
    StrayOption(Arc<str>),
    UnreadLanguage(&'static str),
    NotAProgramFile {
        language: &'static str,
    },
    NoProgramAtMain {
        language: &'static str,
    },
    CompiledProgram,
    ResourcesNotRead,
    MainOutsideRepository,
    /// A file is unreadable, and the finding with this message is suppressed or turned off.
    HiddenFinding(String),
    Path {
        text: Arc<str>,
        doubt: PathDoubt,
    },
    Edit {
        address: Address,
        doubt: EditDoubt,
    },
    /// An empty path stands for the inputs as a whole.
    Effect {
        address: Address,
        path: PropertyPath,
        doubt: EffectDoubt,
    },
    Triggered(Address),
    EditedOutput(String),
    /// With the problem's cause.
    Unreadable(String),
    UnreadableBase(String),
    /// With the cause, as is the next.
    BrokenSettings(String),
    BrokenConfiguration(String),
    Template,
    NestedRepository,
    /// With the name of a syntax.
    UnreadEdit(&'static str),
    /// With its name in the project file.
    UnreadRuntime(Arc<str>),
    CompiledEdit,
    Gap(Gap),
    NoBase,
    /// With the call's source, as is the next.
    MissingModule(Arc<str>),
    ModuleCycle(Arc<str>),
    TooManyCalls,
    /// A file that is not read declares blocks with expressions.
    UnreadBlocks,
    UnseenMove,
    UnreadInclude,
    EditedWrapper,
    UnusedWrapper,
    UnreadSource,
    RemovedModule,
    RemovedProjectFile,
    MovedSubmodule,
    EditOutsideAudit,
    UnloadedVariables,
    OverriddenVariables,
    EditedStackList,
    EditedProjectKey(&'static str),
    EditedPackage(String),
    UnaccountedFile,
    FileInReach,
    /// It may be that of the package with this name.
    EditedRequirement(String),
    RemovedStackFile,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OverBudget => f.write_str("the evaluation budget ran out here"),
            Self::CallsTooDeep => {
                f.write_str("calls nest deeper here than the evaluation budget allows")
            }
            Self::UnresolvedImport(name) => write!(f, "cannot resolve the import `{name}`"),
            Self::NotAList { option } => {
                write!(f, "`{option}` is not a list: put its paths in brackets")
            }
            Self::EntryNotText { option } => write!(f, "an entry of `{option}` is not a string"),
            Self::UnknownPath { option, origin } => {
                write!(f, "a path in `{option}` comes from {origin}")
            }
            Self::UnknownOptions(origin) => write!(
                f,
                "resource options come from {origin}, which is not followed"
            ),
            Self::StrayOption(key) => write!(f, "`{key}` is not seen to reach a resource"),
            Self::UnreadLanguage(language) => write!(f, "pulint does not read {language} programs"),
            Self::NotAProgramFile { language } => write!(
                f,
                "Pulumi {language} reads no program from a file of this name"
            ),
            Self::NoProgramAtMain { language } => {
                write!(f, "no Pulumi {language} program is where `main` points")
            }
            Self::CompiledProgram => f.write_str("the program is the output of a compiler"),
            Self::ResourcesNotRead => f.write_str("Pulumi does not read resources from this file"),
            Self::MainOutsideRepository => f.write_str("`main` leads outside the repository"),
            Self::Path { text, doubt } => write!(f, "`{text}`: {doubt}"),
            Self::Edit { address, doubt } => write!(f, "edits to {address}: {doubt}"),
            Self::Effect { address, path, doubt } if path.0.is_empty() => write!(f, "the effect of an edit to the inputs of {address}: {doubt}"),
            Self::Effect { address, path, doubt } => write!(f, "the effect of an edit to `{path}` of {address}: {doubt}"),
            Self::Triggered(address) => write!(f, "an edit to what `replace_triggered_by` names may replace {address}"),
            Self::EditedOutput(name) => write!(f, "the effect of an edit to `{name}` on those who use it, which are not planned with it"),
            Self::Unreadable(cause) => write!(f, "this file is unreadable ({cause})"),
            Self::UnreadableBase(cause) => write!(f, "edits: the earlier version of this file is unreadable ({cause})"),
            Self::BrokenSettings(cause) => write!(f, "this file is unreadable ({cause}), so the imports and versions that it sets are not known"),
            Self::BrokenConfiguration(cause) => write!(f, "this configuration is unreadable ({cause}), and governs nothing that was checked"),
            Self::Template => f.write_str("this file does not parse, and looks like a template that another tool fills in"),
            Self::NestedRepository => f.write_str("edits: this project is in a git repository of its own, so check its folder separately"),
            Self::UnreadEdit(syntax) => write!(f, "edits: pulint does not read {syntax}"),
            Self::UnreadRuntime(runtime) => write!(f, "edits: pulint does not read programs for the runtime `{runtime}`"),
            Self::CompiledEdit => f.write_str("edits: the program is the output of a compiler, which pulint does not run"),
            Self::MissingModule(source) => write!(f, "edits: the module `{source}` is missing, or its folder holds no configuration"),
            Self::ModuleCycle(source) => write!(f, "edits: the module `{source}` calls itself, directly or through others"),
            Self::TooManyCalls => f.write_str("edits: this call lies beyond the limit of 5,000 module calls, 32 deep"),
            Self::UnreadBlocks => f.write_str("edits: pulint does not read Terraform JSON, and an edit may reach the blocks of this file"),
            Self::UnseenMove => f.write_str("edits: this block is new, and concerns the inside of a module whose code is not at hand"),
            Self::UnreadInclude => f.write_str("edits: the file that this includes is missing, unreadable or not known"),
            Self::UnusedWrapper => f.write_str("edits: no terragrunt.hcl is seen to read this file, and Terragrunt's stack files and JSON syntax are not followed"),
            Self::EditedWrapper => f.write_str("edits: Terragrunt's generated files, hooks or arguments may change, and are not followed"),
            Self::UnreadSource => f.write_str("edits: this Terragrunt unit is edited, and its `source` is not a folder that is at hand"),
            Self::RemovedModule => f.write_str("edits: this module is gone, and what that does depends on its callers"),
            Self::EditedProjectKey(key @ ("name" | "backend")) => write!(f, "edits: with another `{key}`, the stacks may not find their state and create everything again"),
            Self::EditedProjectKey(key) => write!(f, "edits: `{key}` is edited, and the code that it names is not read"),
            Self::UnaccountedFile => f.write_str("edits: the program names this file or its folder, and how it is used is not followed"),
            Self::EditedRequirement(name) => write!(f, "edits: this requirement may be the one that brings `{name}`, whose code is not read"),
            Self::FileInReach => f.write_str("edits: a command that the program runs, or a package that is not read, may open this file"),
            Self::EditedPackage(name) => write!(f, "edits: the version of `{name}` changes, and its code is not read"),
            Self::RemovedProjectFile => f.write_str("edits: the project file is removed while its program stays, so what deploys it now is not known"),
            Self::EditOutsideAudit => f.write_str("edits: this file changed outside the audited folder, whose programs may use it; audit the whole repository"),
            Self::MovedSubmodule => f.write_str("edits: this is in a submodule that is at another commit, and its earlier version is not read"),
            Self::UnloadedVariables => f.write_str("edits: this variable file fits no root; name it with `--var-file`, or under `[[stacks]]` in pulint.toml"),
            Self::OverriddenVariables => f.write_str("edits: every variable file that was found overrides an edited value; if the root is also deployed without them, list its stacks under `[[stacks]]` in pulint.toml"),
            Self::EditedStackList => f.write_str("edits: a stack has other variable files or another workspace, and both versions are planned with the new ones"),
            Self::NoBase => f.write_str("edits: there is no earlier version to compare with"),
            Self::RemovedStackFile => f.write_str("edits: this stack's file is removed, so the stack is either to be destroyed or deployed with settings that are not known"),
            Self::Gap(gap) => write!(f, "edits: {gap}"),
            Self::HiddenFinding(message) => f.write_str(message),
        }
    }
}
