//! What a language must provide for its programs to be evaluated.

use std::path::Path;
use std::rc::Rc;

use super::resources::Declared;
use super::{Args, Class, External, Machine, ModuleId, Val};
use crate::ir::{Declaration, Frontend, Name, Operator};
use crate::model::Resource;
use crate::schema::TypeName;
use crate::source::Span;

/// Each method is asked while code of its own language runs. What one leaves unanswered is unknown.
pub trait Runtime: Frontend {
    fn semantics(&self) -> &'static Semantics;

    /// Runs a file that the program starts from.
    fn run(&self, machine: &mut Machine<'_>, file: &Path) {
        machine.run_file(file);
    }

    fn import(&self, machine: &mut Machine<'_>, specifier: &str, span: &Span) -> Val {
        machine.import(specifier, span)
    }

    /// What a module gives for a name that it does not define.
    fn missing_export(
        &self,
        _machine: &mut Machine<'_>,
        _module: ModuleId,
        _name: &Name,
        _span: &Span,
    ) -> Option<Val> {
        None
    }

    /// A name that nothing declares.
    fn global(&self, _machine: &mut Machine<'_>, name: &Name, span: &Span) -> Val {
        Val::external("", [&**name], span)
    }

    /// A member that the language gives to a value which is no object.
    fn member(&self, _holder: &Val, _name: &str, _span: &Span) -> Option<Val> {
        None
    }

    /// Like [`Self::member`], for one that takes more than the holder to work out.
    fn computed_member(
        &self,
        _machine: &mut Machine<'_>,
        _holder: &Val,
        _name: &str,
        _span: &Span,
    ) -> Option<Val> {
        None
    }

    /// An operator that the language gives a meaning of its own. Neither side has alternatives.
    fn operate(
        &self,
        _machine: &mut Machine<'_>,
        _sides: [&Val; 2],
        _operator: Operator,
        _span: &Span,
    ) -> Option<Val> {
        None
    }

    /// Runs once a class has its attributes.
    fn finish_class(&self, _machine: &mut Machine<'_>, _class: &Rc<Class>) {}

    /// For a class of the program whose instances are no objects of that class.
    fn instantiate(
        &self,
        _machine: &mut Machine<'_>,
        _class: &Rc<Class>,
        _args: &Args,
    ) -> Option<Val> {
        None
    }

    /// The attributes in which the SDK keeps a resource's logical name and its type.
    fn identity_members(&self) -> [&'static [&'static str]; 2] {
        [&[], &[]]
    }

    /// The module and the name that a dynamic resource gives its type, if any. `args` are those of the SDK's class.
    fn dynamic_type(
        &self,
        _machine: &mut Machine<'_>,
        _instance: &Val,
        _args: &Args,
    ) -> [Option<Val>; 2] {
        [None, None]
    }

    /// Whether an object lists the keys that are whole numbers first, in ascending order.
    fn lists_indices_first(&self) -> bool {
        false
    }

    /// The provider that answers a call, if it is one that looks something up.
    fn provider_asked(
        &self,
        _machine: &mut Machine<'_>,
        function: &External,
        _args: &Args,
    ) -> Option<String> {
        let name = function.path.last()?;
        let is_lookup = name.starts_with("get") || name.starts_with("list");
        super::sdk::provider_of(&function.package).filter(|_| is_lookup)
    }

    /// The standard library and the SDK.
    fn call(&self, _machine: &mut Machine<'_>, _callee: Callee<'_>, _args: &Args) -> Option<Val> {
        None
    }

    /// The resource that a constructor from outside the program declares, in the engine's spelling.
    fn declare(
        &self,
        _machine: &mut Machine<'_>,
        _constructor: &Val,
        _args: &Args,
    ) -> Option<Declared> {
        None
    }

    /// How the catalog knows a class. `None` for one of the language itself.
    fn type_of_class(&self, _class: &External) -> Option<TypeName> {
        None
    }

    /// How the catalog knows the type of a declaration, and the version that the program pins.
    fn type_of_declaration(
        &self,
        _machine: &Machine<'_>,
        declaration: &Declaration,
    ) -> (TypeName, Option<String>) {
        (
            TypeName::Token(declaration.token.to_string()),
            declaration.version.as_deref().map(str::to_owned),
        )
    }

    /// Turns the language's way of writing inputs and paths into what the engine receives.
    fn conform(&self, _resource: &mut Resource) {}

    /// The last look at a resource, after every pass.
    fn finish(&self, _resource: &mut Resource) {}
}

#[derive(Clone, Copy)]
pub enum Callee<'a> {
    /// Of the language or of a package. The value holds the name.
    Function(&'a Val, &'a External),
    /// A class whose instance may be no object.
    Class(&'a External),
    /// A constructor from outside the program that declares no resource.
    Constructor(&'a Val, &'a External),
    /// With its receiver, which is asked first as a whole and then for each alternative.
    Method(&'a Val, &'a str),
}

/// Where languages give one form different meanings. There is no default, so a new language has to choose.
pub struct Semantics {
    pub truthiness: Truthiness,
    pub arithmetic: Arithmetic,
    /// The ordinary one of the operators of equality. If it is the loose one, all that is unset is one value.
    pub equality: Operator,
    /// Two lists or objects may be equal without being the same one.
    pub compares_by_content: bool,
    /// The members that give the length of a list or a string.
    pub length_members: &'static [&'static str],
    /// False where only lowering makes functions, so that no call may be cut short.
    pub has_functions: bool,
    /// Calling a class makes an instance.
    pub calls_construct: bool,
    /// An instance also has its class's attributes, and what a mixin or a decorator gave it.
    pub instances_share_statics: bool,
    /// The methods that the implied constructor of a record calls.
    pub record_initialisers: &'static [&'static str],
    /// The method that the SDK's constructor of a component calls.
    pub component_initialiser: Option<&'static str>,
    pub export_variables: Option<ExportVariables>,
    /// A file without any of these exports only names that it spells out.
    pub reexport_marks: &'static [&'static str],
    pub sdk_spelling: Option<Spelling>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Truthiness {
    /// Zero, empty text and what is unset are false.
    Loose,
    /// So are empty lists and dictionaries.
    EmptyIsFalse,
    /// Text is converted, and only some of it can be.
    Converted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    /// Adding joins text.
    JoinsText,
    /// It also joins lists, and dictionaries can be merged.
    JoinsCollections,
    /// Text is converted to numbers, and no digit is ever lost.
    Exact,
}

/// For modules that export by assignment. Each starts with `holder.value` and `value`, which are one object.
pub struct ExportVariables {
    pub holder: &'static str,
    pub value: &'static str,
}

/// Gives the engine's names for those of an SDK that has its own.
pub struct Spelling {
    pub option: fn(&str) -> Name,
    pub input: fn(&str) -> String,
}
