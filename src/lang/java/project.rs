//! What a Maven or Gradle project compiles and refers to.

use std::path::{Path, PathBuf};

use crate::lang::typed::classes::assembly::{Build, Project, is_generated_sdk, sources_below};
use crate::source::{Files, paths};

pub struct MavenOrGradle;

fn child_text<'d>(node: roxmltree::Node<'d, '_>, name: &str) -> Option<&'d str> {
    node.children()
        .find(|child| child.tag_name().name() == name)?
        .text()
        .map(str::trim)
}

fn artifact_in(folder: &Path, files: &dyn Files) -> Option<String> {
    let file = files.source(&folder.join("pom.xml")).ok()?;
    child_text(
        roxmltree::Document::parse(&file.text).ok()?.root_element(),
        "artifactId",
    )
    .map(str::to_owned)
}

/// Those beside it, and those that the projects above list.
fn modules_around(root: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let mut modules = Vec::new();
    if files.kind(&root.join(".git")).is_none() {
        modules = files.list(paths::parent(root));
    }
    for above in root.ancestors().skip(1) {
        let Ok(file) = files.source(&above.join("pom.xml")) else {
            continue;
        };
        let Ok(document) = roxmltree::Document::parse(&file.text) else {
            continue;
        };
        let listed = document
            .descendants()
            .filter(|node| node.tag_name().name() == "module");
        modules.extend(
            listed
                .filter_map(|node| node.text())
                .map(|name| paths::join(above, name.trim())),
        );
    }
    modules.sort();
    modules.dedup();
    modules
}

/// Gives the folder of its sources, if it names one.
fn read_pom(text: &str, root: &Path, files: &dyn Files, project: &mut Project) -> Option<PathBuf> {
    let Ok(document) = roxmltree::Document::parse(text) else {
        project.broken.push(root.join("pom.xml"));
        return None;
    };
    let named = |name: &'static str| {
        document
            .descendants()
            .filter(move |node| node.tag_name().name() == name)
    };
    let needed: Vec<&str> = named("dependency")
        .filter_map(|node| child_text(node, "artifactId"))
        .collect();
    let is_needed =
        |module: &PathBuf| artifact_in(module, files).is_some_and(|name| needed.contains(&&*name));
    project
        .references
        .extend(modules_around(root, files).into_iter().filter(is_needed));
    let written = named("sourceDirectory").next()?.text()?.trim();
    Some(paths::join(
        root,
        written.rsplit_once("}/").map_or(written, |(_, rest)| rest),
    ))
}

fn read_gradle(text: &str, root: &Path, files: &dyn Files, project: &mut Project) {
    let has_settings = |folder: &&Path| {
        ["settings.gradle", "settings.gradle.kts"]
            .iter()
            .any(|name| files.is_file(&folder.join(name)))
    };
    let top = root.ancestors().find(has_settings).unwrap_or(root);
    for call in text.split("project(").skip(1) {
        if let Some(name) = call
            .split(['"', '\''])
            .nth(1)
            .and_then(|name| name.strip_prefix(':'))
        {
            project
                .references
                .push(paths::join(top, name.replace(':', "/")));
        }
    }
}

impl Build for MavenOrGradle {
    fn marks_project(&self, file_name: &str) -> bool {
        matches!(file_name, "pom.xml" | "build.gradle" | "build.gradle.kts")
    }

    fn read(&self, root: &Path, files: &dyn Files) -> Project {
        let (mut project, mut folder) = (Project::default(), root.join("src/main/java"));
        for manifest in files
            .list(root)
            .into_iter()
            .filter(|file| self.marks_project(paths::file_name(file)))
        {
            let Ok(file) = files.source(&manifest) else {
                continue;
            };
            if manifest.ends_with("pom.xml") {
                folder = read_pom(&file.text, root, files, &mut project).unwrap_or(folder);
            } else {
                read_gradle(&file.text, root, files, &mut project);
            }
            project.manifests.push(manifest);
        }
        project
            .references
            .retain(|other| !is_generated_sdk(other, files));
        project.sources = match files.kind(&folder) {
            Some(_) => sources_below(&folder, ".java", &[], self, files),
            None => sources_below(root, ".java", &["target", "build", "sdks"], self, files),
        };
        project
    }
}
