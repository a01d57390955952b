//! What a team has decided about findings: configuration, suppression comments, baselines and approvals.

mod approval;
mod baseline;
mod config;
mod config_error;
mod identity;
mod overrides;
mod settings;
mod suppression;

pub use approval::{APPROVALS, Approval, ApprovalError};
pub use baseline::{Baseline, BaselineError, Checked, CheckedEdits};
pub use config::{CONFIG_FILE, Config, FailOn, ListedStack};
pub use identity::fingerprints;
pub use overrides::Subject;
pub use settings::{ConfigChoice, Settings, SettingsError};
pub use suppression::{MARKER, Suppression, comment_above, suppressions_in};
