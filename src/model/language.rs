//! The languages, and how each spells what the rules speak of.

use super::{OptionName, Tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {
    TypeScript,
    Yaml,
    Hcl,
    Python,
}

impl Language {
    pub fn is_terraform(self) -> bool {
        self == Self::Hcl
    }

    pub fn option(self, option: OptionName) -> &'static str {
        match (self, option) {
            (Self::TypeScript | Self::Yaml, _) => option.key(),
            (_, OptionName::IgnoreChanges) => "ignore_changes",
            (_, OptionName::ReplaceOnChanges) => "replace_on_changes",
        }
    }

    /// Completes "move it …".
    pub fn home_of_options(self) -> &'static str {
        match self {
            Self::TypeScript => "to the resource's options, its third argument",
            Self::Yaml => "under `options`",
            Self::Hcl => "into a `lifecycle` block",
            Self::Python => "into `opts=pulumi.ResourceOptions(…)`",
        }
    }

    /// Why a name in the language's own style can match nothing.
    pub fn spelling_note(self) -> Option<&'static str> {
        (self == Self::Python)
            .then_some("the Python SDK translates snake_case only when the whole path is the name of one input")
    }

    pub fn tool(self) -> Tool {
        match self {
            Self::TypeScript | Self::Yaml | Self::Python => Tool::Pulumi,
            Self::Hcl => Tool::Terraform,
        }
    }

    /// What to write so that a resource which had `name`, or another parent, is kept.
    pub fn alias(self, name: Option<&str>, had_parent: bool) -> String {
        match (self, name) {
            (Self::Python, Some(name)) => format!("aliases=[pulumi.Alias(name={name})]"),
            (Self::Python, None) if had_parent => "aliases=[pulumi.Alias(parent=…)]".into(),
            (Self::Python, None) => {
                "aliases=[pulumi.Alias(parent=pulumi.ROOT_STACK_RESOURCE)]".into()
            }
            (_, Some(name)) => format!("aliases: [{{ name: {name} }}]"),
            (Self::TypeScript, None) if !had_parent => {
                "aliases: [{ parent: pulumi.rootStackResource }]".into()
            }
            (_, None) => "aliases: [{ parent: … }]".into(),
        }
    }
}
