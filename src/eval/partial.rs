//! Functions that are given some of their arguments ahead of the call.

use std::rc::Rc;
use std::sync::Arc;

use super::{Args, Closure, Machine, V, Val};
use crate::ir::{Element, Expr, ExprKind, Function, Keywords, Member, Pattern, Stmt};
use crate::source::Range;

// No program can have these names.
const CALLEE: &str = "bound function";
const EARLIER: &str = "bound arguments";
const EARLIER_NAMED: &str = "bound keywords";
const LATER: &str = "later arguments";
const LATER_NAMED: &str = "later keywords";

/// Calls the callee with the earlier arguments, and then its own.
fn forwarder(takes_keywords: bool, at: Range) -> Function {
    let name = |name| Expr::name(name, at);
    let mut arguments = vec![Element::Spread(name(EARLIER)), Element::Spread(name(LATER))];
    if takes_keywords {
        let named = vec![
            Member::Spread(name(EARLIER_NAMED)),
            Member::Spread(name(LATER_NAMED)),
        ];
        arguments.push(Element::Keywords(Expr::new(ExprKind::Object(named), at)));
    }
    let call = ExprKind::Call(Box::new(name(CALLEE)), arguments);
    Function {
        rest: Some(Pattern::Name(LATER.into())),
        keywords: takes_keywords.then(|| Keywords {
            rest: Some(LATER_NAMED.into()),
            ..Keywords::default()
        }),
        body: vec![Stmt::Return(Expr::new(call, at))],
        is_arrow: true,
        range: at,
        ..Function::default()
    }
}

impl Machine<'_> {
    pub fn partial(&mut self, callee: &Val, earlier: &Args, takes_keywords: bool) -> Val {
        let (span, module) = (&earlier.span, Arc::clone(self.module()));
        let (by_position, named) = self.split_keywords(earlier);
        let by_position = self.new_list(by_position.entries, false, span);
        let closure = Closure {
            function: Arc::new(forwarder(takes_keywords, span.range)),
            module: Arc::clone(&module),
            scope: self.new_scope(None),
            this: None,
            home: None,
        };
        let scope = closure.scope;
        let partial = Val::new(V::Function(Rc::new(closure)), span);
        self.in_frame(&module, scope, |this| {
            this.declare(&CALLEE.into(), callee.clone());
            this.declare(&EARLIER.into(), by_position);
            this.declare(&EARLIER_NAMED.into(), named);
            // A definition is known by its address, so it has to last as long as the evaluation.
            this.declare(&"itself".into(), partial.clone());
        });
        partial
    }
}
