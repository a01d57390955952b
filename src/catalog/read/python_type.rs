//! Turns the type annotations of a generated Python SDK into shapes.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use crate::schema::{MAX_SHAPE_DEPTH, Shape};

/// What names mean in one source file.
pub(super) struct Scope<'a> {
    /// The file's folders below the package.
    pub module: &'a [&'a str],
    imports: FxHashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Scope<'a> {
    pub fn new(module: &'a [&'a str]) -> Self {
        Self {
            module,
            imports: FxHashMap::default(),
        }
    }

    /// Takes a relative import such as `from ... import meta as _meta`.
    pub fn import(&mut self, line: &'a str) {
        let (source, name, alias) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["from", source, "import", name] => (source, name, name),
            ["from", source, "import", name, "as", alias] => (source, name, alias),
            _ => return,
        };
        let below = source.trim_start_matches('.');
        if let Some(kept) = (self.module.len() + 1).checked_sub(source.len() - below.len())
            && let Some(parents) = self.module.get(..kept)
        {
            let path = parents
                .iter()
                .copied()
                .chain(below.split_terminator('.'))
                .chain([name]);
            self.imports.insert(alias, path.collect());
        }
    }

    /// The name of a type within the package. Each module re-exports its `_inputs` and `_enums`.
    pub fn qualify(&self, name: &str) -> String {
        let (first, rest) = name.split_once('.').unwrap_or((name, ""));
        let (start, rest) = self
            .imports
            .get(first)
            .map_or((self.module, name), |path| (path, rest));
        let parts = start.iter().copied().chain(rest.split_terminator('.'));
        parts
            .filter(|part| !matches!(*part, "_inputs" | "_enums"))
            .collect::<Vec<_>>()
            .join(".")
    }

    pub fn shape(&self, annotation: &str, graph: &mut Graph) -> Shape {
        self.nested_shape(annotation, graph, 0)
    }

    fn nested_shape(&self, annotation: &str, graph: &mut Graph, depth: usize) -> Shape {
        let annotation = annotation.trim_matches([' ', '\'', '"']);
        let Some((head, arguments)) = annotation
            .strip_suffix(']')
            .and_then(|text| text.split_once('['))
        else {
            return match annotation
                .trim_start_matches('_')
                .trim_start_matches("builtins.")
            {
                "str" | "int" | "float" | "bool" => Shape::Scalar,
                _ => graph.reference(&self.qualify(annotation)),
            };
        };
        let mut inner = |text: &str| self.nested_shape(text, graph, depth + 1);
        match head {
            _ if depth > 2 * MAX_SHAPE_DEPTH => Shape::Any,
            "Optional" | "pulumi.Input" | "pulumi.Output" | "pulumi.InputType" => inner(arguments),
            "Literal" => Shape::Scalar,
            "Sequence" | "List" => Shape::List(Box::new(inner(arguments))),
            "Mapping" | "Dict" => Shape::Map(Box::new(
                arguments
                    .split_once(',')
                    .map_or(Shape::Any, |(_, v)| inner(v)),
            )),
            // Each `ArgsDict` is another spelling of the `Args` beside it.
            "Union" => Shape::Union(
                split_arguments(arguments)
                    .filter(|member| !member.ends_with("ArgsDict'"))
                    .map(inner)
                    .collect(),
            ),
            _ => Shape::Any,
        }
    }
}

fn split_arguments(arguments: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0isize;
    arguments.split(move |character| {
        match character {
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    })
}
