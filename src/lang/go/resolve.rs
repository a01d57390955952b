//! Finds the folder of an import: in its module, through `replace`, or in another module of a `go.work`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::OWN_PACKAGE;
use crate::catalog::go_directives;
use crate::ir::{PULUMI_SDK, Resolver, Target};
use crate::lang::sdk_reach::lists;
use crate::lang::typed::companions::{NEXT, next_after};
use crate::schema::COMPILED_SDK;
use crate::source::{Files, Memo, paths};

/// A program is taken to be built for Linux.
pub fn is_source(file_name: &str) -> bool {
    file_name.ends_with(".go")
        && !file_name.ends_with("_test.go")
        && !is_for_another_system(file_name)
        && !file_name.starts_with(['_', '.'])
}

pub fn is_for_another_system(file_name: &str) -> bool {
    const OTHERS: &str = "windows darwin freebsd openbsd netbsd plan9 solaris js wasip1";
    let end = file_name
        .strip_suffix(".go")
        .and_then(|stem| stem.rsplit_once('_'));
    end.is_some_and(|(_, system)| lists(OTHERS, system))
}

pub fn is_major(step: &str) -> bool {
    step.strip_prefix('v').is_some_and(|digits| {
        matches!(digits.len(), 1 | 2) && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// The name that the evaluator gives one of Pulumi's SDKs, and the modules inside it.
pub fn sdk_package(import: &str) -> Option<(String, Vec<String>)> {
    if !import.contains("pulumi") {
        return None;
    }
    let steps: Vec<&str> = import.split('/').collect();
    let owned = |steps: &[&str]| {
        steps
            .iter()
            .map(|step| (*step).to_owned())
            .collect::<Vec<_>>()
    };
    if let Some(inside) = import.strip_prefix("github.com/pulumi/pulumi/sdk/") {
        let steps: Vec<&str> = inside
            .split('/')
            .skip_while(|step| is_major(step))
            .collect();
        return match &steps[..] {
            ["go", "pulumi" | "pulumix", modules @ ..] => {
                Some((PULUMI_SDK.to_owned(), owned(modules)))
            }
            _ => None,
        };
    }
    match &steps[..] {
        [
            "github.com",
            "pulumi",
            "pulumi-azure-native-sdk",
            inside @ ..,
        ] => {
            let modules: Vec<&str> = inside
                .iter()
                .copied()
                .filter(|step| !is_major(step))
                .collect();
            Some((format!("{COMPILED_SDK}azure-native"), owned(&modules)))
        }
        [_, _, repository, rest @ ..]
            if repository.starts_with(COMPILED_SDK)
                && matches!(rest.first(), Some(&("sdk" | "sdks"))) =>
        {
            let at = rest.iter().position(|step| *step == "go")?;
            // A provider that is bridged as it is used has its own name after `go`.
            let is_bridged = *repository == "pulumi-terraform-provider";
            let package = if is_bridged {
                format!("{COMPILED_SDK}{}", rest.get(at + 1)?)
            } else {
                (*repository).to_owned()
            };
            Some((
                package,
                owned(
                    rest.get(at + if is_bridged { 4 } else { 2 }..)
                        .unwrap_or_default(),
                ),
            ))
        }
        _ => None,
    }
}

/// A module's path, and its folder.
type Modules = Arc<[(String, PathBuf)]>;

pub struct GoResolver {
    files: Arc<dyn Files>,
    packages: Memo<PathBuf, Arc<[PathBuf]>>,
    modules: Memo<PathBuf, Modules>,
    generated: Memo<PathBuf, bool>,
}

impl GoResolver {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self {
            files,
            packages: Memo::default(),
            modules: Memo::default(),
            generated: Memo::default(),
        }
    }

    fn package(&self, folder: &Path) -> Arc<[PathBuf]> {
        self.packages.get(folder, || {
            let mut files = self.files.list(folder);
            files.retain(|file| is_source(paths::file_name(file)));
            files.into()
        })
    }

    fn text(&self, path: &Path) -> String {
        self.files
            .source(path)
            .map(|file| file.text.clone())
            .unwrap_or_default()
    }

    fn own_module(&self, folder: &Path) -> Option<(String, PathBuf)> {
        let text = self.text(&folder.join("go.mod"));
        let name = (*go_directives(&text, "module").first()?.first()?).to_owned();
        Some((name, folder.to_owned()))
    }

    /// Those that a file of the folder can import from the disk.
    fn modules(&self, folder: &Path) -> Modules {
        self.modules.get(folder, || {
            if !self.files.is_file(&folder.join("go.mod")) {
                return folder
                    .parent()
                    .map_or_else(Modules::default, |above| self.modules(above));
            }
            let mut modules = Vec::from_iter(self.own_module(folder));
            let workspace = folder
                .ancestors()
                .map(|above| above.join("go.work"))
                .find(|file| self.files.is_file(file));
            for manifest in workspace.into_iter().chain([folder.join("go.mod")]) {
                let (text, home) = (self.text(&manifest), paths::parent(&manifest));
                for words in go_directives(&text, "use") {
                    modules.extend(
                        words
                            .first()
                            .and_then(|used| self.own_module(&paths::join(home, used))),
                    );
                }
                for words in go_directives(&text, "replace") {
                    if let [name, .., "=>", place] = words[..]
                        && place.starts_with(['.', '/'])
                    {
                        modules.push((name.to_owned(), paths::join(home, place)));
                    }
                }
            }
            modules.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
            modules.into()
        })
    }
}

impl Resolver for GoResolver {
    fn resolve(&self, importer: &Path, specifier: &str) -> Target {
        let folder = paths::parent(importer);
        match specifier {
            OWN_PACKAGE => return Target::File(importer.to_owned()),
            NEXT => return next_after(importer, &self.package(folder)),
            _ => {}
        }
        if let Some((package, path)) = sdk_package(specifier) {
            return Target::Package(package, path);
        }
        let mut is_own = false;
        for (name, root) in self.modules(folder).iter() {
            let Some(inside) = specifier
                .strip_prefix(name)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))
            else {
                continue;
            };
            match self
                .package(&paths::join(root, inside.trim_start_matches('/')))
                .first()
            {
                Some(file) if self.is_in_generated_sdk(file) => {
                    return Target::Package(specifier.to_owned(), Vec::new());
                }
                Some(file) => return Target::File(file.clone()),
                None => is_own = true,
            }
        }
        if is_own {
            Target::Missing
        } else {
            Target::Package(specifier.to_owned(), Vec::new())
        }
    }

    fn modules_run(&self, _importer: &Path, _specifier: &str, _is_used: bool) -> Vec<String> {
        Vec::new()
    }

    fn implied_imports(&self, _importer: &Path) -> Vec<Box<str>> {
        vec![NEXT.into()]
    }

    fn companions(&self, file: &Path) -> Arc<[PathBuf]> {
        self.package(paths::parent(file))
    }

    /// What is vendored is no program either.
    fn is_in_generated_sdk(&self, file: &Path) -> bool {
        let folder = paths::parent(file);
        self.generated.get(folder, || {
            let has = |path: PathBuf| self.files.is_file(&path);
            let is_vendored = folder
                .ancestors()
                .any(|above| above.ends_with("vendor") && has(above.with_file_name("go.mod")));
            let is_generated = |file: &PathBuf| {
                let Ok(file) = self.files.source(file) else {
                    return false;
                };
                let first = file.text.lines().next().unwrap_or_default().to_lowercase();
                first.contains("generated by")
                    && (first.contains("pulumi") || first.contains("tfgen"))
            };
            is_vendored || self.package(folder).first().is_some_and(is_generated)
        })
    }
}
