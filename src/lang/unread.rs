//! The languages that infrastructure is written in, but that have no front end.

use std::path::Path;

use super::{hcl, language_of_runtime};
use crate::source::{Files, paths};

#[derive(Debug)]
pub struct Unread {
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// `None` for a language whose every file is about infrastructure.
    pub platform: Option<&'static Platform>,
}

/// Languages that are built together. A pattern is a file's name, or `*` and the end of one.
#[derive(Debug)]
pub struct Platform {
    /// Its names under `runtime` in a project file.
    runtimes: &'static [&'static str],
    /// Of the one language of it that is read.
    read_extension: &'static str,
    /// In a program's folder, each shows that the program is in another.
    unread_marks: &'static [&'static str],
    /// Each makes its folder the root of something that is compiled as a whole.
    modules: &'static [&'static str],
    /// Each lists modules that are built together.
    workspaces: &'static [&'static str],
    /// Settings that hold for every module below them.
    inherited: &'static [&'static str],
    other_manifests: &'static [&'static str],
}

static DOTNET: Platform = Platform {
    runtimes: &["dotnet"],
    read_extension: "cs",
    unread_marks: &["*.fsproj", "*.vbproj", "*.fs", "*.vb"],
    modules: &["*.csproj", "*.fsproj", "*.vbproj"],
    workspaces: &["*.sln", "*.slnx"],
    inherited: &[
        "*.props",
        "*.targets",
        "global.json",
        "nuget.config",
        "NuGet.config",
        "NuGet.Config",
    ],
    other_manifests: &[
        "packages.lock.json",
        "paket.dependencies",
        "paket.lock",
        "paket.references",
    ],
};

static JVM: Platform = Platform {
    runtimes: &["java", "scala"],
    read_extension: "java",
    unread_marks: &["*.kt", "*.scala", "kotlin", "scala", "groovy"],
    modules: &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"],
    workspaces: &[
        "pom.xml",
        "settings.gradle",
        "settings.gradle.kts",
        "build.sbt",
    ],
    inherited: &["gradle.properties"],
    other_manifests: &[
        "*.gradle",
        "*.gradle.kts",
        "*.sbt",
        "*.versions.toml",
        "gradle.lockfile",
    ],
};

static PLATFORMS: [&Platform; 2] = [&DOTNET, &JVM];

const fn general(
    name: &'static str,
    extensions: &'static [&'static str],
    platform: &'static Platform,
) -> Unread {
    Unread {
        name,
        extensions,
        platform: Some(platform),
    }
}

static GENERAL: [Unread; 4] = [
    general("F#", &["fs", "fsx"], &DOTNET),
    general("Visual Basic", &["vb"], &DOTNET),
    general("Kotlin", &["kt"], &JVM),
    general("Scala", &["scala", "sc"], &JVM),
];

static TERRAFORM_JSON: Unread = Unread {
    name: "Terraform JSON",
    extensions: &[],
    platform: None,
};

/// Besides each language's own, these run programs that are read.
const OTHER_READ_RUNTIMES: [&str; 1] = ["bun"];

/// No runtime takes these for code.
const NOT_CODE: [&str; 9] = [
    "*.md",
    "*.rst",
    "*.png",
    "*.jpg",
    "*.svg",
    "LICENSE",
    ".gitignore",
    ".gitattributes",
    ".editorconfig",
];

/// The settings of tools that check, build or publish a repository.
const TOOL_SETTINGS: [&str; 22] = [
    "azure-pipelines.*",
    "biome.json",
    "bitbucket-pipelines.*",
    "buildspec.*",
    "catalog-info.*",
    "cloudbuild.*",
    "codecov.*",
    "devbox.json",
    "jest.config.*",
    "lefthook.*",
    "lerna.json",
    "mise.toml",
    "mkdocs.*",
    "mypy.ini",
    "nx.json",
    "pulint*",
    "pyrightconfig.json",
    "pytest.ini",
    "renovate.*",
    "ruff.toml",
    "tox.ini",
    "turbo.json",
];
/// A command may read them, but no package does.
const COMMAND_SETTINGS: [&str; 3] = ["compose.*", "docker-compose.*", "Taskfile.*"];

pub fn is_tool_settings(path: &Path) -> bool {
    matches_any(&TOOL_SETTINGS, path)
}

pub fn is_command_settings(path: &Path) -> bool {
    matches_any(&COMMAND_SETTINGS, path)
}

fn matches_any(patterns: &[&str], path: &Path) -> bool {
    let name = paths::file_name(path);
    patterns
        .iter()
        .any(|pattern| match pattern.strip_prefix('*') {
            Some(end) => name.ends_with(end),
            None => pattern
                .strip_suffix('*')
                .map_or(name == *pattern, |start| name.starts_with(start)),
        })
}

impl PartialEq for Platform {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Platform {
    pub fn of_runtime(runtime: &str) -> Option<&'static Self> {
        let is_it = |own: &&str| own.eq_ignore_ascii_case(runtime);
        PLATFORMS
            .into_iter()
            .find(|platform| platform.runtimes.iter().any(is_it))
    }

    /// Of a source file or a manifest.
    pub fn of_file(path: &Path) -> Option<&'static Self> {
        if let Some(language) = unread_language_of(path) {
            return language.platform;
        }
        PLATFORMS.into_iter().find(|platform| {
            path.extension()
                .is_some_and(|own| own == platform.read_extension)
                || platform
                    .manifests()
                    .iter()
                    .any(|patterns| matches_any(patterns, path))
        })
    }

    /// Whether the program in a folder is, or may start, in a language that is not read.
    pub fn has_unread_program(&self, folder: &Path, files: &dyn Files) -> bool {
        let folders = [folder.to_owned(), folder.join("src/main")];
        folders
            .iter()
            .flat_map(|folder| files.list(folder))
            .any(|entry| matches_any(self.unread_marks, &entry))
    }

    fn manifests(&self) -> [&'static [&'static str]; 4] {
        [
            self.modules,
            self.workspaces,
            self.inherited,
            self.other_manifests,
        ]
    }

    pub fn marks_module(&self, path: &Path) -> bool {
        matches_any(self.modules, path)
    }

    pub fn marks_workspace(&self, path: &Path) -> bool {
        matches_any(self.workspaces, path)
    }

    pub fn is_inherited(&self, path: &Path) -> bool {
        matches_any(self.inherited, path)
    }
}

pub fn unread_language_of(path: &Path) -> Option<&'static Unread> {
    let name = paths::file_name(path);
    if hcl::is_json(name) {
        return Some(&TERRAFORM_JSON);
    }
    let (_, extension) = name.rsplit_once('.')?;
    GENERAL
        .iter()
        .find(|unread| unread.extensions.contains(&extension))
}

/// Of the source files and manifests, for an editor to watch.
pub fn extensions() -> Vec<&'static str> {
    let mut extensions = Vec::new();
    for language in &GENERAL {
        extensions.extend(language.extensions);
    }
    for platform in PLATFORMS {
        for pattern in platform.manifests().into_iter().flatten() {
            extensions.extend(pattern.rsplit('.').next());
        }
    }
    extensions
}

pub fn is_read_runtime(runtime: &str) -> bool {
    language_of_runtime(runtime).is_some() || OTHER_READ_RUNTIMES.contains(&runtime)
}

/// For a runtime of which nothing is known.
pub fn may_be_code(path: &Path) -> bool {
    !matches_any(&NOT_CODE, path)
}

/// Most files of a general-purpose language have nothing to do with infrastructure.
pub fn names_pulumi(text: &str) -> bool {
    text.contains("pulumi") || text.contains("Pulumi")
}
