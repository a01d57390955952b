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
    imports.retain(|name| !name.starts_with("@pulumi/") && !name.starts_with("node:"));
    Scan {
        may_declare: text.contains("pulumi") || constructs_from_provider(text),
        registers_transform: names_transform(text, &transforms),
        imports: imports.into_iter().map(Box::from).collect(),
        ..Scan::default()
    }
}

/// Such as `new aws.…`, in a snippet that imports nothing.
fn constructs_from_provider(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "new ").any(|at| {
        let rest = &text[at + "new ".len()..];
        let (name, after) = rest.split_at(
            rest.bytes()
                .take(30)
                .take_while(u8::is_ascii_alphanumeric)
                .count(),
        );
        after.starts_with('.') && package_of_unbound_name(name).is_some()
    })
}

/// Every string that a file may import, found without parsing. Text in comments may add some.
fn specifiers(text: &str) -> Vec<&str> {
    const MAX_LENGTH: usize = 300;
    let after = |keyword: &'static str| {
        memmem::find_iter(text.as_bytes(), keyword).map(move |at| at + keyword.len())
    };
    let quoted = |at: usize| {
        let rest = text.get(at..)?.trim_start();
        let rest = rest
            .strip_prefix('(')
            .unwrap_or(rest)
            .trim_start()
            .strip_prefix(['"', '\''])?;
        let end = rest
            .bytes()
            .take(MAX_LENGTH)
            .position(|byte| matches!(byte, b'"' | b'\'' | b'\n'))?;
        rest.get(..end)
            .filter(|specifier| !specifier.is_empty() && !rest[end..].starts_with('\n'))
    };
    after("from")
        .chain(after("import"))
        .chain(after("require"))
        .filter_map(quoted)
        .collect()
}
