//! Puts in what aliases and merge keys stand for, as a full YAML decoder does.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Data, DataKind, Entry};
use crate::model::Problem;
use crate::source::{Range, SourceFile};
use crate::syntax::{self, Grammar, MAX_NESTING, children, range};

/// A few aliases can stand for gigabytes.
const MAX_COPIED_NODES: usize = 100_000;

pub fn read_expanded(file: &Arc<SourceFile>) -> Result<Data, Problem> {
    let mut data = super::read_data(file)?;
    if data.first_alias().is_none() && !file.text.contains("<<") {
        return Ok(data);
    }
    let mut expansion = Expansion {
        file,
        names: FxHashMap::default(),
        anchored: FxHashMap::default(),
        nodes_left: MAX_COPIED_NODES,
    };
    syntax::walk(syntax::parse(file, Grammar::Yaml)?.root_node(), |node| {
        if node.kind() == "anchor"
            && let Some(content) = node.parent().and_then(|parent| children(parent).pop())
        {
            let name = file.slice(range(node)).trim_start_matches('&');
            expansion.names.insert(range(content), name);
        }
        true
    });
    expansion.expand(&mut data)?;
    Ok(data)
}

struct Expansion<'f> {
    file: &'f Arc<SourceFile>,
    /// The anchor of each value that has one.
    names: FxHashMap<Range, &'f str>,
    anchored: FxHashMap<&'f str, Data>,
    nodes_left: usize,
}

/// How many nodes it has, and how deep they go.
fn measure(data: &Data) -> (usize, usize) {
    let inner = data
        .items()
        .iter()
        .chain(data.entries().iter().map(|entry| &entry.value));
    inner
        .map(measure)
        .fold((1, 1), |(nodes, depth), (more, below)| {
            (nodes + more, depth.max(below + 1))
        })
}

impl Expansion<'_> {
    fn expand(&mut self, data: &mut Data) -> Result<(), Problem> {
        let at = data.range;
        match &mut data.kind {
            DataKind::Alias => {
                let name = self.file.slice(at).trim_start_matches('*');
                let found = self.anchored.get(name).cloned();
                *data = found.ok_or_else(|| {
                    Problem::new(self.file.span(at), "an alias has no anchor before it")
                })?;
                return self.charge(data, at);
            }
            DataKind::List(items) => items.iter_mut().try_for_each(|item| self.expand(item))?,
            DataKind::Map(entries) => {
                entries
                    .iter_mut()
                    .try_for_each(|entry| self.expand(&mut entry.value))?;
                merge(entries);
            }
            DataKind::Null | DataKind::Scalar(_) | DataKind::Opaque => {}
        }
        if let Some(name) = self.names.get(&at).copied() {
            self.charge(data, at)?;
            self.anchored.insert(name, data.clone());
        }
        Ok(())
    }

    fn charge(&mut self, copied: &Data, at: Range) -> Result<(), Problem> {
        let (nodes, depth) = measure(copied);
        if depth > MAX_NESTING {
            return Err(syntax::too_deep(self.file, at));
        }
        let cause = || format!("its aliases stand for more than {MAX_COPIED_NODES} values");
        self.nodes_left = self
            .nodes_left
            .checked_sub(nodes)
            .ok_or_else(|| Problem::new(self.file.span(at), cause()))?;
        Ok(())
    }
}

/// A mapping's own keys win, and then those of the earlier mapping.
fn merge(entries: &mut Vec<Entry>) {
    let Some(at) = entries.iter().position(|entry| &*entry.key == "<<") else {
        return;
    };
    let merged = entries.remove(at).value;
    let mut keys: FxHashSet<Arc<str>> =
        entries.iter().map(|entry| Arc::clone(&entry.key)).collect();
    for source in [&merged].into_iter().chain(merged.items()) {
        let new = source
            .entries()
            .iter()
            .filter(|entry| keys.insert(Arc::clone(&entry.key)));
        entries.extend(new.cloned());
    }
}
