//! What a tool knows a resource by from one deployment to the next.

use std::fmt;
use std::sync::Arc;

use super::{Answer, Kind, Scalar, Symbol, TextPart, Value};

/// The type of a resource, such as `aws:sqs/queue:Queue` or `aws_sqs_queue`.
pub type Token = Arc<str>;

/// Equal addresses are one resource. Unequal ones may be too, if a part of either is not known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// A Pulumi URN, without its stack and project.
    Urn {
        /// Outermost first.
        parents: Vec<Parent>,
        token: Token,
        name: Name,
    },
    /// An instance of a Terraform block.
    Block {
        /// The module calls that lead to it, outermost first.
        modules: Vec<Instance>,
        token: Token,
        instance: Instance,
    },
}

/// A URN holds the types of a resource's ancestors, and not their names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Parent {
    Type(Token),
    /// Stands for any number of ancestors.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Known(Arc<str>),
    Partial(Arc<[TextPart]>),
    Unknown(Symbol),
    /// Stands for all the resources of a type.
    Each,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub label: Arc<str>,
    pub key: Option<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// From `count`.
    Index(u64),
    UnknownIndex(Symbol),
    /// From `for_each`.
    Text(Name),
}

/// A block with all its instances, in all the instances of its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlockName {
    /// The labels of the calls that lead to its module, outermost first.
    pub calls: Vec<Arc<str>>,
    pub token: Token,
    pub label: Arc<str>,
}

impl Address {
    /// What stands in place of a type in the address of a module call.
    pub const MODULE: &str = "module";

    /// `types` is the part of a URN that joins the ancestors' types and the resource's own.
    pub fn in_urn(types: &str, name: Name) -> Self {
        let mut types = types.split('$');
        let token = types.next_back().unwrap_or_default().into();
        Self::Urn {
            parents: types.map(|token| Parent::Type(token.into())).collect(),
            token,
            name,
        }
    }

    pub fn token(&self) -> &Token {
        match self {
            Self::Urn { token, .. } | Self::Block { token, .. } => token,
        }
    }

    pub fn parents(&self) -> &[Parent] {
        match self {
            Self::Urn { parents, .. } => parents,
            Self::Block { .. } => &[],
        }
    }

    /// The parents in the address of a child of this resource.
    pub fn lineage(&self) -> Vec<Parent> {
        // A state cannot tell a `$` in a type from one between types.
        let own = self.token().split('$');
        let mut lineage = self.parents().to_vec();
        lineage.extend(own.map(|token| Parent::Type(token.into())));
        lineage
    }

    pub fn key(&self) -> Option<&Key> {
        match self {
            Self::Urn { .. } => None,
            Self::Block { instance, .. } => instance.key.as_ref(),
        }
    }

    /// Another instance of the same block.
    pub fn with_key(&self, key: Option<Key>) -> Self {
        let mut address = self.clone();
        if let Self::Block { instance, .. } = &mut address {
            instance.key = key;
        }
        address
    }

    /// The module calls that lead to it, outermost first.
    pub fn modules(&self) -> &[Instance] {
        match self {
            Self::Urn { .. } => &[],
            Self::Block { modules, .. } => modules,
        }
    }

    /// The last of `modules`, as the address of a call. `None` for the root.
    pub fn of_call(modules: &[Instance]) -> Option<Self> {
        let (instance, outer) = modules.split_last()?;
        Some(Self::Block {
            modules: outer.to_vec(),
            token: Self::MODULE.into(),
            instance: instance.clone(),
        })
    }

    pub fn is_call(&self) -> bool {
        matches!(self, Self::Block { token, .. } if &**token == Self::MODULE)
    }

    /// The type and the instance of each call that leads to a block, and then its own.
    pub fn steps(&self) -> impl Iterator<Item = (&str, &Instance)> {
        let own = match self {
            Self::Urn { .. } => None,
            Self::Block {
                token, instance, ..
            } => Some((&**token, instance)),
        };
        let calls = self.modules().iter().map(|call| (Self::MODULE, call));
        calls.chain(own)
    }

    /// The block that declares the resource.
    pub fn block_name(&self) -> Option<BlockName> {
        let (_, instance) = self.steps().last()?;
        let calls = self.modules().iter();
        Some(BlockName {
            calls: calls.map(|call| Arc::clone(&call.label)).collect(),
            token: Arc::clone(self.token()),
            label: Arc::clone(&instance.label),
        })
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::Urn { parents, name, .. } => {
                name.as_str().is_some() && !parents.contains(&Parent::Unknown)
            }
            Self::Block {
                modules, instance, ..
            } => instance.is_known() && modules.iter().all(Instance::is_known),
        }
    }
}

impl BlockName {
    /// Without any key.
    pub fn address(&self) -> Address {
        let single = |label: &Arc<str>| Instance {
            label: Arc::clone(label),
            key: None,
        };
        Address::Block {
            modules: self.calls.iter().map(single).collect(),
            token: Arc::clone(&self.token),
            instance: single(&self.label),
        }
    }

    /// The calls that lead to it, outermost first, and then the block itself.
    pub fn with_calls(self) -> Vec<Self> {
        let mut blocks = Vec::new();
        for (depth, label) in self.calls.iter().enumerate() {
            blocks.push(Self {
                calls: self.calls[..depth].to_vec(),
                token: Address::MODULE.into(),
                label: Arc::clone(label),
            });
        }
        blocks.push(self);
        blocks
    }

    /// Whether it declares the address, or is a call in which that lies.
    pub fn holds(&self, address: &Address) -> bool {
        let calls = self.calls.iter().map(|label| (Address::MODULE, label));
        let mut steps = address.steps();
        calls
            .chain([(&*self.token, &self.label)])
            .all(|own| steps.next().map(|(token, step)| (token, &step.label)) == Some(own))
    }
}

impl Name {
    pub fn of(value: &Value) -> Self {
        match &value.kind {
            Kind::Scalar(Scalar::String(text)) => Self::Known(Arc::clone(text)),
            Kind::Scalar(scalar) => Self::Known(scalar.to_string().into()),
            Kind::Text(parts) => Self::Partial(Arc::clone(parts)),
            _ => Self::Unknown(value.fingerprint()),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Known(text) => Some(text),
            _ => None,
        }
    }
}

impl Instance {
    fn is_known(&self) -> bool {
        self.key.as_ref().is_none_or(Key::is_known)
    }

    pub fn has_key(&self, key: Option<&Key>) -> Answer {
        match (self.key.as_ref(), key) {
            (own, key) if own == key => Answer::Yes,
            (Some(own), Some(key))
                if matches!(own, Key::Text(_)) == matches!(key, Key::Text(_))
                    && !(own.is_known() && key.is_known()) =>
            {
                Answer::Maybe
            }
            _ => Answer::No,
        }
    }
}

impl Key {
    fn is_known(&self) -> bool {
        matches!(self, Self::Index(_) | Self::Text(Name::Known(_)))
    }
    pub fn index(value: &Value) -> Self {
        match value.kind {
            Kind::Scalar(Scalar::Number(index)) => Self::Index(index as u64),
            _ => Self::UnknownIndex(value.fingerprint()),
        }
    }
}

/// Such as `Queue "jobs"` or `aws_sqs_queue.jobs[0]`.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = self.token().rsplit([':', '.']).next().unwrap_or_default();
        match self {
            Self::Urn { name, .. } => match name {
                Name::Known(_) | Name::Partial(_) => write!(f, "{class} \"{name}\""),
                Name::Unknown(_) => write!(f, "this {class}"),
                Name::Each => write!(f, "each {class}"),
            },
            Self::Block {
                modules, instance, ..
            } => {
                for call in modules {
                    write!(f, "{}.{call}.", Self::MODULE)?;
                }
                write!(f, "{class}.{instance}")
            }
        }
    }
}

/// With an ellipsis for each part that is not known.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(text) => f.write_str(text),
            Self::Partial(parts) => f.write_str(&TextPart::outline(parts)),
            Self::Unknown(_) | Self::Each => f.write_str("…"),
        }
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)?;
        match &self.key {
            None => Ok(()),
            Some(Key::Index(index)) => write!(f, "[{index}]"),
            Some(Key::UnknownIndex(_)) => f.write_str("[…]"),
            Some(Key::Text(key)) => write!(f, "[\"{key}\"]"),
        }
    }
}
