//! Lowers a file. Each name of a module, such as `local.region`, becomes one lazy variable.

mod addresses;
mod expressions;
mod resources;
mod templates;
mod variables;

use std::sync::Arc;

use super::files::{is_automatic, is_override, optional_kind};
use super::{BUILTINS, LANGUAGE};
use crate::ir::{BlockKind, Expr, ExprKind, Module, Name, Stmt};
use crate::lang::nesting::Nesting;
use crate::model::{Address, Answer, Move, Problem, Removal};
use crate::source::{Range, SourceFile, paths};
use crate::syntax::{self, Grammar, Node, children, range};

/// What a file says about the module as a whole.
#[derive(Debug, Default)]
pub struct ModuleFacts {
    /// A provider's local name, its source and its version constraint.
    pub providers: Vec<(String, Option<String>, Option<String>)>,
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
    let values = paths::file_name(&file.path).ends_with(".tfvars");
    for item in items(tree.root_node()) {
        match item.value() {
            Some(value) if values => {
                let kind = if is_automatic(&file.path) {
                    "given".into()
                } else {
                    optional_kind(&file.path)
                };
                let value = lowering.expression(value);
                lowering.define(&format!("{kind}.{}", lowering.text(item.name)), value);
            }
            Some(_) => {}
            None => lowering.block(&item),
        }
    }
    lowering
        .module
        .mentions
        .sort_by_key(|mention| mention.value);
    lowering.module.facts = Some(Box::new(lowering.facts));
    lowering.nesting.finish(lowering.module)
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
        self.rest
            .first()
            .copied()
            .filter(|_| self.node.kind() == "attribute")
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
        self.facts
            .dependencies
            .push((name.to_owned(), std::mem::take(&mut self.mentioned)));
        self.module
            .body
            .push(Stmt::Lazy(name.into(), Arc::new(value)));
    }

    fn block(&mut self, block: &Item<'_>) {
        let address = |name: &str| addresses::parse(self.text(self.attribute(block, name)?));
        match self.text(block.name) {
            "resource" => {
                let token = self.label(block, 0);
                self.resource(
                    block,
                    BlockKind::Resource(self.provider(block, token)),
                    token,
                    1,
                );
            }
            "module" => self.resource(block, BlockKind::ModuleCall, Address::MODULE, 0),
            "variable" => self.variable(block),
            "locals" => {
                for item in items(block.node) {
                    let Some(value) = item.value().map(|value| self.expression(value)) else {
                        continue;
                    };
                    self.define(&format!("local.{}", self.text(item.name)), value);
                }
            }
            "data" => {
                let name = format!("data.{}.{}", self.label(block, 0), self.label(block, 1));
                let parts = vec![self.arguments(block.node, &[])];
                self.define(&name, Expr::opaque(&name, parts, range(block.node)));
            }
            "output" => {
                let Some(value) = self
                    .attribute(block, "value")
                    .map(|value| self.expression(value))
                else {
                    return;
                };
                let name = format!("output.{}", self.label(block, 0));
                self.define(&name, value);
                self.facts.outputs.push((name, range(block.name)));
            }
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
        let blocks = items(settings.node)
            .into_iter()
            .filter(|block| self.text(block.name) == "required_providers");
        for provider in blocks
            .flat_map(|block| items(block.node))
            .collect::<Vec<_>>()
        {
            let Some(value) = provider.value().map(|value| self.expression(value)) else {
                continue;
            };
            let field = |name: &str| value.field(name)?.as_str().map(str::to_owned);
            let version = field("version").or_else(|| value.as_str().map(str::to_owned));
            self.facts.providers.push((
                self.text(provider.name).to_owned(),
                field("source"),
                version,
            ));
        }
    }
}

fn builtin(name: &str, args: Vec<Expr>, at: Range) -> Expr {
    Expr::new(ExprKind::Builtin(BUILTINS, name.into()), at).call(args, at)
}
