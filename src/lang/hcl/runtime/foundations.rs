//! Where a root's state is, and where its providers come from.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::folder::{Folder, facts_of, provider_source};
use super::here::Here;
use crate::eval::Machine;
use crate::eval::files::reach;
use crate::lang::hcl::roots::is_local_source;
use crate::model::{Foundation, FoundationKind, Symbol};
use crate::source::Span;

/// Stands for the settings that say where the state is.
pub type Backend = (Symbol, Span);

/// `generated` is Terragrunt's. A root without blocks has nothing in a state.
pub fn note(machine: &mut Machine<'_>, root: &Here, generated: Option<Backend>) {
    if root.folder().facts().all(|facts| facts.blocks.is_empty()) {
        return;
    }
    if machine
        .request
        .deployment
        .is_some_and(|own| !own.is_library)
    {
        note_backend(machine, root, generated);
    }
    let mut seen = FxHashSet::default();
    for (index, node) in root.tree().0.iter().enumerate() {
        note_version(machine, root, index);
        if !seen.insert(&node.folder.path) {
            continue;
        }
        for (name, (source, span)) in provider_sources(&node.folder) {
            machine.registry.add_foundation(Foundation {
                kind: FoundationKind::ProviderSource(root.tree().qualified(index, name).into()),
                // OpenTofu's registry has HashiCorp's providers under both names.
                symbol: Symbol::of(source.replace("opentofu/", "hashicorp/")),
                span,
            });
        }
    }
}

/// The installed release may suit both constraints, and still not be the one that was deployed.
fn note_version(machine: &mut Machine<'_>, root: &Here, node: usize) {
    let Some((_, call)) = root.tree().call_of(node) else {
        return;
    };
    let Some((file, (source, at))) = call.last(|call| call.source.as_ref()) else {
        return;
    };
    if source
        .as_deref()
        .is_some_and(|source| !is_local_source(source))
    {
        let version = call.last(|call| call.version.as_deref());
        let address = root.tree().qualified(node, "");
        machine.registry.add_foundation(Foundation {
            kind: FoundationKind::ModuleVersion(address.trim_end_matches('.').into()),
            symbol: Symbol::of(version.map(|(_, version)| version.replace(' ', ""))),
            span: file.file.span(*at),
        });
    }
}

fn note_backend(machine: &mut Machine<'_>, root: &Here, mut backend: Option<Backend>) {
    let Some(first) = root.folder().lowered.first() else {
        return;
    };
    let generated = backend.clone();
    for module in &root.folder().lowered {
        if let Some(written) = facts_of(module).and_then(|facts| facts.backend.as_ref()) {
            let span = module.file.span(written.range);
            let symbol = machine.at(&root.instance().place, module, |machine| {
                let val = machine.with_own_budget(&span, |machine| machine.eval(written));
                machine.symbol(&val)
            });
            backend = Some(match &generated {
                Some((other, place)) => (Symbol::of((symbol, other)), place.clone()),
                None => (symbol, span),
            });
        }
    }
    let (mut symbol, span) = backend.unwrap_or((Symbol::of("local"), first.file.start()));
    for file in machine.request.loader.files.list(&root.folder().path) {
        if file.extension().is_some_and(|ending| ending == "tfbackend") {
            symbol = Symbol::of((symbol, reach::of_path(machine, &file)));
        }
    }
    let kind = FoundationKind::Backend;
    machine
        .registry
        .add_foundation(Foundation { kind, symbol, span });
}

/// By local name.
fn provider_sources(folder: &Folder) -> BTreeMap<&str, (String, Span)> {
    let mut sources = BTreeMap::new();
    let files = || {
        folder
            .lowered
            .iter()
            .filter_map(|module| Some((&module.file, facts_of(module)?)))
    };
    for (file, facts) in files() {
        for block in &facts.blocks {
            let name = block.name.token.split('_').next().unwrap_or_default();
            sources
                .entry(name)
                .or_insert_with(|| (provider_source(name, None), file.start()));
        }
    }
    for (file, facts) in files() {
        for required in &facts.providers {
            let source = provider_source(&required.local_name, required.source.as_deref());
            sources.insert(&required.local_name, (source, file.span(required.at)));
        }
    }
    sources
}
