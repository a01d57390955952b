//! What the shared operations do. A runtime says which of them each of its methods means.

pub mod encoding;
pub mod json;
mod lists;
pub mod maps;
pub mod objects;
pub mod order;
pub mod patterns;
mod removal;
pub mod sets;
pub mod text;
pub mod unstable;

use super::{Args, Machine, V, Val};
use crate::ir::Intrinsic;

/// A method as a program calls it.
#[derive(Clone, Copy, Hash)]
pub struct Method<'a> {
    pub name: &'a str,
    /// `None` for one whose result is not worked out.
    pub meaning: Option<Intrinsic>,
}

impl From<Intrinsic> for Method<'_> {
    fn from(intrinsic: Intrinsic) -> Self {
        Self {
            name: "",
            meaning: Some(intrinsic),
        }
    }
}

/// The result is unknown for a receiver that the operation does not fit.
pub fn call(machine: &mut Machine<'_>, intrinsic: Intrinsic, receiver: &Val, args: &Args) -> Val {
    if let Some(result) = call_method(machine, receiver, intrinsic.into(), args) {
        return result;
    }
    machine.each(receiver, &mut |machine, receiver| {
        if receiver.is_nullish() {
            return Val::undefined(&args.span);
        }
        call_method(machine, receiver, intrinsic.into(), args)
            .unwrap_or_else(|| machine.call_unknown_method(receiver, intrinsic, args))
    })
}

/// `None` when the receiver may have a method of its own by that name.
pub fn call_method(
    machine: &mut Machine<'_>,
    receiver: &Val,
    method: Method<'_>,
    args: &Args,
) -> Option<Val> {
    let is_apply = method.meaning == Some(Intrinsic::Apply);
    match receiver.kind {
        _ if method.meaning == Some(Intrinsic::FromPairs) => {
            return Some(objects::from_pairs(machine, receiver, &args.span));
        }
        V::Config(_) | V::Function(_) => return None,
        V::Scalar(_) | V::Text(_) if !is_apply => {
            return Some(text::call(machine, receiver, method, args));
        }
        _ => {}
    }
    let is_test = matches!(
        method.meaning,
        Some(Intrinsic::Matches | Intrinsic::Contains | Intrinsic::IndexOf)
    );
    if is_test && receiver.is_opaque() {
        for val in args.vals() {
            machine.note_tested(val);
        }
    }
    let takes_function = matches!(
        args.vals().next(),
        Some(Val {
            kind: V::Function(_),
            ..
        })
    );
    let leaves = machine.leaves(receiver);
    if is_apply
        && takes_function
        && !leaves
            .iter()
            .any(|(_, leaf)| machine.has_own_method(leaf, method.name))
    {
        return Some(apply(machine, receiver, args));
    }
    let may_be_list = |leaf: &Val| match &leaf.kind {
        V::List(_) | V::Unknown(_) | V::Reference(_) | V::Secret(_) => true,
        V::External(external) => takes_function && !external.path.is_empty(),
        _ => false,
    };
    if leaves.is_empty() || !leaves.iter().all(|(_, leaf)| may_be_list(leaf)) {
        return None;
    }
    lists::call(machine, receiver, method, args)
}

/// An output or a promise stands for its own value, so its callback is called with it.
fn apply(machine: &mut Machine<'_>, receiver: &Val, args: &Args) -> Val {
    let callback = machine.arg(args, 0);
    let result = machine.with_outputs_resolved(|machine| {
        machine.call_with(&callback, [receiver.clone()], &args.callee_span)
    });
    machine.note_handed_over(&callback);
    if machine.holds_secret(receiver) {
        machine.secret(&result)
    } else {
        result
    }
}
