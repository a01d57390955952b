//! Lowers a file: its imports and its declarations.

mod calls;
mod expressions;
mod functions;
mod statements;
mod types;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::resolve::{is_major, sdk_package};
use super::{BUILTINS, Facts, LANGUAGE, PACKAGE_START, VARIABLE_START};
use crate::ir::{Expr, ExprKind, Module, Name, PULUMI_SDK, Stmt};
use crate::lang::nesting::Nesting;
use crate::model::Problem;
use crate::source::{Range, SourceFile};
use crate::syntax::{self, Fields, Grammar, Node, children, range};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    /// Its address was taken.
    Address,
    /// It is a part of a slice, or a part was taken of it.
    Items,
}

struct Lowering<'t> {
    file: &'t Arc<SourceFile>,
    module: Module,
    nesting: Nesting,
    /// The names that the file declares or imports.
    globals: FxHashSet<&'t str>,
    /// Those by which it has Pulumi's own SDK.
    sdk_names: Vec<&'t str>,
    /// The local names in sight, each with its type if that is written.
    scopes: Vec<FxHashMap<&'t str, Option<Node<'t>>>>,
    /// The variables of the declaration whose content another name may lead to.
    shared: FxHashMap<&'t str, Sharing>,
    function: functions::Results<'t>,
    iota: usize,
}

pub(super) fn lower(file: &Arc<SourceFile>) -> Result<Module, Problem> {
    let tree = syntax::parse(file, Grammar::Go)?;
    let mut lowering = Lowering {
        file,
        module: Module::new(file, &LANGUAGE),
        nesting: Nesting::default(),
        globals: FxHashSet::default(),
        sdk_names: Vec::new(),
        scopes: Vec::new(),
        shared: FxHashMap::default(),
        function: functions::Results::default(),
        iota: 0,
    };
    if !file
        .text
        .lines()
        .take_while(|line| !line.starts_with("package "))
        .any(|line| line.trim_end() == "//go:build ignore")
    {
        lowering.top_level(tree.root_node());
    }
    let Lowering {
        mut module,
        nesting,
        ..
    } = lowering;
    if let Some(problem) = syntax::first_error(file, &tree) {
        module.problems.push(Problem {
            is_partial: true,
            ..problem
        });
    }
    module.mentions.sort_by_key(|mention| mention.value);
    nesting.finish(module)
}

fn builtin(name: &str, args: Vec<Expr>, at: Range) -> Expr {
    Expr::new(ExprKind::Builtin(BUILTINS, name.into()), at).call(args, at)
}

fn null(at: Range) -> Expr {
    Expr::new(ExprKind::Null, at)
}

fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}

/// The specifications of a declaration, whether or not they stand between brackets.
fn specifications(declaration: Node<'_>) -> Vec<Node<'_>> {
    let mut all = Vec::new();
    for child in children(declaration) {
        if child.kind().ends_with("_list") {
            all.extend(children(child));
        } else {
            all.push(child);
        }
    }
    all
}

/// A package is usually named after the end of its path, which may be followed by a major version.
fn likely_names(path: &str) -> Vec<&str> {
    let mut steps = path.rsplit('/');
    let last = steps.next().unwrap_or(path);
    let mut names = vec![last];
    names.extend(steps.next().filter(|_| is_major(last)));
    for name in &mut names {
        let stem = name
            .split('.')
            .next()
            .unwrap_or(name)
            .trim_end_matches("-go");
        *name = stem.rsplit('-').next().unwrap_or(stem);
    }
    names
}

impl<'t> Lowering<'t> {
    fn text(&self, node: Node<'_>) -> &'t str {
        self.file.slice(range(node))
    }

    fn field_text(&self, node: Node<'_>, field: &str) -> &'t str {
        node.field(field).map_or("", |child| self.text(child))
    }

    fn define(&mut self, name: &str, value: Expr) {
        let name: Name = name.into();
        self.module
            .exports
            .push((Arc::clone(&name), Expr::name(&name, value.range)));
        self.module.body.push(Stmt::Lazy(name, Arc::new(value)));
    }

    fn import(&mut self, specification: Node<'t>, facts: &mut Facts) {
        let path = self
            .field_text(specification, "path")
            .trim_matches(['"', '`']);
        facts.imports.push(path.into());
        let names = match self.field_text(specification, "name") {
            "" if path.ends_with("azure-native-sdk") || path.contains("azure-native-sdk/v") => {
                vec!["azurenative"]
            }
            "" => likely_names(path),
            "_" => Vec::new(),
            "." => return facts.dot_imports.push(path.into()),
            own => vec![own],
        };
        let is_sdk = sdk_package(path)
            .is_some_and(|(package, inside)| package == PULUMI_SDK && inside.is_empty());
        for name in names {
            // A name that is written out wins over one that is guessed.
            if self.globals.insert(name) || specification.field("name").is_some() {
                let import = Expr::new(ExprKind::Import(path.into()), range(specification));
                self.module
                    .body
                    .push(Stmt::Lazy(name.into(), Arc::new(import)));
                self.sdk_names.extend(is_sdk.then_some(name));
            }
        }
    }

    fn top_level(&mut self, root: Node<'t>) {
        let declarations = children(root);
        let mut facts = Facts::default();
        let mut head = self
            .file
            .text
            .lines()
            .take_while(|line| !line.starts_with("package "));
        facts.is_constrained =
            head.any(|line| line.starts_with("//go:build ") || line.starts_with("// +build "));
        for &declaration in &declarations {
            match declaration.kind() {
                "package_clause" => {
                    facts.package = self
                        .text(declaration)
                        .split_whitespace()
                        .last()
                        .unwrap_or_default()
                        .into()
                }
                "import_declaration" => {
                    for specification in specifications(declaration) {
                        self.import(specification, &mut facts);
                    }
                }
                "function_declaration" => {
                    self.globals.insert(self.field_text(declaration, "name"));
                }
                "var_declaration" | "const_declaration" | "type_declaration" => {
                    for name in specifications(declaration)
                        .into_iter()
                        .flat_map(|one| fields(one, "name"))
                    {
                        self.globals.insert(self.text(name));
                    }
                }
                _ => {}
            }
        }
        self.module.facts = Some(Box::new(facts));
        for declaration in declarations {
            self.declaration(declaration);
        }
    }

    fn declaration(&mut self, node: Node<'t>) {
        self.shared.clear();
        match node.kind() {
            "function_declaration" | "method_declaration" => {
                let mut name = self.field_text(node, "name").to_owned();
                if let Some(receiver) = node.field("receiver") {
                    name = format!("{}.{name}", self.type_of_receiver(receiver));
                } else if name == "init" {
                    name = format!("{PACKAGE_START}{}", self.module.exports.len());
                }
                let function = self.function(node, Some(&name));
                self.define(&name, function);
            }
            "var_declaration" | "const_declaration" | "type_declaration" => {
                for (name, _, value) in self.named_values(node) {
                    let first_use = match name {
                        "_" => value,
                        _ => {
                            self.define(name, value);
                            Expr::name(name, range(node))
                        }
                    };
                    if node.kind() == "var_declaration" {
                        let start = format!("{VARIABLE_START}{}", self.module.exports.len());
                        self.define(&start, Expr::lambda(Vec::new(), first_use));
                    }
                }
            }
            "ERROR" => self
                .module
                .body
                .push(Stmt::Expr(Expr::damaged(range(node)))),
            _ => {}
        }
    }

    /// Each name that a declaration gives, with its written type and its value.
    fn named_values(&mut self, declaration: Node<'t>) -> Vec<(&'t str, Option<Node<'t>>, Expr)> {
        let mut named = Vec::new();
        let (mut repeated, mut repeated_type) = (None, None);
        for (position, specification) in specifications(declaration).into_iter().enumerate() {
            let (at, written) = (range(specification), specification.field("type"));
            let names = fields(specification, "name");
            if matches!(specification.kind(), "type_spec" | "type_alias") {
                let name = self.field_text(specification, "name");
                named.push((name, None, self.named_type(specification)));
                continue;
            }
            let mut values = specification.field("value");
            if specification.kind() != "const_spec" || values.is_some() {
                repeated_type = written;
            }
            if specification.kind() == "const_spec" {
                values = values.or(repeated);
                (repeated, self.iota) = (values, position);
            }
            let values = values.map(children).unwrap_or_default();
            for (index, name) in names.iter().enumerate() {
                let value = match (values.get(index), values.first()) {
                    (Some(value), _) if values.len() == names.len() => self.value(*value),
                    (_, Some(all)) => self
                        .results(*all, names.len())
                        .member(Expr::number(index as f64, at), at),
                    _ => self
                        .embedded_file(specification)
                        .unwrap_or_else(|| self.zero(written, at)),
                };
                let value = self.with_type(value, repeated_type, range(*name));
                named.push((self.text(*name), written, value));
            }
        }
        named
    }

    /// A number or a text that is declared with a type divides and prints as that type does.
    fn with_type(&mut self, value: Expr, written: Option<Node<'t>>, at: Range) -> Expr {
        match written {
            Some(written) if types::is_floating(self.text(written)) => {
                builtin("float64", vec![value], at)
            }
            Some(written) if written.kind() == "type_identifier" && !self.is_basic(written) => {
                builtin("named", vec![value, self.type_value(written)], at)
            }
            _ => value,
        }
    }

    /// For a variable below `//go:embed`.
    fn embedded_file(&self, specification: Node<'t>) -> Option<Expr> {
        let at = range(specification);
        let above = (1..self.file.line_of(at.start))
            .rev()
            .map(|line| self.file.slice(self.file.line_range(line)).trim());
        let mut comments = above.take_while(|line| line.starts_with("//") || line.is_empty());
        let pattern = comments
            .find_map(|line| line.strip_prefix("//go:embed "))?
            .trim()
            .trim_matches('"');
        let is_folder = self.field_text(specification, "type").ends_with("FS");
        Some(builtin(
            "embed",
            vec![Expr::string(pattern, at), Expr::boolean(is_folder, at)],
            at,
        ))
    }
}
