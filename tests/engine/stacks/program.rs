//! One version of a stack, in no language. The Go command deploys it, and the writers give it a text.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

pub const PROJECT: &str = "shop";
pub const STACK: &str = "prod";

/// Stays with a declaration through every edit. Its variable is named after it.
pub type Id = usize;
pub type Settings = BTreeMap<String, Value>;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Program {
    pub stack: Settings,
    pub environment: Settings,
    pub project: Settings,
    pub transforms: Vec<Transform>,
    pub groups: Vec<Group>,
}

/// Declarations that share a loop, a condition or a component. Later groups see them only if they are made once.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Group {
    pub repeat: Option<Repeat>,
    /// Its constructor makes the resources.
    pub component: Option<Declaration>,
    pub resources: Vec<Declaration>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Repeat {
    Count(Expression),
    Keys(Expression),
    Entries(BTreeMap<String, String>),
    If(Expression),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Declaration {
    pub id: Id,
    pub token: &'static str,
    /// Parts of a text, none of them an output.
    pub name: Vec<Expression>,
    pub inputs: BTreeMap<&'static str, Expression>,
    pub options: Options,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    pub parent: Option<Id>,
    pub provider: Option<Id>,
    pub deleted_with: Option<Id>,
    pub replace_with: Option<Id>,
    pub depends_on: Option<Id>,
    pub protect: Option<bool>,
    pub retain_on_delete: Option<bool>,
    pub delete_before_replace: Option<bool>,
    pub ignore_changes: Vec<&'static str>,
    pub replace_on_changes: Vec<&'static str>,
    pub replacement_trigger: Option<Expression>,
    pub import: Option<Expression>,
    pub aliases: Vec<Alias>,
    pub transforms: Vec<Transform>,
}

/// A whole URN, or some of its parts.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Alias {
    pub urn: Vec<Expression>,
    pub name: Vec<Expression>,
    #[serde(rename = "type")]
    pub token: Option<&'static str>,
    pub stack: Option<&'static str>,
    pub parent: Option<Id>,
    pub no_parent: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Transform {
    /// One of `transformations`, and not of `transforms`.
    pub is_legacy: bool,
    /// It leaves other types alone.
    pub only: &'static str,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Effect {
    Input { name: &'static str, value: Value },
    Flag { name: &'static str, value: bool },
    Ignore(&'static str),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Expression {
    Literal(Value),
    Setting(String),
    Local(Local),
    Output { of: Id, name: &'static str },
    Text { parts: Vec<Self>, style: Style },
    Applied { to: Box<Self>, function: Function },
    Map(BTreeMap<&'static str, Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Local {
    Key,
    Value,
    Stack,
}

/// How a text that holds an output is written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Style {
    Interpolate,
    Concat,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Function {
    Upper,
    FirstWord,
    Json,
}

pub fn literal(value: impl Into<Value>) -> Expression {
    Expression::Literal(value.into())
}

impl Expression {
    pub fn has_output(&self) -> bool {
        match self {
            Self::Output { .. } | Self::Applied { .. } => true,
            Self::Text { parts, .. } => parts.iter().any(Self::has_output),
            _ => false,
        }
    }

    /// Visits this expression, and then those inside it.
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::Text { parts, .. } => parts.iter_mut().for_each(|part| part.walk(visit)),
            Self::Applied { to, .. } => to.walk(visit),
            Self::Map(entries) => entries.values_mut().for_each(|entry| entry.walk(visit)),
            _ => {}
        }
    }
}

impl Group {
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.component.iter().chain(&self.resources)
    }

    pub fn declarations_mut(&mut self) -> impl Iterator<Item = &mut Declaration> {
        self.component.iter_mut().chain(&mut self.resources)
    }

    pub fn has(&self, id: Id) -> bool {
        self.declarations().any(|each| each.id == id)
    }

    pub fn has_key(&self) -> bool {
        !matches!(self.repeat, None | Some(Repeat::If(_)))
    }
}

impl Program {
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.groups.iter().flat_map(Group::declarations)
    }

    pub fn find(&self, id: Id) -> Option<&Declaration> {
        self.declarations().find(|each| each.id == id)
    }

    pub fn get_mut(&mut self, id: Id) -> &mut Declaration {
        let mut all = self.groups.iter_mut().flat_map(Group::declarations_mut);
        all.find(|each| each.id == id).unwrap()
    }

    pub fn place_of(&self, id: Id) -> usize {
        self.groups.iter().position(|group| group.has(id)).unwrap()
    }

    pub fn group_of(&self, id: Id) -> &Group {
        &self.groups[self.place_of(id)]
    }

    /// The component in whose constructor it is made.
    pub fn owner_of(&self, id: Id) -> Option<&Declaration> {
        let component = self.group_of(id).component.as_ref();
        component.filter(|component| component.id != id)
    }

    pub fn parent_of(&self, id: Id) -> Option<Id> {
        let written = self.find(id)?.options.parent;
        written.or(self.owner_of(id).map(|owner| owner.id))
    }

    /// The declarations that this one can name.
    pub fn in_scope(&self, id: Id) -> Vec<&Declaration> {
        let place = self.place_of(id);
        let mut all = Vec::new();
        for group in &self.groups[..place] {
            if group.repeat.is_none() {
                all.extend(group.declarations());
            }
        }
        let own = self.groups[place].declarations();
        all.extend(own.take_while(|each| each.id != id));
        all
    }

    /// A value that the setting has in one of its places, which shows its type.
    pub fn sample(&self, setting: &str) -> &Value {
        let places = [&self.stack, &self.environment, &self.project];
        places.iter().find_map(|place| place.get(setting)).unwrap()
    }
}
