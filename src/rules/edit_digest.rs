//! The digest by which a baseline knows an edit.
//!
//! Baselines store it, so every tag and the order of the parts are frozen. Nothing that may differ between releases
//! goes in: no symbol, and no `Display` or `Debug` of a value. Neither does the content of a secret.

use sha2::{Digest, Sha256};

use super::edits::Update;
use crate::model::finding::{EditId, Finding, Severity};
use crate::model::{
    Address, Answer, Instance, Key, Kind, Name, Parent, PathEntry, Presence, Program, Resource,
    Scalar, TextPart, Value,
};
use crate::path::{PropertyPath, Step};
use crate::plan::{Consequence, Deletion, Earlier, Edit, Guard, Rename, Resize, Through, Trigger};

/// The resources of both versions, to which references in their values point.
pub(super) struct Digests<'a> {
    old: Vec<&'a Address>,
    new: Vec<&'a Address>,
}

impl<'a> Digests<'a> {
    pub fn new(old: &'a [Earlier<'a>], new: &'a Program) -> Self {
        Self {
            old: old.iter().map(|earlier| &*earlier.address).collect(),
            new: new
                .resources
                .iter()
                .map(|resource| &resource.address)
                .collect(),
        }
    }

    pub fn effect(
        &self,
        finding: Finding,
        update: &Update<'_>,
        edit: &Edit,
        consequence: Consequence,
    ) -> Finding {
        let mut form = Form::of(match consequence {
            Consequence::Replaces(_) => "replaces",
            Consequence::MayReplace => "may replace",
            Consequence::Refused => "refused",
            Consequence::MayBeRefused => "may be refused",
            Consequence::RefusedOrReplaced { .. } => "refused or replaced",
        });
        let options = &update.new.options;
        for option in [
            options.protect,
            options.retain_on_delete,
            options.delete_before_replace,
        ] {
            form.answer(option);
        }
        form.part(self.edits(edit));
        form.identify(finding)
    }

    pub fn ignored(&self, finding: Finding, edit: &Edit) -> Finding {
        let mut form = Form::of("ignored");
        form.part(self.edits(edit));
        form.identify(finding)
    }

    pub fn resize(&self, finding: Finding, resize: &Resize<'_>) -> Finding {
        let mut form = Form::of("resize");
        if let Ok(ignored) = &resize.entry.path {
            form.path(ignored);
        }
        form.answer(resize.shifts.is_empty().into());
        form.part(self.change(&resize.list, &resize.old, &resize.new));
        form.identify(finding)
    }

    /// The edit is which parts of the path each version has. The values do not bear on it.
    pub fn inapplicable(finding: Finding, update: &Update<'_>, entry: &PathEntry) -> Finding {
        let mut form = Form::of("inapplicable");
        if let Ok(path) = &entry.path {
            form.path(path);
            let old = update.old.inputs(|_| true);
            for length in 1..=path.0.len() {
                form.answer(old.has(&path.0[..length]));
                form.answer(update.new.inputs.has(&path.0[..length]));
            }
        }
        form.identify(finding)
    }

    pub fn rename(finding: Finding, rename: &Rename<'_>, new: &Resource) -> Finding {
        let mut form = Form::of("rename");
        form.address(&rename.old.address);
        form.address(&new.address);
        form.answer(rename.old.protect);
        form.answer((rename.old.retain_on_delete == Answer::Yes).into());
        form.identify(finding)
    }

    pub fn provider(&self, finding: Finding, edit: &Edit) -> Finding {
        let mut form = Form::of("provider");
        form.part(self.edits(edit));
        form.identify(finding)
    }

    pub fn trigger(&self, finding: Finding, trigger: &Trigger) -> Finding {
        let mut form = Form::with("trigger", trigger.kind.option());
        if let Some(Through::Resource(upstream)) = &trigger.through {
            form.address(&upstream.address);
        }
        if let Some((old, new)) = &trigger.values {
            form.part(Form::value(old, &self.old));
            form.part(Form::value(new, &self.new));
        }
        form.identify(finding)
    }

    pub fn deletion(finding: Finding, old: &Earlier<'_>, deletion: Deletion) -> Finding {
        let mut form = Form::of("deletion");
        form.address(&old.address);
        form.answer(deletion.is_retained);
        form.answer(deletion.risk.is_some().into());
        form.identify(finding)
    }

    pub fn weakening(finding: Finding, guard: &Guard) -> Finding {
        let form = Form::with(
            "weakening",
            match guard {
                Guard::Protect => "protect",
                Guard::Retain => "retain",
                Guard::Input(input) => input,
            },
        );
        form.identify(finding)
    }

    pub fn rejected_move(finding: Finding) -> Finding {
        Form::of("rejected move").identify(finding)
    }

    pub fn failure(finding: Finding) -> Finding {
        Form::of("failure").identify(finding)
    }

    pub fn taken_name(finding: Finding) -> Finding {
        Form::of("taken name").identify(finding)
    }

    /// Which of an input's edits comes first depends on the order of its keys.
    fn edits(&self, first: &Edit) -> Form {
        let all = std::iter::once(first).chain(&first.others);
        Form::unordered(
            "edits",
            all.map(|edit| self.change(&edit.path, &edit.old, &edit.new)),
        )
    }

    fn change(&self, path: &PropertyPath, old: &Value, new: &Value) -> Form {
        let mut form = Form::of("change");
        form.path(path);
        form.part(Form::value(old, &self.old));
        form.part(Form::value(new, &self.new));
        form
    }
}

/// A tag and its parts. Each part follows its length, so that different forms never give the same bytes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Form(Vec<u8>);

impl Form {
    fn of(tag: &str) -> Self {
        let mut form = Self(Vec::new());
        form.bytes(tag);
        form
    }

    fn with(tag: &str, content: impl AsRef<[u8]>) -> Self {
        let mut form = Self::of(tag);
        form.bytes(content);
        form
    }

    fn unordered(tag: &str, parts: impl Iterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.collect();
        parts.sort();
        let mut form = Self::of(tag);
        for part in parts {
            form.part(part);
        }
        form
    }

    fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        self.0.extend((bytes.len() as u64).to_be_bytes());
        self.0.extend(bytes);
    }

    fn part(&mut self, part: Self) {
        self.bytes(part.0);
    }

    fn answer(&mut self, answer: Answer) {
        self.bytes(match answer {
            Answer::Yes => "yes",
            Answer::No => "no",
            Answer::Maybe => "maybe",
        });
    }

    fn path(&mut self, path: &PropertyPath) {
        let mut form = Self::of("path");
        for step in &path.0 {
            form.part(match step {
                Step::Key(key) => Self::with("key", key),
                Step::Index(index) => Self::with("index", index.to_be_bytes()),
                Step::Wildcard => Self::of("wildcard"),
            });
        }
        self.part(form);
    }

    fn address(&mut self, address: &Address) {
        let mut form = Self::with("address", &**address.token());
        match address {
            Address::Urn { parents, name, .. } => {
                for parent in parents {
                    form.part(match parent {
                        Parent::Type(token) => Self::with("parent", &**token),
                        Parent::Unknown => Self::of("parent"),
                    });
                }
                form.part(Self::name(name));
            }
            Address::Block {
                modules, instance, ..
            } => {
                for instance in modules.iter().chain([instance]) {
                    form.part(Self::instance(instance));
                }
            }
        }
        self.part(form);
    }

    fn instance(instance: &Instance) -> Self {
        let mut form = Self::with("instance", &*instance.label);
        match &instance.key {
            None => {}
            Some(Key::Index(index)) => form.part(Self::with("index", index.to_be_bytes())),
            Some(Key::UnknownIndex(_)) => form.part(Self::of("unknown")),
            Some(Key::Text(name)) => form.part(Self::name(name)),
        }
        form
    }

    fn name(name: &Name) -> Self {
        match name {
            Name::Known(text) => Self::with("string", &**text),
            Name::Partial(parts) => Self::text(parts),
            Name::Unknown(_) | Name::Each => Self::of("unknown"),
        }
    }

    /// The known stretches between the holes, however they were split.
    fn text(parts: &[TextPart]) -> Self {
        let mut form = Self::of("text");
        for stretch in parts.split(|part| matches!(part, TextPart::Hole(_))) {
            form.bytes(TextPart::filled(stretch, ""));
        }
        form
    }

    fn value(value: &Value, resources: &[&Address]) -> Self {
        match &value.kind {
            Kind::Absent => Self::of("absent"),
            Kind::Scalar(Scalar::Bool(value)) => Self::with("bool", [u8::from(*value)]),
            Kind::Scalar(Scalar::Number(number)) => Self::with("number", number.to_be_bytes()),
            Kind::Scalar(Scalar::String(text)) => Self::with("string", &**text),
            Kind::Text(parts) => Self::text(parts),
            Kind::List(list) => {
                let mut form = Self::of("list");
                for item in &list.items {
                    form.bytes(match item.presence {
                        Presence::Always => "always",
                        Presence::Maybe => "maybe",
                        Presence::Repeated => "repeated",
                    });
                    form.part(Self::value(&item.value, resources));
                }
                form
            }
            Kind::Object(object) => {
                let tag = if object.rest.is_some() {
                    "open object"
                } else {
                    "object"
                };
                let fields = object.fields.iter().map(|(key, field)| {
                    let mut form = Self::with("field", &**key);
                    form.part(Self::value(&field.value, resources));
                    form
                });
                Self::unordered(tag, fields)
            }
            Kind::Reference(reference) => {
                let mut form = Self::with("reference", &*reference.attribute);
                if let Some(target) = resources.get(reference.resource) {
                    form.address(target);
                }
                form
            }
            Kind::OneOf(options, _) => Self::unordered(
                "one of",
                options.iter().map(|option| Self::value(option, resources)),
            ),
            Kind::Secret(_) => Self::of("secret"),
            Kind::Unknown(_) => Self::of("unknown"),
        }
    }

    /// The level is still the rule's own here, and an error says that the deployment fails.
    fn identify(mut self, mut finding: Finding) -> Finding {
        self.answer((finding.severity == Severity::Error).into());
        let digest = Sha256::digest(self.0)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        finding.edits.push(EditId {
            digest,
            stack: None,
        });
        finding
    }
}
