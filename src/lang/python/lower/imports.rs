//! Imports. `from a import b` has the specifier `a:b`, because `b` may be a module or a name in one.

use super::{Lowering, builtin, children, fields};
use crate::ir::{Expr, ExprKind, Load, Name, Pattern, Stmt};
use crate::lang::sdk_reach::lists;
use crate::syntax::{Fields, Node, range};

/// The packages whose decorators are known by their names.
const KNOWN_DECORATOR_PACKAGES: &str =
    "abc attr attrs builtins dataclasses enum functools pulumi pydantic typing typing_extensions";

fn load(specifier: &str, is_wholesale: bool, node: Node<'_>) -> Stmt {
    Stmt::Load(Load {
        specifier: specifier.into(),
        range: range(node),
        bound: Vec::new(),
        is_wholesale,
        binds_all: is_wholesale,
    })
}

impl Lowering<'_> {
    fn dotted(&self, node: Node<'_>) -> String {
        self.text(node).split_whitespace().collect()
    }

    pub(super) fn import(&mut self, node: Node<'_>, body: &mut Vec<Stmt>) {
        let from = node.field("module_name").map(|module| self.dotted(module));
        let is_starred = children(node)
            .iter()
            .any(|part| part.kind() == "wildcard_import");
        if is_starred && let Some(module) = from.as_deref() {
            // The last to have a name gives it.
            self.module
                .reexports
                .insert(0, (module.into(), range(node)));
            body.push(load(module, true, node));
        }
        for named in fields(node, "name") {
            self.import_name(named, from.as_deref(), body);
        }
    }

    fn import_name(&mut self, named: Node<'_>, from: Option<&str>, body: &mut Vec<Stmt>) {
        let name = self.dotted(named.field("name").unwrap_or(named));
        let alias = self.field_text(named, "alias");
        let first = name.split('.').next().unwrap_or_default();
        let specifier = match from {
            Some(module) => format!("{module}:{name}"),
            None if alias.is_empty() => first.to_owned(),
            None => name.clone(),
        };
        let bound = if alias.is_empty() { first } else { alias };
        body.push(load(
            if from.is_some() { &specifier } else { &name },
            false,
            named,
        ));
        let value = || Expr::new(ExprKind::Import(specifier.as_str().into()), range(named));
        let is_other = |(name, earlier): &(Name, Expr)| {
            **name == *bound
                && !matches!(&earlier.kind, ExprKind::Import(same) if **same == *specifier)
        };
        // The first import of a name holds until another takes its place.
        let is_taken =
            self.names.assigned.contains(bound) || self.names.imported.iter().any(is_other);
        if is_taken {
            let (at, mut value) = (range(named), value());
            if self.handlers > 0 {
                value = builtin("fallback", vec![Expr::name(bound, at), value], at);
            }
            body.push(Stmt::Expr(Expr::assign(
                Pattern::Name(bound.into()),
                value,
                at,
            )));
        }
        let package = from.unwrap_or(&name).split('.').next().unwrap_or_default();
        if !lists(KNOWN_DECORATOR_PACKAGES, package) {
            self.own_names.insert(bound.into());
        }
        self.names.imported.push((bound.into(), value()));
        if from.is_none() && alias.is_empty() && name.contains('.') {
            self.submodules.push(name);
        }
    }
}
