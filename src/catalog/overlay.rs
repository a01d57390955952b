//! Adds what the embedded tables know, and other sources lack, to a schema from one of those sources.

use std::collections::HashMap;

use super::sources::Provenance;
use crate::path::PropertyPath;
use crate::schema::version::Wanted;
use crate::schema::{
    Object, ObjectId, PackageInfo, Replacement, ResourceSchema, Shape, embedded_tables, lookup,
};

/// `injected` stays as it is: only the SDK in use says what it adds to the options.
pub(super) fn add_embedded_facts(
    schema: &mut ResourceSchema,
    info: &PackageInfo,
    provenance: Provenance,
) {
    let Some((mut embedded, is_of_same_major)) = nearest_embedded(info, &schema.token) else {
        return;
    };
    // An SDK states these in prose, which the table has weighed against the provider's plans.
    if provenance == Provenance::Sdk {
        weaken_unconfirmed(&mut schema.replacement, &embedded);
    }
    if !is_of_same_major {
        embedded.replacement.defaults.clear();
    }
    add_replacement_facts(schema, &embedded.replacement);
    if !schema.format().tells_sets_from_lists() {
        mark_sets(schema, &embedded);
    }
    schema.inputs = with_secrets(schema, &schema.inputs.clone(), &embedded, &embedded.inputs);
    schema.outputs = with_secrets(
        schema,
        &schema.outputs.clone(),
        &embedded,
        &embedded.outputs,
    );
}

/// Also says whether it is of the same major release.
fn nearest_embedded(info: &PackageInfo, token: &str) -> Option<(ResourceSchema, bool)> {
    let wanted = Wanted::new(&info.version).or_else(|| Wanted::new(">=0"))?;
    let table = embedded_tables()
        .iter()
        .filter(|table| table.info().name == info.name)
        .min_by_key(|table| wanted.distance(&table.info().version))?;
    let schema = table.resource(&lookup::by_token(table, token)?)?;
    Some((schema, wanted.admits_major_of(&table.info().version)))
}

fn weaken_unconfirmed(own: &mut Replacement, embedded: &ResourceSchema) {
    let is_in_table = |path: &str| {
        PropertyPath::parse(path).is_ok_and(|path| embedded.walk(&embedded.inputs, &path).is_ok())
    };
    let doubted = own.by_provider.extract_if(.., |path| {
        !embedded.replacement.by_provider.contains(path) && is_in_table(path)
    });
    own.sometimes_by_provider.extend(doubted);
}

/// Only for the inputs that the schema has, and never against what it states itself.
fn add_replacement_facts(schema: &mut ResourceSchema, known: &Replacement) {
    let Some(inputs) = root(&schema.inputs).and_then(|id| schema.objects.get(id as usize)) else {
        return;
    };
    let add = |own: &mut Vec<String>, known: &[String], except: &[String]| {
        for path in known {
            let name = path.split(['.', '[', '=']).next().unwrap_or_default();
            if inputs.property(name).is_some() && !except.contains(path) {
                own.push(path.clone());
            }
        }
    };
    let own = &mut schema.replacement;
    let stated = [own.by_provider.as_slice(), &own.sometimes_by_provider].concat();
    add(&mut own.by_provider, &known.by_provider, &stated);
    add(
        &mut own.sometimes_by_provider,
        &known.sometimes_by_provider,
        &stated,
    );
    add(&mut own.in_place, &known.in_place, &stated);
    add(&mut own.when_added, &known.when_added, &stated);
    add(&mut own.when_removed, &known.when_removed, &[]);
    add(&mut own.defaults, &known.defaults, &[]);
    add(&mut own.named_by, &known.named_by, &[]);
    if own.create_only.is_empty() && own.conditionally_create_only.is_empty() {
        add(&mut own.create_only, &known.create_only, &[]);
        add(
            &mut own.conditionally_create_only,
            &known.conditionally_create_only,
            &[],
        );
    }
}

fn mark_sets(schema: &mut ResourceSchema, embedded: &ResourceSchema) {
    let mut sets = Sets {
        objects: schema.objects.to_vec(),
        embedded,
        marked: HashMap::new(),
    };
    schema.inputs = sets.mark(&schema.inputs, &embedded.inputs, 0);
    if sets.objects.len() > schema.objects.len() {
        schema.objects = sets.objects.into();
    }
}

/// The tables mark no set deeper than this.
const MAX_SET_DEPTH: usize = 4;

/// Marks the lists that are sets, which only Terraform's own schemas state.
struct Sets<'a> {
    objects: Vec<Object>,
    embedded: &'a ResourceSchema,
    /// By own object, embedded object and depth.
    marked: HashMap<(ObjectId, ObjectId, usize), ObjectId>,
}

impl Sets<'_> {
    fn mark(&mut self, own: &Shape, known: &Shape, depth: usize) -> Shape {
        match (own, known) {
            (Shape::List(own), Shape::List(known)) => {
                Shape::List(Box::new(self.mark(own, known, depth)))
            }
            (&Shape::Object(own), &Shape::Object(known)) if depth < MAX_SET_DEPTH => {
                let done = self.marked.get(&(own, known, depth)).copied();
                let id = done
                    .or_else(|| self.marked_copy(own, known, depth))
                    .unwrap_or(own);
                self.marked.insert((own, known, depth), id);
                Shape::Object(id)
            }
            _ => own.clone(),
        }
    }

    /// A copy, since the object may serve elsewhere with true lists. `None` if there is nothing to mark.
    fn marked_copy(&mut self, own: ObjectId, known: ObjectId, depth: usize) -> Option<ObjectId> {
        let (mut copy, known) = (
            self.objects.get(own as usize)?.clone(),
            self.embedded.object(known)?,
        );
        for property in &mut copy.properties {
            let Some(known) = known.property(&property.name) else {
                continue;
            };
            property.is_set |= known.is_set && matches!(property.shape, Shape::List(_));
            property.shape = self.mark(&property.shape, &known.shape, depth + 1);
        }
        if self.objects.get(own as usize) == Some(&copy) {
            return None;
        }
        self.objects.push(copy);
        Some((self.objects.len() - 1) as ObjectId)
    }
}

fn root(shape: &Shape) -> Option<ObjectId> {
    if let Shape::Object(id) = shape {
        Some(*id)
    } else {
        None
    }
}

/// Other types may share the object, so the secrets go into a copy of it.
fn with_secrets(
    schema: &mut ResourceSchema,
    own: &Shape,
    embedded: &ResourceSchema,
    known: &Shape,
) -> Shape {
    let objects = (
        root(own).and_then(|id| schema.object(id)),
        root(known).and_then(|id| embedded.object(id)),
    );
    let (Some(original), Some(known)) = objects else {
        return own.clone();
    };
    let mut copy = original.clone();
    for property in &mut copy.properties {
        property.secret |= known
            .property(&property.name)
            .is_some_and(|known| known.secret);
    }
    if copy == *original {
        return own.clone();
    }
    let id = schema.objects.len() as ObjectId;
    schema.objects = schema.objects.iter().cloned().chain([copy]).collect();
    Shape::Object(id)
}
