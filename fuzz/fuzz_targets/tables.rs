//! Tables, and the package schemas and Python SDKs from which they are built.

#![no_main]

use pulint::catalog::read::{PythonSdk, read_schema_json};
use pulint::path::PropertyPath;
use pulint::schema::{PackageInfo, Table};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let paths = [
        PropertyPath::parse(&text),
        PropertyPath::parse_traversal(&text).map(|(path, _)| path),
    ];
    let mut sdk = PythonSdk::new(PackageInfo::default());
    sdk.add_file("widget.py", &text);
    let built = [read_schema_json(data), sdk.finish()]
        .into_iter()
        .flatten()
        .flat_map(|package| Table::build(&package));
    for table in built.chain(Table::open(data.to_vec())) {
        for schema in table.entries().filter_map(|entry| table.resource(&entry)) {
            for path in paths.iter().flatten() {
                drop(schema.fit(path));
            }
        }
    }
});
