//! Compares two readings of one provider, through the table format.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result};
use pulint::schema::{ObjectId, Package, ResourceSchema, Shape, Table};

/// How many places differ.
pub struct Outcome {
    pub conflicts: usize,
    /// One reading accepts anything where the other knows the shape.
    pub open: usize,
}

/// Prints the first differences and a summary line.
pub fn report(left: &Package, right: &Package) -> Result<Outcome> {
    let (ours, theirs) = (resources(left)?, resources(right)?);
    let (mut differences, mut open) = (Vec::new(), Vec::new());
    let mut compared = 0;
    for key in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
        let (Some(a), Some(b)) = (ours.get(key), theirs.get(key)) else {
            let side = if ours.contains_key(key) {
                "first"
            } else {
                "second"
            };
            differences.push(format!("{key}: only in the {side}"));
            continue;
        };
        let mut walk = Walk {
            a,
            b,
            seen: HashSet::new(),
            properties: 0,
            differences: &mut differences,
            open: &mut open,
        };
        walk.shapes(&a.inputs, &b.inputs, &format!("{key} inputs"));
        // SDKs leave out those outputs of a provider resource that are not strings.
        if !a.token.starts_with("pulumi:providers:") {
            walk.shapes(&a.outputs, &b.outputs, &format!("{key} outputs"));
        }
        compared += walk.properties;
        let facts = |schema: &ResourceSchema| {
            (
                schema.is_component,
                schema.aliases.clone(),
                BTreeSet::from_iter(schema.replacement.injected.clone()),
            )
        };
        if facts(a) != facts(b) {
            differences.push(format!("{key}: {:?} against {:?}", facts(a), facts(b)));
        }
    }
    for difference in differences.iter().chain(&open).take(20) {
        println!("  {difference}");
    }
    let (name, version) = (&right.info.name, &right.info.version);
    let (types, conflicts, open) = (ours.len(), differences.len(), open.len());
    println!(
        "{name} {version}: {types} types, {compared} properties, {conflicts} conflicts, {open} open on one side"
    );
    Ok(Outcome { conflicts, open })
}

fn resources(package: &Package) -> Result<BTreeMap<String, ResourceSchema>> {
    let table = Table::build(package)?;
    let mut resources = BTreeMap::new();
    for entry in table.entries() {
        let schema = table
            .resource(&entry)
            .context("the table does not read back")?;
        resources.insert(format!("{} ({})", entry.token, entry.node_class), schema);
    }
    Ok(resources)
}

/// Visits each pair of object types once, which covers every path even where types recurse.
struct Walk<'a> {
    a: &'a ResourceSchema,
    b: &'a ResourceSchema,
    seen: HashSet<(ObjectId, ObjectId)>,
    properties: usize,
    differences: &'a mut Vec<String>,
    open: &'a mut Vec<String>,
}

impl Walk<'_> {
    fn shapes(&mut self, a: &Shape, b: &Shape, path: &str) {
        match (a, b) {
            (Shape::Scalar, Shape::Scalar) | (Shape::Any, Shape::Any) => {}
            (Shape::Any, _) | (_, Shape::Any) => {
                self.open.push(format!("{path}: {a:?} against {b:?}"))
            }
            (Shape::List(a), Shape::List(b)) => self.shapes(a, b, &format!("{path}[*]")),
            (Shape::Map(a), Shape::Map(b)) => self.shapes(a, b, &format!("{path}.*")),
            (Shape::Union(a), Shape::Union(b)) if a.len() == b.len() => {
                for (a, b) in a.iter().zip(b) {
                    self.shapes(a, b, path);
                }
            }
            (Shape::Object(a), Shape::Object(b)) => self.objects(*a, *b, path),
            _ => self
                .differences
                .push(format!("{path}: {a:?} against {b:?}")),
        }
    }

    fn objects(&mut self, a: ObjectId, b: ObjectId, path: &str) {
        if !self.seen.insert((a, b)) {
            return;
        }
        let (Some(a), Some(b)) = (self.a.object(a), self.b.object(b)) else {
            return;
        };
        for name in a
            .properties
            .iter()
            .chain(&b.properties)
            .map(|p| &p.name)
            .collect::<BTreeSet<_>>()
        {
            self.properties += 1;
            match (a.property(name), b.property(name)) {
                (Some(a), Some(b)) => self.shapes(&a.shape, &b.shape, &format!("{path}.{name}")),
                (Some(_), None) => self
                    .differences
                    .push(format!("{path}.{name}: only in the first")),
                (None, _) => self
                    .differences
                    .push(format!("{path}.{name}: only in the second")),
            }
        }
    }
}
