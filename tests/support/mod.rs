//! Runs the built binary in a folder of its own.

#![allow(dead_code, reason = "each test crate uses a part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Sandbox {
    home: tempfile::TempDir,
    pub root: PathBuf,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let root = fs::canonicalize(home.path()).unwrap().join("work");
        fs::create_dir(&root).unwrap();
        let sandbox = Self { home, root };
        sandbox.write_all(files);
        sandbox
    }

    /// A git repository whose one commit holds the files.
    pub fn committed(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::with(files);
        sandbox.git(&["init", "-q", "-b", "main"]);
        sandbox.commit();
        sandbox
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_all(&self, files: &[(&str, &str)]) {
        for (path, text) in files {
            self.write(path, text);
        }
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Changes text that must be there.
    pub fn replace(&self, relative: &str, old: &str, new: &str) {
        let text = self.read(relative);
        assert!(text.contains(old), "{relative} lacks {old}");
        self.write(relative, text.replace(old, new));
    }

    /// A command that sees none of the user's settings, caches or hook variables.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let home = self.home.path();
        command
            .current_dir(&self.root)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
            .env("HOME", home)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", home);
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    pub fn pulint(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_pulint"))
    }

    pub fn git(&self, args: &[&str]) -> String {
        let output = Output::of(self.command("git").args(args));
        assert_eq!(output.code, 0, "git {args:?}: {}", output.stderr);
        output.stdout
    }

    pub fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "change"]);
    }

    pub fn run(&self, args: &[&str]) -> Output {
        Output::of(self.pulint().args(args))
    }

    /// The JSON report of `pulint check`.
    pub fn check(&self, args: &[&str]) -> Value {
        self.run(&[&["check", "--format", "json"], args].concat())
            .json()
    }

    /// Each step of `pulint plan` as `project/stack action name`, and `project/stack incomplete` for such a stack.
    /// An update that may be no change is `update?`.
    pub fn steps(&self, args: &[&str]) -> Vec<String> {
        let plan = self
            .run(&[&["plan", "--format", "json"], args].concat())
            .json();
        let mut lines = Vec::new();
        for stack in plan["stacks"].as_array().unwrap() {
            let mut title = stack["project"].as_str().unwrap().to_owned();
            if let Some(name) = stack["stack"].as_str() {
                title += &format!("/{name}");
            }
            for step in stack["steps"].as_array().unwrap() {
                let [action, name] = ["action", "name"].map(|key| step[key].as_str().unwrap());
                let mark = if step["may_be_same"] == true { "?" } else { "" };
                lines.push(format!("{title} {action}{mark} {name}"));
            }
            if stack["complete"] != true {
                lines.push(format!("{title} incomplete"));
            }
        }
        lines
    }

    /// Each finding of `pulint check`, as `file:line severity rule`.
    pub fn findings(&self, args: &[&str]) -> Vec<String> {
        outline(&self.check(args))
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let stdout = text(&output.stdout);
        let stderr = text(&output.stderr);
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self {
            code: output
                .status
                .code()
                .unwrap_or_else(|| panic!("killed by a signal: {stderr}")),
            stdout,
            stderr,
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }

    /// Asserts exit status 2 and one line on stderr that names the cause.
    pub fn assert_refused(&self, cause: &str) {
        assert_eq!(
            (self.code, self.stderr.lines().count()),
            (2, 1),
            "{}{}",
            self.stdout,
            self.stderr
        );
        assert!(self.stderr.contains(cause), "{}", self.stderr);
    }
}

pub fn outline(report: &Value) -> Vec<String> {
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    let line = |found: &Value| {
        format!(
            "{}:{} {} {}",
            text(found, "file"),
            found["line"],
            text(found, "severity"),
            text(found, "rule")
        )
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

/// The reason of each unchecked entry.
pub fn unchecked(report: &Value) -> Vec<&str> {
    report["unchecked"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["reason"].as_str().unwrap())
        .collect()
}
