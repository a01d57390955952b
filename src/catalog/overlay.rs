//! Adds what the embedded tables know, and other sources lack, to a schema from one of those sources.

use std::collections::HashMap;

use super::sources::Provenance;
use crate::path::PropertyPath;
use crate::schema::version::Wanted;
use crate::schema::{
    Object, ObjectId, PackageInfo, ResourceSchema, Shape, embedded_tables, lookup,
};

/// `injected` stays as it is: only the SDK in use says what it adds to the options.
pub(super) fn add_embedded_facts(
    schema: &mut ResourceSchema,
    info: &PackageInfo,
    provenance: Provenance,
) {
    let wanted = Wanted::new(&info.version).or_else(|| Wanted::new(">=0"));
    let tables = embedded_tables()
        .iter()
        .filter(|table| table.info().name == info.name);
    let nearest = tables.min_by_key(|table| {
        wanted
            .as_ref()
            .map(|wanted| wanted.distance(&table.info().version))
    });
    let Some(embedded) =
        nearest.and_then(|table| table.resource(&lookup::by_token(table, &schema.token)?))
    else {
        return;
    };

    let inputs = root(&schema.inputs).and_then(|id| schema.objects.get(id as usize));
    let is_input = |path: &&String| {
        inputs.is_some_and(|inputs| {
            inputs
                .property(path.split(['.', '[']).next().unwrap_or_default())
                .is_some()
        })
    };
    let (own, known) = (&mut schema.replacement, &embedded.replacement);
    // An SDK states these in prose, which the table has weighed against the provider's plans.
    if provenance == Provenance::Sdk {
        let is_in_table = |path: &str| {
            PropertyPath::parse(path)
                .is_ok_and(|path| embedded.walk(&embedded.inputs, &path).is_ok())
        };
        let doubted = own.by_provider.extract_if(.., |path| {
            !known.by_provider.contains(path) && is_in_table(path)
        });
        own.sometimes_by_provider.extend(doubted);
    }
    let stated = [own.by_provider.as_slice(), &own.sometimes_by_provider].concat();
    let is_new = |path: &&String| is_input(path) && !stated.contains(path);
    own.by_provider
        .extend(known.by_provider.iter().filter(is_new).cloned());
    own.sometimes_by_provider
        .extend(known.sometimes_by_provider.iter().filter(is_new).cloned());
    own.in_place
        .extend(known.in_place.iter().filter(is_new).cloned());
    own.when_added
        .extend(known.when_added.iter().filter(is_new).cloned());
    own.when_removed
        .extend(known.when_removed.iter().filter(is_input).cloned());
    if own.create_only.is_empty() && own.conditionally_create_only.is_empty() {
        own.create_only
            .extend(known.create_only.iter().filter(is_input).cloned());
        own.conditionally_create_only.extend(
            known
                .conditionally_create_only
                .iter()
                .filter(is_input)
                .cloned(),
        );
    }

    if !schema.is_terraform() {
        let mut sets = Sets {
            objects: schema.objects.to_vec(),
            embedded: &embedded,
            marked: HashMap::new(),
        };
        schema.inputs = sets.mark(&schema.inputs, &embedded.inputs, 0);
        if sets.objects.len() > schema.objects.len() {
            schema.objects = sets.objects.into();
        }
    }
    schema.inputs = with_secrets(schema, &schema.inputs.clone(), &embedded, &embedded.inputs);
    schema.outputs = with_secrets(
        schema,
        &schema.outputs.clone(),
        &embedded,
        &embedded.outputs,
    );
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
        (self.objects.get(own as usize) != Some(&copy)).then(|| {
            self.objects.push(copy);
            (self.objects.len() - 1) as ObjectId
        })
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
