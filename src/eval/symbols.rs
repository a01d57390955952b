//! Names a value by what it is made of. Equal symbols mean equal values, so past its limits a symbol equals no other.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::passes::sweep::{Definition, address};
use super::sdk::config;
use super::state::{EDIT_SYMBOL_PARTS, ModuleId, ObjectId, SYMBOL_PARTS, ScopeId, cost_of};
use super::val::{Class, Closure, Literal, V, Val};
use super::{Machine, resources};
use crate::ir::{Name, Outline};
use crate::model::{Source, Symbol};

const MAX_DEPTH: usize = 64;

/// A value that is looked into once, after the others: it may lead back to itself, or need evaluating.
#[derive(PartialEq, Eq, Hash)]
enum Node {
    Function(Definition, ScopeId, Option<ObjectId>),
    Class(ScopeId),
    Instance(ObjectId),
    Module(ModuleId),
    Config(Option<Name>),
}

struct Walk {
    parts_left: usize,
    is_cut: bool,
    /// In the order in which they were met, which is how the values that hold them name them.
    nodes: IndexMap<Node, Val, FxBuildHasher>,
}

impl Walk {
    fn pay_for(&mut self, guard: &[Literal]) {
        self.parts_left = self.parts_left.saturating_sub(cost_of(guard));
    }

    fn defer(&mut self, node: Node, val: &Val) -> Symbol {
        let entry = self.nodes.entry(node);
        let symbol = Symbol::of(("node", entry.index()));
        entry.or_insert_with(|| val.clone());
        symbol
    }
}

impl Machine<'_> {
    /// Stands for a value in the derivation of an unknown.
    pub fn symbol(&mut self, val: &Val) -> Symbol {
        // A symbol that is cut short loses its sources.
        let is_whole = self.has_counterpart() || (self.seeks_chance() && self.library.has_drawn);
        let allowed = if is_whole && !self.budget.is_spent() {
            EDIT_SYMBOL_PARTS
        } else {
            SYMBOL_PARTS
        };
        let mut walk = Walk {
            parts_left: allowed,
            is_cut: false,
            nodes: IndexMap::default(),
        };
        let mut symbol = self.symbol_within(val, MAX_DEPTH, &mut walk);
        let mut next = 0;
        while !walk.is_cut
            && let Some((_, node)) = walk.nodes.get_index(next)
        {
            symbol = Symbol::of((symbol, self.symbol_of_node(&node.clone(), &mut walk)));
            next += 1;
        }
        self.budget
            .owe_for_parts((allowed - walk.parts_left).saturating_sub(SYMBOL_PARTS));
        if walk.is_cut {
            Symbol::unique()
        } else {
            symbol
        }
    }

    /// Stands for code at the place that is being run, with the values that it reads.
    pub(super) fn symbol_of_code(&mut self, outline: &Outline) -> Symbol {
        if !self.has_counterpart() {
            return outline.symbol;
        }
        let (module, scope) = (Arc::clone(&self.frame.module), self.frame.scope);
        let this = self
            .scopes
            .receiver(scope)
            .map(|receiver| receiver.this.clone());
        let mut symbol = outline.symbol;
        for val in self.captured(&module, scope, this.as_ref(), &outline.captures) {
            symbol = Symbol::of((symbol, self.symbol(&val)));
        }
        symbol
    }

    /// Stands for the order of the keys in a value, which [`Self::symbol`] leaves out.
    pub(super) fn symbol_of_order(&mut self, val: &Val) -> Symbol {
        let mut symbol = Symbol::of("order");
        for part in self.contents(val) {
            if let V::Object(id) = part.kind
                && self.is_dictionary(&part)
            {
                symbol = Symbol::of((symbol, self.heap[id].fields.keys().collect::<Vec<_>>()));
            }
        }
        symbol
    }

    fn symbol_within(&self, val: &Val, depth: usize, walk: &mut Walk) -> Symbol {
        if walk.parts_left == 0 || depth == 0 {
            walk.is_cut = true;
            return Symbol::of("cut");
        }
        walk.parts_left -= 1;
        match &val.kind {
            V::Missing | V::Undefined => Symbol::of("undefined"),
            V::Null => Symbol::of("null"),
            V::Scalar(scalar) => scalar.symbol(),
            V::Text(parts) => Symbol::strict(parts),
            V::List(id) => {
                let mut symbol = Symbol::of(("list", self.heap[*id].mark));
                for entry in &self.heap[*id].entries {
                    if walk.is_cut {
                        break;
                    }
                    walk.pay_for(&entry.when);
                    symbol = Symbol::strict((
                        symbol,
                        self.symbol_of_guard(&entry.when),
                        entry.repeats,
                        self.symbol_within(&entry.val, depth - 1, walk),
                    ));
                }
                symbol
            }
            V::Object(id) => match self.heap[*id].resource {
                Some(index) => {
                    let resource = resources::resource_symbol(self, index);
                    let source = Source::Resource(resource.as_target());
                    Symbol::of(Symbol::of_source(source, resource))
                }
                None if self.heap[*id].class.is_some() => walk.defer(Node::Instance(*id), val),
                None => self.symbol_of_fields(*id, depth - 1, walk),
            },
            V::Function(closure) => {
                let this = match closure.this {
                    Some(Val {
                        kind: V::Object(id),
                        ..
                    }) => Some(id),
                    _ => None,
                };
                walk.defer(
                    Node::Function(address(&closure.function), closure.scope, this),
                    val,
                )
            }
            V::Class(class) => walk.defer(Node::Class(class.scope), val),
            V::Module(id) => walk.defer(Node::Module(*id), val),
            V::External(external) => self.changes.current(Symbol::of(external)),
            V::Config(namespace) => walk.defer(Node::Config(namespace.clone()), val),
            V::Reference(reference) => reference.symbol(),
            V::Choice(choice) => {
                walk.pay_for(&choice.when);
                Symbol::of((
                    self.symbol_of_guard(&choice.when),
                    self.symbol_within(&choice.then, depth - 1, walk),
                    self.symbol_within(&choice.otherwise, depth - 1, walk),
                ))
            }
            V::Secret(symbol) => *symbol,
            V::Unknown(unknown) => self.changes.current(unknown.symbol),
        }
    }

    fn symbol_of_guard(&self, guard: &[Literal]) -> Option<Symbol> {
        if self.has_counterpart() {
            return self.assumptions.exact_symbol_of(guard);
        }
        self.assumptions.owe_for(guard);
        (!guard.is_empty()).then(|| Symbol::of(guard))
    }

    fn symbol_of_fields(&self, id: ObjectId, depth: usize, walk: &mut Walk) -> Symbol {
        let object = &self.heap[id];
        let mut fields: Vec<_> = object.fields.iter().take(walk.parts_left + 1).collect();
        fields.sort_unstable_by_key(|(key, _)| *key);
        let mut symbol = Symbol::of(("object", object.rest.as_ref().map(|rest| rest.symbol)));
        for (key, field) in fields {
            symbol = Symbol::strict((symbol, key, self.symbol_within(&field.val, depth, walk)));
        }
        symbol
    }

    fn symbol_of_node(&mut self, node: &Val, walk: &mut Walk) -> Symbol {
        match &node.kind {
            V::Object(id) => {
                let class = self.heap[*id].class.as_ref().map(|class| {
                    walk.defer(
                        Node::Class(class.scope),
                        &Val::new(V::Class(Rc::clone(class)), &node.span),
                    )
                });
                Symbol::of((self.symbol_of_fields(*id, MAX_DEPTH, walk), class))
            }
            // Within one version, code is told apart by where it is and what scope it sees.
            V::Function(closure) if !self.has_counterpart() => {
                let this = closure
                    .this
                    .as_ref()
                    .map(|this| self.symbol_within(this, MAX_DEPTH, walk));
                Symbol::of((closure.function.range, closure.scope, this))
            }
            V::Class(class) if !self.has_counterpart() => Symbol::of(class.scope),
            V::Module(id) if !self.has_counterpart() => Symbol::of(id),
            V::Function(closure) => self.symbol_of_function(closure, walk),
            V::Class(class) => self.symbol_of_class(class, walk),
            V::Module(id) => {
                let mut exports: Vec<(Name, Val)> = self.exported_values(*id, &node.span);
                exports.sort_by(|a, b| a.0.cmp(&b.0));
                let symbols: Vec<_> = exports
                    .iter()
                    .map(|(name, val)| (name, self.symbol_within(val, MAX_DEPTH, walk)))
                    .collect();
                Symbol::of(symbols)
            }
            // Which settings are read cannot be told without following the code that gets it.
            V::Config(namespace) => {
                let settings = config::all_settings(self, namespace.as_deref(), &node.span);
                Symbol::of((namespace, self.symbol_within(&settings, MAX_DEPTH, walk)))
            }
            _ => Symbol::unique(),
        }
    }

    fn symbol_of_function(&mut self, closure: &Closure, walk: &mut Walk) -> Symbol {
        let outline = closure.function.outline(&closure.module.file);
        let captured = self.captured_by(closure);
        Symbol::of((outline.symbol, self.symbol_of_captured(&captured, walk)))
    }

    fn symbol_of_class(&mut self, class: &Class, walk: &mut Walk) -> Symbol {
        let outline = class.definition.outline(&class.module.file);
        let captured = self.captured(&class.module, class.scope, None, &outline.captures);
        let statics = self.symbol_of_fields(class.statics, MAX_DEPTH, walk);
        Symbol::of((
            outline.symbol,
            statics,
            self.symbol_of_captured(&captured, walk),
        ))
    }

    fn symbol_of_captured(&self, captured: &[Val], walk: &mut Walk) -> Symbol {
        let mut symbol = Symbol::of("captured");
        for val in captured {
            symbol = Symbol::of((symbol, self.symbol_within(val, MAX_DEPTH, walk)));
            // A resource is known by its address, but code can read whatever else a component holds.
            if let V::Object(id) = val.kind
                && self.heap[id].class.is_some()
            {
                symbol = Symbol::of((symbol, walk.defer(Node::Instance(id), val)));
            }
        }
        symbol
    }
}
