//! The expressions, patterns and statements that every language is lowered to.

use std::sync::{Arc, OnceLock};

use super::{Declaration, Intrinsic, Outline};
use crate::model::{Scalar, Symbol};
use crate::source::Range;

pub type Name = Arc<str>;

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub range: Range,
}

#[derive(Debug)]
pub enum ExprKind {
    Undefined,
    Null,
    Scalar(Scalar),
    /// The parts, joined as text.
    Template(Vec<Expr>),
    Name(Name),
    This,
    Super,
    List(Vec<Element>),
    Object(Vec<Member>),
    /// An object and a key.
    Member(Box<[Expr; 2]>),
    Call(Box<Expr>, Vec<Element>),
    New(Box<Expr>, Vec<Element>),
    Function(Arc<Function>),
    Class(Arc<Class>),
    Not(Box<Expr>),
    Marked(Mark, Box<Expr>),
    /// With its receiver and its arguments.
    Intrinsic(Intrinsic, Box<Expr>, Vec<Element>),
    /// Operators applied from left to right. Flat, because chains can be very long.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// A test and its two outcomes.
    Conditional(Box<[Expr; 3]>),
    Assign(Box<Pattern>, Box<Expr>),
    /// An object and a key.
    Delete(Box<[Expr; 2]>),
    /// A module, by its specifier.
    Import(Name),
    /// The one value that a module exports by assignment, or else the module.
    Require(Name),
    /// An import whose specifier is computed. With `true` it gives what [`Self::Require`] does.
    ComputedImport(Box<Expr>, bool),
    /// Whether this file is the one that the program starts from.
    IsEntry,
    /// A function of the runtime, by package and name, which no variable can shadow.
    Builtin(&'static str, Name),
    /// An operation that is not followed. The symbol tells it from every other, and the parts are all that it reads.
    Opaque(Symbol, Vec<Expr>),
    /// A literal whose value is not worked out, and that its text alone decides.
    Verbatim,
    /// Code that is not lowered, so that its value equals no other.
    Skipped,
    /// Text that could not be parsed.
    Damaged,
    Resource(Box<Declaration>),
    /// A value of the stack's configuration, and what stands in when it is not set.
    Config(Name, Option<Box<Expr>>),
    StackName,
    Secret(Box<Expr>),
}

/// A difference that changes nothing in a value which is followed, but may for code that is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Awaited,
    Bytes,
    /// A sequence whose entries are only made when something goes through it.
    Lazy,
    /// A call that is left out, with its arguments, if what it calls or its receiver is unset.
    Optional,
    Set,
    Tuple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    Or,
    /// The right side, if the left is null or undefined.
    Coalesce,
    /// Evaluates both sides and gives the right one.
    Then,
    Equal,
    NotEqual,
    /// Equality under which null and undefined are the same.
    LooseEqual,
    LooseNotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    /// Of two dictionaries.
    Merge,
    Multiply,
    Divide,
    Remainder,
    HasKey,
    InstanceOf,
    /// With a symbol for its token.
    Other(Symbol),
}

#[derive(Debug)]
pub enum Element {
    Single(Expr),
    Spread(Expr),
    /// The last of a call's arguments: an object of those that are passed by name.
    Keywords(Expr),
}

#[derive(Debug)]
pub enum Member {
    Field(Expr, Expr),
    Spread(Expr),
}

#[derive(Debug)]
pub enum Pattern {
    Name(Name),
    /// An object and a key.
    Member(Box<[Expr; 2]>),
    /// The last part takes what is left.
    Object(Vec<(Expr, Pattern)>, Option<Box<Pattern>>),
    List(Vec<Pattern>, Option<Box<Pattern>>),
    Default(Box<Pattern>, Box<Expr>),
    Skip,
}

impl Pattern {
    pub fn names(&self, names: &mut Vec<Name>) {
        match self {
            Self::Name(name) => names.push(Arc::clone(name)),
            Self::Object(fields, rest) => {
                for (_, part) in fields {
                    part.names(names);
                }
                if let Some(rest) = rest {
                    rest.names(names);
                }
            }
            Self::List(items, rest) => {
                for item in items {
                    item.names(names);
                }
                if let Some(rest) = rest {
                    rest.names(names);
                }
            }
            Self::Default(part, _) => part.names(names),
            Self::Member(_) | Self::Skip => {}
        }
    }
}

#[derive(Debug, Default)]
pub struct Function {
    pub name: Option<Name>,
    pub parameters: Vec<Pattern>,
    pub rest: Option<Pattern>,
    /// The variable that holds all its arguments as a list, if it reads one.
    pub all_arguments: Option<Name>,
    /// For a function that takes arguments by name.
    pub keywords: Option<Keywords>,
    /// Variables that belong to the whole function, wherever in it they are declared.
    pub locals: Vec<Name>,
    pub body: Vec<Stmt>,
    /// Takes `this` from where it is written.
    pub is_arrow: bool,
    /// Its result is not what it returns, as with most generators.
    pub has_opaque_result: bool,
    /// Its body runs only as something goes through its result.
    pub is_generator: bool,
    pub is_async: bool,
    /// A second call with the same arguments gives the first one's result.
    pub is_cached: bool,
    /// They are not called, so in a check of edits the result may be another than the body's.
    pub decorators: Vec<Expr>,
    pub range: Range,
    /// Worked out on first use.
    pub outline: OnceLock<Outline>,
}

#[derive(Debug, Default)]
pub struct Keywords {
    /// One for each parameter.
    pub names: Vec<Name>,
    /// How many parameters may be given by position.
    pub positional: usize,
    /// Takes the names that no parameter has.
    pub rest: Option<Name>,
}

#[derive(Debug, Default)]
pub struct Class {
    pub name: Option<Name>,
    pub parent: Option<Expr>,
    /// Its decorators, its other bases and whatever else shapes it in ways that are not followed.
    pub unfollowed: Vec<Expr>,
    /// Code of its own runs for each class that derives from it.
    pub sees_subclasses: bool,
    /// Other code makes it, and each class that derives from it, from their bodies.
    pub has_metaclass: bool,
    /// Code that is not run decides which object a call of it gives.
    pub makes_own_instances: bool,
    pub constructor: Option<Arc<Function>>,
    /// Constructor parameters that also become fields.
    pub parameter_fields: Vec<Name>,
    /// For a dataclass and its like, the fields that its implied constructor takes.
    pub record_fields: Option<Vec<Name>>,
    /// Its implied constructor also converts and validates the fields, those of its subclasses too.
    pub is_model: bool,
    /// The fields whose own fields and methods count as the class's.
    pub embedded: Vec<Name>,
    pub field_types: Vec<FieldType>,
    pub fields: Vec<(Expr, Expr)>,
    pub static_fields: Vec<(Expr, Expr)>,
    pub methods: Vec<Method>,
    pub range: Range,
    /// Worked out on first use.
    pub outline: OnceLock<Outline>,
}

/// The name under which a class keeps the method that an assignment to a property calls.
pub fn setter_name(property: &str) -> Name {
    format!("set {property}").into()
}

#[derive(Debug)]
pub struct Method {
    pub name: Name,
    pub function: Arc<Function>,
    pub is_getter: bool,
    pub is_static: bool,
    pub validator: Option<Validator>,
}

/// A field that is declared with a type.
#[derive(Debug)]
pub struct FieldType {
    pub name: Name,
    /// The class of the field or of its entries, if the type names just one.
    pub class: Option<Expr>,
    pub form: FieldForm,
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum FieldForm {
    One,
    List,
    Dictionary,
    Boolean,
    Integer,
}

/// Marks a method that a model's constructor calls.
#[derive(Debug, Hash)]
pub struct Validator {
    /// Empty for one of the whole model.
    pub fields: Vec<Name>,
    pub stage: Stage,
}

/// Before or after a model converts what it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Before,
    After,
}

#[derive(Debug)]
pub enum Stmt {
    Expr(Expr),
    Declare(Pattern, Expr),
    /// Visible in the whole block, and evaluated on first use.
    Lazy(Name, Arc<Expr>),
    Load(Load),
    /// The body of the first test that holds, or else the last part.
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    ForEach(Box<ForEach>),
    While(Box<While>),
    Switch(Expr, Vec<Case>),
    Try(Box<Try>),
    Block(Vec<Stmt>),
    Return(Expr),
    Throw(Expr),
    Break,
    Continue,
    /// Leaves by a label, for a place that is not tracked. The symbol stands for the statement.
    Jump(Symbol),
}

/// Whether the statements end in an error on every way through them.
pub fn always_throws(body: &[Stmt]) -> bool {
    let Some((last, others)) = body.split_last() else {
        return false;
    };
    let throws = match last {
        Stmt::Throw(_) => true,
        Stmt::Block(inner) => always_throws(inner),
        Stmt::If(arms, otherwise) => {
            always_throws(otherwise) && arms.iter().all(|(_, arm)| always_throws(arm))
        }
        _ => false,
    };
    throws && !others.iter().any(Stmt::may_leave)
}

impl Stmt {
    pub fn may_leave(&self) -> bool {
        let any = |body: &[Self]| body.iter().any(Self::may_leave);
        match self {
            Self::Return(_) | Self::Break | Self::Continue | Self::Jump(_) => true,
            Self::If(arms, otherwise) => any(otherwise) || arms.iter().any(|(_, arm)| any(arm)),
            Self::ForEach(each) => any(&each.body),
            Self::While(repeat) => any(&repeat.body),
            Self::Switch(_, cases) => cases.iter().any(|case| any(&case.body)),
            Self::Try(attempt) => {
                any(&attempt.body) || any(&attempt.handler) || any(&attempt.finalizer)
            }
            Self::Block(body) => any(body),
            Self::Expr(_) | Self::Declare(..) | Self::Lazy(..) | Self::Load(_) | Self::Throw(_) => {
                false
            }
        }
    }
}

/// The place where an import runs its module. The names that it binds are [`Stmt::Lazy`].
#[derive(Debug)]
pub struct Load {
    pub specifier: Name,
    pub range: Range,
    /// The names that it binds, where a compiler may drop it if none of them is used.
    pub bound: Vec<Name>,
    /// It names nothing that it takes, so no use shows which package it is for.
    pub is_wholesale: bool,
    /// The module's names take the place of the importer's own.
    pub binds_all: bool,
}

#[derive(Debug)]
pub struct ForEach {
    pub target: Pattern,
    pub collection: Expr,
    pub over_keys: bool,
    /// The target's variables outlive the loop.
    pub keeps_target: bool,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub struct While {
    pub test: Expr,
    pub body: Vec<Stmt>,
    pub step: Option<Expr>,
    /// The first round comes before the first test.
    pub starts_untested: bool,
}

#[derive(Debug, Default)]
pub struct Try {
    pub body: Vec<Stmt>,
    pub handler: Vec<Stmt>,
    /// The types of error that the handler takes, if it does not take all.
    pub caught: Vec<Expr>,
    /// Runs after both.
    pub finalizer: Vec<Stmt>,
    /// Of the body and what is caught. Worked out on first use.
    pub outline: OnceLock<Outline>,
}

/// `test` is `None` for the default case.
#[derive(Debug)]
pub struct Case {
    pub test: Option<Expr>,
    pub body: Vec<Stmt>,
}
