//! Pulumi YAML programs, and the project and stack files of every language.

mod data;
mod expressions;
mod program;
mod project;
mod scalars;

pub use data::{Data, read_data};
pub(super) use program::lower;
pub use project::{PROGRAM_FILES, PROJECT_FILES, ProjectFile, Stack, is_yaml, stack_name};
