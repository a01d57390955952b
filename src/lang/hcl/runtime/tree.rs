//! A root and the modules that it calls, as they are written: one node for each call, whatever its instances.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::folder::{Call, Folder};
use super::installed::Installed;
use crate::eval::Machine;
use crate::lang::hcl::roots::is_local_source;
use crate::model::{Address, Reason};
use crate::source::{Span, paths};

/// Modules that each call the next twice make a tree that doubles at every level.
const MAX_NODES: usize = 5_000;
const MAX_DEPTH: usize = 32;

pub struct Node {
    pub folder: Rc<Folder>,
    /// Of the calls that lead to it, outermost first.
    pub labels: Vec<Arc<str>>,
    pub parent: Option<usize>,
    /// The calls that are followed.
    pub children: FxHashMap<Arc<str>, usize>,
}

/// The root comes first.
pub struct Tree(pub Vec<Node>);

impl Tree {
    pub const ROOT: usize = 0;

    /// Follows no call unless a root is being deployed.
    pub fn load(machine: &mut Machine<'_>, root: Folder) -> Self {
        let mut tree = Self(vec![Node {
            folder: Rc::new(root),
            labels: Vec::new(),
            parent: None,
            children: FxHashMap::default(),
        }]);
        if machine.request.deployment.is_none() {
            return tree;
        }
        let mut loading = Loading::default();
        let mut next = 0;
        while let Some(node) = tree.0.get(next) {
            let folder = Rc::clone(&node.folder);
            for (label, call) in &folder.calls {
                let labels = [&tree.0[next].labels[..], &[Arc::clone(label)]].concat();
                if let Some(folder) = loading.called(machine, &tree, next, call, &labels) {
                    let child = tree.0.len();
                    tree.0[next].children.insert(Arc::clone(label), child);
                    tree.0.push(Node {
                        folder,
                        labels,
                        parent: Some(next),
                        children: FxHashMap::default(),
                    });
                }
            }
            next += 1;
        }
        tree
    }

    /// The calling module, and its block.
    pub fn call_of(&self, node: usize) -> Option<(usize, &Call)> {
        let (parent, label) = (self.0[node].parent?, self.0[node].labels.last()?);
        Some((parent, self.0[parent].folder.calls.get(label)?))
    }

    /// The module itself, and then each caller up to the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.0[*node].parent)
    }

    /// `path.module`. Local sources are joined as they are written, so a way that leaves the root and comes back stays.
    pub fn way_to(&self, node: usize, root: &Path) -> String {
        let folder = &self.0[node].folder.path;
        let mut written = String::new();
        for (_, call) in self.ancestors(node).filter_map(|node| self.call_of(node)) {
            let source = call.last(|call| call.source.as_ref()?.0.as_deref());
            written = format!("{}/{written}", source.map_or("", |(_, source)| source));
        }
        let written = paths::cleaned(&written);
        if !written.is_empty() && paths::join(root, &written) == *folder {
            return written;
        }
        paths::relative(folder, root)
    }

    /// The module that declares a resource.
    pub fn node_of(&self, address: &Address) -> Option<usize> {
        let mut calls = address.modules().iter();
        calls.try_fold(Self::ROOT, |node, call| {
            self.0[node].children.get(&call.label).copied()
        })
    }

    /// A name of a module, made one that no other module has.
    pub fn qualified(&self, node: usize, name: &str) -> String {
        let mut qualified = String::new();
        for label in &self.0[node].labels {
            qualified += &format!("{}.{label}.", Address::MODULE);
        }
        qualified + name
    }
}

#[derive(Default)]
struct Loading {
    folders: FxHashMap<PathBuf, Rc<Folder>>,
    installed: OnceCell<Installed>,
}

impl Loading {
    /// `None` for a call that cannot be followed.
    fn called(
        &mut self,
        machine: &mut Machine<'_>,
        tree: &Tree,
        caller: usize,
        call: &Call,
        labels: &[Arc<str>],
    ) -> Option<Rc<Folder>> {
        let (file, (source, at)) = call.last(|call| call.source.as_ref())?;
        let (source, at) = (source.as_deref()?, file.file.span(*at));
        let is_local = is_local_source(source);
        let path = if is_local {
            paths::join(&tree.0[caller].folder.path, source)
        } else {
            let version = call.last(|call| call.version.as_deref());
            let installed = self.installed.get_or_init(|| Installed::read(machine));
            installed.folder_of(labels, source, version.map(|(_, version)| version))?
        };
        let real = |path: &Path| {
            let files = &machine.request.loader.files;
            files.follow_links(path).unwrap_or_else(|| path.to_owned())
        };
        let path = real(&path);
        // Only the root's own path may still have a link in it.
        let mut callers = tree.ancestors(caller).map(|node| &tree.0[node].folder.path);
        if callers.any(|folder| *folder == path) || real(&tree.0[0].folder.path) == path {
            return unread(machine, at, Reason::ModuleCycle(source.into()));
        }
        if tree.0.len() >= MAX_NODES || labels.len() > MAX_DEPTH {
            return unread(machine, at, Reason::TooManyCalls);
        }
        let folder = self.folders.entry(path).or_insert_with_key(|path| {
            machine.registry.note_module_folder(path);
            Rc::new(Folder::load(machine, path, None))
        });
        if !folder.is_empty() {
            return Some(Rc::clone(folder));
        }
        machine.registry.note_data_file(&folder.path);
        if is_local && !is_in_submodule(machine, &folder.path) {
            return unread(machine, at, Reason::MissingModule(source.into()));
        }
        None
    }
}

/// A git submodule that is not checked out is like a module that is not installed.
fn is_in_submodule(machine: &Machine<'_>, folder: &Path) -> bool {
    for above in folder.ancestors().skip(1) {
        let Ok(list) = machine
            .request
            .loader
            .files
            .source(&above.join(".gitmodules"))
        else {
            continue;
        };
        let settings = list.text.lines().filter_map(|line| line.split_once('='));
        let mut submodules = settings.filter(|(key, _)| key.trim() == "path");
        return submodules.any(|(_, path)| {
            let submodule = paths::join(above, path.trim());
            folder.starts_with(&submodule)
                && machine.request.loader.files.list(&submodule).is_empty()
        });
    }
    false
}

fn unread(machine: &mut Machine<'_>, at: Span, reason: Reason) -> Option<Rc<Folder>> {
    machine.registry.note_unread_module(at, reason);
    None
}
