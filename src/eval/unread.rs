//! Notes what a program does that is not followed and could declare or alter resources, so that two versions of it
//! can be compared.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use super::files::reach;
use super::passes::sweep::address;
use super::sdk::config;
use super::state::{Decorated, HandedOver};
use super::val::{Class, Closure, External, V, Val};
use super::{Args, Machine};
use crate::ir::{Outline, Reach};
use crate::model::{OpenSetting, Origin, Symbol, Unread, UnreadKind, UnreadPackage};
use crate::source::Span;

/// Functions and methods of standard libraries and the SDK that call what they are given.
const CALLERS: [&str; 11] = [
    "apply",
    "catch",
    "finally",
    "flatMap",
    "forEach",
    "map",
    "setTimeout",
    "starmap",
    "submit",
    "then",
    "to_thread",
];

impl Machine<'_> {
    pub(super) fn note_unread(
        &mut self,
        kind: UnreadKind,
        span: &Span,
        subject: Symbol,
        given: impl Hash,
    ) {
        if !self.is_tracking() {
            return;
        }
        let unread = Unread {
            kind,
            span: span.clone(),
            subject,
            symbol: Symbol::of((kind, subject, given)),
        };
        let guard = self.guard();
        self.passed.notes().unread.push((unread, guard));
    }

    /// For a call that a recursion does not enter, because it shows nothing new.
    pub(super) fn note_recursion(&mut self, span: &Span, result: &Val) {
        if self.is_tracking() {
            let unread = Unread {
                kind: UnreadKind::Call,
                span: span.clone(),
                subject: Symbol::of("recursion"),
                symbol: self.symbol(result),
            };
            let guard = self.guard();
            self.passed.notes().recursions.push((unread, guard));
        }
    }

    /// `method` is the name by which it is called on a receiver, and `call` stands for it with its arguments.
    pub(super) fn note_unread_call(
        &mut self,
        function: &Val,
        method: Option<&str>,
        args: &Args,
        call: Symbol,
    ) {
        if !self.is_tracking() {
            return;
        }
        let kind = match self.reach_of_call(function, method, args) {
            Reach::Result | Reach::Container => return,
            Reach::State => UnreadKind::Write,
            Reach::Resources => UnreadKind::Call,
        };
        let subject = match &function.kind {
            V::External(external) => {
                if kind == UnreadKind::Call {
                    self.note_package(external, &args.callee_span);
                }
                Symbol::of(external)
            }
            _ => Symbol::of(method),
        };
        let files = reach::of_arguments(self, args.vals());
        self.note_unread(kind, &args.callee_span, subject, (call, files));
    }

    fn reach_of_call(&self, function: &Val, method: Option<&str>, args: &Args) -> Reach {
        let runtime = self.runtime();
        let is_plain = method.is_some_and(|name| runtime.is_plain_method(name));
        let name = match &function.kind {
            V::External(external) => external.path.last().map(|name| &**name),
            _ => method,
        };
        if name.is_some_and(|name| CALLERS.contains(&name))
            && args.vals().any(|val| self.is_unfollowed_code(val))
        {
            return Reach::Resources;
        }
        match &function.kind {
            V::External(external) => runtime.reach_of(&external.package, &external.path),
            V::Unknown(_) | V::Reference(_) if is_plain => Reach::Result,
            V::Unknown(unknown) if method.is_some() => self.reach_of_methods(&unknown.origin),
            V::Unknown(_) | V::Reference(_) => Reach::Resources,
            // An instance that can be called.
            V::Object(id) if self.heap[*id].class.is_some() => Reach::Resources,
            _ => Reach::Result,
        }
    }

    /// For the methods of an unknown value.
    fn reach_of_methods(&self, origin: &Origin) -> Reach {
        let of_maker = match origin {
            Origin::Package(package) => self.runtime().reach_of(package, &[]),
            Origin::Global(dotted) => {
                let path: Vec<_> = dotted.split('.').map(Arc::from).collect();
                self.runtime().reach_of("", &path)
            }
            Origin::Configuration
            | Origin::StackName
            | Origin::Clock
            | Origin::Random
            | Origin::File
            | Origin::DataSource => Reach::Result,
            _ => Reach::Resources,
        };
        match of_maker {
            Reach::Result if !self.is_from_sdk(origin) => Reach::Result,
            _ => Reach::Resources,
        }
    }

    pub(super) fn is_from_sdk(&self, origin: &Origin) -> bool {
        let Origin::Package(package) = origin else {
            return false;
        };
        let (package, path) = (Arc::clone(package), Vec::new());
        External { package, path }.is_in_sdk()
    }

    fn is_unfollowed_code(&self, val: &Val) -> bool {
        match &val.kind {
            V::Class(_) => true,
            V::External(external) => {
                self.runtime().reach_of(&external.package, &external.path) == Reach::Resources
            }
            _ => false,
        }
    }

    fn note_package(&mut self, external: &External, span: &Span) {
        if self.passed.notes().packages.contains_key(&external.package) {
            return;
        }
        let Some(name) = self.runtime().type_of_class(external) else {
            return;
        };
        let catalog = &self.request.loader.catalog;
        let package = UnreadPackage {
            name: Arc::clone(&external.package),
            version: catalog.package_version(&name, span.file.folder()),
            span: span.clone(),
        };
        let packages = &mut self.passed.notes().packages;
        packages.insert(Arc::clone(&external.package), package);
    }

    pub(super) fn note_unread_import(&mut self, package: &External, span: &Span) {
        let kind = match self.runtime().reach_of(&package.package, &[]) {
            Reach::Result | Reach::Container => return,
            Reach::State => UnreadKind::Write,
            Reach::Resources => UnreadKind::Import,
        };
        if kind == UnreadKind::Import {
            self.note_package(package, span);
        }
        self.note_unread(kind, span, Symbol::of(package), ());
    }

    /// Such an operation may run code among its operands, as a tagged template and `with` do.
    pub(super) fn note_unfollowed_operation(&mut self, how: Symbol, parts: &[Val], result: &Val) {
        let may_run = |part: &Val| match part.kind {
            V::Function(_) => true,
            V::Object(id) => self.heap[id].class.is_some() && self.heap[id].resource.is_none(),
            _ => false,
        };
        if self.is_tracking() && parts.first().is_some_and(may_run) {
            let given = self.symbol(result);
            self.note_unread(UnreadKind::Call, &result.span, how, given);
        }
    }

    pub(super) fn note_class(&mut self, class: &Val) {
        if let V::Class(class) = &class.kind
            && self.is_tracking()
        {
            let definition = &class.definition;
            let mut methods = definition.methods.iter();
            if !definition.unfollowed.is_empty()
                || methods.any(|method| !method.function.decorators.is_empty())
            {
                let decorated = Decorated::Class(Rc::clone(class));
                self.passed.notes().decorated.push(decorated);
            }
        }
    }

    pub fn note_setting_read(&mut self, key: &str) {
        if self.is_comparing() && !self.passed.notes().settings_read.contains(key) {
            self.passed.notes().settings_read.insert(key.into());
        }
    }

    /// For a callback that has been run, although it may really run only after later statements.
    pub fn note_handed_over(&mut self, callback: &Val) {
        if let V::Function(closure) = &callback.kind
            && self.is_tracking()
        {
            let handed_over = HandedOver {
                captured: self.symbols_of_captured_data(closure),
                closure: Rc::clone(closure),
                span: callback.span.clone(),
            };
            self.passed.notes().handed_over.push(handed_over);
        }
    }

    /// Code and packages have no symbol here: they seldom change, and theirs are dear.
    fn symbols_of_captured_data(&mut self, closure: &Closure) -> Vec<Option<Symbol>> {
        let mut symbols = Vec::new();
        for val in self.captured_by(closure) {
            symbols.push(match val.kind {
                V::Function(_) | V::Class(_) | V::Module(_) | V::External(_) | V::Config(_) => None,
                V::Object(id) if self.heap[id].class.is_some() => None,
                V::Unknown(unknown) => Some(unknown.symbol),
                _ => Some(self.symbol(&val)),
            });
        }
        symbols
    }

    fn note_late_writes(&mut self, callback: &HandedOver) {
        let now = self.symbols_of_captured_data(&callback.closure);
        let mut changed = Vec::new();
        for (position, symbol) in now.into_iter().enumerate() {
            if callback.captured.get(position) != Some(&symbol) {
                changed.push(symbol);
            }
        }
        if !changed.is_empty() {
            let subject = Symbol::of("callback");
            self.note_unread(UnreadKind::LateWrite, &callback.span, subject, changed);
        }
    }

    /// A function that the program calls is followed, so only its decorators count. They may call any other.
    fn note_decorators(&mut self, closure: Rc<Closure>) {
        let (function, module) = (Arc::clone(&closure.function), Arc::clone(&closure.module));
        let span = module.file.span(function.range);
        let given = if self.sweep.is_called(address(&function)) {
            let outline = Outline::of_exprs(&function.decorators, &module.file);
            self.in_frame(&module, closure.scope, |this| this.symbol_of_code(&outline))
        } else {
            self.symbol(&Val::new(V::Function(closure), &span))
        };
        let at = module.file.span(function.decorators[0].range);
        self.note_unread(UnreadKind::Definition, &at, Symbol::of("function"), given);
    }

    fn note_parts_of_class(&mut self, class: &Rc<Class>) {
        let (definition, module) = (&class.definition, &class.module);
        let is_used = self.sweep.is_called(address(definition));
        if let Some(first) = definition.unfollowed.first() {
            let at = module.file.span(first.range);
            let outline = Outline::of_exprs(&definition.unfollowed, &module.file);
            let (given, may_construct) = self.in_frame(module, class.scope, |this| {
                let captured = this.captured(module, class.scope, None, &outline.captures);
                let is_code = |val: &Val| match val.kind {
                    V::Class(_) => false,
                    V::Function(_) | V::Object(_) => true,
                    _ => this.is_unfollowed_code(val),
                };
                let may_construct = captured.iter().any(is_code);
                (this.symbol_of_code(&outline), may_construct)
            });
            let subject = Symbol::of("class");
            if is_used {
                self.note_unread(UnreadKind::Definition, &at, subject, given);
            } else if may_construct {
                let whole = self.symbol(&Val::new(V::Class(Rc::clone(class)), &at));
                self.note_unread(UnreadKind::Definition, &at, subject, whole);
            }
        }
        for method in &definition.methods {
            if is_used && !method.function.decorators.is_empty() {
                let this = Val::undefined(&module.file.start());
                self.note_decorators(class.closure(&method.function, &this));
            }
        }
    }

    /// Those that are meant neither for the engine nor for a provider.
    fn open_settings(&mut self, span: &Span) -> Vec<OpenSetting> {
        let read = std::mem::take(&mut self.passed.notes().settings_read);
        let V::Object(all) = config::all_settings(self, None, span).kind else {
            return Vec::new();
        };
        let mut settings = Vec::new();
        for (key, field) in self.heap[all].fields.clone() {
            let namespace = key.split(':').next();
            let mut tokens = self.registry.resources().iter().map(|found| found.token());
            let is_own = namespace == self.request.project_name;
            if is_own
                || (namespace != Some("pulumi")
                    && !tokens.any(|token| token.split(':').next() == namespace))
            {
                settings.push(OpenSetting {
                    is_read: read.contains(&*key),
                    symbol: self.symbol(&field.val),
                    span: field.val.span,
                    key,
                });
            }
        }
        settings
    }

    /// Hands all that was noted to the program.
    pub(super) fn list_unread(&mut self) {
        let Some(first) = self.modules.ids().next() else {
            return;
        };
        let module = Arc::clone(&self.modules[first].module);
        let start = module.file.start();
        let settings = self.on_behalf_of(&module, |this| {
            if !this.is_tracking() {
                return Vec::new();
            }
            this.with_own_budget(&start, |this| {
                for callback in std::mem::take(&mut this.passed.notes().handed_over) {
                    this.note_late_writes(&callback);
                }
                for decorated in std::mem::take(&mut this.passed.notes().decorated) {
                    match decorated {
                        Decorated::Function(closure) => this.note_decorators(closure),
                        Decorated::Class(class) => this.note_parts_of_class(&class),
                    }
                }
                if this.passed.notes().packages.is_empty() {
                    return Vec::new();
                }
                this.open_settings(&start)
            })
        });
        let mut notes = std::mem::take(self.passed.notes());
        if !notes.recursions.is_empty() {
            let resources = self.registry.resources().iter();
            let callers: BTreeSet<&Span> = resources.flat_map(|found| &found.callers).collect();
            notes
                .recursions
                .retain(|(call, _)| callers.contains(&call.span));
        }
        let mut all = Vec::new();
        for (unread, guard) in notes.unread.into_iter().chain(notes.recursions) {
            all.push(Unread {
                symbol: Symbol::of((unread.symbol, self.condition_of(&guard))),
                ..unread
            });
        }
        let packages = notes.packages.into_values().collect();
        self.registry.set_unread(all, packages, settings);
    }
}
