//! Reads the options that tie a resource to its provider, or to what replaces it.

use std::collections::BTreeSet;

use crate::eval::Machine;
use crate::eval::sdk::config;
use crate::eval::val::{V, Val};
use crate::model::{Answer, Kind, Options, ProviderChoice, ProviderSettings, Role, Value};

/// The engine's own settings, such as `pulumi:autonaming`, are kept like a provider's.
const ENGINE: &str = "pulumi";

impl Machine<'_> {
    pub(super) fn resource_in(&self, val: &Val) -> Option<usize> {
        match self.settle(val).kind {
            V::Object(id) => self.heap[id].resource,
            _ => None,
        }
    }

    pub(super) fn read_links(&mut self, options: &Val, read: &mut Options) {
        if options.is_nullish() {
            return;
        }
        read.import_id = self.value_of(options, "import");
        read.replacement_trigger = self.value_of(options, "replacementTrigger");
        if let Some(deletes_first) = self.value_of(options, "deleteBeforeReplace") {
            read.creates_first = deletes_first.is_set().and(!deletes_first.is_true());
        }
        let owner = self.field(options, "deletedWith");
        read.deleted_with = self.resource_in(&owner).or(read.deleted_with);
        read.has_unknown_alias = self.has_unknown_alias(options);
        self.read_replace_with(options, read);
        self.read_providers(options, read);
    }

    fn value_of(&mut self, options: &Val, key: &str) -> Option<Value> {
        let val = self.field(options, key);
        let value = self.freeze(&val);
        (value.is_set() != Answer::No).then_some(value)
    }

    fn read_replace_with(&mut self, options: &Val, read: &mut Options) {
        if self
            .written_fields(options)
            .iter()
            .all(|(key, _)| &**key != "replaceWith")
        {
            return;
        }
        let targets = self.field(options, "replaceWith");
        for entry in self.entries(&targets) {
            match self.resource_in(&entry.val) {
                Some(target) if entry.is_certain() => read.replace_with.push(target),
                _ => read.may_be_replaced_with_others = true,
            }
        }
    }

    fn read_providers(&mut self, options: &Val, read: &mut Options) {
        let provider = self.field(options, "provider");
        read.provider = self.provider_in(&provider);

        let providers = self.field(options, "providers");
        let listed = match providers.kind {
            V::Object(_) => self.pair_parts(&providers, 1, &providers.span),
            _ => providers,
        };
        for entry in self.entries(&listed) {
            if entry.is_certain() {
                read.providers.extend(self.provider_in(&entry.val));
            } else {
                read.providers
                    .push(ProviderChoice::Unknown(self.symbol(&listed)));
            }
        }

        // A parent that is not known may hand down any provider.
        let parent = self.field(options, "parent");
        if let Some(unknown @ ProviderChoice::Unknown(_)) = self.provider_in(&parent) {
            read.providers.push(unknown);
        }
    }

    fn provider_in(&mut self, val: &Val) -> Option<ProviderChoice> {
        if val.is_nullish() {
            return None;
        }
        Some(match self.resource_in(val) {
            Some(index) => ProviderChoice::Resource(index),
            None => ProviderChoice::Unknown(self.symbol(val)),
        })
    }

    /// What the stack sets for the packages whose resources the program declares.
    pub(super) fn default_providers(&mut self) -> Vec<ProviderSettings> {
        let mut packages = BTreeSet::new();
        let mut place = None;
        let Some(stack) = self.request.stack else {
            return Vec::new();
        };
        let mut has_packaged_component = false;
        for resource in self.registry.resources() {
            if !matches!(resource.role, Role::LocalComponent { .. }) {
                packages.insert(resource.package().to_owned());
                has_packaged_component |= resource.is_component();
                place.get_or_insert_with(|| resource.span.clone());
            }
        }
        let Some(span) = place else {
            return Vec::new();
        };
        // Its children may be of any package.
        if has_packaged_component {
            let namespaces = stack
                .settings
                .keys()
                .filter_map(|key| key.split(':').next());
            packages.extend(namespaces.map(str::to_owned));
        }
        packages.insert(ENGINE.to_owned());
        let mut providers = Vec::new();
        for package in packages {
            let mut settings = self.with_own_budget(&span, |machine| {
                let all = config::all_settings(machine, Some(&package), &span);
                machine.freeze(&all)
            });
            if let Kind::Object(object) = &mut settings.kind {
                for (key, field) in std::mem::take(&mut object.fields) {
                    let name = key.split_once(':').map_or(&*key, |(_, name)| name);
                    object.fields.insert(name.into(), field);
                }
            }
            providers.push(ProviderSettings {
                name: package.into(),
                settings,
                span: span.clone(),
            });
        }
        providers
    }
}
