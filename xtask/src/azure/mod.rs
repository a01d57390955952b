//! Gives azure-native its facts: a resource is replaced for a part of its address, or for a create-only field.

mod models;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use pulint::schema::{Object, Package, Property, Replacement, Resource, Shape};
use regex::Regex;

use self::models::{Field, Models};
use crate::download::Wheel;

const SDKS: &str = include_str!("../../../rules/schemas/azure-sdks.tsv");
const OVERRIDES: &str = include_str!("../../../rules/schemas/azure-overrides.tsv");
/// Modules of version 2 that version 3 has renamed or split.
const FORMER_MODULES: [(&str, &str); 5] = [
    ("cache", "redis"),
    ("documentdb", "cosmosdb"),
    ("insights", "applicationinsights"),
    ("insights", "monitor"),
    ("network", "dns"),
];
const MAX_DEPTH: usize = 4;
/// The least share of a type's other inputs that a model must have.
const MIN_OVERLAP: f64 = 0.7;

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    rows.map(|line| line.split('\t').collect())
}

fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn properties<'o>(objects: &'o [Object], shape: &Shape) -> &'o [Property] {
    match shape {
        Shape::Object(id) => &objects[*id as usize].properties,
        _ => &[],
    }
}

pub fn add_facts(package: &mut Package, sdk: &mut Wheel) -> Result<()> {
    let mut by_module = BTreeMap::new();
    for row in rows(SDKS) {
        let [module, project, version, sha256] = row[..] else {
            bail!("azure-sdks.tsv needs four columns in {row:?}");
        };
        by_module.insert(
            module,
            Models::read(&mut Wheel::fetch(project, version, Some(sha256))?)?,
        );
    }
    let addresses = Addresses::read(sdk)?;
    let (mut addressed, mut modelled, mut confirmed) = (0, 0, 0);
    for resource in &mut package.resources {
        let inputs = properties(&package.objects, &resource.inputs);
        let Some(address) = addresses.of(resource, inputs) else {
            continue;
        };
        addressed += 1;
        let module = resource.token.split(':').nth(1).unwrap_or_default();
        let renamed = FORMER_MODULES
            .iter()
            .filter(|(former, _)| *former == module);
        let modules = [module].into_iter().chain(renamed.map(|(_, now)| *now));
        let body: Vec<&Property> = inputs
            .iter()
            .filter(|input| !address.parts.contains(&input.name))
            .collect();
        let found = modules
            .filter_map(|module| by_module.get(module))
            .find_map(|models| Some((models, model_of(resource, &body, models)?)));
        let mut walk = Walk {
            objects: &package.objects,
            models: found.map(|(models, _)| models),
            overrides: overrides_of(&resource.token),
            facts: Replacement {
                by_provider: address.parts.clone(),
                named_by: Vec::from_iter(address.own_name),
                ..resource.replacement.clone()
            },
        };
        walk.descend(&body, found.map(|(_, model)| model), "", 0);
        if let Some((models, _)) = found {
            modelled += 1;
            let parts: BTreeSet<String> = address.parts.iter().map(|name| plain(name)).collect();
            confirmed += usize::from(models.put_parameters.contains(&parts));
        }
        resource.replacement = walk.facts;
    }
    println!(
        "azure-native {}: of {} types, {addressed} have an address and {modelled} a model; Azure's SDK puts to the same address for {confirmed} of those",
        package.info.version,
        package.resources.len()
    );
    Ok(())
}

struct Address {
    parts: Vec<String>,
    /// The part that Pulumi generates when it is left out.
    own_name: Option<String>,
}

/// A type's `get` function takes the parts of its address, since Azure reads and writes a resource at one URL.
#[derive(Default)]
struct Addresses {
    /// By module and plain class name.
    getters: BTreeMap<(String, String), Vec<String>>,
    optional: BTreeMap<(String, String), Vec<String>>,
}

impl Addresses {
    fn read(sdk: &mut Wheel) -> Result<Self> {
        let getter = Regex::new(r"(?s)\ndef get_([[:word:]]+)\((.*?)opts:")?;
        let arguments = Regex::new(
            r"(?s)\nclass ([[:word:]]+)Args:[[:space:]]+def __init__\(__self__, \*,(.*?)\):\n",
        )?;
        let (any, optional) = (
            Regex::new(r"([[:word:]]+): ")?,
            Regex::new(r"([[:word:]]+): .*= None")?,
        );
        let mut addresses = Self::default();
        for path in sdk.names() {
            let [_, module, file] = path.split('/').collect::<Vec<_>>()[..] else {
                continue;
            };
            if !file.ends_with(".py") || file.starts_with('_') || file == "outputs.py" {
                continue;
            }
            let text = sdk.text(&path)?;
            let (pattern, name, found) = match file.starts_with("get_") {
                true => (&getter, &any, &mut addresses.getters),
                false => (&arguments, &optional, &mut addresses.optional),
            };
            if let Some(signature) = pattern.captures(&text) {
                let names = name
                    .captures_iter(&signature[2])
                    .map(|name| plain(&name[1]));
                let class = plain(signature[1].trim_end_matches("Init"));
                found.insert((module.to_owned(), class), names.collect());
            }
        }
        Ok(addresses)
    }

    fn of(&self, resource: &Resource, inputs: &[Property]) -> Option<Address> {
        let (module, class) = resource.python_class.split_once('.')?;
        let key = (module.to_owned(), plain(class));
        let taken = self.getters.get(&key)?;
        let names = inputs.iter().map(|input| input.name.clone());
        let parts: Vec<String> = names.filter(|name| taken.contains(&plain(name))).collect();
        let optional = self.optional.get(&key).map_or(&[][..], Vec::as_slice);
        let generated: Vec<&String> = parts
            .iter()
            .filter(|name| optional.contains(&plain(name)))
            .collect();
        let own_name = match generated[..] {
            [only] => Some(only.clone()),
            _ => None,
        };
        Some(Address { parts, own_name })
    }
}

/// The model that has most of the inputs. One for a PATCH leaves out what cannot be updated, and marks nothing.
fn model_of<'m>(resource: &Resource, body: &[&Property], models: &'m Models) -> Option<&'m str> {
    let class = resource.token.rsplit(':').next()?;
    let mut best = None;
    for model in models.names() {
        let is_partial = ["Update", "Patch"].iter().any(|word| model.contains(word))
            && !model.contains("Create");
        let fields = models.fields(model);
        let shared = body
            .iter()
            .filter(|input| fields.contains_key(input.name.as_str()))
            .count();
        let stem = [
            "Resource",
            "CreateParameters",
            "CreateOrUpdateParameters",
            "CreateUpdateParameters",
        ]
        .iter()
        .find_map(|end| model.strip_suffix(end))
        .unwrap_or(model);
        let is_named = !stem.is_empty() && (class.ends_with(stem) || stem.ends_with(class));
        // A few common inputs, such as `location` and `tags`, fit any model.
        let is_telling = is_named || shared >= 5;
        if !is_partial && is_telling && shared as f64 >= MIN_OVERLAP * body.len() as f64 {
            best = best.max(Some((
                shared,
                stem == class,
                is_named,
                usize::MAX - fields.len(),
                model,
            )));
        }
    }
    best.map(|(.., model)| model)
}

/// Whether each name replaces.
fn overrides_of(token: &str) -> BTreeMap<&'static str, bool> {
    let mut overrides = BTreeMap::new();
    for row in rows(OVERRIDES) {
        if let [types, effect, names] = row[..]
            && types
                .split(' ')
                .any(|own| token.strip_prefix("azure-native:") == Some(own))
        {
            overrides.extend(names.split(' ').map(|name| (name, effect == "replaces")));
        }
    }
    overrides
}

struct Walk<'a> {
    objects: &'a [Object],
    models: Option<&'a Models>,
    overrides: BTreeMap<&'static str, bool>,
    facts: Replacement,
}

impl Walk<'_> {
    fn descend(&mut self, inputs: &[&Property], model: Option<&str>, above: &str, depth: usize) {
        let fields = self
            .models
            .zip(model)
            .map(|(models, model)| models.fields(model))
            .unwrap_or_default();
        for input in inputs {
            let (name, path) = (input.name.as_str(), format!("{above}{}", input.name));
            let field = fields.get(name).copied();
            let (inner, step) = match &input.shape {
                Shape::List(entry) => (properties(self.objects, entry), "[*]."),
                shape => (properties(self.objects, shape), "."),
            };
            let overruled = self.overrides.get(name).copied();
            let replaces = overruled.or(field.map(|field| field.is_create_only));
            // The provider marks the fields of a create-only object, and a list may share its type with another input.
            let is_sure =
                inner.is_empty() && !above.contains('*') && (depth == 0 || name != "location");
            match (replaces, field) {
                (Some(true), _) if is_sure => self.facts.by_provider.push(path),
                (Some(true), _) => self.facts.sometimes_by_provider.push(path),
                // Azure moves nothing to another place, whether or not its specification says so.
                _ if path == "location" => self.facts.sometimes_by_provider.push(path),
                _ if path == "tags" => self.facts.in_place.push(path),
                (_, Some(field)) if !self.may_replace_within(field) => {
                    self.facts.in_place.push(path)
                }
                (_, Some(field)) if depth < MAX_DEPTH => {
                    let inner: Vec<&Property> = inner.iter().collect();
                    self.descend(
                        &inner,
                        field.model.as_deref(),
                        &format!("{path}{step}"),
                        depth + 1,
                    );
                }
                _ => {}
            }
        }
    }

    fn may_replace_within(&self, field: &Field) -> bool {
        let replaces = |name: &str, field: &Field| {
            self.overrides
                .get(name)
                .copied()
                .unwrap_or(field.is_create_only)
        };
        let held = self.models.zip(field.model.as_deref());
        held.is_some_and(|(models, model)| models.has_within(model, replaces))
    }
}
