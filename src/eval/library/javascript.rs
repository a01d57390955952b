//! JavaScript's global functions, and the methods of functions.

use std::rc::Rc;

use crate::eval::Machine;
use crate::eval::calls::Args;
use crate::eval::passes::transforms;
use crate::eval::val::{Closure, Entry, External, V, Val};
use crate::model::{Scalar, Value};

/// Whether a function leaves its arguments as they are.
pub(super) fn only_reads(external: &External) -> bool {
    const GLOBALS: [&str; 11] = [
        "console", "JSON", "Math", "Buffer", "Number", "String", "Boolean", "Array", "Promise",
        "Date", "Error",
    ];
    const MODULES: [&str; 7] = ["fs", "path", "crypto", "util", "assert", "yaml", "js-yaml"];
    match (
        external.package.trim_start_matches("node:"),
        external.path.first(),
    ) {
        ("", Some(global)) => GLOBALS.contains(&&**global),
        (package, _) => MODULES.contains(&package),
    }
}

impl Machine<'_> {
    pub(super) fn javascript_function(&mut self, name: &str, args: &Args) -> Option<Val> {
        let span = &args.span;
        let first = self.arg(
            &Args {
                entries: args.entries.iter().take(1).cloned().collect(),
                ..args.clone()
            },
            0,
        );
        Some(match name {
            "Object.freeze" | "Object.seal" | "Promise.resolve" | "Promise.all" | "$output"
            | "$resolve" => first,
            "structuredClone" => {
                let frozen = self.freeze(&first);
                self.thaw(&frozen)
            }
            "Object.assign" => {
                for source in &args.after(1).entries {
                    self.with_entry(source, |this, source| {
                        this.for_each(&first, &mut |this, target| match target.kind {
                            V::Object(id) => this.spread(id, &source),
                            _ => this.note_escape(&source),
                        });
                    });
                }
                first
            }
            "Object.keys" => self.pair_parts(&first, 0, span),
            "Object.values" => self.pair_parts(&first, 1, span),
            "Object.entries" => {
                let pairs = self.pairs(&first, span);
                self.new_list(pairs, true, span)
            }
            "Object.fromEntries" => self.object_from_pairs(&first, args),
            "Object.hasOwn" => {
                let key = self.arg(args, 1);
                self.has_key(&first, &key).to_val(span)
            }
            "Array.isArray" => self
                .test(&first, "is a list", &mut |_, leaf| {
                    (!leaf.is_opaque()).then_some(matches!(leaf.kind, V::List(_)))
                })
                .to_val(span),
            "Array.of" => self.new_list(args.entries.clone(), true, span),
            "Array.from" => self.array_from(&first, args),
            "Boolean" => self.truth(&first).to_val(span),
            "String" => self.concat(&Val::string("", span), &first, span),
            "Number" | "parseInt" | "parseFloat" if args.entries.len() == 1 => {
                let number: f64 = first.as_key()?.parse().ok()?;
                Val::number(
                    if name == "parseInt" {
                        number.trunc()
                    } else {
                        number
                    },
                    span,
                )
            }
            "JSON.parse" => self.parse_json(&first)?,
            "$transform" => transforms::register_sst_transform(self, args),
            _ => return None,
        })
    }

    pub(super) fn parse_json(&mut self, text: &Val) -> Option<Val> {
        let json = serde_json::from_str(text.as_str()?).ok()?;
        Some(self.thaw(&Value::from_json(&json, &text.span)))
    }

    fn object_from_pairs(&mut self, pairs: &Val, args: &Args) -> Val {
        let object = self.new_object([], &args.span);
        for pair in self.entries(pairs) {
            self.with_entry(&pair, |this, pair| {
                let (key, val) = (this.field(&pair, "0"), this.field(&pair, "1"));
                this.set_member(&object, &key, &val);
            });
        }
        object
    }

    fn array_from(&mut self, source: &Val, args: &Args) -> Val {
        let span = &args.span;
        let entries = if matches!(source.kind, V::Object(_)) {
            match self.field(source, "length") {
                Val {
                    kind: V::Scalar(Scalar::Number(length)),
                    ..
                } if self.spend(length as usize) => {
                    vec![Entry::certain(Val::undefined(span)); length as usize]
                }
                length => vec![self.any_entries(&length)],
            }
        } else {
            self.entries(source)
        };
        let list = self.new_list(entries, true, span);
        if args.entries.len() > 1 {
            self.call_method(&list, "map", &args.after(1))
        } else {
            list
        }
    }

    /// A set is a list without repeats.
    pub(super) fn new_set(&mut self, args: &Args) -> Val {
        let source = self.arg(args, 0);
        let mut seen = rustc_hash::FxHashSet::default();
        let mut entries = self.entries(&source);
        entries.retain(|entry| {
            !entry.is_certain() || entry.val.as_key().is_none_or(|key| seen.insert(key))
        });
        self.new_list(entries, true, &args.span)
    }

    pub(super) fn function_method(
        &mut self,
        function: &Val,
        name: &str,
        args: &Args,
    ) -> Option<Val> {
        let V::Function(closure) = &function.kind else {
            return None;
        };
        let this = self.arg(args, 0);
        match name {
            "call" => Some(self.call(function, Some(&this), &args.after(1))),
            "apply" => {
                let list = self.arg(args, 1);
                let entries = self.entries(&list);
                Some(self.call(
                    function,
                    Some(&this),
                    &Args {
                        entries,
                        ..args.clone()
                    },
                ))
            }
            "bind" if args.entries.len() == 1 => Some(Val::new(
                V::Function(Rc::new(Closure {
                    this: Some(this),
                    ..(**closure).clone()
                })),
                &args.span,
            )),
            _ => None,
        }
    }
}
