//! A module's top level as definitions, which count only where they are named, and as statements that run.

use super::{Element, Expr, ExprKind, Member, Module, Name, Outline, Pattern, Root, Stmt};

pub struct Part {
    /// `None` for a statement that does more than give a name its value.
    pub name: Option<Name>,
    pub outline: Outline,
    pub form: Form,
    /// It is a function that reads `this`, which is its module if it is called as a member of that.
    pub may_take_own_module: bool,
    /// The variables that a running statement declares. An outline leaves out their names.
    declared: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Another name for a variable or an import.
    Alias,
    Data,
    /// It has a function or a class in it.
    Code,
}

impl Part {
    fn definition(name: &Name, value: &Expr, module: &Module) -> Option<Self> {
        let mut may_take_own_module = false;
        if let ExprKind::Function(function) = &value.kind {
            let mut captures = function.outline(&module.file).captures.iter();
            may_take_own_module = captures.any(|capture| capture.root == Root::This);
        }
        Some(Self {
            may_take_own_module,
            form: form_of(value)?,
            name: Some(name.clone()),
            outline: Outline::of_exprs([value], &module.file),
            declared: Vec::new(),
        })
    }

    fn of(statement: &Stmt, module: &Module) -> Self {
        let definition = match statement {
            Stmt::Lazy(name, value) => Self::definition(name, value, module),
            Stmt::Declare(Pattern::Name(name), value) => Self::definition(name, value, module),
            Stmt::Expr(Expr {
                kind: ExprKind::Assign(target, value),
                ..
            }) => match &**target {
                Pattern::Name(name) => Self::definition(name, value, module),
                _ => None,
            },
            _ => None,
        };
        definition.unwrap_or_else(|| {
            let mut declared = Vec::new();
            match statement {
                Stmt::Lazy(name, _) => declared.push(name.clone()),
                Stmt::Declare(pattern, _) => pattern.names(&mut declared),
                _ => {}
            }
            Self {
                name: None,
                outline: Outline::of_block(std::slice::from_ref(statement), &module.file),
                form: Form::Code,
                may_take_own_module: false,
                declared,
            }
        })
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.name, &self.declared) == (&other.name, &other.declared)
            && self.outline.symbol == other.outline.symbol
            && self.outline.captures == other.outline.captures
    }
}

impl Module {
    /// In their order, and then the exports.
    pub fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        for statement in &self.body {
            let is_documentation = matches!(statement, Stmt::Expr(text) if text.as_str().is_some());
            if !is_documentation {
                parts.push(Part::of(statement, self));
            }
        }
        for (name, value) in &self.exports {
            parts.push(Part {
                name: Some(name.clone()),
                outline: Outline::of_exprs([value], &self.file),
                form: Form::Alias,
                may_take_own_module: false,
                declared: Vec::new(),
            });
        }
        parts
    }
}

/// `None` if working out the value may run code of the program, or of a package.
fn form_of(value: &Expr) -> Option<Form> {
    match &value.kind {
        ExprKind::Name(_) | ExprKind::Import(_) => Some(Form::Alias),
        // Any other member may be a getter's.
        ExprKind::Member(parts) => {
            let is_import = matches!(parts[0].kind, ExprKind::Import(_));
            (is_import && parts[1].as_str().is_some()).then_some(Form::Alias)
        }
        ExprKind::Undefined | ExprKind::Null | ExprKind::Scalar(_) => Some(Form::Data),
        ExprKind::Marked(_, inner) => form_of_all([&**inner]),
        ExprKind::Template(parts) => form_of_all(parts),
        ExprKind::List(elements) => {
            let items = elements.iter().map(|element| match element {
                Element::Single(item) => Some(item),
                Element::Spread(_) | Element::Keywords(_) => None,
            });
            form_of_all(items.collect::<Option<Vec<_>>>()?)
        }
        ExprKind::Object(members) => {
            let mut parts = Vec::new();
            for member in members {
                let Member::Field(key, value) = member else {
                    return None;
                };
                parts.extend([key, value]);
            }
            form_of_all(parts)
        }
        ExprKind::Function(function) => function.decorators.is_empty().then_some(Form::Code),
        // A parent may keep a list of its subclasses.
        ExprKind::Class(class) if class.parent.is_none() && class.unfollowed.is_empty() => {
            let mut methods = class.methods.iter();
            if methods.any(|method| !method.function.decorators.is_empty()) {
                return None;
            }
            let statics = class.static_fields.iter();
            form_of_all(statics.flat_map(|(key, value)| [key, value]))?;
            Some(Form::Code)
        }
        _ => None,
    }
}

fn form_of_all<'e>(parts: impl IntoIterator<Item = &'e Expr>) -> Option<Form> {
    let mut form = Form::Data;
    for part in parts {
        form = form.max(form_of(part)?);
    }
    Some(form)
}
