//! What the values of some inputs mean to their provider.

use super::{input_name, values_of};
use crate::path::{PropertyPath, Step};

/// The inputs that a fact lists for a type, as its tool spells them.
fn inputs_of(fact: &str, token: &str) -> impl Iterator<Item = String> {
    let is_snake_case = !token.contains(':');
    let names = values_of(fact, token).flat_map(|names| names.split(' '));
    names.map(move |name| input_name(name, is_snake_case))
}

fn lists(fact: &str, token: &str, path: &PropertyPath) -> bool {
    matches!(&path.0[..], [Step::Key(input)] if inputs_of(fact, token).any(|own| own == *input))
}

/// The provider compares the input as a JSON value, and not as text.
pub fn is_document(token: &str, path: &PropertyPath) -> bool {
    lists("document", token, path)
}

/// Left out, the input has the value of the provider's setting of the same name.
pub fn inherits(token: &str, path: &PropertyPath) -> bool {
    lists("inherits", token, path)
}

/// Taking out such an input moves the resource to the provider's place.
pub fn reverts_to_provider(token: &str) -> bool {
    values_of("reverts", token).next().is_some()
}

/// What an input most often is when it is left out, though a setting that is not seen may give another value.
pub fn usual_value(token: &str, path: &PropertyPath) -> Option<&'static str> {
    let mut rows = values_of("usual", token).filter_map(|row| row.split_once('='));
    Some(rows.find(|(input, _)| *input == path.to_string())?.1)
}

/// A resource that sets one of these starts with data from elsewhere.
pub fn restoring_inputs(token: &str) -> impl Iterator<Item = String> {
    inputs_of("restores", token)
}

/// The provider's setting without which the inputs that sometimes replace always do.
pub fn setting_that_makes_mutable(token: &str) -> Option<&'static str> {
    values_of("mutable-with", token).next()
}
