//! Functions of numbers, and the conversions between simple types.

use super::call::{Call, Function, Outcome, Stop, require};
use crate::eval::{V, Val};
use crate::lang::hcl::runtime::syntax::template;
use crate::model::{Scalar, to_bool};

const MAX_RANGE: usize = 1024;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "abs" => |call| of_one(call, f64::abs),
        "ceil" => |call| of_one(call, f64::ceil),
        "floor" => |call| of_one(call, f64::floor),
        "signum" => |call| {
            call.integer(0)
                .and_then(|number| call.exact(number.signum() as f64))
        },
        "pow" => |call| of_two(call, f64::powf),
        "log" => |call| of_two(call, |number, base| number.ln() / base.ln()),
        "min" => |call| folded(call, call.args, f64::min),
        "max" => |call| folded(call, call.args, f64::max),
        "sum" => |call| {
            let items = call.items(0)?;
            folded(call, &items, |a, b| a + b)
        },
        "parseint" => parse_integer,
        "range" => range,
        "tostring" | "tonumber" | "tobool" => converted,
        _ => return None,
    })
}

fn of_one(call: &mut Call<'_, '_>, apply: fn(f64) -> f64) -> Outcome {
    let number = call.number(0)?;
    call.exact(apply(number))
}

fn of_two(call: &mut Call<'_, '_>, apply: fn(f64, f64) -> f64) -> Outcome {
    let (first, second) = (call.number(0)?, call.number(1)?);
    call.exact(apply(first, second))
}

fn folded(call: &mut Call<'_, '_>, vals: &[Val], combine: fn(f64, f64) -> f64) -> Outcome {
    let mut result = None;
    for val in vals {
        let number = call.number_of(val)?;
        result = Some(result.map_or(number, |earlier| combine(earlier, number)));
    }
    call.exact(result.ok_or(Stop::Fails)?)
}

fn parse_integer(call: &mut Call<'_, '_>) -> Outcome {
    let (text, base) = (call.text(0)?, call.integer(1)?);
    require(call.arg(0)?.as_number().is_none() && (2..=62).contains(&base))?;
    if base > 36 || text.len() > 20 {
        return Err(Stop::Unknown);
    }
    let number = i128::from_str_radix(&text, base as u32).map_err(|_| Stop::Fails)?;
    call.exact(number as f64)
}

fn range(call: &mut Call<'_, '_>) -> Outcome {
    let (start, end) = match call.args.len() {
        1 => (0.0, call.number(0)?),
        _ => (call.number(0)?, call.number(1)?),
    };
    let step = match call.args.len() {
        3 => call.number(2)?,
        _ if end < start => -1.0,
        _ => 1.0,
    };
    // Other fractions add up to errors that differ from Terraform's.
    if [start, step]
        .iter()
        .any(|number| (number * 1024.0).fract() != 0.0)
    {
        return Err(Stop::Unknown);
    }
    require(step != 0.0 && (end - start) / step >= 0.0)?;
    let length = ((end - start) / step).ceil() as usize;
    require(length <= MAX_RANGE)?;
    let numbers = (0..length).map(|index| call.exact(start + index as f64 * step));
    let numbers = numbers.collect::<Outcome<Vec<_>>>()?;
    call.list(numbers)
}

fn converted(call: &mut Call<'_, '_>) -> Outcome {
    let val = call.arg(0)?;
    match (call.name, &val.kind) {
        (_, V::Null) | ("tobool", V::Scalar(Scalar::Bool(_))) => Ok(val.clone()),
        ("tostring", V::Scalar(_) | V::Text(_)) => Ok(template(call.machine, [val], call.span)),
        ("tonumber", _) => call.number(0).and_then(|number| call.exact(number)),
        ("tobool", V::Scalar(Scalar::String(text))) => call.bool(to_bool(text).ok_or(Stop::Fails)?),
        _ => call.text(0).and(Err(Stop::Fails)),
    }
}
