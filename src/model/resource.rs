//! One resource, as the engine would receive it.

use std::sync::Arc;

use super::{
    Address, Answer, Kind, Language, Parent, PathSyntax, ProviderChoice, Symbol, TextPart, Tool,
    Trigger, Value,
};
use crate::path::{ParseError, PropertyPath};
use crate::schema::{Found, Missing};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum OptionName {
    IgnoreChanges,
    ReplaceOnChanges,
}

impl OptionName {
    pub const ALL: [Self; 2] = [Self::IgnoreChanges, Self::ReplaceOnChanges];

    pub fn key(self) -> &'static str {
        match self {
            Self::IgnoreChanges => "ignoreChanges",
            Self::ReplaceOnChanges => "replaceOnChanges",
        }
    }

    /// The option that a key names or nearly names: in another case, with separators, or with a slip of the keys.
    pub fn resembling(key: &str) -> Option<Self> {
        if !(10..=20).contains(&key.len()) || !key.starts_with(['i', 'I', 'r', 'R']) {
            return None;
        }
        let letters: String = key
            .chars()
            .filter(char::is_ascii_alphabetic)
            .map(|c| c.to_ascii_lowercase())
            .collect();
        let is_near = |key: &str| {
            key.eq_ignore_ascii_case(&letters)
                || (key.len().abs_diff(letters.len()) <= 2
                    && strsim::damerau_levenshtein(&letters, &key.to_lowercase()) <= 2)
        };
        Self::ALL.into_iter().find(|option| is_near(option.key()))
    }
}

/// How a path comes to apply to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// It is among the resource's own options.
    Direct,
    /// A `transforms` function adds it, through the engine.
    Transform,
    /// A `transformations` function adds it, in the program's process.
    Transformation,
}

/// One string in `ignoreChanges` or `replaceOnChanges`.
#[derive(Clone, Debug)]
pub struct PathEntry {
    pub option: OptionName,
    /// As the user wrote it.
    pub text: Arc<str>,
    /// As the engine reads it.
    pub path: Result<PropertyPath, ParseError>,
    pub span: Span,
    /// False when a condition that is not known decides whether the string is in the list.
    pub is_certain: bool,
    /// The conditions under which it is in the list, to tell entries that exclude each other.
    pub conditions: Vec<(Symbol, bool)>,
    pub route: Route,
    /// It was also handed to code that is not followed.
    pub has_escaped: bool,
    pub slip: Option<Slip>,
}

impl PathEntry {
    /// Whether the string is in its list.
    pub fn is_listed(&self) -> Answer {
        if self.is_certain {
            Answer::Yes
        } else {
            Answer::Maybe
        }
    }
}

/// A step of a Terraform path, by its position, that names the right place in a form that the plan does not match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// Such as `tags.Name`, which ignores nothing.
    UnquotedKey(usize),
    /// Such as `disk["0"]` or `disk[0]["size"]`, which is refused, or ignores nothing, or ignores the whole parent.
    QuotedStep(usize),
}

/// An earlier identity of a resource. A part that is `None` did not change.
#[derive(Clone, Debug, Default)]
pub struct Alias {
    pub name: Option<Value>,
    pub token: Option<String>,
    /// The ancestors' types. Empty for a resource that had no parent.
    pub parents: Option<Vec<Parent>>,
    /// The index of the resource that it names as the parent, which may have had another URN too.
    pub parent: Option<usize>,
    /// It is a whole URN.
    pub is_whole: bool,
    /// It names another stack or project.
    pub is_elsewhere: bool,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub paths: Vec<PathEntry>,
    /// The options that may hold paths besides `paths`.
    pub open_lists: Vec<OptionName>,
    pub protect: Answer,
    pub protect_span: Option<Span>,
    pub imports: Answer,
    /// The ID of the object that Pulumi is to import.
    pub import_id: Option<Value>,
    pub delete_before_replace: Answer,
    /// Pulumi's option is set to false, which overrules the provider.
    pub creates_first: Answer,
    pub retain_on_delete: Answer,
    /// Indexes into the program's resources, as are those below.
    pub replace_with: Vec<usize>,
    /// `replaceWith` is written, and may name resources besides those.
    pub may_be_replaced_with_others: bool,
    pub deleted_with: Option<usize>,
    pub replacement_trigger: Option<Value>,
    /// Stands for the transforms that reach its children, if those are not seen.
    pub transforms: Option<Symbol>,
    /// `additionalSecretOutputs`.
    pub secret_outputs: Vec<Arc<str>>,
    /// What it gives its children, besides `provider`.
    pub providers: Vec<ProviderChoice>,
    pub aliases: Vec<Alias>,
    pub may_have_other_aliases: bool,
    /// One is written that may be any URN.
    pub has_unknown_alias: bool,

    pub triggers: Vec<Trigger>,
    /// `replace_triggered_by` also names something that is not among the triggers.
    pub has_unresolved_trigger: bool,
    /// `None` for the default provider of its type.
    pub provider: Option<ProviderChoice>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            paths: Vec::new(),
            open_lists: Vec::new(),
            protect: Answer::No,
            protect_span: None,
            imports: Answer::No,
            import_id: None,
            delete_before_replace: Answer::No,
            creates_first: Answer::No,
            retain_on_delete: Answer::No,
            replace_with: Vec::new(),
            may_be_replaced_with_others: false,
            deleted_with: None,
            replacement_trigger: None,
            transforms: None,
            secret_outputs: Vec::new(),
            providers: Vec::new(),
            aliases: Vec::new(),
            may_have_other_aliases: false,
            has_unknown_alias: false,

            triggers: Vec::new(),
            has_unresolved_trigger: false,
            provider: None,
        }
    }
}

impl Options {
    pub fn entries(&self, option: OptionName) -> impl Iterator<Item = (&PathEntry, &PropertyPath)> {
        let listed = self
            .paths
            .iter()
            .filter(move |entry| entry.option == option && entry.slip.is_none());
        listed.filter_map(|entry| Some((entry, entry.path.as_ref().ok()?)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSchema {
    #[error(transparent)]
    Missing(#[from] Missing),
    /// With the start of the expression that gives the class.
    #[error("the class `{0}` is not followed")]
    UnfollowedClass(Arc<str>),
    #[error("it is a component")]
    Component,
    #[error("it is a remote component")]
    RemoteComponent,
    #[error("a dynamic provider has no schema")]
    DynamicProvider,
    #[error("a module call is not followed")]
    ModuleCall,
    #[error("the transform does not test for a type")]
    UntypedTransform,
}

#[derive(Clone, Debug)]
pub struct TypeInfo {
    /// The token, or the name as written when no schema gives one.
    pub token: Arc<str>,
    /// The schema, or why there is none.
    pub schema: Result<Found, NoSchema>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Managed by a provider.
    Custom,
    /// A component whose code was evaluated. `is_followed` is false if its options went where they cannot be seen.
    LocalComponent { is_followed: bool },
    /// A component from a package, with what is known of how it treats `ignoreChanges` and `replaceOnChanges`.
    PackagedComponent {
        runs_in_plugin: Answer,
        forwards: [Answer; 2],
    },
    /// A call of a Terraform module whose code is not at hand.
    ModuleCall,
    /// Stands for the resources of one type that a transform picks out, wherever they are declared.
    TransformTarget,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub type_info: TypeInfo,
    pub role: Role,
    pub language: &'static Language,
    pub address: Address,
    /// The logical name as it was evaluated, or a block's label with its key.
    pub name: Value,
    /// The class or type where the resource is declared.
    pub span: Span,
    /// The whole declaration.
    pub declaration: Span,
    /// The calls that led to the declaration, outermost first.
    pub callers: Vec<Span>,
    pub inputs: Value,
    pub options: Options,
    /// An index into the program's resources.
    pub parent: Option<usize>,
    /// Declared by a function that nothing calls, evaluated with unknown arguments.
    pub is_speculative: bool,
    /// Stands for the conditions and loops that it is declared under, if any is not known.
    pub condition: Option<Symbol>,
    /// A speculative double of a resource that a caller also declares. It counts only for the paths that it alone has.
    pub is_double: bool,
    /// A budget ran out before or while it was declared, so its values cannot be trusted.
    pub is_incomplete: bool,
}

impl Resource {
    pub fn token(&self) -> &str {
        &self.type_info.token
    }

    pub fn found(&self) -> Option<&Found> {
        self.type_info.schema.as_ref().ok()
    }

    pub fn tool(&self) -> Tool {
        self.language.tool
    }

    /// Stands for its module, type and name, as references to it do.
    pub fn symbol(&self) -> Symbol {
        Symbol::of((
            self.address.modules(),
            self.token(),
            self.name.fingerprint(),
        ))
    }

    /// The package that it is an explicit provider of.
    pub fn provided_package(&self) -> Option<&str> {
        self.token().strip_prefix("pulumi:providers:")
    }

    /// The name of its default provider.
    pub fn package(&self) -> &str {
        let separator = self.tool().conventions().token_separator;
        package_of(self.token().split(separator).next().unwrap_or_default())
    }

    pub fn is_component(&self) -> bool {
        matches!(
            self.role,
            Role::LocalComponent { .. } | Role::PackagedComponent { .. }
        )
    }

    /// The first call on the way to the declaration, if the program writes it.
    pub fn outermost_call(&self) -> Option<&Span> {
        self.callers.first().filter(|call| !call.text().is_empty())
    }

    /// The logical name, with an ellipsis for each part that is not known.
    pub fn display_name(&self) -> Option<String> {
        match &self.name.kind {
            Kind::Scalar(name) => Some(name.to_string()),
            Kind::Text(parts) => Some(TextPart::outline(parts)),
            _ => None,
        }
    }

    /// A path as the resource's language needs it written.
    pub fn spell(&self, path: &PropertyPath) -> String {
        if self.tool().conventions().path_syntax == PathSyntax::PropertyPath {
            return path.to_string();
        }
        let trail = self
            .found()
            .and_then(|found| found.schema.walk(&found.schema.outputs, path).ok());
        path.as_traversal(&trail.map(|trail| trail.into_maps).unwrap_or_default())
    }

    /// Where secrets are written among the inputs, so that excerpts can hide them.
    pub fn secret_spans(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        self.inputs.walk(&mut |value| {
            if matches!(value.kind, Kind::Secret(_)) {
                spans.push(value.span.clone());
            }
        });
        spans
    }
}

/// From the start of a token, which without a schema is the name of the SDK's package.
pub fn package_of(start: &str) -> &str {
    let name = start.rsplit('/').next().unwrap_or(start);
    let prefixes = ["pulumi_", "pulumi-", "pulumiverse_"];
    prefixes
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name)
}
