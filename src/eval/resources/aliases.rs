//! Reads `aliases`, in which each entry stands for one whole earlier URN.

use std::sync::Arc;

use crate::eval::Machine;
use crate::eval::val::{V, Val};
use crate::model::{Address, Alias, Kind, Name, Parent, Scalar, TextPart, Value};

/// Stands for a part of a URN that is not known.
const HOLE: &str = "\0";

enum Entry {
    Known(Alias),

    Unknown,
}

impl Machine<'_> {
    /// Also says whether there may be others.
    pub(super) fn read_aliases(&mut self, options: &Val) -> (Vec<Alias>, bool) {
        let list = self.field(options, "aliases");
        let (mut aliases, mut is_open) = (Vec::new(), false);
        for entry in self.entries(&list) {
            match self.read_alias(&entry.val) {
                Entry::Known(alias) => {
                    let has_unknown_name = alias
                        .name
                        .as_ref()
                        .is_some_and(|name| name.as_str().is_none());
                    let has_unknown_parent = alias
                        .parents
                        .as_ref()
                        .is_some_and(|parents| parents.contains(&Parent::Unknown));
                    is_open |= (has_unknown_name || has_unknown_parent) && !alias.is_elsewhere;
                    aliases.push(alias);
                }

                Entry::Unknown => is_open = true,
            }
        }
        (aliases, is_open)
    }

    /// Options that are unknown as a whole do not count.
    pub(super) fn has_unknown_alias(&mut self, options: &Val) -> bool {
        if self
            .written_fields(options)
            .iter()
            .all(|(key, _)| &**key != "aliases")
        {
            return false;
        }
        let list = self.field(options, "aliases");
        let entries = self.entries(&list);
        entries
            .iter()
            .any(|entry| matches!(self.freeze(&entry.val).kind, Kind::Unknown(_)))
    }

    fn read_alias(&mut self, written: &Val) -> Entry {
        let value = self.freeze(written);
        let Some(object) = value.as_object() else {
            return self.alias_of_urn(&value);
        };
        if let Some(urn) = value.field("urn") {
            return self.alias_of_urn(&urn.value);
        }
        let text = |key: &str| value.field(key).map(|field| field.value.as_str());
        let [token, stack, project] = ["type", "stack", "project"].map(text);
        let is_elsewhere = self.is_elsewhere(stack.flatten(), project.flatten());
        if object.rest.is_some() || token == Some(None) {
            return Entry::Unknown;
        }
        Entry::Known(Alias {
            name: value.field("name").map(|field| field.value.clone()),
            token: token.flatten().map(str::to_owned),
            parents: self.parents_in_alias(written),
            parent: self.parent_in_alias(written),
            is_whole: false,
            is_elsewhere,
        })
    }

    fn parent_in_alias(&mut self, alias: &Val) -> Option<usize> {
        let fields = self.written_fields(alias);
        let (_, field) = fields
            .iter()
            .find(|(key, _)| matches!(&**key, "parent" | "parentUrn"))?;
        self.named_parent(&self.settle(&field.val))
    }

    /// For a resource or its `urn`.
    fn named_parent(&self, parent: &Val) -> Option<usize> {
        match &parent.kind {
            V::Reference(reference) if &*reference.attribute == "urn" => Some(reference.resource),
            _ => self.resource_in(parent),
        }
    }

    fn parents_in_alias(&mut self, alias: &Val) -> Option<Vec<Parent>> {
        for (key, field) in self.written_fields(alias) {
            let parent = self.settle(&field.val);
            match (&*key, &parent.kind) {
                ("noParent", V::Scalar(Scalar::Bool(true))) => return Some(Vec::new()),
                ("parent" | "parentUrn", _) => return Some(self.lineage_of(&parent)),
                _ => {}
            }
        }
        None
    }

    /// For a resource, its URN, or the root of the stack.
    fn lineage_of(&mut self, parent: &Val) -> Vec<Parent> {
        if parent.is_nullish()
            || matches!(&parent.kind, V::External(external) if is_root(&external.dotted()))
        {
            return Vec::new();
        }
        if let Some(index) = self.named_parent(parent) {
            return self.registry.resources()[index].address.lineage();
        }
        match outline(&self.freeze(parent))
            .as_deref()
            .and_then(|urn| urn.split("::").nth(2))
        {
            Some("pulumi:pulumi:Stack") => Vec::new(),
            Some(types) if !types.contains(HOLE) => Address::in_urn(types, Name::Each).lineage(),
            _ => vec![Parent::Unknown],
        }
    }

    fn alias_of_urn(&mut self, written: &Value) -> Entry {
        let Some(urn) = outline(written) else {
            return Entry::Unknown;
        };
        let parts: Vec<&str> = urn
            .strip_prefix("urn:pulumi:")
            .unwrap_or_default()
            .splitn(4, "::")
            .collect();
        let [stack, project, types, name] = parts[..] else {
            return Entry::Unknown;
        };
        let [stack, project] = [stack, project].map(|part| (!part.contains(HOLE)).then_some(part));
        let is_elsewhere = self.is_elsewhere(stack, project);
        if types.contains(HOLE) || name.contains(HOLE) {
            return Entry::Unknown;
        }
        let address = Address::in_urn(types, Name::Known(Arc::from(name)));
        Entry::Known(Alias {
            name: Some(Value::from_json(&name.into(), &written.span)),
            token: Some(address.token().to_string()),
            parents: Some(address.parents().to_vec()),
            parent: None,
            is_whole: true,
            is_elsewhere,
        })
    }

    /// Without a stack file or a project file, the alias is taken to name the one that there is.
    fn is_elsewhere(&mut self, stack: Option<&str>, project: Option<&str>) -> bool {
        if stack.is_some() {
            self.registry.note_use_of_stack();
        }
        let own_stack = self.request.stack.map(|stack| stack.name.as_str());
        let differ = |written: Option<&str>, own: Option<&str>| {
            written
                .zip(own)
                .is_some_and(|(written, own)| written != own)
        };
        differ(stack, own_stack) || differ(project, self.request.project_name)
    }
}

/// The SDKs spell it in their own cases.
fn is_root(name: &str) -> bool {
    name.replace('_', "")
        .eq_ignore_ascii_case("rootStackResource")
}

fn outline(value: &Value) -> Option<String> {
    match &value.kind {
        Kind::Text(parts) => Some(TextPart::filled(parts, HOLE)),
        _ => value.as_str().map(str::to_owned),
    }
}
