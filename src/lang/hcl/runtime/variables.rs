//! The value of an input variable.

use super::folder::Folder;
use super::types;
use crate::eval::{Args, Goal, Machine, V, Val};
use crate::model::{Origin, Scalar};

/// A caller or a flag can set any variable, so its value says what an edit does, but never that an input is unset.
pub fn value(machine: &mut Machine<'_>, name: &str, args: &Args) -> Val {
    let span = &args.span;
    let unknown = Val::unknown(("variable", name), Origin::Variable, span);
    if !matches!(machine.request.goal, Goal::Resources) {
        return unknown;
    }
    let [default, constraint, is_nullable] = [1, 2, 3].map(|index| machine.arg(args, index));
    let is_nullable = matches!(is_nullable.kind, V::Scalar(Scalar::Bool(true)));
    let folder = machine.context::<Folder>().unwrap_or_default();
    let optional = folder.optional_values(name);
    let optional: Vec<Val> = optional
        .iter()
        .filter_map(|name| machine.read_if_declared(name, span))
        .collect();
    let is_open =
        machine.request.is_called_module || folder.has_unread_values || !optional.is_empty();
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
