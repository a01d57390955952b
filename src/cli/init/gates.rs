//! The hook and the workflow that `pulint init` writes on request.

use std::path::Path;

use super::{create, say};
use crate::cli::Error;
use crate::source::git::Repository;
use crate::source::{Disk, Files, paths};

const HOOK: &str = include_str!("pre-commit");
const WORKFLOW: &str = include_str!("workflow.yml");
/// What the manifest says until the project has an address.
const NO_ADDRESS: &str = "YOUR_ORG/pulint";
const HOOK_ENTRY: &str = "  - repo: local
    hooks:
      - id: pulint
        name: pulint
        entry: pulint check --quiet --with-removed
        language: system
        types: []
        types_or: [file, symlink]
        always_run: true
        verbose: true
        require_serial: true";

/// Where another tool keeps the hooks, it only says what to add there.
pub fn write_hook(repository: &Repository, folder: &Path) -> Result<(), Error> {
    let has = |path: &Path, text: &str| {
        Disk::default()
            .source(path)
            .ok()
            .map(|file| file.text.contains(text))
    };
    match has(&repository.root.join(".pre-commit-config.yaml"), "pulint") {
        Some(true) => return say("Kept .pre-commit-config.yaml, which names pulint already."),
        Some(false) => {
            say(
                "Wrote no hook, since pre-commit keeps them. Add this to `repos` in .pre-commit-config.yaml:",
            )?;
            return HOOK_ENTRY.lines().try_for_each(say);
        }
        None => {}
    }
    let advice = "To run pulint there, add the line `pulint check --staged --quiet || exit`.";
    let Some(hooks) = repository.own_hooks() else {
        return say(&format!(
            "Wrote no hook, since core.hooksPath leads elsewhere. {advice}"
        ));
    };
    let path = hooks.join("pre-commit");
    if !create(&path, HOOK, folder)? {
        return if has(&path, "pulint") == Some(true) {
            Ok(())
        } else {
            say(advice)
        };
    }
    make_executable(&path).map_err(|cause| Error::UnwritableOutput {
        path: paths::relative(&path, folder).into(),
        cause,
    })
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))
}

#[cfg(not(unix))]
fn make_executable(_path: &Path) -> std::io::Result<()> {
    Ok(())
}

pub fn write_workflow(repository: &Repository, folder: &Path) -> Result<(), Error> {
    let address = env!("CARGO_PKG_REPOSITORY").trim_start_matches("https://github.com/");
    let mut text = WORKFLOW
        .replace(NO_ADDRESS, address)
        .replace("@VERSION", concat!("@v", env!("CARGO_PKG_VERSION")));
    if folder != repository.root {
        let inside = serde_json::Value::from(paths::relative(folder, &repository.root));
        text += &format!("        with:\n          path: {inside}\n");
    }
    let path = repository.root.join(".github/workflows/pulint.yml");
    if create(&path, &text, folder)? && address == NO_ADDRESS {
        say(
            "In it, replace YOUR_ORG with the owner of the copy of pulint that you have released.",
        )?;
    }
    Ok(())
}
