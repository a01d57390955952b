//! Shallow clones in which nothing that the repository chooses is run.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::remote::{PROTOCOLS, Remote};
use crate::source::git;

/// Outranks the repository's `.gitattributes`, which could name any filter that the user has set up.
const ATTRIBUTES: &str = "* -filter -ident -text -working-tree-encoding\n";
/// A hook or a CI job may have set these for another repository.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
];

/// Removed when dropped.
pub struct Checkout {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub commit: String,
}

pub fn shallow(remote: &Remote, timeout: Duration) -> Result<Checkout, String> {
    let failed = |error: std::io::Error| format!("cannot use a temporary folder: {error}");
    let scratch = tempfile::Builder::new()
        .prefix("pulint-audit-")
        .tempdir()
        .map_err(failed)?;
    let folder = fs::canonicalize(scratch.path()).map_err(failed)?;
    let started = Instant::now();
    let git = |args: &[&str]| {
        run(&folder, args, started, timeout)
            .map_err(|cause| format!("cannot clone it: {}", remote.scrub(&cause)))
    };
    let flags = [
        "--quiet",
        "--depth=1",
        "--no-tags",
        "--no-checkout",
        "--no-recurse-submodules",
        "--template=",
    ];
    git(&[&["clone"], &flags[..], &["--", &remote.url, "clone"]].concat())?;
    let root = folder.join("clone");
    fs::create_dir_all(root.join(".git/info")).map_err(failed)?;
    fs::write(root.join(".git/info/attributes"), ATTRIBUTES).map_err(failed)?;
    let commit = git(&[
        "-C",
        "clone",
        "rev-list",
        "--max-count=1",
        "--ignore-missing",
        "HEAD",
        "--",
    ])?;
    if commit.is_empty() {
        return Err("its default branch has no commit".into());
    }
    git(&[
        "-C",
        "clone",
        "reset",
        "--quiet",
        "--hard",
        "--no-recurse-submodules",
    ])?;
    Ok(Checkout {
        _scratch: scratch,
        root,
        commit,
    })
}

fn run(
    folder: &Path,
    args: &[&str],
    started: Instant,
    timeout: Duration,
) -> Result<String, String> {
    let failed = |error: std::io::Error| format!("cannot run git: {error}");
    let mut command = git::command(folder);
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
        .args(args)
        .env("GIT_ALLOW_PROTOCOL", PROTOCOLS.join(":"))
        .env("GCM_INTERACTIVE", "never");
    // ssh would ask on the terminal. This way the user's own ssh command stays in force.
    command
        .env("SSH_ASKPASS", "false")
        .env("SSH_ASKPASS_REQUIRE", "force");
    // Files, because a pipe that nobody reads while waiting would fill up.
    let (stdout, stderr) = (folder.join("stdout"), folder.join("stderr"));
    command
        .stdout(fs::File::create(&stdout).map_err(failed)?)
        .stderr(fs::File::create(&stderr).map_err(failed)?);
    let mut child = command.spawn().map_err(failed)?;
    let status = loop {
        if let Some(status) = child.try_wait().map_err(failed)? {
            break status;
        }
        if started.elapsed() > timeout {
            child.kill().and_then(|()| child.wait()).map_err(failed)?;
            return Err(format!(
                "it took more than {} s (see --clone-timeout)",
                timeout.as_secs()
            ));
        }
        std::thread::sleep(Duration::from_millis(5));
    };
    let read = |path: &Path| {
        fs::read(path)
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .map_err(failed)
    };
    if status.success() {
        return Ok(read(&stdout)?.trim().to_owned());
    }
    let said = read(&stderr)?;
    let lines = said
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("warning:"))
        .take(2);
    let cause = lines
        .map(|line| line.trim().trim_start_matches("fatal: "))
        .collect::<Vec<_>>()
        .join("; ");
    Err(if cause.is_empty() {
        format!("git ended with {status}")
    } else {
        cause
    })
}
