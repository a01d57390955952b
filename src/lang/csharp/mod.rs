//! C#.

mod aliases;
mod library;
mod lower;
mod project;
mod sdk;

use super::sdk_reach::lists;
use super::typed::classes::assembly::Build;
use super::typed::classes::lower::Syntax;
use super::typed::classes::runtime::{ListOperation, MapOperation, TextOperation};
use super::typed::classes::{ClassBased, Dialect, Habits, Outside, STANDARD};
use super::typed::sdk::package_of;
use crate::eval::{Args, External, Machine, Val};
use crate::ir::{Cure, PULUMI_SDK, Renaming};
use crate::model::{AliasWords, FileNames, Language, Linking, Quoting, Tool};
use crate::schema::{Platform, facts};
use crate::source::Span;
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

pub static C_SHARP: ClassBased = ClassBased(&CSharp);

static LANGUAGE: Language = Language {
    name: "C#",
    tool: Tool::Pulumi,
    runtime: Some("dotnet"),
    linking: Linking::ByFile,
    files: FileNames {
        extensions: &["cs", "csproj", "props"],
        entry_stem: Some("Program"),
        manifests: &["Directory.Packages.props", "Directory.Build.props"],
        are_compiled_together: true,
        ..FileNames::NONE
    },
    comments: &["//"],
    quoting: Quoting::Required,
    option_names: ["IgnoreChanges", "ReplaceOnChanges"],
    home_of_options: "to the options that follow the resource's arguments",
    aliases: Some(AliasWords {
        around_name: ["Aliases = { new Alias { Name = ", " } }"],
        had_parent: "Aliases = { new Alias { Parent = … } }",
        had_no_parent: "Aliases = { new Alias { NoParent = true } }",
    }),
    input_names: None,
    adds_sdk_replacements_from: None,
};

static HABITS: Habits = Habits {
    language: &LANGUAGE,
    platform: Platform::Dotnet,
    grammar: Grammar::CSharp,
    ending: ".cs",
    sdk_word: "Pulumi",
    nests_namespaces: true,
    fills_fields_first: true,
    has_delegates: true,
    has_named_arguments: true,
    has_value_enums: true,
    compares_text_by_identity: false,
    renames_properties: true,
    literals: ["", "False", "True"],
    text_method: "ToString",
    core_types: "Alias Archive Asset AssetArchive AssetOrArchive Automation ComponentResource ComponentResourceOptions \
        Config CustomResource CustomResourceOptions CustomTimeouts Deployment Experimental FileArchive FileAsset Input \
        InputJson InputList InputMap InputUnion InvokeArgs InvokeOptions InvokeOutputOptions Log Output ProviderResource \
        RemoteArchive RemoteAsset Resource ResourceArgs ResourceOptions ResourceTransform ResourceTransformArgs \
        ResourceTransformResult ResourceTransformation ResourceTransformationArgs ResourceTransformationResult Stack \
        StackOptions StackReference StackReferenceArgs StringAsset Union Urn",
    standard_types: "Activator AppDomain Array Assembly BitConverter Boolean Console Convert CultureInfo DateTime \
        DateTimeOffset Debug Directory DirectoryInfo Double Encoding Enum Enumerable Environment File FileInfo Guid HttpClient \
        IPAddress ImmutableArray ImmutableDictionary ImmutableList Int32 JsonConvert JsonDocument JsonElement JsonSerializer \
        JsonSerializerOptions KeyValuePair Lazy MD5 Math Object Path Queue Random Regex SHA1 SHA256 SearchOption String \
        SortedDictionary SortedSet StringBuilder StringComparer StringComparison StringSplitOptions Task TimeSpan Tuple Uri \
        bool char double int long string",
};

struct CSharp;

impl Dialect for CSharp {
    fn habits(&self) -> &'static Habits {
        &HABITS
    }

    fn syntax(&self) -> &'static dyn Syntax {
        &lower::CSharpSyntax
    }

    fn build(&self) -> &'static dyn Build {
        &project::MsBuild
    }

    fn cures(&self, renamings: &[&Renaming], trees: &Trees) -> Vec<Cure> {
        super::aliases::cures::<aliases::Aliases>(renamings, trees)
    }

    fn outside(&self, steps: &[&str]) -> Outside {
        match steps {
            ["Pulumi" | "Pulumiverse"] => Outside::Namespace,
            ["Pulumi", core, ..]
                if lists(HABITS.core_types, core)
                    || lists("Serialization Testing Utilities", core) =>
            {
                Outside::Package(PULUMI_SDK.into(), 1)
            }
            ["Pulumi" | "Pulumiverse", provider, ..] => Outside::Package(package_of(provider), 2),
            ["System" | "Microsoft" | "Newtonsoft", ..]
                if !steps.contains(&"DependencyInjection") =>
            {
                Outside::Package(STANDARD.into(), 1)
            }
            _ => Outside::Other,
        }
    }

    fn list_operation(&self, method: &str) -> Option<ListOperation> {
        library::list_operation(method)
    }

    fn map_operation(&self, method: &str) -> Option<MapOperation> {
        library::map_operation(method)
    }

    fn text_operation(&self, method: &str) -> Option<TextOperation> {
        library::text_operation(method)
    }

    fn call_function(
        &self,
        machine: &mut Machine<'_>,
        function: &External,
        args: &Args,
    ) -> Option<Val> {
        match &*function.package {
            PULUMI_SDK => sdk::call_function(machine, function, args),
            STANDARD => library::call_function(machine, function, args),
            _ => None,
        }
    }

    fn construct(&self, machine: &mut Machine<'_>, class: &External, args: &Args) -> Option<Val> {
        match &*class.package {
            PULUMI_SDK => sdk::construct(machine, class, args),
            STANDARD => library::construct(machine, class, args),
            _ => None,
        }
    }

    fn call_method(
        &self,
        machine: &mut Machine<'_>,
        receiver: &Val,
        name: &str,
        args: &Args,
    ) -> Option<Val> {
        sdk::call_method(machine, receiver, name, args)
            .or_else(|| library::call_method(machine, receiver, name, args))
    }

    fn member(
        &self,
        machine: &mut Machine<'_>,
        holder: &Val,
        name: &str,
        span: &Span,
    ) -> Option<Val> {
        sdk::member(machine, holder, name, span)
            .or_else(|| library::member(machine, holder, name, span))
    }

    /// The generators of the providers that are not bridged add `Value`.
    fn schema_names(&self, provider: &str, written: &str) -> Vec<String> {
        let listed = facts::properties_named_in_dotnet(provider, written)
            .into_iter()
            .map(str::to_owned);
        listed
            .chain(
                written
                    .strip_suffix("Value")
                    .map(|name| super::typed::spelling::engine_name(name).to_string()),
            )
            .collect()
    }
}
