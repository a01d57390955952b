//! Lowers, evaluates and compares programs. `FILE` names the program's file, and so its language.
//! A NUL byte parts the earlier version from the later one.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let name = env::var("FILE").unwrap_or_else(|_| "index.ts".into());
    let (before, after) = data
        .iter()
        .position(|byte| *byte == 0)
        .map_or((&[][..], data), |at| (&data[..at], &data[at + 1..]));
    for (version, text) in [("before", before), ("after", after)] {
        fs::create_dir_all(FOLDER.path().join(version)).unwrap();
        fs::write(FOLDER.path().join(version).join(&name), text).unwrap();
    }
    let mut options = pulint::Options::new(FOLDER.path().join("after"));
    options.base = pulint::Base::Folder("../before".into());
    pulint::check(&options).unwrap();
});
