//! The folders of the repository that a project adds to Python's search path, or installs as packages.

use std::path::{Path, PathBuf};

use toml::Value;

use crate::source::{Files, paths};

const MAX_FOLDERS: usize = 256;

/// Those that the manifests and the entry point in `folder` name.
pub(super) fn named_in(files: &dyn Files, folder: &Path) -> Vec<PathBuf> {
    let text_of = |name: &str| files.source(&folder.join(name)).ok();
    let mut written = Vec::new();
    if let Some(file) = text_of("requirements.txt") {
        written.extend(file.text.lines().filter_map(required_path));
    }
    if let Some(file) = text_of("pyproject.toml")
        && let Ok(table) = file.text.parse()
    {
        project_paths(&Value::Table(table), &mut written);
    }
    let mut folders = Vec::new();
    for path in written {
        match path.strip_suffix("/*") {
            Some(parent) => folders.extend(files.list(&paths::join(folder, parent))),
            None => folders.push(paths::join(folder, path)),
        }
    }
    folders.extend(added_by(files, &folder.join("__main__.py")));
    folders.truncate(MAX_FOLDERS);
    folders
}

/// What a file adds to `sys.path`. Only the names in the call are read, so each folder above may be where they start.
pub(super) fn added_by(files: &dyn Files, file: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let Ok(source) = files.source(file) else {
        return folders;
    };
    for (start, _) in source.text.match_indices("sys.path").take(MAX_FOLDERS) {
        let call = statement_at(&source.text[start..]);
        // The argument is often a variable, which is set just before.
        let last_name = call
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .rfind(|word| !word.is_empty());
        let definition =
            last_name.and_then(|name| source.text[..start].rfind(&format!("{name} = ")));
        let written = match definition {
            Some(at) if !call.contains(['"', '\'']) => statement_at(&source.text[at..]),
            _ => call,
        };
        let literals = written.split(['"', '\'']).skip(1).step_by(2);
        let steps = literals.flat_map(|literal| literal.split('/'));
        let below: PathBuf = steps
            .filter(|step| !matches!(*step, "" | "." | "..") && !step.contains('{'))
            .collect();
        for above in paths::parent(file).ancestors() {
            folders.push(above.join(&below));
            if files.kind(&above.join(".git")).is_some() {
                break;
            }
        }
    }
    folders
}

/// Up to the end of the line on which its brackets are closed.
fn statement_at(text: &str) -> &str {
    const MAX_LENGTH: usize = 400;
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
        if at > MAX_LENGTH || (character == '\n' && depth <= 0) {
            return &text[..at];
        }
    }
    text
}

/// Of `-e ../shared`, `../shared` or `shared @ file:../shared`.
fn required_path(line: &str) -> Option<String> {
    let line = line.split('#').next()?;
    let mut words = line.split_whitespace();
    if matches!(words.clone().next()?, "-r" | "-c") {
        return None;
    }
    let path = words.find(|word| word.starts_with('.') || word.starts_with("file:"))?;
    let path = path.trim_start_matches("file:").split('[').next()?;
    Some(path.to_owned())
}

/// The `path` of each dependency, and the `members` of a workspace.
fn project_paths(project: &Value, found: &mut Vec<String>) {
    let at = |keys: &[&str]| keys.iter().try_fold(project, |table, key| table.get(key));
    for keys in [
        &["tool", "uv", "sources"],
        &["tool", "poetry", "dependencies"],
    ] {
        for source in at(keys).and_then(Value::as_table).into_iter().flatten() {
            found.extend(
                source
                    .1
                    .get("path")
                    .and_then(Value::as_str)
                    .map(str::to_owned),
            );
        }
    }
    let members = at(&["tool", "uv", "workspace", "members"]).and_then(Value::as_array);
    for member in members.into_iter().flatten() {
        found.extend(member.as_str().map(str::to_owned));
    }
}
