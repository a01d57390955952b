//! The common parts of the standard library.

use super::{Java, optionals};
use crate::eval::intrinsics::{self, encoding, objects, unstable};
use crate::eval::{Args, Entry, External, Machine, V, Val, files};
use crate::ir::{Intrinsic, Operator};
use crate::lang::typed::classes::STANDARD;
use crate::lang::typed::classes::runtime::{
    self, ListOperation, MapOperation, TextOperation, as_text, hidden, new_unordered, on_list,
};
use crate::lang::typed::format::printf;
use crate::model::Scalar;

/// The keys under which a collector has its name and its arguments.
const COLLECTOR: &str = " collector";
const COLLECTOR_ARGUMENTS: &str = " collector arguments";

pub fn list_operation(method: &str) -> Option<ListOperation> {
    use ListOperation as Op;
    Some(match method {
        "add" | "addLast" => Op::Add,
        "addAll" => Op::AddAll,
        "stream" | "toList" | "toArray" | "boxed" => Op::Copy,
        "distinct" => Op::Distinct,
        "size" | "count" => Op::Count,
        "isEmpty" => Op::IsEmpty,
        "anyMatch" => Op::Any,
        "noneMatch" => Op::None,
        "getFirst" | "getKey" => Op::First,
        "getLast" | "getValue" => Op::Last,
        "skip" => Op::Skip,
        "limit" => Op::Take,
        "sum" => Op::Sum,
        "peek" => Op::Peek,
        "map" | "mapToObj" | "mapToInt" | "forEach" | "forEachOrdered" => {
            Op::Calling(Intrinsic::Map)
        }
        "flatMap" => Op::Calling(Intrinsic::FlatMap),
        "filter" => Op::Calling(Intrinsic::Filter),
        "allMatch" => Op::Calling(Intrinsic::All),
        "contains" => Op::Plain(Intrinsic::Contains),
        "indexOf" => Op::Plain(Intrinsic::IndexOf),
        "clear" => Op::Plain(Intrinsic::Clear),
        _ => return None,
    })
}

pub fn map_operation(method: &str) -> Option<MapOperation> {
    use MapOperation as Op;
    Some(match method {
        "put" => Op::Put,
        "putAll" => Op::PutAll,
        "putIfAbsent" => Op::PutIfAbsent,
        "computeIfAbsent" => Op::ComputeIfAbsent,
        "get" | "getOrDefault" => Op::Get,
        "containsKey" => Op::Has,
        "remove" => Op::Remove,
        "keySet" => Op::Keys,
        "values" => Op::Values,
        "entrySet" => Op::Pairs,
        "forEach" => Op::ForEach,
        _ => return None,
    })
}

pub fn text_operation(method: &str) -> Option<TextOperation> {
    use TextOperation as Op;
    Some(match method {
        "toLowerCase" => Op::Plain(Intrinsic::Lowercase),
        "toUpperCase" => Op::Plain(Intrinsic::Uppercase),
        "trim" | "strip" => Op::Plain(Intrinsic::Trim),
        "replace" => Op::Plain(Intrinsic::ReplaceAll),
        "startsWith" => Op::Plain(Intrinsic::StartsWith),
        "endsWith" => Op::Plain(Intrinsic::EndsWith),
        "contains" => Op::Plain(Intrinsic::Contains),
        "indexOf" => Op::Plain(Intrinsic::IndexOf),
        "substring" => Op::Plain(Intrinsic::Substring),
        "concat" => Op::Plain(Intrinsic::Concat),
        "split" => Op::ByPattern(Intrinsic::Split),
        "replaceAll" => Op::ByPattern(Intrinsic::ReplaceAll),
        "replaceFirst" => Op::ByPattern(Intrinsic::ReplaceFirst),
        "length" => Op::Length,
        "isEmpty" => Op::IsEmpty,
        "equals" => Op::Equals,
        "equalsIgnoreCase" => Op::EqualsInAnyCase,
        "repeat" => Op::Repeat,
        "append" => Op::Append,
        _ => return None,
    })
}

/// As opposed to the getter of a part of an output.
pub fn is_named_as_method(name: &str) -> bool {
    matches!(
        name,
        "stream"
            | "toString"
            | "isPresent"
            | "isEmpty"
            | "length"
            | "toLowerCase"
            | "toUpperCase"
            | "trim"
            | "getFirst"
    )
}

pub fn format(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let mut args = args.clone();
    for entry in args
        .entries
        .iter_mut()
        .filter(|entry| entry.val.as_number().is_none() && !matches!(entry.val.kind, V::List(_)))
    {
        entry.val = as_text(machine, &Java, &entry.val);
    }
    printf(machine, &args).filter(|_| !args.vals().any(|val| matches!(val.kind, V::List(_))))
}

pub fn map_of(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let map = new_unordered(machine, &args.span);
    for pair in args.entries.chunks(2) {
        let [key, val] = pair else { return None };
        machine.set_member(&map, &key.val, &val.val);
    }
    Some(map)
}

/// One argument may be an array of them all.
fn list_of(machine: &mut Machine<'_>, args: &Args, spreads: bool) -> Val {
    match &args.entries[..] {
        [only]
            if matches!(only.val.kind, V::List(_) | V::Unknown(_))
                && (spreads || !only.val.span.text().starts_with("List.of"))
                && (spreads || matches!(only.val.kind, V::List(_))) =>
        {
            only.val.clone()
        }
        entries => machine.new_list(entries.to_vec(), false, &args.span),
    }
}

fn joined(machine: &mut Machine<'_>, list: &Val, separator: Val, args: &Args) -> Val {
    intrinsics::call(
        machine,
        Intrinsic::Join,
        list,
        &Args::of([separator], &args.span),
    )
}

pub fn call_function(machine: &mut Machine<'_>, function: &External, args: &Args) -> Option<Val> {
    let (span, first, second) = (&args.span, machine.arg(args, 0), machine.arg(args, 1));
    let [.., class, name] = &function.path[..] else {
        return None;
    };
    Some(match (&**class, &**name) {
        ("List" | "ImmutableList" | "Stream", "of") => list_of(machine, args, false),
        ("Arrays", "asList" | "stream") if args.entries.len() == 1 || &**name == "asList" => {
            list_of(machine, args, true)
        }
        ("Collections", "singletonList" | "emptyList") | ("Map", "entry") => {
            machine.new_list(args.entries.clone(), false, span)
        }
        ("Set", "of") => {
            let list = list_of(machine, args, false);
            on_list(machine, ListOperation::Distinct, &list, &Args::of([], span))?
        }
        ("List", "copyOf") => on_list(machine, ListOperation::Copy, &first, &Args::of([], span))?,
        ("Stream", "concat") => on_list(
            machine,
            ListOperation::Plain(Intrinsic::Concat),
            &first,
            &args.after(1),
        )?,
        ("Map" | "ImmutableMap", "of") | ("Collections", "singletonMap" | "emptyMap") => {
            map_of(machine, args)?
        }
        ("Map", "copyOf") => machine.shallow_copy(&first),
        ("Map", "ofEntries") => {
            let pairs = machine.new_list(args.entries.clone(), false, span);
            let (map, entries) = (
                new_unordered(machine, span),
                objects::from_pairs(machine, &pairs, span),
            );
            objects::assign(machine, &map, &[Entry::certain(entries)]);
            map
        }
        ("Collections", "unmodifiableList" | "unmodifiableMap" | "unmodifiableSet")
        | ("Objects", "requireNonNull")
        | ("CompletableFuture", "completedFuture") => first,
        ("Objects", "requireNonNullElse") => {
            let is_unset = machine.is_nullish(&first);
            machine.either(is_unset, |_| second, |machine| machine.settle(&first))
        }
        ("Objects", "equals") => machine.combine(&first, Operator::LooseEqual, &second, span),
        ("Optional", "of" | "ofNullable" | "empty") => optionals::new(machine, first, span),
        ("IntStream", "range" | "rangeClosed") => {
            let start = first.as_number()?;
            let count =
                (second.as_number()? - start + f64::from(u8::from(&**name != "range"))) as usize;
            let entries = machine.spend(count).then(|| {
                (0..count).map(|step| Entry::certain(Val::number(start + step as f64, span)))
            })?;
            machine.new_list(entries.collect(), true, span)
        }
        ("Collectors", _) => {
            let given = machine.new_list(args.entries.clone(), false, span);
            machine.new_object(
                [
                    (COLLECTOR, Val::string(name.clone(), span)),
                    (COLLECTOR_ARGUMENTS, given),
                ],
                span,
            )
        }
        ("String", "format") => format(machine, args)?,
        ("String", "valueOf") | ("Integer", "toString") if args.entries.len() == 1 => {
            let text = as_text(machine, &Java, &first);
            machine.concat(&Val::string("", span), &text, span)
        }
        ("String", "join") => {
            let list = list_of(machine, &args.after(1), true);
            joined(machine, &list, first, args)
        }
        ("Integer", "parseInt" | "valueOf") if args.entries.len() == 1 => {
            Val::number(first.as_str()?.parse::<i32>().ok()?.into(), span)
        }
        ("Boolean", "parseBoolean") => {
            Val::bool(first.as_str()?.eq_ignore_ascii_case("true"), span)
        }
        ("Math", "min") => Val::number(first.as_number()?.min(second.as_number()?), span),
        ("Math", "max") => Val::number(first.as_number()?.max(second.as_number()?), span),
        ("Base64", "getEncoder") => Val::external(STANDARD, ["Encoder"], span),
        ("Encoder", "encodeToString") => encoding::to_base64(machine, &first, span),
        ("Path", "of") | ("Paths", "get") if args.entries.iter().all(Entry::is_certain) => {
            files::names::join(
                machine,
                &args.vals().cloned().collect::<Vec<_>>(),
                false,
                span,
            )
        }
        ("Files", "readString") => files::read_text(machine, &first, span),
        ("Files", _) if !name.starts_with("write") => files::call_on(
            machine,
            &Val::new(V::External(function.clone().into()), span),
            &first,
            args,
        ),
        ("UUID", "randomUUID") | ("Math", "random") => unstable::random(machine, name, args),
        (_, "now" | "currentTimeMillis" | "nanoTime") => unstable::clock(machine, name, span),
        _ => return None,
    })
}

pub fn construct(machine: &mut Machine<'_>, class: &External, args: &Args) -> Option<Val> {
    Some(match &**class.path.last()? {
        "StringBuilder" => runtime::new_builder(machine, args),
        "Random" if args.entries.is_empty() => unstable::random(machine, "Random", args),
        "Date" if args.entries.is_empty() => unstable::clock(machine, "Date", &args.span),
        _ => return None,
    })
}

fn collect(machine: &mut Machine<'_>, list: &Val, collector: &Val, args: &Args) -> Option<Val> {
    let name = hidden(machine, collector, COLLECTOR)?.as_key()?;
    let given = hidden(machine, collector, COLLECTOR_ARGUMENTS)?;
    let given = Args {
        entries: machine.entries(&given),
        ..args.clone()
    };
    match (&*name, given.entries.len()) {
        ("toList" | "toUnmodifiableList", _) => on_list(machine, ListOperation::Copy, list, &given),
        ("toSet", _) => on_list(machine, ListOperation::Distinct, list, &given),
        ("toMap", 2) => on_list(machine, ListOperation::ToMap, list, &given),
        ("joining", 0 | 1) => Some(joined(
            machine,
            list,
            given
                .vals()
                .next()
                .cloned()
                .unwrap_or(Val::string("", &args.span)),
            args,
        )),
        _ => None,
    }
}

pub fn call_method(
    machine: &mut Machine<'_>,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let (span, first) = (&args.span, machine.arg(args, 0));
    let is_text = matches!(receiver.kind, V::Text(_) | V::Scalar(Scalar::String(_)));
    if let Some((class, own)) = machine.enum_member(receiver).cloned()
        && matches!(name, "name" | "ordinal")
    {
        let position = machine
            .enum_members(&Val::new(V::Class(class), span))?
            .iter()
            .position(|(name, _)| *name == own)?;
        return Some(if name == "name" {
            Val::string(own, span)
        } else {
            Val::number(position as f64, span)
        });
    }
    Some(match (&receiver.kind, name, args.entries.len()) {
        (V::Function(_), "andThen" | "compose" | "negate" | "and" | "or" | "reversed", _) => {
            return None;
        }
        // Whatever its interface calls the one method.
        (V::Function(_), ..) => machine.call(receiver, None, args),
        (V::Class(_), "values", 0) => {
            let members = machine.enum_members(receiver)?;
            machine.list_of(members.into_iter().map(|(_, member)| member), span)
        }
        (V::Class(_), "valueOf", 1) => {
            machine
                .enum_members(receiver)?
                .into_iter()
                .find(|(own, _)| Some(own) == first.as_str())?
                .1
        }
        (V::Object(_), "name" | "ordinal", 0)
            if let Some(member) =
                hidden(machine, receiver, crate::lang::typed::classes::MEMBER_NAME) =>
        {
            call_method(machine, &member, name, args)?
        }
        (V::Object(_), "getClass", 0) => runtime::reflected(machine, receiver, span),
        (V::Object(_), "getSimpleName", 0) => hidden(machine, receiver, "Name")?,
        (V::List(_) | V::Reference(_), "get", 1) => machine.member(receiver, &first, span),
        (V::List(_), "set", 2) => {
            let old = machine.member(receiver, &first, span);
            machine.set_member(receiver, &first, &args.entries[1].val);
            old
        }
        (V::List(_), "subList", 2) => intrinsics::call(machine, Intrinsic::Slice, receiver, args),
        (V::List(_), "remove", 1) if first.as_str().is_some() => {
            intrinsics::call(machine, Intrinsic::Remove, receiver, args)
        }
        (V::List(_), "sorted", 0) => on_list(machine, ListOperation::SortedBy, receiver, args)?,
        (V::List(_), "collect", 1) => collect(machine, receiver, &first, args)?,
        (V::List(_), "findFirst", 0) => {
            let found = machine.field(receiver, "0");
            optionals::new(machine, found, span)
        }
        (_, "formatted", _) if is_text => {
            let mut all = args.clone();
            all.entries.insert(0, Entry::certain(receiver.clone()));
            format(machine, &all)?
        }
        (_, "toLowerCase" | "toUpperCase", 1) if is_text => {
            machine.call_method(receiver, name, &args.after(1))
        }
        (_, "getBytes", _) | (V::Scalar(_), "intValue" | "booleanValue", 0)
            if is_text || name != "getBytes" =>
        {
            receiver.clone()
        }
        (_, "isBlank", 0) => Val::bool(receiver.as_str()?.trim().is_empty(), span),
        _ => return None,
    })
}
