//! The inputs that name files which a provider reads.

use std::sync::LazyLock;

use super::{Row, paths_of, rows};
use crate::path::PropertyPath;

static READ_PATHS: LazyLock<Vec<Row>> = table!("read-paths.tsv");

/// Each with the name that counts where it is unset.
pub fn read_paths(token: &str) -> Vec<(PropertyPath, Option<&'static str>)> {
    paths_of(&READ_PATHS, token)
        .map(|(path, default)| (path, (default != "-").then_some(default)))
        .collect()
}
