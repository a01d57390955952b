//! Lowers, evaluates, plans and checks programs. The first byte picks the language, and a NUL byte parts the earlier
//! version from the later one.

#![no_main]

use std::fs;
use std::sync::LazyLock;

/// The runtime and the file of each language.
const LANGUAGES: [(&str, &str); 7] = [
    ("nodejs", "index.ts"),
    ("python", "__main__.py"),
    ("", "main.tf"),
    ("", "Pulumi.yaml"),
    ("go", "main.go"),
    ("dotnet", "Program.cs"),
    ("java", "App.java"),
];

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((language, data)) = data.split_first() else {
        return;
    };
    let (runtime, name) = LANGUAGES[usize::from(*language) % LANGUAGES.len()];
    let (before, after) = data
        .iter()
        .position(|byte| *byte == 0)
        .map_or((data, data), |at| (&data[..at], &data[at + 1..]));
    let home = FOLDER.path().join(name);
    for (version, text) in [("before", before), ("after", after)] {
        let folder = home.join(version);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(name), text).unwrap();
        if !runtime.is_empty() {
            fs::write(
                folder.join("Pulumi.yaml"),
                format!("name: a\nruntime: {runtime}\n"),
            )
            .unwrap();
        }
    }
    let mut options = pulint::Options::new(home.join("after"));
    options.base = pulint::Base::Folder("../before".into());
    pulint::check(&options).unwrap();
    pulint::plan(&options).unwrap();
});
