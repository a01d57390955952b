//! The deployment tools, with the words and conventions in which they differ.

use super::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tool {
    Pulumi,
    Terraform,
}

impl Tool {
    pub fn name(self) -> &'static str {
        self.words().name
    }

    pub fn words(self) -> &'static Words {
        match self {
            Self::Pulumi => &PULUMI_WORDS,
            Self::Terraform => &TERRAFORM_WORDS,
        }
    }

    pub fn conventions(self) -> &'static Conventions {
        match self {
            Self::Pulumi => &PULUMI_CONVENTIONS,
            Self::Terraform => &TERRAFORM_CONVENTIONS,
        }
    }
}

/// What a tool calls the things that messages speak of.
#[derive(Debug)]
pub struct Words {
    pub name: &'static str,
    /// An input or an output of a resource.
    pub property: &'static str,
    /// The option that forbids deleting a resource.
    pub protection: &'static str,
    /// The stage that fails when something is forbidden.
    pub stage: &'static str,
    /// What connects a resource to its earlier address.
    pub link: &'static str,
    /// Follows the name of a list into which a path goes with a name.
    pub is_a_list: &'static str,
    /// Follows a path that names an output of this resource.
    pub computed: fn(&Address) -> String,
}

/// How a tool reads the paths in a resource's options.
#[derive(Debug)]
pub struct Conventions {
    /// Follows the provider's name in the name of a type.
    pub token_separator: char,
    pub path_syntax: PathSyntax,
    /// A path that does not fit the schema is an error, where another tool lets it match nothing.
    pub rejects_bad_paths: bool,
    /// A step can stand for every entry or key.
    pub has_wildcards: bool,
    /// A path may go into a set.
    pub indexes_sets: bool,
    /// Providers are given the ignored paths, so one that names an output can matter.
    pub tells_providers_of_ignores: bool,
    /// A program can list the inputs whose edit is meant to replace the resource.
    pub has_replace_on_changes: bool,
    /// What an ignored path does depends on the release of the CLI.
    pub ignores_vary_by_release: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathSyntax {
    /// A string such as `disks[*].size`.
    PropertyPath,
    /// An expression such as `tags["Name"]`, in which the keys of maps are quoted and names are not.
    Traversal,
}

const PULUMI_WORDS: Words = Words {
    name: "Pulumi",
    property: "property",
    protection: "protect",
    stage: "update",
    link: "alias",
    is_a_list: "is a list, which takes `[0]` or `[*]` and no name",
    computed: |resource| format!("is an output of {resource}, not an input"),
};

const TERRAFORM_WORDS: Words = Words {
    name: "Terraform",
    property: "attribute",
    protection: "prevent_destroy",
    stage: "plan",
    link: "`moved` block",
    is_a_list: "is a list or a set, and not one block",
    computed: |resource| format!("of {resource} is decided by the provider alone"),
};

const PULUMI_CONVENTIONS: Conventions = Conventions {
    token_separator: ':',
    path_syntax: PathSyntax::PropertyPath,
    rejects_bad_paths: false,
    has_wildcards: true,
    indexes_sets: true,
    tells_providers_of_ignores: true,
    has_replace_on_changes: true,
    ignores_vary_by_release: true,
};

const TERRAFORM_CONVENTIONS: Conventions = Conventions {
    token_separator: '_',
    path_syntax: PathSyntax::Traversal,
    rejects_bad_paths: true,
    has_wildcards: false,
    indexes_sets: false,
    tells_providers_of_ignores: false,
    has_replace_on_changes: false,
    ignores_vary_by_release: false,
};
