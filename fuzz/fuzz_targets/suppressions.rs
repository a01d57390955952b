//! Suppression comments. The first byte picks the language.

#![no_main]

use pulint::policy::suppressions_in;
use pulint::source::SourceFile;

const NAMES: [&str; 4] = ["/index.ts", "/__main__.py", "/main.tf", "/Pulumi.yaml"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((language, text)) = data.split_first() else {
        return;
    };
    let file = SourceFile::decode(NAMES[usize::from(*language) % NAMES.len()], text);
    for suppression in suppressions_in(&file) {
        assert!(file.text.contains(suppression.span.text()));
        let _ = (suppression.span.start(), suppression.covers(&file.start()));
    }
});
