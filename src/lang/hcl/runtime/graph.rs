//! What depends on what across modules, as the tool works it out before it evaluates anything.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::tree::Tree;

/// A name in one module of the tree, for all the module's instances.
pub type Vertex<'t> = (usize, &'t str);
pub type Vertices<'t> = IndexSet<Vertex<'t>, FxBuildHasher>;

/// Stands for all that a module declares.
const WHOLE: &str = "[module]";
/// Stands for what its call needs before there is any instance.
const CALL: &str = "[call]";

impl Tree {
    /// What an expression in a module means by a name such as `local.a`, `module.b` or `module.b.output`.
    pub fn vertex<'t>(&'t self, node: usize, mention: &'t str) -> Vertex<'t> {
        let Some(inside) = mention.strip_prefix("module.") else {
            return (node, mention);
        };
        let (label, output) = inside.split_once('.').unwrap_or((inside, ""));
        let Some(&child) = self.0[node].children.get(label) else {
            return (node, &mention[.."module.".len() + label.len()]);
        };
        let defined = self.0[child].folder.dependencies();
        let output = defined.get_key_value(&format!("output.{output}"));
        (child, output.map_or(WHOLE, |(name, _)| name))
    }

    /// The vertices, and all that they depend on at any remove.
    pub fn with_dependencies<'t>(&'t self, mut found: Vertices<'t>) -> Vertices<'t> {
        let mut next = 0;
        while let Some(&vertex) = found.get_index(next) {
            found.extend(self.dependencies(vertex));
            next += 1;
        }
        found
    }

    fn dependencies<'t>(&'t self, (node, name): Vertex<'t>) -> Vec<Vertex<'t>> {
        let defined = self.0[node].folder.dependencies();
        let mut own: Vec<&String> = match name {
            WHOLE => defined.keys().collect(),
            _ => defined.get(name).into_iter().flatten().collect(),
        };
        own.sort();
        let mut found: Vec<Vertex<'t>> = own.iter().map(|name| self.vertex(node, name)).collect();
        let Some((caller, call)) = self.call_of(node) else {
            return found;
        };
        let mut outer: Vec<&String> = Vec::new();
        if name == CALL {
            let expansion = call.last(|call| call.expansion.as_ref());
            outer.extend(
                expansion
                    .into_iter()
                    .flat_map(|(_, (_, source))| &source.mentions),
            );
            outer.extend(call.depends_on());
            found.push((caller, CALL));
        } else if let Some((_, argument)) = name
            .strip_prefix("var.")
            .and_then(|name| call.argument(name))
        {
            outer.extend(&argument.mentions);
        }
        found.push((node, CALL));
        found.extend(outer.iter().map(|name| self.vertex(caller, name)));
        found
    }
}

/// Whether a name is that of a `resource` block, or of a call that is not followed.
pub fn is_managed(name: &str) -> bool {
    const OTHERS: [&str; 6] = ["var", "local", "data", "ephemeral", "output", "provider"];
    let kind = name.split_once('.').map(|(kind, _)| kind);
    kind.is_some_and(|kind| !OTHERS.contains(&kind) && !kind.contains(':'))
}
