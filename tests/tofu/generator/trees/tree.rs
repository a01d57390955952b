//! A tree as data.

use std::collections::BTreeMap;

use super::super::root::{Attribute, Kind};

// Positions in `Tree::modules`. A module calls only later ones.
pub const ROOT: usize = 0;
pub const APP: usize = 1;
/// Its callers pass it a second configuration of the random provider.
pub const STORE: usize = 2;
/// It lies outside the root's folder.
pub const BASE: usize = 3;
/// It has no resources.
pub const NAMES: usize = 4;
/// It has its own provider block.
pub const LEGACY: usize = 5;

#[derive(Clone)]
pub struct Tree {
    pub(super) modules: Vec<Module>,
    /// By file and variable, in JSON, which is also HCL.
    pub(super) variable_files: BTreeMap<&'static str, BTreeMap<&'static str, &'static str>>,
}

/// All have the same variables and outputs, so that a block can pass from one to another.
#[derive(Clone)]
pub struct Module {
    pub folder: &'static str,
    pub is_on_disk: bool,
    pub default_tier: &'static str,
    pub is_tier_nullable: bool,
    pub default_owner: &'static str,
    pub default_keys: &'static str,
    pub note: &'static str,
    pub greeting: &'static str,
    pub has_provider_block: bool,
    /// Each refers only to earlier ones.
    pub blocks: Vec<Block>,
    /// The one exception: a call, and the later call whose output it takes as `peer`.
    pub feedback: Option<(usize, usize)>,
    pub outputs: [Value; 2],
    /// `moved`, `removed` and `import` blocks.
    pub history: Vec<String>,
}

#[derive(Clone)]
pub struct Block {
    /// Stays when the block is renamed or moved.
    pub id: usize,
    pub label: String,
    pub repetition: Repetition,
    pub value: Value,
    pub depends_on: Option<usize>,
    /// A resource takes its module's second provider, and a call passes that on as the default.
    pub has_alias: bool,
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    Resource(Resource),
    Call(Call),
}

#[derive(Clone)]
pub struct Resource {
    pub kind: Kind,
    pub trigger: Option<usize>,
    pub prevents_destroy: bool,
    pub creates_first: bool,
}

#[derive(Clone)]
pub struct Call {
    pub module: usize,
    /// Besides `name`, which is the block's value. That also stands in place of `@`.
    pub arguments: BTreeMap<&'static str, &'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    Single,
    Count(usize),
    CountOfKeys,
    IfEnabled,
    EachWord(&'static [&'static str]),
    EachKey,
    /// Over the `keys` output of this call.
    EachKeyOf(usize),
}

#[derive(Clone)]
pub struct Value {
    pub source: Source,
    pub wrapper: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The block has no argument for it.
    Nothing,
    Word(&'static str),
    Setting(&'static str),
    /// What the instance's key selects.
    Key,
    /// Nothing refers to a block that has it, so feedback makes no cycle.
    Peer,
    Output {
        block: usize,
        attribute: Attribute,
        /// Of all instances, or of the first.
        is_of_all: bool,
    },
}

impl From<Source> for Value {
    fn from(source: Source) -> Self {
        Self {
            source,
            wrapper: None,
        }
    }
}

impl Repetition {
    pub fn is_by_key(self) -> bool {
        matches!(self, Self::EachWord(_) | Self::EachKey | Self::EachKeyOf(_))
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::Single | Self::Count(_) | Self::EachWord(_))
    }

    /// As they follow an address. Unless it is literal, they are only the usual ones.
    pub fn keys(self) -> Vec<String> {
        let indexes = |count: usize| (0..count).map(|index| format!("[{index}]")).collect();
        let quoted = |keys: &[&str]| keys.iter().map(|key| format!("[\"{key}\"]")).collect();
        match self {
            Self::Single => vec![String::new()],
            Self::Count(count) => indexes(count),
            Self::CountOfKeys => indexes(2),
            Self::IfEnabled => indexes(1),
            Self::EachWord(words) => quoted(words),
            Self::EachKey | Self::EachKeyOf(_) => quoted(&["one", "two"]),
        }
    }
}

impl Block {
    pub fn address(&self) -> String {
        match &self.body {
            Body::Call(_) => format!("module.{}", self.label),
            Body::Resource(resource) if resource.kind == Kind::Lookup => {
                format!("data.{}.{}", resource.kind.token(), self.label)
            }
            Body::Resource(resource) => format!("{}.{}", resource.kind.token(), self.label),
        }
    }

    pub fn callee(&self) -> Option<usize> {
        match &self.body {
            Body::Call(call) => Some(call.module),
            Body::Resource(_) => None,
        }
    }

    pub fn is_call(&self) -> bool {
        self.callee().is_some()
    }

    pub fn is_lookup(&self) -> bool {
        matches!(&self.body, Body::Resource(resource) if resource.kind == Kind::Lookup)
    }

    pub fn is_managed(&self) -> bool {
        !self.is_call() && !self.is_lookup()
    }
}

impl Module {
    pub fn block(&self, id: usize) -> Option<&Block> {
        self.blocks.iter().find(|block| block.id == id)
    }

    pub fn positions(&self, fits: impl Fn(&Block) -> bool) -> Vec<usize> {
        let all = 0..self.blocks.len();
        all.filter(|at| fits(&self.blocks[*at])).collect()
    }
}

impl Tree {
    /// The root, and the modules that calls lead to.
    pub(super) fn reached(&self) -> Vec<usize> {
        let mut reached = vec![ROOT];
        for (at, module) in self.modules.iter().enumerate() {
            if reached.contains(&at) {
                reached.extend(module.blocks.iter().filter_map(Block::callee));
            }
        }
        reached.sort_unstable();
        reached.dedup();
        reached
    }

    pub(super) fn delete_uncalled_folders(&mut self) {
        let reached = self.reached();
        for (at, module) in self.modules.iter_mut().enumerate() {
            module.is_on_disk = reached.contains(&at);
        }
    }

    pub(super) fn unused_id(&self) -> usize {
        let blocks = self.modules.iter().flat_map(|module| &module.blocks);
        blocks.map(|block| block.id + 1).max().unwrap_or(0)
    }

    pub(super) fn is_valid(&self) -> bool {
        for caller in self.reached() {
            for block in &self.modules[caller].blocks {
                let Some(callee) = block.callee() else {
                    continue;
                };
                if caller >= BASE || callee <= caller || !self.modules[callee].is_on_disk {
                    return false;
                }
                // A provider block rules these out, for every call on the way to it.
                let is_plain = block.repetition == Repetition::Single
                    && block.depends_on.is_none()
                    && !block.has_alias;
                if callee == LEGACY && !(caller == ROOT && is_plain) {
                    return false;
                }
            }
        }
        self.modules[NAMES].blocks.is_empty()
    }
}
