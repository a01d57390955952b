//! Clones in which nothing that the repository chooses is run.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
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

#[derive(Debug, thiserror::Error)]
pub enum CloneError {
    #[error("cannot use a temporary folder: {0}")]
    Scratch(io::Error),
    #[error("cannot clone it: cannot run git: {0}")]
    Start(io::Error),
    #[error("cannot clone it: it took more than {} s (see --clone-timeout)", .0.as_secs())]
    Timeout(Duration),
    /// With git's words, scrubbed of credentials.
    #[error("cannot clone it: {said}")]
    Refused { said: String },
    #[error("cannot clone it: git ended with {0}")]
    Ended(ExitStatus),
    #[error("its default branch has no commit")]
    NoCommit,
}

/// Removed when dropped.
pub struct Checkout {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub commit: String,
}

#[expect(clippy::disallowed_methods, reason = "the folder is our own")]
pub fn clone(
    remote: &Remote,
    needs_history: bool,
    timeout: Duration,
) -> Result<Checkout, CloneError> {
    let failed = CloneError::Scratch;
    let scratch = tempfile::Builder::new()
        .prefix("pulint-audit-")
        .tempdir()
        .map_err(failed)?;
    let folder = fs::canonicalize(scratch.path()).map_err(failed)?;
    let started = Instant::now();
    let git = |args: &[&str]| run(remote, &folder, args, started, timeout);
    let extent: &[&str] = if needs_history {
        &[]
    } else {
        &["--depth=1", "--no-tags"]
    };
    let flags = [
        "--quiet",
        "--no-checkout",
        "--no-recurse-submodules",
        "--template=",
    ];
    git(&[
        &["clone"],
        &flags[..],
        extent,
        &["--", &remote.url, "clone"],
    ]
    .concat())?;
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
        return Err(CloneError::NoCommit);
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

#[expect(clippy::disallowed_methods, reason = "reads what git printed")]
fn run(
    remote: &Remote,
    folder: &Path,
    args: &[&str],
    started: Instant,
    timeout: Duration,
) -> Result<String, CloneError> {
    let failed = CloneError::Start;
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
            return Err(CloneError::Timeout(timeout));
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
    if cause.is_empty() {
        return Err(CloneError::Ended(status));
    }
    Err(CloneError::Refused {
        said: remote.scrub(&cause),
    })
}
