//! Holds `src` to its layers, and keeps languages and tools in their places.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{
    Attribute, Expr, ExprStruct, Item, ItemImpl, ItemMod, ItemUse, Lit, LitStr, Macro, Member,
    Meta, Type, UseTree, Visibility,
};

/// A module may use only those before it.
const LAYERS: [&str; 19] = [
    "source", "path", "schema", "model", "syntax", "catalog", "ir", "eval", "lang", "plan",
    "rules", "policy", "fix", "engine", "assist", "report", "audit", "lsp", "cli",
];

/// Front ends, grammars, and the readers of SDKs and of their versions.
const LAYERS_WITH_LANGUAGES: [&str; 4] = ["lang", "syntax", "schema", "catalog"];
const LANGUAGES: [&str; 10] = [
    "typescript",
    "javascript",
    "python",
    "yaml",
    "hcl",
    "go",
    "golang",
    "csharp",
    "c#",
    "java",
];
const EXTENSIONS: [&str; 21] = [
    "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "py", "pyi", "yaml", "yml", "hcl", "tf",
    "tofu", "tfvars", "go", "cs", "csproj", "sln", "java",
];
const MANIFESTS: [&str; 15] = [
    "package.json",
    "package-lock.json",
    "yarn.lock",
    "tsconfig.json",
    "jsconfig.json",
    "pyproject.toml",
    "requirements.txt",
    "pipfile",
    "poetry.lock",
    "uv.lock",
    "go.mod",
    "go.sum",
    "go.work",
    "pom.xml",
    "build.gradle",
];

const FILES_WITH_TOOLS: [&str; 4] = [
    "model/tool.rs",
    "plan/pulumi.rs",
    "plan/terraform.rs",
    "engine/units.rs",
];
const TOOLS: [&str; 3] = ["pulumi", "terraform", "opentofu"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    PointsDown,
    NoLayer,
    NamesLanguage,
    CrossesLanguages,
    NamesTool,
    NoModuleDoc,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Breach {
    line: usize,
    fault: Fault,
    what: String,
}

struct Checker<'a> {
    /// From `src`.
    file: &'a str,
    /// From the crate's root to the item that is being visited.
    module: Vec<String>,
    /// The folders in `lang`.
    language_folders: &'a [String],
    is_in_test: bool,
    is_in_tool_impl: bool,
    breaches: BTreeSet<Breach>,
}

fn check(file: &str, text: &str, language_folders: &[String]) -> BTreeSet<Breach> {
    let syntax = syn::parse_file(text).unwrap_or_else(|error| panic!("{file}: {error}"));
    let mut module: Vec<String> = file
        .trim_end_matches(".rs")
        .split('/')
        .map(str::to_owned)
        .collect();
    if matches!(file, "lib.rs" | "main.rs") || file.ends_with("/mod.rs") {
        module.pop();
    }
    let mut checker = Checker {
        file,
        module,
        language_folders,
        is_in_test: file.ends_with("/tests.rs"),
        is_in_tool_impl: false,
        breaches: BTreeSet::new(),
    };
    if !syntax.attrs.iter().any(is_doc) {
        checker.report(Span::call_site(), Fault::NoModuleDoc, file);
    }
    if let Some(layer) = checker.module.first().cloned()
        && rank(&layer).is_none()
    {
        checker.report(Span::call_site(), Fault::NoLayer, &layer);
    }
    checker.visit_file(&syntax);
    checker.breaches
}

fn rank(layer: &str) -> Option<usize> {
    LAYERS.iter().position(|known| *known == layer)
}

fn is_doc(attribute: &Attribute) -> bool {
    attribute.path().is_ident("doc")
}

fn is_for_tests(attribute: &Attribute) -> bool {
    matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

/// The words of a name in any case style, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower = false;
    for letter in name.chars() {
        if letter.is_uppercase() && follows_lower {
            spaced.push('_');
        }
        follows_lower = letter.is_lowercase();
        spaced.push(letter.to_ascii_lowercase());
    }
    spaced.split('_').map(str::to_owned).collect()
}

fn is_language_identifier(name: &str) -> bool {
    let words = words(name);
    let pairs = words.windows(2).map(<[String]>::concat);
    pairs
        .chain(words.clone())
        .any(|word| LANGUAGES.contains(&word.as_str()))
}

fn is_language_string(text: &str) -> bool {
    // The names of project and stack files are the tool's, and those of hooks and workflows are no programs.
    let starts = ["Pulumi.", ".pre-commit-", ".github/"];
    if text.contains(char::is_whitespace) || starts.iter().any(|start| text.starts_with(start)) {
        return false;
    }
    let text = text.to_lowercase();
    let name = text.rsplit('/').next().unwrap_or_default();
    let extension = name.rsplit('.').next().unwrap_or_default();
    LANGUAGES.contains(&text.as_str())
        || MANIFESTS.contains(&name)
        || EXTENSIONS.contains(&extension)
}

/// Such as `is_terraform` or `uses_pulumi`.
fn asks_for_tool(name: &str) -> bool {
    match &words(name)[..] {
        [verb, .., tool] => {
            matches!(verb.as_str(), "is" | "are" | "uses") && TOOLS.contains(&tool.as_str())
        }
        _ => false,
    }
}

impl Checker<'_> {
    fn report(&mut self, at: Span, fault: Fault, what: &str) {
        self.breaches.insert(Breach {
            line: at.start().line,
            fault,
            what: what.to_owned(),
        });
    }

    fn may_name_languages(&self) -> bool {
        let layer = self.module.first().map_or("", String::as_str);
        self.is_in_test || LAYERS_WITH_LANGUAGES.contains(&layer)
    }

    fn may_name_tools(&self) -> bool {
        FILES_WITH_TOOLS.contains(&self.file)
    }

    /// From the crate's root. `None` for a path that starts at a name in scope.
    fn absolute(&self, path: &[String]) -> Option<Vec<String>> {
        let mut absolute = self.module.clone();
        if !matches!(path.first()?.as_str(), "crate" | "self" | "super") {
            return None;
        }
        for step in path {
            match step.as_str() {
                "crate" => absolute.clear(),
                "super" => drop(absolute.pop()),
                "self" => {}
                _ => absolute.push(step.clone()),
            }
        }
        Some(absolute)
    }

    fn language_folder<'p>(&self, module: &'p [String]) -> Option<&'p String> {
        match module {
            [layer, folder, ..] if layer == "lang" && self.language_folders.contains(folder) => {
                Some(folder)
            }
            _ => None,
        }
    }

    fn check_path(&mut self, path: &[String], at: Span) {
        let written = path.join("::");
        if let [.., owner, member] = path
            && (owner == "Tool" || (owner == "Self" && self.is_in_tool_impl))
            && !member.starts_with(char::is_lowercase)
            && !self.may_name_tools()
        {
            self.report(at, Fault::NamesTool, &written);
        }
        let (Some(target), Some(own)) = (self.absolute(path), self.module.first()) else {
            return;
        };
        // What the root defines or passes on lies below every layer.
        let target_rank = target
            .first()
            .and_then(|layer| rank(layer))
            .unwrap_or(LAYERS.len());
        if rank(own).is_some_and(|own| target_rank > own) {
            self.report(at, Fault::PointsDown, &written);
        }
        if let Some(own) = self.language_folder(&self.module)
            && self
                .language_folder(&target)
                .is_some_and(|other| other != own)
        {
            self.report(at, Fault::CrossesLanguages, &written);
        }
    }

    fn check_use(&mut self, tree: &UseTree, mut path: Vec<String>) {
        let (last, at) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.check_use(&step.tree, path);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.check_use(item, path.clone());
                }
                return;
            }
            UseTree::Name(name) => (name.ident.to_string(), name.ident.span()),
            UseTree::Rename(rename) => {
                // Its variants would go unseen under the other name.
                if rename.ident == "Tool" && !self.may_name_tools() {
                    self.report(rename.ident.span(), Fault::NamesTool, "Tool");
                }
                (rename.ident.to_string(), rename.ident.span())
            }
            UseTree::Glob(glob) => ("*".to_owned(), glob.star_token.span),
        };
        path.push(last);
        self.check_path(&path, at);
    }

    /// The body of a macro or an attribute has no syntax of its own, so paths are put together from its tokens.
    fn check_tokens(&mut self, tokens: TokenStream, prefix: &[String]) {
        let mut path = prefix.to_vec();
        let mut at = Span::call_site();
        let mut colons = 2;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
                colons += 1;
                continue;
            }
            let continues = std::mem::take(&mut colons) == 2;
            if !continues {
                self.end_path(&path, prefix, at);
                path = prefix.to_vec();
            }
            match token {
                TokenTree::Ident(ident) => {
                    self.visit_ident(&ident);
                    path.push(ident.to_string());
                    at = ident.span();
                }
                TokenTree::Group(group) if continues && group.delimiter() == Delimiter::Brace => {
                    self.check_tokens(group.stream(), &path);
                    path = prefix.to_vec();
                }
                TokenTree::Group(group) => self.check_tokens(group.stream(), &[]),
                TokenTree::Literal(literal) => self.visit_lit(&Lit::new(literal)),
                TokenTree::Punct(_) => {}
            }
        }
        self.end_path(&path, prefix, at);
    }

    fn end_path(&mut self, path: &[String], prefix: &[String], at: Span) {
        if path.len() > prefix.len().max(1) {
            self.check_path(path, at);
        }
    }
}

impl<'ast> Visit<'ast> for Checker<'_> {
    fn visit_item(&mut self, item: &'ast Item) {
        let attributes = match item {
            Item::Mod(module) => &module.attrs[..],
            Item::Fn(function) => &function.attrs,
            _ => &[],
        };
        let was_in_test = self.is_in_test;
        self.is_in_test |= attributes.iter().any(is_for_tests);
        visit::visit_item(self, item);
        self.is_in_test = was_in_test;
    }

    fn visit_item_mod(&mut self, module: &'ast ItemMod) {
        let name = module.ident.to_string();
        if self.module.is_empty() && !self.is_in_test && rank(&name).is_none() {
            self.report(module.ident.span(), Fault::NoLayer, &name);
        }
        self.module.push(name);
        visit::visit_item_mod(self, module);
        self.module.pop();
    }

    fn visit_item_impl(&mut self, block: &'ast ItemImpl) {
        let is_tool = matches!(&*block.self_ty, Type::Path(name) if name.path.is_ident("Tool"));
        let outer = std::mem::replace(&mut self.is_in_tool_impl, is_tool);
        visit::visit_item_impl(self, block);
        self.is_in_tool_impl = outer;
    }

    fn visit_item_use(&mut self, item: &'ast ItemUse) {
        self.check_use(&item.tree, Vec::new());
        visit::visit_item_use(self, item);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        let steps: Vec<String> = path
            .segments
            .iter()
            .map(|step| step.ident.to_string())
            .collect();
        if steps.len() > 1 {
            self.check_path(&steps, path.segments[0].ident.span());
        }
        visit::visit_path(self, path);
    }

    /// `pub(in …)` uses nothing.
    fn visit_visibility(&mut self, _: &'ast Visibility) {}

    fn visit_expr_struct(&mut self, literal: &'ast ExprStruct) {
        let is_language = literal.path.is_ident("Language") && self.file.starts_with("lang/");
        if !is_language {
            return visit::visit_expr_struct(self, literal);
        }
        for field in &literal.fields {
            let is_tool = matches!(&field.member, Member::Named(name) if name == "tool");
            if !(is_tool && matches!(field.expr, Expr::Path(_))) {
                self.visit_field_value(field);
            }
        }
        if let Some(rest) = &literal.rest {
            self.visit_expr(rest);
        }
    }

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        match &attribute.meta {
            _ if is_doc(attribute) => {}
            Meta::List(list) => self.check_tokens(list.tokens.clone(), &[]),
            _ => visit::visit_attribute(self, attribute),
        }
    }

    fn visit_macro(&mut self, call: &'ast Macro) {
        self.visit_path(&call.path);
        // An embedded file is part of pulint, and no program that it reads.
        if !call.path.is_ident("include_str") {
            self.check_tokens(call.tokens.clone(), &[]);
        }
    }

    fn visit_ident(&mut self, ident: &Ident) {
        let name = ident.unraw().to_string();
        if !self.may_name_languages() && is_language_identifier(&name) {
            self.report(ident.span(), Fault::NamesLanguage, &name);
        }
        if !self.may_name_tools() && asks_for_tool(&name) {
            self.report(ident.span(), Fault::NamesTool, &name);
        }
    }

    fn visit_lit_str(&mut self, literal: &LitStr) {
        if !self.may_name_languages() && is_language_string(&literal.value()) {
            self.report(literal.span(), Fault::NamesLanguage, &literal.value());
        }
    }
}

#[test]
fn the_source_has_no_breach() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut language_folders = Vec::new();
    for entry in fs::read_dir(root.join("lang")).unwrap() {
        let entry = entry.unwrap();
        // That folder has what several languages share.
        if entry.path().is_dir() && entry.file_name() != "typed" {
            language_folders.push(entry.file_name().into_string().unwrap());
        }
    }
    let mut report = String::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let file = path
            .strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        for Breach { line, fault, what } in check(&file, &text, &language_folders) {
            report += &format!("src/{file}:{line}: {fault:?}: {what}\n");
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

fn faults(file: &str, code: &str) -> BTreeSet<Fault> {
    let folders = ["python".to_owned(), "yaml".to_owned()];
    let breaches = check(file, &format!("//! A job.\n{code}"), &folders);
    breaches.into_iter().map(|breach| breach.fault).collect()
}

#[track_caller]
fn assert_breaks(fault: Fault, file: &str, snippets: &[&str]) {
    for code in snippets {
        assert_eq!(faults(file, code), [fault].into(), "{file}: {code}");
    }
}

#[track_caller]
fn assert_passes(file: &str, snippets: &[&str]) {
    for code in snippets {
        assert_eq!(faults(file, code), [].into(), "{file}: {code}");
    }
}

#[test]
fn a_path_may_not_point_down() {
    assert_breaks(
        Fault::PointsDown,
        "model/value.rs",
        &[
            "use crate::eval::Val;",
            "use crate::{path::Step, rules};",
            "use super::super::engine;",
            "use crate::Report;",
            "use crate::*;",
            "fn f(_: Vec<crate::ir::Expr>) {}",
            "fn f() { crate::rules::all!(); }",
            "fn f() { format!(\"{}\", crate::plan::name()); }",
            "macro_rules! m { () => { $crate::cli::run() } }",
            "macro_rules! m { () => { use crate::{path, cli::run}; } }",
            "#[derive(Error)] #[error(\"{}\", crate::report::words())] struct E;",
            "#[cfg(test)] mod tests { use super::super::super::lsp; }",
        ],
    );
    assert_breaks(Fault::PointsDown, "model/mod.rs", &["use super::eval;"]);
    assert_passes(
        "model/value.rs",
        &[
            "use crate::{path::Step, source};",
            "use super::rules;",
            "pub(crate) fn f() {}",
            "mod inner { use super::super::engine; }",
            "macro_rules! m { () => { pub(crate) use crate::{path, source::Span}; } }",
            "/// See [`crate::eval`].\nfn f() {}",
        ],
    );
}

#[test]
fn every_module_has_a_layer() {
    assert_breaks(Fault::NoLayer, "lib.rs", &["mod util;", "mod util {}"]);
    assert_breaks(Fault::NoLayer, "util/text.rs", &[""]);
    assert_passes("lib.rs", &["mod cli; pub use crate::cli::run;"]);
}

#[test]
fn a_language_is_named_only_in_its_places() {
    let snippets = [
        "fn is_python() {}",
        "const G: Grammar = Grammar::TypeScript;",
        "struct CSharpNames;",
        "const MAX_YAML_LINES: u8 = 1;",
        "const NAME: &str = \"C#\";",
        "fn f() { name.ends_with(\".tf\"); }",
        "fn f() { matches!(extension, \"go\" | \"x\"); }",
        "fn f() { folder.join(\"package.json\"); }",
        "fn f() { folder.join(\"__main__.py\"); }",
    ];
    assert_breaks(Fault::NamesLanguage, "engine/walk.rs", &snippets);
    assert_passes("lang/mod.rs", &snippets);
    assert_passes(
        "engine/walk.rs",
        &[
            "/// As in Python.\nfn is_gone(cargo: Goal) {}",
            "const FILE: &str = \"Pulumi.yaml\";",
            "#[cfg(test)] mod tests { const FILE: &str = \"index.ts\"; }",
        ],
    );
}

#[test]
fn one_language_does_not_import_another() {
    let file = "lang/python/scan.rs";
    assert_breaks(
        Fault::CrossesLanguages,
        file,
        &[
            "use crate::lang::yaml::Yaml;",
            "use super::super::{literals, yaml};",
        ],
    );
    assert_passes(file, &["use crate::lang::{literals, python::ESCAPES};"]);
    assert_passes("lang/mod.rs", &["use self::yaml::Yaml;"]);
}

#[test]
fn a_tool_is_told_apart_only_in_its_places() {
    let snippets = [
        "fn f() -> bool { tool == Tool::Terraform }",
        "fn f() -> bool { matches!(tool, model::Tool::Pulumi) }",
        "fn f() { match tool { Tool::Pulumi => {} _ => {} } }",
        "use crate::model::Tool::*;",
        "use crate::model::Tool as Kind;",
        "impl Tool { fn f() -> Self { Self::Pulumi } }",
        "fn f() -> bool { language.is_terraform() }",
        "const U: Unit = Unit { tool: Tool::Pulumi };",
    ];
    assert_breaks(Fault::NamesTool, "lang/yaml/mod.rs", &snippets);
    assert_passes("engine/units.rs", &snippets);
    let data = ["static L: Language = Language { tool: Tool::Pulumi };"];
    assert_passes("lang/yaml/mod.rs", &data);
    assert_breaks(Fault::NamesTool, "rules/edits.rs", &data);
    assert_passes(
        "rules/edits.rs",
        &["fn f(tool: Tool) { tools.map(Tool::name); }"],
    );
}

#[test]
fn a_module_says_its_job() {
    let breaches = check("model/value.rs", "/// An item.\nfn f() {}", &[]);
    assert_eq!(
        breaches.first().map(|breach| breach.fault),
        Some(Fault::NoModuleDoc)
    );
}
