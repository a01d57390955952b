//! Terraform's functions, and what `count`, `for_each` and variables are lowered to.

use super::terraform_types::to_number;
use crate::eval::calls::Args;
use crate::eval::val::{Entry, V, Val};
use crate::eval::{Goal, Machine};
use crate::model::{Origin, Scalar};
use crate::source::Span;

impl Machine<'_> {
    pub(super) fn terraform_function(&mut self, name: &str, args: &Args) -> Option<Val> {
        let (span, first, second) = (&args.span, self.arg(args, 0), self.arg(args, 1));
        Some(match name {
            "variable" => self.variable(first.as_str()?, args),
            "entries" => {
                let entries = self.keyed_entries(&first, false, span);
                self.new_list(entries, true, span)
            }
            "count" => {
                let indexes = match to_number(&first) {
                    Some(count) if self.spend(count as usize) => (0..count as usize)
                        .map(|index| Entry::certain(Val::number(index as f64, span)))
                        .collect(),
                    _ => vec![Entry {
                        repeats: true,
                        ..Entry::certain(Val::unknown("index", Origin::Count, span))
                    }],
                };
                let counter = |entry: Entry| Entry {
                    val: self.new_object([("index", entry.val)], span),
                    ..entry
                };
                let counters = indexes.into_iter().map(counter).collect();
                let counters = self.new_list(counters, true, span);
                self.call_method(&counters, "map", &args.after(1))
            }
            "each" => {
                let instances = self.new_object([], span);
                for entry in self.keyed_entries(&first, true, span) {
                    self.with_entry(&entry, |this, each| {
                        let (key, instance) = (
                            this.field(&each, "key"),
                            this.call_with(&second, [each], span),
                        );
                        this.set_member(&instances, &key, &instance);
                    });
                }
                instances
            }
            "tomap" | "nonsensitive" => first,
            "tolist" => self.each(&first, &mut |this, leaf| {
                this.known_items(leaf)
                    .map_or_else(|| leaf.clone(), |items| this.list_of(items, span))
            }),
            "tostring" => self.concat(
                &Val::string("", span),
                first.as_key().map(|_| &first)?,
                span,
            ),
            "toset" => {
                let items = self.known_items(&first)?;
                self.set_of(items, span)
            }
            "length" => Val::number(self.known_items(&first)?.len() as f64, span),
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
                self.call_method(&second, "join", &Args::of([first], span))
            }
            "format" => self.formatted(first.as_str()?, args)?,
            "lookup" => {
                let (found, default) = (self.member(&first, &second, span), self.arg(args, 2));
                let is_missing = self.is_undefined(&found);
                self.either(is_missing, |_| default, |this| this.settle(&found))
            }
            // Only traversals get here, so a step that is missing is the only error.
            "try" => args
                .vals()
                .take_while(|val| !val.is_opaque() && !matches!(val.kind, V::Choice(_)))
                .find(|val| !matches!(val.kind, V::Undefined))?
                .clone(),
            "coalesce" => {
                let is_empty = |val: &&Val| {
                    val.is_nullish() || val.as_str().is_some_and(|text| text.is_empty())
                };
                args.vals()
                    .find(|val| !is_empty(val))
                    .filter(|val| {
                        matches!(val.kind, V::Scalar(Scalar::String(_) | Scalar::Number(_)))
                    })?
                    .clone()
            }
            _ => return None,
        })
    }

    fn formatted(&mut self, pattern: &str, args: &Args) -> Option<Val> {
        // `%d` would convert a string.
        let mut verbs = pattern.split('%').skip(1).zip(args.vals().skip(1));
        if verbs.any(|(verb, val)| verb.starts_with('d') && val.as_str().is_some()) {
            return None;
        }
        let (span, pattern) = (&args.span, pattern.replace("%d", "%s"));
        let pieces: Vec<&str> = pattern.split("%s").collect();
        (pieces.len() == args.entries.len() && !pieces.concat().contains('%')).then(|| {
            args.vals().zip(&pieces).skip(1).fold(
                Val::string(pieces[0], span),
                |text, (val, piece)| {
                    let text = self.concat(&text, val, span);
                    self.concat(&text, &Val::string(*piece, span), span)
                },
            )
        })
    }

    /// A caller or a flag can set any variable, so its value says what an edit does, but never that an input is unset.
    fn variable(&mut self, name: &str, args: &Args) -> Val {
        let span = &args.span;
        let unknown = Val::unknown(("variable", name), Origin::Variable, span);
        if !matches!(self.request.goal, Goal::Resources) {
            return unknown;
        }
        let [default, constraint, is_nullable] = [1, 2, 3].map(|index| self.arg(args, index));
        let is_nullable = matches!(is_nullable.kind, V::Scalar(Scalar::Bool(true)));
        let optional = self.terraform.optional_values(name);
        let optional: Vec<Val> = optional
            .iter()
            .filter_map(|name| self.read_if_declared(name, span))
            .collect();
        let is_open = self.request.is_called_module
            || self.terraform.has_unread_values
            || !optional.is_empty();
        let given = self.read_if_declared(&format!("given.{name}"), span);
        let val = given
            .filter(|given| is_nullable || !given.is_nullish())
            .unwrap_or(default);
        if !is_open && !matches!(val.kind, V::Undefined) {
            return self.converted(&val, &constraint);
        }
        // Any other edit to the type leaves as it is every part of the value that both versions read.
        let reshapes = |part: &Val| {
            part.as_str()
                .is_some_and(|name| matches!(&**name, "optional" | "set"))
        };
        let shaping = self
            .contents(&constraint)
            .iter()
            .any(reshapes)
            .then_some(&constraint);
        self.derive(
            "variable",
            [&unknown, &val].into_iter().chain(shaping).chain(&optional),
            span,
        )
    }

    /// An object with `key` and `value` for each entry, in Terraform's order. In a set, the key is the value.
    fn keyed_entries(&mut self, collection: &Val, is_set: bool, span: &Span) -> Vec<Entry> {
        let mut keyed = Vec::new();
        for (when, leaf) in self.leaves(collection) {
            let mut pairs: Vec<(Val, Entry)> = match leaf.kind {
                V::List(id) if is_set || self.heap[id].is_set => self
                    .entries(&leaf)
                    .into_iter()
                    .map(|entry| (entry.val.clone(), entry))
                    .collect(),
                V::List(_) => self.indexed_entries(&leaf),
                _ => {
                    let pairs = self.pairs(&leaf, span);
                    pairs
                        .into_iter()
                        .map(|pair| {
                            (
                                self.field(&pair.val, "0"),
                                Entry {
                                    val: self.field(&pair.val, "1"),
                                    ..pair
                                },
                            )
                        })
                        .collect()
                }
            };
            pairs.sort_by_key(|(key, _)| key.as_str().cloned());
            for (key, entry) in pairs {
                let val = self.new_object([("key", key), ("value", entry.val)], span);
                keyed.push(Entry {
                    val,
                    when: [&when[..], &entry.when].concat(),
                    repeats: entry.repeats,
                });
            }
        }
        keyed
    }
}
