//! Times commands side by side, and prints each ratio beside its target.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

const ROUNDS: usize = 5;

#[derive(Clone)]
pub struct Job {
    folder: PathBuf,
    words: Vec<String>,
    variables: Vec<(String, String)>,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Job {
    pub fn new(folder: &Path, program: impl AsRef<OsStr>, args: &[&str]) -> Self {
        let program = program.as_ref().to_string_lossy().into_owned();
        let words = std::iter::once(program)
            .chain(args.iter().map(|arg| (*arg).to_owned()))
            .collect();
        Self {
            folder: folder.to_owned(),
            words,
            variables: Vec::new(),
        }
    }

    pub fn with(mut self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((
            variable.to_owned(),
            value.as_ref().to_string_lossy().into_owned(),
        ));
        self
    }

    fn command(&self, wrapper: &[&str]) -> Command {
        let words: Vec<&str> = wrapper
            .iter()
            .copied()
            .chain(self.words.iter().map(String::as_str))
            .collect();
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .envs(self.variables.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command
    }

    /// Linters and searches exit 1 when they have something to say, or nothing.
    fn finish(&self, wrapper: &[&str]) -> Result<String> {
        let output = self
            .command(wrapper)
            .output()
            .with_context(|| format!("cannot run {}", self.words[0]))?;
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{} failed: {errors}",
            self.words.join(" ")
        );
        Ok(errors)
    }

    pub fn run(&self) -> Result<()> {
        let output = self
            .command(&[])
            .output()
            .with_context(|| format!("cannot run {}", self.words[0]))?;
        ensure!(
            output.status.success(),
            "{}: {}",
            self.words.join(" "),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(())
    }

    /// What it prints with these arguments added.
    pub fn printed(&self, args: &[&str]) -> Result<String> {
        let output = self
            .command(&[])
            .args(args)
            .stdout(Stdio::piped())
            .output()?;
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{} failed: {}",
            self.words.join(" "),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn seconds(&self) -> Result<f64> {
        let start = Instant::now();
        self.finish(&[])?;
        Ok(start.elapsed().as_secs_f64())
    }

    fn megabytes(&self) -> Result<f64> {
        let errors = self.finish(&["time", "-f", "%M"])?;
        Ok(errors
            .lines()
            .last()
            .context("GNU time printed nothing")?
            .trim()
            .parse::<f64>()?
            / 1024.0)
    }
}

/// Median times, with the jobs taking turns so that they meet the same load. The run that finds peak memory warms up.
pub fn compare<const N: usize>(jobs: [&Job; N]) -> Result<[Cost; N]> {
    compare_in(ROUNDS, jobs)
}

pub fn compare_in<const N: usize>(rounds: usize, jobs: [&Job; N]) -> Result<[Cost; N]> {
    let mut costs = [Cost {
        seconds: 0.0,
        megabytes: 0.0,
    }; N];
    for (cost, job) in costs.iter_mut().zip(jobs) {
        cost.megabytes = job.megabytes()?;
    }
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (times, job) in times.iter_mut().zip(jobs) {
            times.push(job.seconds()?);
        }
    }
    for (cost, mut times) in costs.iter_mut().zip(times) {
        times.sort_by(f64::total_cmp);
        cost.seconds = times[rounds / 2];
    }
    Ok(costs)
}

fn row(what: &str, figures: &str, value: f64, limit: f64) {
    let digits = if limit == 0.0 {
        0
    } else if limit < 0.1 {
        3
    } else {
        2
    };
    println!(
        "| {what} | {figures} | {value:.digits$} | {limit} | {} |",
        if value <= limit { "met" } else { "missed" }
    );
}

pub fn heading() {
    println!("| Work | Measured | Value | At most | |\n|---|---|---|---|---|");
}

pub fn time_ratio(what: &str, own: f64, other: f64, limit: f64) {
    row(
        what,
        &format!("{:.1} ms / {:.1} ms", own * 1e3, other * 1e3),
        own / other,
        limit,
    );
}

pub fn memory_ratio(what: &str, own: f64, other: f64, limit: f64) {
    row(
        what,
        &format!("{own:.0} MB / {other:.0} MB"),
        own / other,
        limit,
    );
}

pub fn memory(what: &str, cost: Cost, limit: f64) {
    row(what, "peak MB", cost.megabytes, limit);
}

pub fn count(what: &str, unit: &str, count: usize, limit: f64) {
    row(what, unit, count as f64, limit);
}
