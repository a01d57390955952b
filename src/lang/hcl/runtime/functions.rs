//! Terraform's functions, and what `count`, `for_each` and variables are lowered to.

use super::module::Files;
use super::types;
use crate::eval::{Args, Entry, Goal, Machine, V, Val, intrinsics};
use crate::ir::Intrinsic;
use crate::model::{Origin, Scalar};
use crate::source::Span;

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let (span, first, second) = (&args.span, machine.arg(args, 0), machine.arg(args, 1));
    Some(match name {
        "variable" => variable(machine, first.as_str()?, args),
        "entries" => {
            let entries = keyed_entries(machine, &first, false, span);
            machine.new_list(entries, true, span)
        }
        "count" => {
            let indexes = match first.to_exact_number() {
                Some(count) if machine.spend(count as usize) => (0..count as usize)
                    .map(|index| Entry::certain(Val::number(index as f64, span)))
                    .collect(),
                _ => vec![Entry {
                    repeats: true,
                    ..Entry::certain(Val::unknown("index", Origin::Count, span))
                }],
            };
            let counter = |entry: Entry| Entry {
                val: machine.new_object([("index", entry.val)], span),
                ..entry
            };
            let counters = indexes.into_iter().map(counter).collect();
            let counters = machine.new_list(counters, true, span);
            intrinsics::call(machine, Intrinsic::Map, &counters, &args.after(1))
        }
        "each" => {
            let instances = machine.new_object([], span);
            for entry in keyed_entries(machine, &first, true, span) {
                machine.with_entry(&entry, |machine, each| {
                    let (key, instance) = (
                        machine.field(&each, "key"),
                        machine.call_with(&second, [each], span),
                    );
                    machine.set_member(&instances, &key, &instance);
                });
            }
            instances
        }
        "tomap" | "nonsensitive" => first,
        "tolist" => machine.each(&first, &mut |machine, leaf| {
            machine
                .known_items(leaf)
                .map_or_else(|| leaf.clone(), |items| machine.list_of(items, span))
        }),
        "tostring" => machine.concat(
            &Val::string("", span),
            first.as_key().map(|_| &first)?,
            span,
        ),
        "toset" => {
            let items = machine.known_items(&first)?;
            types::set_of(machine, items, span)
        }
        "length" => Val::number(machine.known_items(&first)?.len() as f64, span),
        "lower" => Val::string(
            first
                .as_str()
                .filter(|text| text.is_ascii())?
                .to_lowercase(),
            span,
        ),
        "upper" => Val::string(
            first
                .as_str()
                .filter(|text| text.is_ascii())?
                .to_uppercase(),
            span,
        ),
        "join" if matches!(second.kind, V::List(_)) => {
            intrinsics::call(machine, Intrinsic::Join, &second, &Args::of([first], span))
        }
        "format" => formatted(machine, first.as_str()?, args)?,
        "lookup" => {
            let default = machine.arg(args, 2);
            machine.member_or(&first, &second, default, span)
        }
        // Only traversals get here, so a step that is missing is the only error.
        "try" => args
            .vals()
            .take_while(|val| !val.is_opaque() && !matches!(val.kind, V::Choice(_)))
            .find(|val| !matches!(val.kind, V::Undefined))?
            .clone(),
        "coalesce" => {
            let is_empty =
                |val: &&Val| val.is_nullish() || val.as_str().is_some_and(|text| text.is_empty());
            args.vals()
                .find(|val| !is_empty(val))
                .filter(|val| matches!(val.kind, V::Scalar(Scalar::String(_) | Scalar::Number(_))))?
                .clone()
        }
        _ => return None,
    })
}

fn formatted(machine: &mut Machine<'_>, pattern: &str, args: &Args) -> Option<Val> {
    // `%d` would convert a string.
    let mut verbs = pattern.split('%').skip(1).zip(args.vals().skip(1));
    if verbs.any(|(verb, val)| verb.starts_with('d') && val.as_str().is_some()) {
        return None;
    }
    let (span, pattern) = (&args.span, pattern.replace("%d", "%s"));
    let pieces: Vec<&str> = pattern.split("%s").collect();
    (pieces.len() == args.entries.len() && !pieces.concat().contains('%')).then(|| {
        args.vals()
            .zip(&pieces)
            .skip(1)
            .fold(Val::string(pieces[0], span), |text, (val, piece)| {
                let text = machine.concat(&text, val, span);
                machine.concat(&text, &Val::string(*piece, span), span)
            })
    })
}

/// A caller or a flag can set any variable, so its value says what an edit does, but never that an input is unset.
fn variable(machine: &mut Machine<'_>, name: &str, args: &Args) -> Val {
    let span = &args.span;
    let unknown = Val::unknown(("variable", name), Origin::Variable, span);
    if !matches!(machine.request.goal, Goal::Resources) {
        return unknown;
    }
    let [default, constraint, is_nullable] = [1, 2, 3].map(|index| machine.arg(args, index));
    let is_nullable = matches!(is_nullable.kind, V::Scalar(Scalar::Bool(true)));
    let files = machine.context::<Files>().unwrap_or_default();
    let optional = files.optional_values(name);
    let optional: Vec<Val> = optional
        .iter()
        .filter_map(|name| machine.read_if_declared(name, span))
        .collect();
    let is_open =
        machine.request.is_called_module || files.has_unread_values || !optional.is_empty();
    let given = machine.read_if_declared(&format!("given.{name}"), span);
    let val = given
        .filter(|given| is_nullable || !given.is_nullish())
        .unwrap_or(default);
    if !is_open && !matches!(val.kind, V::Undefined) {
        return types::converted(machine, &val, &constraint);
    }
    // Any other edit to the type leaves as it is every part of the value that both versions read.
    let reshapes = |part: &Val| {
        part.as_str()
            .is_some_and(|name| matches!(&**name, "optional" | "set"))
    };
    let shaping = machine
        .contents(&constraint)
        .iter()
        .any(reshapes)
        .then_some(&constraint);
    machine.derive(
        "variable",
        [&unknown, &val].into_iter().chain(shaping).chain(&optional),
        span,
    )
}

/// An object with `key` and `value` for each entry, in Terraform's order. In a set, the key is the value.
fn keyed_entries(
    machine: &mut Machine<'_>,
    collection: &Val,
    is_set: bool,
    span: &Span,
) -> Vec<Entry> {
    let mut keyed = Vec::new();
    for (when, leaf) in machine.leaves(collection) {
        let mut pairs: Vec<(Val, Entry)> = match leaf.kind {
            V::List(id) if is_set || machine.heap[id].is_set => machine
                .entries(&leaf)
                .into_iter()
                .map(|entry| (entry.val.clone(), entry))
                .collect(),
            V::List(_) => machine.indexed_entries(&leaf),
            _ => {
                let pairs = machine.pairs(&leaf, span);
                pairs
                    .into_iter()
                    .map(|pair| {
                        (
                            machine.field(&pair.val, "0"),
                            Entry {
                                val: machine.field(&pair.val, "1"),
                                ..pair
                            },
                        )
                    })
                    .collect()
            }
        };
        pairs.sort_by_key(|(key, _)| key.as_str().cloned());
        for (key, entry) in pairs {
            let val = machine.new_object([("key", key), ("value", entry.val)], span);
            keyed.push(Entry {
                val,
                when: [&when[..], &entry.when].concat(),
                repeats: entry.repeats,
            });
        }
    }
    keyed
}
