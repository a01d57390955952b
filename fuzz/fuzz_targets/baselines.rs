//! Baselines and configurations. A baseline that opens is written again without loss.

#![no_main]

use std::path::Path;

use pulint::policy::{Baseline, Config};
use pulint::source::SourceFile;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let path = Path::new("/work/file");
    if let Ok(baseline) = Baseline::parse(path, data) {
        let written = baseline.to_json();
        let again = Baseline::parse(path, written.as_bytes()).unwrap();
        assert_eq!(again.to_json(), written);
    }
    if let Ok(config) = Config::parse(&SourceFile::decode(path, data)) {
        config.excludes(Path::new("/work/a/b.ts"));
    }
});
