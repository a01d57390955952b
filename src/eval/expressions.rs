//! Expressions.

use std::rc::Rc;
use std::sync::Arc;

use super::metering::over_budget;
use super::resources;
use super::sdk::{self, config};

use super::val::{Closure, Entry, V, Val};
use super::variables::Binding;
use super::{Args, Machine, intrinsics};
use crate::eval::passes::sweep;
use crate::eval::state::ObjectKind;
use crate::ir::{Element, Expr, ExprKind, Function, Mark, Member};
use crate::model::Scalar;
use crate::model::{Origin, Symbol};
use crate::source::Span;

fn undecoded(span: &Span) -> Val {
    Val::unknown(Symbol::unique(), Origin::Undecoded, span)
}

impl Machine<'_> {
    pub fn eval(&mut self, expr: &Expr) -> Val {
        let span = self.span(expr.range);
        let result = self
            .deeper(|this| this.eval_kind(&expr.kind, &span))
            .unwrap_or_else(|| over_budget(&span));
        if self.passed.is_attempting() {
            self.note_outcome(expr, &result);
        }
        result
    }

    fn eval_kind(&mut self, kind: &ExprKind, span: &Span) -> Val {
        match kind {
            ExprKind::Undefined => Val::undefined(span),
            ExprKind::Null => Val::new(V::Null, span),
            ExprKind::Scalar(Scalar::String(text)) if span.file.may_have_lost_bytes_in(text) => {
                undecoded(span)
            }
            ExprKind::Scalar(scalar) => Val::new(V::Scalar(scalar.clone()), span),
            ExprKind::Template(parts) => parts.iter().fold(Val::string("", span), |text, part| {
                let part = self.eval(part);
                self.concat(&text, &part, span)
            }),
            ExprKind::Name(name) => self.read(name, span),
            ExprKind::This | ExprKind::Super => self
                .scopes
                .receiver(self.frame.scope)
                .map(|receiver| receiver.this.clone())
                .unwrap_or_else(|| Val::unknown("this", Origin::This, span)),
            ExprKind::List(elements) => {
                let entries = self.elements(elements);
                self.new_list(
                    entries,
                    elements
                        .iter()
                        .any(|element| matches!(element, Element::Spread(_))),
                    span,
                )
            }
            ExprKind::Object(members) => self.object(members, span),
            ExprKind::Member(parts) => {
                let (object, key) = (self.eval(&parts[0]), self.eval(&parts[1]));
                if let Some(reflected) = self.reflected(&object, &key, span) {
                    return reflected;
                }
                let member = self.member(&object, &key, span);
                self.note_read_from(&member, &object);
                member
            }
            ExprKind::Call(callee, args) => self.eval_call(callee, args, span),
            ExprKind::New(class, args) => self.eval_new(class, args, span),
            ExprKind::Function(function) => self.closure(function, span),
            ExprKind::Class(class) => {
                let val = self.define_class(class, span);
                self.note_class(&val);
                val
            }
            ExprKind::Not(operand) => {
                let operand = self.eval(operand);
                self.truth(&operand).not().to_val(span)
            }
            ExprKind::Marked(Mark::Lazy, inner) => self.lazy_sequence(inner),
            ExprKind::Marked(Mark::Optional, call) => self.optional_call(call, span),
            ExprKind::Marked(mark, inner) => {
                let val = self.eval(inner);
                self.with_mark(val, *mark)
            }
            ExprKind::Intrinsic(intrinsic, receiver, elements) => {
                let receiver = self.eval(receiver);
                let args = Args {
                    entries: self.elements(elements),
                    ..Args::of([], span)
                };
                intrinsics::call(self, *intrinsic, &receiver, &args)
            }
            ExprKind::Chain(first, links) => {
                let first = self.eval(first);
                links.iter().fold(first, |left, (operator, right)| {
                    self.operate(&left, *operator, right, span)
                })
            }
            ExprKind::Conditional(parts) => {
                let test = self.eval(&parts[0]);
                let truth = self.truth(&test);
                self.either(
                    truth,
                    |this| this.eval(&parts[1]),
                    |this| this.eval(&parts[2]),
                )
            }
            ExprKind::Assign(target, value) => {
                let val = self.eval(value);
                sweep::note_evaluated(self, value.range);
                self.bind(target, val.clone(), Binding::Assign);
                val
            }
            ExprKind::Delete(parts) => {
                let (object, key) = (self.eval(&parts[0]), self.eval(&parts[1]));
                self.set_member(&object, &key, &Val::new(V::Missing, span));
                Val::bool(true, span)
            }
            ExprKind::Import(specifier) => self.runtime().import(self, specifier, span),
            ExprKind::Require(specifier) => self.require(specifier, span),
            ExprKind::ComputedImport(specifier, is_required) => {
                let specifier = self.eval(specifier);
                self.computed_import(&specifier, *is_required, span)
            }
            ExprKind::IsEntry => self.is_entry(span),
            ExprKind::Builtin(package, name) => Val::external(package, [Arc::clone(name)], span),
            ExprKind::Opaque(_, parts) if span.file.may_have_lost_bytes_in(span.text()) => {
                self.opaque(Symbol::unique(), parts, span)
            }
            ExprKind::Opaque(how, parts) => self.opaque(*how, parts, span),
            ExprKind::Verbatim if span.file.may_have_lost_bytes_in(span.text()) => undecoded(span),
            ExprKind::Verbatim => Val::unknown(span.text(), Origin::Expression, span),
            ExprKind::Skipped => Val::unknown(Symbol::unique(), Origin::Expression, span),
            ExprKind::Damaged => Val::unknown(Symbol::unique(), Origin::Unparsed, span),
            ExprKind::Resource(declaration) => resources::eval_declaration(self, declaration, span),
            ExprKind::Config(key, default) => {
                config::declared_setting(self, key, default.as_deref(), span)
            }
            ExprKind::StackName => sdk::stack_name(self, span),
            ExprKind::Secret(content) => {
                let content = self.eval(content);
                self.secret(&content)
            }
        }
    }

    /// The class of an instance, and the name of a class or a function. Resources are often named after them.
    fn reflected(&self, object: &Val, key: &Val, span: &Span) -> Option<Val> {
        let name = match (&object.kind, &**key.as_str()?) {
            (V::Object(id), "constructor" | "__class__") => {
                return Some(Val::new(V::Class(self.heap[*id].class.clone()?), span));
            }
            (V::Class(class), "__name__") => &class.definition.name,
            (V::Function(closure), "name" | "__name__") => &closure.function.name,
            _ => return None,
        };
        Some(Val::string(name.clone()?, span))
    }

    fn opaque(&mut self, how: Symbol, parts: &[Expr], span: &Span) -> Val {
        let parts: Vec<Val> = parts.iter().map(|part| self.eval(part)).collect();
        for part in &parts {
            self.note_escape(part);
            self.note_partial_read(part, how);
        }
        let result = self.derive(how, &parts, span);
        self.note_unfollowed_operation(how, &parts, &result);
        result
    }

    fn with_mark(&mut self, val: Val, mark: Mark) -> Val {
        match (&val.kind, mark) {
            _ if !self.wants_all_resources() => val,
            (V::List(id), Mark::Set | Mark::Tuple) => {
                self.heap.mark_list(*id, mark);
                val
            }
            (V::Unknown(unknown), Mark::Awaited) if !self.is_from_sdk(&unknown.origin) => {
                self.derive(mark, [&val], &val.span)
            }
            (_, Mark::Bytes) => self.derive(mark, [&val], &val.span),
            _ => val,
        }
    }

    pub fn secret(&mut self, content: &Val) -> Val {
        self.note_escape(content);
        self.each(content, &mut |this, leaf| {
            if leaf.is_nullish() {
                leaf.clone()
            } else {
                if let Some(text) = leaf.as_str() {
                    this.registry.note_secret(text);
                }
                Val::new(V::Secret(this.symbol(leaf)), &leaf.span)
            }
        })
    }

    pub(super) fn elements(&mut self, elements: &[Element]) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(elements.len());
        for element in elements {
            match element {
                Element::Single(expr) => entries.push(Entry::certain(self.eval(expr))),
                Element::Keywords(expr) => {
                    let keywords = self.eval(expr);
                    entries.push(Entry::certain(self.marked(keywords, ObjectKind::Keywords)));
                }
                Element::Spread(expr) => {
                    let list = self.eval(expr);
                    entries.extend(self.entries(&list));
                }
            }
        }
        entries
    }

    fn object(&mut self, members: &[Member], span: &Span) -> Val {
        let id = self.new_object_id();
        let object = Val::new(V::Object(id), span);
        self.heap.reserve_fields(id, members.len());
        for member in members {
            match member {
                Member::Field(key, value) => {
                    let (key, val) = (
                        Val {
                            span: self.span(key.range),
                            ..self.eval(key)
                        },
                        self.eval(value),
                    );
                    sweep::note_evaluated(self, value.range);
                    self.set_member(&object, &key, &val);
                }
                Member::Spread(source) => {
                    let source = self.eval(source);
                    self.spread(id, &source);
                }
            }
        }
        object
    }

    fn closure(&mut self, function: &Arc<Function>, span: &Span) -> Val {
        let module = Arc::clone(&self.frame.module);
        self.scopes.note_captured(self.frame.scope);
        let closure = Rc::new(Closure {
            function: Arc::clone(function),
            module,
            scope: self.frame.scope,
            this: None,
            home: None,
        });
        sweep::remember_function(self, &closure);
        if !function.decorators.is_empty() && self.is_tracking() {
            return self.decorate(closure, span);
        }
        Val::new(V::Function(closure), span)
    }
}
