//! What Pulumi's bridged providers do with an input that is left out, and with a replacement.

use std::sync::LazyLock;

use super::{Row, matches_token, rows};

static BRIDGED: LazyLock<Vec<Row>> = table!("bridged.tsv");

/// What stands in for an input that a program leaves out.
pub struct InputDefault {
    pub value: serde_json::Value,
    /// Taking the input out keeps what is deployed.
    pub is_only_for_new: bool,
}

/// The input or output, and the value, of each row.
fn rows_of(fact: &str, token: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    BRIDGED.iter().filter_map(move |row| match row[..] {
        [pattern, name, input, value, ..] if name == fact && matches_token(pattern, token) => {
            Some((input, value))
        }
        _ => None,
    })
}

pub fn input_default(token: &str, input: &str) -> Option<InputDefault> {
    for (fact, is_only_for_new) in [("default", false), ("first-value", true)] {
        if let Some((_, value)) = rows_of(fact, token).find(|(name, _)| *name == input) {
            return Some(InputDefault {
                value: serde_json::from_str(value).ok()?,
                is_only_for_new,
            });
        }
    }
    None
}

/// The inputs that replace the resource, though its table does not say so.
pub fn replacing_inputs(token: &str) -> impl Iterator<Item = &'static str> {
    rows_of("replaces", token).map(|(input, _)| input)
}

pub fn own_diff_deletes_first(token: &str) -> bool {
    rows_of("deletes-first", token).next().is_some()
}

/// Taking a fixed name out of the program generates a new one.
pub fn regenerates_name(token: &str) -> bool {
    rows_of("renames", token).next().is_some()
}

/// An input that stands before the name in an output, as the path does in a role's ARN.
pub fn input_in_output(token: &str, attribute: &str) -> Option<&'static str> {
    rows_of("in-arn", token)
        .map(|(input, _)| input)
        .find(|_| attribute == "arn")
}

/// The first release in which a resource no longer gets an ID of its own.
pub fn generates_id_before(token: &str) -> Option<&'static str> {
    rows_of("generated-id", token)
        .next()
        .map(|(_, release)| release)
}

pub fn id_is_name(token: &str) -> bool {
    rows_of("id-is-name", token).next().is_some()
}

pub fn is_hexadecimal_output(token: &str, attribute: &str) -> bool {
    let attribute = crate::schema::camel_case(attribute);
    rows_of("hexadecimal", token).any(|(output, _)| output == attribute)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::PropertyPath;
    use crate::schema::{Fit, embedded_tables, lookup};

    #[test]
    fn every_input_is_in_an_embedded_table_and_every_value_is_json() {
        for row in BRIDGED
            .iter()
            .filter(|row| !row[0].contains('*') && row[1] != "hexadecimal")
        {
            let [token, fact, input, value, _] = row[..] else {
                panic!("{row:?}")
            };
            let mut tables = embedded_tables().iter().rev();
            let schema = tables
                .find_map(|table| table.resource(&lookup::by_token(table, token)?))
                .expect(token);
            let is_input = || {
                matches!(
                    schema.fit(&PropertyPath::parse(input).unwrap()),
                    Fit::Input(_)
                )
            };
            assert!(input == "-" || is_input(), "{row:?}");
            assert!(
                value == "-" || input_default(token, input).is_some(),
                "{fact} {row:?}"
            );
        }
    }
}
