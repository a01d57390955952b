//! Notes what a program does that is not followed and could declare or alter resources, so that two versions of it
//! can be compared.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::files::reach;
use super::passes::transforms;
use super::sdk::{config, inline};
use super::state::ObjectKind;
use super::val::{Class, External, V, Val};
use super::{Args, Machine};
use crate::ir::Reach;
use crate::model::{Gap, OpenSetting, Origin, Reason, Symbol, Unread, UnreadKind, UnreadPackage};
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

fn has_plain_methods(class: &Rc<Class>) -> bool {
    let mut methods = class.definition.methods.iter();
    methods.any(|method| !method.is_getter && method.validator.is_none())
}

impl Machine<'_> {
    pub fn note_unread(
        &mut self,
        kind: UnreadKind,
        span: &Span,
        subject: Symbol,
        given: impl Hash,
    ) {
        if !self.is_tracking() || self.seeks_chance() {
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

    /// For a part of a language that may do anything. The stack is incomplete whether or not it is edited.
    pub fn note_unfollowed(&mut self, what: &str, span: &Span) -> Val {
        if self.wants_all_resources() {
            let reason = Reason::Gap(Gap::Unfollowed(what.into()));
            self.registry.leave_unchecked(span, reason);
        }
        Val::unknown(Symbol::unique(), Origin::Expression, span)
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
            Reach::Log => return self.passed.note_log(call),
            Reach::Container if args.vals().any(|val| self.hides_code(val)) => UnreadKind::Call,
            Reach::Result | Reach::Container => return,
            // Without arguments it only gives the variables, and its result stands for them.
            Reach::Variables if args.entries.is_empty() => return,
            Reach::State => UnreadKind::Write,
            Reach::Resources | Reach::Variables => UnreadKind::Call,
        };
        if self.seeks_chance() {
            return;
        }
        let subject = match &function.kind {
            V::External(external) => {
                self.note_package(external, &args.callee_span);
                Symbol::of(external)
            }
            _ => Symbol::of(method),
        };
        let files = (
            reach::of_arguments(self, args.vals()),
            self.environment_file(kind),
        );
        let mut components = Vec::new();
        for val in args.vals() {
            components.extend(self.symbol_of_component(val));
            if kind == UnreadKind::Call {
                self.note_given(val, 0, &args.callee_span);
            }
        }
        let inherited =
            (kind == UnreadKind::Call).then(|| transforms::inherited_through(self, args));
        self.note_unread(
            kind,
            &args.callee_span,
            subject,
            (call, files, components, inherited),
        );
    }

    /// Elsewhere a resource is known by its address, but code can read whatever else a component holds.
    fn symbol_of_component(&mut self, val: &Val) -> Option<Symbol> {
        let V::Object(id) = val.kind else { return None };
        self.heap[id].resource?;
        let mut symbol = Symbol::of("component");
        for (name, field) in self.heap[id].fields.clone() {
            symbol = Symbol::of((symbol, name, self.symbol(&field.val)));
        }
        Some(symbol)
    }

    /// Stands for the files that a method of a template engine or a parser may read. Where it looks is not known, and
    /// a template may include others, so any file with the same extension counts.
    pub(super) fn files_of_method(&mut self, method: &str, args: &Args) -> Option<Symbol> {
        if !matches!(
            method,
            "get_template"
                | "load"
                | "read"
                | "render"
                | "renderFile"
                | "GetManifestResourceStream"
                | "getResource"
                | "getResourceAsStream"
        ) {
            return None;
        }
        let name = args
            .vals()
            .next()
            .filter(|name| reach::looks_like_name(name))?;
        let extension = Path::new(&**name.as_str()?).extension()?.to_str()?;
        let folder = Val::unknown("folder", Origin::File, &name.span);
        let any = self.concat(
            &folder,
            &Val::string(format!(".{extension}"), &name.span),
            &name.span,
        );
        Some(Symbol::of((
            reach::of_name(self, name),
            reach::of_name(self, &any),
        )))
    }

    /// What changes the runtime's state may load the environment from the usual file.
    fn environment_file(&mut self, kind: UnreadKind) -> Option<Symbol> {
        let path = self.request.folder.join(".env");
        (kind == UnreadKind::Write).then(|| reach::of_path(self, &path))
    }

    pub(super) fn holds_code(&mut self, val: &Val) -> bool {
        matches!(val.kind, V::Function(_)) || self.hides_code(val)
    }

    /// Whether it has code of the program that is not run just for being an argument.
    fn hides_code(&mut self, val: &Val) -> bool {
        match val.kind {
            V::List(_) | V::Object(_) if self.kind_of(val) != Some(ObjectKind::Keywords) => {}
            _ => return false,
        }
        self.contents(val).iter().any(|part| match part.kind {
            V::Function(_) | V::Class(_) => true,
            V::Object(id) => {
                let class = self.heap[id].class.as_ref();
                class.is_some_and(|class| class.lineage().any(has_plain_methods))
            }
            _ => false,
        })
    }

    pub(super) fn reach_of_call(&self, function: &Val, method: Option<&str>, args: &Args) -> Reach {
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
            V::Unknown(unknown) if method.is_some() => match self.reach_of_methods(&unknown.origin)
            {
                Reach::Resources if is_plain => Reach::Container,
                reach => reach,
            },
            V::Reference(_) if is_plain => Reach::Result,
            // It may have been put on a prototype.
            V::Undefined if method.is_some() && !is_plain => Reach::Resources,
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
            Reach::Log | Reach::Result if !self.is_from_sdk(origin) => of_maker,
            _ => Reach::Resources,
        }
    }

    /// Whether a package that may declare resources made the value.
    pub(super) fn is_from_unread_package(&self, val: &Val) -> bool {
        let unknown = match &val.kind {
            V::Unknown(unknown) => Some(unknown),
            V::Object(id) => self.heap[*id].rest.as_ref(),
            _ => None,
        };
        let Some(origin @ Origin::Package(package)) = unknown.map(|unknown| &unknown.origin) else {
            return false;
        };
        self.is_tracking()
            && !self.is_from_sdk(origin)
            && self.runtime().reach_of(package, &[]) == Reach::Resources
    }

    pub(super) fn is_from_sdk(&self, origin: &Origin) -> bool {
        let Origin::Package(package) = origin else {
            return false;
        };
        let (package, path) = (Arc::clone(package), Vec::new());
        External { package, path }.is_in_sdk()
    }

    pub(super) fn is_unfollowed_code(&self, val: &Val) -> bool {
        match &val.kind {
            V::Class(_) => true,
            V::External(external) => {
                self.runtime().reach_of(&external.package, &external.path) == Reach::Resources
            }
            _ => false,
        }
    }

    pub fn note_package(&mut self, external: &External, span: &Span) {
        let reach = self.runtime().reach_of(&external.package, &external.path);
        if reach != Reach::Resources || self.passed.notes().packages.contains_key(&external.package)
        {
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
            Reach::Log | Reach::Result | Reach::Container | Reach::Variables => return,
            Reach::State => UnreadKind::Write,
            Reach::Resources => UnreadKind::Import,
        };
        self.note_package(package, span);
        let file = self.environment_file(kind);
        self.note_unread(kind, span, Symbol::of(package), file);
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

    pub fn note_setting_read(&mut self, key: &str) {
        if self.wants_all_resources() && !self.passed.notes().settings_read.contains(key) {
            self.passed.notes().settings_read.insert(key.into());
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
                this.note_waiting_sequences();
                inline::note_unrun(this);
                this.note_late_writes();
                this.note_decorated();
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
