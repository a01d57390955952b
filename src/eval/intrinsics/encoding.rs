//! Encodings and hashes, whose result changes whenever their input does.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use crate::eval::{Machine, V, Val};
use crate::model::{Symbol, TextPart};
use crate::source::Span;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// For a one-to-one function `how` that is not worked out. The text stays between two holes, so two results compare
/// as their inputs do, and a result may equal any other text.
pub fn encoded(machine: &mut Machine<'_>, how: &str, text: &Val, span: &Span) -> Val {
    machine.each(text, &mut |machine, text| {
        let inner = match (&text.kind, text.as_str()) {
            (_, Some(known)) if machine.spend(known.len() / 64) => vec![TextPart::Literal(
                hex(&Sha256::digest(known.as_bytes())[..8]).into(),
            )],
            (V::Text(parts), _) => parts.to_vec(),
            _ => return machine.derive_strict(how, [text], span),
        };
        let edge = |side: &str| TextPart::Hole(Symbol::of((how, side, text.as_str().is_some())));
        let parts = [vec![edge("start")], inner, vec![edge("end")]].concat();
        Val::new(V::Text(parts.into()), span)
    })
}

pub fn to_base64(machine: &mut Machine<'_>, text: &Val, span: &Span) -> Val {
    machine.each(text, &mut |machine, text| match text.as_str() {
        Some(known) if machine.spend(known.len() / 64) => {
            Val::string(STANDARD.encode(known.as_bytes()), span)
        }
        _ => encoded(machine, "base64", text, span),
    })
}

/// `None` unless the result is known, and is text.
pub fn from_base64(machine: &mut Machine<'_>, text: &Val, span: &Span) -> Option<Val> {
    let text = text
        .as_str()
        .filter(|text| machine.spend(text.len() / 64))?;
    let bytes = STANDARD.decode(text.as_bytes()).ok()?;
    Some(Val::string(String::from_utf8(bytes).ok()?, span))
}

/// In hexadecimal digits.
pub fn hash(machine: &mut Machine<'_>, algorithm: &str, text: &Val, span: &Span) -> Val {
    machine.each(text, &mut |machine, text| {
        let known = text
            .as_str()
            .filter(|known| machine.spend(known.len() / 64));
        match (algorithm, known) {
            ("md5", Some(known)) => Val::string(hex(&Md5::digest(known.as_bytes())), span),
            ("sha1", Some(known)) => Val::string(hex(&Sha1::digest(known.as_bytes())), span),
            ("sha256", Some(known)) => Val::string(hex(&Sha256::digest(known.as_bytes())), span),
            ("sha512", Some(known)) => Val::string(hex(&Sha512::digest(known.as_bytes())), span),
            _ => encoded(machine, algorithm, text, span),
        }
    })
}

// No program can name these fields.
const ALGORITHM: &str = "hash algorithm";
const CONTENT: &str = "hashed content";

/// An object that gathers text, to be hashed at the end.
pub fn new_hasher(machine: &mut Machine<'_>, algorithm: &str, span: &Span) -> Val {
    let algorithm = Val::string(algorithm.to_ascii_lowercase(), span);
    machine.new_object(
        [(ALGORITHM, algorithm), (CONTENT, Val::string("", span))],
        span,
    )
}

pub fn is_hasher(machine: &Machine<'_>, val: &Val) -> bool {
    matches!(val.kind, V::Object(id) if machine.heap[id].fields.contains_key(ALGORITHM))
}

pub fn feed(machine: &mut Machine<'_>, hasher: &Val, text: &Val, span: &Span) {
    let earlier = machine.field(hasher, CONTENT);
    let content = machine.concat(&earlier, text, span);
    machine.set_member(hasher, &Val::string(CONTENT, span), &content);
}

/// In hexadecimal digits.
pub fn digest(machine: &mut Machine<'_>, hasher: &Val, span: &Span) -> Option<Val> {
    let [algorithm, content] = [ALGORITHM, CONTENT].map(|key| machine.field(hasher, key));
    Some(hash(machine, algorithm.as_str()?, &content, span))
}
