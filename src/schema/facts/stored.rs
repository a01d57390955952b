//! What a Terraform provider puts in the state for what a block writes, and for what it leaves out.

use std::sync::LazyLock;

use super::{Row, holds, rows};

static DEFAULTS: LazyLock<Vec<Row>> = table!("stored-defaults.tsv");

pub struct StoredDefault {
    pub value: serde_json::Value,
    /// Another argument, whose value this one takes if the block sets it.
    pub twin: Option<&'static str>,
}

pub fn stored_default(token: &str, argument: &str) -> Option<StoredDefault> {
    DEFAULTS.iter().find_map(|row| match row[..] {
        [listed, name, value, twin, _] if listed == token && name == argument => {
            Some(StoredDefault {
                value: serde_json::from_str(value).ok()?,
                twin: (twin != "-").then_some(twin),
            })
        }
        _ => None,
    })
}

/// No cloud is asked, so the state has each argument exactly as it was written.
pub fn stores_as_written(token: &str) -> bool {
    holds("stores-as-written", token)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{embedded_tables, lookup};

    #[test]
    fn every_argument_is_in_an_embedded_table_and_every_value_is_json() {
        for row in DEFAULTS.iter() {
            let mut tables = embedded_tables().iter().rev();
            let schema = tables
                .find_map(|table| table.resource(&lookup::by_token(table, row[0])?))
                .expect(row[0]);
            let inputs = schema.properties(&schema.inputs);
            assert!(inputs.iter().any(|input| input.name == row[1]), "{row:?}");
            assert!(stored_default(row[0], row[1]).is_some(), "{row:?}");
        }
    }
}
