//! What an edit to a resource's provider, or a move to another, does to the resource.

use std::borrow::Cow;

use super::progress::Progress;
use super::substitute::Substitution;
use super::{Earlier, Edit, ProviderEdit, ProviderEffect, Through, lifecycle};
use crate::model::{
    Answer, CliVersion, Comparison, Kind, Object, Program, ProviderChoice, Resource, Symbol, Value,
};
use crate::path::{PropertyPath, Step};
use crate::schema::facts::{self, SettingEffect};

/// The provider of one resource in one version.
enum Provider<'a> {
    Default(Cow<'a, Value>),
    Explicit(Cow<'a, Value>, Option<usize>),
    /// It may also be the default one, whose settings these are.
    Unknown(Symbol, Cow<'a, Value>),
}

/// The edits that bear on a resource, the gravest first.
#[derive(Default)]
pub(super) struct ProviderChange {
    pub edits: Vec<ProviderEdit>,
    /// It may be another provider altogether.
    pub is_unclear: bool,
    /// The release of the CLI replaces a resource that moves between a default and an explicit provider.
    pub is_switched: bool,
}

impl ProviderChange {
    pub fn effect(&self) -> Option<ProviderEffect> {
        self.edits.first().map(|edit| edit.effect)
    }

    /// The region is replaced, and nothing else points the provider at another place.
    pub fn has_only_new_region(&self) -> bool {
        let mut moves = self
            .edits
            .iter()
            .filter(|edit| edit.effect != ProviderEffect::Updates);
        self.effect() == Some(ProviderEffect::Replaces)
            && moves.all(|edit| edit.edit.path.0 == [Step::key("region")])
    }

    pub fn may_relocate(&self) -> bool {
        self.is_unclear
            || self
                .effect()
                .is_some_and(|effect| effect != ProviderEffect::Updates)
    }
}

/// Its own choice, or that of the nearest ancestor which has one for its package.
fn choice<'a>(resource: &'a Resource, program: &'a Program) -> Option<&'a ProviderChoice> {
    let is_for_it = |choice: &&ProviderChoice| match choice {
        ProviderChoice::Resource(index) => program.resources.get(*index).is_some_and(|provider| {
            provider
                .provided_package()
                .is_none_or(|package| package == resource.package() || resource.found().is_none())
        }),
        ProviderChoice::Named(_) | ProviderChoice::Unknown(_) => true,
    };
    choices(resource, program).find(is_for_it)
}

fn choices<'a>(
    resource: &'a Resource,
    program: &'a Program,
) -> impl Iterator<Item = &'a ProviderChoice> {
    std::iter::successors(Some(resource), |child| program.resources.get(child.parent?))
        .flat_map(|own| own.options.provider.iter().chain(&own.options.providers))
}

/// A provider that nothing sets up has no settings.
fn settings_of<'a>(name: &str, program: &'a Program, user: &Resource) -> Cow<'a, Value> {
    match program
        .providers
        .iter()
        .find(|provider| &*provider.name == name)
    {
        Some(provider) => Cow::Borrowed(&provider.settings),
        None => Cow::Owned(Value {
            kind: Kind::Object(Object::default()),
            span: user.span.clone(),
        }),
    }
}

fn provider_of<'a>(resource: &'a Resource, program: &'a Program) -> Provider<'a> {
    let named = |name: &str| settings_of(name, program, resource);
    match choice(resource, program) {
        None => Provider::Default(named(resource.package())),
        Some(ProviderChoice::Named(name)) => Provider::Default(named(name)),
        Some(ProviderChoice::Resource(index)) => Provider::Explicit(
            Cow::Borrowed(&program.resources[*index].inputs),
            Some(*index),
        ),
        Some(ProviderChoice::Unknown(symbol)) => {
            Provider::Unknown(*symbol, named(resource.package()))
        }
    }
}

pub(super) fn provider_settings(resource: &Resource, program: &Program) -> Symbol {
    match provider_of(resource, program) {
        Provider::Unknown(symbol, _) => symbol,
        provider => provider.settings().fingerprint(),
    }
}

/// `None` if it is not known which provider the resource has.
pub(super) fn provider_setting(
    resource: &Resource,
    program: &Program,
    name: &str,
) -> Option<Value> {
    match provider_of(resource, program) {
        Provider::Unknown(..) => None,
        provider => Some(provider.settings().field_or_absent(name)),
    }
}

impl Provider<'_> {
    fn settings(&self) -> &Value {
        match self {
            Self::Default(settings) | Self::Explicit(settings, _) | Self::Unknown(_, settings) => {
                settings
            }
        }
    }
}

impl<'a> Progress<'a, '_> {
    fn earlier_provider(&self, old: &Earlier<'a>) -> Option<Provider<'a>> {
        if let (Some(resource), Some(program)) = (old.resource, self.before.program) {
            return Some(provider_of(resource, program));
        }
        let provider = self
            .before
            .resources
            .get(old.deployed.as_ref()?.provider?)?;
        let settings = provider.printable_inputs(None);
        let is_default = lifecycle::of(&provider.address)
            .implicit_action(&provider.address)
            .is_some();
        Some(if is_default {
            Provider::Default(settings)
        } else {
            Provider::Explicit(settings, None)
        })
    }

    pub(super) fn provider_change(&self, old: &Earlier<'a>, new: &Resource) -> ProviderChange {
        let Some(earlier) = self.earlier_provider(old) else {
            return ProviderChange::default();
        };
        let provider = provider_of(new, self.program);
        let mut change = ProviderChange {
            edits: self.setting_edits(
                earlier.settings(),
                provider.settings(),
                new,
                old.deployed.is_some(),
            ),
            ..ProviderChange::default()
        };
        match (&earlier, &provider) {
            (Provider::Unknown(before, _), Provider::Unknown(now, _)) => {
                change.is_unclear = *before != Substitution::new(self).derived(*now, false)
                    || change.may_relocate();
            }
            (Provider::Unknown(..), _) | (_, Provider::Unknown(..)) => change.is_unclear = true,
            (Provider::Default(_), Provider::Explicit(..))
            | (Provider::Explicit(..), Provider::Default(_)) => {
                change.is_switched =
                    self.cli.is_within(..CliVersion::COMPARES_PROVIDERS) == Answer::Yes;
            }
            _ => {}
        }
        if change.is_unclear {
            change.edits.clear();
        }
        // The engine does not compare the settings of a provider that an alias has moved.
        if let (Provider::Explicit(_, Some(was)), Provider::Explicit(_, Some(index))) =
            (&earlier, &provider)
            && self.pairing.old_of(*index) == Some(*was)
            && *self.before.resources[*was].address != self.program.resources[*index].address
        {
            for edit in &mut change.edits {
                if edit.effect == ProviderEffect::Replaces {
                    edit.effect = ProviderEffect::Strands;
                }
            }
        }
        if let Provider::Explicit(_, Some(index)) = provider
            && self
                .decided
                .get(index)
                .is_some_and(|decided| !decided.edited.is_empty())
        {
            for edit in &mut change.edits {
                edit.edit.through = self.upstream(index).map(Through::Resource);
            }
        }
        change
    }

    /// For what makes resources out of sight, of any provider.
    pub(super) fn may_relocate_within(&self, old: &Earlier<'a>, new: &Resource) -> bool {
        let (Some(earlier), Some(before)) = (old.resource, self.before.program) else {
            return false;
        };
        let mut chosen = choices(earlier, before).map(Some).chain([None]);
        for now in choices(new, self.program) {
            let is_same = match (chosen.next().flatten(), now) {
                (Some(ProviderChoice::Resource(was)), ProviderChoice::Resource(index)) => {
                    // A transformation may make the provider only when it first needs it, so it may have no step yet.
                    let provider = &self.program.resources[*index];
                    let edits = self.setting_edits(
                        &before.resources[*was].inputs,
                        &provider.inputs,
                        provider,
                        false,
                    );
                    self.pairing.old_of(*index) == Some(*was)
                        && edits
                            .iter()
                            .all(|edit| edit.effect == ProviderEffect::Updates)
                }
                (was, now) => was == Some(now),
            };
            if !is_same {
                return true;
            }
        }
        let mut names = before
            .providers
            .iter()
            .chain(&self.program.providers)
            .map(|provider| &*provider.name);
        chosen.next().flatten().is_some()
            || names.any(|name| self.may_be_relocated(name, before, new))
    }

    fn may_be_relocated(&self, name: &str, before: &Program, user: &Resource) -> bool {
        let package = name.split('.').next().unwrap_or(name);
        let rows = facts::setting_effects(
            &format!("{package}{}", user.tool().conventions().token_separator),
            None,
        );
        if rows.is_empty() && package != user.package() {
            return false;
        }
        let edits = self.edits_between(
            &settings_of(name, before, user),
            &settings_of(name, self.program, user),
        );
        edits.iter().any(|edit| {
            let mut moving = rows
                .iter()
                .filter(|(_, effect)| !matches!(effect, SettingEffect::None | SettingEffect::Tags));
            rows.is_empty() || moving.any(|(setting, _)| edit.touches(setting) != Comparison::Same)
        })
    }

    /// Whether two resources are in one account, and in one region unless that has no part in their names.
    pub(super) fn share_place(&self, old: &Earlier<'a>, new: &Resource, is_global: bool) -> Answer {
        let change = self.provider_change(old, new);
        let mut shares = if change.is_unclear {
            Answer::Maybe
        } else {
            Answer::Yes
        };
        for ProviderEdit { edit, effect } in &change.edits {
            let is_region = edit.path.0 == [Step::key("region")];
            shares = shares.and(match effect {
                ProviderEffect::Updates => Answer::Yes,
                _ if is_global && is_region => Answer::Yes,
                ProviderEffect::Unknown => Answer::Maybe,
                _ if is_global => Answer::Maybe,
                _ => Answer::No,
            });
        }
        shares
    }

    /// `resource` is one that the provider manages, or the provider itself.
    pub(super) fn setting_edits(
        &self,
        old: &Value,
        new: &Value,
        resource: &Resource,
        is_state: bool,
    ) -> Vec<ProviderEdit> {
        let mut edits = self.edits_between(old, new);
        if is_state {
            // A state also holds what the provider took from its surroundings, and stores every setting as text.
            edits.retain(|edit| {
                edit.is_certain && edit.old.as_str().is_some() && edit.new.as_str().is_some()
            });
        }
        if edits.is_empty() {
            return Vec::new();
        }
        let token = match resource.provided_package() {
            Some(package) => format!("{package}:"),
            None => resource.token().to_owned(),
        };
        let rows = facts::setting_effects(&token, resource.found());
        let is_pinned = rows.iter().any(|(setting, effect)| {
            *effect == SettingEffect::Decides
                && new.has(&setting.0) == Answer::Yes
                && edits.iter().all(|edit| !edit.path.overlaps(setting))
        });
        let mut found = Vec::new();
        for edit in edits {
            let effect = effect_of(&edit, &rows, resource);
            if let Some(effect) =
                effect.filter(|effect| !is_pinned || *effect == ProviderEffect::Updates)
            {
                found.push(ProviderEdit { edit, effect });
            }
        }
        found.sort_by_key(|edit| edit.effect);
        found
    }
}

/// Whether an explicit provider may itself be replaced for edits whose effect on its resources is not known.
pub(super) fn may_replace_provider(edits: &[Edit], provider: &Resource) -> bool {
    let token = format!("{}:", provider.provided_package().unwrap_or_default());
    let rows = facts::setting_effects(&token, provider.found());
    let is_touched = |setting| {
        edits
            .iter()
            .any(|edit| edit.touches(setting) != Comparison::Same)
    };
    rows.is_empty()
        || rows.iter().any(|(setting, effect)| {
            *effect == SettingEffect::Decides
                || (*effect == SettingEffect::Replaces && is_touched(setting))
        })
}

/// The gravest effect of the settings that an edit touches.
fn effect_of(
    edit: &Edit,
    rows: &[(PropertyPath, SettingEffect)],
    resource: &Resource,
) -> Option<ProviderEffect> {
    let (others, named): (Vec<_>, Vec<_>) = rows
        .iter()
        .partition(|(setting, _)| setting.0 == [Step::Wildcard]);
    let mut effects = Vec::new();
    for (setting, effect) in named {
        if edit.touches(setting) != Comparison::Same {
            effects.extend(effect_on(resource, edit, setting, *effect));
        }
    }
    if others.is_empty() {
        effects.push(ProviderEffect::Unknown);
    }
    effects.into_iter().min()
}

fn effect_on(
    resource: &Resource,
    edit: &Edit,
    setting: &PropertyPath,
    effect: SettingEffect,
) -> Option<ProviderEffect> {
    let has_input = |input: &PropertyPath| {
        resource
            .found()
            .is_none_or(|found| found.schema.walk(&found.schema.inputs, input).is_ok())
    };
    let is_regionless = setting.0 == [Step::key("region")] && facts::is_global(resource.token());
    // A setting that is not given comes from the provider's surroundings, which may give the same value.
    let is_certain = edit.is_certain
        && edit.path.0.len() >= setting.0.len()
        && [&edit.old, &edit.new]
            .iter()
            .all(|value| value.is_set() == Answer::Yes);
    let certain = match effect {
        SettingEffect::None => return None,
        SettingEffect::Tags => {
            let is_tagged = ["tags", "labels"]
                .iter()
                .any(|input| has_input(&PropertyPath(vec![Step::key(input)])));
            return is_tagged.then_some(ProviderEffect::Updates);
        }
        SettingEffect::Unknown => ProviderEffect::Unknown,
        SettingEffect::Replaces | SettingEffect::Decides => ProviderEffect::Replaces,
        SettingEffect::Recreates | SettingEffect::Strands if is_regionless => return None,
        SettingEffect::Recreates => ProviderEffect::Recreates,
        SettingEffect::Strands => ProviderEffect::Strands,
        SettingEffect::StrandsUnset
            if !has_input(setting) || resource.inputs.has(&setting.0) == Answer::Yes =>
        {
            return None;
        }
        SettingEffect::StrandsUnset => ProviderEffect::Strands,
        SettingEffect::Account => match (account_in(&edit.old), account_in(&edit.new)) {
            (Some(old), Some(new)) if old == new => return None,
            (Some(_), Some(_)) => ProviderEffect::Strands,
            _ => ProviderEffect::Unknown,
        },
    };
    Some(if is_certain {
        certain
    } else {
        ProviderEffect::Unknown
    })
}

fn account_in(arn: &Value) -> Option<&str> {
    arn.as_str()?.split(':').nth(4)
}
