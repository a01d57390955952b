//! Finds the edits to a project's settings and manifests that reach it, and whose effect evaluating cannot show.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::comparison::Comparison;
use super::pairs::Pair;
use super::unaccounted::has_search_path;
use crate::catalog::{is_lock_file, requirements_of};
use crate::engine::{Revision, Run};
use crate::ir::Target;
use crate::ir::project::ProjectFile;
use crate::model::{Gap, Program, Reason, Resource, Role, Unchecked};
use crate::source::{Files, Range, SourceFile, Span, paths};
use crate::syntax::data::read_data;

/// They say which state the stacks have.
const STATE_KEYS: [&str; 2] = ["name", "backend"];
/// They say which code stands behind a type.
pub(super) const CODE_KEYS: [&str; 2] = ["packages", "plugins"];
const MAX_MANIFEST_BYTES: u64 = 64 << 20;

pub(super) fn edited_project_keys(pair: &Pair<'_>, program: &Program) -> Vec<Unchecked> {
    let (Some(old), Some(new)) = (&pair.old.project.file, &pair.new.project.file) else {
        return Vec::new();
    };
    if old.file.has_content_of(&new.file) {
        return Vec::new();
    }
    let mut edited = Vec::new();
    // Such as `--env-file`, which changes what the program finds around it.
    let arguments = [old, new].map(|project| {
        value_of(project, "runtime").filter(|value| value.text().contains("nodeargs"))
    });
    if words_of(arguments[0].as_ref()) != words_of(arguments[1].as_ref()) {
        edited.push(Unchecked::new(
            new.runtime_span(),
            Reason::EditedProjectKey("runtime"),
        ));
    }
    let has_unread_code = program.resources.iter().any(|resource| {
        matches!(resource.role, Role::PackagedComponent { .. })
            || (resource.found().is_none() && !resource.is_component())
    });
    for key in STATE_KEYS
        .into_iter()
        .chain(CODE_KEYS.into_iter().filter(|_| has_unread_code))
    {
        let (before, after) = (value_of(old, key), value_of(new, key));
        // A package that is only added has no resources yet.
        if before.is_none() && key != "backend" {
            continue;
        }
        if words_of(before.as_ref()) != words_of(after.as_ref()) {
            let place = after.unwrap_or_else(|| new.file.start());
            edited.push(Unchecked::new(place, Reason::EditedProjectKey(key)));
        }
    }
    edited
}

pub(super) fn edited_engine_settings(pair: &Pair<'_>, stack: Option<&str>) -> Vec<Unchecked> {
    const KEY: &str = "pulumi:disable-default-providers";
    let [old, new] = [&pair.old, &pair.new].map(|side| {
        let setting = side
            .project
            .stack(stack?, side.loader)?
            .settings
            .remove(KEY)?;
        Some(setting.file.span(setting.value.range))
    });
    match new {
        Some(new) if words_of(old.as_ref()) != words_of(Some(&new)) => {
            vec![Unchecked::new(new, Reason::Gap(Gap::EngineSetting(KEY)))]
        }
        _ => Vec::new(),
    }
}

/// Both versions read a submodule as it is checked out.
pub(super) fn moved_submodules(revision: &Revision, program: &Program) -> Vec<Unchecked> {
    let mut gaps = Vec::new();
    for submodule in &revision.submodules {
        let mut read = program.files.iter().chain(&program.data_files);
        if let Some(file) = read.find(|file| file.starts_with(submodule)) {
            gaps.push(Unchecked::of_file(file, Reason::MovedSubmodule));
        }
    }
    gaps
}

pub(super) fn value_of(project: &ProjectFile, key: &str) -> Option<Span> {
    Some(
        project
            .file
            .span(read_data(&project.file).ok()?.get(key)?.range),
    )
}

fn words_of(value: Option<&Span>) -> Vec<&str> {
    let text = value.map(Span::text).unwrap_or_default();
    let words = text.split(|c: char| c.is_whitespace() || "\"'{},".contains(c));
    words.filter(|word| !word.is_empty()).collect()
}

/// Manifests spell a package's name in either case, and with either kind of dash.
fn folded(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// The lines of a folded manifest that give a package its version, each with its offset.
fn version_lines(text: &str, is_lock: bool, package: &str) -> Vec<(usize, String)> {
    const MAX_CHARACTERS: usize = 400;
    let mut found = Vec::new();
    for (at, _) in text.match_indices(package) {
        let (before, after) = (&text[..at], &text[at + package.len()..]);
        let is_name = |c: char| c.is_alphanumeric() || c == '-';
        if before.ends_with(is_name) || after.starts_with(is_name) || after.starts_with('/') {
            continue;
        }
        let after: String = after.chars().take(MAX_CHARACTERS).collect();
        let mut lines = after.lines().map(|line| line.trim().trim_end_matches(','));
        let (rest, next) = (
            lines.next().unwrap_or_default(),
            lines.next().unwrap_or_default(),
        );
        if is_lock && next.trim_start_matches('"').starts_with("version") {
            found.push((at, next.to_owned()));
        } else if !is_lock || rest.starts_with('@') {
            // Other packages may follow on the line.
            let own = rest.split("\",").next().unwrap_or_default();
            if own.contains(|c: char| c.is_ascii_digit()) {
                found.push((at, own.to_owned()));
            }
        }
    }
    found
}

/// Whether a folded line gives a version to a package that is neither one of those `imported` nor an SDK.
fn may_require_any_package(line: &str, imported: &BTreeSet<String>) -> bool {
    const VERSION_MARKS: [&str; 6] = ["==", ">=", "~=", "git+", "= \"^", "= \"~"];
    let line = line.trim_start_matches([' ', '\t', '"', '\'']);
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '-');
    let name = words.next().unwrap_or_default();
    let is_other = imported.contains(name) || name.starts_with("pulumi");
    !name.is_empty()
        && !is_other
        && (name.contains("-pulumi") || VERSION_MARKS.iter().any(|mark| line.contains(mark)))
}

/// The edited lines that may be of a package that the program calls, although they do not start with its name: one
/// from git, or one that is imported under another name. `texts` are the folded old and new manifest.
fn unnamed_requirements(
    texts: &[String; 2],
    new: &Arc<SourceFile>,
    packages: &BTreeSet<String>,
    program: &Program,
) -> Vec<Unchecked> {
    let mut edited = Vec::new();
    let earlier: BTreeSet<&str> = texts[0].lines().map(str::trim).collect();
    let has_other_names = program.files.iter().any(|file| has_search_path(file));
    for called in &program.unread_packages {
        let name = folded(&called.name);
        if !packages.contains(&name) || !version_lines(&texts[1], false, &name).is_empty() {
            continue;
        }
        let has_namesake = texts[1]
            .lines()
            .any(|line| line.contains(&name) && may_require_any_package(line, packages));
        let mut at = 0;
        for line in texts[1].split_inclusive('\n') {
            let is_candidate = line.contains(&name) || !has_namesake || line.contains("-pulumi");
            let may_be_it = (line.contains("git+") && line.contains(&name))
                || (has_other_names && is_candidate && may_require_any_package(line, packages));
            if may_be_it && !earlier.contains(line.trim()) {
                edited.push(Unchecked::new(
                    new.span(Range::new(at, at)),
                    Reason::EditedRequirement(name.clone()),
                ));
            }
            at += line.len();
        }
    }
    edited
}

fn manifest(files: &dyn Files, path: &Path) -> Option<Arc<SourceFile>> {
    Some(SourceFile::decode(
        path,
        &files.read_up_to(path, MAX_MANIFEST_BYTES).ok()?,
    ))
}

impl Run<'_> {
    /// Another version of a package that is not read may declare other resources from the same arguments.
    pub(super) fn edited_packages(
        &self,
        comparison: &Comparison<'_>,
        root: &Path,
        program: &Program,
    ) -> Vec<Unchecked> {
        let revision = comparison.revision;
        let is_near = |folder: &Path| {
            root.starts_with(folder) || program.files.iter().any(|file| file.starts_with(folder))
        };
        let mut edited = Vec::new();
        let mut packages = None;
        let included = LazyCell::new(|| requirements_of(&*self.loader.files, root));
        for &path in comparison.manifests {
            if !is_near(paths::parent(path)) && !included.contains(path) {
                continue;
            }
            let (Some(old), Some(new)) = (
                manifest(&*revision.files, path),
                manifest(&*self.loader.files, path),
            ) else {
                continue;
            };
            let texts = [folded(&old.text), folded(&new.text)];
            let packages = packages.get_or_insert_with(|| self.unread_packages(program));
            if !is_lock_file(path) {
                edited.extend(unnamed_requirements(&texts, &new, packages, program));
            }
            for package in packages.iter() {
                let [before, after] = texts
                    .each_ref()
                    .map(|text| version_lines(text, is_lock_file(path), package));
                let before: BTreeSet<String> =
                    before.into_iter().map(|(_, version)| version).collect();
                let is_new = |(_, version): &&(usize, String)| !before.contains(version);
                if let Some((at, _)) = after.iter().find(is_new)
                    && !before.is_empty()
                {
                    let place = new.span(Range::new(*at, *at));
                    edited.push(Unchecked::new(
                        place,
                        Reason::EditedPackage(package.clone()),
                    ));
                }
            }
        }
        edited
    }

    /// A provider's own SDK is left out: its schema says what a new version does.
    fn unread_packages(&self, program: &Program) -> BTreeSet<String> {
        let provider_of = |token: &str| folded(token.split(':').next().unwrap_or_default());
        let sdk_names =
            |provider: &str| [format!("@pulumi/{provider}"), format!("pulumi-{provider}")];
        let mut packages = BTreeSet::new();
        for file in &program.files {
            let Some(frontend) = self.loader.frontend_of(file) else {
                continue;
            };
            for specifier in self.index.specifiers_in(file) {
                if let Target::Package(name, _) =
                    self.loader.resolve(frontend.language(), file, specifier)
                {
                    packages.insert(folded(&name));
                }
            }
        }
        let tokens_with = |is_wanted: fn(&Resource) -> bool| -> BTreeSet<String> {
            let resources = program
                .resources
                .iter()
                .filter(|resource| is_wanted(resource));
            resources
                .map(|resource| provider_of(resource.token()))
                .collect()
        };
        for provider in tokens_with(|resource| resource.role == Role::Custom) {
            for name in sdk_names(&provider) {
                packages.remove(&name);
            }
        }
        for provider in
            tokens_with(|resource| matches!(resource.role, Role::PackagedComponent { .. }))
        {
            packages.extend(sdk_names(&provider));
        }
        packages.retain(|name| !name.is_empty());
        packages
    }
}
