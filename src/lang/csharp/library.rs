//! The common parts of the standard library.

use super::CSharp;
use super::sdk::split_type;
use crate::eval::intrinsics::{encoding, json, objects, unstable};
use crate::eval::{Args, Entry, External, Machine, V, Val, files};
use crate::ir::{Intrinsic, Operator};
use crate::lang::typed::classes::runtime::{
    self, ListOperation, MapOperation, TextOperation, as_text, is_map, items, on_list, on_map,
};
use crate::lang::typed::sdk::to_json;
use crate::model::{Symbol, UnreadKind};
use crate::source::{Span, paths};

/// The keys under which a `Lazy` has its function, and its value once that is made.
const LAZY_MAKING: &str = " lazy making";
const LAZY_VALUE: &str = " lazy value";

pub fn list_operation(method: &str) -> Option<ListOperation> {
    use ListOperation as Op;
    Some(match method {
        "Add" => Op::Add,
        "AddRange" | "UnionWith" => Op::AddAll,
        "Append" => Op::With,
        "ToList" | "ToArray" | "ToImmutableArray" | "ToImmutableList" | "AsEnumerable"
        | "AsReadOnly" => Op::Copy,
        "Distinct" | "ToHashSet" => Op::Distinct,
        "Count" => Op::Count,
        "Any" | "Exists" => Op::Any,
        "First" | "FirstOrDefault" | "Single" | "SingleOrDefault" | "Find" => Op::First,
        "Last" | "LastOrDefault" => Op::Last,
        "Skip" => Op::Skip,
        "Take" => Op::Take,
        "Order" | "OrderBy" => Op::SortedBy,
        "ToDictionary" | "ToImmutableDictionary" => Op::ToMap,
        "Sum" => Op::Sum,
        "Select" | "ConvertAll" | "ForEach" => Op::Calling(Intrinsic::Map),
        "SelectMany" => Op::Calling(Intrinsic::FlatMap),
        "Where" | "FindAll" => Op::Calling(Intrinsic::Filter),
        "All" => Op::Calling(Intrinsic::All),
        "Concat" => Op::Plain(Intrinsic::Concat),
        "Contains" => Op::Plain(Intrinsic::Contains),
        "IndexOf" => Op::Plain(Intrinsic::IndexOf),
        "ElementAt" => Op::Plain(Intrinsic::At),
        "Remove" => Op::Plain(Intrinsic::Remove),
        "Clear" => Op::Plain(Intrinsic::Clear),
        _ => return None,
    })
}

pub fn map_operation(method: &str) -> Option<MapOperation> {
    use MapOperation as Op;
    Some(match method {
        "Add" => Op::Put,
        "TryAdd" => Op::PutIfAbsent,
        "SetItem" => Op::With,
        "ToImmutableDictionary" | "ToDictionary" | "AsReadOnly" => Op::Copy,
        "GetValueOrDefault" | "GetProperty" => Op::Get,
        "TryGetValue" | "TryGetProperty" => Op::TryGet,
        "ContainsKey" => Op::Has,
        "Remove" => Op::Remove,
        _ => return None,
    })
}

pub fn text_operation(method: &str) -> Option<TextOperation> {
    use TextOperation as Op;
    Some(match method {
        "ToLower" | "ToLowerInvariant" => Op::Plain(Intrinsic::Lowercase),
        "ToUpper" | "ToUpperInvariant" => Op::Plain(Intrinsic::Uppercase),
        "Replace" => Op::Plain(Intrinsic::ReplaceAll),
        "StartsWith" => Op::Plain(Intrinsic::StartsWith),
        "EndsWith" => Op::Plain(Intrinsic::EndsWith),
        "Contains" => Op::Plain(Intrinsic::Contains),
        "IndexOf" => Op::Plain(Intrinsic::IndexOf),
        "Split" => Op::Plain(Intrinsic::Split),
        "Substring" => Op::Stretch,
        "Equals" => Op::Equals,
        "Trim" => Op::Trim {
            start: true,
            end: true,
        },
        "TrimStart" => Op::Trim {
            start: true,
            end: false,
        },
        "TrimEnd" => Op::Trim {
            start: false,
            end: true,
        },
        "PadLeft" => Op::Pad { start: true },
        "PadRight" => Op::Pad { start: false },
        "Append" => Op::Append,
        "AppendLine" => Op::AppendLine,
        _ => return None,
    })
}

/// Such as `D2` or `00`.
fn padded(val: &Val, format: &str) -> Option<String> {
    let number = val
        .as_number()
        .filter(|number| number.fract() == 0.0 && *number >= 0.0)?;
    let width = match format.strip_prefix(['D', 'd']) {
        Some(digits) => digits.parse::<u8>().ok()?.into(),
        None => Some(format.len()).filter(|_| format.bytes().all(|digit| digit == b'0'))?,
    };
    Some(format!("{number:0width$}"))
}

fn format(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let (span, format) = (&args.span, machine.arg(args, 0));
    let (mut rest, mut parts) = (&**format.as_str()?, Vec::new());
    while let Some(at) = rest.find(['{', '}']) {
        parts.push(Val::string(&rest[..at], span));
        let after = &rest[at + 1..];
        if after.starts_with(&rest[at..=at]) {
            parts.push(Val::string(&rest[at..=at], span));
            rest = &after[1..];
            continue;
        }
        let (hole, later) = after.split_once('}')?;
        let (index, how) = hole.split_once(':').unwrap_or((hole, ""));
        let val = machine.arg(args, usize::from(index.parse::<u8>().ok()?) + 1);
        parts.push(match how {
            _ if matches!(val.kind, V::List(_)) => return None,
            "" => as_text(machine, &CSharp, &val),
            _ => Val::string(padded(&val, how)?, span),
        });
        rest = later;
    }
    parts.push(Val::string(rest, span));
    Some(machine.concat_all(Val::string("", span), parts.iter(), span))
}

fn joined(machine: &mut Machine<'_>, separator: Val, parts: &Args) -> Option<Val> {
    let mut entries = match &parts.entries[..] {
        [only] if matches!(only.val.kind, V::List(_)) => machine.entries(&only.val),
        [only] if only.val.as_str().is_none() => return None,
        entries => entries.to_vec(),
    };
    for entry in &mut entries {
        entry.val = as_text(machine, &CSharp, &entry.val);
    }
    let list = machine.new_list(entries, true, &parts.span);
    on_list(
        machine,
        ListOperation::Plain(Intrinsic::Join),
        &list,
        &Args::of([separator], &parts.span),
    )
}

/// Reflection can give the assembly's name, which the project's file decides by its own name or by a property.
fn note_assembly_name(machine: &mut Machine<'_>, span: &Span) {
    let loader = machine.request.loader;
    let Some(assembly) = loader.assembly(machine.module().language, span.path()) else {
        return;
    };
    let mut names = Vec::new();
    for manifest in &assembly.manifests {
        let Ok(file) = loader.source(manifest) else {
            continue;
        };
        machine.registry.note_data_file(manifest);
        let written = file.text.split("<AssemblyName").skip(1);
        let written: Vec<_> = written.map(|rest| rest.split("</").next()).collect();
        names.push(Symbol::of((paths::file_name(manifest), written)));
    }
    machine.note_unread(UnreadKind::Call, span, Symbol::of("assembly"), names);
}

pub fn call_function(machine: &mut Machine<'_>, function: &External, given: &Args) -> Option<Val> {
    if function.path.iter().any(|step| &**step == "Assembly") {
        note_assembly_name(machine, &given.span);
    }
    let (args, written) = &split_type(machine, given);
    let (span, first, second) = (&args.span, machine.arg(args, 0), machine.arg(args, 1));
    let [.., class, name] = &function.path[..] else {
        return None;
    };
    let count = args.entries.len();
    Some(match (&*class.to_lowercase(), &**name) {
        ("string", "Format") => format(machine, args)?,
        ("string", "Join") => joined(machine, first, &args.after(1))?,
        ("string", "Concat") => joined(machine, Val::string("", span), args)?,
        ("string", "IsNullOrEmpty") => machine.truth(&first).not().to_val(span),
        ("string", "IsNullOrWhiteSpace") if first.is_nullish() => Val::bool(true, span),
        ("string", "IsNullOrWhiteSpace") => Val::bool(first.as_str()?.trim().is_empty(), span),
        ("string", "Equals") if count == 2 => {
            machine.combine(&first, Operator::LooseEqual, &second, span)
        }
        ("int" | "long" | "int32", "Parse") | ("convert", "ToInt32") => {
            Val::number(first.as_str()?.trim().parse::<i32>().ok()?.into(), span)
        }
        ("bool" | "boolean", "Parse") => {
            Val::bool(first.as_str()?.to_lowercase().parse().ok()?, span)
        }
        ("math", "Min") => Val::number(first.as_number()?.min(second.as_number()?), span),
        ("math", "Max") => Val::number(first.as_number()?.max(second.as_number()?), span),
        ("enumerable", "Range") => {
            let (start, count) = (first.as_number()?, second.as_number()? as usize);
            let entries = machine.spend(count).then(|| {
                (0..count).map(|step| Entry::certain(Val::number(start + step as f64, span)))
            })?;
            machine.new_list(entries.collect(), true, span)
        }
        ("array" | "enumerable", "Empty") | ("immutablearray" | "immutablelist", "Create")
            if !matches!(first.kind, V::List(_)) =>
        {
            machine.new_list(args.entries.clone(), false, span)
        }
        ("keyvaluepair" | "tuple", "Create") | ("task", "WhenAll") if count > 1 => {
            machine.new_list(args.entries.clone(), false, span)
        }
        ("task", "FromResult" | "WhenAll") => first,
        ("task", "Run") => machine.call_with(&first, [], span),
        ("enum", "GetValues") => {
            let class =
                runtime::hidden(machine, &first, runtime::REFLECTED).unwrap_or(written.clone());
            let members = machine.enum_members(&class)?;
            machine.list_of(members.into_iter().map(|(_, member)| member), span)
        }
        ("jsonconvert", "SerializeObject") if count == 1 => to_json(machine, &first, false, span),
        ("jsonserializer", "Serialize") if count == 1 => {
            json::escape_further(to_json(machine, &first, false, span), escaped_for_html)
        }
        ("jsonserializer", "Deserialize") | ("jsonconvert", "DeserializeObject") if count == 1 => {
            let data = objects::parse_json(machine, &first)?;
            runtime::decode(machine, &data, written)
        }
        ("utf8", "GetBytes") => first,
        ("convert", "ToBase64String") => encoding::to_base64(machine, &first, span),
        ("file", "ReadAllText" | "ReadAllTextAsync") => files::read_text(machine, &first, span),
        ("file" | "directory", _) if !name.starts_with("Write") && count > 0 => files::call_on(
            machine,
            &Val::new(V::External(function.clone().into()), span),
            &first,
            given,
        ),
        ("directory", "GetCurrentDirectory") => files::names::working_folder(machine, span),
        ("path", "Combine") if args.entries.iter().all(Entry::is_certain) => files::names::join(
            machine,
            &args.vals().cloned().collect::<Vec<_>>(),
            true,
            span,
        ),
        ("guid", "NewGuid") | ("shared", "Next") | ("path", "GetRandomFileName") => {
            unstable::random(machine, name, args)
        }
        _ => return None,
    })
}

pub fn construct(machine: &mut Machine<'_>, class: &External, args: &Args) -> Option<Val> {
    Some(match &**class.path.last()? {
        "StringBuilder" => runtime::new_builder(machine, args),
        "Lazy" => {
            let making = machine.arg(args, 0);
            machine.new_object(
                [
                    (LAZY_MAKING, making),
                    (LAZY_VALUE, Val::undefined(&args.span)),
                ],
                &args.span,
            )
        }
        "KeyValuePair" | "Tuple" => machine.new_list(args.entries.clone(), false, &args.span),
        "Random" if args.entries.is_empty() => unstable::random(machine, "Random", args),
        _ => return None,
    })
}

pub fn call_method(
    machine: &mut Machine<'_>,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let first = machine.arg(args, 0);
    Some(match (&receiver.kind, name, args.entries.len()) {
        (V::Function(_), "Invoke", _) => machine.call(receiver, None, args),
        (V::Object(_), "GetType", 0) => runtime::reflected(machine, receiver, &args.span),
        (V::Scalar(_), "ToString", 1) => {
            Val::string(padded(receiver, first.as_str()?)?, &args.span)
        }
        (
            V::Scalar(_) | V::List(_),
            "GetString" | "GetInt32" | "GetBoolean" | "EnumerateArray" | "GetValueOrDefault",
            0,
        ) => receiver.clone(),
        (V::Undefined | V::Null, "GetValueOrDefault", 1)
        | (V::Scalar(_), "GetValueOrDefault", 1) => {
            if receiver.is_nullish() {
                first
            } else {
                receiver.clone()
            }
        }
        // Whether it is false or zero depends on a type that is not at hand.
        (V::Undefined | V::Null, "GetValueOrDefault", 0) => machine.derive("zero", [], &args.span),
        (V::Object(_), "EnumerateObject", 0) => items(machine, receiver),
        (_, "GetAwaiter" | "GetResult" | "ConfigureAwait", _) => receiver.clone(),
        (_, "Equals", 2) if args.entries[1].val.span.text().ends_with("IgnoreCase") => Val::bool(
            receiver.as_str()?.to_lowercase() == first.as_str()?.to_lowercase(),
            &args.span,
        ),
        _ => return None,
    })
}

pub fn member(machine: &mut Machine<'_>, holder: &Val, name: &str, span: &Span) -> Option<Val> {
    if matches!(name, "Assembly" | "FriendlyName") {
        note_assembly_name(machine, span);
    }
    let position = match name {
        "Key" | "Name" => Some(0),
        "Value" => Some(1),
        _ => name
            .strip_prefix("Item")
            .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1)),
    };
    let has = |key: &str| matches!(holder.kind, V::Object(id) if machine.heap[id].fields.contains_key(key));
    Some(match (&holder.kind, name, position) {
        _ if has(name) => return None,
        (V::External(class), ..) => match (&*class.path.last()?.to_lowercase(), name) {
            ("string", "Empty") => Val::string("", span),
            ("datetime" | "datetimeoffset", "Now" | "UtcNow" | "Today") => {
                unstable::clock(machine, name, span)
            }
            _ => return None,
        },
        (_, "Value", _) if has(LAZY_MAKING) => {
            let [making, known] = [LAZY_MAKING, LAZY_VALUE].map(|key| machine.field(holder, key));
            let is_unset = machine.is_nullish(&known);
            let made = machine.either(
                is_unset,
                |machine| machine.call_with(&making, [], span),
                |_| known,
            );
            machine.set_member(holder, &Val::string(LAZY_VALUE, span), &made);
            made
        }
        (V::Scalar(_) | V::Text(_), "Value" | "Result", _) => holder.clone(),
        (_, "HasValue", _) => machine.is_nullish(holder).not().to_val(span),
        (V::List(_), _, Some(position)) => machine.field(holder, &position.to_string()),
        (V::Object(_), _, Some(position)) if name.starts_with("Item") && has("0") => {
            machine.field(holder, &position.to_string())
        }
        (_, "Keys" | "Values", _) if is_map(machine, holder) => on_map(
            machine,
            if name == "Keys" {
                MapOperation::Keys
            } else {
                MapOperation::Values
            },
            holder,
            &Args::of([], span),
        )?,
        (_, "Count", _) if is_map(machine, holder) => {
            let pairs = items(machine, holder);
            machine.field(&pairs, "length")
        }
        _ => return None,
    })
}

/// As `System.Text.Json` writes by default.
fn escaped_for_html(json: &str) -> String {
    let (mut escaped, mut letters) = (String::new(), json.chars());
    while let Some(letter) = letters.next() {
        if letter == '\\' {
            match letters.next() {
                Some('"') => escaped.push_str("\\u0022"),
                next => escaped.extend([letter].into_iter().chain(next)),
            }
        } else if letter.is_ascii() && !"+<>&'`".contains(letter) {
            escaped.push(letter);
        } else {
            for unit in letter.encode_utf16(&mut [0; 2]) {
                escaped.push_str(&format!("\\u{unit:04X}"));
            }
        }
    }
    escaped
}
