//! Where a root's state is, and where its providers come from.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::{Folder, facts_of, provider_source};
use crate::eval::Machine;
use crate::eval::files::reach;
use crate::ir::Module;
use crate::model::{Foundation, FoundationKind, Symbol};

/// Runs in the module's scope. One without blocks has nothing in a state.
pub fn note(machine: &mut Machine<'_>, folder: &Folder, path: &Path, first: &Module) {
    if folder.facts().all(|facts| facts.blocks.is_empty()) {
        return;
    }
    let mut sources = BTreeMap::new();
    for block in folder.facts().flat_map(|facts| &facts.blocks) {
        let name = block.name.token.split('_').next().unwrap_or_default();
        sources.insert(name, (provider_source(name, None), first.file.start()));
    }
    let (mut backend, mut place) = (None, first.file.start());
    for module in &folder.lowered {
        let Some(facts) = facts_of(module) else {
            continue;
        };
        for required in &facts.providers {
            let source = provider_source(&required.local_name, required.source.as_deref());
            sources.insert(
                &required.local_name,
                (source, module.file.span(required.at)),
            );
        }
        if let Some(written) = &facts.backend {
            let val = machine.eval(written);
            backend = Some(machine.symbol(&val));
            place = module.file.span(written.range);
        }
    }
    let mut symbol = Symbol::of(backend);
    for file in machine.request.loader.files.list(path) {
        if file.extension().is_some_and(|ending| ending == "tfbackend") {
            symbol = Symbol::of((symbol, reach::of_path(machine, &file)));
        }
    }
    if !machine.request.is_called_module {
        machine.registry.add_foundation(Foundation {
            kind: FoundationKind::Backend,
            symbol,
            span: place,
        });
    }
    for (name, (source, span)) in sources {
        machine.registry.add_foundation(Foundation {
            kind: FoundationKind::ProviderSource(name.into()),
            // OpenTofu's registry has HashiCorp's providers under both names.
            symbol: Symbol::of(source.replace("opentofu/", "hashicorp/")),
            span,
        });
    }
}
