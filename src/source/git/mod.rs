//! Reads revisions and the index through the `git` program, without writing to the repository.

mod untrusted;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Disk, Files, IoError, ReadError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GitError {
    #[error("git is not installed")]
    NotInstalled,
    #[error("cannot run git: {0}")]
    Start(IoError),
    #[error("cannot read from git: {0}")]
    Pipe(IoError),
    /// With the first line that git printed.
    #[error("{}", .said.as_deref().unwrap_or("git failed"))]
    Failed { said: Option<String> },
}

#[derive(Clone)]
pub struct Object {
    id: String,
    /// Its content is the target of a symbolic link.
    pub is_link: bool,
}

/// `None` where the file does not exist.
pub type Blob = Option<Object>;
pub type Content = Result<Vec<u8>, ReadError>;

/// A file that is not the same in HEAD, the index and the work tree.
pub struct Status {
    pub head: Blob,
    pub index: Blob,
    pub is_staged: bool,
    pub differs_from_index: bool,
}

pub struct WorkTree {
    pub files: BTreeMap<PathBuf, Status>,
    /// Those that have edits which are not committed in them.
    pub edited_submodules: Vec<Repository>,
    /// The branch has no commit yet.
    pub is_unborn: bool,
}

pub struct Repository {
    pub root: PathBuf,
}

/// A git command that takes no lock, starts no monitor or hook, and never asks or fetches by itself.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).args([
        "--no-optional-locks",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.hooksPath=/dev/null",
    ]);
    git.env("GIT_TERMINAL_PROMPT", "0")
        .env("GIT_NO_LAZY_FETCH", "1")
        // Older releases know no such variable. This one allows no way to fetch.
        .env("GIT_ALLOW_PROTOCOL", "none")
        .env("LC_ALL", "C")
        .stdin(Stdio::null());
    git
}

fn run(folder: &Path, args: &[&str]) -> Result<Vec<u8>, GitError> {
    let output = command(folder)
        .args(args)
        .output()
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => GitError::NotInstalled,
            _ => GitError::Start(error.into()),
        })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    let said = stderr
        .lines()
        .next()
        .map(|line| line.trim_start_matches("fatal: ").to_owned());
    Err(GitError::Failed { said })
}

fn line(folder: &Path, args: &[&str]) -> Result<String, GitError> {
    Ok(String::from_utf8_lossy(&run(folder, args)?)
        .trim_end_matches(['\n', '\r'])
        .to_owned())
}

/// A submodule has no content of its own.
fn blob(mode: &str, id: &str) -> Blob {
    let is_link = mode.starts_with("120");
    (is_link || mode.starts_with("100")).then(|| Object {
        id: id.to_owned(),
        is_link,
    })
}

impl Repository {
    #[expect(
        clippy::disallowed_methods,
        reason = "finds the repository that versions come from"
    )]
    pub fn containing(path: &Path) -> Option<Self> {
        path.ancestors()
            .find(|ancestor| ancestor.join(".git").exists())
            .map(|root| Self {
                root: root.to_owned(),
            })
    }

    /// Files of which one changes whenever HEAD moves.
    pub fn head_files(&self) -> [PathBuf; 3] {
        let folder = self.own_folder();
        ["HEAD", "index", "logs/HEAD"].map(|name| folder.join(name))
    }

    /// Files and folders of which one changes when a fetch or a push moves a branch.
    pub fn files_of_other_branches(&self) -> [PathBuf; 4] {
        let folder = self.own_folder();
        [
            "FETCH_HEAD",
            "packed-refs",
            "refs/heads",
            "refs/remotes/origin",
        ]
        .map(|name| folder.join(name))
    }

    /// Whether the work tree may lack files that the commit has.
    pub fn is_sparse(&self) -> bool {
        run(&self.root, &["config", "--bool", "core.sparseCheckout"])
            .is_ok_and(|answer| answer.starts_with(b"true"))
    }

    pub fn is_merging(&self) -> bool {
        Disk::default().is_file(&self.own_folder().join("MERGE_HEAD"))
    }

    /// Those that a filter of this checkout rewrites, so that what git stores is not what the work tree would hold.
    pub fn filtered<'p>(
        &self,
        files: impl Iterator<Item = &'p Path>,
    ) -> Result<BTreeSet<PathBuf>, GitError> {
        let mut filtered = BTreeSet::new();
        for (file, driver) in self.attribute("filter", files)? {
            let setting = format!("^filter\\.{driver}\\.(smudge|process)$");
            if driver != "unset" && run(&self.root, &["config", "--get-regexp", &setting]).is_ok() {
                filtered.insert(file);
            }
        }
        Ok(filtered)
    }

    /// Its value for each of the files that has one.
    fn attribute<'p>(
        &self,
        attribute: &str,
        files: impl Iterator<Item = &'p Path>,
    ) -> Result<BTreeMap<PathBuf, String>, GitError> {
        const NAMES_PER_CALL: usize = 200;
        let names: Vec<String> = files
            .map(|file| super::paths::relative(file, &self.root))
            .collect();
        let mut values = BTreeMap::new();
        for names in names.chunks(NAMES_PER_CALL) {
            let mut args = vec!["check-attr", "-z", attribute, "--"];
            args.extend(names.iter().map(String::as_str));
            let output = run(&self.root, &args)?;
            let output = String::from_utf8_lossy(&output);
            for record in output.split('\0').collect::<Vec<_>>().chunks(3) {
                if let [name, _, value] = record
                    && *value != "unspecified"
                {
                    values.insert(self.root.join(name), (*value).to_owned());
                }
            }
        }
        Ok(values)
    }

    fn own_folder(&self) -> PathBuf {
        let mut folder = self.root.join(".git");
        // In a work tree or a submodule, `.git` is a file that names the real folder.
        if let Ok(link) = Disk::default().source(&folder)
            && let Some(target) = link.text.strip_prefix("gitdir:")
        {
            folder = self.root.join(target.trim());
        }
        folder
    }

    /// `Ok(None)` when the name is no commit.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, GitError> {
        let name = format!("{revision}^{{commit}}");
        match line(
            &self.root,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &name,
            ],
        ) {
            Ok(id) => Ok(Some(id)),
            Err(_) => run(&self.root, &["rev-parse", "--git-dir"]).map(|_| None),
        }
    }

    /// The branch that others are merged into, as far as its name tells.
    pub fn trunk(&self) -> Option<&'static str> {
        let names = [
            "origin/HEAD",
            "origin/main",
            "origin/master",
            "main",
            "master",
        ];
        names
            .into_iter()
            .find(|name| matches!(self.commit(name), Ok(Some(_))))
    }

    pub fn has_file(&self, revision: &str, file: &Path) -> bool {
        let object = format!("{revision}:{}", super::paths::relative(file, &self.root));
        run(&self.root, &["cat-file", "-e", &object]).is_ok()
    }

    /// The folder of the hooks, unless the configuration names another.
    pub fn own_hooks(&self) -> Option<PathBuf> {
        // The last value is the one that `command` sets.
        let values = line(&self.root, &["config", "--get-all", "core.hooksPath"]).ok()?;
        let shared = line(&self.root, &["rev-parse", "--git-common-dir"]).ok()?;
        (values.lines().count() == 1).then(|| super::paths::join(&self.root, shared).join("hooks"))
    }

    /// Whether `git add` would pass over a file.
    pub fn ignores(&self, file: &Path) -> bool {
        let name = super::paths::relative(file, &self.root);
        run(&self.root, &["check-ignore", "--quiet", "--", &name]).is_ok()
    }

    pub fn merge_base(&self, commit: &str, other: &str) -> Option<String> {
        line(&self.root, &["merge-base", commit, other]).ok()
    }

    pub fn is_shallow(&self) -> bool {
        line(&self.root, &["rev-parse", "--is-shallow-repository"])
            .is_ok_and(|answer| answer == "true")
    }

    pub fn status(&self) -> Result<WorkTree, GitError> {
        let args = [
            "status",
            "--porcelain=v2",
            "-z",
            "--branch",
            "--no-ahead-behind",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=none",
        ];
        let output = run(&self.root, &args)?;
        let (mut files, mut edited_submodules) = (BTreeMap::new(), Vec::new());
        for record in String::from_utf8_lossy(&output).split('\0') {
            if let Some(name) = record.strip_prefix("? ") {
                // A file removed from the index alone is listed twice: as deleted, then as untracked.
                let untracked = Status {
                    head: None,
                    index: None,
                    is_staged: false,
                    differs_from_index: true,
                };
                files
                    .entry(self.root.join(name))
                    .or_insert(untracked)
                    .differs_from_index = true;
            } else if let Some((name, status)) = parse_tracked(record) {
                let path = self.root.join(name);
                // `S`, then a letter each for another commit, edits and untracked files.
                let submodule = record.split(' ').nth(2).unwrap_or_default();
                if submodule.contains(['M', 'U']) {
                    edited_submodules.push(Self { root: path.clone() });
                    if !submodule.contains('C') && !status.is_staged {
                        continue;
                    }
                }
                files.insert(path, status);
            }
        }
        Ok(WorkTree {
            files,
            edited_submodules,
            is_unborn: output.starts_with(b"# branch.oid (initial)"),
        })
    }

    /// The files that differ between two commits, with what the first one holds.
    pub fn differences(&self, old: &str, new: &str) -> Result<Vec<(PathBuf, Blob)>, GitError> {
        let output = run(
            &self.root,
            &["diff-tree", "-r", "-z", "--no-renames", old, new],
        )?;
        let text = String::from_utf8_lossy(&output);
        let mut records = text.split('\0');
        let mut files = Vec::new();
        while let (Some(header), Some(name)) = (records.next(), records.next()) {
            if let [old_mode, _, old_id, ..] = header
                .trim_start_matches(':')
                .split(' ')
                .collect::<Vec<_>>()[..]
            {
                files.push((self.root.join(name), blob(old_mode, old_id)));
            }
        }
        Ok(files)
    }

    /// The content of each file, in order, from one process.
    pub fn read_blobs(
        &self,
        files: Vec<(PathBuf, Blob)>,
        size_limit: impl Fn(&Path) -> u64,
    ) -> Result<Vec<(PathBuf, Content)>, GitError> {
        let (ids, limits): (Vec<&str>, Vec<u64>) = files
            .iter()
            .filter_map(|(path, blob)| Some((blob.as_ref()?.id.as_str(), size_limit(path))))
            .collect();
        let mut contents = self.cat_file(&ids, &limits)?.into_iter();
        let mut read = Vec::new();
        for (path, blob) in files {
            let content = if blob.is_some() {
                contents.next()
            } else {
                None
            };
            read.push((path, content.unwrap_or(Err(ReadError::Missing))));
        }
        Ok(read)
    }

    fn cat_file(&self, ids: &[&str], limits: &[u64]) -> Result<Vec<Content>, GitError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let failed = |error: io::Error| GitError::Pipe(error.into());
        let mut git = command(&self.root);
        git.args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = git.spawn().map_err(failed)?;
        let (Some(mut requests), Some(replies)) = (child.stdin.take(), child.stdout.take()) else {
            return Err(failed(io::ErrorKind::BrokenPipe.into()));
        };
        let contents = std::thread::scope(|scope| {
            // Written from another thread, because both pipes can fill.
            scope.spawn(move || requests.write_all((ids.join("\n") + "\n").as_bytes()));
            let mut replies = BufReader::new(replies);
            limits
                .iter()
                .map(|limit| read_reply(&mut replies, *limit))
                .collect::<io::Result<Vec<_>>>()
        });
        child.wait().map_err(failed)?;
        contents.map_err(failed)
    }
}

fn parse_tracked(record: &str) -> Option<(&str, Status)> {
    if record.starts_with("u ") {
        // In a conflict, stage 2 is HEAD's side.
        let [_, _, _, _, mode, _, _, _, id, _, name] =
            record.splitn(11, ' ').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        return Some((
            name,
            Status {
                head: blob(mode, id),
                index: blob(mode, id),
                is_staged: false,
                differs_from_index: true,
            },
        ));
    }
    let ["1", state, _, head_mode, index_mode, _, head, index, name] =
        record.splitn(9, ' ').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let (head, index) = (blob(head_mode, head), blob(index_mode, index));
    Some((
        name,
        Status {
            head,
            index,
            is_staged: !state.starts_with('.'),
            differs_from_index: !state.ends_with('.'),
        },
    ))
}

fn read_reply(replies: &mut impl BufRead, limit: u64) -> io::Result<Content> {
    let mut header = String::new();
    replies.read_line(&mut header)?;
    let Some(size) = header
        .split_whitespace()
        .nth(2)
        .and_then(|size| size.parse::<u64>().ok())
    else {
        return Ok(Err(ReadError::NotInClone));
    };
    let mut body = replies.take(size + 1);
    if size > limit {
        io::copy(&mut body, &mut io::sink())?;
        return Ok(Err(ReadError::TooLarge));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes)?;
    bytes.pop();
    Ok(Ok(bytes))
}
