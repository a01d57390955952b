//! What a team has decided about findings: configuration, suppression comments and baselines.

mod baseline;
mod config;
mod config_error;
mod identity;
mod settings;
mod suppression;

pub use baseline::{Baseline, BaselineError, Checked, CheckedEdits};
pub use config::{CONFIG_FILE, Config, ListedStack};
pub use identity::fingerprints;
pub use settings::{ConfigChoice, Settings, SettingsError};
pub use suppression::{MARKER, Suppression, comment_above, suppressions_in};
