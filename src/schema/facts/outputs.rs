//! What an update or a replacement does to the outputs that no input sets.

use super::values_of;

/// Programs spell an output in camelCase or in snake_case. A fact also holds for what lies below its output.
fn names_output(listed: &str, attribute: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes()
            .filter(|byte| *byte != b'_')
            .map(|byte| byte.to_ascii_lowercase())
    }
    let mut own = letters(attribute);
    letters(listed).all(|letter| own.next() == Some(letter))
        && own.next().is_none_or(|next| next == b'.')
}

/// `is_edited` tells whether the update edits an input.
pub fn is_kept_output(token: &str, attribute: &str, is_edited: impl Fn(&str) -> bool) -> bool {
    values_of("kept-output", token).any(|value| match value.split_once(" unless ") {
        Some((output, input)) => names_output(output, attribute) && !is_edited(input),
        None => names_output(value, attribute),
    })
}

/// No update changes it, so the provider has nothing to plan.
pub fn is_fixed_output(token: &str, attribute: &str) -> bool {
    let is_planned =
        values_of("planned-output", token).any(|output| names_output(output, attribute));
    !is_planned && is_kept_output(token, attribute, |_| true)
}

pub fn is_revised_output(token: &str, attribute: &str) -> bool {
    values_of("revised-output", token).any(|output| names_output(output, attribute))
}

pub fn is_generated_output(token: &str, attribute: &str) -> bool {
    values_of("generated-output", token)
        .any(|output| output == "*" || names_output(output, attribute))
}

pub fn is_naming_output(token: &str, attribute: &str) -> bool {
    values_of("naming-output", token).any(|output| names_output(output, attribute))
}
