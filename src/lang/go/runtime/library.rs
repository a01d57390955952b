//! The common parts of the standard library.

use super::builtins::{new_error, sorted_pairs, tuple};
use super::methods::printed;
use crate::eval::intrinsics::{self, encoding, objects, text, unstable};
use crate::eval::{Args, Entry, External, Machine, V, Val, files};
use crate::ir::{Intrinsic, Operator};
use crate::lang::typed::format::printf;
use crate::lang::typed::sdk::to_json;

/// Those that take their receiver first.
fn intrinsic(package: &str, name: &str) -> Option<Intrinsic> {
    Some(match (package, name) {
        ("strings", "ToLower") => Intrinsic::Lowercase,
        ("strings", "ToUpper") => Intrinsic::Uppercase,
        ("strings", "TrimSpace") => Intrinsic::Trim,
        ("strings", "ReplaceAll") => Intrinsic::ReplaceAll,
        ("strings", "HasPrefix") => Intrinsic::StartsWith,
        ("strings", "HasSuffix") => Intrinsic::EndsWith,
        ("strings", "Split") => Intrinsic::Split,
        ("strings", "Join") => Intrinsic::Join,
        ("strings" | "slices" | "lo", "Contains") => Intrinsic::Contains,
        ("slices", "Index") => Intrinsic::IndexOf,
        ("slices", "Concat") => Intrinsic::Concat,
        ("slices", "Clone" | "Collect" | "Values") => Intrinsic::Items,
        ("slices", "Sorted") => Intrinsic::Sorted,
        ("slices", "Reverse") => Intrinsic::Reverse,
        ("slices", "ContainsFunc") => Intrinsic::Any,
        ("slices", "Sort") | ("sort", "Strings") => Intrinsic::Sort,
        ("lo", "Map") => Intrinsic::Map,
        ("lo", "Filter") => Intrinsic::Filter,
        _ => return None,
    })
}

/// For arguments that are all known texts.
fn of_texts(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    let texts: Vec<&str> = args
        .vals()
        .map(|val| val.as_str().map(|text| &**text))
        .collect::<Option<_>>()?;
    let text = |text: &str| Val::string(text, span);
    Some(match (name, &texts[..]) {
        ("TrimPrefix", [whole, part]) => text(whole.strip_prefix(part).unwrap_or(whole)),
        ("TrimSuffix", [whole, part]) => text(whole.strip_suffix(part).unwrap_or(whole)),
        ("Trim", [whole, set]) => text(whole.trim_matches(|c| set.contains(c))),
        ("TrimLeft", [whole, set]) => text(whole.trim_start_matches(|c| set.contains(c))),
        ("TrimRight", [whole, set]) => text(whole.trim_end_matches(|c| set.contains(c))),
        ("EqualFold", [one, other]) => Val::bool(one.to_lowercase() == other.to_lowercase(), span),
        ("Index", [whole, part]) => {
            Val::number(whole.find(part).map_or(-1.0, |at| at as f64), span)
        }
        ("Fields", [whole]) => machine.list_of(whole.split_whitespace().map(text), span),
        ("Cut", [whole, part]) => {
            let (before, after) = whole.split_once(part).unwrap_or((whole, ""));
            tuple(
                machine,
                [
                    text(before),
                    text(after),
                    Val::bool(whole.contains(part), span),
                ],
                span,
            )
        }
        _ => return None,
    })
}

fn joined_path(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let is_plain = |val: &Val| {
        val.as_str()
            .is_none_or(|text| !text.is_empty() && !text.ends_with('/'))
    };
    if !args
        .entries
        .iter()
        .all(|entry| entry.is_certain() && is_plain(&entry.val))
    {
        return None;
    }
    let list = machine.new_list(args.entries.clone(), false, &args.span);
    Some(intrinsics::call(
        machine,
        Intrinsic::Join,
        &list,
        &Args::of([Val::string("/", &args.span)], &args.span),
    ))
}

fn known(machine: &mut Machine<'_>, package: &str, name: &str, args: &Args) -> Option<Val> {
    let (span, first) = (&args.span, machine.arg(args, 0));
    if let Some(intrinsic) = intrinsic(package, name) {
        let receiver = if first.is_nullish() && package != "strings"
            || (first.is_nullish() && name == "Join")
        {
            machine.list_of([], span)
        } else {
            first
        };
        return Some(intrinsics::call(
            machine,
            intrinsic,
            &receiver,
            &args.after(1),
        ));
    }
    Some(match (package, name) {
        ("fmt", "Sprintf") => {
            let args = printed(machine, args);
            printf(machine, &args)?
        }
        ("fmt", "Sprint") | ("strconv", "Itoa" | "FormatBool") if args.entries.len() == 1 => {
            let shown = if package == "fmt" {
                printed(machine, args).entries.remove(0).val
            } else {
                first
            };
            machine.concat(&Val::string("", span), &shown, span)
        }
        ("fmt" | "errors", "Errorf") | ("errors", "New") => new_error(machine, args),
        ("errors", "Wrap" | "Wrapf" | "WithStack" | "WithMessage") | ("lo", "ToPtr") => first,
        ("lo", "Ternary") => {
            let (truth, then, otherwise) = (
                machine.truth(&first),
                machine.arg(args, 1),
                machine.arg(args, 2),
            );
            machine.either(truth, |_| then, |_| otherwise)
        }
        ("strconv", "Atoi") => Val::number(first.as_str()?.parse::<i32>().ok()?.into(), span),
        ("strings", "Replace") => {
            let count = machine.arg(args, 3).as_number()?;
            let how = [
                (count < 0.0, Intrinsic::ReplaceAll),
                (count == 1.0, Intrinsic::ReplaceFirst),
            ]
            .into_iter()
            .find(|(fits, _)| *fits)?
            .1;
            let parts = [machine.arg(args, 1), machine.arg(args, 2)];
            intrinsics::call(machine, how, &first, &Args::of(parts, span))
        }
        ("strings", "Repeat") => {
            let times = machine.arg(args, 1).as_number()?;
            Val::string(text::repeated(machine, first.as_str()?, times)?, span)
        }
        ("strings", _) => of_texts(machine, name, args)?,
        ("maps" | "lo", "Keys" | "Values") => {
            let index = Val::number(f64::from(u8::from(name == "Values")), span);
            let pairs = sorted_pairs(machine, &first, span);
            let parts = pairs
                .into_iter()
                .map(|pair| Entry {
                    val: machine.member(&pair.val, &index, span),
                    ..pair
                })
                .collect();
            machine.new_list(parts, true, span)
        }
        ("maps", "Clone") => machine.shallow_copy(&first),
        ("maps", "Copy") => {
            objects::assign(machine, &first, &args.after(1).entries);
            Val::undefined(span)
        }
        ("cmp", "Or") => args.vals().skip(1).fold(first, |left, right| {
            machine.combine(&left, Operator::Or, right, span)
        }),
        ("json", "Marshal") => {
            let written = to_json(machine, &first, true, span);
            tuple(machine, [written, Val::new(V::Null, span)], span)
        }
        ("json", "Unmarshal") if args.entries.len() == 1 => objects::parse_json(machine, &first)?,
        ("base64", "StdEncoding.EncodeToString") => encoding::to_base64(machine, &first, span),
        ("os" | "ioutil", "ReadFile") => files::read_text(machine, &first, span),
        ("filepath" | "path", "Join") => joined_path(machine, args)?,
        ("time", "Now") => unstable::clock(machine, "time.Now", span),
        ("rand", _) if name.starts_with("Int") || name.starts_with("Float") => {
            unstable::random(machine, name, args)
        }
        ("uuid", "New" | "NewString" | "NewRandom") => unstable::random(machine, name, args),
        _ => return None,
    })
}

pub fn call(
    machine: &mut Machine<'_>,
    function: &Val,
    external: &External,
    args: &Args,
) -> Option<Val> {
    let package = external
        .package
        .rsplit('/')
        .find(|step| !crate::lang::go::resolve::is_major(step))?;
    if external.is_in_sdk() {
        return files::call_reader(machine, function, args, false);
    }
    note_use_of_first(machine, function, external, args);
    if let Some(result) = known(machine, package, &external.dotted(), args) {
        return Some(result);
    }
    let only_reads = crate::lang::sdk_reach::lists(
        "fmt log slog strings strconv errors bytes math json yaml.v2 yaml.v3",
        package,
    );
    let args = &if package == "fmt" {
        printed(machine, args)
    } else {
        args.clone()
    };
    let result = files::call_reader(machine, function, args, !only_reads)
        .or_else(|| only_reads.then(|| machine.call_unknown(function, args, false)))?;
    // What is written to an encoder ends up in the writer that it is made with.
    if let Some(writer) = args
        .vals()
        .next()
        .filter(|_| external.dotted().starts_with("New"))
    {
        machine.note_read_from(&result, writer);
    }
    Some(result)
}

/// For the functions that write to their first argument, or reorder it, where that is not known.
fn note_use_of_first(machine: &mut Machine<'_>, function: &Val, external: &External, args: &Args) {
    const CHANGERS: &str =
        "Fprint Fprintf Fprintln WriteString Write Copy Sort Reverse Shuffle Stable";
    let name = external.dotted();
    let is_changer =
        crate::lang::sdk_reach::starts_with_word(&name, CHANGERS) || &*external.package == "sort";
    let first = machine.arg(args, 0);
    if is_changer && matches!(first.kind, V::Unknown(_)) {
        let call = machine.derive("change", args.vals().chain([function]), &args.span);
        let by = machine.symbol(&call);
        machine.note_change(&first, by);
    }
}
