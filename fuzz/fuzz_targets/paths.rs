//! Property paths, in Pulumi's syntax and in Terraform's.

#![no_main]

use pulint::path::PropertyPath;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(path) = PropertyPath::parse(text) {
        drop(PropertyPath::parse(&path.to_string()));
    }
    if let Ok((path, _)) = PropertyPath::parse_traversal(text) {
        drop(path.to_string());
    }
});
