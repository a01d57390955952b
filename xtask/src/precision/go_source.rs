//! Reads the replacement flags that one file of a provider's Go source states in so many words.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use pulint::syntax::children;
use tree_sitter::{Node, Parser};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Declared {
    pub is_flagged: bool,
    pub is_set: bool,
}

/// Attributes go by their names, joined with dots.
#[derive(Default)]
pub struct Flags {
    /// Those that are written out in the resource's own function. What a helper returns is left out.
    pub declared: BTreeMap<String, Declared>,
    /// Those that a rule replaces for, depending on values.
    pub conditional: BTreeSet<String>,
    /// Keys that statements assign to after the declaration, such as `schema["name"].ForceNew = true`.
    pub reassigned: BTreeSet<String>,
}

struct Reader<'a> {
    text: &'a str,
    flags: Flags,
}

/// The braces of `{…}`, `T{…}` or `&T{…}`.
fn braces(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "literal_value" => Some(node),
        "literal_element" | "unary_expression" | "composite_literal" => {
            braces(children(node).pop()?)
        }
        _ => None,
    }
}

pub fn read(text: &str) -> Result<Flags> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_go::LANGUAGE.into())?;
    let tree = parser
        .parse(text, None)
        .context("the parser gave no tree")?;
    let mut reader = Reader {
        text,
        flags: Flags::default(),
    };
    reader.visit(tree.root_node());
    Ok(reader.flags)
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn string(&self, node: Node<'_>) -> Option<&'a str> {
        self.text(node)
            .strip_prefix('"')?
            .strip_suffix('"')
            .filter(|text| !text.contains('"'))
    }

    fn field<'t>(&self, literal: Node<'t>, is_wanted: impl Fn(&str) -> bool) -> Option<Node<'t>> {
        let mut pairs = children(braces(literal)?)
            .into_iter()
            .filter(|child| child.kind() == "keyed_element");
        pairs.find_map(|pair| {
            pair.named_child(0)
                .filter(|key| is_wanted(self.text(*key)))
                .and(children(pair).pop())
        })
    }

    fn visit(&mut self, node: Node<'_>) {
        let part = |name| node.child_by_field_name(name);
        match node.kind() {
            "composite_literal" if self.field(node, |key| key.starts_with("Create")).is_some() => {
                if let Some(schema) = self.field(node, |key| key == "Schema") {
                    self.attributes(schema, "");
                }
            }
            // The Plugin Framework's resources, and azurerm's typed ones.
            "method_declaration"
                if part("name")
                    .is_some_and(|name| ["Schema", "Arguments"].contains(&self.text(name))) =>
            {
                self.attributes(node, "");
            }
            "call_expression"
                if part("function").is_some_and(|name| self.text(name).contains(".ForceNew")) =>
            {
                let key = part("arguments").and_then(|list| self.string(list.named_child(0)?));
                let is_name = |step: &&str| step.starts_with(char::is_alphabetic);
                if let Some(key) = key {
                    let names: Vec<&str> = key.split('.').filter(is_name).collect();
                    self.flags.conditional.insert(names.join("."));
                }
            }
            "index_expression" => {
                let is_assigned = std::iter::successors(Some(node), Node::parent)
                    .take_while(|outer| outer.start_byte() == node.start_byte())
                    .any(|outer| outer.kind() == "assignment_statement");
                if is_assigned && let Some(key) = part("index").and_then(|key| self.string(key)) {
                    self.flags.reassigned.insert(key.to_owned());
                }
            }
            _ => {}
        }
        for child in children(node) {
            self.visit(child);
        }
    }

    fn attributes(&mut self, node: Node<'_>, parent: &str) {
        if ["func_literal", "assignment_statement"].contains(&node.kind())
            && !self.text(node).contains(".Schema = ")
        {
            return;
        }
        let ("keyed_element", &[key, value]) = (node.kind(), &children(node)[..]) else {
            for child in children(node) {
                self.attributes(child, parent);
            }
            return;
        };
        let Some(name) = self.string(key) else {
            return self.attributes(value, parent);
        };
        if braces(value).is_none() {
            return;
        }
        let path = if parent.is_empty() {
            name.to_owned()
        } else {
            format!("{parent}.{name}")
        };
        let [flag, modifiers, kind] = ["ForceNew", "PlanModifiers", "Type"].map(|wanted| {
            self.field(value, |key| key == wanted)
                .map_or("", |field| self.text(field))
        });
        let has_modifier = ["RequiresReplace()", "RequiresReplaceIfConfigured()"]
            .iter()
            .any(|one| modifiers.contains(one));
        if modifiers.contains("RequiresReplaceIf(") {
            self.flags.conditional.insert(path.clone());
        }
        let has_hidden_fields = self
            .field(value, |key| key == "Elem")
            .is_some_and(|entry| braces(entry).is_none());
        // A flag that is a variable says nothing. A second declaration is an old schema, kept to upgrade states.
        if ["", "true", "false"].contains(&flag) && !has_hidden_fields {
            let declared = Declared {
                is_flagged: flag == "true" || has_modifier,
                is_set: kind.ends_with("TypeSet"),
            };
            self.flags.declared.entry(path.clone()).or_insert(declared);
        }
        self.attributes(value, &path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_resources_own_literals_count() {
        let flags = read(
            r#"package p
            func helper() *schema.Resource { return &schema.Resource{Schema: M{"elsewhere": {ForceNew: true}}} }
            func gear() *schema.Resource {
                r := &schema.Resource{
                    CreateContext: create,
                    CustomizeDiff: customdiff.ForceNewIfChange("teeth.0.depth", shrinks),
                    Schema: map[string]*schema.Schema{
                        "name": {Type: schema.TypeString, ForceNew: true},
                        "tags": tagsSchema(),
                        "teeth": {Type: schema.TypeSet, Elem: &schema.Resource{Schema: M{"depth": {}}}},
                    },
                }
                r.Schema["late"].ForceNew = other["read"]
                return r
            }"#,
        )
        .unwrap();
        let declared = flags
            .declared
            .iter()
            .map(|(path, one)| (path.as_str(), one.is_flagged, one.is_set));
        assert_eq!(
            Vec::from_iter(declared),
            [
                ("name", true, false),
                ("teeth", false, true),
                ("teeth.depth", false, false)
            ]
        );
        assert_eq!(Vec::from_iter(flags.conditional), ["teeth.depth"]);
        assert_eq!(Vec::from_iter(flags.reassigned), ["late"]);
    }
}
