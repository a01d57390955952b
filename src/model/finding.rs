//! The list of rules, and their findings as plain data.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Resource, Symbol};
use crate::source::{Range, Span};

/// How bad a finding is. Warnings and errors fail a run.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

macro_rules! rules {
    ($($variant:ident => $name:literal,)*) => {
        /// A kind of mistake.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name used in flags, configuration and reports.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The rule's page, in Markdown.
            pub fn page(self) -> &'static str {
                match self { $(Self::$variant => include_str!(concat!("../../rules/", $name, ".md")),)* }
            }
        }
    };
}

rules! {
    WildcardOnList => "wildcard-on-list",
    ComputedIgnore => "computed-ignore",
    UnsetIgnore => "unset-ignore",
    MalformedPath => "malformed-path",
    UnknownProperty => "unknown-property",
    ShapeMismatch => "shape-mismatch",
    MisplacedOption => "misplaced-option",
    OptionOnComponent => "option-on-component",
    ConflictingOptions => "conflicting-options",
    SetElementPath => "set-element-path",
    CreateOnlyEdit => "create-only-edit",
    ReplacingEdit => "replacing-edit",
    ListResized => "list-resized",
    IgnoredEdit => "ignored-edit",
    RenamedResource => "renamed-resource",
    UnreadableFile => "unreadable-file",
    UnusedSuppression => "unused-suppression",
    DeletedResource => "deleted-resource",
    WeakenedProtection => "weakened-protection",
    UnstableInput => "unstable-input",
}

impl Rule {
    pub(crate) fn named(name: &str) -> Result<Self, UnknownRule> {
        if let Some(rule) = Self::ALL.iter().find(|rule| rule.name() == name) {
            return Ok(*rule);
        }
        let name = name.to_owned();
        match closest(&name, Self::ALL.iter().map(|rule| rule.name())) {
            Some(near) => Err(UnknownRule::Misspelt { name, near }),
            None => Err(UnknownRule::Other { name }),
        }
    }

    /// Whether it speaks of the difference from a base.
    pub fn is_about_edits(self) -> bool {
        matches!(
            self,
            Self::CreateOnlyEdit
                | Self::ReplacingEdit
                | Self::ListResized
                | Self::IgnoredEdit
                | Self::RenamedResource
                | Self::DeletedResource
                | Self::WeakenedProtection
        )
    }

    /// One sentence: the first paragraph of the page.
    pub fn summary(self) -> &'static str {
        self.page()
            .lines()
            .skip(1)
            .find(|line| !line.trim().is_empty())
            .unwrap_or_default()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::named(name).map_err(|error| error.to_string())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownRule {
    #[error("no rule is named `{name}`; did you mean `{near}`?")]
    Misspelt { name: String, near: &'static str },
    #[error("no rule is named `{name}`; `pulint explain` lists them")]
    Other { name: String },
}

/// The candidate that `name` most likely stands for: the same letters, or a slip of the keys away.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let wanted = letters(name);
    let allowed = match wanted.len() {
        0..=2 | 101.. => 0,
        3..=5 => 1,
        _ => 2,
    };
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let written = letters(candidate);
            if written.len().abs_diff(wanted.len()) > allowed {
                return None;
            }
            let distance = strsim::osa_distance(&wanted, &written);
            (distance <= allowed).then_some((distance, candidate))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
    /// The span is in the earlier version of its file.
    pub is_in_base: bool,
}

/// A change to the finding's own file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub change: Change,
    /// A fix that changes what gets deployed is not safe.
    pub is_safe: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Gives a string literal this content.
    SetString(String),
    /// Gives a key this name.
    SetKey(String),
    /// Takes an entry out of its list.
    RemoveEntry,
    /// What the others become once the text around them is known.
    Edit(TextEdit),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub range: Range,
    pub text: String,
}

impl Fix {
    pub fn edit(&self) -> Option<&TextEdit> {
        match &self.change {
            Change::Edit(edit) => Some(edit),
            _ => None,
        }
    }
}

/// What keeps a finding from being reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SuppressedBy {
    /// A `pulint: ignore` comment.
    Comment,
    /// The configuration's list of deliberate paths.
    Configuration,
    /// A baseline.
    Baseline,
    /// A file that `pulint approve` wrote.
    Approval,
}

#[derive(Clone, Debug)]
pub struct Suppressed {
    pub finding: Finding,
    pub by: SuppressedBy,
    pub reason: String,
}

/// The resource that a finding is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResourceName {
    /// The type's token.
    #[serde(rename = "type")]
    pub token: String,
    /// The logical name, when any of it is known.
    pub name: Option<String>,
}

impl ResourceName {
    pub(crate) fn of(resource: &Resource) -> Self {
        Self {
            token: resource.token().to_owned(),
            name: resource.display_name(),
        }
    }
}

/// One edit that a finding stands for, told apart from others without the finding's words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EditId {
    /// Of what was edited, both values, and the kind of consequence. The same in every release.
    pub digest: String,
    /// `None` unless the program was evaluated for each stack.
    pub stack: Option<String>,
}

/// A step that a finding speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepRef {
    /// Stands for the unit and the stack.
    pub stack: Symbol,
    pub index: usize,
}

#[derive(Clone, Debug)]
pub struct Wording {
    pub message: String,
    pub label: String,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    pub span: Span,
    /// The span is in the earlier version of its file, which may be gone.
    pub is_in_base: bool,
    /// What to write under the span.
    pub label: String,
    pub related: Vec<Label>,
    pub path: Option<String>,
    pub resource: Option<ResourceName>,
    /// Every resource that the path reaches, when there are several.
    pub other_resources: Vec<ResourceName>,
    /// The stacks affected, when not all are.
    pub stacks: Vec<String>,
    /// Those of every stack and project that share the finding. Empty for a rule that is not about edits.
    pub edits: Vec<EditId>,
    /// In every stack and project that shares the finding. A rename has both of its halves.
    pub steps: Vec<StepRef>,
    /// It fails the run.
    pub blocks: bool,
    /// Equal for the findings about one replacement of one resource.
    pub replacement: Option<Symbol>,
    /// Equal for the findings that one edit causes, however many resources it reaches.
    pub root_edit: Option<Symbol>,
    /// What fingerprints and version 1 baselines hash, where that is not what the finding now says.
    pub version_1_words: Option<Wording>,
    pub fix: Option<Fix>,
    /// Text that an excerpt must not show.
    pub secrets: Vec<Span>,
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, span: &Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity,
            message: message.into(),
            help: String::new(),
            span: span.clone(),
            label: String::new(),
            related: Vec::new(),
            path: None,
            resource: None,
            other_resources: Vec::new(),
            stacks: Vec::new(),
            edits: Vec::new(),
            steps: Vec::new(),
            blocks: false,
            is_in_base: false,
            replacement: None,
            root_edit: None,
            version_1_words: None,
            fix: None,
            secrets: Vec::new(),
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: help.into(),
            ..self
        }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..self
        }
    }

    pub fn related(mut self, span: &Span, text: impl Into<String>) -> Self {
        if *span != self.span && self.related.iter().all(|label| label.span != *span) {
            self.related.push(Label {
                span: span.clone(),
                text: text.into(),
                is_in_base: false,
            });
        }
        self
    }

    pub fn fix(self, title: impl Into<String>, change: Change, is_safe: bool) -> Self {
        Self {
            fix: Some(Fix {
                title: title.into(),
                change,
                is_safe,
            }),
            ..self
        }
    }

    pub fn about(mut self, resource: &Resource) -> Self {
        self.resource = Some(ResourceName::of(resource));
        self.secrets.extend(resource.secret_spans());
        self
    }
}
