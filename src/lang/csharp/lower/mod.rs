//! Reads a file: its usings, its namespaces and its written types.

mod creations;
mod declarations;
mod expressions;
mod patterns;
mod statements;
mod strings;

use crate::ir::{Expr, Stmt, Using};
use crate::lang::typed::classes::lower::{Lowering, Syntax, child_of_kind};
use crate::lang::typed::classes::{Type, joined};
use crate::source::{Range, SourceFile};
use crate::syntax::{Fields, Node, children, range};

pub use self::expressions::TYPE_ARGUMENT;

pub struct CSharpSyntax;

/// From the text of a directive, which may be found without a parser.
pub fn using(directive: &str) -> Option<Using> {
    let dotted = |text: &str| {
        text.replace("global::", "")
            .split(['<', ';'])
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .collect::<String>()
    };
    let rest = directive
        .trim_start_matches("global")
        .trim_start()
        .strip_prefix("using")?
        .trim_start();
    Some(match (rest.strip_prefix("static "), rest.split_once('=')) {
        (Some(holder), _) => Using::Members(dotted(holder)),
        (_, Some((name, target))) => Using::Alias {
            name: dotted(name),
            target: dotted(target),
        },
        _ => Using::Namespace(dotted(rest)),
    })
}

/// From each outermost `#if` to its `#endif`.
fn conditional_parts(file: &SourceFile) -> Vec<Range> {
    let (mut parts, mut open) = (Vec::new(), Vec::new());
    for line in (1..=file.line_count())
        .filter(|_| file.text.contains("#if"))
        .map(|line| file.line_range(line))
    {
        let code = file.slice(line).trim_start();
        if code.starts_with("#if") {
            open.push(line.start);
        } else if code.starts_with("#endif")
            && let Some(start) = open.pop()
            && open.is_empty()
        {
            parts.push(Range {
                start,
                end: line.end,
            });
        }
    }
    parts
}

fn members<'t>(lowering: &mut Lowering<'t>, holder: Node<'t>, top_level: &mut Vec<Node<'t>>) {
    for node in children(holder) {
        match node.kind() {
            "using_directive" if child_of_kind(node, "global").is_none() => {
                let directive = using(lowering.text(node));
                lowering.facts.usings.extend(directive);
            }
            "global_statement" => top_level.extend(children(node)),
            "ERROR" if !top_level.is_empty() => top_level.push(node),
            "namespace_declaration" | "file_scoped_namespace_declaration" => {
                let inner = joined(
                    &lowering.namespace,
                    &lowering
                        .field_text(node, "name")
                        .split_whitespace()
                        .collect::<String>(),
                );
                let outer = std::mem::replace(&mut lowering.namespace, inner);
                lowering.nested(range(node), |lowering| {
                    members(lowering, node.field("body").unwrap_or(node), top_level)
                });
                if node.kind() == "namespace_declaration" {
                    lowering.namespace = outer;
                }
            }
            _ => {
                if let Some(declaration) = declarations::read_type(lowering, node) {
                    lowering.declare_type(declaration);
                }
            }
        }
    }
}

/// Without type arguments.
fn dotted(lowering: &Lowering<'_>, node: Node<'_>) -> String {
    let (mut name, mut depth) = (String::new(), 0_usize);
    for letter in lowering.text(node).trim_start_matches("global::").chars() {
        depth += usize::from(letter == '<');
        if depth == 0 && !letter.is_whitespace() && letter != '@' {
            name.push(letter);
        }
        depth = depth.saturating_sub(usize::from(letter == '>'));
    }
    name
}

fn written_type(lowering: &Lowering<'_>, node: Node<'_>, depth: usize) -> Type {
    const MAX_DEPTH: usize = 16;
    let inner = |node: Option<Node<'_>>| {
        node.filter(|_| depth < MAX_DEPTH)
            .map_or(Type::Any, |node| written_type(lowering, node, depth + 1))
    };
    match node.kind() {
        "nullable_type" => Type::Nullable(Box::new(inner(node.field("type")))),
        "array_type" => Type::list_of(inner(node.field("type"))),
        "ref_type" | "scoped_type" | "primary_constructor_base_type" => inner(node.field("type")),
        "tuple_type" => {
            let part = |part: Node<'_>| {
                (
                    part.field("name")
                        .map(|name| lowering.text(name).to_owned()),
                    inner(part.field("type")),
                )
            };
            Type::Tuple(children(node).into_iter().map(part).collect())
        }
        _ => {
            let arguments = child_of_kind(node.field("name").unwrap_or(node), "type_argument_list");
            Type::named(
                &dotted(lowering, node),
                arguments.map(|list| {
                    children(list)
                        .into_iter()
                        .map(|argument| inner(Some(argument)))
                        .collect()
                }),
            )
        }
    }
}

impl Syntax for CSharpSyntax {
    fn file<'t>(&self, lowering: &mut Lowering<'t>, root: Node<'t>) {
        lowering.conditional = conditional_parts(lowering.file);
        let first = lowering.conditional.first().map(|part| {
            (
                "`#if`",
                Range {
                    end: part.start,
                    ..*part
                },
            )
        });
        lowering.facts.unfollowed.extend(first);
        let mut top_level = Vec::new();
        members(lowering, root, &mut top_level);
        lowering.namespace.clear();
        lowering.top_level(top_level);
    }

    fn expression<'t>(
        &self,
        lowering: &mut Lowering<'t>,
        node: Node<'t>,
        expected: &Type,
    ) -> Option<Expr> {
        creations::lower(lowering, node, expected)
            .or_else(|| strings::lower(lowering, node))
            .or_else(|| expressions::lower(lowering, node, expected))
    }

    fn statement<'t>(
        &self,
        lowering: &mut Lowering<'t>,
        node: Node<'t>,
        out: &mut Vec<Stmt>,
    ) -> bool {
        statements::lower(lowering, node, out)
    }

    fn place<'t>(&self, lowering: &mut Lowering<'t>, node: Node<'t>) -> Option<[Expr; 2]> {
        expressions::place(lowering, node)
    }

    fn written_type(&self, lowering: &Lowering<'_>, node: Node<'_>) -> Type {
        written_type(lowering, node, 0)
    }
}
