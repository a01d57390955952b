//! Lists the tables in `rules/schemas` for `src/schema/embedded.rs`.

#![allow(clippy::disallowed_methods, reason = "the build reads the disk")]

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules/schemas");
    let mut names = Vec::new();
    for entry in fs::read_dir("rules/schemas")? {
        if let Ok(name) = entry?.file_name().into_string()
            && name.ends_with(".table")
        {
            names.push(name);
        }
    }
    names.sort();
    let entries: String = names
        .iter()
        .map(|name| format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/rules/schemas/{name}\")),\n"))
        .collect();
    let folder = PathBuf::from(
        env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?,
    );
    fs::write(folder.join("tables.rs"), format!("&[\n{entries}]"))
}
