//! Which functions of Pulumi's SDKs may declare resources, in any language's spelling.

use crate::ir::{Host, Name, PULUMI_SDK, Reach};

/// Whether `name` is one of the words that `list` separates by white space.
pub fn lists(list: &str, name: &str) -> bool {
    list.contains(name) && list.split_ascii_whitespace().any(|word| word == name)
}

/// Such as `getAmi` or `get_ami` for `get`, but not `getter`.
pub fn starts_with_word(name: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|word| {
        name.strip_prefix(word)
            .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    })
}

/// Whether a method is named as one that only looks something up, or converts it.
pub fn is_getter(name: &str) -> bool {
    starts_with_word(name, "get require to is has") && !starts_with_word(name, "getOr get_or")
}

/// For a package that parses, formats, checks or fetches.
pub fn of_plain_package(path: &[Name]) -> Reach {
    match path.last() {
        Some(name) if starts_with_word(name, "add_constructor add_representer register") => {
            Reach::State
        }
        _ => Reach::Result,
    }
}

/// For Pulumi's own SDK.
pub fn of_core(path: &[Name]) -> Reach {
    let name = path.last().map_or("", |name| name);
    match path.first().map_or("", |first| first) {
        "automation" | "provider" => Reach::Resources,
        "debug" | "error" | "info" | "log" | "warn" => Reach::Log,
        "runtime" if starts_with_word(name, "set register") => Reach::Resources,
        _ => Reach::Result,
    }
}

/// For the functions of the Automation API that take a program.
pub fn host_in_sdk(package: &str, path: &[Name]) -> Option<Host> {
    const TAKERS: &str = "createStack selectStack createOrSelectStack create_stack select_stack create_or_select_stack";
    (package == PULUMI_SDK && lists(TAKERS, path.last()?)).then_some(Host::OfStack)
}

/// For the SDK of a provider. Its functions look things up, but for the few helpers that are written by hand.
pub fn of_provider(provider: &str, path: &[Name]) -> Reach {
    const ENDINGS: [&str; 6] = ["Args", "Dict", "Options", "Opts", "Output", "_output"];
    let Some(name) = path.last() else {
        return Reach::Result;
    };
    let is_lookup = provider == "std"
        || starts_with_word(name, "get list is assume")
        || ENDINGS.iter().any(|end| name.ends_with(end));
    if is_lookup {
        Reach::Result
    } else {
        Reach::Resources
    }
}
