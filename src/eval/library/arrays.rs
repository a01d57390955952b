//! The methods of arrays. A receiver that is not known is taken as a list of unknown entries.

use crate::eval::Machine;
use crate::eval::branches::Truth;
use crate::eval::calls::Args;
use crate::eval::val::{Entry, V, Val};
use crate::source::Span;

impl Machine<'_> {
    pub(super) fn array_method(&mut self, list: &Val, name: &str, args: &Args) -> Option<Val> {
        let span = &args.span;
        // Strings and other objects have some of these methods too, so only a callback shows that an unknown is a list.
        let is_list = self
            .leaves(list)
            .iter()
            .any(|(_, leaf)| matches!(leaf.kind, V::List(_)));
        let adds_list = || args.vals().any(|val| matches!(val.kind, V::List(_)));
        let entries = match name {
            "map" | "forEach" => self
                .mapped(list, args)
                .into_iter()
                .map(|(entry, val)| Entry { val, ..entry })
                .collect(),
            "flatMap" => {
                let mapped = self
                    .mapped(list, args)
                    .into_iter()
                    .map(|(entry, val)| Entry { val, ..entry })
                    .collect();
                self.flattened(mapped)
            }
            "filter" => {
                let tests = self.tested(list, args);
                let undecided = tests
                    .iter()
                    .filter(|(_, truth)| matches!(truth, Truth::Depends(_)));
                undecided.for_each(|(entry, _)| self.note_tested(&entry.val));
                tests
                    .into_iter()
                    .filter_map(|(entry, truth)| self.entry_if(truth, entry))
                    .collect()
            }
            "find" | "some" | "every" => return Some(self.search(list, name, args)),
            "reduce" => return Some(self.reduce(list, args)),
            "concat" if is_list || adds_list() => {
                [self.entries(list), self.flattened(args.entries.clone())].concat()
            }
            _ if !is_list => return None,
            "flat" if args.entries.is_empty() => {
                let entries = self.entries(list);
                self.flattened(entries)
            }
            "toSorted" | "toReversed" | "toSpliced" => {
                let copy = self.slice(list, Some(0.0), Some(f64::INFINITY), span);
                let in_place = match name {
                    "toSorted" => "sort",
                    "toReversed" => "reverse",
                    _ => "splice",
                };
                self.change_in_place(&copy, in_place, args);
                return Some(copy);
            }
            "values" => self.entries(list),
            "entries" => self
                .indexed_entries(list)
                .into_iter()
                .map(|(index, entry)| Entry {
                    val: self.list_of([index, entry.val], span),
                    ..entry
                })
                .collect(),
            "slice" => {
                let [start, end] =
                    [(0, 0.0), (1, f64::INFINITY)].map(|(index, default)| {
                        match self.arg(args, index) {
                            bound if bound.is_nullish() => Some(default),
                            bound => bound.as_number(),
                        }
                    });
                return Some(self.slice(list, start, end, span));
            }
            "includes" | "has" => {
                let tests = self.compared(list, args);
                return Some(self.any_holds(tests, span).to_val(span));
            }
            "indexOf" | "findIndex" if args.entries.len() == 1 => {
                let tests = if name == "indexOf" {
                    self.compared(list, args)
                } else {
                    self.tested(list, args)
                };
                return Some(match Self::position(&tests) {
                    Some(index) => Val::number(index, span),
                    None => {
                        args.vals().for_each(|val| self.note_tested(val));
                        self.derive(name, std::iter::once(list).chain(args.vals()), span)
                    }
                });
            }
            "at" => {
                let index = self.arg(args, 0).as_number()?;
                let items = self.known_items(list)?;
                let index = if index < 0.0 {
                    index + items.len() as f64
                } else {
                    index
                };
                return Some(
                    items
                        .get(index as usize)
                        .filter(|_| index >= 0.0)
                        .cloned()
                        .unwrap_or(Val::undefined(span)),
                );
            }
            "join" => return Some(self.join(list, args)),
            _ => return Some(self.change_in_place(list, name, args)),
        };
        Some(self.new_list(entries, true, span))
    }

    fn mapped(&mut self, list: &Val, args: &Args) -> Vec<(Entry, Val)> {
        let callback = self.arg(args, 0);
        let entries = self.indexed_entries(list);
        let call = |(index, entry): (Val, Entry)| {
            let result = self.with_entry(&entry, |this, val| {
                this.call_with(&callback, [val, index, list.clone()], &args.callee_span)
            });
            (entry, result)
        };
        entries.into_iter().map(call).collect()
    }

    fn tested(&mut self, list: &Val, args: &Args) -> Vec<(Entry, Truth)> {
        self.mapped(list, args)
            .into_iter()
            .map(|(entry, result)| (entry, self.truth(&result)))
            .collect()
    }

    /// Whether each entry equals the first argument.
    pub(super) fn compared(&mut self, list: &Val, args: &Args) -> Vec<(Entry, Truth)> {
        let wanted = self.arg(args, 0);
        let entries = self.entries(list);
        entries
            .iter()
            .for_each(|entry| self.note_inspected(&entry.val));
        entries
            .into_iter()
            .map(|entry| (self.equals(&entry.val, &wanted), entry))
            .map(|(truth, entry)| (entry, truth))
            .collect()
    }

    /// Replaces each entry that is a list, or may be one, by its entries.
    fn flattened(&mut self, entries: Vec<Entry>) -> Vec<Entry> {
        let mut flat = Vec::new();
        for outer in entries {
            for (when, leaf) in self.leaves(&outer.val) {
                let inner = if matches!(leaf.kind, V::List(_)) || leaf.is_opaque() {
                    self.entries(&leaf)
                } else {
                    vec![Entry::certain(leaf)]
                };
                let nested = |entry: Entry| Entry {
                    when: [&outer.when[..], &when, &entry.when].concat(),
                    repeats: outer.repeats || entry.repeats,
                    ..entry
                };
                flat.extend(inner.into_iter().map(nested));
            }
        }
        flat
    }

    fn any_holds(&mut self, tests: Vec<(Entry, Truth)>, span: &Span) -> Truth {
        let possible: Vec<Entry> = tests
            .into_iter()
            .filter_map(|(entry, truth)| self.entry_if(truth, entry))
            .collect();
        if possible.is_empty() || possible.iter().any(Entry::is_certain) {
            return Truth::Known(!possible.is_empty());
        }
        let possible = self.new_list(possible, true, span);
        self.decide((self.symbol(&possible), true))
    }

    fn search(&mut self, list: &Val, name: &str, args: &Args) -> Val {
        let span = &args.span;
        let tests = self.tested(list, args);
        match name {
            "some" => self.any_holds(tests, span).to_val(span),
            "every" => self
                .any_holds(
                    tests
                        .into_iter()
                        .map(|(entry, truth)| (entry, truth.not()))
                        .collect(),
                    span,
                )
                .not()
                .to_val(span),
            _ => tests
                .into_iter()
                .rev()
                .fold(Val::undefined(span), |later, (entry, truth)| {
                    match self.entry_if(truth, entry) {
                        Some(mut entry) => {
                            entry
                                .when
                                .extend(entry.repeats.then(|| (self.symbol(&entry.val), true)));
                            self.choose(entry.when, entry.val, later)
                        }
                        None => later,
                    }
                }),
        }
    }

    fn reduce(&mut self, list: &Val, args: &Args) -> Val {
        let callback = self.arg(args, 0);
        let mut total = if args.entries.len() > 1 {
            self.arg(args, 1)
        } else {
            self.derive("first", [list], &args.span)
        };
        let born = self.assumptions.now();
        for (index, entry) in self.indexed_entries(list) {
            total = self.with_entry(&entry, |this, val| {
                let next =
                    this.call_with(&callback, [total.clone(), val, index], &args.callee_span);
                this.overwritten(born, total, next)
            });
        }
        total
    }

    fn join(&mut self, list: &Val, args: &Args) -> Val {
        let span = &args.span;
        let separator = if args.entries.is_empty() {
            Val::string(",", span)
        } else {
            self.arg(args, 0)
        };
        let Some(items) = self.known_items(list) else {
            return self.derive("join", [list, &separator], span);
        };
        let mut text = Val::string("", span);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                text = self.concat(&text, &separator, span);
            }
            text = self.concat(&text, item, span);
        }
        text
    }

    fn change_in_place(&mut self, list: &Val, name: &str, args: &Args) -> Val {
        let span = &args.span;
        if let Some(result) = self.remove_exactly(list, name, args) {
            return result;
        }
        self.for_each(list, &mut |this, list| match (&list.kind, name) {
            (V::List(id), "push" | "add" | "unshift") => {
                this.extend(*id, args.entries.clone(), name == "unshift")
            }
            (
                V::List(id),
                "sort" | "reverse" | "pop" | "shift" | "splice" | "fill" | "delete" | "clear",
            ) => {
                if !matches!(name, "sort" | "reverse") {
                    this.note_escape(list);
                }
                let added = args
                    .entries
                    .iter()
                    .skip(if name == "splice" { 2 } else { 0 })
                    .filter(|_| matches!(name, "splice" | "fill"));
                this.extend(*id, added.cloned().collect(), false);
                this.shuffle(*id, span);
            }
            _ => {
                this.note_escape(list);
                this.call_unknown(list, args, false);
            }
        });
        match name {
            "sort" | "reverse" | "fill" | "add" => list.clone(),
            "push" | "unshift" => self.field(list, "length"),
            _ => self.derive(name, std::iter::once(list).chain(args.vals()), span),
        }
    }
}
