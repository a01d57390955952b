//! Chooses values for an attribute: first from its name and description, then from what the provider's validation says.

use serde_json::{Value, json};

use super::tree::{Kind, Node};

const MAX_CHOICES: usize = 6;

/// A word in an attribute's name or in a complaint about it, and two values of the format that it suggests.
const FORMATS: &[(&[&str], [&str; 2])] = &[
    (&["ipv6"], ["2001:db8:1::/56", "2001:db8:2::/56"]),
    (&["cidr", "cidrs"], ["10.1.0.0/16", "10.2.0.0/16"]),
    (
        &["arn", "arns"],
        [
            "arn:aws:iam::123456789012:role/first",
            "arn:aws:iam::123456789012:role/second",
        ],
    ),
    // The aws provider takes two policies without statements for the same.
    (
        &["json"],
        [
            r#"{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}"#,
            r#"{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:PutObject","Resource":"*"}]}"#,
        ],
    ),
    (
        &["uuid", "guid"],
        [
            "11111111-1111-4111-8111-111111111111",
            "22222222-2222-4222-8222-222222222222",
        ],
    ),
    (
        &["rfc3339"],
        ["2040-01-01T00:00:00Z", "2041-01-01T00:00:00Z"],
    ),
    (
        &["url", "uri"],
        ["https://first.invalid/a", "https://second.invalid/b"],
    ),
    (&["ip", "ipv4"], ["10.1.0.4", "10.1.0.5"]),
    (&["base64"], ["Zmlyc3Q=", "c2Vjb25k"]),
    (&["duration"], ["600s", "1200s"]),
    (&["account"], ["123456789012", "210987654321"]),
    (&["region"], ["us-east-1", "us-west-2"]),
    (&["version"], ["6.2", "7.1"]),
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
}

fn format_of(text: &str) -> Option<Vec<Value>> {
    let text = text.to_lowercase();
    let (_, values) = FORMATS
        .iter()
        .find(|(signs, _)| words(&text).any(|word| signs.contains(&word)))?;
    Some(values.map(Value::from).into())
}

/// The members of a list such as `one of ["a" "b"]` or `Possible values: ["a", "b"]`.
fn choices(text: &str, kind: Kind) -> Option<Vec<Value>> {
    let start = ["one of", "Possible values", "Valid Values", "Valid values"]
        .iter()
        .find_map(|sign| text.find(sign))?;
    let list = text[start..].split_once('[')?.1.split_once(']')?.0;
    let members: Vec<&str> = if list.contains('"') {
        list.split('"').skip(1).step_by(2).collect()
    } else {
        list.split([' ', ',']).collect()
    };
    let value = |member: &str| {
        if kind == Kind::Number {
            member.parse::<i64>().ok().map(Value::from)
        } else {
            Some(member.into())
        }
    };
    let mut values: Vec<Value> = members
        .into_iter()
        .filter(|member| !member.is_empty())
        .filter_map(value)
        .collect();
    // Lists tend to run from the lowest tier to the highest, so both ends are kept.
    if values.len() > MAX_CHOICES {
        values.drain(MAX_CHOICES / 2..values.len() - MAX_CHOICES / 2);
    }
    // With one valid value there is no edit to make, but the other attributes need it.
    (!values.is_empty()).then_some(values)
}

/// azurerm answers a malformed ID with an example of a good one, on a line that starts with `> /`.
fn azure_ids(complaint: &str) -> Option<Vec<Value>> {
    let example = complaint
        .split_once("ID that matched")?
        .1
        .split_whitespace()
        .find(|word| word.starts_with('/'))?;
    // The last segment is the name of the resource itself.
    Some(vec![json!(example), json!(format!("{example}2"))])
}

fn bounds(complaint: &str) -> Option<Vec<Value>> {
    let start = ["range", "between", "at least"]
        .iter()
        .find_map(|sign| complaint.find(sign))?;
    let text = complaint[start..].split("got").next()?;
    let mut numbers = text
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .filter_map(|word| word.parse::<f64>().ok());
    let low = numbers.next()?.max(1.0);
    let high = numbers.next().unwrap_or(low * 2.0).min(1e9);
    Some(vec![
        json!(if low == high { 0 } else { low as i64 }),
        json!(high as i64),
    ])
}

pub fn guess(node: &mut Node) {
    node.samples = match node.kind {
        Kind::Bool => vec![json!(false), json!(true)],
        Kind::Number => vec![json!(10), json!(20)],
        Kind::String => choices(&node.description, node.kind)
            .or_else(|| format_of(node.name.rsplit('_').next()?))
            .unwrap_or_else(|| vec![json!("first"), json!("second")]),
        Kind::Object | Kind::Other => Vec::new(),
    };
    for field in &mut node.fields {
        guess(field);
    }
}

/// Gives the attribute at a dotted path the listed values, if this release has it. With none it stays unknown.
pub fn fix(root: &mut Node, path: &str, values: &[Value]) {
    if let Some(node) = path.split('.').try_fold(root, Node::field_mut) {
        node.samples = values.to_vec();
        node.is_settable &= !values.is_empty();
    }
}

/// Whether the complaint about the attribute at `path` gave it other values.
pub fn correct(node: &mut Node, path: &[String], complaint: &str) -> bool {
    if let Some((name, rest)) = path.split_first() {
        return node
            .field_mut(name)
            .is_some_and(|field| correct(field, rest, complaint));
    }
    // These are about the company that an attribute keeps, and name other attributes.
    if [
        "onflict",
        "must be specified",
        "can be specified",
        "Combination",
    ]
    .iter()
    .any(|sign| complaint.contains(sign))
    {
        return false;
    }
    let better = match node.kind {
        Kind::Number => choices(complaint, node.kind).or_else(|| bounds(complaint)),
        Kind::String => azure_ids(complaint)
            .or_else(|| choices(complaint, node.kind))
            .or_else(|| format_of(&complaint.replace(&node.name, ""))),
        Kind::Object => {
            // Within a set, SDKv2 gives the path of the set, and the rest in the text.
            let is_named = |field: &&mut Node| {
                [" ", "\""]
                    .iter()
                    .any(|end| complaint.contains(&format!(".{}{end}", field.name)))
            };
            return node
                .fields
                .iter_mut()
                .find(is_named)
                .is_some_and(|field| correct(field, &[], complaint));
        }
        Kind::Bool | Kind::Other => None,
    };
    better
        .filter(|better| *better != node.samples)
        .map(|better| node.samples = better)
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn complaints_give_valid_values() {
        for (kind, complaint, expected) in [
            (
                Kind::String,
                r#"expected tier to be one of ["Basic" "Premium"], got first"#,
                json!(["Basic", "Premium"]),
            ),
            (
                Kind::Number,
                "expected days to be one of [1 7], got 10",
                json!([1, 7]),
            ),
            (
                Kind::Number,
                "expected size to be in the range (32 - 64), got 10",
                json!([32, 64]),
            ),
            (
                Kind::String,
                "\"first\" is not a valid CIDR block",
                json!(["10.1.0.0/16", "10.2.0.0/16"]),
            ),
            (
                Kind::String,
                "Expected a Subnet ID that matched (containing 2 segments):\n\n> /subnets/name\n\nHowever",
                json!(["/subnets/name", "/subnets/name2"]),
            ),
        ] {
            let mut node = Node {
                kind,
                name: "any".into(),
                ..Node::default()
            };
            assert!(correct(&mut node, &[], complaint));
            assert_eq!(Value::from(node.samples), expected);
        }
    }
}
