//! The instances of the modules in a tree, and the one in which code is running.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::calls::Expanded;
use super::folder::Folder;
use super::tree::Tree;
use super::values::Values;
use crate::eval::{Machine, Place};
use crate::model::{Reference, Target};

/// Each instance earns the budget of its source again, until this much source is paid for.
const MAX_GRANTED_BYTES: usize = 8 << 20;
/// An instance takes memory, even of a module that declares nothing.
const STEPS_PER_INSTANCE: usize = 50;

/// What all the modules of a root share.
pub struct Root {
    pub tree: Tree,
    pub values: Values,
    /// By the hash of the symbol that stands for each in a text.
    pub references_in_text: RefCell<FxHashMap<Target, Reference>>,
    instances: RefCell<Vec<Rc<ModuleInstance>>>,
    granted_bytes: Cell<usize>,
}

pub struct ModuleInstance {
    pub node: usize,
    pub place: Place,
    /// The calling instance, and the place in it at which the arguments are evaluated.
    caller: Option<(usize, Place)>,
    /// By label. `None` while the call's `count` or `for_each` is being evaluated.
    pub expanded: RefCell<FxHashMap<Arc<str>, Option<Rc<Expanded>>>>,
    /// The resources that the `depends_on` of the calls which lead here stand for.
    pub awaited: OnceCell<Vec<usize>>,
    pub is_declared: Cell<bool>,
}

/// The context of every scope.
#[derive(Clone)]
pub struct Here {
    pub root: Rc<Root>,
    pub index: usize,
}

impl Here {
    /// `None` in a Terragrunt file.
    pub fn of(machine: &Machine<'_>) -> Option<Self> {
        machine.context::<Self>().map(Rc::unwrap_or_clone)
    }

    pub fn open_root(machine: &mut Machine<'_>, tree: Tree, values: Values) -> Self {
        let root = Rc::new(Root {
            tree,
            values,
            references_in_text: RefCell::default(),
            instances: RefCell::default(),
            granted_bytes: Cell::new(0),
        });
        let place = machine.here();
        Self::open(machine, root, Tree::ROOT, &place, None)
    }

    /// For a module that this one calls, with the arguments at `arguments`.
    pub fn open_called(
        &self,
        machine: &mut Machine<'_>,
        node: usize,
        inside: &Place,
        arguments: Place,
    ) -> Self {
        let files = &self.root.tree.0[node].folder.lowered;
        let bytes: usize = files.iter().map(|module| module.file.text.len()).sum();
        let names: usize = files.iter().map(|module| module.body.len()).sum();
        let granted = self.root.granted_bytes.get() + bytes;
        if granted <= MAX_GRANTED_BYTES {
            self.root.granted_bytes.set(granted);
            machine.grant_for(bytes);
        }
        machine.spend(STEPS_PER_INSTANCE + names);
        let caller = Some((self.index, arguments));
        Self::open(machine, Rc::clone(&self.root), node, inside, caller)
    }

    fn open(
        machine: &mut Machine<'_>,
        root: Rc<Root>,
        node: usize,
        around: &Place,
        caller: Option<(usize, Place)>,
    ) -> Self {
        let index = root.instances.borrow().len();
        let here = Self { root, index };
        let scope = machine.open_shared_scope(Rc::new(here.clone()));
        here.root
            .instances
            .borrow_mut()
            .push(Rc::new(ModuleInstance {
                node,
                place: around.in_scope(scope),
                caller,
                expanded: RefCell::default(),
                awaited: OnceCell::new(),
                is_declared: Cell::new(false),
            }));
        for module in &here.folder().lowered {
            machine.in_frame(module, scope, |machine| machine.hoist(&module.body));
        }
        here
    }

    pub fn instance(&self) -> Rc<ModuleInstance> {
        Rc::clone(&self.root.instances.borrow()[self.index])
    }

    pub fn other(&self, index: usize) -> Self {
        Self {
            root: Rc::clone(&self.root),
            index,
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.root.tree
    }

    pub fn node(&self) -> usize {
        self.root.instances.borrow()[self.index].node
    }

    pub fn folder(&self) -> &Folder {
        &self.root.tree.0[self.node()].folder
    }

    /// The calling instance, and the place of the arguments.
    pub fn caller(&self) -> Option<(Self, Place)> {
        let (index, place) = self.instance().caller.clone()?;
        Some((self.other(index), place))
    }

    /// This instance, or the one among its callers that is of this module.
    pub fn ancestor(&self, node: usize) -> Option<Self> {
        let mut callers =
            std::iter::successors(Some(self.clone()), |inner| Some(inner.caller()?.0));
        callers.find(|caller| caller.node() == node)
    }

    /// Runs `body` with this instance's names in sight.
    pub fn enter<T>(
        &self,
        machine: &mut Machine<'_>,
        body: impl FnOnce(&mut Machine<'_>) -> T,
    ) -> T {
        let module = Arc::clone(machine.module());
        machine.at(&self.instance().place, &module, body)
    }
}
