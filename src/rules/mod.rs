//! The rules: functions from the model, the schema and a plan to findings. None sees a tree, a file or a process.

mod claim;
mod computed_ignore;
mod conflicting_options;
mod create_only_edit;
mod deleted_resource;
mod edit_digest;
mod edits;
mod fold;
mod ignored_edit;
mod list_resized;
mod malformed_path;
mod misplaced_option;
mod option_on_component;
mod paths;
mod renamed_resource;
mod replacing_edit;
mod set_element_path;
mod shape_mismatch;
mod unknown_property;
mod unreadable_file;
mod unset_ignore;
mod unstable_input;
mod unused_suppression;
mod version_1;
mod weakened_protection;
mod wildcard_on_list;

pub use claim::Claim;
pub use edits::{EditFinding, check_plan};
pub use fold::fold_replacements;
pub use misplaced_option::check as check_misplaced;
pub use paths::{Checked, History, Past, PathReport, check_paths};
pub use unreadable_file::check as check_problem;
pub use unstable_input::check as check_unstable;
pub use unused_suppression::check as check_suppression;
