//! Calls of code that is not followed.

use std::hash::Hash;
use std::sync::Arc;

use super::Args;
use super::Machine;
use super::files::names;
use super::sdk::{config, inline};
use super::val::{V, Val};
use crate::ir::Reach;
use crate::model::Symbol;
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

impl Machine<'_> {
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

    pub(super) fn pass_over(
        &mut self,
        function: &Val,
        method: Option<&str>,
        args: &Args,
        may_change_arguments: bool,
    ) -> Val {
        if let V::External(external) = &function.kind {
            if let Some(host) = self.runtime().host(&external.package, &external.path) {
                return inline::hand_over(self, (function, host), args);
            }
            if external
                .path
                .last()
                .is_some_and(|name| name.eq_ignore_ascii_case("chdir"))
            {
                names::change_folder(self, args);
            }
        }
        if let (V::Unknown(_), Some("up" | "Up" | "UpAsync" | "upAsync")) = (&function.kind, method)
        {
            inline::run_waiting(self, &args.span);
        }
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

    /// For code that can read any variable, also those that it takes from another module wholesale.
    fn symbol_of_names_in_sight(&mut self, span: &Span) -> Symbol {
        let mut symbol = Symbol::of("names");
        for name in self.scopes.names_in_sight(self.frame.scope) {
            let val = self.peek(&name, span);
            symbol = Symbol::of((symbol, name, self.symbol(&val)));
        }
        for (specifier, _) in &Arc::clone(self.module()).reexports {
            let module = self.import(specifier, span);
            symbol = Symbol::of((symbol, self.symbol(&module)));
        }
        symbol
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
            form = Symbol::of((form, self.symbol_of_names_in_sight(&args.span)));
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
    pub(super) fn unknown_result(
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
}
