//! Inputs that update in place one way, and not the other.

use std::sync::LazyLock;

use super::{Row, input_name, rows};
use crate::path::PropertyPath;

pub(super) static ONE_WAY: LazyLock<Vec<Row>> = table!("one-way.tsv");

pub struct OneWay {
    pub path: PropertyPath,
    pub way: Way,
    pub outcome: Outcome,
    /// An edit that goes that way, from the first value to the second.
    pub example: Option<[&'static str; 2]>,
}

/// The edits that do not update in place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// To a smaller number, or an earlier version.
    Lower,
    /// From true to false.
    Off,
    /// To an address range that does not hold the old one.
    Narrower,
    /// To a list that lacks one of the old entries.
    Fewer,
    /// From one value to any other.
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Replaces,
    MayReplace,
    Refused,
    MayBeRefused,
}

pub fn one_way_rules(token: &str) -> Vec<OneWay> {
    let rule = |row: &Row| {
        let [own, other, input, way, outcome, example, ..] = row[..] else {
            return None;
        };
        if token != own && token != other {
            return None;
        }
        Some(OneWay {
            path: PropertyPath::parse(&input_name(input, token == other)).ok()?,
            way: match way {
                "lower" => Way::Lower,
                "off" => Way::Off,
                "narrower" => Way::Narrower,
                "fewer" => Way::Fewer,
                "any" => Way::Any,
                _ => return None,
            },
            outcome: match outcome {
                "replaces" => Outcome::Replaces,
                "may-replace" => Outcome::MayReplace,
                "refused" => Outcome::Refused,
                "may-be-refused" => Outcome::MayBeRefused,
                _ => return None,
            },
            example: example.split_once(' ').map(<[&str; 2]>::from),
        })
    };
    ONE_WAY.iter().filter_map(rule).collect()
}
