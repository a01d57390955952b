//! What a function or a class does, whatever its layout and the names of its own variables.

use std::hash::Hash;
use std::mem::discriminant;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Case, Class, Declaration, Element, Expr, ExprKind, Function, InstanceKey, Member, Name,
    Pattern, Stmt, Try,
};
use crate::model::{Scalar, Symbol};
use crate::source::SourceFile;

#[derive(Debug)]
pub struct Outline {
    /// Covers the whole lowered body.
    pub symbol: Symbol,
    /// All that the body reads from outside itself.
    pub captures: Vec<Capture>,
    /// The variables and members outside itself that it assigns to.
    pub writes: Vec<Capture>,
    /// How many parts it has.
    pub size: usize,
    pub has_computed_import: bool,
}

/// Such as `settings.region`: as much of a value as the code is seen to need.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Capture {
    pub root: Root,
    pub keys: Vec<Name>,
    /// The first argument, if the value is called with text that is written out.
    pub argument: Option<Name>,
}

impl Capture {
    fn of(root: Root) -> Self {
        Self {
            root,
            keys: Vec::new(),
            argument: None,
        }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Variable(Name),
    This,
    Import(Name),
}

impl Function {
    /// `file` is the one that it is written in.
    pub fn outline(&self, file: &SourceFile) -> &Outline {
        self.outline.get_or_init(|| {
            let mut walk = Walk::new(file);
            walk.function_body(self);
            walk.finish()
        })
    }
}

impl Class {
    pub fn outline(&self, file: &SourceFile) -> &Outline {
        self.outline.get_or_init(|| {
            let mut walk = Walk::new(file);
            walk.class(self);
            walk.finish()
        })
    }
}

impl Try {
    pub fn outline(&self, file: &SourceFile) -> &Outline {
        self.outline.get_or_init(|| {
            let mut walk = Walk::new(file);
            walk.block(&self.body);
            walk.all(&self.caught);
            walk.finish()
        })
    }
}

impl Outline {
    pub fn of_block(body: &[Stmt], file: &SourceFile) -> Self {
        let mut walk = Walk::new(file);
        walk.block(body);
        walk.finish()
    }

    pub fn of_exprs<'e>(exprs: impl IntoIterator<Item = &'e Expr>, file: &SourceFile) -> Self {
        let mut walk = Walk::new(file);
        for expr in exprs {
            walk.expr(expr);
        }
        walk.finish()
    }
}

/// Each node is noted after its parts, so parentheses that change nothing leave no trace.
struct Walk<'a> {
    file: &'a SourceFile,
    symbol: Symbol,
    captures: IndexSet<Capture, FxBuildHasher>,
    writes: IndexSet<Capture, FxBuildHasher>,
    size: usize,
    has_computed_import: bool,
    /// The variables that are in scope, in the order of their declarations.
    bound: Vec<Name>,
    /// For each name, its positions in `bound`.
    positions: FxHashMap<Name, Vec<usize>>,
    /// Inside a nested method, `this` is not the outer one.
    has_own_this: bool,
}

impl<'a> Walk<'a> {
    fn new(file: &'a SourceFile) -> Self {
        Self {
            file,
            symbol: Symbol::of("code"),
            captures: IndexSet::default(),
            writes: IndexSet::default(),
            size: 0,
            has_computed_import: false,
            bound: Vec::new(),
            positions: FxHashMap::default(),
            has_own_this: false,
        }
    }

    fn finish(self) -> Outline {
        Outline {
            symbol: self.symbol,
            captures: self.captures.into_iter().collect(),
            writes: self.writes.into_iter().collect(),
            size: self.size,
            has_computed_import: self.has_computed_import,
        }
    }

    fn note(&mut self, part: impl Hash) {
        self.symbol = Symbol::of((self.symbol, part));
        self.size += 1;
    }

    fn note_text(&mut self, text: &str) {
        if self.file.may_have_lost_bytes_in(text) {
            self.note(Symbol::unique());
        }
        self.note(text);
    }

    /// The names stay in scope until the enclosing [`Self::scoped`] ends.
    fn bind(&mut self, names: Vec<Name>) {
        for name in names {
            self.positions
                .entry(name.clone())
                .or_default()
                .push(self.bound.len());
            self.bound.push(name);
        }
    }

    fn scoped(&mut self, names: Vec<Name>, body: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        self.bind(names);
        body(self);
        for name in self.bound.drain(outer..) {
            self.positions.entry(name).or_default().pop();
        }
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.positions.get(name)?.last().copied()
    }

    fn variable(&mut self, name: &str) {
        match self.position_of(name) {
            Some(position) => self.note(position),
            None => self.note(name),
        }
    }

    fn with_own_this(&mut self, body: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.has_own_this, true);
        body(self);
        self.has_own_this = outer;
    }

    fn function(&mut self, function: &Function) {
        if function.is_arrow {
            self.function_body(function);
        } else {
            self.with_own_this(|walk| walk.function_body(function));
        }
    }

    fn function_body(&mut self, function: &Function) {
        self.all(&function.decorators);
        self.scoped(Vec::new(), |walk| {
            for parameter in function.parameters.iter().chain(&function.rest) {
                walk.parameter(parameter);
            }
            if let Some(keywords) = &function.keywords {
                walk.bind(keywords.rest.iter().cloned().collect());
                walk.note((&keywords.names, keywords.positional));
            }
            walk.bind(function.locals.clone());
            walk.bind(function.all_arguments.iter().cloned().collect());
            walk.block(&function.body);
        });
        self.note((
            function.parameters.len(),
            function.rest.is_some(),
            function.has_opaque_result,
            function.is_generator,
            function.is_async,
            function.is_cached,
        ));
    }

    fn parameter(&mut self, mut parameter: &Pattern) {
        // A default may read an outer variable of the parameter's own name.
        if let Pattern::Default(inner, default) = parameter {
            self.optional(Some(default));
            parameter = inner;
        }
        let mut names = Vec::new();
        parameter.names(&mut names);
        self.bind(names);
        self.pattern(parameter);
    }

    fn class(&mut self, class: &Class) {
        self.optional(class.parent.as_ref());
        self.all(&class.unfollowed);
        self.scoped(class.name.iter().cloned().collect(), |walk| {
            walk.with_own_this(|walk| walk.members_of(class))
        });
        self.note((&class.name, &class.parameter_fields, &class.record_fields));
    }

    fn members_of(&mut self, class: &Class) {
        if let Some(constructor) = &class.constructor {
            self.function(constructor);
        }
        for fields in [&class.fields, &class.static_fields] {
            for (key, value) in fields {
                self.expr(key);
                self.expr(value);
            }
            self.note(fields.len());
        }
        for method in &class.methods {
            self.function(&method.function);
            self.note((
                &method.name,
                method.is_getter,
                method.is_static,
                &method.validator,
            ));
        }
        for field in &class.field_types {
            self.optional(field.class.as_ref());
            self.note((&field.name, field.form, class.is_model));
        }
    }

    fn block(&mut self, body: &[Stmt]) {
        let mut names = Vec::new();
        for statement in body {
            match statement {
                Stmt::Declare(pattern, _) => pattern.names(&mut names),
                Stmt::Lazy(name, _) => names.push(name.clone()),
                _ => {}
            }
        }
        // A string that stands alone is documentation.
        let statements = body
            .iter()
            .filter(|statement| !matches!(statement, Stmt::Expr(expr) if expr.as_str().is_some()));
        self.note(statements.clone().count());
        self.scoped(names, |walk| {
            for statement in statements {
                walk.statement(statement);
            }
        });
        self.note("end");
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(expr) | Stmt::Return(expr) | Stmt::Throw(expr) => self.expr(expr),
            Stmt::Declare(pattern, value) => {
                self.pattern(pattern);
                self.expr(value);
            }
            Stmt::Lazy(name, value) => {
                self.variable(name);
                self.expr(value);
            }
            Stmt::If(arms, otherwise) => {
                for (test, body) in arms {
                    self.expr(test);
                    self.block(body);
                }
                self.block(otherwise);
                self.note(arms.len());
            }
            Stmt::ForEach(each) => {
                self.expr(&each.collection);
                let mut names = Vec::new();
                each.target.names(&mut names);
                self.scoped(names, |walk| {
                    walk.pattern(&each.target);
                    walk.block(&each.body);
                });
                self.note(each.over_keys);
            }
            Stmt::While(repeat) => {
                self.expr(&repeat.test);
                self.block(&repeat.body);
                self.optional(repeat.step.as_ref());
                self.note(repeat.starts_untested);
            }
            Stmt::Switch(subject, cases) => {
                self.expr(subject);
                for Case { test, body } in cases {
                    self.optional(test.as_ref());
                    self.block(body);
                }
                self.note(cases.len());
            }
            Stmt::Try(attempt) => {
                for part in [&attempt.body, &attempt.handler, &attempt.finalizer] {
                    self.block(part);
                }
                self.all(&attempt.caught);
            }
            Stmt::Block(body) => self.block(body),
            Stmt::Load(load) => self.note((&load.specifier, &load.bound, load.is_wholesale)),
            Stmt::Jump(label) => self.note(label),
            Stmt::Break | Stmt::Continue => {}
        }
        self.note(discriminant(statement));
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Name(name) => {
                if self.position_of(name).is_none() {
                    self.writes
                        .insert(Capture::of(Root::Variable(name.clone())));
                }
                self.variable(name);
            }
            Pattern::Member(parts) => {
                if let Some(key) = parts[1].as_str()
                    && let Some(mut member) = self.as_capture(&parts[0])
                {
                    member.keys.push(key.into());
                    self.writes.insert(member);
                }
                self.all(&parts[..]);
            }
            Pattern::Object(fields, rest) => {
                for (key, inner) in fields {
                    self.expr(key);
                    self.pattern(inner);
                }
                self.pattern(rest.as_deref().unwrap_or(&Pattern::Skip));
                self.note(fields.len());
            }
            Pattern::List(items, rest) => {
                for inner in items {
                    self.pattern(inner);
                }
                self.pattern(rest.as_deref().unwrap_or(&Pattern::Skip));
                self.note(items.len());
            }
            Pattern::Default(inner, default) => {
                self.pattern(inner);
                self.expr(default);
            }
            Pattern::Skip => {}
        }
        self.note(discriminant(pattern));
    }

    fn optional(&mut self, expr: Option<&Expr>) {
        if let Some(expr) = expr {
            self.expr(expr);
        }
        self.note(expr.is_some());
    }

    fn all(&mut self, exprs: &[Expr]) {
        for expr in exprs {
            self.expr(expr);
        }
        self.note(exprs.len());
    }

    fn elements(&mut self, elements: &[Element]) {
        for element in elements {
            let (Element::Single(expr) | Element::Spread(expr) | Element::Keywords(expr)) = element;
            self.expr(expr);
            self.note(discriminant(element));
        }
        self.note(elements.len());
    }

    /// `None` unless it is a value from outside, or a member of one by keys that are written out.
    fn as_capture(&self, expr: &Expr) -> Option<Capture> {
        let root = match &expr.kind {
            ExprKind::Name(name) if self.position_of(name).is_none() => {
                Root::Variable(name.clone())
            }
            ExprKind::This if !self.has_own_this => Root::This,
            ExprKind::Import(specifier) | ExprKind::Require(specifier) => {
                Root::Import(specifier.clone())
            }
            ExprKind::Member(parts) => {
                let key = parts[1].as_str()?;
                let mut capture = self.as_capture(&parts[0])?;
                capture.keys.push(key.into());
                return Some(capture);
            }
            _ => return None,
        };
        Some(Capture::of(root))
    }

    /// Its value is added where the function is made, so its name does not count.
    fn capture(&mut self, capture: Capture) {
        for key in &capture.keys {
            self.note_text(key);
        }
        let (position, _) = self.captures.insert_full(capture);
        self.note(("capture", position));
    }

    fn callee(&mut self, callee: &Expr, args: &[Element]) {
        let Some(mut capture) = self.as_capture(callee) else {
            return self.expr(callee);
        };
        if let Some(Element::Single(first)) = args.first()
            && !capture.keys.is_empty()
        {
            capture.argument = first.as_str().map(Name::from);
        }
        self.capture(capture);
    }

    fn expr(&mut self, expr: &Expr) {
        if let Some(capture) = self.as_capture(expr) {
            return self.capture(capture);
        }
        match &expr.kind {
            ExprKind::Chain(first, links) => {
                self.expr(first);
                for (operator, right) in links {
                    self.expr(right);
                    self.note(operator);
                }
                return;
            }
            ExprKind::Scalar(Scalar::String(text)) => self.note_text(text),
            ExprKind::Scalar(scalar) => self.note(("scalar", scalar.to_string())),
            ExprKind::Verbatim => self.note_text(self.file.slice(expr.range)),
            ExprKind::Name(name) => self.variable(name),
            ExprKind::Super if !self.has_own_this => {
                self.captures.insert(Capture::of(Root::This));
            }
            ExprKind::Template(parts) => self.all(parts),
            ExprKind::Member(parts) | ExprKind::Delete(parts) => self.all(&parts[..]),
            ExprKind::Conditional(parts) => self.all(&parts[..]),
            ExprKind::List(elements) => self.elements(elements),
            ExprKind::Object(members) => self.object(members),
            ExprKind::Call(callee, args) | ExprKind::New(callee, args) => {
                self.callee(callee, args);
                self.elements(args);
            }
            ExprKind::Intrinsic(intrinsic, receiver, args) => {
                self.expr(receiver);
                self.elements(args);
                self.note(intrinsic);
            }
            ExprKind::Function(function) => self.function(function),
            ExprKind::Class(class) => self.class(class),
            ExprKind::Not(inner) | ExprKind::Secret(inner) => self.expr(inner),
            ExprKind::Marked(mark, inner) => {
                self.expr(inner);
                self.note(mark);
            }
            ExprKind::Assign(target, value) => {
                self.pattern(target);
                self.expr(value);
            }
            ExprKind::ComputedImport(specifier, is_required) => {
                self.expr(specifier);
                self.has_computed_import = true;
                // Which file it reads is not in the code.
                self.note((is_required, Symbol::unique()));
            }
            ExprKind::Builtin(package, name) => self.note((package, name)),
            ExprKind::Opaque(how, parts) => {
                self.all(parts);
                self.note(how);
                if self
                    .file
                    .may_have_lost_bytes_in(self.file.slice(expr.range))
                {
                    self.note(Symbol::unique());
                }
            }
            ExprKind::Resource(declaration) => self.declaration(declaration),
            // What these stand for is not in the code.
            ExprKind::Damaged | ExprKind::Skipped | ExprKind::Config(..) => {
                self.note(Symbol::unique())
            }
            ExprKind::Undefined
            | ExprKind::Null
            | ExprKind::This
            | ExprKind::Super
            | ExprKind::StackName
            | ExprKind::IsEntry
            | ExprKind::Import(_)
            | ExprKind::Require(_) => {}
        }
        self.note(discriminant(&expr.kind));
    }

    fn object(&mut self, members: &[Member]) {
        for member in members {
            match member {
                Member::Field(key, value) => {
                    self.expr(key);
                    self.expr(value);
                }
                Member::Spread(source) => self.expr(source),
            }
            self.note(discriminant(member));
        }
        self.note(members.len());
    }

    fn declaration(&mut self, declaration: &Declaration) {
        for part in [&declaration.name, &declaration.inputs, &declaration.options] {
            self.expr(part);
        }
        if let Some(block) = &declaration.block
            && let Some(InstanceKey::Index(key) | InstanceKey::Text(key)) = &block.key
        {
            self.expr(key);
        }
        self.note((&declaration.token, &declaration.version));
    }
}
