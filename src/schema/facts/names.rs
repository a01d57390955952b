//! What fixes a resource's name, and what a second resource of that name does.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::{Row, input_name, row_of, rows};

pub(super) static NAMES: LazyLock<Vec<Row>> = table!("names.tsv");

pub struct Naming {
    /// The same for two tokens that make the same kind of object.
    pub kind: &'static str,
    /// `None` for a type that is known by its scope alone.
    pub name: Option<String>,
    pub scope: Vec<String>,
    /// While this input is set, a duplicate takes the object over.
    pub lifted_by: Option<String>,
    pub id: IdKind,
    pub duplicate: Duplicate,
    pub is_global: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IdKind {
    /// Made of the name and the scope.
    Name,
    Generated,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duplicate {
    Refused,
    /// Both resources are one object in the cloud.
    Shared,
    Allowed,
}

pub fn naming(token: &str) -> Option<&'static Naming> {
    static BY_TOKEN: LazyLock<FxHashMap<&str, OnceLock<Option<Naming>>>> = LazyLock::new(|| {
        NAMES
            .iter()
            .flat_map(|row| row.iter().take(2))
            .map(|token| (*token, OnceLock::new()))
            .collect()
    });
    BY_TOKEN
        .get(token)?
        .get_or_init(|| read_naming(token))
        .as_ref()
}

fn read_naming(token: &str) -> Option<Naming> {
    let (row, is_snake_case) = row_of(&NAMES, token)?;
    let [own, other, name, scope, id, duplicate, reach, ..] = row[..] else {
        return None;
    };
    let mut naming = Naming {
        kind: if other == "-" { own } else { other },
        name: (name != "-").then(|| input_name(name, is_snake_case)),
        scope: Vec::new(),
        lifted_by: None,
        id: match id {
            "name" => IdKind::Name,
            "generated" => IdKind::Generated,
            _ => IdKind::Unknown,
        },
        duplicate: match duplicate {
            "refused" => Duplicate::Refused,
            "shared" => Duplicate::Shared,
            _ => Duplicate::Allowed,
        },
        is_global: reach == "global",
    };
    for input in scope.split(',').filter(|input| *input != "-") {
        match input.strip_prefix('!') {
            Some(switch) => naming.lifted_by = Some(input_name(switch, is_snake_case)),
            None => naming.scope.push(input_name(input, is_snake_case)),
        }
    }
    Some(naming)
}
