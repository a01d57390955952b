//! Settles an edit to an input that updates in place one way only, where its values tell which way it goes.

use std::cmp::Ordering;
use std::net::Ipv4Addr;

use super::{Consequence, Edit, Requester};
use crate::model::{Comparison, Kind, Value, to_bool};
use crate::schema::facts::{OneWay, Outcome, Way};

pub(super) enum Direction {
    InPlace,
    Against(Consequence),
}

/// `old` and `new` are the whole inputs.
pub(super) fn direction(
    rules: &[OneWay],
    edit: &Edit,
    old: &Value,
    new: &Value,
) -> Option<Direction> {
    let rule = rules
        .iter()
        .find(|rule| edit.is_certain && rule.path.contains(&edit.path))?;
    let goes_that_way = match rule.way {
        Way::Lower => is_lower(&edit.old, &edit.new)?,
        Way::Off => is_turned_off(&edit.old, &edit.new)?,
        Way::Narrower => !holds_range(edit.new.as_str()?, edit.old.as_str()?)?,
        Way::Any => spelling(&edit.old)?
            .to_lowercase()
            .ne(&spelling(&edit.new)?.to_lowercase())
            .then_some(true)?,
        Way::Fewer => {
            let list = &edit.path.0[..rule.path.0.len()];
            loses_entry(old.reach(list).first()?, new.reach(list).first()?)?
        }
    };
    Some(match rule.outcome {
        _ if !goes_that_way => Direction::InPlace,
        Outcome::Replaces => Direction::Against(Consequence::Replaces(Requester::Provider)),
        Outcome::MayReplace => Direction::Against(Consequence::MayReplace),
        Outcome::Refused => Direction::Against(Consequence::Refused),
        Outcome::MayBeRefused => Direction::Against(Consequence::MayBeRefused),
    })
}

fn spelling(value: &Value) -> Option<String> {
    match &value.kind {
        Kind::Scalar(scalar) => Some(scalar.to_string()),
        _ => None,
    }
}

/// Compares the numbers in such as `7.1` or `REDIS_6_X`. `None` where one only says more than the other.
fn is_lower(old: &Value, new: &Value) -> Option<bool> {
    let (old, new) = (spelling(old)?, spelling(new)?);
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let [old_number, new_number] = [&old, &new].map(|text| text.trim_end_matches(is_letter));
    // Sizes such as `20Gi` compare in one unit only.
    if let (Ok(from), Ok(to)) = (old_number.parse::<u64>(), new_number.parse::<u64>()) {
        return (old[old_number.len()..] == new[new_number.len()..] && from != to)
            .then_some(to < from);
    }
    let ((old_kind, old), (new_kind, new)) = (version(&old)?, version(&new)?);
    let order = old
        .iter()
        .zip(&new)
        .map(|(old, new)| new.cmp(old))
        .find(|order| order.is_ne())?;
    (old_kind == new_kind).then_some(order == Ordering::Less)
}

/// What stands before the first digit, and the numbers up to the first word after it.
fn version(text: &str) -> Option<(&str, Vec<u64>)> {
    let (kind, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let numbers = rest
        .split(['.', '_', '-'])
        .map_while(|part| part.parse().ok());
    Some((kind, numbers.collect()))
}

fn is_turned_off(old: &Value, new: &Value) -> Option<bool> {
    let new = to_bool(&spelling(new)?)?;
    match old.kind {
        // Whatever it was, it is not turned off.
        Kind::Absent if new => Some(false),
        _ => (to_bool(&spelling(old)?)? != new).then_some(!new),
    }
}

fn holds_range(outer: &str, inner: &str) -> Option<bool> {
    let bounds = |range: &str| {
        let (address, length) = range.split_once('/')?;
        let address = u32::from(address.parse::<Ipv4Addr>().ok()?);
        let hosts = u32::MAX.checked_shr(length.parse().ok()?).unwrap_or(0);
        Some((address & !hosts, address | hosts))
    };
    let (outer, inner) = (bounds(outer)?, bounds(inner)?);
    Some(outer.0 <= inner.0 && inner.1 <= outer.1)
}

/// `None` also where the list does not grow, since it may then only be in another order.
fn loses_entry(old: &Value, new: &Value) -> Option<bool> {
    let (Kind::List(old), Kind::List(new)) = (&old.kind, &new.kind) else {
        return None;
    };
    let has_grown = new.known_length()? > old.known_length()?;
    let mut worst = Comparison::Same;
    for entry in &old.items {
        let likest = new
            .items
            .iter()
            .map(|other| entry.value.compare(&other.value))
            .min();
        worst = worst.max(likest.unwrap_or(Comparison::Changed));
    }
    match worst {
        Comparison::Same => has_grown.then_some(false),
        Comparison::Maybe => None,
        Comparison::Changed => Some(true),
    }
}
