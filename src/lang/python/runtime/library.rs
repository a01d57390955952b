//! The modules of Python's standard library and the common packages, by their dotted names.

use super::{builtins, files, models, reflection, text};
use crate::eval::files::documents::{self, Booleans};
use crate::eval::intrinsics::patterns::Search;
use crate::eval::intrinsics::{encoding, objects, unstable};
use crate::eval::{self, Args, Entry, Machine, V, Val};

use crate::ir::Intrinsic;
use crate::model::{Symbol, TextPart};

const DEEP_COPY_LEVELS: usize = 8;
/// Names the hole that marks text as a compiled pattern.
const COMPILED: &str = "compiled pattern";

pub fn call(machine: &mut Machine<'_>, function: &Val, name: &str, args: &Args) -> Option<Val> {
    let (span, (module, inner)) = (&args.span, name.split_once('.')?);
    match module {
        _ if module == "subprocess" || matches!(name, "os.popen" | "os.system") => {
            return Some(eval::files::reach::call_command(machine, function, args));
        }
        "os" | "pathlib" | "glob" | "shutil" | "io" | "codecs" => {
            return files::call(machine, function, name, args);
        }
        "pydantic" | "dataclasses" | "attrs" => return models::call(machine, inner, args),
        "random" | "secrets" | "uuid" => return random(machine, module, inner, args),
        "re" => return search(machine, inner, args),
        _ => {}
    }
    let (by_position, keywords) = machine.split_keywords(args);
    let first = machine.arg(&by_position, 0);
    Some(match name {
        "copy.copy" => machine.each(&first, &mut |machine, leaf| machine.copied(leaf, 0)),
        "copy.deepcopy" => deep_copy(machine, &first),
        "importlib.import_module" if args.entries.len() == 1 => {
            machine.computed_import(&first, false, span)
        }
        "importlib.import_module"
        | "pkgutil.resolve_name"
        | "pydoc.locate"
        | "runpy.run_module"
        | "runpy.run_path" => {
            let any = machine.derive(name, args.vals(), span);
            machine.computed_import(&any, false, span)
        }
        "inspect.getdoc" | "inspect.getsource" => reflection::documentation(machine, &first, span),
        "typing.cast" => machine.arg(args, 1),
        "functools.partial" => machine.partial(&first, &args.after(1), true),
        "collections.OrderedDict" | "types.SimpleNamespace" => {
            builtins::call(machine, "dict", args)?
        }
        "types.MappingProxyType" => first,
        "collections.defaultdict" if args.entries.len() == 1 && !first.is_nullish() => {
            machine.new_filling_dictionary(first, span)
        }
        "functools.reduce"
            if matches!(args.entries.len(), 2 | 3) && matches!(first.kind, V::Function(_)) =>
        {
            let source = machine.arg(args, 1);
            let list = builtins::iterated(machine, &source, span);
            let given = Args::of(
                std::iter::once(first).chain(args.vals().skip(2).cloned()),
                span,
            );
            eval::intrinsics::call(machine, Intrinsic::Reduce, &list, &given)
        }
        "enum.auto" => Val::new(function.kind.clone(), span),
        "itertools.chain" => chained(machine, &by_position.entries, args),
        "itertools.chain.from_iterable" => {
            let lists = machine.entries(&first);
            chained(machine, &lists, args)
        }
        "itertools.product" if by_position.entries.len() == args.entries.len() => {
            product(machine, args)?
        }
        "textwrap.dedent" if machine.spend(first.as_str()?.len() / 64) => {
            Val::string(text::dedent(first.as_str()?)?, span)
        }
        "json.loads" | "json.load" if args.entries.len() == 1 => {
            objects::parse_json(machine, &first)?
        }
        "json.dumps" => text::dumps(machine, args)?,
        "json.dump" | "yaml.dump" | "yaml.safe_dump" if by_position.entries.len() > 1 => {
            eval::files::note_write(machine, None, [&first, &keywords]);
            return None;
        }
        "yaml.safe_load" | "yaml.load" | "yaml.full_load" => {
            documents::parse(machine, &first, Booleans::AlsoWords)?
        }
        "yaml.safe_load_all" | "yaml.load_all" => {
            documents::parse_all(machine, &first, Booleans::AlsoWords)?
        }
        "base64.b64encode" | "base64.standard_b64encode" if args.entries.len() == 1 => {
            encoding::to_base64(machine, &first, span)
        }
        "base64.b64decode" if args.entries.len() == 1 => {
            encoding::from_base64(machine, &first, span)?
        }
        "hashlib.md5" | "hashlib.sha1" | "hashlib.sha224" | "hashlib.sha256" | "hashlib.sha384"
        | "hashlib.sha512" => {
            let hasher = encoding::new_hasher(machine, inner, span);
            if !first.is_nullish() {
                encoding::feed(machine, &hasher, &first, span);
            }
            hasher
        }
        "time.time"
        | "time.time_ns"
        | "datetime.datetime.now"
        | "datetime.datetime.utcnow"
        | "datetime.datetime.today" => {
            let now = unstable::clock(machine, name, span);
            machine.derive_strict("in zone", std::iter::once(&now).chain(args.vals()), span)
        }
        "datetime.date.today" => {
            let now = unstable::clock(machine, name, span);
            machine.derive("date", [&now], span)
        }
        "time.strftime" if args.entries.len() == 1 => {
            let now = unstable::clock(machine, name, span);
            strftime(machine, &now, args)
        }
        _ => return None,
    })
}

pub fn deep_copy(machine: &mut Machine<'_>, val: &Val) -> Val {
    machine.each(val, &mut |machine, leaf| {
        machine.copied(leaf, DEEP_COPY_LEVELS)
    })
}

/// With the seconds in it, the text differs at every deployment.
pub fn strftime(machine: &mut Machine<'_>, time: &Val, args: &Args) -> Val {
    let format = machine.arg(args, 0);
    let has_seconds = |format: &str| {
        ["%S", "%s", "%f", "%T", "%X", "%c"]
            .iter()
            .any(|mark| format.contains(mark))
    };
    if format.as_str().is_some_and(|format| has_seconds(format)) {
        machine.derive_strict("strftime", [time, &format], &args.span)
    } else {
        machine.derive("strftime", [time, &format], &args.span)
    }
}

fn random(machine: &mut Machine<'_>, module: &str, name: &str, args: &Args) -> Option<Val> {
    if module == "random"
        && name != "seed"
        && let Some(drawn) = unstable::seeded(machine, name, args)
    {
        return Some(drawn);
    }
    Some(match (module, name) {
        ("random", "seed") => {
            let seed = machine.arg(args, 0);
            unstable::set_seed(machine, &seed);
            Val::undefined(&args.span)
        }
        ("uuid", "uuid1" | "uuid4" | "uuid7")
        | ("secrets", "token_hex" | "token_bytes" | "token_urlsafe")
        | ("random", "random" | "uniform" | "randbytes") => unstable::random(machine, name, args),
        (
            "random" | "secrets",
            "randint" | "randrange" | "randbelow" | "choice" | "choices" | "sample" | "getrandbits"
            | "randbits",
        ) => unstable::random_among_few(machine, name, args),
        _ => return None,
    })
}

/// A method of what `re.compile` gives. `None` for any other receiver.
pub fn of_pattern(
    machine: &mut Machine<'_>,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let V::Text(parts) = &receiver.kind else {
        return None;
    };
    let [TextPart::Hole(mark), TextPart::Literal(pattern)] = &parts[..] else {
        return None;
    };
    if *mark != Symbol::of(COMPILED) {
        return None;
    }
    let entries = [
        &[Entry::certain(Val::string(pattern.clone(), &args.span))],
        &args.entries[..],
    ]
    .concat();
    let args = Args {
        entries,
        ..args.clone()
    };
    Some(search(machine, name, &args).unwrap_or_else(|| {
        machine.call_unknown(&Val::external("re", [name], &args.span), &args, false)
    }))
}

/// A match stands for the list of its groups.
fn search(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let (span, vals) = (&args.span, args.vals().collect::<Vec<_>>());
    let pattern = vals.first()?.as_str()?;
    let (pattern, text) = match (name, &vals[1..]) {
        ("sub", [_, text]) | ("split" | "search", [text]) => (pattern.to_string(), text),
        ("compile", []) => {
            let parts = [
                TextPart::Hole(Symbol::of(COMPILED)),
                TextPart::Literal(pattern.clone()),
            ];
            return Some(Val::new(V::Text(parts.into()), span));
        }
        ("match", [text]) => (format!("^(?:{pattern})"), text),
        ("fullmatch", [text]) => (format!("^(?:{pattern})$"), text),
        _ => return None,
    };
    let search = Search::new(machine, &pattern, text)?;
    match name {
        "sub" => search.replace(vals[1].as_str()?, '\\', 0, span),
        "split" => search.split(machine, span),
        _ if pattern.contains("(?P<") => None,
        _ => Some(search.groups(machine, span)),
    }
}

fn chained(machine: &mut Machine<'_>, lists: &[Entry], args: &Args) -> Val {
    let all = machine.new_list(Vec::new(), true, &args.span);
    let V::List(id) = all.kind else { return all };
    for list in lists {
        machine.with_entry(list, |machine, list| {
            let source = builtins::iterated(machine, &list, &args.span);
            let entries = machine.entries(&source);
            machine.extend(id, entries, false);
        });
    }
    all
}

fn product(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let mut rows: Vec<Vec<Val>> = vec![Vec::new()];
    for list in args.vals() {
        let source = builtins::iterated(machine, list, &args.span);
        let items = machine.known_items(&source)?;
        machine
            .spend(
                rows.len()
                    .saturating_mul(items.len())
                    .saturating_mul(args.entries.len()),
            )
            .then_some(())?;
        let longer = |row: &Vec<Val>, item: &Val| [&row[..], std::slice::from_ref(item)].concat();
        rows = rows
            .iter()
            .flat_map(|row| items.iter().map(move |item| longer(row, item)))
            .collect();
    }
    let rows = rows
        .into_iter()
        .map(|row| Entry::certain(machine.list_of(row, &args.span)))
        .collect();
    Some(machine.new_list(rows, true, &args.span))
}
