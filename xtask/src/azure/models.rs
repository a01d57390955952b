//! Reads the models and the PUT addresses of one of Azure's Python SDKs, as text.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use regex::Regex;

use crate::download::Wheel;

pub struct Field {
    /// The model that it holds, alone or in a collection.
    pub model: Option<String>,
    pub is_create_only: bool,
}

#[derive(Default)]
struct Model {
    base: String,
    /// By the name in requests. Those that only responses have are left out.
    fields: BTreeMap<String, Field>,
}

#[derive(Default)]
pub struct Models {
    by_name: BTreeMap<String, Model>,
    /// The parameters of each address, in lower case and without the subscription.
    pub put_parameters: BTreeSet<BTreeSet<String>>,
}

impl Models {
    pub fn read(wheel: &mut Wheel) -> Result<Self> {
        let mut models = Self::default();
        for name in wheel.names() {
            if name.ends_with("/models/_models.py") {
                models.add_models(&wheel.text(&name)?)?;
            } else if name.ends_with("/_operations.py") && !name.contains("/aio/") {
                models.add_addresses(&wheel.text(&name)?)?;
            }
        }
        Ok(models)
    }

    fn add_models(&mut self, text: &str) -> Result<()> {
        let heading = Regex::new(r"^([[:word:]]+)\([[:space:]]*([[:word:]]+)")?;
        let field = Regex::new(
            r#"(?m)^    ([[:word:]]+): ([^=]*?) = \(?[[:space:]]*rest_(?:field|discriminator)\(([^()]*)\)"#,
        )?;
        let (held, renamed) = (
            Regex::new(r"_models\.([[:word:]]+)")?,
            Regex::new(r#"name="([^"]+)""#)?,
        );
        for class in text.split("\nclass ").skip(1) {
            let Some(heading) = heading.captures(class) else {
                continue;
            };
            let model = self.by_name.entry(heading[1].to_owned()).or_default();
            model.base = heading[2].to_owned();
            for found in field.captures_iter(class) {
                let (kind, arguments) = (&found[2], &found[3]);
                let allows = |verb: &str| {
                    !arguments.contains("visibility") || arguments.contains(&format!("\"{verb}\""))
                };
                if !allows("create") && !allows("update") {
                    continue;
                }
                let name = renamed
                    .captures(arguments)
                    .map_or(found[1].to_owned(), |name| name[1].to_owned());
                let model_held = held.captures(kind).map(|model| model[1].to_owned());
                model.fields.insert(
                    name,
                    Field {
                        model: model_held,
                        is_create_only: !allows("update"),
                    },
                );
            }
        }
        Ok(())
    }

    fn add_addresses(&mut self, text: &str) -> Result<()> {
        let parameter = Regex::new(r#""([[:word:]]+)": _SERIALIZER\.url\("#)?;
        for builder in text
            .split("\ndef build_")
            .filter(|builder| builder.contains("method=\"PUT\""))
        {
            let names = parameter
                .captures_iter(builder)
                .map(|name| name[1].to_lowercase());
            self.put_parameters
                .insert(names.filter(|name| name != "subscriptionid").collect());
        }
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// With those of its bases, and those of its `properties`, which azure-native often lifts.
    pub fn fields(&self, model: &str) -> BTreeMap<&str, &Field> {
        let mut fields = self.declared(model);
        let inner = fields
            .get("properties")
            .and_then(|field| field.model.as_deref());
        for (name, field) in inner.map(|inner| self.declared(inner)).unwrap_or_default() {
            fields.entry(name).or_insert(field);
        }
        fields
    }

    fn declared(&self, model: &str) -> BTreeMap<&str, &Field> {
        const MAX_BASES: usize = 8;
        let line = std::iter::successors(self.by_name.get(model), |model| {
            self.by_name.get(&model.base)
        });
        let mut fields = BTreeMap::new();
        for (name, field) in line.take(MAX_BASES).flat_map(|model| &model.fields) {
            fields.entry(name.as_str()).or_insert(field);
        }
        fields
    }

    /// Whether a field at any depth, in it or in a model that extends it, passes the test.
    pub fn has_within(&self, model: &str, test: impl Fn(&str, &Field) -> bool) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![model]);
        while let Some(model) = pending.pop() {
            if !seen.insert(model) {
                continue;
            }
            for (name, field) in self.declared(model) {
                if test(name, field) {
                    return true;
                }
                pending.extend(field.model.as_deref());
            }
            let extending = self.by_name.iter().filter(|(_, other)| other.base == model);
            pending.extend(extending.map(|(name, _)| name.as_str()));
        }
        false
    }
}
