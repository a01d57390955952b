//! JavaScript's global functions, and those of SST.

use super::text;
use crate::eval::files::names;
use crate::eval::intrinsics::{self, encoding, objects, sets, unstable};
use crate::eval::{Args, Entry, External, Machine, V, Val, sdk};
use crate::ir::Intrinsic;
use crate::model::Scalar;

/// Whether a function leaves its arguments as they are.
pub fn only_reads(external: &External) -> bool {
    const GLOBALS: [&str; 11] = [
        "console", "JSON", "Math", "Buffer", "Number", "String", "Boolean", "Array", "Promise",
        "Date", "Error",
    ];
    const MODULES: [&str; 8] = [
        "fs", "os", "path", "crypto", "util", "assert", "yaml", "js-yaml",
    ];
    match (
        external.package.trim_start_matches("node:"),
        external.path.first(),
    ) {
        ("", Some(global)) => GLOBALS.contains(&&**global),
        (package, _) => MODULES.contains(&package),
    }
}

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    let only_first = Args {
        entries: args.entries.iter().take(1).cloned().collect(),
        ..args.clone()
    };
    let first = machine.arg(&only_first, 0);
    Some(match name {
        "Object.freeze" | "Object.seal" | "Promise.resolve" | "Promise.all" | "$output"
        | "$resolve" => first,
        "structuredClone" => {
            let frozen = machine.freeze(&first);
            machine.thaw(&frozen)
        }
        "Object.assign" => {
            objects::assign(machine, &first, &args.after(1).entries);
            first
        }
        "Object.keys" => machine.pair_parts(&first, 0, span),
        "Object.values" => machine.pair_parts(&first, 1, span),
        "Object.entries" => objects::to_pairs(machine, &first, span),
        "Object.fromEntries" => objects::from_pairs(machine, &first, span),
        "Object.hasOwn" => {
            let key = machine.arg(args, 1);
            machine.has_key(&first, &key).to_val(span)
        }
        "Array.isArray" => machine
            .test(&first, "is a list", &mut |_, leaf| {
                (!leaf.is_opaque()).then_some(matches!(leaf.kind, V::List(_)))
            })
            .to_val(span),
        "Array.of" => machine.new_list(args.entries.clone(), true, span),
        "Array"
            if args.entries.len() == 1 && (first.as_number().is_some() || first.is_opaque()) =>
        {
            let length = machine.new_object([("length", first)], span);
            array_from(machine, &length, &only_first)
        }
        "String.fromCharCode" if args.entries.len() == 1 => {
            Val::string(char::from_u32(first.as_number()? as u32)?.to_string(), span)
        }
        "parseInt" | "Number.parseInt" if machine.arg(args, 1).as_number() == Some(10.0) => {
            call(machine, "parseInt", &only_first)?
        }
        "Array.from" => array_from(machine, &first, args),
        "Boolean" => machine.truth(&first).to_val(span),
        "String" => machine.concat(&Val::string("", span), &first, span),
        "Number" | "parseInt" | "parseFloat" if args.entries.len() == 1 => {
            let number: f64 = first.as_key()?.parse().ok()?;
            match name {
                "parseInt" => Val::number(number.trunc(), span),
                _ => Val::number(number, span),
            }
        }
        "JSON.parse" => objects::parse_json(machine, &first)?,
        "JSON.stringify" | "$jsonStringify" => text::stringify(machine, args)?,
        "Buffer.from" => text::buffer_from(machine, args)?,
        "btoa" => encoding::to_base64(machine, &first, span),
        "process.cwd" => names::working_folder(machine, span),
        "Date.now" | "Date" if args.entries.is_empty() => unstable::clock(machine, name, span),
        "Math.random" | "crypto.randomUUID" => unstable::random(machine, name, args),
        "Math.floor" | "Math.ceil" | "Math.trunc" | "Math.abs" | "Math.min" | "Math.max"
        | "Math.pow" => Val::number(calculate(name, args)?, span),
        "Object.prototype.hasOwnProperty.call" => call(machine, "Object.hasOwn", args)?,
        "$transform" => {
            let function = machine.arg(args, 1);
            sdk::register_for_class(machine, &first, function);
            Val::undefined(span)
        }
        "typeof" => machine.each(&first, &mut |machine, leaf| match type_name(leaf) {
            Some(name) => Val::string(name, span),
            None => machine.derive("typeof", [leaf], span),
        }),
        _ => return None,
    })
}

fn calculate(name: &str, args: &Args) -> Option<f64> {
    let certain = args
        .entries
        .iter()
        .map(|entry| entry.val.as_number().filter(|_| entry.is_certain()));
    let numbers: Vec<f64> = certain.collect::<Option<_>>()?;
    match (name, &numbers[..]) {
        ("Math.floor", [number]) => Some(number.floor()),
        ("Math.ceil", [number]) => Some(number.ceil()),
        ("Math.trunc", [number]) => Some(number.trunc()),
        ("Math.abs", [number]) => Some(number.abs()),
        ("Math.pow", [base, exponent]) => Some(base.powf(*exponent)),
        ("Math.min", _) => numbers.into_iter().reduce(f64::min),
        ("Math.max", _) => numbers.into_iter().reduce(f64::max),
        _ => None,
    }
}

fn array_from(machine: &mut Machine<'_>, source: &Val, args: &Args) -> Val {
    let span = &args.span;
    let entries = if matches!(source.kind, V::Object(_)) {
        let length = machine.field(source, "length");
        match length.kind {
            V::Scalar(Scalar::Number(count)) if machine.spend(count as usize) => {
                vec![Entry::certain(Val::undefined(span)); count as usize]
            }
            _ => vec![machine.any_entries(&length)],
        }
    } else {
        machine.entries(source)
    };
    let list = machine.new_list(entries, true, span);
    if args.entries.len() > 1 {
        intrinsics::call(machine, Intrinsic::Map, &list, &args.after(1))
    } else {
        list
    }
}

/// A set is a list without repeats.
pub fn new_set(machine: &mut Machine<'_>, args: &Args) -> Val {
    let source = machine.arg(args, 0);
    let entries = machine.entries(&source);
    sets::new(machine, entries, &args.span)
}

fn type_name(val: &Val) -> Option<&'static str> {
    Some(match val.kind {
        V::Missing | V::Undefined => "undefined",
        V::Scalar(Scalar::Bool(_)) => "boolean",
        V::Scalar(Scalar::Number(_)) => "number",
        V::Scalar(Scalar::String(_)) | V::Text(_) => "string",
        V::Function(_) | V::Class(_) => "function",
        V::Null | V::List(_) | V::Object(_) | V::Module(_) | V::Config(_) => "object",
        V::External(_) | V::Reference(_) | V::Choice(_) | V::Secret(_) | V::Unknown(_) => {
            return None;
        }
    })
}
