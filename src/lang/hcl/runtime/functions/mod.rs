//! Terraform's own functions. Each group gives the function of a name, and says how it treats what is not known.

mod call;
mod choices;
mod encoding;
mod files;
mod format;
mod lists;
mod maps;
mod networks;
mod numbers;
mod patterns;
mod sets;
mod text;
mod yaml;

use self::call::{Call, Function, Stop};
use super::given;
use super::unknowns::{self, failure, is_failure};
use crate::eval::intrinsics::unstable;
use crate::eval::{Args, Machine, V, Val};
use crate::model::{Origin, Unknown};
use crate::source::Span;

/// The most combinations of alternatives that a function is tried on.
const MAX_COMBINATIONS: usize = 16;

/// What a function needs to know of its arguments before it gives anything.
#[derive(Clone, Copy)]
enum Needs {
    Everything,
    /// The parts of a collection may pass through unknown.
    Outside,
}

type Group = fn(&str) -> Option<Function>;

const GROUPS: [(Group, Needs); 11] = [
    (text::named, Needs::Everything),
    (format::named, Needs::Everything),
    (patterns::named, Needs::Everything),
    (numbers::named, Needs::Everything),
    (networks::named, Needs::Everything),
    (encoding::named, Needs::Everything),
    (files::named, Needs::Everything),
    (lists::named, Needs::Outside),
    (maps::named, Needs::Outside),
    (sets::named, Needs::Outside),
    (choices::named, Needs::Outside),
];

pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Val {
    let span = &args.span;
    let vals: Vec<Val> = args.vals().cloned().collect();
    if !args.entries.iter().all(|entry| entry.is_certain()) {
        let list = machine.new_list(args.entries.clone(), true, span);
        return machine.derive(name, [&list], span);
    }
    match name {
        "try" => return choices::first_that_works(machine, &vals, span),
        "can" => return choices::works(machine, &vals, span),
        "timestamp" => return unstable::clock(machine, name, span),
        "uuid" | "bcrypt" => return unstable::random(machine, name, args),
        "plantimestamp" => {
            let (symbol, origin) = (given::plan_time(), Origin::Clock);
            return Val::new(V::Unknown(Unknown { symbol, origin }), span);
        }
        _ => {}
    }
    let mut groups = GROUPS.iter();
    let Some((function, needs)) = groups.find_map(|(named, needs)| Some((named(name)?, *needs)))
    else {
        return machine.derive(name, &vals, span);
    };
    let mut vals: Vec<Val> = vals.iter().map(|val| given::value(machine, val)).collect();
    let mut combinations = 1;
    let mut open = Vec::new();
    for (position, val) in vals.iter().enumerate() {
        if let V::Choice(choice) = &val.kind
            && combinations * choice.leaves <= MAX_COMBINATIONS
        {
            combinations *= choice.leaves;
            open.push(position);
        }
    }
    for_each_combination(machine, &mut vals, &open, &|machine, vals| {
        apply(machine, name, function, needs, vals, span)
    })
}

/// `open` are the positions of the arguments whose alternatives are tried.
fn for_each_combination(
    machine: &mut Machine<'_>,
    vals: &mut [Val],
    open: &[usize],
    apply: &dyn Fn(&mut Machine<'_>, &[Val]) -> Val,
) -> Val {
    let Some((&position, others)) = open.split_first() else {
        return apply(machine, vals);
    };
    let whole = vals[position].clone();
    let result = machine.each(&whole, &mut |machine, leaf| {
        vals[position] = leaf.clone();
        for_each_combination(machine, vals, others, apply)
    });
    vals[position] = whole;
    result
}

fn apply(
    machine: &mut Machine<'_>,
    name: &str,
    function: Function,
    needs: Needs,
    args: &[Val],
    span: &Span,
) -> Val {
    if args.iter().any(is_failure) {
        return failure(machine, args, span);
    }
    let outcome = function(&mut Call {
        machine,
        name,
        args,
        span,
    });
    match (outcome, needs) {
        (Ok(val), _) => val,
        (Err(Stop::Fails), _) => failure(machine, args, span),
        (Err(Stop::Unknown), Needs::Everything) => unknowns::from_all_of(machine, name, args, span),
        (Err(Stop::Unknown), Needs::Outside) => {
            unknowns::from_outside_of(machine, name, args, span)
        }
    }
}
