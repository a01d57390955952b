//! Lowers a file. Each name of a module, such as `local.region`, becomes one lazy variable.

mod addresses;
mod arguments;
mod calls;
mod data;
mod expressions;
mod history;
mod lifecycle;
mod loops;
mod resources;
mod templates;
mod variables;
mod wrappers;

use std::sync::Arc;

pub use self::calls::{Argument, CallFacts, Expansion};
pub use self::expressions::operator;
pub use self::templates::lower_template;
pub use self::wrappers::{Merge, WrapperFacts};
use super::files::{holds_values, is_override, override_kind};
use super::{LANGUAGE, SYNTAX};
use crate::ir::{BlockKind, Expr, ExprKind, Module, Name, Stmt};
use crate::lang::nesting::Nesting;
use crate::model::{Address, BlockName, Move, Problem, Removal, Repetition};
use crate::source::{Range, SourceFile, paths};
use crate::syntax::{self, Grammar, Node, children, range};

/// The settings of a backend that leave the state where it is.
const HOW_STATE_IS_KEPT: [&str; 11] = [
    "acl",
    "dynamodb_table",
    "encrypt",
    "kms_key_id",
    "max_retries",
    "skip_credentials_validation",
    "skip_metadata_api_check",
    "skip_region_validation",
    "use_azuread_auth",
    "use_lockfile",
    "use_oidc",
];

/// What a file says about the module as a whole.
#[derive(Debug, Default)]
pub struct ModuleFacts {
    pub providers: Vec<RequiredProvider>,
    pub moves: Vec<Move>,
    pub imports: Vec<Import>,
    pub blocks: Vec<BlockFacts>,
    /// The type of a `backend` or `cloud` block, and those of its settings that may say where the state is.
    pub backend: Option<Expr>,
    /// The one that a `cloud` block names.
    pub workspace: Option<String>,
    pub configured: Vec<ProviderBlock>,
    pub calls: Vec<CallFacts>,
    /// Each variable that is declared here, and whether it has a default.
    pub variables: Vec<(String, bool)>,
    /// What a variable file sets.
    pub values: Vec<(String, Expr)>,
    /// The calls of `try` and `can`, inside which an error is none.
    pub attempts: Vec<Range>,
    pub wrapper: WrapperFacts,
    pub removals: Vec<Removal>,
    /// Each name that is defined here, with the names that its definition mentions.
    pub dependencies: Vec<(String, Vec<String>)>,

    /// Each is defined as a name that starts with `output.`.
    pub outputs: Vec<(String, Range)>,
}

/// Each is defined as a name that starts with `provider.`.
#[derive(Debug)]
pub struct ProviderBlock {
    /// Such as `aws.us`.
    pub name: String,
    pub at: Range,
    /// It has no settings, so it may only stand for one that a caller passes.
    pub is_empty: bool,
}

/// A `resource` or `module` block.
#[derive(Debug)]
pub struct BlockFacts {
    pub name: BlockName,
    pub at: Range,
    pub repetition: Repetition,
    pub prevent_destroy: Option<Expr>,
    pub destroy: Option<Expr>,
}

/// An `import` block.
#[derive(Debug)]
pub struct Import {
    pub to: Address,
    /// Where it computes keys: a list that has, for each instance that it names, a list of the keys in the address.
    pub keys: Option<Expr>,
}

/// An entry of `required_providers`.
#[derive(Debug)]
pub struct RequiredProvider {
    pub local_name: String,
    pub at: Range,
    pub source: Option<String>,
    /// A constraint, such as `~> 5.0`.
    pub version: Option<String>,
}

pub(super) fn lower(file: &Arc<SourceFile>) -> Result<Module, Problem> {
    lower_file(file, holds_values(paths::file_name(&file.path)))
}

pub(super) fn lower_file(file: &Arc<SourceFile>, holds_values: bool) -> Result<Module, Problem> {
    let mut lowering = Lowering::new(file);
    if paths::file_name(&file.path).ends_with(".json") {
        lowering.json_values()?;
    } else {
        lowering.native_file(holds_values)?;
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
    fn new(file: &'a Arc<SourceFile>) -> Self {
        Self {
            file,
            module: Module::new(file, &LANGUAGE),
            facts: ModuleFacts::default(),
            nesting: Nesting::default(),
            bound: Vec::new(),
            mentioned: Vec::new(),
        }
    }

    fn native_file(&mut self, holds_values: bool) -> Result<(), Problem> {
        let tree = syntax::parse(self.file, Grammar::Hcl)?;
        if let Some(problem) = syntax::first_error(self.file, &tree) {
            return Err(problem);
        }
        let (name, top) = (paths::file_name(&self.file.path), items(tree.root_node()));
        if name.ends_with(".hcl") && !holds_values {
            self.wrapper(&top);
            return Ok(());
        }
        for item in &top {
            match item.value() {
                Some(value) if holds_values => self.variable_value(item.name, value),
                Some(_) => {}
                None => self.block(item),
            }
        }
        Ok(())
    }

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

    /// An override changes only a part of a block, so it is defined beside it.
    fn define_block(&mut self, name: &str, value: Expr) {
        if is_override(&self.file.path) {
            let kind = override_kind(&self.file.path);
            self.define(&format!("{kind}.{name}"), value);
        } else {
            self.define(name, value);
        }
    }

    fn block(&mut self, block: &Item<'_>) {
        match self.text(block.name) {
            "resource" => {
                let token = self.label(block, 0);
                let kind = BlockKind::Resource(self.provider(block, token));
                self.resource(block, kind, token, 1);
            }
            "module" => {
                self.resource(block, BlockKind::ModuleCall, Address::MODULE, 0);
                self.module_call(block);
            }
            "variable" => self.variable(block),
            "locals" => self.locals(block),
            "data" => self.data_source(block),
            "output" => self.output(block),
            "provider" => self.provider_block(block),
            "moved" => self.moved(block),
            "import" => self.import(block),
            "removed" => self.removed(block),
            "terraform" => {
                self.backend(block);
                self.required_providers(block);
            }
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

    fn provider_block(&mut self, block: &Item<'_>) {
        let mut name = self.label(block, 0).to_owned();
        if let Some(alias) = self.attribute(block, "alias") {
            name = format!("{name}.{}", self.text(alias).trim_matches('"'));
        }
        let at = range(block.node);
        let defined = format!("provider.{name}");
        let settings = self.arguments(block.node, &["alias", "version"]);
        let is_empty = matches!(&settings.kind, ExprKind::Object(members) if members.is_empty());
        let args = vec![Expr::string(&defined, at), settings];
        self.define_block(&defined, builtin("overridable", args, at));
        if !is_override(&self.file.path) {
            let at = range(block.name);
            self.facts
                .configured
                .push(ProviderBlock { name, at, is_empty });
        }
    }

    fn output(&mut self, block: &Item<'_>) {
        let Some(value) = self.attribute(block, "value") else {
            return;
        };
        let mut value = self.expression(value);
        if self.is_secret(block) {
            value = builtin("sensitive", vec![value], range(block.name));
        }
        if let Some(others) = self.attribute(block, "depends_on") {
            self.depend_on(others);
        }
        let name = format!("output.{}", self.label(block, 0));
        self.define(&name, value);
        self.facts.outputs.push((name, range(block.name)));
    }

    fn backend(&mut self, settings: &Item<'_>) {
        for block in items(settings.node) {
            if matches!(self.text(block.name), "backend" | "cloud") {
                let at = range(block.name);
                let kind = Expr::string(self.label(&block, 0), at);
                let place = self.arguments(block.node, &HOW_STATE_IS_KEPT);
                self.mentioned.clear();
                // With the `remote` backend, `terraform.workspace` is another name.
                if self.text(block.name) == "cloud" {
                    self.facts.workspace = items(block.node).iter().find_map(|inner| {
                        let name = self.expression(self.attribute(inner, "name")?);
                        name.as_str().map(str::to_owned)
                    });
                }
                self.facts.backend = Some(Expr::list(vec![kind, place], at));
            }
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
                self.mentioned.clear();
                let field = |name: &str| value.field(name)?.as_str();
                self.facts.providers.push(RequiredProvider {
                    local_name: self.text(provider.name).to_owned(),
                    at: range(provider.name),
                    source: field("source").map(str::to_owned),
                    version: field("version").or(value.as_str()).map(str::to_owned),
                });
            }
        }
    }
}

/// A call of what stands for a piece of syntax. No function of Terraform's own has such a name.
fn builtin(name: &str, args: Vec<Expr>, at: Range) -> Expr {
    Expr::new(ExprKind::Builtin(SYNTAX, name.into()), at).call(args, at)
}
