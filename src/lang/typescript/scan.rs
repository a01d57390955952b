//! What a byte search tells about a file.

use memchr::memmem;

use crate::ir::Scan;
use crate::lang::search::names_transform;
use crate::schema::package_of_unbound_name;

pub fn scan(text: &str) -> Scan {
    let transforms = [
        "registerStackTransform",
        "registerResourceTransform",
        "$transform(",
    ];
    let mut imports = specifiers(text);
    let may_declare = names_sdk(text)
        || imports.iter().any(|name| name.contains("pulumi"))
        || constructs_from_provider(text);
    imports.retain(|name| !name.starts_with("@pulumi/") && !name.starts_with("node:"));
    Scan {
        may_declare,
        registers_transform: names_transform(text, &transforms),
        imports: imports.into_iter().map(Box::from).collect(),
        ..Scan::default()
    }
}

/// As a package, or as a variable in a snippet. The word alone may be prose, such as `pulumi up`.
fn names_sdk(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "pulumi").any(|at| {
        let after = &text[at + "pulumi".len()..];
        text[..at].ends_with('@') || after.starts_with(['.', '/', '-', '[', ':'])
    })
}

/// Such as `new aws.…`, in a snippet that imports nothing.
fn constructs_from_provider(text: &str) -> bool {
    const MAX_LENGTH: usize = 30;
    memmem::find_iter(text.as_bytes(), "new ").any(|at| {
        let rest = &text[at + "new ".len()..];
        let length = rest
            .bytes()
            .take(MAX_LENGTH)
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
            .count();
        let (name, after) = rest.split_at(length);
        after.starts_with('.') && package_of_unbound_name(name).is_some()
    })
}

/// Every string that a file may import, found without parsing. Text in comments may add some.
fn specifiers(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for keyword in ["from", "import", "require"] {
        for at in memmem::find_iter(text.as_bytes(), keyword) {
            if let Some(specifier) = leading_string(&text[at + keyword.len()..]) {
                found.push(specifier);
            }
        }
    }
    found
}

/// The content of the string with which the text starts, perhaps after a bracket.
fn leading_string(text: &str) -> Option<&str> {
    const MAX_LENGTH: usize = 300;
    let text = text.trim_start();
    let text = text.strip_prefix('(').unwrap_or(text).trim_start();
    let rest = text.strip_prefix(['"', '\''])?;
    let end = rest
        .bytes()
        .take(MAX_LENGTH)
        .position(|byte| matches!(byte, b'"' | b'\'' | b'\n'))?;
    let (content, after) = rest.split_at(end);
    (!content.is_empty() && !after.starts_with('\n')).then_some(content)
}
