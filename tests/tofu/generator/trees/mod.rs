//! Seeded trees of a root and its local modules, and edits to them.

mod address_edits;
mod random;
mod text;
mod tree;
mod value_edits;

pub use self::tree::Tree;
use super::{Dice, EDITS_PER_BASE};

pub const TREES: u64 = 30;
pub const ROOT_FOLDER: &str = "live";

/// `None` if the tree has nothing that it applies to.
type Edit = fn(&mut Tree, &mut Dice) -> Option<()>;

/// With its name and its weight.
type Choice = (&'static str, usize, Edit);

pub fn base(seed: u64) -> Tree {
    Tree::random(&mut Dice(seed))
}

/// No two are alike. Each comes with the names of its one or two edits.
pub fn edited(seed: u64) -> Vec<(Tree, Vec<&'static str>)> {
    let (base, mut dice) = (base(seed), Dice(!seed));
    let (mut all, mut seen) = (Vec::new(), vec![base.files()]);
    while all.len() < EDITS_PER_BASE {
        let (values, addresses) = (&value_edits::ALL[..], &address_edits::ALL[..]);
        // An edit of addresses comes last, so that nothing takes away what its blocks name.
        let lists = match dice.below(10) {
            0..=2 => vec![values],
            3 => vec![values, values],
            4 | 5 => vec![values, addresses],
            _ => vec![addresses],
        };
        let (mut tree, mut names) = (base.clone(), Vec::new());
        for list in lists {
            names.push(apply(list, &mut tree, &mut dice));
        }
        if !seen.contains(&tree.files()) {
            seen.push(tree.files());
            all.push((tree, names));
        }
    }
    all
}

fn apply(list: &[Choice], tree: &mut Tree, dice: &mut Dice) -> &'static str {
    let mut choices = Vec::new();
    for (name, weight, edit) in list {
        choices.extend(std::iter::repeat_n((*name, *edit), *weight));
    }
    let files = tree.files();
    loop {
        let (name, edit) = dice.pick(&choices);
        // Several tries, or an edit that fits few places would hardly be made.
        for _ in 0..20 {
            let mut edited = tree.clone();
            if edit(&mut edited, dice).is_some() && edited.is_valid() && edited.files() != files {
                *tree = edited;
                return name;
            }
        }
    }
}
