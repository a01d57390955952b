//! Python's builtins, and the methods of its lists, dictionaries and strings.

use crate::eval::Machine;
use crate::eval::calls::Args;
use crate::eval::state::{ObjectId, ObjectKind};
use crate::eval::val::{Entry, V, Val};
use crate::ir::Operator;
use crate::model::Scalar;
use crate::source::Span;

impl Machine<'_> {
    pub(in crate::eval) fn is_python(&self) -> bool {
        self.frame.module.language == &crate::lang::python::LANGUAGE
    }

    pub(in crate::eval) fn is_dictionary(&self, val: &Val) -> bool {
        matches!(val.kind, V::Object(id) if self.heap[id].class.is_none() && self.heap[id].resource.is_none() && self.heap[id].kind == ObjectKind::Plain)
    }

    /// An empty list or dictionary is false.
    pub(in crate::eval) fn is_filled(&mut self, val: &Val) -> Option<bool> {
        let entries = match val.kind {
            V::List(_) => self.entries(val),
            _ if self.is_dictionary(val) => self.pairs(val, &val.span),
            _ => return Some(true),
        };
        (entries.is_empty() || entries.iter().any(Entry::is_certain)).then_some(!entries.is_empty())
    }

    /// What a loop goes through: the keys of a dictionary, and anything else as it is.
    fn iterated(&mut self, source: &Val, span: &Span) -> Val {
        self.each(source, &mut |this, leaf| {
            if this.is_dictionary(leaf) {
                this.pair_parts(leaf, 0, span)
            } else {
                leaf.clone()
            }
        })
    }

    pub(super) fn python_function(&mut self, name: &str, all: &Args) -> Option<Val> {
        let (args, keywords) = self.split_keywords(all);
        let (span, count) = (&args.span, args.entries.len());
        let first = if count == 0 {
            Val::undefined(span)
        } else {
            args.entries[0].val.clone()
        };
        let second = self.arg(&args, 1);
        Some(match name {
            "iter" => self.iterated(&first, span),
            "list" | "tuple" | "set" | "frozenset" | "sorted" | "reversed" => {
                let source = self.iterated(&first, span);
                let entries = self.entries(&source);
                let copy = self.new_list(entries, true, span);
                if matches!(name, "list" | "tuple") {
                    copy
                } else {
                    self.call_method(&copy, "sort", &Args::of([], span))
                }
            }
            "dict" => {
                let built = match first.kind {
                    V::List(_) => self.javascript_function("Object.fromEntries", &args)?,
                    _ => self.shallow_copy(&first),
                };
                self.javascript_function("Object.assign", &Args::of([built, keywords], span))?
            }
            "copy.copy" | "copy.deepcopy" | "dataclasses.replace" => {
                let copy = self.each(&first, &mut |this, leaf| {
                    this.copied(leaf, if name == "copy.deepcopy" { 8 } else { 0 })
                });
                self.javascript_function("Object.assign", &Args::of([copy, keywords], span))?
            }
            "typing.cast" => second,
            "json.loads" => self.parse_json(&first)?,
            "str" => self.each(&first, &mut |this, leaf| match leaf.kind {
                V::Scalar(Scalar::Bool(holds)) => {
                    Val::string(if holds { "True" } else { "False" }, span)
                }
                V::Scalar(Scalar::String(_)) | V::Text(_) => leaf.clone(),
                _ => this.concat(&Val::string("", span), leaf, span),
            }),
            "int" => self.javascript_function("parseInt", &args)?,
            "bool" => self.truth(&first).to_val(span),
            "len" => Val::number(self.known_items(&first)?.len() as f64, span),
            "range" => self.range(&args)?,
            "enumerate" => {
                let start = self
                    .arguments_named(all, &["iterable", "start"], 2)
                    .0
                    .pop()
                    .filter(|start| !start.is_nullish());
                let source = self.iterated(&first, span);
                let entries = self.indexed_entries(&source);
                let pair = |(index, entry): (Val, Entry)| {
                    let index = start.iter().fold(index, |index, start| {
                        self.combine(&index, Operator::Add, start, span)
                    });
                    Entry {
                        val: self.list_of([index, entry.val], span),
                        ..entry
                    }
                };
                let pairs = entries.into_iter().map(pair).collect();
                self.new_list(pairs, true, span)
            }
            "zip" => {
                let lists: Vec<Vec<Val>> = args
                    .vals()
                    .map(|list| self.known_items(list))
                    .collect::<Option<_>>()?;
                let rows = (0..lists.iter().map(Vec::len).min()?).map(|at| {
                    Entry::certain(self.list_of(lists.iter().map(|list| list[at].clone()), span))
                });
                let rows = rows.collect();
                self.new_list(rows, true, span)
            }
            "contains" => self.each(&second, &mut |this, holder| match holder.kind {
                V::Object(_) => this.has_key(holder, &first).to_val(span),
                _ => this.call_method(holder, "includes", &Args::of([first.clone()], span)),
            }),
            "isinstance" => self.is_instance(&first, &second).to_val(span),
            "getattr" if count == 2 => self.member(&first, &second, span),
            "setattr" => {
                let val = self.arg(&args, 2);
                self.set_member(&first, &second, &val);
                Val::undefined(span)
            }
            "delete" if self.is_dictionary(&first) => {
                self.python_method(&first, "pop", &Args::of([second], span))?
            }
            "delete" => self.call_unknown(&first, &args, true),
            "add_in_place" => self.each(&first, &mut |this, leaf| match leaf.kind {
                V::List(id) => {
                    let added = this.entries(&second);
                    this.extend(id, added, false);
                    leaf.clone()
                }
                _ => this.combine(leaf, Operator::Add, &second, span),
            }),
            _ => return None,
        })
    }

    fn copied(&mut self, val: &Val, depth: usize) -> Val {
        let inner = |this: &mut Self, val: &Val| {
            depth.checked_sub(1).map_or(val.clone(), |depth| {
                this.each(val, &mut |this, leaf| this.copied(leaf, depth))
            })
        };
        match val.kind {
            V::List(id) => {
                let entries = self
                    .entries(val)
                    .into_iter()
                    .map(|entry| Entry {
                        val: inner(self, &entry.val),
                        ..entry
                    })
                    .collect();
                self.new_list(entries, self.heap[id].is_computed, &val.span)
            }
            V::Object(id)
                if self.heap[id].resource.is_none() && self.spend(self.heap[id].fields.len()) =>
            {
                let copy = self.heap.copy_object(id, self.assumptions.now());
                for position in 0..self.heap[copy].fields.len() {
                    let field = self.heap[copy].fields[position].val.clone();
                    let field = inner(self, &field);
                    self.heap.revise_field(copy, position, field);
                }
                Val::new(V::Object(copy), &val.span)
            }
            _ => val.clone(),
        }
    }

    fn range(&mut self, args: &Args) -> Option<Val> {
        let (start, end) = match args
            .vals()
            .map(Val::as_number)
            .collect::<Option<Vec<_>>>()?[..]
        {
            [end] => (0, end as i64),
            [start, end] => (start as i64, end as i64),
            _ => return None,
        };
        self.spend(usize::try_from(end.saturating_sub(start)).unwrap_or(0))
            .then(|| {
                let numbers = (start..end)
                    .map(|number| Entry::certain(Val::number(number as f64, &args.span)))
                    .collect();
                self.new_list(numbers, true, &args.span)
            })
    }

    /// For one alternative of the receiver. `None` leaves the call to the methods that JavaScript shares.
    pub(super) fn python_method(&mut self, receiver: &Val, name: &str, args: &Args) -> Option<Val> {
        let span = &args.span;
        match &receiver.kind {
            V::List(_) => self.python_list_method(receiver, name, args),
            V::Scalar(_) | V::Text(_) => self.python_string_method(receiver, name, args),
            V::Object(id) if self.is_dictionary(receiver) => {
                self.dictionary_method(*id, receiver, name, args)
            }
            _ if name == "merge"
                && args.entries.len() == 1
                && !self.has_own_method(receiver, name)
                && !matches!(receiver.kind, V::Module(_)) =>
            {
                let other = self.in_order(args, &["opts2"]).entries.pop()?.val;
                [receiver, &other]
                    .iter()
                    .any(|side| self.kind_of(side) == Some(ObjectKind::Options))
                    .then(|| self.merge_options(receiver, &other, span))
            }
            V::Unknown(_) if name == "items" => {
                self.javascript_function("Object.entries", &Args::of([receiver.clone()], span))
            }
            V::Unknown(_) if name == "get" && args.entries.len() == 2 => {
                let (key, default) = (self.arg(args, 0), self.arg(args, 1));
                let found = self.member(receiver, &key, span);
                let is_missing = self.is_undefined(&found);
                Some(self.either(is_missing, |_| default, |_| found))
            }
            _ => None,
        }
    }

    fn python_list_method(&mut self, list: &Val, name: &str, args: &Args) -> Option<Val> {
        let (span, first) = (&args.span, self.arg(args, 0));
        let given = |vals: Vec<Val>| Args::of(vals, span);
        match name {
            "append" | "add" => self.array_method(list, "push", args),
            "extend" | "update" => {
                let source = self.iterated(&first, span);
                let entries = self.entries(&source);
                self.array_method(
                    list,
                    "push",
                    &Args {
                        entries,
                        ..args.clone()
                    },
                )
            }
            "insert" => {
                let item = self.arg(args, 1);
                self.array_method(
                    list,
                    "splice",
                    &given(vec![first, Val::number(0.0, span), item]),
                )
            }
            "remove" | "discard" => {
                let index = self.array_method(list, "indexOf", args)?;
                let is_absent = index.as_number() == Some(-1.0);
                if is_absent {
                    Some(index)
                } else {
                    self.array_method(list, "splice", &given(vec![index, Val::number(1.0, span)]))
                }
            }
            "pop" if !args.entries.is_empty() => {
                let item = self.member(list, &first, span);
                self.array_method(list, "splice", &given(vec![first, Val::number(1.0, span)]))
                    .map(|_| item)
            }
            "copy" => Some(self.copied(list, 0)),
            _ => None,
        }
    }

    fn dictionary_method(
        &mut self,
        id: ObjectId,
        object: &Val,
        name: &str,
        args: &Args,
    ) -> Option<Val> {
        let span = &args.span;
        match name {
            "get" | "pop" | "setdefault" => {
                let (key, default) = (self.arg(args, 0), self.arg(args, 1));
                let found = self.member(object, &key, span);
                let is_missing = self.is_undefined(&found);
                let val = self.either(is_missing, |_| default, |this| this.settle(&found));
                match name {
                    "pop" => self.set_member(object, &key, &Val::new(V::Missing, span)),
                    "setdefault" => self.set_member(object, &key, &val),
                    _ => {}
                }
                Some(val)
            }
            "update" => {
                let others = self.python_function("dict", args)?;
                self.spread(id, &others);
                Some(Val::undefined(span))
            }
            "copy" => Some(self.copied(object, 0)),
            "items" => {
                self.javascript_function("Object.entries", &Args::of([object.clone()], span))
            }
            "keys" | "values" => Some(self.pair_parts(object, usize::from(name == "values"), span)),
            "clear" | "popitem" => {
                Some(self.call_unknown(object, &Args::of([object.clone()], span), true))
            }
            _ => None,
        }
    }

    fn python_string_method(&mut self, text: &Val, name: &str, args: &Args) -> Option<Val> {
        let shared = match name {
            "lower" => "toLowerCase",
            "upper" => "toUpperCase",
            "strip" => "trim",
            "replace" => "replaceAll",
            "startswith" => "startsWith",
            "endswith" => "endsWith",
            "join" => {
                let items = self.arg(args, 0);
                return self.array_method(&items, "join", &Args::of([text.clone()], &args.span));
            }
            "format" => return self.formatted_in_python(text.as_str()?, args),
            _ => return None,
        };
        Some(self.string_method(text, shared, args))
    }

    pub(super) fn formatted_in_python(&mut self, pattern: &str, args: &Args) -> Option<Val> {
        let (positional, keywords) = self.split_keywords(args);
        let mut pieces = pattern.split('{');
        let mut text = Val::string(pieces.next()?, &args.span);
        for (nth, piece) in pieces.enumerate() {
            let (field, literal) = piece
                .split_once('}')
                .filter(|(field, _)| field.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
            let val = match field.parse().ok().or(field.is_empty().then_some(nth)) {
                Some(index) => self.arg(&positional, index),
                None => self.field(&keywords, field),
            };
            text = [val, Val::string(literal, &args.span)]
                .iter()
                .fold(text, |text, part| self.concat(&text, part, &args.span));
        }
        Some(text)
    }
}
