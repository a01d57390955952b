//! The properties that a provider's .NET SDK gives another name.

use std::sync::LazyLock;

use super::{Row, rows};

static DOTNET_NAMES: LazyLock<Vec<Row>> = table!("dotnet-names.tsv");

/// `written` may have its first letter in either case.
pub fn properties_named_in_dotnet(provider: &str, written: &str) -> Vec<&'static str> {
    let is_it = |row: &&Row| matches!(row[..], [own, name, ..] if own == provider && name.eq_ignore_ascii_case(written));
    DOTNET_NAMES
        .iter()
        .filter(is_it)
        .filter_map(|row| row.get(2).copied())
        .collect()
}
