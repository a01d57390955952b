//! Keyword arguments, which travel as one marked object after the others.

use super::Machine;
use super::calls::Args;
use super::val::{Entry, V, Val};
use super::variables::Binding;
use crate::eval::state::ObjectKind;
use crate::ir::{Function, Keywords};

impl Machine<'_> {
    pub fn kind_of(&self, val: &Val) -> Option<ObjectKind> {
        if let V::Object(id) = val.kind {
            Some(self.heap[id].kind)
        } else {
            None
        }
    }

    pub fn marked(&mut self, object: Val, kind: ObjectKind) -> Val {
        if let V::Object(id) = object.kind {
            self.heap.set_kind(id, kind);
        }
        object
    }

    /// Gives each of the names its argument, by position or by keyword, and then the keywords that are left.
    pub fn arguments_named(
        &mut self,
        args: &Args,
        names: &[impl AsRef<str>],
        positional: usize,
    ) -> (Vec<Val>, Val) {
        let (by_position, keywords) = self.split_keywords(args);
        let left = self.shallow_copy(&keywords);
        // A caller that is not seen may pass any keyword.
        if let V::Object(id) = left.kind
            && let Some(any) = by_position.entries.first()
            && any.repeats
            && any.val.is_opaque()
        {
            let unknown = self.as_unknown(&any.val);
            self.heap
                .set_rest(id, self.heap[id].rest.clone().or(Some(unknown)));
        }
        let mut vals = Vec::new();
        for (index, name) in names.iter().map(AsRef::as_ref).enumerate() {
            let is_written =
                matches!(left.kind, V::Object(id) if self.heap[id].fields.contains_key(name));
            let is_placed = index < positional
                && !is_written
                && by_position
                    .entries
                    .iter()
                    .enumerate()
                    .any(|(at, entry)| at >= index || entry.repeats);
            vals.push(if is_placed {
                self.arg(&by_position, index)
            } else {
                self.field(&left, name)
            });
            if let V::Object(id) = left.kind {
                self.heap.remove_field(id, name);
            }
        }
        (vals, left)
    }

    pub fn split_keywords(&mut self, args: &Args) -> (Args, Val) {
        match args.entries.split_last() {
            Some((last, others)) if self.kind_of(&last.val) == Some(ObjectKind::Keywords) => (
                Args {
                    entries: others.to_vec(),
                    ..args.clone()
                },
                last.val.clone(),
            ),
            _ => (args.clone(), self.new_object([], &args.span)),
        }
    }

    /// The same call with every argument in its place, for a function of a library.
    pub fn in_order(&mut self, args: &Args, names: &[&str]) -> Args {
        Args {
            entries: self
                .arguments_named(args, names, usize::MAX)
                .0
                .into_iter()
                .map(Entry::certain)
                .collect(),
            ..args.clone()
        }
    }

    /// Gives the arguments that `*rest` takes.
    pub(super) fn bind_by_name(
        &mut self,
        function: &Function,
        keywords: &Keywords,
        args: &Args,
    ) -> Args {
        let (vals, left) = self.arguments_named(args, &keywords.names, keywords.positional);
        for (parameter, val) in function.parameters.iter().zip(vals) {
            self.bind(parameter, val, Binding::Declare);
        }
        if let Some(name) = &keywords.rest {
            self.declare(name, left);
        }
        self.split_keywords(args).0.after(keywords.positional)
    }

    pub(super) fn read_keywords(&mut self, val: &Val) -> Vec<Val> {
        let is_keywords = self.kind_of(val) == Some(ObjectKind::Keywords);
        if is_keywords {
            self.written_fields(val)
                .into_iter()
                .map(|(_, field)| field.val)
                .collect()
        } else {
            Vec::new()
        }
    }
}
