//! Puts what is known of a Terraform provider into its own table, and into those of the Pulumi provider that wraps it.

use std::collections::BTreeSet;

use pulint::schema::{Format, Object, ObjectId, Package, Property, Replacement, Resource, Shape};

use crate::terraform::{Effect, Effects, Observations};

/// The least share of two types' inputs that must pair up.
const MIN_OVERLAP: f64 = 0.75;
/// Below this, only what the probe has answers for is visited, since some types branch without end.
const MAX_SET_DEPTH: usize = 4;
/// How a Pulumi module and class start, and how Terraform's name starts instead.
const RENAMES: [(&str, &str); 16] = [
    ("rds", "db"),
    ("appengineengine", "appengine"),
    ("bigqueryiam", "bigquerytableiam"),
    ("cloudfunctionsv2", "cloudfunctions2"),
    ("cloudruniam", "cloudrunserviceiam"),
    ("computenetworkendpointlist", "computenetworkendpoints"),
    ("containeranalysisoccurence", "containeranalysisoccurrence"),
    ("diagflow", "dialogflow"),
    ("healthcarehl7", "healthcarehl7v2"),
    ("iapwebtypeappenging", "iapwebtypeappengine"),
    ("monitoringgeneric", "monitoring"),
    ("networksecurityurllist", "networksecurityurllists"),
    ("organizations", "organization"),
    ("projectsapikey", "apikeyskey"),
    ("projects", "project"),
    ("securitycenter", "scc"),
];

const JOINS: &str = include_str!("../../rules/terraform/joins.tsv");

fn plain(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// The object within any lists, and the steps to it.
fn entry(shape: &Shape) -> Option<(ObjectId, &'static str)> {
    match shape {
        Shape::Object(id) => Some((*id, "")),
        Shape::List(item) => entry(item).map(|(id, _)| (id, "[*]")),
        _ => None,
    }
}

fn fields<'a>(objects: &'a [Object], shape: &Shape) -> &'a [Property] {
    entry(shape).map_or(&[], |(id, _)| &objects[id as usize].properties)
}

/// Pulumi puts the names of lists in the plural.
fn counterpart<'a>(own: &Property, originals: &'a [Property]) -> Option<&'a Property> {
    let name = plain(&own.name);
    let is_plural = |original: &&Property| {
        let one = plain(&original.name);
        let forms = [
            format!("{one}s"),
            format!("{one}es"),
            format!("{}ies", one.trim_end_matches('y')),
        ];
        matches!(
            (&own.shape, &original.shape),
            (Shape::List(_), Shape::List(_))
        ) && forms.contains(&name)
    };
    originals
        .iter()
        .find(|original| plain(&original.name) == name)
        .or_else(|| originals.iter().find(is_plural))
}

/// The listed type.
/// Otherwise that of the same name or the only one that ends in the class's name, if their inputs agree.
fn original_of<'a>(
    own: &Resource,
    package: &Package,
    terraform: &'a Package,
    names: &[String],
) -> Option<&'a Resource> {
    let mut listed = JOINS
        .lines()
        .filter_map(|row| row.strip_prefix(&own.node_class)?.strip_prefix('\t'));
    if let Some(original) =
        listed.find_map(|name| terraform.resources.iter().find(|one| one.token == name))
    {
        return Some(original);
    }
    let (module, class) = own
        .node_class
        .rsplit_once('.')
        .unwrap_or(("", &own.node_class));
    // `RandomPassword` repeats the provider's name, and `BucketV2` took over from an older `Bucket`.
    let class = match (package.info.name.as_str(), module, class) {
        ("random", _, _) => class.trim_start_matches("Random"),
        ("aws", "s3", _) => class.trim_end_matches("V2"),
        _ => class,
    };
    let (class, inputs) = (plain(class), fields(&package.objects, &own.inputs));
    let agrees = |original: &Resource| {
        let originals = fields(&terraform.objects, &original.inputs);
        let counted = originals
            .iter()
            .filter(|one| !["id", "timeouts", "tags_all", "region"].contains(&one.name.as_str()));
        let paired = inputs
            .iter()
            .filter(|input| counterpart(input, originals).is_some())
            .count();
        paired as f64 >= MIN_OVERLAP * inputs.len().max(counted.count()).max(1) as f64
    };
    let full = plain(module) + &class;
    let mut renamed = RENAMES
        .iter()
        .filter_map(|(from, to)| Some(format!("{to}{}", full.strip_prefix(from)?)));
    let full = renamed
        .find(|name| names.contains(name))
        .unwrap_or_else(|| full.clone());
    let has_namesake = names.contains(&full);
    let is_named = |name: &str| {
        if has_namesake {
            name == full
        } else {
            name.ends_with(&class)
        }
    };
    let mut found = terraform
        .resources
        .iter()
        .zip(names)
        .filter(|(one, name)| is_named(name) && agrees(one));
    match (found.next(), found.next()) {
        (Some((only, _)), None) => Some(only),
        _ => None,
    }
}

struct Walk<'a> {
    own: &'a [Object],
    originals: &'a [Object],
    effects: &'a Effects,
    is_own_table: bool,
    facts: Replacement,
    /// Objects and positions in them, each with whether it is a set.
    lists: &'a mut BTreeSet<(ObjectId, usize, bool)>,
}

impl Walk<'_> {
    /// Where an SDK's description says otherwise, the weaker claim stands, and a contradiction leaves none.
    fn record(&mut self, path: String, seen: Option<Effect>) -> Option<Effect> {
        let seen = seen?;
        let take = |paths: &mut Vec<String>| paths.extract_if(.., |one| *one == path).count() > 0;
        let (says_always, says_sometimes) = (
            take(&mut self.facts.by_provider),
            take(&mut self.facts.sometimes_by_provider),
        );
        let (effect, paths) = match seen {
            Effect::InPlace if says_always => return None,
            Effect::InPlace if !says_sometimes => (seen, &mut self.facts.in_place),
            Effect::Always if !says_sometimes => (seen, &mut self.facts.by_provider),
            _ => (Effect::Sometimes, &mut self.facts.sometimes_by_provider),
        };
        paths.push(path);
        Some(effect)
    }

    /// Whether every field updates in place.
    fn descend(&mut self, own: &Shape, original: &Shape, path: &str, names: &[&str]) -> bool {
        let Some((id, step)) = entry(own) else {
            return entry(original).is_none();
        };
        let is_deep = names.len() >= MAX_SET_DEPTH;
        if is_deep && !self.effects.has_any_within(&names.join(".")) {
            return false;
        }
        let mut all_in_place = true;
        for (position, property) in self.own[id as usize].properties.iter().enumerate() {
            let Some(original) = counterpart(property, fields(self.originals, original)) else {
                all_in_place = false;
                continue;
            };
            if matches!(property.shape, Shape::List(_)) && !is_deep {
                self.lists.insert((id, position, original.is_set));
            }
            let path = if path.is_empty() {
                property.name.clone()
            } else {
                format!("{path}{step}.{}", property.name)
            };
            let names = [names, &[original.name.as_str()]].concat();
            let listed = self.facts.in_place.len();
            let is_inside_in_place = self.descend(&property.shape, &original.shape, &path, &names);
            let name = names.join(".");
            let effect = self
                .effects
                .edits
                .get(&name)
                .copied()
                .filter(|effect| is_inside_in_place || *effect != Effect::InPlace);
            if effect == Some(Effect::InPlace) {
                self.facts.in_place.truncate(listed);
            }
            // Pulumi's providers put their own name in "Managed by Terraform".
            if let Some(default) = self.effects.defaults.get(&name).map(ToString::to_string)
                && (self.is_own_table || !default.to_lowercase().contains("terraform"))
            {
                self.facts.defaults.push(format!("{path}={default}"));
            }
            let is_any_edit_listed = matches!(effect, Some(Effect::Always | Effect::Sometimes));
            let when_added = self.effects.when_added.contains(&name);
            let when_removed = self.effects.when_removed.contains(&name);
            if when_added && !is_any_edit_listed {
                self.facts.when_added.push(path.clone());
            }
            if when_removed {
                self.facts.when_removed.push(path.clone());
            }
            all_in_place &=
                self.record(path, effect) == Some(Effect::InPlace) && !when_added && !when_removed;
        }
        all_in_place
    }
}

/// `package` may be a copy of `terraform`.
pub fn add_facts(package: &mut Package, terraform: &Package, observations: &Observations) {
    let unprefixed = |one: &Resource| plain(one.token.split_once('_').map_or("", |(_, rest)| rest));
    let names: Vec<String> = terraform.resources.iter().map(unprefixed).collect();
    let mut lists = BTreeSet::new();
    let (mut joined, mut answered) = (0, 0);
    let unknown = Effects::default();
    for position in 0..package.resources.len() {
        let own = &package.resources[position];
        let original = if package.info.format() == Format::TerraformProvider {
            terraform.resources.get(position)
        } else {
            original_of(own, package, terraform, &names)
        };
        let effects = original
            .and_then(|original| observations.get(&original.token))
            .unwrap_or(&unknown);
        if effects.edits.is_empty() && pulint::schema::facts::holds_data(&own.token) {
            println!(
                "{}: no answer for {}, which holds data",
                package.info.version, own.token
            );
        }
        let Some(original) = original else { continue };
        let facts = own.replacement.clone();
        let mut walk = Walk {
            own: &package.objects,
            originals: &terraform.objects,
            effects,
            is_own_table: package.info.format() == Format::TerraformProvider,
            facts,
            lists: &mut lists,
        };
        walk.descend(&own.inputs, &original.inputs, "", &[]);
        package.resources[position].replacement = walk.facts;
        joined += 1;
        if !effects.edits.is_empty() {
            answered += 1;
        }
    }
    // An object may serve several types, and a list is a set only if it is one in all of them.
    for &(id, position, _) in &lists {
        if !lists.contains(&(id, position, false)) {
            package.objects[id as usize].properties[position].is_set = true;
        }
    }
    let info = &package.info;
    println!(
        "{} {}: of {} types, {joined} joined and {answered} have answers",
        info.name,
        info.version,
        package.resources.len()
    );
}
