//! The result of a data source, which a plan leaves unknown while something that it waits for has a change pending.

use super::graph::{Vertices, is_managed};
use super::here::Here;
use super::{calls, meta, named_files, providers, unknowns};
use crate::eval::{Args, Machine, V, Val, resources};
use crate::model::{Origin, Scalar, Source, Symbol, Unknown};
use crate::source::Span;

/// The arguments keep what they are given. Every other attribute is computed.
pub fn read(machine: &mut Machine<'_>, here: &Here, args: &Args) -> Option<Val> {
    let span = &args.span;
    let [name, token, provider, arguments, named, has_conditions] =
        [0, 1, 2, 3, 4, 5].map(|index| machine.arg(args, index));
    if !machine.wants_all_resources() {
        let unknown = (machine.symbol(&name), machine.symbol(&arguments));
        return Some(Val::unknown(unknown, Origin::DataSource, span));
    }
    let arguments = meta::overridable(machine, here, name.as_str()?, arguments);
    let named = machine.known_items(&named)?;
    let mut upstream = awaited_for(
        here,
        named.iter().filter_map(|name| Some(&**name.as_str()?)),
    );
    // One that checks a condition waits for all that it depends on, at any remove.
    if matches!(has_conditions.kind, V::Scalar(Scalar::Bool(true))) {
        upstream.insert((here.node(), name.as_str()?));
        upstream = here.tree().with_dependencies(upstream);
    }
    let mut awaited = resources_of(machine, here, &upstream, span);
    awaited.extend(awaited_by_calls(machine, here, span));
    let awaited = symbols_of(machine, awaited);
    let settings = providers::settings_of(machine, here, provider.as_str()?, span);
    let settings = settings.map(|settings| Symbol::of(machine.symbol(&settings)));
    let asked = unknowns::from_all_of(machine, "data", &[token, arguments.clone()], span);
    let files = named_files::symbols(machine, &arguments);
    let symbol = Symbol::strict((machine.symbol(&asked), settings, files, awaited));

    let id = machine.new_object_id();
    for (key, field) in machine.written_fields(&arguments) {
        if !field.val.is_nullish() {
            let given = as_given(machine, &field.val);
            machine.set_field(id, &key, &field.key_span, given);
        }
    }
    let origin = Origin::DataSource;
    machine.heap.set_rest(id, Some(Unknown { symbol, origin }));
    Some(Val::new(V::Object(id), span))
}

/// A provider may add to a map, and reorder a list.
fn as_given(machine: &mut Machine<'_>, val: &Val) -> Val {
    let origin = Origin::DataSource;
    match val.kind {
        V::Object(id) if machine.is_dictionary(val) && machine.heap[id].rest.is_none() => {
            let (copy, symbol) = (machine.copy_object(id), Symbol::of(machine.symbol(val)));
            machine
                .heap
                .set_rest(copy, Some(Unknown { symbol, origin }));
            Val::new(V::Object(copy), &val.span)
        }
        V::Object(_) | V::List(_) => machine.derive("given", [val], &val.span),
        _ => val.clone(),
    }
}

/// A resource stands for itself, and a module for all that it holds or depends on.
fn awaited_for<'t>(here: &'t Here, names: impl Iterator<Item = &'t str>) -> Vertices<'t> {
    let node = here.node();
    let vertices = names.map(|name| here.tree().vertex(node, name));
    let (own, called): (Vertices<'t>, _) = vertices.partition(|(at, _)| *at == node);
    let mut awaited = here.tree().with_dependencies(called);
    awaited.extend(own);
    awaited
}

/// For the `depends_on` of the calls that lead to the module, which reaches further than a block's own.
fn awaited_by_calls(machine: &mut Machine<'_>, here: &Here, span: &Span) -> Vec<usize> {
    let (tree, instance) = (here.tree(), here.instance());
    if let Some(known) = instance.awaited.get() {
        return known.clone();
    }
    let mut upstream = Vertices::default();
    for (caller, call) in tree
        .ancestors(here.node())
        .filter_map(|node| tree.call_of(node))
    {
        let named = call.depends_on().iter();
        upstream.extend(named.map(|name| tree.vertex(caller, name)));
    }
    let awaited = resources_of(machine, here, &tree.with_dependencies(upstream), span);
    instance.awaited.get_or_init(|| awaited).clone()
}

/// Of its own module only the same instance counts, and of any other every instance.
fn resources_of(
    machine: &mut Machine<'_>,
    here: &Here,
    blocks: &Vertices<'_>,
    span: &Span,
) -> Vec<usize> {
    machine.spend(blocks.len());
    let mut indexes = Vec::new();
    for &(node, name) in blocks.iter().filter(|(_, name)| is_managed(name)) {
        let modules = if node == here.node() {
            vec![here.clone()]
        } else {
            calls::instances_of(machine, here, node)
        };
        for module in modules {
            module.enter(machine, |machine| {
                if let Some(block) = machine.read_if_declared(name, span) {
                    indexes.extend(meta::instances_in(machine, &block));
                }
            });
        }
    }
    indexes
}

fn symbols_of(machine: &mut Machine<'_>, mut awaited: Vec<usize>) -> Vec<Symbol> {
    awaited.sort_unstable();
    awaited.dedup();
    machine.spend(awaited.len() / 4);
    let mut symbols = Vec::new();
    for index in awaited {
        let target = resources::resource_symbol(machine, index).as_target();
        symbols.push(Symbol::of_source(Source::Awaited(target), "awaited"));
    }
    symbols
}
