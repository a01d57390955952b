//! Functions of text.

use unicode_segmentation::UnicodeSegmentation;

use super::call::{Call, Function, MAX_TEXT_BYTES, Outcome, Stop, require};
use crate::eval::files::names;
use crate::eval::{Args, V, Val, intrinsics};
use crate::ir::Intrinsic;
use crate::lang::hcl::runtime::syntax::template;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "lower" => |call| each_character(call, char::to_lowercase),
        "upper" => |call| each_character(call, char::to_uppercase),
        "title" => |call| changed(call, title),
        "chomp" => |call| changed(call, |text| text.trim_end_matches(['\r', '\n']).into()),
        "trimspace" => |call| changed(call, |text| text.trim().into()),
        "strrev" => |call| changed(call, |text| text.graphemes(true).rev().collect()),
        "basename" => |call| match call.arg(0)? {
            name if is_from_project(name) => {
                names::last_step(call.machine, name, call.span).ok_or(Stop::Unknown)
            }
            _ => changed(call, basename),
        },
        "dirname" => |call| match call.arg(0)? {
            name if is_from_project(name) => names::parent(name, call.span).ok_or(Stop::Unknown),
            _ => changed(call, dirname),
        },
        "trim" => |call| cut(call, |text, set| text.trim_matches(|c| set.contains(c))),
        "trimprefix" => |call| cut(call, |text, start| text.strip_prefix(start).unwrap_or(text)),
        "trimsuffix" => |call| cut(call, |text, end| text.strip_suffix(end).unwrap_or(text)),
        "startswith" => |call| tested(call, |text, start| text.starts_with(start)),
        "endswith" => |call| tested(call, |text, end| text.ends_with(end)),
        "strcontains" => |call| tested(call, |text, part| text.contains(part)),
        "substr" => substr,
        "split" => split,
        "join" => join,
        "indent" => indent,
        "formatdate" | "timeadd" | "timecmp" | "rsadecrypt" => |_| Err(Stop::Unknown),
        _ => return None,
    })
}

/// As `abspath` and `path.cwd` give it.
fn is_from_project(name: &Val) -> bool {
    matches!(name.kind, V::Text(_)) && names::is_absolute(name)
}

fn changed(call: &mut Call<'_, '_>, change: fn(&str) -> String) -> Outcome {
    let text = call.text(0)?;
    call.string(change(&text))
}

fn cut(call: &mut Call<'_, '_>, keep: for<'t> fn(&'t str, &str) -> &'t str) -> Outcome {
    let (text, other) = (call.text(0)?, call.text(1)?);
    call.spend(text.len() * other.len() / 4096)?;
    call.string(keep(&text, &other))
}

fn tested(call: &mut Call<'_, '_>, test: fn(&str, &str) -> bool) -> Outcome {
    // A plan can answer from the known start of a text.
    if matches!(call.arg(0)?.kind, V::Text(_)) {
        return Ok(call.machine.derive(call.name, call.args, call.span));
    }
    let (text, other) = (call.text(0)?, call.text(1)?);
    call.bool(test(&text, &other))
}

/// Terraform never makes several characters of one, and which one it takes then is not known here.
fn each_character<I: Iterator<Item = char>>(
    call: &mut Call<'_, '_>,
    change: fn(char) -> I,
) -> Outcome {
    let text = call.text(0)?;
    let changed: String = text.chars().flat_map(change).collect();
    if changed.chars().count() != text.chars().count() {
        return Err(Stop::Unknown);
    }
    call.string(changed)
}

fn title(text: &str) -> String {
    let (mut titled, mut starts_word) = (String::new(), true);
    for character in text.chars() {
        let capital = character.to_uppercase();
        if starts_word && capital.len() == 1 {
            titled.extend(capital);
        } else {
            titled.push(character);
        }
        starts_word = character.is_whitespace()
            || (character.is_ascii() && !character.is_ascii_alphanumeric() && character != '_');
    }
    titled
}

fn basename(path: &str) -> String {
    match path.trim_end_matches('/').rsplit('/').next() {
        _ if path.is_empty() => ".".into(),
        Some("") | None => "/".into(),
        Some(last) => last.into(),
    }
}

fn dirname(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut steps = Vec::new();
    for step in folder.split('/') {
        match step {
            "" | "." => {}
            ".." if is_absolute || steps.last().is_some_and(|last| *last != "..") => {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    match steps.join("/") {
        joined if is_absolute => format!("/{joined}"),
        joined if joined.is_empty() => ".".into(),
        joined => joined,
    }
}

/// A negative offset counts from the end, and a negative length takes all that is left.
fn substr(call: &mut Call<'_, '_>) -> Outcome {
    let (text, mut offset, length) = (call.text(0)?, call.integer(1)?, call.integer(2)?);
    let clusters: Vec<&str> = text.graphemes(true).collect();
    let is_from_end = offset < 0;
    if is_from_end {
        offset += clusters.len() as i64;
    }
    let length = match usize::try_from(length) {
        Ok(length) if length > 0 || !is_from_end => length,
        _ => usize::MAX,
    };
    let kept = clusters
        .into_iter()
        .skip(offset.max(0) as usize)
        .take(length);
    call.string(kept.collect::<String>())
}

fn split(call: &mut Call<'_, '_>) -> Outcome {
    let (separator, text) = (call.text(0)?, call.text(1)?);
    let pieces = text.split(&*separator);
    call.strings(pieces.filter(|piece| !separator.is_empty() || !piece.is_empty()))
}

fn join(call: &mut Call<'_, '_>) -> Outcome {
    let (separator, first) = (call.arg(0)?, call.arg(1)?);
    if call.args.len() == 2
        && matches!(first.kind, V::List(_))
        && call.machine.known_items(first).is_none()
    {
        let args = Args::of([separator.clone()], call.span);
        return Ok(intrinsics::call(
            call.machine,
            Intrinsic::Join,
            first,
            &args,
        ));
    }
    let mut pieces = Vec::new();
    for position in 1..call.args.len() {
        for item in call.items(position)? {
            pieces.extend([separator.clone(), item]);
        }
    }
    Ok(template(call.machine, pieces.iter().skip(1), call.span))
}

fn indent(call: &mut Call<'_, '_>) -> Outcome {
    let (width, text) = (call.integer(0)?, call.text(1)?);
    require(width >= 0)?;
    if width as usize > MAX_TEXT_BYTES / (text.lines().count() + 1) {
        return Err(Stop::Unknown);
    }
    call.string(text.replace('\n', &format!("\n{}", " ".repeat(width as usize))))
}
