//! What a byte search tells about a file.

use crate::ir::Scan;

pub fn scan(text: &str) -> Scan {
    let mut imports = imports(text);
    let may_declare = imports.iter().any(|path| may_declare_with(path));
    imports.retain(|path| super::resolve::sdk_package(path).is_none());
    Scan {
        may_declare,
        registers_transform: text.contains("RegisterStackTransformation")
            || text.contains("RegisterResourceTransform"),
        imports: imports.into_iter().map(Box::from).collect(),
        ..Scan::default()
    }
}

/// Of Pulumi's own repository only the SDK does. Tools import the rest, to drive the CLI or to read states.
fn may_declare_with(import: &str) -> bool {
    if import.starts_with("github.com/pulumi/pulumi/") {
        super::resolve::sdk_package(import).is_some()
    } else {
        import.contains("pulumi")
    }
}

/// Imports come before every other declaration. A string in a comment there may add one.
fn imports(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut is_in_comment = false;
    for line in text.lines() {
        if !is_in_comment
            && ["func ", "type ", "var ", "const "]
                .iter()
                .any(|word| line.starts_with(word))
        {
            break;
        }
        is_in_comment = (is_in_comment || line.starts_with("/*")) && !line.contains("*/");
        found.extend(
            line.split(['"', '`'])
                .skip(1)
                .step_by(2)
                .filter(|path| !path.contains(' ')),
        );
    }
    found
}
