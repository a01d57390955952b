//! Methods, lambdas, and the arguments of calls.

use std::sync::Arc;

use super::names::CELL;
use super::{Frame, Lowering, builtin, child_of_kind, conditional, one_field};
use crate::ir::{
    Element, Expr, ExprKind, Function, Intrinsic, Keywords, Mark, Member, Operator, Pattern, Stmt,
};
use crate::lang::sdk_reach::lists;
use crate::lang::typed::classes::Type;
use crate::lang::typed::classes::facts::Signature;
use crate::source::Range;
use crate::syntax::{Node, children, range};

/// The variable that holds what a function has yielded.
const YIELDED: &str = "all yielded";

#[derive(Clone, Default)]
pub struct Parameter<'t> {
    pub name: &'t str,
    pub written: Type,
    pub default: Option<Node<'t>>,
    pub is_variadic: bool,
    pub is_reference: bool,
    /// The compiler gives it something of the place that calls, in place of its default.
    pub is_from_compiler: bool,
    /// It is the receiver of an extension method.
    pub is_receiver: bool,
}

pub enum Body<'t> {
    Statements(Vec<Node<'t>>),
    Expression(Node<'t>),
}

impl<'t> Body<'t> {
    pub fn of(node: Node<'t>) -> Self {
        match node.kind() {
            "block" | "constructor_body" => Self::Statements(children(node)),
            "arrow_expression_clause" => Self::Expression(children(node).pop().unwrap_or(node)),
            _ => Self::Expression(node),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum MethodKind {
    #[default]
    Plain,
    Getter,
    Setter,
    Constructor,
    /// A block that runs when the fields get their first values.
    Initialiser,
    /// A block that sees a record's components before they are kept.
    Check,
}

#[derive(Default)]
pub struct MethodDeclaration<'t> {
    pub name: &'t str,
    pub kind: MethodKind,
    pub parameters: Vec<Parameter<'t>>,
    pub type_parameters: Vec<&'t str>,
    pub result: Type,
    pub body: Option<Body<'t>>,
    pub is_static: bool,
    pub is_virtual: bool,
    /// The arguments that a constructor hands to another, and whether that is the base's.
    pub handed_on: Option<(Node<'t>, bool)>,
    pub range: Range,
}

#[derive(Default)]
pub struct Arguments {
    pub elements: Vec<Element>,
    /// Each variable that is passed by reference, and the temporary that holds its cell.
    references: Vec<(Pattern, crate::ir::Name)>,
}

impl<'t> Lowering<'t> {
    /// `is_static` is `None` for a function that takes `this` from where it is written.
    pub fn function(
        &mut self,
        parameters: &[Parameter<'t>],
        result: Type,
        is_static: Option<bool>,
        at: Range,
        lower: impl FnOnce(&mut Self) -> Vec<Stmt>,
    ) -> Function {
        let frame = Frame {
            result,
            is_static: is_static.unwrap_or(self.frame.is_static),
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        let mut function = Function {
            is_arrow: is_static.is_none(),
            range: at,
            ..Function::default()
        };
        self.in_scope(|this| {
            for parameter in parameters {
                this.parameter(parameter, &mut function);
            }
            function.body.extend(lower(this));
        });
        let frame = std::mem::replace(&mut self.frame, outer);
        if frame.yields {
            function.is_generator = true;
            function.body.insert(
                0,
                Stmt::Declare(Pattern::Name(YIELDED.into()), Expr::list(Vec::new(), at)),
            );
            function.body.push(Stmt::Return(Expr::name(YIELDED, at)));
        }
        let names: Vec<_> = parameters
            .iter()
            .filter(|own| !own.is_variadic)
            .map(|own| own.name.into())
            .collect();
        if self.habits.has_named_arguments && !names.is_empty() {
            function.keywords = Some(Keywords {
                positional: names.len(),
                names,
                rest: None,
            });
        }
        function.locals = frame.locals;
        let signature = Signature {
            parameters: parameters.iter().map(|own| own.written.clone()).collect(),
            required: parameters
                .iter()
                .filter(|own| own.default.is_none() && !own.is_variadic)
                .count(),
            is_variadic: function.rest.is_some(),
            is_extension: parameters.iter().any(|own| own.is_receiver),
        };
        self.facts.signatures.entry(at).or_insert(signature);
        function
    }

    fn parameter(&mut self, parameter: &Parameter<'t>, function: &mut Function) {
        let (name, at) = (parameter.name, function.range);
        let default = parameter
            .default
            .map(|default| self.expecting(default, &parameter.written));
        let default = default.map(|default| {
            if parameter.is_from_compiler {
                Expr::skipped(at)
            } else {
                default
            }
        });
        let pattern = self.declare_as(name, parameter.written.clone(), parameter.is_reference);
        let mut redeclare = |value| {
            function
                .body
                .push(Stmt::Declare(Pattern::Name(name.into()), value))
        };
        if parameter.is_variadic {
            redeclare(builtin("variadic", vec![Expr::name(name, at)], at));
            function.rest = Some(pattern);
            return;
        }
        if *parameter.written.core() == Type::Fraction && !parameter.is_reference {
            redeclare(builtin("fraction", vec![Expr::name(name, at)], at));
        }
        if parameter.written.names_class()
            && !parameter.is_reference
            && self.habits.has_named_arguments
        {
            let typed = builtin(
                "give type",
                vec![
                    Expr::name(name, at),
                    self.type_value(&parameter.written, at),
                ],
                at,
            );
            redeclare(conditional(
                builtin("is untyped", vec![Expr::name(name, at)], at),
                typed,
                Expr::name(name, at),
                at,
            ));
        }
        function.parameters.push(match default {
            Some(default) => Pattern::Default(Box::new(pattern), Box::new(default)),
            None => pattern,
        });
    }

    pub fn body(&mut self, body: Option<&Body<'t>>) -> Vec<Stmt> {
        match body {
            Some(Body::Statements(statements)) => self.statements(statements),
            Some(Body::Expression(value)) => {
                let expected = self.frame.result.clone();
                vec![Stmt::Return(self.expecting(*value, &expected))]
            }
            None => Vec::new(),
        }
    }

    pub(super) fn method(&mut self, method: &MethodDeclaration<'t>) -> Function {
        let function = self.function(
            &method.parameters,
            method.result.clone(),
            Some(method.is_static),
            method.range,
            |this| {
                let mut body = Vec::new();
                if method.kind == MethodKind::Constructor {
                    let is_of_base = method.handed_on.is_none_or(|(_, is_of_base)| is_of_base);
                    body = this.construction(
                        method.handed_on.map(|(arguments, _)| arguments),
                        is_of_base,
                        method.range,
                    );
                }
                body.extend(this.body(method.body.as_ref()));
                body
            },
        );
        Function {
            name: Some(method.name.into()),
            ..function
        }
    }

    pub fn lambda(
        &mut self,
        parameters: &[Parameter<'t>],
        body: Option<Node<'t>>,
        result: Type,
        at: Range,
    ) -> Expr {
        let function = self.function(parameters, result, None, at, |this| {
            this.body(body.map(Body::of).as_ref())
        });
        Expr::new(ExprKind::Function(Arc::new(function)), at)
    }

    /// For `yield return`, and with no value for `yield break`.
    pub fn yielded(&mut self, value: Option<Node<'t>>, at: Range) -> Stmt {
        self.frame.yields = true;
        let Some(value) = value else {
            return Stmt::Return(Expr::name(YIELDED, at));
        };
        let expected = self.frame.result.entry();
        Stmt::Expr(Expr::name(YIELDED, at).intrinsic(
            Intrinsic::Append,
            vec![self.expecting(value, &expected)],
            at,
        ))
    }

    pub fn arguments(&mut self, list: Node<'t>, expected: &[Type]) -> Arguments {
        let (mut lowered, mut named) = (Arguments::default(), Vec::new());
        for (position, argument) in children(list).into_iter().enumerate() {
            let at = range(argument);
            let is_wrapped = argument.kind() == "argument";
            let written = if is_wrapped {
                children(argument).pop().unwrap_or(argument)
            } else {
                argument
            };
            let name = argument.child_by_field_name("name").filter(|_| is_wrapped);
            let value = if is_wrapped
                && ["out", "ref"]
                    .iter()
                    .any(|word| child_of_kind(argument, word).is_some())
            {
                let first = match child_of_kind(argument, "ref") {
                    Some(_) => self.expression(written),
                    None => Expr::new(ExprKind::Undefined, at),
                };
                let cell = self.temporary();
                lowered
                    .references
                    .push((self.target(written), cell.clone()));
                Expr::assign(
                    Pattern::Name(cell),
                    one_field(Expr::string(CELL, at), first, at),
                    at,
                )
            } else {
                self.expecting(
                    written,
                    expected
                        .get(position)
                        .filter(|_| name.is_none())
                        .unwrap_or(&Type::Any),
                )
            };
            // One that is named where it stands may be followed by others that are not.
            let is_in_place = || {
                children(list)[position..]
                    .iter()
                    .any(|later| later.child_by_field_name("name").is_none())
            };
            match name {
                Some(name) if !is_in_place() => named.push(Member::Field(
                    Expr::string(self.text(name).trim_start_matches('@'), range(name)),
                    value,
                )),
                _ => lowered.elements.push(Element::Single(value)),
            }
        }
        if !named.is_empty() {
            lowered.elements.push(Element::Keywords(Expr::new(
                ExprKind::Object(named),
                range(list),
            )));
        }
        lowered
    }

    pub fn call(&mut self, callee: Expr, arguments: Arguments, at: Range) -> Expr {
        const LAZY: &str = "AsEnumerable Concat Distinct OrderBy Select SelectMany Skip Take Where distinct filter flatMap limit map mapToObj peek skip sorted";
        let is_lazy = matches!(&callee.kind, ExprKind::Member(parts) if parts[1].as_str().is_some_and(|name| lists(LAZY, name)));
        let mut call = Expr::new(ExprKind::Call(Box::new(callee), arguments.elements), at);
        if is_lazy {
            call = call.marked(Mark::Lazy, at);
        }
        if arguments.references.is_empty() {
            return call;
        }
        let result = self.temporary();
        let mut all = Expr::assign(Pattern::Name(result.clone()), call, at);
        for (target, cell) in arguments.references {
            let written = builtin(
                "written",
                vec![
                    Expr::name(&cell, at).member(Expr::string(CELL, at), at),
                    Expr::name(&result, at),
                ],
                at,
            );
            all = all.then(Operator::Then, Expr::assign(target, written, at));
        }
        all.binary(Operator::Then, Expr::name(&result, at), at)
    }

    /// Calls what the base has under a name.
    pub fn base_call(&mut self, name: &str, arguments: Arguments, at: Range) -> Expr {
        let own = [
            Expr::new(ExprKind::This, at),
            Expr::string(self.scope(), at),
            Expr::string(name, at),
        ];
        let elements = own
            .into_iter()
            .map(Element::Single)
            .chain(arguments.elements)
            .collect();
        let callee = Expr::new(ExprKind::Builtin(super::BUILTINS, "call base".into()), at);
        self.call(
            callee,
            Arguments {
                elements,
                ..arguments
            },
            at,
        )
    }
}
