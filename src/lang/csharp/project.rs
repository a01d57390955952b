//! What a project file compiles and refers to.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use crate::ir::Using;
use crate::lang::typed::classes::assembly::{Build, Project, is_generated_sdk, sources_below};
use crate::source::{Files, paths};

pub struct MsBuild;

/// A path as a project file writes it.
fn located(folder: &Path, written: &str) -> PathBuf {
    paths::join(
        folder,
        written
            .trim()
            .replace("$(MSBuildThisFileDirectory)", "")
            .replace('\\', "/"),
    )
}

fn fits(pattern: &Path) -> impl Fn(&PathBuf) -> bool + use<> {
    let glob = GlobBuilder::new(&pattern.to_string_lossy())
        .literal_separator(true)
        .build();
    let matcher = glob.ok().map(|glob| glob.compile_matcher());
    move |path| {
        matcher
            .as_ref()
            .is_some_and(|matcher| matcher.is_match(path))
    }
}

impl MsBuild {
    fn read_manifest(
        &self,
        manifest: &Path,
        root: &Path,
        files: &dyn Files,
        project: &mut Project,
    ) {
        let Ok(file) = files.source(manifest) else {
            return;
        };
        project.manifests.push(manifest.to_owned());
        project.brings_sdk |= file.text.contains("\"Pulumi");
        let Ok(document) = roxmltree::Document::parse(&file.text) else {
            return project.broken.push(manifest.to_owned());
        };
        let home = if file.text.contains("$(MSBuildThisFileDirectory)") {
            paths::parent(manifest)
        } else {
            root
        };
        for item in document.descendants() {
            let listed = |attribute| {
                item.attribute(attribute)
                    .into_iter()
                    .flat_map(|list| list.split(';'))
            };
            match item.tag_name().name() {
                "ProjectReference" => {
                    let folders = listed("Include")
                        .map(|written| paths::parent(&located(home, written)).to_owned());
                    project
                        .references
                        .extend(folders.filter(|folder| !is_generated_sdk(folder, files)));
                }
                "Using" => project.usings.extend(listed("Include").map(|target| {
                    match item.attribute("Alias") {
                        Some(name) => Using::Alias {
                            name: name.into(),
                            target: target.into(),
                        },
                        None if item.has_attribute("Static") => Using::Members(target.into()),
                        None => Using::Namespace(target.into()),
                    }
                })),
                "EnableDefaultCompileItems" if item.text() == Some("false") => {
                    project.sources.clear()
                }
                "Compile" => {
                    for pattern in listed("Remove").map(|written| located(home, written)) {
                        let is_removed = fits(&pattern);
                        project.sources.retain(|source| !is_removed(source));
                    }
                    for pattern in listed("Include").map(|written| located(home, written)) {
                        let start = pattern
                            .ancestors()
                            .skip(1)
                            .find(|folder| !folder.to_string_lossy().contains('*'))
                            .unwrap_or(root);
                        project.sources.extend(
                            sources_below(start, ".cs", &["bin", "obj"], self, files)
                                .into_iter()
                                .filter(fits(&pattern)),
                        );
                    }
                }
                _ => {}
            }
        }
    }
}

impl Build for MsBuild {
    fn marks_project(&self, file_name: &str) -> bool {
        file_name.ends_with(".csproj")
    }

    fn read(&self, root: &Path, files: &dyn Files) -> Project {
        let mut project = Project {
            sources: sources_below(root, ".cs", &["bin", "obj", "sdks"], self, files),
            ..Project::default()
        };
        let inherited = root
            .ancestors()
            .map(|folder| folder.join("Directory.Build.props"))
            .find(|file| files.is_file(file));
        let own = files
            .list(root)
            .into_iter()
            .filter(|file| self.marks_project(paths::file_name(file)));
        for manifest in inherited.into_iter().chain(own) {
            self.read_manifest(&manifest, root, files, &mut project);
        }
        project
    }

    fn global_usings(&self, text: &str) -> Vec<Using> {
        if !text.contains("global using") {
            return Vec::new();
        }
        let code = text
            .lines()
            .filter(|line| line.trim_start().starts_with("global using"));
        let directives = code
            .flat_map(|line| line.split(';'))
            .filter_map(|directive| directive.trim().strip_prefix("global "));
        directives.filter_map(super::lower::using).collect()
    }
}
