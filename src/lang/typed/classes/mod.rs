//! The languages whose programs are classes, with overloads and names that are found through namespaces.
//!
//! A language reads its own syntax into the declarations of [`lower`], and is a [`Dialect`] to the one runtime.

pub mod assembly;
mod dialect;
mod facts;
pub mod lower;
pub mod runtime;
mod types;

pub use self::dialect::{ClassBased, Dialect, Habits, Outside};
pub use self::facts::Facts;
pub use self::types::Type;

/// The package of the functions that lowered code calls.
pub const BUILTINS: &str = "classes";
/// That of the language's standard library.
pub const STANDARD: &str = "the standard library";

/// The export that runs a file's top-level statements. No name in a program has a space.
const TOP_LEVEL: &str = "top level";
/// The methods that hold a constructor, and the first values of the fields.
const CONSTRUCTOR: &str = "the constructor";
const FIELDS: &str = "the fields";
/// The field in which the instance behind a member of an enum has its name.
pub const MEMBER_NAME: &str = "member name";

/// The export that gives a type's static fields their first values.
fn start_of(qualified: &str) -> String {
    format!("start {qualified}")
}

fn static_of(qualified: &str, field: &str) -> String {
    format!("{qualified} {field}")
}

pub fn joined(holder: &str, name: &str) -> String {
    if holder.is_empty() {
        name.to_owned()
    } else {
        format!("{holder}.{name}")
    }
}

pub fn last_step(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}
