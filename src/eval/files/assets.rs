//! Assets and archives. The engine compares them by content, so each is a short text made from its content.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::{bytes_at, entries_at, locate, unread};
use crate::eval::{Machine, V, Val};
use crate::source::{EntryKind, Span};

const ARCHIVE: &str = "archive ";

fn digest(kind: &str, content: &[u8]) -> String {
    let hash = Sha256::digest(content);
    let digits: String = hash[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{kind}{digits}")
}

fn asset(content: &[u8]) -> String {
    digest("asset ", content)
}

fn archive(mut members: Vec<(String, String)>) -> String {
    members.sort();
    digest(ARCHIVE, format!("{members:?}").as_bytes())
}

/// By the name of the SDKs' class, in any case. `None` for another class.
pub fn new(machine: &mut Machine<'_>, class: &str, source: &Val, span: &Span) -> Option<Val> {
    let make = match class.to_ascii_lowercase().as_str() {
        "fileasset" | "filearchive" => of_file,
        "stringasset" => of_text,
        "assetarchive" => of_members,
        _ => return None,
    };
    let wants_all_resources = machine.wants_all_resources();
    wants_all_resources
        .then(|| machine.each(source, &mut |machine, source| make(machine, source, span)))
}

fn of_text(machine: &mut Machine<'_>, text: &Val, span: &Span) -> Val {
    match text.as_str() {
        Some(text) if machine.spend(text.len() / 64) => Val::string(asset(text.as_bytes()), span),
        _ => machine.derive_strict("asset", [text], span),
    }
}

fn of_file(machine: &mut Machine<'_>, name: &Val, span: &Span) -> Val {
    let Some(path) = locate(machine, name) else {
        return unread(machine, name, span);
    };
    if !machine.library.digests.contains_key(&path) {
        let digest = digest_at(machine, &path);
        machine.library.digests.insert(path.clone(), digest);
    }
    match machine.library.digests.get(&path).cloned().flatten() {
        Some(digest) => Val::string(digest, span),
        None => unread(machine, name, span),
    }
}

fn digest_at(machine: &mut Machine<'_>, path: &Path) -> Option<String> {
    if machine.request.loader.files.is_file(path) {
        return Some(asset(&bytes_at(machine, path)?));
    }
    let mut members = Vec::new();
    for (name, kind) in entries_at(machine, path, true)? {
        if kind == EntryKind::File {
            let content = bytes_at(machine, &path.join(&name))?;
            members.push((name, asset(&content)));
        }
    }
    Some(archive(members))
}

fn of_members(machine: &mut Machine<'_>, members: &Val, span: &Span) -> Val {
    let known = match members.kind {
        V::Object(id) if machine.heap[id].rest.is_none() => machine.heap[id]
            .fields
            .iter()
            .map(|(name, field)| Some((name.to_string(), field.val.as_str()?.to_string())))
            .collect::<Option<Vec<_>>>(),
        _ => None,
    };
    match known.as_deref() {
        Some([(name, whole)]) if name == "." && whole.starts_with(ARCHIVE) => {
            Val::string(whole.as_str(), span)
        }
        Some(known) => Val::string(archive(known.to_vec()), span),
        None => machine.derive_strict("archive", [members], span),
    }
}
