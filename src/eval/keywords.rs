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

    /// The arguments that are given by position, and the object of the others if there is one.
    fn placed_and_named<'a>(&self, args: &'a Args) -> (&'a [Entry], Option<&'a Val>) {
        match args.entries.split_last() {
            Some((last, others)) if self.kind_of(&last.val) == Some(ObjectKind::Keywords) => {
                (others, Some(&last.val))
            }
            _ => (&args.entries, None),
        }
    }

    pub fn split_keywords(&mut self, args: &Args) -> (Args, Val) {
        let (placed, named) = self.placed_and_named(args);
        let named = named
            .cloned()
            .unwrap_or_else(|| self.new_object([], &args.span));
        (args.with_entries(placed), named)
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
        if keywords.rest.is_none()
            && args.entries.iter().all(Entry::is_certain)
            && let Some(others) = self.bind_written(function, keywords, args)
        {
            return others;
        }
        let (vals, left) = self.arguments_named(args, &keywords.names, keywords.positional);
        for (parameter, val) in function.parameters.iter().zip(vals) {
            self.bind(parameter, val, Binding::Declare);
        }
        if let Some(name) = &keywords.rest {
            self.declare(name, left);
        }
        self.split_keywords(args).0.after(keywords.positional)
    }

    /// For the usual call, which needs no object of the keywords that are left. `None` if there may be any keyword.
    fn bind_written(
        &mut self,
        function: &Function,
        keywords: &Keywords,
        args: &Args,
    ) -> Option<Args> {
        let (placed, named) = self.placed_and_named(args);
        let named = match named.map(|object| &object.kind) {
            Some(V::Object(id)) => Some(*id),
            _ => None,
        };
        if named.is_some_and(|id| self.heap[id].rest.is_some()) {
            return None;
        }
        for (index, (parameter, name)) in
            function.parameters.iter().zip(&keywords.names).enumerate()
        {
            let by_name = named.and_then(|id| self.heap[id].fields.get(name));
            let by_position = placed.get(index).filter(|_| index < keywords.positional);
            let val = match (by_name, by_position) {
                (Some(field), _) if !matches!(field.val.kind, V::Missing) => {
                    self.settle(&field.val)
                }
                (_, Some(entry)) => self.settle(&entry.val),
                _ => Val::undefined(&args.span),
            };
            self.bind(parameter, val, Binding::Declare);
        }
        Some(args.with_entries(placed.get(keywords.positional..).unwrap_or_default()))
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
