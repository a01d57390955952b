//! Tells a variable from a member of the class around it, and both from what only the runtime can find.

use rustc_hash::FxHashMap;

use super::{Local, Lowering, builtin};
use crate::ir::{Expr, ExprKind, Name, Pattern};
use crate::lang::typed::classes::facts::Lookup;
use crate::lang::typed::classes::{MEMBER_NAME, Type};
use crate::source::Range;

/// The field of the object that a variable which is passed by reference is kept in.
pub const CELL: &str = "cell value";

#[derive(Default)]
pub(super) struct Enclosing<'t> {
    pub qualified: String,
    /// Each with whether it is static.
    pub values: FxHashMap<&'t str, (bool, Type)>,
    /// With whether all of that name are static, and the types of the parameters if there is only one.
    pub methods: FxHashMap<&'t str, (bool, Vec<Type>)>,
    pub type_parameters: Vec<&'t str>,
    /// It may have members that this declaration does not show.
    pub may_inherit: bool,
    pub is_enum: bool,
}

fn this(at: Range) -> Expr {
    Expr::new(ExprKind::This, at)
}

impl<'t> Lowering<'t> {
    pub fn in_scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(FxHashMap::default());
        let lowered = lower(self);
        self.scopes.pop();
        lowered
    }

    pub fn declare(&mut self, name: &'t str, written: Type) -> Pattern {
        self.declare_as(name, written, false)
    }

    pub(super) fn declare_as(&mut self, name: &'t str, written: Type, is_cell: bool) -> Pattern {
        let name = name.trim_start_matches('@');
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name, Local { written, is_cell });
        }
        Pattern::Name(name.into())
    }

    /// For a variable that an expression declares, and then assigns to.
    pub fn declare_early(&mut self, name: &'t str, written: Type) -> Pattern {
        self.frame.locals.push(name.trim_start_matches('@').into());
        self.declare(name, written)
    }

    pub fn temporary(&mut self) -> Name {
        self.temporaries += 1;
        let name: Name = format!("temporary {}", self.temporaries).into();
        self.frame.locals.push(name.clone());
        name
    }

    fn local(&self, name: &str) -> Option<&Local> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.local(name).is_some()
    }

    /// The qualified name of the type or the namespace around this place.
    pub fn scope(&self) -> &str {
        self.enclosing
            .last()
            .map_or(&self.namespace, |around| &around.qualified)
    }

    fn is_type_parameter(&self, name: &str) -> bool {
        self.type_parameters.contains(&name)
            || self
                .enclosing
                .iter()
                .any(|around| around.type_parameters.contains(&name))
    }

    pub fn type_value(&self, written: &Type, at: Range) -> Expr {
        match written.core() {
            Type::Named(name) if self.is_type_parameter(name) => Expr::skipped(at),
            _ => written.to_value(self.scope(), at),
        }
    }

    /// That of a variable or a field, if it is written.
    pub fn type_of(&self, name: &str) -> Type {
        let field = || {
            self.enclosing
                .iter()
                .rev()
                .find_map(|around| around.values.get(name))
                .map(|(_, written)| written)
        };
        self.local(name)
            .map(|local| &local.written)
            .or_else(field)
            .cloned()
            .unwrap_or_default()
    }

    /// For a method of the class around this place that has no overloads.
    pub fn parameter_types(&self, method: &str) -> Vec<Type> {
        let own = self
            .enclosing
            .iter()
            .rev()
            .find_map(|around| around.methods.get(method));
        own.map(|(_, types)| types.clone()).unwrap_or_default()
    }

    /// A member of an enum is its name, and its fields are kept apart.
    pub fn this(&self, at: Range) -> Expr {
        if self.enclosing.last().is_some_and(|around| around.is_enum) {
            return this(at).member(Expr::string(MEMBER_NAME, at), at);
        }
        this(at)
    }

    pub(super) fn own_class(&self, at: Range) -> Expr {
        Lookup::Exact.of("", self.scope(), at)
    }

    /// What a member belongs to, if a class around this place declares it.
    fn declared_holder(&self, name: &str, is_called: bool, at: Range) -> Option<Expr> {
        for (depth, around) in self.enclosing.iter().rev().enumerate() {
            let [value, method] = [
                around.values.get(name).map(|own| own.0),
                around.methods.get(name).map(|own| own.0),
            ];
            // A method's name gives a function only where no type can be meant.
            let as_value = || value.or(method.filter(|_| self.habits.has_delegates));
            let Some(is_static) = (if is_called {
                method.or(value.filter(|_| self.habits.has_delegates))
            } else {
                as_value()
            }) else {
                continue;
            };
            return Some(match depth {
                _ if is_static => Lookup::Exact.of("", &around.qualified, at),
                0 if !self.frame.is_static => this(at),
                _ if self.frame.is_static && method.is_some() => {
                    Lookup::Exact.of("", &around.qualified, at)
                }
                _ => super::unfollowed("an inner class's use of the instance around it", at),
            });
        }
        None
    }

    fn may_inherit(&self, name: &str) -> bool {
        self.enclosing
            .last()
            .is_some_and(|around| around.may_inherit || name == "Urn")
    }

    fn instance_or_class(&self, at: Range) -> Expr {
        match self.enclosing.last() {
            None => super::null(at),
            Some(_) if self.frame.is_static => self.own_class(at),
            Some(_) => this(at),
        }
    }

    /// What a method or a field that is named without a receiver belongs to.
    pub fn holder(&self, name: &str, is_called: bool, at: Range) -> Expr {
        if let Some(holder) = self.declared_holder(name, is_called, at) {
            return holder;
        }
        if let Some(receiver) = &self.receiver {
            return Expr::name(receiver, at);
        }
        let imported = Lookup::Holder.of(self.scope(), name, at);
        builtin(
            "holder",
            vec![self.instance_or_class(at), imported, Expr::string(name, at)],
            at,
        )
    }

    pub fn name(&self, name: &str, at: Range) -> Expr {
        let name = name.trim_start_matches('@');
        let key = |key: &str| Expr::string(key, at);
        match self.local(name) {
            Some(Local { is_cell: true, .. }) => return Expr::name(name, at).member(key(CELL), at),
            Some(_) => return Expr::name(name, at),
            None => {}
        }
        if let Some(holder) = self.declared_holder(name, false, at) {
            return holder.member(key(name), at);
        }
        if self.is_type_parameter(name) {
            return Expr::skipped(at);
        }
        let found = Lookup::Value.of(self.scope(), name, at);
        if !self.may_inherit(name) {
            return found;
        }
        builtin(
            "inherited",
            vec![self.instance_or_class(at), found, key(name)],
            at,
        )
    }

    /// A property may have the name of its own type. `member` then tells which of them is meant.
    pub fn receiver_named(&self, name: &str, member: &str, at: Range) -> Expr {
        let written = self.type_of(name);
        if !matches!(written.core(), Type::Named(own) if own == name) {
            return self.name(name, at);
        }
        builtin(
            "value or type",
            vec![
                self.name(name, at),
                self.type_value(&written, at),
                Expr::string(member, at),
            ],
            at,
        )
    }

    pub(super) fn named_target(&mut self, name: &str, at: Range) -> Pattern {
        let name = name.trim_start_matches('@');
        let member =
            |holder: Expr, key: &str| Pattern::Member(Box::new([holder, Expr::string(key, at)]));
        match self.local(name) {
            Some(Local { is_cell: true, .. }) => member(Expr::name(name, at), CELL),
            Some(_) => Pattern::Name(name.into()),
            None if name == "_" => Pattern::Skip,
            None => member(self.holder(name, false, at), name),
        }
    }
}
