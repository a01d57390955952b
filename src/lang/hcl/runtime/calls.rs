//! Module calls: their instances, and the outputs that those give.

use std::rc::Rc;
use std::sync::Arc;

use super::folder::Call;
use super::here::Here;
use super::{given, instances, members};
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::lang::hcl::lower::Expansion;
use crate::model::{Address, FollowedCall, Instance, Key, Name, Origin, Symbol, Unknown};
use crate::source::Span;

pub struct Expanded {
    by: Option<Expansion>,
    /// Each entry holds the key, and the conditions under which the instance exists.
    pub instances: Vec<(Entry, usize)>,
}

/// The instances of a call that is followed. `None` also while they are being worked out.
pub fn expand(machine: &mut Machine<'_>, here: &Here, label: &str) -> Option<Rc<Expanded>> {
    let (label, &node) = here.tree().0[here.node()].children.get_key_value(label)?;
    let caller = here.instance();
    if let Some(known) = caller.expanded.borrow().get(label) {
        return known.clone();
    }
    let call = here.folder().calls.get(label)?;
    let (file, at) = call.last(|call| Some(call.at))?;
    let span = file.file.span(at);
    caller.expanded.borrow_mut().insert(Arc::clone(label), None);
    let expanded = here.enter(machine, |machine| {
        machine.with_own_budget(&span, |machine| {
            let (by, entries) = entries_of(machine, here, call, &span);
            let mut instances = Vec::new();
            for entry in entries {
                if !machine.spend(1) {
                    break;
                }
                instances.push(machine.with_entry(&entry, |machine, iterator| {
                    let (key, index) = open(machine, here, (label, node), by, iterator, &span);
                    (
                        Entry {
                            val: key,
                            ..entry.clone()
                        },
                        index,
                    )
                }));
            }
            Rc::new(Expanded { by, instances })
        })
    });
    let mut known = caller.expanded.borrow_mut();
    known.insert(Arc::clone(label), Some(Rc::clone(&expanded)));
    Some(expanded)
}

/// Each holds what `count` or `each` stands for in one instance.
fn entries_of(
    machine: &mut Machine<'_>,
    here: &Here,
    call: &Call,
    span: &Span,
) -> (Option<Expansion>, Vec<Entry>) {
    let Some((file, (by, source))) = call.last(|call| call.expansion.as_ref()) else {
        return (None, vec![Entry::certain(Val::undefined(span))]);
    };
    let source = machine.at(&here.instance().place, file, |machine| {
        machine.eval(&source.value)
    });
    let entries = match by {
        Expansion::Count | Expansion::Enabled => instances::counters(machine, &source, span),
        Expansion::ForEach => instances::keyed_entries(machine, &source, true, span),
    };
    (Some(*by), entries)
}

/// Gives the key and the index of the new instance.
fn open(
    machine: &mut Machine<'_>,
    here: &Here,
    (label, node): (&Arc<str>, usize),
    by: Option<Expansion>,
    iterator: Val,
    span: &Span,
) -> (Val, usize) {
    let (name, field) = match by {
        Some(Expansion::ForEach) => ("each", "key"),
        _ => ("count", "index"),
    };
    let key = machine.field(&iterator, field);
    let frozen = machine.freeze(&key);
    let instance = Instance {
        label: Arc::clone(label),
        key: match by {
            Some(Expansion::Count) => Some(Key::index(&frozen)),
            Some(Expansion::ForEach) => Some(Key::Text(Name::of(&frozen))),
            Some(Expansion::Enabled) | None => None,
        },
    };
    let inside = machine.here().inside_call(instance, span.clone());
    if let Some(address) = Address::of_call(inside.calls()) {
        let is_certain = inside.is_certain();
        let tree = here.tree();
        let passed = tree
            .call_of(node)
            .map_or(&[][..], |(_, call)| call.providers());
        let providers = passed.iter().map(|(inner, _)| tree.qualified(node, inner));
        machine.registry.add_call(FollowedCall {
            address,
            providers: providers.collect(),
            is_certain,
        });
    }
    let arguments = machine.here_with(name, iterator);
    (
        key,
        here.open_called(machine, node, &inside, arguments).index,
    )
}

/// Every instance of a module, in all the instances of its callers.
pub fn instances_of(machine: &mut Machine<'_>, here: &Here, node: usize) -> Vec<Here> {
    let mut found = vec![here.other(0)];
    for label in &here.tree().0[node].labels {
        for caller in std::mem::take(&mut found) {
            let expanded = expand(machine, &caller, label);
            let instances = expanded.iter().flat_map(|expanded| &expanded.instances);
            found.extend(instances.map(|(_, index)| here.other(*index)));
        }
    }
    machine.spend(found.len());
    found
}

/// Takes `module.label`, the one output that will be read or else null, and perhaps a key.
pub fn outputs(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let span = &args.span;
    let (name, wanted) = (machine.arg(args, 0), machine.arg(args, 1));
    let (name, wanted) = (name.as_str()?, wanted.as_str().map(|name| &**name));
    let key = args.vals().nth(2).map(|key| given::value(machine, key));
    let (_, label) = name.split_once('.')?;
    let here =
        Here::of(machine).filter(|here| here.tree().0[here.node()].children.contains_key(label));
    let all = match &here {
        None => machine.read(name, span),
        Some(here) => {
            let Some(expanded) = expand(machine, here, label) else {
                return Some(Val::unknown(name, Origin::Cycle, span));
            };
            if let Some(index) = key.as_ref().and_then(|key| expanded.with_key(key)) {
                return Some(outputs_of(machine, &here.other(index), wanted, span));
            }
            gathered(machine, here, &expanded, wanted, span)
        }
    };
    Some(match key {
        Some(key) => members::get(machine, &all, &key, span),
        None => all,
    })
}

impl Expanded {
    /// The instance that is sure to have this key.
    fn with_key(&self, key: &Val) -> Option<usize> {
        let key = key.as_key()?;
        let position = match self.by? {
            Expansion::Count => key.parse().ok()?,
            // The keys are sorted, unless they come from several alternatives.
            Expansion::ForEach => self
                .instances
                .partition_point(|(entry, _)| entry.val.as_str() < Some(&key)),
            Expansion::Enabled => return None,
        };
        let (entry, index) = self.instances.get(position)?;
        (entry.is_certain() && entry.val.as_key() == Some(key)).then_some(*index)
    }
}

/// What the call's name stands for: the outputs of its only instance, or of each.
fn gathered(
    machine: &mut Machine<'_>,
    here: &Here,
    expanded: &Expanded,
    wanted: Option<&str>,
    span: &Span,
) -> Val {
    let mut entries = Vec::new();
    for (entry, index) in &expanded.instances {
        let val = outputs_of(machine, &here.other(*index), wanted, span);
        entries.push(Entry {
            val,
            ..entry.clone()
        });
    }
    match expanded.by {
        Some(Expansion::Count) => machine.new_list(entries, true, span),
        Some(Expansion::ForEach) => {
            let by_key = machine.new_object([], span);
            for (entry, (key, _)) in entries.iter().zip(&expanded.instances) {
                machine.with_entry(entry, |machine, val| {
                    machine.set_member(&by_key, &key.val, &val)
                });
            }
            by_key
        }
        Some(Expansion::Enabled) | None => match entries.pop() {
            Some(only) if only.is_certain() => only.val,
            Some(only) => machine.choose(only.when, only.val, Val::new(V::Null, span)),
            None => Val::new(V::Null, span),
        },
    }
}

fn outputs_of(machine: &mut Machine<'_>, called: &Here, wanted: Option<&str>, span: &Span) -> Val {
    let folder = called.folder();
    let names: Vec<String> = match wanted {
        Some(wanted) => vec![format!("output.{wanted}")],
        None => {
            let declared = folder.facts().flat_map(|facts| &facts.outputs);
            declared.map(|(name, _)| name.clone()).collect()
        }
    };
    machine.spend(names.len());
    let mut fields = Vec::new();
    for name in &names {
        let val = called.enter(machine, |machine| machine.read_if_declared(name, span));
        fields.extend(val.map(|val| (name.trim_start_matches("output."), val)));
    }
    let outputs = machine.new_object(fields, span);
    if !folder.is_all_read()
        && let V::Object(id) = outputs.kind
    {
        let symbol = Symbol::of(("outputs", called.instance().place.calls()));
        let origin = Origin::Unparsed;
        machine.heap.set_rest(id, Some(Unknown { symbol, origin }));
    }
    outputs
}

/// What the call gives a variable of its module. `None` if it does not set it.
pub fn argument(machine: &mut Machine<'_>, here: &Here, name: &str) -> Option<Val> {
    let (_, call) = here.tree().call_of(here.node())?;
    let ((_, place), (file, argument)) = here.caller().zip(call.argument(name))?;
    Some(machine.at(&place, file, |machine| machine.eval(&argument.value)))
}
