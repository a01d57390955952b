//! The inputs that make a provider or a cloud refuse a deletion.

use std::sync::LazyLock;

use super::{Row, input_name, row_of, rows};

pub(super) static PROTECTION: LazyLock<Vec<Row>> = table!("deletion-protection.tsv");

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
