//! States of both tools. One that opens is the base of a plan.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use pulint::plan::State;

const PROGRAMS: [(&str, &str); 2] = [
    (
        "root/main.tf",
        include_str!("../../tests/states/applied.tf"),
    ),
    (
        "project/Pulumi.yaml",
        include_str!("../../examples/after/network/Pulumi.yaml"),
    ),
];

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in PROGRAMS {
        let path = folder.path().join(name);
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let path = FOLDER.path().join("state.json");
    let Ok(state) = State::parse(&path, data) else {
        return;
    };
    fs::write(&path, data).unwrap();
    let unit = if state.is_of_root() {
        "root"
    } else {
        "project"
    };
    let mut options = pulint::Options::new(FOLDER.path().join(unit));
    options.base = pulint::Base::State(path);
    drop(pulint::plan(&options));
});
