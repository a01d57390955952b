//! The inputs that make a provider or a cloud refuse a deletion.

use std::sync::LazyLock;

use super::{Row, input_name, row_of, rows};
use crate::path::PropertyPath;

pub(super) static PROTECTION: LazyLock<Vec<Row>> = table!("deletion-protection.tsv");

static OTHER_GUARDS: LazyLock<Vec<Row>> = table!("other-guards.tsv");

/// Each input in both spellings, with the values that keep the data.
pub fn other_guards() -> Vec<(PropertyPath, Vec<&'static str>)> {
    let mut guards = Vec::new();
    for row in OTHER_GUARDS.iter() {
        let [input, values, ..] = row[..] else {
            continue;
        };
        for is_snake_case in [false, true] {
            if let Ok(path) = PropertyPath::parse(&input_name(input, is_snake_case)) {
                guards.push((path, values.split(' ').collect()));
            }
        }
    }
    guards
}

pub struct DeletionProtection {
    pub input: String,
    pub is_on_by_default: bool,
}

pub fn deletion_protection(token: &str) -> Option<DeletionProtection> {
    let (row, is_snake_case) = row_of(&PROTECTION, token)?;
    Some(DeletionProtection {
        input: input_name(row.get(2)?, is_snake_case),
        is_on_by_default: *row.get(3)? == "true",
    })
}
