//! The `environment` of a stack file, which supplies settings that cannot be seen.

use std::collections::BTreeMap;

use crate::model::Symbol;
use crate::source::SourceFile;
use crate::syntax::data::{Data, DataKind, Entry};

#[derive(Debug)]
pub struct Environment {
    /// Stands for the imported environments, and for all that is written in place but settings.
    shared: Symbol,
    /// For each setting that is written in place, by full key.
    inline: BTreeMap<String, Symbol>,
    /// Whether it may supply other settings than those.
    pub has_imports: bool,
}

/// The same for the same data, however it is laid out.
fn symbol_of(data: &Data, file: &SourceFile) -> Symbol {
    match &data.kind {
        DataKind::Null => Symbol::of("null"),
        DataKind::Scalar(scalar) => Symbol::of(scalar.to_string()),
        DataKind::List(items) => Symbol::of(
            items
                .iter()
                .map(|item| symbol_of(item, file))
                .collect::<Vec<_>>(),
        ),
        DataKind::Map(entries) => {
            let fields = entries
                .iter()
                .map(|entry| (&entry.key, symbol_of(&entry.value, file)));
            Symbol::of(fields.collect::<BTreeMap<_, _>>())
        }
        DataKind::Alias | DataKind::Opaque => Symbol::of(&file.text),
    }
}

impl Environment {
    /// `None` for one that is empty. `full_key` adds the project's namespace to a key that has none.
    pub(super) fn read(
        data: &Data,
        file: &SourceFile,
        full_key: &dyn Fn(&str) -> String,
    ) -> Option<Self> {
        if data.items().is_empty() && data.entries().is_empty() && data.as_str().is_none() {
            return None;
        }
        let imports = match data.kind {
            DataKind::Map(_) => data.get("imports"),
            _ => Some(data),
        };
        let mut shared = Symbol::of(imports.map(|imports| symbol_of(imports, file)));
        let mut has_imports = imports
            .is_some_and(|imports| !imports.items().is_empty() || imports.as_str().is_some());
        let mut inline = BTreeMap::new();
        for entry in data.get("values").map(Data::entries).unwrap_or_default() {
            let is_computed = entry
                .value
                .entries()
                .iter()
                .all(|setting| setting.key.starts_with("fn::"));
            if &*entry.key != "pulumiConfig" || is_computed {
                // Providers also take their settings from variables.
                has_imports |= matches!(
                    &*entry.key,
                    "pulumiConfig" | "environmentVariables" | "files"
                );
                shared = Symbol::of((shared, &entry.key, symbol_of(&entry.value, file)));
                continue;
            }
            for setting in entry.value.entries() {
                // It may refer to any other.
                let refers = file.slice(setting.value.range).contains("${pulumiConfig");
                let value = if refers { &entry.value } else { &setting.value };
                inline.insert(full_key(&setting.key), symbol_of(value, file));
            }
        }
        Some(Self {
            shared,
            inline,
            has_imports,
        })
    }

    /// The settings that are written in place as plain values, which win over those of any imported environment.
    pub(super) fn plain_settings(data: &Data) -> impl Iterator<Item = &Entry> {
        fn is_plain(value: &Data) -> bool {
            match &value.kind {
                DataKind::Scalar(scalar) => !scalar.to_string().contains('$'),
                DataKind::List(items) => items.iter().all(is_plain),
                DataKind::Map(entries) => entries
                    .iter()
                    .all(|entry| !entry.key.starts_with("fn::") && is_plain(&entry.value)),
                DataKind::Null | DataKind::Alias | DataKind::Opaque => false,
            }
        }
        let settings = data
            .get("values")
            .and_then(|values| values.get("pulumiConfig"));
        settings
            .map(Data::entries)
            .unwrap_or_default()
            .iter()
            .filter(|setting| is_plain(&setting.value))
    }

    /// Stands for what the environment gives a setting.
    pub fn symbol_for(&self, key: &str) -> Symbol {
        Symbol::of((self.shared, self.inline.get(key)))
    }

    /// For a setting whose value has been read.
    pub(super) fn forget(&mut self, key: &str) {
        self.inline.remove(key);
    }

    pub fn may_supply(&self, key: &str) -> bool {
        self.has_imports || self.inline.contains_key(key)
    }

    /// Those of the settings that are written in place.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.inline.keys()
    }
}
