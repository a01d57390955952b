//! Reads "Changing this forces a new resource to be created" in the Azure provider's descriptions.
//! Other providers use the phrase too loosely to trust.

use super::marks::Replaces;

const CONDITIONS: &[&str] = &[
    "when",
    "if",
    "unless",
    "except",
    "once",
    "from",
    "but",
    "after",
    "only",
    "may",
    "might",
    "can",
    "otherwise",
];
const SUBJECTS: &[&str] = &[
    "this",
    "these",
    "it",
    "the",
    "value",
    "field",
    "property",
    "attribute",
    "setting",
    "block",
];

/// `name` is the property as the description spells it, in snake_case.
pub(super) fn stated_replacement(name: &str, description: &str) -> Option<Replaces> {
    let sentences = description
        .lines()
        .flat_map(|line| line.split(". "))
        .flat_map(|part| part.split("? "));
    // One stated condition outweighs a plain sentence beside it.
    sentences
        .filter_map(|sentence| classify(name, sentence))
        .max_by_key(|&verdict| verdict == Replaces::Sometimes)
}

fn classify(name: &str, sentence: &str) -> Option<Replaces> {
    if !sentence.contains("orce") {
        return None;
    }
    // The full stop before the stock phrase is often missing.
    let sentence = sentence
        .rfind("Changing this")
        .map_or(sentence, |start| &sentence[start..])
        .to_lowercase();
    let words: Vec<&str> = sentence
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let verb = (0..words.len()).find(|&at| {
        matches!(
            words[at..],
            ["force" | "forces", "a", "new" | "recreation", ..] | ["force" | "forces", "new", ..]
        )
    })?;
    let (before, after) = words.split_at(verb);
    let before = before.strip_prefix(&["note"]).unwrap_or(before);
    let before = before.strip_suffix(&["will"]).unwrap_or(before);
    // A note often lands on the property before the one that it is about.
    let is_about_another =
        sentence.contains('`') && !words.iter().any(|word| [name, "this", "it"].contains(word));
    if before.last() == Some(&"not") || (is_about_another && sentence.contains("**note")) {
        return None;
    }
    let is_this_property = |word: &&str| {
        SUBJECTS.contains(word) || *word == name || name.split('_').any(|p| p == *word)
    };
    let any_change = before
        .strip_prefix(&["changing"])
        .is_some_and(|subject| subject.iter().all(is_this_property));
    let conditional = after.iter().any(|word| CONDITIONS.contains(word));
    Some(if any_change && !conditional {
        Replaces::Always
    } else {
        Replaces::Sometimes
    })
}

#[cfg(test)]
mod tests {
    use super::Replaces::{Always, Sometimes};
    use super::*;

    #[test]
    fn conditions_are_told_from_plain_statements() {
        for (description, expected) in [
            (
                "The tier. Changing this forces a new Widget to be created.",
                Some(Always),
            ),
            (
                "Set only if needed Changing this forces a new resource.",
                Some(Always),
            ),
            (
                "Changing the tier forces a new resource to be created.",
                Some(Always),
            ),
            (
                "Changing this forces a new resource to be created when it is `Basic`.",
                Some(Sometimes),
            ),
            (
                "Once set, changing this forces a new resource to be created.",
                Some(Sometimes),
            ),
            (
                "> **Note:** Lowering `sku_tier` forces a new resource to be created.",
                Some(Sometimes),
            ),
            (
                "> **Note:** Lowering `size` forces a new resource to be created.",
                None,
            ),
            ("Changing this does not force a new resource.", None),
            ("Whether to enforce a new password.", None),
        ] {
            assert_eq!(
                stated_replacement("sku_tier", description),
                expected,
                "{description}"
            );
        }
    }
}
