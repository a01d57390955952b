//! Writes a string in the style of the one that it replaces.

use crate::model::Quoting;

/// `None` when `written` is not one plain literal that holds `old`, as with a string that is built from parts.
pub fn respell(written: &str, old: &str, new: &str, quoting: Quoting) -> Option<String> {
    let Some(quote @ ('"' | '\'' | '`')) = written.chars().next() else {
        if written != old {
            return None;
        }
        return unquoted(new, quoting);
    };
    let inner = written.get(1..)?.strip_suffix(quote)?;
    let is_doubling = quoting == Quoting::Optional && quote == '\'';
    let unescaped = if is_doubling {
        inner.replace("''", "'")
    } else {
        inner.replace('\\', "")
    };
    if unescaped != old && unescaped != old.replace('\\', "") {
        return None;
    }
    if new.contains(char::is_control) || new.contains("${") {
        return None;
    }
    Some(format!("{quote}{}{quote}", escaped(new, quote, quoting)))
}

/// The text as it stands between these quotes.
pub fn escaped(text: &str, quote: char, quoting: Quoting) -> String {
    if quoting == Quoting::Optional && quote == '\'' {
        text.replace('\'', "''")
    } else {
        text.replace('\\', "\\\\")
            .replace(quote, &format!("\\{quote}"))
    }
}

/// The text where it stands without quotes, in a language that allows it.
pub fn unquoted(text: &str, quoting: Quoting) -> Option<String> {
    match quoting {
        Quoting::Optional => Some(plain(text)),
        Quoting::Bare => Some(text.to_owned()),
        Quoting::Required => None,
    }
}

/// Brackets and commas end a plain scalar in a `[…]` list, and a leading `*` starts an alias anywhere.
fn plain(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "._-/".contains(c));
    if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}
