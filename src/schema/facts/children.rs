//! What lies inside what: the children of packaged components, and the resources that live in another.

use std::sync::LazyLock;

use super::{Row, holds_data, input_name, matches_token, rows};
use crate::path::PropertyPath;

static PASSED: LazyLock<Vec<Row>> = table!("component-inputs.tsv");
pub(super) static CONTAINED: LazyLock<Vec<Row>> = table!("contained.tsv");

/// An input that a component hands to a child.
#[derive(Clone, Copy)]
pub struct Passing {
    /// `*` for every other input that the child has too.
    pub input: &'static str,
    pub child: &'static str,
    /// The child's input.
    pub reaches: &'static str,
}

pub fn passings(component: &str) -> Vec<Passing> {
    let mut found = Vec::new();
    for row in PASSED.iter() {
        if let [components, inputs, child, ..] = row[..]
            && components.split(' ').any(|own| own == component)
        {
            for written in inputs.split(' ') {
                let (input, reaches) = written.split_once('=').unwrap_or((written, written));
                found.push(Passing {
                    input,
                    child,
                    reaches,
                });
            }
        }
    }
    found
}

/// The type of the child that an edit of a component's input is an edit of.
pub fn child_reached_by(component: &str, path: &PropertyPath) -> Option<&'static str> {
    let passings = passings(component);
    let is_it = |passing: &&Passing| {
        passing.input != "*"
            && PropertyPath::parse(passing.input).is_ok_and(|input| input.overlaps(path))
    };
    let any = || passings.iter().find(|passing| passing.input == "*");
    Some(passings.iter().find(is_it).or_else(any)?.child)
}

/// A resource whose deletion takes another along.
pub struct Container {
    pub token: &'static str,
    /// The input of the contained resource that names it.
    pub input: String,
}

pub fn containers(token: &str) -> Vec<Container> {
    let container = |row: &Row| {
        let [own, other, input, own_container, other_container, ..] = row[..] else {
            return None;
        };
        let is_own = token == own || (matches_token(own, token) && holds_data(token));
        (is_own || token == other).then(|| Container {
            token: if is_own {
                own_container
            } else {
                other_container
            },
            input: input_name(input, token == other),
        })
    };
    CONTAINED.iter().filter_map(container).collect()
}

pub fn is_container(token: &str) -> bool {
    CONTAINED
        .iter()
        .any(|row| row.iter().skip(3).any(|own| *own == token))
}
