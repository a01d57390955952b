//! Calls: of the program's own functions, which are evaluated at each call, and of code that is not followed.

use std::hash::Hash;
use std::rc::Rc;

use super::metering::over_budget;
use super::sdk::config;
use super::state::{MAX_CALL_DEPTH, MAX_CERTAIN_RECURSION, MAX_RECURSION};
use super::statements::Flow;
use super::val::{Closure, Entry, V, Val};
use super::variables::Binding;
use super::{Callee, Machine};
use crate::eval::passes::demand;
use crate::eval::passes::sweep::address;
use crate::eval::state::Receiver;
use crate::ir::{Element, Expr, ExprKind, Reach};
use crate::model::Unknown;
use crate::model::{Origin, Reason, Symbol, UnreadKind};
use crate::source::Span;

/// The functions whose result shows the order of an object's keys.
const SERIALISERS: [&str; 9] = [
    "dump",
    "dumps",
    "jsonStringify",
    "json_dumps",
    "repr",
    "safeDump",
    "safe_dump",
    "stringify",
    "urlencode",
];

#[derive(Clone)]
pub struct Args {
    pub entries: Vec<Entry>,
    /// The whole call.
    pub span: Span,
    /// What is called.
    pub callee_span: Span,
}

impl Args {
    pub fn of(vals: impl IntoIterator<Item = Val>, span: &Span) -> Self {
        Self {
            entries: vals.into_iter().map(Entry::certain).collect(),
            span: span.clone(),
            callee_span: span.clone(),
        }
    }

    /// Any number of arguments, none of them known.
    pub fn unknown(any: Val) -> Self {
        Self {
            entries: vec![Entry {
                repeats: true,
                ..Entry::certain(any.clone())
            }],
            ..Self::of([], &any.span)
        }
    }

    pub fn vals(&self) -> impl Iterator<Item = &Val> {
        self.entries.iter().map(|entry| &entry.val)
    }

    pub fn after(&self, skipped: usize) -> Self {
        let certain = self
            .entries
            .iter()
            .take(skipped)
            .take_while(|entry| entry.is_certain())
            .count();
        Self {
            entries: self.entries[certain..].to_vec(),
            ..self.clone()
        }
    }
}

impl Machine<'_> {
    /// After a spread of unknown length, no position is known.
    pub fn arg(&mut self, args: &Args, index: usize) -> Val {
        match args
            .entries
            .iter()
            .take(index + 1)
            .position(|entry| !entry.is_certain())
        {
            None => args.entries.get(index).map_or_else(
                || Val::undefined(&args.span),
                |entry| self.settle(&entry.val),
            ),
            Some(first) => {
                for val in args.vals().skip(first) {
                    self.note_escape(val);
                }
                self.derive(("argument", index), args.vals().skip(first), &args.span)
            }
        }
    }

    pub(super) fn args(&mut self, callee: &Expr, elements: &[Element], span: &Span) -> Args {
        Args {
            entries: self.elements(elements),
            span: span.clone(),
            callee_span: self.span(callee.range),
        }
    }

    pub(super) fn eval_call(&mut self, callee: &Expr, elements: &[Element], span: &Span) -> Val {
        match &callee.kind {
            ExprKind::Super => {
                let args = self.args(callee, elements, span);
                self.call_super(&args)
            }
            ExprKind::Member(parts) => {
                let (receiver, key) = (self.eval(&parts[0]), self.eval(&parts[1]));
                let args = self.args(callee, elements, span);
                match key.as_key() {
                    Some(name) if matches!(parts[0].kind, ExprKind::Super) => {
                        self.call_super_method(&receiver, &name, &args)
                    }
                    Some(name) => {
                        self.run_handlers(&receiver, &name, &args);
                        let result = self.call_method(&receiver, &name, &args);
                        self.note_method_result(&parts[0], &receiver, &name, &result);
                        result
                    }
                    None => {
                        let function = match receiver.kind {
                            // It may be any method.
                            V::Object(id) if self.heap[id].class.is_some() && key.is_opaque() => {
                                self.derive("member", [&key, &receiver], span)
                            }
                            _ => self.member(&receiver, &key, span),
                        };
                        self.call(&function, Some(&receiver), &args)
                    }
                }
            }
            _ => {
                let function = self.eval(callee);
                let args = self.args(callee, elements, span);
                self.call(&function, None, &args)
            }
        }
    }

    /// A promise stands for its value, so nothing else would call what waits for its failure or its end.
    fn run_handlers(&mut self, promise: &Val, method: &str, args: &Args) {
        let handlers = match method {
            "then" if args.entries.len() > 1 => args.after(1),
            "catch" | "finally" if !promise.is_opaque() => args.clone(),
            _ => return,
        };
        let is_run_anyway = method != "then" && matches!(promise.kind, V::Object(_));
        if self.is_tracking() && !is_run_anyway && !self.has_own_method(promise, method) {
            let function = Val::unknown(method, Origin::Expression, &args.span);
            self.unknown_result(&function, &handlers, false);
        }
    }

    pub fn call_method(&mut self, receiver: &Val, name: &str, args: &Args) -> Val {
        if let Some(result) = self
            .runtime()
            .call(self, Callee::Method(receiver, name), args)
        {
            return result;
        }
        self.each(receiver, &mut |this, receiver| {
            this.runtime()
                .call(this, Callee::Method(receiver, name), args)
                .unwrap_or_else(|| {
                    let function = this.field(receiver, name);
                    match (&function.kind, &receiver.kind) {
                        // Inherited from the language, such as `toString`.
                        (V::Undefined, V::Object(_)) => {
                            let result = this.call_unknown_method(receiver, name, args);
                            if this.is_tracking() {
                                let call = this.symbol(&result);
                                this.note_unread_call(&function, Some(name), args, call);
                            }
                            result
                        }
                        _ => this.call_named(&function, Some(receiver), Some(name), args),
                    }
                })
        })
    }

    pub fn call(&mut self, function: &Val, this: Option<&Val>, args: &Args) -> Val {
        self.call_named(function, this, None, args)
    }

    fn call_named(
        &mut self,
        function: &Val,
        this: Option<&Val>,
        method: Option<&str>,
        args: &Args,
    ) -> Val {
        self.each(function, &mut |machine, function| match &function.kind {
            V::Function(closure) => machine.call_closure(closure, this, args, &mut |_| {}),
            V::Class(_) if machine.semantics().calls_construct => machine.construct(function, args),
            V::External(external) => {
                let known =
                    machine
                        .runtime()
                        .call(machine, Callee::Function(function, external), args);
                known.unwrap_or_else(|| machine.call_unknown(function, args, !external.is_in_sdk()))
            }
            V::Missing | V::Undefined | V::Null => Val::undefined(&args.span),
            // A method of a resource, such as `registerOutputs`, changes none of its arguments.
            V::Reference(_) => machine.pass_over(function, method, args, false),
            // A method of an instance that is not followed sees the fields that the program gave it.
            V::Unknown(_)
                if machine.is_tracking()
                    && this.is_some_and(|this| matches!(this.kind, V::Object(_))) =>
            {
                let bound = machine.derive("bound", [function].into_iter().chain(this), &args.span);
                machine.pass_over(&bound, method, args, true)
            }
            _ => machine.pass_over(function, method, args, true),
        })
    }

    pub fn call_with(
        &mut self,
        function: &Val,
        vals: impl IntoIterator<Item = Val>,
        span: &Span,
    ) -> Val {
        self.call(function, None, &Args::of(vals, span))
    }

    /// For a method that leaves its receiver and its arguments as they are.
    pub(super) fn call_unknown_method(
        &mut self,
        receiver: &Val,
        method: impl Hash,
        args: &Args,
    ) -> Val {
        let function = self.derive(method, [receiver], &args.span);
        let (result, call) = self.unknown_result(&function, args, false);
        // It is inherited from a class that is not read.
        if let V::Object(id) = receiver.kind
            && self.heap[id].class.is_some()
            && let Some(rest) = self.heap[id].rest.clone()
        {
            let inherited = Val::new(V::Unknown(rest), &args.span);
            self.note_unread_call(&inherited, Some(""), args, call);
        }
        result
    }

    /// Code that is not followed may call any function that it is given, any number of times.
    pub fn call_unknown(&mut self, function: &Val, args: &Args, may_change_arguments: bool) -> Val {
        self.pass_over(function, None, args, may_change_arguments)
    }

    fn pass_over(
        &mut self,
        function: &Val,
        method: Option<&str>,
        args: &Args,
        may_change_arguments: bool,
    ) -> Val {
        if !self.is_tracking() {
            return self.unknown_result(function, args, may_change_arguments).0;
        }
        let reach = self.reach_of_call(function, method, args);
        let may_change_arguments = may_change_arguments && !self.only_reads(function, reach, args);
        let function = &match method.and_then(|method| self.files_of_method(method, args)) {
            Some(files) => self.derive(files, [function], &args.span),
            None => function.clone(),
        };
        let (result, call) = self.unknown_result(function, args, may_change_arguments);
        self.note_unread_call(function, method, args, call);
        result
    }

    /// What a call is given besides its arguments' values: which of them are there, and for a serialiser their order.
    fn form_of_call(&mut self, function: &Val, args: &Args) -> Symbol {
        let is_serialiser = matches!(&function.kind, V::External(external)
            if external.path.last().is_some_and(|name| SERIALISERS.contains(&&**name)));
        let mut form = Symbol::of("call");
        if let V::External(external) = &function.kind
            && self.is_tracking()
            && self.runtime().reach_of(&external.package, &external.path) == Reach::Variables
        {
            for name in self.scopes.names_in_sight(self.frame.scope) {
                let val = self.peek(&name, &args.span);
                form = Symbol::of((form, name, self.symbol(&val)));
            }
        }
        if let Some(settings) = self.settings_behind(function, args) {
            form = Symbol::of((form, settings));
        }
        for (position, entry) in args.entries.iter().enumerate() {
            if !entry.is_certain() {
                form = Symbol::of((form, position, self.assumptions.symbol_of(&entry.when)));
            }
            if is_serialiser && position == 0 && self.is_tracking() {
                form = Symbol::of((form, self.symbol_of_order(&entry.val)));
            }
        }
        form
    }

    /// What a provider's function finds depends on the settings of the default provider, unless it is given another.
    pub fn settings_behind(&mut self, function: &Val, args: &Args) -> Option<Symbol> {
        let V::External(external) = &function.kind else {
            return None;
        };
        if !self.is_tracking() {
            return None;
        }
        let provider = self.runtime().provider_asked(self, external, args)?;
        if let Some(V::Object(options)) = args.vals().last().map(|last| &last.kind)
            && let Some(given) = self.heap[*options].fields.get("provider")
            && matches!(given.val.kind, V::Object(id) if self.heap[id].resource.is_some())
        {
            return None;
        }
        let settings = config::all_settings(self, Some(&provider), &args.span);
        Some(self.symbol(&settings))
    }

    /// Also gives the symbol of the call.
    fn unknown_result(
        &mut self,
        function: &Val,
        args: &Args,
        may_change_arguments: bool,
    ) -> (Val, Symbol) {
        let form = self.form_of_call(function, args);
        let result = self.derive(
            form,
            std::iter::once(function).chain(args.vals()),
            &args.span,
        );
        let call = self.symbol(&result);
        let keywords = args
            .vals()
            .last()
            .map(|last| self.read_keywords(last))
            .unwrap_or_default();
        for val in args.vals().chain(
            keywords
                .iter()
                .filter(|val| matches!(val.kind, V::Function(_))),
        ) {
            if matches!(val.kind, V::Function(_)) {
                let data = args
                    .vals()
                    .filter(|val| !matches!(val.kind, V::Function(_)));
                let any = self.derive(
                    "callback",
                    std::iter::once(function).chain(data),
                    &args.span,
                );
                let (over, any) = (self.symbol(&any), Args::unknown(any));
                let returned = self.repeating(over, &[], |this| this.call(val, None, &any));
                self.note_escape(&returned);
                self.note_handed_over(val);
            } else if may_change_arguments {
                self.clobber(val, call);
            } else {
                self.note_escape(val);
            }
        }
        (result, call)
    }

    /// `prologue` runs once the parameters are bound.
    pub(super) fn call_closure(
        &mut self,
        closure: &Rc<Closure>,
        this: Option<&Val>,
        args: &Args,
        prologue: &mut dyn FnMut(&mut Self),
    ) -> Val {
        if !demand::is_side_call(self, closure, args) {
            self.budget.promote_side_call();
            if closure.function.is_cached {
                return self.call_cached(closure, args, |inner| {
                    inner.enter(closure, this, args, prologue)
                });
            }
            return self.enter(closure, this, args, prologue);
        }
        if !self.demand.is_long_call(&closure.function)
            && let Some(result) =
                self.as_side_call(|inner| inner.enter(closure, this, args, prologue))
        {
            return result;
        }
        self.demand.note_long_call(&closure.function);
        let result = self.give_up(closure, this, args);
        if let Some(Val {
            kind: V::Object(id),
            ..
        }) = closure.this.as_ref().or(this)
        {
            let unknown = self.as_unknown(&result);
            self.open(*id, unknown);
        }
        result
    }

    /// Treats a call as one of code that is not followed.
    fn give_up(&mut self, closure: &Rc<Closure>, this: Option<&Val>, args: &Args) -> Val {
        let result = self.result_of(closure, this, args);
        let unknown = Unknown {
            symbol: self.symbol(&result),
            origin: Origin::OverBudget,
        };
        for val in args.vals() {
            self.clobber(val, unknown.symbol);
        }
        Val::new(V::Unknown(unknown), &args.span)
    }

    /// An unknown that stands for whatever a call of the program's own function gives.
    fn result_of(&mut self, closure: &Rc<Closure>, this: Option<&Val>, args: &Args) -> Val {
        let bound = Closure {
            this: closure.this.as_ref().or(this).cloned(),
            ..Closure::clone(closure)
        };
        let function = self.symbol(&Val::new(V::Function(Rc::new(bound)), &args.span));
        self.derive(("result", function), args.vals(), &args.span)
    }

    fn enter(
        &mut self,
        closure: &Rc<Closure>,
        this: Option<&Val>,
        args: &Args,
        prologue: &mut dyn FnMut(&mut Self),
    ) -> Val {
        let function = &closure.function;
        // Recursion into a value that is not known shows nothing that the round before it did not.
        if !args.entries.is_empty()
            && args.vals().all(Val::is_opaque)
            && self.callers.contains(&args.callee_span)
        {
            let result = self.result_of(closure, this, args);
            self.note_recursion(&args.callee_span, &result);
            return result;
        }
        if self.is_too_deep(&args.callee_span) {
            let is_listed = !self.is_tracking() && !demand::is_side_call(self, closure, args);
            if is_listed {
                self.registry
                    .leave_unchecked(&args.callee_span, Reason::CallsTooDeep);
            }
            let result = self.give_up(closure, this, args);
            let call = self.symbol(&result);
            self.note_unread(
                UnreadKind::Call,
                &args.callee_span,
                Symbol::of("deep"),
                call,
            );
            return result;
        }
        self.sweep.note_call(function);
        let scope = self.new_scope(Some(closure.scope));
        if !function.is_arrow {
            let unbound = || Val::unknown("this", Origin::This, &args.span);
            let this = closure
                .this
                .as_ref()
                .or(this)
                .cloned()
                .unwrap_or_else(unbound);
            self.scopes.set_receiver(
                scope,
                Receiver {
                    this,
                    home: closure.home.clone(),
                },
            );
        }
        self.callers.push(args.callee_span.clone());
        let (flow, mut returns) = self.in_frame(&closure.module, scope, |this| {
            let flow = this.deeper(|this| {
                this.forget_carried_by(closure, &args.span);
                this.bind_parameters(closure, args);
                prologue(this);
                this.run(&function.body)
            });
            (flow, std::mem::take(&mut this.frame.returns))
        });
        self.callers.pop();
        self.close_scope(scope);
        let flow = match flow {
            Some(flow) if self.spend(0) => flow,
            _ => return over_budget(&args.span),
        };
        let last = if flow == Flow::Next {
            None
        } else {
            returns.pop()
        };
        let fallback = match (last, flow) {
            (Some((_, val)), _) => val,
            (None, Flow::Throw) => Val::unknown("throws", Origin::Throw, &args.span),
            (None, _) => Val::undefined(&args.span),
        };
        let result = returns
            .into_iter()
            .rev()
            .fold(fallback, |later, (when, val)| self.choose(when, val, later));
        if function.has_opaque_result {
            return self.result_of(closure, this, args);
        }
        if function.decorators.is_empty()
            || !self.is_comparing()
            || self.passed.has_applied_decorators(address(function))
        {
            return result;
        }
        let decorated = self.result_of(closure, this, args);
        let is_kept = self.decide_by(&decorated);
        self.either(is_kept, |_| result, |_| decorated)
    }

    fn is_too_deep(&self, callee: &Span) -> bool {
        let limit = if self.is_comparing() && self.assumptions.is_empty() {
            MAX_CERTAIN_RECURSION
        } else {
            MAX_RECURSION
        };
        let again = self.callers.iter().filter(|caller| *caller == callee);
        self.callers.len() >= MAX_CALL_DEPTH || again.count() >= limit
    }

    /// For a function that is called in a round which stands for many.
    fn forget_carried_by(&mut self, closure: &Closure, span: &Span) {
        if self.rounds.is_empty() {
            return;
        }
        let outline = closure.function.outline(&closure.module.file);
        if !outline.writes.is_empty() {
            let mut code = outline.symbol;
            for val in self.captured_by(closure) {
                code = Symbol::of((code, self.symbol(&val)));
            }
            self.forget_carried(&outline.writes, code, span);
        }
    }

    fn bind_parameters(&mut self, closure: &Closure, args: &Args) {
        let function = &closure.function;
        if let Some(name) = &function.all_arguments {
            let all = self.new_list(args.entries.clone(), false, &args.span);
            self.declare(name, all);
        }
        for name in &function.locals {
            self.declare(name, Val::undefined(&args.span));
        }
        let others = match &function.keywords {
            Some(keywords) => self.bind_by_name(function, keywords, args),
            None => {
                for (index, parameter) in function.parameters.iter().enumerate() {
                    let val = self.arg(args, index);
                    self.bind(parameter, val, Binding::Declare);
                }
                args.after(function.parameters.len())
            }
        };
        if let Some(rest) = &function.rest {
            let others = self.new_list(others.entries, false, &args.span);
            self.bind(rest, others, Binding::Declare);
        }
    }
}
