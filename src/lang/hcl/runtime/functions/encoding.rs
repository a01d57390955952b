//! Encodings and hashes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::Md5;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::call::{Call, Function, Outcome, Stop, require};

use crate::eval::intrinsics::encoding;
use crate::eval::intrinsics::json::{self, Layout};
use crate::eval::{V, Val};
use crate::lang::hcl::runtime::given;
use crate::lang::hcl::runtime::unknowns::is_failure;

/// What a query escapes. A space becomes a plus sign.
const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b' ');

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "jsonencode" => |call| to_json(call, call.arg(0)?),
        "jsondecode" => from_json,
        "yamlencode" => |call| {
            let json = to_json(call, call.arg(0)?)?;
            one_to_one(call, &json)
        },
        "yamldecode" => super::yaml::decode,
        "csvdecode" => from_csv,
        "base64encode" => |call| match call.text(0) {
            Ok(text) => call.string(STANDARD.encode(text.as_bytes())),
            Err(_) => one_to_one(call, call.arg(0)?),
        },
        "base64decode" => |call| {
            let text = call.text(0)?.replace(['\r', '\n'], "");
            let bytes = STANDARD.decode(text).map_err(|_| Stop::Unknown)?;
            call.string(String::from_utf8(bytes).map_err(|_| Stop::Fails)?)
        },
        "urlencode" => |call| {
            let text = utf8_percent_encode(&call.text(0)?, IN_QUERY).to_string();
            call.string(text.replace(' ', "+"))
        },
        "urldecode" => |call| {
            let text = call.text(0)?.replace('+', " ");
            let decoded = percent_decode_str(&text).decode_utf8().ok();
            call.string(
                decoded
                    .filter(|text| !text.contains('%'))
                    .ok_or(Stop::Unknown)?,
            )
        },
        "md5" | "sha1" | "sha256" | "sha512" | "base64sha256" | "base64sha512" => {
            |call| match call.text(0) {
                Ok(text) => call.string(hash(call.name, text.as_bytes())),
                Err(_) => one_to_one(call, call.arg(0)?),
            }
        }
        "base64gzip" => |call| one_to_one(call, call.arg(0)?),
        "base64gunzip" | "textencodebase64" | "textdecodebase64" | "uuidv5" => {
            |_| Err(Stop::Unknown)
        }
        _ => return None,
    })
}

/// By the name of its function.
pub fn hash(name: &str, bytes: &[u8]) -> String {
    let digest = match name.trim_start_matches("base64") {
        "md5" => Md5::digest(bytes).to_vec(),
        "sha1" => Sha1::digest(bytes).to_vec(),
        "sha256" => Sha256::digest(bytes).to_vec(),
        _ => Sha512::digest(bytes).to_vec(),
    };
    if name.starts_with("base64") {
        return STANDARD.encode(digest);
    }
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The result is not worked out, but two results differ where their texts do.
fn one_to_one(call: &mut Call<'_, '_>, text: &Val) -> Outcome {
    require(!text.is_nullish() && !matches!(text.kind, V::List(_) | V::Object(_)))?;
    let text = given::throughout(call.machine, text);
    Ok(encoding::encoded(call.machine, call.name, &text, call.span))
}

pub fn to_json(call: &mut Call<'_, '_>, val: &Val) -> Outcome {
    let val = given::throughout(call.machine, val);
    require(!call.machine.contents(&val).iter().any(is_failure))?;
    let layout = Layout {
        sorts_keys: true,
        ..Layout::compact()
    };
    let written = json::write(call.machine, &val, &layout, call.span);
    Ok(json::escape_further(written, escaped_for_html))
}

fn escaped_for_html(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                escaped += &format!("\\u{:04x}", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

fn from_json(call: &mut Call<'_, '_>) -> Outcome {
    let text = call.text(0)?;
    let checked = serde_json::from_str::<serde::de::IgnoredAny>(&text);
    require(checked.is_ok())?;
    let parsed = json::parse(call.machine, call.arg(0)?).ok_or(Stop::Unknown)?;
    for part in call.machine.contents(&parsed) {
        if let Some(number) = part.as_number() {
            call.exact(number)?;
        }
    }
    Ok(parsed)
}

fn from_csv(call: &mut Call<'_, '_>) -> Outcome {
    let text = call.text(0)?;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().map_err(|_| Stop::Fails)?.clone();
    require(!header.is_empty())?;
    let mut rows = Vec::new();
    for record in reader.records() {
        let mut fields = Vec::new();
        for (key, cell) in header.iter().zip(&record.map_err(|_| Stop::Fails)?) {
            fields.push((key.into(), call.string(cell)?));
        }
        rows.push(call.object(&fields)?);
    }
    call.list(rows)
}
