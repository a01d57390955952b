//! Java.

mod aliases;
mod library;
mod lower;
mod optionals;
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
use crate::schema::Platform;
use crate::source::Span;
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

pub static JAVA: ClassBased = ClassBased(&Java);

static LANGUAGE: Language = Language {
    name: "Java",
    tool: Tool::Pulumi,
    runtime: Some("java"),
    linking: Linking::ByFile,
    files: FileNames {
        extensions: &["java", "xml", "gradle", "kts"],
        entry_stem: Some("App"),
        manifests: &[
            "pom.xml",
            "build.gradle",
            "build.gradle.kts",
            "gradle.properties",
        ],
        are_compiled_together: true,
        ..FileNames::NONE
    },
    comments: &["//"],
    quoting: Quoting::Required,
    option_names: ["ignoreChanges", "replaceOnChanges"],
    home_of_options: "to the builder of the options that follow the resource's arguments",
    aliases: Some(AliasWords {
        around_name: [".aliases(Alias.builder().name(", ").build())"],
        had_parent: ".aliases(Alias.builder().parent(…).build())",
        had_no_parent: ".aliases(Alias.noParent())",
    }),
    input_names: None,
    adds_sdk_replacements_from: None,
};

static HABITS: Habits = Habits {
    language: &LANGUAGE,
    platform: Platform::Jvm,
    grammar: Grammar::Java,
    ending: ".java",
    sdk_word: "com.pulumi",
    nests_namespaces: false,
    fills_fields_first: false,
    has_delegates: false,
    has_named_arguments: false,
    has_value_enums: false,
    compares_text_by_identity: true,
    renames_properties: false,
    literals: ["null", "false", "true"],
    text_method: "toString",
    core_types: "Alias AssetArchive ComponentResource ComponentResourceOptions Config Context CustomResource \
        CustomResourceOptions CustomTimeouts Deployment Either FileArchive FileAsset InvokeOptions Output Pulumi RemoteArchive \
        RemoteAsset Resource ResourceArgs ResourceTransformation StackOptions StackReference StringAsset TypeShape",
    standard_types: "ArrayList Arrays Base64 Boolean Character Class Collections Collectors Comparator CompletableFuture Date \
        Double Duration File Files Function HashMap HashSet Instant IntStream Integer LinkedHashMap List LocalDate \
        LocalDateTime Locale Long Map Math Object Objects Optional Path Paths Pattern Random Set StandardCharsets Stream String \
        StringBuilder System Thread TreeMap TreeSet UUID",
};

struct Java;

impl Dialect for Java {
    fn habits(&self) -> &'static Habits {
        &HABITS
    }

    fn syntax(&self) -> &'static dyn Syntax {
        &lower::JavaSyntax
    }

    fn build(&self) -> &'static dyn Build {
        &project::MavenOrGradle
    }

    fn cures(&self, renamings: &[&Renaming], trees: &Trees) -> Vec<Cure> {
        super::aliases::cures::<aliases::Aliases>(renamings, trees)
    }

    fn outside(&self, steps: &[&str]) -> Outside {
        const CORE: &str = "asset automation codegen context core deployment exceptions resources";
        match steps {
            ["com"] | ["com", "pulumi" | "pulumiverse"] => Outside::Namespace,
            ["com", "pulumi", core, ..]
                if lists(CORE, core) || core.starts_with(char::is_uppercase) =>
            {
                Outside::Package(PULUMI_SDK.into(), 2)
            }
            ["com", "pulumi" | "pulumiverse", provider, ..] => {
                Outside::Package(package_of(provider), 3)
            }
            ["java" | "javax", ..]
            | ["com", "fasterxml", ..]
            | ["com", "google", "gson" | "common", ..]
            | ["org", "slf4j", ..] => Outside::Package(STANDARD.into(), 1),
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
            STANDARD => library::call_function(machine, function, args),
            _ if function.is_in_sdk() => sdk::call_function(machine, function, args),
            _ => None,
        }
    }

    fn construct(&self, machine: &mut Machine<'_>, class: &External, args: &Args) -> Option<Val> {
        (&*class.package == STANDARD)
            .then(|| library::construct(machine, class, args))
            .flatten()
    }

    fn call_method(
        &self,
        machine: &mut Machine<'_>,
        receiver: &Val,
        name: &str,
        args: &Args,
    ) -> Option<Val> {
        optionals::call(machine, receiver, name, args)
            .or_else(|| sdk::call_method(machine, receiver, name, args))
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
    }
}
