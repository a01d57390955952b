//! The inputs that name files which a provider reads.

use std::sync::LazyLock;

use super::{Row, paths_of, rows};
use crate::path::PropertyPath;

static READ_PATHS: LazyLock<Vec<Row>> = table!("read-paths.tsv");

pub fn read_paths(token: &str) -> Vec<PropertyPath> {
    paths_of(&READ_PATHS, token).map(|(path, _)| path).collect()
}
