//! An audit of a folder of repositories, and of ten copies of it.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::Bench;
use super::measure::{Job, compare_in, memory, memory_ratio, time_ratio};

pub fn corpus(bench: &Bench, corpus: &Path) -> Result<()> {
    let folder = bench.folder("audit", [])?;
    let copies: Vec<String> = (0..10).map(|number| format!("copy-{number}")).collect();
    for copy in &copies {
        let copy_with =
            |flags: &str| Job::new(&folder, "cp", &[flags, &corpus.to_string_lossy(), copy]).run();
        // Hard links cannot cross file systems.
        copy_with("-al").or_else(|_| {
            fs::remove_dir_all(folder.join(copy))?;
            copy_with("-a")
        })?;
    }
    let audit = |copies: &[String]| {
        let inputs = copies.iter().flat_map(|copy| ["--checkouts", copy]);
        Job::new(
            &folder,
            &bench.pulint,
            &std::iter::once("audit").chain(inputs).collect::<Vec<_>>(),
        )
    };
    let [one, ten] = compare_in(1, [&audit(&copies[..1]), &audit(&copies)])?;
    memory("Audit of the corpus", one, 300.0);
    time_ratio("Audit of ten copies / one", ten.seconds, one.seconds, 11.0);
    memory_ratio(
        "Audit of ten copies / one, memory",
        ten.megabytes,
        one.megabytes,
        1.5,
    );
    Ok(())
}
