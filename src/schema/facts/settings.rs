//! What an edit to a provider's setting does to the resources that it manages.

use std::sync::LazyLock;

use super::{Row, matches_token, rows};
use crate::path::PropertyPath;
use crate::schema::Found;

static SETTINGS: LazyLock<Vec<Row>> = table!("provider-settings.tsv");

/// The table explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SettingEffect {
    Replaces,
    Recreates,
    Strands,
    StrandsUnset,
    Account,
    Decides,
    Tags,
    Unknown,
    None,
}

/// Each setting with its effect, in the order in which they decide. `*` stands for every other setting.
pub fn setting_effects(token: &str, found: Option<&Found>) -> Vec<(PropertyPath, SettingEffect)> {
    let mut effects: Vec<(PropertyPath, SettingEffect)> = Vec::new();
    for row in SETTINGS.iter() {
        let [pattern, first_release, setting, effect, ..] = row[..] else {
            continue;
        };
        let Ok(setting) = PropertyPath::parse(setting) else {
            continue;
        };
        if !matches_token(pattern, token) || effects.iter().any(|(known, _)| *known == setting) {
            continue;
        }
        if first_release == "-" || found.is_none_or(|found| found.is_at_least(first_release)) {
            effects.push((setting, effect_named(effect)));
        }
    }
    effects
}

fn effect_named(name: &str) -> SettingEffect {
    match name {
        "replaces" => SettingEffect::Replaces,
        "recreates" => SettingEffect::Recreates,
        "strands" => SettingEffect::Strands,
        "strands-unset" => SettingEffect::StrandsUnset,
        "account" => SettingEffect::Account,
        "decides" => SettingEffect::Decides,
        "tags" => SettingEffect::Tags,
        "none" => SettingEffect::None,
        _ => SettingEffect::Unknown,
    }
}
