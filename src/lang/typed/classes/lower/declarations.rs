//! Types: their fields, their constructors and what runs when one is first used.

use std::sync::Arc;

use super::names::Enclosing;
use super::{Body, Lowering, MethodDeclaration, MethodKind, Parameter, builtin};
use crate::ir::{Class, Element, Expr, ExprKind, Function, Method, Pattern, Stmt, setter_name};
use crate::lang::sdk_reach::lists;
use crate::lang::typed::classes::facts::{Lookup, Main, TypeFacts};
use crate::lang::typed::classes::runtime::MAX_PARTS;
use crate::lang::typed::classes::{
    CONSTRUCTOR, FIELDS, MEMBER_NAME, Type, joined, last_step, start_of, static_of,
};
use crate::source::Range;
use crate::syntax::{Node, range};

/// Bases that bring no member which a program names without a receiver.
const BARE_BASES: &str =
    "Object Stack ComponentResource ResourceArgs IDisposable Exception RuntimeException";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum TypeKind {
    #[default]
    Class,
    Record,
    Interface,
    Enum,
}

pub struct FieldDeclaration<'t> {
    pub name: &'t str,
    pub written: Type,
    pub value: Option<Node<'t>>,
    pub is_static: bool,
    pub is_constant: bool,
    pub range: Range,
}

/// A member of an enum.
pub struct Component<'t> {
    pub name: Node<'t>,
    /// For the enum's constructor.
    pub arguments: Vec<Node<'t>>,
}

#[derive(Default)]
pub struct TypeDeclaration<'t> {
    pub name: &'t str,
    pub range: Range,
    pub kind: TypeKind,
    pub is_partial: bool,
    /// Its own and those of its fields, as they are written.
    pub annotations: Vec<&'t str>,
    pub bases: Vec<Type>,
    pub type_parameters: Vec<&'t str>,
    /// The parameters that follow its name, and what they hand to the base.
    pub primary: Option<(Vec<Parameter<'t>>, Option<Node<'t>>)>,
    pub members: Vec<Component<'t>>,
    pub fields: Vec<FieldDeclaration<'t>>,
    pub methods: Vec<MethodDeclaration<'t>>,
    pub nested: Vec<TypeDeclaration<'t>>,
    pub unfollowed: Option<(&'static str, Range)>,
}

impl<'t> TypeDeclaration<'t> {
    fn primary_parameters(&self) -> &[Parameter<'t>] {
        self.primary
            .as_ref()
            .map_or(&[], |(parameters, _)| parameters)
    }

    fn base_names(&self) -> Vec<String> {
        let name = |base: &Type| match base {
            Type::Named(name) => Some(name.clone()),
            _ => None,
        };
        self.bases.iter().filter_map(name).collect()
    }

    fn enclosing(&self, qualified: &str, member_names: &[&'t str]) -> Enclosing<'t> {
        let mut around = Enclosing {
            qualified: qualified.to_owned(),
            type_parameters: self.type_parameters.clone(),
            may_inherit: self.is_partial
                || self
                    .base_names()
                    .iter()
                    .any(|base| !lists(BARE_BASES, last_step(base))),
            is_enum: self.kind == TypeKind::Enum,
            ..Enclosing::default()
        };
        around
            .values
            .extend(member_names.iter().map(|name| (*name, (true, Type::Any))));
        around.values.extend(
            self.primary_parameters()
                .iter()
                .map(|own| (own.name, (false, own.written.clone()))),
        );
        around.values.extend(
            self.fields
                .iter()
                .map(|own| (own.name, (own.is_static, own.written.clone()))),
        );
        for method in &self.methods {
            around.type_parameters.extend(&method.type_parameters);
            match method.kind {
                MethodKind::Getter => drop(
                    around
                        .values
                        .insert(method.name, (method.is_static, method.result.clone())),
                ),
                MethodKind::Plain => {
                    let types = method
                        .parameters
                        .iter()
                        .map(|own| own.written.clone())
                        .collect();
                    (around.methods.entry(method.name))
                        .and_modify(|known| *known = (known.0 && method.is_static, Vec::new()))
                        .or_insert((method.is_static, types));
                }
                _ => {}
            }
        }
        around
    }

    fn facts(&self, qualified: &str, export: &str) -> TypeFacts {
        let mut facts = TypeFacts {
            qualified: qualified.to_owned(),
            export: export.to_owned(),
            bases: self.base_names(),
            is_interface: self.kind == TypeKind::Interface,
            is_enum: self.kind == TypeKind::Enum,
            is_partial: self.is_partial,
            is_annotated: !self.annotations.is_empty(),
            unfollowed: self.unfollowed,
            ..TypeFacts::default()
        };
        if self
            .bases
            .iter()
            .any(|base| matches!(base, Type::Collection(..)))
            && self.kind != TypeKind::Interface
        {
            facts.unfollowed = Some(("a class that is a collection", self.range));
        }
        for parameter in self.primary_parameters() {
            facts.components.push(parameter.name.to_owned());
            facts
                .fields
                .insert(parameter.name.to_owned(), parameter.written.clone());
        }
        for field in &self.fields {
            if field.is_static {
                facts
                    .static_fields
                    .insert(field.name.to_owned(), field.is_constant);
            } else {
                facts
                    .fields
                    .insert(field.name.to_owned(), field.written.clone());
            }
        }
        let hideable = self.methods.iter().filter(|method| {
            method.kind == MethodKind::Plain && !method.is_static && !method.is_virtual
        });
        facts
            .hideable
            .extend(hideable.map(|method| method.name.to_owned()));
        facts
    }
}

fn this(at: Range) -> Expr {
    Expr::new(ExprKind::This, at)
}

fn set(holder: Expr, name: &str, value: Expr, at: Range) -> Stmt {
    Stmt::Expr(Expr::assign(
        Pattern::Member(Box::new([holder, Expr::string(name, at)])),
        value,
        at,
    ))
}

fn method(name: &str, function: Function, is_static: bool) -> Method {
    Method {
        name: name.into(),
        function: Arc::new(function),
        is_getter: false,
        is_static,
        validator: None,
    }
}

/// The runtime picks among the constructors that are written.
fn choosing_constructor(qualified: &str, at: Range) -> Function {
    const GIVEN: &str = "given";
    let start = Range {
        end: at.start,
        ..at
    };
    let mut call = builtin(
        "construct",
        vec![this(start), Expr::string(qualified, start)],
        start,
    );
    if let ExprKind::Call(_, arguments) = &mut call.kind {
        arguments.push(Element::Spread(Expr::name(GIVEN, start)));
    }
    Function {
        rest: Some(Pattern::Name(GIVEN.into())),
        body: vec![Stmt::Expr(call)],
        range: at,
        ..Function::default()
    }
}

impl<'t> Lowering<'t> {
    pub fn declare_type(&mut self, declaration: TypeDeclaration<'t>) {
        let qualified = joined(self.scope(), declaration.name);
        let member_names: Vec<&str> = declaration
            .members
            .iter()
            .map(|member| self.text(member.name))
            .collect();
        self.enclosing
            .push(declaration.enclosing(&qualified, &member_names));
        let scopes = std::mem::take(&mut self.scopes);
        let at = declaration.range;
        if self
            .facts
            .declared
            .get(&qualified)
            .is_some_and(|parts| parts.len() == MAX_PARTS)
        {
            self.facts
                .unfollowed
                .push(("so many parts of one type", at));
        }
        let parts = self.facts.declared.entry(qualified.clone()).or_default();
        let export = if parts.is_empty() {
            qualified.clone()
        } else {
            format!("{qualified} {}", parts.len())
        };
        parts.push(at);
        self.facts
            .types
            .insert(at, declaration.facts(&qualified, &export));

        let mut class = Class {
            name: Some(declaration.name.into()),
            parent: (declaration.is_partial || !declaration.bases.is_empty())
                .then(|| builtin("base", vec![Expr::string(&qualified, at)], at)),
            constructor: Some(Arc::new(choosing_constructor(&qualified, at))),
            static_fields: (declaration.members.iter().zip(&member_names))
                .map(|(member, name)| {
                    [(); 2]
                        .map(|()| Expr::string(name, range(member.name)))
                        .into()
                })
                .collect(),
            methods: self.methods(&declaration),
            range: at,
            ..Class::default()
        };
        // A serialiser that is not followed reads them. The mark keeps them from being a member of an enum.
        class.static_fields.push((
            Expr::string("_ annotations", at),
            Expr::string(&declaration.annotations.concat(), at),
        ));
        // The passes look for callers by the name of the variable.
        let is_taken = !self.type_names.insert(declaration.name);
        let variable = if is_taken {
            format!("type {export}")
        } else {
            declaration.name.to_owned()
        };
        self.define(
            &variable,
            &export,
            Expr::new(ExprKind::Class(Arc::new(class)), at),
        );
        self.statics(&declaration, &qualified, &export);
        for inner in declaration.nested {
            self.nested(inner.range, |this| this.declare_type(inner));
        }
        self.scopes = scopes;
        self.enclosing.pop();
    }

    fn methods(&mut self, declaration: &TypeDeclaration<'t>) -> Vec<Method> {
        let mut methods = vec![method(FIELDS, self.first_values(declaration), false)];
        let mut has_constructor = declaration.primary.is_some();
        for own in &declaration.methods {
            let name = match own.kind {
                MethodKind::Plain | MethodKind::Getter if own.body.is_some() => own.name.into(),
                MethodKind::Setter => setter_name(own.name),
                MethodKind::Constructor => CONSTRUCTOR.into(),
                _ => continue,
            };
            if own.is_static && own.name.eq_ignore_ascii_case("main") {
                self.facts.main = Some(Main::Method {
                    holder: self.scope().to_owned(),
                    name: own.name.to_owned(),
                });
            }
            has_constructor |= own.kind == MethodKind::Constructor;
            let function = self.method(own);
            methods.push(Method {
                is_getter: own.kind == MethodKind::Getter,
                ..method(&name, function, own.is_static)
            });
        }
        let is_written_out = |parameters: &[Parameter<'t>]| {
            let is_it = |own: &MethodDeclaration<'t>| {
                own.kind == MethodKind::Constructor
                    && own
                        .parameters
                        .iter()
                        .map(|own| &own.written)
                        .eq(parameters.iter().map(|own| &own.written))
            };
            declaration.methods.iter().any(is_it)
        };
        if (!has_constructor && !declaration.is_partial)
            || declaration
                .primary
                .as_ref()
                .is_some_and(|(parameters, _)| !is_written_out(parameters))
        {
            methods.push(method(
                CONSTRUCTOR,
                self.implied_constructor(declaration),
                false,
            ));
        }
        methods
    }

    fn implied_constructor(&mut self, declaration: &TypeDeclaration<'t>) -> Function {
        let at = Range {
            end: declaration.range.end.saturating_sub(1),
            ..declaration.range
        };
        let parameters = declaration.primary_parameters();
        self.function(parameters, Type::Any, Some(false), at, |this| {
            let mut body = Vec::new();
            for check in declaration
                .methods
                .iter()
                .filter(|own| own.kind == MethodKind::Check)
            {
                body.extend(this.body(check.body.as_ref()));
            }
            body.extend(
                parameters
                    .iter()
                    .map(|own| set(self::this(at), own.name, Expr::name(own.name, at), at)),
            );
            let handed_on = declaration
                .primary
                .as_ref()
                .and_then(|(_, arguments)| *arguments);
            body.extend(this.construction(handed_on, true, at));
            body
        })
    }

    /// The first statements of a constructor. `arguments` go to the base's, or else to another of its own.
    pub(super) fn construction(
        &mut self,
        arguments: Option<Node<'t>>,
        is_of_base: bool,
        at: Range,
    ) -> Vec<Stmt> {
        let start = Range {
            end: at.start,
            ..at
        };
        let written = arguments
            .and_then(|arguments| arguments.parent())
            .map_or(start, range);
        let own = |name: &str, scope: &str, at| {
            builtin(name, vec![this(at), Expr::string(scope, at)], at)
        };
        let mut call = own(
            if is_of_base {
                "construct base"
            } else {
                "construct"
            },
            self.scope(),
            written,
        );
        if let (ExprKind::Call(_, given), Some(arguments)) = (&mut call.kind, arguments) {
            given.extend(self.arguments(arguments, &[]).elements);
        }
        let mut statements = vec![Stmt::Expr(call)];
        if is_of_base {
            let place = usize::from(!self.habits.fills_fields_first);
            statements.insert(place, Stmt::Expr(own("fill fields", self.scope(), start)));
        }
        statements
    }

    fn first_values(&mut self, declaration: &TypeDeclaration<'t>) -> Function {
        let at = Range {
            start: declaration.range.start + 1,
            ..declaration.range
        };
        self.function(&[], Type::Any, Some(false), at, |this| {
            let mut body = Vec::new();
            for field in declaration.fields.iter().filter(|field| !field.is_static) {
                let value = match field.value {
                    Some(value) => this.expecting(value, &field.written),
                    None if declaration
                        .primary_parameters()
                        .iter()
                        .any(|own| own.name == field.name) =>
                    {
                        continue;
                    }
                    None => builtin(
                        "unless set",
                        vec![
                            self::this(at),
                            Expr::string(field.name, at),
                            this.zero(&field.written, field.range),
                        ],
                        at,
                    ),
                };
                body.push((
                    field.range,
                    set(self::this(at), field.name, value, field.range),
                ));
            }
            for block in declaration
                .methods
                .iter()
                .filter(|own| own.kind == MethodKind::Initialiser && !own.is_static)
            {
                body.push((block.range, Stmt::Block(this.body(block.body.as_ref()))));
            }
            body.sort_by_key(|(at, _)| *at);
            body.into_iter().map(|(_, statement)| statement).collect()
        })
    }

    fn zero(&self, written: &Type, at: Range) -> Expr {
        match written {
            Type::Named(_) if self.habits.has_value_enums => {
                builtin("zero", vec![self.type_value(written, at)], at)
            }
            _ => written.zero(at),
        }
    }

    fn run_once(&mut self, at: Range, lower: impl FnOnce(&mut Self) -> Vec<Stmt>) -> Expr {
        let start = Range {
            end: at.start,
            ..at
        };
        let mut function = self.function(&[], Type::Any, Some(true), at, lower);
        if function.locals.is_empty()
            && let [Stmt::Return(_)] = &function.body[..]
            && let Some(Stmt::Return(value)) = function.body.pop()
        {
            return value;
        }
        Expr::new(ExprKind::Function(Arc::new(function)), start).call(Vec::new(), start)
    }

    /// Each first value is worked out on its own, since a constant may use one that is declared after it.
    fn statics(&mut self, declaration: &TypeDeclaration<'t>, qualified: &str, export: &str) {
        let own = |at| Lookup::Exact.of("", qualified, at);
        let mut body = Vec::new();
        for field in declaration.fields.iter().filter(|field| field.is_static) {
            let at = field.range;
            let value = match field.value {
                Some(value) => self.run_once(at, |this| {
                    vec![Stmt::Return(this.expecting(value, &field.written))]
                }),
                None => self.zero(&field.written, at),
            };
            let name = static_of(qualified, field.name);
            self.define(&name, &name, value);
            body.push((at, set(own(at), field.name, Expr::name(&name, at), at)));
        }
        let start = self.run_once(
            Range {
                end: declaration.range.start,
                ..declaration.range
            },
            |this| {
                for member in &declaration.members {
                    let (name, at) = (this.text(member.name), range(member.name));
                    let arguments = member
                        .arguments
                        .iter()
                        .map(|argument| Element::Single(this.expression(*argument)))
                        .collect();
                    let kept = static_of(MEMBER_NAME, name);
                    body.push((
                        at,
                        set(
                            own(at),
                            &kept,
                            Expr::new(
                                ExprKind::New(Box::new(own(at)), arguments),
                                Range {
                                    end: at.start,
                                    ..at
                                },
                            ),
                            at,
                        ),
                    ));
                    body.push((
                        at,
                        set(
                            own(at).member(Expr::string(&kept, at), at),
                            MEMBER_NAME,
                            Expr::string(name, at),
                            at,
                        ),
                    ));
                }
                for block in declaration
                    .methods
                    .iter()
                    .filter(|own| own.kind == MethodKind::Initialiser && own.is_static)
                {
                    body.push((block.range, Stmt::Block(this.body(block.body.as_ref()))));
                }
                let runs_blocks_last = this.habits.fills_fields_first;
                body.sort_by_key(|(at, statement)| {
                    (runs_blocks_last && matches!(statement, Stmt::Block(_)), *at)
                });
                body.into_iter().map(|(_, statement)| statement).collect()
            },
        );
        self.define(&start_of(export), &start_of(export), start);
    }

    /// The statements that a file has outside any type.
    pub fn top_level(&mut self, statements: Vec<Node<'t>>) {
        let (Some(first), Some(last)) = (statements.first(), statements.last()) else {
            return;
        };
        let at = Range {
            end: range(*last).end,
            ..range(*first)
        };
        let parameters = [Parameter {
            name: "args",
            ..Parameter::default()
        }];
        let function = self.function(&parameters, Type::Any, Some(true), at, |this| {
            this.body(Some(&Body::Statements(statements)))
        });
        let name = super::super::TOP_LEVEL;
        self.define(
            name,
            name,
            Expr::new(ExprKind::Function(Arc::new(function)), at),
        );
        self.facts.main = Some(Main::TopLevel);
    }
}
