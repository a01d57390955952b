//! Lowers a file. Each name of a module, such as `local.region`, becomes one lazy variable.

mod addresses;
mod arguments;
mod expressions;
mod lifecycle;
mod resources;
mod templates;
mod variables;

use std::sync::Arc;

use super::{BUILTINS, LANGUAGE};
use crate::ir::{BlockKind, Expr, ExprKind, Module, Name, Stmt};
use crate::lang::nesting::Nesting;
use crate::model::{Address, Answer, Move, Problem, Removal};
use crate::source::{Range, SourceFile, paths};
use crate::syntax::{self, Grammar, Node, children, range};

/// What a file says about the module as a whole.
#[derive(Debug, Default)]
pub struct ModuleFacts {
    pub providers: Vec<RequiredProvider>,
    pub moves: Vec<Move>,
    pub imported: Vec<Address>,
    pub removals: Vec<Removal>,
    /// Each name that is defined here, with the names that its definition mentions.
    pub dependencies: Vec<(String, Vec<String>)>,
    /// A resource, and those that its `replace_triggered_by` names.
    pub triggers: Vec<(String, Vec<String>)>,
    /// Each is defined as a name that starts with `output.`.
    pub outputs: Vec<(String, Range)>,
}

/// An entry of `required_providers`.
#[derive(Debug)]
pub struct RequiredProvider {
    pub local_name: String,
    pub source: Option<String>,
    /// A constraint, such as `~> 5.0`.
    pub version: Option<String>,
}

pub(super) fn lower(file: &Arc<SourceFile>) -> Result<Module, Problem> {
    let tree = syntax::parse(file, Grammar::Hcl)?;
    if let Some(problem) = syntax::first_error(file, &tree) {
        return Err(problem);
    }
    let mut lowering = Lowering {
        file,
        module: Module::new(file, &LANGUAGE),
        facts: ModuleFacts::default(),
        nesting: Nesting::default(),
        bound: Vec::new(),
        mentioned: Vec::new(),
    };
    let holds_values = paths::file_name(&file.path).ends_with(".tfvars");
    for item in items(tree.root_node()) {
        match item.value() {
            Some(value) if holds_values => lowering.variable_value(item.name, value),
            Some(_) => {}
            None => lowering.block(&item),
        }
    }
    let Lowering {
        mut module,
        facts,
        nesting,
        ..
    } = lowering;
    module.mentions.sort_by_key(|mention| mention.value);
    module.facts = Some(Box::new(facts));
    nesting.finish(module)
}

/// An attribute or a block.
struct Item<'t> {
    node: Node<'t>,
    name: Node<'t>,
    /// The value of an attribute, or the labels of a block.
    rest: Vec<Node<'t>>,
}

impl<'t> Item<'t> {
    fn value(&self) -> Option<Node<'t>> {
        if self.node.kind() != "attribute" {
            return None;
        }
        self.rest.first().copied()
    }
}

/// What stands in a file or a block.
fn items(holder: Node<'_>) -> Vec<Item<'_>> {
    let body = children(holder)
        .into_iter()
        .filter(|child| child.kind() == "body")
        .flat_map(children);
    let item = |node| {
        let mut parts = children(node)
            .into_iter()
            .take_while(|part| part.kind() != "block_start");
        Some(Item {
            node,
            name: parts.next()?,
            rest: parts.collect(),
        })
    };
    body.filter_map(item).collect()
}

struct Lowering<'a> {
    file: &'a Arc<SourceFile>,
    module: Module,
    facts: ModuleFacts,
    nesting: Nesting,
    /// The names that a `for` or a `dynamic` block has bound here.
    bound: Vec<Name>,
    /// The module's names that were met since the last definition.
    mentioned: Vec<String>,
}

impl<'a> Lowering<'a> {
    fn text(&self, node: Node<'_>) -> &'a str {
        self.file.slice(range(node))
    }

    fn label(&self, block: &Item<'_>, index: usize) -> &'a str {
        block
            .rest
            .get(index)
            .map_or("", |label| self.text(*label).trim_matches('"'))
    }

    fn function_name(&self, call: Node<'_>) -> &'a str {
        self.text(call).split('(').next().unwrap_or_default().trim()
    }

    fn attribute<'t>(&self, block: &Item<'t>, name: &str) -> Option<Node<'t>> {
        items(block.node)
            .iter()
            .filter(|item| self.text(item.name) == name)
            .find_map(Item::value)
    }

    fn define(&mut self, name: &str, value: Expr) {
        let mentioned = std::mem::take(&mut self.mentioned);
        self.facts.dependencies.push((name.to_owned(), mentioned));
        let definition = Stmt::Lazy(name.into(), Arc::new(value));
        self.module.body.push(definition);
    }

    fn block(&mut self, block: &Item<'_>) {
        let address = |name: &str| addresses::parse(self.text(self.attribute(block, name)?));
        match self.text(block.name) {
            "resource" => {
                let token = self.label(block, 0);
                let kind = BlockKind::Resource(self.provider(block, token));
                self.resource(block, kind, token, 1);
            }
            "module" => self.resource(block, BlockKind::ModuleCall, Address::MODULE, 0),
            "variable" => self.variable(block),
            "locals" => self.locals(block),
            "data" => self.data_source(block),
            "output" => self.output(block),
            "moved" => {
                if let (Some(from), Some(to)) = (address("from"), address("to")) {
                    self.facts.moves.push(Move { from, to });
                }
            }
            "import" => {
                if let Some(to) = address("to") {
                    self.facts.imported.push(to);
                }
            }
            "removed" => {
                if let Some(from) = address("from") {
                    let destroys = self.destroys(block);
                    self.facts.removals.push(Removal { from, destroys });
                }
            }
            "terraform" => self.required_providers(block),
            _ => {}
        }
    }

    fn locals(&mut self, block: &Item<'_>) {
        for item in items(block.node) {
            if let Some(value) = item.value() {
                let value = self.expression(value);
                self.define(&format!("local.{}", self.text(item.name)), value);
            }
        }
    }

    fn data_source(&mut self, block: &Item<'_>) {
        let name = format!("data.{}.{}", self.label(block, 0), self.label(block, 1));
        let parts = vec![self.arguments(block.node, &[])];
        self.define(&name, Expr::opaque(&name, parts, range(block.node)));
    }

    fn output(&mut self, block: &Item<'_>) {
        let Some(value) = self.attribute(block, "value") else {
            return;
        };
        let value = self.expression(value);
        let name = format!("output.{}", self.label(block, 0));
        self.define(&name, value);
        self.facts.outputs.push((name, range(block.name)));
    }

    fn destroys(&self, removed: &Item<'_>) -> Answer {
        let setting = items(removed.node)
            .iter()
            .find_map(|lifecycle| self.attribute(lifecycle, "destroy"));
        match setting.map(|value| self.text(value)) {
            Some("true") => Answer::Yes,
            Some("false") => Answer::No,
            _ => Answer::Maybe,
        }
    }

    fn required_providers(&mut self, settings: &Item<'_>) {
        for block in items(settings.node) {
            if self.text(block.name) != "required_providers" {
                continue;
            }
            for provider in items(block.node) {
                let Some(value) = provider.value() else {
                    continue;
                };
                let value = self.expression(value);
                let field = |name: &str| value.field(name)?.as_str();
                self.facts.providers.push(RequiredProvider {
                    local_name: self.text(provider.name).to_owned(),
                    source: field("source").map(str::to_owned),
                    version: field("version").or(value.as_str()).map(str::to_owned),
                });
            }
        }
    }
}

fn builtin(name: &str, args: Vec<Expr>, at: Range) -> Expr {
    Expr::new(ExprKind::Builtin(BUILTINS, name.into()), at).call(args, at)
}
