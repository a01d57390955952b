//! Where a piece of code stands: at the top of the program, or in a component's constructor.

use std::collections::BTreeSet;

use crate::stacks::program::{Declaration, Expression, Id, Program};

pub struct Scope<'a> {
    pub program: &'a Program,
    /// The component whose constructor this is.
    pub owner: Option<&'a Declaration>,
    /// The variables from outside that the constructor has used, and so must be given.
    pub arguments: BTreeSet<String>,
    /// `this` or `self`.
    this: &'static str,
    /// What stands before an argument's name.
    given: &'static str,
}

impl<'a> Scope<'a> {
    pub fn new(
        program: &'a Program,
        owner: Option<&'a Declaration>,
        this: &'static str,
        given: &'static str,
    ) -> Self {
        Self {
            program,
            owner,
            arguments: BTreeSet::new(),
            this,
            given,
        }
    }

    /// A variable of the code around the component.
    pub fn outer(&mut self, variable: String) -> String {
        if self.owner.is_none() {
            return variable;
        }
        self.arguments.insert(variable.clone());
        format!("{}{variable}", self.given)
    }

    pub fn resource(&mut self, id: Id) -> String {
        let own = self.owner.map(|owner| owner.id);
        match self.program.owner_of(id) {
            _ if own == Some(id) => self.this.into(),
            Some(owner) if own == Some(owner.id) => format!("{}.r{id}", self.this),
            Some(owner) => format!("{}.r{id}", self.outer(format!("r{}", owner.id))),
            None => self.outer(format!("r{id}")),
        }
    }

    /// What follows the component's name, if the name starts with it.
    pub fn after_owner<'n>(&self, name: &'n [Expression]) -> Option<&'n [Expression]> {
        name.strip_prefix(&self.owner?.name[..])
    }
}
