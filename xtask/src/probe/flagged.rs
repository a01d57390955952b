//! Decides which attributes a plan's replacement flags speak of.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::conclusion::Trials;
use super::session::Names;
use super::tree::{Nesting, Node};

fn overlaps(names: &Names, route: &[&Node]) -> bool {
    // google flags `effective_labels`, which it works out from `labels`.
    names.iter().zip(route).all(|(name, node)| {
        *name == node.name || name.strip_prefix("effective_") == Some(&node.name)
    })
}

pub fn flags(replaces: &BTreeSet<Names>, route: &[&Node]) -> bool {
    replaces.iter().any(|names| overlaps(names, route))
}

/// What was flagged as all attributes changed their values, and as all came or went.
#[derive(Default)]
pub struct Crowded {
    pub by_edits: BTreeSet<Names>,
    pub by_presence: BTreeSet<Names>,
}

impl Crowded {
    /// An attribute that replaces only beside others is unknown: to warn of every edit to it would mostly be false.
    pub fn casts_doubt_on(&self, route: &[&Node], trials: &Trials) -> bool {
        let is_explained = trials.added == Some(true) || trials.removed == Some(true);

        // A flag on a set may be for any field in it. A flag on a list is for its length.
        let reaches = |names: &Names| match names.len().cmp(&route.len()) {
            Ordering::Less => names
                .len()
                .checked_sub(1)
                .is_none_or(|last| route[last].nesting == Nesting::Set),
            order => order == Ordering::Equal,
        };
        let has_flag = |flagged: &BTreeSet<Names>| {
            flagged
                .iter()
                .any(|names| overlaps(names, route) && reaches(names))
        };
        has_flag(&self.by_edits) || (!is_explained && has_flag(&self.by_presence))
    }
}
